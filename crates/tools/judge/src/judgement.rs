//! The result of judging one run.

use std::time::Duration;

use crate::excerpt::Size;
use crate::interact::{Side, Transcript};
use crate::{Excerpt, Verdict, excerpt, explain};

const TRANSCRIPT_HEIGHT: usize = 12;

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
    /// Whether it spent most of its time asleep or waiting for input.
    pub was_idle: bool,
    /// Whether the verdict is MLE for memory that was allocated, and perhaps never touched.
    pub allocated_too_much: bool,
    /// Offsets of the first difference in the expected output and in `output`.
    pub(crate) difference: Option<(usize, usize)>,
    pub(crate) transcript: Option<Transcript>,
    /// What the relay gave the second run. The output and the transcript are then that run's.
    pub(crate) second_input: Option<Vec<u8>>,
}

impl Judgement {
    pub fn is_failure(&self) -> bool {
        self.verdict.is_failure()
    }

    pub(crate) fn set(&mut self, verdict: Verdict, reason: impl Into<String>) {
        (self.verdict, self.reason) = (verdict, reason.into());
    }

    /// The input, the outputs or the conversation, and standard error, cut to about a screen in all.
    pub fn excerpts(&self, input: &[u8], expected: Option<&[u8]>) -> Vec<Excerpt> {
        self.evidence(input, expected, Size::lines)
    }

    /// The same, with nothing cut.
    pub fn whole_excerpts(&self, input: &[u8], expected: Option<&[u8]>) -> Vec<Excerpt> {
        self.evidence(input, expected, |_| Size::WHOLE)
    }

    /// Whether the solution ended with a Rust panic.
    pub fn panicked(&self) -> bool {
        self.verdict == Verdict::RuntimeError && explain::panic(&String::from_utf8_lossy(&self.stderr)).is_some()
    }

    /// Whether it panicked at an integer overflow, which only a build with checks does.
    pub fn overflowed(&self) -> bool {
        self.panicked() && self.reason.contains("with overflow")
    }

    /// `size` says how much to show of a text that is worth so many lines of a screen.
    fn evidence(&self, input: &[u8], expected: Option<&[u8]>, size: fn(usize) -> Size) -> Vec<Excerpt> {
        const HEIGHT: usize = 7;
        let mut excerpts = vec![Excerpt::start("input", input, size(12))];
        excerpts.extend(self.second_input.iter().map(|input| Excerpt::start("second input", input, size(HEIGHT))));
        let height = if self.verdict.is_failure() { TRANSCRIPT_HEIGHT } else { HEIGHT };
        excerpts.extend(self.conversation(size(height)));
        if let (Some((in_expected, in_output)), Some(expected)) = (self.difference, expected) {
            excerpts.push(Excerpt::around("expected", expected, in_expected, size(HEIGHT)));
            excerpts.push(Excerpt::around("output", &self.output, in_output, size(HEIGHT)));
        } else if self.transcript.is_none() {
            excerpts.extend(expected.map(|expected| Excerpt::start("expected", expected, size(HEIGHT))));
            let height = if expected.is_some() { HEIGHT } else { 3 * HEIGHT };
            excerpts.push(Excerpt::start("output", &self.output, size(height)));
        }
        let stderr = explain::without_end_of_input(&self.stderr);
        if !stderr.trim_ascii().is_empty() {
            excerpts.push(Excerpt::stderr(stderr, size(HEIGHT)));
        }
        excerpts
    }

    fn conversation(&self, size: Size) -> Option<Excerpt> {
        let Transcript { lines, dropped, .. } = self.transcript.as_ref()?;
        let skipped = lines.len().saturating_sub(size.height);
        let mut text = Vec::new();
        if dropped + skipped > 0 {
            text.extend(excerpt::gap(dropped + skipped).bytes().chain([b'\n']));
        }
        for (side, line) in lines.iter().skip(skipped) {
            let speaker = if *side == Side::Solution { b"solution:   " } else { b"interactor: " };
            text.extend([speaker, line.trim_ascii_end(), b"\n"].concat());
        }
        let mut excerpt = Excerpt::start("transcript", &text, Size { height: usize::MAX, ..size });
        excerpt.is_cut |= dropped + skipped > 0;
        Some(excerpt)
    }
}
