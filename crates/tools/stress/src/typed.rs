//! A comparison between Rust functions: a generator of typed tests, and a brute force over that type.

use std::any::Any;
use std::fmt::Display;
use std::panic::{self, AssertUnwindSafe};

use cfkit_judge::{Error, Limits, tidy};

use crate::comparison::{Case, Comparison, NOT_WRITTEN, Recipe, on_input};
use crate::tape::{MOST_DRAWS, Overrun, Recorder, SplitMix};

pub type Generator<'a, T> = dyn Fn(&mut Recorder) -> T + Sync + 'a;
pub type Brute<'a, T> = dyn Fn(&T) -> String + Sync + 'a;

pub struct Typed<'a, T> {
    pub generate: &'a Generator<'a, T>,
    pub brute: Option<&'a Brute<'a, T>>,
    /// Set if the input begins with a count of tests.
    pub tests_per_run: Option<usize>,
}

impl<T: Display> Comparison for Typed<'_, T> {
    fn make(&self, recipe: &Recipe, answered: bool) -> Result<Case, Error> {
        let recorders: Vec<_> = match *recipe {
            Recipe::Replay(ref tapes) => tapes.iter().cloned().map(Recorder::replaying).collect(),
            Recipe::Fresh { seed, run } => {
                // The first runs are short, so that a plain bug shows at once and leaves little to shrink.
                let count = self.tests_per_run.unwrap_or(1).min(1 << run.min(30)) as u64;
                (0..count).map(|test| Recorder::fresh(SplitMix(seed).branch(run).branch(test))).collect()
            }
        };
        let mut input = self.tests_per_run.map_or(Vec::new(), |_| format!("{}\n", recorders.len()).into_bytes());
        let mut expected = self.brute.filter(|_| answered).map(|brute| (brute, Vec::new()));
        let mut tapes = Vec::new();
        for mut recorder in recorders {
            let (test, text) = guard("generator", || {
                let test = (self.generate)(&mut recorder);
                let text = tidy(test.to_string().as_bytes());
                (test, text)
            })?;
            if let Some((brute, expected)) = &mut expected {
                let answer = guard("brute force", || brute(&test)).map_err(|error| on_input(error, &text))?;
                expected.extend(tidy(answer.as_bytes()));
            }
            input.extend(text);
            tapes.push(recorder.into_tape());
            keep_to_size("generator", &input)?;
            expected.as_ref().map_or(Ok(()), |(_, expected)| keep_to_size("brute force", expected))?;
        }
        Ok(Case { input, expected: expected.map(|(_, expected)| expected), tapes })
    }
}

pub fn keep_to_size(role: &str, text: &[u8]) -> Result<(), Error> {
    if text.len() as u64 > Limits::HELPER.output {
        let message = format!("the {role} failed: it made over {} MB of text", Limits::HELPER.output >> 20);
        return Err(Error::new(message, "generate smaller cases in tests/stress.rs; the solution is not at fault"));
    }
    Ok(())
}

fn guard<R>(role: &str, work: impl FnOnce() -> R) -> Result<R, Error> {
    panic::catch_unwind(AssertUnwindSafe(work)).map_err(|payload| explain(role, &*payload))
}

fn explain(role: &str, payload: &(dyn Any + Send)) -> Error {
    let text = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
    let text = text.unwrap_or_default();
    if payload.is::<Overrun>() {
        let message = format!("the {role} failed: it drew {MOST_DRAWS} numbers for one test");
        Error::new(message, "look for a retry loop that cannot succeed")
    } else if text.starts_with("not yet implemented") || text.starts_with("not implemented") {
        let other = if role == "generator" { "" } else { ", or end the test with `.without_brute_force()`" };
        let message = format!("{NOT_WRITTEN}: its {role} is still a `todo!()`");
        Error::new(message, format!("write the {role} in tests/stress.rs{other}"))
    } else {
        Error::new(format!("the {role} failed: {text}"), "fix it in tests/stress.rs; the solution is not at fault")
    }
}
