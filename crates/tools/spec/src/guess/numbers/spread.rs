//! The constant limits of a field of integers, from its own values alone.

use std::collections::BTreeSet;

use crate::guess::table::{Field, Role, Table};

/// Hardly any limit is below this, unless the samples show all the values again and again.
pub const USUAL_HIGH: i128 = 10;
/// The same for a number that is the whole test.
const USUAL_HIGH_ALONE: i128 = 40;

pub struct Spread {
    pub low: i128,
    pub high: i128,
    /// Of the samples.
    pub greatest: i128,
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
        let only = (is_value && are_special(&values, count)).then(|| values.clone());
        let has_sentinel = values.first() == Some(&-1) && values.len() > 1 && !values.contains(&0);
        if has_sentinel {
            values.remove(&-1);
        }
        let least = values.first().copied().unwrap_or(0);
        let greatest = values.last().copied().unwrap_or(0);
        let span = greatest - least.min(1) + 1;
        let least_count = match greatest {
            ..=1 => 3,
            // The kind of a query.
            2 if field.column == 0 && field.array.is_none() => 4,
            _ => 3 * span,
        };
        let is_dense = is_value && greatest < USUAL_HIGH && span > 1 && count as i128 >= least_count;
        let is_alone = table.has_lone_field() && field.is_parameter();
        let high = match field.role {
            _ if is_dense => greatest,
            Role::Exponent => greatest.max(3),
            _ if is_alone => greatest.max(USUAL_HIGH_ALONE),
            _ => greatest.max(USUAL_HIGH),
        };
        let low = match least {
            ..0 if is_dense || least == -1 => least,
            ..0 => least.min(-USUAL_HIGH),
            0 | 1 => least,
            // Limits of 2 and 3 are common for parameters, and a sample tends to show them.
            _ if field.is_parameter() && is_value && !field.visible.is_empty() && least != 3 => 2,
            _ if field.is_parameter() => {
                if least == 4 {
                    4
                } else {
                    least.min(3)
                }
            }
            2 if count >= 6 => 2,
            _ => 1,
        };
        Self { low, high, greatest, is_dense, has_sentinel, only }
    }
}

/// Primes, powers of two, or a few values far apart that come again and again.
fn are_special(values: &BTreeSet<i128>, count: usize) -> bool {
    let (Some(&least), Some(&greatest)) = (values.first(), values.last()) else { return false };
    let is_sparse = greatest - least >= 2 * values.len() as i128 && values.len() <= 4 && count >= 4 * values.len();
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
