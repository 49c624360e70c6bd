//! Reads one field, and checks its limits.

use super::{Fault, Keep, Reader, quote};
use crate::allowed::Span;
use crate::components::Components;
use crate::fingerprint::Tuple;
use crate::list::List;
use crate::syntax::{Field, FieldId, Kind, Length};
use crate::taken::Taken;
use crate::{primes, token};

impl<'b> Reader<'_, 'b> {
    pub(super) fn field(&mut self, id: FieldId, place: i128) -> Result<(), Fault> {
        let field = &self.syntax[id];
        if field.is_single() {
            let value =
                if field.is_letters() { self.word(field, place)?[0].into() } else { self.single(field, place)? };
            self.check_relation(id, value)?;
            self.state.bind_number(field.slot, value);
        } else if !self.needs_values(field) {
            self.skip_list(field, place)?;
        } else {
            let values = self.list(field, place)?;
            if let Some(message) = broken_property(field, &values) {
                return self.fail(message);
            }
            self.state.bind_list(field.slot, values);
            self.check_each(field)?;
        }
        if field.budgets.is_empty() { Ok(()) } else { self.spend(field, place) }
    }

    fn single(&mut self, field: &Field, place: i128) -> Result<i128, Fault> {
        self.find_allowed(field, place)?;
        self.number(field, None)
    }

    fn needs_values(&self, field: &Field) -> bool {
        field.is_used || field.relates_elements() || matches!(self.keep, Keep::Tree | Keep::Extents)
    }

    fn list(&mut self, field: &Field, place: i128) -> Result<List, Fault> {
        if field.is_letters() {
            return self.word(field, place).map(List::of_letters);
        }
        let mut values = List::default();
        self.array(field, place, |value| values.push(value))?;
        Ok(values)
    }

    /// Checks its limits, but keeps nothing.
    fn skip_list(&mut self, field: &Field, place: i128) -> Result<(), Fault> {
        if field.is_letters() { self.word(field, place).map(drop) } else { self.array(field, place, drop) }
    }

    fn array(&mut self, field: &Field, place: i128, mut take: impl FnMut(i128)) -> Result<(), Fault> {
        for index in 1..=self.lengths(field, place)?.low {
            if index == 1 || field.varies_by_place {
                self.find_allowed(field, index)?;
            }
            take(self.number(field, Some(index))?);
        }
        Ok(())
    }

    /// A word of no letters takes no token.
    fn word(&mut self, field: &Field, place: i128) -> Result<&'b [u8], Fault> {
        let lengths = self.lengths(field, place)?;
        if lengths == Span::only(0) {
            return Ok(&[]);
        }
        let word = self.token_for(field, None)?;
        let Field { name, domain, .. } = field;
        if let Some(index) = word.iter().position(|letter| !domain.letters.contains(*letter)) {
            let letter = word[index..].utf8_chunks().next().and_then(|chunk| chunk.valid().chars().next());
            let letter = letter.unwrap_or(char::REPLACEMENT_CHARACTER).escape_debug();
            return self.fail(format!(
                "letter {} of `{name}` is `{letter}`, but must be in {}",
                index + 1,
                domain.text
            ));
        }
        if !lengths.contains(word.len() as i128) {
            let Span { low, high } = lengths;
            let wanted = if low == high { low.to_string() } else { format!("in {low}..{high}") };
            return self.fail(format!("the length of `{name}` is {}, but must be {wanted}", word.len()));
        }
        Ok(word)
    }

    fn lengths(&self, field: &Field, place: i128) -> Result<Span, Fault> {
        let count = |expr| self.count(expr, place, || format!("the length of `{}`", field.name));
        Ok(match &field.length {
            Length::Single => Span::only(1),
            Length::Exactly(length) => Span::only(count(length)?),
            Length::Between(least, most) => Span::new(count(least)?, count(most)?),
        })
    }

    #[inline(always)]
    fn find_allowed(&mut self, field: &Field, place: i128) -> Result<(), Fault> {
        match self.allowed.fill(&field.domain, &self.state, place) {
            Ok(()) => Ok(()),
            Err(cause) => self.fail(format!("the limit `{}` of `{}` {cause}", field.domain.text, field.name)),
        }
    }

    /// Most tokens are short whole numbers, and for those one pass over the bytes is enough.
    #[inline(always)]
    fn number(&mut self, field: &Field, index: Option<i128>) -> Result<i128, Fault> {
        let start = self.next_start();
        if field.domain.kind == Kind::Integer
            && field.domain.words.is_empty()
            && !field.prime
            && let Some((value, length)) = token::leading_whole(&self.input[start..])
            && self.allowed.contains(value.into())
        {
            self.token = start..start + length;
            return Ok(value.into());
        }
        self.any_number(field, index)
    }

    fn any_number(&mut self, field: &Field, index: Option<i128>) -> Result<i128, Fault> {
        let token = self.token_for(field, index)?;
        match token::parse(&field.domain, token) {
            Some(value) if self.allowed.contains(value) => {
                if field.prime && !primes::is_prime(value) {
                    let limit = if value > primes::RANGE.high { " below 2^64" } else { "" };
                    return self.fail(format!("`{}` is {value}, but must be a prime{limit}", label(field, index)));
                }
                Ok(value)
            }
            value => self.fail(self.wrong_number(field, index, token, value.is_some())),
        }
    }

    fn wrong_number(&self, field: &Field, index: Option<i128>, token: &[u8], is_number: bool) -> String {
        let (domain, token) = (&field.domain, quote(token));
        if field.name.is_empty() {
            return format!("expected `{}`, found `{token}`", domain.text);
        }
        let mut limits = domain.text.clone();
        if let [span] = self.allowed.spans()
            && limits.contains(|letter: char| letter.is_ascii_alphabetic() && letter != 'e')
            && domain.words.is_empty()
        {
            limits += &format!(", which is {}..{} here", token::show(domain, span.low), token::show(domain, span.high));
        }
        let form = match domain.kind {
            _ if is_number || !domain.words.is_empty() => String::new(),
            Kind::Decimal { places } => format!("a decimal with at most {places} places "),
            _ => "an integer ".to_owned(),
        };
        format!("`{}` is {token}, but must be {form}in {limits}", label(field, index))
    }

    fn token_for(&mut self, field: &Field, index: Option<i128>) -> Result<&'b [u8], Fault> {
        match self.next_token() {
            Some(token) => Ok(token),
            None => Err(Fault {
                offset: self.token.end,
                message: format!("the input ends before `{}`", label(field, index)),
            }),
        }
    }

    fn check_each(&self, field: &Field) -> Result<(), Fault> {
        let Some(each) = &field.each else { return Ok(()) };
        for (value, place) in self.state.values(field.slot).zip(1..) {
            let fault = match each.expr.holds_for_element(&self.state, place) {
                Ok(true) => continue,
                Ok(false) => "does not hold".to_owned(),
                Err(cause) => cause.to_string(),
            };
            let (element, value) = (label(field, Some(place)), token::show(&field.domain, value));
            return self.fail(format!("`{element}` is {value}, and there the condition {} {fault}", each.text));
        }
        Ok(())
    }

    fn check_relation(&self, id: FieldId, value: i128) -> Result<(), Fault> {
        let field = &self.syntax[id];
        let Some(relation) = field.relation else { return Ok(()) };
        let previous = &self.syntax[FieldId(id.0 - 1)];
        let previous_value = self.latest(previous);
        if relation.holds(previous_value, value) {
            return Ok(());
        }
        let (left, right) = (&previous.name, &field.name);
        let [left_value, right_value] = [previous_value, value].map(|value| token::show(&field.domain, value));
        let sign = relation.sign();
        self.fail(format!(
            "`{left}` is {left_value} and `{right}` is {right_value}, which breaks `{left}{sign}{right}`"
        ))
    }

    /// The value of a single field that has just been read.
    pub(super) fn latest(&self, field: &Field) -> i128 {
        self.state.number(field.slot).expect("the field has been read")
    }

    fn spend(&mut self, field: &Field, place: i128) -> Result<(), Fault> {
        for &index in &field.budgets {
            match self.syntax.budgets[index].limit.value(&self.state, place) {
                Ok(limit) if self.state.spent[index] <= limit => self.overspent_at[index] = self.token.start,
                Ok(_) => {}
                Err(cause) => return self.fail(format!("{} {cause}", self.syntax.budgets[index].text)),
            }
        }
        match self.state.spend(self.syntax, field, place) {
            Ok(()) => Ok(()),
            Err(cause) => self.fail(format!("the budget over `{}` {cause}", field.name)),
        }
    }
}

