//! From the text of a spec to its [`Syntax`]. This file has the lines and the braces.

mod cursor;
mod domain;
mod expr;
mod field;
mod graph;
mod narrow;
mod scope;

use self::cursor::Cursor;
pub use self::narrow::Narrowing;
use self::scope::Scope;
use crate::error::SyntaxError;
use crate::expr::{Expr, Summary};
use crate::syntax::{Budget, Condition, FieldId, Item, Key, Line, Repeat, RepeatKind, Syntax, own_fields};

type Parsed<T> = Result<T, Box<SyntaxError>>;

/// Far beyond any real spec. They bound the time and the stack of all that follows.
const MAX_DEPTH: usize = 24;
const MAX_PARTS: usize = 300;

#[derive(Default)]
struct Parser<'a> {
    cursor: Cursor<'a>,
    syntax: Syntax,
    scope: Scope,
    /// How many braces and brackets are open.
    depth: usize,
    /// The lines and fields so far.
    parts: usize,
    /// The operands so far in this expression.
    operands: usize,
    /// Whether `i` has a meaning here.
    has_place: bool,
    has_tests: bool,
    repeats: usize,
    /// Each quoted word so far, once.
    words: Vec<String>,
    narrowings: &'a [Narrowing],
}

pub fn parse(text: &str, narrowings: &[Narrowing]) -> Result<Syntax, SyntaxError> {
    let mut parser = Parser { cursor: Cursor::new(text), narrowings, ..Parser::default() };
    let items = parser.spec().map_err(|error| *error)?;
    for field in &mut parser.syntax.fields {
        field.is_used = parser.syntax.has_distinct_rounds || parser.scope.is_used(field.slot);
    }
    Ok(Syntax { items, slots: parser.scope.slots(), ..parser.syntax })
}

