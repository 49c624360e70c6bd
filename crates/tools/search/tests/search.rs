//! Whole searches, with real programs and budgets of counts.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use cfkit_judge::{Judge, Program, Rules, Verdict};
use cfkit_search::{
    Budget, Case, Coverage, Failure, Fault, Finding, FullSize, Generator, Inputs, Large, Plan, Progress, Recipe,
    Standing, Summary, search,
};
use cfkit_spec::Spec;

const ARRAY: &str = "n:1..1000; a[n]:1..1e9";

static PROGRAMS: LazyLock<PathBuf> = LazyLock::new(|| {
    let name = format!("search-programs{}", std::env::consts::EXE_SUFFIX);
    let executable = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/programs.rs");
    assert!(Command::new("rustc").args(["--edition=2024", source, "-o"]).arg(&executable).status().unwrap().success());
    executable
});

fn program(name: &str) -> Program {
    Program { title: name.to_owned(), arguments: vec![name.into()], ..Program::of_executable(&PROGRAMS) }
}

fn judge(solution: &str) -> Judge {
    let rules = Rules { time_limit: Duration::from_secs(60), ..Rules::default() };
    Judge::new(rules, program(solution), tempfile::tempdir().unwrap())
}

fn spec(text: &str) -> Arc<Spec> {
    Arc::new(Spec::parse(text).unwrap())
}

fn of_spec(text: &str) -> Inputs<'static> {
    with_hints(text, &[], &[])
}

fn with_hints(text: &str, samples: &[&str], constants: &[i128]) -> Inputs<'static> {
    let samples = samples.iter().map(|&sample| sample.into()).collect();
    Inputs::Spec { spec: spec(text), name: "spec.txt".to_owned(), samples, constants: constants.to_vec() }
}

fn plan<'a>(solution: &str, brute: &str, inputs: Inputs<'a>, cases: u64) -> Plan<'a> {
    Plan { judge: judge(solution), inputs, brute: Some(program(brute)), seed: 1, budget: Budget::Cases(cases), jobs: 2 }
}

fn run(plan: &Plan) -> (Option<Finding>, Coverage) {
    let progress = Progress::default();
    (search(plan, &progress), progress.coverage())
}

fn failure(plan: &Plan) -> Failure {
    run(plan).0.expect("a finding").result.unwrap()
}

fn fault(plan: &Plan) -> Fault {
    run(plan).0.expect("a finding").result.err().expect("a fault")
}

fn passed(plan: &Plan) -> Coverage {
    let (finding, coverage) = run(plan);
    assert!(finding.is_none());
    coverage
}

fn input(failure: &Failure) -> &str {
    str::from_utf8(&failure.trial.case.input).unwrap()
}

/// Gives these inputs in turn.
struct Listed(&'static [&'static str]);

impl Generator for Listed {
    fn make(&self, recipe: &Recipe, _: bool) -> Result<Case, Fault> {
        let Recipe::Fresh { run, .. } = recipe else { unreachable!() };
        Ok(Case::new(self.0[*run as usize % self.0.len()].into(), None))
    }
}

fn listed(inputs: &'static [&'static str]) -> Inputs<'static> {
    Inputs::Generators { generators: vec![Box::new(Listed(inputs))], spec: Some(spec(ARRAY)) }
}

#[test]
fn a_right_solution_is_compared_on_every_case() {
    let coverage = passed(&plan("right", "right", of_spec(ARRAY), 150));
    assert_eq!((coverage.cases, coverage.compared, coverage.declined), (150, 150, 0));
    assert!(coverage.shortfall().is_none() && coverage.beyond_brute_force.is_empty());
}

#[test]
fn the_failure_is_the_same_for_any_number_of_jobs() {
    let found = [1, 4].map(|jobs| {
        let finding = run(&Plan { jobs, ..plan("wrong at 5", "right", of_spec("n,m:1..1e9"), 500) }).0.unwrap();
        let failure = finding.result.unwrap();
        assert_eq!((input(&failure), failure.trial.case.expected.as_deref()), ("1 5\n", Some(&b"6\n"[..])));
        (finding.cases, failure.first_bytes)
    });
    assert!(found[0] == found[1] && found[0].0 > 1, "{found:?}");
}

#[test]
fn a_crash_counts_where_the_brute_force_has_no_answer() {
    let failure = failure(&plan("crashes over 1000", "crashes over 1000", of_spec("n:1..1e9"), 100));
    assert_eq!((input(&failure), failure.trial.judgement.verdict), ("1001\n", Verdict::RuntimeError));
}

#[test]
fn an_input_that_the_brute_force_declines_blames_nobody() {
    let coverage = passed(&plan("crashes over 1000", "declines over 1000", of_spec("n:1..1e9"), 60));
    assert!(coverage.declined > 5 && coverage.cases + coverage.declined == 60);

    // The brute force is soon no longer asked for large values, but is asked again after the failure.
    let brute = "declines over 1000, crashes if the first is over 1000";
    let inputs = || of_spec("n:(1..9|1001..1e9) m:1..9");
    assert!(passed(&plan("crashes over 1000", brute, inputs(), 200)).declined > 5);
}

#[test]
fn a_declined_packed_input_falls_back_to_one_test() {
    let coverage = passed(&plan("right", "declines 4", of_spec("tests:1..1000; x:1..9"), 80));
    assert!(coverage.compared >= 60 && coverage.compared + coverage.declined == 80, "{}", coverage.compared);
}

