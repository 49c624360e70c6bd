//! Describing a field of numbers.

use std::collections::BTreeSet;

use super::bounds::{self, Limits};
use super::formula::{FieldId, Formula};
use super::order;
use super::table::{Cell, Field, Role, Table};

/// Hardly any length or parameter has a limit below this.
const USUAL_HIGH: i128 = 8;
/// The same for a number that is the whole test.
const USUAL_HIGH_ALONE: i128 = 30;

/// What follows the colon. `least` takes the place of the low limit.
pub fn values(table: &Table, field: &Field, least: Option<Formula>) -> String {
    if are_parents(field) {
        return "1..i".to_owned();
    }
    let mut limits = limits(table, field);
    limits.low = least.map_or(limits.low, |least| vec![least]);
    let range = if has_none_value(field) { format!("(-1|{})", limits.text(table)) } else { limits.text(table) };
    let Some(length) = field.array else { return range };
    // A few of the n things, such as the special vertices of a graph.
    let is_subset = matches!(limits.high[0], Formula::Near(n, _) if table[n].is_size() && !length.uses(n));
    match order::flags(&field.lists()) {
        "" if is_subset && order::have_no_ties(&field.lists()) => range + " distinct",
        flags => range + flags,
    }
}

/// The names and the values of `l<=r:1..n`, if two neighbours on a repeated line are the ends of a range.
pub fn range(table: &Table, left: FieldId, right: FieldId) -> Option<(String, String)> {
    let is_end = |field: &Field| field.is_single_integer() && field.is_repeated() && !has_none_value(field);
    if !is_end(&table[left]) || !is_end(&table[right]) {
        return None;
    }
    let (of_left, of_right) = (limits(table, &table[left]), limits(table, &table[right]));
    let variables = |limits: &Limits| limits.high.iter().filter(|it| !it.is_constant()).copied().collect::<Vec<_>>();
    let sign = match of_right.low[..] {
        _ if variables(&of_left) != variables(&of_right) => return None,
        [Formula::Near(low, 0)] if low == left => "<=",
        [Formula::Near(low, 1)] if low == left => "<",
        _ => return None,
    };
    let shared = Limits { low: of_left.low, high: of_right.high };
    Some((format!("{}{sign}{}", table[left].name, table[right].name), shared.text(table)))
}

/// The least and the greatest, with the most places that the samples have.
pub fn decimals(field: &Field) -> String {
    let decimals = || field.tokens().filter_map(|token| token.decimal());
    let places = decimals().map(|(_, places)| places).max().unwrap_or(0);
    let least = decimals().map(|(value, _)| value).fold(f64::INFINITY, f64::min);
    let greatest = decimals().map(|(value, _)| value).fold(f64::NEG_INFINITY, f64::max);
    let greatest = if least < greatest { greatest } else { greatest.ceil() };
    format!("{least:.places$}..{greatest:.places$}")
}

/// The earlier fields that limit `field`, and constants where those are not enough. Neither side is empty.
fn limits(table: &Table, field: &Field) -> Limits {
    let (least, most) = constant_limits(table, field);
    let is_flag = least == most || (is_enumeration(field) && most <= 1);
    let Limits { mut low, mut high } = if is_flag { Limits::default() } else { bounds::of(table, field, least) };
    if !low.is_empty() && low == high {
        return Limits { low, high };
    }
    let values = |bound: Formula| field.cells.iter().filter_map(move |cell| table.value(bound, cell.row.line));
    let is_loose = |&bound: &Formula| {
        let reach = values(bound).max().unwrap_or(0);
        // `n*m` may pass a limit that n and m keep to.
        let may_outgrow = field.is_parameter() && !matches!(bound, Formula::Near(..));
        may_outgrow || (is_enumeration(field) && low.is_empty() && most < reach) || reach > 4 * most.max(10)
    };
    if !matches!(field.role, Role::Edges { .. }) && high.iter().all(is_loose) {
        high.push(Formula::Constant(most));
    }
    if low.iter().all(|&bound| values(bound).any(|value| value < least.min(1))) {
        // An index starts at 1, though a few values may not show it.
        let is_index = !field.is_parameter() && field.integers().count() < 8 && matches!(high[..], [Formula::Near(..)]);
        low.push(Formula::Constant(if is_index { least.min(1) } else { least }));
    }
    Limits { low, high }
}

/// The limits that a field's own values suggest. A sample tends to show a low limit, and seldom shows a high one.
fn constant_limits(table: &Table, field: &Field) -> (i128, i128) {
    let skipped = has_none_value(field).then_some(-1);
    let values: BTreeSet<_> = field.integers().filter(|&value| Some(value) != skipped).collect();
    let (least, greatest) = (values.first().copied().unwrap_or(0), values.last().copied().unwrap_or(0));
    // As k is in the easy version of a problem.
    let is_fixed = field.is_parameter() && least == greatest && greatest <= 2 && field.cells.len() >= 3;
    if field.is_pinned || (is_fixed && !field.is_size()) {
        return (least, greatest);
    }
    if is_enumeration(field) {
        return (least.min(1), greatest);
    }
    if field.is_parameter() {
        let usual_low = if field.is_size() { 3 } else { 2 };
        let low = if least <= usual_low + 1 { least } else { usual_low };
        return (low, greatest.max(if table.has_lone_field() { USUAL_HIGH_ALONE } else { USUAL_HIGH }));
    }
    let low = match least {
        ..=2 => least,
        // Years, heights and the like keep their number of digits.
        100.. if field.integers().count() >= 6 && greatest < 10_000 => 10_i128.pow(least.ilog10()),
        _ => 1,
    };
    (low, greatest.max(low + 3))
}

/// Whether a few small values come so often that there seem to be no others.
fn is_enumeration(field: &Field) -> bool {
    let (least, greatest) = (field.integers().min().unwrap_or(0), field.integers().max().unwrap_or(0));
    let least_count = match greatest {
        _ if field.is_parameter() => (3 * greatest).max(6),
        ..=2 => 3,
        3 if field.array.is_some() => 4,
        _ => 3 * (greatest - least.min(1) + 1),
    };
    field.role == Role::Value && greatest < 10 && least > -10 && field.integers().count() as i128 >= least_count
}

/// Whether -1 stands for "none" beside positive values.
fn has_none_value(field: &Field) -> bool {
    field.integers().min() == Some(-1) && field.integers().max() > Some(0) && field.integers().all(|value| value != 0)
}

/// Whether it lists the parents of the vertices from 2 on, and each parent comes before its child.
fn are_parents(field: &Field) -> bool {
    let fits = |cell: &Cell| {
        let first_place = if field.array.is_some() { 1 } else { cell.row.place as i128 };
        cell.integers().zip(first_place..).all(|(parent, place)| (1..=place).contains(&parent))
    };
    let is_one_short = matches!(field.array.or(field.repeats), Some(Formula::Near(_, -1)));
    let is_long_array = field.array.is_some() && field.integers().count() >= 10 && field.integers().any(|it| it >= 5);
    (is_long_array || (is_one_short && field.integers().count() >= 3)) && field.cells.iter().all(fits)
}
