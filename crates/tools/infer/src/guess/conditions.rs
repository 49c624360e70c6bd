//! What goes after `if`: what always holds of a line, and chance explains badly, but no range can state.

use super::formula::FieldId;
use super::order;
use super::table::{Field, Kind, Role, Table};

pub fn of_line(table: &Table, fields: &[FieldId]) -> Vec<String> {
    let singles: Vec<_> = fields.iter().map(|&id| &table[id]).filter(|field| field.is_single_integer()).collect();
    let mut conditions: Vec<_> = singles.iter().filter_map(|field| parity(field)).collect();
    conditions.extend(different_ends(&singles).into_iter().chain(not_all_zero(&singles)));
    for field in fields.iter().map(|&id| &table[id]) {
        match (field.kind, field.array) {
            (Kind::Integer, Some(_)) => conditions.extend(fixed_start(field)),
            (Kind::Word(_), None) => conditions.extend(no_leading_zero(field)),
            _ => {}
        }
    }
    conditions
}

fn parity(field: &Field) -> Option<String> {
    let (different, cases) = (field.different_texts().len(), field.cells.len());
    let is_telling = different >= 6 || (field.is_parameter() && (different >= 4 || (different == 3 && cases >= 6)));
    // An even size is the commonest such rule.
    let is_size = field.is_size() && !field.counts_queries() && different >= 2 && cases >= 3;
    // Numbers that end in 0 were chosen to be round.
    let is_round = field.integers().filter(|value| value % 10 != 0).count() < 2 && field.role == Role::Value;
    match field.integers().filter(|value| value % 2 == 0).count() {
        0 if is_telling => Some(format!("{}%2!=0", field.name)),
        evens if evens == cases && (is_telling || is_size) && !is_round => Some(format!("{}%2==0", field.name)),
        _ => None,
    }
}

/// For two labels that start a repeated line, as the ends of an edge do: they come near, and are never equal.
fn different_ends(singles: &[&Field]) -> Option<String> {
    let [u, v, ..] = singles else { return None };
    let gaps = || u.integers().zip(v.integers()).map(|(u, v)| v - u);
    let are_labels = [u, v].iter().all(|end| end.role == Role::Value && end.integers().all(|value| value >= 0));
    let are_near = gaps().map(i128::abs).min() == Some(1);
    (u.is_repeated() && are_labels && are_near && gaps().any(|gap| gap < 0)).then(|| format!("{}!={}", u.name, v.name))
}

/// For two numbers that may each be 0, but never both are.
fn not_all_zero(singles: &[&Field]) -> Option<String> {
    let [x, y] = singles else { return None };
    let may_be_zero = x.integers().min() == Some(0) && y.integers().min() == Some(0);
    (may_be_zero && x.integers().zip(y.integers()).all(|(x, y)| x + y > 0)).then(|| format!("{}+{}>0", x.name, y.name))
}

/// `a[1]==0`, as when points run from the start of a road, or `p[1]==1`, as when a walk starts at the root.
fn fixed_start(array: &Field) -> Option<String> {
    let lists = array.lists();
    let first = lists[0].first()?;
    let is_telling = match first {
        0 => order::flags(&lists).contains("sorted"),
        1 => order::are_permutations(&lists) && lists.len() >= 2,
        _ => false,
    };
    (is_telling && lists.iter().all(|list| list.first() == Some(first))).then(|| format!("{}[1]=={first}", array.name))
}

/// For a long number.
fn no_leading_zero(field: &Field) -> Option<String> {
    let words = field.different_texts();
    let is_number = |word: &&str| word.bytes().all(|digit| digit.is_ascii_digit()) && !word.starts_with('0');
    let holds = words.iter().all(is_number) && field.cells.len() >= 2 && words.iter().any(|word| word.contains('0'));
    holds.then(|| format!("{}[1]!='0'", field.name))
}
