//! `cfkit test`: build a solution, and judge it on its samples.

mod watch;

use crate::build::{Extra, build};
use crate::error::Result;
use crate::evidence::Detail;
use crate::interrupt;
use crate::problem::{Problem, Selection};
use crate::ui::{self, paint, println};
use crate::verdicts::{Judged, conclude, judge_samples};

/// Build a solution, and judge it on its samples
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    /// Judge only this sample, and show all of its input, output and stderr
    #[arg(short, long, value_name = "NAME")]
    sample: Option<String>,
    /// Judge again each time that you save
    #[arg(short, long)]
    watch: bool,
}

const EXAMPLES: &str = "\
Examples:
  cfkit test c              judge problem C on each samples/NAME.in and NAME.out
  cfkit test c --sample 2   see everything about one sample
  cfkit test --watch        at the root, judge whichever problem you save
  cfkit test                at the root, every problem";

pub fn run(Args { selection, sample, watch }: Args) -> Result<()> {
    let test = |problem: &Problem| match &sample {
        Some(name) => test_one(problem, name),
        None => test_all(problem),
    };
    interrupt::catching(|| {
        if watch {
            return watch::run(&selection, test);
        }
        if sample.is_some() {
            return test(&selection.one()?);
        }
        let batch = selection.all()?;
        let count = batch.count();
        batch.run("test", "did not pass", test, || println!())?;
        if count > 1 {
            println!("all {count} problems pass");
        }
        Ok(())
    })
}

fn test_all(problem: &Problem) -> Result<()> {
    let built = build(problem, Extra::Nothing)?;
    let all = judge_samples(problem, &problem.judge(&built.executable)?)?;
    println!("{}", conclude(problem, &all)?);
    Ok(())
}

fn test_one(problem: &Problem, name: &str) -> Result<()> {
    let sample = problem.sample(name)?;
    let built = build(problem, Extra::Nothing)?;
    let judge = problem.judge(&built.executable)?.keeping_all();
    println!("{}", paint(ui::BOLD, problem.arguments()));
    let judged = Judged::run(&judge, sample)?;
    judged.print_row(0, None);
    judged.print_evidence(problem, Detail::Whole);
    println!("{}", conclude(problem, &[judged])?);
    Ok(())
}
