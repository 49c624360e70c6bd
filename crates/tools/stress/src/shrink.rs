//! Making a failing case smaller.
//!
//! The input itself is never edited. The numbers that the generator drew are lowered and deleted, and the generator runs
//! on them again, so every candidate is an input that it could have made. Generating is far cheaper than running the
//! solution, which is tried only on inputs that are new and smaller.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use cfkit_judge::{Error, Judgement, Verdict, interrupted};

use crate::comparison::{Case, Comparison, Recipe};
use crate::tape::{SplitMix, Tape};

/// For all the shrinking of one failure. It is otherwise bounded by counts, so its result depends on the machine's speed
/// only past this time.
pub const MOST_TIME: Duration = Duration::from_secs(10);
/// The further search that stands in for shrinking when the generator is a program.
const FURTHER: (u64, Duration) = (1000, Duration::from_secs(3));
/// Random changes end after this many runs of the solution, or ten times as many of the generator, without a gain.
const RANDOM_RUNS: usize = 600;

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
    deadline: Instant,
}

impl<'a> Shrinker<'a> {
    fn new(
        comparison: &'a dyn Comparison,
        best: Case,
        fails: &'a mut dyn FnMut(&Case) -> bool,
        deadline: Instant,
    ) -> Self {
        Self { comparison, fails, best, tried: HashSet::new(), deadline }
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
            for pass in [Self::shorten_lists, Self::lower_draws, Self::drop_draws] {
                (0..self.best.tapes.len()).for_each(|test| pass(self, test));
            }
            if self.best.hash() == before && !self.change_at_random(&mut random) {
                break;
            }
        }
    }

    /// Deletes runs of tests, long ones first.
    fn drop_tests(&mut self) {
        let mut width = self.best.tapes.len();
        while width > 1 {
            width = width.div_ceil(2);
            let mut start = 0;
            while start < self.best.tapes.len() && width < self.best.tapes.len() && !self.is_spent() {
                let tapes = without(&self.best.tapes, start, width);
                if !self.comparison.make(&Recipe::Replay(tapes), false).is_ok_and(|case| self.try_case(&case)) {
                    start += width;
                }
            }
        }
    }

    /// Lowering a list's length only cuts off its end. This deletes as many draws from elsewhere in the list instead.
    fn shorten_lists(&mut self, test: usize) {
        let mut at = 0;
        while at < self.best.tapes[test].len() && !self.is_spent() {
            // The draw loses all of itself, then a half, a quarter and so on, the last of which is one element.
            let (mut shift, mut start, mut last_surplus) = (0, at + 1, 0);
            while shift < 32
                && let Some((tape, surplus @ 1.., _)) = self.lowered(test, at, shift)
            {
                let step = if surplus <= 8 { 1 } else { surplus / 2 };
                while surplus != last_surplus
                    && start + surplus <= tape.len()
                    && !self.is_spent()
                    && !self.try_tape(test, without(&tape, start, surplus))
                {
                    start += step;
                }
                if surplus == last_surplus || start + surplus > tape.len() {
                    (shift, start, last_surplus) = (shift + 1, at + 1, surplus);
                }
            }
            at += 1;
        }
    }

    /// Takes `1 / 2^shift` off one draw. If that draw is a length, this gives the new tape, how many of its draws the
    /// generator leaves unused, and how many tokens the input then has.
    fn lowered(&self, test: usize, at: usize, shift: usize) -> Option<(Tape, usize, usize)> {
        let mut tape = self.best.tapes[test].clone();
        let draw = tape.get_mut(at)?;
        *draw -= *draw >> shift;
        let case = self.generate(test, tape.clone())?;
        let (surplus, tokens) = (tape.len().saturating_sub(case.tapes[test].len()), case.size().1);
        (surplus > 0 || tokens < self.best.size().1).then_some((tape, surplus, tokens))
    }

    fn lower_draws(&mut self, test: usize) {
        let mut at = 0;
        while at < self.best.tapes[test].len() && !self.is_spent() {
            // Rejection sampling refuses 0. Code that takes a remainder wants small numbers, in either half of a draw.
            for draw in [0, 1 << 32 | 1, 2 << 32 | 2, u64::MAX] {
                if let Some(case) = self.with_draw(test, at, draw) {
                    self.try_case(&case);
                }
            }
            self.bisect(test, at);
            at += 1;
        }
    }

    /// Finds the lowest failing value of a draw. A few steps with no new input mean that no value lies between.
    fn bisect(&mut self, test: usize, at: usize) {
        let (mut low, mut high) = (0, self.best.tapes[test].get(at).copied().unwrap_or(0));
        let (mut low_hash, mut stale) = (None, 0);
        while high - low > 1 && stale < 4 && !self.is_spent() {
            let middle = low + (high - low) / 2;
            let case = self.with_draw(test, at, middle);
            let hash = case.as_ref().map(Case::hash);
            if hash == Some(self.best.hash()) {
                (high, stale) = (middle, stale + 1);
            } else if case.is_some_and(|case| self.try_case(&case)) {
                (high, stale) = (middle, 0);
            } else {
                (low, stale, low_hash) = (middle, if hash == low_hash { stale + 1 } else { 0 }, hash);
            }
        }
    }

    /// For lists that have no drawn length, such as those built `while rng.random_bool(0.9)`.
    fn drop_draws(&mut self, test: usize) {
        for width in (1..=4).rev() {
            let mut start = 0;
            while start + width <= self.best.tapes[test].len() && !self.is_spent() {
                let case = self.generate(test, without(&self.best.tapes[test], start, width));
                if !case.is_some_and(|case| case.size() < self.best.size() && self.try_case(&case)) {
                    start += 1;
                }
            }
        }
    }

    /// Looks for what no single step finds: two elements that must go together, or another way to fail at a smaller size.
    fn change_at_random(&mut self, random: &mut SplitMix) -> bool {
        let mut lengths = Vec::new();
        for test in 0..self.best.tapes.len() {
            for at in 0..self.best.tapes[test].len() {
                let mut lowered: Vec<_> = (0..32).map_while(|shift| self.lowered(test, at, shift)).collect();
                lowered.dedup_by_key(|&mut (_, surplus, tokens)| (surplus, tokens));
                lengths.extend(lowered.into_iter().map(|(tape, surplus, _)| (test, at, tape[at], surplus)));
            }
        }
        let most_tried = self.tried.len() + RANDOM_RUNS;
        for _ in 0..10 * RANDOM_RUNS {
            if lengths.is_empty() || self.tried.len() >= most_tried || self.is_spent() {
                break;
            }
            let (test, at, draw, surplus) = lengths[random.below(lengths.len())];
            let mut tape = self.best.tapes[test].clone();
            tape[at] = draw;
            let pieces = 1 + random.below(3);
            for _ in 0..pieces {
                let width = if surplus % pieces == 0 { surplus / pieces } else { 1 + random.below(surplus + 2) };
                tape = without(&tape, at + 1 + random.below(tape.len() - at), width);
            }
            // Draw again none of the rest, some of it, or all of it.
            let redrawn = [0, 0, 1, 2, 8, 8][random.below(6)];
            tape[at + 1..].iter_mut().for_each(|draw| {
                if random.below(8) < redrawn {
                    *draw = random.next();
                }
            });
            if self.generate(test, tape).is_some_and(|case| case.size() < self.best.size() && self.try_case(&case)) {
                return true;
            }
        }
        false
    }

    fn is_spent(&self) -> bool {
        interrupted() || Instant::now() >= self.deadline
    }

    /// The best case with one tape replaced, unless the generator fails on it.
    fn generate(&self, test: usize, tape: Tape) -> Option<Case> {
        if self.is_spent() {
            return None;
        }
        let mut tapes = self.best.tapes.clone();
        tapes[test] = tape;
        self.comparison.make(&Recipe::Replay(tapes), false).ok()
    }

    fn with_draw(&self, test: usize, at: usize, draw: u64) -> Option<Case> {
        let mut tape = self.best.tapes[test].clone();
        *tape.get_mut(at)? = draw;
        self.generate(test, tape)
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
mod tests;
