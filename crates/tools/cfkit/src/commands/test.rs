//! `cfkit test`: build a solution, and judge it on its samples.

mod watch;

use std::path::PathBuf;

use cfkit_judge::{Judge, Result};
use cfkit_project::build::Extra;
use cfkit_project::{Evidence, Problem};

use crate::report::run::Detail;
use crate::samples::{self, Judged};
use crate::selection::Selection;
use crate::ui::{self, paint, println};
use crate::{backtrace, build, interrupt, report, scaffold};

/// Build a solution, and judge it on its samples
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cfkit test c              judge problem C on each samples/NAME.in and NAME.out
  cfkit test c --sample 2   see everything about one sample
  cfkit test --watch        at the root, judge whichever problem you save
  cfkit test                at the root, every problem")]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    /// Judge only this sample, and show all of its input, output and stderr
    #[arg(short, long, value_name = "NAME")]
    sample: Option<String>,
    /// Judge again each time that you save
    #[arg(short, long)]
    watch: bool,
    /// For `cargo test`: pass while there is nothing to judge
    #[arg(long, hide = true)]
    if_any: bool,
}

pub fn run(args: Args) -> Result<()> {
    interrupt::catching(|| {
        if args.watch {
            return watch::run(&args.selection, |problem, sources| test(problem, &args, sources));
        }
        if args.sample.is_some() {
            return test(args.selection.one()?, &args, &mut Vec::new());
        }
        let batch = args.selection.all()?;
        let count = batch.count();
        batch.run("test", "did not pass", |problem| test(problem, &args, &mut Vec::new()), || println!())?;
        if count > 1 {
            println!("all {count} problems pass");
        }
        Ok(())
    })
}

/// Adds the files that the build read to `sources`.
fn test(problem: Problem, args: &Args, sources: &mut Vec<PathBuf>) -> Result<()> {
    let problem = scaffold::update_manifest(problem)?;
    let evidence = Evidence::of(&problem)?;
    if args.if_any && !samples::can_be_judged(&problem, &evidence)? {
        return Ok(());
    }
    let only = args.sample.as_ref().map(|name| problem.sample(name, evidence.samples.clone())).transpose()?;
    let built = build::noting_sources(&problem, Extra::Nothing, sources)?;
    let judge = problem.judge(built.solution)?;
    problem.unused().iter().for_each(ui::warning);
    samples::require_some(&problem, &evidence)?;

    println!("{}", paint(ui::BOLD, problem.name()));
    let all = match only {
        Some(sample) => {
            let judged = Judged::run(&problem, &evidence, &Judge { keeps_all: true, ..judge.clone() }, &sample)?;
            vec![show_whole(&problem, judged, &judge)]
        }
        None => show_all(&problem, &evidence, &judge)?,
    };
    if let Some(first) = all.iter().find(|judged| judged.failure().is_some()) {
        return Err(report::samples::error(&problem, &all, first));
    }
    samples::require_an_accepted_one(&problem, &all)?;
    report::samples::summary(&all);
    Ok(())
}

/// Samples run one at a time, to keep their times true.
fn show_all(problem: &Problem, evidence: &Evidence, judge: &Judge) -> Result<Vec<Judged>> {
    let mut all = Vec::new();
    for sample in &evidence.samples {
        let judged = Judged::run(problem, evidence, judge, sample)?;
        report::samples::row(problem, &evidence.samples, &judged);
        all.push(judged);
    }
    report::samples::others_worth_a_look(problem, &all);
    if let Some((failed, cause)) = all.iter().find_map(|judged| Some((judged, judged.cause(problem, evidence, judge)?)))
    {
        report::samples::failure(problem, failed, &cause);
    }
    Ok(all)
}

fn show_whole(problem: &Problem, judged: Judged, judge: &Judge) -> Judged {
    report::samples::row(problem, &[], &judged);
    report::samples::evidence(problem, &judged, Detail::Whole);
    let calls = judged.failure().map(|run| backtrace::calls(problem, &judge.rules, &judged.sample.input, run));
    report::run::calls(&calls.unwrap_or_default()).iter().for_each(|line| println!("{line}"));
    judged
}
