//! Naming the fields as a statement would.

use std::collections::BTreeSet;

use super::formula::{FieldId, Formula};
use super::order;
use super::rows::{Outline, Part};
use super::table::{Kind, Role, Table};

/// For when a field's own choices are taken.
const SPARE: &str = "a b c d e f g h x y z w";

pub struct Names<'a> {
    table: &'a Table<'a>,
    names: Vec<String>,
    taken: BTreeSet<String>,
}

pub fn choose<'a>(table: &'a Table<'a>, outline: &Outline) -> Names<'a> {
    let mut names = Names { table, names: vec![String::new(); table.fields.len()], taken: BTreeSet::new() };
    names.name_parts(&outline.parts);
    names
}

impl Names<'_> {
    pub fn of(&self, field: FieldId) -> &str {
        &self.names[field.0]
    }

    pub fn formula(&self, formula: Formula) -> String {
        formula.text(|field| match self.table[field].kind {
            Kind::Word(_) => format!("len({})", self.of(field)),
            _ => self.of(field).to_owned(),
        })
    }

    fn name_parts(&mut self, parts: &[Part]) {
        for part in parts {
            match part {
                Part::Line(fields) | Part::Rising { fields, .. } => self.name_line(fields),
                Part::Repeat { body, .. } => self.name_parts(body),
                Part::Edges(_, fields) => fields.iter().for_each(|&field| self.name(field, "w c d")),
                Part::Queries { kinds, .. } => {
                    let taken = self.taken.clone();
                    for kind in kinds {
                        self.name_line(&kind.fields);
                        self.taken.clone_from(&taken);
                    }
                }
            }
        }
    }

    fn name_line(&mut self, fields: &[FieldId]) {
        let mut rest = fields;
        if let [left, right, after @ ..] = fields
            && self.is_range(*left, *right)
        {
            self.name(*left, "l");
            self.name(*right, "r");
            rest = after;
        }
        for &field in rest {
            self.name(field, self.choices(field));
        }
    }

    fn is_range(&self, left: FieldId, right: FieldId) -> bool {
        let is_value = |field: FieldId| {
            let field = &self.table[field];
            field.kind == Kind::Integer && field.role == Role::Value && field.array.is_none()
        };
        let rises = self.table.excess(&self.table[right], Formula::Near(left, 0)).is_some_and(|(least, _)| least >= 0);
        is_value(left) && is_value(right) && self.table[left].is_repeated() && rises
    }

    fn choices(&self, id: FieldId) -> &'static str {
        let field = &self.table[id];
        let is_alone = self.table.has_lone_field();
        let has_sizes = self.table.fields.iter().any(|other| other.role != Role::Value);
        match (field.kind, field.role) {
            (Kind::Integer, _) if field.array.is_some() && order::are_permutations(&order::lists(field)) => "p a b",
            _ if field.array.is_some() => "a b c",
            (Kind::Word(_), _) if field.tokens().all(|token| token.text.len() == 1) => "c d",
            (Kind::Word(Some(_)), _) if field.is_repeated() => "row s t",
            (Kind::Word(_), _) => "s t u v",
            (_, Role::Value) if field.is_repeated() => "x y z w",
            (_, Role::Value) if is_alone || (has_sizes && field.visible.is_empty()) => "n",
            (_, Role::Value) if has_sizes && !self.bounds_others(id) => "k x y z",
            (_, Role::Value) if has_sizes => "m k x y z",
            (_, Role::Value) => "a b c d",
            _ if field.is_repeated() => "k m",
            (_, Role::Count) if !field.visible.is_empty() => "q m k",
            _ => "n m k",
        }
    }

    /// Whether it is the second size of a board, as in `n m q`.
    fn bounds_others(&self, id: FieldId) -> bool {
        self.table[id].visible.len() == 1 && self.table[self.table[id].visible[0]].role == Role::Value
    }

    fn name(&mut self, field: FieldId, choices: &str) {
        let plain = choices.split(' ').chain(SPARE.split(' ')).map(str::to_owned);
        let numbered = (1..).map(|number| format!("x{number}"));
        let name = plain.chain(numbered).find(|name| !self.taken.contains(name)).unwrap_or_default();
        self.taken.insert(name.clone());
        self.names[field.0] = name;
    }
}
