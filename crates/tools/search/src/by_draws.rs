//! Finding smaller inputs by the draws of a generator in Rust.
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

use cfkit_stress::protocol::{SplitMix, Tape};

use crate::{Case, Generator, Recipe};

/// The further search that stands in for shrinking when the generator is a program.
const FURTHER: (u64, Duration) = (1000, Duration::from_secs(3));

/// Proposes ever smaller cases to `fails`. `first` is the given `run` of a search with that `seed`.
pub fn shrink<'a>(
    generator: &'a dyn Generator,
    first: Case,
    fails: &'a mut dyn FnMut(&Case) -> bool,
    is_spent: &'a dyn Fn() -> bool,
    seed: u64,
    run: u64,
) {
    let mut shrinker = Shrinker::new(generator, first, fails, is_spent);
    if shrinker.best.tapes.is_empty() {
        shrinker.search_further(seed, run);
    } else {
        shrinker.shrink();
    }
}

struct Shrinker<'a> {
    generator: &'a dyn Generator,
    fails: &'a mut dyn FnMut(&Case) -> bool,
    best: Case,
    /// Hashes of the inputs that the solution has run on.
    tried: HashSet<u64>,
    /// How many candidates the generator has made.
    generated: Cell<usize>,
    is_spent: &'a dyn Fn() -> bool,
}

impl<'a> Shrinker<'a> {
    fn new(
        generator: &'a dyn Generator,
        best: Case,
        fails: &'a mut dyn FnMut(&Case) -> bool,
        is_spent: &'a dyn Fn() -> bool,
    ) -> Self {
        Self { generator, fails, best, tried: HashSet::new(), generated: Cell::new(0), is_spent }
    }

    fn search_further(&mut self, seed: u64, stopped_at: u64) {
        let started = Instant::now();
        for run in stopped_at + 1..=stopped_at + FURTHER.0 {
            if self.is_spent() || started.elapsed() > FURTHER.1 {
                break;
            }
            let recipe = Recipe::Fresh { seed, run };
            if let Ok(case) = self.generator.make(&recipe, false) {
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
        (self.is_spent)()
    }

    /// The case that `tapes` give, unless the generator fails on them.
    fn replay(&self, tapes: Vec<Tape>) -> Option<Case> {
        if self.is_spent() {
            return None;
        }
        self.generated.set(self.generated.get() + 1);
        self.generator.make(&Recipe::Replay(tapes), false).ok()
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
        let Some(case) = self.generator.make(recipe, true).ok().filter(is_smaller) else { return false };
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
