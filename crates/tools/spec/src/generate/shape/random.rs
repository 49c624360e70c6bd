//! Shapes of every size. Each size, and each range of values, is drawn by itself, so that one may be large while
//! another is small.

use super::{Shape, Size};
use crate::allowed::Span;
use crate::generate::edges::TreeShape;
use crate::generate::plan::{Plan, Role};
use crate::generate::special::Special;
use crate::generate::style::{FieldStyle, Mix, Order, Values};
use crate::random::Random;
use crate::syntax::{FieldId, Kind, Length, Syntax};

/// What to ask of an input of any size.
#[derive(Debug, Clone, Copy)]
pub struct AnySize<'a> {
    pub seed: u64,
    /// Lengths and counts are at most about this large.
    pub size: u32,
    /// Some sizes and values are these numbers, or one off.
    pub constants: &'a [i128],
}

/// Smaller numbers come up often enough by chance.
const LEAST_CONSTANT: i128 = 16;

struct Drawer<'a> {
    syntax: &'a Syntax,
    plan: &'a Plan,
    request: AnySize<'a>,
    random: Random,
}

pub fn shape(syntax: &Syntax, plan: &Plan, request: AnySize) -> Shape {
    // The generator starts from the same seed, and must not repeat these draws.
    let mut drawer = Drawer { syntax, plan, request, random: Random::new(!request.seed) };
    let (sizes, common) = (drawer.sizes(), drawer.values());
    let fields = syntax.field_ids().map(|id| drawer.field(id, common)).collect();
    let random = &mut drawer.random;
    let mostly = Mix::Mostly(random.below(1 << 16));
    Shape {
        at_limit: Role::Size,
        widest_ranges: random.one_in(8),
        tree: if random.one_in(3) { TreeShape::Random } else { random.choose(&TreeShape::ALL) },
        keeps_labels: random.one_in(3),
        mix: random.choose(&[Mix::Random, Mix::Random, Mix::Random, Mix::InOrder, Mix::InReverse, mostly]),
        sizes,
        fields,
        ..Shape::plain()
    }
}

impl Drawer<'_> {
    fn sizes(&mut self) -> Vec<(FieldId, Size)> {
        let (mut sizes, mut earlier) = (Vec::new(), Vec::new());
        let most = i128::from(self.request.size);
        for id in self.syntax.field_ids() {
            let outlook = self.plan.outlooks[id.0];
            let limit = match self.syntax[id].length {
                Length::Between(..) => outlook.length.high.min(most),
                _ if self.plan.fields[id.0].role == Role::Size => outlook.value.high.min(most),
                _ => continue,
            };
            if id.0 == 0 && self.syntax.tests().is_some() {
                let most_tests = self.random.choose(&[1, 1, 1, 1, 8, 32, 32, limit]);
                sizes.push((id, Size::Near(self.magnitude(most_tests))));
                continue;
            }
            let size = match self.random.below(8) {
                0 => limit,
                1 => self.special(limit),
                // As the edges of a graph go with its vertices: from none to all pairs.
                2..=4 if !earlier.is_empty() => {
                    let other: i128 = self.random.choose(&earlier);
                    let reach = self.random.choose(&[2 * other, other * other / 2]).max(0);
                    if self.random.one_in(3) { other } else { self.random.inside(Span::new(0, reach)).min(most) }
                }
                5 => self.magnitude(limit),
                _ => self.magnitude(limit).max(self.magnitude(limit)),
            };
            earlier.push(size);
            sizes.push((id, if self.random.one_in(3) { Size::UpTo(size) } else { Size::Near(size) }));
        }
        sizes
    }

    fn field(&mut self, id: FieldId, common: Values) -> FieldStyle {
        let (field, span) = (&self.syntax[id], self.plan.outlooks[id.0].value);
        let limit = match field.domain.kind {
            Kind::Letters => field.domain.letters.codes().len() as i128 - 1,
            _ => span.high.max(span.low.saturating_neg()),
        };
        let is_index = field.is_index();
        let reach = match self.random.below(if is_index { 12 } else { 4 }) {
            0 => self.magnitude(limit.min(16)),
            1 | 2 => self.magnitude(limit),
            _ => i128::MAX,
        };
        let mut style = FieldStyle {
            values: if self.random.one_in(3) { common } else { self.values() },
            order: Order::random(&mut self.random),
            reach: Some(reach),
            ..FieldStyle::default()
        };
        if field.is_integer() && self.random.one_in(if is_index { 8 } else { 4 }) {
            let count = self.magnitude(6);
            let signs = if span.low < -1 { [1, -1] } else { [1, 1] };
            style.pool = (0..count).map(|_| self.special(limit) * self.random.choose(&signs)).collect();
        }
        style
    }

    fn values(&mut self) -> Values {
        let seed = self.random.bits();
        match self.random.below(8) {
            0..=2 => Values::Uniform,
            3 => Values::Few { seed, count: 1 + self.magnitude(self.request.size.into()) as usize },
            4 | 5 => Values::Mostly { seed, one_in: 2 + self.magnitude(64) as usize },
            6 => self.random.choose(&[Values::Magnitudes, Values::Rising, Values::Falling]),
            _ => self.random.choose(&[Values::High(0), Values::High(3), Values::Ends(0), Values::Ends(3)]),
        }
    }

    /// From 1 to `most`. Any number of digits is as likely as any other.
    fn magnitude(&mut self, most: i128) -> i128 {
        let power = 1 << self.random.below(most.max(1).ilog2() as usize + 1);
        self.random.inside(Span::new(power, (power - 1 + power).min(most.max(1))))
    }

    fn special(&mut self, most: i128) -> i128 {
        use Special::*;
        let fits = |constant: &i128| (LEAST_CONSTANT..=most).contains(constant);
        let constants: Vec<i128> = self.request.constants.iter().map(|it| it.saturating_abs()).filter(fits).collect();
        let number = if !constants.is_empty() && self.random.one_in(2) {
            self.random.choose(&constants)
        } else {
            let most = if self.random.one_in(3) { most } else { self.magnitude(most) };
            let special =
                self.random.choose(&[Prime, SquareOfPrime, ManyDivisors, PowerOf(2), PowerOf(2), PowerOf(10)]);
            special.up_to(most).unwrap_or(1)
        };
        number.saturating_add(self.random.choose(&[-1, 0, 0, 1]))
    }
}
