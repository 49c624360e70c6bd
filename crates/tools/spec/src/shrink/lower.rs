//! The pass that moves values towards zero, and letters towards the first.

use super::{Input, Shrinker, Shrunk};
use crate::generate::Role;
use crate::syntax::FieldId;
use crate::tree::{self, Node};
use crate::{Spec, token};

/// One value of an input.
#[derive(Debug, Clone, Copy)]
pub struct Cell {
    /// How many fields come before its field in the input.
    node: usize,
    element: usize,
    pub field: FieldId,
    pub value: i128,
}

/// Every value but the fixed tokens.
pub fn cells(spec: &Spec, tree: &[Node]) -> Vec<Cell> {
    let nodes = tree::fields(tree).into_iter().enumerate().filter(|(_, it)| !spec.syntax[it.field].name.is_empty());
    let cells = nodes.flat_map(|(node, it)| {
        it.values.iter().enumerate().map(move |(element, &value)| Cell { node, element, field: it.field, value })
    });
    cells.collect()
}

/// The tree with a new value in each of the cells.
pub fn edited<'a>(tree: &[Node<'a>], cells: &[Cell], mut new_value: impl FnMut(&Cell) -> i128) -> Vec<Node<'a>> {
    let mut tree = tree.to_vec();
    let mut nodes = tree::fields_mut(&mut tree);
    for cell in cells {
        if let Some(value) = nodes.get_mut(cell.node).and_then(|node| node.values.get_mut(cell.element)) {
            *value = new_value(cell);
        }
    }
    tree
}

impl Shrinker<'_> {
    pub(super) fn lower_all(&mut self, parts: usize) -> Shrunk {
        let syntax = &self.spec.syntax;
        let is_plain = |id: FieldId| {
            let has_fixed_limits = syntax[id].domain.ranges.iter().all(|(_, high)| high.fields().is_empty());
            has_fixed_limits && !syntax[id].is_letters() && self.spec.plan.fields[id.0].role < Role::Bound
        };
        // Values that are compared with each other must often move together.
        let mut groups: Vec<Vec<FieldId>> = vec![
            syntax.field_ids().filter(|id| is_plain(*id)).collect(),
            syntax.field_ids().filter(|id| syntax[*id].is_letters()).collect(),
        ];
        groups.extend(syntax.field_ids().map(|id| vec![id]));
        for group in &groups {
            self.zero_runs(group, parts)?;
        }
        for group in &groups {
            self.lower_together(group, parts)?;
        }
        if self.cells_of(|_| true).len() > 4 * parts {
            return Ok(());
        }
        let mut index = 0;
        while let Some(&cell) = self.cells_of(|_| true).get(index) {
            self.lower(&[cell], cell.value)?;
            index += 1;
        }
        Ok(())
    }

    /// The largest number in the input, but for its sizes.
    pub(super) fn largest_value(&self) -> i128 {
        let numbers =
            self.cells_of(|id| !self.spec.syntax[id].is_letters() && self.spec.plan.fields[id.0].role < Role::Size);
        numbers.iter().map(|cell| cell.value.saturating_abs()).max().unwrap_or(0)
    }

    /// Quoted words have no order, and are left out.
    fn cells_of(&self, is_wanted: impl Fn(FieldId) -> bool) -> Vec<Cell> {
        let mut cells = cells(self.spec, &self.best.tree);
        cells.retain(|it| is_wanted(it.field) && token::word(&self.spec.syntax[it.field].domain, it.value).is_none());
        cells
    }

    /// Tries all the values at their least, then each half of them, and so on.
    fn zero_runs(&mut self, group: &[FieldId], parts: usize) -> Shrunk {
        let cells = self.cells_of(|id| group.contains(&id));
        let mut length = cells.len();
        while length > 1 && cells.len() / length <= parts {
            for run in cells.chunks(length) {
                self.try_tree(&edited(&self.best.tree, run, |_| 0))?;
            }
            length = length.div_ceil(2);
        }
        Ok(())
    }

    /// Lowers values in ways that keep their order, or at least keep equal values equal.
    fn lower_together(&mut self, group: &[FieldId], parts: usize) -> Shrunk {
        let in_group = |id| group.contains(&id);
        let cells = self.cells_of(in_group);
        if cells.len() < 2 {
            return Ok(());
        }
        let values = distinct_values(&cells);
        let zero = values.partition_point(|value| *value <= 0) as i128 - 1;
        let rank = |cell: &Cell| values.partition_point(|lower| *lower < cell.value) as i128 - zero;
        self.try_tree(&edited(&self.best.tree, &cells, rank))?;
        while self.try_tree(&edited(&self.best.tree, &self.cells_of(in_group), |cell| cell.value / 10))? {}
        if values.len() > parts {
            return Ok(());
        }
        for rank in 0..values.len() {
            for is_only_equal in [false, true] {
                let mut cells = self.cells_of(in_group);
                let Some(&value) = distinct_values(&cells).get(rank) else { return Ok(()) };
                let is_beyond = |cell: &Cell| if value < 0 { cell.value < value } else { cell.value > value };
                cells.retain(|cell| cell.value == value || !is_only_equal && is_beyond(cell));
                if cells.len() > 1 {
                    self.lower(&cells, value)?;
                }
            }
        }
        Ok(())
    }

    /// Moves all the cells towards zero by one amount, as far as takes `value` to zero.
    fn lower(&mut self, cells: &[Cell], value: i128) -> Shrunk {
        let start = self.best.tree.clone();
        let mut reaches = |magnitude: i128| {
            let moved = |magnitude: i128| {
                let amount = value - magnitude * value.signum();
                Input::of_tree(self.spec, &edited(&start, cells, |cell| cell.value.saturating_sub(amount)))
            };
            // Under a condition on parity, every other value is invalid.
            let input = moved(magnitude).or_else(|| moved(magnitude - 1));
            input.map_or(Ok(false), |input| self.try_input(input))
        };
        let mut fails_at = value.saturating_abs();
        for small in 0..fails_at.min(4) {
            if reaches(small)? {
                return Ok(());
            }
        }
        let mut passes_at = 3;
        // Most values that are left cannot move at all, which three runs show.
        let mut has_moved = false;
        for probe in [fails_at / 2, fails_at - 1, fails_at - 2] {
            if !has_moved && probe > passes_at && reaches(probe)? {
                has_moved = true;
                fails_at = probe;
            }
        }
        if !has_moved {
            return Ok(());
        }
        while fails_at - passes_at > 1 {
            // The number of digits is found first.
            let is_wide = fails_at / 16 > passes_at;
            let middle =
                if is_wide { passes_at * (fails_at / passes_at).isqrt() } else { passes_at.midpoint(fails_at) };
            if reaches(middle)? {
                fails_at = middle;
            } else {
                passes_at = middle;
            }
        }
        Ok(())
    }
}

fn distinct_values(cells: &[Cell]) -> Vec<i128> {
    let mut values: Vec<i128> = cells.iter().map(|cell| cell.value).collect();
    values.sort_unstable();
    values.dedup();
    values
}
