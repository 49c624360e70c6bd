//! The few expressions that a guess uses as counts and limits.

/// Fields are numbered in the order of the input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct FieldId(pub usize);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Formula {
    Constant(i128),
    /// A field plus a constant.
    Near(FieldId, i128),
    /// A field times a constant.
    Times(FieldId, i128),
    /// `2*n-1`.
    TwiceLessOne(FieldId),
    /// `n*(n-1)/2`.
    Pairs(FieldId),
    Product(FieldId, FieldId),
}

use Formula::{Constant, Near, Pairs, Product, Times, TwiceLessOne};

impl Formula {
    /// The counts that `fields` may give, each with a cost that is higher the rarer it is in real problems.
    pub fn counts(fields: &[FieldId]) -> Vec<(Self, usize)> {
        let mut counts = Vec::new();
        for (at, &n) in fields.iter().enumerate() {
            counts.extend([(Near(n, 0), 0), (Near(n, -1), 2 + at.min(1)), (Near(n, 1), 4), (Near(n, -2), 7)]);
            counts.extend([
                (Times(n, 2), 4),
                (TwiceLessOne(n), 5),
                (Times(n, 3), 7),
                (Times(n, 4), 7),
                (Product(n, n), 7),
            ]);
            counts.extend(fields[..at].iter().map(|&earlier| (Product(earlier, n), 5)));
        }
        counts
    }

    pub fn value(self, field: impl Fn(FieldId) -> Option<i128>) -> Option<i128> {
        match self {
            Constant(value) => Some(value),
            Near(n, plus) => Some(field(n)? + plus),
            Times(n, factor) => Some(factor * field(n)?),
            TwiceLessOne(n) => Some(2 * field(n)? - 1),
            Pairs(n) => Some(field(n)?.checked_mul(field(n)? - 1)? / 2),
            Product(n, m) => field(n)?.checked_mul(field(m)?),
        }
    }

    pub fn is_constant(self) -> bool {
        matches!(self, Constant(_))
    }

    pub fn uses(self, field: FieldId) -> bool {
        match self {
            Constant(_) => false,
            Near(n, _) | Times(n, _) | TwiceLessOne(n) | Pairs(n) => n == field,
            Product(n, m) => n == field || m == field,
        }
    }

    pub fn text(self, name: impl Fn(FieldId) -> String) -> String {
        match self {
            Constant(value) => constant_text(value),
            Near(n, 0) => name(n),
            Near(n, plus) => format!("{}{plus:+}", name(n)),
            Times(n, factor) => format!("{factor}*{}", name(n)),
            TwiceLessOne(n) => format!("2*{}-1", name(n)),
            Pairs(n) => format!("{0}*({0}-1)/2", name(n)),
            Product(n, m) => format!("{}*{}", name(n), name(m)),
        }
    }
}

/// Writes 200000 as `2e5`.
fn constant_text(value: i128) -> String {
    let text = value.to_string();
    let head = text.trim_end_matches('0');
    let zeros = text.len() - head.len();
    if zeros >= 4 && head.trim_start_matches('-').len() == 1 { format!("{head}e{zeros}") } else { text }
}
