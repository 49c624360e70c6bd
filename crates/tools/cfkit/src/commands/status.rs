//! `cfkit status`: the round at a glance.

use std::cmp::Reverse;

use cfkit_judge::{Checker, Result};
use cfkit_project::{Evidence, Problem, Workspace, programs};

use crate::selection::Selection;
use crate::submission::record;
use crate::ui::{self, counted, paint, println};

/// List the problems, newest first: what each has, and whether you have submitted today's source
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cfkit status   anywhere in the workspace")]
pub struct Args {}

pub fn run(Args {}: Args) -> Result<()> {
    let mut problems = Selection::of_path(&Workspace::find()?.root).all()?.into_problems()?;
    problems.sort_by_cached_key(|problem| Reverse(problem.saved_at()));
    let width = problems.iter().map(|problem| problem.name().len()).max().unwrap_or(0);
    for problem in &problems {
        let (style, state) = match record::is_current(problem) {
            Some(true) => (ui::GOOD, "submitted"),
            Some(false) => (ui::WARN, "changed since submit"),
            None => (ui::DIM, "not submitted"),
        };
        let belongings = belongings(problem).unwrap_or_else(|error| error.message.replace('\n', " "));
        println!("{:width$}  {}  {belongings}", problem.name(), paint(style, format!("{state:20}")));
    }
    Ok(())
}

fn belongings(problem: &Problem) -> Result<String> {
    let (settings, evidence) = (problem.settings()?, Evidence::of(problem)?);
    let given = evidence.given().count();
    let mut facts = vec![counted(given, "sample")];
    facts.extend((evidence.samples.len() > given).then(|| counted(evidence.samples.len() - given, "saved case")));
    let spec = evidence.spec.as_ref().map(|spec| match spec {
        Ok(file) if file.is_guess => "guessed spec",
        Ok(file) if file.why_unconfirmed().is_some() => "spec to check",
        Ok(_) => "spec",
        Err(_) => "broken spec",
    });
    let checker = match settings.rules.checker {
        Checker::Float(_) => Some("tolerance"),
        Checker::Program(_) => Some("checker"),
        Checker::Tokens | Checker::YesNo => None,
    };
    let others = [
        spec,
        programs::brute_force_name(problem).and(Some("brute force")),
        checker,
        settings.rules.interactor.as_ref().and(Some("interactor")),
        settings.rules.relay.as_ref().and(Some("relay")),
    ];
    facts.extend(others.into_iter().flatten().map(str::to_owned));
    facts.extend(settings.missing_helper().map(|(helper, _)| format!("no {helper} yet")));
    Ok(facts.join(", "))
}
