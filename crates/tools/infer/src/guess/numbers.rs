//! Describing a field of integers.

mod bounds;
mod conditions;
mod places;
mod spread;

use self::bounds::{Limits, Relations};
pub use self::conditions::of_line as conditions;
use self::spread::Spread;
use super::formula::{FieldId, Formula, constant_text};
use super::names::Names;
use super::order::{self, Sequel};
use super::table::{Field, Kind, Role, Table};
use super::text::Rule;

/// How a field relates to the one before it on its line.
#[derive(Clone, Copy, PartialEq)]
pub enum Link {
    AtLeast,
    Above,
    Differs,
}

impl Link {
    pub fn text(self) -> &'static str {
        match self {
            Self::AtLeast => "<=",
            Self::Above => "<",
            Self::Differs => "!=",
        }
    }
}

/// Describes fields in the order of the input.
pub struct Numbers<'a> {
    table: &'a Table<'a>,
    names: &'a Names<'a>,
    relations: Relations<'a>,
    /// The latest field that got a plain range, and that range.
    latest: Option<(FieldId, Limits)>,
    /// While it is set, that field depends on the line before.
    pub sequel: Option<(FieldId, Sequel)>,
}

impl<'a> Numbers<'a> {
    pub fn new(table: &'a Table<'a>, names: &'a Names<'a>) -> Self {
        Self { table, names, relations: Relations::new(table), latest: None, sequel: None }
    }

    /// `partner` is the field before it on its line, if the two may be linked.
    pub fn rule(&mut self, id: FieldId, partner: Option<FieldId>) -> Rule {
        let field = &self.table[id];
        let spread = Spread::of(field, self.table);
        if let Some(only) = &spread.only {
            let values: Vec<_> = only.iter().map(|&value| constant_text(value)).collect();
            let flags = if field.array.is_some() { order::flags(&order::lists(field)) } else { "" };
            return Rule::new(format!("({}){flags}", values.join("|")));
        }
        let mut rule = Rule::default();
        if let Some(range) = places::range(field, &spread) {
            rule.values = range;
            return rule;
        }
        let mut limits = self.limits(id, &spread);
        if spread.has_sentinel {
            rule.values = format!("(-1|{})", self.range_text(&limits));
            return rule;
        }
        if field.array.is_some() {
            places::narrow(self.table, field, &mut limits);
            rule.values = self.array_text(field, &limits);
            return rule;
        }
        if let Some((before, before_limits)) = self.latest.take()
            && Some(before) == partner
            && !before_limits.low.iter().any(|low| low.uses(before))
            && let Some((link, shared)) = self.link(id, &limits, before, &before_limits)
        {
            rule.link = Some(link);
            limits = shared;
        } else if let Some(before) = partner.filter(|&before| self.may_be_ends(before, id, &limits)) {
            rule.condition = Some(format!("{}!={}", self.names.of(before), self.names.of(id)));
        }
        rule.values = self.values_text(field, &limits);
        self.latest = Some((id, limits));
        rule
    }

    fn limits(&mut self, id: FieldId, spread: &Spread) -> Limits {
        let field = &self.table[id];
        let Limits { mut low, mut high } = self.relations.limits(id, spread);
        if !low.is_empty() && low == high {
            return Limits { low, high };
        }
        let table = self.table;
        let values = |bound: Formula| field.cells.iter().filter_map(move |cell| table.value(bound, cell.row.line));
        // Whether the samples stay so far below a bound that there seems to be a constant limit too.
        let is_loose = |&bound: &Formula| {
            let reach = values(bound).max().unwrap_or(0);
            // `2*n` may pass a limit that n keeps to.
            let may_outgrow = field.is_parameter() && !matches!(bound, Formula::Near(..) | Formula::Half(_));
            let is_one_of_few = spread.is_dense && low.is_empty() && spread.greatest < reach;
            may_outgrow || is_one_of_few || reach > 4 * spread.high.max(10)
        };
        if high.is_empty() || (!matches!(field.role, Role::Edges { .. }) && high.iter().all(is_loose)) {
            high.push(Formula::Constant(spread.high));
        }
        high.extend(places::ceiling(self.table, id));
        // An index starts at 1, though the samples may not show it.
        let is_index =
            !field.is_parameter() && field.column <= 2 && spread.count < 8 && matches!(high[..], [Formula::Near(..)]);
        // The right end of a range needs no limit but the left one.
        let implied_low = if field.is_repeated() && field.column > 2 { spread.low } else { spread.low.min(1) };
        if let Some((_, sequel)) = self.sequel.filter(|&(first, _)| first == id) {
            match sequel {
                Sequel::AtLeast(least) => low = vec![least],
                Sequel::Equal(end) => (low, high) = (vec![Formula::Near(end, 0)], vec![Formula::Near(end, 0)]),
            }
        } else if low.iter().all(|&bound| values(bound).any(|value| value < implied_low)) {
            low.push(Formula::Constant(if is_index { spread.low.min(1) } else { spread.low }));
        }
        Limits { low, high }
    }

