//! The `cfkit` command: arguments, terminal output and exit codes.

mod backtrace;
mod batch;
mod brute;
mod build;
mod client;
mod clipboard;
mod commands;
mod companion;
mod compiler;
mod counterexample;
mod cph;
mod editor;
mod http;
mod interrupt;
mod report;
mod samples;
mod scaffold;
mod selection;
mod spec;
mod statement;
mod submission;
mod ui;

use std::path::Path;
use std::process::ExitCode;

use cfkit_judge::{Error, Kind};
use clap::{CommandFactory, Parser};
use clap_complete::CompleteEnv;

/// Compete on Codeforces in Rust, with proconio, itertools, rand and your own crates.
#[derive(Parser)]
#[command(
    version,
    after_help = "\
Examples:
  cfkit init ~/cf       start a workspace of your own
  cfkit paste           take a problem from the page that you have copied
  cfkit listen          or from Competitive Companion
  cfkit test f2         judge it on its samples
  cfkit run f2          try an input of your own
  cfkit add brute f2    start a brute force
  cfkit stress f2       find a small input on which they differ
  cfkit submit f2       bundle it, test the bundle, and copy it

Exit codes: 0 success, 1 the solution failed, 2 usage or set-up."
)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

fn main() -> ExitCode {
    CompleteEnv::with_factory(Cli::command).var(commands::completions::VARIABLE).complete();
    let outcome = Cli::parse().command.run();
    let printed = ui::take_stdout_fault().map_or(Ok(()), Err).map_err(Error::io("write", Path::new("stdout")));
    let Err(error) = printed.and(outcome) else { return ExitCode::SUCCESS };
    ui::error(&error);
    ExitCode::from(if error.kind == Kind::Failed { 1 } else { 2 })
}
