//! Judging an executable on a problem's samples, and showing the verdicts.

use cfkit_judge::{Checker, Judge, Judgement, Sample, Verdict};
use cfkit_stress::engine::is_saved_by_stress;

use crate::error::{Error, Result};
use crate::evidence::{self, Detail, label};
use crate::lone_test;
use crate::problem::Problem;
use crate::ui::{self, Progress, paint, println};

pub struct Judged {
    pub sample: Sample,
    pub judgement: Judgement,
}

impl Judged {
    pub fn run(judge: &Judge, sample: Sample) -> Result<Self> {
        let _progress = Progress::start(format!("  {}", sample.name));
        match judge.run(&sample.input, sample.expected.as_deref()) {
            Ok(judgement) => Ok(Self { sample, judgement }),
            Err(error) => Err(Error::setup(format!("on sample {}, {}", sample.name, error.message), error.help)),
        }
    }

    pub fn is_failure(&self) -> bool {
        self.judgement.verdict.is_failure()
    }

    pub fn wrote_to_stderr(&self) -> bool {
        !self.judgement.stderr.is_empty()
    }

    pub fn print_evidence(&self, problem: &Problem, detail: Detail) {
        let Self { sample, judgement } = self;
        println!("\n{} {}", paint(ui::BOLD, format!("sample {}:", sample.name)), label(judgement.verdict, 0));
        evidence::print(problem, judgement, &sample.input, sample.expected.as_deref(), detail);
    }

    pub fn print_screen_of_evidence(&self, problem: &Problem) {
        self.print_evidence(problem, Detail::Screen { sample: Some(&self.sample.name) });
    }

    /// Given the problem, it also says how to see what a run that passed wrote to stderr.
    pub fn print_row(&self, width: usize, problem: Option<&Problem>) {
        let Judgement { verdict, time, memory, reason, .. } = &self.judgement;
        let (verdict, mut remark) = match self.is_old_crash() {
            true => (paint(ui::GOOD, "ok "), String::new()),
            false => (label(*verdict, 3), reason.clone()),
        };
        if let Some(problem) = problem.filter(|_| remark.is_empty() && self.wrote_to_stderr()) {
            remark = paint(
                ui::DIM,
                format!("wrote to stderr: {}", evidence::command_that_shows(problem, &self.sample.name)),
            );
        }
        let row = format!("  {:width$}  {verdict} {}  {remark}", self.sample.name, ui::figures(*time, *memory));
        println!("{}", row.trim_end());
    }

    /// Stress saved it with no answer because it crashed or was too slow, and now it is neither.
    fn is_old_crash(&self) -> bool {
        is_saved_by_stress(&self.sample)
            && self.sample.expected.is_none()
            && self.judgement.verdict == Verdict::Unjudged
    }

    /// Its output is for the user to look at, since nothing else can.
    fn needs_a_look(&self) -> bool {
        self.judgement.verdict == Verdict::Unjudged && !self.is_old_crash()
    }
}

/// Prints one line per sample, and then the first failure. Samples run one at a time, to keep their times true.
pub fn judge_samples(problem: &Problem, judge: &Judge) -> Result<Vec<Judged>> {
    let samples = problem.samples()?;
    if samples.is_empty() {
        problem.warn_of_what_is_unused()?;
        return Err(Error::setup(format!("{} has no samples", problem.arguments()), problem.how_to_add_a_sample()));
    }

    println!("{}", paint(ui::BOLD, problem.arguments()));
    let width = samples.iter().map(|sample| sample.name.chars().count()).max().unwrap_or(0);
    let mut all = Vec::new();
    for sample in samples {
        let judged = Judged::run(judge, sample)?;
        judged.print_row(width, Some(problem));
        all.push(judged);
    }
    let first_conversation = judge.settings().interactive.then_some(0);
    let main_one = all.iter().position(Judged::is_failure).or(first_conversation);
    for (index, judged) in all.iter().enumerate() {
        if main_one == Some(index) && judged.is_failure() {
            lone_test::print_failure(problem, judge, judged);
        } else if main_one == Some(index) || judged.needs_a_look() {
            judged.print_screen_of_evidence(problem);
        }
    }
    problem.warn_of_what_is_unused()?;
    Ok(all)
}

/// The line that sums up a success. A failed sample is the solution's failure, and nothing to judge is the set-up's.
pub fn conclude(problem: &Problem, all: &[Judged]) -> Result<String> {
    let (name, count) = (problem.arguments(), all.len());
    if let Some(first) = all.iter().find(|judged| judged.is_failure()) {
        note_origin(first);
        let failed = all.iter().filter(|judged| judged.is_failure()).count();
        return Err(Error::failed(format!("{name}: {failed} of {count} failed"), advice(problem, &first.judgement)?));
    }
    let accepted = all.iter().filter(|judged| judged.judgement.verdict == Verdict::Accepted).count();
    if accepted == 0 {
        let help = format!("put the answer to NAME.in in NAME.out, in {}", ui::path(&problem.samples_dir));
        return Err(Error::setup(format!("{name} was not judged: no sample has an answer"), help));
    }
    let unjudged = all.iter().filter(|judged| judged.needs_a_look()).count();
    let rest = if unjudged > 0 { format!(", {unjudged} not judged") } else { String::new() };
    Ok(format!("{}{rest}", paint(ui::GOOD, format!("{accepted} of {} accepted", accepted + unjudged))))
}

/// What to do about a failure, if there is anything to say that the user does not know.
pub fn advice(problem: &Problem, failure: &Judgement) -> Result<String> {
    let (settings, name) = (problem.settings()?, problem.arguments());
    let has_judge_of_its_own = settings.interactive || matches!(settings.checker, Checker::Program(_));
    Ok(match failure.verdict {
        Verdict::TimeLimit if failure.was_idle && settings.interactive => {
            "flush after each line (`println!` does, but not under `#[fastout]`), and read only what was sent"
                .to_owned()
        }
        Verdict::TimeLimit if failure.was_idle => "look for a sleep or a deadlock".to_owned(),
        Verdict::TimeLimit => {
            "make it faster; if it is close, `cfkit submit` times it with the judge's flags".to_owned()
        }
        Verdict::MemoryLimit => "use less memory; the stack of a deep recursion counts too".to_owned(),
        Verdict::WrongAnswer if !has_judge_of_its_own => {
            format!("if several answers are allowed, run `cfkit add checker {name}`")
        }
        _ => String::new(),
    })
}

/// A case that stress saved is only as right as the user's own programs.
fn note_origin(failed: &Judged) {
    if !is_saved_by_stress(&failed.sample) {
        return;
    }
    let Sample { name, path, answer_path, .. } = &failed.sample;
    let origin = match answer_path {
        Some(_) => "its input came from the generator, and its answer from the brute force",
        None => "its input came from the generator",
    };
    let files: Vec<_> = [Some(path), answer_path.as_ref()].into_iter().flatten().map(|file| ui::path(file)).collect();
    ui::note(format!(
        "{name} is not an official sample: {origin}\n      if it is wrong, delete {}",
        files.join(" and ")
    ));
}
