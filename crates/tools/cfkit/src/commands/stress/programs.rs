//! The programs that the user names. None is believed before it has been judged on the samples.

use cfkit_judge::{Error, Judge, Program, Result, Verdict};
use cfkit_project::current_dir;
use cfkit_project::programs::{self, Role};

use super::Context;
use crate::brute;
use crate::ui::StatusLine;

impl Context {
    pub(super) fn has_brute_force(&self) -> bool {
        self.args.brute.is_some() || programs::brute_force_name(&self.problem).is_some()
    }

    pub(super) fn brute_force(&self, judge: &Judge) -> Result<Option<Program>> {
        let Self { args, problem, evidence, .. } = self;
        let Some(text) = &args.brute else { return brute::of_problem(problem, evidence, judge) };
        brute::believed(problem, evidence, judge, self.find(Role::Helper("brute force"), text)?).map(Some)
    }

    pub(super) fn generator(&self) -> Result<Option<Program>> {
        self.args.generator.as_ref().map(|text| self.find(Role::Helper("generator"), text)).transpose()
    }

    /// The judge of `--solution`. That program passed the samples on Codeforces, so a failure here is the set-up's.
    pub(super) fn rival(&self) -> Result<Option<Judge>> {
        let Some(text) = &self.args.solution else { return Ok(None) };
        let judge = self.problem.judge(self.find(Role::Rival, text)?)?;
        for sample in self.evidence.given() {
            let run = judge.run(&sample.input, sample.expected.as_deref())?;
            if run.is_failure() && run.verdict != Verdict::TimeLimit {
                let stderr = String::from_utf8_lossy(&run.stderr);
                let said = stderr.trim().lines().next_back().unwrap_or_default();
                let message = format!("{text} gets {} on sample {}: {}\n{said}", run.verdict, sample.name, run.reason);
                let help = "make it pass the samples here, as it did on Codeforces; if several answers are allowed, \
                            run `cfkit add checker`";
                return Err(Error::setup(message, help));
            }
        }
        Ok(Some(judge))
    }

    /// It may be in the current folder or the problem's.
    fn find(&self, role: Role, text: &str) -> Result<Program> {
        let _status = StatusLine::start(format!("preparing {text}"));
        let here = current_dir()?;
        let mut folders = vec![here.as_path(), &self.problem.folder, &self.problem.package.dir];
        folders.dedup();
        programs::find(&self.problem, role, text, &folders)
    }
}
