//! Which field each name means at a point of a spec.

use crate::expr::Name;
use crate::syntax::{FieldId, Slot};

#[derive(Default)]
pub struct Scope {
    /// The name of each slot. It is empty if no expression can use the slot.
    names: Vec<String>,
    visible: Visible,
    /// The slots that an expression or a `distinct(...)` has named.
    used: Vec<Slot>,
}

/// For each slot, the fields that may have been the last to fill it, in order. Only alternatives give several.
#[derive(Clone, Default)]
pub struct Visible(Vec<Vec<FieldId>>);

impl Visible {
    fn of(&self, slot: Slot) -> &[FieldId] {
        self.0.get(slot.0).map_or(&[], Vec::as_slice)
    }
}

impl Scope {
    pub fn slots(&self) -> usize {
        self.names.len()
    }

    pub fn slot(&mut self, name: &str) -> Slot {
        self.find(name).unwrap_or_else(|| {
            self.names.push(name.to_owned());
            Slot(self.names.len() - 1)
        })
    }

    pub fn hidden_slot(&mut self) -> Slot {
        self.names.push(String::new());
        Slot(self.names.len() - 1)
    }

    pub fn define(&mut self, slot: Slot, field: FieldId) {
        self.visible.0.resize(self.names.len(), Vec::new());
        self.visible.0[slot.0] = vec![field];
    }

    pub fn look_up(&self, name: &str) -> Option<Name> {
        let slot = self.find(name)?;
        Some(Name { field: *self.visible.of(slot).last()?, slot })
    }

    pub fn mark_used(&mut self, slot: Slot) {
        if !self.is_used(slot) {
            self.used.push(slot);
        }
    }

    pub fn is_used(&self, slot: Slot) -> bool {
        self.used.contains(&slot)
    }

    pub fn is_ambiguous(&self, slot: Slot) -> bool {
        self.visible.of(slot).len() > 1
    }

    pub fn visible(&self) -> Visible {
        self.visible.clone()
    }

    pub fn replace_visible(&mut self, visible: Visible) -> Visible {
        std::mem::replace(&mut self.visible, visible)
    }

    /// Takes in the fields that the alternatives of one pair of braces have defined.
    pub fn merge(&mut self, alternatives: &[Visible]) {
        self.visible.0.resize(self.names.len(), Vec::new());
        for slot in (0..self.names.len()).map(Slot) {
            let changed = alternatives.iter().map(|it| it.of(slot)).filter(|it| *it != self.visible.of(slot));
            let fields: Vec<FieldId> = changed.flatten().copied().collect();
            if !fields.is_empty() {
                self.visible.0[slot.0] = fields;
            }
        }
    }

    fn find(&self, name: &str) -> Option<Slot> {
        self.names.iter().position(|known| known == name).map(Slot)
    }
}
