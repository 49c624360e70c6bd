//! What is known part of the way through an input: each name's latest value, and what the budgets have counted.

use std::rc::Rc;

use crate::expr::{Summary, Undefined};
use crate::fingerprint::Fingerprint;
use crate::syntax::{Field, Key, Slot, Syntax};

/// It is cheap to copy, so that a round can be taken back.
#[derive(Debug, Clone, Default)]
pub struct State {
    bindings: Vec<Binding>,
    /// For each budget.
    pub spent: Vec<i128>,
    /// Of every value in this round so far, if some braces are `distinct` in all their fields.
    fingerprint: Option<Fingerprint>,
}

#[derive(Debug, Clone)]
enum Binding {
    Unset,
    Number(i128),
    List(Rc<List>),
}

/// The summaries are worked out once, since every later line may ask for them.
#[derive(Debug)]
struct List {
    values: Vec<i128>,
    sum: Option<i128>,
    min: Option<i128>,
    max: Option<i128>,
}

impl State {
    pub fn new(syntax: &Syntax) -> Self {
        Self {
            bindings: vec![Binding::Unset; syntax.slots],
            spent: vec![0; syntax.budgets.len()],
            fingerprint: syntax.has_distinct_rounds.then(Fingerprint::default),
        }
    }

    /// Like `clone`, with no allocation.
    pub fn copy_from(&mut self, other: &Self) {
        self.bindings.clone_from(&other.bindings);
        self.spent.clone_from(&other.spent);
        self.fingerprint = other.fingerprint;
    }

    /// A test sees no field of the test before it.
    pub fn start_test(&mut self) {
        self.bindings.fill(Binding::Unset);
    }

    /// Returns the fingerprint of the round around it, for [`Self::end_round`].
    pub fn start_round(&mut self) -> Option<Fingerprint> {
        self.fingerprint.as_mut().map(std::mem::take)
    }

    pub fn end_round(&mut self, outer: Option<Fingerprint>) {
        self.fingerprint = outer.zip(self.fingerprint).map(|(outer, inner)| outer.and(inner));
    }

    #[inline]
    pub fn bind_number(&mut self, slot: Slot, value: i128) {
        self.fingerprint = self.fingerprint.map(|print| print.with(value));
        self.bindings[slot.0] = Binding::Number(value);
    }

    pub fn bind_list(&mut self, slot: Slot, values: Vec<i128>) {
        let list = List {
            sum: values.iter().try_fold(0_i128, |sum, value| sum.checked_add(*value)),
            min: values.iter().copied().min(),
            max: values.iter().copied().max(),
            values,
        };
        self.fingerprint = self.fingerprint.map(|print| print.with_list(&list.values));
        self.bindings[slot.0] = Binding::List(Rc::new(list));
    }

    /// Counts the budgets whose last field this is.
    pub fn spend(&mut self, syntax: &Syntax, field: &Field, place: i128) -> Result<(), Undefined> {
        for &budget in &field.budgets {
            let term = syntax.budgets[budget].term.value(self, place)?;
            self.spent[budget] = self.spent[budget].checked_add(term).ok_or(Undefined::Overflow)?;
        }
        Ok(())
    }

    #[inline]
    pub fn number(&self, slot: Slot) -> Result<i128, Undefined> {
        match self.bindings[slot.0] {
            Binding::Number(number) => Ok(number),
            _ => Err(Undefined::NotRead),
        }
    }

    /// A single value is a list of one.
    pub fn values(&self, slot: Slot) -> &[i128] {
        match &self.bindings[slot.0] {
            Binding::Unset => &[],
            Binding::Number(number) => std::slice::from_ref(number),
            Binding::List(list) => &list.values,
        }
    }

    /// `index` counts from 1.
    pub fn element(&self, slot: Slot, index: i128) -> Result<i128, Undefined> {
        let index = usize::try_from(index).ok().and_then(|index| index.checked_sub(1));
        index.and_then(|index| self.values(slot).get(index).copied()).ok_or(Undefined::NoSuchElement)
    }

    pub fn summary(&self, slot: Slot, summary: Summary) -> Result<i128, Undefined> {
        match (&self.bindings[slot.0], summary) {
            (Binding::Unset, _) => Err(Undefined::NotRead),
            (_, Summary::Len) => Ok(self.values(slot).len() as i128),
            (Binding::Number(number), _) => Ok(*number),
            (Binding::List(list), Summary::Sum) => list.sum.ok_or(Undefined::Overflow),
            (Binding::List(list), Summary::Min) => list.min.ok_or(Undefined::NoSuchElement),
            (Binding::List(list), Summary::Max) => list.max.ok_or(Undefined::NoSuchElement),
        }
    }

    /// What the round that has just ended has for this key.
    pub fn key(&self, key: &Key) -> Fingerprint {
        if key.slots.is_empty() {
            return self.fingerprint.unwrap_or_default();
        }
        key.slots.iter().fold(Fingerprint::default(), |print, slot| match &self.bindings[slot.0] {
            Binding::Unset => print,
            Binding::Number(number) => print.with(*number),
            Binding::List(list) => print.with_list(&list.values),
        })
    }
}
