//! Wrong: gives each cell a colour that its neighbours so far lack. Two regions coloured apart can clash where they meet.

use proconio::{input, marker::Bytes};

fn main() {
    input! { n: usize, m: usize, mut grid: [Bytes; n] }
    for i in 0..n {
        for j in 0..m {
            if grid[i][j] == b'.' {
                let beside_black = i > 0 && grid[i - 1][j] == b'B' || j > 0 && grid[i][j - 1] == b'B';
                grid[i][j] = if beside_black { b'W' } else { b'B' };
            }
        }
        println!("{}", String::from_utf8_lossy(&grid[i]));
    }
}
