//! A command over several problems, where one failure does not stop the others.

use cfkit_judge::interrupted;

use crate::error::{Error, Result};
use crate::problem::Problem;

/// Each problem with the arguments that name it, or why a package has none.
#[derive(Default)]
pub struct Batch(Vec<(String, Result<Problem>)>);

impl Batch {
    pub fn push(&mut self, name: String, problem: Result<Problem>) {
        self.0.push((name, problem));
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// Those that could be resolved, or the first error if none could.
    pub fn into_problems(self) -> Result<Vec<Problem>> {
        let has_any = self.0.iter().any(|(_, problem)| problem.is_ok());
        self.0.into_iter().map(|(_, problem)| problem).filter(|problem| problem.is_ok() || !has_any).collect()
    }

    /// For a command that takes exactly one.
    pub fn only(self) -> Result<Problem> {
        let count = self.count();
        let problems = self.into_problems()?;
        let newest = problems.into_iter().max_by_key(|problem| problem.program.saved_at()).expect("there is one");
        if count > 1 {
            return Err(Error::setup(
                format!("there are {count} problems here, and this command takes one"),
                format!("name it, by its index if you like; the one saved last is `{}`", newest.arguments()),
            ));
        }
        Ok(newest)
    }

    /// Runs `work` on each, then `between`. `failure` completes "2 of 3 problems …".
    pub fn run(self, command: &str, failure: &str, work: impl Fn(&Problem) -> Result<()>, between: fn()) -> Result<()> {
        let (count, mut failures) = (self.count(), Vec::new());
        for (name, problem) in self.0 {
            match problem.and_then(|problem| work(&problem)) {
                outcome if count == 1 => return outcome,
                Err(error) if interrupted() => return Err(error),
                Err(error) => {
                    error.print();
                    failures.push((error.kind, name));
                }
                Ok(()) => {}
            }
            between();
        }
        let Some(kind) = failures.iter().map(|&(kind, _)| kind).max() else { return Ok(()) };
        let names: Vec<_> = failures.into_iter().map(|(_, name)| name).collect();
        let message = format!("{} of {count} problems {failure}: {}", names.len(), names.join(", "));
        Err(Error { kind, message, help: format!("take one at a time, as in `cfkit {command} {}`", names[0]) })
    }
}
