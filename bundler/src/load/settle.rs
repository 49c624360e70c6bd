//! Applies `#[cfg]`, `#[cfg_attr]` and `cfg_if!` to tokens, and drops attributes that mean nothing in a bundle.

use crate::program::Program;
use crate::resolve::{CrateId, SOLUTION};
use crate::syntax::item::{self, is_boundary, outline};
use crate::syntax::{Kind, Path, Token, Tokens, intern, is_call, split_commas};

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

impl Program<'_> {
    /// Macro arguments are left alone, since they are not code until expanded; so are the bodies of exported macros,
    /// whose cfgs are their callers'.
    pub fn settle(&mut self, krate: CrateId, tokens: &[Token], purpose: Purpose) -> Vec<Token> {
        let opened = tokens.iter().any(|token| token.kind == Kind::Fragment).then(|| open_fragments(tokens));
        let tokens = opened.as_deref().unwrap_or(tokens);
        let mut kept: Vec<Token> = Vec::with_capacity(tokens.len());
        // The layout before a dropped attribute passes to what follows it.
        let mut layout: Option<&'static str> = None;
        let mut index = 0;
        while let Some(token) = tokens.get(index) {
            let start = kept.len();
            let bracket = index + 1 + usize::from(tokens.at(index + 1) == "!");
            if token.is("#") && tokens.at(bracket) == "[" {
                let mut attributes = Vec::new();
                let is_on = self.attribute(krate, &open_fragments(tokens[bracket].inner()), &mut attributes);
                if !is_on && bracket == index + 2 {
                    return Vec::new();
                }
                if let Some(end) = (!is_on).then(|| attributed_end(tokens, bracket + 1)).flatten() {
                    while kept.before(kept.len(), 2) == "#" && kept.before(kept.len(), 1) == "[" {
                        kept.truncate(kept.len() - 2);
                    }
                    (index, layout) = (end, None);
                    continue;
                }
                for attribute in attributes {
                    kept.extend_from_slice(&tokens[index..bracket]);
                    kept.push(tokens[bracket].with_inner(attribute));
                }
                if kept.len() == start && bracket == index + 1 {
                    layout = layout.or(Some(token.before));
                } else if kept.len() == start && token.before.contains("//") {
                    layout = Some(intern(&format!("{}{}", layout.unwrap_or_default(), token.before)));
                }
                index = bracket + 1;
            } else if let Some((branch, end)) = self.cfg_if(krate, tokens, index, purpose) {
                kept.extend(branch);
                index = end;
            } else {
                kept.push(match token.kind {
                    Kind::Group => self.settle_group(krate, token, &kept, purpose),
                    _ => token.clone(),
                });
                index += 1;
            }
            if let Some(first) = kept.get_mut(start)
                && let Some(layout) = layout.take()
            {
                let comments = first.before.trim_start();
                first.before = if comments.is_empty() { layout } else { intern(&format!("{layout}{comments}")) };
            }
        }
        kept
    }

    fn settle_group(&mut self, krate: CrateId, group: &Token, earlier: &[Token], purpose: Purpose) -> Token {
        let end = earlier.len();
        let definition = (3..=4).find(|&back| earlier.before(end, back) == "macro_rules").map(|back| end - back);
        if let Some(mut start) = definition.filter(|&start| earlier.at(start + 1) == "!") {
            while earlier.before(start, 2) == "#" {
                start -= 2;
            }
            let mut is_exported = item::has_attribute(&earlier[start..], "macro_export");
            group.inner().walk(&mut |tokens| is_exported |= tokens.at(0) == "macro_export");
            if is_exported || purpose == Purpose::Analysis {
                return group.clone();
            }
            let rules = group.inner();
            let settle_body = |(index, token): (usize, &Token)| match rules.before(index, 1) {
                "=>" => token.with_inner(self.settle(krate, token.inner(), purpose)),
                _ => token.clone(),
            };
            return group.with_inner(rules.iter().enumerate().map(settle_body).collect());
        }
        match is_call(earlier, end) {
            true => group.clone(),
            false => group.with_inner(self.settle(krate, group.inner(), purpose)),
        }
    }

    /// Adds what is left of an attribute to `kept`, and says whether the thing that it is on exists.
    fn attribute(&mut self, krate: CrateId, attribute: &[Token], kept: &mut Vec<Vec<Token>>) -> bool {
        let list = attribute.get(1).map_or(&[][..], Token::inner);
        let mut is_on = true;
        let is_needed = match attribute.at(0) {
            "test" | "bench" if attribute.len() == 1 => {
                is_on = false;
                true
            }
            "cfg" => {
                let value = self.holds(krate, list);
                is_on = value != Some(false);
                value != Some(true)
            }
            "cfg_attr" => {
                let parts = split_commas(list);
                let value = parts.first().and_then(|predicate| self.holds(krate, predicate));
                if value == Some(true) {
                    parts[1..].iter().for_each(|part| is_on &= self.attribute(krate, part, kept));
                }
                value.is_none()
            }
            // `$(#[doc = $line])*` must keep its variable.
            "doc" => attribute.len() == 4 && attribute.at(2) == "$",
            name => !STRICT.contains(&name) && (self.graph.crates[krate].is_local() || !ADVISORY.contains(&name)),
        };
        kept.extend(is_needed.then(|| attribute.to_vec()));
        is_on
    }

    /// If a `cfg_if!` whose choice is known starts at `index`: the chosen code, and the index after the call.
    fn cfg_if(
        &mut self,
        krate: CrateId,
        tokens: &[Token],
        index: usize,
        purpose: Purpose,
    ) -> Option<(Vec<Token>, usize)> {
        if !tokens[index].is("cfg_if") || purpose != Purpose::Source || krate == SOLUTION {
            return None;
        }
        let (path, bang) = Path::parse(tokens, index).filter(|_| is_boundary(tokens, index))?;
        let end = outline(tokens, index).filter(|call| call.sort == "!" && path.last().is("cfg_if"))?.end;
        let mut rest = tokens[bang + 1].inner();
        let branch = loop {
            rest = match rest {
                [] => break &[][..],
                [word, tail @ ..] if word.is("else") => tail,
                [body] => break body.inner(),
                [word, _, attribute, body, tail @ ..] if word.is("if") => {
                    match self.holds(krate, attribute.inner().get(1)?.inner())? {
                        true => break body.inner(),
                        false => tail,
                    }
                }
                _ => return None,
            };
        };
        let is_whole = end == tokens.len() || matches!(branch.before(branch.len(), 1), "" | ";" | "{");
        let branch = if tokens[index].in_macro { branch.to_vec() } else { out_of_macro(branch) };
        is_whole.then(|| (self.settle(krate, &branch, purpose), end))
    }
}

