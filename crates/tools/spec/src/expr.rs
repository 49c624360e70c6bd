//! Bounds, counts and conditions, and their exact values. A condition is 1 when it holds and 0 when not.

use crate::state::State;
use crate::syntax::{FieldId, Slot};

#[derive(Debug, Clone, PartialEq)]
pub enum Expr {
    Number(i128),
    /// `i`
    Place,
    Field(Name),
    Element(Name, Box<Expr>),
    Summary(Summary, Name),
    /// How many elements have this value.
    Count(Name, Box<Expr>),
    Abs(Box<Expr>),
    Binary(Op, Box<Expr>, Box<Expr>),
}

/// A use of a name. Its value is in `slot`; `field` is the nearest field of that name before it in the text.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Name {
    pub field: FieldId,
    pub slot: Slot,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Summary {
    Len,
    Sum,
    Min,
    Max,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Op {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Min,
    Max,
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
    And,
    Or,
}

/// Why an expression has no value.
#[derive(Debug, Clone, Copy, PartialEq, thiserror::Error)]
pub enum Undefined {
    #[error("does not fit in 128 bits")]
    Overflow,
    #[error("divides by zero")]
    DivisionByZero,
    #[error("has a negative power")]
    NegativePower,
    #[error("uses an element that does not exist")]
    NoSuchElement,
    #[error("uses a field that this input does not have")]
    NotRead,
}

/// Longer signs come before their prefixes.
pub const COMPARISONS: [(&str, Op); 6] = [
    ("==", Op::Equal),
    ("!=", Op::NotEqual),
    ("<=", Op::AtMost),
    (">=", Op::AtLeast),
    ("<", Op::Less),
    (">", Op::Greater),
];

impl Expr {
    /// `self op right`, as a number if both are numbers and it has a value.
    pub fn join(self, op: Op, right: Self) -> Self {
        if let (Self::Number(left), Self::Number(right)) = (&self, &right)
            && let Ok(value) = op.apply(*left, *right)
        {
            return Self::Number(value);
        }
        Self::Binary(op, Box::new(self), Box::new(right))
    }

    /// The value, with `place` for `i`.
    #[inline(always)]
    pub fn value(&self, state: &State, place: i128) -> Result<i128, Undefined> {
        match self {
            Self::Number(number) => Ok(*number),
            Self::Field(name) => state.number(name.slot),
            _ => self.compound_value(state, place),
        }
    }

    fn compound_value(&self, state: &State, place: i128) -> Result<i128, Undefined> {
        match self {
            Self::Number(_) | Self::Field(_) => self.value(state, place),
            Self::Place => Ok(place),
            Self::Element(name, index) => state.element(name.slot, index.value(state, place)?),
            Self::Summary(summary, name) => state.summary(name.slot, *summary),
            Self::Count(name, value) => state.count(name.slot, value.value(state, place)?),
            Self::Abs(inner) => inner.value(state, place)?.checked_abs().ok_or(Undefined::Overflow),
            Self::Binary(op, left, right) => match (op, left.value(state, place)?) {
                (Op::And, 0) => Ok(0),
                (Op::Or, left) if left != 0 => Ok(1),
                (_, left) => op.apply(left, right.value(state, place)?),
            },
        }
    }

    /// Whether the condition of an `each` holds at a place. A part between `&&` holds if it names an element that does
    /// not exist, so that `a[i]!=a[i-1]` asks nothing of the first.
    pub fn holds_for_element(&self, state: &State, place: i128) -> Result<bool, Undefined> {
        if let Self::Binary(Op::And, left, right) = self {
            return Ok(left.holds_for_element(state, place)? && right.holds_for_element(state, place)?);
        }
        match self.value(state, place) {
            Err(Undefined::NoSuchElement) => Ok(true),
            value => Ok(value? != 0),
        }
    }

    /// The fields that it names.
    pub fn fields(&self) -> Vec<FieldId> {
        let mut fields = Vec::new();
        self.visit(&mut |part| fields.extend(part.field()));
        fields
    }

    /// The fields whose values it uses, and not only their lengths.
    pub fn numbers(&self) -> Vec<FieldId> {
        let mut fields = Vec::new();
        self.visit(&mut |part| fields.extend(part.field().filter(|_| !matches!(part, Self::Summary(Summary::Len, _)))));
        fields
    }

    /// The lists whose sums it uses.
    pub fn sums(&self) -> Vec<FieldId> {
        let mut lists = Vec::new();
        self.visit(&mut |part| lists.extend(part.field().filter(|_| matches!(part, Self::Summary(Summary::Sum, _)))));
        lists
    }

    /// Whether it has a `count` of this list.
    pub fn counts_in(&self, list: FieldId) -> bool {
        let mut counts = false;
        self.visit(&mut |part| counts |= matches!(part, Self::Count(name, _) if name.field == list));
        counts
    }

    pub fn uses(&self, field: FieldId) -> bool {
        let mut is_used = false;
        self.visit(&mut |part| is_used |= part.field() == Some(field));
        is_used
    }

    pub fn uses_place(&self) -> bool {
        let mut is_used = false;
        self.visit(&mut |part| is_used |= matches!(part, Self::Place));
        is_used
    }

    /// The same expression where `i` is 1.
    pub fn at_first_place(&self) -> Self {
        match self {
            Self::Place => Self::Number(1),
            Self::Element(name, index) => Self::Element(*name, Box::new(index.at_first_place())),
            Self::Count(name, value) => Self::Count(*name, Box::new(value.at_first_place())),
            Self::Abs(inner) => Self::Abs(Box::new(inner.at_first_place())),
            Self::Binary(op, left, right) => left.at_first_place().join(*op, right.at_first_place()),
            _ => self.clone(),
        }
    }

    fn field(&self) -> Option<FieldId> {
        match self {
            Self::Field(name) | Self::Summary(_, name) | Self::Element(name, _) | Self::Count(name, _) => {
                Some(name.field)
            }
            _ => None,
        }
    }

    fn visit(&self, visitor: &mut impl FnMut(&Self)) {
        visitor(self);
        match self {
            Self::Element(_, inner) | Self::Count(_, inner) | Self::Abs(inner) => inner.visit(visitor),
            Self::Binary(_, left, right) => {
                left.visit(visitor);
                right.visit(visitor);
            }
            _ => {}
        }
    }
}

impl Op {
    #[inline(always)]
    pub fn apply(self, left: i128, right: i128) -> Result<i128, Undefined> {
        let value = match self {
            Self::Divide | Self::Remainder if right == 0 => return Err(Undefined::DivisionByZero),
            Self::Power if right < 0 => return Err(Undefined::NegativePower),
            Self::Add => left.checked_add(right),
            Self::Subtract => left.checked_sub(right),
            Self::Multiply => left.checked_mul(right),
            Self::Divide => left.checked_div(right),
            Self::Remainder => Some(left.wrapping_rem(right)),
            // Beyond 128, only the parity of an exponent matters: the base is -1, 0 or 1, or the power overflows.
            Self::Power => left.checked_pow(right.min(128 + right % 2) as u32),
            Self::Min => Some(left.min(right)),
            Self::Max => Some(left.max(right)),
            Self::Equal => Some((left == right).into()),
            Self::NotEqual => Some((left != right).into()),
            Self::Less => Some((left < right).into()),
            Self::AtMost => Some((left <= right).into()),
            Self::Greater => Some((left > right).into()),
            Self::AtLeast => Some((left >= right).into()),
            Self::And => Some((left != 0 && right != 0).into()),
            Self::Or => Some((left != 0 || right != 0).into()),
        };
        value.ok_or(Undefined::Overflow)
    }

    pub fn holds(self, left: i128, right: i128) -> bool {
        self.apply(left, right) == Ok(1)
    }

    /// How a comparison is written.
    pub fn sign(self) -> &'static str {
        COMPARISONS.iter().find(|(_, op)| *op == self).map_or("", |(sign, _)| sign)
    }
}
