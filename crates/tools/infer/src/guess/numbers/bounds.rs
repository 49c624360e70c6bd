//! The earlier fields that limit a field of integers.

use super::spread::Spread;
use crate::guess::formula::{FieldId, Formula};

use crate::guess::table::{Cell, Field, Kind, Role, Table};

/// More limits on one side would be hard to read, and are mostly chance.
const MOST_BOUNDS: usize = 2;

/// A value is at least all of `low` and at most all of `high`.
#[derive(Default)]
pub struct Limits {
    pub low: Vec<Formula>,
    pub high: Vec<Formula>,
}

impl Limits {
    pub fn constant_high(&self) -> Option<i128> {
        self.high.iter().find_map(|high| if let Formula::Constant(value) = high { Some(*value) } else { None })
    }

    pub fn variable_highs(&self) -> Vec<Formula> {
        self.high.iter().copied().filter(|high| !matches!(high, Formula::Constant(_))).collect()
    }
}

pub struct Relations<'a> {
    table: &'a Table<'a>,
    /// The pairs of fields of which the guess already says that the first is at most the second.
    ordered: Vec<(FieldId, FieldId)>,
}

/// An earlier field that is on one side of a field in every sample.
#[derive(Clone, Copy)]
struct Candidate {
    other: FieldId,
    /// How near the two ever come.
    gap: i128,
}

impl<'a> Relations<'a> {
    pub fn new(table: &'a Table<'a>) -> Self {
        Self { table, ordered: Vec::new() }
    }

    pub fn limits(&mut self, id: FieldId, spread: &Spread) -> Limits {
        let field = &self.table[id];
        if let Role::Edges { vertices, connected, is_simple } = field.role {
            return self.edge_limits(field, vertices, connected, is_simple);
        }
        if field.is_fixed_parameter() || (spread.is_dense && spread.greatest <= 1) {
            return Limits::default();
        }
        let (mut below, mut above) = (Vec::new(), Vec::new());
        for &other in &field.visible {
            let is_size = matches!(self.table[other].kind, Kind::Integer | Kind::Word(None));
            let Some((least, greatest)) = self.table.excess(field, Formula::Near(other, 0)).filter(|_| is_size) else {
                continue;
            };
            if (least, greatest) == (0, 0) && self.is_surely_equal(field, &self.table[other]) {
                self.ordered.extend([(id, other), (other, id)]);
                return Limits { low: vec![Formula::Near(other, 0)], high: vec![Formula::Near(other, 0)] };
            } else if greatest <= 0 && self.may_be_high(field, other, -greatest) {
                above.push(Candidate { other, gap: -greatest });
            } else if least >= 0 && self.may_be_low(field, other, least) {
                below.push(Candidate { other, gap: least });
            }
        }
        // How many queries there are has nothing to do with their values.
        let is_of_data = |it: &Candidate| !self.table[it.other].counts_queries();
        if !field.is_parameter() && above.iter().any(|it| is_of_data(it) && (field.is_repeated() || self.is_tight(it)))
        {
            above.retain(is_of_data);
        }
        let above = tightest(&above, |a, b| self.ordered.contains(&(a, b)));
        let below = tightest(&below, |a, b| self.ordered.contains(&(b, a)));
        self.record(id, &below, &above);

        let is_strict = |it: &&Candidate| self.is_strict(field, it);
        let is_from_zero = |it: &&Candidate| it.gap > 0 && spread.low == 0;
        let high = above.iter().map(|it| Formula::Near(it.other, -i128::from(is_strict(&it) || is_from_zero(&it))));
        let low = below.iter().map(|it| Formula::Near(it.other, i128::from(is_strict(&it))));
        let mut bounds = Limits { low: low.collect(), high: high.collect() };
        if field.is_parameter() && field.role == Role::Value {
            self.tighten(field, &mut bounds);
        }
        if bounds.high.is_empty() && !spread.is_dense {
            bounds.high.extend(self.compound_high(field));
        }
        bounds
    }

    fn edge_limits(&self, field: &Field, vertices: FieldId, connected: bool, is_simple: bool) -> Limits {
        let tree = Formula::Near(vertices, -1);
        let low = if connected { vec![tree] } else { Vec::new() };
        let high = match self.table.excess(field, tree) {
            Some((0, 0)) if connected => tree,
            Some((1, 1)) if connected && field.cells.len() > 1 => {
                return Limits { low: vec![Formula::Near(vertices, 0)], high: vec![Formula::Near(vertices, 0)] };
            }
            _ if is_simple => Formula::Pairs(vertices),
            _ => Formula::Product(vertices, vertices),
        };
        Limits { low, high: vec![high] }
    }

