//! Checked arithmetic on 128 bits that is quick for the usual numbers, which fit in 64.

#[inline]
pub fn multiply(left: i128, right: i128) -> Option<i128> {
    match (i64::try_from(left), i64::try_from(right)) {
        (Ok(left), Ok(right)) => Some(i128::from(left) * i128::from(right)),
        _ => out_of_line(i128::checked_mul, left, right),
    }
}

#[inline]
pub fn saturating_multiply(left: i128, right: i128) -> i128 {
    multiply(left, right).unwrap_or(if (left < 0) == (right < 0) { i128::MAX } else { i128::MIN })
}

/// `right` must not be 0. Only `i128::MIN / -1` overflows.
#[inline]
pub fn divide(left: i128, right: i128) -> Option<i128> {
    match (u64::try_from(left), u64::try_from(right)) {
        (Ok(left), Ok(right)) => Some((left / right).into()),
        _ => out_of_line(i128::checked_div, left, right),
    }
}

/// `right` must not be 0.
#[inline]
pub fn remainder(left: i128, right: i128) -> i128 {
    match (u64::try_from(left), u64::try_from(right)) {
        (Ok(left), Ok(right)) => (left % right).into(),
        _ => out_of_line(i128::checked_rem, left, right).unwrap_or(0),
    }
}

/// `exponent` must not be negative.
#[inline(never)]
pub fn power(base: i128, exponent: i128) -> Option<i128> {
    // Beyond 128, only the parity of an exponent matters: the base is -1, 0 or 1, or the power overflows.
    base.checked_pow(exponent.min(128 + exponent % 2) as u32)
}

/// Keeps the long code for 128 bits from slowing its callers down.
#[inline(never)]
fn out_of_line(operation: impl Fn(i128, i128) -> Option<i128>, left: i128, right: i128) -> Option<i128> {
    operation(left, right)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_plain_arithmetic_around_each_width() {
        let near = |bits: u32| [-1, 0, 1].map(|step| (1_i128 << bits) + step);
        let magnitudes = [0, 3, 32, 63, 64, 126].into_iter().flat_map(near).chain([i128::MAX]);
        let numbers: Vec<i128> = magnitudes.flat_map(|number| [number, -number]).chain([i128::MIN]).collect();
        for &left in &numbers {
            for &right in &numbers {
                assert_eq!(multiply(left, right), left.checked_mul(right));
                assert_eq!(saturating_multiply(left, right), left.saturating_mul(right));
                if right != 0 {
                    assert_eq!(divide(left, right), left.checked_div(right));
                    assert_eq!(remainder(left, right), left.wrapping_rem(right));
                }
            }
        }
    }
}
