//! Wrong: keeps only each row's outermost blocked cell, and so forgets the others when that one is freed.

use std::collections::{BTreeMap, BTreeSet};

use proconio::input;

fn main() {
    input! { _n: u32, _m: u32, q: usize, cells: [(u32, u32); q] }
    let (mut blocked, mut outermost) = (BTreeSet::new(), BTreeMap::new());
    for (row, column) in cells {
        if blocked.insert((row, column)) {
            let kept = outermost.entry(row).or_insert(column);
            *kept = if row % 2 == 1 { column.min(*kept) } else { column.max(*kept) };
        } else {
            blocked.remove(&(row, column));
            outermost.retain(|&i, &mut j| (i, j) != (row, column));
        }
        let clash = |(&i, &j): (&u32, &u32)| i % 2 == 1 && outermost.range(i..).any(|(k, &l)| k % 2 == 0 && j < l);
        println!("{}", if outermost.iter().any(clash) { "NO" } else { "YES" });
    }
}
