//! `cfkit stress --max`: inputs at the limits, one at a time, in a build with the judge's flags.

use std::time::Duration;

use cfkit_bundler::Bundle;
use cfkit_judge::{Error, Judge, Kind, Program, Result, Verdict, interrupted, shown};
use cfkit_project::{Origin, SpecFile, files};
use cfkit_search::{Case, FullSize, Large, Summary, Tried};

use super::report::how_to_hack;
use super::{Context, refuse_if_worthless};
use crate::counterexample::{self, Place, Provenance};
use crate::submission::{self, Builds, Judges};
use crate::ui::{self, Progress, counted, paint, println};
use crate::{backtrace, report, spec};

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

    let own = args.solution.is_none().then(|| build(context)).transpose()?;
    let (timed, checked) = match &own {
        Some((_, builds)) => builds.judges(problem).map(|Judges { timed, checked }| (timed, checked.ok()))?,
        None => (context.rival()?.expect("there is a --solution"), None),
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
    let ran = runner.run(inputs, &mut |tried| report::full_size::row(tried, own.is_some()));
    let mut summary = ran.map_err(|fault| fault.error)?;
    let Some(mut failure) = summary.failure.take() else { return pass(context, &timed, &summary, count) };
    if let Some((bundle, _)) = &own {
        Judges::name_users_line(bundle, &mut failure.trial.judgement);
    }
    Err(fail(context, &timed, &summary, failure)?)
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

fn build(Context { problem, .. }: &Context) -> Result<(Bundle, Builds)> {
    let bundle = submission::for_this_machine(problem)?;
    let _progress = Progress::start("compiling the bundle with the judge's flags");
    Builds::of(problem, &bundle).map(|builds| (bundle, builds))
}

fn pass(context: &Context, judge: &Judge, summary: &Summary, count: u64) -> Result<()> {
    report::full_size::worst(summary, &judge.rules);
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
fn fail(context: &Context, judge: &Judge, summary: &Summary, mut failure: Tried) -> Result<Error> {
    let Context { args, problem, evidence, .. } = context;
    let origin = if args.generator.is_some() { Origin::User } else { Origin::Spec };
    let trust = counterexample::trust_of_large(evidence, &failure, origin);
    refuse_if_worthless(&trust)?;

    let (title, is_hack, run) = (context.title(), args.solution.is_some(), failure.trial.judgement.clone());
    let calls =
        if is_hack { Vec::new() } else { backtrace::calls(problem, &judge.rules, &failure.trial.case.input, &run) };
    report::full_size::failure(&title, &failure, &calls);
    report::full_size::worst(summary, &judge.rules);
    let case = &mut failure.trial.case;
    case.expected.take_if(|_| is_hack);
    let from = Provenance { input: origin, has_own_brute_force: args.brute.is_none() };
    let kept = counterexample::save(problem, evidence, case, from, Place::Kept(if is_hack { "hack" } else { "max" }))?;
    println!("{} {} ({} bytes)", paint(ui::INFO, "kept:"), shown(&kept), case.input.len());
    println!("{} {}", paint(ui::INFO, "repeat:"), context.command_that_repeats(summary.inputs as u64));
    refuse_if_worthless(&counterexample::confirm(problem, evidence, &kept, &case.input, trust)?)?;

    let help = if is_hack { how_to_hack(&case.input) } else { report::advice::on_large_input(problem, &run, &kept) };
    let what = if run.verdict == Verdict::WrongAnswer { "is wrong" } else { "fails" };
    Ok(Error::failed(format!("{title} {what} on a full-size input"), help))
}