#[test]
fn a_search_that_compared_too_little_is_no_pass() {
    let inputs = with_hints(ARRAY, &["1\n5\n"], &[]);
    let shortfall = passed(&plan("wrong at 5", "declines all but 1", inputs, 100)).shortfall().unwrap();
    assert!(shortfall.message.starts_with("too little was tested: only "), "{shortfall}");
}

#[test]
fn a_changed_sample_keeps_the_form_of_a_word() {
    let inputs = with_hints("s[7]:[0-9:]", &["1:45:10\n"], &[]);
    assert_eq!(input(&failure(&plan("wrong after 0:", "declines all but times", inputs, 300))), "0:00:00\n");
}

/// Only larger cases, until one fails.
const LARGER: Budget = Budget::Time { small: Duration::ZERO, larger: Duration::from_secs(600) };

#[test]
fn larger_cases_are_compared() {
    let inputs = of_spec("n:1..1000; a[n]:0");
    let failure = failure(&Plan { budget: LARGER, ..plan("wrong from 300 numbers", "right", inputs, 0) });
    assert!(input(&failure).starts_with("299\n0 0 "));
}

#[test]
fn a_constant_of_the_solution_is_tried_beside_a_field_that_the_brute_force_limits() {
    let inputs = with_hints("n:1..1e18 d:1..1e9", &[], &[54320]);
    let plan = plan("wrong at 54321", "crashes if the first is over 1000", inputs, 0);
    assert_eq!(input(&failure(&Plan { budget: LARGER, ..plan })), "1 54321\n");
}

#[test]
fn the_coverage_names_the_field_that_the_brute_force_cannot_take() {
    let coverage = passed(&plan("right", "crashes if the first is over 1000", of_spec("n:1..1e18 d:1..1e9"), 100));
    let [note] = &coverage.beyond_brute_force[..] else { panic!("{:?}", coverage.beyond_brute_force) };
    assert!(note.starts_with("inputs with n over "), "{note}");
    assert!(coverage.cases == 100 && coverage.shortfall().is_none());
}

#[test]
fn a_fault_of_the_spec_the_generator_or_the_brute_force_is_not_the_solutions() {
    let refusal = fault(&plan("right", "right", of_spec("n:5..1"), 9)).error;
    assert_eq!(refusal.message, "spec.txt, line 1: found no input with a value for `n` in 5..1");

    let invalid = fault(&plan("wrong at 5", "right", listed(&["1\n1\n", "2\n5\n"]), 9));
    let message = "the generator made an input that the spec rejects: line 2: the input ends before `a[2]`";
    assert_eq!((&*invalid.error.message, invalid.input.as_deref()), (message, Some(&b"2\n5\n"[..])));

    let crash = fault(&plan("right", "crashes over 1000", listed(&["1\n2000\n"]), 9));
    assert!(crash.error.message.starts_with("crashes over 1000 failed"), "{}", crash.error);
}

#[test]
fn a_generators_failure_is_shrunk_by_the_spec() {
    let failure = failure(&plan("wrong at 5", "right", listed(&["1\n1\n", "3\n9 5 7\n"]), 9));
    assert_eq!((input(&failure), failure.first_bytes, failure.is_repeatable), ("1\n5\n", 8, true));
}

#[test]
fn a_given_case_is_judged_by_its_own_answer_or_by_the_brute_force() {
    let given = |text: &str, answer: Option<&str>| Inputs::Given {
        case: Case::new(text.into(), answer.map(Vec::from)),
        spec: spec(ARRAY),
    };
    assert_eq!(input(&failure(&plan("wrong at 5", "right", given("2\n7 5\n", None), 0))), "1\n5\n");
    assert_eq!(passed(&plan("wrong at 5", "right", given("2\n7 6\n", None), 0)).compared, 1);
    let without_brute = Plan { brute: None, ..plan("wrong at 5", "right", given("2\n7 5\n", Some("14\n")), 0) };
    assert_eq!(input(&failure(&without_brute)), "2\n7 5\n");
}

/// With how many inputs were ruled out.
fn at_full_size(solution: &str, brute: &str, limits: &str, inputs: &[&str]) -> (Summary, usize) {
    let (timed, brute, spec) = (&judge(solution), program(brute), spec(limits));
    let runner =
        FullSize { timed, checked: None, brute: Some(&brute), compares: true, spec: Some(&spec), time: Duration::MAX };
    let large = |input: &&str| Ok(Large { name: input.to_string(), case: Case::new(Vec::from(*input), None) });
    let mut invalid = 0;
    let ran = runner.run(inputs.iter().map(large), &mut |it| invalid += usize::from(it.standing == Standing::Invalid));
    (ran.unwrap(), invalid)
}

#[test]
fn at_full_size_only_an_allowed_input_blames_the_solution() {
    // The spec rejects the first, and the brute force the second. The third passes, twice.
    let inputs = ["5 5", "2 4 5", "2 1 1", "2 1 1", "2 5 1", "1 5"];
    let (summary, invalid) =
        at_full_size("wrong at 5, crashes over 1000", "declines 4", "n:1..2; a[n]:1..1e9", &inputs);
    assert_eq!((summary.inputs, summary.compared, invalid), (5, 1, 2));
    assert_eq!(summary.failure.unwrap().name, "2 5 1");

    let crash = |brute, limits| {
        at_full_size("crashes over 1000", brute, limits, &["2000 4"]).0.failure.map(|tried| tried.standing)
    };
    assert!(crash("declines 4", "n:1..1e9 m:1..9").is_none());
    assert!(crash("declines over 1000", "n:(1..9|2000) 4").is_none());
    assert!(crash("declines all but 1", "n:1..1e9 m:2..9") == Some(Standing::Unclear));
}
