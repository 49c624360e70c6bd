//! Inputs that are made from another one: by small changes, or by making one part a near copy of another.

use crate::allowed::Span;
use crate::random::Random;
use crate::read::{Keep, read};
use crate::syntax::{FieldId, Syntax};
use crate::tree::{self, Node};
use crate::write::write;

/// Most edits of a graph, or of distinct values, break the spec.
const TRIES: usize = 12;

/// An array, a word, a single value or a repetition of like lines, as a table.
struct Part<'t> {
    /// Row after row. There is at least one.
    cells: Vec<Cell<'t>>,
    width: usize,
}

struct Cell<'t> {
    is_letter: bool,
    value: &'t mut i128,
}

pub fn changed(syntax: &Syntax, input: &[u8], seed: u64) -> Option<Vec<u8>> {
    edited(syntax, input, seed, |parts, random| {
        for _ in 0..random.choose(&[1, 1, 2, 3]) {
            let part = random.below(parts.len());
            parts[part].change(random);
        }
    })
}

pub fn with_near_copy(syntax: &Syntax, input: &[u8], seed: u64) -> Option<Vec<u8>> {
    edited(syntax, input, seed, |parts, random| {
        parts.retain(|part| part.rows() > 1);
        random.shuffle(parts);
        let Some(mut copy) = parts.pop() else { return };
        let is_alike = |part: &&Part| (part.width, part.cells[0].is_letter) == (copy.width, copy.cells[0].is_letter);
        let mut rows = match parts.iter().find(is_alike).filter(|_| !random.one_in(8)) {
            Some(original) => original.to_rows(),
            None => {
                let first_half = copy.cells.drain(..copy.rows() / 2 * copy.width).collect();
                Part { cells: first_half, width: copy.width }.to_rows()
            }
        };
        turn(&mut rows, random);
        let start = if rows.len() > copy.rows() { random.below(rows.len() - copy.rows() + 1) } else { 0 };
        for (cell, value) in copy.cells.iter_mut().zip(rows[start..].iter().flatten().cycle()) {
            *cell.value = *value;
        }
        for _ in 0..random.choose(&[0, 1, 1, 1, 2]) {
            copy.change(random);
        }
    })
}

/// A valid input other than `input`, in which `edit` has had the parts of each test.
fn edited(syntax: &Syntax, input: &[u8], seed: u64, edit: impl Fn(&mut Vec<Part>, &mut Random)) -> Option<Vec<u8>> {
    let original = read(syntax, input, Keep::Tree).ok()?.tree;
    let unchanged = write(syntax, &original)?;
    let mut random = Random::new(seed);
    (0..TRIES).find_map(|_| {
        let mut tree = original.clone();
        let tests = match &mut tree[..] {
            [_, Node::Repeat(tests)] if syntax.tests().is_some() => {
                tests.rounds.iter_mut().map(|round| parts(syntax, &mut round.nodes)).collect()
            }
            nodes => vec![parts(syntax, nodes)],
        };
        tests.into_iter().filter(|parts| !parts.is_empty()).for_each(|mut parts| edit(&mut parts, &mut random));
        write(syntax, &tree).filter(|text| *text != unchanged && read(syntax, text, Keep::Nothing).is_ok())
    })
}

fn parts<'t>(syntax: &Syntax, nodes: &'t mut [Node]) -> Vec<Part<'t>> {
    let layout = |nodes: &[Node]| -> Vec<(FieldId, usize)> {
        tree::fields(nodes).iter().map(|node| (node.field, node.values.len())).collect()
    };
    let mut all = Vec::new();
    for node in nodes {
        let rows = match node {
            Node::Field(values) => values.values.len(),
            Node::Repeat(repeat) if repeat.rounds.windows(2).all(|it| layout(&it[0].nodes) == layout(&it[1].nodes)) => {
                repeat.rounds.len()
            }
            Node::Repeat(repeat) => {
                all.extend(repeat.rounds.iter_mut().flat_map(|round| parts(syntax, &mut round.nodes)));
                continue;
            }
        };
        let fields = tree::fields_mut(std::slice::from_mut(node)).into_iter();
        let cells = fields.filter(|node| syntax[node.field].constant().is_none()).flat_map(|node| {
            let is_letter = syntax[node.field].is_letters();
            node.values.iter_mut().map(move |value| Cell { is_letter, value })
        });
        let cells: Vec<Cell> = cells.collect();
        if !cells.is_empty() {
            all.push(Part { width: cells.len() / rows, cells });
        }
    }
    all
}

/// Reverses, rotates, shuffles, mirrors or shifts the rows, or leaves them.
fn turn(rows: &mut [Vec<i128>], random: &mut Random) {
    let column = random.below(rows[0].len());
    let span = rows.iter().map(|row| Span::only(row[column])).reduce(Span::hull).expect("there is a row");
    match random.below(12) {
        0 => rows.reverse(),
        1 => rows.rotate_left(random.below(rows.len())),
        2 => random.shuffle(rows),
        3 => rows.iter_mut().for_each(|row| row.reverse()),
        4 => {
            rows.iter_mut().for_each(|row| row[column] = span.low.saturating_add(span.high.saturating_sub(row[column])))
        }
        5 => rows.iter_mut().for_each(|row| row[column] = row[column].saturating_add(1)),
        _ => {}
    }
}

impl Part<'_> {
    fn rows(&self) -> usize {
        self.cells.len() / self.width
    }

    fn to_rows(&self) -> Vec<Vec<i128>> {
        self.cells.chunks(self.width).map(|row| row.iter().map(|cell| *cell.value).collect()).collect()
    }

    /// Changes one value, or swaps two rows. Digits stay digits, and letters keep their case.
    fn change(&mut self, random: &mut Random) {
        let (kind, column, width) = (random.below(6), random.below(self.width), self.width);
        let mut sorted: Vec<i128> = self.cells[column..].iter().step_by(width).map(|cell| *cell.value).collect();
        let median = *sorted.select_nth_unstable(self.rows() / 2).1;
        for _ in 0..4 * TRIES {
            let row = random.below(self.rows());
            let other = if random.one_in(2) { (row + 1) % self.rows() } else { random.below(self.rows()) };
            let [value, others] = [row, other].map(|row| *self.cells[row * width + column].value);
            let is_letter = self.cells[column].is_letter;
            let class = if is_letter { class_of(value) } else { Span::ALL };
            let new = match kind {
                0 if value != others => {
                    let (before, after) = self.cells.split_at_mut(row.max(other) * width);
                    let pairs = before[row.min(other) * width..].iter_mut().zip(&mut after[..width]);
                    return pairs.for_each(|(one, other)| std::mem::swap(one.value, other.value));
                }
                1 => others,
                2 => value.saturating_add(random.choose(&[-1, 1])),
                _ if is_letter => random.inside(class),
                // Mirrored in the usual value, so that its distance from that stays the same.
                3 | 4 => median.saturating_add(median.saturating_sub(value)),
                5 => random.inside(Span::only(0).hull(Span::only(value.saturating_mul(2).saturating_add(1)))),
                _ => continue,
            };
            if new != value && class.contains(new) {
                *self.cells[row * width + column].value = new;
                return;
            }
        }
    }
}

/// Any sign may become any other character.
fn class_of(letter: i128) -> Span {
    let classes = [(b'0', b'9'), (b'a', b'z'), (b'A', b'Z')].map(|(low, high)| Span::new(low.into(), high.into()));
    classes.into_iter().find(|class| class.contains(letter)).unwrap_or(Span::new(b'!'.into(), b'~'.into()))
}
