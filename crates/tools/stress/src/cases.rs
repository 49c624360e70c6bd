//! Making cases with a test's own functions: a generator of typed tests, and a brute force over that type.

use std::any::Any;
use std::fmt::Display;
use std::panic::{self, AssertUnwindSafe};
use std::thread;

use crate::protocol::{self, Message, Recipe};
use crate::tape::{MOST_DRAWS, Overrun, Recorder, SplitMix};

pub type Generator<'a, T> = dyn Fn(&mut Recorder) -> T + Sync + 'a;
pub type Brute<'a, T> = dyn Fn(&T) -> String + Sync + 'a;

pub struct Cases<'a, T> {
    pub generate: &'a Generator<'a, T>,
    pub brute: Option<&'a Brute<'a, T>>,
    /// Set if the input begins with a count of tests.
    pub tests_per_run: Option<usize>,
}

impl<T: Display> Cases<'_, T> {
    /// `answered` or `unanswered`, with the input, the answer and the tapes. Or `error` or `unwritten`, with what
    /// happened and what to do.
    pub fn reply(&self, recipe: &Recipe, answered: bool) -> Message {
        self.make(recipe, answered).unwrap_or_else(|fault| fault.map(String::into_bytes).into())
    }

    fn make(&self, recipe: &Recipe, answered: bool) -> Result<Message, [String; 3]> {
        let recorders: Vec<_> = match *recipe {
            Recipe::Replay(ref tapes) => tapes.iter().cloned().map(Recorder::replaying).collect(),
            Recipe::Fresh { seed, run } => {
                // The first runs are short, so that a plain bug shows at once and leaves little to shrink.
                let count = self.tests_per_run.unwrap_or(1).min(1 << run.min(30)) as u64;
                (0..count).map(|test| Recorder::fresh(SplitMix(seed).branch(run).branch(test))).collect()
            }
        };
        let brute = self.brute.filter(|_| answered);
        let mut input = self.tests_per_run.map_or(String::new(), |_| format!("{}\n", recorders.len()));
        let (mut expected, mut tapes) = (String::new(), Vec::new());
        for mut recorder in recorders {
            let test = guard("generator", || (self.generate)(&mut recorder))?;
            input += &in_whole_lines(guard("generator", || test.to_string())?);
            if let Some(brute) = brute {
                expected += &in_whole_lines(guard("brute force", || brute(&test))?);
            }
            tapes.push(protocol::bytes(&recorder.into_tape()));
        }
        let kind = if brute.is_some() { "answered" } else { "unanswered" };
        Ok([kind.into(), input.into(), expected.into()].into_iter().chain(tapes).collect())
    }
}

/// A brute force may recurse as deeply as a solution.
pub fn deep_thread() -> thread::Builder {
    thread::Builder::new().name("stress".to_owned()).stack_size(256 << 20)
}

fn in_whole_lines(text: String) -> String {
    if text.is_empty() || text.ends_with('\n') { text } else { text + "\n" }
}

fn guard<R>(role: &str, work: impl FnOnce() -> R) -> Result<R, [String; 3]> {
    panic::catch_unwind(AssertUnwindSafe(work)).map_err(|payload| explain(role, &*payload))
}

fn explain(role: &str, payload: &(dyn Any + Send)) -> [String; 3] {
    let text = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
    let text = text.unwrap_or_default();
    if payload.is::<Overrun>() {
        let message = format!("the {role} failed: it drew {MOST_DRAWS} numbers for one test");
        ["error".into(), message, "look for a retry loop that cannot succeed".into()]
    } else if text.starts_with("not yet implemented") || text.starts_with("not implemented") {
        let other = if role == "generator" { "" } else { ", or end the test with `.without_brute_force()`" };
        let message = format!("the stress test is not written: its {role} is still a `todo!()`");
        ["unwritten".into(), message, format!("write the {role} in tests/stress.rs{other}")]
    } else {
        ["error".into(), format!("the {role} failed: {text}"), "fix it in tests/stress.rs".into()]
    }
}
