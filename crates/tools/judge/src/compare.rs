//! The built-in checkers, which follow testlib's `wcmp`, `nyesno` and `rcmp`.

use crate::{Checker, excerpt};

/// The first place where an output is wrong.
#[derive(Debug, PartialEq)]
pub struct Difference {
    pub reason: String,
    /// Byte offsets within the two tokens, or of the end of the text where one is missing.
    pub in_expected: usize,
    pub in_output: usize,
}

pub fn first_difference(checker: &Checker, expected: &[u8], output: &[u8]) -> Option<Difference> {
    let (mut wanted, mut found) = (tokens(expected), tokens(output));
    let (wanted, found) = loop {
        match (wanted.next(), found.next()) {
            (None, None) => return None,
            (Some((_, wanted)), Some((_, found))) if agree(checker, wanted, found) => {}
            pair => break pair,
        }
    };
    // Two long tokens are shown from where they part, or they could look the same.
    let shared = match (wanted, found) {
        (Some((_, wanted)), Some((_, found))) => wanted.iter().zip(found).take_while(|(a, b)| a == b).count(),
        _ => 0,
    };
    let offset = |token: Option<(usize, &[u8])>, text: &[u8]| match token {
        Some((at, token)) => at + shared.min(token.len() - 1),
        None => text.trim_ascii_end().len(),
    };
    let (in_expected, in_output) = (offset(wanted, expected), offset(found, output));
    let name = |token: Option<(_, &[u8])>| match token {
        Some((_, token)) => format!("`{}`", excerpt::clip(token, shared, 30)),
        None => "the end of the output".to_owned(),
    };
    let line = excerpt::line_of(output, in_output) + 1;
    let mut reason = format!("line {line}: expected {}, found {}", name(wanted), name(found));
    let [wanted, found] = [wanted, found].map(|token| token.map_or(&[][..], |(_, token)| token));
    if let Some(hint) = hint(checker, wanted, found) {
        reason += &format!("; {hint}");
    }
    Some(Difference { reason, in_expected, in_output })
}

/// What the two tokens alone would not tell a reader.
fn hint(checker: &Checker, wanted: &[u8], found: &[u8]) -> Option<String> {
    let texts = [wanted, found].map(String::from_utf8_lossy);
    for (side, text, other) in [("the answer", &texts[0], &texts[1]), ("the output", &texts[1], &texts[0])] {
        if let Some(letter) = text.chars().find(|&letter| excerpt::is_invisible(letter)) {
            return Some(format!("{side} has the invisible character U+{:04X}", u32::from(letter)));
        }
        // A Cyrillic С or a typographic minus looks just like what is on the keyboard.
        let is_foreign = |letter: &char| !letter.is_ascii() && *letter != char::REPLACEMENT_CHARACTER;
        if let Some(letter) = text.chars().find(is_foreign).filter(|_| other.is_ascii()) {
            return Some(format!("`{letter}` (U+{:04X}) in {side} is not ASCII", u32::from(letter)));
        }
    }
    let has_point = wanted.contains(&b'.') || found.contains(&b'.');
    let hint = match checker {
        Checker::Float(_) if wanted == found => "NaN is never accepted",
        Checker::Tokens if agree(&Checker::YesNo, wanted, found) => {
            "if any letter case is allowed, set checker = \"yes-no\" in Cargo.toml"
        }
        Checker::Tokens if has_point && agree(&Checker::Float(1e-4), wanted, found) => {
            "if an error is allowed, run `cfkit add checker --float 1e-6`"
        }
        _ => return None,
    };
    Some(hint.to_owned())
}

/// Each token with its offset.
fn tokens(text: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    let pieces = text.split(|byte| matches!(byte, b' ' | b'\t' | b'\r' | b'\n'));
    let placed = pieces.scan(0, |next, piece| Some((std::mem::replace(next, *next + piece.len() + 1), piece)));
    placed.filter(|(_, piece)| !piece.is_empty())
}

