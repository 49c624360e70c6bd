//! Checkers, interactors and relays.

use cfkit_judge::Checker;

use super::*;

fn helper(title: &str, role: &str) -> Program {
    Program { title: title.to_owned(), arguments: vec![role.into()], ..Program::of_executable(&PUPPET) }
}

fn with_checker(rules: Rules) -> Rules {
    Rules { checker: Checker::Program(helper("the checker", "check")), ..rules }
}

pub fn with_interactor(rules: Rules) -> Rules {
    Rules { interactor: Some(helper("the interactor", "interact")), ..rules }
}

fn with_relay(rules: Rules) -> Rules {
    Rules { relay: Some(helper("the relay", "check")), ..rules }
}

fn transcript(judgement: &Judgement) -> Vec<String> {
    judgement.excerpts(b"", None).into_iter().find(|excerpt| excerpt.title == "transcript").unwrap().lines
}

#[test]
fn a_checker_speaks_through_its_exit_code() {
    let problem = Problem::new(with_checker(no_hurry()));
    problem.gives("say anything | exit 0", Accepted);
    problem.gives("say ok | exit 2", WrongAnswer);
    assert_eq!(problem.gives("say mine | show-files; exit 1", WrongAnswer).reason, r#"["mine\n", "ok\n"]"#);
    problem.gives("exit 1 | exit 0", RuntimeError);
}

#[test]
fn with_no_answer_a_checker_can_reject_but_not_accept() {
    let problem = Problem::new(with_checker(no_hurry()));
    let verdict = |script: &str| problem.judge.run(script.as_bytes(), None).unwrap().verdict;
    assert_eq!([verdict("say a | exit 0"), verdict("say a | exit 1")], [Unjudged, WrongAnswer]);
    // testlib reads the answer first, and that is the wrong output too.
    assert_eq!(verdict("say a | exit 3"), WrongAnswer);
}

#[test]
fn points_are_no_verdict() {
    for with_helper in [with_checker, with_interactor] {
        let judgement = Problem::new(with_helper(no_hurry())).gives(" | complain points 0.5; exit 7", Unjudged);
        assert_says(&judgement.reason, "points 0.5");
    }
}

#[test]
fn an_interpreter_that_cannot_find_its_script_rejects_nothing() {
    let checker = Program { missing_files: vec!["check.pl".into()], ..helper("the checker", "check") };
    let problem = Problem::new(Rules { checker: Checker::Program(checker), ..no_hurry() });
    let error = problem.run("say ok | complain Cannot open script check.pl; exit 2").unwrap_err();
    assert_says(&error.message, "there is no check.pl");
    problem.gives("say ok | complain off by more than 1e-6; exit 2", WrongAnswer);
}

#[test]
fn a_helper_that_fails_is_an_error_and_no_verdict() {
    for (rules, role) in [
        (with_checker(no_hurry()), "the checker"),
        (with_interactor(no_hurry()), "the interactor"),
        (with_relay(no_hurry()), "the relay"),
    ] {
        let problem = Problem::new(rules);
        let throws = "complain Exception in thread \"main\"; exit 1";
        for ending in ["exit 3", "exit 42", "abort", "panic oops", throws] {
            assert_says(&problem.run(&format!("say ok | {ending}")).unwrap_err().message, role);
        }
    }
}

#[test]
fn a_relay_makes_the_input_of_the_second_run() {
    let problem = Problem::new(with_relay(no_hurry()));
    problem.gives("say no | say say ok", Accepted);
    problem.gives("say ok | say say no", WrongAnswer);
    assert_says(&problem.gives("say ok | say exit 1", RuntimeError).reason, "(in the second run)");
    assert_says(&problem.gives("exit 1 | say say ok", RuntimeError).reason, "(in the first run)");
    assert_eq!(problem.gives("say ok | complain too long; exit 1", WrongAnswer).reason, "too long (in the first run)");
}

#[test]
fn a_conversation_is_judged_and_recorded() {
    let problem = Problem::new(with_interactor(no_hurry()));
    let judgement = problem.gives("say ? 1; read; say ! 2 | expect ? 1; say less; expect ! 2", Accepted);
    let lines = transcript(&judgement);
    assert_eq!(lines[1..], ["solution:   ? 1", "interactor: less", "solution:   ! 2"]);
    problem.gives("say ! 3 | expect ! 2", WrongAnswer);
    problem.gives(" | expect ! 2", WrongAnswer);
    let lines = transcript(&problem.gives("ask 5000 | answer 5000", Accepted));
    assert_eq!((lines.len(), &lines[0][..]), (8, "… 9994 more lines"));
}

#[test]
fn a_deadlock_times_out() {
    let problem = Problem::new(with_interactor(hurry()));
    assert_says(&problem.gives("mumble ? 1; read | read; say less", TimeLimit).reason, "both sides were waiting");
}

#[test]
fn a_conversation_keeps_to_the_limits() {
    Problem::new(with_interactor(hurry())).gives("ask 1000000000 | answer 1000000000", TimeLimit);
    Problem::new(with_interactor(hurry())).gives("spin 600000 | exit 0", TimeLimit);
    let problem = Problem::new(with_interactor(megabytes(32)));
    problem.gives("flood 1000000 | exit 0", OutputLimit);
    problem.gives("touch 33; say a | expect a", MemoryLimit);
}

#[test]
#[cfg(target_os = "linux")] // Only Linux tells how long a process waited for a core.
fn the_time_of_an_interactor_is_not_charged() {
    let started = Instant::now();
    let charged = Problem::new(with_interactor(no_hurry())).gives("read | spin 1000; say go", Accepted).time;
    assert!(charged < started.elapsed() * 3 / 4, "{charged:?} of {:?}", started.elapsed());
}

#[test]
fn the_verdict_does_not_depend_on_which_side_exits_first() {
    // Where there is no telling that an interactor waits for input, a crash costs one time limit.
    let problem = Problem::new(with_interactor(Rules { time_limit: Duration::from_secs(10), ..no_hurry() }));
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
    let problem = Problem::new(with_interactor(no_hurry()));
    problem.gives("| report ok", Accepted);
    problem.gives("| report no", WrongAnswer);
    assert_eq!(problem.judge.run(b"| report no", None).unwrap().verdict, Accepted);
}
