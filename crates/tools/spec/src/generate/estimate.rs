//! Interval arithmetic: what an expression may come to, while some of its fields are still to be drawn.

use std::collections::BTreeMap;

use crate::allowed::Span;
use crate::expr::{Expr, Name, Op, Summary};
use crate::list::List;
use crate::state::State;
use crate::syntax::{FieldId, Length, Syntax};

const TRUE: Span = Span::only(1);
const FALSE: Span = Span::only(0);
const EITHER: Span = Span::new(0, 1);
pub const ANY_PLACE: Span = Span::new(1, i128::MAX);

/// What a field that is still to be drawn may be.
#[derive(Debug, Clone, Copy)]
pub struct Outlook {
    pub length: Span,
    pub value: Span,
    /// What is known of its sum beyond what its length and its values show.
    pub sum: Span,
}

/// The start of a list that is being drawn.
#[derive(Default)]
pub struct Prefix {
    pub values: List,
    sum: i128,
    hull: Option<Span>,
    /// How often it has each value, if some check asks.
    counts: Option<BTreeMap<i128, i128>>,
}

#[derive(Clone, Copy)]
pub struct Estimator<'a> {
    pub state: &'a State,
    /// This field and the later ones have only their outlooks.
    pub first_unknown: FieldId,
    pub outlooks: &'a [Outlook],
    pub place: Span,
    /// If `first_unknown` is a list that has been started: its start, and what its next element may be.
    pub started: Option<(&'a Prefix, Span)>,
}

impl Outlook {
    pub const UNKNOWN: Self = Self { length: Span::new(0, i128::MAX), value: Span::ALL, sum: Span::ALL };

    pub fn single(value: Span) -> Self {
        Self { length: Span::only(1), value, sum: Span::ALL }
    }
}

impl Prefix {
    pub fn new(is_counted: bool) -> Self {
        Self { counts: is_counted.then(BTreeMap::new), ..Self::default() }
    }

    pub fn push(&mut self, value: i128) {
        self.values.push(value);
        if let Some(counts) = &mut self.counts {
            *counts.entry(value).or_default() += 1;
        }
        self.sum = self.sum.saturating_add(value);
        self.hull = Some(self.hull.map_or(Span::only(value), |hull| hull.hull(Span::only(value))));
    }
}

