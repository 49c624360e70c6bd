//! Finding the spec that a command needs, and saying what to do when there is none.

use std::sync::{Arc, mpsc};
use std::thread;

use cfkit_judge::{Error, Result, shown};
use cfkit_project::{Evidence, Problem, SpecFile, files};
use cfkit_search::{Case, Inputs, Large};
use cfkit_spec::Shape;

use crate::ui::{self, eprintln};

const EXAMPLE: &str = "  tests:1..1e4          // only if the input begins with a count of tests
  n:1..2e5 q:1..2e5     // a line of two integers
  a[n]:1..1e9           // a line of n integers; s[n]:[a-z] is a word
  q{l<=r:1..n}          // q lines; tree(n) and graph(n,m) are lines of edges
  sum(n)<=2e5           // a limit for the whole input";

/// How many large inputs are made before they are needed.
const MADE_AHEAD: usize = 8;

pub type LargeInputs = mpsc::IntoIter<Result<Large>>;

#[derive(clap::Args)]
pub struct Narrowing {
    /// Narrow a field of the spec for this run, as in --set m=2 or --set a=1..3
    #[arg(long, value_name = "NAME=RANGE")]
    pub set: Vec<String>,
}

impl Narrowing {
    pub fn apply(&self, mut file: SpecFile) -> Result<SpecFile> {
        for setting in &self.set {
            let refuse = |why: &str, help: &str| Error::setup(format!("--set {setting}: {why}"), help);
            let (name, range) =
                setting.split_once('=').ok_or_else(|| refuse("it has no `=`", "write it as in `--set a=1..3`"))?;
            file.spec =
                Arc::new(file.spec.narrowed(name.trim(), range.trim()).map_err(|why| refuse(&why.message, &why.help))?);
        }
        Ok(file)
    }
}

pub fn written_or_guessed(problem: &Problem, evidence: &Evidence) -> Result<SpecFile> {
    evidence.spec.clone().unwrap_or_else(|| guess(problem, evidence))
}

/// A spec with the statement's limits, which a guess does not have.
pub fn with_real_limits(problem: &Problem, evidence: &Evidence) -> Result<SpecFile> {
    let path = shown(&SpecFile::path(problem));
    let (lack, by_hand) = match evidence.spec.clone().transpose()? {
        Some(file) if !file.is_guess => return Ok(file),
        Some(_) => ("the spec is only a guess", format!("put the limits into {path} and delete its first line")),
        None => ("there is no spec", format!("run `cfkit spec {}` and put the limits into {path}", problem.name())),
    };
    let help = format!("copy the problem's page and run `cfkit paste`, or {by_hand}");
    Err(Error::setup(format!("{lack}, so the real limits are unknown"), help))
}

/// A guess is shown, so that the user can see whether it is wrong.
pub fn show_if_guessed(file: &SpecFile) {
    if file.is_guess {
        ui::note("using a spec that was guessed from the samples:");
        file.lines().for_each(|line| eprintln!("  {line}"));
    }
}

/// A solution that reads by lines needs generated inputs to have the samples' lines.
pub fn warn_of_another_layout(problem: &Problem, evidence: &Evidence, file: &SpecFile) {
    let mut samples = evidence.given().filter(|_| !problem.has_transcripts());
    if let Some((name, how)) = samples.find_map(|it| Some((&it.name, file.spec.check_layout(&it.input).err()?))) {
        ui::warning(format!("{} has other lines than sample {name}: {how}", file.name));
    }
}

/// What a search draws on: the spec, the samples, and the numbers in the solution's source.
pub fn inputs(problem: &Problem, evidence: &Evidence, file: &SpecFile) -> Inputs<'static> {
    Inputs::Spec {
        spec: file.spec.clone(),
        name: file.name.clone(),
        samples: evidence.given().map(|sample| sample.input.clone()).collect(),
        constants: numbers_in(&files::read(&problem.target.source).unwrap_or_default()),
    }
}

/// An input of each shape, which another thread starts to make at once. Only the first shape must have one.
pub fn large_inputs(file: &SpecFile, shapes: impl Iterator<Item = Shape> + Send + 'static, seed: u64) -> LargeInputs {
    let (file, (sender, inputs)) = (file.clone(), mpsc::sync_channel(MADE_AHEAD));
    thread::spawn(move || {
        let make = |(index, shape): (u64, Shape)| match file.spec.full_size_unchecked(&shape, seed.wrapping_add(index))
        {
            Ok(input) => Some(Ok(Large { name: shape.name().to_owned(), case: Case::new(input, None) })),
            Err(refusal) => (index == 0).then(|| Err(file.refused(&refusal))),
        };
        (0..).zip(shapes).filter_map(make).try_for_each(|large| sender.send(large).ok())
    });
    inputs.into_iter()
}

fn numbers_in(code: &str) -> Vec<i128> {
    let code = code.lines().map(|line| line.split("//").next().unwrap_or_default());
    let words = code.flat_map(|line| line.split(|letter: char| !letter.is_alphanumeric() && letter != '_'));
    // A type may follow the digits, as in `1_000usize`.
    let number = |word: &str| word.split(['u', 'i']).next()?.replace('_', "").parse().ok();
    let mut numbers: Vec<i128> = words.filter(|word| word.starts_with(char::is_numeric)).filter_map(number).collect();
    numbers.sort();
    numbers.dedup();
    numbers
}

fn guess(problem: &Problem, evidence: &Evidence) -> Result<SpecFile> {
    let inputs: Vec<&[u8]> = evidence.given().map(|sample| &sample.input[..]).collect();
    let lack = if problem.settings().is_ok_and(|settings| settings.interactive) {
        "the samples of an interactive problem do not show what its interactor reads"
    } else if inputs.is_empty() {
        "no samples to guess one from"
    } else if let Some(Ok(guess)) = cfkit_infer::guess(&inputs).map(|lines| SpecFile::of_guess(&lines)) {
        return Ok(guess);
    } else {
        "its samples do not settle one"
    };
    Err(Error::setup(
        format!("{} has no spec, and {lack}", problem.name()),
        format!("describe the input in {}, as in\n{EXAMPLE}", shown(&SpecFile::path(problem))),
    ))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_numbers_of_a_source_are_its_literals() {
        let code = "const B: usize = 1_024usize; // 1379F\nlet x2: i64 = a[7] % 998244353 + 7i64;";
        assert_eq!(super::numbers_in(code), [7, 1024, 998_244_353]);
    }
}
