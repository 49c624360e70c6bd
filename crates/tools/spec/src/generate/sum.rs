//! Scales a full-size list to a sum that its conditions and budgets allow.
//!
//! Moving one element after another to the nearest that works would spend the whole sum on the first few.

use super::Generator;
use super::estimate::Outlook;
use super::pick::Suppose;
use super::style::Position;
use crate::allowed::Span;
use crate::list::List;
use crate::syntax::FieldId;

/// What the elements of a list may be.
pub struct Limits {
    /// For each element, or just one for all of them.
    pub spans: Vec<Span>,
    /// What will be added to the sum of the values, to give that of the field.
    pub added: i128,
}

impl Generator<'_> {
    pub(super) fn scales_to_sum(&self, id: FieldId) -> bool {
        self.plan.fields[id.0].is_summed && self.is_full_size() && self.style.shares_evenly
    }

    /// The values with the nearest sum that can work. `None` if they have it already, or if none is found.
    pub(super) fn scaled(&mut self, id: FieldId, position: Position, values: &List, limits: &Limits) -> Option<List> {
        let spans = || limits.spans.iter().cycle().take(values.len());
        let least = spans().try_fold(limits.added, |sum, span| sum.checked_add(span.low))?;
        let most = spans().try_fold(limits.added, |sum, span| sum.checked_add(span.high))?;
        // The distances below add up to no more than this.
        most.checked_sub(least)?;
        let drawn = values.sum()?.checked_add(limits.added)?;

        let outlook = Outlook { length: Span::only(values.len() as i128), ..self.plan.outlooks[id.0] };
        let sum = self.nearest(id, drawn, Span::new(least, most), |this, sum| {
            this.foresee(id, position, Suppose::Field(Outlook { sum, ..outlook }))
        });
        let sum = sum.ok().filter(|sum| *sum != drawn)?;

        // Each value moves towards one of its limits, by the same part of its distance from it.
        let widest = limits.spans.iter().map(|span| span.count()).max()?;
        let pairs = values.iter().zip(spans());
        let mut scaled: List = if sum < drawn {
            let mut scale = Scale::new(drawn - least, sum - least, widest);
            pairs.map(|(value, span)| span.low + scale.next(value - span.low)).collect()
        } else {
            let mut scale = Scale::new(most - drawn, most - sum, widest);
            pairs.map(|(value, span)| span.high - scale.next(span.high - value)).collect()
        };
        // Rounding leaves two values where there was one. They are nearer to equal in two runs than in turn.
        if limits.spans.len() == 1 && values.iter().all(|value| value == values.at(0)) {
            scaled.sort();
        }
        Some(scaled)
    }
}

/// Shrinks distances in proportion, so that they add up to exactly a new total.
struct Scale {
    old_left: i128,
    new_left: i128,
    numerator: u128,
    denominator: u128,
    /// What rounding has left over so far.
    carry: u128,
}

impl Scale {
    /// `new_total` is below `old_total`, and no distance is over `widest`.
    fn new(old_total: i128, new_total: i128, widest: i128) -> Self {
        // The ratio is exact, unless a product would overflow.
        let bits = |number: i128| i128::BITS - number.leading_zeros();
        let shift = (bits(widest) + bits(new_total)).saturating_sub(127);
        let numerator = new_total as u128 >> shift;
        let denominator = (old_total as u128 >> shift).max(1);
        Self { old_left: old_total, new_left: new_total, numerator, denominator, carry: 0 }
    }

    /// From 0 to `distance`.
    fn next(&mut self, distance: i128) -> i128 {
        let product = distance as u128 * self.numerator + self.carry;
        self.carry = product % self.denominator;
        self.old_left -= distance;
        let possible = Span::new(self.new_left - self.old_left, self.new_left).within(Span::new(0, distance));
        let scaled = possible.nearest((product / self.denominator) as i128);
        self.new_left -= scaled;
        scaled
    }
}
