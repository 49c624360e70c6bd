//! Numbers on which solutions go wrong or slow, and which chance never draws.

use crate::allowed::Span;
use crate::primes;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Special {
    Prime,
    SquareOfPrime,
    ManyDivisors,
    PowerOf(i128),
}

/// Their product is over 2^64.
const FIRST_PRIMES: [u64; 16] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53];

impl Special {
    /// The greatest number of this kind up to `most`, and below 2^64.
    pub fn up_to(self, most: i128) -> Option<i128> {
        let most = Span::new(1, primes::RANGE.high).nearest(most);
        match self {
            Self::Prime => (2..=most).rfind(|number| primes::is_prime(*number)),
            Self::SquareOfPrime => Self::Prime.up_to(most.isqrt()).map(|prime| prime * prime),
            Self::ManyDivisors => Some(most_divisors(most as u64, &FIRST_PRIMES, u32::MAX).1.into()),
            Self::PowerOf(base) => Some(base.pow(most.ilog(base))),
        }
    }
}

/// The most divisors of any product of these primes up to `most`, and the greatest such product. It is enough to try
/// those in which no prime has a higher power than the one before it.
fn most_divisors(most: u64, primes: &[u64], highest_power: u32) -> (u64, u64) {
    let Some((&prime, later)) = primes.split_first() else { return (1, 1) };
    let with_power = |power: u32| {
        let (divisors, product) = most_divisors(most / prime.pow(power), later, power);
        (divisors * u64::from(power + 1), product * prime.pow(power))
    };
    (1..=most.ilog(prime).min(highest_power)).map(with_power).max().unwrap_or((1, 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_smaller_number_has_more_divisors() {
        let divisors = |number: i128| (1..=number).filter(|divisor| number % divisor == 0).count();
        let mut record = 0;
        for most in 1..2000 {
            record = record.max(divisors(most));
            assert_eq!(Special::ManyDivisors.up_to(most).filter(|it| *it <= most).map(divisors), Some(record));
        }
    }

    #[test]
    fn each_kind_has_its_well_known_member() {
        let up_to = |special: Special, power| special.up_to(10_i128.pow(power));
        assert_eq!(up_to(Special::ManyDivisors, 12), Some(963_761_198_400));
        assert_eq!(up_to(Special::Prime, 9), Some(999_999_937));
        assert_eq!(up_to(Special::SquareOfPrime, 3), Some(961));
        assert_eq!(up_to(Special::PowerOf(2), 30), Some(1 << 63));
        assert_eq!(up_to(Special::Prime, 0), None);
    }
}
