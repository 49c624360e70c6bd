//! Describing a field of integers.

mod bounds;
mod spread;

use super::formula::{FieldId, Formula, constant_text, with_offset};
use super::names::Names;
use super::order;
use super::table::{Field, Role, Table};
use super::text::Rule;
use bounds::{Bounds, Relations};
use spread::{Spread, USUAL_HIGH};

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
    /// While it is set, the first field is above what the second was on the line before.
    pub rises_above: Option<(FieldId, FieldId)>,
}

/// A value is at least all of `low` and at most all of `high`.
#[derive(Clone, PartialEq)]
struct Limits {
    low: Vec<Formula>,
    high: Vec<Formula>,
}

impl<'a> Numbers<'a> {
    pub fn new(table: &'a Table<'a>, names: &'a Names<'a>) -> Self {
        Self { table, names, relations: Relations::new(table), latest: None, rises_above: None }
    }

    /// `partner` is the field before it on its line, if the two may be linked.
    pub fn rule(&mut self, id: FieldId, partner: Option<FieldId>) -> Rule {
        let field = &self.table[id];
        let spread = Spread::of(field, self.table);
        if let Some(only) = &spread.only {
            let values: Vec<_> = only.iter().map(|&value| constant_text(value)).collect();
            return Rule::new(format!("({})", values.join("|")));
        }
        let mut rule = Rule { condition: self.condition(id), ..Rule::default() };
        let by_place = by_place(field, &spread);
        let follows_place = by_place.is_some();
        if let Some(values) = by_place {
            rule.values = values;
        } else {
            let bounds = self.relations.bounds(id, &spread);
            let mut limits = self.limits(field, bounds, &spread);
            if let Some(previous) = self.rises_above.filter(|&(rising, _)| rising == id) {
                limits.low = vec![Formula::Near(previous.1, 1)];
            }
            if let Some((before, before_limits)) = self.latest.take().filter(|(before, _)| Some(*before) == partner)
                && field.array.is_none()
                && self.rises_above != Some((before, before))
                && !spread.has_sentinel
                && let Some((link, shared)) = self.link(id, &limits, before, &before_limits)
            {
                rule.link = Some(link);
                limits = shared;
            }
            rule.values = self.range_text(&limits);
            self.latest = (!spread.has_sentinel).then_some((id, limits));
        }
        if spread.has_sentinel {
            rule.values = format!("(-1|{})", rule.values);
        } else if field.array.is_some() && !follows_place {
            rule.values += order::flags(&order::lists(field));
        }
        rule
    }

    fn limits(&self, field: &Field, bounds: Bounds, spread: &Spread) -> Limits {
        let Bounds { mut low, mut high } = bounds;
        if !low.is_empty() && low == high {
            return Limits { low, high };
        }
        let reach = |bound: Formula| {
            let values = || field.cells.iter().filter_map(|cell| self.table.value(bound, cell.row.line));
            (values().min().unwrap_or(0), values().max().unwrap_or(0))
        };
        if low.iter().all(|&bound| reach(bound).0 < spread.low.min(1)) {
            low.push(Formula::Constant(spread.low));
        }
        let is_edges = matches!(field.role, Role::Edges { .. });
        let is_loose = |&bound: &Formula| {
            let is_reached = self.table.excess(field, bound).is_some_and(|(_, greatest)| greatest == 0);
            (spread.is_dense && (spread.greatest <= 2 || !is_reached)) || reach(bound).1 > 4 * spread.high
        };
        if high.is_empty() || (!is_edges && high.iter().all(is_loose)) {
            high.push(Formula::Constant(spread.high));
        }
        Limits { low, high }
    }

