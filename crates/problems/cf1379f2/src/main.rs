//! Codeforces 1379F2. Each 2×2 block holds one king, so the answer is NO exactly when a blocked odd-odd cell lies
//! above and to the left of a blocked even-even cell. A segment tree over the cells in row order looks for such a pair.

use proconio::input_once;
use segtree::{Monoid, Segtree};

/// The blocked cells among a run of cells in row order.
#[derive(Clone, PartialEq)]
struct Blocked {
    min_odd_column: u32,
    max_even_column: u32,
    conflict: bool,
}

impl Blocked {
    const NONE: Self = Self { min_odd_column: u32::MAX, max_even_column: 0, conflict: false };

    fn cell(column: u32) -> Self {
        match column % 2 {
            1 => Self { min_odd_column: column, ..Self::NONE },
            _ => Self { max_even_column: column, ..Self::NONE },
        }
    }
}

impl Monoid for Blocked {
    fn identity() -> Self {
        Self::NONE
    }

    fn combine(&self, below: &Self) -> Self {
        Self {
            min_odd_column: self.min_odd_column.min(below.min_odd_column),
            max_even_column: self.max_even_column.max(below.max_even_column),
            conflict: self.conflict | below.conflict | (self.min_odd_column < below.max_even_column),
        }
    }
}

/// Numbers the distinct cells in row order, and returns each query's number.
fn ranks(cells: &[(u32, u32)]) -> Vec<usize> {
    // A row, a column and a query's index each fit in 20 bits, and integers sort faster than tuples.
    const BITS: u32 = 20;
    let pack = |(&(row, column), query)| (u64::from(row) << BITS | u64::from(column)) << BITS | query;
    let mut keys: Vec<u64> = cells.iter().zip(0..).map(pack).collect();
    keys.sort_unstable();

    let mut ranks = vec![0; cells.len()];
    for (rank, same_cell) in keys.chunk_by(|a, b| a >> BITS == b >> BITS).enumerate() {
        for key in same_cell {
            ranks[(key % (1 << BITS)) as usize] = rank;
        }
    }
    ranks
}

fn main() {
    input_once! { _n: u32, _m: u32, q: usize, cells: [(u32, u32); q] }
    assert!(cells.iter().all(|(row, column)| row % 2 == column % 2), "every cell must be white");

    let leaves = ranks(&cells);
    let mut tree = Segtree::new(leaves.iter().max().map_or(0, |last| last + 1));
    let mut answers = String::new();
    for (leaf, (_, column)) in leaves.into_iter().zip(cells) {
        let was_free = *tree.get(leaf) == Blocked::NONE;
        tree.set(leaf, if was_free { Blocked::cell(column) } else { Blocked::NONE });
        answers += if tree.fold_all().conflict { "NO\n" } else { "YES\n" };
    }
    print!("{answers}");
}
