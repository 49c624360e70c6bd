//! Code that the judge compiles and never runs, such as what `if cfg!(debug_assertions)` holds.

use super::Program;
use crate::index::{NodeKind, Reference};
use crate::syntax::{Token, TokenId, TokenKind, Tokens};
use rustc_hash::{FxHashMap, FxHashSet};

/// A condition with one of these words asks which computer it runs on.
const ASKS_COMPUTER: [&str; 6] = ["cfg", "env", "option_env", "var", "args", "exists"];

/// A token, and the macro call that made it.
type Occurrence = (TokenId, Option<TokenId>);

/// What a condition is on the judge.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Truth {
    Known(bool),
    /// It tells the user's computer from the judge, and it is not known which way.
    AsksComputer,
    Unknown,
}

#[derive(Default)]
pub struct Branches {
    /// The value of each `cfg!`.
    cfgs: FxHashMap<Occurrence, bool>,
    /// The constants and variables that hold a condition.
    switches: FxHashMap<&'static str, Truth>,
    skipped: FxHashSet<Occurrence>,
    maybe_skipped: FxHashSet<Occurrence>,
}

impl Branches {
    pub fn of(program: Program<'_, '_>) -> Branches {
        let mut branches = Branches::default();
        let mut code = Vec::new();
        for &id in &program.live.nodes {
            let node = &program.index[id];
            for reference in program.references(id) {
                if let Reference::Cfg(name, is_on_judge) = reference {
                    branches.cfgs.insert(occurrence(name), *is_on_judge);
                }
            }
            let is_code = matches!(node.kind, NodeKind::Body | NodeKind::Code | NodeKind::Constant);
            if !node.place.is_on_judge {
                branches.skipped.extend(occurrences(&node.tokens));
            } else if is_code && program.index.graph()[node.place.krate].is_local() {
                code.push(&node.tokens);
            }
        }
        code.iter().for_each(|tokens| tokens.walk(&mut |sequence| branches.note_switches(sequence)));
        code.iter().for_each(|tokens| tokens.walk(&mut |sequence| branches.note_ifs(sequence)));
        branches
    }

    pub fn judge_skips(&self, token: &Token) -> bool {
        self.skipped.contains(&occurrence(token))
    }

    pub fn judge_may_skip(&self, token: &Token) -> bool {
        self.judge_skips(token) || self.maybe_skipped.contains(&occurrence(token))
    }

    fn note_switches(&mut self, tokens: &[Token]) {
        for at in 0..tokens.len() {
            let Some((name, value)) = binding(tokens, at) else { continue };
            let is_constant = tokens[at].is("const");
            match self.truth(value) {
                Truth::Unknown => {}
                truth if is_constant => _ = self.switches.insert(name, truth),
                _ if value.has(&|token| ASKS_COMPUTER.contains(&token.text)) => {
                    self.switches.insert(name, Truth::AsksComputer);
                }
                _ => {}
            }
        }
    }

    fn note_ifs(&mut self, tokens: &[Token]) {
        for at in (0..tokens.len()).filter(|&at| tokens[at].is("if") || tokens[at].is("match")) {
            let Some(block) = next_block(tokens, at) else { continue };
            let mut last = block;
            while tokens.at(last + 1) == "else" {
                let Some(next) = next_block(tokens, last + 1) else { break };
                last = next;
            }
            let taken = &tokens[block..=block];
            // What follows an early return is the other branch.
            let returns = tokens[block].inner().iter().any(|token| token.is("return"));
            let other = if returns { &tokens[block + 1..] } else { &tokens[block + 1..=last] };
            // A macro may put the same tokens in both branches.
            let only_in = |one: &[Token], other: &[Token]| &occurrences(one) - &occurrences(other);
            match self.truth(&tokens[at + 1..block]) {
                Truth::Unknown => {}
                Truth::Known(true) if tokens[at].is("if") => self.skipped.extend(only_in(other, taken)),
                Truth::Known(false) if tokens[at].is("if") => self.skipped.extend(only_in(taken, other)),
                _ => self.maybe_skipped.extend(occurrences(taken).into_iter().chain(occurrences(other))),
            }
        }
    }

    fn truth(&self, condition: &[Token]) -> Truth {
        for (operator, deciding) in [("||", true), ("&&", false)] {
            if condition.iter().any(|token| token.is(operator)) {
                let parts: Vec<Truth> = condition.split(|token| token.is(operator)).map(|it| self.truth(it)).collect();
                let mut strongest_first = [Truth::Known(deciding), Truth::AsksComputer, Truth::Unknown].into_iter();
                return strongest_first.find(|truth| parts.contains(truth)).unwrap_or(Truth::Known(!deciding));
            }
        }
        let asks_computer =
            |token: &Token| ASKS_COMPUTER.contains(&token.text) || self.switches.contains_key(token.text);
        match condition {
            [not, rest @ ..] if not.is("!") => match self.truth(rest) {
                Truth::Known(value) => Truth::Known(!value),
                other => other,
            },
            [group] if group.is("(") => self.truth(group.inner()),
            [word] if word.is("true") || word.is("false") => Truth::Known(word.is("true")),
            [name] if self.switches.contains_key(name.text) => self.switches[name.text],
            [.., name, _, _] if self.cfgs.contains_key(&occurrence(name)) && is_one_call(condition) => {
                Truth::Known(self.cfgs[&occurrence(name)])
            }
            _ if condition.has(&asks_computer) => Truth::AsksComputer,
            _ => Truth::Unknown,
        }
    }
}

/// The name and the value of the `let`, `const` or `static` at `at`, if it binds one name.
pub fn binding(tokens: &[Token], at: usize) -> Option<(&'static str, &[Token])> {
    if !matches!(tokens.at(at), "let" | "const" | "static") {
        return None;
    }
    let name = if tokens.at(at + 1) == "mut" { at + 2 } else { at + 1 };
    if !matches!(tokens.at(name + 1), ":" | "=") {
        return None;
    }
    let statement = tokens[name..].split(|token| token.is(";")).next()?;
    let value = statement.splitn(2, |token| token.is("=")).nth(1)?;
    Some((tokens[name].name(), value))
}

fn is_one_call(tokens: &[Token]) -> bool {
    tokens[..tokens.len() - 2].iter().all(|token| token.kind == TokenKind::Ident || token.is("::"))
}

/// The block of the `if`, `match` or `else` at `at`. A match arm's guard has none.
fn next_block(tokens: &[Token], at: usize) -> Option<usize> {
    (at..tokens.len()).find(|&later| matches!(tokens.at(later), "{" | "=>" | ";")).filter(|&it| tokens[it].is("{"))
}

fn occurrence(token: &Token) -> Occurrence {
    (token.id, token.site)
}

fn occurrences(tokens: &[Token]) -> FxHashSet<Occurrence> {
    let mut all = FxHashSet::default();
    tokens.walk(&mut |sequence| all.extend(sequence.iter().map(occurrence)));
    all
}
