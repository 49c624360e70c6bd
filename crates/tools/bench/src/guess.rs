//! How often a spec that is guessed from the samples gives only valid inputs.

use std::collections::BTreeSet;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use cfkit_infer::guess;
use cfkit_spec::{Small, Spec};

use crate::table::{self, milliseconds};

const INPUTS: u64 = 20;
/// Of the inputs, at least this many must differ from every sample and from each other.
const LEAST_NEW: usize = 5;

/// Guessed specs, against the true ones
#[derive(clap::Args)]
pub struct Args {
    /// A folder for each problem, with its samples as `*.in` and its true `spec.txt`. What the spec cannot say is in
    /// `guarantee.py`, which reads an input and fails if it is invalid. A problem with no spec counts as a failure
    problems: PathBuf,
    /// Also print each problem's guess and outcome
    #[arg(long)]
    each: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    Valid,
    Invalid,
    Copies,
    NoGuess,
    Unverifiable,
}

const OUTCOMES: [(Outcome, &str); 5] = [
    (Outcome::Valid, "Every input is valid"),
    (Outcome::Invalid, "Some input is invalid"),
    (Outcome::Copies, "Too few inputs are new"),
    (Outcome::NoGuess, "No guess"),
    (Outcome::Unverifiable, "No true spec"),
];

pub fn main(Args { problems, each }: Args) {
    let (mut outcomes, mut times) = (Vec::new(), Vec::new());
    for folder in entries(&problems).iter().filter(|entry| entry.is_dir()) {
        let files = entries(folder).into_iter().filter(|file| file.extension().is_some_and(|it| it == "in"));
        let samples: Vec<_> = files.map(|file| fs::read(file).expect("a sample can be read")).collect();
        let started = Instant::now();
        let guessed = guess(&samples.iter().map(Vec::as_slice).collect::<Vec<_>>());
        times.push(started.elapsed());
        let (outcome, reason) = judge(folder, &samples, guessed.as_deref());
        if each {
            println!("{}: {}\n    {reason}", folder.display(), guessed.unwrap_or_default().trim().replace('\n', "; "));
        }
        outcomes.push(outcome);
    }
    assert!(!outcomes.is_empty(), "{} has no folders of problems", problems.display());

    let rows = OUTCOMES.map(|(outcome, name)| {
        let count = outcomes.iter().filter(|&&it| it == outcome).count();
        [name.to_owned(), count.to_string(), format!("{:.1}%", 100.0 * count as f64 / outcomes.len() as f64)]
    });
    table::print(["Outcome", "Problems", "Share"], &rows);
    times.sort();
    let (median, most) = (times[times.len() / 2], times[times.len() - 1]);
    println!("\nA guess takes {} at the median, and {} at most.", milliseconds(median), milliseconds(most));
}

fn judge(folder: &Path, samples: &[Vec<u8>], guessed: Option<&str>) -> (Outcome, String) {
    let Some(truth) = Truth::read(folder) else { return (Outcome::Unverifiable, "no true spec".to_owned()) };
    for sample in samples {
        truth.check(sample).unwrap_or_else(|reason| panic!("{} refuses its own sample: {reason}", folder.display()));
    }
    let Some(guessed) = guessed else { return (Outcome::NoGuess, "no guess".to_owned()) };
    let guessed = Spec::parse(guessed).expect("a guess is a spec");
    let mut new = BTreeSet::new();
    for seed in 0..INPUTS {
        let input = guessed.small(Small::new(seed)).map_err(|refusal| refusal.to_string());
        match input.and_then(|input| truth.check(&input).map(|()| input)) {
            Ok(input) => new.insert(tokens(&input)),
            Err(reason) => return (Outcome::Invalid, format!("seed {seed}: {reason}")),
        };
    }
    for sample in samples {
        new.remove(&tokens(sample));
    }
    let outcome = if new.len() >= LEAST_NEW { Outcome::Valid } else { Outcome::Copies };
    (outcome, format!("valid, with {} new inputs", new.len()))
}

/// What the statement allows.
struct Truth {
    spec: Spec,
    guarantee: Option<PathBuf>,
}

impl Truth {
    fn read(folder: &Path) -> Option<Self> {
        let text = fs::read_to_string(folder.join("spec.txt")).ok()?;
        let spec = Spec::parse(&text).unwrap_or_else(|error| panic!("{}: {error}", folder.display()));
        Some(Self { spec, guarantee: Some(folder.join("guarantee.py")).filter(|file| file.exists()) })
    }

    fn check(&self, input: &[u8]) -> Result<(), String> {
        self.spec.check(input).map_err(|invalid| invalid.to_string())?;
        let Some(guarantee) = &self.guarantee else { return Ok(()) };
        let mut python = Command::new("python3");
        let mut child =
            python.arg(guarantee).stdin(Stdio::piped()).stderr(Stdio::null()).spawn().expect("python3 starts");
        child.stdin.take().expect("the input is piped").write_all(input).expect("guarantee.py reads the input");
        let holds = child.wait().expect("python3 ends").success();
        if holds { Ok(()) } else { Err("it breaks a guarantee".to_owned()) }
    }
}

fn entries(folder: &Path) -> BTreeSet<PathBuf> {
    let entries = fs::read_dir(folder).unwrap_or_else(|error| panic!("cannot read {}: {error}", folder.display()));
    entries.map(|entry| entry.expect("a folder can be listed").path()).collect()
}

fn tokens(input: &[u8]) -> Vec<String> {
    String::from_utf8_lossy(input).split_whitespace().map(str::to_owned).collect()
}
