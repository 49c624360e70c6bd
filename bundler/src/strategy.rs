//! The ways to make a file, in the order in which they are tried.

use crate::prune::Keep;
use crate::render::Readable;

/// Why a strategy gave no file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Obstacle {
    Size,
    /// Some code cannot be bundled, or does not compile for the judge. It may be code that the solution does not need.
    Refusal,
    /// rustc rejects the solution's own code.
    Rejection,
    /// The file fails without some body, which may have held all that a macro repeats, or all that named a type.
    DroppedBody,
}

pub struct Strategy {
    /// It is tried only if the last one met one of these.
    pub helps_with: &'static [Obstacle],
    pub keep: Keep,
    /// Whether library functions that rustc never instantiates lose their bodies.
    pub drops_bodies: bool,
    pub readable: Readable,
}

pub const STRATEGIES: &[Strategy] = &[
    // From the most readable to the smallest that takes no more than reading the code.
    by_name(Keep::LocalMacros, Readable::LocalCrates),
    by_name(Keep::Solution, Readable::LocalCrates),
    by_name(Keep::Solution, Readable::Solution),
    by_name(Keep::Nothing, Readable::LocalCrates),
    by_name(Keep::Nothing, Readable::Solution),
    // Inference can lean on an impl of a type that no code names.
    whole_libraries(Readable::LocalCrates),
    whole_libraries(Readable::Solution),
    // These take one more run of rustc.
    without_bodies(Keep::Solution, Readable::Solution),
    without_bodies(Keep::Nothing, Readable::Solution),
    STRONGEST,
    Strategy { helps_with: &[Obstacle::DroppedBody], drops_bodies: false, ..STRONGEST },
];

pub const STRONGEST: Strategy = without_bodies(Keep::Nothing, Readable::Nothing);

impl Strategy {
    /// Whether it keeps more than pruning finds needed, after the usual strategies have failed.
    pub fn is_retry(&self) -> bool {
        self.keep == Keep::LocalCrates
    }
}

const fn by_name(keep: Keep, readable: Readable) -> Strategy {
    Strategy { helps_with: &[Obstacle::Size, Obstacle::Refusal], keep, drops_bodies: false, readable }
}

const fn whole_libraries(readable: Readable) -> Strategy {
    let helps_with = &[Obstacle::Refusal, Obstacle::Rejection];
    Strategy { helps_with, keep: Keep::LocalCrates, drops_bodies: false, readable }
}

const fn without_bodies(keep: Keep, readable: Readable) -> Strategy {
    let helps_with: &[Obstacle] = match keep {
        Keep::Nothing => &[Obstacle::Size, Obstacle::DroppedBody],
        _ => &[Obstacle::Size],
    };
    Strategy { helps_with, keep, drops_bodies: true, readable }
}
