//! How far a failure is trusted, and what `stress`, `test` and `submit` then do.

use cfkit_tests::{Run, Scratch};

const SPEC: &str = "n:1..3000\na[n]:1..1e9\n";
const SUM: &str = "a.iter().sum::<i64>()";
const SAVED: &str = "samples/stress-1.in";

/// A program that reads a list `a`, runs `start`, and prints `answer`.
fn program(start: &str, answer: &str) -> String {
    let read = "let text = std::io::read_to_string(std::io::stdin()).unwrap();
        let a: Vec<i64> = text.split_whitespace().skip(1).map(|word| word.parse().unwrap()).collect();";
    format!("fn main() {{\n{read}\n{start}\nprintln!(\"{{}}\", {answer});\n}}")
}

/// The problem is to print the sum. The solution runs `start` first.
fn problem(spec: &str, start: &str) -> Scratch {
    let scratch = Scratch::with_package("", &program(start, SUM));
    scratch.add(&format!("-- samples/1.in\n2\n1 2\n-- samples/spec.txt\n{spec}"));
    scratch
}

/// It crashes on equal neighbours, and the spec may lack a guarantee.
fn unconfirmed_failure() -> Scratch {
    let scratch = problem(&format!("{SPEC}// check: neighbours differ\n"), "assert!(a.len() != 2 || a[0] != a[1]);");
    stress(&scratch).exits(1).says("may be invalid").says("--reject");
    scratch
}

fn stress(scratch: &Scratch) -> Run {
    scratch.cfkit(&["stress", "--seed", "1", "--cases", "150"])
}

#[test]
fn each_kind_of_failure_at_full_size_stops_submit() {
    for (start, says) in [
        ("assert!(a.len() < 3000);", "RE on a full-size input"),
        ("std::hint::black_box(a.iter().map(|&x| x as i32).sum::<i32>());", "with overflow"),
        ("std::hint::black_box(vec![0u8; a.len() * a.len() * 100]);", "it allocates"),
        ("while a.len() > 2999 { std::hint::black_box(&a); }", "TLE on a full-size input"),
    ] {
        let scratch = problem(SPEC, start);
        scratch.cfkit(&["submit"]).exits(1).says(says).says("--force").never_says("language:").never_says("bundle.rs");
        assert_eq!(scratch.read("kept/.gitignore"), "*\n");
    }
}

#[test]
fn a_kept_input_stops_submit_until_the_solution_is_fixed() {
    let scratch = problem(SPEC, "assert!(a[0] + 1 != 2 * 61729 - a.len() as i64 * 7);");
    scratch.write("kept/max-1.in", "1\n123450\n");
    scratch.cfkit(&["submit"]).exits(1).says("max-1.in");
    scratch.write("src/main.rs", program("", SUM));
    let report = scratch.cfkit(&["submit"]).exits(0).says("1 kept input, full size").says(" shapes: at most");
    report.says("not checked: answers on small inputs: there is no brute force");
}

#[test]
fn submit_finds_a_wrong_answer_on_a_small_input() {
    let scratch = problem(SPEC, "let a = if a.len() == 1 { vec![0] } else { a };");
    scratch.write("brute.rs", program("", SUM));
    scratch.cfkit(&["submit"]).exits(1).says("WA on a small input");
    assert_eq!([scratch.read(SAVED), scratch.read("samples/stress-1.out")], ["1\n1\n", "1\n"]);
}

#[test]
fn a_spec_is_used_wherever_people_save_it_and_its_lack_is_said() {
    let scratch = problem(SPEC, "assert!(a.len() < 3000);");
    std::fs::remove_file(scratch.path("samples/spec.txt")).unwrap();
    scratch.cfkit(&["submit"]).exits(0).says("not checked: full size: there is no spec");
    for place in ["spec.txt", "samples/Spec.txt.txt"] {
        scratch.write(place, SPEC);
        scratch.cfkit(&["gen", "--max"]).exits(0).says("3000\n");
    }
    scratch.cfkit(&["test"]).exits(0).says("spec.txt is not used");
}

#[test]
fn an_unconfirmed_failure_fails_test_warns_in_submit_and_stops_cph() {
    let scratch = unconfirmed_failure();
    scratch.cfkit(&["test"]).exits(1).says("(unconfirmed input)");
    scratch.cfkit(&["submit"]).exits(0).says("warning: going on").says("language:");
    scratch.write("Cargo.toml", scratch.read("Cargo.toml") + "url = 'https://codeforces.com/contest/1/problem/A'");
    scratch.cfkit(&["submit", "--cph", "--port", "0"]).exits(1).never_says("waiting");

    // With the true spec, the saved case is worthless.
    scratch.write("samples/spec.txt", "n:1..3000\na[n]:1..1e9 distinct\n");
    scratch.cfkit(&["test"]).exits(0).says("does not count: it does not follow");
}