fn label(field: &Field, index: Option<i128>) -> String {
    match index {
        Some(index) => format!("{}[{index}]", field.name),
        None if field.name.is_empty() => field.domain.text.clone(),
        None => field.name.clone(),
    }
}

/// How a list fails to be `sorted`, `distinct`, `balanced` or the parents in a tree.
pub fn broken_property(field: &Field, values: &List) -> Option<String> {
    let name = &field.name;
    let element = |index: usize| format!("`{name}[{}]` is {}", index + 1, token::show(&field.domain, values.at(index)));
    if field.sorted
        && let Some(index) = (1..values.len()).position(|next| values.at(next - 1) > values.at(next))
    {
        return Some(format!("{} and {}, but `{name}` must be sorted", element(index), element(index + 1)));
    }
    if field.distinct && values.has_repeats() {
        let mut taken = Taken::default();
        let index = values.iter().position(|value| !taken.insert(Tuple::of(value)))?;
        let earlier = values.iter().position(|value| value == values.at(index))?;
        return Some(format!("{} and {}, but `{name}` must be distinct", element(earlier), element(index)));
    }
    if field.balanced {
        let step = |open: usize, letter| open.checked_add_signed(if letter == b'('.into() { 1 } else { -1 });
        if values.iter().try_fold(0, step) != Some(0) {
            return Some(format!("the brackets of `{name}` must be balanced"));
        }
    }
    if let Some(root) = field.root {
        let mut components = Components::new(values.len() + 1);
        let mut edges = values.iter().zip(1..);
        let (parent, child) = edges.find(|(parent, child)| !components.join(*child, (parent - root) as usize))?;
        return Some(format!("the parent of {} is {parent}, which closes a cycle", root + child as i128));
    }
    None
}
