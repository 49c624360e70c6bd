//! What a layout costs beyond its steps, for signs that it fits the samples by chance.

use std::collections::BTreeSet;

use super::edges;
use super::formula::{FieldId, Formula};
use super::layout::{self, Line, Row, Step};
use super::samples::{Samples, Token};

/// What one clear sign costs. That is about as much as one more line.
const UNLIKELY: usize = 6;

/// For the lines of a layout so far, or `None` if the samples never show one of them.
pub fn of_lines(steps: &[Step], rows: &[Row], samples: &Samples) -> Option<usize> {
    let mut cost = 0;
    for (at, &step) in steps.iter().enumerate().filter(|(_, step)| matches!(step, Step::Line(_) | Step::Tagged)) {
        let rows: Vec<_> = rows.iter().filter(|row| row.step == at).collect();
        let lines: Vec<_> = rows.iter().map(|row| &samples.lines[row.line][..]).collect();
        lines.first()?;
        cost += match step {
            Step::Line(line) => mixed_columns(line, &lines) + short_array(line, &rows, &lines),
            _ => rare_tags(&lines),
        };
        cost += uneven_empty_lines(&rows, samples);
        cost += match (steps[..at].last(), step) {
            (Some(Step::Open(Formula::Constant(_))), _) if is_ragged(&lines) => UNLIKELY + 2,
            // Two lists of n, more likely.
            (Some(Step::Open(Formula::Times(_, 2))), _) => 2,
            (Some(&Step::Open(count)), Step::Line(line)) if is_false_grid(count, line, &lines, steps) => UNLIKELY,
            _ => 0,
        };
    }
    Some(cost)
}

/// For a finished layout, beside its lines.
pub fn of_whole(steps: &[Step], rows: &[Row], samples: &Samples) -> usize {
    // Lines hardly ever form a tree by chance.
    let no_tree = if (1..steps.len()).any(|at| is_tree(steps, at, rows, samples)) { 0 } else { UNLIKELY };
    // Loose numbers after a repetition are often its last line.
    let ends_loosely = matches!(steps, [.., Step::Line(body), Step::Close, Step::Line(last)]
        if last.array.is_none() || last.array == body.array);
    no_tree + 2 * usize::from(ends_loosely) + first_number(steps, samples)
}

/// A number alone on the first line nearly always counts something. If that takes several lines each, or there is no
/// other sample, it is the tests, and counts nothing else.
fn first_number(steps: &[Step], samples: &Samples) -> usize {
    // Fixed counts fit nearly any sample, so a reading with them must not leave the first number idle.
    let has_board = steps.iter().any(|step| matches!(step, Step::Open(Formula::Constant(_))));
    let idle = if has_board { UNLIKELY } else { 3 };
    let [Step::Line(Line { first, singles: 1, array: None }), rest @ ..] = steps else {
        return if matches!(samples.lines[0][..], [Token { integer: Some(_), .. }]) { idle } else { 0 };
    };
    let uses: Vec<_> = rest.iter().filter_map(|step| step.count()).filter(|count| count.uses(*first)).collect();
    let is_one_repetition = matches!(rest, [Step::Open(_), ..]) && layout::matching_close(steps, 1) == Some(rest.len());
    match uses[..] {
        [] => idle,
        [Formula::Near(_, 0)] => 0,
        _ if is_one_repetition && samples.spans.len() == 1 => UNLIKELY + 2,
        [_, _, ..] if has_long_tests(steps) => 4,
        _ => 0,
    }
}

/// Whether all but the first line is one repetition of several lines.
fn has_long_tests(steps: &[Step]) -> bool {
    steps.len() > 4 && layout::matching_close(steps, 1) == Some(steps.len() - 1)
}

/// An empty line parts two lists, and seldom comes in the middle of one.
fn uneven_empty_lines(rows: &[&Row], samples: &Samples) -> usize {
    let later = rows.iter().filter(|row| row.place > 1);
    let counts: BTreeSet<_> = later.filter_map(|row| *samples.empty_before.get(row.line)?).collect();
    if counts.len() > 1 { UNLIKELY } else { 0 }
}

