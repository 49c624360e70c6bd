//! Applies `#[cfg]`, `#[cfg_attr]` and `cfg_if!` to tokens, and drops attributes that mean nothing in a bundle.

use super::Index;
use super::cfg::{self, Platforms};
use crate::resolve::{CrateId, SOLUTION};
use crate::syntax::item::{self, ItemKind, attribute_list, attributed_end, is_boundary, outline};
use crate::syntax::{Token, TokenKind, Tokens, intern, is_call};

/// These could only make pruned or migrated code fail.
const STRICT: [&str; 2] = ["deny", "forbid"];
/// These are for people and linters, who do not read registry crates here.
const ADVISORY: [&str; 8] = ["allow", "warn", "expect", "must_use", "deprecated", "rustfmt", "clippy", "diagnostic"];

/// Whether the result is what the bundle will hold, or a copy that is only analysed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Source,
    Analysis,
}

/// Macro arguments are left alone, since they are not code until expanded; so are the bodies of exported macros, whose
/// cfgs are their callers'.
pub fn settle(index: &mut Index<'_>, krate: CrateId, tokens: &[Token], purpose: Purpose) -> Vec<Token> {
    Settler { index, krate, purpose }.sequence(tokens)
}

struct Settler<'i, 'g> {
    index: &'i mut Index<'g>,
    krate: CrateId,
    purpose: Purpose,
}

/// The tokens kept so far.
struct Kept {
    tokens: Vec<Token>,
    /// The layout before a dropped attribute, which passes to what follows it.
    layout: Option<&'static str>,
}

impl Kept {
    fn push(&mut self, mut token: Token) {
        if let Some(layout) = self.layout.take() {
            let comments = token.before.trim_start();
            token.before = if comments.is_empty() { layout } else { intern(&format!("{layout}{comments}")) };
        }
        self.tokens.push(token);
    }

    /// Takes back the attributes of something that turns out not to exist.
    fn drop_attributes(&mut self) {
        while matches!(&self.tokens[..], [.., hash, brackets] if hash.is("#") && brackets.is("[")) {
            self.tokens.truncate(self.tokens.len() - 2);
        }
        self.layout = None;
    }
}

impl Settler<'_, '_> {
    fn holds(&mut self, predicate: &[Token]) -> Option<bool> {
        cfg::holds(self.index, self.krate, predicate, Platforms::All)
    }

    fn sequence(&mut self, tokens: &[Token]) -> Vec<Token> {
        let opened = tokens.iter().any(|token| token.kind == TokenKind::Fragment).then(|| open_fragments(tokens));
        let tokens = opened.as_deref().unwrap_or(tokens);
        let mut kept = Kept { tokens: Vec::with_capacity(tokens.len()), layout: None };
        let mut at = 0;
        while let Some(token) = tokens.get(at) {
            let is_inner = tokens.at(at + 1) == "!";
            let brackets = if is_inner { at + 2 } else { at + 1 };
            if token.is("#") && tokens.at(brackets) == "[" {
                let mut attributes = Vec::new();
                let exists = self.attribute(&open_fragments(tokens[brackets].inner()), &mut attributes);
                if !exists && is_inner {
                    return Vec::new();
                }
                if !exists && let Some(end) = attributed_end(tokens, brackets + 1) {
                    kept.drop_attributes();
                    at = end;
                    continue;
                }
                if attributes.is_empty() && !is_inner {
                    kept.layout.get_or_insert(token.before);
                } else if attributes.is_empty() && token.before.contains("//") {
                    kept.layout = Some(intern(&format!("{}{}", kept.layout.unwrap_or_default(), token.before)));
                }
                for attribute in attributes {
                    tokens[at..brackets].iter().for_each(|token| kept.push(token.clone()));
                    kept.push(tokens[brackets].with_inner(attribute));
                }
                at = brackets + 1;
            } else if let Some((branch, end)) = self.cfg_if(tokens, at) {
                branch.into_iter().for_each(|token| kept.push(token));
                at = end;
            } else {
                kept.push(if token.kind == TokenKind::Group { self.group(token, &kept.tokens) } else { token.clone() });
                at += 1;
            }
        }
        kept.tokens
    }

    fn group(&mut self, group: &Token, earlier: &[Token]) -> Token {
        if let Some(definition) = macro_definition(earlier) {
            let mut is_exported = item::has_attribute(definition, "macro_export");
            group.inner().walk(&mut |tokens| is_exported |= tokens.at(0) == "macro_export");
            if is_exported || self.purpose == Purpose::Analysis {
                return group.clone();
            }
            let rules = group.inner();
            let settle_body = |(at, token): (usize, &Token)| match rules.before(at, 1) {
                "=>" => token.with_inner(self.sequence(token.inner())),
                _ => token.clone(),
            };
            return group.with_inner(rules.iter().enumerate().map(settle_body).collect());
        }
        // What a cfg removes from a macro's `$( )*` may be all that it repeats over. Registry crates need the room.
        let is_own_repetition = earlier.before(earlier.len(), 1) == "$" && self.index.graph[self.krate].is_local();
        if is_own_repetition || is_call(earlier, earlier.len()) {
            return group.clone();
        }
        group.with_inner(self.sequence(group.inner()))
    }

