//! `cfkit stress` with no generator: inputs from a spec or a guess, and answers from `brute.rs`.

use cfkit_tests::{Run, Scratch};

const TEMPLATE: &str = include_str!("../../crates/tools/cfkit/templates/stress.rs");
const SPEC: &str = "p/samples/spec.txt";
const MAIN: &str = "p/src/main.rs";
const BRUTE: &str = "p/brute.rs";
const RIGHT: &str = "*a.iter().max().unwrap()";

fn with_spec() -> Scratch {
    let scratch = Scratch::with_brute_force();
    scratch.write(SPEC, "tests:1..1e4\nn:1..2e5\na[n]:1..1e9\nsum(n)<=2e5\n");
    scratch
}

fn stress(scratch: &Scratch, arguments: &str) -> Run {
    scratch.cfkit(&Vec::from_iter(["stress"].into_iter().chain(arguments.split_whitespace())))
}

#[test]
fn a_brute_force_is_enough_and_a_guess_is_owned_up_to() {
    let scratch = Scratch::with_brute_force();
    scratch.edit(MAIN, RIGHT, "a[0]");
    let report = stress(&scratch, "--seed 1 --jobs 1").exits(1).says("guessed from the samples").says("may be invalid");
    assert_eq!(scratch.read("p/samples/stress-1.in"), "1\n2\n1 2\n");
    assert_eq!(scratch.list("p/samples"), ["1.in", "1.out", "origins.toml", "stress-1.in", "stress-1.out"]);
    let repeat = report.stdout.lines().find_map(|line| line.strip_prefix("repeat: cfkit stress")).unwrap();
    assert_eq!(stress(&scratch, &format!("{repeat} --jobs 5")).exits(1).stdout, report.stdout);
}

#[test]
fn state_left_between_tests_and_overflow_are_found() {
    let scratch = with_spec();
    stress(&scratch, "--cases 40").exits(0).says(" tests)").never_says("guess").never_says("no answers");
    scratch.edit(MAIN, "let mut answers", "let mut last = 0;\nlet mut answers");
    scratch.edit(MAIN, RIGHT, &format!("{{ last = last.max({RIGHT}); last }}"));
    stress(&scratch, "--seed 1 --cases 1000").exits(1).never_says("guess");
    assert_eq!(scratch.read("p/samples/stress-1.in"), "2\n1\n2\n1\n1\n");

    scratch.write(MAIN, scratch.read(BRUTE).replace(RIGHT, &format!("{RIGHT} * 5 / 5")));
    stress(&scratch, "--seed 1 --cases 1000").exits(1).says("overflow");
    assert_eq!(
        ["in", "out"].map(|it| scratch.read(format!("p/samples/stress-2.{it}"))),
        ["1\n1\n858993460\n", "858993460\n"]
    );
}

#[test]
fn what_the_brute_force_skips_or_cannot_do_is_left_out() {
    let scratch = with_spec();
    let brute = scratch.read(BRUTE);
    let with_brute = |start: &str, arguments| {
        scratch.write(BRUTE, brute.replace("let best", &format!("{start}\nlet best")));
        stress(&scratch, arguments)
    };
    scratch.edit(MAIN, RIGHT, "a[0]");
    let guarantee = "if a.iter().any(|x| *x > a[0]) { std::process::exit(77) }";
    with_brute(guarantee, "--seed 1 --cases 60").exits(0).says("skipped");
    with_brute("if n > 0 { std::process::exit(77) }", "--cases 20").exits(2).says("too little was tested");
    with_brute("if n > 0 { todo!() }", "").exits(2).says("`brute.rs` is not written yet").never_says("kept:");
    with_brute("assert!(n == 0);", "").exits(2).says("the brute force `brute.rs` failed").says("kept:");

    scratch.write(MAIN, &brute);
    let hangs = "while a[0] > 1_000_000 { std::thread::park() }";
    with_brute(hangs, "--seed 1 --cases 60 --jobs 1").exits(0).says("could not answer");
    assert!(!scratch.path("p/samples/stress-1.in").exists());
}

#[test]
fn an_input_on_which_the_checker_panics_is_kept_and_blocks_nothing() {
    let scratch = with_spec();
    scratch.write("p/Cargo.toml", scratch.read("p/Cargo.toml") + "checker = 'check.rs'\n");
    let checker = "let input = std::fs::read_to_string(std::env::args().nth(1).unwrap()).unwrap();
        assert!(input.starts_with('4'));";
    scratch.write("p/check.rs", format!("fn main() {{ {checker} }}"));
    stress(&scratch, "--seed 1").exits(2).says("the checker `check.rs` failed").says("kept:");
    scratch.cfkit(&["spec", "--check", "p/kept/input-1.in"]).exits(0);
    assert!(!scratch.read("p/kept/input-1.in").starts_with('4'));
    scratch.cfkit(&["test"]).exits(0);
}

