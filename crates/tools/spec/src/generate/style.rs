//! How values are drawn. Uniform values find few bugs, so each small test draws a style of its own first.

use super::Small;
use super::edges::TreeShape;
use crate::allowed::Span;
use crate::list::List;
use crate::random::Random;
use crate::syntax::{FieldId, Kind, Syntax};

/// Which round or element this is, of how many.
#[derive(Debug, Clone, Copy)]
pub struct Position {
    pub place: i128,
    pub count: i128,
}

#[derive(Debug, Default)]
pub struct Style {
    pub fields: Vec<FieldStyle>,
    pub tree: TreeShape,
    /// Whether vertices keep the numbers, and edges the order, in which a tree grew.
    pub keeps_labels: bool,
    pub mix: Mix,
    /// Whether rounds share a budget, and elements a sum. If not, the first ones take all that they want.
    pub shares_evenly: bool,
    /// How far above their least the sizes of a small test go. A full-size input has none.
    pub scale: Option<i128>,
}

#[derive(Debug, Clone, Default)]
pub struct FieldStyle {
    pub values: Values,
    pub order: Order,
    /// A range of at most this many values, such as that of an index, is drawn uniformly.
    pub uniform_up_to: i128,
    /// How far a value may be from the one that is nearest to zero.
    pub reach: Option<i128>,
    /// If there are any, the values are these.
    pub pool: Vec<i128>,
}

/// A number is how far from that place a value may be.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Values {
    #[default]
    Uniform,
    NearZero(i128),
    Low(i128),
    High(i128),
    Ends(i128),
    /// Any number of digits is as likely as any other, and powers of two are common.
    Magnitudes,
    /// One of `count` values, which follow from the seed and the range.
    Few {
        seed: u64,
        count: usize,
    },
    /// The same value but for one time in so many, as in a grid that is nearly empty.
    Mostly {
        seed: u64,
        one_in: usize,
    },
    /// The parents in a tree that grows by one vertex with each value.
    Parents(TreeShape),
    Rising,
    Falling,
    /// The two ends in turn.
    Alternating,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Order {
    #[default]
    AsDrawn,
    Shuffled,
    Ascending,
    Descending,
    Periodic(usize),
    Palindrome,
}

/// Which alternative a round takes.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Mix {
    #[default]
    Random,
    /// This one, but for one round in a hundred.
    Mostly(usize),
    /// Each alternative has one stretch of the rounds.
    InOrder,
    InReverse,
}

impl Position {
    pub const ALONE: Self = Self { place: 1, count: 1 };
}

impl Style {
    pub fn small(syntax: &Syntax, small: Small, random: &mut Random) -> Self {
        let size = i128::from(small.size);
        let scale = random.inside(Span::new(size.min(1), size)).max(random.inside(Span::new(0, size)));
        let common = Values::random(scale, small, random);
        let fields = syntax.fields.iter().map(|field| {
            let values = if random.one_in(3) { Values::random(scale, small, random) } else { common };
            let uniform_up_to = match field.domain.kind {
                _ if random.one_in(4) => 0,
                Kind::Integer => 2 * size + 2,
                Kind::Letters => random.choose(&[4, 4, 4, 128]),
                Kind::Decimal { places } => 10_i128.pow(places + 1) + 1,
            };
            let reach = matches!(values, Values::Mostly { .. }).then_some(9);
            FieldStyle { values, order: Order::random(random), uniform_up_to, reach, pool: Vec::new() }
        });
        let style = Self {
            fields: fields.collect(),
            tree: if random.one_in(2) { TreeShape::Random } else { random.choose(&TreeShape::ALL) },
            keeps_labels: random.one_in(5),
            mix: random.choose(&[Mix::Random, Mix::Random, Mix::Random, Mix::Random, Mix::InOrder, Mix::InReverse]),
            shares_evenly: false,
            scale: Some(scale),
        };
        style.with_parents(syntax)
    }

    /// Gives the shape of the tree to the fields that list parents by their limits alone.
    pub fn with_parents(mut self, syntax: &Syntax) -> Self {
        for (style, field) in self.fields.iter_mut().zip(&syntax.fields) {
            if self.tree != TreeShape::Random && field.points_back() {
                *style = FieldStyle { values: Values::Parents(self.tree), ..FieldStyle::default() };
            }
        }
        self
    }

    /// The span must not be empty.
    #[inline]
    pub fn draw(&self, id: FieldId, mut span: Span, position: Position, retries: u32, random: &mut Random) -> i128 {
        let style = &self.fields[id.0];
        if retries == 0 && !style.pool.is_empty() {
            return span.nearest(random.choose(&style.pool));
        }
        if let Some(reach) = style.reach.filter(|_| retries == 0 || self.scale.is_none()) {
            span = span.around(span.nearest(0), reach.saturating_mul(1 << retries.min(64)));
        }
        self.values(id, span, retries).draw(span, position, random)
    }

    pub fn values(&self, id: FieldId, span: Span, retries: u32) -> Values {
        let style = &self.fields[id.0];
        match (retries, self.scale) {
            (0, _) if span.count() <= style.uniform_up_to => Values::Uniform,
            (0, _) => style.values,
            // The least values are the likeliest to meet a limit on their sum or product.
            (5 | 11, _) => Values::NearZero(0),
            (_, Some(scale)) => Values::NearZero((scale + 2) << (retries / 3).min(64)),
            (_, None) => Values::Uniform,
        }
    }

