//! Names and arithmetic: from a statement's formula to an expression of a spec.

use itertools::Itertools;

use super::draft::Draft;
use crate::statement::sentence::bare;

const NUMBER_WORDS: [&str; 11] =
    ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];
/// No longer formula is read, which bounds the depth of brackets.
const MAX_TOKENS: usize = 80;

/// Such as `n`, `a_i` or `x_{i,1}`.
#[derive(Clone, PartialEq)]
pub struct Name {
    pub base: String,
    pub subscript: String,
}

impl Name {
    pub fn parse(text: &str) -> Option<Self> {
        let name = pattern!(r"^\\?([A-Za-z]{1,12}) ?('?)(?:_(\w)|_\{([-+*,A-Za-z0-9_ ]+)\})?('?)$").captures(text)?;
        let prime = if name[2].len() + name[5].len() > 0 { "p" } else { "" };
        let subscript = name.get(3).or(name.get(4)).map_or("", |it| it.as_str()).to_owned();
        Some(Self { base: format!("{}{prime}", &name[1]), subscript })
    }

    /// The name in a spec: `a` for `a_i`, and `x1` for `x_{i,1}`.
    pub fn key(&self) -> String {
        let kept = pattern!(r"\b[ij]+\b(?:[-+]\d)?|\B[ij]$|^[ij]\B\d*|[^A-Za-z0-9]").replace_all(&self.subscript, "");
        format!("{}{kept}", self.base)
    }

    pub fn is_index(&self) -> bool {
        self.subscript.is_empty() && ["i", "j"].contains(&self.base.as_str())
    }
}

/// An expression in the notation of specs.
#[derive(Clone, PartialEq, Default)]
pub struct Term {
    pub text: String,
    /// Its value, if it names no field.
    pub value: Option<i128>,
    pub fields: Vec<usize>,
    /// Whether it has `i`.
    pub uses_place: bool,
    /// How loosely its last operator binds: 0 for none, then `^`, `*` and `+`.
    looseness: u8,
}

impl Term {
    pub fn number(value: i128) -> Self {
        let size = value.unsigned_abs();
        let round = |size: u128| {
            let digits = size.to_string();
            match digits.trim_end_matches('0') {
                short if size < 10_000 || short.len() > 2 => {
                    (size > 1 << 15 && size.is_power_of_two()).then(|| format!("2^{}", size.ilog2()))
                }
                short if short.len() == 1 => Some(format!("{short}e{}", digits.len() - 1)),
                short => Some(format!("{}.{}e{}", &short[..1], &short[1..], digits.len() - 1)),
            }
        };
        let below_round = || round(size + 1).filter(|_| value > 100_000).map(|text| text + "-1");
        let text = round(size).or_else(below_round).unwrap_or(size.to_string());
        let looseness = if value < 0 || text.contains(['-', '^']) { 3 } else { 0 };
        Self {
            text: if value < 0 { format!("-{text}") } else { text },
            value: Some(value),
            looseness,
            ..Self::default()
        }
    }

    /// A field that is not yet in the draft.
    pub fn name(name: &str) -> Self {
        Self { text: name.to_owned(), ..Self::default() }
    }

    pub fn field(draft: &Draft, field: usize) -> Self {
        Self { text: draft.fields[field].name.clone(), fields: vec![field], ..Self::default() }
    }

    pub fn call(function: &str, arguments: &[Self]) -> Self {
        Self {
            text: format!("{function}({})", arguments.iter().map(|it| &it.text).join(",")),
            fields: arguments.iter().flat_map(|it| it.fields.clone()).collect(),
            uses_place: arguments.iter().any(|it| it.uses_place),
            ..Self::default()
        }
    }

