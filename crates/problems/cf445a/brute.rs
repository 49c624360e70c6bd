//! Colours each region by flood fill, starting with white, so that its board is seldom the solution's.

use proconio::{input, marker::Chars};

fn main() {
    input! { n: usize, m: usize, mut board: [Chars; n] }
    let mut pending: Vec<_> = (0..n * m).map(|cell| (cell / m, cell % m, 'W')).collect();
    while let Some((i, j, colour)) = pending.pop() {
        if i < n && j < m && board[i][j] == '.' {
            board[i][j] = colour;
            let other = if colour == 'W' { 'B' } else { 'W' };
            let neighbours = [(i + 1, j), (i, j + 1), (i.wrapping_sub(1), j), (i, j.wrapping_sub(1))];
            pending.extend(neighbours.map(|(i, j)| (i, j, other)));
        }
    }
    for row in board {
        println!("{}", String::from_iter(row));
    }
}
