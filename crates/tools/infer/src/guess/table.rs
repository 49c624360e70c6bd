//! What the samples hold for each field of a layout.

use std::collections::BTreeSet;

use super::formula::{FieldId, Formula};
use super::layout::{self, Row, Step};
use super::samples::{Samples, Token};
use super::words;

pub struct Table<'a> {
    pub samples: &'a Samples<'a>,
    rows: &'a [Row],
    pub fields: Vec<Field<'a>>,
}

pub struct Field<'a> {
    pub name: String,
    /// In the order of their lines. There is at least one.
    pub cells: Vec<Cell<'a>>,
    pub kind: Kind,
    /// Its length, if it is an array.
    pub array: Option<Formula>,
    /// The single fields that its limits may refer to.
    pub visible: Vec<FieldId>,
    /// The count of the innermost repetition around it, other than that of the tests.
    pub repeats: Option<Formula>,
    pub role: Role,
    /// Whether it must keep the one value that the samples have.
    pub is_pinned: bool,
}

/// One occurrence of a field: a token, or those of an array.
pub struct Cell<'a> {
    pub row: Row,
    pub tokens: &'a [Token<'a>],
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Integer,
    Decimal,
    /// With the length that other fields give it, if they do.
    Word(Option<Formula>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Value,
    /// Of an array or a word, or the number of vertices.
    Length,
    /// Of lines.
    Count,
    /// Of the edges of a graph on that many vertices.
    Edges {
        vertices: FieldId,
        connected: bool,
        directed: bool,
    },
}

impl<'a> Table<'a> {
    pub fn new(samples: &'a Samples<'a>, steps: &[Step], rows: &'a [Row]) -> Self {
        let mut table = Self { samples, rows, fields: Vec::new() };
        for (at, step) in steps.iter().enumerate() {
            if let Step::Line(line) = step {
                let rows = table.rows_of(at);
                table.add_line(&rows, 0..line.singles, line.array, layout::visible_after(&steps[..at]));
            }
        }
        table
    }

    pub fn rows_of(&self, step: usize) -> Vec<Row> {
        self.rows.iter().filter(|row| row.step == step).copied().collect()
    }

