//! The judge against a puppet that misbehaves on request. To run this for another system, build `puppet.rs` for it and
//! name the executable in `CFKIT_PUPPET`.

mod helpers;

use std::fs::{self, File};
use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::{Duration, Instant};
use std::{env, thread};

use cfkit_judge::Verdict::{self, *};
use cfkit_judge::{Error, Judge, Judgement, Program};
use tempfile::TempDir;

/// Ample, for the tests in which time is not the point.
const NO_HURRY: &str = "time-limit-ms = 60000";
const HURRY: &str = "time-limit-ms = 300";

static PUPPET: LazyLock<PathBuf> = LazyLock::new(|| {
    env::var_os("CFKIT_PUPPET").map(PathBuf::from).unwrap_or_else(|| {
        let (package, tmp) = (Path::new(env!("CARGO_MANIFEST_DIR")), Path::new(env!("CARGO_TARGET_TMPDIR")));
        let puppet = Program::find("puppet", "tests/limits/puppet.rs", &[package], package, tmp.parent().unwrap());
        puppet.unwrap().executable().to_owned()
    })
});

struct Problem {
    judge: Judge,
    folder: TempDir,
}

impl Problem {
    /// `PUPPET` in the settings stands for the puppet's path.
    fn try_new(settings: &[&str]) -> Result<Self, Error> {
        let folder = TempDir::with_prefix("é problem ").unwrap();
        let settings = settings.join("\n").replace("PUPPET", &format!("\"{}\"", PUPPET.display()));
        fs::write(folder.path().join("Cargo.toml"), format!("[package.metadata.cfkit]\n{settings}")).unwrap();
        Ok(Self { judge: Judge::new(folder.path(), &PUPPET, &folder.path().join("target"))?, folder })
    }

