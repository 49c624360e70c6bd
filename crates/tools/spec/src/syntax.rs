//! A parsed spec. `tests:`, `tree` and `graph` are all repetitions, and a fixed token is a field with one value.

use std::ops::{Index, Range};

use crate::expr::{Expr, Name, Op};
use crate::letters::Letters;

/// Fields are numbered in the order of the spec's text.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct FieldId(pub usize);

/// Where a name's latest value is kept. Fields with the same name share a slot.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub struct Slot(pub usize);

#[derive(Debug, Default)]
pub struct Syntax {
    pub fields: Vec<Field>,
    pub budgets: Vec<Budget>,
    pub items: Vec<Item>,
    pub slots: usize,
    /// How many [`Key`]s there are.
    pub keys: usize,
    /// Whether some [`Key`] has every field.
    pub has_distinct_rounds: bool,
}

#[derive(Debug)]
pub enum Item {
    Line(Line),
    Repeat(Repeat),
}

#[derive(Debug)]
pub struct Line {
    pub fields: Vec<FieldId>,
    pub condition: Option<Condition>,
}

#[derive(Debug, Clone)]
pub struct Condition {
    pub expr: Expr,
    /// In backticks.
    pub text: String,
    pub line: usize,
}

/// Lines that come `count` times. Each time is a *round*, and follows one of the alternatives.
#[derive(Debug)]
pub struct Repeat {
    /// From 0, and different for each.
    pub number: usize,
    pub count: Expr,
    pub alternatives: Vec<Vec<Item>>,
    pub keys: Vec<Key>,
    pub kind: RepeatKind,
    /// The numbers of all the fields inside, at any depth.
    pub fields: Range<usize>,
    pub line: usize,
}

#[derive(Debug)]
pub enum RepeatKind {
    Plain,
    Tests,
    /// Each round is one line, whose first two fields are the ends of an edge.
    Edges(Graph),
}

/// A tree is a connected, acyclic graph.
#[derive(Debug)]
pub struct Graph {
    pub vertices: Expr,
    /// The number of the first vertex.
    pub first: i128,
    pub connected: bool,
    pub directed: bool,
    pub acyclic: bool,
}

/// What no two rounds may agree in.
#[derive(Debug, Clone)]
pub struct Key {
    /// From 0, and different for each.
    pub number: usize,
    /// In the order of their fields. With none, every field counts.
    pub slots: Vec<Slot>,
    /// For each alternative, whether it has those fields.
    pub applies: Vec<bool>,
    pub text: String,
}

/// Every value is an `i128`: a letter is its code, a decimal is a count of its last place, and a quoted word is
/// [`FIRST_WORD`] plus its place among all the words of the spec.
#[derive(Debug, Default, Clone)]
pub struct Field {
    /// Empty for a fixed token.
    pub name: String,
    pub slot: Slot,
    pub length: Length,
    pub domain: Domain,
    /// How the field before it compares with this one.
    pub relation: Option<Op>,
    pub sorted: bool,
    pub distinct: bool,
    pub balanced: bool,
    pub prime: bool,
    /// If it lists the parents of all the other vertices of a tree, the number of the root.
    pub root: Option<i128>,
    /// What each element must meet, with `i` for its place.
    pub each: Option<Condition>,
    /// Whether each element of this list has limits of its own.
    pub varies_by_place: bool,
    /// Whether an expression or a `distinct` of lines may look at it.
    pub is_used: bool,
    /// The budgets that count when this field is read, as places in [`Syntax::budgets`].
    pub budgets: Vec<usize>,
    pub line: usize,
}

pub const FIRST_WORD: i128 = i128::MIN;

/// What follows a field's colon.
#[derive(Debug, Default, Clone)]
pub struct Domain {
    pub kind: Kind,
    /// The lowest and highest value of each choice.
    pub ranges: Vec<(Expr, Expr)>,
    pub words: Vec<Word>,
    /// For [`Kind::Letters`], the same values as `ranges`.
    pub letters: Letters,
    pub text: String,
}

/// A quoted word. It has the same value in every field, so that `distinct` can compare lines of different kinds.
#[derive(Debug, Clone)]
pub struct Word {
    pub text: String,
    pub value: i128,
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    #[default]
    Integer,
    Decimal {
        places: u32,
    },
    Letters,
}

#[derive(Debug, Default, Clone)]
pub enum Length {
    /// One value, not a list.
    #[default]
    Single,
    Exactly(Expr),
    /// Only a word can show its own length.
    Between(Expr, Expr),
}

