//! Telling words from numbers, and describing them.

use std::collections::BTreeSet;

use super::formula::{FieldId, Formula};
use super::names::Names;
use super::order;
use super::table::{Field, Kind, Table};
use super::text::Rule;

/// The longest that a word may be, unless the samples have many words or a longer one.
const USUAL_LONGEST: usize = 8;
/// With this many of the digits or of one case of letters, the samples stand for all of them.
const WHOLE_CLASS: usize = 8;

pub fn kind(table: &Table, field: &Field) -> Kind {
    let length = if field.array.is_none() { given_length(table, field) } else { None };
    if field.tokens().all(|token| token.integer.is_some()) {
        let is_binary = field.tokens().all(|token| token.text.bytes().all(|digit| b"01".contains(&digit)));
        let lengths = lengths(field);
        let longest = lengths.last().copied().unwrap_or(0);
        let is_long_binary = is_binary && field.tokens().any(|it| it.text.len() >= 4 && it.text[1..].contains('1'));
        let follows_length = length.is_some() && longest >= 3 && (is_binary || lengths.len() > 1 || longest >= 5);
        let is_word = field.array.is_none() && (is_long_binary || follows_length);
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
    if field.array.is_some() || (length.is_none() && longest > 1 && (are_keywords(field) || have_a_form(&words))) {
        let quoted: Vec<_> = words.iter().map(|word| format!("\"{word}\"")).collect();
        return Rule::new(format!("({})", quoted.join("|")));
    }
    let mut rule = Rule::new(alphabet(&words, longest == 1));
    let is_fixed =
        shortest == longest && (field.cells.len() >= 3 || (field.cells.len() == 2 && table.fields.len() <= 2));
    rule.length = match length {
        Some(length) => Some(names.formula(length)),
        None if longest == 1 => None,
        None if is_fixed => Some(longest.to_string()),
        None => Some(format!(
            "{}..{}",
            shortest.min(3),
            if field.cells.len() >= 5 { longest } else { longest.max(USUAL_LONGEST) }
        )),
    };
    if words.iter().all(|word| is_balanced(word)) {
        rule.values += " balanced";
    } else if !(field.is_repeated() && length.is_some()) {
        let least = words.iter().flat_map(|word| word.bytes()).min().unwrap_or(0);
        let letters = |word: &str| word.bytes().map(|letter| i128::from(letter - least) + 1).collect();
        let lists: Vec<Vec<_>> = field.tokens().map(|token| letters(token.text)).collect();
        if lists.iter().map(Vec::len).sum::<usize>() >= 12 {
            rule.values += order::flags(&lists);
        }
    }
    let is_number = |word: &&str| word.bytes().all(|digit| digit.is_ascii_digit()) && !word.starts_with('0');
    if words.iter().all(is_number) && field.cells.len() >= 2 && words.iter().any(|word| word.contains('0')) {
        rule.condition = Some(format!("{}[1]!='0'", names.of(id)));
    } else if length.is_none() && lengths.len() >= 4 && lengths.iter().all(|length| length % 2 == 0) {
        rule.condition = Some(format!("len({})%2==0", names.of(id)));
    }
    rule
}

/// The least and the greatest, with the most places that the samples have.
pub fn decimal_rule(field: &Field) -> Rule {
    let decimals = || field.tokens().filter_map(|token| token.decimal());
    let places = decimals().map(|(_, places)| places).max().unwrap_or(0);
    let least = decimals().map(|(value, _)| value).fold(f64::INFINITY, f64::min);
    let greatest = decimals().map(|(value, _)| value).fold(f64::NEG_INFINITY, f64::max).ceil();
    Rule::new(format!("{least:.places$}..{greatest:.places$}"))
}

fn lengths(field: &Field) -> BTreeSet<usize> {
    field.tokens().map(|token| token.text.len()).collect()
}

/// A few words that come again and again, such as `left` and `right`.
fn are_keywords(field: &Field) -> bool {
    let words = field.different_texts();
    let is_plain = |word: &&str| word.bytes().all(|letter| letter.is_ascii_alphabetic());
    let is_spelt = words.iter().any(|word| word.bytes().collect::<BTreeSet<_>>().len() >= 3);
    words.len() <= 7 && field.cells.len() >= 2 * words.len() && is_spelt && words.iter().all(is_plain)
}

/// Words such as `e4`, `12:30` and `Monday` have more form than a set of letters can say.
fn have_a_form(words: &BTreeSet<&str>) -> bool {
    let form = |word: &&str| {
        let class = |letter: u8| match letter {
            b'0'..=b'9' => b'0',
            b'a'..=b'z' => b'a',
            b'A'..=b'Z' => b'A',
            other => other,
        };
        let mut classes: Vec<_> = word.bytes().map(class).collect();
        classes.dedup();
        classes
    };
    let forms: BTreeSet<_> = words.iter().map(form).collect();
    words.len() > 1
        && forms.len() == 1
        && forms.iter().all(|form| form.len() > 1 && form.iter().any(u8::is_ascii_alphanumeric))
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
        if seen.len() >= WHOLE_CLASS && !is_one_letter {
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