    fn new(settings: &[&str]) -> Self {
        Self::try_new(settings).unwrap()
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
    let problem = Problem::new(&[NO_HURRY]);
    problem.gives("say ok", Accepted);
    problem.gives("say no", WrongAnswer);
    problem.gives("", WrongAnswer);
    assert_says(&problem.gives("garble", WrongAnswer).reason, r"found `\xff\xfe\x80`");
    assert_eq!(problem.judge.run(b"say ok\n", None).unwrap().verdict, Unjudged);
}

#[test]
fn a_crash_is_a_runtime_error_even_after_the_right_answer() {
    let problem = Problem::new(&[NO_HURRY]);
    assert_eq!(problem.gives("say ok; exit 3", RuntimeError).reason, "exit code 3");
    problem.gives("say ok; abort", RuntimeError);
    let reason = problem.gives("say ok; panic oops", RuntimeError).reason;
    assert!(reason.contains("puppet.rs:") && reason.ends_with("oops"), "{reason}");
}

#[test]
fn spinning_and_sleeping_both_time_out() {
    let problem = Problem::new(&[HURRY]);
    problem.gives("say ok; spin 600000", TimeLimit);
    assert_says(&problem.gives("say ok; sleep 600000", TimeLimit).reason, "asleep");
}

#[test]
fn a_run_that_ends_just_past_the_limit_is_not_accepted() {
    // It may well end by itself before we look.
    Problem::new(&[HURRY]).gives("burn 303; say ok", TimeLimit);
}

#[cfg(target_os = "linux")]
#[test]
fn waiting_for_a_core_is_not_charged() {
    let problem = Problem::new(&[NO_HURRY]);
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
    let problem = Problem::new(&[NO_HURRY, "memory-limit-mb = 64"]);
    let megabytes = problem.gives("touch 30; say ok", Accepted).memory >> 20;
    assert!((30..50).contains(&megabytes), "{megabytes} MB");
    problem.gives("touch 65; say ok", MemoryLimit);
    problem.gives("leak 3000; say ok", MemoryLimit);
    problem.gives("reserve 1000; say ok", Accepted);
}

#[test]
fn the_memory_of_the_judge_is_not_charged() {
    let _ballast = black_box(vec![1u8; 200 << 20]);
    let problem = Problem::new(&[NO_HURRY, "memory-limit-mb = 32"]);
    assert!(problem.gives("say ok", Accepted).memory < 20 << 20);
    let screen = |input: &[u8]| problem.judge.screen(input, Some(b"ok"), Duration::from_secs(60)).unwrap().verdict;
    assert_eq!([screen(b"say ok\n"), screen(b"touch 33; say ok\n")], [Accepted, MemoryLimit]);
}

#[test]
fn the_stack_is_256_megabytes() {
    let problem = Problem::new(&[NO_HURRY, "memory-limit-mb = 1024"]);
    problem.gives("recurse 230; say ok", Accepted);
    assert_says(&problem.gives("recurse 270; say ok", RuntimeError).reason, "stack overflow");
}

#[test]
fn megabytes_on_any_stream_do_not_stall() {
    let (problem, text) = (Problem::new(&[NO_HURRY]), "0123456789\n".repeat(2_000_000));
    let echoed = problem.judge.run(format!("echo\n{text}").as_bytes(), Some(text.as_bytes())).unwrap();
    assert_eq!(echoed.verdict, Accepted);
    problem.gives(&format!("say ok\n{text}"), Accepted);
    assert!(problem.gives("flood-stderr 200; say ok", Accepted).stderr.len() < 1 << 20);
    assert_says(&problem.gives("flood-stderr 20; panic at last", RuntimeError).reason, "at last");
}

#[test]
fn endless_output_is_cut_off_and_not_kept() {
    assert!(Problem::new(&[NO_HURRY]).gives("flood 1000000", OutputLimit).output.len() < 1 << 20);
    Problem::new(&[NO_HURRY, "output-file = 'output.txt'"]).gives("flood-file 1000000", OutputLimit);
}

#[test]
fn the_first_of_mle_ole_tle_and_re_wins() {
    let problem = Problem::new(&[NO_HURRY, "memory-limit-mb = 32"]);
    problem.gives("touch 33; flood 65; exit 1", MemoryLimit);
    problem.gives("flood 65; exit 1", OutputLimit);
    Problem::new(&[HURRY]).gives("burn 303; exit 1", TimeLimit);
}

#[test]
fn no_child_outlives_its_run() {
    let runaway = if cfg!(target_os = "macos") { "child" } else { "runaway" };
    // We stop the first run, and the second ends by itself.
    for (child, ending, verdict) in [(runaway, "flood 65; sleep 600000", OutputLimit), ("child", "say ok", Accepted)] {
        let problem = Problem::new(&[NO_HURRY]);
        for cheaply in [false, true] {
            let lock = problem.folder.path().join(format!("{cheaply}.lock"));
            let input = format!("{child} {}; {ending}\n", lock.display()).into_bytes();
            let judgement = match cheaply {
                true => problem.judge.screen(&input, Some(b"ok"), problem.judge.settings().time_limit),
                false => problem.judge.run(&input, Some(b"ok")),
            };
            assert_eq!(judgement.unwrap().verdict, verdict);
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
    let problem = Problem::new(&[NO_HURRY, "input-file = 'input.txt'", "output-file = 'output.txt'"]);
    problem.gives("say noise; write ok", Accepted);
    assert_eq!(problem.gives("say ok", WrongAnswer).reason, "wrote no output.txt");
    problem.gives("read; write ok", RuntimeError);
    assert!(!problem.folder.path().join("output.txt").exists());
}

#[test]
fn crlf_reaches_the_solution_from_a_file_and_from_an_interactor() {
    for (setting, script) in [("", "expect-crlf; say ok\nline"), (helpers::INTERACTOR, "expect-crlf | say line")] {
        let problem = Problem::new(&[NO_HURRY, setting]);
        problem.gives(script, RuntimeError);
        Problem { judge: problem.judge.with_crlf(), ..problem }.gives(script, Accepted);
    }
}

#[test]
fn on_request_all_of_stderr_is_kept() {
    let problem = Problem::new(&[NO_HURRY]);
    let problem = Problem { judge: problem.judge.keeping_all(), ..problem };
    assert_eq!(problem.gives("flood-stderr 2; say ok", Accepted).stderr.len(), 2 << 20);
}

#[test]
fn a_missing_solution_is_an_error_and_no_verdict() {
    let folder = Problem::new(&[]).folder;
    let judge = Judge::new(folder.path(), &folder.path().join("absent"), folder.path());
    assert_says(&judge.and_then(|judge| judge.run(b"", None)).unwrap_err().message, "absent");
}
