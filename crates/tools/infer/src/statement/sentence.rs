//! Sentences, in the form that the rules read.

use itertools::Itertools;
use regex::{Captures, Regex};

use super::math;

/// The rules read no more than this of a sentence, or of a section. Real ones are far shorter.
const MAX_SENTENCE_BYTES: usize = 1500;
pub const MAX_SENTENCES: usize = 300;

#[derive(Clone)]
pub struct Sentence {
    /// As the page has it, on one line.
    pub quote: String,
    /// In lower case, apart from `$formulas$` and `` `literals` ``. A formula holds one list or some comparisons.
    pub text: String,
}

/// Compiles a pattern. `\b`, `\d` and `\w` are about ASCII. `<F>` is a formula, and `<N>` is a formula or a number.
pub fn compile(pattern: &str) -> Regex {
    let short_forms = [
        ("<N>", r"(?:<F>|-?\b\d+\b|\b(?:zero|one|two|three|four|five|six|seven|eight|nine|ten)\b)"),
        ("<F>", r"\$[^$ ][^$]*\$"),
        (r"\b", r"(?-u:\b)"),
        (r"\B", r"(?-u:\B)"),
        (r"\d", "[0-9]"),
        (r"\w", "[0-9A-Za-z_]"),
    ];
    let pattern = short_forms.iter().fold(pattern.to_owned(), |pattern, (short, long)| pattern.replace(short, long));
    Regex::new(&pattern).expect("the patterns are valid")
}

/// With single spaces, and with nothing that could break the line or steer a terminal.
pub fn one_line(text: &str) -> String {
    let is_hidden =
        |it: char| matches!(it, '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.replace(is_hidden, "").replace(char::is_control, " ").split_whitespace().join(" ")
}

/// The sentences of a text with one paragraph on each line.
pub fn split(text: &str) -> Vec<Sentence> {
    let mut quotes = Vec::new();
    for paragraph in text.lines().map(one_line) {
        let mut start = 0;
        let end_or_skipped = pattern!(r"\$[^$]*\$|`[^`]*`|\.\.\.|\b(?:i\. ?e|e\. ?g)\.|[.!?]\)? ?[A-Z]|\. [$`'\x22]");
        let mut at = 0;
        while let Some(found) = end_or_skipped.find_at(&paragraph, at) {
            at = found.end();
            if found.as_str().starts_with(['.', '!', '?']) && found.as_str() != "..." {
                at -= 1;
                quotes.push(paragraph[start..at].trim().to_owned());
                start = at;
            }
        }
        quotes.push(paragraph[start..].to_owned());
    }
    let quotes = quotes.into_iter().filter(|it| it.contains(char::is_alphanumeric));
    quotes.take(MAX_SENTENCES + 1).map(Sentence::new).collect()
}

impl Sentence {
    fn new(mut quote: String) -> Self {
        if quote.len() > MAX_SENTENCE_BYTES {
            quote = quote.chars().take(100).chain(" ...".chars()).collect();
            return Self { text: "[too long]".to_owned(), quote };
        }
        let text = pattern!(r#"["'«“‘]`([^`]*)`["'»”’]|`["'«“]([^`]+)["'»”]`|(?:"|«|“|\B')([^ $`])(?:"|»|”|'\B)"#)
            .replace_all(&quote, "`$1$2$3`");
        let text = pattern!(r"\$[^$]*\$|`[^`]*`|[^$`]+").replace_all(&text, |part: &Captures| match &part[0] {
            literal if literal.starts_with('`') => literal.to_owned(),
            formula if formula.starts_with('$') => formula.to_owned(),
            prose => math::join_thousands(&prose.to_lowercase()).replace(['–', '―'], "—").replace('’', "'"),
        });
        Self { text: text.into_owned(), quote }
    }
}
