//! Calls of std's macros. Most only pass their arguments on; some read files, variables or their own position, and are
//! replaced by what they give under Cargo.

use super::Marker;
use super::members::Usage;
use crate::edits::{Edit, are_written_together};
use crate::error::{Error, Result};
use crate::program::{Call, Place, Program, VALUE};
use crate::syntax::{Kind, Path, Sources, Token, Tokens, intern, split_commas};
use std::path::PathBuf;
use unicode_normalization::UnicodeNormalization;

impl Marker<'_, '_> {
    /// `written` is the call from its path to its arguments.
    pub(super) fn visit_std_call(
        &mut self,
        call: &Call,
        written: &[Token],
        arguments: &[Token],
        place: &Place,
    ) -> Result<()> {
        let (name, program) = (call.path.last().name(), &mut *self.program);
        let value = match name {
            "cfg" => {
                program.holds(place.krate, arguments);
                return Ok(());
            }
            "stringify" if place.is_diagnostic => return Ok(()),
            "stringify" => {
                let ids = |token: &Token| [token.id, token.close().id];
                call.arguments.inner().walk(&mut |tokens| program.edits.spelled.extend(tokens.iter().flat_map(ids)));
                return Ok(());
            }
            // A value for each call would need a copy of the macro for each.
            "line" | "column" | "file" | "module_path" if place.is_diagnostic && written[0].site != 0 => return Ok(()),
            "line" => format!("{}u32", program.sources.locate(call.site()).line),
            "column" => format!("{}u32", program.sources.locate(call.site()).column),
            "file" => {
                let path = &program.sources.file(call.site()).path;
                format!("{:?}", path.strip_prefix(&program.graph.workspace_root).unwrap_or(path).display().to_string())
            }
            "module_path" => {
                let modules = program.modules(place.scope).into_iter().rev().map(|scope| program.scopes[scope].name);
                format!("{:?}", modules.collect::<Vec<_>>().join("::"))
            }
            "env" => format!("{:?}", program.constant(written, place).ok_or_else(|| program.unknown_constant(call))?),
            "option_env" => {
                let name = program.constant(arguments, place).ok_or_else(|| program.unknown_constant(call))?;
                match program.graph.env(place.krate, &name) {
                    Some(value) => format!("::std::option::Option::Some({value:?})"),
                    None if name.starts_with("CARGO") || name == "OUT_DIR" => {
                        "::std::option::Option::None::<&str>".into()
                    }
                    None if program.graph.may_configure(&name) => return Err(program.unknown_constant(call)),
                    None => return Ok(()),
                }
            }
            "include_str" | "include_bytes" => {
                let path = program.included_path(call, place)?;
                let refuse = |why: String| program.refusal(call.site(), &why, "check that `cargo build` works");
                let bytes = Sources::read_bytes(&path).map_err(refuse)?;
                match (name, std::str::from_utf8(&bytes)) {
                    ("include_bytes", _) => format!("b\"{}\"", bytes.escape_ascii()),
                    (_, Ok(text)) => format!("{text:?}"),
                    (_, Err(_)) => return Err(refuse(format!("{} is not UTF-8", path.display()))),
                }
            }
            "include" => {
                let mut inner = place.clone();
                let file = program.read_file(&program.included_path(call, place)?, Some(call.site()), &mut inner)?;
                let value = program.sources.snippet("()", &file)[0].with_inner(file.inner().to_vec());
                self.replace_call(written, Edit::TokensThrough(call.arguments.id, vec![value]))?;
                return self.scan(file.inner(), &inner);
            }
            _ => return self.scan_arguments(name, arguments, place),
        };
        self.replace_call(written, Edit::TextThrough(call.arguments.id, value))
    }

    fn replace_call(&mut self, written: &[Token], edit: Edit) -> Result<()> {
        if !are_written_together(written) {
            let reason = "a macro assembles this call from its arguments";
            return Err(self.program.refusal(written[0].id, reason, "write the call in one piece"));
        }
        self.program.edits.overrule(&written[0], edit);
        Ok(())
    }

    fn scan_arguments(&mut self, name: &str, arguments: &[Token], place: &Place) -> Result<()> {
        let is_for_stderr = name.contains("assert")
            || matches!(name, "eprint" | "eprintln" | "dbg" | "panic" | "unreachable" | "todo" | "unimplemented");
        let place = &Place { is_diagnostic: place.is_diagnostic || is_for_stderr, ..place.clone() };
        if matches!(name, "write" | "writeln") {
            self.mention("write_fmt", Usage::Method(1, 1), place);
        }
        // Before edition 2021, a lone message is no format string.
        if let ("panic" | "unreachable", [message]) | ("assert" | "debug_assert", [.., _, message]) = (name, arguments)
            && split_commas(arguments).len() == 1 + usize::from(name.contains("assert"))
            && self.program.edition(message) < 2021
            && let Some(text) = message.string().filter(|text| text.contains(['{', '}']))
        {
            self.program.edits.replace(message, format!("{:?}", text.replace('{', "{{").replace('}', "}}")));
        }
        for literal in arguments.iter().filter(|token| token.kind == Kind::Literal && token.text.contains(['{', '\\']))
        {
            for name in captured_names(&literal.string().unwrap_or_default()) {
                let name = Token { kind: Kind::Ident, text: intern(&name), ..literal.clone() };
                self.refer(&Path { leading_colons: None, segments: vec![name] }, VALUE, place)?;
            }
        }
        self.scan(arguments, place)
    }
}

/// Every word between braces in a format string: a superset of the names that it captures.
fn captured_names(format: &str) -> Vec<String> {
    let fields = format.split('{').skip(1).filter_map(|rest| rest.split_once('}')).map(|(field, _)| field);
    let words = fields.flat_map(|field| field.split(|c: char| c.is_ascii() && !c.is_ascii_alphanumeric() && c != '_'));
    let words = words.map(|word| word.trim_start_matches(|c: char| c.is_ascii_digit()));
    words.filter(|word| !word.is_empty()).map(|word| word.nfc().collect()).collect()
}

impl Program<'_> {
    /// The file that an `include!`, `include_str!` or `include_bytes!` names.
    pub fn included_path(&self, call: &Call, place: &Place) -> Result<PathBuf> {
        let name = self.constant(call.arguments.inner(), place).ok_or_else(|| self.unknown_constant(call))?;
        Ok(self.sources.file(call.site()).path.with_file_name("").join(name))
    }

    /// The value of the first argument, if it is made of literals, `concat!`, `env!` and `stringify!`.
    fn constant(&self, arguments: &[Token], place: &Place) -> Option<String> {
        match split_commas(arguments).first()? {
            [fragment] if fragment.kind == Kind::Fragment => self.constant(fragment.inner(), place),
            [number] if number.text.bytes().all(|byte| byte.is_ascii_digit()) => Some(number.text.into()),
            [literal] => literal.string(),
            [.., name, bang, group] if bang.is("!") => match name.text {
                "concat" => split_commas(group.inner()).into_iter().map(|part| self.constant(part, place)).collect(),
                "env" => self.graph.env(place.krate, &self.constant(group.inner(), place)?),
                "stringify" if group.inner().len() == 1 => Some(group.inner().spelled()),
                _ => None,
            },
            _ => None,
        }
    }

    fn unknown_constant(&self, call: &Call) -> Error {
        let reason = format!("cannot work out `{}!({})`", call.path.last().text, call.arguments.inner().spelled());
        self.refusal(call.site(), &reason, "set the environment variable, or write the value as a string literal")
    }
}
