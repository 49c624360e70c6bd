//! `cfkit spec`: guess a problem's spec, print it, and check inputs against it.

use std::path::{Path, PathBuf};

use cfkit_spec::Small;
use cfkit_stress::engine::SpecFile;

use crate::error::{Error, Result};
use crate::problem::{Problem, Selection};
use crate::ui::{self, eprintln, paint, println};
use crate::{files, spec};

/// Guess the spec of a problem's input if it has none, print it, and check the samples against it
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cfkit spec c                    write samples/spec.txt, for you to put in the real limits
  cfkit spec c --check hack.txt   say whether that input is valid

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
}

pub fn run(Args { selection, check }: Args) -> Result<()> {
    let problem = selection.one()?;
    let input = check.as_deref().map(spec::read_input).transpose()?;
    let file = spec::read(&problem)?.map_or_else(|| write_guess(&problem), Ok)?;
    file.lines().for_each(|line| println!("{line}"));
    let samples = spec::check_samples(&problem, &file)?;
    if file.is_guess {
        ui::note(format!("this is a guess; put the statement's limits into {}", file.name));
    }
    match (&check, input) {
        (Some(path), Some(input)) => check_input(&file, path, &input),
        _ => {
            file.spec.small(Small::new(0)).map_err(|refusal| file.refused(&refusal))?;
            match samples {
                0 => ui::note("there are no samples to check it against"),
                1 => eprintln!("{}", paint(ui::GOOD, "the sample is valid")),
                _ => eprintln!("{}", paint(ui::GOOD, format!("all {samples} samples are valid"))),
            }
            Ok(())
        }
    }
}

fn write_guess(problem: &Problem) -> Result<SpecFile> {
    let guess = spec::guess(problem)?;
    let path = spec::path(problem);
    files::write_atomic(&path, &guess.text)?;
    let name = ui::path(&path);
    eprintln!("{} {name}", paint(ui::GOOD, "wrote"));
    Ok(SpecFile { name, ..guess })
}

fn check_input(file: &SpecFile, path: &Path, input: &[u8]) -> Result<()> {
    let name = ui::path(path);
    file.spec.check(input).map_err(|invalid| Error::failed(format!("{name}, {invalid}"), ""))?;
    eprintln!("{}", paint(ui::GOOD, format!("{name} is valid")));
    Ok(())
}
