//! Codeforces 259A. One shift swaps an alternating row's colours, so only alternation matters.

use itertools::Itertools;
use proconio::{input, marker::Bytes};

fn alternates(row: &[u8]) -> bool {
    row.iter().tuple_windows().all(|(a, b)| a != b)
}

fn main() {
    input! { rows: [Bytes; 8] }
    assert!(rows.iter().all(|row| row.len() == 8), "every row must have 8 cells");

    let fixable = rows.iter().all(|row| alternates(row));
    println!("{}", if fixable { "YES" } else { "NO" });
}
