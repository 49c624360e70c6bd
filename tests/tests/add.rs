//! `cfkit add`, and the files that it writes.

use cfkit_tests::{Scratch, printing};

/// Turns a template's commented example into its code.
fn fill_in_with_example(scratch: &Scratch, file: &str) {
    scratch.edit(file, "\n    // ", "\n    ");
    scratch.edit(file, "todo!()", "");
}

#[test]
fn a_checker_accepts_nothing_until_it_is_written_and_then_reads_by_tokens() {
    let echo = "fn main() { print!(\"{}\", std::io::stdin().lines().nth(1).unwrap().unwrap()) }";
    let scratch = Scratch::with_package("# mine\n", echo);
    scratch.write("Cargo.toml", scratch.read("Cargo.toml").replace('\n', "\r\n"));
    scratch.write("samples/1.in", "2\n1 2\n");
    scratch.cfkit(&["add", "checker"]).exits(0);
    let manifest = scratch.read("Cargo.toml");
    assert!(manifest.contains("checker = \"check.rs\"\r\n") && manifest.contains("# mine\r\n"), "{manifest:?}");
    scratch.cfkit(&["test"]).exits(2).says("`check.rs` is not written yet").never_says("AC");

    fill_in_with_example(&scratch, "check.rs");
    let checker = scratch.read("check.rs");
    scratch.cfkit(&["add", "checker"]).exits(0).says("kept");
    assert_eq!(scratch.read("check.rs"), checker);
    scratch.cfkit(&["test"]).exits(0);
    for (output, reason) in [
        ("1 1", "the sum is not 3"),
        ("1", "the output ends where i64 is expected"),
        ("1 x", "the output has `x` where i64 is expected"),
        ("1 2 0", "the extra token `0`"),
        ("-0 3", "has `-0` where"),
        ("0 03", "has `03` where"),
        ("0 +3", "has `+3` where"),
    ] {
        scratch.write("samples/1.in", format!("2\n{output}\n"));
        scratch.cfkit(&["test"]).exits(1).says(reason).never_says("add checker");
    }
    scratch.add("-- samples/1.in\nx\n1 2\n");
    std::fs::remove_file(scratch.path("samples/1.out")).unwrap();
    scratch.cfkit(&["test"]).exits(2).says("the input has `x`");
}

#[test]
fn a_checker_never_reads_nan_as_a_number() {
    let scratch = Scratch::with_package("", &printing("NaN"));
    scratch.cfkit(&["add", "checker"]).exits(0);
    scratch.edit("check.rs", "todo!()", "if (output.read::<f64>() - 3.0).abs() > 1e-6 { reject!(\"far\") }");
    scratch.cfkit(&["test"]).exits(1).says("has `NaN` where f64 is expected");
}

#[test]
fn an_interactor_accepts_nothing_until_it_is_written_and_a_deadlock_says_flush() {
    let solution = r#"use std::io::Write;
    fn main() {
        let mut out = std::io::stdout();
        writeln!(out, "? 2").unwrap();
        let is_less = std::io::stdin().lines().next().unwrap().unwrap() == "<";
        writeln!(out, "! {}", if is_less { 1 } else { 2 }).unwrap();
    }"#;
    let scratch = Scratch::with_package("interactive = true\ntime-limit-ms = 60000\n", solution);
    scratch.cfkit(&["test"]).exits(2).says("cfkit add interactor p");
    scratch.cfkit(&["add", "interactor"]).exits(0);
    scratch.cfkit(&["test"]).exits(2).says("not written yet");
    fill_in_with_example(&scratch, "interact.rs");
    scratch.cfkit(&["test"]).exits(0);
    scratch.write("samples/1.in", "3");
    scratch.cfkit(&["test"]).exits(1).says("`! 2` is wrong; the number is 3");

    scratch.edit("src/main.rs", "std::io::stdout()", "std::io::BufWriter::new(std::io::stdout())");
    scratch.edit("Cargo.toml", "60000", "200");
    scratch.cfkit(&["test"]).exits(1).says("TLE").says("help: flush").never_says("faster");
}

