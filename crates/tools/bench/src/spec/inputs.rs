use std::fs;
use std::time::Duration;

use cfkit_judge::{Judge, Program, Rules};
use cfkit_spec::{Small, Spec};
use cfkit_tests::{Scratch, checkout, run};

use crate::measure::{cfkit, median, medians, time};
use crate::table::{self, megabytes};

const SMALL_INPUTS: u64 = 1000;
/// A full-size input takes about a tenth of a second, so one timing says little.
const ROUNDS: usize = 15;
/// A shorter input is too quick to time.
const TIMED_TOKENS: usize = 100_000;

/// Each has 5 million tokens when `N` is 1e6.
const SCALED: [(&str, &str); 6] = [
    ("An array", "n:1..5*N; a[n]:1..999"),
    ("Queries", "n:1..999 q:1..2*N; q{1 l<=r:1..n | 2 x:1..n}"),
    ("Many tests", "tests:1..N; n:1..4; a[n]:1..999"),
    ("A condition", "q:1..5*N/2; q{x,y:1..999 if (x+y)%2==0}"),
    ("Distinct lines", "n:1..5*N/2; n{x,y:1..9999} distinct"),
    ("A tree", "n:1..5*N/4; tree(n) a,b:1..9"),
];

pub fn of_real_problems() {
    let specs = fs::read_to_string(checkout().join("crates/tools/spec/tests/data/specs.tsv")).unwrap();
    let (mut inputs, mut valid) = (0, 0);
    let mut rates = Vec::new();
    for (problem, text) in specs.lines().filter_map(|line| line.split_once('\t')) {
        let spec = Spec::parse(text).unwrap();
        let smalls =
            (0..SMALL_INPUTS).map(|seed| spec.small(Small { tests: 1 + seed as u32 % 20, ..Small::new(seed) }));
        let shapes = spec.shapes();
        for input in smalls.chain(shapes.iter().map(|shape| spec.full_size(shape, 1))) {
            inputs += 1;
            valid += usize::from(input.is_ok_and(|input| spec.check(&input).is_ok()));
        }

        let input = spec.full_size(&shapes[0], 1).unwrap();
        if tokens_in(&input) >= TIMED_TOKENS {
            let times = medians(ROUNDS, || [time(|| spec.full_size(&shapes[0], 1)), time(|| spec.check(&input))]);
            let tokens = tokens_in(&input);
            let [generating, checking] = times.map(|time| (tokens as f64 / time.as_secs_f64()) as u64);
            let bytes = (input.len() as f64 / times[0].as_secs_f64()) as u64;
            rates.push(([generating, checking, bytes], problem));
        }
    }
    println!("{valid} of {inputs} inputs were generated and are valid.\n");

    rates.sort();
    let row = |name: &str, rates: [u64; 3]| {
        let [generating, checking, bytes] = rates.map(|rate| millions(rate as f64));
        [name.to_owned(), generating, checking, bytes]
    };
    let mut rows: Vec<_> = rates.iter().map(|(rates, problem)| row(problem, *rates)).collect();
    rows.push(row("Median", [0, 1, 2].map(|column| median(rates.iter().map(|(rates, _)| rates[column])))));
    table::print(["Millions a second", "Tokens generated", "Tokens checked", "Bytes generated"], &rows);
}

pub fn at_scale() {
    let scratch = Scratch::with_brute_force();
    fs::remove_dir_all(scratch.path("p/samples")).unwrap();
    let mut rows = Vec::new();
    for (name, spec) in SCALED {
        for size in ["1e6", "1e7"] {
            eprintln!("measuring: {name}, {size}");
            scratch.write("p/samples/spec.txt", spec.replace('N', size));
            let generating = measure(&scratch, "gen --max --seed 1 > input.txt");
            let checking = measure(&scratch, "spec --check input.txt");
            let tokens = tokens_in(&fs::read(scratch.path("input.txt")).unwrap()) as f64;
            let figures = |(time, memory): (Duration, u64)| {
                format!("{} million/s, {}", millions(tokens / time.as_secs_f64()), megabytes(memory))
            };
            rows.push([name.to_owned(), millions(tokens), figures(generating), figures(checking)]);
        }
    }
    table::print(["Input", "Million tokens", "gen --max", "spec --check"], &rows);
}

/// The median time of a command by the clock, and its peak memory. It needs `sh`.
fn measure(scratch: &Scratch, arguments: &str) -> (Duration, u64) {
    scratch
        .write("measured.sh", format!("cd '{}' && exec '{}' {arguments}", scratch.root().display(), cfkit().display()));
    let [time] = medians(3, || [time(|| run(scratch.command("sh").arg("measured.sh")).exits(0))]);

    let rules = Rules { time_limit: Duration::from_secs(600), memory_limit_mb: 1 << 20, ..Rules::default() };
    let program =
        Program { arguments: vec![scratch.path("measured.sh").into()], ..Program::of_executable("/bin/sh".as_ref()) };
    let judge = Judge::new(rules, program, tempfile::tempdir().unwrap());
    (time, judge.run(b"", None).unwrap().memory)
}

fn tokens_in(input: &[u8]) -> usize {
    input.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty()).count()
}

fn millions(count: f64) -> String {
    format!("{:.1}", count / 1e6)
}
