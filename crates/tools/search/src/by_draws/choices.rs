//! Finding out which number a draw stands for, and which draw stands for a number.
//!
//! A draw is a fraction of its range. So when n is lowered, every `random_range(1..=n)` after it gives another value,
//! and the failure is lost. A tape does not record ranges, but they show in the input: of a range of r values, the
//! lowest takes the first r-th of all draws.

use super::Shrinker;
use crate::Case;
use cfkit_stress::protocol::Tape;

/// Stands for the lowest value of any range that we measure. Rejection sampling would refuse 0.
const LOWEST: u64 = 1 << 40;
/// Longer ranges hold no indices.
const LONGEST_RANGE: u64 = 1 << 20;

/// The integers that a draw picks from.
#[derive(Clone, Copy, PartialEq)]
pub struct Range {
    pub first: i64,
    pub length: u64,
    /// Whether the number of tokens depends on the pick.
    pub is_count: bool,
}

/// A draw, and its range if that matters and is known.
#[derive(Clone, Copy)]
pub struct Choice {
    pub draw: u64,
    pub range: Option<Range>,
}

impl Range {
    pub fn last(self) -> i64 {
        self.first + self.length as i64 - 1
    }

    pub fn value(self, draw: u64) -> i64 {
        self.first + ((u128::from(draw) * u128::from(self.length)) >> 64) as i64
    }

    /// The middle one of the draws for the nearest value to `value`.
    pub fn draw(self, value: i64) -> u64 {
        let place = (value.clamp(self.first, self.last()) - self.first) as u128;
        if place == 0 { LOWEST } else { (((2 * place + 1) << 63) / u128::from(self.length)) as u64 }
    }
}

impl Shrinker<'_> {
    /// A draw that gives the lowest value of its range does so in any range, so its own is not measured.
    pub(super) fn read_choices(&self, tape: &Tape) -> Vec<Choice> {
        let choice = |(at, &draw): (usize, &u64)| {
            let range = if is_lowest(draw) { None } else { self.measure(tape, at, 1) };
            Choice { draw, range }
        };
        tape.iter().enumerate().map(choice).collect()
    }

    /// A tape on which the choices after `changed` keep their values, though their ranges may have moved. A value whose
    /// range has lost its top is an index, and goes through `renumber`.
    pub(super) fn write_choices(&self, choices: &[Choice], changed: usize, renumber: impl Fn(i64) -> i64) -> Tape {
        let mut tape: Tape = choices.iter().map(|choice| choice.draw).collect();
        for (at, choice) in choices.iter().enumerate().skip(changed + 1) {
            let Some(old) = choice.range.filter(|old| old.value(choice.draw) > old.first) else { continue };
            let Some(new) = self.measure(&tape, at, old.length).filter(|&new| new != old) else { continue };
            let value = old.value(choice.draw);
            let is_index = new.last() < old.last() && !old.is_count;
            tape[at] = new.draw(if is_index { renumber(value) } else { value });
        }
        tape
    }

    /// The range of one draw, if it has more than one value. A good `hint` of its length saves runs of the generator.
    fn measure(&self, tape: &Tape, at: usize, hint: u64) -> Option<Range> {
        let with = |draw| {
            let mut tape = tape.clone();
            tape[at] = draw;
            self.replay(vec![tape])
        };
        let lowest = with(LOWEST)?;
        // The range is longer than `shorter`, and at most `length`.
        let (mut shorter, mut length) = (0, LONGEST_RANGE + 1);
        let mut second = None;
        let mut hints = [hint, hint - 1, hint.saturating_sub(2)].into_iter();
        while length - shorter > 1 {
            let halfway = shorter + (length - shorter) / 2;
            let guess = hints.find(|&hint| shorter < hint && hint < length).unwrap_or(halfway.min(4 * shorter + 1));
            // This draw is past the lowest value exactly if the range is longer than `guess`. The fraction keeps it
            // clear of the edges between values, where `rand` draws a second number.
            let case = with((u64::MAX as f64 / (guess as f64 + 0.382)) as u64);
            if case.as_ref().is_some_and(|case| case.input == lowest.input) {
                length = guess;
            } else {
                shorter = guess;
                second = case;
            }
        }
        let second = second.filter(|_| length <= LONGEST_RANGE)?;
        Some(Range { first: first_value(&lowest, &second), length, is_count: lowest.size().1 != second.size().1 })
    }
}

pub fn is_lowest(draw: u64) -> bool {
    draw <= LOWEST
}

/// The token that the second value of a range raises by one, or 1 if the value is not printed as it is.
fn first_value(lowest: &Case, second: &Case) -> i64 {
    let tokens = |case: &'_ Case| -> Vec<Option<i32>> {
        String::from_utf8_lossy(&case.input).split_whitespace().map(|token| token.parse().ok()).collect()
    };
    match tokens(lowest).into_iter().zip(tokens(second)).find(|(low, high)| low != high) {
        Some((Some(low), Some(high))) if i64::from(low) + 1 == i64::from(high) => low.into(),
        _ => 1,
    }
}
