//! `cfkit submit`, against stand-ins for the clipboard and for cph-submit.

use std::thread;

use cfkit_tests::{Scratch, Serving};
use serde_json::{Value, json};

const POLL: &str = "GET /getSubmit HTTP/1.1\r\nHost: localhost:27121\r\ncph-submit: true\r\n";

/// A problem whose one sample wants 42, and whose solution prints `answer`.
fn problem(answer: &str, settings: &str) -> Scratch {
    Scratch::with(&format!(
        r#"
-- Cargo.toml
[package]
name = "answer"
edition = "2021"
[package.metadata.cfkit]
time-limit-ms = 20000
{settings}
-- src/main.rs
fn main() {{ println!("{{}}", {answer}); }} // Ёж
-- samples/1.in
-- samples/1.out
42
"#
    ))
}

const ON_A_MIRROR: &str = "url = 'https://m2.codeforces.com/gym/100001/problem/B?locale=en'";

fn serve(scratch: &Scratch, timeout: &str) -> Serving {
    scratch.serve_in("", &["submit", "--cph", "--timeout", timeout])
}

#[test]
fn without_a_clipboard_it_names_the_file_the_page_and_the_language() {
    let submitted = problem("42", ON_A_MIRROR).cfkit(&["submit"]).exits(0).says("1 of 1 accepted").never_says("copied");
    submitted.says("answer.rs (no clipboard").says("https://m2.codeforces.com/gym/100001/submit").says("1.89.0 (2021)");
}

#[cfg(target_os = "linux")] // Elsewhere the clipboard is no program.
#[test]
fn the_clipboard_gets_the_judged_file_unless_it_fails() {
    use std::os::unix::fs::PermissionsExt;

    let scratch = problem("41", "");
    // Stand-ins for the desktop's programs: one that is broken, and one that works.
    scratch.add("-- bin/xclip\n#!/bin/sh\nexit 1\n-- bin/xsel\n#!/bin/sh\ncat > clipboard\n");
    for program in ["bin/xclip", "bin/xsel"] {
        std::fs::set_permissions(scratch.path(program), PermissionsExt::from_mode(0o755)).unwrap();
    }
    let submit = |flags: &[&str]| {
        let mut command = scratch.command(cfkit_tests::cfkit());
        command.env_remove("CFKIT_CLIPBOARD").env_remove("WAYLAND_DISPLAY").env_remove("WSL_DISTRO_NAME");
        let path = format!("{}:{}", scratch.path("bin").display(), std::env::var("PATH").unwrap());
        cfkit_tests::run(command.env("DISPLAY", "stand-in").env("PATH", path).arg("submit").args(flags))
    };

    submit(&[]).exits(1).says("WA").says("--force").never_says("only the bundle");
    assert!(!scratch.path("clipboard").exists());
    submit(&["--force"]).exits(0).says("1 of 1 failed").says("copied");
    assert_eq!(scratch.read("clipboard"), scratch.read("submissions/answer.rs"));
}

#[test]
fn a_setting_names_another_clipboard() {
    let scratch = problem("42", "");
    let submit = |clipboard: &str| {
        cfkit_tests::run(scratch.command(cfkit_tests::cfkit()).env("CFKIT_CLIPBOARD", clipboard).arg("submit")).exits(0)
    };
    let main = r#"fn main() {
        let text = std::io::read_to_string(std::io::stdin()).unwrap();
        std::fs::write(std::env::args().nth(1).unwrap(), text).unwrap();
    }"#;
    let store = scratch.stand_in("store", main);
    submit(&format!("{store} 'my copy'")).says("copied");
    assert_eq!(scratch.read("my copy"), scratch.read("submissions/answer.rs"));
    submit(&store).says(&format!("no clipboard: `{store}`")).never_says("copied");
}

#[test]
fn it_says_when_only_the_bundle_fails() {
    for answer in ["if cfg!(debug_assertions) { 42 } else { 0 }", "if cfg!(ONLINE_JUDGE) { 0 } else { 42 }"] {
        problem(answer, "").cfkit(&["submit"]).exits(1).says("only the bundle fails").never_says("language:");
    }
}

#[test]
fn code_that_does_not_compile_is_not_submitted_even_by_force() {
    problem("missing", "").cfkit(&["submit", "--force"]).exits(1).says("main.rs:1").never_says("language:");
}

