//! Writes a tree that may have been edited, and makes it fit the spec as far as that is simple.
//!
//! A value moves to the nearest within its limits, and a list or a repetition is cut to its count. So an edit need only
//! lower `n`, and what depends on `n` follows. Conditions and graphs are not repaired: only the reader says what is valid.

use crate::allowed::{Allowed, Span};
use crate::expr::{Expr, Op};
use crate::fingerprint::Tuple;
use crate::state::State;
use crate::syntax::{Field, FieldId, Item, Length, Syntax};
use crate::taken::Taken;
use crate::tree::{Node, Values};
use crate::{primes, token};

/// How many elements a list may gain. One that needs more makes no smaller input.
const MAX_PADDING: usize = 16;

struct Writer<'a> {
    syntax: &'a Syntax,
    state: State,
    allowed: Allowed,
    text: Vec<u8>,
}

pub fn write(syntax: &Syntax, tree: &[Node]) -> Option<Vec<u8>> {
    let mut writer = Writer { syntax, state: State::new(syntax), allowed: Allowed::default(), text: Vec::new() };
    writer.items(&syntax.items, tree, 0)?;
    Some(writer.text)
}

impl Writer<'_> {
    fn items(&mut self, items: &[Item], nodes: &[Node], place: i128) -> Option<()> {
        let mut nodes = nodes.iter();
        for item in items {
            match item {
                Item::Line(line) => {
                    for _ in &line.fields {
                        let Node::Field(values) = nodes.next()? else { return None };
                        self.field(values, place)?;
                    }
                    self.text.push(b'\n');
                }
                Item::Repeat(repeat) => {
                    let Node::Repeat(node) = nodes.next()? else { return None };
                    let count = usize::try_from(repeat.count.value(&self.state, place).ok()?).ok()?;
                    for (round, place) in node.rounds.get(..count)?.iter().zip(1..) {
                        self.items(&repeat.alternatives[round.alternative], &round.nodes, place)?;
                    }
                }
            }
        }
        Some(())
    }

    fn field(&mut self, node: &Values, place: i128) -> Option<()> {
        let field = &self.syntax[node.field];
        let length = |expr: &Expr| expr.value(&self.state, place).ok();
        let lengths = match &field.length {
            Length::Single => None,
            Length::Exactly(exact) => Some(Span::only(length(exact)?)),
            Length::Between(least, most) => Some(Span::new(length(least)?, length(most)?)),
        };
        match lengths {
            None => {
                let value = self.single(node.field, node.values[0], place)?;
                self.state.bind_number(field.slot, value);
            }
            Some(lengths) => {
                let length = usize::try_from(lengths.nearest(node.values.len().max(1) as i128)).ok()?;
                let values = self.list(node, length)?;
                self.state.bind_list(field.slot, values.into_iter().collect());
            }
        }
        token::write_field(&mut self.text, field, &self.state);
        Some(())
    }

    fn single(&mut self, id: FieldId, wanted: i128, place: i128) -> Option<i128> {
        let field = &self.syntax[id];
        self.allowed.fill(&field.domain, &self.state, place).ok()?;
        let Some(relation) = field.relation else { return self.nearest(field, wanted) };
        let previous = self.state.number(self.syntax[FieldId(id.0 - 1)].slot).ok()?;
        self.allowed.narrow(Span::after(previous, relation));
        let near = self.nearest(field, wanted)?;
        let others = [near, near.saturating_sub(1), near.saturating_add(1)];
        others
            .into_iter()
            .find(|value| self.allowed.contains(*value) && (relation != Op::NotEqual || *value != previous))
    }

    fn nearest(&self, field: &Field, wanted: i128) -> Option<i128> {
        if field.prime { primes::near(wanted, &self.allowed) } else { self.allowed.nearest(wanted) }
    }

    fn list(&mut self, node: &Values, length: usize) -> Option<Vec<i128>> {
        let field = &self.syntax[node.field];
        if length > node.values.len() + MAX_PADDING {
            return None;
        }
        let mut values = node.values.clone();
        values.resize(length, 0);
        let varies = field.varies_by_place;
        let mut taken = Taken::default();
        for (value, place) in values.iter_mut().zip(1..) {
            if place == 1 || varies {
                self.allowed.fill(&field.domain, &self.state, place).ok()?;
            }
            *value = self.nearest(field, *value)?;
            if field.distinct {
                *value = taken.free(Tuple::of(*value), &self.allowed)?;
                taken.insert(Tuple::of(*value));
            }
        }
        if field.sorted {
            values.sort_unstable();
        }
        Some(values)
    }
}
