//! Reads an input by its spec, and says where it first breaks it. This file has the lines and the repetitions.

mod field;
mod graph;

use std::ops::Range;

pub use self::field::broken_property;
use self::graph::Edge;
use crate::allowed::Allowed;
use crate::error::Invalid;
use crate::expr::Expr;
use crate::fingerprint::FingerprintMap;
use crate::state::State;
use crate::syntax::{Item, Line, Repeat, Syntax};
use crate::token;
use crate::tree::{Node, Round, Rounds, Values};

/// Rounds that read no token cost time, but no input.
const MAX_EMPTY_ROUNDS: usize = 5_000_000;

pub struct Reading<'a> {
    /// Empty unless it was asked for.
    pub tree: Vec<Node<'a>>,
    /// The bytes of each test, if the spec has `tests:`.
    pub tests: Vec<Range<usize>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Keep {
    Nothing,
    Tree,
}

/// What is wrong, and at which byte.
struct Fault {
    offset: usize,
    message: String,
}

struct Reader<'a, 'b> {
    syntax: &'a Syntax,
    input: &'b [u8],
    keep: Keep,
    /// Where the last token starts and ends.
    token: Range<usize>,
    state: State,
    allowed: Allowed,
    /// For each budget, the token at which it last went over its limit.
    overspent_at: Vec<usize>,
    tests: Vec<Range<usize>>,
    empty_rounds: usize,
}

pub fn read<'a>(syntax: &'a Syntax, input: &[u8], keep: Keep) -> Result<Reading<'a>, Invalid> {
    const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
    let start = if input.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 };
    let mut reader = Reader {
        syntax,
        input,
        keep,
        token: start..start,
        state: State::new(syntax),
        allowed: Allowed::default(),
        overspent_at: vec![0; syntax.budgets.len()],
        tests: Vec::new(),
        empty_rounds: 0,
    };
    match reader.input() {
        Ok(tree) => Ok(Reading { tree, tests: reader.tests }),
        Err(fault) => Err(Invalid { line: reader.line_of(fault.offset), message: fault.message }),
    }
}

