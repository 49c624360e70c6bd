//! `cfkit stress`, and the same comparisons under `cargo test`.

use std::fs;

use cfkit_tests::{PLANTED_BUGS, Run, Scratch, cargo_path};

const MAIN: &str = "p/src/main.rs";
const TEST: &str = "p/tests/stress.rs";
const RIGHT: &str = "let best = *a.iter().max().unwrap();";
const BRUTE: &str = "(0..).find(|best| list.0.iter().all(|number| number <= best)).unwrap()";
const GENERATOR: &str = "List((0..rng.random_range(1..=8)).map(|_| rng.random_range(1..=100)).collect())";

/// The many-test problem, with another way to find `best`.
fn with_bug(code: &str) -> Scratch {
    let scratch = Scratch::with_many_tests();
    scratch.edit(MAIN, RIGHT, code);
    scratch
}

fn stress(scratch: &Scratch, arguments: &str) -> Run {
    scratch.cfkit(&Vec::from_iter(["stress"].into_iter().chain(arguments.split_whitespace())))
}

#[test]
fn a_failure_is_shrunk_shown_saved_and_replayed() {
    let scratch = with_bug("let best = a[0];");
    scratch.write("p/samples/stress-1.out", "mine");
    let report = stress(&scratch, "--seed 1").exits(1).says("WA").says("stress-2.in");
    report.says("input:\n  1\n  2\n  1 2\nexpected:\n> 2\noutput:\n> 1\n");
    let files = ["stress-1.out", "stress-2.in", "stress-2.out"].map(|name| scratch.read(format!("p/samples/{name}")));
    assert_eq!(files, ["mine", "1\n2\n1 2\n", "2\n"]);
    scratch.cfkit(&["test"]).exits(1).says("stress-2  WA");

    scratch.edit(MAIN, "let best = a[0];", RIGHT);
    scratch.cfkit(&["test"]).exits(0);
    stress(&scratch, "--cases 10").exits(0).says("10 cases (427 tests)").never_says("warning");
}

#[test]
fn the_first_failure_is_the_same_for_any_jobs_and_the_printed_command_repeats_it() {
    let scratch = with_bug("let best = if a[0] == 50 && n == 3 { 0 } else { *a.iter().max().unwrap() };");
    scratch.edit(TEST, ".tests_per_run(100).against(brute);", ".tests_per_run(1).against(brute);");
    let second = "#[test]\nfn second() { problem!().stress(generate).tests_per_run(3).against(brute) }";
    scratch.write(TEST, scratch.read(TEST) + second);
    let first = stress(&scratch, "--seed 4 --cases 100000 --jobs 1").exits(1).stdout;
    let repeat = first.lines().find_map(|line| line.strip_prefix("repeat: cfkit stress")).unwrap();
    assert!(repeat.rsplit(' ').next().unwrap().parse::<u32>().unwrap() > 20, "too early to show much: {first}");
    assert_eq!(stress(&scratch, "--seed 4 --cases 100000 --jobs 7").exits(1).stdout, first);
    assert_eq!(stress(&scratch, repeat).exits(1).stdout, first);
    assert_eq!(scratch.list("p/samples"), ["origins.toml", "stress-1.in", "stress-1.out"]);
}

#[test]
fn state_left_over_from_an_earlier_test_shrinks_to_two_tests() {
    let scratch = with_bug("best = best.max(*a.iter().max().unwrap());");
    scratch.edit(MAIN, "let mut answers", "let mut best = 0;\nlet mut answers");
    stress(&scratch, "--seed 1").exits(1);
    assert_eq!(scratch.read("p/samples/stress-1.in"), "2\n1\n2\n1\n1\n");
}

#[test]
#[ignore = "slow: it builds and shrinks five solutions"]
fn planted_bugs_in_1379f2_shrink_to_three_queries() {
    let scratch = Scratch::with_problem("cf1379f2");
    let solution = scratch.read(MAIN);
    for [name, right, wrong] in PLANTED_BUGS {
        scratch.write(MAIN, &solution);
        scratch.edit(MAIN, right, wrong);
        fs::remove_dir_all(scratch.path("p/samples")).unwrap();
        let report = stress(&scratch, "--seed 1 --cases 10000").exits(1);
        assert!(scratch.read("p/samples/stress-1.in").lines().count() <= 4, "{name}: {report}");
    }
}

