//! Writing the guess as a person would.

use super::edges::{Direction, Edges};
use super::formula::{FieldId, Formula};
use super::names::Names;
use super::numbers::{self, Link, Numbers};
use super::rows::{Outline, Part, Query};
use super::table::{Kind, Table};
use super::words;

/// Hardly any problem allows fewer tests than this.
const USUAL_MOST_TESTS: i128 = 10;

/// What a spec says of one field.
#[derive(Default)]
pub struct Rule {
    /// What goes in brackets after its name.
    pub length: Option<String>,
    /// What follows the colon.
    pub values: String,
    /// How it relates to the field before, with which it shares `values`.
    pub link: Option<Link>,
    pub condition: Option<String>,
}

impl Rule {
    pub fn new(values: String) -> Self {
        Self { values, ..Self::default() }
    }
}

/// What becomes of the conditions on fields.
#[derive(Clone, Copy, PartialEq)]
pub enum Conditions {
    Kept,
    LeftOut,
}

pub fn write(table: &Table, outline: &Outline, names: &Names, conditions: Conditions) -> String {
    let mut lines = Vec::new();
    if let Some(tests) = outline.tests {
        lines.push(format!("tests:1..{}", table[tests].integers().fold(USUAL_MOST_TESTS, i128::max)));
    }
    let mut writer = Writer { table, names, numbers: Numbers::new(table, names), conditions };
    lines.extend(outline.parts.iter().map(|part| writer.part(part)));
    lines.join("\n") + "\n"
}

struct Writer<'a> {
    table: &'a Table<'a>,
    names: &'a Names<'a>,
    numbers: Numbers<'a>,
    conditions: Conditions,
}

impl Writer<'_> {
    fn part(&mut self, part: &Part) -> String {
        match part {
            Part::Line(fields) => self.line(fields),
            Part::Repeat { count, body, distinct } => {
                let lines: Vec<_> = body.iter().map(|part| self.part(part)).collect();
                let flags: String = distinct.iter().map(|fields| self.distinct(fields, body)).collect();
                format!("{}{{{}}}{flags}", self.count(*count), lines.join("; "))
            }
            Part::Rising { count, fields, sequel } => {
                // A name means its latest field, so each line but the first can look at the one before.
                let first = self.line(fields);
                self.numbers.sequel = Some((fields[0], *sequel));
                let later = self.line(fields);
                self.numbers.sequel = None;
                format!("{first}\n{}{{{later}}}", self.count(Formula::Near(*count, -1)))
            }
            Part::Queries { count, kinds } => {
                let kinds: Vec<_> = kinds.iter().map(|kind| self.query(kind, *count)).collect();
                format!("{}{{{}}}", self.count(*count), kinds.join(" | "))
            }
            Part::Edges(Edges::Tree(vertices), fields) => {
                self.line_after(format!("tree({})", self.names.formula(*vertices)), fields)
            }
            Part::Edges(Edges::Graph { vertices, count, connected, direction }, fields) => {
                let connected = if *connected { " connected" } else { "" };
                let directed = match direction {
                    Direction::None => "",
                    Direction::Any => " directed",
                    Direction::Acyclic => " directed acyclic",
                };
                let (vertices, count) = (self.names.of(*vertices), self.names.formula(*count));
                self.line_after(format!("graph({vertices},{count}){connected}{directed}"), fields)
            }
            Part::Edges(Edges::TreeAndMore { vertices, count }, fields) => {
                let (n, m) = (self.names.of(*vertices), self.names.of(*count));
                let tree = self.line_after(format!("tree({n})"), fields);
                format!("{tree}\n({m}-{n}+1){{{}}}", self.line_after(format!("from,to:1..{n}"), fields))
            }
        }
    }

    fn query(&mut self, query: &Query, count: Formula) -> String {
        let (fields, mut conditions) = self.fields(&query.fields);
        if !query.may_be_first {
            conditions.push("i>1".to_owned());
        }
        if !query.may_be_last {
            conditions.push(format!("i<{}", self.names.formula(count)));
        }
        with_conditions(&format!("{} {fields}", tag_text(query.tag)), &conditions)
    }

    fn line_after(&mut self, start: String, fields: &[FieldId]) -> String {
        if fields.is_empty() { start } else { format!("{start} {}", self.line(fields)) }
    }

    fn line(&mut self, fields: &[FieldId]) -> String {
        let (text, conditions) = self.fields(fields);
        with_conditions(&text, &conditions)
    }

    /// The text of the fields of a line, and the conditions on them.
    fn fields(&mut self, fields: &[FieldId]) -> (String, Vec<String>) {
        let mut rules: Vec<Rule> = Vec::new();
        for (at, &field) in fields.iter().enumerate() {
            // Only pairs are linked, so that a link's limits hold for both of its fields.
            let partner = at.checked_sub(1).filter(|&before| rules[before].link.is_none()).map(|before| fields[before]);
            let rule = self.rule(field, partner);
            if let (Some(_), Some(before)) = (rule.link, rules.last_mut()) {
                before.values.clone_from(&rule.values);
            }
            rules.push(rule);
        }
        let mut text = String::new();
        for (at, (&field, rule)) in fields.iter().zip(&rules).enumerate() {
            text += self.names.of(field);
            if let Some(length) = &rule.length {
                text += &format!("[{length}]");
            }
            let is_plain = |at: usize| {
                let is_linked = rules[at].link.is_some() || rules.get(at + 1).is_some_and(|next| next.link.is_some());
                !is_linked && rules[at].length.is_none() && self.table[fields[at]].kind == Kind::Integer
            };
            match rules.get(at + 1) {
                Some(Rule { link: Some(link), .. }) => text += link.text(),
                Some(next) if next.values == rule.values && is_plain(at) && is_plain(at + 1) => text += ",",
                _ => text += &format!(":{} ", rule.values),
            }
        }
        if self.conditions == Conditions::LeftOut {
            return (text, Vec::new());
        }
        let of_fields = rules.into_iter().filter_map(|rule| rule.condition);
        (text, of_fields.chain(numbers::conditions(self.table, self.names, fields)).collect())
    }

    fn rule(&mut self, id: FieldId, partner: Option<FieldId>) -> Rule {
        let field = &self.table[id];
        let mut rule = match field.kind {
            Kind::Integer => self.numbers.rule(id, partner),
            Kind::Decimal => words::decimal_rule(field),
            Kind::Word(length) => words::rule(self.table, id, length, self.names),
        };
        if let Some(length) = field.array {
            rule.length = Some(self.names.formula(length));
        }
        rule
    }

    fn count(&self, count: Formula) -> String {
        let text = self.names.formula(count);
        if matches!(count, Formula::Near(_, 0) | Formula::Constant(_)) { text } else { format!("({text})") }
    }

    fn distinct(&self, fields: &[FieldId], body: &[Part]) -> String {
        if matches!(body, [Part::Line(all)] if all == fields) {
            return " distinct".to_owned();
        }
        let names: Vec<_> = fields.iter().map(|&field| self.names.of(field)).collect();
        format!(" distinct({})", names.join(","))
    }
}

fn with_conditions(line: &str, conditions: &[String]) -> String {
    let line = line.trim_end();
    if conditions.is_empty() { line.to_owned() } else { format!("{line} if {}", conditions.join(" && ")) }
}

fn tag_text(tag: &str) -> String {
    if tag.bytes().all(|digit| digit.is_ascii_digit()) { tag.to_owned() } else { format!("\"{tag}\"") }
}
