//! The passes that delete and lower draws, and need not know what a draw means.

use super::{Shrinker, without};
use crate::Case;
use cfkit_stress::protocol::Tape;

impl Shrinker<'_> {
    /// Deletes runs of tests, long ones first.
    pub(super) fn drop_tests(&mut self) {
        let mut width = self.best.tapes.len();
        while width > 1 {
            width = width.div_ceil(2);
            let mut start = 0;
            while start < self.best.tapes.len() && width < self.best.tapes.len() && !self.is_spent() {
                let tapes = without(&self.best.tapes, start, width);
                if !self.replay(tapes).is_some_and(|case| self.try_case(&case)) {
                    start += width;
                }
            }
        }
    }

    /// Lowering a list's length only cuts off its end. This deletes as many draws from elsewhere in the list instead.
    pub(super) fn shorten_lists(&mut self, test: usize) {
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
    pub(super) fn lowered(&self, test: usize, at: usize, shift: usize) -> Option<(Tape, usize, usize)> {
        let mut tape = self.best.tapes[test].clone();
        let draw = tape.get_mut(at)?;
        *draw -= *draw >> shift;
        let case = self.generate(test, tape.clone())?;
        let (surplus, tokens) = (tape.len().saturating_sub(case.tapes[test].len()), case.size().1);
        (surplus > 0 || tokens < self.best.size().1).then_some((tape, surplus, tokens))
    }

    pub(super) fn lower_draws(&mut self, test: usize) {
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
    pub(super) fn drop_draws(&mut self, test: usize) {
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

    /// Lowers whole runs of draws to 0, long ones first, which in a long input saves a run of the solution for each.
    pub(super) fn clear_draws(&mut self, test: usize) {
        let mut width = self.best.tapes[test].len() / 2;
        while width >= 8 {
            let mut start = 0;
            while start < self.best.tapes[test].len() && !self.is_spent() {
                let mut tape = self.best.tapes[test].clone();
                let end = tape.len().min(start + width);
                if tape[start..end].iter().any(|&draw| draw != 0) {
                    tape[start..end].fill(0);
                    self.try_tape(test, tape);
                }
                start = end;
            }
            width /= 2;
        }
    }

    fn with_draw(&self, test: usize, at: usize, draw: u64) -> Option<Case> {
        let mut tape = self.best.tapes[test].clone();
        *tape.get_mut(at)? = draw;
        self.generate(test, tape)
    }
}
