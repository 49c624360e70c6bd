//! `cfkit stress --max`: inputs at the limits, one at a time, in a build with the judge's flags.

use std::time::Duration;

use cfkit_judge::{Error, Judge, Kind, Program, Result, Verdict, interrupted, shown};
use cfkit_project::{Origin, Problem, SpecFile, files};
use cfkit_search::{Case, FullSize, Large, Summary, Trial, Tried};

use super::Context;
use super::report::how_to_hack;
use crate::counterexample::{self, Counterexample};
use crate::submission::{self, Judges};
use crate::ui::{self, StatusLine, counted, paint, println};
use crate::{report, spec};

/// With the builds and the last input, the command takes about ten seconds.
const TIME: Duration = Duration::from_secs(7);
/// How many inputs a generator makes by default.
const GENERATED: u64 = 20;

pub(super) fn run(context: &Context) -> Result<()> {
    let Context { args, problem, evidence, seed } = context;
    let generator = context.generator()?;
    let file = match generator {
        Some(_) => None,
        None => Some(args.narrowing.apply(spec::with_real_limits(problem, evidence)?)?),
    };
    let count = args.cases.unwrap_or(file.as_ref().map_or(GENERATED, |file| file.spec.shapes().len() as u64));
    let inputs = inputs(file.as_ref(), generator.as_ref(), *seed, count);

    let (timed, checked) = match context.rival()? {
        Some(rival) => (rival, None),
        None => own_judges(problem).map(|Judges { timed, checked }| (timed, checked.ok()))?,
    };
    let brute = match context.brute_force(&timed) {
        Err(error) if error.kind == Kind::NotWritten => None,
        brute => brute?,
    };
    let runner = FullSize {
        timed: &timed,
        checked: checked.as_ref(),
        brute: brute.as_ref(),
        compares: true,
        spec: file.as_ref().map(|file| &*file.spec),
        time: if args.cases.is_some() { Duration::MAX } else { TIME },
    };

    println!("{}", paint(ui::BOLD, format!("{} at full size", context.title())));
    let ran = runner.run(inputs, &mut |tried| report::full_size::row(tried, args.solution.is_none()));
    let summary = ran.map_err(|fault| fault.error)?;
    report::full_size::worst(&summary, &timed.rules);
    match &summary.failure {
        Some(failure) => Err(fail(context, &timed, failure, summary.inputs as u64)?),
        None => pass(context, &summary, count),
    }
}

fn inputs<'a>(
    file: Option<&'a SpecFile>,
    generator: Option<&'a Program>,
    seed: u64,
    count: u64,
) -> Box<dyn Iterator<Item = Result<Large>> + 'a> {
    let Some(file) = file else {
        let seeds = (0..count).map(move |run| seed.wrapping_add(run));
        let large = |input, seed| Large { name: format!("seed {seed}"), case: Case::new(input, None) };
        return Box::new(seeds.filter_map(move |seed| Some(generator?.generate(seed).map(|input| large(input, seed)))));
    };
    Box::new(spec::large_inputs(file, file.spec.shapes().into_iter().cycle().take(count as usize), seed))
}

fn own_judges(problem: &Problem) -> Result<Judges> {
    let bundle = submission::for_this_machine(problem)?;
    let _status = StatusLine::start("compiling the bundle with the judge's flags");
    Judges::of(problem, bundle.into())
}

fn pass(context: &Context, summary: &Summary, count: u64) -> Result<()> {
    if let Some(slowest) = &summary.slowest {
        // Each run replaces it, so it does not go among the inputs that are kept.
        let path = context.problem.workspace.cache_dir().join("slowest.in");
        files::write(&path, &slowest.trial.case.input)?;
        println!("{} {}", paint(ui::INFO, "slowest input:"), shown(&path));
    }
    let outcome = if interrupted() { paint(ui::WARN, "interrupted") } else { paint(ui::GOOD, "no failure") };
    let compared = match summary.compared {
        0 => "no answers were compared".to_owned(),
        compared => format!("compared {}", counted(compared, "answer")),
    };
    println!("{outcome} in {} of {count} inputs, with seed {}; {compared}", summary.inputs, context.seed);
    Ok(())
}

/// Shows and keeps a failure, and returns the command's error.
fn fail(context: &Context, judge: &Judge, failure: &Tried, cases: u64) -> Result<Error> {
    let (Context { args, problem, evidence, .. }, Trial { case, judgement }) = (context, &failure.trial);
    let found = Counterexample {
        rival: args.solution.as_deref(),
        origin: if args.generator.is_some() { Origin::User } else { Origin::Spec },
        has_own_brute_force: args.brute.is_none(),
        ..Counterexample::new(&failure.trial, report::full_size::name_of_failure(failure))
    };
    println!();
    let kept = context.save(&found, counterexample::trust_of_large(evidence, failure, found.origin), judge, cases)?;
    let help = match found.rival {
        Some(_) => how_to_hack(&case.input),
        None => report::advice::on_large_input(problem, judgement, &kept),
    };
    let what = if judgement.verdict == Verdict::WrongAnswer { "is wrong" } else { "fails" };
    Ok(Error::failed(format!("{} {what} on a full-size input", context.title()), help))
}