#[test]
fn what_cannot_be_judged_needs_force() {
    let (interactive, bare) = (problem("42", "interactive = true"), problem("42", ""));
    std::fs::remove_dir_all(bare.path("samples")).unwrap();
    for (scratch, lack) in [(interactive, "no interactor"), (bare, "no samples")] {
        scratch.cfkit(&["submit"]).exits(2).says(lack).says("--force");
        scratch.cfkit(&["submit", "--force"]).exits(0).says(lack).says("language:").never_says("accepted");
    }
}

#[test]
fn cph_submit_gets_the_file_once_and_nobody_else_does() {
    let scratch = problem("42", ON_A_MIRROR);
    let submit = serve(&scratch, "600");
    assert_eq!(submit.send(format!("{POLL}Origin: https://example.org\r\n\r\n")).0, 403);
    assert_eq!(submit.send("GET /getSubmit HTTP/1.1\r\nHost: localhost\r\n\r\n").0, 404);
    assert_eq!(submit.post(&["Host: localhost", "Content-Type: application/json"], "{}"), 404);

    // Several browsers poll at once. A loser may find that the command has already ended.
    let connections: Vec<_> = (0..8).map(|_| submit.connect()).collect();
    let poll = |mut stream: std::net::TcpStream| {
        use std::io::{Read, Write};
        let mut response = String::new();
        let _ = write!(stream, "{POLL}\r\n").and_then(|()| stream.read_to_string(&mut response));
        serde_json::from_str::<Value>(response.split_once("\r\n\r\n")?.1).ok()
    };
    let polls: Vec<_> = connections.into_iter().map(|stream| thread::spawn(move || poll(stream))).collect();
    let jobs: Vec<_> = polls.into_iter().filter_map(|it| it.join().unwrap()).filter(|it| it["empty"] != true).collect();
    let job = json!({
        "empty": false, "problemName": "100001B", "url": "https://codeforces.com/gym/100001/problem/B",
        "sourceCode": scratch.read("submissions/answer.rs"), "languageId": 75,
    });
    assert_eq!(jobs, [job]);
    assert!(submit.exits(0).contains("cph-submit took 100001B"));
}

#[test]
fn waiting_for_cph_submit_ends() {
    let scratch = problem("42", ON_A_MIRROR);
    assert!(serve(&scratch, "1").exits(2).contains("did not ask for the file within 1 s, so nothing was submitted"));
}

#[test]
fn ctrl_c_withdraws_the_file() {
    let scratch = problem("42", ON_A_MIRROR);
    let submit = serve(&scratch, "600");
    submit.interrupt();
    submit.exits(130);
}

#[test]
fn cph_submit_is_never_offered_a_failing_file_or_a_guessed_problem() {
    let arguments = ["submit", "--cph", "--port", "0"];
    problem("41", ON_A_MIRROR).cfkit(&arguments).exits(1).never_says("waiting");
    for settings in ["", "url = 'https://codeforces.com/contest/1/problems'", "url = 'https://example.org/1'"] {
        problem("42", settings).cfkit(&arguments).exits(2).says("set `url`");
    }
}

#[test]
fn a_solution_must_pass_with_crlf_too_unless_it_is_for_another_judge() {
    let main = r#"fn main() {
        let mut line = String::new();
        std::io::stdin().read_line(&mut line).unwrap();
        line.pop();
        println!("{}", line.len());
    }"#;
    for (settings, code) in [("", 1), (ON_A_MIRROR, 1), ("url = 'https://example.org/task'", 0)] {
        let submitted = Scratch::with_package(settings, main).cfkit(&["submit"]).exits(code);
        assert_eq!(submitted.stderr.contains("fails when lines end with CRLF"), code == 1, "{submitted}");
        assert_eq!(submitted.stdout.contains("language:"), code == 0, "{submitted}");
    }
}

#[test]
fn memory_that_is_never_touched_counts_and_a_threads_stack_does_not() {
    for (code, figure) in [
        ("black_box(vec![0u64; 100_000_000]);", Some("76")),
        ("black_box(Vec::<u8>::with_capacity(505 << 20)); println!(\"3\"); std::process::exit(0);", Some("50")),
        ("static mut ALL: [u8; 305 << 20] = [0; 305 << 20]; black_box(&raw mut ALL);", Some("30")),
        ("for _ in 0..9 { black_box(vec![0u8; 100 << 20]); }", None),
        ("std::thread::Builder::new().stack_size(1 << 30).spawn(|| ()).unwrap().join().unwrap();", None),
    ] {
        let main = format!("#![allow(unused)] use std::hint::black_box; fn main() {{ {code} println!(\"3\") }}");
        let submitted = Scratch::with_package("", &main).cfkit(&["submit"]);
        match figure {
            Some(tens) => submitted.exits(1).says(&format!("it allocates {tens}")),
            None => submitted.exits(0).says("overflow, unused memory"),
        };
    }
}

