//! What follows a field's colon: a range, a set of letters, or choices.

use super::{Parsed, Parser};
use crate::expr::{Expr, Op};
use crate::letters::Letters;
use crate::syntax::{Domain, FIRST_WORD, Kind, Word};

const MAX_CHOICES: usize = 200;
const LETTERS_HELP: &str = "write letters as in `[a-z]` or `[.#]`, with `\\` before a `]` or `\\` among them";

/// A bound, counted in units of its last decimal place.
#[derive(Clone)]
struct Scaled {
    expr: Expr,
    places: u32,
}

#[derive(Default)]
struct Choices {
    ranges: Vec<(Scaled, Scaled)>,
    words: Vec<Word>,
}

impl Parser<'_> {
    pub(super) fn domain(&mut self) -> Parsed<Domain> {
        let start = self.cursor.position();
        if self.cursor.sees("[") {
            let letters = self.letters()?;
            let ranges = runs(&letters.codes().iter().map(|code| i128::from(*code)).collect::<Vec<_>>());
            let text = self.cursor.since(start);
            return Ok(Domain { kind: Kind::Letters, ranges, words: Vec::new(), letters, text });
        }
        let mut choices = Choices::default();
        if self.cursor.sees_choices() {
            self.cursor.eat_spaced("(");
            self.choice(&mut choices, true)?;
            while self.cursor.eat_spaced("|") {
                self.choice(&mut choices, true)?;
            }
            self.cursor.skip_spaces();
            self.cursor.expect(")", "write choices as in `(-1|1..n)` or `(\"red\"|\"green\")`")?;
        } else {
            self.choice(&mut choices, false)?;
        }
        Ok(choices.into_domain(self.cursor.since(start)))
    }

    /// `2` or `"add"`.
    pub(super) fn fixed_token(&mut self) -> Parsed<Domain> {
        const HELP: &str = "write a field as in `n:1..100`, a fixed word in quotes, and no spaces in a bound";
        let start = self.cursor.position();
        let mut choices = Choices::default();
        if self.cursor.sees("\"") {
            choices.words.push(self.quoted_word()?);
        } else {
            let Some(number) = self.signed_number()? else { return self.cursor.unexpected("a field", HELP) };
            choices.ranges.push((number.clone(), number));
        }
        if !self.cursor.at_field_end() {
            return self.cursor.unexpected("a space after this fixed token", HELP);
        }
        Ok(choices.into_domain(self.cursor.since(start)))
    }

    pub(super) fn eat_range_sign(&mut self) -> bool {
        self.cursor.eat_spaced("..=") || self.cursor.eat_spaced("..")
    }

    fn choice(&mut self, choices: &mut Choices, in_brackets: bool) -> Parsed<()> {
        if choices.ranges.len() + choices.words.len() == MAX_CHOICES {
            return self.cursor.fail(format!("there are over {MAX_CHOICES} choices"), "use a range, as in `1..1000`");
        }
        if self.cursor.sees("\"") {
            choices.words.push(self.quoted_word()?);
            return Ok(());
        }
        let low = self.scaled_bound(in_brackets)?;
        let high = if self.eat_range_sign() { self.scaled_bound(in_brackets)? } else { low.clone() };
        choices.ranges.push((low, high));
        Ok(())
    }

    fn scaled_bound(&mut self, in_brackets: bool) -> Parsed<Scaled> {
        let start = self.cursor.position();
        if let Some(decimal) = self.signed_number()?.filter(|number| number.places > 0) {
            return Ok(decimal);
        }
        self.cursor.go_to(start);
        let expr = if in_brackets { self.spaced_expr()? } else { self.bound()? };
        Ok(Scaled { expr, places: 0 })
    }

    fn signed_number(&mut self) -> Parsed<Option<Scaled>> {
        let start = self.cursor.position();
        let sign = if self.cursor.eat("-") { -1 } else { 1 };
        if !self.cursor.peek().is_some_and(|letter| letter.is_ascii_digit()) {
            self.cursor.go_to(start);
            return Ok(None);
        }
        let (units, places) = self.number()?;
        Ok(Some(Scaled { expr: Expr::Number(sign * units), places }))
    }

    fn quoted_word(&mut self) -> Parsed<Word> {
        const HELP: &str = "put each word in its own quotes, as in `\"add\"`; `\"\"` alone is an empty line";
        let start = self.cursor.position();
        self.cursor.eat("\"");
        let word = self.cursor.take_while(|letter| letter != '"' && !letter.is_whitespace());
        self.cursor.expect("\"", HELP)?;
        if word.is_empty() {
            return self.cursor.fail_at(start, "this word is empty", HELP);
        }
        let place = self.words.iter().position(|known| known == word).unwrap_or_else(|| {
            self.words.push(word.to_owned());
            self.words.len() - 1
        });
        Ok(Word { text: word.to_owned(), value: FIRST_WORD + place as i128 })
    }

    /// `[a-z]`
    fn letters(&mut self) -> Parsed<Letters> {
        self.cursor.eat("[");
        let mut codes = Vec::new();
        while codes.is_empty() || !self.cursor.eat("]") {
            let start = self.cursor.position();
            let first = self.letter()?;
            let last = if !self.cursor.sees("-]") && self.cursor.eat("-") { self.letter()? } else { first };
            if first > last {
                let message = format!("the letters `{}` go backwards", self.cursor.since(start));
                return self.cursor.fail_at(start, message, "swap them; for `-` itself, put it first or last");
            }
            codes.extend(first..=last);
        }
        Ok(Letters::new(&codes))
    }

    fn letter(&mut self) -> Parsed<u8> {
        let protected = self.cursor.eat("\\");
        match self.cursor.peek() {
            Some(' ') => self.cursor.fail("a word cannot have a space", "remove it, or close the letters with `]`"),
            Some(letter) if letter.is_ascii_graphic() && (protected || letter != ']') => {
                self.cursor.take();
                Ok(letter as u8)
            }
            _ => self.cursor.unexpected("a letter", LETTERS_HELP),
        }
    }
}

impl Choices {
    fn into_domain(self, text: String) -> Domain {
        let places = self.ranges.iter().map(|(low, high)| low.places.max(high.places)).max().unwrap_or(0);
        let rescale = |bound: Scaled| match places - bound.places {
            0 => bound.expr,
            missing => bound.expr.join(Op::Multiply, Expr::Number(10_i128.pow(missing))),
        };
        let mut ranges: Vec<_> = self.ranges.into_iter().map(|(low, high)| (rescale(low), rescale(high))).collect();
        let mut words = self.words;
        words.sort_by_key(|word| word.value);
        words.dedup_by_key(|word| word.value);
        ranges.extend(runs(&words.iter().map(|word| word.value).collect::<Vec<_>>()));
        let kind = if places == 0 { Kind::Integer } else { Kind::Decimal { places } };
        Domain { kind, ranges, words, letters: Letters::default(), text }
    }
}

/// Increasing values, as the fewest ranges.
fn runs(values: &[i128]) -> Vec<(Expr, Expr)> {
    let runs = values.chunk_by(|value, next| value + 1 == *next);
    runs.map(|run| (Expr::Number(run[0]), Expr::Number(run[run.len() - 1]))).collect()
}
