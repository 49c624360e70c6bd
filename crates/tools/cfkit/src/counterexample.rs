//! Saving a generated input that fails, and asking the user whether the statement allows it.

use std::path::{Path, PathBuf};

use cfkit_judge::{Result, shown};
use cfkit_project::{Evidence, Origin, Problem, Trust};
use cfkit_search::{Case, Standing, Tried};

use crate::ui::{self, paint, println};

/// A longer input is kept apart from the samples, where it would slow down every `cfkit test`.
const LONGEST_SAMPLE: usize = 1 << 20;

/// Where a failing input goes.
#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    /// With the samples, unless it is too long.
    Samples,
    /// In `kept/`, under a name that begins with this.
    Kept(&'static str),
}

/// Where a generated input and its answer came from.
#[derive(Clone, Copy)]
pub struct Provenance {
    pub input: Origin,
    /// Whether the answer is that of the brute force in the problem's folder.
    pub has_own_brute_force: bool,
}

pub fn save(problem: &Problem, evidence: &Evidence, case: &Case, from: Provenance, place: Place) -> Result<PathBuf> {
    let (input, expected) = (&case.input[..], case.expected.as_deref());
    // What the user has said of an input outranks its origin. The record comes first: a case with none is trusted.
    let origin = evidence.recorded(input).filter(|said| *said != Origin::Spec).unwrap_or(from.input);
    Evidence::record(problem, input, origin, expected.filter(|_| from.has_own_brute_force))?;
    match place {
        Place::Samples if input.len() <= LONGEST_SAMPLE => problem.save_as_sample(input, expected),
        Place::Samples => problem.keep("input", input, expected),
        Place::Kept(prefix) => problem.keep(prefix, input, expected),
    }
}

/// The brute force has its say too.
pub fn trust_of_large(evidence: &Evidence, failure: &Tried, origin: Origin) -> Trust {
    let input = &failure.trial.case.input;
    let is_in_doubt = failure.standing == Standing::Unclear && evidence.recorded(input) != Some(Origin::Confirmed);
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
