//! What goes after `if`: the invariants of a line that no range can state.
//!
//! Simple terms, such as `x+y` and `sum(a)`, are worked out on each occurrence of the line and compared with constants
//! and other fields. A relation is kept if it always holds, and chance explains that badly.

mod arrays;
mod singles;
mod term;

use std::collections::BTreeSet;

use self::term::Term;
use crate::guess::formula::{FieldId, Formula};
use crate::guess::names::Names;
use crate::guess::table::{Field, Kind, Table};

pub fn of_line(table: &Table, names: &Names, fields: &[FieldId]) -> Vec<String> {
    let integers = fields.iter().copied().filter(|&field| table[field].kind == Kind::Integer);
    let (singles, arrays): (Vec<_>, Vec<_>) = integers.partition(|&field| table[field].array.is_none());
    let Some(&first) = fields.first() else { return Vec::new() };
    let line = Line { table, names, first: &table[first], singles };
    let mut conditions = line.on_singles();
    conditions.extend(arrays.into_iter().flat_map(|array| line.on_array(array)));
    conditions
}

struct Line<'a> {
    table: &'a Table<'a>,
    names: &'a Names<'a>,
    first: &'a Field<'a>,
    /// Its single integers.
    singles: Vec<FieldId>,
}

impl Line<'_> {
    fn term(&self, field: FieldId) -> Term {
        let value = |line| self.table.value(Formula::Near(field, 0), line).unwrap_or(0);
        Term::new(self.names.of(field), self.first.cells.iter().map(|cell| value(cell.row.line)))
    }

    /// The numbers before `field` that come once in each test.
    fn parameters_before(&self, field: FieldId) -> Vec<FieldId> {
        let mut before = self.table.visible_integers(&self.table[field]);
        before.retain(|&other| self.table[other].is_parameter());
        before
    }

    /// For each different occurrence, about how many values a number on it might have had.
    fn choices(&self) -> Vec<f64> {
        let integers = |row| self.table.tokens(row).iter().filter_map(|token| token.integer).collect::<Vec<_>>();
        let lines: BTreeSet<_> = self.first.cells.iter().map(|cell| integers(cell.row)).collect();
        lines.iter().map(|line| line.iter().fold(2, |most, value| value.abs().clamp(most, 20)) as f64).collect()
    }
}