fn out_of_macro(tokens: &[Token]) -> Vec<Token> {
    let lift = |(index, token): (usize, &Token)| {
        let is_code = token.kind == Kind::Group && !is_call(tokens, index) && tokens.before(index, 3) != "macro_rules";
        Token { in_macro: false, ..if is_code { token.with_inner(out_of_macro(token.inner())) } else { token.clone() } }
    };
    tokens.iter().enumerate().map(lift).collect()
}

/// Replaces fragments by the tokens that they hold, within parentheses too.
fn open_fragments(tokens: &[Token]) -> Vec<Token> {
    let mut opened = Vec::with_capacity(tokens.len());
    for token in tokens {
        match token.kind {
            Kind::Fragment => opened.extend(open_fragments(token.inner())),
            Kind::Group if matches!(opened.before(opened.len(), 1), "cfg" | "cfg_attr" | "all" | "any" | "not") => {
                opened.push(token.with_inner(open_fragments(token.inner())));
            }
            _ => opened.push(token.clone()),
        }
    }
    opened
}

/// The end of the item, statement, field, arm or argument at `start`. When that is in doubt, it is left to rustc.
fn attributed_end(tokens: &[Token], start: usize) -> Option<usize> {
    if let Some(item) = outline(tokens, start).filter(|item| item.sort != "const" || tokens.at(item.keyword + 2) == ":")
    {
        let is_generic = tokens[..start].iter().rev().take_while(|t| !t.is(";") && !t.is("{")).any(|t| t.is("<"));
        return (!is_generic).then_some(item.end + usize::from(tokens.at(item.end) == ","));
    }
    let first = item::skip_attributes(tokens, start);
    for (index, token) in tokens.iter().enumerate().skip(first) {
        match token.text {
            "," | ";" => return Some(index + 1),
            "{" if index == first || tokens.before(index, 1) == "=>" => {
                let next = tokens.at(index + 1);
                return (next != "." && next != "?").then_some(index + 1 + usize::from(next == "," || next == ";"));
            }
            "{" if !matches!(tokens.at(index + 1), "" | "," | ";") => return None,
            "<" | ">" | "<<" | ">>" | "|" | "||" | "$" => return None,
            _ => {}
        }
    }
    (first < tokens.len()).then_some(tokens.len())
}
