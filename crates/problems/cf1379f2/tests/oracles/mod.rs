//! Two ways to the answers that share nothing with the solution.

pub mod kings;
pub mod offline;

use std::fmt;

/// A row and a column, from 1.
pub type Cell = (usize, usize);

pub struct Case {
    pub n: usize,
    pub m: usize,
    pub toggles: Vec<Cell>,
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{} {} {}", self.n, self.m, self.toggles.len())?;
        self.toggles.iter().try_for_each(|(i, j)| writeln!(f, "{i} {j}"))
    }
}

fn line(possible: bool) -> &'static str {
    if possible { "YES\n" } else { "NO\n" }
}