    pub fn tokens(&self, row: Row) -> &'a [Token<'a>] {
        &self.samples.lines[row.line]
    }

    /// Adds a field for each of `columns`, and one for the array that follows them.
    pub fn add_line(
        &mut self,
        rows: &[Row],
        columns: std::ops::Range<usize>,
        array: Option<Formula>,
        mut visible: Vec<FieldId>,
    ) -> Vec<FieldId> {
        let mut added = Vec::new();
        for column in columns.clone() {
            let cells = rows.iter().map(|&row| Cell { row, tokens: &self.tokens(row)[column..=column] }).collect();
            let field = self.add(cells, None, visible.clone());
            visible.push(field);
            added.push(field);
        }
        if array.is_some() {
            let cells = rows.iter().map(|&row| Cell { row, tokens: &self.tokens(row)[columns.end..] }).collect();
            added.push(self.add(cells, array, visible));
        }
        added
    }

    fn add(&mut self, cells: Vec<Cell<'a>>, array: Option<Formula>, visible: Vec<FieldId>) -> FieldId {
        let (name, kind, role) = (String::new(), Kind::Integer, Role::Value);
        let mut field = Field { name, cells, kind, array, visible, repeats: None, role, is_pinned: false };
        field.kind = words::kind(self, &field);
        self.fields.push(field);
        FieldId(self.fields.len() - 1)
    }

    /// Gives `role` to the fields of `count` that have none yet.
    pub fn cast(&mut self, count: Formula, role: Role) {
        for (_, field) in self.fields.iter_mut().enumerate().filter(|&(at, _)| count.uses(FieldId(at))) {
            // With one value to go by, `n+1` could as well be `2*n-1`.
            let is_usual = matches!(count, Formula::Near(_, -1 | 0) | Formula::Product(..));
            let is_long_double = matches!(count, Formula::Times(_, 2)) && field.integers().any(|value| value > 2);
            field.is_pinned |= !is_usual && !is_long_double && field.different_texts().len() == 1;
            if field.role == Role::Value {
                field.role = role;
            }
        }
    }

    /// How a spec writes `formula`. A word stands for its length.
    pub fn text(&self, formula: Formula) -> String {
        formula.text(|field| match &self[field] {
            Field { name, kind: Kind::Word(_), .. } => format!("len({name})"),
            Field { name, .. } => name.clone(),
        })
    }

    /// What `formula` comes to on a line of the samples. A word stands for its length.
    pub fn value(&self, formula: Formula, line: usize) -> Option<i128> {
        formula.value(|field| {
            let Field { cells, kind, .. } = &self[field];
            let latest = cells.partition_point(|cell| cell.row.line <= line).checked_sub(1)?;
            let token = cells[latest].tokens.first()?;
            if matches!(kind, Kind::Word(_)) { Some(token.text.len() as i128) } else { token.integer }
        })
    }

    /// The least and the greatest by which an integer of `field` is above `formula`.
    pub fn excess(&self, field: &Field, formula: Formula) -> Option<(i128, i128)> {
        let mut excess = None;
        for cell in &field.cells {
            let base = self.value(formula, cell.row.line)?;
            for integer in cell.integers() {
                let above = integer.checked_sub(base)?;
                let (least, greatest) = excess.unwrap_or((above, above));
                excess = Some((least.min(above), greatest.max(above)));
            }
        }
        excess
    }

    /// Whether a test is one number or word, and nothing else.
    pub fn has_lone_field(&self) -> bool {
        self.fields.iter().all(|field| field.visible.is_empty() && field.array.is_none())
    }

    pub fn visible_integers(&self, field: &Field) -> Vec<FieldId> {
        field.visible.iter().copied().filter(|&other| self[other].kind == Kind::Integer).collect()
    }
}

impl<'a> std::ops::Index<FieldId> for Table<'a> {
    type Output = Field<'a>;

    fn index(&self, field: FieldId) -> &Field<'a> {
        &self.fields[field.0]
    }
}

impl<'a> Field<'a> {
    pub fn tokens(&self) -> impl Iterator<Item = &'a Token<'a>> {
        self.cells.iter().flat_map(|cell| cell.tokens)
    }

    pub fn integers(&self) -> impl Iterator<Item = i128> {
        self.cells.iter().flat_map(Cell::integers)
    }

    pub fn different_texts(&self) -> BTreeSet<&'a str> {
        self.tokens().map(|token| token.text).collect()
    }

    /// Its integers: a list for each array, or for each time that the repetition around a single field ran.
    pub fn lists(&self) -> Vec<Vec<i128>> {
        let runs = self.cells.chunk_by(|a, b| self.array.is_none() && a.row.group == b.row.group);
        runs.map(|cells| cells.iter().flat_map(Cell::integers).collect()).collect()
    }

    pub fn word_length(&self) -> Option<Formula> {
        if let Kind::Word(length) = self.kind { length } else { None }
    }

    pub fn is_repeated(&self) -> bool {
        self.repeats.is_some()
    }

    /// The first number of a test is nearly always n, even if no list has that length.
    pub fn is_size(&self) -> bool {
        self.role != Role::Value || self.visible.is_empty()
    }

    /// Whether it counts lines, and is not the first number of a test.
    pub fn counts_queries(&self) -> bool {
        matches!(self.role, Role::Count | Role::Edges { .. }) && !self.visible.is_empty()
    }

    pub fn is_single_integer(&self) -> bool {
        self.kind == Kind::Integer && self.array.is_none()
    }

    /// Whether it comes once in each test, as `n` and `k` do.
    pub fn is_parameter(&self) -> bool {
        !self.is_repeated() && self.array.is_none()
    }
}

impl Cell<'_> {
    pub fn integers(&self) -> impl Iterator<Item = i128> {
        self.tokens.iter().filter_map(|token| token.integer)
    }
}
