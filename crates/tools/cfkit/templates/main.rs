// {{title}}
// {{url}}
#![allow(unused_imports)]

use itertools::Itertools;
use proconio::{fastout, input, marker::*};

#[fastout] // Makes `println!` fast in this function. Delete this line if the problem is interactive.
fn main() {
    input! { n: usize }
    println!("{n}");
}
