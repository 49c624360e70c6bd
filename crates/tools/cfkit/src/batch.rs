//! A command over several problems, where one failure does not stop the others.

use cfkit_judge::interrupted;

use crate::error::{Error, Result};
use crate::solution::{Choice, Solution};
use crate::workspace::Package;

/// Each solution with the arguments that name it, or why a package has none.
pub struct Batch(Vec<(String, Result<Solution>)>);

impl Batch {
    pub fn new(packages: Vec<Package>, choice: &Choice) -> Self {
        let solutions = |package: Package| match Solution::all(&package, choice) {
            Ok(found) => found.into_iter().map(|solution| (solution.arguments(), Ok(solution))).collect(),
            Err(error) => vec![(package.name, Err(error))],
        };
        Self(packages.into_iter().flat_map(solutions).collect())
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// Runs `work` on each, then `between`. `failure` completes "2 of 3 problems …".
    pub fn run(self, command: &str, failure: &str, work: impl Fn(Solution) -> Result<()>, between: fn()) -> Result<()> {
        let (count, mut failures) = (self.count(), Vec::new());
        for (name, solution) in self.0 {
            match solution.and_then(&work) {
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
        Err(Error {
            kind,
            ..Error::failed(message, format!("take one at a time, as in `cfkit {command} {}`", names[0]))
        })
    }
}
