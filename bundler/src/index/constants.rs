//! The arguments of `env!` and `include!`, which rustc works out while it expands macros.

use super::{Index, MacroCall};
use crate::error::Result;
use crate::resolve::CrateId;
use crate::syntax::{Token, TokenKind, Tokens, split_commas};
use std::path::PathBuf;

/// The file that an `include!`, `include_str!` or `include_bytes!` names.
pub fn included_path(index: &Index<'_>, call: &MacroCall, krate: CrateId) -> Result<PathBuf> {
    let name = evaluate(index, call.arguments.inner(), krate)?;
    Ok(index.sources.locate(call.site()).path.with_file_name("").join(name))
}

/// The value of the first argument, which must be made of literals, `concat!`, `env!` and `stringify!`.
pub fn evaluate(index: &Index<'_>, arguments: &[Token], krate: CrateId) -> Result<String> {
    let expression = split_commas(arguments).first().copied().unwrap_or_default();
    let value = match expression {
        [fragment] if fragment.kind == TokenKind::Fragment => return evaluate(index, fragment.inner(), krate),
        [number] if number.text.bytes().all(|byte| byte.is_ascii_digit()) => Some(number.text.into()),
        [literal] => literal.string(),
        [.., name, bang, group] if bang.is("!") => match name.text {
            "concat" => return split_commas(group.inner()).iter().map(|part| evaluate(index, part, krate)).collect(),
            "env" => return variable(index, name, &evaluate(index, group.inner(), krate)?, krate),
            "stringify" if group.inner().len() == 1 => Some(group.inner().spelled()),
            _ => None,
        },
        _ => None,
    };
    value.ok_or_else(|| {
        let at = arguments.first().map_or(index.crates[&krate].files[0].id, Token::origin);
        let reason = format!("cannot work out the string `{}`", expression.spelled());
        index.sources.refusal(at, &reason, "write the value as a string literal")
    })
}

/// The value of `env!(name)`, called at the token `call`.
pub fn variable(index: &Index<'_>, call: &Token, name: &str, krate: CrateId) -> Result<String> {
    index.graph.env(krate, &index.crates[&krate].build, name).ok_or_else(|| {
        let reason = format!("`{name}` would come from this computer's environment, and the judge does not have it");
        index.sources.refusal(call.origin(), &reason, "write the value in the code, or use `#[cfg(debug_assertions)]`")
    })
}