#[test]
fn a_given_input_and_a_generators_input_shrink_by_the_spec() {
    let scratch = with_spec();
    scratch.edit(MAIN, RIGHT, &format!("if a.contains(&777) && n > 1 {{ 0 }} else {{ {RIGHT} }}"));
    let numbers: Vec<_> = (1..=5000).map(|number| number.to_string()).collect();
    scratch.write("big.txt", format!("2\r\n1\r\n4\r\n5000\r\n{}", numbers.join(" ")));
    stress(&scratch, "--from big.txt").exits(1).says("WA on big.txt");
    let shrunk = scratch.read("p/samples/stress-1.in");
    assert!(["1\n2\n1 777\n", "1\n2\n777 1\n"].contains(&shrunk.as_str()), "{shrunk}");

    scratch.write("p/gen.rs", r#"fn main() { println!("1\n5\n9 8 777 6 5") }"#);
    stress(&scratch, "--gen gen.rs").exits(1).says("input:\n  1\n  2\n");
    stress(&scratch, "--from p/samples/1.in").exits(0).says("nothing to shrink");
    scratch.write("big.txt", "1\n2\n777\n");
    stress(&scratch, "--from big.txt").exits(2).says("the input ends before `a[2]`");
}

#[test]
fn a_hack_is_printed_and_is_no_sample() {
    let scratch = with_spec();
    scratch.write("rival.rs", scratch.read(MAIN).replace(RIGHT, &format!("if n == 2 {{ a[1] }} else {{ {RIGHT} }}")));
    let solution = scratch.read(MAIN);
    scratch.write(MAIN, "not Rust");
    stress(&scratch, "--solution rival.rs --seed 1").exits(1).says("rival.rs: WA").says("input:\n  1\n  2\n  2 1\n");

    scratch.write(MAIN, solution);
    std::fs::remove_file(scratch.path(BRUTE)).unwrap();
    stress(&scratch, "--solution rival.rs --seed 2").exits(1).says("--solution rival.rs");
    assert_eq!(scratch.read("p/kept/hack-1.in"), "1\n2\n2 1\n");
    assert_eq!(scratch.list("p/samples"), ["1.in", "1.out", "origins.toml", "spec.txt"]);
}

#[cfg(unix)] // The rival is a shell script.
#[test]
fn a_script_can_be_hacked_at_full_size() {
    let scratch = with_spec();
    scratch.write("rival.sh", "read tests; read n; echo 5 7 9 6; test $n -lt 200000");
    scratch
        .cfkit(&["stress", "--max", "--solution", "sh rival.sh"])
        .exits(1)
        .says("RE on one huge test")
        .says("too large to paste");
    assert!(scratch.read("p/kept/hack-1.in").starts_with("1\n200000\n"));
}

#[test]
fn full_size_inputs_find_what_small_ones_cannot() {
    let scratch = with_spec();
    scratch.write("p/Cargo.toml", scratch.read("p/Cargo.toml") + "time-limit-ms = 400\n");
    scratch.edit(SPEC, "2e5", "2e4");
    let solution = scratch.read(MAIN);
    stress(&scratch, "--max").exits(0).says("the most tests").says("worst time:").says("worst memory:");

    let with = |start: &str| scratch.write(MAIN, solution.replace("let best", &format!("{start}\nlet best")));
    with("std::hint::black_box(a.iter().sum::<u32>());");
    stress(&scratch, "--max").exits(1).says("RE on one huge test, random values, in the build with overflow checks");
    assert!(scratch.read("p/kept/max-1.in").starts_with("1\n20000\n"));

    with("while n > 1000 && a.iter().all(|x| *x == a[0]) { std::hint::black_box(n); }");
    stress(&scratch, "--max").exits(1).says("TLE on one huge test, equal values").says("max-2.in");
    assert_eq!(scratch.list("p/samples"), ["1.in", "1.out", "origins.toml", "spec.txt"]);
}

#[test]
fn a_generator_gives_the_inputs_of_max() {
    let scratch = with_spec();
    scratch.write("p/gen.rs", r#"fn main() { println!("1\n90000\n{}", "5 ".repeat(90000)) }"#);
    stress(&scratch, "--max --gen gen.rs --cases 1 --seed 3").exits(0).says("seed 3").says("compared 1 answer");
    scratch.edit(MAIN, RIGHT, &format!("{RIGHT} + n as u32 / 65536"));
    stress(&scratch, "--max --gen gen.rs").exits(1).says("WA on seed");
}

#[test]
fn cargo_test_compares_once_there_is_a_spec() {
    let scratch = Scratch::with_brute_force();
    scratch.write("p/tests/stress.rs", TEMPLATE);
    scratch.edit(MAIN, RIGHT, &format!("if n == 2 {{ a[0] }} else {{ {RIGHT} }}"));
    scratch.write("p/samples/2.out", "");
    scratch.cargo(&["test", "--test", "stress"]).exits(0).says("2.out is not used");
    scratch.write(SPEC, "tests:1..1e4; n:1..2e5; a[n]:1..1e9");
    scratch.cargo(&["test", "--test", "stress"]).exits(101).says("input:\n  1\n  2\n  1 2\n");
    assert_eq!(scratch.list("p/samples"), ["1.in", "1.out", "2.out", "spec.txt"]);
}
