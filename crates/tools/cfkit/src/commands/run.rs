//! `cfkit run`: run a solution on what is typed or piped, with nothing judged.

mod input;

use std::fs;
use std::path::{Path, PathBuf};

use self::input::Input;
use cfkit_judge::{Error, Limits, LiveRun, Result, Rules, interrupted, run_live, shown, tidy};
use cfkit_project::build::Extra;
use cfkit_project::{Problem, Sample, files};

use crate::selection::Selection;
use crate::ui::{self, eprintln, paint};
use crate::{backtrace, build, interrupt, report, submission};

/// Run a solution on what you type, paste or pipe, with no time limit
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cfkit run c                       type or paste the input, or play the judge of an interactive problem
  cfkit run c --save mine           and keep that input as samples/mine.in
  cfkit run c --sample 2            see its output and stderr as they come
  cfkit run c --release < big.txt   time it with the judge's flags")]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    /// Take the input from this sample
    #[arg(short, long, value_name = "NAME", conflicts_with = "save")]
    sample: Option<String>,
    /// Keep the input as samples/NAME.in
    #[arg(long, value_name = "NAME")]
    save: Option<String>,
    /// Build with the judge's flags, and so without overflow checks
    #[arg(short, long)]
    release: bool,
}

pub fn run(args: Args) -> Result<()> {
    let problem = args.selection.one_to_build()?;
    let settings = problem.settings()?;
    // What can be refused is refused before the user types an input.
    let save_as = args.save.as_deref().map(|name| path_for_new_sample(&problem, name)).transpose()?;
    let sample =
        args.sample.as_deref().map(|name| problem.sample(name, Sample::all(&problem.samples_dir)?)).transpose()?;
    if let Some(advice) = report::advice::on_interaction(&problem).filter(|_| settings.interactive) {
        ui::warning(advice);
    }
    let solution = if args.release {
        let bundle = submission::for_this_machine(&problem)?;
        submission::compiled(&problem, |file| bundle.compile(file))?
    } else {
        build::solution(&problem, Extra::Nothing)?.solution
    };

    let folder = problem.workspace.scratch()?;
    let (input, stdin) = match (sample, &settings.rules.input_file) {
        (sample, Some(file)) => Input::in_file(sample.map(|it| it.input), &folder.path().join(file))?,
        (Some(sample), None) => Input::given(sample.input)?,
        (None, None) => Input::from_our_stdin()?,
    };
    interrupt::catching(|| {
        let ran = run_live(&solution.executable, folder.path(), stdin)?;
        if let Some(file) = &settings.rules.output_file {
            match fs::read(folder.path().join(file)) {
                Ok(output) => ui::print_bytes(&output),
                Err(_) => ui::warning(format!("the solution wrote no {file}")),
            }
        }
        let figures = ui::figures(ran.time, ran.memory);
        eprintln!("{}", paint(ui::DIM, Vec::from_iter(figures.split_whitespace()).join(" ")));
        let input = input.finish(save_as.is_some())?;
        match &save_as {
            Some(_) if interrupted() => ui::warning("the input was not saved, since it may not be whole"),
            Some(path) => save(path, &input)?,
            None => {}
        }
        explain_failure(&problem, &ran, &input)
    })
}

fn path_for_new_sample(problem: &Problem, typed: &str) -> Result<PathBuf> {
    let name = typed.strip_suffix(".in").unwrap_or(typed);
    let is_plain = |letter: char| letter.is_alphanumeric() || "-_. ".contains(letter);
    if !name.starts_with(char::is_alphanumeric) || !name.chars().all(is_plain) {
        return Err(Error::setup(format!("{typed:?} cannot be a sample's name"), "use letters, digits and dashes"));
    }
    if Sample::is_name_taken(&problem.samples_dir, name) {
        let message = format!("{} already has a file named `{name}`", shown(&problem.samples_dir));
        return Err(Error::setup(message, format!("choose another name, or run that one with `--sample {name}`")));
    }
    Ok(problem.samples_dir.join(format!("{name}.in")))
}

fn save(path: &Path, input: &[u8]) -> Result<()> {
    if input.len() as u64 >= Limits::HELPER.output {
        return Err(Error::setup(
            format!("the input is over {} MB, so it was not saved", Limits::HELPER.output >> 20),
            "",
        ));
    }
    if !files::create(path, tidy(input))? {
        return Err(Error::setup(
            format!("{} has appeared meanwhile, and was kept", shown(path)),
            "choose another name",
        ));
    }
    eprintln!("{} {}", paint(ui::INFO, "saved:"), shown(path));
    ui::help(format!("to have it judged, put its answer in {}", shown(&path.with_extension("out"))));
    Ok(())
}

fn explain_failure(problem: &Problem, ran: &LiveRun, input: &[u8]) -> Result<()> {
    let Some(mut fault) = ran.fault.clone() else { return Ok(()) };
    // The user was the interactor and the checker, so the second run has neither.
    let Rules { time_limit, memory_limit_mb, input_file, output_file, .. } = problem.settings()?.rules.clone();
    let rules = Rules { time_limit, memory_limit_mb, input_file, output_file, ..Rules::default() };
    if ran.panicked
        && let Some(again) = backtrace::run_again(problem, rules, input, ran.time)
    {
        report::run::calls(&backtrace::own_calls(problem, &again.stderr)).iter().for_each(|line| eprintln!("{line}"));
        fault = again.reason;
    }
    Err(Error::failed(format!("{}: {fault}", problem.name()), ""))
}
