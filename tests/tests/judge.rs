//! `cfkit test`. The limits themselves are tested in cfkit-judge.

use cfkit_tests::{Scratch, cfkit, printing, run};

const SUM: &str = r#"
fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<i32> = input.split_terminator(['\n', ' ']).map(|word| word.parse().unwrap()).collect();
    println!("{}", numbers.iter().sum::<i32>());
}
"#;

#[test]
fn each_sample_gets_a_line_with_verdict_time_and_memory() {
    let scratch = Scratch::with_package("", SUM);
    scratch.add("-- samples/10.in\n5\n-- samples/10.out\n5\n-- samples/2.in\n0\n-- samples/2.out\n0\n");
    let report = scratch.cfkit(&["test"]).exits(0).says("3 of 3 accepted").never_says("\x1b").stdout;
    for (line, name) in report.lines().skip(1).zip(["1", "2", "10"]) {
        let words: Vec<_> = line.split_whitespace().collect();
        assert_eq!([words[0], words[1], words[3], words[5]], [name, "AC", "ms", "MB"]);
        assert!((0.1..20.0).contains(&words[4].parse::<f64>().unwrap()), "{line}");
    }
    let coloured = || {
        let mut command = scratch.command(cfkit());
        command.arg("test").env("CLICOLOR_FORCE", "1").env_remove("NO_COLOR");
        command
    };
    run(&mut coloured()).says("\x1b[");
    run(coloured().env("NO_COLOR", "1")).never_says("\x1b");
}

#[test]
fn samples_run_one_at_a_time() {
    let main = r#"fn main() {
        let lock = std::fs::File::create(std::env::var("LOCK").unwrap()).unwrap();
        lock.try_lock().unwrap();
        std::thread::sleep(std::time::Duration::from_millis(100));
        println!("3");
    }"#;
    let scratch = Scratch::with_package("time-limit-ms = 60000", main);
    scratch.add("-- samples/2.in\n-- samples/2.out\n3\n-- samples/3.in\n-- samples/3.out\n3\n");
    run(scratch.command(cfkit()).arg("test").env("LOCK", scratch.path("lock"))).exits(0).says("3 of 3 accepted");
}

#[test]
fn the_way_that_samples_were_saved_changes_no_verdict() {
    let scratch = Scratch::with_package("", SUM);
    for (index, (input, answer)) in
        [("1 2\r\n", "3\r\n"), ("\u{feff}1 2", "\u{feff}3"), ("1 2 \n", "3 \n\n")].iter().enumerate()
    {
        scratch.write(format!("samples/{index}.in"), input);
        scratch.write(format!("samples/{index}.out"), answer);
    }
    scratch.cfkit(&["test"]).exits(0).says("3 of 3 accepted");
}

#[test]
fn a_wrong_answer_shows_the_input_and_the_first_difference_on_one_screen() {
    let scratch = Scratch::with_package(
        "",
        "fn main() { (1..=5000).for_each(|n| println!(\"{}\", if n == 3000 { 0 } else { n })) }",
    );
    let numbers: String = (1..=5000).map(|number| format!("{number}\n")).collect();
    scratch.write("samples/1.in", format!("first line\n{numbers}"));
    scratch.write("samples/1.out", numbers);
    let report = scratch.cfkit(&["test"]).exits(1).says("WA").says("line 3000: expected `3000`, found `0`");
    let report = report.says("first line").says("  2999\n> 3000\n").says("  2999\n> 0\n");
    assert!(report.stdout.lines().count() <= 40, "{report}");
    report
        .says("see all: cfkit test p --sample 1")
        .says("help: if several answers are allowed, run `cfkit add checker p`");
}

#[test]
fn the_wrong_token_is_pointed_at() {
    let scratch = Scratch::with_package("", &printing("3 44 555"));
    scratch.write("samples/1.out", "3 45 555");
    scratch.cfkit(&["test"]).exits(1).says("> 3 44 555\n    ^^\n").never_says("see all");
}

#[test]
fn one_sample_is_shown_with_nothing_cut() {
    let main = r#"fn main() { (0..30000).for_each(|n| eprintln!("step {n}")); println!("{}", "3 ".repeat(500)) }"#;
    let (scratch, line) = (Scratch::with_package("time-limit-ms = 60000", main), "3 ".repeat(500));
    scratch.write("samples/2.in", "7\n".repeat(100));
    scratch.write("samples/2.out", &line);
    scratch.cfkit(&["test"]).exits(1).says("wrote to stderr: cfkit test p --sample 2");
    for name in ["2", "samples/2.in"] {
        let shown = scratch.cfkit(&["test", "--sample", name]).exits(0).never_says("…").says(&"  7\n".repeat(100));
        shown.says(&format!("output:\n  {}", line.trim())).says("stderr:\n  step 0\n").says("step 29999");
    }
    scratch.cfkit(&["test", "--sample", "3"]).exits(2).says("it has 1, 2");
}

