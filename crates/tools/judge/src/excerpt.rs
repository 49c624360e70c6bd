//! Cutting texts to fit a screen. Bytes that a terminal would act on or could not show are escaped.

use std::fmt;
use std::ops::Range;

const WIDTH: usize = 100;

/// A titled part of a report, such as the input or the expected output.
#[derive(Debug, Clone)]
pub struct Excerpt {
    /// What the text is.
    pub title: &'static str,
    /// Its lines, or some of them with a note for each gap.
    pub lines: Vec<String>,
    /// The one of `lines` that holds the first difference.
    pub marked: Option<usize>,
    /// The bytes of the marked line that show the wrong token.
    pub token: Range<usize>,
    /// Whether any of the text was left out.
    pub is_cut: bool,
}

/// How many lines to show, and how many bytes of each.
#[derive(Clone, Copy)]
pub(crate) struct Size {
    pub height: usize,
    pub width: usize,
}

impl Size {
    pub const WHOLE: Self = Self { height: usize::MAX, width: usize::MAX };

    pub fn lines(height: usize) -> Self {
        Self { height, width: WIDTH }
    }
}

impl Excerpt {
    /// At most `height` lines from the start of a text.
    pub fn head(title: &'static str, text: &[u8], height: usize) -> Self {
        Self::start(title, text, Size::lines(height))
    }

    pub(crate) fn start(title: &'static str, text: &[u8], size: Size) -> Self {
        Self { marked: None, ..Self::around(title, text, 0, size) }
    }

    /// The end of a program's standard error, without a Rust panic's backtrace.
    pub(crate) fn stderr(text: &[u8], size: Size) -> Self {
        let starts_backtrace = |line: &[u8]| line.starts_with(b"stack backtrace:");
        let lines = text.split_inclusive(|&byte| byte == b'\n').take_while(|line| !starts_backtrace(line));
        let text =
            lines.filter(|line| !line.starts_with(b"note: run with `RUST_BACKTRACE")).collect::<Vec<_>>().concat();
        let text = text.trim_ascii();
        let last_line = text.iter().rposition(|&byte| byte == b'\n').map_or(0, |at| at + 1);
        Self { marked: None, ..Self::around("stderr", text, last_line, size) }
    }

    /// The lines around the byte at `offset`, whose line and token are marked.
    pub(crate) fn around(title: &'static str, text: &[u8], offset: usize, size: Size) -> Self {
        let mut excerpt = Self { title, lines: Vec::new(), marked: None, token: 0..0, is_cut: false };
        let text = text.trim_ascii_end();
        if text.is_empty() {
            excerpt.lines.push("(empty)".to_owned());
            return excerpt;
        }
        let offset = offset.min(text.len());
        let (focus, count) = (line_of(text, offset), line_of(text, text.len()) + 1);
        let column = text[..offset].iter().rev().take_while(|&&byte| byte != b'\n').count();
        let first = focus.saturating_sub(size.height / 2).min(count.saturating_sub(size.height));

        excerpt.leave_out(first);
        for (number, line) in text.split(|&byte| byte == b'\n').enumerate().skip(first).take(size.height) {
            let line = line.trim_ascii_end();
            let shown = window(line, if number == focus { column } else { 0 }, size.width);
            if number == focus {
                excerpt.marked = Some(excerpt.lines.len());
                excerpt.token = token_in(line, &shown, column);
            }
            excerpt.is_cut |= shown.len() < line.len();
            excerpt.lines.push(show(line, &shown));
        }
        excerpt.leave_out((count - first).saturating_sub(size.height));
        excerpt
    }

    fn leave_out(&mut self, lines: usize) {
        if lines > 0 {
            self.lines.push(gap(lines));
            self.is_cut = true;
        }
    }
}

impl fmt::Display for Excerpt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}:", self.title)?;
        for (index, line) in self.lines.iter().enumerate() {
            writeln!(f, "{} {line}", if self.marked == Some(index) { '>' } else { ' ' })?;
        }
        Ok(())
    }
}

/// What stands for lines that are left out.
pub fn gap(lines: usize) -> String {
    format!("… {lines} more line{}", if lines > 1 { "s" } else { "" })
}

