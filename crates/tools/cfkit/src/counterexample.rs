//! Showing and saving a generated input that fails, and asking the user whether the statement allows it.

use std::path::{Path, PathBuf};

use cfkit_judge::{Result, Rules, shown};
use cfkit_project::{Evidence, Origin, Problem, Trust};
use cfkit_search::{Standing, Trial, Tried};

use crate::ui::{self, paint, println};
use crate::{backtrace, report};

/// A longer input is kept apart from the samples, where it would slow down every `cfkit test`.
const LONGEST_SAMPLE: usize = 1 << 20;

pub struct Counterexample<'a> {
    pub trial: &'a Trial,
    /// What messages call the input, such as "case 17".
    pub name: String,
    /// Someone else's program, if that is what fails.
    pub rival: Option<&'a str>,
    pub origin: Origin,
    /// Whether the answer is that of the brute force in the problem's folder.
    pub has_own_brute_force: bool,
    /// The bytes of the first failing input. A full-size input has none, since it is not shrunk.
    pub first_bytes: Option<usize>,
}

impl<'a> Counterexample<'a> {
    /// A full-size input from the spec, on which the user's solution fails.
    pub fn new(trial: &'a Trial, name: String) -> Self {
        Self { trial, name, rival: None, origin: Origin::Spec, has_own_brute_force: true, first_bytes: None }
    }

    /// Returns whether some of the evidence was cut.
    pub fn show(&self, problem: &Problem, rules: &Rules) -> bool {
        let Trial { case, judgement } = self.trial;
        let calls =
            if self.rival.is_none() { backtrace::calls(problem, rules, &case.input, judgement) } else { vec![] };
        report::run::counterexample(problem, self, &calls)
    }

    /// Shows it, and saves it as a sample or in `kept/`. Returns the input's file.
    pub fn show_and_save(&self, problem: &Problem, evidence: &Evidence, rules: &Rules) -> Result<PathBuf> {
        let is_cut = self.show(problem, rules);
        // A hack's answer may be that of the user's own solution, and must not judge its next version.
        let (input, expected) =
            (&self.trial.case.input, self.trial.case.expected.as_deref().filter(|_| self.rival.is_none()));
        // The record comes first: a case with none is trusted.
        let origin = evidence.said_of(input).unwrap_or(self.origin);
        Evidence::record(problem, input, origin, expected.filter(|_| self.has_own_brute_force))?;
        let path = match (self.rival, self.first_bytes) {
            (Some(_), _) => problem.keep("hack", input, expected),
            (None, None) => problem.keep("max", input, expected),
            _ if input.len() > LONGEST_SAMPLE => problem.keep("input", input, expected),
            _ => problem.save_as_sample(input, expected),
        }?;
        report::run::saved(problem, self, &path, is_cut);
        Ok(path)
    }
}

/// The brute force has its say too.
pub fn trust_of_large(evidence: &Evidence, failure: &Tried, origin: Origin) -> Trust {
    let input = &failure.trial.case.input;
    let is_in_doubt = failure.standing == Standing::Unclear && evidence.said_of(input) != Some(Origin::Confirmed);
    match evidence.trust_of(input, origin) {
        Trust::Trusted if is_in_doubt => Trust::Unconfirmed("the brute force exits with 77 on it".to_owned()),
        trust => trust,
    }
}

/// On a terminal, asks about a saved input that is unconfirmed. Returns how far it is trusted afterwards.
pub fn confirm(problem: &Problem, evidence: &Evidence, saved: &Path, input: &[u8], trust: Trust) -> Result<Trust> {
    let Trust::Unconfirmed(why) = &trust else { return Ok(trust) };
    ui::warning(format!("this input may be invalid, since {why}"));
    match ui::ask("Does the statement allow this input?") {
        Some(true) => Evidence::record(problem, input, Origin::Confirmed, None).map(|()| Trust::Trusted),
        Some(false) => {
            evidence.reject(problem, saved)?;
            println!("{} {}", paint(ui::INFO, "removed:"), shown(saved));
            Ok(Trust::Worthless("you said that the statement does not allow it".to_owned()))
        }
        None => Ok(trust),
    }
}

pub fn how_to_reject(problem: &Problem, saved: &Path) -> String {
    let (name, file) = (problem.name(), ui::quoted(&shown(saved)));
    format!("if the statement does not allow this input, run `cfkit spec {name} --reject {file}`")
}

pub const HOW_TO_AVOID: &str = "put the rule into the spec, or make the brute force exit with 77 on such inputs";
