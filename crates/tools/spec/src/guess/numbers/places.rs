//! Limits that depend on `i`, the place of a value in its array or repetition.

use super::spread::Spread;
use crate::guess::formula::{FieldId, Formula, with_offset};
use crate::guess::table::{Field, Kind, Table};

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
