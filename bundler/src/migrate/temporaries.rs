//! Edition 2024 drops the temporaries of an `if let`, and of a block's last expression, earlier. These rewrites keep
//! the old time, whatever the types are. [`drops`](super::drops) looks at the code that they do not reach.

use super::Migration;
use crate::edition::Edition;
use crate::render::{Draft, Patch, Section};
use crate::syntax::item::is_boundary;
use crate::syntax::{Token, TokenId, TokenKind, Tokens, control, fragment};

impl Migration<'_, '_> {
    pub(super) fn keep_temporaries(&self, draft: &mut Draft) {
        for section in draft.sections.iter_mut().filter(|section| self.edition_of(section.krate) < Edition::E2024) {
            let mut patches = Vec::new();
            section.tokens().walk(&mut |tokens| {
                for at in self.if_lets(section, tokens) {
                    patches.extend(as_match(&section.text, tokens, at).unwrap_or_default());
                }
                for at in (0..tokens.len()).filter(|&at| tokens.before(at, 3) == "macro_rules") {
                    patches.extend(tokens[at].inner().chunks(4).filter_map(in_parentheses).flatten());
                }
            });
            patches.sort();
            section.patch(patches);
        }
    }

    /// Each older `if let` that a macro puts together, so that it could not be rewritten.
    pub(super) fn if_lets_in_pieces(&self, section: &Section) -> Vec<TokenId> {
        let mut found = Vec::new();
        section.tokens().walk(&mut |tokens| {
            let unread = self.if_lets(section, tokens).filter(|&at| as_match(&section.text, tokens, at).is_none());
            found.extend(unread.filter_map(|at| section.origin(Patch::start_of(&tokens[at]))));
        });
        found
    }

    /// Where `tokens` have an `if let` that is live code, and whose text the program cannot see.
    fn if_lets(&self, section: &Section, tokens: &[Token]) -> impl Iterator<Item = usize> {
        let is_code = |token| self.survey.if_lets.contains(&token) && !self.plan.stringified.contains(&token);
        let is_live = move |&at: &usize| section.origin(Patch::start_of(&tokens[at])).is_some_and(is_code);
        (0..tokens.len()).filter(|&at| tokens[at].is("if")).filter(is_live)
    }
}

/// What makes the `if let` at `at` a `match`: nothing if that would change nothing, and `None` if it cannot be read.
fn as_match(text: &str, tokens: &[Token], at: usize) -> Option<Vec<Patch>> {
    let equals = control::end_of_pattern(tokens, at).filter(|&equals| tokens.at(at + 1) == "let" && equals > at + 2)?;
    let block = control::first_block(tokens, at)?;
    let end = control::end_of_branches(tokens, at)?;
    let has_else = end > block.end;
    let follows_else = tokens.before(at, 1) == "else";
    let may_make_temporary = tokens[equals + 1..block.start].has(&|it| it.is("$") || it.kind == TokenKind::Group);
    if !may_make_temporary || !(has_else || tokens.at(end) == "," || !(follows_else || is_boundary(tokens, at))) {
        return Some(Vec::new());
    }
    let is_compact = tokens[block.start].before.is_empty();
    let [arrow, other] = if is_compact { ["=>", ",_=>"] } else { [" => ", ", _ =>"] };
    let pattern = &text[Patch::start_of(&tokens[at + 2])..Patch::end_of(&tokens[equals - 1])];
    let (open, close) = if follows_else { ("{match ", "}}") } else { ("match ", "}") };
    let insertion = |at: usize, text: String| Patch { start: at, end: at, text };
    let last = Patch::end_of(&tokens[end - 1]);
    let mut patches = vec![
        Patch { start: Patch::start_of(&tokens[at]), end: Patch::start_of(&tokens[equals + 1]), text: open.into() },
        insertion(Patch::start_of(&tokens[block.start]), format!("{{{pattern}{arrow}")),
    ];
    if has_else {
        let (start, end) = (Patch::end_of(&tokens[block.end - 1]), Patch::end_of(&tokens[block.end]));
        patches.extend([Patch { start, end, text: other.into() }, insertion(last, close.into())]);
    } else {
        patches.push(insertion(last, format!("{other}{{}}{close}")));
    }
    Some(patches)
}

/// A macro's `=> {{ a.b() }}` becomes `=> {( a.b() )}`, whose temporaries live as long as its caller's.
fn in_parentheses(arm: &[Token]) -> Option<[Patch; 2]> {
    let [block] = arm.get(2)?.inner() else { return None };
    let value: Vec<Token> = block.inner().iter().filter(|token| !token.is("$")).cloned().collect();
    // Braces make a value of a place, such as `*a.b()`, and parentheses do not.
    let is_call = matches!(&value[..], [first, .., name, last] if !first.is("*") && name.is_name() && last.is("("));
    let is_expression = || fragment::length("expr", &value, Edition::E2021) == Some(value.len());
    (block.is("{") && is_call && is_expression())
        .then(|| [Patch::replacing(block, "("), Patch::replacing(block.close(), ")")])
}
