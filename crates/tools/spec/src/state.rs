//! What is known part of the way through an input: each name's latest value, and what the budgets have counted.

use std::cell::OnceCell;
use std::rc::Rc;

use crate::expr::{Summary, Undefined};
use crate::fingerprint::Tuple;
use crate::list::List;
use crate::syntax::{Field, Key, Slot, Syntax};

/// It is cheap to copy, so that a round can be taken back.
#[derive(Debug, Clone, Default)]
pub struct State {
    bindings: Vec<Binding>,
    /// For each slot that is bound to a list. They are apart, so that the bindings are plain bytes to copy.
    lists: Vec<Option<Rc<BoundList>>>,
    /// For each budget.
    pub spent: Vec<i128>,
    /// Every value in this round so far, if some braces are `distinct` in all their fields.
    round: Option<Tuple>,
}

#[derive(Debug, Clone, Copy)]
enum Binding {
    Unset,
    Number(i128),
    List,
}

/// Each summary is worked out once, since every later line may ask for it.
#[derive(Debug, Default)]
struct BoundList {
    values: List,
    sum: OnceCell<Option<i128>>,
    min: OnceCell<Option<i128>>,
    max: OnceCell<Option<i128>>,
    sorted: OnceCell<List>,
}

impl State {
    pub fn new(syntax: &Syntax) -> Self {
        Self {
            bindings: vec![Binding::Unset; syntax.slots],
            lists: Vec::new(),
            spent: vec![0; syntax.budgets.len()],
            round: syntax.has_distinct_rounds.then(Tuple::default),
        }
    }

    /// Like `clone`, with no allocation. Both must be for the same spec.
    pub fn copy_from(&mut self, other: &Self) {
        self.bindings.clone_from(&other.bindings);
        if !other.lists.is_empty() {
            self.lists.clone_from(&other.lists);
        }
        if !other.spent.is_empty() {
            self.spent.clone_from(&other.spent);
        }
        self.round = other.round;
    }

    /// A test sees no field of the test before it.
    pub fn start_test(&mut self) {
        self.bindings.fill(Binding::Unset);
    }

    /// Returns the values of the round around it, for [`Self::end_round`].
    pub fn start_round(&mut self) -> Option<Tuple> {
        self.round.as_mut().map(std::mem::take)
    }

    pub fn end_round(&mut self, outer: Option<Tuple>) {
        self.round = outer.zip(self.round).map(|(outer, inner)| outer.with_tuple(inner));
    }

    #[inline]
    pub fn bind_number(&mut self, slot: Slot, value: i128) {
        if let Some(round) = &mut self.round {
            *round = round.with(value);
        }
        self.bindings[slot.0] = Binding::Number(value);
    }

    pub fn bind_list(&mut self, slot: Slot, values: List) {
        self.suppose_list(slot, values);
        self.confirm_list(slot);
    }

    /// Expressions see the list, but it is no part of the round until it is confirmed.
    pub fn suppose_list(&mut self, slot: Slot, values: List) {
        self.bindings[slot.0] = Binding::List;
        if self.lists.len() <= slot.0 {
            self.lists.resize(slot.0 + 1, None);
        }
        self.lists[slot.0] = Some(Rc::new(BoundList { values, ..BoundList::default() }));
    }

    pub fn confirm_list(&mut self, slot: Slot) {
        self.round = self.round.map(|round| self.list(slot).map_or(round, |list| round.with_list(list)));
    }

    /// Counts the budgets whose last field this is.
    #[inline]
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

    pub fn list(&self, slot: Slot) -> Option<&List> {
        self.bound_list(slot).map(|list| &list.values)
    }

    fn bound_list(&self, slot: Slot) -> Option<&BoundList> {
        match self.bindings[slot.0] {
            Binding::List => self.lists[slot.0].as_deref(),
            _ => None,
        }
    }

    /// A single value is a list of one.
    pub fn values(&self, slot: Slot) -> impl Iterator<Item = i128> {
        self.number(slot).into_iter().chain(self.list(slot).into_iter().flat_map(List::iter))
    }

    /// `index` counts from 1.
    pub fn element(&self, slot: Slot, index: i128) -> Result<i128, Undefined> {
        match self.list(slot) {
            Some(list) if (1..=list.len() as i128).contains(&index) => Ok(list.at(index as usize - 1)),
            _ => self.number(slot).ok().filter(|_| index == 1).ok_or(Undefined::NoSuchElement),
        }
    }

    pub fn summary(&self, slot: Slot, summary: Summary) -> Result<i128, Undefined> {
        match self.bound_list(slot) {
            Some(list) => list.summary(summary),
            None => self.number(slot).map(|number| if summary == Summary::Len { 1 } else { number }),
        }
    }

    /// How many elements have this value.
    pub fn count(&self, slot: Slot, value: i128) -> Result<i128, Undefined> {
        match self.bound_list(slot) {
            Some(list) => Ok(list.sorted.get_or_init(|| list.values.sorted()).count_in_sorted(value) as i128),
            None => self.number(slot).map(|number| (number == value).into()),
        }
    }

    /// What this round has for the key.
    #[inline]
    pub fn key(&self, key: &Key) -> Tuple {
        match key.slots[..] {
            [] => self.round.unwrap_or_default(),
            [slot] => self.number(slot).map_or_else(|_| self.tuple_of(&key.slots), Tuple::of),
            _ => self.tuple_of(&key.slots),
        }
    }

    /// What this round will have for the key, if only its last field is still to come and takes this value.
    pub fn key_with(&self, key: &Key, last: i128) -> Tuple {
        match key.slots.split_last() {
            None => self.round.unwrap_or_default().with(last),
            Some((_, [])) => Tuple::of(last),
            Some((_, earlier)) => self.tuple_of(earlier).with(last),
        }
    }

    fn tuple_of(&self, slots: &[Slot]) -> Tuple {
        slots.iter().fold(Tuple::default(), |tuple, slot| match self.list(*slot) {
            Some(list) => tuple.with_list(list),
            None => self.number(*slot).map_or(tuple, |number| tuple.with(number)),
        })
    }
}

impl BoundList {
    fn summary(&self, summary: Summary) -> Result<i128, Undefined> {
        match summary {
            Summary::Len => Ok(self.values.len() as i128),
            Summary::Sum => self.sum.get_or_init(|| self.values.sum()).ok_or(Undefined::Overflow),
            Summary::Min => self.min.get_or_init(|| self.values.iter().min()).ok_or(Undefined::NoSuchElement),
            Summary::Max => self.max.get_or_init(|| self.values.iter().max()).ok_or(Undefined::NoSuchElement),
        }
    }
}
