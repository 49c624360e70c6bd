//! How often a spec that is guessed from the samples gives only valid inputs.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

use cfkit_infer::guess;
use cfkit_spec::{Small, Spec};

use crate::table::{self, milliseconds};

/// A header, and then a problem's id, label, spec and note on each line.
const TRUE_SPECS: &str = include_str!("../data/statement-specs.tsv");
const INPUTS: u64 = 20;
/// Of the inputs, at least this many must differ from every sample and from each other.
const LEAST_NEW: usize = 5;

/// Guessed specs, against the true ones
#[derive(clap::Args)]
pub struct Args {
    /// For each problem of `data/statement-specs.tsv`, a folder that is named by its id and has its samples as `*.in`
    problems: PathBuf,
    /// Also print each problem's guess and outcome
    #[arg(long)]
    each: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    Valid,
    Unchecked,
    Invalid,
    Copies,
    NoGuess,
    Unverifiable,
}

const OUTCOMES: [(Outcome, &str); 6] = [
    (Outcome::Valid, "Every input is valid"),
    (Outcome::Unchecked, "Valid, but for a guarantee that is not checked"),
    (Outcome::Invalid, "Some input is invalid"),
    (Outcome::Copies, "Too few inputs are new"),
    (Outcome::NoGuess, "No guess"),
    (Outcome::Unverifiable, "No true spec"),
];

pub fn main(Args { problems, each }: Args) {
    let (mut outcomes, mut times) = (Vec::new(), Vec::new());
    for row in TRUE_SPECS.lines().skip(1) {
        let [id, label, truth, _] = row.split('\t').collect::<Vec<_>>()[..] else { panic!("a bad row: {row}") };
        let files =
            entries(&problems.join(id)).into_iter().filter(|file| file.extension().is_some_and(|it| it == "in"));
        let samples: Vec<_> = files.map(|file| fs::read(file).expect("a sample can be read")).collect();
        assert!(!samples.is_empty(), "{id} has no samples");
        let started = Instant::now();
        let guessed = guess(&samples.iter().map(Vec::as_slice).collect::<Vec<_>>());
        times.push(started.elapsed());
        let (outcome, reason) = match (label, judge(id, truth, &samples, guessed.as_deref())) {
            ("partial", (Outcome::Valid, reason)) => (Outcome::Unchecked, reason),
            (_, judged) => judged,
        };
        if each {
            println!("{id}: {}\n    {reason}", guessed.unwrap_or_default().trim().replace('\n', "; "));
        }
        outcomes.push(outcome);
    }

    let rows = OUTCOMES.map(|(outcome, name)| {
        let count = outcomes.iter().filter(|&&it| it == outcome).count();
        [name.to_owned(), count.to_string(), format!("{:.1}%", 100.0 * count as f64 / outcomes.len() as f64)]
    });
    table::print(["Outcome", "Problems", "Share"], &rows);
    times.sort();
    let (median, most) = (times[times.len() / 2], times[times.len() - 1]);
    println!("\nA guess takes {} at the median, and {} at most.", milliseconds(median), milliseconds(most));
}

fn judge(id: &str, truth: &str, samples: &[Vec<u8>], guessed: Option<&str>) -> (Outcome, String) {
    if truth.is_empty() {
        return (Outcome::Unverifiable, "no true spec".to_owned());
    }
    let truth = Spec::parse(truth).unwrap_or_else(|error| panic!("{id}: {error}"));
    for sample in samples {
        truth.check(sample).unwrap_or_else(|reason| panic!("{id} refuses its own sample: {reason}"));
    }
    let Some(guessed) = guessed else { return (Outcome::NoGuess, "no guess".to_owned()) };
    let guessed = Spec::parse(guessed).expect("a guess is a spec");
    let mut new = BTreeSet::new();
    for seed in 0..INPUTS {
        let input = guessed.small(Small::new(seed)).map_err(|refusal| refusal.to_string());
        match input.and_then(|input| truth.check(&input).map(|()| input).map_err(|invalid| invalid.to_string())) {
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

fn entries(folder: &Path) -> BTreeSet<PathBuf> {
    let entries = fs::read_dir(folder).unwrap_or_else(|error| panic!("cannot read {}: {error}", folder.display()));
    entries.map(|entry| entry.expect("a folder can be listed").path()).collect()
}

fn tokens(input: &[u8]) -> Vec<String> {
    String::from_utf8_lossy(input).split_whitespace().map(str::to_owned).collect()
}
