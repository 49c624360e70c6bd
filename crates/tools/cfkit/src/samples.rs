//! Judging a solution on a problem's samples, among them the cases that stress saved.

use cfkit_judge::{Answer, Error, Judge, Judgement, Result, Verdict, shown, tokens};
use cfkit_project::{Evidence, Problem, Sample, Trust, files, programs};
use cfkit_search::{Alone, find_lone_test};

use crate::backtrace::{self, Call};
use crate::ui::StatusLine;
use crate::{brute, spec};

#[derive(Clone)]
pub struct Judged {
    pub sample: Sample,
    /// `None` for a worthless case.
    pub judgement: Option<Judgement>,
    pub trust: Trust,
}

/// What more runs show of a failure.
pub struct Cause {
    pub alone: Option<Alone>,
    pub calls: Vec<Call>,
}

impl Judged {
    pub fn run(problem: &Problem, evidence: &Evidence, judge: &Judge, sample: &Sample) -> Result<Self> {
        let _status = StatusLine::start(format!("  {}", sample.name));
        let mut judged = Self { sample: sample.clone(), judgement: None, trust: evidence.trust_of_sample(sample) };
        if !matches!(judged.trust, Trust::Worthless(_)) {
            judged.run_again(judge)?;
        }
        if sample.is_generated() && judged.failure().is_some() {
            judged.ask_brute_force(problem, evidence, judge)?;
        }
        Ok(judged)
    }

    pub fn run_again(&mut self, judge: &Judge) -> Result<()> {
        let Sample { name, input, expected, .. } = &self.sample;
        let on_sample = |error: Error| Error { message: format!("on sample {name}, {}", error.message), ..error };
        self.judgement = Some(judge.run(input, expected.as_deref()).map_err(on_sample)?);
        Ok(())
    }

    /// For `submit`, where a time limit counts only if the input fails it twice.
    pub fn run_again_if_slow(&mut self, judge: &Judge) -> Result<()> {
        if self.verdict() == Some(Verdict::TimeLimit) { self.run_again(judge) } else { Ok(()) }
    }

    pub fn failure(&self) -> Option<&Judgement> {
        self.judgement.as_ref().filter(|judgement| judgement.is_failure())
    }

    pub fn verdict(&self) -> Option<Verdict> {
        self.judgement.as_ref().map(|judgement| judgement.verdict)
    }

    pub fn wrote_to_stderr(&self) -> bool {
        self.judgement.as_ref().is_some_and(|judgement| !judgement.stderr.is_empty())
    }

    /// A saved case is only as good as the brute force, which the user may have changed since.
    pub fn ask_brute_force(&mut self, problem: &Problem, evidence: &Evidence, judge: &Judge) -> Result<()> {
        let Ok(Some(brute)) = programs::brute_force(problem) else { return Ok(()) };
        let answer = match judge.answer_by(&brute, &self.sample.input, judge.rules.time_limit) {
            Ok(Answer::Given { text, .. }) => text,
            Ok(Answer::Declined) => {
                self.discard("the brute force exits with 77 on it".to_owned());
                return Ok(());
            }
            _ => return Ok(()),
        };
        let Sample { input, expected: Some(expected), answer_path: Some(path), .. } = &self.sample else {
            return Ok(());
        };
        let (is_same, is_from_brute_force) = (*expected == answer, evidence.has_brute_forces_answer(&self.sample));
        match brute::believed(problem, evidence, judge, brute) {
            Err(error) if is_same && self.verdict() == Some(Verdict::WrongAnswer) => self.discard(error.message),
            Ok(_) if is_from_brute_force && !is_same => {
                files::write(path, &answer)?;
                Evidence::record(problem, input, evidence.origin_of(input), Some(&answer))?;
                self.sample.expected = Some(answer);
                self.run_again(judge)?;
            }
            _ => {}
        }
        Ok(())
    }

    /// Finds the one test at fault in a sample of many, and the calls that led to a panic.
    pub fn cause(&self, problem: &Problem, evidence: &Evidence, judge: &Judge) -> Option<Cause> {
        let failure = self.failure()?;
        let alone = self.lone_test(problem, evidence, judge);
        let calls = match &alone {
            Some(Alone::Fails { input, judgement, .. }) => backtrace::calls(problem, &judge.rules, input, judgement),
            _ => backtrace::calls(problem, &judge.rules, &self.sample.input, failure),
        };
        Some(Cause { alone, calls })
    }

    fn discard(&mut self, why: String) {
        (self.judgement, self.trust) = (None, Trust::Worthless(why));
    }

    fn lone_test(&self, problem: &Problem, evidence: &Evidence, judge: &Judge) -> Option<Alone> {
        let file = spec::written_or_guessed(problem, evidence).ok()?;
        let Sample { input, expected, .. } = &self.sample;
        let _status = StatusLine::start("running each test alone");
        let alone = find_lone_test(judge, &file.spec, input, expected.as_deref(), self.failure()?)?;
        // A guess may take n points for n tests. Then a crash on one point says nothing, while a matching answer would.
        let is_crash = matches!(alone, Alone::Fails { expected: None, .. });
        (!file.is_guess || !is_crash || has_a_line_for_each_test(&self.sample)).then_some(alone)
    }
}

/// Whether there is a sample, and every helper that it takes to judge one.
pub fn can_be_judged(problem: &Problem, evidence: &Evidence) -> Result<bool> {
    Ok(problem.settings()?.missing_helper().is_none() && !evidence.samples.is_empty())
}

/// A problem with nothing to judge is a fault of the set-up.
pub fn require_some(problem: &Problem, evidence: &Evidence) -> Result<()> {
    match evidence.samples.is_empty() {
        true => Err(Error::setup(format!("{} has no samples", problem.name()), problem.how_to_add_a_sample())),
        false => Ok(()),
    }
}

/// No pass is earned without one accepted run.
pub fn require_an_accepted_one(problem: &Problem, all: &[Judged]) -> Result<()> {
    if all.iter().any(|judged| judged.verdict() == Some(Verdict::Accepted)) {
        return Ok(());
    }
    let help = format!("put the answer to NAME.in in NAME.out, in {}", shown(&problem.samples_dir));
    Err(Error::setup(format!("{} was not judged: no sample has an answer", problem.name()), help))
}

/// Whether the answer has at least as many lines as the input's first number.
fn has_a_line_for_each_test(sample: &Sample) -> bool {
    let count = tokens(&sample.input).next().and_then(|count| str::from_utf8(count).ok()?.parse::<usize>().ok());
    let lines = sample.expected.as_ref().map(|answer| answer.iter().filter(|byte| **byte == b'\n').count());
    count.zip(lines).is_some_and(|(count, lines)| lines >= count)
}
