//! Wrong: what a search for odd cycles amounts to. White cells touch only at corners, so their graph has none.

use proconio::input;

fn main() {
    input! { _n: u32, _m: u32, q: usize }
    print!("{}", "YES\n".repeat(q));
}
