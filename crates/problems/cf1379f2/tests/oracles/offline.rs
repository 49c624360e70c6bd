//! Divide and conquer over time, in O(q log q log n). Each cell is blocked during some intervals of queries. A walk over
//! halves of the timeline inserts a cell where its interval covers the whole range, and undoes that on the way back.

use std::collections::BTreeMap;
use std::ops::Range;

use super::{Case, Cell, line};

pub fn answers(case: &Case) -> String {
    let (mut since, mut intervals) = (BTreeMap::new(), Vec::new());
    for (time, &cell) in case.toggles.iter().enumerate() {
        match since.remove(&cell) {
            Some(start) => intervals.push((start..time, cell)),
            None => _ = since.insert(cell, time),
        }
    }
    intervals.extend(since.into_iter().map(|(cell, start)| (start..case.toggles.len(), cell)));

    let (height, width) = (2 * case.n, 2 * case.m);
    let mut board = Board { height, width, leftmost: [(); 2].map(|()| vec![usize::MAX; height + 1]), undo: Vec::new() };
    let mut answers = String::new();
    walk(0..case.toggles.len(), intervals, &mut board, &mut answers);
    answers
}

fn walk(times: Range<usize>, intervals: Vec<(Range<usize>, Cell)>, board: &mut Board, answers: &mut String) {
    let (whole, partial): (Vec<_>, Vec<_>) =
        intervals.into_iter().partition(|(blocked, _)| blocked.start <= times.start && times.end <= blocked.end);
    let checkpoint = board.undo.len();
    let possible = whole.iter().all(|&(_, cell)| board.block(cell));
    if !possible || times.len() == 1 {
        *answers += &line(possible).repeat(times.len());
    } else {
        let middle = times.start.midpoint(times.end);
        for half in [times.start..middle, middle..times.end] {
            let within = partial.iter().filter(|(blocked, _)| blocked.start < half.end && half.start < blocked.end);
            walk(half.clone(), within.cloned().collect(), board, answers);
        }
    }
    board.roll_back(checkpoint);
}

struct Board {
    height: usize,
    width: usize,
    /// Fenwick trees over rows of the least blocked column: for odd cells, and for even ones on the board turned round.
    leftmost: [Vec<usize>; 2],
    undo: Vec<(usize, usize, usize)>,
}

impl Board {
    /// Blocks a cell, and tells whether it is clear of every blocked cell of the other kind.
    fn block(&mut self, (i, j): Cell) -> bool {
        let views = [(i, j), (self.height + 1 - i, self.width + 1 - j)];
        let (own, other) = (1 - i % 2, i % 2);

        let (mut row, column) = views[own];
        while row <= self.height {
            if column < self.leftmost[own][row] {
                self.undo.push((own, row, self.leftmost[own][row]));
                self.leftmost[own][row] = column;
            }
            row += row & row.wrapping_neg();
        }
        let (mut row, column) = views[other];
        while row > 0 && self.leftmost[other][row] > column {
            row &= row - 1;
        }
        row == 0
    }

    fn roll_back(&mut self, checkpoint: usize) {
        for (tree, row, column) in self.undo.drain(checkpoint..).rev() {
            self.leftmost[tree][row] = column;
        }
    }
}
