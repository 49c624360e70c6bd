//! Places the kings by backtracking, straight from the statement. For boards of at most 64 white cells.

use super::{Case, Cell, line};

pub fn answers(case: &Case) -> String {
    let cells = (1..=2 * case.n).flat_map(|i| (1..=2 * case.m).map(move |j| (i, j)));
    let white: Vec<Cell> = cells.filter(|(i, j)| (i + j) % 2 == 0).collect();
    let set = |holds: &dyn Fn(Cell) -> bool| white.iter().rfold(0, |set, &cell| set << 1 | u64::from(holds(cell)));
    let near = |&(i, j): &Cell| set(&|(k, l)| i.abs_diff(k) <= 1 && j.abs_diff(l) <= 1);
    let attacks: Vec<u64> = white.iter().map(near).collect();

    let mut free = set(&|_| true);
    let answer = |&toggled| {
        free ^= set(&|cell| cell == toggled);
        line(can_place((case.n * case.m) as u32, free, &attacks))
    };
    case.toggles.iter().map(answer).collect()
}

/// The first free cell either takes a king or does not.
fn can_place(kings: u32, free: u64, attacks: &[u64]) -> bool {
    if kings == 0 || free.count_ones() < kings {
        return kings == 0;
    }
    let first = free.trailing_zeros() as usize;
    can_place(kings - 1, free & !attacks[first], attacks) || can_place(kings, free & !(1 << first), attacks)
}