    pub fn small_size(&self, span: Span, retries: u32, random: &mut Random) -> i128 {
        let scale = self.scale.unwrap_or(0) + i128::from(retries.min(200) / 4);
        let near = Values::NearZero(scale);
        near.draw(span, Position::ALONE, random).max(near.draw(span, Position::ALONE, random))
    }

    pub fn alternative(&self, alternatives: usize, position: Position, retries: u32, random: &mut Random) -> usize {
        if alternatives == 1 {
            return 0;
        }
        let stretch = || ((position.place - 1) * alternatives as i128 / position.count) as usize;
        match self.mix {
            Mix::Mostly(favourite) if retries == 0 && !random.one_in(100) => favourite % alternatives,
            Mix::InOrder if retries == 0 => stretch(),
            Mix::InReverse if retries == 0 => alternatives - 1 - stretch(),
            _ => random.below(alternatives),
        }
    }
}

impl Values {
    fn random(scale: i128, small: Small, random: &mut Random) -> Self {
        let seed = random.bits();
        if small.large_values && random.one_in(2) {
            let [few, low] = [Self::Few { seed, count: 2 + random.below(2) }, Self::Low(2)];
            let at_limits = [Self::High(0), Self::High(2), Self::High(100), Self::Ends(0), Self::Ends(2)];
            let anywhere = [Self::Uniform, Self::Uniform, Self::Magnitudes, Self::Magnitudes, few, low];
            return if random.one_in(2) { random.choose(&at_limits) } else { random.choose(&anywhere) };
        }
        if small.size >= 3 && random.one_in(8) {
            return Self::Mostly { seed, one_in: 5 };
        }
        // A brute force may be exponential in a value as well as in a length.
        let most = i128::from(small.size).pow(2).max(2);
        Self::NearZero(random.choose(&[1, 1, 2, 2, 3, 4, scale + 1, 9, 9, 20, most]).min(most))
    }

    pub fn is_large(self) -> bool {
        !matches!(self, Self::NearZero(_) | Self::Mostly { .. })
    }

    /// The span must not be empty.
    pub fn draw(self, span: Span, position: Position, random: &mut Random) -> i128 {
        let around = |centre, reach| span.around(centre, reach);
        match self {
            Self::Rising | Self::Falling if position.count == 1 => random.inside(span),
            Self::Uniform => random.inside(span),
            Self::NearZero(reach) => random.inside(around(span.nearest(0), reach)),
            Self::Low(reach) => random.inside(around(span.low, reach)),
            Self::High(reach) => random.inside(around(span.high, reach)),
            Self::Ends(reach) => {
                let end = random.choose(&[span.low, span.high]);
                random.inside(around(end, reach))
            }
            Self::Magnitudes => {
                let centre = span.nearest(0);
                let bits =
                    span.low.abs_diff(centre).max(span.high.abs_diff(centre)).clamp(1, i128::MAX as u128).ilog2();
                let power = 1_i128 << random.below(bits as usize + 1);
                if random.one_in(3) {
                    return span.nearest(power + random.inside(Span::new(-1, 1)));
                }
                random.inside(around(centre, power.saturating_mul(2)))
            }
            Self::Few { seed, count } => Random::new(seed ^ random.below(count) as u64).inside(span),
            Self::Mostly { seed, one_in } => {
                let mut fixed = Random::new(seed);
                let usual = if fixed.one_in(4) { span.nearest(0) } else { fixed.inside(span) };
                let reach = fixed.choose(&[1, 3, 9, i128::MAX]);
                if random.one_in(one_in) { random.inside(around(usual, reach)) } else { usual }
            }
            Self::Parents(tree) => {
                let vertex = span.count().min(position.count + 1) as usize;
                span.low + tree.parent(vertex, position.count as usize + 1, random) as i128
            }
            Self::Rising => span.low + share(span, position),
            Self::Falling => span.high - share(span, position),
            Self::Alternating if position.place % 2 == 1 => span.low,
            Self::Alternating => span.high,
        }
    }
}

/// The part of the span's width that the position has covered.
fn share(span: Span, position: Position) -> i128 {
    let (width, done, all) = (span.count() - 1, position.place - 1, position.count - 1);
    width / all * done + width % all * done / all
}

impl Order {
    pub fn random(random: &mut Random) -> Self {
        if !random.one_in(3) {
            return Self::AsDrawn;
        }
        let periodic = Self::Periodic(1 + random.below(3));
        random.choose(&[Self::Ascending, Self::Descending, periodic, Self::Palindrome])
    }

    pub fn arrange(self, values: &mut List, random: &mut Random) {
        let length = values.len();
        match self {
            Self::AsDrawn => {}
            Self::Shuffled => values.shuffle(random),
            Self::Ascending => values.sort(),
            Self::Descending => {
                values.sort();
                values.reverse();
            }
            Self::Periodic(period) => (period..length).for_each(|index| values.copy(index - period, index)),
            Self::Palindrome => (0..length / 2).for_each(|index| values.copy(index, length - 1 - index)),
        }
    }
}