impl Parser<'_> {
    fn spec(&mut self) -> Parsed<Vec<Item>> {
        self.cursor.skip_line_breaks();
        let line = self.cursor.line();
        let tests = self.test_count()?;
        let items = self.items()?;
        if self.cursor.sees("|") {
            return self.cursor.fail("`|` is outside braces", "write alternatives as in `q{1 x:1..n | 2 y:1..n}`");
        }
        if self.cursor.sees("}") {
            return self.cursor.fail("this `}` closes nothing", "remove it, or add a count and `{` before it");
        }
        if items.is_empty() {
            return self.cursor.fail("a line of input is missing", "describe each line, as in `n:1..100; a[n]:1..1e9`");
        }
        let Some(field) = tests else { return Ok(items) };
        let repeat = Repeat {
            number: self.number_repeat(),
            count: Expr::Field(self.syntax.name(field)),
            alternatives: vec![items],
            keys: Vec::new(),
            kind: RepeatKind::Tests,
            fields: 1..self.syntax.fields.len(),
            line,
        };
        Ok(vec![Item::Line(Line { fields: vec![field], condition: None }), Item::Repeat(repeat)])
    }

    /// Lines, up to `|`, `}` or the end.
    fn items(&mut self) -> Parsed<Vec<Item>> {
        let mut items = Vec::new();
        loop {
            self.cursor.skip_line_breaks();
            if self.cursor.at_line_end() {
                return Ok(items);
            }
            self.count_part()?;
            if self.cursor.sees_repetition() {
                items.push(Item::Repeat(self.repeat()?));
            } else if self.cursor.sees("tree(") || self.cursor.sees("graph(") {
                items.push(Item::Repeat(self.edges()?));
            } else if self.cursor.sees("parents(") {
                items.push(Item::Line(self.parents()?));
            } else if self.cursor.sees("sum(") {
                self.budget()?;
            } else {
                items.push(Item::Line(self.line(Vec::new())?));
            }
            self.cursor.skip_spaces();
            if !self.cursor.at_line_end() {
                return self.cursor.unexpected("the end of the line", "start a new line here, or write `;`");
            }
        }
    }

    /// The rest of a line that begins with `fields`.
    fn line(&mut self, mut fields: Vec<FieldId>) -> Parsed<Line> {
        if fields.is_empty() && self.cursor.eat("\"\"") {
            return Ok(Line { fields, condition: None });
        }
        loop {
            self.cursor.skip_spaces();
            if self.cursor.at_line_end() {
                return Ok(Line { fields, condition: None });
            }
            if self.cursor.word() == "if" {
                if fields.is_empty() {
                    return self.cursor.fail("this condition has no line", "move it to the end of the line before");
                }
                return Ok(Line { fields, condition: Some(self.condition("if")?) });
            }
            let starts_line = ["tree(", "graph(", "parents(", "sum("].iter().any(|it| self.cursor.sees(it));
            if starts_line || self.cursor.sees_repetition() {
                return self.cursor.fail("this needs a line of its own", "start a new line here, or write `;`");
            }
            fields.extend(self.fields()?);
        }
    }

    /// It ends its line, but an `if` may follow an `each`.
    fn condition(&mut self, keyword: &str) -> Parsed<Condition> {
        let start = self.cursor.position();
        self.cursor.eat(keyword);
        let expr = self.spaced_expr()?;
        self.cursor.skip_spaces();
        if !(self.cursor.at_line_end() || keyword == "each" && self.cursor.word() == "if") {
            let help = "a condition ends its line, and compares with `== != < <= > >=`, joined by `&&` or `||`";
            return self.cursor.unexpected("the end of the line", help);
        }
        Ok(Condition { expr, text: format!("`{}`", self.cursor.since(start)), line: self.cursor.line() })
    }

    fn repeat(&mut self) -> Parsed<Repeat> {
        let line = self.cursor.line();
        let first_field = self.syntax.fields.len();
        let count = self.bound()?;
        self.cursor.skip_spaces();
        let brace = self.cursor.position();
        self.cursor.expect("{", "write a repetition as in `n{x,y:1..9}`")?;
        let had_place = std::mem::replace(&mut self.has_place, true);
        let alternatives = self.nested(Self::alternatives)?;
        self.has_place = had_place;
        if !self.cursor.eat("}") {
            return self.cursor.fail_at(brace, "this `{` is not closed", "add `}` after the lines that repeat");
        }
        let mut keys = Vec::new();
        self.cursor.skip_spaces();
        while self.cursor.word() == "distinct" {
            self.count_part()?;
            keys.push(self.key(&alternatives)?);
            self.cursor.skip_spaces();
        }
        let fields = first_field..self.syntax.fields.len();
        Ok(Repeat { number: self.number_repeat(), count, alternatives, keys, kind: RepeatKind::Plain, fields, line })
    }

    fn alternatives(&mut self) -> Parsed<Vec<Vec<Item>>> {
        let before = self.scope.visible();
        let mut alternatives = Vec::new();
        let mut scopes = Vec::new();
        loop {
            let items = self.items()?;
            if items.is_empty() {
                return self.cursor.unexpected("a line to repeat", "write a repetition as in `n{x,y:1..9}`");
            }
            alternatives.push(items);
            scopes.push(self.scope.replace_visible(before.clone()));
            if !self.cursor.eat("|") {
                self.scope.merge(&scopes);
                return Ok(alternatives);
            }
        }
    }

    /// `distinct` or `distinct(x,y)`, after braces.
    fn key(&mut self, alternatives: &[Vec<Item>]) -> Parsed<Key> {
        const HELP: &str = "name fields of the lines in these braces, as in `n{x,y:1..9} distinct(x)`";
        let start = self.cursor.position();
        self.cursor.eat("distinct");
        let mut slots = Vec::new();
        let mut applies = vec![true; alternatives.len()];
        if self.cursor.eat("(") {
            loop {
                self.cursor.skip_spaces();
                let name = self.cursor.word();
                for (items, applies) in alternatives.iter().zip(&mut applies) {
                    *applies &= own_fields(items).any(|field| self.syntax[field].name == name);
                }
                if name.is_empty() || !applies.contains(&true) {
                    return self.cursor.unexpected("a field in these braces", HELP);
                }
                self.cursor.eat(name);
                let slot = self.scope.slot(name);
                self.scope.mark_used(slot);
                slots.push(slot);
                self.cursor.skip_spaces();
                if !self.cursor.eat(",") {
                    break;
                }
            }
            self.cursor.expect(")", HELP)?;
        }
        slots.sort_by_key(|slot| self.syntax.fields.iter().rposition(|field| field.slot == *slot));
        slots.dedup();
        self.syntax.has_distinct_rounds |= slots.is_empty();
        let number = self.syntax.keys;
        self.syntax.keys += 1;
        Ok(Key { number, slots, applies, text: self.cursor.since(start) })
    }

    fn budget(&mut self) -> Parsed<()> {
        const HELP: &str = "write a budget as in `sum(n)<=2e5`; other conditions follow `if` at the end of a line";
        let start = self.cursor.position();
        self.cursor.eat("sum(");
        let had_place = std::mem::replace(&mut self.has_place, false);
        let term = match self.list_before(")") {
            Some(list) if self.syntax[list.field].is_letters() => {
                let name = &self.syntax[list.field].name;
                let help = format!("to limit the total length, write `sum(len({name}))`");
                return self.cursor.fail_at(start, format!("`{name}` is a word, not a number"), help);
            }
            Some(list) => Expr::Summary(Summary::Sum, list),
            None => self.spaced_expr()?,
        };
        self.cursor.expect(")", HELP)?;
        self.cursor.skip_spaces();
        self.cursor.expect("<=", HELP)?;
        let limit_start = self.cursor.position();
        let limit = self.spaced_expr()?;
        self.has_place = had_place;

        let Some(last) = term.fields().into_iter().max() else {
            return self.cursor.fail_at(start, "this budget names no field", HELP);
        };
        if let Some(&field) = term.fields().iter().find(|field| self.scope.is_ambiguous(self.syntax[**field].slot)) {
            let message = format!("several alternatives have a field `{}`", self.syntax[field].name);
            return self.cursor.fail_at(start, message, "give those fields different names");
        }
        if limit.fields().iter().any(|field| self.has_tests || *field >= last) {
            let help = "use a number; to limit one array, end its line with `if sum(a)<=n`";
            return self.cursor.fail_at(limit_start, "a budget has one limit for the whole input", help);
        }
        self.syntax.fields[last.0].budgets.push(self.syntax.budgets.len());
        let text = format!("`{}`", self.cursor.since(start));
        self.syntax.budgets.push(Budget { term, limit, text, line: self.cursor.line() });
        Ok(())
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == MAX_DEPTH {
            return self.cursor.fail("this is nested too deeply", "use fewer brackets and braces");
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    fn number_repeat(&mut self) -> usize {
        self.repeats += 1;
        self.repeats - 1
    }

    fn count_part(&mut self) -> Parsed<()> {
        self.parts += 1;
        if self.parts > MAX_PARTS {
            let message = format!("the spec has over {MAX_PARTS} lines and fields");
            return self.cursor.fail(message, "use arrays and repetitions, as in `a[n]:1..9` and `n{x,y:1..9}`");
        }
        Ok(())
    }
}
