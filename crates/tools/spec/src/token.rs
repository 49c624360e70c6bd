//! Values as text, and back.

use crate::state::State;
use crate::syntax::{Domain, Field, Kind};

/// The value of a token in a domain of numbers and quoted words, whatever its limits.
#[inline]
pub fn parse(domain: &Domain, token: &[u8]) -> Option<i128> {
    if let Some(word) = domain.words.iter().find(|word| word.text.as_bytes() == token) {
        return Some(word.value);
    }
    let (negative, digits) = match token {
        [b'-', digits @ ..] => (true, digits),
        _ => (false, token),
    };
    let magnitude = match domain.kind {
        Kind::Decimal { places } => i128::try_from(decimal(digits, places)?).ok()?.unsigned_abs(),
        _ => whole(digits)?,
    };
    let value = match negative {
        true if magnitude == 0 => None,
        true => 0_i128.checked_sub_unsigned(magnitude),
        false => i128::try_from(magnitude).ok(),
    };
    value.filter(|value| word(domain, *value).is_none())
}

/// The value and the length of the token that `text` starts with, if it is a whole number of at most 19 digits.
#[inline]
pub fn leading_whole(text: &[u8]) -> Option<(u64, usize)> {
    let mut value = 0_u64;
    let mut length = 0;
    while let Some(digit) = text.get(length).and_then(|byte| digit(*byte)) {
        value = value.wrapping_mul(10).wrapping_add(digit.into());
        length += 1;
    }
    let is_whole = length == 1 || (2..=19).contains(&length) && text[0] != b'0';
    (is_whole && text.get(length).is_none_or(u8::is_ascii_whitespace)).then_some((value, length))
}

/// Digits with no zero in front.
fn whole(digits: &[u8]) -> Option<u128> {
    match digits {
        [] | [b'0', _, ..] => None,
        _ => number(digits),
    }
}

fn number(digits: &[u8]) -> Option<u128> {
    digits.iter().try_fold(0_u128, |number, byte| number.checked_mul(10)?.checked_add(digit(*byte)?.into()))
}

fn digit(byte: u8) -> Option<u8> {
    byte.is_ascii_digit().then(|| byte - b'0')
}

fn decimal(digits: &[u8], places: u32) -> Option<u128> {
    let Some(point) = digits.iter().position(|byte| *byte == b'.') else {
        return whole(digits)?.checked_mul(10_u128.pow(places));
    };
    let fraction = &digits[point + 1..];
    if fraction.is_empty() || fraction.len() > places as usize {
        return None;
    }
    let fraction = number(fraction)? * 10_u128.pow(places - fraction.len() as u32);
    whole(&digits[..point])?.checked_mul(10_u128.pow(places))?.checked_add(fraction)
}

/// The quoted word that a value stands for, if any.
pub fn word(domain: &Domain, value: i128) -> Option<&String> {
    domain.words.iter().find(|word| word.value == value).map(|word| &word.text)
}

/// Adds the field that the state has just been given to the line at the end of `text`.
#[inline]
pub fn write_field(text: &mut Vec<u8>, field: &Field, state: &State) {
    let write_token = |value| {
        start_token(text);
        write(text, &field.domain, value);
    };
    match state.list(field.slot) {
        None => state.number(field.slot).into_iter().for_each(write_token),
        Some(array) if !field.is_letters() => array.iter().for_each(write_token),
        Some(word) if word.len() == 0 => {}
        Some(word) => {
            start_token(text);
            text.extend(word.iter().map(|letter| letter as u8));
        }
    }
}

fn start_token(text: &mut Vec<u8>) {
    if text.last().is_some_and(|last| *last != b'\n') {
        text.push(b' ');
    }
}

/// One value, for a message.
pub fn show(domain: &Domain, value: i128) -> String {
    let mut text = Vec::new();
    write(&mut text, domain, value);
    String::from_utf8_lossy(&text).into_owned()
}

#[inline]
fn write(text: &mut Vec<u8>, domain: &Domain, value: i128) {
    if let Some(word) = word(domain, value) {
        return text.extend_from_slice(word.as_bytes());
    }
    match (domain.kind, i64::try_from(value)) {
        (Kind::Letters, _) => text.push(value as u8),
        // `format!` would take most of the time of a full-size input.
        (Kind::Integer, Ok(value)) => text.extend_from_slice(itoa::Buffer::new().format(value).as_bytes()),
        (Kind::Integer, Err(_)) => text.extend_from_slice(value.to_string().as_bytes()),
        (Kind::Decimal { places }, _) => {
            let (sign, width) = (if value < 0 { "-" } else { "" }, places as usize + 1);
            text.extend_from_slice(format!("{sign}{:0width$}", value.unsigned_abs()).as_bytes());
            text.insert(text.len() - places as usize, b'.');
        }
    }
}
