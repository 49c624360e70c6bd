//! Which fields make an input too hard for the brute force, and from what size on.
//!
//! An input is measured by each field's extent, and by the product of each two. A measure is blamed if the brute force
//! has missed two inputs that are larger by it than any that it has answered. So a large `n` rules out no large `d`.

use std::collections::BTreeMap;

/// How many misses it takes to blame a measure. One may be the fault of a busy machine.
const MISSES: usize = 2;
/// The misses that are remembered, and the fields that are measured. They bound the work for each case.
const MOST_MISSES: usize = 64;
const MOST_FIELDS: usize = 24;

/// Each field's name, and how large it gets in one input.
pub type Extents<'a> = [(&'a str, u128)];

#[derive(Default)]
pub struct Reach {
    /// The most that the brute force has answered.
    answered: BTreeMap<Measure, u128>,
    missed: Vec<Vec<u128>>,
    names: Vec<String>,
    /// The blamed measures, each with the least that is too much.
    limits: Vec<(Measure, u128)>,
}

/// A field, and perhaps one that multiplies it. Single fields sort first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Measure {
    times: Option<usize>,
    field: usize,
}

impl Reach {
    pub fn allows(&self, extents: &Extents) -> bool {
        let sizes = sizes(extents);
        self.limits.iter().all(|(measure, limit)| measure.of(&sizes) < *limit)
    }

    pub fn learn(&mut self, extents: &Extents, is_answered: bool) {
        let (sizes, mut is_new) = (sizes(extents), false);
        for field in 0..sizes.len() {
            for measure in (0..field).map(Some).chain([None]).map(|times| Measure { times, field }) {
                let most = self.answered.entry(measure).or_default();
                is_new |= measure.of(&sizes) > *most;
                *most = (*most).max(if is_answered { measure.of(&sizes) } else { 0 });
            }
        }
        if !is_new {
            return;
        }
        if !is_answered {
            self.missed.insert(0, sizes);
            self.missed.truncate(MOST_MISSES);
        }
        self.names = extents.iter().map(|(name, _)| name.to_string()).collect();
        self.limits = self.fewest_limits();
    }

    /// Blames the measure that explains the most misses, and then does the same for the misses that are left.
    fn fewest_limits(&self) -> Vec<(Measure, u128)> {
        let (mut limits, mut left) = (Vec::new(), Vec::from_iter(&self.missed));
        loop {
            let beyond = |(&measure, &most): (&Measure, &u128)| {
                (measure, Vec::from_iter(left.iter().map(|sizes| measure.of(sizes)).filter(|size| *size > most)))
            };
            let best = self.answered.iter().rev().map(beyond).max_by_key(|(_, sizes)| sizes.len());
            let Some((measure, mut sizes)) = best.filter(|(_, sizes)| sizes.len() >= MISSES) else { return limits };
            sizes.sort_unstable();
            limits.push((measure, sizes[MISSES - 1]));
            left.retain(|missed| measure.of(missed) < sizes[0]);
        }
    }

    /// Such as "n*q over 1500", for each measure that is blamed.
    pub fn describe(&self) -> Vec<String> {
        let describe = |(measure, _): &(Measure, u128)| {
            let names: Vec<_> = measure.times.into_iter().chain([measure.field]).map(|it| &*self.names[it]).collect();
            format!("{} over {}", names.join("*"), self.answered[measure])
        };
        self.limits.iter().map(describe).collect()
    }
}

impl Measure {
    fn of(self, sizes: &[u128]) -> u128 {
        sizes[self.field].saturating_mul(self.times.map_or(1, |times| sizes[times]))
    }
}

fn sizes(extents: &Extents) -> Vec<u128> {
    extents.iter().take(MOST_FIELDS).map(|(_, extent)| (*extent).max(1)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What is learnt from each `(n, m)` of powers of ten, when the brute force answers those that `is_quick`.
    fn taught(is_quick: fn(u128, u128) -> bool) -> Reach {
        let mut reach = Reach::default();
        for (n, m) in (0..49).map(|index| (10_u128.pow(index * 5 % 7), 10_u128.pow(index / 7 * 3 % 7))) {
            reach.learn(&[("n", n), ("m", m)], is_quick(n, m));
        }
        reach
    }

    #[test]
    fn only_the_slow_field_is_blamed() {
        let reach = taught(|_, m| m <= 100);
        assert_eq!(reach.describe(), ["m over 100"]);
        assert!(reach.allows(&[("n", 1 << 60), ("m", 100)]) && !reach.allows(&[("n", 1), ("m", 1000)]));
    }

    #[test]
    fn two_fields_may_be_slow_only_together() {
        let reach = taught(|n, m| n * m <= 1_000_000);
        assert_eq!(reach.describe(), ["n*m over 1000000"]);
        assert_eq!(taught(|n, m| n <= 10 && m <= 1000).describe(), ["n over 10", "m over 1000"]);
    }

    #[test]
    fn one_miss_rules_out_nothing_and_an_answer_lifts_a_limit() {
        let mut reach = Reach::default();
        let mut allows_after = |n, is_answered| {
            reach.learn(&[("n", n)], is_answered);
            reach.allows(&[("n", 500)])
        };
        assert_eq!([(50, false), (60, false), (70, true)].map(|(n, it)| allows_after(n, it)), [true, false, true]);
    }
}
