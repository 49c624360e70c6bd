//! Which small inputs to ask of a spec, and which of them the brute force cannot cope with.
//!
//! Nobody has said how large an input the brute force can take, so the search finds out. Case `i` is always the same
//! input. But once the brute force has missed two, it is not asked for the cases that are as hard as both.

use std::sync::Mutex;

use cfkit_spec::Small;

/// The first cases have one test each, and grow, so that a plain bug is found before the brute force meets a hard case.
const FIRST_SIZES: [u32; 16] = [1, 2, 2, 2, 2, 2, 3, 3, 3, 3, 4, 4, 5, 5, 6, 6];
/// The later ones go through these. The lengths have no common divisor, so every combination comes up.
const SIZES: [u32; 19] = [3, 5, 2, 6, 4, 8, 3, 5, 4, 12, 3, 6, 4, 8, 5, 20, 7, 4, 100];
const TESTS: [u32; 7] = [100, 3, 100, 1, 200, 20, 100];
/// A larger case has few tests.
const LARGEST_PACKED: u32 = 12;
/// Any brute force must cope with a single test of this size and of small values.
const LEAST_SIZE: u32 = 2;
/// A brute force that crashes at this size, on small values, has a bug.
const USUAL_SIZE: u32 = 8;

#[derive(Default)]
pub struct Pace {
    too_hard: Mutex<Vec<Small>>,
}

pub fn request(seed: u64, index: u64, has_tests: bool) -> Small {
    let seed = seed.rotate_left(32) ^ index;
    if let Some(&size) = FIRST_SIZES.get(index as usize) {
        return Small { seed, size, tests: 1, large_values: index >= 4 && index % 4 != 2 };
    }
    let size = SIZES[(index % SIZES.len() as u64) as usize];
    let tests = if has_tests { TESTS[(index % TESTS.len() as u64) as usize] } else { 1 };
    Small { seed, size, tests: if size > LARGEST_PACKED { tests.min(3) } else { tests }, large_values: index % 2 == 1 }
}

pub fn is_least(request: Small) -> bool {
    request.size <= LEAST_SIZE && request.tests == 1 && !request.large_values
}

pub fn is_usual(request: Small) -> bool {
    request.size <= USUAL_SIZE && !request.large_values
}

/// Such as "sizes of 8 or more, with large values".
fn describe(request: Small) -> String {
    let size = (request.size > LEAST_SIZE).then(|| format!("sizes of about {} or more", request.size));
    let tests = (request.tests > 1).then(|| format!("{} tests or more", request.tests));
    let values = request.large_values.then(|| "large values".to_owned());
    [size, tests, values].into_iter().flatten().collect::<Vec<_>>().join(" and ")
}

impl Pace {
    pub fn allows(&self, request: Small) -> bool {
        self.too_hard.lock().unwrap().iter().filter(|hard| is_as_hard(request, **hard)).count() < 2
    }

    pub fn allows_only_tiniest(&self) -> bool {
        !self.allows(Small { seed: 0, size: LEAST_SIZE + 1, tests: 1, large_values: false })
    }

    /// The brute force was slow on it, or crashed.
    pub fn miss(&self, request: Small) {
        self.too_hard.lock().unwrap().push(request);
    }

    /// The easiest kind of case that is no longer asked, if there is one.
    pub fn describe(&self) -> Vec<String> {
        let missed = self.too_hard.lock().unwrap().clone();
        let left_out = missed.into_iter().filter(|request| !self.allows(*request));
        left_out.min_by_key(|it| (it.size, it.tests)).map(describe).into_iter().collect()
    }
}

fn is_as_hard(request: Small, other: Small) -> bool {
    request.size >= other.size && request.tests >= other.tests && (request.large_values || !other.large_values)
}
