use cfkit_tests::{Scratch, run};

use super::stress;
use crate::measure::{medians, time};
use crate::table;

const ROUNDS: usize = 3;
const LOOP_CASES: u32 = 400;
const CASES: u32 = 8000;

/// What a contestant would write for the shell loop: small optimised programs, which start as fast as any.
const RANDOM: &str = "
fn below(state: &mut u64, bound: u64) -> u64 {
    *state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
    (*state >> 33) % bound
}
fn seed() -> u64 {
    std::env::args().nth(1).unwrap().parse().unwrap()
}";
const CHESS: [&str; 2] = [
    r#"fn main() {
        let (mut state, mut text) = (seed(), String::new());
        for _ in 0..8 {
            text += ["WBWBWBWB\n", "BWBWBWBW\n", "WBWBWBWW\n"][(below(&mut state, 17) / 8) as usize];
        }
        print!("{text}");
    }"#,
    r#"fn main() {
        let fits = |row: String| row.repeat(2).contains("WBWBWBWB");
        println!("{}", if std::io::stdin().lines().all(|row| fits(row.unwrap())) { "YES" } else { "NO" });
    }"#,
];
const MAXIMUM: [&str; 2] = [
    r#"fn main() {
        let mut state = seed();
        let list: Vec<_> = (0..=below(&mut state, 8)).map(|_| (1 + below(&mut state, 100)).to_string()).collect();
        println!("1\n{}\n{}", list.len(), list.join(" "));
    }"#,
    r#"fn main() {
        let list = std::io::stdin().lines().nth(2).unwrap().unwrap();
        println!("{}", list.split(' ').map(|number| number.parse::<u32>().unwrap()).max().unwrap());
    }"#,
];

pub fn main() {
    let chess_by_spec = Scratch::with_problem("cf259a");
    std::fs::remove_dir_all(chess_by_spec.path("p/tests")).unwrap();
    let maximum_by_spec = Scratch::with_brute_force();
    maximum_by_spec.write("p/samples/spec.txt", "tests:1..1e4; n:1..2e5; a[n]:1..1e9; sum(n)<=2e5");
    let rows = [
        compare("cases on 259A, from its spec", chess_by_spec, "cf259a", CHESS),
        compare("tests on a many-test problem, from its spec", maximum_by_spec, "p", MAXIMUM),
        compare("cases on 259A, from a generator", Scratch::with_problem("cf259a"), "cf259a", CHESS),
        compare("tests on a many-test problem, from a generator", Scratch::with_many_tests(), "p", MAXIMUM),
    ];
    table::print(["A second", "shell loop", "cfkit stress", "Ratio"], &rows);
}

fn compare(title: &str, scratch: Scratch, binary: &str, [generator, brute]: [&str; 2]) -> [String; 4] {
    eprintln!("measuring {title}");
    for (file, source) in [("generator.rs", format!("{RANDOM}{generator}")), ("brute.rs", brute.to_owned())] {
        scratch.write(file, source);
        run(scratch.command("rustc").args(["-O", file])).exits(0);
    }
    stress(&scratch, &["--cases", "1"]).0.exits(0);
    let script = format!(
        "set -e; for ((i = 0; i < {LOOP_CASES}; i++)); do \
         ./generator $i > in; \"$0\" < in > out; ./brute < in > expected; cmp out expected; done"
    );
    let solution = scratch.target_dir().join("debug").join(binary);

    let mut tests = CASES;
    let [in_loop, in_cfkit] = medians(ROUNDS, || {
        let in_loop = time(|| run(scratch.command("bash").args(["-c", &script]).arg(&solution)).exits(0));
        let (report, in_cfkit) = stress(&scratch, &["--jobs", "2", "--cases", &CASES.to_string()]);
        let report = report.exits(0).stdout;
        let counted = report.split_once(" tests)").and_then(|(before, _)| before.rsplit_once('('));
        tests = counted.map_or(CASES, |(_, count)| count.parse().unwrap());
        [in_loop, in_cfkit]
    });
    let (slow, fast) = (f64::from(LOOP_CASES) / in_loop.as_secs_f64(), f64::from(tests) / in_cfkit.as_secs_f64());
    [title.to_owned(), format!("{slow:.0}"), format!("{fast:.0}"), format!("{:.1}×", fast / slow)]
}
