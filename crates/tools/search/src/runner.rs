//! Running one case: the brute force, and then the solution.

use std::time::Duration;

use cfkit_judge::{Answer, Error, Judge, Limits};

use crate::brute::{Brute, TIME_TO_DECLINE};
use crate::{Case, Fault, Plan, Progress, Trial};

pub struct Runner<'a> {
    pub plan: &'a Plan<'a>,
    pub progress: &'a Progress,
    pub brute: Option<Brute<'a>>,
    judge: Judge,
}

/// What came of one case.
pub enum Ran {
    /// Or it was left out.
    Passed,
    Declined,
    Failed(Box<Trial>),
}

impl<'a> Runner<'a> {
    pub fn new(plan: &'a Plan<'a>, progress: &'a Progress) -> Self {
        let brute = plan.brute.as_ref().map(|program| Brute::new(&plan.judge, program));
        Self { plan, progress, brute, judge: plan.judge.with_rough_memory() }
    }

    /// Runs a case that the brute force must cope with. If it does not, the solution may still fail by itself.
    pub fn run(&self, mut case: Case, generator: usize, tests: usize) -> Result<Ran, Fault> {
        match self.ask(&mut case, Limits::HELPER.time)? {
            None | Some(Answer::Given { .. }) => self.judge(case, generator, tests),
            Some(Answer::Declined) => Ok(self.declined()),
            Some(Answer::TooSlow(error) | Answer::Crashed(error)) => self.judge_or_blame_brute(case, error),
        }
    }

    pub fn judge_or_blame_brute(&self, case: Case, error: Error) -> Result<Ran, Fault> {
        let fault = Fault::on(&case.input)(error);
        match self.judge(case, 0, 1)? {
            failed @ Ran::Failed(_) => Ok(failed),
            Ran::Passed | Ran::Declined => Err(fault),
        }
    }

    /// Gives the case the brute force's answer. `None` if it has one already, or there is nobody to ask.
    pub fn ask(&self, case: &mut Case, timeout: Duration) -> Result<Option<Answer>, Fault> {
        let Some(brute) = self.brute.as_ref().filter(|_| case.expected.is_none()) else { return Ok(None) };
        let answer = brute.ask(&case.input, timeout).map_err(Fault::on(&case.input))?;
        if let Answer::Given { text, .. } = &answer {
            case.expected = Some(text.clone());
        }
        Ok(Some(answer))
    }

    /// Runs the solution. Before a failure with no answer counts, the brute force may still decline the input.
    pub fn judge(&self, mut case: Case, generator: usize, tests: usize) -> Result<Ran, Fault> {
        let judgement = self.judge.run(&case.input, case.expected.as_deref()).map_err(Fault::on(&case.input))?;
        if judgement.is_failure() && matches!(self.ask(&mut case, TIME_TO_DECLINE)?, Some(Answer::Declined)) {
            return Ok(self.declined());
        }
        let trial = Trial { case, judgement };
        self.progress.update(|coverage| coverage.count(generator, tests, &trial));
        Ok(if trial.judgement.is_failure() { Ran::Failed(Box::new(trial)) } else { Ran::Passed })
    }

    pub fn declined(&self) -> Ran {
        self.progress.update(|coverage| coverage.declined += 1);
        Ran::Declined
    }

    /// How long to wait for the answer to a case that can be done without.
    pub fn timeout(&self) -> Duration {
        self.brute.as_ref().map_or(Duration::MAX, Brute::timeout)
    }
}
