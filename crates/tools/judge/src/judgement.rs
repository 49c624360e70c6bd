//! The result of judging one run.

use std::fmt;
use std::time::Duration;

use crate::Excerpt;
use crate::interact::{Side, Transcript};

/// What became of a run. It displays as a judge's abbreviation, such as `WA`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// AC.
    Accepted,
    /// The run kept to its limits, but there was no answer to compare with.
    Unjudged,
    /// WA, which includes a checker's presentation error.
    WrongAnswer,
    /// TLE.
    TimeLimit,
    /// MLE.
    MemoryLimit,
    /// OLE.
    OutputLimit,
    /// RE.
    RuntimeError,
}

impl Verdict {
    /// Whether the solution did something wrong.
    pub fn is_failure(self) -> bool {
        !matches!(self, Self::Accepted | Self::Unjudged)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Accepted => "AC",
            Self::Unjudged => "??",
            Self::WrongAnswer => "WA",
            Self::TimeLimit => "TLE",
            Self::MemoryLimit => "MLE",
            Self::OutputLimit => "OLE",
            Self::RuntimeError => "RE",
        })
    }
}

/// A verdict with its evidence.
#[derive(Debug, Clone)]
pub struct Judgement {
    /// The verdict.
    pub verdict: Verdict,
    /// Why, in one line. It is empty for an accepted run.
    pub reason: String,
    /// The processor time, or the time by the clock if the solution slept or waited.
    pub time: Duration,
    /// The most bytes that were resident at once.
    pub memory: u64,
    /// What the solution wrote; only the start if it broke a limit.
    pub output: Vec<u8>,
    /// The end of its standard error.
    pub stderr: Vec<u8>,
    /// Offsets of the first difference in the expected output and in `output`.
    pub(crate) difference: Option<(usize, usize)>,
    pub(crate) transcript: Option<Transcript>,
}

impl Judgement {
    /// The input, the outputs or the conversation, and standard error, cut to about a screen in all.
    pub fn excerpts(&self, input: &[u8], expected: Option<&[u8]>) -> Vec<Excerpt> {
        const HEIGHT: usize = 7;
        let mut excerpts = vec![Excerpt::head("input", input, 12)];
        excerpts.extend(self.transcript());
        if let (Some((in_expected, in_output)), Some(expected)) = (self.difference, expected) {
            excerpts.push(Excerpt::around("expected", expected, in_expected, HEIGHT));
            excerpts.push(Excerpt::around("output", &self.output, in_output, HEIGHT));
        } else if self.transcript.is_none() {
            excerpts.extend(expected.map(|expected| Excerpt::head("expected", expected, HEIGHT)));
            let height = if expected.is_some() { HEIGHT } else { 3 * HEIGHT };
            excerpts.push(Excerpt::head("output", &self.output, height));
        }
        if !self.stderr.trim_ascii().is_empty() {
            excerpts.push(Excerpt::stderr(&self.stderr, HEIGHT));
        }
        excerpts
    }

    /// The end of the conversation, if the problem is interactive.
    pub fn transcript(&self) -> Option<Excerpt> {
        const HEIGHT: usize = 20;
        let Transcript { lines, dropped, .. } = self.transcript.as_ref()?;
        let skipped = lines.len().saturating_sub(HEIGHT);
        let mut text = Vec::new();
        if dropped + skipped > 0 {
            text.extend(format!("… {} more lines\n", dropped + skipped).bytes());
        }
        for (side, line) in lines.iter().skip(skipped) {
            let speaker = if *side == Side::Solution { b"solution:   " } else { b"interactor: " };
            text.extend([speaker, line.trim_ascii_end(), b"\n"].concat());
        }
        Some(Excerpt::head("transcript", &text, HEIGHT + 1))
    }
}
