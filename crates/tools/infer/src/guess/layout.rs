//! A layout says how many tokens each line has, and which lines repeat. It may be unfinished.

use std::ops::Range;

use super::formula::{FieldId, Formula};
use super::samples::{Samples, Token};

const MOST_TAGS: usize = 6;
/// A longer line is an array.
pub const MOST_SINGLES: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    Line(Line),
    /// A line whose first token tells how many follow.
    Tagged,
    /// The steps up to the matching `Close` repeat.
    Open(Formula),
    Close,
}

/// Some single tokens, and then perhaps an array.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Line {
    pub first: FieldId,
    pub singles: usize,
    pub array: Option<Formula>,
}

/// A step, and the line of a sample that it took. `Open` and `Close` take none, and have the next line.
#[derive(Clone, Copy)]
pub struct Row {
    pub step: usize,
    pub line: usize,
    /// Which time round the innermost repetition this is, from 1.
    pub place: usize,
    /// The line where that repetition began.
    pub group: usize,
}

/// Where the steps ran out in one sample.
pub struct Frontier {
    pub lines_left: Range<usize>,
    /// The latest value of each field that is an integer.
    pub values: Vec<Option<i128>>,
}

#[derive(Default)]
pub struct Walk {
    pub rows: Vec<Row>,
    /// A sample has none if it skips an unfinished repetition.
    pub frontiers: Vec<Frontier>,
}

impl Step {
    pub fn count(self) -> Option<Formula> {
        match self {
            Self::Line(line) => line.array,
            Self::Open(count) => Some(count),
            Self::Tagged | Self::Close => None,
        }
    }
}

impl Line {
    pub fn fields(self) -> impl Iterator<Item = FieldId> {
        (self.first.0..self.first.0 + self.singles + usize::from(self.array.is_some())).map(FieldId)
    }
}

pub fn field_count(steps: &[Step]) -> usize {
    steps.iter().map(|step| if let Step::Line(line) = step { line.fields().count() } else { 0 }).sum()
}

/// The single fields that a step after `steps` can refer to.
pub fn visible_after(steps: &[Step]) -> Vec<FieldId> {
    let mut visible = Vec::new();
    let mut lengths_at_open = Vec::new();
    for step in steps {
        match step {
            Step::Line(line) => visible.extend(line.fields().take(line.singles)),
            Step::Open(_) => lengths_at_open.push(visible.len()),
            Step::Close => visible.truncate(lengths_at_open.pop().unwrap_or(0)),
            Step::Tagged => {}
        }
    }
    visible
}

/// Where the repetition that begins at `open` ends.
pub fn matching_close(steps: &[Step], open: usize) -> Option<usize> {
    let mut depth = 0;
    (open..steps.len()).find(|&at| {
        match steps[at] {
            Step::Open(_) => depth += 1,
            Step::Close => depth -= 1,
            _ => {}
        }
        depth == 0
    })
}

/// Follows `steps` through every sample, taking one from `budget` for each step. `None` if they do not fit.
pub fn walk(steps: &[Step], samples: &Samples, budget: &mut usize) -> Option<Walk> {
    let mut walk = Walk::default();
    let mut widths = Vec::new();
    for span in &samples.spans {
        let at = Frontier { lines_left: span.clone(), values: vec![None; field_count(steps)] };
        let mut walker = Walker { steps, lines: &samples.lines, rows: &mut walk.rows, widths: &mut widths, budget, at };
        match walker.block(0, 1, span.start) {
            Ok(()) | Err(Stop::Misfit) => return None,
            Err(Stop::OutOfSteps) => walk.frontiers.push(walker.at),
            Err(Stop::Skipped) => {}
        }
    }
    Some(walk)
}

enum Stop {
    Misfit,
    OutOfSteps,
    Skipped,
}

struct Walker<'a, 'b> {
    steps: &'a [Step],
    lines: &'a [Vec<Token<'a>>],
    rows: &'b mut Vec<Row>,
    /// For each tagged step and each of its tags, the tokens on such a line.
    widths: &'b mut Vec<(usize, &'a str, usize)>,
    budget: &'b mut usize,
    at: Frontier,
}

impl<'a> Walker<'a, '_> {
    /// Follows the steps from `step` to the `Close` of their repetition.
    fn block(&mut self, mut step: usize, place: usize, group: usize) -> Result<(), Stop> {
        loop {
            *self.budget = self.budget.checked_sub(1).ok_or(Stop::Misfit)?;
            let row = Row { step, line: self.at.lines_left.start, place, group };
            match *self.steps.get(step).ok_or(Stop::OutOfSteps)? {
                Step::Line(line) => self.line(line, row).ok_or(Stop::Misfit)?,
                Step::Tagged => self.tagged(row).ok_or(Stop::Misfit)?,
                Step::Open(count) => {
                    self.rows.push(row);
                    let count = self.at.count(count).filter(|&count| count <= self.at.lines_left.len());
                    for place in 1..=count.ok_or(Stop::Misfit)? {
                        self.block(step + 1, place, row.line)?;
                    }
                    step = matching_close(self.steps, step).ok_or(Stop::Skipped)?;
                }
                Step::Close => {
                    self.rows.push(row);
                    return Ok(());
                }
            }
            step += 1;
        }
    }

    fn line(&mut self, line: Line, row: Row) -> Option<()> {
        if line.singles == 0 && self.at.count(line.array?)? == 0 {
            return Some(());
        }
        let tokens = self.take(row)?;
        for (field, token) in line.fields().take(line.singles).zip(tokens) {
            self.at.values[field.0] = token.integer;
        }
        let length = line.array.map_or(Some(0), |count| self.at.count(count))?;
        (tokens.len().checked_sub(line.singles)? == length).then_some(())
    }

    fn tagged(&mut self, row: Row) -> Option<()> {
        let tokens = self.take(row)?;
        let tag = tokens.first().filter(|first| first.is_tag())?.text;
        let known = self.widths.iter().find(|&&(step, known, _)| step == row.step && known == tag);
        if let Some(&(_, _, width)) = known {
            return (width == tokens.len()).then_some(());
        }
        self.widths.push((row.step, tag, tokens.len()));
        (self.widths.len() <= MOST_TAGS && tokens.len() <= MOST_SINGLES).then_some(())
    }

    fn take(&mut self, row: Row) -> Option<&'a [Token<'a>]> {
        self.rows.push(row);
        Some(&self.lines[self.at.lines_left.next()?])
    }
}

impl Frontier {
    pub fn count(&self, count: Formula) -> Option<usize> {
        count.value(|field| self.values[field.0])?.try_into().ok()
    }
}
