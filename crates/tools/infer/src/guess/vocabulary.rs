//! Words that have more form than a set of letters can say, and so are listed.

use std::collections::BTreeSet;

use super::formula::Formula;
use super::table::Field;

/// No more words are made up, so that the list stays easy to edit.
const MOST_WORDS: usize = 12;
/// With more different words than this in the samples, only their letters are described.
const MOST_LISTED: usize = 40;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Class {
    Digit,
    Lower,
    Upper,
    Sign,
}

/// The words that `field` may be, unless any word of its letters will do.
pub fn of(field: &Field, length: Option<Formula>) -> Option<BTreeSet<String>> {
    let words = field.different_texts();
    let can_be_listed = words.len() <= MOST_LISTED && words.iter().all(|word| !word.contains(['"', '\\']));
    let is_free = can_be_listed && length.is_none() && words.iter().any(|word| word.len() > 1);
    if is_free && have_one_form(&words) {
        return Some(recombined(&words));
    }
    let is_listed = field.array.is_some() || (is_free && (are_keywords(field) || are_records(field)));
    is_listed.then(|| words.into_iter().map(str::to_owned).collect())
}

/// A few words that come again and again, such as `left` and `right`.
fn are_keywords(field: &Field) -> bool {
    let words = field.different_texts();
    let is_plain = |word: &&str| word.bytes().all(|letter| letter.is_ascii_alphabetic());
    let is_spelt = words.iter().any(|word| word.bytes().collect::<BTreeSet<_>>().len() >= 3);
    words.len() <= 7 && field.cells.len() >= 2 * words.len() && is_spelt && words.iter().all(is_plain)
}

/// A list whose words mix letters with digits or signs, as paths and commands do.
fn are_records(field: &Field) -> bool {
    let classes: BTreeSet<_> = field.tokens().flat_map(|token| token.text.bytes()).map(class).collect();
    let has_any = |wanted: [Class; 2]| wanted.iter().any(|class| classes.contains(class));
    let is_ragged = field.tokens().any(|token| token.text.len() != field.cells[0].tokens[0].text.len());
    let is_mixed = has_any([Class::Lower, Class::Upper]) && has_any([Class::Digit, Class::Sign]);
    field.cells.len() >= 4 && is_ragged && is_mixed
}

/// As `e4` and `h8` have, or `12:30` and `9:05`, or `Monday` and `Friday`.
fn have_one_form(words: &BTreeSet<&str>) -> bool {
    let form = |word: &&str| parts(word).iter().map(|part| class(part[0])).collect::<Vec<_>>();
    let forms: BTreeSet<_> = words.iter().map(form).collect();
    let is_letters = |word: &&str| word.bytes().all(|letter| letter.is_ascii_alphabetic());
    let is_name = |word: &&str| matches!(parts(word)[..], [[b'A'..=b'Z'], _]);
    let has_form = |word: &&str| parts(word).len() > 1 && (!is_letters(word) || is_name(word));
    words.len() > 1 && forms.len() == 1 && words.iter().all(has_form)
}

/// The words, and some that begin as one of them and end as another. Names such as `Monday` are not taken apart.
fn recombined(words: &BTreeSet<&str>) -> BTreeSet<String> {
    let mut all: BTreeSet<_> = words.iter().map(|&word| word.to_owned()).collect();
    if words.iter().all(|word| word.bytes().all(|letter| letter.is_ascii_alphabetic())) {
        return all;
    }
    let split: Vec<_> = words.iter().take(MOST_WORDS).map(|word| parts(word)).collect();
    for shift in 1..split.len() {
        for (at, start) in split.iter().enumerate() {
            let end = &split[(at + shift) % split.len()];
            for cut in 1..start.len() {
                if all.len() >= MOST_WORDS {
                    return all;
                }
                all.insert(
                    String::from_utf8_lossy(&[start[..cut].concat(), end[cut..].concat()].concat()).into_owned(),
                );
            }
        }
    }
    all
}

/// Its runs of letters of one class.
fn parts(word: &str) -> Vec<&[u8]> {
    word.as_bytes().chunk_by(|&a, &b| class(a) == class(b)).collect()
}

fn class(letter: u8) -> Class {
    match letter {
        b'0'..=b'9' => Class::Digit,
        b'a'..=b'z' => Class::Lower,
        b'A'..=b'Z' => Class::Upper,
        _ => Class::Sign,
    }
}