#[test]
fn what_is_there_is_not_replaced() {
    let scratch = Scratch::with_package("checker = 'check.py'", &printing("3"));
    scratch.add("-- brute.cpp\nmine\n-- tokens.rs\nmine\n");
    let before = (scratch.list(""), scratch.read("Cargo.toml"));
    for (what, obstacle) in [("checker", "check.py"), ("brute", "brute.cpp"), ("interactor", "tokens.rs")] {
        scratch.cfkit(&["add", what]).exits(2).says(obstacle);
    }
    assert_eq!((scratch.list(""), scratch.read("Cargo.toml")), before);
}

#[test]
fn a_brute_force_compiles_with_the_crates_that_the_package_has() {
    let scratch = Scratch::with_package("", &printing("3"));
    scratch.cfkit(&["add", "brute"]).exits(0).says("cfkit stress p");
    let checked = cfkit_tests::run(scratch.command("rustc").args(["--edition=2024", "--emit=metadata", "brute.rs"]));
    checked.exits(0).never_says("warning");
}

#[test]
fn a_tolerance_is_set_with_no_file_and_is_never_dropped_in_silence() {
    let scratch = Scratch::with_package("", &printing("3.0000001"));
    scratch.cfkit(&["test"]).exits(1).says("add checker --float 1e-6");
    scratch.cfkit(&["add", "checker", "--float", "1e6"]).exits(2);
    scratch.cfkit(&["add", "checker", "--float", "1e-6"]).exits(0);
    assert!(!scratch.path("check.rs").exists());
    scratch.cfkit(&["test"]).exits(0);
    scratch.cfkit(&["add", "checker"]).exits(0).says("the tolerance of 1e-6 no longer applies");
    scratch.cfkit(&["add", "checker", "--float", "1e-6"]).exits(2).says("already has one");
}

#[test]
fn cargo_sees_a_helper_and_a_broken_or_deleted_one_stops_nothing_else() {
    let scratch = Scratch::with_package("", &printing("3"));
    scratch.cfkit(&["add", "brute"]).exits(0);
    assert_eq!(scratch.cargo(&["run"]).exits(0).stdout, "3\n");
    scratch.edit("brute.rs", "todo!()", "nonsense");
    scratch.cargo(&["check"]).exits(101).says("brute.rs");
    scratch.write("samples/spec.txt", "a,b:1..9");
    scratch.cfkit(&["submit"]).exits(0).says("not checked: answers on small inputs: brute.rs does not compile");
    assert_eq!(scratch.cfkit(&["status"]).exits(0).stdout.lines().count(), 1);

    std::fs::remove_file(scratch.path("brute.rs")).unwrap();
    scratch.cfkit(&["test"]).exits(0);
    scratch.cargo(&["check"]).exits(0);
}

#[test]
fn a_relay_joins_two_runs_and_may_reject_the_first() {
    let solution = r#"fn main() {
        let text = std::io::read_to_string(std::io::stdin()).unwrap();
        let (run, word) = text.trim().split_once('\n').unwrap();
        let shift = |letter: u8| char::from(if run.trim() == "first" { letter + 1 } else { letter - 1 });
        println!("{}", word.bytes().map(shift).collect::<String>());
    }"#;
    let scratch = Scratch::with_package("run-twice = true", solution);
    scratch.add(
        "-- samples/1.in\nfirst\nabc\n-- samples/1.out\nxyz\n-- samples/2.in\nsecond\nxyz\n-- samples/2.out\nabc\n",
    );
    scratch.cfkit(&["test"]).exits(2).says("cfkit add relay p");
    scratch.cfkit(&["add", "relay"]).exits(0);
    fill_in_with_example(&scratch, "relay.rs");
    scratch.cfkit(&["submit"]).exits(0).says("1 of 1 accepted");

    scratch.add("-- samples/spec.txt\n\"first\"\ns[1..40]:[a-y]\n");
    scratch.cfkit(&["stress", "--seed", "1"]).exits(1).says("the message is too long (in the first run)");
    scratch.edit("src/main.rs", "letter - 1", "letter");
    scratch.cfkit(&["test"]).exits(1).says("second input:\n  second\n  bcd");
}

#[test]
fn fastout_in_an_interactive_solution_is_warned_of() {
    let scratch = Scratch::with_package("", "// No #[fastout] here.\n#[fastout]\nfn main() {}");
    scratch.cfkit(&["run"]).never_says("delete `#[fastout]`");
    for arguments in [&["add", "interactor"][..], &["run"]] {
        scratch.cfkit(arguments).says("main.rs:2: delete `#[fastout]`");
    }
}