/// A field seldom holds both integers and letters.
fn mixed_columns(line: Line, lines: &[&[Token]]) -> usize {
    let is_mixed = |&column: &usize| {
        let tokens = || lines.iter().map(|tokens| &tokens[column]);
        tokens().any(|token| token.integer.is_some()) && tokens().any(|token| token.text.contains(char::is_alphabetic))
    };
    UNLIKELY * (0..line.singles).filter(is_mixed).count()
}

/// Rows of a few numbers each are records, unless they have the sizes of a grid: `n m`, or `n` as the first number.
fn is_false_grid(count: Formula, line: Line, lines: &[&[Token]], steps: &[Step]) -> bool {
    let (Formula::Near(rows, 0), Some(width), 0) = (count, line.array, line.singles) else { return false };
    let starts_line = steps.iter().any(|step| matches!(step, Step::Line(line) if line.first == rows));
    let has_sizes = width == Formula::Near(FieldId(rows.0 + 1), 0) || (width == count && starts_line);
    // Three edges with weights, or four queries, make a square by chance.
    let is_grid = has_sizes && lines.len() != lines[0].len();
    let is_test = rows == FieldId(0) && has_long_tests(steps);
    let is_narrow = lines[0].len() <= 5 && lines.iter().all(|tokens| tokens.len() == lines[0].len());
    is_narrow && !is_grid && !is_test && !matches!(width, Formula::Constant(_))
}

/// An array that is always short may as well be single fields.
fn short_array(line: Line, rows: &[&Row], lines: &[&[Token]]) -> usize {
    let widest = lines.iter().map(|tokens| tokens.len()).max().unwrap_or(0);
    let repeats = rows.iter().any(|row| row.place > 1);
    match line.array {
        None => 0,
        // `1 x` and `2 l r` are two kinds of query, and not lists of one and two.
        Some(_) if widest == 1 || (line.singles > 0 && widest <= line.singles + 2) => UNLIKELY,
        Some(_) if lines.iter().any(|tokens| tokens.len() < widest) => 0,
        Some(Formula::Times(_, factor)) if widest as i128 == factor => UNLIKELY - 1,
        Some(_) if line.singles > 0 => 3,
        Some(Formula::Near(_, 0)) if widest <= 3 && repeats && rows.iter().all(|row| row.group == rows[0].group) => 3,
        Some(count) if repeats && widest <= 3 + usize::from(!matches!(count, Formula::Near(_, 0))) => UNLIKELY - 1,
        Some(_) => usize::from(widest <= 2),
    }
}

/// Where nearly every line has a tag of its own, the tags explain nothing. Numbered kinds skip no number, and
/// a number alone may be a count instead.
fn rare_tags(lines: &[&[Token]]) -> usize {
    let tags: BTreeSet<_> = lines.iter().map(|tokens| tokens[0].text).collect();
    let has_number_alone = lines.iter().any(|tokens| matches!(tokens, [Token { integer: Some(_), .. }]));
    let numbers: Vec<usize> = tags.iter().filter_map(|tag| tag.parse().ok()).collect();
    let skips_number = numbers.windows(2).any(|pair| pair[1] > pair[0] + 1);
    4 * (2 * tags.len()).saturating_sub(lines.len() + 2) + UNLIKELY * usize::from(has_number_alone || skips_number)
}

/// Whether the lines of the step `at` are the edges of a tree, each time that they come.
fn is_tree(steps: &[Step], at: usize, rows: &[Row], samples: &Samples) -> bool {
    let (Step::Open(Formula::Near(_, -1)), Step::Line(Line { singles: 2.., .. })) = (steps[at - 1], steps[at]) else {
        return false;
    };
    let rows: Vec<_> = rows.iter().filter(|row| row.step == at).collect();
    let ends = |row: &&Row| samples.lines[row.line][0].integer.zip(samples.lines[row.line][1].integer);
    let is_tree =
        |rows: &[&Row]| edges::is_tree(&rows.iter().map(ends).collect::<Option<Vec<_>>>().unwrap_or_default(), 1);
    rows.len() >= 3 && rows.iter().any(|row| row.place > 1) && rows.chunk_by(|a, b| a.group == b.group).all(is_tree)
}

/// A board has rows of one length.
fn is_ragged(lines: &[&[Token]]) -> bool {
    lines.iter().any(|tokens| tokens.len() == 1 && tokens[0].text.len() != lines[0][0].text.len())
}
