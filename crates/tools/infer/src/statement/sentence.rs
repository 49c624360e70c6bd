//! Sentences, in the form that the rules read.

use itertools::Itertools;
use regex::{Captures, Regex};

use super::math;

/// The rules read no more than this of a sentence, or of a section. Real ones are far shorter.
const MAX_SENTENCE_BYTES: usize = 1500;
pub const MAX_SENTENCES: usize = 300;

/// What a picture or an overlong sentence reads as. Old problems show some formulas as pictures.
pub const UNREADABLE: &str = "[picture]";

pub struct Sentence {
    /// As the page has it, on one line.
    pub quote: String,
    /// In lower case, apart from `⟦formulas⟧` and `` `literals` ``. A formula holds one list or some comparisons.
    pub text: String,
}

/// Compiles a pattern. `\b`, `\d` and `\w` are about ASCII. `<F>` is a formula, `<N>` is a formula or a number,
/// and `<AT MOST>` is any way to say that.
pub fn compile(pattern: &str) -> Regex {
    let short_forms = [
        (
            "<AT MOST>",
            r"(?:(?:(?:does|do|will|must|can) ?)?(?:not|n't|never|won't) exceed(?:s|ing)?|at most|up to|(?:no|not|n't) (?:be )?(?:more|greater|larger|longer|bigger) than|(?:less|smaller) than or equal to)",
        ),
        ("<N>", r"(?:<F>|-?\b\d+\b|\b(?:zero|one|two|three|four|five|six|seven|eight|nine|ten)\b)"),
        ("<F>", "(?:⟦[^⟦⟧]*⟧)"),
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
        let end_or_skipped = pattern!(r"<F>|`[^`]*`|\.\.\.|\b(?:i\. ?e|e\. ?g)\.|[.!?]\)? ?[A-Z]|\. [⟦`'\x22]");
        let mut at = 0;
        while let Some(found) = end_or_skipped.find_at(&paragraph, at) {
            at = found.end();
            if found.as_str().starts_with(['.', '!', '?']) && found.as_str() != "..." {
                at -= found.as_str().chars().next_back().map_or(0, char::len_utf8);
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
    fn new(quote: String) -> Self {
        if quote.len() > MAX_SENTENCE_BYTES {
            let quote = quote.chars().take(100).filter(|it| !"⟦⟧".contains(*it)).chain(" ...".chars()).collect();
            return Self { text: UNREADABLE.to_owned(), quote };
        }
        let quoted =
            pattern!(r#"["'«“‘]`([^`]*)`["'»”’]|`["'«“]([^`]+)["'»”]`|(?:["«“]|\B['‘])([^ ⟦⟧`])(?:["»”]|['’]\B)"#);
        let text = quoted.replace_all(&quote, "`$1$2$3`");
        let text = pattern!(r"<F>").replace_all(&text, |formula: &Captures| split_formula(&formula[0]));
        let text = join_formulas(&text);
        let text = pattern!(r"<F>|`[^`]*`|[^⟦`]+").replace_all(&text, |part: &Captures| match &part[0] {
            kept if kept.starts_with(['`', '⟦']) => kept.to_owned(),
            prose => math::join_thousands(&prose.to_lowercase()).replace(['–', '―'], "—").replace('’', "'"),
        });
        let text = pattern!(r"(?:\(?<F>\)?|\b[ijk]) ?[-‑']? ?(?:th|st|nd|rd)\b|⟦[ijk](?:-th|[_^]\{th\})⟧")
            .replace_all(&text, "ith");
        Self { text: one_line(&text.replace(" - ", " — ")), quote: quote.replace(['⟦', '⟧'], "") }
    }
}

/// A formula without its marks.
pub fn bare(formula: &str) -> &str {
    formula.trim_matches(['⟦', '⟧'])
}

pub fn is_comparison(formula: &str) -> bool {
    formula.contains(['<', '>', '=', '∈'])
}

/// Moves punctuation out of a formula: `⟦n(1<=n<=9),⟧` becomes `⟦n⟧ (⟦1<=n<=9⟧),`.
fn split_formula(formula: &str) -> String {
    let formula = pattern!(r"\b([A-Za-z])\[([^\[\]]+)\]")
        .replace_all(bare(formula), |it: &Captures| it[1].to_owned() + &math::script('_', &it[2]));
    // "`s=s_1s_2...s_n`" only spells the list out.
    let formula = &*pattern!(r"^[A-Za-z]=[(\[]?([^<>=]*\.\.\.[^<>=)\]]*)[)\]]?$").replace(&formula, "$1");
    let body = if formula.ends_with("...") { formula } else { formula.trim_end_matches([',', '.', ';', ':']) };
    let wrap = |part: &str| match part.trim_matches([',', ';', ' ']) {
        "" => String::new(),
        part => format!("⟦{part}⟧"),
    };
    let mut open = Vec::new();
    let (mut text, mut start) = (String::new(), 0);
    for (at, letter) in body.char_indices() {
        match letter {
            '(' => open.push(at),
            ')' => match open.pop() {
                None => text += &format!("{})", wrap(&body[std::mem::replace(&mut start, at + 1)..at])),
                Some(from) if open.is_empty() && is_comparison(&body[from..at]) => {
                    text += &format!("{} ({}) ", wrap(&body[start..from]), wrap(&body[from + 1..at]));
                    start = at + 1;
                }
                Some(_) => {}
            },
            _ => {}
        }
    }
    if let Some(&from) = open.first().filter(|from| !is_comparison(&body[start..**from])) {
        text += &format!("{} (", wrap(&body[start..from]));
        start = from + 1;
    }
    format!("{}{}", (text + &wrap(&body[start..])).trim(), &formula[body.len()..])
}

/// Joins what the author split: `⟦a_1⟧, ..., ⟦a_n⟧`, and `(⟦1<=x⟧, ⟦y<=9⟧)`, and `(1 ≤ ⟦n⟧ ≤ 9)`.
fn join_formulas(text: &str) -> String {
    let bracketed = pattern!(r"<F>|\(((?:<F>|[-0-9 ,;≤≥≠<>=^*·.…]|\b[a-zA-Z]\b)+)\)");
    let mut text = bracketed
        .replace_all(text, |found: &Captures| {
            match found.get(1).map(|it| math::plain(&it.as_str().replace(['⟦', '⟧'], " "))) {
                Some(formula) if is_comparison(&formula) => format!("(⟦{formula}⟧)"),
                _ => found[0].to_owned(),
            }
        })
        .into_owned();
    let mut at = 0;
    while let Some(first) = pattern!("<F>").find_at(&text, at) {
        at = first.end();
        let Some(next) = pattern!(r"^([ ,]*(?:(?:\.\.\.|…)[ ,]*)?)(<F>)").captures(&text[at..]) else { continue };
        if is_comparison(first.as_str()) == is_comparison(&next[2]) {
            let joined = math::plain(&[first.as_str(), &next[0]].concat().replace(['⟦', '⟧'], " "));
            let whole = first.start()..at + next[0].len();
            at = whole.start;
            text.replace_range(whole, &format!("⟦{joined}⟧"));
        }
    }
    text
}
