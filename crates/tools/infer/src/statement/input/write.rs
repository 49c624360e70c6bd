//! The text of a draft. It has only names, numbers and letters that the rules have checked, and nothing else of the page.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::draft::{Draft, Field};
use super::term::Term;

/// What stands for a limit that is not known.
pub const HUGE: i128 = 10_i128.pow(18);

pub fn text(draft: &Draft) -> String {
    let lines = (0..draft.lines.len()).filter(|it| !draft.lines[*it].is_replaced);
    let lines = lines.filter(|it| draft.lines[*it].tag.is_some() || !draft.fields_of(*it).is_empty()).collect_vec();
    let mut text = Vec::new();
    if draft.has_tests {
        text.push(format!("tests:{}", domain(&draft.fields[0])));
    }
    let depth = usize::from(draft.has_tests);
    text.extend(block(draft, &lines[depth..], depth));
    text.extend(draft.budgets.iter().unique().cloned());
    text.join("\n") + "\n"
}

/// Lines that share their first `depth` repetitions.
fn block(draft: &Draft, lines: &[usize], depth: usize) -> Vec<String> {
    let repeat = |line: &usize| draft.lines[*line].within.get(depth);
    let part = |lines: &[usize]| {
        let Some(repeat) = repeat(&lines[0]).map(|it| &draft.repeats[*it]) else { return line(draft, lines[0], 0) };
        if let Some(graph) = &repeat.graph {
            return format!("{graph} {}", line(draft, lines[0], 2)).trim_end().to_owned();
        }
        let separator = if draft.lines[lines[0]].tag.is_some() { " | " } else { "; " };
        let count = &repeat.count.text;
        let count = if pattern!(r"^\w+$").is_match(count) { count.clone() } else { format!("({count})") };
        let body = format!("{count}{{{}}}", block(draft, lines, depth + 1).join(separator));
        [&body].into_iter().chain(repeat.keys.iter().unique()).join(" ")
    };
    lines.chunk_by(|a, b| repeat(a).is_some() && repeat(a) == repeat(b)).map(part).collect()
}

fn line(draft: &Draft, line: usize, skipped: usize) -> String {
    let tag = draft.lines[line]
        .tag
        .iter()
        .map(|tag| if tag.parse::<u8>().is_ok() { tag.clone() } else { format!("\"{tag}\"") });
    let mut parts = tag.collect_vec();
    let mut conditions = draft.lines[line].conditions.iter().unique().collect_vec();
    let mut last: Option<&Field> = None;
    for field in draft.fields_of(line).into_iter().skip(skipped).map(|it| &draft.fields[it]) {
        let shared = last.and_then(|last| Some((shared_sign(last, field, &mut conditions)?, parts.pop()?)));
        parts.push(match shared {
            Some(((sign, limits), part)) => {
                format!("{}{sign}{}:{limits}", part.split(':').next().unwrap_or_default(), field.name)
            }
            None => field_text(field),
        });
        last = Some(field).filter(|_| !parts[parts.len() - 1].contains(['<', '>']));
    }
    if !conditions.is_empty() {
        parts.push(format!("if {}", conditions.iter().join(" && ")));
    }
    parts.join(" ")
}

/// How two neighbours share one colon, as in `n,m:1..9` or `l<=r:1..n`, and the limits that they share.
fn shared_sign(first: &Field, second: &Field, conditions: &mut Vec<&String>) -> Option<(&'static str, String)> {
    if ![first, second].iter().all(|it| it.is_number() && it.properties.is_empty()) || first.name == second.name {
        return None;
    }
    if domain(first) == domain(second) {
        let differ = conditions.iter().position(|it| **it == format!("{}!={}", first.name, second.name));
        return Some((differ.map(|it| conditions.remove(it)).map_or(",", |_| "!="), domain(first)));
    }
    let (low, high) = (limit(&first.lows, false), limit(&second.highs, true));
    let is_ordered = |gap: i128| {
        let lows = second.lows.iter().filter(|it| **it != low).map(|it| &it.text);
        lows.eq([&Term::name(&first.name).plus(gap).text])
            && [high.plus(-gap).text, high.text.clone()].contains(&limit(&first.highs, true).text)
    };
    let sign = [(0, "<="), (1, "<")]
        .into_iter()
        .find(|(gap, _)| is_ordered(*gap) && first.choices.is_empty() && second.choices.is_empty())?
        .1;
    Some((sign, format!("{}..{}", low.text, high.text)))
}

fn field_text(field: &Field) -> String {
    if let Some(parents) = &field.parents {
        return parents.clone();
    }
    let length = match &field.length {
        Some(length) if field.is_word && length.value == Some(1) => String::new(),
        Some(length) => format!("[{}]", length.text),
        None if field.is_word && field.choices.is_empty() => format!("[{}]", range(field)),
        None => String::new(),
    };
    let each = (!field.each.is_empty()).then(|| format!("each {}", field.each.iter().unique().join(" && ")));
    let properties = field.properties.iter().rev().map(|it| (*it).to_owned());
    [format!("{}{length}:{}", field.name, domain(field))].into_iter().chain(properties).chain(each).join(" ")
}

fn domain(field: &Field) -> String {
    match field.choices.join("|") {
        choices if choices.is_empty() && field.is_word => letters(&field.letters),
        choices if choices.is_empty() => range(field),
        choices if field.highs.is_empty() => format!("({choices})"),
        choices => format!("({choices}|{})", range(field)),
    }
}

fn range(field: &Field) -> String {
    [limit(&field.lows, false).text, limit(&field.highs, true).text].iter().dedup().join("..")
}

/// The tightest of some limits.
fn limit(limits: &[Term], is_high: bool) -> Term {
    let values = limits.iter().filter_map(|it| it.value);
    let fixed = if is_high { values.min() } else { values.max() };
    let terms = fixed.map(Term::number).into_iter().chain(limits.iter().filter(|it| it.value.is_none()).cloned());
    let tightest =
        terms.unique_by(|it| it.text.clone()).reduce(|a, b| Term::call(if is_high { "min" } else { "max" }, &[a, b]));
    tightest.unwrap_or(Term::number(if is_high { HUGE } else { -HUGE }))
}

fn letters(letters: &BTreeSet<char>) -> String {
    if letters.is_empty() {
        return "[!-~]".to_owned();
    }
    let letters = letters.iter().copied().collect_vec();
    let runs = letters.chunk_by(|a, b| a.is_alphanumeric() && b.is_alphanumeric() && *a as u32 + 1 == *b as u32);
    let protect = |it: &char| if "-]\\".contains(*it) { format!("\\{it}") } else { it.to_string() };
    let mut runs = runs.map(|run| {
        if let [first, _, _, .., last] = run { format!("{first}-{last}") } else { run.iter().map(protect).collect() }
    });
    format!("[{}]", runs.join(""))
}
