//! Narrowing a field to a range that comes from outside the spec.

use super::cursor::Cursor;
use super::{Parsed, Parser};
use crate::expr::{Expr, Op};
use crate::letters::Letters;
use crate::syntax::{Domain, FieldId, Kind, Length};

#[derive(Debug, Clone)]
pub struct Narrowing {
    pub name: String,
    /// What could follow the field's colon.
    pub range: String,
}

impl Parser<'_> {
    /// Keeps the values of the field that are also in each range for its name. A range may use the fields before it.
    pub(super) fn narrow(&mut self, id: FieldId) -> Parsed<()> {
        let name = self.syntax[id].name.clone();
        for narrowing in self.narrowings.iter().filter(|narrowing| narrowing.name == name) {
            let of_spec = std::mem::replace(&mut self.cursor, Cursor::new(narrowing.range.trim()));
            let range = self.domain()?;
            if self.cursor.peek().is_some() {
                return self.cursor.unexpected("the end of the range", "write a range as in `2`, `1..3` or `[ab]`");
            }
            self.intersect(id, &range)?;
            self.cursor = of_spec;
        }
        Ok(())
    }

    fn intersect(&mut self, id: FieldId, range: &Domain) -> Parsed<()> {
        let field = &mut self.syntax.fields[id.0];
        let (domain, places) = (&mut field.domain, |kind| if let Kind::Decimal { places } = kind { places } else { 0 });
        let limits = format!("the spec has `{}` in {}", field.name, domain.text);
        let is_left = match (&mut field.length, &range.ranges[..]) {
            (Length::Between(least, most), [wanted]) if range.kind == Kind::Integer && range.words.is_empty() => {
                let common = overlap(&(least.clone(), most.clone()), wanted);
                common.map(|common| (*least, *most) = common).is_some()
            }
            _ if (domain.kind == Kind::Letters) != (range.kind == Kind::Letters)
                || places(range.kind) > places(domain.kind) =>
            {
                return self.cursor.fail(format!("`{}` is another kind of value", range.text), limits);
            }
            _ => {
                let unit = Expr::Number(10_i128.pow(places(domain.kind) - places(range.kind)));
                let scaled = |bound: &Expr| match range.words.is_empty() && unit != Expr::Number(1) {
                    true => bound.clone().join(Op::Multiply, unit.clone()),
                    false => bound.clone(),
                };
                let wanted: Vec<_> = range.ranges.iter().map(|(low, high)| (scaled(low), scaled(high))).collect();
                let pairs = domain.ranges.iter().flat_map(|own| wanted.iter().map(move |wanted| (own, wanted)));
                domain.ranges = pairs.filter_map(|(own, wanted)| overlap(own, wanted)).collect();
                let letters = domain.letters.codes().iter().copied().filter(|code| range.letters.contains(*code));
                domain.letters = Letters::new(&letters.collect::<Vec<_>>());
                domain.text = format!("{} and {}", domain.text, range.text);
                !domain.ranges.is_empty()
            }
        };
        if is_left { Ok(()) } else { self.cursor.fail(format!("the spec allows nothing in `{}`", range.text), limits) }
    }
}

/// `None` if it is plain that they have none.
fn overlap(one: &(Expr, Expr), other: &(Expr, Expr)) -> Option<(Expr, Expr)> {
    match (one.0.clone().join(Op::Max, other.0.clone()), one.1.clone().join(Op::Min, other.1.clone())) {
        (Expr::Number(low), Expr::Number(high)) if low > high => None,
        common => Some(common),
    }
}