fn agree(checker: &Checker, wanted: &[u8], found: &[u8]) -> bool {
    let number = |token| str::from_utf8(token).ok()?.parse::<f64>().ok();
    match *checker {
        Checker::YesNo if wanted.eq_ignore_ascii_case(b"yes") || wanted.eq_ignore_ascii_case(b"no") => {
            wanted.eq_ignore_ascii_case(found)
        }
        Checker::Float(error) => match (number(wanted), number(found)) {
            // The small extra, which is testlib's, lets an error of exactly the tolerance pass despite rounding.
            (Some(wanted), Some(found)) if wanted.is_finite() && found.is_finite() => {
                (wanted - found).abs() <= (error + 1e-15) * wanted.abs().max(1.0)
            }
            (Some(wanted), _) if wanted.is_nan() => false,
            // An answer such as `INF` is a word.
            _ => wanted == found,
        },
        _ => wanted == found,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(checker: Checker, accepted: &[(&str, &str)], rejected: &[(&str, &str)]) {
        for (pairs, verdict) in [(accepted, true), (rejected, false)] {
            for (expected, output) in pairs {
                let difference = first_difference(&checker, expected.as_bytes(), output.as_bytes());
                assert_eq!(difference.is_none(), verdict, "{expected:?} against {output:?}");
            }
        }
    }

    #[test]
    fn tokens_ignore_only_white_space() {
        check(
            Checker::Tokens,
            &[("1 2\n", "1\r\n\t2  "), ("", "\n\n")],
            &[("YES", "yes"), ("1", "01"), ("1", "1.0"), ("1 2", "1"), ("1", "1 2"), ("1 2", "12"), ("1", "1\0")],
        );
    }

    #[test]
    fn yes_no_ignores_the_case_of_those_words_alone() {
        check(
            Checker::YesNo,
            &[("YES\nNO", "yEs no"), ("Yes 1 2", "YES 1 2")],
            &[("YES", "NO"), ("YES", "Y"), ("YES abc", "YES ABC"), ("NO", "NO NO")],
        );
    }

    #[test]
    fn floats_may_have_an_absolute_or_a_relative_error() {
        check(
            Checker::Float(1e-6),
            &[("0", "0.000001"), ("0.5", "0.500001"), ("1e9", "1000000999"), ("-1e9", "-999999001"), ("x 0", "x -0.0")],
            &[("0", "0.0000011"), ("1e9", "1000001001"), ("1", "one"), ("x", "y"), ("1", "1 1"), ("1", "1,0")],
        );
        check(Checker::Float(0.5), &[("100", "50")], &[("50", "100")]);
    }

    #[test]
    fn nan_never_passes_and_infinity_only_as_the_same_word() {
        let pairs = [("1", "NaN"), ("NaN", "NaN"), ("1e308", "inf"), ("INF", "inf"), ("1", "1e999"), ("nan", "1")];
        check(Checker::Float(0.5), &[("INF", "INF"), ("-Infinity 1", "-Infinity 1.1")], &pairs);
    }

    #[test]
    fn a_reason_never_shows_two_tokens_that_look_the_same() {
        let long = "a".repeat(100);
        for (expected, output, says) in [
            ("3\u{a0}", "3", "`3\\u{a0}`, found `3`; the answer has the invisible character U+00A0"),
            ("3", "3 \u{200b}", "the output has the invisible character U+200B"),
            ("\u{421}", "C", "(U+0421) in the answer is not ASCII"),
            ("\u{2212}1", "-1", "(U+2212) in the answer is not ASCII"),
            ("NaN", "NaN", "NaN is never accepted"),
            (&format!("{long}x{long}"), &format!("{long}y{long}"), "aaxaa"),
        ] {
            let reason =
                first_difference(&Checker::Float(1e-6), expected.as_bytes(), output.as_bytes()).unwrap().reason;
            assert!(reason.contains(says), "{reason}");
        }
    }

    #[test]
    fn a_difference_is_placed_and_named() {
        let difference = first_difference(&Checker::Tokens, b"1\n2 3\n", b"1\n\n2 \xff\n").unwrap();
        let reason = "line 3: expected `3`, found `\\xff`".to_owned();
        assert_eq!(difference, Difference { reason, in_expected: 4, in_output: 5 });
    }
}
