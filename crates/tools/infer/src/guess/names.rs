//! Naming the fields as a statement would.

use super::formula::{FieldId, Formula};
use super::order;
use super::outline::Part;
use super::table::{Field, Kind, Role, Table};

/// For when a field's own choices are taken.
const SPARE: &str = "a b c d e f g h x y z w";

pub fn give(table: &mut Table, parts: &[Part], taken: &mut Vec<String>) {
    for part in parts {
        match part {
            Part::EmptyLine => {}
            Part::Line(fields) | Part::Rising(_, fields) => name_line(table, fields, taken),
            Part::Repeat { body, .. } => give(table, body, taken),
            Part::Edges(_, fields) => fields.iter().for_each(|&field| name(table, field, "w c d", taken)),
            Part::Queries(_, kinds) => kinds.iter().for_each(|it| name_line(table, &it.fields, &mut taken.clone())),
        }
    }
}

fn name_line(table: &mut Table, fields: &[FieldId], taken: &mut Vec<String>) {
    let is_range = matches!(*fields, [left, right, ..] if table[right].is_repeated()
        && table[right].is_single_integer()
        && table.excess(&table[right], Formula::Near(left, 0)).is_some_and(|(least, _)| least >= 0)
        && table[left].is_single_integer());
    for (at, &field) in fields.iter().enumerate() {
        name(table, field, if is_range && at < 2 { ["l", "r"][at] } else { choices(table, &table[field]) }, taken);
    }
}

fn choices(table: &Table, field: &Field) -> &'static str {
    let has_sizes = table.fields.iter().any(|other| other.role != Role::Value);
    match (field.kind, field.role) {
        (Kind::Integer, _) if field.array.is_some() && order::are_permutations(&field.lists()) => "p a b",
        _ if field.array.is_some() => "a b c",
        (Kind::Word(_), _) if field.tokens().all(|token| token.text.len() == 1) => "c d",
        (Kind::Word(Some(_)), _) if field.is_repeated() => "row s t",
        (Kind::Word(_), _) => "s t u v",
        (_, Role::Value) if field.is_repeated() => "x y z w",
        (_, Role::Value) if table.has_lone_field() || (has_sizes && field.visible.is_empty()) => "n",
        (_, Role::Value) if has_sizes => "k x y z",
        (_, Role::Value) => "a b c d",
        _ if field.is_repeated() => "k m",
        (_, Role::Count) if !field.visible.is_empty() => "q m k",
        _ => "n m k",
    }
}

fn name(table: &mut Table, field: FieldId, choices: &str, taken: &mut Vec<String>) {
    let plain = choices.split(' ').chain(SPARE.split(' ')).map(str::to_owned);
    let numbered = (1..).map(|number| format!("x{number}"));
    let name = plain.chain(numbered).find(|name| !taken.contains(name)).unwrap_or_default();
    taken.push(name.clone());
    table.fields[field.0].name = name;
}
