//! Cutting texts to fit a screen. Bytes that a terminal would act on or could not show are escaped.

use std::fmt;

const WIDTH: usize = 100;

/// A titled part of a report, such as the input or the expected output.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Excerpt {
    /// What the text is.
    pub title: &'static str,
    /// Its lines, or some of them with a note for each gap.
    pub lines: Vec<String>,
    /// The one of `lines` that holds the first difference.
    pub marked: Option<usize>,
}

impl Excerpt {
    /// At most `height` lines from the start of a text.
    pub fn head(title: &'static str, text: &[u8], height: usize) -> Self {
        Self { marked: None, ..Self::around(title, text, 0, height) }
    }

    /// At most `height` lines from the end of a program's standard error, without a Rust panic's backtrace.
    pub(crate) fn stderr(text: &[u8], height: usize) -> Self {
        let starts_backtrace = |line: &[u8]| line.starts_with(b"stack backtrace:");
        let lines = text.split_inclusive(|&byte| byte == b'\n').take_while(|line| !starts_backtrace(line));
        let text =
            lines.filter(|line| !line.starts_with(b"note: run with `RUST_BACKTRACE")).collect::<Vec<_>>().concat();
        let text = text.trim_ascii();
        let last_line = text.iter().rposition(|&byte| byte == b'\n').map_or(0, |at| at + 1);
        Self { marked: None, ..Self::around("stderr", text, last_line, height) }
    }

    /// At most `height` lines around the byte at `offset`, whose line is marked.
    pub(crate) fn around(title: &'static str, text: &[u8], offset: usize, height: usize) -> Self {
        let text = text.trim_ascii_end();
        if text.is_empty() {
            return Self { title, lines: vec!["(empty)".to_owned()], marked: None };
        }
        let offset = offset.min(text.len());
        let (focus, count) = (line_of(text, offset), line_of(text, text.len()) + 1);
        let column = text[..offset].iter().rev().take_while(|&&byte| byte != b'\n').count();
        let first = focus.saturating_sub(height / 2).min(count.saturating_sub(height));
        let gap =
            |lines: usize| (lines > 0).then(|| format!("… {lines} more line{}", if lines > 1 { "s" } else { "" }));

        let mut lines = Vec::from_iter(gap(first));
        let marked = Some(lines.len() + focus - first);
        for (number, line) in text.split(|&byte| byte == b'\n').enumerate().skip(first).take(height) {
            lines.push(clip(line.trim_ascii_end(), if number == focus { column } else { 0 }, WIDTH));
        }
        lines.extend(gap(count.saturating_sub(first + height)));
        Self { title, lines, marked }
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

/// The line, counted from 0, of the byte at `offset`.
pub fn line_of(text: &[u8], offset: usize) -> usize {
    text[..offset].iter().filter(|&&byte| byte == b'\n').count()
}

/// About `width` bytes of a line, including the one at `column`.
pub fn clip(line: &[u8], column: usize, width: usize) -> String {
    let continues = |at: &usize| line.get(*at).is_some_and(|byte| byte & 0xC0 == 0x80);
    let boundary = |at: usize| (at..at + 3).find(|at| !continues(at)).unwrap_or(at + 3).min(line.len());
    let start = column.saturating_sub(width / 2).min(line.len().saturating_sub(width));
    let (start, end) = (if start == 0 { 0 } else { boundary(start) }, boundary(start + width));
    let mut shown = String::from(if start > 0 { "…" } else { "" });
    for chunk in line[start..end].utf8_chunks() {
        for letter in chunk.valid().chars() {
            match letter {
                '\t' => shown.push(letter),
                _ if letter.is_control() || letter == '\u{feff}' => shown.extend(letter.escape_debug()),
                _ => shown.push(letter),
            }
        }
        shown += &chunk.invalid().escape_ascii().to_string();
    }
    shown + if end < line.len() { "…" } else { "" }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_text_is_cut_around_the_difference() {
        let text: String = (0..100).map(|number| format!("{number}\n")).collect();
        let excerpt = Excerpt::around("output", text.as_bytes(), text.find("50").unwrap(), 3);
        assert_eq!(excerpt.to_string(), "output:\n  … 49 more lines\n  49\n> 50\n  51\n  … 48 more lines\n");
        assert_eq!(Excerpt::stderr(text.as_bytes(), 2).lines, ["… 98 more lines", "98", "99"]);
    }

    #[test]
    fn a_long_line_is_cut_around_the_difference_and_between_letters() {
        let line = format!("{0}X{0}", "é".repeat(500));
        assert_eq!(clip(line.as_bytes(), 1000, 6), "…éXé…");
    }

    #[test]
    fn control_and_broken_bytes_are_escaped() {
        assert_eq!(clip(b"\x1b[2J\xff\0", 0, WIDTH), "\\u{1b}[2J\\xff\\0");
    }
}
