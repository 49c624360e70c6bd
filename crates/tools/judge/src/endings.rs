//! The line endings of a solution's input. Codeforces prepares its tests on Windows, so theirs are CRLF.

use std::borrow::Cow;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Endings {
    AsGiven,
    Crlf,
}

impl Endings {
    /// A text may come in pieces that are cut anywhere.
    pub fn apply(self, text: &[u8]) -> Cow<'_, [u8]> {
        if self == Self::AsGiven {
            return Cow::Borrowed(text);
        }
        let mut converted = Vec::with_capacity(text.len());
        for &byte in text {
            match byte {
                b'\r' => {}
                b'\n' => converted.extend(b"\r\n"),
                _ => converted.push(byte),
            }
        }
        Cow::Owned(converted)
    }
}
