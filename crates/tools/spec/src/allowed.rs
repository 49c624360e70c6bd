//! The values that a field may take at one point of an input.

use crate::expr::{Op, Undefined};
use crate::state::State;
use crate::syntax::Domain;

/// The integers from `low` to `high`, both included.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Span {
    pub low: i128,
    pub high: i128,
}

impl Span {
    pub const ALL: Self = Self::new(i128::MIN, i128::MAX);

    pub const fn new(low: i128, high: i128) -> Self {
        Self { low, high }
    }

    pub const fn only(value: i128) -> Self {
        Self::new(value, value)
    }

    /// The values `v` for which `previous relation v` may hold.
    pub fn after(previous: i128, relation: Op) -> Self {
        match relation {
            Op::Less => Self::new(previous.saturating_add(1), i128::MAX),
            Op::AtMost => Self::new(previous, i128::MAX),
            Op::Greater => Self::new(i128::MIN, previous.saturating_sub(1)),
            Op::AtLeast => Self::new(i128::MIN, previous),
            Op::Equal => Self::only(previous),
            _ => Self::ALL,
        }
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    pub fn contains(self, value: i128) -> bool {
        self.low <= value && value <= self.high
    }

    /// How many values a span that is not empty has, as far as an `i128` can say.
    pub fn count(self) -> i128 {
        self.high.saturating_sub(self.low).saturating_add(1)
    }

    pub fn nearest(self, value: i128) -> i128 {
        value.min(self.high).max(self.low)
    }

    pub fn within(self, other: Self) -> Self {
        Self::new(self.low.max(other.low), self.high.min(other.high))
    }

    /// Its values that are at most `reach` from `centre`.
    pub fn around(self, centre: i128, reach: i128) -> Self {
        Self::new(centre.saturating_sub(reach), centre.saturating_add(reach)).within(self)
    }

    /// The least span that holds both.
    pub fn hull(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }
}

/// Spans in increasing order, none empty and no two overlapping. It is refilled for each field, to save allocations.
#[derive(Debug, Clone, Default)]
pub struct Allowed(Vec<Span>);

impl Allowed {
    #[inline(always)]
    pub fn fill(&mut self, domain: &Domain, state: &State, place: i128) -> Result<(), Undefined> {
        // Nearly every field has one range, as the field before it had.
        if let ([(low, high)], [span]) = (&domain.ranges[..], &mut self.0[..]) {
            *span = Span::new(low.value(state, place)?, high.value(state, place)?);
            if span.is_empty() {
                self.0.clear();
            }
            return Ok(());
        }
        self.refill(domain, state, place)
    }

    fn refill(&mut self, domain: &Domain, state: &State, place: i128) -> Result<(), Undefined> {
        self.0.clear();
        for (low, high) in &domain.ranges {
            let span = Span::new(low.value(state, place)?, high.value(state, place)?);
            if !span.is_empty() {
                self.0.push(span);
            }
        }
        if self.0.len() > 1 {
            self.merge();
        }
        Ok(())
    }

    fn merge(&mut self) {
        self.0.sort_unstable_by_key(|span| span.low);
        self.0.dedup_by(|next, kept| {
            let overlaps = next.low <= kept.high;
            if overlaps {
                *kept = kept.hull(*next);
            }
            overlaps
        });
    }

    /// Keeps only the values in `bounds`.
    pub fn narrow(&mut self, bounds: Span) {
        self.0.retain_mut(|span| {
            *span = span.within(bounds);
            !span.is_empty()
        });
    }

    pub fn spans(&self) -> &[Span] {
        &self.0
    }

    pub fn overlaps(&self, other: Span) -> bool {
        self.0.iter().any(|span| !span.within(other).is_empty())
    }

    pub fn contains(&self, value: i128) -> bool {
        self.0.iter().any(|span| span.contains(value))
    }

    pub fn count(&self) -> i128 {
        self.0.iter().fold(0, |count, span| count.saturating_add(span.count()))
    }

    /// The value that has `rank` values below it. There must be one.
    pub fn nth(&self, mut rank: i128) -> i128 {
        for span in &self.0 {
            if rank < span.count() {
                return span.low + rank;
            }
            rank -= span.count();
        }
        unreachable!("a rank is below the count")
    }

    pub fn of_ranks(&self, ranks: Span) -> Span {
        Span::new(self.nth(ranks.low), self.nth(ranks.high))
    }

    pub fn nearest(&self, value: i128) -> Option<i128> {
        self.0.iter().map(|span| span.nearest(value)).min_by_key(|near| near.abs_diff(value))
    }

    pub fn hull(&self) -> Option<Span> {
        Some(self.0.first()?.hull(*self.0.last()?))
    }
}
