//! Text as people save it, and as a judge has it.

use std::borrow::Cow;

use encoding_rs::Encoding;

/// Turns a stream that begins with a byte-order mark into UTF-8, piece by piece. Any other stream stays as it is.
#[derive(Default)]
pub struct Decoder {
    has_started: bool,
    marked: Option<encoding_rs::Decoder>,
}

impl Decoder {
    pub fn decode<'a>(&mut self, piece: &'a [u8]) -> Cow<'a, [u8]> {
        if !std::mem::replace(&mut self.has_started, true) {
            self.marked = Encoding::for_bom(piece).map(|(encoding, _)| encoding.new_decoder());
        }
        let Some(decoder) = &mut self.marked else { return Cow::Borrowed(piece) };
        let mut text = String::with_capacity(decoder.max_utf8_buffer_length(piece.len()).unwrap_or_default());
        let _ = decoder.decode_to_string(piece, &mut text, false);
        Cow::Owned(text.into_bytes())
    }
}

/// A text as a judge's test would be: decoded, without trailing spaces, and with every line ending in LF.
pub fn tidy(text: &[u8]) -> Vec<u8> {
    let decoded = Decoder::default().decode(text);
    let mut rest = &decoded[..];
    let mut tidy = Vec::with_capacity(rest.len() + 1);
    while !rest.is_empty() {
        let (line, ending) = rest.split_at(rest.iter().position(|byte| b"\r\n".contains(byte)).unwrap_or(rest.len()));
        tidy.extend_from_slice(line.trim_ascii_end());
        tidy.push(b'\n');
        // Text that was converted to CRLF twice has CR CR LF.
        let returns = ending.iter().take(2).take_while(|&&byte| byte == b'\r').count();
        rest = &ending[if ending.get(returns) == Some(&b'\n') { returns + 1 } else { returns.min(1) }..];
    }
    tidy
}

pub fn tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    text.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty())
}

/// The line endings of a solution's input. Codeforces prepares its tests on Windows, so theirs are CRLF.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Endings {
    AsGiven,
    Crlf,
}

impl Endings {
    /// A text may come in pieces that are cut anywhere.
    pub fn apply(self, text: &[u8]) -> Cow<'_, [u8]> {
        if self == Self::AsGiven {
            return Cow::Borrowed(text);
        }
        let mut converted = Vec::with_capacity(text.len() + text.len() / 8);
        for &byte in text {
            match byte {
                b'\r' => {}
                b'\n' => converted.extend(b"\r\n"),
                _ => converted.push(byte),
            }
        }
        Cow::Owned(converted)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
        text.encode_utf16().flat_map(unit).collect()
    }

    #[test]
    fn the_way_that_a_text_was_saved_changes_nothing() {
        let wide = [u16::to_le_bytes, u16::to_be_bytes].map(|unit| utf16("\u{feff} é 2\r\n\r\n3", unit));
        let saved = [" é 2\n\n3", "\u{feff} é 2 \t\r\n \r\n3\r\n", " é 2\r\r3\r", " é 2\r\r\n\r\r\n3"].map(Vec::from);
        for text in saved.into_iter().chain(wide) {
            assert_eq!(tidy(&text), " é 2\n\n3\n".as_bytes(), "{text:?}");
        }
    }

    #[test]
    fn a_stream_may_be_cut_inside_a_letter() {
        let (bytes, mut decoder) = (utf16("\u{feff}Ёж 12", u16::to_le_bytes), Decoder::default());
        let decoded: Vec<u8> = bytes.chunks(3).flat_map(|piece| decoder.decode(piece).into_owned()).collect();
        assert_eq!(decoded, "Ёж 12".as_bytes());
    }
}