    /// Turns `l:1..n r:l..n` into `l<=r:1..n`, and finds `u!=v:1..n`. Gives the limits that the two then share.
    fn link(&self, id: FieldId, limits: &Limits, before: FieldId, before_limits: &Limits) -> Option<(Link, Limits)> {
        let (field, other) = (&self.table[id], &self.table[before]);
        let variable_highs = limits.variable_highs();
        let are_alike = before_limits.variable_highs() == variable_highs;
        // The left end of a range has the limit of the right one, but it may be the kind of a query instead.
        let may_be_kind = other.column == 0 && before_limits.high.contains(&Formula::Constant(2));
        let are_ends = before_limits.high == limits.high || (field.is_repeated() && are_alike && !may_be_kind);
        let range = Limits { low: before_limits.low.clone(), high: limits.high.clone() };
        let are_indices = field.role == Role::Value && are_alike && !variable_highs.is_empty() && !may_be_kind;
        let always_differ = field.integers().zip(other.integers()).all(|(a, b)| a != b);
        let starts_at_zero = |limits: &Limits| limits.low == [Formula::Constant(0)];
        let may_differ = are_indices && always_differ && starts_at_zero(limits) == starts_at_zero(before_limits);
        match (&before_limits.low[..], &limits.low[..]) {
            (_, &[Formula::Near(low, 0)]) if low == before && are_ends => Some((Link::AtLeast, range)),
            (_, &[Formula::Near(low, 1)]) if low == before && are_ends => Some((Link::Above, range)),
            (&[Formula::Constant(a @ 0..)], &[Formula::Constant(b @ 0..)]) if may_differ => {
                let mut high = variable_highs;
                let constants = limits.constant_high().zip(before_limits.constant_high());
                high.extend(constants.map(|(one, other)| Formula::Constant(one.max(other))));
                Some((Link::Differs, Limits { low: vec![Formula::Constant(a.min(b))], high }))
            }
            _ => None,
        }
    }

    /// Whether two fields with different limits may yet be the ends of an edge: they come near, and are never equal.
    fn may_be_ends(&self, before: FieldId, id: FieldId, limits: &Limits) -> bool {
        let (field, other) = (&self.table[id], &self.table[before]);
        let is_ordered =
            limits.low.contains(&Formula::Near(before, 1)) || limits.high.contains(&Formula::Near(before, -1));
        let gaps = field.integers().zip(other.integers()).map(|(a, b)| (a - b).abs());
        let is_label =
            |it: &Field| it.kind == Kind::Integer && it.role == Role::Value && it.integers().all(|it| it >= 0);
        let are_labels = is_label(field) && is_label(other);
        field.is_repeated() && field.column == 1 && are_labels && !is_ordered && gaps.min() == Some(1)
    }

    fn array_text(&self, field: &Field, limits: &Limits) -> String {
        let lists = order::lists(field);
        // A few of the n things, such as the special vertices of a graph.
        let is_subset =
            matches!(limits.variable_highs()[..], [high @ Formula::Near(..), ..] if Some(high) != field.array);
        let is_of_things = limits.variable_highs().iter().any(|high| self.table.is_size(*high));
        let flags = match order::flags(&lists) {
            "" if is_subset && is_of_things && order::have_no_ties(&lists) => " distinct",
            flags => flags,
        };
        match (&limits.low[..], &limits.high[..]) {
            ([Formula::Constant(1)], &[high]) if Some(high) == field.array && places::avoids_own_place(field) => {
                format!("(1..i-1|i+1..{}){flags}", self.names.formula(high))
            }
            _ => self.values_text(field, limits) + flags,
        }
    }

    /// The range, but for a 0 in the middle of it that the samples avoid.
    fn values_text(&self, field: &Field, limits: &Limits) -> String {
        let has = |is_wanted: fn(i128) -> bool| field.integers().any(is_wanted);
        let avoids_zero = has(|it| it < 0) && has(|it| it > 0) && !has(|it| it == 0) && field.integers().count() >= 8;
        if !avoids_zero {
            return self.range_text(limits);
        }
        let negative = Limits { low: limits.low.clone(), high: vec![Formula::Constant(-1)] };
        let positive = Limits { low: vec![Formula::Constant(1)], high: limits.high.clone() };
        format!("({}|{})", self.range_text(&negative), self.range_text(&positive))
    }

    fn range_text(&self, limits: &Limits) -> String {
        let side = |bounds: &[Formula], function: &str| {
            let texts = bounds.iter().map(|&bound| self.names.formula(bound));
            texts.reduce(|a, b| format!("{function}({a},{b})")).unwrap_or_default()
        };
        let (low, high) = (side(&limits.low, "max"), side(&limits.high, "min"));
        if low == high { low } else { format!("{low}..{high}") }
    }
}
