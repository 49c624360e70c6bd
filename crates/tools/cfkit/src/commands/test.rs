//! `cfkit test`: build a solution, and judge it on its samples.

use anstream::println;
use cfkit_judge::interrupted;

use crate::error::{Error, Result};
use crate::interrupt;
use crate::solution::{Choice, Extra, Solution, build};
use crate::verdicts::judge_samples;
use crate::workspace::Workspace;

/// Build a solution, and judge it on its samples
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A package name or a Codeforces id [default: this folder's problem, or at the root every problem]
    problem: Option<String>,
    #[command(flatten)]
    choice: Choice,
}

const EXAMPLES: &str = "\
Examples:
  cfkit test 445A             judge each samples/NAME.in against NAME.out
  cfkit test abc300 --bin c   one of several binaries, on samples/c/";

pub fn run(args: Args) -> Result<()> {
    let workspace = Workspace::find()?;
    let mut solutions = Vec::new();
    for package in workspace.problems(args.problem.as_deref())? {
        match Solution::all(&package, &args.choice) {
            Ok(found) => solutions.extend(found.into_iter().map(|solution| (solution.arguments(), Ok(solution)))),
            Err(error) => solutions.push((package.name, Err(error))),
        }
    }
    let test = |solution: Solution| {
        judge_samples(&workspace, &solution, &build(&workspace, &solution, Extra::Nothing)?.executable)
    };
    interrupt::catching(|| {
        let count = solutions.len();
        let mut failures = Vec::new();
        for (name, solution) in solutions {
            match solution.and_then(test) {
                Err(error) if count == 1 || interrupted() => return Err(error),
                Err(error) => {
                    error.print();
                    failures.push((error.kind, name));
                }
                Ok(()) if count == 1 => return Ok(()),
                Ok(()) => {}
            }
            println!();
        }
        let Some(kind) = failures.iter().map(|&(kind, _)| kind).max() else {
            println!("all {count} problems pass");
            return Ok(());
        };
        let names: Vec<_> = failures.into_iter().map(|(_, name)| name).collect();
        let message = format!("{} of {count} problems did not pass: {}", names.len(), names.join(", "));
        Err(Error { kind, ..Error::failed(message, format!("take one at a time, as in `cfkit test {}`", names[0])) })
    })
}
