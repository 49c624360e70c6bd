//! The verdicts on a problem's samples.

use cfkit_judge::{Error, Judgement, Verdict};
use cfkit_project::{Problem, Sample, Trust};
use cfkit_search::Alone;

use super::advice;
use super::run::{self, Detail, label};
use crate::counterexample::how_to_reject;
use crate::samples::{Cause, Judged};
use crate::ui::{self, paint, println};

/// One line of a table that has a line for each of `table`.
pub fn row(problem: &Problem, table: &[Sample], judged: &Judged) {
    let width = table.iter().map(|sample| sample.name.chars().count()).max().unwrap_or(0);
    let name = &judged.sample.name;
    let Some(Judgement { verdict, time, memory, reason, .. }) = &judged.judgement else {
        if let Trust::Worthless(why) = &judged.trust {
            println!("  {name:width$}  {}", paint(ui::DIM, format!("does not count: {why}")));
        }
        return;
    };
    let (verdict, mut remark) = match is_old_crash(judged) {
        true => (paint(ui::GOOD, "ok "), String::new()),
        false => (label(*verdict, 3), reason.clone()),
    };
    if judged.failure().is_some() && judged.trust != Trust::Trusted {
        remark += &paint(ui::WARN, " (unconfirmed input)");
    }
    if remark.is_empty() && judged.wrote_to_stderr() {
        remark = paint(ui::DIM, format!("wrote to stderr: {}", run::command_that_shows(problem, name)));
    }
    println!("{}", format!("  {name:width$}  {verdict} {}  {remark}", ui::figures(*time, *memory)).trim_end());
}

pub fn evidence(problem: &Problem, judged: &Judged, detail: Detail) {
    let Judged { sample, judgement: Some(judgement), .. } = judged else { return };
    println!("\n{} {}", paint(ui::BOLD, format!("sample {}:", sample.name)), label(judgement.verdict, 0));
    if run::excerpts(judgement, &sample.input, sample.expected.as_deref(), detail) {
        run::how_to_see_all(problem, &sample.name);
    }
}

/// The evidence of a failed sample: only that of one test, if that test fails alone.
pub fn failure(problem: &Problem, failed: &Judged, cause: &Cause) {
    let name = &failed.sample.name;
    match &cause.alone {
        Some(Alone::Fails { number, count, input, expected, judgement }) => {
            let title = paint(ui::BOLD, format!("sample {name}, test {number} of {count}:"));
            println!("\n{title} {}, and it fails alone too: {}", label(judgement.verdict, 0), judgement.reason);
            run::excerpts(judgement, input, expected.as_deref(), Detail::Screen);
            run::how_to_see_all(problem, name);
        }
        _ => evidence(problem, failed, Detail::Screen),
    }
    run::calls(&cause.calls).iter().for_each(|line| println!("{line}"));
    if let Some(Alone::AllPass { count }) = cause.alone {
        ui::note(format!("each of its {count} tests passes alone; look for state that one test leaves to the next"));
    }
}

/// The outputs that only the user can judge, and the first conversation if no sample failed.
pub fn others_worth_a_look(problem: &Problem, all: &[Judged]) {
    let is_interactive = problem.settings().is_ok_and(|settings| settings.interactive);
    let shows_conversation = is_interactive && all.iter().all(|judged| judged.failure().is_none());
    for (index, judged) in all.iter().enumerate() {
        if needs_a_look(judged) || shows_conversation && index == 0 {
            evidence(problem, judged, Detail::Screen);
        }
    }
}

/// The error for a run of `all` in which `first` failed.
pub fn error(problem: &Problem, all: &[Judged], first: &Judged) -> Error {
    let failed = all.iter().filter(|judged| judged.failure().is_some()).count();
    let count = all.iter().filter(|judged| judged.judgement.is_some()).count();
    let mut help = first.failure().map(|failure| advice::on_failure(problem, failure)).unwrap_or_default();
    if first.sample.is_generated() {
        let answer = if first.sample.expected.is_some() { ", and its answer from the brute force" } else { "" };
        ui::note(format!("{} is not an official sample: its input was generated{answer}", first.sample.name));
        help = ui::lines_of_help([help, how_to_reject(problem, &first.sample.path)]);
    }
    Error::failed(format!("{}: {failed} of {count} failed", problem.name()), help)
}

pub fn summary(all: &[Judged]) {
    let accepted = all.iter().filter(|judged| judged.verdict() == Some(Verdict::Accepted)).count();
    let unjudged = all.iter().filter(|judged| needs_a_look(judged)).count();
    let rest = if unjudged > 0 { format!(", {unjudged} not judged") } else { String::new() };
    println!("{}{rest}", paint(ui::GOOD, format!("{accepted} of {} accepted", accepted + unjudged)));
}

/// Stress saved it with no answer because it crashed or was too slow, and now it is neither.
fn is_old_crash(judged: &Judged) -> bool {
    judged.sample.is_generated() && judged.sample.expected.is_none() && judged.verdict() == Some(Verdict::Unjudged)
}

fn needs_a_look(judged: &Judged) -> bool {
    judged.verdict() == Some(Verdict::Unjudged) && !is_old_crash(judged)
}
