//! A brute force is believed only after it has been judged on the samples.

use cfkit_judge::{Answer, Error, Judge, Program, Result};
use cfkit_project::{Evidence, Problem, programs};
use cfkit_search::LEAST_TIMEOUT;

use crate::ui::StatusLine;

/// The one in the problem's folder, if it has one.
pub fn of_problem(problem: &Problem, evidence: &Evidence, judge: &Judge) -> Result<Option<Program>> {
    let _status = StatusLine::start("preparing the brute force");
    programs::brute_force(problem)?.map(|brute| believed(problem, evidence, judge, brute)).transpose()
}

pub fn believed(problem: &Problem, evidence: &Evidence, judge: &Judge, brute: Program) -> Result<Program> {
    // What an interactor reads and writes is no input and answer for a brute force.
    for sample in evidence.given().filter(|_| judge.rules.interactor.is_none()) {
        let Some(right) = &sample.expected else { continue };
        // A brute force may be too slow for a large sample, crash on it, or decline it.
        let Answer::Given { text, .. } = judge.answer_by(&brute, &sample.input, LEAST_TIMEOUT)? else { continue };
        if let Some(reason) = judge.fault_of_answer(&sample.input, right, &text)? {
            let message = format!("{} is wrong on sample {}: {reason}", brute.title, sample.name);
            let help = match judge.rules.checker_program() {
                Some(_) => "fix it".to_owned(),
                None => format!("fix it; if several answers are allowed, run `cfkit add checker {}`", problem.name()),
            };
            return Err(Error::setup(message, help));
        }
    }
    Ok(brute)
}