    /// `None` on overflow.
    pub fn join(&self, operator: char, other: &Self) -> Option<Self> {
        if let (Some(left), Some(right)) = (self.value, other.value) {
            let value = match operator {
                '+' => left.checked_add(right),
                '-' => left.checked_sub(right),
                '*' => left.checked_mul(right),
                '/' => left.checked_div(right),
                '%' => left.checked_rem(right),
                _ => left.checked_pow(right.try_into().ok()?),
            };
            return value.filter(|it| it.unsigned_abs() < 1 << 120).map(Self::number);
        }
        let looseness = [('^', 1), ('+', 3), ('-', 3)].iter().find(|it| it.0 == operator).map_or(2, |it| it.1);
        let side = |term: &Self, is_loose| if is_loose { format!("({})", term.text) } else { term.text.clone() };
        let left = if self.value == Some(0) && operator == '-' {
            String::new()
        } else {
            side(self, self.looseness > looseness)
        };
        let text = format!("{left}{operator}{}", side(other, other.looseness >= looseness));
        Some(Self { text, looseness, ..Self::call("", &[self.clone(), other.clone()]) })
    }

    pub fn plus(&self, amount: i128) -> Self {
        let sum = match (amount, self.text.strip_suffix(if amount > 0 { "-1" } else { "+1" })) {
            (0, _) => None,
            (1 | -1, Some(text)) if self.value.is_none() && !text.is_empty() => {
                Some(Self { text: text.to_owned(), ..self.clone() })
            }
            _ => self.join(if amount > 0 { '+' } else { '-' }, &Self::number(amount.abs())),
        };
        sum.unwrap_or_else(|| self.clone())
    }

    /// A formula or a number in words, as `clause` means it. `None` if any part is unknown.
    pub fn parse(text: &str, draft: &Draft, clause: usize) -> Option<Self> {
        if let Some(value) = NUMBER_WORDS.iter().position(|word| *word == text) {
            return Some(Self::number(value as i128));
        }
        let whole_sum = pattern!(r"\b([a-zA-Z])_[01]\+(?:\w_\d\+)*\.\.\.\+?\w_(?:\w|\{\w-1\})");
        let text = whole_sum.replace_all(bare(text), "∑$1");
        let token = pattern!(
            r"\d+(?:\.\d+)?|∑(?:_(?:\w|\{[^{}]*\}))?(?:\^(?:\w|\{[^{}]*\}))?|min\b|max\b|mod|[A-Za-z]+'?(?:_(?:\w|\{[^{}]*\}))?'?|[^ ]"
        );
        let mut tokens = token.find_iter(&text).map(|it| it.as_str()).collect_vec();
        tokens.reverse();
        let mut parser = Parser { tokens, draft, clause };
        if parser.tokens.len() > MAX_TOKENS { None } else { parser.sum().filter(|_| parser.tokens.is_empty()) }
    }
}

struct Parser<'a> {
    /// The next one is the last.
    tokens: Vec<&'a str>,
    draft: &'a Draft,
    clause: usize,
}

