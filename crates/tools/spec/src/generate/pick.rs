//! Picks one value: the one that the style wants, or the nearest that the later lines and the budgets allow.

use super::estimate::{ANY_PLACE, Estimator, Outlook, Prefix};
use super::plan::{Check, Role, Test};
use super::style::{Position, Values};
use super::{Generator, Goal, Stuck, Written};
use crate::allowed::{Allowed, Span};
use crate::expr::{Expr, Op};
use crate::primes;
use crate::syntax::{FieldId, Key, Repeat};

/// How many spans one search may look at.
const MAX_PROBES: usize = 600;

/// The least that a repetition's rounds, and all that follows them, take from a budget.
pub struct Need {
    pub each_round: Option<i128>,
    /// What the lines after it need, and the rounds around it.
    outside: i128,
    /// What was reserved before it began.
    outer: i128,
}

/// What a field is supposed to be, to see what follows from it.
#[derive(Clone, Copy)]
pub enum Suppose<'a> {
    Field(Outlook),
    /// The list with this outlook has this start, and its next element is in the span.
    Element(Outlook, &'a Prefix, Span),
    /// It is what the state has.
    Bound,
}

impl<'a> Generator<'a> {
    pub(super) fn single(&mut self, id: FieldId, position: Position) -> Written<'a> {
        let mut allowed = std::mem::take(&mut self.allowed);
        let value = self.single_value(id, position, &mut allowed);
        self.allowed = allowed;
        self.state.bind_number(self.syntax[id].slot, value?);
        Ok(())
    }

    fn single_value(&mut self, id: FieldId, position: Position, allowed: &mut Allowed) -> Result<i128, Stuck<'a>> {
        let no_value = self.plan.no_value(id);
        allowed.fill(&self.syntax[id].domain, &self.state, position.place).map_err(|_| no_value)?;
        let excluded = self.narrow_by_relations(id, allowed);
        let hull = allowed.hull().ok_or(no_value)?;
        let mut wanted = self.wanted_value(id, allowed, position);
        let is_prime = self.syntax[id].prime;
        if is_prime {
            wanted = primes::near(wanted, allowed).ok_or(no_value)?;
        }
        let key = self.key_to_keep(id).map(|key| (key.number, self.state.key_with(key, wanted)));
        if let Some((number, tuple)) = key {
            let free = |from| self.taken[number].free(tuple.ending_in(from), allowed).ok_or(no_value);
            wanted = free(wanted)?;
            if Some(wanted) == excluded {
                wanted = free(wanted.saturating_add(1))?;
            }
        }
        if self.plan.fields[id.0].checks.is_empty() && Some(wanted) != excluded && !is_prime {
            return Ok(wanted);
        }
        // Among many lines, a search would walk through long runs of used values. Another draw is quicker.
        let key = key.filter(|_| !self.is_full_size());
        self.nearest(id, wanted, hull, |this, span| {
            let is_taken =
                |value| key.is_some_and(|(number, tuple)| this.taken[number].contains(tuple.ending_in(value)));
            let is_ruled_out =
                |value| Some(value) == excluded || is_taken(value) || is_prime && !primes::is_prime(value);
            if !allowed.overlaps(span) || span.low == span.high && is_ruled_out(span.low) {
                return Err(no_value);
            }
            this.foresee(id, position, Suppose::Field(Outlook::single(span)))
        })
    }

    /// The key whose earlier rounds this field avoids, by moving to the next free value.
    ///
    /// For a key of several fields, a small input draws the whole line again, which varies all of them.
    pub(super) fn key_to_keep(&self, id: FieldId) -> Option<&'a Key> {
        let key = self.plan.fields[id.0].ends_key.as_ref();
        key.filter(|key| key.slots.len() == 1 || self.is_full_size())
    }

    /// Keeps the values that fit the fields before and after it in `a<b<c`. Returns the one that `!=` rules out.
    fn narrow_by_relations(&self, id: FieldId, allowed: &mut Allowed) -> Option<i128> {
        let plan = &self.plan.fields[id.0];
        if plan.room_above + plan.room_below > 0 {
            let ranks = Span::new(plan.room_below, allowed.count() - 1 - plan.room_above);
            allowed.narrow(if ranks.is_empty() { Span::new(1, 0) } else { allowed.of_ranks(ranks) });
        }
        let relation = self.syntax[id].relation?;
        let previous = self.state.number(self.syntax[FieldId(id.0 - 1)].slot).ok()?;
        allowed.narrow(Span::after(previous, relation));
        (relation == Op::NotEqual).then_some(previous)
    }

    /// `allowed` must not be empty.
    #[inline]
    pub(super) fn wanted_value(&mut self, id: FieldId, allowed: &Allowed, position: Position) -> i128 {
        let field = &self.syntax[id];
        if field.is_letters() {
            return allowed.nth(self.wanted_in(id, Span::new(0, allowed.count() - 1), position));
        }
        let is_at_limit =
            matches!(self.goal, Goal::FullSize(shape, _) if shape.is_at_limit(self.plan.fields[id.0].role));
        let span = match (allowed.spans(), self.style.fields[id.0].values) {
            ([span], _) => *span,
            ([.., highest], _) if is_at_limit && self.retries == 0 => *highest,
            ([.., highest], Values::High(0)) if self.retries == 0 => *highest,
            ([lowest, ..], Values::Low(0)) if self.retries == 0 => *lowest,
            (spans, _) => self.random.choose(spans),
        };
        self.wanted_in(id, span, position)
    }

    #[inline]
    pub(super) fn wanted_in(&mut self, id: FieldId, span: Span, position: Position) -> i128 {
        match self.is_drawn_as_size(id) {
            true => self.wanted_size(id, span),
            false => self.style.draw(id, span, position, self.retries, &mut self.random),
        }
    }

    #[inline(always)]
    pub(super) fn is_drawn_as_size(&self, id: FieldId) -> bool {
        let role = self.plan.fields[id.0].role;
        let is_size = match self.goal {
            Goal::Small(_) => role == Role::Size || role == Role::Bound && !self.style.fields[id.0].values.is_large(),
            Goal::FullSize(shape, _) => shape.is_at_limit(role),
        };
        is_size && !self.syntax[id].is_letters()
    }

    /// The value of a field that gives a size, or the length of a word.
    pub(super) fn wanted_size(&mut self, id: FieldId, span: Span) -> i128 {
        let is_test_count = id.0 == 0 && self.syntax.tests().is_some();
        let span = Span::new(span.low, span.nearest(self.caps[id.0]));
        match self.goal {
            Goal::Small(small) if is_test_count => span.nearest((small.tests >> self.retries.min(31)).max(1).into()),
            Goal::Small(_) => self.style.small_size(span, self.retries, &mut self.random),
            Goal::FullSize(shape, _) => shape.size(id, span, self.retries, &mut self.random),
        }
    }

    /// Whether the field's checks can still pass.
    pub(super) fn foresee(&mut self, id: FieldId, position: Position, suppose: Suppose) -> Written<'a> {
        let plan = &self.plan.fields[id.0];
        if plan.checks.is_empty() {
            return Ok(());
        }
        self.steps += plan.checks.len() + (plan.foreseen.last().unwrap_or(&id).0 + 1 - id.0) / 4;
        let (first_unknown, started) = match suppose {
            Suppose::Field(_) => (id, None),
            Suppose::Element(_, prefix, next) => (id, Some((prefix, next))),
            Suppose::Bound => (FieldId(id.0 + 1), None),
        };
        if let Suppose::Field(outlook) | Suppose::Element(outlook, ..) = suppose {
            self.outlooks[id.0] = outlook;
        }
        self.update_outlooks(first_unknown, plan.foreseen.iter().copied());
        let passes = |check: &&Check| {
            let estimator = Estimator { started, ..self.estimator(first_unknown) };
            match &check.test {
                Test::Holds(condition) => {
                    Estimator { place: Span::only(position.place), ..estimator }.may_hold(condition)
                }
                // The element before it may have asked something of this one.
                Test::Each(condition) => started.is_none_or(|(prefix, _)| {
                    let place = prefix.values.len() as i128 + 1;
                    let holds_at = |place| Estimator { place: Span::only(place), ..estimator }.may_hold(condition);
                    holds_at(place) && (place == 1 || holds_at(place - 1))
                }),
                Test::Fits { budget, cost } => {
                    estimator.span(cost).low <= self.left_of(*budget, &estimator).saturating_sub(self.reserved[*budget])
                }
            }
        };
        match plan.checks.iter().find(|check| !passes(check)) {
            Some(check) => Err(Stuck::Unmet(check.line, &check.demand)),
            None => Ok(()),
        }
    }

    /// A value in `hull` that is `possible`: `wanted`, or else the nearest below it, or else the nearest above it.
    ///
    /// `possible` may wrongly allow a span, but not a single value.
    pub(super) fn nearest(
        &mut self,
        id: FieldId,
        wanted: i128,
        hull: Span,
        mut possible: impl FnMut(&mut Self, Span) -> Written<'a>,
    ) -> Result<i128, Stuck<'a>> {
        // Round after round, a budget or a condition tends to leave the same value, and two probes confirm it.
        if let Some(last) = self.last_found[id.0].take().filter(|last| hull.contains(*last) && *last != wanted) {
            let preferred = if last < wanted { Span::new(last + 1, wanted) } else { Span::new(hull.low, last - 1) };
            if possible(self, preferred).is_err() && possible(self, Span::only(last)).is_ok() {
                self.last_found[id.0] = Some(last);
                return Ok(last);
            }
        }
        let Err(stuck) = possible(self, Span::only(wanted)) else { return Ok(wanted) };
        let below = (wanted > hull.low).then(|| (wanted - 1, hull.low));
        let above = (wanted < hull.high).then(|| (wanted + 1, hull.high));
        let mut possible = |near: i128, far: i128| possible(self, Span::new(near.min(far), near.max(far))).is_ok();
        let found = [below, above].into_iter().flatten().find_map(|(near, far)| search(near, far, &mut possible));
        self.last_found[id.0] = found.filter(|found| found.abs_diff(wanted) > 1);
        found.ok_or(stuck)
    }

    /// For each budget.
    pub(super) fn needs(&mut self, repeat: &Repeat) -> Vec<Need> {
        let first_unknown = FieldId(repeat.fields.start);
        let horizon = self.plan.costs[repeat.number].iter().map(|cost| cost.horizon).max().unwrap_or(0);
        self.update_outlooks(first_unknown, (first_unknown.0..horizon).map(FieldId));
        let estimator = self.estimator(first_unknown);
        let least = |cost: &Option<_>| cost.as_ref().map(|cost| estimator.span(cost).low);
        let needs = self.plan.costs[repeat.number].iter().zip(&self.reserved).map(|(cost, &outer)| {
            let outside = outer.saturating_add(least(&cost.after).unwrap_or(0));
            Need { each_round: least(&cost.each_round), outside, outer }
        });
        needs.collect()
    }

    /// Keeps back from this round what the later ones need, or their even share.
    pub(super) fn reserve(&mut self, needs: &[Need], position: Position) {
        let later_rounds = position.count - position.place;
        for (budget, need) in needs.iter().enumerate() {
            self.reserved[budget] = need.outside;
            let Some(least) = need.each_round else { continue };
            let mut later = least.saturating_mul(later_rounds);
            if self.style.shares_evenly && self.retries < 8 {
                let left = self.left_of(budget, &self.estimator(FieldId(0))).saturating_sub(need.outside);
                let share = left.checked_div(later_rounds + 1).unwrap_or(left);
                later = later.max(left.saturating_sub(share.max(least)));
            }
            self.reserved[budget] = need.outside.saturating_add(later);
        }
    }

    /// Once the repetition has ended.
    pub(super) fn release(&mut self, needs: &[Need]) {
        for (reserved, need) in self.reserved.iter_mut().zip(needs) {
            *reserved = need.outer;
        }
    }

    #[inline(always)]
    fn left_of(&self, budget: usize, estimator: &Estimator) -> i128 {
        let limit = match &self.syntax.budgets[budget].limit {
            Expr::Number(limit) => *limit,
            limit => limit.value(&self.state, 0).unwrap_or_else(|_| estimator.span(limit).high),
        };
        limit.saturating_sub(self.state.spent[budget])
    }

    fn update_outlooks(&mut self, first_unknown: FieldId, fields: impl Iterator<Item = FieldId>) {
        for later in fields {
            self.outlooks[later.0] = self.estimator(first_unknown).outlook(self.syntax, later);
        }
    }

    fn estimator(&self, first_unknown: FieldId) -> Estimator<'_> {
        Estimator { state: &self.state, first_unknown, outlooks: &self.outlooks, place: ANY_PLACE, started: None }
    }
}

/// The first possible value on the way from `near` to `far`, found by halving.
fn search(near: i128, far: i128, possible: &mut impl FnMut(i128, i128) -> bool) -> Option<i128> {
    // The answer is usually at one end: next to the wanted value for a parity, and at the limit for `l==0`.
    let step = if far > near { 1 } else { -1 };
    if possible(near, near) {
        return Some(near);
    }
    if near == far {
        return None;
    }
    let mut pending = vec![(far, far), (near, far - step)];
    for _ in 0..MAX_PROBES {
        let (near, far) = pending.pop()?;
        if possible(near, far) {
            if near == far {
                return Some(near);
            }
            let middle = near + step * ((near.abs_diff(far) - 1) / 2) as i128;
            pending.extend([(middle + step, far), (near, middle)]);
        }
    }
    possible(far, far).then_some(far)
}
