//! Draws an array or a word.

use super::estimate::{Outlook, Prefix};
use super::pick::Suppose;
use super::style::{Order, Position, Values};
use super::sum::Limits;
use super::{Generator, Stuck, Written};
use crate::allowed::{Allowed, Span};
use crate::expr::Expr;
use crate::fingerprint::Tuple;
use crate::list::List;
use crate::read::broken_property;
use crate::syntax::{FieldId, Length};
use crate::taken::Taken;
use crate::{primes, token};

impl<'a> Generator<'a> {
    pub(super) fn list(&mut self, id: FieldId, position: Position) -> Written<'a> {
        let field = &self.syntax[id];
        let length = self.length(id, position)?;
        self.check_room(length, field.line)?;
        let mut allowed = std::mem::take(&mut self.allowed);
        let values = self.draw_list(id, position, length, &mut allowed)?;
        self.steps += values.len();
        let may_be_in_a_gap = self.scales_to_sum(id) && field.domain.ranges.len() > 1;
        let may_be_broken = may_be_in_a_gap
            || field.varies_by_place && (field.sorted || field.distinct)
            || field.each.is_some()
            || field.prime;
        self.state.suppose_list(field.slot, values);
        if may_be_broken || self.foresee(id, position, Suppose::Bound).is_err() {
            let repaired = self.repair(id, position, &mut allowed)?;
            if broken_property(field, &repaired).is_some() {
                return Err(self.plan.no_value(id));
            }
            if !self.spread_out(id, position, &repaired) {
                self.state.suppose_list(field.slot, repaired);
                self.foresee(id, position, Suppose::Bound)?;
            }
        }
        self.state.confirm_list(field.slot);
        self.allowed = allowed;
        Ok(())
    }

    /// A repair for `count(s,'S')==1` leaves the `S` at one end. Returns whether a shuffle of the list does as well.
    fn spread_out(&mut self, id: FieldId, position: Position, repaired: &List) -> bool {
        let field = &self.syntax[id];
        let has_order = field.sorted || field.balanced || field.varies_by_place || field.each.is_some();
        if !self.plan.fields[id.0].is_counted || has_order || self.order(id) != Order::AsDrawn {
            return false;
        }
        let mut shuffled = repaired.clone();
        shuffled.shuffle(&mut self.random);
        self.state.suppose_list(field.slot, shuffled);
        self.foresee(id, position, Suppose::Bound).is_ok()
    }

    fn length(&mut self, id: FieldId, position: Position) -> Result<i128, Stuck<'a>> {
        let no_value = self.plan.no_value(id);
        let count = |expr: &Expr| expr.value(&self.state, position.place).ok().filter(|it| *it >= 0).ok_or(no_value);
        let (least, most) = match &self.syntax[id].length {
            Length::Single => return Ok(1),
            Length::Exactly(length) => return count(length),
            Length::Between(least, most) => (count(least)?, count(most)?),
        };
        // A reader could not tell an empty word from the next token.
        let lengths = Span::new(least.max(most.min(1)), most);
        if lengths.is_empty() {
            return Err(no_value);
        }
        let wanted = self.wanted_size(id, lengths);
        let outlook = self.plan.outlooks[id.0];
        self.nearest(id, wanted, lengths, |this, length| {
            this.foresee(id, position, Suppose::Field(Outlook { length, ..outlook }))
        })
    }

    /// Values within their limits. They are also sorted and distinct as asked, unless their limits use `i`.
    fn draw_list(
        &mut self,
        id: FieldId,
        position: Position,
        length: i128,
        allowed: &mut Allowed,
    ) -> Result<List, Stuck<'a>> {
        let field = &self.syntax[id];
        if length == 0 {
            return Ok(List::default());
        }
        let hull = self.allow(id, length, allowed)?;
        if !field.is_letters() && length > 1000 {
            let widest = token::show(&field.domain, hull.low).len().max(token::show(&field.domain, hull.high).len());
            self.check_room(length * (widest as i128 + 1), field.line)?;
        }
        if field.balanced {
            return self.brackets(id, length);
        }
        if let Some(root) = field.root {
            return Ok(self.parents(root, length as usize));
        }
        let varies = field.varies_by_place;
        let mut values = match allowed.spans() {
            _ if field.distinct && !varies => self.distinct_values(id, position, length, allowed)?,
            _ if field.is_letters() => {
                let codes = field.domain.letters.codes();
                let ranks = self.draw_in(id, Span::new(0, codes.len() as i128 - 1), length);
                ranks.map(|rank| i128::from(codes[rank as usize])).collect()
            }
            [span] if !varies => self.draw_in(id, *span, length).collect(),
            _ => self.draw_one_by_one(id, length, allowed)?,
        };
        let order = self.order(id);
        order.arrange(&mut values, &mut self.random);
        // Distinct values were scaled as ranks, which keeps them distinct.
        if self.scales_to_sum(id) && (varies || !field.distinct) {
            let places = 1..=if varies { length } else { 1 };
            let spans = places.map(|place| self.allow(id, place, allowed)).collect::<Result<_, _>>()?;
            values = self.scaled(id, position, &values, &Limits { spans, added: 0 }).unwrap_or(values);
            // Rounding may have swapped neighbours.
            if matches!(order, Order::Ascending | Order::Descending) {
                order.arrange(&mut values, &mut self.random);
            }
        }
        Ok(values)
    }

    fn order(&self, id: FieldId) -> Order {
        let field = &self.syntax[id];
        // Few lists are sorted or palindromes, too few for many distinct lines.
        let keeps_style = self.retries == 0 || !self.is_full_size();
        let wanted = if keeps_style { self.style.fields[id.0].order } else { Order::AsDrawn };
        match wanted {
            _ if field.sorted => Order::Ascending,
            _ if field.varies_by_place => Order::AsDrawn,
            Order::AsDrawn | Order::Periodic(_) | Order::Palindrome if field.distinct => Order::Shuffled,
            _ => wanted,
        }
    }

    /// The values of a list whose elements all have this span.
    fn draw_in(&mut self, id: FieldId, span: Span, count: i128) -> impl Iterator<Item = i128> {
        (1..count as usize + 1).map(move |place| self.wanted_in(id, span, Position { place: place as i128, count }))
    }

    fn draw_one_by_one(&mut self, id: FieldId, count: i128, allowed: &mut Allowed) -> Result<List, Stuck<'a>> {
        let mut values = List::default();
        for place in 1..=count {
            if self.syntax[id].varies_by_place {
                self.allow(id, place, allowed)?;
            }
            values.push(self.wanted_value(id, allowed, Position { place, count }));
        }
        Ok(values)
    }

    /// Draws ranks that may be equal, sorts them, and then moves the k-th up by k.
    fn distinct_values(
        &mut self,
        id: FieldId,
        position: Position,
        length: i128,
        allowed: &Allowed,
    ) -> Result<List, Stuck<'a>> {
        let spare = allowed.count() - length;
        if spare < 0 {
            return Err(self.plan.no_value(id));
        }
        // The style sees the true values where it can, so that it finds zero.
        let first = if let [span] = allowed.spans() { span.low } else { 0 };
        let starts = Span::new(first, first + spare);
        let mut ranks: List = self.draw_in(id, starts, length).map(|start| start - first).collect();
        if self.scales_to_sum(id) && allowed.spans().len() == 1 {
            let added = first.saturating_mul(length).saturating_add(length * (length - 1) / 2);
            let limits = Limits { spans: vec![Span::new(0, spare)], added };
            ranks = self.scaled(id, position, &ranks, &limits).unwrap_or(ranks);
        }
        ranks.sort();
        let values = ranks.iter().zip(0..).map(|(rank, index)| allowed.nth(rank + index));
        if self.syntax[id].prime {
            return primes::distinct_near(values, allowed).map(List::from_iter).ok_or(self.plan.no_value(id));
        }
        Ok(values.collect())
    }

    fn brackets(&mut self, id: FieldId, length: i128) -> Result<List, Stuck<'a>> {
        if length % 2 == 1 || self.syntax[id].distinct && length > 2 {
            return Err(self.plan.no_value(id));
        }
        let values = self.style.fields[id.0].values;
        let mut open = 0;
        let brackets = (1..=length).rev().map(|left| {
            let opens = match values {
                _ if open == 0 || open == left => open == 0,
                _ if self.syntax[id].sorted => true,
                Values::High(0) | Values::Rising => true,
                Values::Low(0) | Values::Alternating => false,
                _ => self.random.inside(Span::new(1, 2 * left)) <= left - open,
            };
            open += if opens { 1 } else { -1 };
            i128::from(if opens { b'(' } else { b')' })
        });
        Ok(brackets.collect())
    }

    /// Goes through the list that the state has, and moves each element to the nearest value that can still work.
    fn repair(&mut self, id: FieldId, position: Position, allowed: &mut Allowed) -> Result<List, Stuck<'a>> {
        let field = &self.syntax[id];
        let no_value = self.plan.no_value(id);
        let drawn = self.state.list(field.slot).ok_or(no_value)?.clone();
        let length = Span::only(drawn.len() as i128);
        let mut prefix = Prefix::new(self.plan.fields[id.0].is_counted);
        let mut taken = Taken::default();
        for (wanted, place) in drawn.iter().zip(1..) {
            let own_hull = self.allow(id, place, allowed)?;
            let any_value = if field.varies_by_place { self.plan.outlooks[id.0].value } else { own_hull };
            if let Some(previous) = prefix.values.iter().next_back().filter(|_| field.sorted) {
                allowed.narrow(Span::new(previous, i128::MAX));
            }
            let hull = allowed.hull().ok_or(no_value)?;
            let wanted = if field.prime { primes::near(wanted, allowed) } else { allowed.nearest(wanted) };
            let wanted = wanted.and_then(|wanted| taken.free(Tuple::of(wanted), allowed)).ok_or(no_value)?;
            let is_ruled_out = |value| taken.contains(Tuple::of(value)) || field.prime && !primes::is_prime(value);
            let value = self.nearest(id, wanted, hull, |this, next| {
                if !allowed.overlaps(next) || next.low == next.high && is_ruled_out(next.low) {
                    return Err(no_value);
                }
                let value = if field.sorted { Span::new(next.low, any_value.high) } else { any_value };
                this.foresee(id, position, Suppose::Element(Outlook { length, value, sum: Span::ALL }, &prefix, next))
            })?;
            if field.distinct {
                taken.insert(Tuple::of(value));
            }
            prefix.push(value);
        }
        Ok(prefix.values)
    }

    /// Fills `allowed` for the element at `place`, and returns its hull.
    fn allow(&self, id: FieldId, place: i128, allowed: &mut Allowed) -> Result<Span, Stuck<'a>> {
        let filled = allowed.fill(&self.syntax[id].domain, &self.state, place);
        filled.ok().and_then(|()| allowed.hull()).ok_or(self.plan.no_value(id))
    }
}
