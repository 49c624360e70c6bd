//! `cfkit add`: a checker, an interactor or a brute force to fill in.

use std::path::Path;

use cfkit_judge::Checker;

use crate::error::{Error, Result};
use crate::problem::{Problem, Selection};
use crate::ui::{self, paint, println};
use crate::workspace::{Manifest, normalize};
use crate::{editor, files, tools};

/// Write a checker, an interactor or a brute force for you to fill in
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cfkit add checker c      when several answers are allowed
  cfkit add interactor d   to test an interactive problem
  cfkit add brute e        for `cfkit stress`")]
pub struct Args {
    what: Helper,
    #[command(flatten)]
    selection: Selection,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Helper {
    /// check.rs, which decides whether an output is right
    Checker,
    /// interact.rs, which talks to the solution
    Interactor,
    /// brute.rs, a slow solution that is surely right
    Brute,
}

impl Helper {
    /// A brute force is found by its file name.
    fn setting(self) -> Option<&'static str> {
        match self {
            Self::Checker => Some("checker"),
            Self::Interactor => Some("interactor"),
            Self::Brute => None,
        }
    }
}

const TOKENS: &str = include_str!("../../templates/tokens.rs");

pub fn run(Args { what, selection }: Args) -> Result<()> {
    let problem = selection.one()?;
    let (file, text) = match what {
        Helper::Checker => ("check.rs", include_str!("../../templates/check.rs").to_owned()),
        Helper::Interactor => ("interact.rs", include_str!("../../templates/interact.rs").to_owned()),
        Helper::Brute => ("brute.rs", brute_force(&problem)),
    };
    let path = problem.folder.join(file);
    refuse_a_second_one(&problem, what, &path)?;

    let is_new = !path.exists();
    if is_new && what != Helper::Brute {
        write_tokens(&problem.folder.join("tokens.rs"))?;
    }
    if is_new {
        files::write_atomic(&path, text)?;
    }
    println!("{} {}", paint(ui::GOOD, if is_new { "created" } else { "kept" }), ui::path(&path));
    if let Some(key) = what.setting() {
        set(&problem, key, &path)?;
    }
    if what == Helper::Interactor {
        problem.warn_of_fastout();
    }
    if is_new {
        let command = if what == Helper::Brute { "stress" } else { "test" };
        ui::help(format!("fill it in, then run `cfkit {command} {}`", problem.arguments()));
        editor::open_and_wait(&problem.workspace, &path);
    }
    Ok(())
}

/// The template, without the imports of crates that the package does not have.
fn brute_force(problem: &Problem) -> String {
    let lacks = |name: &str| problem.package.manifest.get(&["dependencies", name]).is_none();
    let is_unusable =
        |line: &str| line.strip_prefix("use ").and_then(|path| path.split("::").next()).is_some_and(lacks);
    let lines = include_str!("../../templates/brute.rs").lines();
    lines.filter(|line| !is_unusable(line)).map(|line| format!("{line}\n")).collect()
}

fn refuse_a_second_one(problem: &Problem, what: Helper, path: &Path) -> Result<()> {
    let settings = problem.settings()?;
    let present = match (what, &settings.checker) {
        (Helper::Checker, Checker::Program(command)) => Some(problem.package.dir.join(command)),
        (Helper::Checker, _) => None,
        (Helper::Interactor, _) => settings.interactor.as_ref().map(|command| problem.package.dir.join(command)),
        (Helper::Brute, _) => {
            ["cpp", "py"].map(|ending| path.with_extension(ending)).into_iter().find(|it| it.exists())
        }
    };
    // What a program only inherits from its package, it may override.
    let own_settings = problem.package.manifest.get(&problem.settings_keys());
    let is_inherited = what.setting().is_some_and(|key| own_settings.and_then(|own| own.get(key)).is_none());
    match present.filter(|present| normalize(present) != path && !is_inherited) {
        Some(present) => Err(Error::setup(
            format!("{} already has one: {}", problem.arguments(), ui::path(&present)),
            "edit that one, or remove it first",
        )),
        None => Ok(()),
    }
}

fn write_tokens(path: &Path) -> Result<()> {
    if !path.exists() {
        return files::write_atomic(path, TOKENS);
    }
    match files::read(path)?.contains("pub fn run_checker") {
        true => Ok(()),
        false => Err(Error::setup(format!("{} is in the way", ui::path(path)), "rename it, and try again")),
    }
}

fn set(problem: &Problem, key: &str, program: &Path) -> Result<()> {
    let in_package = program.strip_prefix(&problem.package.dir).unwrap_or(program);
    let value = in_package.to_string_lossy().replace('\\', "/");
    let keys = problem.settings_keys();
    let _lock = problem.workspace.lock_for_edits()?;
    // Read again, now that no other cfkit can change it.
    let mut manifest = Manifest::read(&problem.package.dir)?;
    manifest.table(&keys)?.insert(key, value.as_str().into());
    manifest.save()?;
    println!("{} {key} = {value:?} in {}", paint(ui::GOOD, "set"), ui::path(&manifest.path()));
    let is_per_program = keys == problem.program.settings_keys();
    if let Some(advice) = tools::advice(&problem.workspace).filter(|_| is_per_program) {
        ui::note(format!("for `cargo test`, {advice}"));
    }
    Ok(())
}
