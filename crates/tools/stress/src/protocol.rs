//! What cfkit and a test say to each other. A test has no use for this module.
//!
//! A message is a list of byte strings. It follows a line that ends in a marker and the strings' lengths, so that
//! whatever else the test harness or the user's code prints is passed over.

use std::io::{self, BufRead, Write};

pub use crate::cases::Cases;
pub use crate::tape::{SplitMix, Tape};

/// It comes first in each check that a test asks for, since a workspace's copy of this library may be older than cfkit.
pub const VERSION: &str = "1";
/// `cfkit stress` sets it to [`LIST`], or to the ordinal of the comparison in a test that is to make cases.
pub const VARIABLE: &str = "CFKIT_STRESS";
pub const LIST: &str = "list";
const MARKER: &str = "\0cfkit-stress 1:";

pub type Message = Vec<Vec<u8>>;

/// How to make one input.
#[derive(Debug, Clone, PartialEq)]
pub enum Recipe {
    /// The input of the given run of a search.
    Fresh { seed: u64, run: u64 },
    /// One tape for each test.
    Replay(Vec<Tape>),
}

pub fn send(mut to: impl Write, message: &[Vec<u8>]) -> io::Result<()> {
    let lengths: Vec<_> = message.iter().map(|part| part.len().to_string()).collect();
    let mut bytes = format!("{MARKER}{}\n", lengths.join(" ")).into_bytes();
    message.iter().for_each(|part| bytes.extend_from_slice(part));
    // A final newline lets a line-buffered stream pass it all on in one write.
    bytes.push(b'\n');
    to.write_all(&bytes)?;
    to.flush()
}

/// The next message, or `None` at the end.
pub fn receive(from: &mut impl BufRead) -> Option<Message> {
    let mut line = Vec::new();
    loop {
        line.clear();
        from.read_until(b'\n', &mut line).ok().filter(|&length| length > 0)?;
        if let Some((_, lengths)) = String::from_utf8_lossy(&line).split_once(MARKER) {
            let read = |length: &str| {
                let mut part = vec![0; length.parse().ok()?];
                from.read_exact(&mut part).ok().map(|()| part)
            };
            return lengths.split_whitespace().map(read).collect();
        }
    }
}

/// Asks for a case, with its answer if `answered`.
pub fn request(recipe: &Recipe, answered: bool) -> Message {
    let mut message = vec![vec![answered.into()]];
    match recipe {
        Recipe::Fresh { seed, run } => message.push(bytes(&[*seed, *run])),
        Recipe::Replay(tapes) => message.extend([Vec::new()].into_iter().chain(tapes.iter().map(|tape| bytes(tape)))),
    }
    message
}

pub(crate) fn parse_request(message: &[Vec<u8>]) -> Option<(Recipe, bool)> {
    let [answered, fresh, tapes @ ..] = message else { return None };
    let recipe = match numbers(fresh)[..] {
        [seed, run] => Recipe::Fresh { seed, run },
        _ => Recipe::Replay(tapes.iter().map(|tape| numbers(tape)).collect()),
    };
    matches!(answered[..], [0 | 1]).then(|| (recipe, answered[0] == 1))
}

pub(crate) fn bytes(numbers: &[u64]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

pub fn numbers(bytes: &[u8]) -> Tape {
    bytes.as_chunks().0.iter().copied().map(u64::from_le_bytes).collect()
}
