//! What every benchmark needs: the command as users build it, and timing.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

/// The `cfkit` command in the release profile, built on first use.
pub fn cfkit() -> &'static Path {
    static COMMAND: OnceLock<PathBuf> = OnceLock::new();
    COMMAND.get_or_init(|| {
        eprintln!("building cfkit");
        cfkit_tests::build("cfkit", "release")
    })
}

pub fn time<T>(work: impl FnOnce() -> T) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

pub fn median<T: Ord + Copy>(values: impl IntoIterator<Item = T>) -> T {
    let mut values: Vec<T> = values.into_iter().collect();
    values.sort();
    values[values.len() / 2]
}

/// The median of each of `N` timings. A round takes one of each, so that a busy spell slows them all alike, and a first
/// round warms the caches and is not counted.
pub fn medians<const N: usize>(rounds: usize, mut round: impl FnMut() -> [Duration; N]) -> [Duration; N] {
    round();
    let rounds: Vec<_> = (0..rounds).map(|_| round()).collect();
    std::array::from_fn(|index| median(rounds.iter().map(|round| round[index])))
}
