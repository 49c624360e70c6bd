//! Fields: their names, lengths and relations, and the words that may follow them.

use super::{Parsed, Parser};
use crate::expr::{COMPARISONS, Expr, Op};
use crate::primes;
use crate::syntax::{Domain, Field, FieldId, Kind, Length, Slot};

const KEYWORDS: [&str; 7] = ["if", "sorted", "distinct", "balanced", "connected", "directed", "acyclic"];
const FIELD_HELP: &str = "write a field as a name, a colon and its limits, as in `n:1..2e5` or `a[n]:1..1e9`";

/// One of the names before a colon.
struct Head<'a> {
    name: &'a str,
    length: Length,
    relation: Option<Op>,
    start: usize,
}

impl<'a> Parser<'a> {
    /// `tests:1..1e4`, if the spec begins with it.
    pub(super) fn test_count(&mut self) -> Parsed<Option<FieldId>> {
        const HELP: &str = "write the first line as in `tests:1..1e4`";
        if self.cursor.word() != "tests" {
            return Ok(None);
        }
        self.cursor.eat("tests");
        if !self.cursor.eat_spaced(":") {
            return self.cursor.unexpected("`:`", HELP);
        }
        let start = self.cursor.position();
        let domain = self.domain()?;
        if domain.kind != Kind::Integer || !domain.words.is_empty() {
            return self.cursor.fail_at(start, "the count of tests must be an integer", HELP);
        }
        self.cursor.skip_spaces();
        if !self.cursor.at_line_end() {
            let help = "if its line has more, write `t:1..100 k:1..9; t{...}` with a test in the braces";
            return self.cursor.fail("`tests` must be alone on its line", help);
        }
        self.has_tests = true;
        let slot = self.scope.hidden_slot();
        let id = self.add_field("tests", slot, domain);
        self.narrow(id)?;
        Ok(Some(id))
    }

    /// A fixed token, or the fields that share one colon.
    pub(super) fn fields(&mut self) -> Parsed<Vec<FieldId>> {
        if self.cursor.word().is_empty() {
            self.count_part()?;
            let domain = self.fixed_token()?;
            let slot = self.scope.hidden_slot();
            return Ok(vec![self.add_field("", slot, domain)]);
        }
        let heads = self.heads()?;
        let has_list = heads.iter().any(|head| !matches!(head.length, Length::Single));
        let had_place = self.has_place;
        self.has_place |= has_list;
        let domain = self.domain()?;
        self.has_place = had_place;
        if !self.cursor.at_field_end() {
            return self.cursor.unexpected("a space or the end of the line", FIELD_HELP);
        }

        let mut fields = Vec::new();
        for Head { name, length, relation, start } in heads {
            if matches!(length, Length::Between(..)) && domain.kind != Kind::Letters {
                let help = format!("give the length a field of its own, as in `k:1..9 {name}[k]:1..100`");
                return self.cursor.fail_at(start, "only a word can have a range of lengths", help);
            }
            if relation.is_some() && has_list {
                let help = "use `sorted` or `distinct` on one array, or write `n{l<=r:1..9}` for n lines";
                return self.cursor.fail_at(start, "only single values can be compared", help);
            }
            let slot = self.scope.slot(name);
            let id = self.add_field(name, slot, domain.clone());
            self.syntax.fields[id.0].length = length;
            self.narrow(id)?;
            let field = &mut self.syntax.fields[id.0];
            let uses_place = field.domain.ranges.iter().any(|(low, high)| low.uses_place() || high.uses_place());
            field.varies_by_place = uses_place && !field.is_single();
            field.relation = relation;
            self.scope.define(slot, id);
            fields.push(id);
        }
        self.properties(&fields)?;
        Ok(fields)
    }

