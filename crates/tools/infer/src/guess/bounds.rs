//! The earlier fields that limit a field of integers.

use super::formula::{FieldId, Formula};
use super::table::{Field, Kind, Role, Table};

/// More limits on one side would be hard to read, and are mostly chance.
const MOST_BOUNDS: usize = 2;

/// A value is at least all of `low` and at most all of `high`.
#[derive(Default)]
pub struct Limits {
    pub low: Vec<Formula>,
    pub high: Vec<Formula>,
}

impl Limits {
    pub fn text(&self, table: &Table) -> String {
        let side = |bounds: &[Formula], function: &str| {
            let texts = bounds.iter().map(|&bound| table.text(bound));
            texts.reduce(|a, b| format!("{function}({a},{b})")).unwrap_or_default()
        };
        let (low, high) = (side(&self.low, "max"), side(&self.high, "min"));
        if low == high { low } else { format!("{low}..{high}") }
    }
}

/// `least` is the field's constant low limit.
pub fn of(table: &Table, field: &Field, least: i128) -> Limits {
    if let Role::Edges { vertices: n, connected, directed } = field.role {
        let tree = Formula::Near(n, -1);
        let high = match table.excess(field, tree) {
            Some((0, 0)) if connected => tree,
            _ if directed => Formula::Product(n, n),
            _ => Formula::Pairs(n),
        };
        return Limits { low: Vec::from_iter(connected.then_some(tree)), high: vec![high] };
    }
    if let Some(&twin) = field.visible.iter().find(|&&other| is_twin(table, field, other)) {
        return Limits { low: vec![Formula::Near(twin, 0)], high: vec![Formula::Near(twin, 0)] };
    }
    let is_ordered =
        |a: FieldId, b: FieldId| gap_to_high(table, &table[a], b).or(gap_to_low(table, &table[b], a)).is_some();
    let high = nearest(field, |other| gap_to_high(table, field, other), is_ordered).map(|(other, gap)| {
        // What counts from 0 ends at n-1.
        Formula::Near(other, -i128::from(gap > 0 && (least == 0 || is_strict(table, field, other))))
    });
    let low = nearest(field, |other| gap_to_low(table, field, other), |a, b| is_ordered(b, a))
        .map(|(other, gap)| Formula::Near(other, i128::from(gap > 0 && is_strict(table, field, other))));
    let mut limits = Limits { low: low.collect(), high: high.collect() };
    if limits.high.is_empty() {
        limits.high.extend(compound_high(table, field));
    }
    limits
}

/// The fields that have a `gap`, with it, but for those that follow from another.
fn nearest(
    field: &Field,
    gap: impl Fn(FieldId) -> Option<i128>,
    implies: impl Fn(FieldId, FieldId) -> bool,
) -> impl Iterator<Item = (FieldId, i128)> {
    let all: Vec<_> = field.visible.iter().filter_map(|&other| Some((other, gap(other)?))).collect();
    let mut kept: Vec<_> = all.iter().copied().filter(|it| !all.iter().any(|by| implies(by.0, it.0))).collect();
    kept.sort_by_key(|&(_, gap)| gap);
    kept.into_iter().take(MOST_BOUNDS)
}

/// Two sizes that never differ could have been mistaken for each other, so they must stay equal.
fn is_twin(table: &Table, field: &Field, id: FieldId) -> bool {
    let is_size = field.role != Role::Value || table[id].role == Role::Count;
    let is_equal = || table.excess(field, Formula::Near(id, 0)) == Some((0, 0));
    field.is_parameter() && table[id].kind == Kind::Integer && is_size && is_equal()
}