    /// Two sizes that never differ could have been mistaken for each other, so they must stay equal.
    fn is_surely_equal(&self, field: &Field, other: &Field) -> bool {
        let is_size = field.role != Role::Value || other.role != Role::Value;
        field.is_parameter()
            && other.kind == Kind::Integer
            && is_size
            && (field.role != Role::Value || field.cells.len() > 1 || other.role == Role::Count)
    }

    fn may_be_high(&self, field: &Field, id: FieldId, gap: i128) -> bool {
        let other = &self.table[id];
        let is_first = other.visible.is_empty();
        if other.kind == Kind::Integer && other.integers().all(|value| value <= 1) && !field.is_parameter() {
            return false;
        }
        if other.kind != Kind::Integer {
            return other.is_parameter() && field.role == Role::Value;
        }
        if self.is_beside(field, id) {
            return field.cells.len() >= 4 && field.visible.last() == Some(&id) && gap <= 1;
        }
        if !field.is_parameter() {
            return !self.table[id].counts_queries() || (gap == 0 && other.role == Role::Count);
        }
        // How many queries there are limits nothing, and has a limit of its own.
        if gap > 1 && (other.counts_queries() || (field.role == Role::Count && other.role == Role::Length)) {
            return false;
        }
        let is_grid = other.role == Role::Count && field.role == Role::Length;
        !is_grid && (is_first || other.role != Role::Value || field.cells.len() >= 2)
    }

    fn may_be_low(&self, field: &Field, id: FieldId, gap: i128) -> bool {
        let other = &self.table[id];
        let distance = field.visible.iter().rev().take_while(|&&it| it != id).count() + 1;
        if other.kind != Kind::Integer || other.integers().all(|value| value <= 1) && field.cells.len() > 3 {
            return false;
        }
        if self.is_beside(field, id) {
            // `l r`, and `x1 y1 x2 y2`.
            let is_first_pair = distance == 1 && !other.visible.iter().any(|&it| self.table[it].is_repeated());
            return is_first_pair || (distance <= 2 && (field.cells.len() >= 4 || gap == 0));
        }
        if !field.is_parameter() {
            return field.array.is_some()
                && other.role == Role::Value
                && gap == 0
                && field.cells.len() >= 2
                && other.different_texts().len() >= 2;
        }
        match (other.role, field.role) {
            (Role::Value, Role::Value) => distance <= 2 && (gap == 0 || field.cells.len() >= 2),
            (Role::Length, Role::Length) => field.cells.len() >= 2,
            (Role::Value, Role::Length) => distance == 1,
            (_, Role::Value) => gap == 0 || (distance == 1 && field.cells.len() >= 3),
            _ => false,
        }
    }

    /// Whether both are single fields of one repeated line.
    fn is_beside(&self, field: &Field, other: FieldId) -> bool {
        field.array.is_none() && field.is_repeated() && self.table[other].cells[0].row.step == field.cells[0].row.step
    }

    fn is_tight(&self, candidate: &Candidate) -> bool {
        candidate.gap <= 1 || self.table[candidate.other].role != Role::Value
    }

    /// Whether the two would have been equal by now, if they could be.
    fn is_strict(&self, field: &Field, candidate: &Candidate) -> bool {
        let near_misses = field.cells.iter().filter(|cell| {
            let bound = self.table.value(Formula::Near(candidate.other, 0), cell.row.line).unwrap_or(0);
            cell.integers().any(|value| (value - bound).abs() == 1)
        });
        let near_misses = near_misses.count();
        let is_telling = match self.table[candidate.other].role {
            _ if self.is_beside(field, candidate.other) => true,
            Role::Value if field.array.is_some() => near_misses >= 1,
            _ if field.is_parameter() && field.role == Role::Value => field.cells.len() >= 2 || near_misses >= 1,
            _ if field.is_repeated() => near_misses >= 6,
            _ => near_misses >= 2,
        };
        candidate.gap > 0 && is_telling
    }

