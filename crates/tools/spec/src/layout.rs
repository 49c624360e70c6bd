//! Reading goes by tokens, but some solutions read lines. So a spec should break its lines where the samples do.

use crate::error::Invalid;
use crate::read::{Keep, read};
use crate::syntax::Syntax;
use crate::write::write;

pub fn check(syntax: &Syntax, sample: &[u8]) -> Result<(), Invalid> {
    let tree = read(syntax, sample, Keep::Tree).ok().map(|reading| reading.tree);
    let Some(written) = tree.and_then(|tree| write(syntax, &tree)) else { return Ok(()) };
    let mut lines = (1..).zip(words_per_line(sample).zip(words_per_line(&written)));
    let Some((line, counts)) = lines.find(|(_, (own, ours))| own != ours) else { return Ok(()) };
    let message = match counts {
        (0, _) => "this line is empty, but the spec has no `\"\"` for it".to_owned(),
        (_, 0) => "the spec puts an empty line here".to_owned(),
        (1, ours) => format!("this line has 1 word, but the spec puts {ours} on it"),
        (own, ours) => format!("this line has {own} words, but the spec puts {ours} on it"),
    };
    Err(Invalid { line, message })
}

fn words_per_line(text: &[u8]) -> impl Iterator<Item = usize> {
    let lines = text.trim_ascii_end().split(|byte| *byte == b'\n');
    lines.map(|line| line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).count())
}