impl Estimator<'_> {
    pub fn may_hold(&self, condition: &Expr) -> bool {
        self.span(condition) != FALSE
    }

    pub fn must_hold(&self, condition: &Expr) -> bool {
        !self.span(condition).contains(0)
    }

    pub fn outlook(&self, syntax: &Syntax, id: FieldId) -> Outlook {
        let field = &syntax[id];
        let anywhere = Self { place: ANY_PLACE, ..*self };
        // An empty range has no value at all, so any span will do for it.
        let between = |low: &Expr, high: &Expr| {
            let low = anywhere.span(low).low;
            Span::new(low, anywhere.span(high).high.max(low))
        };
        let length = match &field.length {
            Length::Single => Span::only(1),
            Length::Exactly(length) => anywhere.span(length),
            Length::Between(least, most) => between(least, most),
        };
        let length = Span::new(length.low.max(0), length.high.max(0));
        let value = field.domain.ranges.iter().map(|(low, high)| between(low, high)).reduce(Span::hull);
        let value = value.unwrap_or(Span::ALL);
        let mut sum = Span::ALL;
        if field.distinct && value.low >= 0 {
            // At the least, the values are the lowest ones in a row.
            let steps = length.low.saturating_mul(length.low - 1) / 2;
            sum.low = length.low.saturating_mul(value.low).saturating_add(steps);
        }
        Outlook { length, value, sum }
    }

    #[inline(always)]
    pub fn span(&self, expr: &Expr) -> Span {
        match expr {
            Expr::Number(number) => Span::only(*number),
            Expr::Field(name) if self.is_known(name) => self.state.number(name.slot).map_or(Span::ALL, Span::only),
            Expr::Field(name) => self.outlooks[name.field.0].value,
            _ => self.compound_span(expr),
        }
    }

    fn compound_span(&self, expr: &Expr) -> Span {
        match expr {
            Expr::Number(_) | Expr::Field(_) => self.span(expr),
            Expr::Place => self.place,
            Expr::Element(name, index) => self.element(name, self.span(index)),
            Expr::Summary(summary, name) => self.summary(name, *summary),
            Expr::Count(name, value) => self.count(name, self.span(value)),
            Expr::Abs(inner) => {
                let span = self.span(inner);
                let high = span.low.saturating_abs().max(span.high.saturating_abs());
                Span::new(span.nearest(0).saturating_abs(), high)
            }
            Expr::Binary(op, left, right) => apply(*op, self.span(left), self.span(right)),
        }
    }

    fn is_known(&self, name: &Name) -> bool {
        name.field < self.first_unknown
    }

    fn started(&self, name: &Name) -> Option<(&Prefix, Span)> {
        self.started.filter(|_| name.field == self.first_unknown)
    }

    #[inline(never)]
    fn element(&self, name: &Name, index: Span) -> Span {
        let index = (index.low == index.high).then_some(index.low);
        if self.is_known(name) {
            return index.and_then(|index| self.state.element(name.slot, index).ok()).map_or(Span::ALL, Span::only);
        }
        match (self.started(name), index) {
            (_, Some(index)) if !(1..=self.outlooks[name.field.0].length.high).contains(&index) => Span::ALL,
            (Some((prefix, next)), Some(index)) if index == prefix.values.len() as i128 + 1 => next,
            (Some((prefix, _)), Some(index)) if (1..=prefix.values.len() as i128).contains(&index) => {
                Span::only(prefix.values.at(index as usize - 1))
            }
            _ => self.outlooks[name.field.0].value,
        }
    }

    #[inline(never)]
    fn count(&self, name: &Name, wanted: Span) -> Span {
        let length = self.summary(name, Summary::Len);
        let unknown = Span::new(0, length.high);
        if wanted.low != wanted.high {
            return unknown;
        }
        if self.is_known(name) {
            return self.state.count(name.slot, wanted.low).map_or(unknown, Span::only);
        }
        let among = |elements, values| apply(Op::Multiply, elements, apply(Op::Equal, values, wanted));
        let value = self.outlooks[name.field.0].value;
        match self.started(name) {
            Some((Prefix { values, counts: Some(counts), .. }, next)) => {
                let so_far = Span::only(counts.get(&wanted.low).copied().unwrap_or(0));
                let later = among(Span::only(length.low - values.len() as i128 - 1), value);
                apply(Op::Add, so_far, apply(Op::Add, among(Span::only(1), next), later))
            }
            Some(_) => unknown,
            None => among(length, value),
        }
    }

    #[inline(never)]
    fn summary(&self, name: &Name, summary: Summary) -> Span {
        if self.is_known(name) {
            return self.state.summary(name.slot, summary).map_or(Span::ALL, Span::only);
        }
        let Outlook { length, value, sum } = self.outlooks[name.field.0];
        let Some((prefix, next)) = self.started(name) else {
            return match summary {
                Summary::Len => length,
                Summary::Sum => {
                    let product = apply(Op::Multiply, length, value);
                    Span::new(sum.nearest(product.low), sum.nearest(product.high))
                }
                Summary::Min | Summary::Max => value,
            };
        };
        let later = length.low - prefix.values.len() as i128 - 1;
        let extreme = |op, of_prefix: Option<i128>| {
            let so_far = of_prefix.map_or(next, |extreme| apply(op, next, Span::only(extreme)));
            if later == 0 { so_far } else { apply(op, so_far, value) }
        };
        match summary {
            Summary::Len => length,
            Summary::Sum => {
                let so_far = apply(Op::Add, Span::only(prefix.sum), next);
                apply(Op::Add, so_far, apply(Op::Multiply, Span::only(later), value))
            }
            Summary::Min => extreme(Op::Min, prefix.hull.map(|hull| hull.low)),
            Summary::Max => extreme(Op::Max, prefix.hull.map(|hull| hull.high)),
        }
    }
}

