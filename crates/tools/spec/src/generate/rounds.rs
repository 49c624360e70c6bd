//! Writes a repetition, round by round.

use super::pick::Need;
use super::style::{Position, Style};
use super::{Generator, Goal, SMALL_BYTES, Stuck, Tries, Written, plan};
use crate::syntax::{FieldId, Item, Key, Repeat};

const ROUND_TRIES: u32 = 24;

impl<'a> Generator<'a> {
    pub(super) fn repeat(&mut self, repeat: &'a Repeat, position: Position) -> Written<'a> {
        let count = repeat.count.value(&self.state, position.place).ok().filter(|count| *count >= 0);
        let count = count.ok_or(Stuck::Unmet(repeat.line, plan::COUNT_DEMAND))?;
        self.check_room(count, repeat.line)?;
        for key in &repeat.keys {
            self.taken[key.number].reset(count as usize);
        }
        let needs = self.needs(repeat);
        let written = self.rounds(repeat, count, &needs);
        self.release(&needs);
        written
    }

    fn rounds(&mut self, repeat: &'a Repeat, count: i128, needs: &[Need]) -> Written<'a> {
        let edges = self.edges(repeat, count)?;
        let is_even = self.style.shares_evenly || needs.iter().all(|need| need.each_round.is_none());
        let quick_lines = self.quick_lines(repeat);
        let start = self.text.len();
        let mut next_forecast = SMALL_BYTES;
        let mut longest_round = 0;
        for place in 1..=count {
            let position = Position { place, count };
            let edge = repeat.graph().map(|_| [2, 1].map(|back| edges.at(2 * place as usize - back)));
            let given = edge.as_ref().map_or(&[][..], |ends| ends);
            let round_start = self.text.len();
            let written = match quick_lines.as_ref().and_then(|lines| self.quick_round(lines, position, given)) {
                Some(()) => Ok(()),
                None => self.retry(self.tries(repeat, place), |this| {
                    this.reserve(needs, position);
                    this.round(repeat, position, given)
                }),
            };
            if written.is_err() {
                self.lower_caps(repeat, position);
                return written;
            }
            // A megabyte shows what the rest will be, so a huge input is refused long before it is written.
            // The longest round is left out, since one that failed often may have taken a whole budget.
            longest_round = longest_round.max(self.text.len() - round_start);
            let bytes = self.text.len() - start - longest_round;
            if is_even && bytes > next_forecast {
                self.check_room((bytes / (place as usize - 1)) as i128 * (count - place) * 3 / 4, repeat.line)?;
                next_forecast = bytes + SMALL_BYTES;
            }
            self.check_room(0, repeat.line)?;
        }
        Ok(())
    }

    fn round(&mut self, repeat: &'a Repeat, at: Position, given: &[i128]) -> Written<'a> {
        self.steps += 1;
        if repeat.is_tests() {
            self.state.start_test();
            if let Goal::Small(small) = self.goal {
                self.style = Style::small(self.syntax, small, &mut self.random);
            }
        }
        let outer = self.state.start_round();
        let alternative = self.style.alternative(repeat.alternatives.len(), at, self.retries, &mut self.random);
        match &repeat.alternatives[alternative][..] {
            [Item::Line(line)] if !given.is_empty() => self.line(line, at, given)?,
            items => self.items(items, if repeat.is_tests() { Position::ALONE } else { at })?,
        }

        let keys = repeat.keys.iter().filter(|key| key.applies[alternative] && at.count > 1);
        if keys.clone().any(|key| self.taken[key.number].contains(self.state.key(key))) {
            return Err(Stuck::Unmet(repeat.line, plan::DISTINCT_DEMAND));
        }
        for key in keys {
            self.taken[key.number].insert(self.state.key(key));
        }
        self.state.end_round(outer);
        Ok(())
    }

    fn tries(&self, repeat: &Repeat, place: i128) -> Tries {
        let draws = repeat.keys.iter().map(|key| self.draws_for(repeat, key, place)).max().unwrap_or(0);
        // Among many lines, some will repeat several times by chance. That is no reason to give up sizes and shares.
        let per_retry = if self.is_full_size() && draws > 0 { 8 } else { 1 };
        Tries { most: ROUND_TRIES * per_retry + 12 * draws as u32, per_retry }
    }

    /// About how many draws it may take to find a line that is new for the key.
    fn draws_for(&self, repeat: &Repeat, key: &Key, place: i128) -> usize {
        let mut fields = repeat.fields.clone().rev().map(FieldId);
        let last = fields.find(|id| self.key_to_keep(*id).is_some_and(|kept| kept.number == key.number));
        let finds_free_value = last.is_some_and(|id| !self.is_full_size() || self.plan.fields[id.0].checks.is_empty());
        match (finds_free_value, key.slots.len()) {
            (true, 1) => 0,
            // Only the fields before the last need luck.
            (true, _) => self.taken[key.number].starts(),
            // The last unused one of k lines takes about k draws.
            (false, _) => place as usize,
        }
    }

    /// After a round has failed, makes the next attempt at a full-size input ask for fewer rounds.
    fn lower_caps(&mut self, repeat: &Repeat, failed: Position) {
        if !self.is_full_size() || failed.place == 1 {
            return;
        }
        let percent = (failed.place * 98 / failed.count).max(50);
        for field in repeat.count.fields() {
            if let Ok(value) = self.state.number(self.syntax[field].slot) {
                self.caps[field.0] = value.saturating_mul(percent) / 100;
            }
        }
    }
}
