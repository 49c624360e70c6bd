//! Reads an input by its spec, and says where it first breaks it. This file has the tokens and the lines.

mod field;
mod graph;
mod rounds;

use std::ops::Range;

pub use self::field::broken_property;
use crate::allowed::Allowed;
use crate::error::Invalid;
use crate::expr::Expr;
use crate::state::State;
use crate::syntax::{Field, Item, Line, Syntax};
use crate::token;
use crate::tree::{Node, Rounds, Values};

/// Each part is empty unless it was asked for.
pub struct Reading<'a> {
    pub tree: Vec<Node<'a>>,
    /// The bytes of each test, if the spec has `tests:`.
    pub tests: Vec<Range<usize>>,
    /// For each field, its longest word or its value that is furthest from zero.
    pub extents: Vec<u128>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Keep {
    Nothing,
    Tests,
    Tree,
    Extents,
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
    extents: Vec<u128>,
    empty_rounds: usize,
}

pub fn read<'a>(syntax: &'a Syntax, input: &[u8], keep: Keep) -> Result<Reading<'a>, Invalid> {
    let mut reader = Reader {
        syntax,
        input,
        keep,
        token: 0..0,
        state: State::new(syntax),
        allowed: Allowed::default(),
        overspent_at: vec![0; syntax.budgets.len()],
        tests: Vec::new(),
        extents: vec![0; if keep == Keep::Extents { syntax.fields.len() } else { 0 }],
        empty_rounds: 0,
    };
    match reader.input() {
        Ok(tree) => Ok(Reading { tree, tests: reader.tests, extents: reader.extents }),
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
                let values = self.state.values(self.syntax[field].slot).collect();
                nodes.push(Node::Field(Values { field, values }));
            } else if self.keep == Keep::Extents {
                self.extents[field.0] = self.extents[field.0].max(self.extent(&self.syntax[field]));
            }
        }
        let Some(condition) = &line.condition else { return Ok(()) };
        match condition.expr.value(&self.state, place) {
            Ok(0) => self.fail(format!("the condition {} does not hold", condition.text)),
            Ok(_) => Ok(()),
            Err(cause) => self.fail(format!("the condition {} {cause}", condition.text)),
        }
    }

    fn extent(&self, field: &Field) -> u128 {
        let values = self.state.values(field.slot);
        if field.is_letters() {
            return values.count() as u128;
        }
        let numbers = values.filter(|value| token::word(&field.domain, *value).is_none());
        numbers.map(i128::unsigned_abs).max().unwrap_or(0)
    }

    fn count(&self, expr: &Expr, place: i128, what: impl Fn() -> String) -> Result<i128, Fault> {
        match expr.value(&self.state, place) {
            Ok(count) if count >= 0 => Ok(count),
            Ok(count) => self.fail(format!("{} is {count}", what())),
            Err(cause) => self.fail(format!("{} {cause}", what())),
        }
    }

    /// Where the next token starts, or else the end of the input.
    #[inline]
    fn next_start(&self) -> usize {
        let mut start = self.token.end;
        while self.input.get(start).is_some_and(u8::is_ascii_whitespace) {
            start += 1;
        }
        start
    }

    fn next_token(&mut self) -> Option<&'b [u8]> {
        let start = self.next_start();
        if start == self.input.len() {
            return None;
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
