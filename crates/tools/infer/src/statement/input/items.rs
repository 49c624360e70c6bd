//! What one clause says that a line holds, such as "two integers `n` and `k`" or "a string of `m` letters".

use itertools::Itertools;
use regex::Captures;

use super::chain;
use super::draft::Draft;
use super::term::{Name, Term, split_outside};
use crate::statement::sentence::{bare, is_comparison};

/// One noun, with its count and its names.
#[derive(Default)]
pub struct Item {
    /// Where in the clause it starts.
    pub start: usize,
    pub noun: Noun,
    pub count: Option<Term>,
    pub is_plural: bool,
    /// Whether it is only names, as in "contains `s`".
    pub is_bare: bool,
    pub names: Vec<Listed>,
}

#[derive(Default, Clone, Copy, PartialEq)]
pub enum Noun {
    #[default]
    Integer,
    Pair,
    Sequence,
    Word,
    Letter,
}

/// A name, or a list such as `a_1,a_2,...,a_n`.
pub struct Listed {
    pub key: String,
    /// A list's first index, and its length.
    pub span: Option<(i128, Term)>,
}

const NOUN_PHRASE: &str = concat!(
    r"(?:(?P<count><N>) )?",
    r"(?:(?:(?:single[- ])?space[- ]?sep[ae]rated|non-? ?(?:negative|empty|zero)|positive|distinct|different|pairwise|unique|more|",
    r"integer|natural|(?:lower|upper)[- ]?case|small|capital|latin|english|binary|decimal|even|odd|primes?|sorted|other|separated|spaced|signed|whole|capitalized),? )*",
    r"\b(?P<noun>integer|number|value|element|pair|sequence|array|permutation|string|word|character|letter|symbol|digit)(?P<plural>s)?\b"
);

pub fn read(text: &str, draft: &Draft, clause: usize) -> Vec<Item> {
    let description = pattern!(
        r"—|\b(?:where|which|that|denot|represent(?:ing|s)|describing|indicat|meaning|mean|specif|showing|standing|corresponding|equal)|, the |: the "
    );
    let verb_end =
        pattern!(r"\b(?:contains?|containing|consists? of|follows?|given|by)\b").find(text).map_or(0, |it| it.end());
    let description_start = description.find_at(text, verb_end).map_or(text.len(), |it| it.start());
    let limited = limited_names(text);
    let is_new = |key: &str| !draft.fields.iter().any(|field| field.name == key && !field.is_unnamed);
    let mut items: Vec<Item> = Vec::new();
    // Where the last noun or name ends. A name right after that belongs to it.
    let mut end = None;
    for found in pattern!(NOUN_PHRASE, "|<F>").captures_iter(text) {
        let whole = found.get_match();
        let (before, after) = (&text[..whole.start()], &text[whole.end()..]);
        if found.name("noun").is_some() {
            let is_described = whole.start() > description_start;
            let mut item = noun(&found, draft, clause, &limited);
            if pattern!(r"(?:than|most|least|\bto|between <N> and|exceed\w*) $").is_match(before) {
                item.count = None;
            }
            if add_noun(&mut items, item, before, after, is_described) {
                end = Some(whole.end());
            }
            continue;
        }
        let follows = |gap: &str| pattern!(r"^(?:[ ,:;\x22]|\((?:<F>|[^()])*\)|\(|and|each|follows?)*$").is_match(gap);
        let names = listed(bare(whole.as_str()), draft, clause).unwrap_or_default();
        let is_beside = end.is_some_and(|end| follows(&text[end..whole.start()]))
            || items.is_empty()
                && pattern!(r"\bcontains? \x22?$").is_match(before)
                && names.iter().any(|it| is_new(&it.key));
        let is_count = pattern!(r"^ (?:\w+ )?(?:lines|test|rows|queries)").is_match(after)
            && names.iter().all(|it| !is_new(&it.key));
        let is_wanted = |it: &Listed| is_beside || is_new(&it.key) && (limited.contains(&it.key) || it.span.is_some());
        let is_length = before.ends_with("of length ") && items.last().is_some_and(|it| it.noun != Noun::Integer);
        if !is_count && !is_length && names.iter().any(is_wanted) {
            if items.is_empty() {
                items.push(Item { start: whole.start(), is_bare: true, ..Item::default() });
            }
            add_names(&mut items, names);
            end = Some(whole.end());
        }
    }
    // As in "`n` integers (`1<=a_i<=9`)".
    let can_name = |item: &Item| {
        item.noun != Noun::Word && item.noun != Noun::Letter || text.contains('|') || text.contains("_i<")
    };
    let named = items.iter().flat_map(|item| &item.names).map(|it| it.key.clone()).collect_vec();
    if let Some(item) = items.iter_mut().find(|item| item.names.is_empty() && can_name(item)) {
        item.names = limited
            .into_iter()
            .filter(|key| is_new(key) && !named.contains(key))
            .map(|key| Listed { key, span: None })
            .collect();
    }
    items
}

