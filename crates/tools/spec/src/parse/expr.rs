//! Expressions. `spaced` says whether spaces may come between the parts, as they may in brackets and conditions.

use super::{Parsed, Parser};
use crate::expr::{COMPARISONS, Expr, Name, Op, Summary};
use crate::syntax::Kind;

const MAX_OPERANDS: usize = 100;
const MAX_PLACES: u32 = 30;
const VALUE_HELP: &str = "write a number or an earlier field, as in `1..2e5` or `1..n-1`, with no spaces";

/// The operators, from the loosest to the tightest but for `^`.
const LEVELS: [&[(&str, Op)]; 5] = [
    &[("||", Op::Or)],
    &[("&&", Op::And)],
    &COMPARISONS,
    &[("+", Op::Add), ("-", Op::Subtract)],
    &[("*", Op::Multiply), ("/", Op::Divide), ("%", Op::Remainder)],
];
const COMPARISON_LEVEL: usize = 2;
const SUM_LEVEL: usize = 3;

impl Parser<'_> {
    /// Arithmetic that ends at the first space outside brackets.
    pub(super) fn bound(&mut self) -> Parsed<Expr> {
        self.operands = 0;
        self.binary(SUM_LEVEL, false)
    }

    /// Any expression, with the spaces around it.
    pub(super) fn spaced_expr(&mut self) -> Parsed<Expr> {
        self.operands = 0;
        self.inner_expr()
    }

    /// An array or a word that is all there is before `end`.
    pub(super) fn list_before(&mut self, end: &str) -> Option<Name> {
        let start = self.cursor.position();
        self.cursor.skip_spaces();
        let word = self.cursor.word();
        self.cursor.eat(word);
        self.cursor.skip_spaces();
        let list = self.scope.look_up(word).filter(|name| self.cursor.sees(end) && self.is_list(*name));
        match list {
            Some(list) => self.scope.mark_used(list.slot),
            None => self.cursor.go_to(start),
        }
        list
    }

    /// Digits, with perhaps a fraction and an exponent: its count of units, and the decimal places of a unit.
    pub(super) fn number(&mut self) -> Parsed<(i128, u32)> {
        let start = self.cursor.position();
        let whole = self.cursor.take_while(|letter| letter.is_ascii_digit());
        let fraction = self.digits_after(&["."]);
        let exponent = self.digits_after(&["e", "E"]);
        let value = || {
            let digits: i128 = format!("{whole}{fraction}").parse().ok()?;
            let exponent: u32 = if exponent.is_empty() { 0 } else { exponent.parse().ok()? };
            let places = u32::try_from(fraction.len()).ok().filter(|places| *places <= MAX_PLACES)?;
            let units = digits.checked_mul(10_i128.checked_pow(exponent.saturating_sub(places))?)?;
            Some((units, places.saturating_sub(exponent)))
        };
        match value() {
            Some(number) => Ok(number),
            None => {
                self.cursor.fail_at(start, "this number is too long", "write it as a word, as in `s[1..100]:[0-9]`")
            }
        }
    }

    /// Takes one of the signs only if digits follow it.
    fn digits_after(&mut self, signs: &[&str]) -> String {
        let start = self.cursor.position();
        if signs.iter().any(|sign| self.cursor.eat(sign)) {
            let digits = self.cursor.take_while(|letter| letter.is_ascii_digit());
            if !digits.is_empty() {
                return digits.to_owned();
            }
        }
        self.cursor.go_to(start);
        String::new()
    }

    fn inner_expr(&mut self) -> Parsed<Expr> {
        let expr = self.nested(|parser| parser.binary(0, true))?;
        self.cursor.skip_spaces();
        Ok(expr)
    }

    fn binary(&mut self, level: usize, spaced: bool) -> Parsed<Expr> {
        let Some(operators) = LEVELS.get(level) else { return self.unary(spaced) };
        let mut left = self.binary(level + 1, spaced)?;
        let mut is_first = true;
        while let Some((op, position)) = self.operator(operators, spaced) {
            if level == COMPARISON_LEVEL && !is_first {
                return self.cursor.fail_at(position, "comparisons cannot be chained here", "write `a<b && b<c`");
            }
            is_first = false;
            let right = self.binary(level + 1, spaced)?;
            left = self.combine(left, op, right, position)?;
        }
        Ok(left)
    }

    fn operator(&mut self, operators: &[(&str, Op)], spaced: bool) -> Option<(Op, usize)> {
        if spaced {
            self.cursor.skip_spaces();
        }
        let position = self.cursor.position();
        if self.cursor.sees("//") {
            return None;
        }
        operators.iter().find(|(sign, _)| self.cursor.eat(sign)).map(|(_, op)| (*op, position))
    }

    fn combine(&self, left: Expr, op: Op, right: Expr, position: usize) -> Parsed<Expr> {
        if let (Expr::Number(left), Expr::Number(right)) = (&left, &right)
            && let Err(cause) = op.apply(*left, *right)
        {
            return self.cursor.fail_at(position, format!("this {cause}"), "compare the numbers with the statement");
        }
        Ok(left.join(op, right))
    }

    fn unary(&mut self, spaced: bool) -> Parsed<Expr> {
        if spaced {
            self.cursor.skip_spaces();
        }
        let start = self.cursor.position();
        self.operands += 1;
        if self.operands > MAX_OPERANDS {
            return self.cursor.fail("this expression is too long", "make it shorter");
        }
        for (sign, op) in [("-", Op::Subtract), ("!", Op::Equal)] {
            if self.cursor.eat(sign) {
                let operand = self.nested(|parser| parser.unary(spaced))?;
                return self.combine(Expr::Number(0), op, operand, start);
            }
        }
        let base = self.atom()?;
        let Some((op, position)) = self.operator(&[("^", Op::Power)], spaced) else { return Ok(base) };
        let exponent = self.nested(|parser| parser.unary(spaced))?;
        self.combine(base, op, exponent, position)
    }

    fn atom(&mut self) -> Parsed<Expr> {
        let start = self.cursor.position();
        if self.cursor.eat("(") {
            let inner = self.inner_expr()?;
            self.cursor.expect(")", "close the bracket")?;
            return Ok(inner);
        }
        if self.cursor.eat("'") {
            return self.letter_code();
        }
        if self.cursor.peek().is_some_and(|letter| letter.is_ascii_digit()) {
            let (units, places) = self.number()?;
            if places > 0 {
                return self.cursor.fail_at(start, "a decimal can only be a whole bound", "write `x:0.00..1.00`");
            }
            if !self.cursor.word().is_empty() {
                return self.cursor.unexpected("an operator", "write a product with `*`, as in `2*n`");
            }
            return Ok(Expr::Number(units));
        }
        let word = self.cursor.word();
        if word.is_empty() {
            return self.cursor.unexpected("a number or a name", VALUE_HELP);
        }
        self.cursor.eat(word);
        if self.cursor.eat("(") { self.call(word, start) } else { self.named(word, start) }
    }

    /// The rest of `'.'`.
    fn letter_code(&mut self) -> Parsed<Expr> {
        const HELP: &str = "write one letter in single quotes, as in `'a'`";
        if !self.cursor.sees("\\'") || self.cursor.sees("\\''") {
            self.cursor.eat("\\");
        }
        let Some(letter) = self.cursor.peek().filter(char::is_ascii_graphic) else {
            return self.cursor.unexpected("a letter", HELP);
        };
        self.cursor.take();
        self.cursor.expect("'", HELP)?;
        Ok(Expr::Number(u32::from(letter).into()))
    }

    /// What follows `function(`.
    fn call(&mut self, function: &str, start: usize) -> Parsed<Expr> {
        const HELP: &str = "the functions are `min(x,y)`, `max(x,y)`, `abs(x)` and, \
                            of an array or a word, `len(a)`, `sum(a)`, `min(a)`, `max(a)` and `count(a,x)`";
        if function == "count" {
            return self.count_of_elements(start);
        }
        let expr = match (function, self.list_before(")")) {
            ("len", Some(list)) => Expr::Summary(Summary::Len, list),
            ("sum", Some(list)) => Expr::Summary(Summary::Sum, self.numeric(list, start)?),
            ("min", Some(list)) => Expr::Summary(Summary::Min, self.numeric(list, start)?),
            ("max", Some(list)) => Expr::Summary(Summary::Max, self.numeric(list, start)?),
            ("abs", None) => Expr::Abs(Box::new(self.inner_expr()?)),
            ("min" | "max", None) => {
                let op = if function == "min" { Op::Min } else { Op::Max };
                let mut expr = self.inner_expr()?;
                self.cursor.expect(",", HELP)?;
                loop {
                    expr = expr.join(op, self.inner_expr()?);
                    if !self.cursor.eat(",") {
                        break expr;
                    }
                }
            }
            ("len" | "sum", None) => return self.cursor.unexpected("an earlier array or word", HELP),
            ("abs", Some(_)) => return self.cursor.fail_at(start, "`abs` needs a number", HELP),
            _ => return self.cursor.fail_at(start, format!("there is no function `{function}`"), HELP),
        };
        self.cursor.expect(")", HELP)?;
        Ok(expr)
    }

    /// What follows `count(`.
    fn count_of_elements(&mut self, start: usize) -> Parsed<Expr> {
        const HELP: &str = "name an array or a word and then a value, as in `count(a,0)` or `count(s,'#')`";
        let Some(list) = self.list_before(",") else {
            return self.cursor.unexpected("an earlier array or word, and a comma", HELP);
        };
        let list = self.numeric(list, start)?;
        self.cursor.eat(",");
        let value = self.inner_expr()?;
        self.cursor.expect(")", HELP)?;
        Ok(Expr::Count(list, Box::new(value)))
    }

    /// A field, an element of one, or `i`.
    fn named(&mut self, word: &str, start: usize) -> Parsed<Expr> {
        let Some(name) = self.scope.look_up(word) else {
            let help = match word {
                "i" if self.has_place => return Ok(Expr::Place),
                "i" => "`i` is the place in an array or in braces; use it only there",
                "tests" => "tests are independent, so none can use their count",
                _ => "use only fields that come earlier; a fixed word needs quotes, and letters need `[a-z]`",
            };
            return self.cursor.fail_at(start, format!("no field before this is named `{word}`"), help);
        };
        self.scope.mark_used(name.slot);
        let name = self.numeric(name, start)?;
        if self.is_list(name) && self.cursor.eat("[") {
            let index = self.inner_expr()?;
            self.cursor.expect("]", "write an element as in `a[1]`")?;
            return Ok(Expr::Element(name, Box::new(index)));
        }
        if !self.syntax[name.field].is_single() {
            let help = format!("write `len({word})`, `sum({word})`, `min({word})`, `max({word})` or `{word}[1]`");
            return self.cursor.fail_at(start, format!("`{word}` has many values"), help);
        }
        Ok(Expr::Field(name))
    }

    /// One letter is also a word.
    fn is_list(&self, name: Name) -> bool {
        let field = &self.syntax[name.field];
        !field.is_single() || field.is_letters()
    }

    fn numeric(&self, name: Name, start: usize) -> Parsed<Name> {
        let field = &self.syntax[name.field];
        if matches!(field.domain.kind, Kind::Decimal { .. }) {
            let help = "expressions have only integers; relate two decimals as in `x<=y:0.0..1.0`";
            return self.cursor.fail_at(start, format!("`{}` is a decimal", field.name), help);
        }
        if !field.domain.words.is_empty() {
            let help = "give each word an alternative, as in `q{\"add\" x:1..9 | \"pop\"}`";
            return self.cursor.fail_at(start, format!("`{}` can be a quoted word, not a number", field.name), help);
        }
        Ok(name)
    }
}
