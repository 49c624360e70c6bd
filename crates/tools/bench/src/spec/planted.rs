//! Programs with one planted fault each, kept in a fixture.
//!
//! A program's first two lines are comments: its spec, and what is to be found. It is right when `WRONG` is false.

use std::fs;

use cfkit_tests::{Scratch, fixture_files};

pub struct Planted {
    pub name: String,
    pub expectation: String,
    spec: String,
    source: String,
}

pub fn all(fixture: &str) -> Vec<Planted> {
    let planted = fixture_files(fixture).into_iter().map(|(name, source)| {
        let comment = |line| source.lines().nth(line).and_then(|it| it.strip_prefix("// ")).unwrap().to_owned();
        Planted { name: name.to_owned(), spec: comment(0), expectation: comment(1), source }
    });
    planted.collect()
}

impl Planted {
    /// Makes it the problem `p`, with no samples. The right program is its brute force.
    pub fn install(&self, scratch: &Scratch, is_wrong: bool) {
        let program = |is_wrong| format!("use proconio::input;\nconst WRONG: bool = {is_wrong};\n{}", self.source);
        scratch.write("p/src/main.rs", program(is_wrong));
        scratch.write("p/brute.rs", program(false));
        self.clear_samples(scratch);
    }

    pub fn clear_samples(&self, scratch: &Scratch) {
        fs::remove_dir_all(scratch.path("p/samples")).unwrap();
        scratch.write("p/samples/spec.txt", &self.spec);
    }
}