    /// `k<=n/2` and `m>=n-1`, for the second number of a test, if the samples reach them.
    fn tighten(&self, field: &Field, limits: &mut Limits) {
        let [n] = self.table.visible_integers(field)[..] else { return };
        let (half, tree) = (Formula::Half(n), Formula::Near(n, -1));
        let least_cells = if self.table[n].role == Role::Value { 3 } else { 2 };
        if field.cells.len() >= least_cells && matches!(self.table.excess(field, half), Some((_, 0))) {
            limits.high = vec![half];
        } else if self.table[n].integers().all(|n| n >= 3) && matches!(self.table.excess(field, tree), Some((0, 1..))) {
            limits.low = vec![tree];
        }
    }

    /// A limit such as `n*m`, for a field that no single one limits.
    fn compound_high(&self, field: &Field) -> Option<Formula> {
        let mut sizes = self.table.visible_integers(field);
        sizes.retain(|&size| self.table[size].is_parameter() && self.table[size].integers().all(|value| value >= 1));
        let (&n, others) = sizes.split_first()?;
        let board = others.first().map(|&m| Formula::Product(n, m));
        let is_grid = self.table[n].role == Role::Count;
        let limits = match field.role {
            Role::Value if field.is_parameter() => {
                vec![Some(Formula::Twice(n, 0)), board, Some(Formula::Pairs(n)), Some(Formula::Product(n, n))]
            }
            Role::Value => {
                let has_width = others.first().is_some_and(|&m| self.table[m].role == Role::Length);
                vec![Some(Formula::Twice(n, 0)), board.filter(|_| is_grid && has_width)]
            }
            Role::Length if !is_grid => vec![Some(Formula::Twice(n, 0)), board],
            _ => vec![board],
        };
        // A limit that the samples stay far below is no more than a coincidence.
        let is_near = |&limit: &Formula| {
            let eighths = match limit {
                Formula::Twice(..) if field.is_parameter() => 5,
                Formula::Twice(..) => 8,
                _ => 1,
            };
            let comes_near = |cell: &Cell| {
                let limit = self.table.value(limit, cell.row.line).unwrap_or(0);
                cell.integers().any(|value| 8 * value >= limit.saturating_mul(eighths))
            };
            self.holds(field, limit) && field.cells.iter().any(comes_near)
        };
        self.reached_multiple(field, n).or_else(|| limits.into_iter().flatten().find(is_near))
    }

    /// A limit such as `4*n` or `2^n` that a parameter reaches. A large value seldom does that by chance.
    fn reached_multiple(&self, field: &Field, n: FieldId) -> Option<Formula> {
        let large =
            || field.cells.iter().filter(|cell| field.is_parameter() && cell.integers().any(|value| value > 12));
        let is_reached = |limit| large().any(|cell| cell.tokens[0].integer == self.table.value(limit, cell.row.line));
        let multiples = (2..=4).map(|factor| Formula::Times(n, factor));
        let mut limits = multiples.chain([Formula::Power(n, -1), Formula::Power(n, 0)]);
        limits.find(|&limit| is_reached(limit) && self.holds(field, limit))
    }

    fn holds(&self, field: &Field, limit: Formula) -> bool {
        self.table.excess(field, limit).is_some_and(|(_, greatest)| greatest <= 0)
    }

    fn record(&mut self, id: FieldId, below: &[Candidate], above: &[Candidate]) {
        let known = self.ordered.clone();
        for &Candidate { other, .. } in above {
            self.ordered.push((id, other));
            self.ordered.extend(known.iter().filter(|pair| pair.0 == other).map(|pair| (id, pair.1)));
        }
        for &Candidate { other, .. } in below {
            self.ordered.push((other, id));
            self.ordered.extend(known.iter().filter(|pair| pair.1 == other).map(|pair| (pair.0, id)));
        }
        self.ordered.sort();
        self.ordered.dedup();
    }
}

/// Leaves out each candidate that follows from another.
fn tightest(candidates: &[Candidate], implies: impl Fn(FieldId, FieldId) -> bool) -> Vec<Candidate> {
    let mut kept: Vec<Candidate> = Vec::new();
    for &candidate in candidates {
        if !kept.iter().any(|it| implies(it.other, candidate.other)) {
            kept.retain(|it| !implies(candidate.other, it.other));
            kept.push(candidate);
        }
    }
    kept.sort_by_key(|it| it.gap);
    kept.truncate(MOST_BOUNDS);
    kept.sort_by_key(|it| it.other);
    kept
}
