//! The few expressions that a guess uses as counts and limits.

/// Fields are numbered in the order of the input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct FieldId(pub usize);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Formula {
    Constant(i128),
    /// A field plus a constant.
    Near(FieldId, i128),
    /// Twice a field, plus a constant.
    Twice(FieldId, i128),
    /// Two to the power of a field, plus a constant.
    Power(FieldId, i128),
    /// A field times a constant.
    Times(FieldId, i128),
    /// `n*(n-1)/2`.
    Pairs(FieldId),
    Half(FieldId),
    Sum(FieldId, FieldId),
    /// The first field minus the second, plus a constant.
    Difference(FieldId, FieldId, i128),
    Product(FieldId, FieldId),
    /// The element of an array at the current place, plus a constant. It has no single value.
    Element(FieldId, i128),
    /// `i`, the current place, plus a constant. It has no single value.
    Place(i128),
    /// A field minus the current place, plus a constant. It has no single value.
    PlacesLeft(FieldId, i128),
}

use Formula::{Constant, Difference, Element, Half, Near, Pairs, Place, PlacesLeft, Power, Product, Sum, Times, Twice};

impl Formula {
    /// The counts that `fields` may give, each with a cost that is higher the rarer it is in real problems.
    pub fn counts(fields: &[FieldId]) -> Vec<(Self, usize)> {
        let mut counts = Vec::new();
        for (at, &n) in fields.iter().enumerate() {
            counts.extend([
                (Near(n, 0), 0),
                (Near(n, -1), 2 + at.min(1)),
                (Near(n, 1), 4),
                (Near(n, -2), 7),
                (Near(n, 2), 7),
            ]);
            counts.extend([(Twice(n, 0), 4), (Twice(n, -1), 5), (Twice(n, -2), 7), (Twice(n, 1), 7)]);
            counts.extend([(Power(n, 0), 5), (Power(n, -1), 6), (Pairs(n), 7), (Product(n, n), 7)]);
            counts.extend([(Times(n, 3), 7), (Times(n, 4), 7), (Half(n), 7)]);
            for &earlier in &fields[..at] {
                counts.extend([(Product(earlier, n), 5), (Sum(earlier, n), 6)]);
                counts.extend([(Difference(earlier, n, 0), 7), (Difference(earlier, n, 1), 7)]);
            }
        }
        counts
    }

    pub fn value(self, field: impl Fn(FieldId) -> Option<i128>) -> Option<i128> {
        match self {
            Constant(value) => Some(value),
            Near(n, plus) => Some(field(n)? + plus),
            Twice(n, plus) => Some(2 * field(n)? + plus),
            Power(n, plus) => Some(2i128.checked_pow(field(n)?.try_into().ok()?)? + plus),
            Times(n, factor) => Some(factor * field(n)?),
            Pairs(n) => Some(field(n)?.checked_mul(field(n)? - 1)? / 2),
            Half(n) => Some(field(n)? / 2),
            Sum(n, m) => Some(field(n)? + field(m)?),
            Difference(n, m, plus) => Some(field(n)? - field(m)? + plus),
            Product(n, m) => field(n)?.checked_mul(field(m)?),
            Element(..) | Place(_) | PlacesLeft(..) => None,
        }
    }

    pub fn uses(self, field: FieldId) -> bool {
        match self {
            Constant(_) | Place(_) => false,
            PlacesLeft(n, _) => n == field,
            Near(n, _) | Twice(n, _) | Power(n, _) | Times(n, _) | Pairs(n) | Half(n) | Element(n, _) => n == field,
            Sum(n, m) | Difference(n, m, _) | Product(n, m) => n == field || m == field,
        }
    }

    pub fn text(self, name: impl Fn(FieldId) -> String) -> String {
        match self {
            Constant(value) => constant_text(value),
            Near(n, plus) => with_offset(name(n), plus),
            Twice(n, plus) => with_offset(format!("2*{}", name(n)), plus),
            Power(n, plus) => with_offset(format!("2^{}", name(n)), plus),
            Times(n, factor) => format!("{factor}*{}", name(n)),
            Pairs(n) => format!("{0}*({0}-1)/2", name(n)),
            Half(n) => format!("{}/2", name(n)),
            Element(array, plus) => with_offset(format!("{}[i]", name(array)), plus),
            Place(plus) => with_offset("i".to_owned(), plus),
            PlacesLeft(n, plus) => with_offset(format!("{}-i", name(n)), plus),
            Sum(n, m) => format!("{}+{}", name(n), name(m)),
            Difference(n, m, plus) => with_offset(format!("{}-{}", name(n), name(m)), plus),
            Product(n, m) => format!("{}*{}", name(n), name(m)),
        }
    }
}

pub fn with_offset(text: String, plus: i128) -> String {
    if plus == 0 { text } else { format!("{text}{plus:+}") }
}

/// Writes 200000 as `2e5`.
pub fn constant_text(value: i128) -> String {
    let text = value.to_string();
    let head = text.trim_end_matches('0');
    let zeros = text.len() - head.len();
    if zeros >= 4 && head.trim_start_matches('-').len() == 1 { format!("{head}e{zeros}") } else { text }
}
