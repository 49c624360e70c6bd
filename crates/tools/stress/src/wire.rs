//! What cfkit and a test binary say to each other.
//!
//! A message is a list of byte strings. It follows a line that ends in a marker and the strings' lengths, so that
//! whatever else the test harness or the user's code prints is passed over.

use std::io::{self, BufRead, Write};

use cfkit_judge::Error;

use crate::comparison::{Case, Recipe};
use crate::tape::Tape;

/// Set to [`LIST`], or to the ordinal of the comparison in a test that is to serve.
pub const VARIABLE: &str = "CFKIT_STRESS";
pub const LIST: &str = "list";
/// The number changes with the protocol, since a workspace's copy of this crate may be older than cfkit.
const MARKER: &str = "\0cfkit-stress 1:";

pub type Message = Vec<Vec<u8>>;

pub fn send(mut to: impl Write, message: &[Vec<u8>]) -> io::Result<()> {
    let lengths: Vec<_> = message.iter().map(|part| part.len().to_string()).collect();
    let mut bytes = format!("{MARKER}{}\n", lengths.join(" ")).into_bytes();
    bytes.extend(message.iter().flatten());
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

pub fn request(recipe: &Recipe, answered: bool) -> Message {
    let mut message = vec![vec![answered.into()]];
    match recipe {
        Recipe::Fresh { seed, run } => message.push(bytes(&[*seed, *run])),
        Recipe::Replay(tapes) => message.extend([Vec::new()].into_iter().chain(tapes.iter().map(|tape| bytes(tape)))),
    }
    message
}

pub fn parse_request(message: &[Vec<u8>]) -> Option<(Recipe, bool)> {
    let [answered, fresh, tapes @ ..] = message else { return None };
    let recipe = match numbers(fresh)[..] {
        [seed, run] => Recipe::Fresh { seed, run },
        _ => Recipe::Replay(tapes.iter().map(|tape| numbers(tape)).collect()),
    };
    Some((recipe, answered[..] == [1]))
}

pub fn reply(result: Result<Case, Error>) -> Message {
    match result {
        Ok(Case { input, expected, tapes }) => {
            let kind = if expected.is_some() { "answered" } else { "unanswered" };
            let tapes = tapes.iter().map(|tape| bytes(tape));
            [kind.into(), input, expected.unwrap_or_default()].into_iter().chain(tapes).collect()
        }
        Err(error) => vec!["error".into(), error.message.into(), error.help.into()],
    }
}

pub fn parse_reply(message: Message) -> Option<Result<Case, Error>> {
    let mut parts = message.into_iter();
    let (kind, first, second) = (parts.next()?, parts.next()?, parts.next()?);
    if kind == b"error" {
        return Some(Err(Error::new(String::from_utf8_lossy(&first), String::from_utf8_lossy(&second))));
    }
    let tapes = parts.map(|tape| numbers(&tape)).collect();
    Some(Ok(Case { input: first, expected: (kind == b"answered").then_some(second), tapes }))
}

fn bytes(numbers: &[u64]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

fn numbers(bytes: &[u8]) -> Tape {
    bytes.as_chunks().0.iter().copied().map(u64::from_le_bytes).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn through_noise(message: Message) -> Message {
        let mut stream = b"running 1 test\n\xffno newline".to_vec();
        send(&mut stream, &message).unwrap();
        receive(&mut &stream[..]).unwrap()
    }

    #[test]
    fn messages_survive_whatever_else_is_printed() {
        let tapes = vec![vec![], vec![10, u64::MAX]];
        for recipe in [Recipe::Fresh { seed: u64::MAX, run: 0 }, Recipe::Replay(tapes.clone())] {
            assert_eq!(parse_request(&through_noise(request(&recipe, true))), Some((recipe, true)));
        }
        for expected in [None, Some(Vec::new())] {
            let case = Case { input: format!("{MARKER}1\n").into(), expected, tapes: tapes.clone() };
            assert_eq!(parse_reply(through_noise(reply(Ok(case.clone())))).unwrap().unwrap(), case);
        }
    }
}
