//! The stress tester: its speed beside a shell loop, how fast and how well it finds bugs, and its memory.

mod bugs;
mod memory;
mod speed;

use std::time::{Duration, Instant};

use cfkit_tests::{Run, Scratch, run};

use crate::measure::cfkit;

#[derive(clap::Subcommand)]
pub enum Part {
    /// Cases and tests a second, beside a shell loop of generator, solution, brute force and cmp (needs bash)
    Speed,
    /// Five planted bugs in 1379F2, with ten seeds each
    Bugs,
    /// Resident memory in the course of a long run (needs ps)
    Memory {
        #[arg(long, default_value_t = 1_000_000)]
        cases: u64,
    },
}

pub fn main(part: Part) {
    match part {
        Part::Speed => speed::main(),
        Part::Bugs => bugs::main(),
        Part::Memory { cases } => memory::main(cases),
    }
}

/// Runs and times the whole of `cfkit stress` in a workspace of one problem.
pub fn stress(scratch: &Scratch, arguments: &[&str]) -> (Run, Duration) {
    let mut command = scratch.command(cfkit());
    let start = Instant::now();
    (run(command.arg("stress").args(arguments)), start.elapsed())
}
