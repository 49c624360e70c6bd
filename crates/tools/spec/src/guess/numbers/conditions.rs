//! What goes after `if`: the parity of a number, the sum or the least of an array, and that a line is not all zeros.

use crate::guess::formula::{FieldId, Formula};
use crate::guess::names::Names;
use crate::guess::order;
use crate::guess::table::{Cell, Field, Kind, Role, Table};

pub fn condition(table: &Table, names: &Names, id: FieldId) -> Option<String> {
    let (field, name) = (&table[id], names.of(id));
    if field.array.is_none() {
        return parity(field).map(|test| format!("{name}%2{test}"));
    }
    if let Some((sign, total)) = total(table, field) {
        return Some(format!("sum({name}){sign}{}", names.formula(total)));
    }
    // -1 stands for a missing value, and a problem about those has at least one.
    if field.cells.len() >= 4 && field.cells.iter().all(|cell| cell.integers().min() == Some(-1)) {
        return Some(format!("min({name})==-1"));
    }
    let length = field.array.filter(|length| matches!(length, Formula::Near(_, 0)) && has_whole_means(field))?;
    Some(format!("sum({name})%{}==0", names.formula(length)))
}

/// For a line of two or three numbers that may each be 0, but never all are.
pub fn not_all_zero(table: &Table, names: &Names, fields: &[FieldId]) -> Option<String> {
    let may_be_zero = |&field: &FieldId| table[field].array.is_none() && table[field].integers().min() == Some(0);
    if !(2..=3).contains(&fields.len())
        || !fields.iter().all(|field| table[*field].kind == Kind::Integer && may_be_zero(field))
    {
        return None;
    }
    let is_all_zero = |row: usize| fields.iter().all(|&field| table[field].cells[row].tokens[0].text == "0");
    let names: Vec<_> = fields.iter().map(|&field| names.of(field)).collect();
    (!(0..table[fields[0]].cells.len()).any(is_all_zero)).then(|| format!("{}>0", names.join("+")))
}

/// Whether each array can be levelled out, more often than chance would have it.
fn has_whole_means(field: &Field) -> bool {
    let is_whole = |cell: &Cell| cell.integers().sum::<i128>().checked_rem(cell.tokens.len() as i128) == Some(0);
    let uneven = order::lists(field).into_iter().filter(|list| list.windows(3).any(|it| it[0] + it[2] != 2 * it[1]));
    let odds: f64 = uneven.map(|list| list.len() as f64).product();
    field.cells.iter().all(is_whole) && odds >= 40.0 && !order::are_permutations(&order::lists(field))
}

fn parity(field: &Field) -> Option<&'static str> {
    let different = field.different_texts().len();
    let evens = field.integers().filter(|value| value % 2 == 0).count();
    let is_surely_odd = different >= if field.is_parameter() { 4 } else { 6 };
    // An even length is the commonest such rule.
    let is_surely_even = is_surely_odd || (field.role != Role::Value && different >= 2 && evens >= 4);
    match evens {
        0 if is_surely_odd => Some("!=0"),
        _ if is_surely_even && evens == field.cells.len() => Some("==0"),
        _ => None,
    }
}

/// What the sum of an array always equals, or comes near to and never passes.
fn total(table: &Table, field: &Field) -> Option<(&'static str, Formula)> {
    if field.different_texts().len() < 2 {
        return None;
    }
    let sums: Vec<_> = field.cells.iter().map(|cell| (cell.row.line, cell.integers().sum::<i128>())).collect();
    let with_totals =
        |total: Formula| sums.iter().map(move |&(line, sum)| (sum, table.value(total, line).unwrap_or(0)));
    let visible = table.visible_integers(field);
    let totals = || visible.iter().map(|&total| Formula::Near(total, 0));

    let is_equal = |&total: &Formula| sums.len() >= 2 && with_totals(total).all(|(sum, total)| sum == total);
    if let Some(total) = totals().chain([Formula::Constant(0)]).find(is_equal) {
        return Some(("==", total));
    }
    let is_limit = |&total: &Formula| {
        let is_near = |(sum, total)| if sums.len() == 1 { 3 * sum >= 2 * total } else { sum + 1 >= total };
        with_totals(total).all(|(sum, total)| sum <= total) && with_totals(total).any(is_near)
    };
    let are_amounts = field.integers().all(|value| value >= 0) && field.integers().any(|value| value > 1);
    let is_own_length = |total: FieldId| field.array.is_some_and(|length| length.uses(total));
    let others = visible.iter().filter(|&&total| are_amounts && !is_own_length(total));
    others.map(|&total| Formula::Near(total, 0)).find(is_limit).map(|total| ("<=", total))
}