#[cfg(target_os = "linux")] // It needs `script` for a terminal.
#[test]
fn on_a_terminal_yes_makes_an_input_trusted_and_no_drops_it() {
    for (answer, code) in [("y", 1), ("n", 0)] {
        let scratch = unconfirmed_failure();
        let mut submit = scratch.on_terminal("", "submit");
        submit.type_line(answer);
        assert!(submit.exits(code).contains("Does the statement allow this input?"));
        assert_eq!(scratch.path(SAVED).exists(), answer == "y");
        scratch.cfkit(&["test"]).exits(code).never_says("unconfirmed");
    }
}

#[test]
fn rejecting_an_input_makes_its_spec_unconfirmed() {
    let scratch = problem(SPEC, "assert!(a.len() != 2 || a[0] != a[1]);");
    stress(&scratch).exits(1).never_says("may be invalid");
    scratch.cfkit(&["submit"]).exits(1);
    scratch.cfkit(&["spec", "--reject", "samples/1.in"]).exits(2).says("not an input that cfkit saved");
    scratch.cfkit(&["spec", "--reject", SAVED]).exits(0);
    assert!(scratch.read("samples/spec.txt").starts_with(&format!("{SPEC}// check:")));
    stress(&scratch).exits(2).says("proves nothing");
    scratch.cfkit(&["submit"]).exits(0);
}

#[test]
fn a_brute_force_or_a_rival_that_fails_a_sample_blames_nobody() {
    let scratch = problem(SPEC, "");
    scratch.write("brute.rs", program("", "a[0]"));
    stress(&scratch).exits(2).says("`brute.rs` is wrong on sample 1");
    scratch.cfkit(&["submit"]).exits(0).says("not checked: answers on small inputs");
    scratch.cfkit(&["stress", "--solution", "brute.rs"]).exits(2).says("gets WA on sample 1");
    assert_eq!(scratch.list("samples"), ["1.in", "1.out", "spec.txt"]);
    assert!(!scratch.path("kept").exists());
}

#[test]
fn a_saved_answer_follows_the_brute_force_once_that_is_fixed() {
    let scratch = problem(SPEC, "");
    scratch.write("brute.rs", program("", &format!("{SUM}.max(2)")));
    stress(&scratch).exits(1);
    scratch.cfkit(&["test"]).exits(1);
    scratch.write("brute.rs", program("if a == [1] { std::process::exit(77) }", SUM));
    scratch.cfkit(&["test"]).exits(0).says("exits with 77");
    scratch.write("brute.rs", program("", SUM));
    scratch.cfkit(&["test"]).exits(0).says("2 of 2 accepted");
    assert_eq!(scratch.read("samples/stress-1.out"), "1\n");
}

#[test]
fn an_input_that_the_brute_force_cannot_answer_still_runs() {
    let scratch = problem(SPEC, "assert!(a[0] < 100_000);");
    scratch.write("brute.rs", program("assert!(a.iter().all(|&x| x < 1000));", SUM));
    stress(&scratch).exits(1).says("input:\n  1\n  100000\n");
}

#[test]
fn at_full_size_77_rules_an_input_out_unless_it_means_too_large() {
    let scratch = problem(SPEC, "assert!(a.len() < 3000 || a.iter().any(|&x| x != a[0]));");
    scratch
        .write("brute.rs", program("if a.len() > 1 && a.iter().all(|&x| x == a[0]) { std::process::exit(77) }", SUM));
    scratch.cfkit(&["submit"]).exits(0);
    scratch.write("brute.rs", program("if a.len() > 20 { std::process::exit(77) }", SUM));
    scratch.cfkit(&["submit"]).exits(1).says("RE on a full-size input");
}

#[test]
fn a_generators_invalid_input_blames_the_generator() {
    let scratch = problem(SPEC, "assert!(a[0] > 0);");
    scratch.write("gen.rs", cfkit_tests::printing("1\n0"));
    scratch.cfkit(&["stress", "--gen", "gen.rs"]).exits(2).says("the spec rejects");
    scratch.cfkit(&["submit"]).exits(0);
}

#[test]
fn from_uses_the_answer_beside_its_file() {
    let scratch = problem(SPEC, "");
    scratch.add("-- big.in\n1\n5\n-- big.ans\n6\n");
    scratch.cfkit(&["stress", "--from", "big.in"]).exits(1).says("expected `6`");
}

#[test]
fn a_spec_with_other_lines_than_the_samples_is_told_so() {
    let scratch = problem("n:1..9 a[n]:1..9\n", "");
    scratch.cfkit(&["spec"]).exits(0).says("has other lines than sample 1");
}
