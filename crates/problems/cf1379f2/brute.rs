//! After each query, compares every pair of blocked cells.

use std::collections::BTreeSet;

use proconio::input;

fn main() {
    input! { _n: u32, _m: u32, q: usize, cells: [(u32, u32); q] }
    let mut blocked = BTreeSet::new();
    for cell in cells {
        if !blocked.remove(&cell) {
            blocked.insert(cell);
        }
        let has_conflict =
            |odd: &(u32, u32)| blocked.iter().any(|even| even.0 % 2 == 0 && odd.0 < even.0 && odd.1 < even.1);
        let conflict = blocked.iter().filter(|cell| cell.0 % 2 == 1).any(has_conflict);
        println!("{}", if conflict { "NO" } else { "YES" });
    }
}
