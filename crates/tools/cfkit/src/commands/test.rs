//! `cfkit test`: build a solution, and judge it on its samples.

use anstream::println;

use crate::batch::Batch;
use crate::error::Result;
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
    let batch = Batch::new(workspace.problems(args.problem.as_deref())?, &args.choice);
    let test = |solution: Solution| {
        judge_samples(&workspace, &solution, &build(&workspace, &solution, Extra::Nothing)?.executable)
    };
    interrupt::catching(|| {
        let count = batch.count();
        batch.run("test", "did not pass", test, || println!())?;
        if count > 1 {
            println!("all {count} problems pass");
        }
        Ok(())
    })
}