    /// The names, up to and with the colon.
    fn heads(&mut self) -> Parsed<Vec<Head<'a>>> {
        let mut heads: Vec<Head> = Vec::new();
        let mut relation = None;
        loop {
            self.count_part()?;
            let start = self.cursor.position();
            let name = self.new_name()?;
            if heads.iter().any(|head| head.name == name) {
                return self.cursor.fail_at(start, format!("`{name}` is here twice"), "give each field its own name");
            }
            heads.push(Head { name, length: self.length()?, relation, start });
            if self.cursor.eat_spaced(":") {
                return Ok(heads);
            }
            relation = COMPARISONS.iter().find(|(sign, _)| self.cursor.eat_spaced(sign)).map(|(_, op)| *op);
            if relation.is_none() && !self.cursor.eat_spaced(",") {
                let help = match name {
                    "prime" | "each" => "`prime` and `each` follow a field's limits, as in `p:2..1e9 prime`",
                    "from" => "`from 0` follows `tree(n)`, `graph(n,m)` or `parents(n)`",
                    _ => FIELD_HELP,
                };
                return self.cursor.unexpected(&format!("`:` and the limits of `{name}`"), help);
            }
        }
    }

    fn new_name(&mut self) -> Parsed<&'a str> {
        let name = self.cursor.word();
        if name.is_empty() {
            return self.cursor.unexpected("a name", FIELD_HELP);
        }
        if name == "tests" {
            return self.cursor.fail("`tests` must be the first line", "move it to the top, or use another name");
        }
        if KEYWORDS.contains(&name) {
            let help = "`sorted`, `distinct` and `balanced` follow an array or a word; \
                        `connected`, `directed` and `acyclic` follow `graph(n,m)`";
            return self.cursor.fail(format!("`{name}` cannot be here"), help);
        }
        self.cursor.eat(name);
        Ok(name)
    }

    fn length(&mut self) -> Parsed<Length> {
        if !self.cursor.eat("[") {
            return Ok(Length::Single);
        }
        let least = self.spaced_expr()?;
        let length =
            if self.eat_range_sign() { Length::Between(least, self.spaced_expr()?) } else { Length::Exactly(least) };
        self.cursor.expect("]", "write a length as in `a[n]` or, for a word, `s[1..n]`")?;
        if self.cursor.sees("[") {
            return self.cursor.fail("a field has only one length", "write a table as in `n{row[m]:1..9}`");
        }
        Ok(length)
    }

    /// Any of `sorted`, `distinct`, `balanced` and `prime`, and then perhaps `each`.
    fn properties(&mut self, fields: &[FieldId]) -> Parsed<()> {
        loop {
            self.cursor.skip_spaces();
            let word = self.cursor.word();
            if self.cursor.sees_keyword("each") {
                return self.each(fields[fields.len() - 1]);
            } else if self.cursor.sees_keyword("prime") {
                fields.iter().try_for_each(|id| self.prime(*id))?;
            } else if ["sorted", "distinct", "balanced"].contains(&word) {
                fields.iter().try_for_each(|id| self.property_of_list(*id, word))?;
            } else {
                return Ok(());
            }
            self.cursor.eat(word);
        }
    }

    fn property_of_list(&mut self, id: FieldId, word: &str) -> Parsed<()> {
        let field = &mut self.syntax.fields[id.0];
        if field.is_single() {
            let help = "relate single values as in `a<b:1..9` or `a!=b:1..9`; \
                        for lines that differ, put `distinct` after the `}`";
            return self.cursor.fail(format!("`{word}` needs an array or a word"), help);
        }
        match word {
            "sorted" => field.sorted = true,
            "distinct" => field.distinct = true,
            _ if is_brackets(&field.domain) => field.balanced = true,
            _ => return self.cursor.fail("`balanced` needs the letters `[()]`", "write `s[n]:[()] balanced`"),
        }
        Ok(())
    }

    fn prime(&mut self, id: FieldId) -> Parsed<()> {
        let field = &mut self.syntax.fields[id.0];
        if !field.is_integer() {
            return self.cursor.fail("only integers can be `prime`", "write it as in `p:2..1e9 prime`");
        }
        if field.domain.ranges.iter().any(|range| matches!(range.1, Expr::Number(high) if high > primes::RANGE.high)) {
            return self.cursor.fail("a prime must be below 2^64", "lower the limit, or remove `prime`");
        }
        field.prime = true;
        Ok(())
    }

    fn each(&mut self, id: FieldId) -> Parsed<()> {
        if self.syntax[id].is_single() {
            return self.cursor.fail("`each` needs an array or a word", "for a single value, write `if`");
        }
        let had_place = std::mem::replace(&mut self.has_place, true);
        self.syntax.fields[id.0].each = Some(self.condition("each")?);
        self.has_place = had_place;
        Ok(())
    }

    pub(super) fn add_field(&mut self, name: &str, slot: Slot, domain: Domain) -> FieldId {
        let (name, line) = (name.to_owned(), self.cursor.line());
        self.syntax.fields.push(Field { name, slot, domain, line, ..Field::default() });
        FieldId(self.syntax.fields.len() - 1)
    }
}

fn is_brackets(domain: &Domain) -> bool {
    domain.kind == Kind::Letters && domain.ranges == [(Expr::Number(b'('.into()), Expr::Number(b')'.into()))]
}