#[test]
fn without_a_brute_force_crashes_and_hangs_are_found() {
    let scratch = Scratch::with_many_tests();
    scratch.edit(TEST, ".against(brute)", ".without_brute_force()");
    stress(&scratch, "--cases 5").exits(0).says("no answers were compared");

    scratch.edit(MAIN, RIGHT, "let best = 100 / (a[0] % 50);");
    stress(&scratch, "--seed 1").exits(1).says("RE").says("main.rs:8:");
    scratch.edit(MAIN, "100 / (a[0] % 50);", "a[0]; while a.len() > 2 { std::thread::park() }");
    scratch.write("p/Cargo.toml", scratch.read("p/Cargo.toml") + "time-limit-ms = 500\n");
    stress(&scratch, "--seed 1").exits(1).says("TLE");
    assert_eq!(scratch.list("p/samples"), ["origins.toml", "stress-1.in", "stress-2.in"]);
    assert_eq!([1, 2].map(|n| scratch.read(format!("p/samples/stress-{n}.in"))), ["1\n1\n50\n", "1\n3\n1 1 1\n"]);
}

#[test]
fn without_a_brute_force_a_checker_still_rejects() {
    let scratch = Scratch::with_problem("cf445a");
    fs::remove_file(scratch.path("p/brute.rs")).unwrap();
    scratch.write(MAIN, scratch.read("p/tests/wrong/greedy.rs"));
    fs::remove_dir_all(scratch.path("p/tests")).unwrap();
    stress(&scratch, "--seed 1 --cases 10000").exits(1).says("the same colour");
    scratch.cfkit(&["test"]).exits(1).says("stress-1  WA");
}

#[test]
fn an_interactor_judges_generated_inputs() {
    let scratch = Scratch::with_many_tests();
    // Ignored, as in a new problem: that hides a comparison only when there are others.
    scratch.edit(TEST, "#[test]", "#[test]\n#[ignore]");
    scratch.edit(TEST, ".tests_per_run(100).against(brute)", ".without_brute_force()");
    scratch.write("p/Cargo.toml", scratch.read("p/Cargo.toml") + "interactor = 'interact.rs'\n");
    scratch.add(
        r#"
-- p/interact.rs
fn main() {
    let input = std::fs::read_to_string(std::env::args().nth(1).unwrap()).unwrap();
    let secret = input.split_whitespace().nth(1).unwrap();
    println!("{secret}");
    std::process::exit(if std::io::stdin().lines().next().unwrap().unwrap() == secret { 0 } else { 1 })
}
-- p/src/main.rs
fn main() {
    proconio::input_interactive! { secret: u32 }
    println!("{}", secret.min(76));
}
"#,
    );
    stress(&scratch, "--seed 1").exits(1).says("interactor: 77\n  solution:   76");
    scratch.edit(MAIN, ".min(76)", "");
    scratch.cfkit(&["test"]).exits(0).says("stress-1  AC");
    stress(&scratch, "--cases 50").exits(0).never_says("no answers were compared");
}

#[test]
fn a_brute_force_may_use_the_files_of_the_problem_or_the_standard_streams() {
    let scratch = Scratch::with_many_tests();
    scratch.write("p/Cargo.toml", scratch.read("p/Cargo.toml") + "input-file = 'in'\noutput-file = 'out'\n");
    let with_files = r#"fn main() { std::fs::copy("in", "out").unwrap(); }"#;
    scratch.write(MAIN, with_files);
    scratch.write("p/files.rs", with_files);
    scratch
        .write("p/streams.rs", "fn main() { std::io::copy(&mut std::io::stdin(), &mut std::io::stdout()).unwrap(); }");
    stress(&scratch, "--cases 20 --brute files.rs").exits(0).never_says("no answers were compared");
    stress(&scratch, "--cases 20 --brute streams.rs").exits(0);
}

