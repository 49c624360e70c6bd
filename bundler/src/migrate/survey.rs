//! Where the live code of older editions has the constructs that rustc's lints may miss.

use crate::edition::Edition;
use crate::index::{Index, NodeId, NodeKind};
use crate::prune::Reachable;
use crate::syntax::{Token, TokenId, Tokens, control, is_call};
use rustc_hash::FxHashSet;

/// A `{` after one of these starts an operand.
const BEFORE_OPERAND: &str = ", : match if in + - * / % ^ & && == != <= >= += -= *= /= %= ^= &= |=";

/// Each set holds tokens as they are written, so one may stand for many expansions.
#[derive(Default)]
pub struct Survey {
    /// The `if` of each `if let`.
    pub if_lets: FxHashSet<TokenId>,
    /// Blocks that may be part of a larger expression.
    pub inner_blocks: FxHashSet<TokenId>,
    /// Those of them whose last expression may borrow a temporary value.
    pub blocks_ending_in_temporaries: Vec<TokenId>,
    /// The conditions of `while let`, outside their blocks. rustc flags their temporaries, which no edition moves.
    pub loop_conditions: FxHashSet<TokenId>,
    /// The name in each `.into_iter()`.
    pub into_iters: FxHashSet<TokenId>,
    /// Those that a macro puts in the code of another edition.
    pub into_iters_for_other_editions: FxHashSet<TokenId>,
    calls: Vec<ForeignCall>,
}

/// A call of an older macro, in the code of another edition.
pub struct ForeignCall {
    pub site: TokenId,
    pub is_of_users_macro: bool,
    edition: Edition,
}

/// What only edition 2015 can say has already been rewritten, and 2018 reads the rest of it.
pub fn as_migrated(edition: Edition) -> Edition {
    edition.max(Edition::E2018)
}

impl Survey {
    pub fn of(index: &Index<'_>, reachable: &Reachable, file: Edition) -> Survey {
        let mut survey = Survey::default();
        for &id in &reachable.nodes {
            let code = match &index[id].kind {
                NodeKind::Body | NodeKind::Code | NodeKind::Constant => &index[id].tokens,
                NodeKind::MacroCall(call) if call.arms.is_empty() => std::slice::from_ref(&call.arguments),
                NodeKind::MacroCall(call) => {
                    call.arms.iter().for_each(|&(rules, _)| survey.note_call(index, id, call.site(), rules, file));
                    continue;
                }
                _ => continue,
            };
            survey.note_code(index, id, code, is_macros_value(index, id), file);
        }
        survey
    }

    pub fn calls_into(&self, edition: Edition) -> impl Iterator<Item = &ForeignCall> {
        self.calls.iter().filter(move |call| call.edition == edition)
    }

    fn note_call(&mut self, index: &Index<'_>, call: NodeId, site: TokenId, definition: NodeId, file: Edition) {
        let NodeKind::MacroRules(rules) = &index[definition].kind else { return };
        let edition = as_migrated(rules.edition);
        if edition < file && edition != edition_around(index, call) {
            let is_of_users_macro = index.graph()[index[definition].place.krate].is_local();
            self.calls.push(ForeignCall { site, is_of_users_macro, edition });
        }
    }

    fn note_loop_condition(&mut self, tokens: &[Token]) {
        for token in tokens.iter().filter(|token| !token.is("{")) {
            self.loop_conditions.insert(token.id);
            self.note_loop_condition(token.inner());
        }
    }

    /// A macro's arguments and definition are no code. What it makes of them has nodes of its own.
    fn note_code(&mut self, index: &Index<'_>, node: NodeId, tokens: &[Token], is_operand: bool, file: Edition) {
        for (at, token) in tokens.iter().enumerate() {
            let edition = || as_migrated(index.sources().edition(token.id));
            let (previous, next) = (tokens.before(at, 1), tokens.at(at + 1));
            match token.text {
                "if" if next == "let" && edition() < file => _ = self.if_lets.insert(token.id),
                "while" if next == "let" && edition() < file => {
                    let end = control::first_block(tokens, at).map_or(at, |block| block.start);
                    self.note_loop_condition(&tokens[at..end]);
                }
                "{" if is_inner_block(tokens, at, is_operand) && edition() < file => {
                    self.inner_blocks.insert(token.id);
                    if may_end_in_temporary(token.inner()) {
                        self.blocks_ending_in_temporaries.push(token.id);
                    }
                }
                "into_iter" if previous == "." && next == "(" && edition() < file => {
                    self.into_iters.insert(token.id);
                    if edition() != edition_around(index, node) {
                        self.into_iters_for_other_editions.insert(token.id);
                    }
                }
                _ => {}
            }
            if token.group.is_some() && !is_call(tokens, at) && tokens.before(at, 3) != "macro_rules" {
                self.note_code(index, node, token.inner(), !token.is("{"), file);
            }
        }
    }
}

fn edition_around(index: &Index<'_>, node: NodeId) -> Edition {
    as_migrated(index.graph()[index[node].place.krate].edition)
}

/// Whether the node is what a macro call expands to, and that call is no statement of its own.
fn is_macros_value(index: &Index<'_>, node: NodeId) -> bool {
    let is_operand = |call: NodeId| index[call].tokens.last().is_some_and(|last| !last.is(";"));
    let call = index[node].place.parent.filter(|&parent| matches!(index[parent].kind, NodeKind::MacroCall(_)));
    matches!(index[node].kind, NodeKind::Code) && call.is_some_and(is_operand)
}

/// Whether the braces at `at` are a block that other code of its statement may follow. `starts_operand` says that of
/// the first token.
fn is_inner_block(tokens: &[Token], at: usize, starts_operand: bool) -> bool {
    let start = if tokens.before(at, 1) == "unsafe" { at - 1 } else { at };
    let is_receiver = matches!(tokens.at(at + 1), "." | "?");
    match tokens.before(start, 1) {
        "" => starts_operand || is_receiver,
        ";" | "=>" => is_receiver,
        "=" => {
            let mut statement = tokens[..start].iter().rev().take_while(|token| !token.is(";"));
            tokens.at(at + 1) != ";" || !statement.any(|token| matches!(token.text, "let" | "const" | "static"))
        }
        previous => BEFORE_OPERAND.split(' ').any(|known| known == previous),
    }
}

/// Whether a block's last expression has a `&`, or uses a part or a method of a call's result.
fn may_end_in_temporary(block: &[Token]) -> bool {
    let last = block.rsplit(|token| token.is(";")).next().unwrap_or_default();
    let mut found = false;
    last.walk(&mut |tokens| {
        found |= (0..tokens.len())
            .any(|at| tokens.at(at) == "&" || tokens.at(at) == "(" && matches!(tokens.at(at + 1), "." | "["));
    });
    found
}
