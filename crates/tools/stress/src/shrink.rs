//! Making a failing case smaller.
//!
//! The input itself is never edited. The numbers that the generator drew are lowered and deleted, and the generator
//! runs on them again, so every candidate is an input that it could have made. Generating is far cheaper than running
//! the solution, which is tried only on inputs that are new and smaller.
//!
//! The passes in `draws` come first, being cheap. Those in `indices` use `choices` to lower a length while the values
//! that depend on it stay. When none of them gains, `random` tries its luck.

mod choices;
mod draws;
mod indices;
mod random;

use std::cell::Cell;
use std::collections::HashSet;
use std::time::{Duration, Instant};

use cfkit_judge::{Error, Judgement, Verdict, interrupted};

use crate::comparison::{Case, Comparison, Recipe};
use crate::tape::{SplitMix, Tape};

/// For all the shrinking of one failure. It is otherwise bounded by counts, so its result depends on the machine's
/// speed only past this time.
pub const MOST_TIME: Duration = Duration::from_secs(10);
/// The further search that stands in for shrinking when the generator is a program.
const FURTHER: (u64, Duration) = (1000, Duration::from_secs(3));

#[derive(Clone)]
pub struct Trial {
    pub case: Case,
    pub judgement: Judgement,
}

pub struct Context<'a> {
    pub comparison: &'a dyn Comparison,
    pub judge: &'a dyn Fn(&Case) -> Result<Judgement, Error>,
    /// Told of each new best.
    pub report: &'a dyn Fn(&Case),
    /// Where the search stopped.
    pub seed: u64,
    pub run: u64,
    /// No candidate is made or run after this.
    pub deadline: Instant,
}

pub fn shrink(first: Trial, context: &Context) -> Trial {
    let Trial { case, mut judgement } = first;
    let timed_out = judgement.verdict == Verdict::TimeLimit;
    (context.report)(&case);
    let mut fails = |case: &Case| match (context.judge)(case) {
        // The time limit is shortened here, so a timeout counts only if that was the failure to begin with.
        Ok(found) if found.verdict.is_failure() && (timed_out || found.verdict != Verdict::TimeLimit) => {
            (context.report)(case);
            judgement = found;
            true
        }
        _ => false,
    };
    let mut shrinker = Shrinker::new(context.comparison, case, &mut fails, context.deadline);
    if shrinker.best.tapes.is_empty() {
        shrinker.search_further(context.seed, context.run);
    } else {
        shrinker.shrink();
    }
    Trial { case: shrinker.best, judgement }
}

struct Shrinker<'a> {
    comparison: &'a dyn Comparison,
    fails: &'a mut dyn FnMut(&Case) -> bool,
    best: Case,
    /// Hashes of the inputs that the solution has run on.
    tried: HashSet<u64>,
    /// How many candidates the generator has made.
    generated: Cell<usize>,
    deadline: Instant,
}

impl<'a> Shrinker<'a> {
    fn new(
        comparison: &'a dyn Comparison,
        best: Case,
        fails: &'a mut dyn FnMut(&Case) -> bool,
        deadline: Instant,
    ) -> Self {
        Self { comparison, fails, best, tried: HashSet::new(), generated: Cell::new(0), deadline }
    }

    fn search_further(&mut self, seed: u64, stopped_at: u64) {
        let started = Instant::now();
        for run in stopped_at + 1..=stopped_at + FURTHER.0 {
            if self.is_spent() || started.elapsed() > FURTHER.1 {
                break;
            }
            let recipe = Recipe::Fresh { seed, run };
            if let Ok(case) = self.comparison.make(&recipe, false) {
                self.adopt(&case, &recipe);
            }
        }
    }

    fn shrink(&mut self) {
        let mut random = SplitMix(0);
        while !self.is_spent() {
            let before = self.best.hash();
            self.drop_tests();
            for pass in
                [Self::shorten_lists, Self::clear_draws, Self::remove_indices, Self::lower_draws, Self::drop_draws]
            {
                (0..self.best.tapes.len()).for_each(|test| pass(self, test));
            }
            if self.best.hash() == before && !self.change_at_random(&mut random) {
                break;
            }
        }
    }

    fn is_spent(&self) -> bool {
        interrupted() || Instant::now() >= self.deadline
    }

    /// The case that `tapes` give, unless the generator fails on them.
    fn replay(&self, tapes: Vec<Tape>) -> Option<Case> {
        if self.is_spent() {
            return None;
        }
        self.generated.set(self.generated.get() + 1);
        self.comparison.make(&Recipe::Replay(tapes), false).ok()
    }

    /// The best case with one tape replaced.
    fn generate(&self, test: usize, tape: Tape) -> Option<Case> {
        let mut tapes = self.best.tapes.clone();
        tapes[test] = tape;
        self.replay(tapes)
    }

    fn try_tape(&mut self, test: usize, tape: Tape) -> bool {
        self.generate(test, tape).is_some_and(|case| self.try_case(&case))
    }

    fn try_case(&mut self, case: &Case) -> bool {
        self.adopt(case, &Recipe::Replay(case.tapes.clone()))
    }

    /// Makes `case`, which `recipe` gave, the best if it is smaller and fails.
    fn adopt(&mut self, case: &Case, recipe: &Recipe) -> bool {
        let is_smaller = |case: &Case| (case.size(), &case.input) < (self.best.size(), &self.best.input);
        if self.is_spent() || !is_smaller(case) || !self.tried.insert(case.hash()) {
            return false;
        }
        // A generator with randomness of its own gives another input this time.
        let Some(case) = self.comparison.make(recipe, true).ok().filter(is_smaller) else { return false };
        (self.fails)(&case).then(|| self.best = case).is_some()
    }
}

fn without<T: Clone>(items: &[T], start: usize, width: usize) -> Vec<T> {
    [&items[..start], &items[items.len().min(start + width)..]].concat()
}

#[cfg(test)]
mod planted;
#[cfg(test)]
mod tests;
