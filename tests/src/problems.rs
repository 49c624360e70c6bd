//! Workspaces of one problem, for testing and measuring the judge and the stress tester.

use std::fs;
use std::path::Path;

use crate::{Scratch, checkout};

/// Slips in the solution of 1379F2 that at most three queries can show: a name, the right text and the wrong text.
pub const PLANTED_BUGS: [[&str; 3]; 5] = [
    ["a cell is never freed", "if was_free {", "if was_free || true {"],
    ["the upper half's conflict is lost", "self.conflict | below.conflict |", "below.conflict |"],
    [
        "columns are compared off by one",
        "(self.min_odd_column < below",
        "(self.min_odd_column.saturating_add(1) < below",
    ],
    [
        "the first odd column stands for the least",
        "self.min_odd_column.min(below.min_odd_column)",
        "if self.min_odd_column < u32::MAX { self.min_odd_column } else { below.min_odd_column }",
    ],
    [
        "the upper half's even columns are lost",
        "self.max_even_column.max(below.max_even_column)",
        "below.max_even_column",
    ],
];

/// For each of many tests, print the greatest of a list.
const MAXIMUM: &str = r#"
-- p/Cargo.toml
[package]
name = "p"
edition = "2024"

[dependencies]
proconio.workspace = true

[dev-dependencies]
cfkit-stress.workspace = true
rand.workspace = true

[package.metadata.cfkit]
-- p/src/main.rs
use proconio::input;

fn main() {
    input! { t: usize }
    let mut answers = String::new();
    for _ in 0..t {
        input! { n: usize, a: [u32; n] }
        let best = *a.iter().max().unwrap();
        answers += &format!("{best}\n");
    }
    print!("{answers}");
}
-- p/tests/stress.rs
use cfkit_stress::problem;
use rand::{Rng, RngExt};

struct List(Vec<u32>);

impl std::fmt::Display for List {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        writeln!(f, "{}", self.0.len())?;
        self.0.iter().try_for_each(|number| write!(f, "{number} "))
    }
}

fn generate(rng: &mut impl Rng) -> List {
    List((0..rng.random_range(1..=8)).map(|_| rng.random_range(1..=100)).collect())
}

fn brute(list: &List) -> u32 {
    (0..).find(|best| list.0.iter().all(|number| number <= best)).unwrap()
}

#[test]
fn agrees() {
    problem!().stress(generate).tests_per_run(100).against(brute);
}
"#;

impl Scratch {
    /// A workspace whose one member is `p`, with the checkout's profile, helpers and tools.
    fn for_problem() -> Self {
        let mut root = fs::read_to_string(checkout().join("Cargo.toml")).unwrap();
        root = root.replace("path = \"", &format!("path = \"{}/", checkout().display().to_string().replace('\\', "/")));
        let kept = root.lines().filter(|line| !line.starts_with("problems ="));
        let lines = kept.map(|line| if line.starts_with("members =") { "members = [\"p\"]" } else { line });
        let manifest = Vec::from_iter(lines).join("\n");
        Self::with(&format!("-- Cargo.toml\n{manifest}\n"))
    }

    /// A workspace with a copy of one of the checkout's problems in the folder `p`.
    pub fn with_problem(name: &str) -> Self {
        let scratch = Self::for_problem();
        scratch.copy(&checkout().join("crates/problems").join(name), Path::new("p"));
        scratch
    }

    /// A workspace with a solved problem `p` whose input begins with a count of tests: print each list's maximum.
    pub fn with_many_tests() -> Self {
        let scratch = Self::for_problem();
        scratch.add(MAXIMUM);
        scratch
    }

    /// The same problem with a sample and a `brute.rs`, and with no generator.
    pub fn with_brute_force() -> Self {
        let scratch = Self::with_many_tests();
        fs::remove_dir_all(scratch.path("p/tests")).unwrap();
        scratch.write("p/brute.rs", scratch.read("p/src/main.rs"));
        scratch.write("p/samples/1.in", "4\n3\n5 1 4\n1\n7\n5\n2 9 2 3 1\n2\n6 6\n");
        scratch.write("p/samples/1.out", "5\n7\n9\n6\n");
        scratch
    }

    /// Replaces text that a file must contain.
    #[track_caller]
    pub fn edit(&self, relative: &str, old: &str, new: &str) {
        let text = self.read(relative);
        assert!(text.contains(old), "{relative} lacks {old:?}");
        self.write(relative, text.replace(old, new));
    }

    fn copy(&self, from: &Path, to: &Path) {
        if from.is_file() {
            return self.write(to, fs::read(from).unwrap());
        }
        for name in fs::read_dir(from).unwrap().map(|entry| entry.unwrap().file_name()) {
            self.copy(&from.join(&name), &to.join(&name));
        }
    }
}