fn noun(found: &Captures, draft: &Draft, clause: usize, limited: &[String]) -> Item {
    let noun = match &found["noun"] {
        "pair" => Noun::Pair,
        "sequence" | "array" | "permutation" => Noun::Sequence,
        "string" | "word" => Noun::Word,
        "character" | "letter" | "symbol" | "digit" => Noun::Letter,
        _ => Noun::Integer,
    };
    // The count may be on the same line, and so not yet in the draft.
    let same_line = |text: &str| {
        Name::parse(bare(text)).map(|it| it.key()).filter(|it| limited.contains(it)).map(|it| Term::name(&it))
    };
    let count =
        found.name("count").and_then(|it| Term::parse(it.as_str(), draft, clause).or_else(|| same_line(it.as_str())));
    Item { start: found.get_match().start(), noun, count, is_plural: found.name("plural").is_some(), ..Item::default() }
}

/// Whether the noun starts an item, or tells more about the last one.
fn add_noun(items: &mut Vec<Item>, item: Item, before: &str, after: &str, is_described: bool) -> bool {
    let is_joined = pattern!(r"(?:\band|\bthen|followed by|follows?),? (?:an? |the )?(?:single )?$").is_match(before);
    let is_mention =
        pattern!(r"\b(?:ith|each|every|this|these|those|all|both|first|second|last|(?:of|in) (?:the|an?)(?: \w+)?) $")
            .is_match(before)
            && !pattern!(r"consists? of (?:the|an?)(?: \w+)? $").is_match(before)
            || item.count.is_none() && after.starts_with(" of ") && item.noun == Noun::Integer;
    match items.last_mut() {
        // "Contains `s` — a string".
        Some(last) if last.is_bare && item.noun == Noun::Word && before.ends_with(" a ") => {
            last.noun = item.noun;
            false
        }
        // "A string of `n` letters", "a sequence of `n` integers", "`n` pairs of integers".
        Some(last) if last.noun != Noun::Integer && item.is_plural && !(is_joined && item.count.is_some()) => {
            if last.noun == Noun::Sequence && (item.count.is_some() || !is_described) {
                last.noun = item.noun;
                last.count = item.count.or(last.count.take());
                last.is_plural = true;
            }
            !is_described && item.noun == Noun::Integer
        }
        Some(_) if !is_joined || is_mention => false,
        _ if is_mention || is_described && !after.starts_with(" ⟦") => false,
        Some(_) if is_described && !pattern!(r"^ <F>,? \(").is_match(after) => false,
        _ => {
            items.push(item);
            true
        }
    }
}

fn add_names(items: &mut [Item], names: Vec<Listed>) {
    for name in names {
        if let Some(known) = items.iter_mut().flat_map(|item| &mut item.names).find(|it| it.key == name.key) {
            known.span = known.span.take().or(name.span);
        } else if let Some(item) = items.last_mut() {
            item.names.push(name);
        }
    }
}

/// The names that the comparisons in brackets limit.
fn limited_names(text: &str) -> Vec<String> {
    let formulas =
        pattern!("<F>").find_iter(text).map(|it| bare(it.as_str())).filter(|it| it.contains(['<', '>', '∈']));
    let terms = formulas.flat_map(chain::split).flat_map(|chain| chain.groups.concat());
    let names = terms.filter_map(|term| Name::parse(term.trim_matches('|'))).filter(|name| !name.is_index());
    names.map(|name| name.key()).unique().collect()
}

/// The names in a formula that has nothing else.
pub fn listed(formula: &str, draft: &Draft, clause: usize) -> Option<Vec<Listed>> {
    if is_comparison(formula) {
        return None;
    }
    let formula = formula.strip_prefix(['(', '[']).and_then(|it| it.strip_suffix([')', ']'])).unwrap_or(formula);
    let Some((before, after)) = formula.split_once("..") else {
        let names = split_outside(formula, &[',', ' ']).into_iter().map(Name::parse);
        return names.map(|name| Some(Listed { key: name?.key(), span: None })).collect();
    };
    // The commas may be missing, as in `s_1s_2...s_n`.
    let names =
        |text| pattern!(r"[A-Za-z]+'?(?:_(?:\w|\{[^{}]*\}))?").find_iter(text).map(|it| Name::parse(it.as_str()));
    let mut before: Vec<Name> = names(before).collect::<Option<_>>()?;
    let last = names(after).last()??;
    let first = before.drain(before.iter().position(|it| it.base == last.base)?..).next()?;
    let (starts, ends) = (first.subscript.split(',').collect_vec(), last.subscript.split(',').collect_vec());
    let (shared, varied): (Vec<_>, Vec<_>) = starts.into_iter().zip(ends).partition(|(start, end)| start == end);
    let key = Name { base: first.base.clone(), subscript: shared.iter().map(|it| it.0).join(",") }.key();
    let span = varied.first().and_then(|(start, end)| {
        let start = start.trim_start_matches('i').parse().ok().filter(|it| (0..10).contains(it))?;
        Some((
            start,
            Term::parse(end, draft, clause).or_else(|| Some(Term::name(&Name::parse(end)?.key())))?.plus(1 - start),
        ))
    });
    Some(before.iter().map(|name| Listed { key: name.key(), span: None }).chain([Listed { key, span }]).collect())
}
