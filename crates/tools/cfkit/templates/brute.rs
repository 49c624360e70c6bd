// A slow solution that is surely right. It reads the same input and prints the same output.
// If an input breaks a promise of the statement, skip it with `std::process::exit(77)`.
#![allow(unused_imports)]

use itertools::Itertools;
use proconio::{input, marker::*};

fn main() {
    todo!()
}
