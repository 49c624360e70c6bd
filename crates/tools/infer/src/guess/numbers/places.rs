//! Limits that depend on `i`, the place of a value in its array or repetition.

use super::bounds::Limits;
use super::spread::Spread;
use crate::guess::formula::{FieldId, Formula, with_offset};
use crate::guess::order;
use crate::guess::table::{Cell, Field, Kind, Table};

/// The range of values that follow their place, as a list of parents does.
pub fn range(field: &Field, spread: &Spread) -> Option<String> {
    let excesses = excesses(field);
    let (least, greatest) = (*excesses.iter().min()?, *excesses.iter().max()?);
    let is_one_short = matches!(field.array.or(field.repeats), Some(Formula::Near(_, -1)));
    if field.is_parameter() || excesses.len() < 3 {
        return None;
    }
    let place = with_offset("i".to_owned(), greatest);
    if least == greatest {
        return (field.array.is_none() && least.abs() <= 1 && is_one_short).then_some(place);
    }
    let is_bounded = greatest == 0 || (greatest == -1 && spread.low <= 0);
    let is_long_array = field.array.is_some() && excesses.len() >= 10 && spread.greatest >= 5;
    let is_telling = is_long_array || (is_one_short && (field.array.is_some() || spread.greatest >= 2));
    (is_bounded && is_telling && spread.low >= 0).then(|| format!("{}..{place}", spread.low))
}

/// Narrows the limits of an array of indices that never point back, or of lengths that never pass its end.
pub fn narrow(table: &Table, field: &Field, limits: &mut Limits) {
    let Some(Formula::Near(n, _)) = field.array else { return };
    let lists = order::lists(field);
    let is_telling = field.integers().count() >= 7 && order::flags(&lists) != " sorted distinct";
    if !is_telling || !matches!(limits.high.first(), Some(high) if high.uses(n)) {
        return;
    }
    let past_end = |cell: &Cell| {
        let end = table.value(Formula::Near(n, 0), cell.row.line)?;
        cell.integers().zip(1..).map(|(value, place)| value + place - end).max()
    };
    if let Some(least @ 0..=1) = excesses(field).into_iter().min() {
        limits.low = vec![Formula::Place(least)];
    } else if let Some(greatest @ 0..=1) = field.cells.iter().filter_map(past_end).max()
        && field.integers().any(|value| value >= 2)
        && field.integers().all(|value| value >= greatest)
    {
        limits.high[0] = Formula::PlacesLeft(n, greatest);
    }
}

/// Whether an array of indices never has i at place i, often enough to be a rule.
pub fn avoids_own_place(field: &Field) -> bool {
    let excesses = excesses(field);
    field.array.is_some() && field.cells.len() >= 2 && excesses.len() >= 10 && !excesses.contains(&0)
}

/// An earlier array of the same length that is at least this one at each place, as in `b[n]:1..a[i]`.
pub fn ceiling(table: &Table, id: FieldId) -> Option<Formula> {
    let field = &table[id];
    let above = FieldId(id.0.checked_sub(1)?);
    let other = &table[above];
    let is_twin = field.array.is_some() && other.array == field.array && other.kind == Kind::Integer;
    let is_in_step = other.cells.len() == field.cells.len() && other.repeats.is_none() && field.repeats.is_none();
    if !is_twin || !is_in_step || field.integers().count() < 3 {
        return None;
    }
    match other.integers().zip(field.integers()).map(|(high, value)| high - value).min()? {
        0 => Some(Formula::Element(above, 0)),
        1 => Some(Formula::Element(above, -1)),
        _ => None,
    }
}

/// By how much each value is above its place.
fn excesses(field: &Field) -> Vec<i128> {
    let mut excesses = Vec::new();
    for cell in &field.cells {
        let first_place = if field.array.is_some() { 1 } else { cell.row.place as i128 };
        excesses.extend(cell.integers().zip(first_place..).map(|(value, place)| value - place));
    }
    excesses
}
