//! The pass that takes parts out: tests, lines, elements, letters and vertices.

mod removal;

pub use self::removal::References;
use self::removal::Removal;
use super::{Shrinker, Shrunk};
use crate::Spec;
use crate::generate::Role;
use crate::syntax::Length;
use crate::tree::{self, Node, Values};

/// A field that parts can be taken out of, and how many it has.
#[derive(Clone, Copy)]
pub struct Cuttable {
    /// How many fields come before it in the input.
    pub field: usize,
    pub length: i128,
}

/// Sizes such as `n`, and words that show their own length.
pub fn cuttables(spec: &Spec, tree: &[Node]) -> Vec<Cuttable> {
    let length = |node: &Values| match spec.syntax[node.field].length {
        Length::Between(..) => node.values.len() as i128,
        Length::Single if spec.plan.fields[node.field.0].role >= Role::Bound => node.values[0],
        _ => 0,
    };
    let all = tree::fields(tree).into_iter().enumerate().map(|(field, node)| Cuttable { field, length: length(node) });
    all.filter(|cuttable| cuttable.length > 0).collect()
}

/// The tree without `count` parts from `start` on, which counts from 0.
pub fn cut<'a>(
    spec: &Spec,
    tree: &[Node<'a>],
    from: Cuttable,
    (start, count): (i128, i128),
    references: References,
) -> Vec<Node<'a>> {
    let mut tree = tree.to_vec();
    if let Some((node, rest)) = tree::field_and_rest(&mut tree, &mut { from.field }) {
        if spec.syntax[node.field].is_single() {
            node.values[0] -= count;
            Removal::new(&spec.syntax, node.field, from.length, start..start + count, references).apply(rest);
        } else {
            node.values.drain(start as usize..(start + count) as usize);
        }
    }
    removal::recount(&spec.syntax, &mut tree);
    tree
}

impl Shrinker<'_> {
    pub(super) fn cut_all(&mut self, parts: usize) -> Shrunk {
        // With thousands of tests or words, cutting the outer count must come round again before each has its turn.
        for index in 0..4 * parts {
            let Some(mut cuttable) = self.cuttable(index) else { break };
            let mut count = cuttable.length;
            while count > 0 && cuttable.length / count <= parts as i128 {
                cuttable = self.cut_runs(index, cuttable, count)?;
                count = if count == 1 { 0 } else { (count - count / 2).min(cuttable.length) };
            }
            self.cut_pairs(index, cuttable, parts)?;
        }
        Ok(())
    }

    fn cuttable(&self, index: usize) -> Option<Cuttable> {
        cuttables(self.spec, &self.best.tree).get(index).copied()
    }

    /// Tries to take out each run of `count` parts, from the last to the first.
    fn cut_runs(&mut self, index: usize, mut cuttable: Cuttable, count: i128) -> Shrunk<Cuttable> {
        let mut end = cuttable.length;
        while end > 0 {
            let start = (end - count).max(0);
            if self.try_cut(cuttable, (start, end - start))? {
                let same = self.cuttable(index).filter(|now| now.field == cuttable.field);
                cuttable = same.unwrap_or(Cuttable { length: 0, ..cuttable });
            }
            end = start.min(cuttable.length);
        }
        Ok(cuttable)
    }

    /// Neighbours that can only go together, such as `()` or a push and its pop, wherever they start.
    fn cut_pairs(&mut self, index: usize, cuttable: Cuttable, parts: usize) -> Shrunk {
        if cuttable.length > parts as i128 || self.cuttable(index).is_none() {
            return Ok(());
        }
        for start in 0..cuttable.length - 1 {
            if self.try_cut(cuttable, (start, 2))? {
                break;
            }
        }
        Ok(())
    }

    fn try_cut(&mut self, from: Cuttable, run: (i128, i128)) -> Shrunk<bool> {
        let size = tree::fields(&self.best.tree)[from.field].field;
        let ways =
            if removal::has_references(&self.spec.syntax, size) { &References::ALL[..] } else { &[References::Keep] };
        for &references in ways {
            if self.try_tree(&cut(self.spec, &self.best.tree, from, run, references))? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
