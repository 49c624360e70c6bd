//! Shrinks a failing input as a tree of values. A pass edits a copy of the tree, which is written, read back, and run
//! only if it is valid and smaller.

mod cut;
mod lower;
mod wander;

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hasher};

use crate::error::Invalid;
use crate::random::Random;
use crate::read::{Keep, read};
use crate::tree::{self, Node};
use crate::write::write;
use crate::{Spec, token};

/// An input to run.
#[derive(Debug, Clone, Copy)]
pub struct Candidate<'a> {
    pub input: &'a [u8],
    /// Whether it becomes the result so far if it fails. Others are only steps on the way to one that does.
    pub is_smaller: bool,
}

/// What came of running an input.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Fails,
    /// Or it could not be judged.
    Passes,
    /// It was not run, and no other is to be.
    Stop,
}

/// Into how many parts the passes divide a list. A long one that cannot lose much gets every coarse pass first.
const FINENESS: [usize; 4] = [4, 32, 256, 4096];

struct Stopped;

type Shrunk<T = ()> = Result<T, Stopped>;

#[derive(Clone)]
struct Input<'a> {
    text: Vec<u8>,
    tree: Vec<Node<'a>>,
    size: Size,
}

/// What makes an input easy to read, in order.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Size {
    tokens: usize,
    letters: usize,
    bytes: usize,
    magnitude: u128,
}

struct Shrinker<'a> {
    spec: &'a Spec,
    run: &'a mut dyn FnMut(Candidate) -> Outcome,
    best: Input<'a>,
    /// The hashes of the inputs that have been run.
    seen: HashSet<u64>,
    random: Random,
}

pub fn shrink<'a>(
    spec: &'a Spec,
    input: &[u8],
    seed: u64,
    run: &'a mut dyn FnMut(Candidate) -> Outcome,
) -> Result<Vec<u8>, Invalid> {
    let first = Input::read(spec, input.to_vec())?;
    let seen = HashSet::from([hash(input)]);
    let mut shrinker = Shrinker { spec, run, best: first, seen, random: Random::new(seed) };
    // Being stopped is no error: the best input so far is the result.
    let (Ok(()) | Err(Stopped)) = shrinker.shrink();
    Ok(shrinker.best.text)
}

impl<'a> Input<'a> {
    fn read(spec: &'a Spec, text: Vec<u8>) -> Result<Self, Invalid> {
        let tree = read(&spec.syntax, &text, Keep::Tree)?.tree;
        let mut size = Size { bytes: text.len(), ..Size::default() };
        for node in tree::fields(&tree) {
            let field = &spec.syntax[node.field];
            if field.is_letters() {
                size.tokens += node.values.len().min(1);
                size.letters += node.values.len();
            } else {
                size.tokens += node.values.len();
            }
            for value in node.values.iter().filter(|value| token::word(&field.domain, **value).is_none()) {
                size.magnitude = size.magnitude.saturating_add(value.unsigned_abs());
            }
        }
        Ok(Self { text, tree, size })
    }

    /// The valid input that an edited tree comes to, if any.
    fn of_tree(spec: &'a Spec, tree: &[Node]) -> Option<Self> {
        Self::read(spec, write(&spec.syntax, tree)?).ok()
    }
}

impl Size {
    /// Without regard to the values.
    fn length(self) -> (usize, usize) {
        (self.tokens, self.letters)
    }
}

impl<'a> Shrinker<'a> {
    fn shrink(&mut self) -> Shrunk {
        let largest = self.largest_value();
        // The same values, with our own spacing.
        self.try_tree(&self.best.tree.clone())?;
        loop {
            for parts in FINENESS {
                self.descend(parts)?;
            }
            if !self.wander(largest)? {
                return Ok(());
            }
        }
    }

    /// Repeats the passes until none gains anything.
    fn descend(&mut self, parts: usize) -> Shrunk {
        // Two values that must stay close could lower each other by one for ever.
        const MOST_SLOW_TURNS: usize = 3;
        let mut slow_turns = 0;
        while slow_turns < MOST_SLOW_TURNS {
            let before = self.best.size;
            self.cut_all(parts)?;
            if self.best.size.length() == before.length() {
                self.lower_all(parts)?;
            }
            if self.best.size == before {
                break;
            }
            slow_turns += usize::from(self.best.size.bytes == before.bytes);
        }
        Ok(())
    }

    /// Whether the tree became the best input.
    fn try_tree(&mut self, tree: &[Node]) -> Shrunk<bool> {
        Input::of_tree(self.spec, tree).map_or(Ok(false), |input| self.try_input(input))
    }

    fn try_input(&mut self, input: Input<'a>) -> Shrunk<bool> {
        let is_better = input.size < self.best.size && self.fails(&input, true)?;
        if is_better {
            self.best = input;
        }
        Ok(is_better)
    }

    /// False, too, if it has been run before.
    fn fails(&mut self, input: &Input, is_smaller: bool) -> Shrunk<bool> {
        if !self.seen.insert(hash(&input.text)) {
            return Ok(false);
        }
        match (self.run)(Candidate { input: &input.text, is_smaller }) {
            Outcome::Fails => Ok(true),
            Outcome::Passes => Ok(false),
            Outcome::Stop => Err(Stopped),
        }
    }
}

fn hash(text: &[u8]) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write(text);
    hasher.finish()
}
