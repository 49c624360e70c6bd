//! Reads a repetition, round by round.

use super::graph::Edges;
use super::{Fault, Keep, Reader, quote};
use crate::fingerprint::Tuple;
use crate::state::State;
use crate::syntax::{Item, Key, Repeat};
use crate::taken::Taken;
use crate::token;
use crate::tree::Round;

/// Rounds that read no token cost time, but no input.
const MAX_EMPTY_ROUNDS: usize = 5_000_000;

impl<'a> Reader<'a, '_> {
    pub(super) fn repeat(&mut self, repeat: &'a Repeat, place: i128) -> Result<Vec<Round<'a>>, Fault> {
        let what = || format!("the count of lines on line {} of the spec", repeat.line);
        let count = self.count(&repeat.count, place, what)?;
        let what = || format!("the count of vertices on line {} of the spec", repeat.line);
        let vertices = repeat.graph().map(|graph| self.count(&graph.vertices, place, what)).transpose()?;
        let keys = if count > 1 { &repeat.keys[..] } else { &[] };
        let mut taken = vec![Taken::default(); keys.len()];
        for taken in &mut taken {
            // A count may promise far more than the input has.
            taken.reset(count.min((self.input.len() - self.token.end) as i128) as usize);
        }
        let first_state = if keys.is_empty() { State::default() } else { self.state.clone() };
        let first_byte = self.token.end;
        let mut rounds = Vec::new();
        let mut edges = Edges::default();
        let mut scratch = State::default();
        for place in 1..=count {
            let start = self.token.end;
            let outer = self.state.start_round();
            let round = self.round(repeat, place, &mut scratch)?;
            for (key, taken) in keys.iter().zip(&mut taken).filter(|(key, _)| key.applies[round.alternative]) {
                let tuple = self.state.key(key);
                if !taken.insert(tuple) {
                    let offset = self.token.start;
                    self.state = first_state;
                    self.token = first_byte..first_byte;
                    let earlier = self.first_line_with(repeat, key, tuple)?;
                    let message = format!("it repeats line {earlier}, but must be `{}`", key.text);
                    return Err(Fault { offset, message });
                }
            }
            self.state.end_round(outer);

            if self.token.end == start {
                self.empty_rounds += 1;
                if self.empty_rounds > MAX_EMPTY_ROUNDS {
                    return self.fail(format!("line {} of the spec asks for millions of empty lines", repeat.line));
                }
            }
            if vertices.is_some() {
                edges.push(repeat.ends().map(|end| self.latest(&self.syntax[end])), self.token.start);
            }
            match self.keep {
                Keep::Tests if repeat.is_tests() => self.tests.push(start..self.token.end),
                Keep::Tree => rounds.push(round),
                _ => {}
            }
        }
        if let (Some(graph), Some(vertices)) = (repeat.graph(), vertices) {
            edges.check(graph, vertices, self.token.start)?;
        }
        Ok(rounds)
    }

    /// Reads the rounds again, up to the first that has this tuple. That saves keeping the place of each.
    fn first_line_with(&mut self, repeat: &'a Repeat, key: &Key, tuple: Tuple) -> Result<usize, Fault> {
        let mut scratch = State::default();
        for place in 1.. {
            self.state.start_round();
            let round = self.round(repeat, place, &mut scratch)?;
            if key.applies[round.alternative] && self.state.key(key) == tuple {
                break;
            }
        }
        Ok(self.line_of(self.token.start))
    }

    /// Takes the first alternative that reads to its end. If none does, the fault is that of the one that got furthest.
    /// `before` is only space to work in.
    fn round(&mut self, repeat: &'a Repeat, place: i128, before: &mut State) -> Result<Round<'a>, Fault> {
        if repeat.is_tests() {
            self.state.start_test();
        }
        if let [items] = &repeat.alternatives[..] {
            return Ok(Round { alternative: 0, nodes: self.items(items, place)? });
        }
        before.copy_from(&self.state);
        let start = self.token.clone();
        let first_token = self.next_token().unwrap_or_default();
        let first_offset = self.token.start;
        let mut furthest: Option<Fault> = None;
        for (alternative, items) in repeat.alternatives.iter().enumerate() {
            if self.cannot_start(items, first_token) {
                continue;
            }
            self.token = start.clone();
            match self.items(items, place) {
                Ok(nodes) => return Ok(Round { alternative, nodes }),
                Err(fault) if furthest.as_ref().is_none_or(|best| fault.offset > best.offset) => furthest = Some(fault),
                Err(_) => {}
            }
            self.state.copy_from(before);
        }
        Err(furthest.unwrap_or_else(|| {
            let found = if first_token.is_empty() { "nothing".to_owned() } else { format!("`{}`", quote(first_token)) };
            let message = format!("found {found}, which starts no alternative on line {} of the spec", repeat.line);
            Fault { offset: first_offset, message }
        }))
    }

    /// Whether the items begin with a constant other than this token.
    fn cannot_start(&self, items: &[Item], token: &[u8]) -> bool {
        let Some(Item::Line(line)) = items.first() else { return false };
        let Some(field) = line.fields.first().map(|id| &self.syntax[*id]) else { return false };
        match field.constant() {
            None => false,
            Some(letter) if field.is_letters() => token != [letter as u8],
            Some(value) => token::parse(&field.domain, token) != Some(value),
        }
    }
}
