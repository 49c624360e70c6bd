use cfkit_tests::Scratch;

use super::planted;
use crate::measure::median;
use crate::stress::stress;
use crate::table::{self, milliseconds};

pub fn main(seeds: u64) {
    let scratch = Scratch::with_brute_force();
    let mut rows = Vec::new();
    let (mut runs, mut found, mut least) = (0, 0, 0);
    for bug in planted::all(include_str!("bugs.txt")) {
        eprintln!("planting: {}", bug.name);
        bug.install(&scratch, true);
        // The first run builds, and shows that the input which is said to be the least does fail.
        scratch.write("least.txt", bug.expectation.replace('/', "\n"));
        stress(&scratch, &["--from", "least.txt"]).0.exits(1);
        let least_size = size_of(&bug.expectation);
        let mut times = Vec::new();
        let mut sizes = Vec::new();
        for seed in 1..=seeds {
            bug.clear_samples(&scratch);
            let (report, time) = stress(&scratch, &["--seed", &seed.to_string()]);
            times.push(time);
            if scratch.path("p/samples/stress-1.in").exists() {
                report.exits(1);
                sizes.push(size_of(&scratch.read("p/samples/stress-1.in")));
            } else {
                report.exits(0);
            }
        }
        assert!(sizes.iter().all(|size| *size >= least_size), "{} has a smaller input than it says", bug.name);
        let at_least = sizes.iter().filter(|size| **size == least_size).count();
        runs += times.len();
        found += sizes.len();
        least += at_least;
        let slowest = milliseconds(*times.iter().max().unwrap());
        rows.push([bug.name, sizes.len().to_string(), at_least.to_string(), milliseconds(median(times)), slowest]);
    }
    rows.push([format!("All {runs} runs"), found.to_string(), least.to_string(), String::new(), String::new()]);
    table::print([&format!("Bug, with {seeds} seeds"), "Found", "At the least size", "Median", "Slowest"], &rows);
}

/// The tokens of an input, and the letters of its words. A `/` stands for a line break.
fn size_of(input: &str) -> (usize, usize) {
    let tokens: Vec<&str> = input.split_whitespace().filter(|token| *token != "/").collect();
    (tokens.len(), tokens.iter().filter(|token| token.parse::<i64>().is_err()).map(|word| word.len()).sum())
}
