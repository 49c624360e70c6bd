//! What can be wrong with a spec or an input. The caller adds the file's name.

use std::fmt;

use thiserror::Error;

/// A mistake in the text of a spec.
#[derive(Debug, Clone, PartialEq, Eq, Error)]
pub struct SyntaxError {
    /// From 1.
    pub line: usize,
    /// From 1, in characters.
    pub column: usize,
    pub message: String,
    /// How to fix it.
    pub help: String,
    pub source_line: String,
}

/// Why a field cannot be narrowed to a range.
#[derive(Debug, Clone, PartialEq, Eq, Error)]
#[error("{message}")]
pub struct NarrowingError {
    pub message: String,
    pub help: String,
}

/// Why an input does not follow a spec.
#[derive(Debug, Clone, PartialEq, Eq, Error)]
#[error("line {line}: {message}")]
pub struct Invalid {
    /// The line of the input, from 1.
    pub line: usize,
    /// Names the field, and the limit that it breaks.
    pub message: String,
}

/// Why no input was generated.
#[derive(Debug, Clone, PartialEq, Eq, Error)]
pub enum Refusal {
    /// No values were found that meet a demand on this line of the spec.
    #[error("line {line}: found no input with {demand}")]
    Unsatisfied { line: usize, demand: String },
    #[error("line {line}: the input would be over {} MB", crate::MAX_BYTES >> 20)]
    TooLarge { line: usize },
}

impl Refusal {
    pub fn help(&self) -> &'static str {
        match self {
            Self::Unsatisfied { .. } => "compare the limits on that line, and those that it uses, with the statement",
            Self::TooLarge { .. } => {
                "compare the limits with the statement; if it limits a sum, add a line such as `sum(n)<=2e5`"
            }
        }
    }
}

impl fmt::Display for SyntaxError {
    /// The place and the message, then the line with a mark under the place.
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        const CONTEXT: usize = 60;
        let skipped = (self.column - 1).saturating_sub(CONTEXT);
        let shown = self.source_line.chars().skip(skipped).take(2 * CONTEXT);
        let shown: String = shown.map(|letter| if letter.is_control() { ' ' } else { letter }).collect();
        let indent = " ".repeat(self.column - 1 - skipped);
        write!(f, "line {}, column {}: {}\n  {shown}\n  {indent}^", self.line, self.column, self.message)
    }
}
