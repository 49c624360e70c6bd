//! The constant limits of a field of integers, from its own values alone.

use std::collections::BTreeSet;

use crate::guess::table::{Field, Role, Table};

/// Hardly any length or parameter has a limit below this.
const USUAL_HIGH: i128 = 8;
/// The same for a number that is the whole test.
const USUAL_HIGH_ALONE: i128 = 30;

pub struct Spread {
    pub low: i128,
    pub high: i128,
    /// Of the samples.
    pub greatest: i128,
    /// How many values the samples have.
    pub count: usize,
    /// Whether a few small values come so often that there seem to be no others.
    pub is_dense: bool,
    /// Whether -1 stands for "none" beside positive values. It is then not within `low..=high`.
    pub has_sentinel: bool,
    /// The values of the samples, if they are special and so the only safe ones.
    pub only: Option<BTreeSet<i128>>,
}

impl Spread {
    pub fn of(field: &Field, table: &Table) -> Self {
        let mut values: BTreeSet<_> = field.integers().collect();
        let count = field.integers().count();
        let is_value = field.role == Role::Value;
        let only = (is_value && are_special(&values, count) && (values.len() >= 5 || !table.has_lone_field()))
            .then(|| values.clone());
        let has_sentinel = values.first() == Some(&-1) && values.len() > 1 && !values.contains(&0);
        if has_sentinel {
            values.remove(&-1);
        }
        let least = values.first().copied().unwrap_or(0);
        let greatest = values.last().copied().unwrap_or(0);
        let is_dense = is_dense(field, table, &values);
        let (low, high) = if field.is_parameter() {
            parameter_limits(field, table.has_lone_field(), least, greatest)
        } else {
            let low = match least {
                ..=2 => least,
                // Years, heights and the like keep their number of digits.
                100.. if count >= 6 && greatest < 10_000 => 10_i128.pow(least.ilog10()),
                _ => 1,
            };
            (low, greatest.max(low + 3))
        };
        let (low, high) = if is_dense { (low.min(greatest - 1).max(least.min(1)), greatest) } else { (low, high) };
        let high = if greatest < 0 && !is_dense { -1 } else { high };
        Self { low, high, greatest, count, is_dense, has_sentinel, only }
    }
}

fn is_dense(field: &Field, table: &Table, values: &BTreeSet<i128>) -> bool {
    let (Some(&least), Some(&greatest)) = (values.first(), values.last()) else { return false };
    let count = field.integers().count();
    let least_count = match greatest {
        ..=2 => 3,
        3 if field.array.is_some() => 4,
        _ => 3 * (greatest - least.min(1) + 1),
    };
    // A test of a few numbers tends to be shown with the smallest ones.
    let least_if_parameter = if table.has_lists() { 4 } else { 6 };
    let may_be_dense = !field.is_parameter() || (values.len() > 1 && count >= least_if_parameter);
    field.role == Role::Value && may_be_dense && greatest < 10 && least > -10 && count as i128 >= least_count
}

/// Low limits of 2, 3 and 4 are common, and a sample tends to show them. High limits are seldom shown.
fn parameter_limits(field: &Field, is_alone: bool, least: i128, greatest: i128) -> (i128, i128) {
    let is_size = field.is_size();
    let low = match least {
        ..=3 => least,
        4 if is_size => 4,
        _ if is_size => 3,
        _ => 2,
    };
    let usual_high = match field.role {
        Role::Exponent => 3,
        _ if is_alone => USUAL_HIGH_ALONE,
        _ => USUAL_HIGH,
    };
    if field.is_pinned || field.is_fixed_parameter() { (least, greatest) } else { (low, greatest.max(usual_high)) }
}

/// Primes, powers of two, or a few values far apart that come again and again.
fn are_special(values: &BTreeSet<i128>, count: usize) -> bool {
    let (Some(&least), Some(&greatest)) = (values.first(), values.last()) else { return false };
    let are_apart = greatest - least >= 2 * values.len() as i128 && !values.contains(&(least + 2));
    let is_sparse = are_apart && values.len() <= 4 && count >= 4 * values.len();
    let are_signs = values.iter().eq(&[-1, 1]) && count >= 4;
    let are_powers = values.len() >= 4 && values.iter().all(|&value| value > 0 && value.count_ones() == 1);
    let is_telling = values.len() >= 5 || (greatest > 1000 && (values.len() >= 2 || greatest > 1_000_000));
    let are_primes = is_telling && values.len() <= 30 && values.iter().all(|&value| seems_prime(value));
    is_sparse || are_signs || are_powers || are_primes
}

/// Exact up to a million.
fn seems_prime(value: i128) -> bool {
    value >= 2 && (2..1000).take_while(|divisor| divisor * divisor <= value).all(|divisor| value % divisor != 0)
}
