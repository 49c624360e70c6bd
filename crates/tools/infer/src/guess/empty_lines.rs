//! Where the samples always have empty lines. A solution that reads by lines depends on them.

use super::layout::{Row, Step};
use super::samples::Samples;

/// How many empty lines come before each step. Those before a `Close` end each time round its repetition.
pub fn before_steps(steps: &[Step], rows: &[Row], samples: &Samples) -> Vec<usize> {
    // Several steps may stand at one line. An empty line goes to the start of what repeats, if it can.
    let mut order: Vec<_> = (0..steps.len()).rev().collect();
    order.sort_by_key(|&at| (steps[at] == Step::Close, matches!(steps[at], Step::Open(_))));
    let mut unclaimed = samples.empty_before.clone();
    let mut counts = vec![0; steps.len()];
    for at in order {
        let lines = || rows.iter().filter(|row| row.step == at).map(|row| row.line);
        // The end of a sample says nothing, since empty lines there are trimmed.
        counts[at] = lines().filter_map(|line| *unclaimed.get(line)?).min().unwrap_or(0);
        for line in lines() {
            if let Some(Some(left)) = unclaimed.get_mut(line) {
                *left = left.saturating_sub(counts[at]);
            }
        }
    }
    counts
}
