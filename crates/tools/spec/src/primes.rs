//! Primes of up to 64 bits.

use crate::allowed::{Allowed, Span};

/// No larger number counts as a prime.
pub const RANGE: Span = Span::new(2, u64::MAX as i128);

pub fn is_prime(number: i128) -> bool {
    u64::try_from(number).is_ok_and(primal_check::miller_rabin)
}

/// The greatest allowed prime that is at most `value`.
pub fn at_most(value: i128, allowed: &Allowed) -> Option<i128> {
    let spans = allowed.spans().iter().map(|span| span.within(RANGE));
    spans.flat_map(|span| span.low..=span.high.min(value)).rfind(|number| is_prime(*number))
}

/// The least allowed prime that is at least `value`.
pub fn at_least(value: i128, allowed: &Allowed) -> Option<i128> {
    let spans = allowed.spans().iter().map(|span| span.within(RANGE));
    spans.flat_map(|span| span.low.max(value)..=span.high).find(|number| is_prime(*number))
}

/// A greater value never gives a smaller prime, so a sorted list stays sorted.
pub fn near(value: i128, allowed: &Allowed) -> Option<i128> {
    at_most(value, allowed).or_else(|| at_least(value, allowed))
}

/// A different allowed prime near each of the increasing values. `None` if there are too few.
pub fn distinct_near(values: impl Iterator<Item = i128>, allowed: &Allowed) -> Option<Vec<i128>> {
    // Each goes up past the one before it. Those that pass the top then push the others down.
    let mut primes: Vec<i128> = Vec::new();
    for value in values {
        let least = primes.last().map_or(value, |last| value.max(last.saturating_add(1)));
        primes.push(at_least(least, allowed).unwrap_or(i128::MAX));
    }
    let mut most = RANGE.high;
    for prime in primes.iter_mut().rev() {
        if *prime > most {
            *prime = at_most(most, allowed)?;
        }
        most = *prime - 1;
    }
    Some(primes)
}
