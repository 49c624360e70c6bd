//! The samples as lines of tokens.

use std::ops::Range;

/// Beyond these, in all, a guess would no longer be quick.
const MOST_BYTES: usize = 256 << 10;
const MOST_SAMPLES: usize = 200;
/// A longer run of digits is a word, since it fits no machine integer.
const MOST_DIGITS: usize = 19;

pub struct Token<'a> {
    pub text: &'a str,
    pub integer: Option<i128>,
}

pub struct Samples<'a> {
    /// The lines of all the samples, but for the empty ones.
    pub lines: Vec<Vec<Token<'a>>>,
    /// How many empty lines come before each of them, unless it is the first of its sample.
    pub empty_before: Vec<Option<usize>>,
    /// Which of the lines each sample has.
    pub spans: Vec<Range<usize>>,
}

impl<'a> Samples<'a> {
    /// `None` if there are no samples or too many, or if one is empty, huge or not ASCII.
    pub fn split(samples: &[&'a [u8]]) -> Option<Self> {
        if !(1..=MOST_SAMPLES).contains(&samples.len())
            || samples.iter().map(|sample| sample.len()).sum::<usize>() > MOST_BYTES
        {
            return None;
        }
        let (mut lines, mut empty_before, mut spans) = (Vec::new(), Vec::new(), Vec::new());
        for sample in samples {
            let text = str::from_utf8(sample).ok()?;
            let is_plain = text.bytes().all(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace());
            if !is_plain || text.trim().is_empty() {
                return None;
            }
            let start = lines.len();
            let mut empty = None;
            for line in text.lines() {
                if line.trim().is_empty() {
                    empty = empty.map(|count| count + 1);
                } else {
                    lines.push(line.split_ascii_whitespace().map(Token::new).collect());
                    empty_before.push(empty.replace(0));
                }
            }
            spans.push(start..lines.len());
        }
        Some(Self { lines, empty_before, spans })
    }
}

impl<'a> Token<'a> {
    fn new(text: &'a str) -> Self {
        let digits = text.strip_prefix('-').unwrap_or(text);
        let is_canonical = text == "0" || digits.starts_with(|first| matches!(first, '1'..='9'));
        let integer = if is_canonical && digits.len() <= MOST_DIGITS { text.parse().ok() } else { None };
        Self { text, integer }
    }

    /// The value of an integer or a decimal, and how many places it has.
    pub fn decimal(&self) -> Option<(f64, usize)> {
        let (whole, places) = self.text.split_once('.').unwrap_or((self.text, ""));
        let has_whole = whole == "-0" || Token::new(whole).integer.is_some();
        let is_decimal = has_whole && !self.text.ends_with('.') && places.bytes().all(|byte| byte.is_ascii_digit());
        is_decimal.then_some((self.text.parse().ok()?, places.len()))
    }

    /// Whether it could tell which kind of query its line is.
    pub fn is_tag(&self) -> bool {
        match self.integer {
            Some(number) => (0..=5).contains(&number),
            None => !self.text.contains(|letter: char| letter.is_ascii_digit()),
        }
    }
}
