//! A short way through the rounds that make up most large inputs: one line of a few numbers.
//!
//! Nothing later depends on such a line. So its values are drawn with no foresight, and then checked.

use super::Generator;
use super::style::Position;
use crate::allowed::Span;
use crate::expr::{Expr, Op};
use crate::syntax::{FieldId, Item, Line, Repeat};
use crate::token;

/// One alternative of a repetition.
pub struct QuickLine<'a> {
    line: &'a Line,
    /// The limits of each field, if they are the same in every round.
    spans: Vec<Option<Span>>,
}

impl<'a> Generator<'a> {
    /// `None` unless every alternative is such a line.
    pub(super) fn quick_lines(&self, repeat: &'a Repeat) -> Option<Vec<QuickLine<'a>>> {
        let syntax = self.syntax;
        if !self.is_full_size() || repeat.is_tests() || !repeat.keys.is_empty() || syntax.has_distinct_rounds {
            return None;
        }
        let span_of = |id: &FieldId| {
            let (field, own) = (&syntax[*id], &syntax.fields[repeat.fields.clone()]);
            let is_plain = field.is_single() && !field.is_letters() && !field.prime && field.budgets.is_empty();
            let used: Vec<_> = field.limits().flat_map(Expr::fields).collect();
            // A name that is used again has its value from the round before, which a failed try would lose.
            let looks_back =
                |it: &FieldId| it.0 < repeat.fields.start && own.iter().any(|own| own.slot == syntax[*it].slot);
            let is_fixed = used.iter().all(|it| it.0 < repeat.fields.start) && !field.limits().any(Expr::uses_place);
            (is_plain && field.domain.ranges.len() == 1 && !used.iter().any(looks_back))
                .then(|| self.span_now(*id, 1).filter(|_| is_fixed))
        };
        let has_each_name_once = |line: &Line| {
            let slot = |index: usize| syntax[line.fields[index]].slot;
            (0..line.fields.len()).all(|index| (0..index).all(|earlier| slot(earlier) != slot(index)))
        };
        let quick_line = |items: &'a Vec<Item>| match &items[..] {
            [Item::Line(line)] if has_each_name_once(line) => {
                Some(QuickLine { line, spans: line.fields.iter().map(span_of).collect::<Option<_>>()? })
            }
            _ => None,
        };
        repeat.alternatives.iter().map(quick_line).collect()
    }

    /// Writes one round, or returns `None` and writes nothing. The first fields take the `given` values.
    pub(super) fn quick_round(&mut self, lines: &[QuickLine], position: Position, given: &[i128]) -> Option<()> {
        let QuickLine { line, spans } =
            &lines[self.style.alternative(lines.len(), position, self.retries, &mut self.random)];
        let (mut value, mut span, mut excluded) = (0, Span::ALL, None);
        for (index, &id) in line.fields.iter().enumerate() {
            span = match given.get(index) {
                Some(given) => Span::only(*given),
                None => spans[index].or_else(|| self.span_now(id, position.place))?,
            };
            let relation = self.syntax[id].relation;
            span = relation.map_or(span, |relation| span.within(Span::after(value, relation)));
            excluded = (relation == Some(Op::NotEqual)).then_some(value);
            value = if span.low < span.high { self.wanted_in(id, span, position) } else { span.low };
            if span.is_empty() || Some(value) == excluded {
                return None;
            }
            self.state.bind_number(self.syntax[id].slot, value);
        }
        if let Some(condition) = &line.condition {
            let last = self.syntax[*line.fields.last()?].slot;
            let near = [value, value.saturating_sub(1), value.saturating_add(1)];
            near.into_iter().filter(|near| span.contains(*near) && Some(*near) != excluded).find(|near| {
                self.state.bind_number(last, *near);
                condition.expr.value(&self.state, position.place).is_ok_and(|holds| holds != 0)
            })?;
        }
        line.fields.iter().for_each(|id| token::write_field(&mut self.text, &self.syntax[*id], &self.state));
        self.text.push(b'\n');
        self.steps += line.fields.len();
        Some(())
    }

    /// The field's one range, less the room that `a<b` needs.
    fn span_now(&self, id: FieldId, place: i128) -> Option<Span> {
        let ((low, high), plan) = (&self.syntax[id].domain.ranges[0], &self.plan.fields[id.0]);
        let [low, high] = [low, high].map(|bound| bound.value(&self.state, place).ok());
        Some(Span::new(low?.saturating_add(plan.room_below), high?.saturating_sub(plan.room_above)))
    }
}
