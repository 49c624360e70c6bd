//! Removing vertices or elements that other values refer to.
//!
//! To remove vertex 3 of n is to lower n, to delete what was drawn for that vertex, and to renumber the later ones.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::choices::{Choice, Range, is_lowest};
use super::{Shrinker, without};

/// Each draw that is not at its lowest costs several runs of the generator for each candidate.
const MOST_MEASURED: usize = 120;
/// How many draws may come between a length and its list.
const MOST_BETWEEN: usize = 3;
/// Up to this length, each index is tried, and joined to each other.
const MOST_FOR_PAIRS: i64 = 10;

/// Indices to remove from those that the choice at `at` counts.
struct Removal {
    at: usize,
    range: Range,
    length: i64,
    /// How many draws each index has for itself.
    draws_each: usize,
    indices: RangeInclusive<i64>,
    /// What values that were among `indices` become.
    joins: i64,
}

impl Shrinker<'_> {
    pub(super) fn remove_indices(&mut self, test: usize) {
        let mut at = 0;
        let mut choices = self.measured_choices(test);
        while at < choices.len() && !self.is_spent() {
            if self.remove_some(test, &choices, at) {
                choices = self.measured_choices(test);
            } else {
                at += 1;
            }
        }
    }

    /// None, if there are too many to measure.
    pub(super) fn measured_choices(&self, test: usize) -> Vec<Choice> {
        let tape = &self.best.tapes[test];
        let is_short = tape.iter().filter(|&&draw| !is_lowest(draw)).count() <= MOST_MEASURED;
        if is_short { self.read_choices(tape) } else { Vec::new() }
    }

    /// Whether some indices went, of those that the choice at `at` counts.
    fn remove_some(&mut self, test: usize, choices: &[Choice], at: usize) -> bool {
        let Some(range) = choices[at].range else { return false };
        let length = range.value(choices[at].draw);
        let later = || choices[at + 1..].iter().filter_map(|choice| Some((choice.range?, choice.draw)));
        let is_limit = later().any(|(later, _)| (later.last() - length).abs() <= 1);
        if length == range.first || !(range.is_count || is_limit) {
            return false;
        }
        let used = later().filter(|(later, _)| later.last() <= length).map(|(later, draw)| later.value(draw));
        let used: BTreeSet<_> = used.filter(|&index| index >= 1).collect();
        let draws_each = self.draws_each(choices, at, range);
        let removal = |indices, joins| Removal { at, range, length, draws_each, indices, joins };
        let runs = runs(length, length - range.first, &used).into_iter();
        let mut removals: Vec<_> = runs.map(|run| removal(run.clone(), run.start() - 1)).collect();
        if length <= MOST_FOR_PAIRS && is_limit {
            // This contracts an edge, whichever two vertices it joins.
            let pairs = (3..=length).flat_map(|index| (1..index - 1).map(move |joins| (index, joins)));
            removals.extend(pairs.map(|(index, joins)| removal(index..=index, joins)));
        }
        removals.iter().any(|removal| self.try_removal(test, choices, removal))
    }

    fn try_removal(&mut self, test: usize, choices: &[Choice], removal: &Removal) -> bool {
        let count = removal.indices.clone().count() as i64;
        let mut lowered = choices.to_vec();
        lowered[removal.at].draw = removal.range.draw(removal.length - count);
        let renumber = |index: i64| match index {
            _ if removal.indices.contains(&index) => removal.joins,
            _ if index > *removal.indices.end() => index - count,
            _ => index,
        };
        let deletions = deletions(&lowered, removal);
        deletions.iter().any(|choices| self.try_tape(test, self.write_choices(choices, removal.at, renumber)))
    }

    /// How many fewer draws there are when the choice at `at` is one less. The later draws are at their lowest for
    /// this, since they may be lengths too, and would shift.
    pub(super) fn draws_each(&self, choices: &[Choice], at: usize, range: Range) -> usize {
        let drawn_with = |length: i64| {
            let mut tape: Vec<_> = choices[..at].iter().map(|choice| choice.draw).collect();
            tape.push(range.draw(length));
            tape.resize(choices.len(), range.draw(range.first));
            Some(self.replay(vec![tape])?.tapes.first()?.len())
        };
        let length = range.value(choices[at].draw);
        drawn_with(length).zip(drawn_with(length - 1)).map_or(0, |(before, after)| before.saturating_sub(after))
    }
}

/// Runs of at most `most` indices from 1 to `length`: long unused ones first, and then single ones.
fn runs(length: i64, most: i64, used: &BTreeSet<i64>) -> Vec<RangeInclusive<i64>> {
    let mut runs = Vec::new();
    let mut first = 1;
    for end in used.iter().copied().chain([length + 1]) {
        let mut count = (end - first).min(most);
        while count >= 1 {
            runs.extend([first..=first + count - 1, end - count..=end - 1]);
            count /= 2;
        }
        first = end + 1;
    }
    runs.sort_by_key(|run| (run.start() - run.end(), *run.start()));
    runs.dedup();
    runs.extend(used.iter().map(|&index| index..=index));
    if length <= MOST_FOR_PAIRS {
        let singles: Vec<_> = (1..=length).map(|index| index..=index).filter(|run| !runs.contains(run)).collect();
        runs.extend(singles);
    }
    runs
}

/// The choices without those of the removed indices, for each way that they may have been drawn: in one list or in
/// several, which may lack the first index, as a list of parents does.
fn deletions(choices: &[Choice], removal: &Removal) -> Vec<Vec<Choice>> {
    let (Ok(skipped), Ok(length)) = (usize::try_from(removal.indices.start() - 1), usize::try_from(removal.length))
    else {
        return Vec::new();
    };
    let count = removal.indices.clone().count();
    let draws_each = removal.draws_each;
    if draws_each == 0 {
        return vec![choices.to_vec()];
    }
    let mut deletions = Vec::new();
    // Where the first index's draws are, or would be.
    let soon = (removal.at + 1).saturating_sub(draws_each)..=removal.at + 1 + MOST_BETWEEN;
    let last = choices.len().saturating_sub(length * draws_each);
    for start in soon.chain([last]).collect::<BTreeSet<_>>() {
        let from = start + skipped * draws_each;
        if from > removal.at && from + count * draws_each <= choices.len() {
            deletions.push(without(choices, from, count * draws_each));
        }
        if draws_each > 1 && start + skipped > removal.at {
            for stride in [length, length - 1] {
                let starts = (0..draws_each).rev().map(|list| start + list * stride + skipped);
                let delete = |kept: Vec<_>, from: usize| without(&kept, from.min(kept.len()), count);
                deletions.push(starts.fold(choices.to_vec(), delete));
            }
        }
    }
    deletions
}
