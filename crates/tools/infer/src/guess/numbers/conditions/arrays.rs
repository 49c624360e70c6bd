//! Conditions on an array of integers.

use std::collections::BTreeSet;

use super::Line;
use super::term::Term;
use crate::guess::formula::{FieldId, Formula};
use crate::guess::order;
use crate::guess::table::Cell;

/// The odds against chance from which an array's length counts as a divisor of its sum.
const ODDS_OF_WHOLE_MEAN: f64 = 40.0;
/// The same, for an array that always starts with 0.
const ODDS_OF_FIRST_ZERO: f64 = 20.0;
/// The same for 1, with which samples like to start.
const ODDS_OF_FIRST_ONE: f64 = 500.0;

impl Line<'_> {
    pub(super) fn on_array(&self, array: FieldId) -> Vec<String> {
        let field = &self.table[array];
        let mut conditions = Vec::from_iter(self.total(array).or_else(|| self.whole_mean(array)));
        if let Some(diagonal) = self.zero_diagonal(array) {
            conditions.push(diagonal);
        } else if field.different_texts().len() > 2 && field.cells.iter().all(|cell| !cell.tokens.is_empty()) {
            conditions.extend(self.fixed_start(array).or_else(|| self.missing_value(array)));
            conditions.extend(self.reached_limit(array));
        }
        conditions
    }

    /// A term such as `max(a)`, from the elements of an array.
    fn of_array(&self, text: &str, array: FieldId, value: impl Fn(&[i128]) -> i128) -> Term {
        Term::new(text, order::lists(&self.table[array]).iter().map(|list| value(list)))
    }

    fn array_sum(&self, array: FieldId) -> Term {
        self.of_array(&format!("sum({})", self.names.of(array)), array, |list| list.iter().sum())
    }

    /// What the sum of an array always equals, or comes near to and never passes.
    fn total(&self, array: FieldId) -> Option<String> {
        let field = &self.table[array];
        if field.different_texts().len() < 2 {
            return None;
        }
        let sum = self.array_sum(array);
        let visible = self.table.visible_integers(field);
        if sum.values.len() >= 2 {
            let constant = Some(sum.as_constant()).filter(|it| it.values[0] == 0 || self.choices().len() >= 4);
            let mut totals = visible.iter().map(|&total| self.term(total)).chain(constant);
            if let Some(equality) = totals.find_map(|total| sum.equals(&total)) {
                return Some(equality);
            }
        }
        let are_amounts = field.integers().all(|value| value >= 0) && field.integers().any(|value| value > 1);
        let is_own_length = |total: FieldId| field.array.is_some_and(|length| length.uses(total));
        let is_near = |limit: &Term| {
            let slack = if let [only] = limit.values[..] { only / 3 } else { 1 };
            (0..=slack).contains(&sum.least_gap_to(limit))
        };
        let limits = visible.iter().filter(|&&limit| are_amounts && !is_own_length(limit));
        limits.map(|&limit| self.term(limit)).find(is_near).map(|limit| sum.at_most(&limit))
    }

    /// That each array can be levelled out.
    fn whole_mean(&self, array: FieldId) -> Option<String> {
        let length = self.table[array].array.filter(|length| matches!(length, Formula::Near(_, 0)))?;
        let lists = order::lists(&self.table[array]);
        let is_whole = |list: &Vec<i128>| list.iter().sum::<i128>().checked_rem(list.len() as i128) == Some(0);
        let uneven = lists.iter().filter(|list| list.windows(3).any(|it| it[0] + it[2] != 2 * it[1]));
        let odds: f64 = uneven.map(|list| list.len() as f64).product();
        let holds = lists.iter().all(is_whole) && odds >= ODDS_OF_WHOLE_MEAN && !order::are_permutations(&lists);
        holds.then(|| format!("{}%{}==0", self.array_sum(array).text, self.names.formula(length)))
    }

    /// As a matrix of distances has.
    fn zero_diagonal(&self, array: FieldId) -> Option<String> {
        let field = &self.table[array];
        let has_zero = |cell: &Cell| cell.integers().nth(cell.row.place - 1) == Some(0);
        let holds = field.repeats == field.array && field.cells.len() >= 3 && field.cells.iter().all(has_zero);
        holds.then(|| format!("{}[i]==0", self.names.of(array)))
    }

    /// `a[1]==0`, as when points run from the start of a road, or `p[1]==1`, as when a walk starts at the root.
    fn fixed_start(&self, array: FieldId) -> Option<String> {
        let lists = order::lists(&self.table[array]);
        let cases: BTreeSet<_> = lists.iter().collect();
        // Against the same values coming first if the arrays were shuffled.
        let odds = |list: &&Vec<i128>| list.len() as f64 / list.iter().filter(|&&it| it == list[0]).count() as f64;
        let odds: f64 = cases.iter().map(odds).product();
        let is_telling = match lists[0][0] {
            0 => self.is_sorted(array) || (cases.len() >= 2 && odds >= ODDS_OF_FIRST_ZERO),
            1 if order::are_permutations(&lists) => cases.len() >= 2,
            1 => cases.len() >= 4 && odds >= ODDS_OF_FIRST_ONE,
            _ => false,
        };
        let first = self.of_array(&format!("{}[1]", self.names.of(array)), array, |list| list[0]);
        first.equals(&first.as_constant()).filter(|_| is_telling)
    }

    /// 0 and -1 stand for a missing value, and a problem about those has at least one.
    fn missing_value(&self, array: FieldId) -> Option<String> {
        let text = format!("min({})", self.names.of(array));
        let least = self.of_array(&text, array, |list| list.iter().copied().fold(list[0], i128::min));
        let is_permutation = order::are_permutations(&order::lists(&self.table[array]));
        let is_telling = self.choices().len() >= 4 && (-1..=0).contains(&least.values[0]) && !is_permutation;
        least.equals(&least.as_constant()).filter(|_| is_telling)
    }

    /// `a[n]==m` or `max(a)==m`.
    fn reached_limit(&self, array: FieldId) -> Option<String> {
        let (name, length) = (self.names.of(array), self.table[array].array?);
        let last =
            self.of_array(&format!("{name}[{}]", self.names.formula(length)), array, |list| list[list.len() - 1]);
        let most = self.of_array(&format!("max({name})"), array, |list| list.iter().copied().fold(list[0], i128::max));
        let cases = self.choices().len();
        let is_road = self.is_sorted(array) && self.fixed_start(array).is_some();
        let limits = self.parameters_before(array).into_iter().filter(|&limit| !length.uses(limit));
        limits.map(|limit| self.term(limit)).find_map(|limit| {
            let at_last = last.equals(&limit).filter(|_| cases >= 3 || is_road);
            at_last.or_else(|| most.equals(&limit).filter(|_| cases >= 4))
        })
    }

    fn is_sorted(&self, array: FieldId) -> bool {
        order::flags(&order::lists(&self.table[array])).contains("sorted")
    }
}
