//! The judge against a puppet that misbehaves on request.

mod helpers;

use std::fs::File;
use std::hint::black_box;
use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::time::{Duration, Instant};
use std::{env, thread};

use cfkit_judge::Verdict::{self, *};
use cfkit_judge::{Endings, Error, Judge, Judgement, Program, Rules, with_judges_stack};
use tempfile::TempDir;

static PUPPET: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = path::absolute(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()));
    rustc.args(["--edition=2024", "-Copt-level=1", "tests/limits/puppet.rs", "--out-dir"]).arg(folder.join("built"));
    assert!(rustc.status().unwrap().success());
    with_judges_stack(&folder.join("built/puppet").with_extension(env::consts::EXE_EXTENSION), &folder).unwrap()
});

/// With ample time, for the tests in which time is not the point.
fn no_hurry() -> Rules {
    Rules { time_limit: Duration::from_secs(60), ..Rules::default() }
}

fn hurry() -> Rules {
    Rules { time_limit: Duration::from_millis(300), ..Rules::default() }
}

fn megabytes(memory_limit_mb: u64) -> Rules {
    Rules { memory_limit_mb, ..no_hurry() }
}

fn scratch() -> TempDir {
    TempDir::with_prefix("é problem ").unwrap()
}

struct Problem {
    judge: Judge,
}

impl Problem {
    fn new(rules: Rules) -> Self {
        Self { judge: Judge::new(rules, Program::of_executable(&PUPPET), scratch()) }
    }

    /// The expected output is `ok`.
    fn run(&self, script: &str) -> Result<Judgement, Error> {
        self.judge.run(format!("{script}\n").as_bytes(), Some(b"ok\n"))
    }

    #[track_caller]
    fn gives(&self, script: &str, verdict: Verdict) -> Judgement {
        let judgement = self.run(script).unwrap();
        assert_eq!(judgement.verdict, verdict, "{script:.80}: {}", judgement.reason);
        judgement
    }
}

#[track_caller]
fn assert_says(text: &str, part: &str) {
    assert!(text.contains(part), "{text:?} lacks {part:?}");
}

#[test]
fn an_answer_is_right_wrong_or_not_judged() {
    let problem = Problem::new(no_hurry());
    problem.gives("say ok", Accepted);
    problem.gives("say no", WrongAnswer);
    problem.gives("", WrongAnswer);
    assert_says(&problem.gives("garble", WrongAnswer).reason, r"found `\xff\xfe\x80`");
    assert_eq!(problem.judge.run(b"say ok\n", None).unwrap().verdict, Unjudged);
}

#[test]
fn a_crash_is_a_runtime_error_even_after_the_right_answer() {
    let problem = Problem::new(no_hurry());
    assert_eq!(problem.gives("say ok; exit 3", RuntimeError).reason, "exit code 3");
    problem.gives("say ok; abort", RuntimeError);
    let reason = problem.gives("say ok; panic oops", RuntimeError).reason;
    assert!(reason.contains("puppet.rs:") && reason.ends_with("oops"), "{reason}");
}

#[test]
fn spinning_and_sleeping_both_time_out() {
    let problem = Problem::new(hurry());
    problem.gives("say ok; spin 600000", TimeLimit);
    assert_says(&problem.gives("say ok; sleep 600000", TimeLimit).reason, "asleep");
}

#[test]
fn a_run_that_ends_just_past_the_limit_is_not_accepted() {
    // It may well end by itself before we look.
    Problem::new(hurry()).gives("burn 303; say ok", TimeLimit);
}

#[test]
#[cfg(target_os = "linux")] // Only Linux tells how long a process waited for a core.
fn waiting_for_a_core_is_not_charged() {
    let problem = Problem::new(no_hurry());
    let runs = 8 * thread::available_parallelism().unwrap().get().min(16);
    // Each has a core for at most an eighth of its life, and for less if the machine is busy.
    let run = || {
        let started = Instant::now();
        let charged = problem.gives("spin 1000; say ok", Accepted).time;
        assert!(charged < started.elapsed() * 3 / 4, "{charged:?} of {:?}", started.elapsed());
    };
    thread::scope(|scope| (0..runs).for_each(|_| drop(scope.spawn(run))));
}

#[test]
fn memory_counts_when_it_is_touched_however_briefly() {
    let problem = Problem::new(megabytes(64));
    let used = problem.gives("touch 30; say ok", Accepted).memory >> 20;
    assert!((30..50).contains(&used), "{used} MB");
    problem.gives("touch 65; say ok", MemoryLimit);
    problem.gives("leak 3000; say ok", MemoryLimit);
    problem.gives("reserve 1000; say ok", Accepted);
}