    /// Turns `l:1..n r:l..n` into `l<=r:1..n`, and finds `u!=v:1..n`.
    fn link(&self, id: FieldId, limits: &Limits, before: FieldId, before_limits: &Limits) -> Option<(Link, Limits)> {
        let shared = Limits { low: before_limits.low.clone(), high: limits.high.clone() };
        let has_same_high = before_limits.high == limits.high;
        let is_constant = |high: &[Formula]| matches!(high, [Formula::Constant(USUAL_HIGH..)]);
        let are_ends = self.table[id].is_repeated() && is_constant(&before_limits.high) && is_constant(&limits.high);
        let may_share = has_same_high || are_ends;
        match limits.low[..] {
            [Formula::Near(field, 0)] if field == before && may_share => return Some((Link::AtLeast, shared)),
            [Formula::Near(field, 1)] if field == before && may_share => return Some((Link::Above, shared)),
            _ => {}
        }
        let (field, other) = (&self.table[id], &self.table[before]);
        let are_indices = matches!(limits.high[..], [Formula::Near(..)]) && field.role == Role::Value;
        let always_differ = field.integers().zip(other.integers()).all(|(a, b)| a != b);
        (are_indices && has_same_high && limits.low == before_limits.low && always_differ)
            .then_some((Link::Differs, shared))
    }

    fn range_text(&self, limits: &Limits) -> String {
        let side = |bounds: &[Formula], function: &str| {
            let texts = bounds.iter().map(|&bound| self.names.formula(bound));
            texts.reduce(|a, b| format!("{function}({a},{b})")).unwrap_or_default()
        };
        let (low, high) = (side(&limits.low, "max"), side(&limits.high, "min"));
        if low == high { low } else { format!("{low}..{high}") }
    }

    fn condition(&self, id: FieldId) -> Option<String> {
        let (field, name) = (&self.table[id], self.names.of(id));
        if field.array.is_none() {
            let different = field.different_texts().len();
            let is_telling = different >= if field.is_parameter() { 4 } else { 6 };
            let evens = field.integers().filter(|value| value % 2 == 0).count();
            return match evens {
                0 if is_telling => Some(format!("{name}%2!=0")),
                _ if is_telling && evens == field.cells.len() => Some(format!("{name}%2==0")),
                _ => None,
            };
        }
        let sums: Vec<_> = field.cells.iter().map(|cell| (cell.row.line, cell.integers().sum::<i128>())).collect();
        let totals = self.table.visible_integers(field).into_iter().map(|total| Formula::Near(total, 0));
        let is_total = |&total: &Formula| sums.iter().all(|&(line, sum)| self.table.value(total, line) == Some(sum));
        let total = totals.chain([Formula::Constant(0)]).find(is_total)?;
        let is_telling = sums.len() >= 2 && field.different_texts().len() >= 2;
        is_telling.then(|| format!("sum({name})=={}", self.names.formula(total)))
    }
}

/// The range of values that follow their place, as a list of parents does.
fn by_place(field: &Field, spread: &Spread) -> Option<String> {
    let mut excesses = Vec::new();
    for cell in &field.cells {
        let first_place = if field.array.is_some() { 1 } else { cell.row.place as i128 };
        excesses.extend(cell.integers().zip(first_place..).map(|(value, place)| value - place));
    }
    let (least, greatest) = (*excesses.iter().min()?, *excesses.iter().max()?);
    let is_one_short = matches!(field.array.or(field.repeats), Some(Formula::Near(_, -1)));
    if field.is_parameter() || excesses.len() < if is_one_short { 3 } else { 6 } {
        return None;
    }
    if least == greatest {
        let is_numbering = field.array.is_none() && least.abs() <= 1 && is_one_short;
        return is_numbering.then(|| with_offset("i".to_owned(), least));
    }
    let is_bounded = greatest == 0 || (greatest == -1 && spread.low <= 0);
    let is_long_array = field.array.is_some() && excesses.len() >= 10 && spread.greatest >= 5;
    let is_telling = is_long_array || (is_one_short && (field.array.is_some() || spread.greatest >= 2));
    (is_bounded && is_telling && spread.low >= 0)
        .then(|| format!("{}..{}", spread.low, with_offset("i".to_owned(), greatest)))
}