/// How near `field` comes to an earlier one, if that seems to be its high limit.
fn gap_to_high(table: &Table, field: &Field, id: FieldId) -> Option<i128> {
    let other = &table[id];
    let gap = -excess(table, field, id).filter(|&(_, greatest)| greatest <= 0)?.1;
    let is_likely = if other.kind != Kind::Integer {
        // A place in a word.
        other.is_parameter() && field.role == Role::Value
    } else if are_beside(field, other) {
        field.cells.len() >= 4 && field.visible.last() == Some(&id) && gap <= 1
    } else if !field.is_parameter() {
        // How many queries there are has nothing to do with their values.
        other.integers().any(|value| value > 1) && !other.counts_queries()
    } else {
        match (other.role, field.role) {
            // The height and the width of a grid.
            (Role::Count, Role::Length) => false,
            (Role::Length, Role::Count) => gap <= 1,
            _ if other.counts_queries() => gap <= 1,
            _ => other.is_size() || field.cells.len() >= 2,
        }
    };
    is_likely.then_some(gap)
}

/// How near `field` comes to an earlier one, if that seems to be its low limit.
fn gap_to_low(table: &Table, field: &Field, id: FieldId) -> Option<i128> {
    let (other, cases) = (&table[id], field.cells.len());
    let (gap, _) = excess(table, field, id).filter(|&(least, greatest)| least >= 0 && greatest > 0)?;
    let distance = field.visible.iter().rev().take_while(|&&it| it != id).count() + 1;
    let is_likely = if other.kind != Kind::Integer || (cases > 3 && other.integers().all(|value| value <= 1)) {
        false
    } else if are_beside(field, other) {
        // `l r`, and `x1 y1 x2 y2`.
        let is_first_pair = distance == 1 && !other.visible.iter().any(|&it| table[it].is_repeated());
        is_first_pair || (distance <= 2 && (cases >= 4 || gap == 0))
    } else {
        match (other.role, field.role) {
            _ if !field.is_parameter() => false,
            (Role::Value, Role::Value) => distance <= 2 && (gap == 0 || cases >= 2),
            (Role::Length, Role::Length) => cases >= 2,
            (Role::Value, Role::Length) => distance == 1,
            (_, Role::Value) => gap == 0 || (distance == 1 && cases >= 3),
            _ => false,
        }
    };
    is_likely.then_some(gap)
}

/// As `Table::excess`, if `field` may refer to the value of `other`, or to its free length.
fn excess(table: &Table, field: &Field, other: FieldId) -> Option<(i128, i128)> {
    let may_refer = field.visible.contains(&other) && matches!(table[other].kind, Kind::Integer | Kind::Word(None));
    may_refer.then(|| table.excess(field, Formula::Near(other, 0)))?
}

/// Whether both are single fields of one repeated line.
fn are_beside(field: &Field, other: &Field) -> bool {
    field.array.is_none() && field.is_repeated() && other.cells[0].row.step == field.cells[0].row.step
}

/// Whether two fields that always differ would have been equal by now, if they could be.
fn is_strict(table: &Table, field: &Field, other: FieldId) -> bool {
    let near_misses = field.cells.iter().filter(|cell| {
        let bound = table.value(Formula::Near(other, 0), cell.row.line).unwrap_or(0);
        cell.integers().any(|value| (value - bound).abs() == 1)
    });
    match near_misses.count() {
        _ if are_beside(field, &table[other]) => true,
        count if field.is_parameter() && field.role == Role::Value => field.cells.len() >= 2 || count >= 1,
        count if field.is_repeated() => count >= 6,
        count => count >= if table[other].role == Role::Value { 1 } else { 2 },
    }
}

/// `2*n` if the samples reach it, or else `n*m` for a parameter, as the cells of a board are.
fn compound_high(table: &Table, field: &Field) -> Option<Formula> {
    let mut sizes = table.visible_integers(field);
    sizes.retain(|&size| table[size].is_parameter() && table[size].integers().all(|value| value >= 1));
    let twice = Formula::Times(*sizes.first()?, 2);
    if matches!(table.excess(field, twice), Some((_, 0))) {
        return Some(twice);
    }
    let board = Formula::Product(sizes[0], *sizes.get(1)?);
    (field.is_parameter() && matches!(table.excess(field, board), Some((_, ..=0)))).then_some(board)
}
