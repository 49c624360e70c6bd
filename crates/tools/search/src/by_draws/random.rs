//! Random changes, for what no single step finds: two elements that must go together, an edge that can go once another
//! has moved, or another way to fail at a smaller size.

use super::choices::Choice;
use super::{Shrinker, without};

use cfkit_stress::protocol::{SplitMix, Tape};

/// The changes end after this many runs of the solution, or after `MOST_GENERATED` of the generator, without a gain.
const MOST_RUNS: usize = 1000;
const MOST_GENERATED: usize = 8000;

/// A lower draw for a length.
#[derive(Clone, Copy)]
struct Cut {
    test: usize,
    at: usize,
    draw: u64,
    /// How many draws the generator then leaves unused.
    surplus: usize,
}

impl Shrinker<'_> {
    /// Whether it found a smaller failure.
    pub(super) fn change_at_random(&mut self, random: &mut SplitMix) -> bool {
        let choices: Vec<_> = (0..self.best.tapes.len()).map(|test| self.measured_choices(test)).collect();
        let cuts = self.cuts(&choices);
        let most_tried = self.tried.len() + MOST_RUNS;
        let most_generated = self.generated.get() + MOST_GENERATED;
        while !cuts.is_empty()
            && self.tried.len() < most_tried
            && self.generated.get() < most_generated
            && !self.is_spent()
        {
            let cut = cuts[random.below(cuts.len())];
            let mut tapes = self.best.tapes.clone();
            tapes[cut.test] = self.cut_tape(cut, &choices[cut.test], random);
            // Tests that disturb each other may have to shrink together.
            let other = cuts[random.below(cuts.len())];
            let mut kept = vec![0; tapes.len()];
            if other.test != cut.test {
                tapes[other.test] = self.cut_tape(other, &choices[other.test], random);
            }
            kept[other.test] = other.at + 1;
            kept[cut.test] = cut.at + 1;
            redraw(&mut tapes, &kept, random);
            if self.replay(tapes).is_some_and(|case| self.try_case(&case)) {
                return true;
            }
        }
        false
    }

    /// The ways to lower a length, or a limit of later values.
    fn cuts(&self, choices: &[Vec<Choice>]) -> Vec<Cut> {
        let mut cuts = Vec::new();
        for (test, choices) in choices.iter().enumerate() {
            for at in 0..self.best.tapes[test].len() {
                let mut lowered: Vec<_> = (0..32).map_while(|shift| self.lowered(test, at, shift)).collect();
                lowered.dedup_by_key(|&mut (_, surplus, tokens)| (surplus, tokens));
                cuts.extend(lowered.into_iter().map(|(tape, surplus, _)| Cut { test, at, draw: tape[at], surplus }));
            }
            // The first draw is n, even where no list has that length.
            if let Some(&Choice { draw, range: Some(range) }) = choices.first()
                && range.value(draw) > range.first
            {
                let surplus = self.draws_each(choices, 0, range);
                cuts.push(Cut { test, at: 0, draw: range.draw(range.value(draw) - 1), surplus });
            }
        }
        cuts
    }

    /// Deletes the surplus in up to three pieces. The values that are left stay, or else their draws do.
    fn cut_tape(&self, cut: Cut, measured: &[Choice], random: &mut SplitMix) -> Tape {
        let keeps_values = !measured.is_empty() && cut.at == 0 && random.below(8) == 0;
        let unmeasured = || self.best.tapes[cut.test].iter().map(|&draw| Choice { draw, range: None }).collect();
        let mut choices = if keeps_values { measured.to_vec() } else { unmeasured() };
        let length = choices[cut.at].range.map_or(1, |range| range.value(choices[cut.at].draw).max(1));
        choices[cut.at].draw = cut.draw;
        let pieces = 1 + random.below(3);
        for _ in 0..pieces {
            let width = if cut.surplus.is_multiple_of(pieces) {
                cut.surplus / pieces
            } else {
                1 + random.below(cut.surplus + 2)
            };
            choices = without(&choices, cut.at + 1 + random.below(choices.len() - cut.at), width);
        }
        let removed = 1 + random.below(length as usize) as i64;
        self.write_choices(&choices, cut.at, |index| index - i64::from(index >= removed))
    }
}

/// Draws again none, some or all of each tape, but for its first `kept` draws.
fn redraw(tapes: &mut [Tape], kept: &[usize], random: &mut SplitMix) {
    let eighths = [0, 1, 1, 2, 8, 8][random.below(6)];
    for (tape, &kept) in tapes.iter_mut().zip(kept) {
        for draw in tape.iter_mut().skip(kept) {
            if random.below(8) < eighths {
                *draw = random.draw();
            }
        }
    }
}
