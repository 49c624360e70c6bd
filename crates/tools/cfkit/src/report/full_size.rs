//! The runs on large inputs.

use cfkit_judge::{Rules, Verdict};
use cfkit_search::{Standing, Summary, Tried};

use super::run::label;
use crate::ui::{self, paint, println};

/// `expects_checks` says whether there is a build with overflow checks.
pub fn row(tried: &Tried, expects_checks: bool) {
    let judgement = &tried.trial.judgement;
    let (verdict, remark) = match judgement.verdict {
        _ if tried.standing == Standing::Invalid => (paint(ui::DIM, "-- "), " (the brute force exits with 77)"),
        Verdict::Unjudged if expects_checks && !tried.is_checked => (paint(ui::GOOD, "ok "), " (overflow not checked)"),
        Verdict::Unjudged => (paint(ui::GOOD, "ok "), ""),
        verdict => (label(verdict, 3), ""),
    };
    println!("  {verdict} {}  {}{}", ui::figures(tried.time, tried.memory), tried.name, paint(ui::DIM, remark));
}

/// What messages call an input that fails.
pub fn name_of_failure(tried: &Tried) -> String {
    let is_overflow = tried.fails_only_with_checks && tried.trial.judgement.panicked();
    format!("{}{}", tried.name, if is_overflow { ", in the build with overflow checks" } else { "" })
}

pub fn worst(summary: &Summary, rules: &Rules) {
    let Summary { slowest: Some(slowest), most_memory: (memory, shape), .. } = summary else { return };
    let (time, limit) = (slowest.time.as_millis(), rules.time_limit.as_millis());
    println!("{} {time} ms of {limit} ms, on {}", paint(ui::INFO, "worst time:"), slowest.name);
    let (megabytes, limit) = (ui::megabytes(*memory), rules.memory_limit_mb);
    println!("{} {megabytes:.1} MB of {limit} MB, on {shape}", paint(ui::INFO, "worst memory:"));
}
