//! What `cfkit stress` says while it searches, and afterwards.

use std::path::{Path, PathBuf};
use std::time::Duration;

use cfkit_judge::{Error, Excerpt, Kind, Result, interrupted, shown};
use cfkit_search::{Coverage, Fault, Inputs};

use super::Context;
use super::plan::Planned;
use crate::counterexample::how_to_reject;
use crate::ui::{self, counted, paint, println};

/// How much is shown of an input on which a helper program failed.
const INPUT_LINES: usize = 10;
/// About the most that the form for hacks takes.
const LONGEST_HACK: usize = 256 << 10;

pub fn status(coverage: &Coverage, time: Duration) -> String {
    match coverage.failing_bytes {
        Some(bytes) => format!("found a failure; shrinking it, {bytes} bytes so far (Ctrl-C keeps that)"),
        None if coverage.is_repetitive() => format!("{}, nearly all the same", tally(coverage, time)),
        None => tally(coverage, time),
    }
}

/// Says what was covered. Too little is an error.
pub(super) fn no_failure(context: &Context, planned: &Planned, coverage: &Coverage, time: Duration) -> Result<()> {
    let shortfall = coverage.shortfall().filter(|_| planned.plan.brute.is_some() && !interrupted());
    let outcome = match &shortfall {
        _ if interrupted() => paint(ui::WARN, "interrupted"),
        Some(_) => paint(ui::WARN, "no verdict"),
        None => paint(ui::GOOD, "no failure"),
    };
    match &context.args.from {
        Some(path) => println!("{}: {outcome} on {}, so there is nothing to shrink", context.title(), shown(path)),
        None => println!("{}: {outcome} after {}, with seed {}", context.title(), tally(coverage, time), context.seed),
    }
    if !planned.tests.is_empty() {
        println!("{}", paint(ui::DIM, format!("  ran {}", planned.tests.join(", "))));
    }
    if coverage.compared > 0 {
        let (answers, bytes) = (counted(coverage.compared, "answer"), coverage.longest_compared);
        println!("{}", paint(ui::DIM, format!("  compared {answers}, on inputs of up to {bytes} bytes")));
    }
    warn_of_gaps(context, planned, coverage);
    shortfall.map_or(Ok(()), Err)
}

pub(super) fn error(context: &Context, saved: &Path, input: &[u8]) -> Error {
    let Context { args, problem, .. } = context;
    let title = context.title();
    let help = match &args.solution {
        Some(_) => how_to_hack(input),
        None if !saved.starts_with(&problem.samples_dir) => how_to_reject(problem, saved),
        None => {
            ui::lines_of_help([format!("`cfkit test {title}` now includes this input"), how_to_reject(problem, saved)])
        }
    };
    let kind = if args.from.is_some() { "this input" } else { "a generated input" };
    Error::failed(format!("{title} fails on {kind}"), help)
}

pub fn how_to_hack(input: &[u8]) -> String {
    let too_long = "it is too large to paste, as Codeforces takes about 256 KB; send a generator that prints it, \
                    or try a smaller size with `--set`";
    let check = "check that the input keeps every guarantee of the statement".to_owned();
    ui::lines_of_help([check, if input.len() > LONGEST_HACK { too_long.to_owned() } else { String::new() }])
}

/// The error for what went wrong beside the solution. `kept` is the input on which it did.
pub(super) fn fault(context: &Context, planned: &Planned, fault: Fault, kept: Option<PathBuf>, cases: u64) -> Error {
    let Fault { mut error, input } = fault;
    if error.kind == Kind::NotWritten && !planned.tests.is_empty() {
        let other = format!("or run `cfkit add brute {}`, which needs no generator", context.problem.name());
        return Error { help: ui::lines_of_help([error.help, other]), ..error };
    }
    if let Some(input) = input {
        let excerpt = Excerpt::head("input", &input, INPUT_LINES).to_string();
        error.message = format!("{}\n{}", error.message.trim_end(), excerpt.trim_end());
    }
    error.message.extend(kept.iter().map(|path| format!("\nkept: {}", shown(path))));
    if kept.is_some() || matches!(planned.plan.inputs, Inputs::Generators { .. }) && error.kind != Kind::NotWritten {
        error.message += &format!("\nrepeat: {}", context.command_that_repeats(cases));
    }
    error
}

fn tally(coverage: &Coverage, time: Duration) -> String {
    let tests = if coverage.tests > coverage.cases { format!(" ({} tests)", coverage.tests) } else { String::new() };
    format!("{}{tests} in {:.1} s", counted(coverage.cases, "case"), time.as_secs_f64())
}

fn warn_of_gaps(context: &Context, Planned { plan, tests, .. }: &Planned, coverage: &Coverage) {
    if coverage.is_repetitive() {
        ui::warning(match plan.inputs {
            _ if !tests.is_empty() => "the generator keeps giving the same input; make it use its `rng`",
            Inputs::Generators { .. } => {
                "the generator keeps giving the same input; make it use the seed, its last argument"
            }
            _ => "the spec keeps giving the same input; give its fields ranges",
        });
    }
    for inputs in &coverage.beyond_brute_force {
        ui::note(format!("the brute force could not answer {inputs}; the solution ran on them alone"));
    }
    if coverage.timeouts > 0 {
        let name = context.problem.name();
        ui::warning(format!("the build with checks ran out of time on a large input; run `cfkit stress {name} --max`"));
    }
    if coverage.declined > 0 {
        ui::note(format!("the brute force skipped {} more, with exit code 77", coverage.declined));
    }
    if coverage.compared == 0 && plan.brute.is_none() {
        let start = if plan.judge.rules.checker_program().is_some() { "the checker saw each output, but " } else { "" };
        let command = format!("cfkit add brute {}", context.problem.name());
        ui::note(format!("{start}no answers were compared, since there is no brute force; `{command}` starts one"));
    }
}