impl<'a, 'b> Reader<'a, 'b> {
    fn input(&mut self) -> Result<Vec<Node<'a>>, Fault> {
        let tree = self.items(&self.syntax.items, 0)?;
        // A total is judged only now, since a later term may be negative.
        for (index, budget) in self.syntax.budgets.iter().enumerate() {
            let total = self.state.spent[index];
            if budget.limit.value(&self.state, 0).is_ok_and(|limit| total > limit) {
                let message = format!("this line goes over {}; the whole input has {total}", budget.text);
                return Err(Fault { offset: self.overspent_at[index], message });
            }
        }
        match self.next_token() {
            Some(token) => self.fail(format!("the spec has ended, but the input goes on with `{}`", quote(token))),
            None => Ok(tree),
        }
    }

    /// `place` is the number of the round that the items are in.
    fn items(&mut self, items: &'a [Item], place: i128) -> Result<Vec<Node<'a>>, Fault> {
        let mut nodes = Vec::new();
        for item in items {
            match item {
                Item::Line(line) => self.line(line, place, &mut nodes)?,
                Item::Repeat(repeat) => {
                    let rounds = self.repeat(repeat, place)?;
                    if self.keep == Keep::Tree {
                        nodes.push(Node::Repeat(Rounds { repeat, rounds }));
                    }
                }
            }
        }
        Ok(nodes)
    }

    fn line(&mut self, line: &Line, place: i128, nodes: &mut Vec<Node<'a>>) -> Result<(), Fault> {
        for &field in &line.fields {
            self.field(field, place)?;
            if self.keep == Keep::Tree {
                let values = self.state.values(self.syntax[field].slot).to_vec();
                nodes.push(Node::Field(Values { field, values }));
            }
        }
        let Some(condition) = &line.condition else { return Ok(()) };
        match condition.expr.value(&self.state, place) {
            Ok(0) => self.fail(format!("the condition {} does not hold", condition.text)),
            Ok(_) => Ok(()),
            Err(cause) => self.fail(format!("the condition {} {cause}", condition.text)),
        }
    }

    fn repeat(&mut self, repeat: &'a Repeat, place: i128) -> Result<Vec<Round<'a>>, Fault> {
        let what = || format!("the count of lines on line {} of the spec", repeat.line);
        let count = self.count(&repeat.count, place, what)?;
        let vertices = repeat.graph().map(|graph| self.count(&graph.vertices, place, what)).transpose()?;
        let mut rounds = Vec::new();
        let mut edges = Vec::new();
        // A count may promise far more than the input has.
        let room = count.min((self.input.len() - self.token.end) as i128 / 4) as usize;
        let new_map = |_| FingerprintMap::with_capacity_and_hasher(room, Default::default());
        let mut seen: Vec<_> = repeat.keys.iter().map(new_map).collect();
        let mut before = State::default();
        for place in 1..=count {
            if repeat.is_tests() {
                self.state.start_test();
            }
            let start = self.token.end;
            let outer = self.state.start_round();
            let round = self.round(repeat, place, &mut before)?;
            for (key, seen) in repeat.keys.iter().zip(&mut seen).filter(|(key, _)| key.applies[round.alternative]) {
                if let Some(earlier) = seen.insert(self.state.key(key), self.token.start) {
                    return self.fail(format!("it repeats line {}, but must be `{}`", self.line_of(earlier), key.text));
                }
            }
            self.state.end_round(outer);

            if self.token.end == start {
                self.empty_rounds += 1;
                if self.empty_rounds > MAX_EMPTY_ROUNDS {
                    return self.fail(format!("line {} of the spec asks for millions of empty lines", repeat.line));
                }
            }
            if repeat.is_tests() {
                self.tests.push(start..self.token.end);
            }
            if vertices.is_some() {
                let ends = repeat.ends().map(|end| self.state.values(self.syntax[end].slot)[0]);
                edges.push(Edge { ends, offset: self.token.start });
            }
            if self.keep == Keep::Tree {
                rounds.push(round);
            }
        }
        if let (Some(graph), Some(vertices)) = (repeat.graph(), vertices) {
            graph::check(graph, vertices, &edges, self.token.start)?;
        }
        Ok(rounds)
    }

    /// Takes the first alternative that reads to its end. If none does, the fault is that of the one that got furthest.
    fn round(&mut self, repeat: &'a Repeat, place: i128, before: &mut State) -> Result<Round<'a>, Fault> {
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

    /// Whether the items begin with a fixed token other than this one.
    fn cannot_start(&self, items: &[Item], token: &[u8]) -> bool {
        let Some(Item::Line(line)) = items.first() else { return false };
        let Some(field) = line.fields.first().map(|id| &self.syntax[*id]) else { return false };
        field.name.is_empty()
            && token::parse(&field.domain, token).is_none_or(|value| field.domain.ranges[0].0 != Expr::Number(value))
    }

    fn count(&self, expr: &Expr, place: i128, what: impl Fn() -> String) -> Result<i128, Fault> {
        match expr.value(&self.state, place) {
            Ok(count) if count >= 0 => Ok(count),
            Ok(count) => self.fail(format!("{} is {count}", what())),
            Err(cause) => self.fail(format!("{} {cause}", what())),
        }
    }

    fn next_token(&mut self) -> Option<&'b [u8]> {
        let mut start = self.token.end;
        while self.input.get(start)?.is_ascii_whitespace() {
            start += 1;
        }
        let mut end = start + 1;
        while end < self.input.len() && !self.input[end].is_ascii_whitespace() {
            end += 1;
        }
        self.token = start..end;
        Some(&self.input[start..end])
    }

    /// A fault at the last token.
    fn fail<T>(&self, message: String) -> Result<T, Fault> {
        Err(Fault { offset: self.token.start, message })
    }

    fn line_of(&self, offset: usize) -> usize {
        self.input[..offset].iter().filter(|byte| **byte == b'\n').count() + 1
    }
}

/// The start of a token, safe to print.
fn quote(token: &[u8]) -> String {
    const SHOWN: usize = 40;
    let start = String::from_utf8_lossy(&token[..token.len().min(SHOWN)]).replace(char::is_control, "\u{fffd}");
    if token.len() > SHOWN { start + "..." } else { start }
}
