// Fill in the case, its generator and the brute force, then run `cfkit stress {{name}}`.

use std::fmt;

use cfkit_stress::problem;
use itertools::Itertools;
use rand::{Rng, RngExt};

struct Case {
    a: Vec<i64>,
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{}\n{}", self.a.len(), self.a.iter().join(" "))
    }
}

fn generate(rng: &mut impl Rng) -> Case {
    let n = rng.random_range(1..=8);
    Case { a: (0..n).map(|_| rng.random_range(1..=10)).collect() }
}

#[allow(unused_variables)]
fn brute(case: &Case) -> String {
    todo!()
}

#[test]
fn samples() {
    problem!().samples_if_any();
}

#[test]
#[ignore = "not written"] // Delete this line to have `cargo test` run it too.
fn agrees_with_brute_force() {
    // If the input begins with a count of tests, put `.tests_per_run(100)` before `.against`.
    problem!().stress(generate).against(brute);
}
