//! Checkers and interactors.

use super::*;

const CHECKER: &str = "checker = 'PUPPET check'";
pub const INTERACTOR: &str = "interactor = 'PUPPET interact'";
/// Where there is no telling that an interactor waits for input, a crash costs one time limit.
const SOME_HURRY: &str = "time-limit-ms = 10000";

#[test]
fn a_checker_speaks_through_its_exit_code() {
    let problem = Problem::new(&[NO_HURRY, CHECKER]);
    problem.gives("say anything | exit 0", Accepted);
    problem.gives("say ok | exit 2", WrongAnswer);
    assert_eq!(problem.gives("say mine | show-files; exit 1", WrongAnswer).reason, r#"["mine\n", "ok\n"]"#);
    problem.gives("exit 1 | exit 0", RuntimeError);
}

#[test]
fn with_no_answer_a_checker_can_reject_but_not_accept() {
    let problem = Problem::new(&[NO_HURRY, CHECKER]);
    let verdict = |script: &str| problem.judge.run(script.as_bytes(), None).unwrap().verdict;
    assert_eq!([verdict("say a | exit 0"), verdict("say a | exit 1")], [Unjudged, WrongAnswer]);
    // testlib reads the answer first, and that is the wrong output too.
    assert_eq!(verdict("say a | exit 3"), WrongAnswer);
}

#[test]
fn points_are_no_verdict() {
    for setting in [CHECKER, INTERACTOR] {
        let judgement = Problem::new(&[NO_HURRY, setting]).gives(" | complain points 0.5; exit 7", Unjudged);
        assert_says(&judgement.reason, "points 0.5");
    }
}

#[cfg(unix)]
#[test]
fn an_interpreter_that_cannot_find_its_script_rejects_nothing() {
    let problem = Problem::new(&[NO_HURRY, "checker = 'sh interpreter check.pl 1e-6'"]);
    fs::write(problem.folder.path().join("interpreter"), "echo \"Cannot open script $1\" >&2; exit 2").unwrap();
    assert_says(&problem.run("say ok").unwrap_err().message, "there is no check.pl");
    fs::write(problem.folder.path().join("interpreter"), "echo \"off by more than $2\" >&2; exit 2").unwrap();
    problem.gives("say ok", WrongAnswer);
}

#[test]
fn a_helper_that_fails_is_an_error_and_no_verdict() {
    for (setting, role) in [(CHECKER, "the checker"), (INTERACTOR, "the interactor")] {
        let problem = Problem::new(&[NO_HURRY, setting]);
        let throws = "complain Exception in thread \"main\"; exit 1";
        for ending in ["exit 3", "exit 42", "abort", "panic oops", throws] {
            assert_says(&problem.run(&format!("say ok | {ending}")).unwrap_err().message, role);
        }
    }
}

#[test]
fn a_missing_helper_is_an_error() {
    for (setting, message) in [
        ("checker = 'yesno'", "there is no yesno"),
        ("checker = 'PUPPET check.py'", "there is no check.py"),
        ("interactor = 'interact.rs'", "there is no interact.rs"),
        ("interactive = true", "has no interactor"),
    ] {
        assert_says(&Problem::try_new(&[setting]).err().unwrap().message, message);
    }
}

#[test]
fn a_conversation_is_judged_and_recorded() {
    let problem = Problem::new(&[NO_HURRY, INTERACTOR]);
    let judgement = problem.gives("say ? 1; read; say ! 2 | expect ? 1; say less; expect ! 2", Accepted);
    let lines = judgement.transcript().unwrap().lines;
    assert_eq!(lines[1..], ["solution:   ? 1", "interactor: less", "solution:   ! 2"]);
    problem.gives("say ! 3 | expect ! 2", WrongAnswer);
    problem.gives(" | expect ! 2", WrongAnswer);
    let lines = problem.gives("ask 5000 | answer 5000", Accepted).transcript().unwrap().lines;
    assert_eq!((lines.len(), &lines[0][..]), (21, "… 9981 more lines"));
}

#[test]
fn a_deadlock_times_out_and_suggests_a_flush() {
    let problem = Problem::new(&[HURRY, INTERACTOR]);
    assert_says(&problem.gives("mumble ? 1; read | read; say less", TimeLimit).reason, "flush");
}

#[test]
fn a_conversation_keeps_to_the_limits() {
    Problem::new(&[HURRY, INTERACTOR]).gives("ask 1000000000 | answer 1000000000", TimeLimit);
    Problem::new(&[HURRY, INTERACTOR]).gives("spin 600000 | exit 0", TimeLimit);
    let problem = Problem::new(&[NO_HURRY, INTERACTOR, "memory-limit-mb = 32"]);
    problem.gives("flood 1000000 | exit 0", OutputLimit);
    problem.gives("touch 33; say a | expect a", MemoryLimit);
}

#[cfg(target_os = "linux")]
#[test]
fn the_time_of_an_interactor_is_not_charged() {
    let started = Instant::now();
    let charged = Problem::new(&[NO_HURRY, INTERACTOR]).gives("read | spin 1000; say go", Accepted).time;
    assert!(charged < started.elapsed() * 3 / 4, "{charged:?} of {:?}", started.elapsed());
}

#[test]
fn the_verdict_does_not_depend_on_which_side_exits_first() {
    let problem = Problem::new(&[SOME_HURRY, INTERACTOR]);
    for (script, verdict) in [
        ("say a; @1 | expect a; @2", Accepted),
        ("say b; @1; panic | @2; expect a", WrongAnswer),
        ("say b; @1; read; read | read; say -1; @2; exit 1", WrongAnswer),
        ("say b; @1; sleep 600000 | @2; expect a", WrongAnswer),
        ("say a; @1; panic | expect a; @2", RuntimeError),
        ("@1; panic | @2; expect a", RuntimeError),
        ("@1; panic | @2; say unheard; read", RuntimeError),
    ] {
        for (solution, interactor) in [("sleep 200", ""), ("", "sleep 200")] {
            problem.gives(&script.replace("@1", solution).replace("@2", interactor), verdict);
        }
    }
}

#[test]
fn the_output_file_of_an_interactor_goes_to_the_checker() {
    let problem = Problem::new(&[NO_HURRY, INTERACTOR]);
    problem.gives("| report ok", Accepted);
    problem.gives("| report no", WrongAnswer);
    assert_eq!(problem.judge.run(b"| report no", None).unwrap().verdict, Accepted);
}
