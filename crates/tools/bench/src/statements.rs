//! How often the spec that is read from a statement is the true one.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

use cfkit_infer::read_page;
use cfkit_spec::{Refusal, Small, Spec};

use crate::table::{self, milliseconds};

const SMALL_INPUTS: u64 = 300;
const FULL_SIZE_INPUTS: usize = 16;

/// Specs that are read from statements, against the true ones
#[derive(clap::Args)]
pub struct Args {
    /// A folder with each problem's page as `ID.html`
    pages: PathBuf,
    /// Columns between tabs, under a header: `id`, `label`, `spec` and `note`. The label is `exact` if the spec states
    /// the whole input, `partial` if it lacks a guarantee, and `none` if there is no spec
    labels: PathBuf,
    /// Also print each problem that is not right with no `// check:` line
    #[arg(long)]
    each: bool,
}

struct Label {
    id: String,
    is_exact: bool,
    spec: String,
    note: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    Right,
    RightWithCheck,
    PartialWithCheck,
    WrongWithCheck,
    Wrong,
    NoSpec,
}

const ROWS: [(&str, &[Outcome]); 6] = [
    ("Exactly right", &[Outcome::Right, Outcome::RightWithCheck]),
    ("Right, with no `// check:` line", &[Outcome::Right]),
    ("Wrong, with no `// check:` line", &[Outcome::Wrong]),
    ("Right as far as a spec can be, with a `// check:` line", &[Outcome::PartialWithCheck]),
    ("Wrong, with a `// check:` line", &[Outcome::WrongWithCheck]),
    ("No spec", &[Outcome::NoSpec]),
];

pub fn main(Args { pages, labels, each }: Args) {
    let (mut outcomes, mut times) = (Vec::new(), Vec::new());
    for label in read_labels(&labels) {
        let page = read(&pages.join(format!("{}.html", label.id)));
        let started = Instant::now();
        let spec = read_page(&page).unwrap_or_else(|error| panic!("{}: {error}", label.id)).remove(0).spec;
        times.push(started.elapsed());
        let (outcome, reason) = spec.as_deref().map_or((Outcome::NoSpec, String::new()), |spec| judge(spec, &label));
        if each && outcome != Outcome::Right {
            let (name, _) = ROWS.iter().find(|(_, outcomes)| outcomes.contains(&outcome)).expect("each has a row");
            println!("{}: {name}. {reason}\n  true: {}\n  note: {}", label.id, label.spec, label.note);
            spec.iter().flat_map(|spec| spec.lines()).for_each(|line| println!("  read: {line}"));
        }
        outcomes.push(outcome);
    }
    assert!(!outcomes.is_empty(), "{} has no problems", labels.display());

    let rows = ROWS.map(|(name, kinds)| {
        let count = outcomes.iter().filter(|it| kinds.contains(it)).count();
        [name.to_owned(), count.to_string(), format!("{:.1}%", 100.0 * count as f64 / outcomes.len() as f64)]
    });
    table::print(["Outcome", "Problems", "Share"], &rows);
    times.sort();
    let (median, most) = (times[times.len() / 2], times[times.len() - 1]);
    println!("\nA page takes {} at the median, and {} at most.", milliseconds(median), milliseconds(most));
}

fn read(file: &Path) -> String {
    fs::read_to_string(file).unwrap_or_else(|error| panic!("cannot read {}: {error}", file.display()))
}

fn read_labels(file: &Path) -> Vec<Label> {
    let text = read(file);
    let mut rows = text.lines().filter(|line| !line.is_empty()).map(|line| line.split('\t').collect::<Vec<_>>());
    let header = rows.next().unwrap_or_default();
    let columns = ["id", "label", "spec", "note"].map(|name| {
        header.iter().position(|it| *it == name).unwrap_or_else(|| panic!("{} has no `{name}`", file.display()))
    });
    let label = |row: Vec<&str>| {
        let [id, label, spec, note] = columns.map(|column| row.get(column).copied().unwrap_or_default().to_owned());
        Label { id, is_exact: label == "exact", spec, note }
    };
    rows.map(label).collect()
}

fn judge(text: &str, label: &Label) -> (Outcome, String) {
    let has_check = text.lines().any(|line| line.starts_with("// check:"));
    let difference = if label.spec.is_empty() {
        Some("No spec can state this input".to_owned())
    } else {
        let read = Spec::parse(text).expect("what is read is a spec");
        difference(&read, &Spec::parse(&label.spec).unwrap_or_else(|error| panic!("{}: {error}", label.id)))
    };
    let outcome = match (difference.is_none(), label.is_exact, has_check) {
        (true, true, false) => Outcome::Right,
        (true, true, true) => Outcome::RightWithCheck,
        (true, false, true) => Outcome::PartialWithCheck,
        (false, _, true) => Outcome::WrongWithCheck,
        (_, _, false) => Outcome::Wrong,
    };
    (outcome, difference.unwrap_or_default())
}

/// Two specs mean the same if each accepts all that the other generates.
fn difference(read: &Spec, truth: &Spec) -> Option<String> {
    let pairs = [(read, truth, "It allows too much"), (truth, read, "It allows too little")];
    let refused = |judge: &Spec, input: Result<Vec<u8>, Refusal>| judge.check(&input.ok()?).err();
    for (maker, judge, verdict) in pairs {
        let mut inputs = (0..SMALL_INPUTS).map(|seed| maker.small(small(seed))).filter(Result::is_ok).peekable();
        if inputs.peek().is_none() {
            return Some("One of the specs generates nothing".to_owned());
        }
        if let Some(invalid) = inputs.find_map(|input| refused(judge, input)) {
            return Some(format!("{verdict}: {invalid}"));
        }
    }
    let mut is_too_large = Vec::new();
    for (maker, judge, verdict) in pairs {
        for (seed, shape) in (0..).zip(maker.shapes().iter().take(FULL_SIZE_INPUTS)) {
            let input = maker.full_size(shape, seed);
            if seed == 0 {
                is_too_large.push(matches!(input, Err(Refusal::TooLarge { .. })));
            }
            if let Some(invalid) = refused(judge, input) {
                return Some(format!("{verdict}, with {}: {invalid}", shape.name()));
            }
        }
    }
    (is_too_large[0] != is_too_large[1]).then(|| "Only one of the specs limits the input's size".to_owned())
}

fn small(seed: u64) -> Small {
    let size = [1, 2, 4, 8, 30][seed as usize % 5];
    Small { size, tests: 1 + (seed % 3) as u32, large_values: seed.is_multiple_of(2), ..Small::new(seed) }
}
