//! The benchmarks: one module and one subcommand each. Run them with `cargo run --release -p cfkit-bench -- NAME`.
#![allow(dead_code, unreachable_code)]

mod measure;
mod table;

use clap::Parser;

/// Measures cfkit, and prints a Markdown table.
#[derive(Parser)]
enum Benchmark {}

fn main() {
    let run = |benchmark: Benchmark| match benchmark {};
    run(Benchmark::parse())
}