#[test]
fn only_the_comparisons_run_and_they_share_the_cases() {
    let scratch = Scratch::with_many_tests();
    let others = r#"
        fn never(_: &List) -> u32 { std::process::exit(1) }
        #[test] fn samples() { problem!().samples(); problem!().case("1 1 1", "2") }
        #[test] fn large() { problem!().full_size(generate).against(never) }
        #[test] fn wrong() { problem!().with_solution("absent.rs").stress(generate).against(never) }
        #[test] fn caught() { problem!().stress(generate).is_caught_by(never) }
        #[test] #[ignore] fn put_aside() { problem!().stress(generate).against(never) }
        #[test] fn twice() {
            problem!().samples();
            problem!().stress(generate).tests_per_run(1).against(|list| { print!("noise"); brute(list) });
            problem!().stress(generate).tests_per_run(2).against(brute);
        }"#;
    scratch.write(TEST, scratch.read(TEST) + others);
    // Three runs of each comparison: 1 + 2 + 4 tests, 1 + 1 + 1, and 1 + 2 + 2.
    stress(&scratch, "--cases 9")
        .exits(0)
        .says("9 cases (15 tests)")
        .says("`wrong` was skipped, as it tests absent.rs");
}

#[test]
#[ignore = "slow: it builds eight tests, and waits for one that hangs"]
fn a_generator_or_brute_force_that_fails_is_blamed() {
    let scratch = Scratch::with_many_tests();
    let test = scratch.read(TEST);
    for (right, wrong, says) in [
        (BRUTE, "list.0[99]", &["the brute force failed: index out of bounds", "stress.rs:", "input:"][..]),
        (BRUTE, "std::process::abort()", &["the brute force failed: aborted", "input:"]),
        (BRUTE, "loop { std::thread::park() }", &["the brute force failed: it took over 10 s", "input:"]),
        (BRUTE, "todo!()", &["not written", "without_brute_force"]),
        (GENERATOR, "List(vec![rng.random_range(0..0)])", &["the generator failed"]),
        (GENERATOR, "loop { rng.next_u64(); }", &["the generator failed: it drew"]),
        (GENERATOR, "?", &["tests/stress.rs does not compile"]),
        ("problem!().stress(generate).tests_per_run(100).against(brute);", "", &["not written"]),
    ] {
        scratch.write(TEST, &test);
        scratch.edit(TEST, right, wrong);
        says.iter().fold(stress(&scratch, "").exits(2), |report, text| report.says(text));
    }
    assert_eq!(scratch.list("p/samples"), ["origins.toml"]);
    assert!(scratch.read("p/kept/input-1.in").starts_with("1\n"), "the input that broke the brute force is kept");

    scratch.write(TEST, test.replace(GENERATOR, "List(vec![1])").replace("run(100)", "run(1)"));
    stress(&scratch, "--cases 20").exits(0).says("keeps giving the same input");
}

#[test]
#[ignore = "takes 4 GB of memory"]
fn a_brute_force_that_eats_memory_is_stopped() {
    let scratch = Scratch::with_many_tests();
    scratch.edit(TEST, BRUTE, "let mut all = Vec::new(); loop { all.push(vec![list.0[0]; 1 << 24]) }");
    let report = stress(&scratch, "--jobs 1").exits(2).says("the brute force failed").says("kept:");
    // A busy machine may reach the time limit first. Either way it is stopped by 4 GB.
    let (before, _) = report.stderr.split_once(" MB of memory").unwrap();
    assert!(before.rsplit(' ').next().unwrap().parse::<u32>().unwrap() <= 4200, "{report}");
}

#[test]
fn a_comparison_that_is_not_written_gives_way_to_the_brute_force_file() {
    let scratch = with_bug("let best = a[0];");
    scratch.edit(TEST, BRUTE, "todo!()");
    scratch.write("p/brute.rs", scratch.read(MAIN).replace("let best = a[0];", RIGHT));
    scratch.write("p/samples/spec.txt", "tests:1..9; n:1..9; a[n]:500..600");
    stress(&scratch, "--seed 1").exits(1).says("input:\n  1\n  2\n  500 501\n");
}

