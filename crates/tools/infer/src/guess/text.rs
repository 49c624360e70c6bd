//! Writing the guess as a person would.

use super::edges::Edges;
use super::formula::{FieldId, Formula};
use super::outline::{Outline, Part, Query};
use super::table::{Kind, Table};
use super::{conditions, numbers, words};

/// Hardly any problem allows fewer tests than this.
const USUAL_MOST_TESTS: i128 = 10;

pub fn write(table: &Table, outline: &Outline) -> String {
    let most_tests = outline.tests.map(|tests| table[tests].integers().fold(USUAL_MOST_TESTS, i128::max));
    let parts = outline.parts.iter().map(|it| part(table, it));
    most_tests.map(|most| format!("tests:1..{most}")).into_iter().chain(parts).map(|line| line + "\n").collect()
}

fn part(table: &Table, what: &Part) -> String {
    let plain = |fields: &[FieldId]| line(table, fields, None, None);
    match what {
        Part::EmptyLine => "\"\"".to_owned(),
        Part::Line(fields) => plain(fields),
        Part::Repeat { count, body, distinct } => {
            let names: Vec<_> = distinct.iter().map(|&field| table[field].name.as_str()).collect();
            let flag = match &body[..] {
                _ if distinct.is_empty() => String::new(),
                [Part::Line(all)] if all == distinct => " distinct".to_owned(),
                _ => format!(" distinct({})", names.join(",")),
            };
            let lines: Vec<_> = body.iter().map(|it| part(table, it)).collect();
            repeat(table, *count, &lines.join("; ")) + &flag
        }
        Part::Rising(count, fields) => {
            // A name means its latest field, so each line but the first can look at the one before.
            let later = line(table, fields, Some(Formula::Near(fields[0], 1)), None);
            format!("{}\n{}", plain(fields), repeat(table, Formula::Near(*count, -1), &later))
        }
        Part::Queries(count, kinds) => {
            let kinds: Vec<_> = kinds.iter().map(|kind| query(table, kind, *count)).collect();
            repeat(table, *count, &kinds.join(" | "))
        }
        Part::Edges(edges, fields) => format!("{} {}", edges_text(table, *edges), plain(fields)).trim_end().to_owned(),
    }
}

fn repeat(table: &Table, count: Formula, body: &str) -> String {
    match count {
        Formula::Near(_, 0) | Formula::Constant(_) => format!("{}{{{body}}}", table.text(count)),
        _ => format!("({}){{{body}}}", table.text(count)),
    }
}

fn query(table: &Table, query: &Query, count: Formula) -> String {
    let is_number = query.tag.bytes().all(|digit| digit.is_ascii_digit());
    let tag = if is_number { query.tag.to_owned() } else { format!("\"{}\"", query.tag) };
    let not_last = (!query.may_be_last).then(|| format!("i<{}", table.text(count)));
    format!("{tag} {}", line(table, &query.fields, None, not_last)).trim_end().to_owned()
}

fn edges_text(table: &Table, edges: Edges) -> String {
    match edges {
        Edges::Tree { vertices, first: 1 } => format!("tree({})", table[vertices].name),
        Edges::Tree { vertices, first } => format!("tree({}) from {first}", table[vertices].name),
        Edges::Graph { vertices, count, connected, directed } => {
            let connected = if connected { " connected" } else { "" };
            let directed = if directed { " directed" } else { "" };
            format!("graph({},{}){connected}{directed}", table[vertices].name, table.text(count))
        }
    }
}

/// `least` is the low limit of the first field, in place of its own.
fn line(table: &Table, fields: &[FieldId], mut least: Option<Formula>, condition: Option<String>) -> String {
    let mut items: Vec<(String, String)> = Vec::new();
    let mut rest = fields;
    while let [id, after @ ..] = rest {
        let field = &table[*id];
        rest = after;
        if let Some(range) =
            after.first().filter(|_| least.is_none()).and_then(|&next| numbers::range(table, *id, next))
        {
            items.push(range);
            rest = &after[1..];
            continue;
        }
        let (length, values) = match field.kind {
            Kind::Integer => (None, numbers::values(table, field, least.take())),
            Kind::Decimal => (None, numbers::decimals(field)),
            Kind::Word(_) => words::length_and_values(table, field),
        };
        let length = field.array.map(|length| table.text(length)).or(length);
        let name = length.map_or(field.name.clone(), |length| format!("{}[{length}]", field.name));
        match items.last_mut() {
            Some((names, same)) if *same == values && field.is_single_integer() && !names.contains('<') => {
                *names += &format!(",{name}");
            }
            _ => items.push((name, values)),
        }
    }
    let mut texts: Vec<_> = items.iter().map(|(names, values)| format!("{names}:{values}")).collect();
    let conditions: Vec<_> = conditions::of_line(table, fields).into_iter().chain(condition).collect();
    texts.extend((!conditions.is_empty()).then(|| format!("if {}", conditions.join(" && "))));
    texts.join(" ")
}
