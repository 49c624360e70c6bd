//! Whether values are sorted or distinct by rule, or only by chance.

use std::collections::BTreeSet;

use super::formula::{FieldId, Formula};
use super::table::{Cell, Field, Kind, Table};

/// Values count as distinct if chance would have given at least this many equal pairs.
const MISSING_TIES: f64 = 1.5;
/// Values count as sorted if there were at least this many orders to have them in.
const MISSING_ORDERS: f64 = 12.0;
/// The same, for values that always rise. Few samples do that by chance, once those that count 1 2 3 are left out.
const MISSING_ORDERS_IF_RISING: f64 = 6.0;
/// The same, for lines with ties, which samples often have in order for neatness.
const MISSING_ORDERS_OF_LINES: f64 = 100.0;

/// The words that follow the limits of an array of integers, or the letters of a word.
pub fn flags(lists: &[Vec<i128>]) -> &'static str {
    let orders = missing_orders(lists);
    if lists.iter().all(|list| list.is_sorted_by(|a, b| a < b)) && orders >= MISSING_ORDERS_IF_RISING {
        " sorted distinct"
    } else if lists.iter().all(|list| list.is_sorted()) && orders >= MISSING_ORDERS {
        " sorted"
    } else if is_distinct(lists, MISSING_TIES) || are_permutations(lists) {
        " distinct"
    } else {
        ""
    }
}

/// Whether no list has a value twice, however little that proves.
pub fn have_no_ties(lists: &[Vec<i128>]) -> bool {
    is_distinct(lists, 0.0)
}

fn missing_orders(lists: &[Vec<i128>]) -> f64 {
    lists.iter().filter(|list| !is_counting(list)).map(|list| orders(list)).product()
}

/// Samples like to count 1 2 3, which says nothing about a list.
fn is_counting(list: &[i128]) -> bool {
    list.iter().copied().eq(1..=list.len() as i128)
}

pub fn lists(field: &Field) -> Vec<Vec<i128>> {
    field.cells.iter().map(|cell| cell.integers().collect()).collect()
}

pub fn are_permutations(lists: &[Vec<i128>]) -> bool {
    let is_permutation = |list: &Vec<i128>| {
        let values: BTreeSet<_> = list.iter().copied().collect();
        [0, 1].iter().any(|&first| values.iter().copied().eq(first..first + list.len() as i128))
    };
    lists.iter().all(is_permutation) && lists.iter().any(|list| list.len() >= 3 && !is_counting(list))
}

/// Whether a single field differs each time that its repetition comes round.
pub fn is_distinct_column(field: &Field, is_question: bool) -> bool {
    match field.kind {
        Kind::Integer if is_question => is_distinct(&columns(field), 3.0 * MISSING_TIES),
        Kind::Integer => is_distinct(&columns(field), MISSING_TIES),
        // Names, but not the rows of a grid.
        Kind::Word(None) => {
            let names: BTreeSet<_> = field.cells.iter().map(|cell| (cell.row.group, cell.tokens[0].text)).collect();
            let lengths: BTreeSet<_> = names.iter().map(|(_, name)| name.len()).collect();
            names.len() == field.cells.len() && lengths.len() > 1 && !is_question
        }
        _ => false,
    }
}

/// How the first field of a repeated line follows from the line before.
#[derive(Clone, Copy, PartialEq)]
pub enum Sequel {
    /// It is at least this: a later time, or the start of a later segment.
    AtLeast(Formula),
    /// It is where the segment before ended.
    Equal(FieldId),
}

pub fn sequel(table: &Table, fields: &[FieldId]) -> Option<Sequel> {
    if fields.iter().take(2).any(|&field| table[field].kind != Kind::Integer || table[field].array.is_some()) {
        return None;
    }
    let first = *fields.first()?;
    let starts = columns(&table[first]);
    let follows = |&field: &FieldId| {
        let ends = columns(&table[field]);
        let runs = || starts.iter().zip(&ends);
        if runs().any(|(starts, ends)| starts.iter().zip(ends).any(|(start, end)| start > end)) {
            return None;
        }
        let gaps: Vec<_> =
            runs().flat_map(|(starts, ends)| starts[1..].iter().zip(ends).map(|(next, end)| next - end)).collect();
        let orders = missing_orders(&starts);
        // A few small values may rise by chance, and would leave no room for more lines.
        let has_room = orders > MISSING_ORDERS || starts.iter().flatten().any(|&start| start >= 8);
        let least_orders = if field == first { MISSING_ORDERS_OF_LINES } else { MISSING_ORDERS };
        match (gaps.iter().min()?, gaps.iter().max()?) {
            (0, 0) if field != first && orders >= 2.0 => Some(Sequel::Equal(field)),
            (1.., _) if orders >= MISSING_ORDERS_IF_RISING && has_room => {
                Some(Sequel::AtLeast(Formula::Near(field, 1)))
            }
            (0, _) if orders >= least_orders => Some(Sequel::AtLeast(Formula::Near(field, 0))),
            _ => None,
        }
    };
    fields.iter().take(2).rev().find_map(follows)
}

/// The integers of a single field, in one list for each time that its repetition ran.
fn columns(field: &Field) -> Vec<Vec<i128>> {
    field.groups().map(|cells| cells.iter().flat_map(Cell::integers).collect()).collect()
}

fn is_distinct(lists: &[Vec<i128>], least_missing_ties: f64) -> bool {
    let mut missing_ties = 0.0;
    for list in lists {
        let values: BTreeSet<_> = list.iter().copied().collect();
        if values.len() < list.len() {
            return false;
        }
        if let (Some(&least), Some(&greatest)) = (values.first(), values.last()) {
            let pairs = list.len() * (list.len() - 1) / 2;
            let weight = if is_counting(list) { 0.5 } else { 1.0 };
            missing_ties += weight * pairs as f64 / (greatest - least.min(1) + 1) as f64;
        }
    }
    missing_ties >= least_missing_ties
}

/// In how many orders the values of a sorted list can be put.
fn orders(list: &[i128]) -> f64 {
    let mut orders = 1.0;
    let mut placed = 0.0;
    for equals in list.chunk_by(|a, b| a == b) {
        for copy in 1..=equals.len() {
            placed += 1.0;
            orders *= placed / copy as f64;
        }
    }
    orders
}
