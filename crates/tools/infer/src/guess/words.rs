//! Telling words from numbers, and describing them.

use std::collections::BTreeSet;

use super::formula::{FieldId, Formula};
use super::names::Names;
use super::order;
use super::table::{Cell, Field, Kind, Table};
use super::text::Rule;
use super::vocabulary;

/// The longest that a word may be, unless the samples have many words or a longer one.
const USUAL_LONGEST: usize = 8;
/// With this many of the digits or of the capitals, the samples stand for all of them.
const WHOLE_CLASS: usize = 8;
/// The same for lower case, which seldom stands for a few kinds of thing.
const WHOLE_LOWER_CASE: usize = 5;
/// The signs that often stand for things on a map.
const THINGS: &str = "#*@";

pub fn kind(table: &Table, field: &Field) -> Kind {
    let length = if field.array.is_none() { given_length(table, field) } else { None };
    if field.tokens().all(|token| token.integer.is_some()) {
        let digits: BTreeSet<_> = field.tokens().flat_map(|token| token.text.bytes()).collect();
        let is_binary = digits.iter().all(|digit| b"01".contains(digit));
        let lengths = lengths(field);
        let longest = lengths.last().copied().unwrap_or(0);
        let least_length = if field.cells.len() >= 3 && !lengths.contains(&1) { 3 } else { 4 };
        let is_long_binary =
            is_binary && field.tokens().any(|it| it.text.len() >= least_length && it.text[1..].contains('1'));
        // Among other numbers, one that is always as long may be so by chance.
        let is_alone = table.tokens(field.cells[0].row).len() == 1;
        let is_telling = lengths.len() > 2 || (is_alone && (lengths.len() > 1 || is_binary || longest >= 5));
        let follows_length = length.is_some() && longest >= 3 && is_telling;
        let has_few_digits = is_alone && digits.len() <= 3 && !digits.contains(&b'0') && longest >= 6;
        let is_word = field.array.is_none() && (is_long_binary || follows_length || has_few_digits);
        return if is_word { Kind::Word(length) } else { Kind::Integer };
    }
    if field.tokens().all(|token| token.decimal().is_some()) { Kind::Decimal } else { Kind::Word(length) }
}

/// The likeliest formula that gives the length of each word.
fn given_length(table: &Table, field: &Field) -> Option<Formula> {
    let lengths = lengths(field);
    // A formula must be plain to be believed of a length that never changes.
    let most_cost = match lengths.len() {
        1 if lengths.contains(&1) => return None,
        1 => 2,
        2 => 5,
        _ => usize::MAX,
    };
    let is_taken = |count| table.fields.iter().any(|other| other.kind == Kind::Word(Some(count)));
    let mut counts = Formula::counts(&table.visible_integers(field));
    let free_words = field.visible.iter().filter(|&&other| table[other].kind == Kind::Word(None));
    counts.extend(free_words.map(|&word| (Formula::Near(word, 0), 1)));
    counts.retain(|&(_, cost)| cost <= most_cost);
    // Of a grid's two sizes, the later is its width.
    if field.cells.iter().any(|cell| cell.row.line == cell.row.group + 1) {
        counts.reverse();
    }
    counts.sort_by_key(|&(count, cost)| (cost, is_taken(count)));
    let fits =
        |count| field.cells.iter().all(|it| table.value(count, it.row.line) == Some(it.tokens[0].text.len() as i128));
    counts.into_iter().map(|(count, _)| count).find(|&count| fits(count))
}

pub fn rule(table: &Table, id: FieldId, length: Option<Formula>, names: &Names) -> Rule {
    let field = &table[id];
    let words = field.different_texts();
    let lengths = lengths(field);
    let (shortest, longest) = (lengths.first().copied().unwrap_or(1), lengths.last().copied().unwrap_or(1));
    if let Some(vocabulary) = vocabulary::of(field, length) {
        let quoted: Vec<_> = vocabulary.iter().map(|word| format!("\"{word}\"")).collect();
        return Rule::new(format!("({})", quoted.join("|")));
    }
    let mut rule = Rule::new(alphabet(&words, longest == 1));
    let least_cells = if table.fields.len() <= 2 || longest > USUAL_LONGEST { 2 } else { 3 };
    let is_fixed = shortest == longest && field.cells.len() >= least_cells;
    rule.length = match length {
        Some(length) => Some(names.formula(length)),
        None if longest == 1 => None,
        None if is_fixed => Some(longest.to_string()),
        None => {
            let high = if field.cells.len() >= 5 { longest } else { longest.max(USUAL_LONGEST) };
            Some(match longer_word(table, field) {
                Some(text) => format!("{}..min({},{high})", shortest.min(3), names.formula(text)),
                None => format!("{}..{high}", shortest.min(3)),
            })
        }
    };
    if words.iter().all(|word| is_balanced(word)) {
        rule.values += " balanced";
    } else if are_subsets(&words) {
        rule.values += " distinct";
    } else if !(field.is_repeated() && length.is_some()) {
        let least = words.iter().flat_map(|word| word.bytes()).min().unwrap_or(0);
        let letters = |word: &str| word.bytes().map(|letter| i128::from(letter - least) + 1).collect();
        let lists: Vec<Vec<_>> = field.tokens().map(|token| letters(token.text)).collect();
        if lists.iter().map(Vec::len).sum::<usize>() >= 12 {
            rule.values += order::flags(&lists);
        }
    }
    rule.condition = condition(field, length, names.of(id));
    rule
}

