//! `cfkit add`: a checker, an interactor, a relay or a brute force to fill in.

use std::path::Path;

use cfkit_judge::{Checker, Error, Result, shown};
use cfkit_project::{Problem, Settings, files, programs};

use crate::report::advice;
use crate::selection::Selection;
use crate::ui::{self, paint, println};
use crate::{editor, scaffold};

pub const TOKENS: &str = include_str!("../../templates/tokens.rs");

/// Write a checker, an interactor, a relay or a brute force for you to fill in
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cfkit add checker b --float 1e-6   when an error is allowed
  cfkit add checker c                when several answers are allowed
  cfkit add interactor d             to test an interactive problem
  cfkit add relay e                  to test a problem that runs your solution twice
  cfkit add brute f                  for `cfkit stress`")]
pub struct Args {
    what: Helper,
    #[command(flatten)]
    selection: Selection,
    /// For a checker: allow this absolute or relative error, and write no file
    #[arg(long, value_name = "ERROR", value_parser = parse_tolerance)]
    float: Option<f64>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Helper {
    /// check.rs, which decides whether an output is right
    Checker,
    /// interact.rs, which talks to the solution
    Interactor,
    /// relay.rs, which makes the input of the second run
    Relay,
    /// brute.rs, a slow solution that is surely right
    Brute,
}

impl Helper {
    /// Its file, and the text to begin with.
    fn template(self) -> (&'static str, &'static str) {
        match self {
            Self::Checker => ("check.rs", include_str!("../../templates/check.rs")),
            Self::Interactor => ("interact.rs", include_str!("../../templates/interact.rs")),
            Self::Relay => ("relay.rs", include_str!("../../templates/relay.rs")),
            Self::Brute => ("brute.rs", include_str!("../../templates/brute.rs")),
        }
    }

    /// Its setting, and the program that is set now. A brute force is found by its file name.
    fn setting(self, Settings { rules, .. }: &Settings) -> Option<(&'static str, Option<&String>)> {
        match self {
            Self::Checker => Some(("checker", rules.checker_program())),
            Self::Interactor => Some(("interactor", rules.interactor.as_ref())),
            Self::Relay => Some(("relay", rules.relay.as_ref())),
            Self::Brute => None,
        }
    }
}

pub fn run(Args { what, selection, float }: Args) -> Result<()> {
    let problem = selection.one()?;
    let (file, template) = what.template();
    let path = problem.folder.join(file);
    if let Some(error) = float {
        return set_tolerance(&problem, what, error);
    }
    refuse_a_second_one(&problem, what, Some(&path))?;

    if !path.exists() && what != Helper::Brute {
        write_tokens(&problem.folder.join("tokens.rs"), what)?;
    }
    let is_new = files::create(&path, without_unusable_imports(&problem, template))?;
    println!("{} {}", paint(ui::GOOD, if is_new { "created" } else { "kept" }), shown(&path));
    problem.edit_manifest(|manifest| scaffold::declare_helper(&problem, manifest, &path))?;
    if let Some((key, _)) = what.setting(problem.settings()?) {
        set(&problem, key, &scaffold::relative(&problem.package.dir, &path))?;
    }
    advise(&problem, what)?;
    if is_new {
        let command = if what == Helper::Brute { "stress" } else { "test" };
        ui::help(format!("fill it in, then run `cfkit {command} {}`", problem.name()));
        editor::open_and_wait(&problem.workspace, &path);
    }
    Ok(())
}

fn parse_tolerance(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|error| (0.0..1.0).contains(error)).ok_or("give a number below 1, such as 1e-6")
}

fn set_tolerance(problem: &Problem, what: Helper, error: f64) -> Result<()> {
    if what != Helper::Checker {
        return Err(Error::setup("--float is only for a checker", "run `cfkit add checker --float 1e-6`"));
    }
    refuse_a_second_one(problem, what, None)?;
    set(problem, "checker", &format!("float:{error:e}"))
}

/// `problem` is as it was before the helper was added.
fn advise(problem: &Problem, what: Helper) -> Result<()> {
    match (what, &problem.settings()?.rules.checker) {
        (Helper::Checker, Checker::Float(error)) => {
            ui::warning(format!("the tolerance of {error:e} no longer applies; allow that error in check.rs"));
        }
        (Helper::Checker, Checker::YesNo) => {
            ui::note("YES and NO were accepted in any letter case; allow that in check.rs")
        }
        (Helper::Interactor, _) => {
            advice::on_interaction(problem).inspect(|advice| ui::warning(advice));
            if let Some(sample) = problem.samples()?.first().filter(|_| problem.has_transcripts()) {
                let file = shown(&sample.path);
                ui::note(format!("{file} is a transcript; replace it with the hidden data that your interactor reads"));
            }
        }
        _ => {}
    }
    Ok(())
}

/// The package may lack some of the usual crates.
fn without_unusable_imports(problem: &Problem, template: &str) -> String {
    let is_unusable = |line: &str| {
        let lacks = |name: &&str| problem.package.manifest.get(&["dependencies", name]).is_none();
        ["itertools", "proconio"].into_iter().filter(lacks).any(|name| line.starts_with(&format!("use {name}::")))
    };
    template.lines().filter(|line| !is_unusable(line)).map(|line| format!("{line}\n")).collect()
}

fn refuse_a_second_one(problem: &Problem, what: Helper, new: Option<&Path>) -> Result<()> {
    // What a program only inherits from its package, it may override.
    let is_own = |key| problem.package.manifest.get(&[&problem.settings_keys()[..], &[key]].concat()).is_some();
    let present = match what.setting(problem.settings()?) {
        Some((key, program)) => program.filter(|_| is_own(key)).map(|program| problem.package.dir.join(program)),
        None => programs::brute_force_name(problem).map(|name| problem.folder.join(name)),
    };
    match present.filter(|present| Some(&*files::normalize(present)) != new) {
        Some(present) => Err(Error::setup(
            format!("{} already has one: {}", problem.name(), shown(&present)),
            "edit that one, or remove it first",
        )),
        None => Ok(()),
    }
}

fn write_tokens(path: &Path, what: Helper) -> Result<()> {
    let needed = if what == Helper::Relay { "pub fn run_relay" } else { "pub fn run_checker" };
    if files::create(path, TOKENS)? || files::read(path)?.contains(needed) {
        return Ok(());
    }
    Err(Error::setup(
        format!("{} is in the way", shown(path)),
        "if cfkit wrote it, run `cfkit upgrade`; else rename it",
    ))
}

fn set(problem: &Problem, key: &str, value: &str) -> Result<()> {
    problem.edit_manifest(|manifest| {
        let settings = manifest.table(&problem.settings_keys())?;
        settings.insert(key, value.into());
        if key == "relay" {
            settings.insert("run-twice", true.into());
        }
        Ok(())
    })?;
    println!("{} {key} = {value:?} in {}", paint(ui::GOOD, "set"), shown(&problem.package.manifest.path()));
    Ok(())
}
