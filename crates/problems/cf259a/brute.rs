//! Tries each row's eight shifts against the row that it must become.

use proconio::{input, marker::Bytes};

pub const ROWS: [[u8; 8]; 2] = [*b"WBWBWBWB", *b"BWBWBWBW"];

pub fn answer(rows: &[impl AsRef<[u8]>]) -> &'static str {
    let can_become = |row: &[u8], goal: [u8; 8]| (0..8).any(|shift| (0..8).all(|j| row[(j + shift) % 8] == goal[j]));
    if rows.iter().enumerate().all(|(i, row)| can_become(row.as_ref(), ROWS[i % 2])) { "YES" } else { "NO" }
}

fn main() {
    input! { rows: [Bytes; 8] }
    println!("{}", answer(&rows));
}
