//! Conditions on the single integers of a line.

use std::collections::BTreeSet;

use super::Line;
use super::term::Term;
use crate::guess::formula::FieldId;
use crate::guess::table::Role;

/// The odds against chance from which a sum of single fields counts as fixed. A line has many such sums to try.
const ODDS_OF_FIXED_SUM: f64 = 100.0;
/// The same, for one number that always divides another.
const ODDS_OF_DIVISOR: f64 = 24.0;
/// A sum meets a small limit by chance. So the limits that it meets must add up to this.
const LEAST_REACHED: i128 = 12;
/// The most neighbours that are summed.
const LONGEST_RUN: usize = 3;

impl Line<'_> {
    pub(super) fn on_singles(&self) -> Vec<String> {
        let mut conditions: Vec<_> =
            self.singles.iter().filter_map(|&field| self.thirds(field).or_else(|| self.parity(field))).collect();
        conditions.extend(self.fixed_sum().or_else(|| self.limited_sum()).or_else(|| self.even_sum()));
        conditions.extend(self.divisor());
        conditions.extend(self.not_all_zero().or_else(|| self.different_points()));
        conditions
    }

    fn sum(&self, fields: &[FieldId]) -> Term {
        Term::sum(fields.iter().map(|&field| self.term(field)))
    }

    /// Each few neighbours among the single integers, longest first, with those that follow them.
    fn runs(&self) -> impl Iterator<Item = (&[FieldId], &[FieldId])> {
        let tails = || (0..self.singles.len()).map(|at| &self.singles[at..]);
        (2..=LONGEST_RUN).rev().flat_map(move |length| tails().filter_map(move |tail| tail.split_at_checked(length)))
    }

    fn parity(&self, id: FieldId) -> Option<String> {
        let field = &self.table[id];
        let different = field.different_texts().len();
        let evens = field.integers().filter(|value| value % 2 == 0).count();
        // Numbers that end in 0 were chosen to be round.
        let is_round = field.integers().filter(|value| value % 10 != 0).count() < 2 && field.role == Role::Value;
        let is_often_shown = field.is_parameter() && different >= 3 && field.cells.len() >= 6;
        let is_surely_odd = is_often_shown || different >= if field.is_parameter() { 4 } else { 6 };
        // An even size is the commonest such rule.
        let is_even_size = field.is_size() && !field.counts_queries() && different >= 2 && evens >= 3;
        let is_surely_even = is_surely_odd || is_even_size;
        let test = match evens {
            0 if is_surely_odd => "!=0",
            _ if is_surely_even && !is_round && evens == field.cells.len() => "==0",
            _ => return None,
        };
        Some(format!("{}%2{test}", self.names.of(id)))
    }

    /// A size that is split in three.
    fn thirds(&self, id: FieldId) -> Option<String> {
        let field = &self.table[id];
        let is_telling = field.is_size() && field.is_parameter() && field.cells.len() >= 4 && self.all_vary(&[id]);
        (is_telling && field.integers().all(|value| value % 3 == 0)).then(|| format!("{}%3==0", self.names.of(id)))
    }

    /// `x+y==100`, `a+b==n` or `a+b==c+d`.
    fn fixed_sum(&self) -> Option<String> {
        let choices = self.choices();
        let has_odds = |choices: &[f64]| choices.iter().product::<f64>() >= ODDS_OF_FIXED_SUM;
        self.runs().filter(|(run, _)| has_odds(&choices) && self.all_vary(run)).find_map(|(run, after)| {
            let sum = self.sum(run);
            let earlier = self.table.visible_integers(&self.table[run[0]]).into_iter().map(|other| self.term(other));
            let later = (1..=after.len().min(LONGEST_RUN)).map(|length| self.sum(&after[..length]));
            // One occurrence only tells what the constant is.
            let constant = has_odds(&choices[1..]).then(|| sum.as_constant());
            earlier.chain(later).chain(constant).find_map(|total| sum.equals(&total))
        })
    }

    /// `x+y<=n` or `a+b>=n`, if the samples reach that limit.
    fn limited_sum(&self) -> Option<String> {
        let cases = self.choices().len();
        let are_amounts = |run: &[FieldId]| run.iter().all(|&field| self.table[field].integers().all(|it| it >= 0));
        let mut runs =
            self.runs().map(|(run, _)| run).filter(|run| cases >= 2 && are_amounts(run) && self.all_vary(run));
        runs.find_map(|run| {
            let sum = self.sum(run);
            let may_be_least = cases >= 3 && run.len() == 2 && self.first.is_parameter();
            let mut limits = self.parameters_before(run[0]).into_iter().filter(|&it| !self.table[it].counts_queries());
            limits.find_map(|limit| {
                let is_value = self.table[limit].role == Role::Value;
                let limit = self.term(limit);
                if sum.least_gap_to(&limit) == 0 && sum.meetings(&limit).sum::<i128>() >= LEAST_REACHED {
                    return Some(sum.at_most(&limit));
                }
                (may_be_least && is_value && limit.least_gap_to(&sum) == 0).then(|| limit.at_most(&sum))
            })
        })
    }

    /// As for the black cells of a chessboard.
    fn even_sum(&self) -> Option<String> {
        let has_odd = |field: &FieldId| self.table[*field].integers().any(|value| value % 2 != 0);
        let is_telling = self.choices().len() >= 7 && self.singles.len() >= 2 && self.singles.iter().all(has_odd);
        let sum = is_telling.then(|| self.sum(&self.singles))?;
        sum.values.iter().all(|value| value % 2 == 0).then(|| format!("({})%2==0", sum.text))
    }

    fn all_vary(&self, fields: &[FieldId]) -> bool {
        fields.iter().all(|&field| self.table[field].different_texts().len() > 1)
    }

    /// `n%k==0`.
    fn divisor(&self) -> Option<String> {
        if self.first.is_repeated() {
            return None;
        }
        let mut pairs = self.singles.iter().flat_map(|&n| self.singles.iter().map(move |&k| (n, k)));
        pairs.find_map(|(n, k)| {
            let (n, k) = (self.term(n), self.term(k));
            let cases: BTreeSet<_> = n.values.iter().zip(&k.values).collect();
            let divides = cases.iter().all(|&(&n, &k)| n > 0 && k > 0 && n % k == 0);
            // Round numbers divide each other anyway.
            let telling = cases.iter().filter(|&&(n, k)| n != k && n % 100 != 0);
            let odds: f64 = telling.map(|&(_, &k)| k.min(5) as f64).product();
            (divides && odds >= ODDS_OF_DIVISOR).then(|| format!("{}%{}==0", n.text, k.text))
        })
    }

    /// For two or three numbers that may each be 0, but never all are.
    fn not_all_zero(&self) -> Option<String> {
        let may_be_zero = |&field: &FieldId| self.table[field].integers().min() == Some(0);
        let is_telling = (2..=3).contains(&self.singles.len()) && self.singles.iter().all(may_be_zero);
        let sum = is_telling.then(|| self.sum(&self.singles))?;
        (!sum.values.contains(&0)).then(|| format!("{}>0", sum.text))
    }

    /// For `x1 y1 x2 y2`, as the ends of a segment are.
    fn different_points(&self) -> Option<String> {
        let &[x1, y1, x2, y2] = &self.singles[..] else { return None };
        if self.singles.iter().any(|&field| self.table[field].role != Role::Value) {
            return None;
        }
        let [x1, y1, x2, y2] = [x1, y1, x2, y2].map(|field| self.term(field));
        let shares = |at: usize| [(&x1, &x2), (&y1, &y2)].iter().filter(|(a, b)| a.values[at] == b.values[at]).count();
        // Points that never share a coordinate may as well be four unrelated numbers.
        let most_shared = (0..x1.values.len()).map(shares).max()?;
        (most_shared == 1).then(|| format!("({}!={} || {}!={})", x1.text, x2.text, y1.text, y2.text))
    }
}