#[test]
fn samples_are_read_in_other_spellings_and_none_is_skipped_in_silence() {
    let scratch = Scratch::with_package("", SUM);
    scratch
        .add("-- samples/2.IN\n5\n-- samples/2.ans.txt\n5\n-- samples/3.inn\n-- samples/3.out\n-- samples/spec.txt\n");
    let report = scratch.cfkit(&["test"]).exits(0).says("2 of 2 accepted").never_says("spec.txt");
    report.says("3.inn is not used").says("3.out is not used");
    scratch.write("samples/more/1.in", "");
    scratch.cfkit(&["test"]).exits(0).says("more are not used");
    std::fs::rename(scratch.path("samples/more"), scratch.path("samples/p")).unwrap();
    scratch.cfkit(&["test"]).says("the samples in samples are not used");
}

#[test]
fn a_saved_case_says_where_it_came_from_and_is_quiet_once_it_stops_crashing() {
    let scratch = Scratch::with_package("", SUM);
    scratch.write("samples/stress-1.in", "40000000 2\n");
    scratch.cfkit(&["test"]).exits(0).says("stress-1  ok").never_says("40000002").never_says("not judged");
    scratch.write("samples/stress-1.out", "41\n");
    scratch.cfkit(&["submit"]).exits(1).says("its answer from the brute force").says("--reject");
}

#[test]
fn a_panic_shows_the_calls_in_the_users_own_crates() {
    let main = "fn solve() -> u8 {\n    kit::third(&[1])\n}\nfn main() {\n    println!(\"{}\", solve());\n}";
    let profile = "[profile.dev]\nopt-level = 1\ndebug = false\nstrip = true";
    let scratch = Scratch::with_package(&format!("[dependencies]\nkit.path = 'kit'\n{profile}"), main);
    scratch.add(
        "-- kit/Cargo.toml\n[package]\nname = 'kit'\n-- kit/src/lib.rs\npub fn third(a: &[u8]) -> u8 {\n    a[2]\n}",
    );
    let report = scratch.cfkit(&["test"]).exits(1).stdout.replace('\\', "/");
    let calls: Vec<_> = report.split_once("calls:").unwrap().1.split_whitespace().step_by(3).collect();
    // Windows gives no columns.
    let lines = Vec::from_iter(calls.iter().map(|place| Vec::from_iter(place.split(':').take(2)).join(":")));
    assert_eq!(lines, ["kit/src/lib.rs:2", "src/main.rs:2", "src/main.rs:5"]);
}

#[test]
fn a_file_that_is_replaced_by_an_older_one_is_built_again() {
    const REJECTS: &str = "fn main() { std::process::exit(1) }";
    let main = "fn main() { println!(\"{}\", kit::N) }";
    let scratch = Scratch::with_package("[dependencies]\nkit.path = 'kit'", main);
    scratch.add("-- kit/Cargo.toml\n[package]\nname = 'kit'\n-- kit/src/lib.rs\npub const N: u8 = 3;");
    scratch.cfkit(&["test"]).exits(0);
    scratch.replace_with_older("src/main.rs", &printing("4"));
    scratch.cfkit(&["test"]).exits(1).says("found `4`");
    // The solution is built anew, or does not compile, while Cargo takes the library for unchanged.
    for (name, value) in [("N", "5"), ("M", "6")] {
        scratch.replace_with_older("kit/src/lib.rs", &format!("pub const {name}: u8 = {value};"));
        scratch.write("src/main.rs", main.replace('N', name));
        scratch.cfkit(&["test"]).exits(1).says(&format!("found `{value}`"));
    }

    scratch.edit("Cargo.toml", "[dependencies]", "checker = 'check.rs'\n[dependencies]");
    scratch.write("check.rs", "fn main() {}");
    scratch.cfkit(&["test"]).exits(0);
    scratch.replace_with_older("check.rs", REJECTS);
    scratch.cfkit(&["test"]).exits(1);
}

#[cfg(unix)] // Windows does not record when a file was renamed.
#[test]
fn that_holds_when_the_last_build_was_cargos_own() {
    let scratch = Scratch::with_package("[profile.dev]\nopt-level = 1", &printing("3"));
    scratch.cargo(&["build"]).exits(0);
    scratch.replace_with_older("src/main.rs", &printing("4"));
    scratch.cfkit(&["test"]).exits(1).says("found `4`");
}

