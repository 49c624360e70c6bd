//! Writes a repetition, round by round.

use super::style::{Position, Style};
use super::{Generator, Goal, Mark, SMALL_BYTES, Stuck, Written, plan};
use crate::fingerprint::Fingerprints;
use crate::syntax::{Item, Key, Repeat};
use crate::taken::Taken;

const ROUND_ATTEMPTS: u32 = 24;

impl<'a> Generator<'a> {
    pub(super) fn repeat(&mut self, repeat: &'a Repeat, position: Position) -> Written<'a> {
        let count = repeat.count.value(&self.state, position.place).ok().filter(|count| *count >= 0);
        let count = count.ok_or(Stuck::Unmet(repeat.line, plan::COUNT_DEMAND))?;
        self.check_room(count, repeat.line)?;
        let single_keys = repeat.keys.iter().filter(|key| key.slots.len() == 1);
        for key in single_keys.clone() {
            self.taken[key.slots[0].0] = Some(Taken::with_room_for(count as usize));
        }
        let reserved = self.reserved.clone();
        let written = self.rounds(repeat, count, &reserved);
        self.reserved = reserved;
        for key in single_keys {
            self.taken[key.slots[0].0] = None;
        }
        written
    }

    /// `reserved` is what is kept for the rounds around these.
    fn rounds(&mut self, repeat: &'a Repeat, count: i128, reserved: &[i128]) -> Written<'a> {
        let edges = self.edges(repeat, count)?;
        let needs = self.needs(repeat);
        let is_even = self.style.shares_evenly || needs.iter().all(|need| need.each_round.is_none());
        let mut seen = vec![Fingerprints::default(); repeat.keys.len()];
        let needs_luck = repeat.keys.iter().any(|key| !self.is_one_number(repeat, key));
        let mut mark = Mark::default();
        let start = self.text.len();
        for place in 1..=count {
            let position = Position { place, count };
            // The last unused one of k lines takes about k tries to draw.
            let attempts = ROUND_ATTEMPTS + if needs_luck { 12 * place as u32 } else { 0 };
            let given = edges.get(place as usize - 1).map_or(&[][..], |ends| ends);
            let written = self.retry(&mut mark, attempts, |this| {
                this.reserve(&needs, reserved, position);
                this.round(repeat, position, given, &mut seen)
            });
            if written.is_err() {
                self.lower_caps(repeat, position);
                return written;
            }
            // A megabyte shows what the rest will be, so a huge input is refused long before it is written.
            let bytes = self.text.len() - start;
            if is_even && bytes > SMALL_BYTES {
                self.check_room((bytes / place as usize) as i128 * (count - place) * 3 / 4, repeat.line)?;
            }
            self.check_room(0, repeat.line)?;
        }
        Ok(())
    }

    fn round(&mut self, repeat: &'a Repeat, at: Position, given: &[i128], seen: &mut [Fingerprints]) -> Written<'a> {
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

        for (key, seen) in repeat.keys.iter().zip(&*seen).filter(|(key, _)| key.applies[alternative]) {
            let is_repeated = match self.taken_for(key) {
                Some((taken, value)) => taken.contains(value),
                None => seen.contains(&self.state.key(key)),
            };
            if is_repeated {
                return Err(Stuck::Unmet(repeat.line, plan::DISTINCT_DEMAND));
            }
        }
        for (key, seen) in repeat.keys.iter().zip(seen).filter(|(key, _)| key.applies[alternative]) {
            match self.taken_for(key) {
                Some((taken, value)) => taken.insert(value),
                None => _ = seen.insert(self.state.key(key)),
            }
        }
        self.state.end_round(outer);
        Ok(())
    }

    /// Then an unused value is picked at once, and not drawn until one comes up.
    fn is_one_number(&self, repeat: &Repeat, key: &Key) -> bool {
        let [slot] = key.slots[..] else { return false };
        self.syntax.fields[repeat.fields.clone()].iter().all(|field| field.slot != slot || field.is_single())
    }

    /// For a key of one number: the values that it has had, and the one that it has now.
    fn taken_for(&mut self, key: &Key) -> Option<(&mut Taken, i128)> {
        let [slot] = key.slots[..] else { return None };
        Some((self.taken[slot.0].as_mut()?, self.state.number(slot).ok()?))
    }

    /// After a round has failed, makes the next attempt at a full-size input ask for fewer rounds.
    fn lower_caps(&mut self, repeat: &Repeat, failed: Position) {
        if matches!(self.goal, Goal::Small(_)) || failed.place == 1 {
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
