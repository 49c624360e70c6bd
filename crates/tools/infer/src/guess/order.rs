//! Whether values are sorted or distinct by rule, or only by chance.

use std::collections::BTreeSet;

/// Values count as distinct if chance would have given at least this many equal pairs.
const MISSING_TIES: f64 = 1.5;
/// Values count as sorted if there were at least this many orders to have them in.
const MISSING_ORDERS: f64 = 12.0;
/// The same, for values that always rise. Few samples do that by chance, once those that count 1 2 3 are left out.
const MISSING_ORDERS_IF_RISING: f64 = 6.0;

/// The words that follow the limits of an array.
pub fn flags(lists: &[Vec<i128>]) -> &'static str {
    if are_rising(lists) {
        " sorted distinct"
    } else if lists.iter().all(|list| list.is_sorted()) && missing_orders(lists) >= MISSING_ORDERS {
        " sorted"
    } else if are_distinct(lists) || are_permutations(lists) {
        " distinct"
    } else {
        ""
    }
}

pub fn are_rising(lists: &[Vec<i128>]) -> bool {
    lists.iter().all(|list| list.is_sorted_by(|a, b| a < b)) && missing_orders(lists) >= MISSING_ORDERS_IF_RISING
}

pub fn are_permutations(lists: &[Vec<i128>]) -> bool {
    let is_permutation = |list: &Vec<i128>| {
        let values: BTreeSet<_> = list.iter().copied().collect();
        [0, 1].iter().any(|&first| values.iter().copied().eq(first..first + list.len() as i128))
    };
    lists.iter().all(is_permutation) && lists.iter().any(|list| list.len() >= 3 && !is_counting(list))
}

/// Whether no list has a value twice, however little that proves.
pub fn have_no_ties(lists: &[Vec<i128>]) -> bool {
    lists.iter().all(|list| list.iter().collect::<BTreeSet<_>>().len() == list.len())
}

pub fn are_distinct(lists: &[Vec<i128>]) -> bool {
    let missing_ties = |list: &Vec<i128>| {
        let choices = list.iter().max()? - list.iter().min()?.min(&1) + 1;
        let weight = if is_counting(list) { 0.5 } else { 1.0 };
        Some(weight * (list.len() * (list.len() - 1) / 2) as f64 / choices as f64)
    };
    have_no_ties(lists) && lists.iter().filter_map(missing_ties).sum::<f64>() >= MISSING_TIES
}

/// Samples like to count 1 2 3, which says nothing about a list.
fn is_counting(list: &[i128]) -> bool {
    list.iter().copied().eq(1..=list.len() as i128)
}

/// In how many orders the values of sorted lists can be put.
fn missing_orders(lists: &[Vec<i128>]) -> f64 {
    let orders = |list: &Vec<i128>| {
        let copies = list.chunk_by(|a, b| a == b).flat_map(|equals| 1..=equals.len());
        copies.zip(1..).map(|(copy, placed)| f64::from(placed) / copy as f64).product::<f64>()
    };
    lists.iter().filter(|list| !is_counting(list)).map(orders).product()
}
