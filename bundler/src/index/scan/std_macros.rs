//! Calls of std's macros. Most only pass their arguments on; some read files, variables or their own position, and are
//! replaced by what they give under Cargo.

use super::{Reference, Scanner};
use crate::edit::Edit;
use crate::edition::Edition;
use crate::error::Result;
use crate::index::cfg::{self, Platforms};
use crate::index::settle::{Purpose, settle};
use crate::index::{MacroCall, Namespace, NodeKind, constants, sources};
use crate::known::std_library;
use crate::syntax::{Path, Token, TokenKind, Usage, are_written_together, intern, split_commas};
use unicode_normalization::UnicodeNormalization;

impl Scanner<'_, '_> {
    /// `name` is the macro's name in std, and `written` is the call from its path to its arguments.
    pub(super) fn scan_std_call(&mut self, name: &str, call: &MacroCall, written: &[Token]) -> Result<()> {
        let krate = self.place.krate;
        let arguments = settle(self.index, krate, call.arguments.inner(), Purpose::Analysis);
        let value = match name {
            "cfg" => {
                // Evaluating a predicate records its edits.
                cfg::holds(self.index, krate, &arguments, Platforms::All);
                let on_judge = cfg::holds(self.index, krate, &arguments, Platforms::Judge);
                self.found.extend(on_judge.map(|value| Reference::Cfg(call.path.last().clone(), value)));
                return Ok(());
            }
            "stringify" => {
                if !self.place.has_loose_positions {
                    self.found.push(Reference::Stringified(call.arguments.clone()));
                }
                return Ok(());
            }
            "line" | "column" | "file" | "module_path" => {
                // A value for each call of a macro would need a copy of the macro for each.
                let is_loose = self.place.has_loose_positions && written[0].site.is_some();
                // A file outside the workspace has an absolute name, which must not get into a bundle.
                let is_private = name == "file" && self.place.has_loose_positions && self.file_name(call).is_absolute();
                if is_loose || is_private || !are_written_together(written) {
                    return Ok(());
                }
                self.position(name, call)
            }
            "env" => {
                let variable = constants::evaluate(self.index, &arguments, krate)?;
                format!("{:?}", constants::variable(self.index, call.path.last(), &variable, krate)?)
            }
            "option_env" => self.optional_variable(call, &arguments)?,
            "include_str" | "include_bytes" => self.included_literal(name, call)?,
            "include" => return self.include_expression(call, written),
            _ => return self.scan_arguments(name, call, &arguments),
        };
        self.replace_call(written, Edit::TextThrough(call.arguments.id, value))
    }

    fn replace_call(&mut self, written: &[Token], edit: Edit) -> Result<()> {
        if !are_written_together(written) {
            let reason = "a macro assembles this call from its arguments";
            return Err(self.index.sources.refusal(written[0].id, reason, "write the call in one piece"));
        }
        self.rewrite(&written[0], edit);
        Ok(())
    }

    fn position(&self, name: &str, call: &MacroCall) -> String {
        let location = self.index.sources.locate(call.site());
        match name {
            "line" => format!("{}u32", location.line),
            "column" => format!("{}u32", location.column),
            "file" => format!("{:?}", self.file_name(call).display().to_string()),
            _ => {
                let modules = self.index.modules(self.place.scope).into_iter().rev();
                let names: Vec<&str> = modules.filter_map(|module| self.index[self.index[module].owner].name).collect();
                format!("{:?}", names.join("::"))
            }
        }
    }

    /// What Cargo calls the file of a macro call.
    fn file_name(&self, call: &MacroCall) -> &std::path::Path {
        let path = self.index.sources.locate(call.site()).path;
        path.strip_prefix(&self.index.graph.workspace_root).unwrap_or(path)
    }

    /// A variable that Cargo does not set is unset on the judge, whatever the user's shell has.
    fn optional_variable(&self, call: &MacroCall, arguments: &[Token]) -> Result<String> {
        let name = constants::evaluate(self.index, arguments, self.place.krate)?;
        match constants::variable(self.index, call.path.first(), &name, self.place.krate) {
            Ok(value) => Ok(format!("::std::option::Option::Some({value:?})")),
            // It may be a switch for this computer, or a part of the program.
            Err(error) if self.index.graph.configures(&name) => {
                Err(error.with_note("`[env]` in .cargo/config.toml sets it for Cargo's builds"))
            }
            Err(_) => Ok("::std::option::Option::None::<&str>".into()),
        }
    }

    fn included_literal(&self, name: &str, call: &MacroCall) -> Result<String> {
        let path = constants::included_path(self.index, call, self.place.krate)?;
        let refuse = |why: String| self.index.sources.refusal(call.site(), &why, "check that `cargo build` works");
        let bytes = sources::read_bytes(&path).map_err(refuse)?;
        if name == "include_bytes" {
            return Ok(format!("b\"{}\"", bytes.escape_ascii()));
        }
        let text = String::from_utf8(bytes).map_err(|_| refuse(format!("{} is not UTF-8", path.display())))?;
        Ok(format!("{text:?}"))
    }

    fn include_expression(&mut self, call: &MacroCall, written: &[Token]) -> Result<()> {
        let mut place = self.place.clone();
        let file = self.index.load_included(call, &mut place)?;
        let parentheses = self.index.sources.snippet("()", file.id)?;
        let value = parentheses[0].with_inner(file.inner().to_vec());
        self.nest(NodeKind::Code, file.inner(), &place);
        self.replace_call(written, Edit::TokensThrough(call.arguments.id, vec![value]))
    }

    fn scan_arguments(&mut self, name: &str, call: &MacroCall, arguments: &[Token]) -> Result<()> {
        self.place.has_loose_positions |= std_library::writes_to_stderr(name);
        if matches!(name, "write" | "writeln") {
            let method = Token { text: "write_fmt", ..call.path.last().clone() };
            self.found.push(Reference::Member(method, Usage::Method { least: 1, most: 1 }));
        }
        self.escape_lone_message(name, arguments);
        let may_capture = |token: &&Token| token.kind == TokenKind::Literal && token.text.contains(['{', '\\']);
        for literal in arguments.iter().filter(may_capture) {
            for name in captured_names(&literal.string().unwrap_or_default()) {
                let name = Token { kind: TokenKind::Ident, text: intern(&name), ..literal.clone() };
                self.refer(&Path::bare(name), Namespace::Value);
            }
        }
        self.scan(arguments)
    }

    /// Before edition 2021, a panic's message is no format string unless arguments follow it.
    fn escape_lone_message(&mut self, name: &str, arguments: &[Token]) {
        let message = match (name, &split_commas(arguments)[..]) {
            ("panic" | "unreachable", [[message]]) | ("assert" | "debug_assert", [_, [message]]) => message,
            _ => return,
        };
        if self.index.sources.edition(message.id) < Edition::E2021
            && let Some(text) = message.string().filter(|text| text.contains(['{', '}']))
        {
            self.rewrite(message, Edit::Text(format!("{:?}", text.replace('{', "{{").replace('}', "}}"))));
        }
    }
}

/// Every word between braces in a format string: a superset of the names that it captures.
fn captured_names(format: &str) -> Vec<String> {
    let fields = format.split('{').skip(1).filter_map(|rest| rest.split_once('}')).map(|(field, _)| field);
    let words = fields.flat_map(|field| field.split(|c: char| c.is_ascii() && !c.is_ascii_alphanumeric() && c != '_'));
    let words = words.map(|word| word.trim_start_matches(|c: char| c.is_ascii_digit()));
    words.filter(|word| !word.is_empty()).map(|word| word.nfc().collect()).collect()
}
