//! `cfkit spec`: guess a problem's spec, print it, and check inputs against it.

use std::path::{Path, PathBuf};

use cfkit_judge::{Error, Result, shown};
use cfkit_project::{Evidence, Problem, SpecFile, Trust, files};
use cfkit_spec::Small;

use crate::counterexample::HOW_TO_AVOID;
use crate::selection::Selection;
use crate::spec;
use crate::ui::{self, eprintln, paint, println};

/// Guess the spec of a problem's input if it has none, print it, and check the samples against it
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cfkit spec c                                write samples/spec.txt, for you to put in the real limits
  cfkit spec c --check hack.txt               say whether that input is valid
  cfkit spec c --reject samples/stress-1.in   the statement does not allow that input

A spec describes the input line by line; `;` also ends a line:
  tests:1..1e4; n:1..2e5 k:1..n; a[n]:1..1e9; sum(n)<=2e5
  n,m:1..100; n{row[m]:[.#]}
  n,q:1..2e5; tree(n) w:1..1e9; q{1 l<=r:1..n | 2 x:1..n}")]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    /// Check this input too, and exit with 1 if it is invalid
    #[arg(long, value_name = "FILE")]
    check: Option<PathBuf>,
    /// Delete an input that cfkit saved, as the statement does not allow it
    #[arg(long, value_name = "FILE", conflicts_with = "check")]
    reject: Option<PathBuf>,
}

pub fn run(Args { selection, check, reject }: Args) -> Result<()> {
    let problem = selection.one()?;
    let evidence = Evidence::of(&problem)?;
    if let Some(path) = reject {
        return reject_input(&problem, &evidence, &path);
    }
    let input = check.as_deref().map(files::read_tidy).transpose()?;
    let file = match evidence.spec {
        Some(_) => SpecFile::read(&SpecFile::path(&problem))?,
        None => write_guess(&problem, &evidence)?,
    };
    file.lines().for_each(|line| println!("{line}"));
    evidence.spec.clone().transpose()?;
    if file.is_guess {
        ui::note(format!("this is a guess; put the statement's limits into {}", file.name));
    }
    spec::warn_of_another_layout(&problem, &evidence, &file);
    for sample in &evidence.samples {
        if let Trust::Worthless(why) = evidence.trust_of_sample(sample) {
            ui::note(format!("{} does not count: {why}", shown(&sample.path)));
        }
    }
    if let Some((path, input)) = check.zip(input) {
        return check_input(&file, &path, &input);
    }
    file.spec.small(Small::new(0)).map_err(|refusal| file.refused(&refusal))?;
    match evidence.given().filter(|_| !problem.has_transcripts()).count() {
        0 => ui::note("there are no samples to check it against"),
        1 => eprintln!("{}", paint(ui::GOOD, "the sample is valid")),
        count => eprintln!("{}", paint(ui::GOOD, format!("all {count} samples are valid"))),
    }
    Ok(())
}

fn write_guess(problem: &Problem, evidence: &Evidence) -> Result<SpecFile> {
    let (guess, path) = (spec::written_or_guessed(problem, evidence)?, SpecFile::path(problem));
    files::write(&path, &guess.text)?;
    let name = shown(&path);
    eprintln!("{} {name}", paint(ui::GOOD, "wrote"));
    Ok(SpecFile { name, ..guess })
}

fn check_input(file: &SpecFile, path: &Path, input: &[u8]) -> Result<()> {
    let name = shown(path);
    file.spec.check(input).map_err(|invalid| Error::failed(format!("{name}, {invalid}"), ""))?;
    eprintln!("{}", paint(ui::GOOD, format!("{name} is valid")));
    Ok(())
}

fn reject_input(problem: &Problem, evidence: &Evidence, path: &Path) -> Result<()> {
    let mut saved = evidence.samples.iter().cloned().chain(problem.kept()?).filter(|sample| sample.is_generated());
    let Some(sample) = saved.find(|sample| files::is_same(&sample.path, path)) else {
        let message = format!("{} is not an input that cfkit saved for {}", shown(path), problem.name());
        return Err(Error::setup(message, "name a stress-N.in among its samples, or a file in its kept/"));
    };
    evidence.reject(problem, &sample.path)?;
    println!("{} {}", paint(ui::GOOD, "removed"), shown(&sample.path));
    ui::help(format!("to get no more such inputs, {HOW_TO_AVOID}"));
    Ok(())
}
