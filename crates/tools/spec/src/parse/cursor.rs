//! A place in the text of a spec. There is no lexer, since `[`, `|` and a space each mean several things.

use super::Parsed;
use crate::error::SyntaxError;

#[derive(Default)]
pub struct Cursor<'a> {
    text: &'a str,
    position: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, position: 0 }
    }

    pub fn position(&self) -> usize {
        self.position
    }

    pub fn go_to(&mut self, position: usize) {
        self.position = position;
    }

    pub fn line(&self) -> usize {
        self.text[..self.position].matches('\n').count() + 1
    }

    pub fn since(&self, start: usize) -> String {
        self.text[start..self.position].trim().to_owned()
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.position..]
    }

    pub fn peek(&self) -> Option<char> {
        self.rest().chars().next()
    }

    pub fn take(&mut self) -> Option<char> {
        let letter = self.peek()?;
        self.position += letter.len_utf8();
        Some(letter)
    }

    pub fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let taken = &rest[..rest.find(|letter| !wanted(letter)).unwrap_or(rest.len())];
        self.position += taken.len();
        taken
    }

    pub fn sees(&self, text: &str) -> bool {
        self.rest().starts_with(text)
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let seen = self.sees(text);
        if seen {
            self.position += text.len();
        }
        seen
    }

    /// Eats `text` and the spaces around it, or nothing.
    pub fn eat_spaced(&mut self, text: &str) -> bool {
        let start = self.position;
        self.skip_spaces();
        let seen = self.eat(text);
        if seen {
            self.skip_spaces();
        } else {
            self.position = start;
        }
        seen
    }

    pub fn expect(&mut self, text: &str, help: &str) -> Parsed<()> {
        if self.eat(text) { Ok(()) } else { self.unexpected(&format!("`{text}`"), help) }
    }

    /// The name or keyword that starts here, or "".
    pub fn word(&self) -> &'a str {
        let rest = self.rest();
        if rest.starts_with(|letter: char| letter.is_ascii_digit()) {
            return "";
        }
        &rest[..rest.find(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_').unwrap_or(rest.len())]
    }

    /// Whether this word comes next, and does not begin a field of that name as in `prime:1..9` or `from<to:1..9`.
    pub fn sees_keyword(&self, keyword: &str) -> bool {
        self.word() == keyword && {
            let after = self.rest()[keyword.len()..].trim_start_matches(is_space);
            ![":", ",", "[", "<", ">", "==", "!="].iter().any(|sign| after.starts_with(sign))
        }
    }

    /// Skips a comment too, but no line break.
    pub fn skip_spaces(&mut self) {
        self.take_while(is_space);
        if self.sees("//") {
            self.take_while(|letter| letter != '\n');
        }
    }

    pub fn skip_line_breaks(&mut self) {
        self.skip_spaces();
        while self.eat("\n") || self.eat(";") {
            self.skip_spaces();
        }
    }

    pub fn at_line_end(&self) -> bool {
        matches!(self.peek(), None | Some('\n' | ';' | '|' | '}'))
    }

    pub fn at_field_end(&self) -> bool {
        self.at_line_end() || self.peek().is_some_and(is_space) || self.sees("//")
    }

    /// Whether a count and `{` come next.
    pub fn sees_repetition(&self) -> bool {
        let mut depth = 0;
        for (offset, letter) in self.rest().char_indices() {
            match letter {
                '(' | '[' => depth += 1,
                ')' | ']' => depth -= 1,
                '{' => return true,
                ':' | '"' | '\n' | ';' | '}' => return false,
                '/' if self.rest()[offset..].starts_with("//") => return false,
                _ if depth == 0 && is_space(letter) => {
                    return self.rest()[offset..].trim_start_matches(is_space).starts_with('{');
                }
                _ => {}
            }
        }
        false
    }

    /// Whether the `(` here opens a list of choices, and not a bound such as `(n+1)/2`.
    pub fn sees_choices(&self) -> bool {
        if !self.sees("(") {
            return false;
        }
        let mut depth = 0;
        for (offset, letter) in self.rest().char_indices() {
            match letter {
                '(' => depth += 1,
                ')' if depth == 1 => return false,
                ')' => depth -= 1,
                '\n' => return false,
                '|' | '"' if depth == 1 => return true,
                '.' if self.rest()[offset..].starts_with("..") => return true,
                _ => {}
            }
        }
        false
    }

    pub fn unexpected<T>(&self, wanted: &str, help: &str) -> Parsed<T> {
        let found = match self.peek() {
            None | Some('\n' | '\r') => "the end of the line".to_owned(),
            Some(letter) if is_space(letter) => "a space".to_owned(),
            Some(_) if !self.word().is_empty() => format!("`{}`", self.word()),
            Some(letter) if letter.is_ascii_graphic() => format!("`{letter}`"),
            Some(letter) => format!("`{}`, which is not a letter or sign of ASCII", letter.escape_debug()),
        };
        self.fail(format!("expected {wanted}, found {found}"), help)
    }

    pub fn fail<T>(&self, message: impl Into<String>, help: impl Into<String>) -> Parsed<T> {
        self.fail_at(self.position, message, help)
    }

    pub fn fail_at<T>(&self, position: usize, message: impl Into<String>, help: impl Into<String>) -> Parsed<T> {
        let before = &self.text[..position];
        let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
        Err(Box::new(SyntaxError {
            line: before.matches('\n').count() + 1,
            column: before[line_start..].chars().count() + 1,
            message: message.into(),
            help: help.into(),
            source_line: self.text[line_start..].lines().next().unwrap_or_default().to_owned(),
        }))
    }
}

fn is_space(letter: char) -> bool {
    letter.is_whitespace() && letter != '\n'
}
