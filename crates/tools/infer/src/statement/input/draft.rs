//! A spec in the making: lines, fields, and what is known of each.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::term::{Name, Term};

#[derive(Default)]
pub struct Draft {
    /// In the order of the input. Other parts name a field by its place here.
    pub fields: Vec<Field>,
    pub lines: Vec<Line>,
    pub repeats: Vec<Repeat>,
    pub budgets: Vec<String>,
    /// Whether the first field counts independent tests. They are then the first repetition.
    pub has_tests: bool,
}

#[derive(Default)]
pub struct Line {
    /// The repetitions around it, the outermost first.
    pub within: Vec<usize>,
    pub conditions: Vec<String>,
    /// The token that it begins with, if it is one of several alternatives.
    pub tag: Option<String>,
    /// Whether it only names the tag of the alternatives after it, and so is not written.
    pub is_replaced: bool,
}

pub struct Repeat {
    pub count: Term,
    /// Such as `distinct(x)`.
    pub keys: Vec<String>,
    /// Such as `tree(n)`. It stands for the count, and for the first two fields.
    pub graph: Option<String>,
}

#[derive(Default, Clone)]
pub struct Field {
    pub name: String,
    /// Whether the statement gives it no name.
    pub is_unnamed: bool,
    pub line: usize,
    /// The clause that brings it in.
    pub clause: usize,
    pub is_word: bool,
    /// What the statement calls a word's length, if that is not a field.
    pub length_name: Option<String>,
    /// Of an array, or of a word whose length is fixed.
    pub length: Option<Term>,
    /// What the statement calls the first element of an array, if it says.
    pub first_index: Option<i128>,
    /// Limits of each integer, or of a word's length. All of them hold.
    pub lows: Vec<Term>,
    pub highs: Vec<Term>,
    /// The limit of a sum or a product that it is in.
    pub most: Option<Term>,
    /// Values that it may have apart from those: numbers, or words in quotes.
    pub choices: Vec<String>,
    pub letters: BTreeSet<char>,
    /// Whether those come from the legend, which may name letters that the input never has.
    pub has_story_letters: bool,
    /// `sorted`, `distinct`, `balanced` or `prime`.
    pub properties: BTreeSet<&'static str>,
    /// Conditions on each element.
    pub each: Vec<String>,
    /// Such as `parents(n)`, which stands for all the above.
    pub parents: Option<String>,
}

impl Field {
    pub fn is_array(&self) -> bool {
        !self.is_word && self.length.is_some()
    }

    pub fn is_number(&self) -> bool {
        !self.is_word && self.length.is_none()
    }

    pub fn has_length_named(&self, name: &Name) -> bool {
        self.length_name == Some(name.key())
    }

    /// Whether its lower and its upper limit are still unknown.
    pub fn gaps(&self) -> (bool, bool) {
        let is_settled = self.is_word && self.length.is_some()
            || self.parents.is_some()
            || !self.choices.is_empty() && self.lows.is_empty() && self.highs.is_empty();
        (!is_settled && self.lows.is_empty(), !is_settled && self.highs.is_empty())
    }
}

impl Draft {
    /// The field that a clause means by a name: the latest so far, or else the next.
    pub fn find(&self, name: &Name, clause: usize) -> Option<usize> {
        let find = |key: &str| {
            let is_named = |it: &Field| it.name == key && !it.is_unnamed || it.length_name.as_deref() == Some(key);
            let named = self.fields.iter().positions(is_named).collect_vec();
            named.iter().rfind(|it| self.fields[**it].clause <= clause).or(named.first()).copied()
        };
        let has_other_index = name.subscript.len() == 1 && name.subscript != name.subscript.to_uppercase();
        let element = Some(name.key() + "i").filter(|_| !name.subscript.is_empty());
        element
            .and_then(|it| find(&it))
            .or_else(|| find(&name.key()))
            .or_else(|| find(&name.base).filter(|_| has_other_index))
    }

    /// As [`Self::find`], but `x_i` may also mean each of `x_1` and `x_2`.
    pub fn find_all(&self, name: &Name, clause: usize) -> Vec<usize> {
        let is_numbered = |it: &Field| it.name.strip_prefix(&name.key()).is_some_and(|it| it.parse::<u8>().is_ok());
        self.find(name, clause).map_or_else(|| self.fields.iter().positions(is_numbered).collect(), |it| vec![it])
    }

    pub fn fields_of(&self, line: usize) -> Vec<usize> {
        self.fields.iter().positions(|field| field.line == line).collect()
    }

    /// The fields that a clause brings in, or else those of the last clause before it that has some.
    pub fn fields_near(&self, clause: usize) -> Vec<usize> {
        let nearest = self.fields.iter().map(|field| field.clause).rfind(|it| *it <= clause);
        self.fields.iter().positions(|field| Some(field.clause) == nearest).collect()
    }

    pub fn within(&self, field: usize) -> &[usize] {
        &self.lines[self.fields[field].line].within
    }

    /// The innermost repetition around a field, unless that is the tests.
    pub fn repeat_of(&self, field: usize) -> Option<usize> {
        self.within(field).last().copied().filter(|repeat| !(self.has_tests && *repeat == 0))
    }

    /// Whether a term has one clear value where `field` is read.
    pub fn can_see(&self, field: usize, term: &Term) -> bool {
        let has_place = self.fields[field].length.is_some() || self.repeat_of(field).is_some();
        let is_visible = |other: &usize| *other <= field && self.within(field).starts_with(self.within(*other));
        term.fields.iter().all(is_visible) && (has_place || !term.uses_place)
    }

    /// Tests a condition as soon as all that `terms` names has been read.
    pub fn add_condition(&mut self, terms: &Term, condition: String) -> Option<()> {
        let last = *terms.fields.iter().max().filter(|last| self.can_see(**last, terms))?;
        let field = &mut self.fields[last];
        let conditions =
            if field.is_array() && terms.uses_place { &mut field.each } else { &mut self.lines[field.line].conditions };
        conditions.push(condition);
        Some(())
    }
}