#[test]
fn the_memory_of_the_judge_is_not_charged() {
    let _ballast = black_box(vec![1u8; 200 << 20]);
    let problem = Problem::new(megabytes(32));
    assert!(problem.gives("say ok", Accepted).memory < 20 << 20);
    let rough = Problem { judge: problem.judge.with_rough_memory() };
    rough.gives("say ok", Accepted);
    rough.gives("touch 33; say ok", MemoryLimit);
}

#[test]
fn the_stack_is_256_megabytes() {
    let problem = Problem::new(megabytes(1024));
    problem.gives("recurse 230; say ok", Accepted);
    assert_says(&problem.gives("recurse 270; say ok", RuntimeError).reason, "stack overflow");
}

#[test]
fn megabytes_on_any_stream_do_not_stall() {
    let (problem, text) = (Problem::new(no_hurry()), "0123456789\n".repeat(2_000_000));
    let echoed = problem.judge.run(format!("echo\n{text}").as_bytes(), Some(text.as_bytes())).unwrap();
    assert_eq!(echoed.verdict, Accepted);
    problem.gives(&format!("say ok\n{text}"), Accepted);
    assert!(problem.gives("flood-stderr 200; say ok", Accepted).stderr.len() < 1 << 20);
    assert_says(&problem.gives("flood-stderr 20; panic at last", RuntimeError).reason, "at last");
}

#[test]
fn endless_output_is_cut_off_and_not_kept() {
    assert!(Problem::new(no_hurry()).gives("flood 1000000", OutputLimit).output.len() < 1 << 20);
    let to_file = Rules { output_file: Some("output.txt".into()), ..no_hurry() };
    Problem::new(to_file).gives("flood-file 1000000", OutputLimit);
}

#[test]
fn the_first_of_mle_ole_tle_and_re_wins() {
    let problem = Problem::new(megabytes(32));
    problem.gives("touch 33; flood 65; exit 1", MemoryLimit);
    problem.gives("flood 65; exit 1", OutputLimit);
    Problem::new(hurry()).gives("burn 303; exit 1", TimeLimit);
}

#[test]
fn no_child_outlives_its_run() {
    let runaway = if cfg!(target_os = "macos") { "child" } else { "runaway" };
    // We stop the first run, and the second ends by itself.
    for (child, ending, verdict) in [(runaway, "flood 65; sleep 600000", OutputLimit), ("child", "say ok", Accepted)] {
        let exact = Problem::new(no_hurry());
        for problem in [Problem { judge: exact.judge.with_rough_memory() }, exact] {
            let folder = scratch();
            let lock = folder.path().join("lock");
            problem.gives(&format!("{child} {}; {ending}", lock.display()), verdict);
            let (lock, since) = (File::open(lock).unwrap(), Instant::now());
            while lock.try_lock().is_err() {
                assert!(since.elapsed() < Duration::from_secs(30), "the child still runs");
                thread::sleep(Duration::from_millis(10));
            }
        }
    }
}

#[test]
fn named_files_live_in_a_new_folder_for_each_run() {
    let (input_file, output_file) = (Some("input.txt".into()), Some("output.txt".into()));
    let problem = Problem::new(Rules { input_file, output_file, ..no_hurry() });
    problem.gives("say noise; write ok", Accepted);
    assert_eq!(problem.gives("say ok", WrongAnswer).reason, "wrote no output.txt");
    problem.gives("read; write ok", RuntimeError);
    assert!(!PUPPET.with_file_name("output.txt").exists() && !Path::new("output.txt").exists());
}

#[test]
fn crlf_reaches_the_solution_from_a_file_and_from_an_interactor() {
    let with_interactor = helpers::with_interactor(no_hurry());
    for (rules, script) in [(no_hurry(), "expect-crlf; say ok\nline"), (with_interactor, "expect-crlf | say line")] {
        let problem = Problem::new(rules);
        problem.gives(script, RuntimeError);
        Problem { judge: Judge { endings: Endings::Crlf, ..problem.judge } }.gives(script, Accepted);
    }
}

#[test]
fn on_request_all_of_stderr_is_kept() {
    let problem = Problem::new(no_hurry());
    let problem = Problem { judge: Judge { keeps_all: true, ..problem.judge } };
    assert_eq!(problem.gives("flood-stderr 2; say ok", Accepted).stderr.len(), 2 << 20);
}

#[test]
fn a_missing_solution_is_an_error_and_no_verdict() {
    let judge = Judge::new(no_hurry(), Program::of_executable(&PUPPET.with_file_name("absent")), scratch());
    assert_says(&judge.run(b"", None).unwrap_err().message, "absent");
}
