//! Memory that a solution allocates, whether it touches it or not.
//!
//! Memory that is never touched is not resident, so no run here shows it, but Codeforces counts it. A thread's stack does
//! not come from the allocator, and the judge does not count it either until it is used.

/// Source code to put at the end of a solution. It reports each new peak on stderr.
pub const COUNTING_ALLOCATOR: &str = include_str!("allocations/counting_allocator.rs");

/// A report is this mark, and the bytes in use as twenty digits.
const MARK: &[u8] = b"\0allocated ";
const DIGITS: usize = 20;

/// Takes the reports out of `stderr`, and returns the greatest.
pub fn take_peak(stderr: &mut Vec<u8>) -> u64 {
    let (mut peak, mut kept, mut rest) = (0, Vec::new(), &stderr[..]);
    while let Some(start) = rest.windows(MARK.len()).position(|part| part == MARK) {
        kept.extend_from_slice(&rest[..start]);
        let digits;
        (digits, rest) = rest[start + MARK.len()..].split_at_checked(DIGITS).unwrap_or_default();
        peak = peak.max(String::from_utf8_lossy(digits).parse().unwrap_or(0));
    }
    kept.extend_from_slice(rest);
    *stderr = kept;
    peak
}