/// `sum(term)<=limit`
#[derive(Debug)]
pub struct Budget {
    pub term: Expr,
    pub limit: Expr,
    /// In backticks.
    pub text: String,
    pub line: usize,
}

impl Syntax {
    /// The repetition that `tests:` stands for. Its count is the first field.
    pub fn tests(&self) -> Option<&Repeat> {
        match self.items.get(1) {
            Some(Item::Repeat(repeat)) if repeat.is_tests() => Some(repeat),
            _ => None,
        }
    }

    pub fn name(&self, field: FieldId) -> Name {
        Name { field, slot: self[field].slot }
    }

    pub fn field_ids(&self) -> impl Iterator<Item = FieldId> + use<> {
        (0..self.fields.len()).map(FieldId)
    }

    /// The fields that the spec gives a name. Fixed tokens, the ends of edges and parents have none.
    pub fn named_fields(&self) -> impl Iterator<Item = FieldId> {
        let ends: Vec<_> = self.repeats().iter().filter(|it| it.graph().is_some()).flat_map(|it| it.ends()).collect();
        self.field_ids().filter(move |id| !self[*id].name.is_empty() && self[*id].root.is_none() && !ends.contains(id))
    }

    /// Every repetition, outer ones first.
    pub fn repeats(&self) -> Vec<&Repeat> {
        let mut repeats = Vec::new();
        let mut pending: Vec<&Item> = self.items.iter().rev().collect();
        while let Some(item) = pending.pop() {
            if let Item::Repeat(repeat) = item {
                repeats.push(repeat);
                pending.extend(repeat.alternatives.iter().flatten().rev());
            }
        }
        repeats
    }
}

impl Index<FieldId> for Syntax {
    type Output = Field;

    fn index(&self, id: FieldId) -> &Field {
        &self.fields[id.0]
    }
}

impl Repeat {
    pub fn is_tests(&self) -> bool {
        matches!(self.kind, RepeatKind::Tests)
    }

    pub fn graph(&self) -> Option<&Graph> {
        match &self.kind {
            RepeatKind::Edges(graph) => Some(graph),
            _ => None,
        }
    }

    /// The fields that are the two ends of an edge, if this is a tree or a graph.
    pub fn ends(&self) -> [FieldId; 2] {
        [FieldId(self.fields.start), FieldId(self.fields.start + 1)]
    }
}

/// The fields on these lines, but not those in further braces.
pub fn own_fields(items: &[Item]) -> impl Iterator<Item = FieldId> {
    let lines = items.iter().filter_map(|item| match item {
        Item::Line(line) => Some(line),
        Item::Repeat(_) => None,
    });
    lines.flat_map(|line| line.fields.iter().copied())
}

impl Length {
    pub fn bounds(&self) -> impl Iterator<Item = &Expr> {
        let bounds = match self {
            Self::Single => [None, None],
            Self::Exactly(length) => [Some(length), None],
            Self::Between(least, most) => [Some(least), Some(most)],
        };
        bounds.into_iter().flatten()
    }
}

impl Field {
    pub fn is_single(&self) -> bool {
        matches!(self.length, Length::Single)
    }

    pub fn is_letters(&self) -> bool {
        self.domain.kind == Kind::Letters
    }

    pub fn is_integer(&self) -> bool {
        self.domain.kind == Kind::Integer && self.domain.words.is_empty()
    }

    /// Whether another field limits it, as in `x:1..n`.
    pub fn is_index(&self) -> bool {
        self.domain.ranges.iter().any(|(_, high)| !high.fields().is_empty())
    }

    /// Whether each value is one of the places before its own, as the parents in `p[n-1]:1..i` are.
    pub fn points_back(&self) -> bool {
        let [(Expr::Number(low), high)] = &self.domain.ranges[..] else { return false };
        high.uses_place() && matches!(high.at_first_place(), Expr::Number(first) if first.abs_diff(*low) <= 1)
    }

    /// Whether its elements must fit one another, and not only their limits.
    pub fn relates_elements(&self) -> bool {
        self.sorted || self.distinct || self.balanced || self.root.is_some() || self.each.is_some()
    }

    /// The value that it always has, as a fixed token does.
    pub fn constant(&self) -> Option<i128> {
        match self.domain.ranges[..] {
            [(Expr::Number(low), Expr::Number(high))] if low == high && self.is_single() => Some(low),
            _ => None,
        }
    }

    /// The bounds of its values and of its length.
    pub fn limits(&self) -> impl Iterator<Item = &Expr> {
        self.domain.ranges.iter().flat_map(|(low, high)| [low, high]).chain(self.length.bounds())
    }
}
