//! How much a finished layout seems to fit the samples by chance.

use std::collections::BTreeSet;

use super::edges;
use super::formula::Formula;
use super::layout::{self, Line, Row, Step};
use super::samples::{Samples, Token};

/// Lines hardly ever form a tree by chance, so a layout that finds one is preferred by this much.
const NO_TREE: usize = 6;

/// What to add to the layout's cost, or `None` if the samples never show one of its lines.
pub fn doubt(steps: &[Step], rows: &[Row], samples: &Samples) -> Option<usize> {
    let mut doubt = 0;
    let mut has_tree = false;
    for (at, &step) in steps.iter().enumerate() {
        if matches!(step, Step::Open(_) | Step::Close) {
            continue;
        }
        let rows: Vec<_> = rows.iter().filter(|row| row.step == at).collect();
        let lines: Vec<_> = rows.iter().map(|row| &samples.lines[row.line][..]).collect();
        if lines.is_empty() {
            return None;
        }
        doubt += match step {
            Step::Line(line) => mixed_columns(line, &lines) + short_array(line, &rows, &lines),
            _ => many_tags(&lines),
        };
        let is_one_short = matches!(steps[..at].last(), Some(Step::Open(Formula::Near(_, -1) | Formula::Twice(_, -1))));
        has_tree |= is_one_short && step.count().is_none() && are_trees(&rows, samples);
        match steps[..at].last() {
            // A repetition that never repeats. A single test is common enough.
            Some(Step::Open(_)) if at > 2 && rows.iter().all(|row| row.place == 1) => doubt += 3,
            Some(Step::Open(Formula::Near(_, ..0))) if rows.iter().all(|row| row.place <= 2) && lines[0].len() > 2 => {
                doubt += 2
            }
            // Two lists of n, more likely.
            Some(Step::Open(Formula::Twice(_, 0))) if step != Step::Tagged => doubt += 2,
            // A board has rows of one length.
            Some(Step::Open(Formula::Constant(_))) if is_ragged(&lines) => doubt += 8,
            Some(Step::Open(Formula::Constant(_)))
                if samples.spans.len() == 1 && at != 3 && lines[0].len() <= 2 && lines[0][0].text.len() <= 2 =>
            {
                doubt += 8
            }

            _ => {}
        }
    }
    // Loose numbers after a repetition are often its last line.
    if matches!(steps, [.., Step::Close, Step::Line(Line { array: None, .. })]) {
        doubt += 2;
    }
    Some(doubt + first_number(steps) + if has_tree { 0 } else { NO_TREE })
}

/// A number alone on the first line nearly always counts something. If that takes several lines each, it is the tests,
/// and counts nothing else.
fn first_number(steps: &[Step]) -> usize {
    let [Step::Line(Line { first, singles: 1, array: None }), rest @ ..] = steps else { return 0 };
    let uses = rest.iter().filter_map(|step| step.count()).filter(|count| count.uses(*first)).count();
    let has_tests = steps.len() > 4 && layout::matching_close(steps, 1) == Some(steps.len() - 1);
    match uses {
        0 => 3,
        2.. if has_tests => 4,
        _ => 0,
    }
}

/// A field seldom holds both numbers and letters.
fn mixed_columns(line: Line, lines: &[&[Token]]) -> usize {
    let is_mixed = |from: usize, width: usize| {
        let tokens = || lines.iter().flat_map(|tokens| tokens[from..].iter().take(width));
        tokens().any(|token| token.integer.is_some()) && tokens().any(|token| token.text.contains(char::is_alphabetic))
    };
    let singles = (0..line.singles).filter(|&column| is_mixed(column, 1)).count();
    6 * (singles + usize::from(is_mixed(line.singles, usize::MAX)))
}

/// An array that is always short may as well be single fields.
fn short_array(line: Line, rows: &[&Row], lines: &[&[Token]]) -> usize {
    let widths: BTreeSet<_> = lines.iter().map(|tokens| tokens.len()).collect();
    let widest = widths.last().copied().unwrap_or(0);
    let occasions = rows.chunk_by(|a, b| a.group == b.group).count();
    match line.array {
        None => 0,
        // `1 x` and `2 l r` are two kinds of query, and not lists of one and two.
        Some(_) if line.singles > 0 && widest <= line.singles + 2 => 6,
        Some(_) if widest == 1 => 6,
        Some(_) if widths.len() > 1 => 0,
        Some(_) if line.singles > 0 => 3,
        Some(Formula::Twice(..) | Formula::Times(..) | Formula::Near(_, ..0))
            if widest <= 4 && rows.iter().any(|row| row.place > 1) =>
        {
            5
        }
        Some(_) if widest <= 3 && rows.iter().any(|row| row.place > 1) => (2 * occasions + 1).min(5),
        Some(_) if widest <= 2 => 1,
        Some(_) => 0,
    }
}

/// Where nearly every line has a tag of its own, the tags explain nothing.
fn many_tags(lines: &[&[Token]]) -> usize {
    let tags: BTreeSet<_> = lines.iter().map(|tokens| tokens[0].text).collect();
    let has_tag_alone = |tag: &&&str| {
        lines.iter().any(|tokens| tokens.len() == 1 && tokens[0].text == **tag && tokens[0].integer.is_some())
    };
    4 * (2 * tags.len()).saturating_sub(lines.len() + 2) + 6 * tags.iter().filter(has_tag_alone).count()
}

fn are_trees(rows: &[&Row], samples: &Samples) -> bool {
    let is_tree = |rows: &[&Row]| {
        let ends = |row: &&Row| match &samples.lines[row.line][..] {
            [from, to, ..] => from.integer.zip(to.integer),
            _ => None,
        };
        rows.iter().map(ends).collect::<Option<Vec<_>>>().is_some_and(|edges| edges::is_tree(&edges))
    };
    rows.len() >= 3 && rows.chunk_by(|a, b| a.group == b.group).all(is_tree)
}

fn is_ragged(lines: &[&[Token]]) -> bool {
    lines.iter().any(|tokens| tokens.len() == 1 && tokens[0].text.len() != lines[0][0].text.len())
}
