//! The `cfkit` command: arguments, terminal output and exit codes.

mod batch;
mod clipboard;
mod codeforces;
mod commands;
mod companion;
mod compiler;
mod cph;
mod error;
mod files;
mod http;
mod interrupt;
mod scaffold;
mod solution;
mod statement;
mod ui;
mod verdicts;
mod workspace;

use std::process::ExitCode;

use clap::Parser;

/// Compete on Codeforces in Rust, with proconio, itertools, rand and your own crates.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

const EXAMPLES: &str = "\
Examples:
  cfkit init ~/cf       start a workspace of your own
  cfkit listen          take problems from Competitive Companion
  cfkit new 1379F2      or start one by hand
  cfkit test 1379F2     judge it on its samples
  cfkit stress 1379F2   find a small input on which it fails
  cfkit submit 1379F2   bundle it, judge the bundle, and copy it

Exit codes: 0 success, 1 the solution failed, 2 usage or set-up.";

fn main() -> ExitCode {
    match Cli::parse().command.run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            error.print();
            error.exit_code()
        }
    }
}
