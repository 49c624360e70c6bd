//! A random search for a shorter failing input, when no single cut gives one.
//!
//! The shortest input often has other values than a longer one: two large numbers overflow where it took five small
//! ones. So this pass changes values and cuts at once, walks among failing inputs of the same length, and tries new ones.

use super::cut::{References, cut, cuttables};
use super::lower::{Cell, cells, edited};
use super::{Input, Shrinker, Shrunk};
use crate::Small;
use crate::allowed::Span;
use crate::generate::Role;
use crate::tree::Node;

/// It gives up after this many runs, or after this many candidates, most of which are invalid or seen before.
const MOST_RUNS: usize = 900;
/// An input of a few values has few shorter ones to try, and gets only this many runs for each.
const RUNS_PER_VALUE: usize = 50;
const MOST_CANDIDATES: usize = 6000;
/// Chance finds nothing in a longer input.
const MOST_VALUES: usize = 300;
/// Numbers up to this cost a brute force nothing.
const HARMLESS: i128 = 200;

impl<'a> Shrinker<'a> {
    /// Whether it found a shorter input. `largest` is the largest value in the first failing input: the brute force
    /// may be too slow for far larger ones.
    pub(super) fn wander(&mut self, largest: i128) -> Shrunk<bool> {
        if cuttables(self.spec, &self.best.tree).is_empty() {
            return Ok(false);
        }
        let length = self.best.size.length();
        let values = length.0 + length.1;
        let is_long = values > MOST_VALUES;
        let most_runs = self.seen.len() + if is_long { MOST_RUNS / 10 } else { MOST_RUNS.min(RUNS_PER_VALUE * values) };
        let mut walker = self.best.clone();
        for turn in 0..MOST_CANDIDATES {
            if self.seen.len() >= most_runs {
                break;
            }
            let candidate = match turn % 6 {
                _ if is_long => self.fresh(largest),
                0 | 1 => self.fresh(largest),
                2 => Input::of_tree(self.spec, &self.changed(&walker.tree, largest)),
                3 => self.cut_at_random(&walker.tree).and_then(|tree| Input::of_tree(self.spec, &tree)),
                _ => {
                    let tree = self.cut_at_random(&walker.tree).map(|tree| self.changed(&tree, largest));
                    tree.and_then(|tree| Input::of_tree(self.spec, &tree))
                }
            };
            let Some(candidate) = candidate.filter(|it| it.size.length() <= length) else { continue };
            if candidate.size.length() < length {
                if self.try_input(candidate)? {
                    return Ok(true);
                }
            } else if turn % 6 <= 2 && self.fails(&candidate, false)? {
                walker = candidate;
            }
        }
        Ok(false)
    }

    fn fresh(&mut self, largest: i128) -> Option<Input<'a>> {
        let sizes = cuttables(self.spec, &self.best.tree);
        let tests = if self.spec.has_tests() { sizes[0].length.min(3) } else { 1 };
        let size = sizes.iter().map(|size| size.length).max().unwrap_or(1).min(8);
        let request = Small {
            seed: self.random.bits(),
            size: self.random.inside(Span::new(1, size)) as u32,
            tests: self.random.inside(Span::new(1, tests)) as u32,
            large_values: largest > HARMLESS,
        };
        Input::read(self.spec, self.spec.small(request).ok()?).ok()
    }

    fn cut_at_random(&mut self, tree: &[Node<'a>]) -> Option<Vec<Node<'a>>> {
        let cuttables = Some(cuttables(self.spec, tree)).filter(|all| !all.is_empty())?;
        let from = self.random.choose(&cuttables);
        let count = if self.random.one_in(6) { from.length.min(2) } else { 1 };
        let start = self.random.inside(Span::new(0, from.length - count));
        Some(cut(self.spec, tree, from, (start, count), self.random.choose(&References::ALL)))
    }

    /// The tree with a few other values, and the same sizes.
    fn changed(&mut self, tree: &[Node<'a>], largest: i128) -> Vec<Node<'a>> {
        let mut all = cells(self.spec, tree);
        all.retain(|cell| {
            self.spec.plan.fields[cell.field.0].role < Role::Size || !self.spec.syntax[cell.field].is_single()
        });
        if all.is_empty() {
            return tree.to_vec();
        }
        if self.random.one_in(8) {
            // Swapping two values everywhere renames two vertices, or two letters.
            let [first, second] = [(); 2].map(|()| self.random.choose(&all));
            let limits = |cell: &Cell| &self.spec.syntax[cell.field].domain.ranges;
            all.retain(|cell| limits(cell) == limits(&first) && [first.value, second.value].contains(&cell.value));
            return edited(tree, &all, |cell| if cell.value == first.value { second.value } else { first.value });
        }
        let chosen: Vec<Cell> = (0..=self.random.below(3)).map(|_| self.random.choose(&all)).collect();
        edited(tree, &chosen, |cell| {
            let other = self.random.choose(&all).value;
            let limits = self.spec.plan.outlooks[cell.field.0].value;
            let reach = largest.max(HARMLESS).saturating_mul(2);
            let value = match self.random.below(8) {
                0 => other,
                1 | 2 => cell.value.saturating_add(self.random.choose(&[-2, -1, -1, 1, 1, 2])),
                3 => cell.value.saturating_add(other),
                4 => self.random.choose(&[-reach, reach]),
                _ => limits
                    .nearest(0)
                    .saturating_add(self.random.inside(Span::new(if limits.low < 0 { -5 } else { 0 }, 5))),
            };
            if value == cell.value { other } else { value }
        })
    }
}
