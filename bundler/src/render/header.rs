//! The two lines that start a bundle, and by which cfkit knows its own files.

use super::credit::comment;
use crate::edition::Edition;
use crate::judge::JUDGE_RUST;
use std::hash::Hasher;

/// The second line, up to the checksum.
const NOTICE: &str = "\n// Generated file: do not edit. Checksum ";
/// What stands in the checksum's place while it is worked out.
const BLANK: &str = "00000000";

/// The header, with its checksum still blank.
pub fn header(program: &str, edition: Edition, for_codeforces: bool) -> String {
    let language = if for_codeforces { format!("Rust {JUDGE_RUST}") } else { "Rust".into() };
    let version = env!("CARGO_PKG_VERSION");
    let first_line = comment(&format!("{program}: submit as {language} ({edition}). Bundled by cfkit {version}."));
    format!("{}{NOTICE}{BLANK}.\n", first_line.trim_end())
}

/// Fills in the checksum: the low 32 bits of the text's 64-bit FNV-1a hash, with the checksum blank and no CRLF.
pub fn with_checksum(text: &str) -> Option<String> {
    let first_line = text.find('\n').filter(|&end| text[end..].starts_with(NOTICE))?;
    let (before, rest) = text.split_at(first_line + NOTICE.len());
    let after = rest.get(BLANK.len()..)?;
    let mut hasher = fnv::FnvHasher::default();
    hasher.write(format!("{before}{BLANK}{after}").replace("\r\n", "\n").as_bytes());
    Some(format!("{before}{:08x}{after}", hasher.finish() as u32))
}

/// Whether cfkit wrote exactly this text, apart from CRLF and a byte order mark. A bundle with no checksum never is.
pub fn is_unedited_bundle(text: &str) -> bool {
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    with_checksum(text).is_some_and(|unedited| unedited == text)
}
