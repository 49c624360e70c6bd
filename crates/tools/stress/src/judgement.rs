//! What cfkit says of one run.

use std::fmt;
use std::time::Duration;

/// What became of a run. It displays as a judge's abbreviation, such as `WA`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    Accepted,
    /// The run kept to its limits, but there was no answer to compare with.
    Unjudged,
    WrongAnswer,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    RuntimeError,
}

const NAMES: [(Verdict, &str); 7] = [
    (Verdict::Accepted, "AC"),
    (Verdict::Unjudged, "??"),
    (Verdict::WrongAnswer, "WA"),
    (Verdict::TimeLimit, "TLE"),
    (Verdict::MemoryLimit, "MLE"),
    (Verdict::OutputLimit, "OLE"),
    (Verdict::RuntimeError, "RE"),
];

impl Verdict {
    /// Whether the solution did something wrong.
    pub fn is_failure(self) -> bool {
        !matches!(self, Self::Accepted | Self::Unjudged)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(NAMES[*self as usize].1)
    }
}

/// A verdict with its evidence.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Judgement {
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
}

impl Judgement {
    pub(crate) fn parse(parts: &[Vec<u8>]) -> Option<Self> {
        let [verdict, reason, nanoseconds, memory, output, stderr] = parts else { return None };
        let number = |digits| str::from_utf8(digits).ok()?.parse::<u64>().ok();
        Some(Self {
            verdict: NAMES.iter().find(|(_, name)| name.as_bytes() == verdict)?.0,
            reason: String::from_utf8_lossy(reason).into_owned(),
            time: Duration::from_nanos(number(nanoseconds)?),
            memory: number(memory)?,
            output: output.clone(),
            stderr: stderr.clone(),
        })
    }
}