    /// Adds what is left of an attribute to `kept`, and says whether the thing that it is on exists.
    fn attribute(&mut self, attribute: &[Token], kept: &mut Vec<Vec<Token>>) -> bool {
        let mut exists = true;
        let is_needed = match attribute.at(0) {
            "test" | "bench" if attribute.len() == 1 => {
                exists = false;
                true
            }
            "cfg" => {
                let value = self.holds(attribute.get(1).map_or(&[], Token::inner));
                exists = value != Some(false);
                value != Some(true)
            }
            "cfg_attr" => {
                let parts = attribute_list(attribute);
                let value = parts.first().and_then(|predicate| self.holds(predicate));
                if value == Some(true) {
                    for part in &parts[1..] {
                        exists &= self.attribute(part, kept);
                    }
                }
                value.is_none()
            }
            // `$(#[doc = $line])*` must keep its variable.
            "doc" => attribute.len() == 4 && attribute.at(2) == "$",
            name if ADVISORY.contains(&name) => self.index.graph[self.krate].is_local(),
            name => !STRICT.contains(&name),
        };
        if is_needed {
            kept.push(attribute.to_vec());
        }
        exists
    }

    /// If a library's `cfg_if!` whose choice is known starts at `at`: the chosen code, and the index after the call.
    fn cfg_if(&mut self, tokens: &[Token], at: usize) -> Option<(Vec<Token>, usize)> {
        if !tokens[at].is("cfg_if") || self.purpose != Purpose::Source || self.krate == SOLUTION {
            return None;
        }
        let call = outline(tokens, at).filter(|call| call.kind == ItemKind::MacroCall && is_boundary(tokens, at))?;
        let arguments = (at..call.end).find(|&index| is_call(tokens, index) && tokens.before(index, 2) == "cfg_if")?;
        let branch = self.chosen_branch(tokens[arguments].inner())?;
        let is_whole = call.end == tokens.len() || matches!(branch.before(branch.len(), 1), "" | ";" | "{");
        let branch = if tokens[at].in_macro { branch.to_vec() } else { out_of_macro(branch) };
        is_whole.then(|| (self.sequence(&branch), call.end))
    }

    fn chosen_branch<'t>(&mut self, branches: &'t [Token]) -> Option<&'t [Token]> {
        match branches {
            [] => Some(&[]),
            [word, rest @ ..] if word.is("else") => self.chosen_branch(rest),
            [body] => Some(body.inner()),
            [word, _, attribute, body, rest @ ..] if word.is("if") => {
                let is_chosen = self.holds(attribute.inner().get(1)?.inner())?;
                if is_chosen { Some(body.inner()) } else { self.chosen_branch(rest) }
            }
            _ => None,
        }
    }
}

/// If `earlier` ends with `macro_rules! name`: that, with its attributes.
fn macro_definition(earlier: &[Token]) -> Option<&[Token]> {
    let mut starts = [3, 4].into_iter().filter_map(|length| earlier.len().checked_sub(length));
    let mut start = starts.find(|&start| earlier.at(start) == "macro_rules" && earlier.at(start + 1) == "!")?;
    while earlier.before(start, 2) == "#" {
        start -= 2;
    }
    Some(&earlier[start..])
}

fn out_of_macro(tokens: &[Token]) -> Vec<Token> {
    let lift = |(at, token): (usize, &Token)| {
        let holds_code =
            token.kind == TokenKind::Group && !is_call(tokens, at) && tokens.before(at, 3) != "macro_rules";
        let token = if holds_code { token.with_inner(out_of_macro(token.inner())) } else { token.clone() };
        Token { in_macro: false, ..token }
    };
    tokens.iter().enumerate().map(lift).collect()
}

/// Replaces fragments by the tokens that they hold, within a predicate's parentheses too.
fn open_fragments(tokens: &[Token]) -> Vec<Token> {
    let mut opened = Vec::with_capacity(tokens.len());
    for token in tokens {
        match token.kind {
            TokenKind::Fragment => opened.extend(open_fragments(token.inner())),
            TokenKind::Group
                if matches!(opened.before(opened.len(), 1), "cfg" | "cfg_attr" | "all" | "any" | "not") =>
            {
                opened.push(token.with_inner(open_fragments(token.inner())));
            }
            _ => opened.push(token.clone()),
        }
    }
    opened
}