#[test]
fn a_panic_shows_the_line_in_the_solution_even_from_inside_a_library() {
    let scratch = Scratch::with_package("", SUM);
    scratch.write("samples/1.in", "x\n");
    scratch.cfkit(&["test"]).exits(1).says("RE").says("main.rs:4:");
    scratch.write("samples/1.in", "2000000000 2000000000\n");
    scratch.cfkit(&["test"]).exits(1).says("RE").says("overflow").says("main.rs:5");
}

#[test]
fn an_overflow_is_seen_even_if_the_profile_turns_the_checks_off() {
    let scratch = Scratch::with_package("[profile.dev]\nopt-level = 3\noverflow-checks = false", SUM);
    scratch.write("samples/1.in", "2000000000 2000000000\n");
    scratch.write("samples/1.out", "-294967296\n");
    scratch.cfkit(&["test"]).exits(1).says("overflow");
}

#[test]
fn neither_flags_nor_variables_change_a_verdict() {
    let scratch = Scratch::with_package("", SUM);
    scratch.add("-- samples/1.in\n2000000000 2000000000\n-- samples/1.out\n-294967296\n");
    run(scratch.command(cfkit()).arg("test").env("RUSTFLAGS", "-Coverflow-checks=off")).exits(1).says("overflow");

    let deep = "fn down(n: u32) { let frame = [n; 256]; if n > 0 { down(n - 1) } std::hint::black_box(&frame); }
                fn main() { std::thread::spawn(|| down(20_000)).join().unwrap(); println!(\"-294967296\") }";
    scratch.write("src/main.rs", deep);
    run(scratch.command(cfkit()).arg("test").env("RUST_MIN_STACK", "200000000")).exits(1).says("stack overflow");
}

#[test]
fn another_tools_layout_works_with_two_settings() {
    let main = "fn main() { println!(\"{}\", if cfg!(feature = \"local\") { 0 } else { 3 }) }";
    let scratch = Scratch::with_package("[features]\ndefault = ['local']\nlocal = []", main);
    std::fs::rename(scratch.path("samples"), scratch.path("tests")).unwrap();
    scratch.cfkit(&["test"]).exits(2).says("`samples = \"tests\"`");
    scratch.edit("Cargo.toml", "[features]", "samples = 'tests'\n[features]");
    scratch.cfkit(&["test"]).exits(1).says("`default-features = false`");
    scratch.edit("Cargo.toml", "[features]", "default-features = false\n[features]");
    scratch.cfkit(&["test"]).exits(0);
    scratch.cfkit(&["submit"]).exits(0);
}

#[test]
fn a_library_that_the_solution_begins_to_name_is_added() {
    let scratch = Scratch::with("-- Cargo.toml\n[workspace]\nresolver = '3'\nmembers = ['crates/*/*']\n");
    scratch.add("-- crates/problems/p/Cargo.toml\n[package]\nname = 'p'\nedition = '2024'\n");
    scratch.add("-- crates/problems/p/samples/1.in\n-- crates/problems/p/samples/1.out\n3\n");
    scratch.add("-- crates/helpers/k/Cargo.toml\n[package]\nname = 'my-kit'\n-- crates/helpers/k/src/lib.rs\npub const N: u8 = 3;");
    scratch.write("crates/problems/p/src/main.rs", "fn main() { println!(\"{}\", my_kit::N) }");
    scratch.cfkit(&["test", "p"]).exits(0).says("added `my-kit`");
    scratch.cfkit(&["test", "p"]).exits(0).never_says("added");
}

#[test]
fn a_solution_that_reads_the_wrong_stream_is_told_of_the_file() {
    let scratch = Scratch::with_package("input-file = 'input.txt'", SUM);
    scratch.cfkit(&["test"]).exits(1).says("the input is in the file input.txt");
}

#[test]
fn without_an_answer_nothing_is_called_accepted() {
    let scratch = Scratch::with_package("", SUM);
    scratch.write("samples/2.in", "40 2\n");
    scratch.cfkit(&["test"]).exits(0).says("output:\n  42").says("1 of 2 accepted, 1 not judged");
    std::fs::remove_file(scratch.path("samples/1.out")).unwrap();
    scratch.cfkit(&["test"]).exits(2).says("no sample has an answer").never_says("AC");
    std::fs::remove_dir_all(scratch.path("samples")).unwrap();
    scratch.cfkit(&["test"]).exits(2).says("has no samples");
}

#[test]
fn a_compile_error_is_a_failure_and_a_bad_set_up_is_not() {
    Scratch::with_package("", "fn main() {\n    nothing\n}")
        .cfkit(&["test"])
        .exits(1)
        .says("main.rs:2")
        .says("does not compile");
    Scratch::with_package("time-limit = 2", SUM)
        .cfkit(&["test"])
        .exits(2)
        .says("Cargo.toml")
        .says("unknown field `time-limit`");
    Scratch::with_package("[dependencies]\nx = { path = 'absent' }", SUM).cfkit(&["test"]).exits(2).says("absent");
    Scratch::with_package("interactive = true", SUM).cfkit(&["test"]).exits(2).says("no interactor").never_says("AC");
}

#[test]
fn a_rust_checker_is_built_again_when_it_or_its_module_changes() {
    let scratch = Scratch::with_package("checker = 'my check.rs'", &printing("anything"));
    scratch.write("my check.rs", "mod code;\nfn main() { eprintln!(\"because\"); std::process::exit(code::CODE) }");
    for (code, exit, says) in [("0", 0, "AC"), ("1", 1, "because"), ("3", 2, "the checker"), ("?", 2, "code.rs:1")] {
        scratch.write("code.rs", format!("pub const CODE: i32 = {code};"));
        scratch.cfkit(&["test"]).exits(exit).says(says);
    }
}

#[test]
fn an_interactive_problem_shows_its_transcript() {
    let scratch = Scratch::with_package("interactor = 'interact.rs'", &printing("! 7"));
    scratch.write("interact.rs", "fn main() { assert!(std::io::stdin().lines().next().is_some()); println!(\"yes\") }");
    scratch.cfkit(&["test"]).exits(0).says("solution:   ! 7\n  interactor: yes");
}

#[test]
fn a_package_of_several_binaries_has_a_samples_folder_for_each() {
    let scratch = Scratch::with("-- Cargo.toml\n[package]\nname = 'round'\n-- src/bin/unfinished.rs\nfn main( {");
    for (file, name) in [("src/bin/a.rs", "a"), ("src/bin/b/main.rs", "b"), ("examples/c.rs", "c")] {
        scratch.write(file, printing(name));
    }
    scratch.cfkit(&["test"]).exits(2).says("--bin one of: a, b, unfinished");
    for name in ["a", "b", "c"] {
        scratch.add(&format!("-- samples/{name}/1.in\n-- samples/{name}/1.out\n{name}\n"));
    }
    scratch.cfkit(&["test"]).exits(0).says("round --bin a").says("round --bin b");
    scratch.cfkit(&["test", "--example", "c"]).exits(0);
    scratch.cfkit(&["test", "--bin", "z"]).exits(2).says("no bin named z");
}

#[test]
fn binaries_of_the_same_name_are_never_confused() {
    let scratch = Scratch::with("-- Cargo.toml\n[workspace]\nresolver = '3'\nmembers = ['x', 'y']\n");
    // The last two are workspaces of their own, which Cargo cannot tell apart in a shared target directory.
    for (folder, name, rest) in [("x", "x", ""), ("y", "y", ""), ("v", "p", "[workspace]"), ("w", "p", "[workspace]")] {
        scratch.write(format!("{folder}/Cargo.toml"), format!("[package]\nname = '{name}'\n{rest}"));
        scratch.write(format!("{folder}/src/bin/main.rs"), printing(folder));
        scratch.add(&format!("-- {folder}/samples/1.in\n-- {folder}/samples/1.out\n{folder}\n"));
    }
    for folder in ["x", "y", "v", "w", "x", "v"] {
        scratch.cfkit_in(folder, &["test"]).exits(0);
    }
    scratch.write("x/samples/1.out", "y\n");
    scratch.cfkit(&["test"]).exits(1).says("1 of 2 problems did not pass: x");
}

#[test]
fn nothing_outlives_the_command_however_that_ends() {
    use std::fs::File;

    use cfkit_tests::{Running, eventually};

    // The solution and its child share a lock, which is free again only when both have gone.
    let main = r#"fn main() {
        let path = std::env::var("LOCK").unwrap();
        let lock = std::fs::File::open(&path).unwrap();
        lock.lock_shared().unwrap();
        if std::env::args().len() == 1 {
            std::process::Command::new(std::env::current_exe().unwrap()).arg("child").status().unwrap();
        }
        std::fs::write(path + ".held", "").unwrap();
        loop { std::thread::park() }
    }"#;
    let scratch = Scratch::with_package("time-limit-ms = 600000", main);
    for ending in ["interrupt", "kill"] {
        let lock = scratch.path(ending);
        scratch.write(ending, "");
        let mut command = scratch.command(cfkit());
        command.arg("test").env("LOCK", &lock);
        let mut test = Running::start(command);
        test.wait_until("the solution starts", || lock.with_extension("held").exists());
        if ending == "interrupt" {
            test.interrupt();
            test.exits(130);
        } else {
            drop(test);
        }
        eventually("the solution and its child end", || File::open(&lock).unwrap().try_lock().is_ok());
    }
}