/// A span that holds `a op b` for every `a` in `left` and `b` in `right`.
#[inline(always)]
fn apply(op: Op, left: Span, right: Span) -> Span {
    if left.low == left.high
        && right.low == right.high
        && let Ok(value) = op.apply(left.low, right.low)
    {
        return Span::only(value);
    }
    apply_to_ends(op, left, right)
}

fn apply_to_ends(op: Op, left: Span, right: Span) -> Span {
    let corners = |combine: fn(i128, i128) -> i128| {
        let with = |end| Span::only(combine(end, right.low)).hull(Span::only(combine(end, right.high)));
        with(left.low).hull(with(left.high))
    };
    let truth = |always: bool, never: bool| match (always, never) {
        (true, _) => TRUE,
        (_, true) => FALSE,
        _ => EITHER,
    };
    match op {
        Op::Add => Span::new(left.low.saturating_add(right.low), left.high.saturating_add(right.high)),
        Op::Subtract => Span::new(left.low.saturating_sub(right.high), left.high.saturating_sub(right.low)),
        Op::Multiply => corners(i128::saturating_mul),
        Op::Divide if !right.contains(0) => corners(|left, right| left.checked_div(right).unwrap_or(i128::MAX)),
        Op::Remainder if left.low >= 0 && right.low > 0 => remainder(left, right),
        Op::Power if left.low >= 1 && right.low >= 0 => {
            corners(|base, power| base.saturating_pow(power.min(128) as u32))
        }
        Op::Divide | Op::Remainder | Op::Power => Span::ALL,
        Op::Min => Span::new(left.low.min(right.low), left.high.min(right.high)),
        Op::Max => Span::new(left.low.max(right.low), left.high.max(right.high)),
        Op::Equal => truth(false, left.within(right).is_empty()),
        Op::NotEqual => truth(left.within(right).is_empty(), false),
        Op::Less => truth(left.high < right.low, left.low >= right.high),
        Op::AtMost => truth(left.high <= right.low, left.low > right.high),
        Op::Greater => apply_to_ends(Op::Less, right, left),
        Op::AtLeast => apply_to_ends(Op::AtMost, right, left),
        Op::And => truth(!left.contains(0) && !right.contains(0), left == FALSE || right == FALSE),
        Op::Or => truth(!left.contains(0) || !right.contains(0), left == FALSE && right == FALSE),
    }
}

/// Of positive numbers. It is narrow when the quotient is the same throughout, so a search finds multiples quickly.
fn remainder(left: Span, right: Span) -> Span {
    if let Some(quotient) = left.low.checked_div(right.high)
        && Some(quotient) == left.high.checked_div(right.low)
    {
        return Span::new(left.low - quotient * right.high, left.high - quotient * right.low);
    }
    Span::new(0, left.high.min(right.high - 1))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    #[test]
    fn a_span_holds_every_exact_result() {
        use Op::*;
        let arithmetic = [Add, Subtract, Multiply, Divide, Remainder, Power, Min, Max];
        let logic = [Equal, NotEqual, Less, AtMost, Greater, AtLeast, And, Or];
        let mut random = Random::new(1);
        for op in arithmetic.into_iter().chain(logic) {
            for _ in 0..3000 {
                let [left, right] = [(); 2].map(|()| {
                    let low = random.inside(Span::new(-6, 20));
                    Span::new(low, low + random.inside(Span::new(0, 4)))
                });
                if let Ok(exact) = op.apply(random.inside(left), random.inside(right)) {
                    assert!(apply(op, left, right).contains(exact), "{left:?} {op:?} {right:?} lacks {exact}");
                }
            }
        }
    }
}