#[test]
fn under_cargo_test_a_failure_is_shrunk_and_nothing_is_written() {
    let scratch = with_bug("let best = a[0];");
    scratch.cargo(&["test"]).exits(101).says("input:\n  1\n  2\n  1 2\n").says("stress.rs:");
    assert_eq!(scratch.list("p"), ["Cargo.toml", "src", "tests"]);
    scratch.edit(TEST, BRUTE, "todo!()");
    scratch.cargo(&["test"]).exits(101).says("not written");
}

#[test]
fn with_no_cfkit_to_call_a_test_fails_and_says_how_to_install_it() {
    let scratch = Scratch::with_many_tests();
    let tested = cfkit_tests::run(scratch.command(cargo_path()).arg("test").env("CFKIT", "no-such-cfkit"));
    tested.exits(101).says("cargo install");
}

const PROGRAMS: &str = r#"
-- p/gen.rs
use rand::{RngExt, SeedableRng, rngs::SmallRng};
fn main() {
    let [length, seed] = [1, 2].map(|at| std::env::args().nth(at).unwrap().parse().unwrap());
    let mut rng = SmallRng::seed_from_u64(seed);
    let n = rng.random_range(1..=length);
    print!("1\r\n{n}\r\n{}", (0..n).map(|_| format!("{} ", rng.random_range(1..10))).collect::<String>());
}
-- p/slow one.rs
fn main() {
    proconio::input! { t: usize, lists: [[u32]; t] }
    lists.iter().for_each(|list| println!("{}", list.iter().max().unwrap()));
}
"#;

#[test]
fn programs_serve_as_generator_and_brute_force() {
    let scratch = with_bug("let best = a[0];");
    scratch.add(PROGRAMS);
    stress(&scratch, "--gen absent.rs").exits(2).says("there is no absent.rs");
    stress(&scratch, "--gen gen.rs").exits(2).says("the generator `gen.rs` failed");
    scratch.cfkit(&["stress", "--brute", "slow one.rs", "--seed", "1"]).exits(1).says("input:\n  1\n  2\n  1 2\n");

    fs::remove_dir_all(scratch.path("p/tests")).unwrap();
    fs::remove_dir_all(scratch.path("p/samples")).unwrap();
    stress(&scratch, "").exits(2).says("--gen");
    let report = scratch.cfkit(&["stress", "--gen", "gen.rs 12", "--brute", "slow one.rs", "--seed", "1"]).exits(1);
    // The first failing input has a long list, and the further search finds a short one.
    let first: usize = report.stdout.split(" had ").nth(1).unwrap().split(')').next().unwrap().parse().unwrap();
    assert!(scratch.read("p/samples/stress-1.in").len() < first, "{report}");
    scratch.cfkit(&["stress", "--gen", "gen.rs 12", "--brute", "gen.rs"]).exits(2).says("the brute force `gen.rs`");
}

#[test]
fn ctrl_c_while_shrinking_keeps_the_best_so_far() {
    // The first run fails. The second, which can only come from shrinking, leaves a mark and hangs.
    let scratch = with_bug(
        "let mark = |n| std::fs::File::create_new(std::env::var(\"MARK\").unwrap() + n).is_ok();
        let best = if mark(\"1\") { a[0] + 100 } else { mark(\"2\"); loop { std::thread::park() } };",
    );
    let mut command = scratch.command(cfkit_tests::cfkit());
    command.args(["stress", "--seed", "1", "--jobs", "1"]).env("MARK", scratch.path("mark"));
    let mut stress = cfkit_tests::Running::start(command);
    stress.wait_until("shrinking starts", || scratch.path("mark2").exists());
    stress.interrupt();
    stress.exits(1);
    assert_eq!(scratch.list("p/samples"), ["origins.toml", "stress-1.in", "stress-1.out"]);
}