fn condition(field: &Field, length: Option<Formula>, name: &str) -> Option<String> {
    let words = field.different_texts();
    let is_number = |word: &&str| word.bytes().all(|digit| digit.is_ascii_digit()) && !word.starts_with('0');
    if words.iter().all(is_number) && field.cells.len() >= 2 && words.iter().any(|word| word.contains('0')) {
        return Some(format!("{name}[1]!='0'"));
    }
    let lengths = lengths(field);
    if length.is_none() && lengths.len() >= 4 && lengths.iter().all(|length| length % 2 == 0) {
        return Some(format!("len({name})%2==0"));
    }
    has_each_thing(field, name)
}

/// Where signs stand for things, such as a player and food, there is often at least one of each. A spec can say that
/// only of the least letter and the greatest.
fn has_each_thing(field: &Field, name: &str) -> Option<String> {
    let words = field.different_texts();
    let letters: BTreeSet<char> = words.iter().flat_map(|word| word.chars()).collect();
    let are_things = (3..=4).contains(&letters.len()) && letters.iter().any(|&letter| THINGS.contains(letter));
    if !are_things || !field.is_parameter() || words.len() < 2 {
        return None;
    }
    let mut conditions = Vec::new();
    for (extreme, &letter) in [("min", letters.first()?), ("max", letters.last()?)] {
        let is_thing = letter.is_ascii_alphabetic() || THINGS.contains(letter);
        if is_thing && words.iter().all(|word| word.contains(letter)) {
            conditions.push(format!("{extreme}({name})=='{letter}'"));
        }
    }
    (!conditions.is_empty()).then(|| conditions.join(" && "))
}

/// The length of the word before, if this one is never longer, as a pattern is no longer than its text.
fn longer_word(table: &Table, field: &Field) -> Option<Formula> {
    let before = *field.visible.last().filter(|&&before| table[before].kind == Kind::Word(None))?;
    let length = Formula::Near(before, 0);
    let fits = |cell: &Cell| table.value(length, cell.row.line) >= Some(cell.tokens[0].text.len() as i128);
    (field.is_parameter() && field.cells.iter().all(fits)).then_some(length)
}

/// The least and the greatest, with the most places that the samples have.
pub fn decimal_rule(field: &Field) -> Rule {
    let decimals = || field.tokens().filter_map(|token| token.decimal());
    let places = decimals().map(|(_, places)| places).max().unwrap_or(0);
    let least = decimals().map(|(value, _)| value).fold(f64::INFINITY, f64::min);
    let greatest = decimals().map(|(value, _)| value).fold(f64::NEG_INFINITY, f64::max);
    let greatest = if least < greatest { greatest } else { greatest.ceil() };
    Rule::new(format!("{least:.places$}..{greatest:.places$}"))
}

fn lengths(field: &Field) -> BTreeSet<usize> {
    field.tokens().map(|token| token.text.len()).collect()
}

/// Whether one word has each letter of the alphabet once, and the others have some of them once.
fn are_subsets(words: &BTreeSet<&str>) -> bool {
    let letters = |word: &str| word.bytes().collect::<BTreeSet<_>>();
    let alphabet: BTreeSet<_> = words.iter().flat_map(|word| word.bytes()).collect();
    words.iter().filter(|word| word.len() >= 2).count() >= 2
        && alphabet.len() >= 3
        && words.iter().all(|word| letters(word).len() == word.len())
        && words.iter().any(|word| word.len() == alphabet.len())
}

fn is_balanced(word: &str) -> bool {
    let deeper = |depth: usize, letter| match letter {
        '(' => Some(depth + 1),
        ')' => depth.checked_sub(1),
        _ => None,
    };
    word.chars().try_fold(0, deeper) == Some(0)
}

fn alphabet(words: &BTreeSet<&str>, is_one_letter: bool) -> String {
    let mut letters: BTreeSet<char> = words.iter().flat_map(|word| word.chars()).collect();
    let mut text = String::new();
    for class in ['a'..='z', 'A'..='Z', '0'..='9'] {
        let seen: Vec<_> = letters.range(class.clone()).copied().collect();
        let enough = if class.contains(&'a') { WHOLE_LOWER_CASE } else { WHOLE_CLASS };
        if seen.len() >= enough && !is_one_letter {
            // Some problems stop short, as at the twentieth letter.
            let last = seen[seen.len() - 1];
            let last =
                if last.eq_ignore_ascii_case(&'t') || last.to_ascii_lowercase() < 't' { last } else { *class.end() };
            let first = if class.contains(&'0') { seen[0] } else { *class.start() };
            text += &format!("{first}-{last}");
            letters.retain(|letter| !class.contains(letter));
        }
    }
    let has_dash = letters.remove(&'-');
    for letter in letters {
        if "[]\\".contains(letter) {
            text.push('\\');
        }
        text.push(letter);
    }
    format!("[{text}{}]", if has_dash { "-" } else { "" })
}