/// The line, counted from 0, of the byte at `offset`.
pub fn line_of(text: &[u8], offset: usize) -> usize {
    text[..offset].iter().filter(|&&byte| byte == b'\n').count()
}

/// About `width` bytes of a line, including the one at `column`.
pub fn clip(line: &[u8], column: usize, width: usize) -> String {
    show(line, &window(line, column, width))
}

/// Whether a character cannot be seen, or looks like a space and is not one.
pub fn is_invisible(letter: char) -> bool {
    !matches!(letter, '\t' | '\\' | '\'' | '"') && letter.escape_debug().len() > 1
}

fn window(line: &[u8], column: usize, width: usize) -> Range<usize> {
    if line.len() <= width {
        return 0..line.len();
    }
    let continues = |at: &usize| line.get(*at).is_some_and(|byte| byte & 0xC0 == 0x80);
    let boundary = |at: usize| (at..at + 3).find(|at| !continues(at)).unwrap_or(at + 3).min(line.len());
    let start = column.saturating_sub(width / 2).min(line.len() - width);
    (if start == 0 { 0 } else { boundary(start) })..boundary(start + width)
}

fn show(line: &[u8], part: &Range<usize>) -> String {
    let before = if part.start > 0 { "…" } else { "" };
    let after = if part.end < line.len() { "…" } else { "" };
    format!("{before}{}{after}", escape(&line[part.clone()]))
}

/// Where the token that holds `column` is, in what [`show`] makes of that part of the line.
fn token_in(line: &[u8], part: &Range<usize>, column: usize) -> Range<usize> {
    let column = column.clamp(part.start, part.end);
    if line.get(column).is_none_or(u8::is_ascii_whitespace) {
        return 0..0;
    }
    let start = (part.start..column).rfind(|&at| line[at].is_ascii_whitespace()).map_or(part.start, |at| at + 1);
    let end = (column..part.end).find(|&at| line[at].is_ascii_whitespace()).unwrap_or(part.end);
    let shown_until = |at: usize| show(&line[..at], &(part.start..at)).len();
    shown_until(start)..shown_until(end)
}

fn escape(bytes: &[u8]) -> String {
    let mut shown = String::new();
    for chunk in bytes.utf8_chunks() {
        for letter in chunk.valid().chars() {
            match is_invisible(letter) {
                true => shown.extend(letter.escape_debug()),
                false => shown.push(letter),
            }
        }
        shown += &chunk.invalid().escape_ascii().to_string();
    }
    shown
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_text_is_cut_around_the_difference() {
        let text: String = (0..100).map(|number| format!("{number}\n")).collect();
        let excerpt = Excerpt::around("output", text.as_bytes(), text.find("50").unwrap(), Size::lines(3));
        assert_eq!(excerpt.to_string(), "output:\n  … 49 more lines\n  49\n> 50\n  51\n  … 48 more lines\n");
        assert_eq!(Excerpt::stderr(text.as_bytes(), Size::lines(2)).lines, ["… 98 more lines", "98", "99"]);
    }

    #[test]
    fn a_long_line_is_cut_around_the_difference_and_between_letters() {
        let line = format!("{0}X{0}", "é".repeat(500));
        assert_eq!(clip(line.as_bytes(), 1000, 6), "…éXé…");
    }

    #[test]
    fn the_wrong_token_is_found_in_the_line_as_shown() {
        let line = format!("{0} \u{a0} wrong {0}", "é ".repeat(200));
        for size in [Size::lines(1), Size::WHOLE] {
            let excerpt = Excerpt::around("output", line.as_bytes(), line.find("ong").unwrap(), size);
            assert_eq!(&excerpt.lines[0][excerpt.token], "wrong");
            assert_eq!(excerpt.is_cut, size.height == 1);
        }
    }

    #[test]
    fn invisible_characters_are_escaped_and_letters_are_not() {
        assert_eq!(clip("3\u{a0}\u{200b}\u{feff} 'Ёж\\".as_bytes(), 0, WIDTH), r"3\u{a0}\u{200b}\u{feff} 'Ёж\");
    }

    #[test]
    fn control_and_broken_bytes_are_escaped() {
        assert_eq!(clip(b"\x1b[2J\xff\0", 0, WIDTH), "\\u{1b}[2J\\xff\\0");
    }
}
