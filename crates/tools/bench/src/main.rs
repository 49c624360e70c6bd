//! The benchmarks: one module and one subcommand each. Run them with `cargo run --release -p cfkit-bench -- NAME`.

mod bundle;
mod guess;
mod measure;
mod spec;
mod statements;
mod stress;
mod submission;
mod submit;
mod table;
mod workspace;

use clap::Parser;

/// Measures cfkit, and prints a Markdown table.
#[derive(Parser)]
enum Benchmark {
    Submission(submission::Args),
    Bundle(bundle::Args),
    Submit(submit::Args),
    Guess(guess::Args),
    Statements(statements::Args),
    Workspace(workspace::Args),
    /// The stress tester: its speed, the bugs that it finds, and its memory
    #[command(subcommand)]
    Stress(stress::Part),
    /// Stress from a spec: its inputs, and the faults that it finds
    #[command(subcommand)]
    Spec(spec::Part),
}

fn main() {
    match Benchmark::parse() {
        Benchmark::Submission(args) => submission::main(args),
        Benchmark::Bundle(args) => bundle::main(args),
        Benchmark::Submit(args) => submit::main(args),
        Benchmark::Guess(args) => guess::main(args),
        Benchmark::Statements(args) => statements::main(args),
        Benchmark::Workspace(args) => workspace::main(args),
        Benchmark::Stress(part) => stress::main(part),
        Benchmark::Spec(part) => spec::main(part),
    }
}
