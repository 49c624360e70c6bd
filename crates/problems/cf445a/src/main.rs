//! Codeforces 445A. Colour the whole board like a chessboard, and leave the bad cells as they are.

use itertools::Itertools;
use proconio::{input, marker::Bytes};

fn main() {
    input! { n: usize, m: usize, grid: [Bytes; n] }
    assert!(grid.iter().all(|row| row.len() == m), "every row must have {m} cells");

    for (i, row) in grid.iter().enumerate() {
        let piece = |j: usize| if row[j] == b'.' { ['B', 'W'][(i + j) % 2] } else { '-' };
        println!("{}", (0..m).map(piece).join(""));
    }
}
