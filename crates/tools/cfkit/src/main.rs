//! The `cfkit` command: arguments, terminal output and exit codes.

mod backtrace;
mod batch;
mod build;
mod clipboard;
mod codeforces;
mod commands;
mod companion;
mod compiler;
mod cph;
mod editor;
mod error;
mod evidence;
mod files;
mod http;
mod interrupt;
mod lone_test;
mod problem;
mod scaffold;
mod spec;
mod statement;
mod submission;
mod tools;
mod ui;
mod verdicts;
mod workspace;

use std::path::Path;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use clap_complete::CompleteEnv;

use crate::error::Error;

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
  cfkit test f2         judge it on its samples
  cfkit run f2          try an input of your own
  cfkit add brute f2    start a brute force
  cfkit stress f2       find a small input on which they differ
  cfkit submit f2       bundle it, judge the bundle, and copy it

Exit codes: 0 success, 1 the solution failed, 2 usage or set-up.";

fn main() -> ExitCode {
    CompleteEnv::with_factory(Cli::command).var(commands::completions::VARIABLE).complete();
    let outcome = Cli::parse().command.run();
    let printed = ui::take_stdout_fault().map_or(Ok(()), |cause| Err(Error::io("write", Path::new("stdout"), cause)));
    match printed.and(outcome) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            error.print();
            error.exit_code()
        }
    }
}
