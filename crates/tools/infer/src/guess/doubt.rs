//! How much a layout seems to fit the samples by chance.

use std::collections::BTreeSet;

use super::edges;
use super::formula::{FieldId, Formula};
use super::layout::{self, Line, Row, Step};
use super::samples::{Samples, Token};

/// Lines hardly ever form a tree by chance, so a layout that finds one is preferred by this much.
const NO_TREE: usize = 6;

/// What the lines of a layout so far add to its cost, or `None` if the samples never show one of them.
pub fn of_lines(steps: &[Step], rows: &[Row], samples: &Samples) -> Option<usize> {
    let mut doubt = 0;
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
        if let ([.., Step::Open(count)], Step::Line(line)) = (&steps[..at], step) {
            doubt += false_grid(*count, line, &lines, steps);
        }
        let is_first_of_test = matches!(steps[..at], [Step::Line(Line { singles: 1, .. }), _]);
        match steps[..at].last() {
            // A repetition that never repeats. A single test is common enough.
            Some(Step::Open(_)) if !is_first_of_test && rows.iter().all(|row| row.place == 1) => doubt += 3,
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
    Some(doubt)
}

/// What a finished layout adds to its cost, beside its lines.
pub fn of_whole(steps: &[Step], rows: &[Row], samples: &Samples) -> usize {
    let is_tree = |at: usize| {
        let is_one_short = matches!(steps[at - 1], Step::Open(Formula::Near(_, -1) | Formula::Twice(_, -1)));
        let rows = || rows.iter().filter(|row| row.step == at).collect::<Vec<_>>();
        match steps[at].count() {
            None => is_one_short && are_trees(&rows(), samples),
            Some(Formula::Near(_, -1)) => are_parents(&rows(), samples),
            Some(_) => false,
        }
    };
    let mut doubt = if (1..steps.len()).any(is_tree) { 0 } else { NO_TREE };
    // Loose numbers after a repetition are often its last line.
    if let [.., Step::Line(body), Step::Close, Step::Line(last)] = steps
        && (last.array.is_none() || last.array == body.array)
    {
        doubt += 2;
    }
    doubt + first_number(steps, samples) + counts_out_of_order(steps)
}

/// A number alone on the first line nearly always counts something. If that takes several lines each, or there is no
/// other sample, it is the tests, and counts nothing else.
fn first_number(steps: &[Step], samples: &Samples) -> usize {
    let [Step::Line(Line { first, singles: 1, array: None }), rest @ ..] = steps else { return 0 };
    let uses: Vec<_> = rest.iter().filter_map(|step| step.count()).filter(|count| count.uses(*first)).collect();
    let is_one_repetition = matches!(rest, [Step::Open(_), ..]) && layout::matching_close(steps, 1) == Some(rest.len());
    match uses[..] {
        [] => 3,
        [Formula::Near(_, 0)] => 0,
        _ if is_one_repetition && samples.spans.len() == 1 => 8,
        [_, _, ..] if has_long_tests(steps) => 4,
        _ => 0,
    }
}

/// Whether all but the first line is one repetition of several lines.
fn has_long_tests(steps: &[Step]) -> bool {
    steps.len() > 4 && layout::matching_close(steps, 1) == Some(steps.len() - 1)
}

/// A field seldom holds both integers and letters, or both integers and decimals that end in 0.
fn mixed_columns(line: Line, lines: &[&[Token]]) -> usize {
    let is_unlike_integer =
        |text: &str| text.contains(char::is_alphabetic) || (text.contains('.') && text.ends_with('0'));
    let is_mixed = |from: usize, width: usize| {
        let tokens = || lines.iter().flat_map(|tokens| tokens[from..].iter().take(width));
        tokens().any(|token| token.integer.is_some()) && tokens().any(|token| is_unlike_integer(token.text))
    };
    let singles = (0..line.singles).filter(|&column| is_mixed(column, 1)).count();
    6 * (singles + usize::from(is_mixed(line.singles, usize::MAX)))
}

/// Lists tend to come in the order of their counts.
fn counts_out_of_order(steps: &[Step]) -> usize {
    let mut first_uses = Vec::new();
    for step in steps {
        if let Some(Formula::Near(field, _)) = step.count()
            && !first_uses.contains(&field)
        {
            first_uses.push(field);
        }
    }
    usize::from(!first_uses.is_sorted())
}

/// Rows of a few numbers each are records, unless they have the sizes of a grid: `n m`, or `n` as the first number.
fn false_grid(count: Formula, line: Line, lines: &[&[Token]], steps: &[Step]) -> usize {
    let (Formula::Near(rows, 0), Some(width), 0) = (count, line.array, line.singles) else { return 0 };
    let starts_line = steps.iter().any(|step| matches!(step, Step::Line(line) if line.first == rows));
    let has_sizes = width == Formula::Near(FieldId(rows.0 + 1), 0) || (width == count && starts_line);
    // Three edges with weights, or four queries, make a square by chance.
    let is_grid = has_sizes && lines.len() != lines[0].len();
    let is_test = rows == FieldId(0) && has_long_tests(steps);
    let is_narrow = lines[0].len() <= 5 && lines.iter().all(|tokens| tokens.len() == lines[0].len());
    if is_narrow && !is_grid && !matches!(width, Formula::Constant(_)) && !is_test { 6 } else { 0 }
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
        // One line of a repetition, more likely.
        Some(Formula::Twice(_, 0)) if widest == 2 => 5,
        Some(Formula::Times(_, factor)) if widest as i128 == factor => 5,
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
    let numbers: Vec<usize> = tags.iter().filter_map(|tag| tag.parse().ok()).collect();
    let skipped_numbers = numbers.windows(2).filter(|pair| pair[1] > pair[0] + 1).count();
    4 * (2 * tags.len()).saturating_sub(lines.len() + 2)
        + 6 * tags.iter().filter(has_tag_alone).count()
        + 3 * skipped_numbers
}

fn are_trees(rows: &[&Row], samples: &Samples) -> bool {
    let is_tree = |rows: &[&Row]| {
        let ends = |row: &&Row| match &samples.lines[row.line][..] {
            [from, to, ..] => from.integer.zip(to.integer),
            _ => None,
        };
        rows.iter().map(ends).collect::<Option<Vec<_>>>().is_some_and(|edges| edges::is_tree(&edges))
    };
    rows.len() >= 3 && rows.iter().any(|row| row.place > 1) && rows.chunk_by(|a, b| a.group == b.group).all(is_tree)
}

/// Whether each line lists the parents of the vertices from 2 on, and each parent comes before its child.
fn are_parents(rows: &[&Row], samples: &Samples) -> bool {
    let lines = || rows.iter().map(|row| &samples.lines[row.line]);
    let is_parent = |(token, place): (&Token, i128)| token.integer.is_some_and(|parent| (1..=place).contains(&parent));
    lines().any(|tokens| tokens.len() >= 4) && lines().all(|tokens| tokens.iter().zip(1..).all(is_parent))
}

fn is_ragged(lines: &[&[Token]]) -> bool {
    lines.iter().any(|tokens| tokens.len() == 1 && tokens[0].text.len() != lines[0][0].text.len())
}
