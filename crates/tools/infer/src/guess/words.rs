//! Telling words from numbers, and describing them.

use std::collections::BTreeSet;

use super::formula::Formula;
use super::table::{Field, Kind, Table};

/// The longest that a word may be, unless the samples have many words or a longer one.
const USUAL_LONGEST: usize = 8;
/// With this many of the digits or of the capitals, the samples stand for all of them.
const WHOLE_CLASS: usize = 8;
/// The same for lower case, which seldom stands for a few kinds of thing.
const WHOLE_LOWER_CASE: usize = 5;
/// With more different words than this in the samples, only their letters are described.
const MOST_LISTED: usize = 40;

pub fn kind(table: &Table, field: &Field) -> Kind {
    let length = if field.array.is_none() { given_length(table, field) } else { None };
    if field.tokens().all(|token| token.integer.is_some()) {
        let is_word = field.array.is_none() && are_digits_letters(table, field, length.is_some());
        return if is_word { Kind::Word(length) } else { Kind::Integer };
    }
    if field.tokens().all(|token| token.decimal().is_some()) { Kind::Decimal } else { Kind::Word(length) }
}

/// Whether integers are rather words: long ones of zeros and ones, or ones whose length a field gives.
fn are_digits_letters(table: &Table, field: &Field, has_given_length: bool) -> bool {
    let is_binary = field.tokens().all(|token| token.text.bytes().all(|digit| b"01".contains(&digit)));
    let lengths = lengths(field);
    let longest = lengths.last().copied().unwrap_or(0);
    let long = if field.cells.len() >= 3 && !lengths.contains(&1) { 3 } else { 4 };
    let is_long_binary = is_binary && field.tokens().any(|it| it.text.len() >= long && it.text[1..].contains('1'));
    // Among other numbers, one that is always as long may be so by chance.
    let is_alone = table.tokens(field.cells[0].row).len() == 1;
    let is_telling = lengths.len() > 2 || (is_alone && (lengths.len() > 1 || is_binary || longest >= 5));
    is_long_binary || (has_given_length && longest >= 3 && is_telling)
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

/// What goes in brackets after the name, and what follows the colon.
pub fn length_and_values(table: &Table, field: &Field) -> (Option<String>, String) {
    let words = field.different_texts();
    let can_be_listed = words.len() <= MOST_LISTED && field.word_length().is_none();
    if field.array.is_some() || (can_be_listed && (are_keywords(field) || have_one_form(&words))) {
        let quoted: Vec<_> = words.iter().map(|word| format!("\"{word}\"")).collect();
        return (None, format!("({})", quoted.join("|")));
    }
    let lengths = lengths(field);
    let (shortest, longest) = (lengths.first().copied().unwrap_or(1), lengths.last().copied().unwrap_or(1));
    let least_cells = if table.fields.len() <= 2 || longest > USUAL_LONGEST { 2 } else { 3 };
    let length = match field.word_length() {
        Some(length) => Some(table.text(length)),
        None if longest == 1 => None,
        None if shortest == longest && field.cells.len() >= least_cells => Some(longest.to_string()),
        None if field.cells.len() >= 5 => Some(format!("{}..{longest}", shortest.min(3))),
        None => Some(format!("{}..{}", shortest.min(3), longest.max(USUAL_LONGEST))),
    };
    (length, alphabet(&words, longest == 1))
}

/// A few words that come again and again, such as `left` and `right`.
fn are_keywords(field: &Field) -> bool {
    let words = field.different_texts();
    let is_plain = |word: &&str| word.bytes().all(|letter| letter.is_ascii_alphabetic());
    let is_spelt = words.iter().any(|word| word.bytes().collect::<BTreeSet<_>>().len() >= 3);
    words.len() <= 7 && field.cells.len() >= 2 * words.len() && is_spelt && words.iter().all(is_plain)
}

/// As `e4` and `h8` have, or `12:30` and `9:05`, or `May` and `June`. Most words of their letters would be invalid.
fn have_one_form(words: &BTreeSet<&str>) -> bool {
    let class = |letter: u8| (letter.is_ascii_digit(), letter.is_ascii_lowercase(), letter.is_ascii_uppercase());
    let form = |word: &&str| word.as_bytes().chunk_by(|&a, &b| class(a) == class(b)).map(|run| class(run[0])).collect();
    let forms: BTreeSet<Vec<_>> = words.iter().map(form).collect();
    words.len() > 1 && forms.len() == 1 && forms.iter().all(|form| form.len() > 1)
}

fn lengths(field: &Field) -> BTreeSet<usize> {
    field.tokens().map(|token| token.text.len()).collect()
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
            let last = if last.to_ascii_lowercase() <= 't' { last } else { *class.end() };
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