#[test]
fn overflow_that_leaves_the_samples_right_stops_it() {
    let wraps = problem("std::hint::black_box(u32::MAX) + 43", "");
    wraps.cfkit(&["submit"]).exits(1).says("main.rs:1").says("with overflow").never_says("language:");
    wraps.edit("src/main.rs", " + 43", ".wrapping_add(43)");
    wraps.cfkit(&["submit"]).exits(0).never_says("warning");
}

#[test]
fn an_overflow_is_blamed_and_not_the_interactor_that_it_cuts_short() {
    let wraps = problem("std::hint::black_box(u32::MAX) + 43", "interactor = 'interact.rs'");
    wraps.write("interact.rs", "fn main() { assert_eq!(std::io::stdin().lines().next().unwrap().unwrap(), \"42\") }");
    wraps.cfkit(&["submit"]).exits(1).says("with overflow");
}

#[test]
fn force_hands_the_file_over_first_and_then_reports_every_check() {
    let main = r#"fn main() {
        let mut line = String::new();
        std::io::stdin().read_line(&mut line).unwrap();
        line.pop();
        println!("{}", [7; 10][line[2..].parse::<usize>().unwrap()]);
    }"#;
    let scratch = Scratch::with_package("", main);
    scratch.write("samples/spec.txt", "a:1..9 b:1..99");
    let report = scratch.start(&["submit", "--force"]).exits(0);
    let places = ["language:", "1 of 1 failed", "with CRLF", "on a full-size input"].map(|text| report.find(text));
    assert!(places[0].is_some() && places.is_sorted(), "{report}");
}

#[test]
fn what_fails_only_on_the_judges_machine_is_refused_unless_forced_or_for_another_judge() {
    let main = "#[cfg(unix)] const N: u8 = 3;\n#[cfg(windows)] const M: u8 = 3;\nfn main() { println!(\"{N}\") }";
    let in_device = "fn main() { let _ = std::fs::read(\"/dev/stdin\"); println!(\"3\") }";
    for (main, cause) in [(main, "main.rs:"), (in_device, "/dev/stdin")].into_iter().skip(cfg!(windows).into()) {
        let scratch = Scratch::with_package("", main);
        scratch.cfkit(&["submit"]).exits(1).says(cause).never_says("language:");
        scratch.cfkit(&["submit", "--force"]).exits(0).says(cause).says("language:");
        Scratch::with_package("url = 'https://example.org/1'", main).cfkit(&["submit"]).exits(0);
    }
}

#[test]
fn the_users_variables_do_not_reach_the_submission() {
    let scratch = problem("std::env::var(\"ANSWER\").unwrap_or_default()", "");
    cfkit_tests::run(scratch.command(cfkit_tests::cfkit()).arg("submit").env("ANSWER", "42"))
        .exits(1)
        .says("only the bundle");
}

#[test]
fn stderr_and_compacted_code_are_warned_of() {
    problem("dbg!(42)", "").cfkit(&["submit"]).exits(0).says("warning: it writes to stderr");
    let only_here = "{ if cfg!(debug_assertions) { dbg!(1); } 42 }";
    problem(only_here, "").cfkit(&["submit"]).exits(0).never_says("warning");
    let long = format!("{{\n{}42 }}", "// Padding.\n".repeat(7000));
    problem(&long, "").cfkit(&["submit"]).exits(0).says("warning: your own code lost its comments");
}

#[test]
fn a_nightly_feature_is_refused_even_by_a_compiler_that_takes_it() {
    let scratch = Scratch::with_package("", "#![feature(never_type)]\nfn main() { println!(\"3\") }");
    let mut command = scratch.command(cfkit_tests::cfkit());
    cfkit_tests::run(command.arg("submit").env("RUSTC_BOOTSTRAP", "1")).exits(1).says("main.rs:1");
}
