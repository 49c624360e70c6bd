//! A command over several problems, where one failure does not stop the others.

use cfkit_judge::{Error, Result, interrupted};
use cfkit_project::Problem;

use crate::ui;

/// Each problem with the arguments that name it, or why a package has none.
pub struct Batch(pub Vec<(String, Result<Problem>)>);

impl Batch {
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
        let mut problems = self.into_problems()?;
        if count == 1 {
            return Ok(problems.remove(0));
        }
        let newest = problems.iter().max_by_key(|problem| problem.saved_at()).expect("there is one");
        Err(Error::setup(
            format!("there are {count} problems here, and this command takes one"),
            format!("name it, by its index if you like; the one saved last is `{}`", newest.name()),
        ))
    }

    /// Runs `work` on each, then `between`. `failure` completes "2 of 3 problems …".
    pub fn run(self, command: &str, failure: &str, work: impl Fn(Problem) -> Result<()>, between: fn()) -> Result<()> {
        let (count, mut failures) = (self.count(), Vec::new());
        for (name, problem) in self.0 {
            match problem.and_then(&work) {
                outcome if count == 1 => return outcome,
                Err(error) if interrupted() => return Err(error),
                Err(error) => {
                    ui::error(&error);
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