impl Parser<'_> {
    fn eat(&mut self, token: &str) -> bool {
        self.tokens.pop_if(|next| *next == token).is_some()
    }

    fn sum(&mut self) -> Option<Term> {
        let mut term = if self.tokens.last() == Some(&"-") { Term::number(0) } else { self.product()? };
        while let Some(sign) = self.tokens.pop_if(|it| ["+", "-"].contains(it)) {
            term = term.join(sign.parse().ok()?, &self.product()?)?;
        }
        Some(term)
    }

    fn product(&mut self) -> Option<Term> {
        let mut term = self.power()?;
        loop {
            let is_implied =
                self.tokens.last().is_some_and(|it| it.starts_with(|it: char| it.is_alphabetic() || it == '('));
            let operator = match () {
                () if self.eat("/") => '/',
                () if self.eat("mod") => '%',
                () if self.eat("*") || is_implied => '*',
                () => return Some(term),
            };
            term = term.join(operator, &self.power()?)?;
        }
    }

    fn power(&mut self) -> Option<Term> {
        let token = self.tokens.pop()?;
        if let Some((whole, fraction)) = token.split_once('.').filter(|_| self.eat("*")) {
            let digits = Term::number(format!("{whole}{fraction}").parse().ok()?);
            return digits
                .join('*', &self.power()?)?
                .join('/', &Term::number(10_i128.checked_pow(fraction.len() as u32)?));
        }
        let base = self.atom(token)?;
        if self.eat("^") { base.join('^', &self.power()?) } else { Some(base) }
    }

    fn atom(&mut self, token: &str) -> Option<Term> {
        match token {
            "(" | "{" | "⌊" => {
                self.sum().filter(|_| self.eat(")") || self.eat("}") || self.eat("⌋") || self.tokens.is_empty())
            }
            "|" => {
                let named = Name::parse(self.tokens.last()?).and_then(|name| self.draft.find(&name, self.clause));
                let size = match named.filter(|it| self.draft.fields[*it].is_word) {
                    Some(word) => self.tokens.pop().map(|_| Term::call("len", &[Term::field(self.draft, word)]))?,
                    None => Term::call("abs", &[self.sum()?]),
                };
                self.eat("|").then_some(size)
            }
            "min" | "max" if self.eat("(") || self.eat("{") => {
                let mut term = self.sum()?;
                while self.eat(",") {
                    term = Term::call(token, &[term, self.sum()?]);
                }
                (self.eat(")") || self.eat("}") || self.tokens.is_empty()).then_some(term)
            }
            _ if token.starts_with('∑') => {
                let array = self.draft.find(&Name::parse(self.tokens.pop()?)?, self.clause)?;
                let is_whole = self.draft.fields[array].is_array()
                    && !self.tokens.last().is_some_and(|it| ["*", "^"].contains(it));
                is_whole.then(|| Term::call("sum", &[Term::field(self.draft, array)]))
            }
            _ => token
                .parse()
                .ok()
                .filter(|it| *it < 1 << 120)
                .map(Term::number)
                .or_else(|| self.name(&Name::parse(token)?)),
        }
    }

    fn name(&self, name: &Name) -> Option<Term> {
        let whole = Name { base: name.base.clone(), subscript: String::new() };
        let array = self.draft.find(&whole, self.clause).filter(|it| self.draft.fields[*it].is_array());
        if let Some(array) = array.filter(|_| name.key() != name.base) {
            // One element, such as `a_1` or `a_n`.
            if let Some(index) = Term::parse(&name.subscript, self.draft, self.clause) {
                let index = index.plus(1 - self.draft.fields[array].first_index.unwrap_or(1));
                return Some(Term {
                    text: format!("{}[{}]", name.base, index.text),
                    ..Term::call("", &[Term::field(self.draft, array), index])
                });
            }
        }
        match self.draft.find(name, self.clause).map(|it| (Term::field(self.draft, it), &self.draft.fields[it])) {
            Some((_, field)) if field.is_array() && name.subscript.contains(['+', '-']) => None,
            Some((term, field)) if field.is_array() => Some(Term { text: term.text + "[i]", uses_place: true, ..term }),
            Some((term, field)) if field.has_length_named(name) => Some(Term::call("len", &[term])),
            Some((term, field)) => (!field.is_word).then_some(term),
            None if name.is_index() => Some(Term { text: "i".to_owned(), uses_place: true, ..Term::default() }),
            // A product such as `nm`.
            None if (2..=3).contains(&name.base.len()) => {
                Term::parse(&name.base.chars().join("*"), self.draft, self.clause).filter(|_| name.subscript.is_empty())
            }
            None => None,
        }
    }
}

/// The parts between the separators that are outside all brackets.
pub fn split_outside<'a>(text: &'a str, separators: &[char]) -> Vec<&'a str> {
    let mut depth = 0;
    let is_cut = |letter| {
        depth += i32::from("({[".contains(letter)) - i32::from(")}]".contains(letter));
        depth == 0 && separators.contains(&letter)
    };
    text.split(is_cut).filter(|part| !part.is_empty()).collect()
}
