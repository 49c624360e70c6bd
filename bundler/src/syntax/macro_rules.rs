//! Expands `macro_rules!` macros, to learn what a call defines and uses. The bundle holds the call, not the expansion.

use super::{Token, TokenId, TokenKind, Tokens, fragment};
use crate::edition::Edition;
use std::cell::OnceCell;
use std::rc::Rc;

pub struct MacroRules {
    pub arms: Vec<Arm>,
    pub edition: Edition,
}

pub struct Arm {
    pub matcher: Token,
    pub body: Token,
    /// The arm's last token: its `;`, or else its body.
    pub last: TokenId,
    /// Whether the matcher has both a type and a `>`.
    closes_type: bool,
    pattern: Vec<Piece>,
    template: Vec<Piece>,
}

enum Piece {
    Token(Token),
    Group(Token, Vec<Piece>),
    /// `$name:specifier`, in a matcher.
    Binding {
        name: &'static str,
        specifier: &'static str,
    },
    /// `$name`, in a body.
    Variable {
        dollar: Token,
        name: Token,
    },
    Repetition(Repetition),
}

/// `$( pieces ) separator operator`.
struct Repetition {
    pieces: Vec<Piece>,
    separator: Option<Token>,
    operator: &'static str,
}

impl Piece {
    fn binds(&self, wanted: &str) -> bool {
        match self {
            Piece::Token(_) | Piece::Variable { .. } => false,
            Piece::Binding { name, .. } => *name == wanted,
            Piece::Group(_, pieces) | Piece::Repetition(Repetition { pieces, .. }) => {
                pieces.iter().any(|piece| piece.binds(wanted))
            }
        }
    }
}

/// A list that shares its tail, newest first, so that each way of matching can have its own.
#[derive(Clone)]
struct List<T>(Option<Rc<(T, List<T>)>>);

impl<T: Clone> List<T> {
    const EMPTY: Self = List(None);

    fn with(&self, item: T) -> Self {
        List(Some(Rc::new((item, self.clone()))))
    }

    fn iter(&self) -> impl Iterator<Item = &T> {
        std::iter::successors(self.0.as_deref(), |(_, tail)| tail.0.as_deref()).map(|(item, _)| item)
    }
}

/// What each variable or repetition of a pattern took.
type Captures<'a> = List<(&'a Piece, Capture<'a>)>;

#[derive(Clone)]
enum Capture<'a> {
    One(&'static str, &'a [Token]),
    Many(List<Captures<'a>>),
}

/// One way to have matched so far: the input that is left, and the captures.
type State<'a> = (&'a [Token], Captures<'a>);

impl MacroRules {
    pub fn parse(rules: &[Token], edition: Edition) -> MacroRules {
        let has = |group: &Token, texts: &[&str]| group.inner().has(&|token| texts.contains(&token.text));
        let arm = |tokens: &[Token]| match tokens {
            [matcher, arrow, body, ..] if arrow.is("=>") => Some(Arm {
                matcher: matcher.clone(),
                body: body.clone(),
                last: tokens.last()?.id,
                closes_type: has(matcher, &["ty", "path"]) && has(matcher, &[">"]),
                pattern: pieces(matcher.inner(), true),
                template: pieces(body.inner(), false),
            }),
            _ => None,
        };
        MacroRules { arms: rules.chunks(4).filter_map(arm).collect(), edition }
    }

    /// The first arm that would take `arguments` in `edition`, and how many captures it would make.
    pub fn choice(&self, arguments: &[Token], edition: Edition) -> Option<(usize, usize)> {
        self.select(arguments, &OnceCell::new(), edition).map(|(index, captures)| (index, count(&captures)))
    }

    /// The first arm that takes `arguments`, and its output, whose own tokens get `site`. Each comes out of the budget.
    pub fn expand(&self, arguments: &[Token], site: TokenId, token_budget: &mut usize) -> Option<(usize, Vec<Token>)> {
        let spare = OnceCell::new();
        let mut output = Vec::new();
        let (index, captures) = self.select(arguments, &spare, self.edition)?;
        transcribe(&self.arms[index].template, &mut vec![&captures], site, token_budget, &mut output)?;
        Some((index, output))
    }

    /// `spare` holds the arguments with each `>>` split, for an arm such as `<$t:ty>` whose type may end in `>`.
    fn select<'a>(
        &'a self,
        arguments: &'a [Token],
        spare: &'a OnceCell<Vec<Token>>,
        edition: Edition,
    ) -> Option<(usize, Captures<'a>)> {
        for (index, arm) in self.arms.iter().enumerate() {
            let mut captures = match_all(&arm.pattern, (arguments, List::EMPTY), edition);
            if captures.is_none() && arm.closes_type {
                let split = spare.get_or_init(|| split_angles(arguments));
                captures = match_all(&arm.pattern, (split, List::EMPTY), edition);
            }
            if let Some(captures) = captures {
                return Some((index, captures));
            }
        }
        None
    }
}

fn match_all<'a>(pattern: &'a [Piece], state: State<'a>, edition: Edition) -> Option<Captures<'a>> {
    match_start(pattern, state, edition).into_iter().find(|(rest, _)| rest.is_empty()).map(|(_, captures)| captures)
}

/// Every way in which `pattern` can match the start of the input. As in rustc, they advance side by side.
fn match_start<'a>(pattern: &'a [Piece], state: State<'a>, edition: Edition) -> Vec<State<'a>> {
    let mut states = vec![state];
    for piece in pattern {
        for (input, captures) in std::mem::take(&mut states) {
            let first_if = |token: &Token| input.first().filter(|first| first.is(token.text));
            match piece {
                Piece::Token(token) => states.extend(first_if(token).map(|_| (&input[1..], captures))),
                Piece::Group(open, inner) => {
                    let matched = first_if(open).and_then(|group| match_all(inner, (group.inner(), captures), edition));
                    states.extend(matched.map(|captures| (&input[1..], captures)));
                }
                Piece::Binding { specifier, .. } => {
                    if let Some(length) = fragment::length(specifier, input, edition) {
                        let (taken, rest) = input.split_at(length);
                        states.push((rest, captures.with((piece, Capture::One(specifier, taken)))));
                    }
                }
                Piece::Repetition(repetition) => {
                    for (rest, rounds) in match_rounds(repetition, input, edition) {
                        states.push((rest, captures.with((piece, Capture::Many(rounds)))));
                    }
                }
                Piece::Variable { .. } => unreachable!("a matcher has only bindings"),
            }
        }
        keep_distinct(&mut states);
    }
    states
}

/// The input that is left after some rounds of a repetition, and each round's captures.
type Rounds<'a> = (&'a [Token], List<Captures<'a>>);

/// Every number of rounds with which a repetition can match the start of the input.
fn match_rounds<'a>(repetition: &'a Repetition, input: &'a [Token], edition: Edition) -> Vec<Rounds<'a>> {
    let one_more = |rest: &'a [Token], rounds: &List<Captures<'a>>| -> Vec<Rounds<'a>> {
        let states = match_start(&repetition.pieces, (rest, List::EMPTY), edition);
        states.into_iter().map(|(left, round)| (left, rounds.with(round))).collect()
    };
    let mut matches = if repetition.operator == "+" { Vec::new() } else { vec![(input, List::EMPTY)] };
    let mut latest = one_more(input, &List::EMPTY);
    latest.retain(|(left, _)| left.len() < input.len());
    while !latest.is_empty() {
        keep_distinct(&mut latest);
        for (rest, rounds) in std::mem::take(&mut latest) {
            let start = match &repetition.separator {
                _ if repetition.operator == "?" => None,
                Some(separator) if rest.at(0) == separator.text => Some(&rest[1..]),
                Some(_) => None,
                None => Some(rest),
            };
            if let Some(start) = start {
                latest.extend(one_more(start, &rounds).into_iter().filter(|(left, _)| left.len() < rest.len()));
            }
            matches.push((rest, rounds));
        }
    }
    matches
}

/// Two ways to the same place have the same future.
fn keep_distinct<T>(states: &mut Vec<(&[Token], T)>) {
    states.sort_by_key(|(rest, _)| rest.len());
    states.dedup_by_key(|(rest, _)| rest.len());
}

fn count(captures: &Captures<'_>) -> usize {
    let each = |(_, capture): &(_, Capture<'_>)| match capture {
        Capture::One(..) => 1,
        Capture::Many(rounds) => rounds.iter().map(count).sum(),
    };
    captures.iter().map(each).sum()
}

fn split_angles(tokens: &[Token]) -> Vec<Token> {
    let split = |token: &Token| match token.kind {
        TokenKind::Group => vec![token.with_inner(split_angles(token.inner()))],
        _ if token.is(">>") => vec![Token { text: ">", ..token.clone() }; 2],
        _ => vec![token.clone()],
    };
    tokens.iter().flat_map(split).collect()
}

/// How many tokens the `$( … ) separator operator` at `index` has.
pub fn repetition(tokens: &[Token], index: usize) -> Option<usize> {
    let is_operator = |offset: &usize| matches!(tokens.at(index + offset - 1), "*" | "+" | "?");
    (tokens.at(index) == "$" && tokens.at(index + 1) == "(").then(|| (3..=4).find(is_operator)).flatten()
}

fn pieces(tokens: &[Token], is_pattern: bool) -> Vec<Piece> {
    let mut found = Vec::new();
    let mut index = 0;
    while let Some(token) = tokens.get(index) {
        let name = tokens.get(index + 1).filter(|name| token.is("$") && name.kind == TokenKind::Ident);
        let (piece, length) = match (repetition(tokens, index), name) {
            (Some(length), _) => {
                let repetition = Repetition {
                    pieces: pieces(tokens[index + 1].inner(), is_pattern),
                    separator: (length == 4).then(|| tokens[index + 2].clone()),
                    operator: tokens.at(index + length - 1),
                };
                (Piece::Repetition(repetition), length)
            }
            (_, Some(name)) if name.is("crate") => {
                (Piece::Token(Token { kind: TokenKind::DollarCrate, ..name.clone() }), 2)
            }
            (_, Some(name)) if is_pattern => (Piece::Binding { name: name.name(), specifier: tokens.at(index + 3) }, 4),
            (_, Some(name)) => (Piece::Variable { dollar: token.clone(), name: name.clone() }, 2),
            _ if token.kind == TokenKind::Group => (Piece::Group(token.clone(), pieces(token.inner(), is_pattern)), 1),
            _ => (Piece::Token(token.clone()), 1),
        };
        found.push(piece);
        index += length;
    }
    found
}

fn variables(pieces: &[Piece], visit: &mut dyn FnMut(&'static str)) {
    for piece in pieces {
        match piece {
            Piece::Token(_) | Piece::Binding { .. } => {}
            Piece::Variable { name, .. } => visit(name.name()),
            Piece::Group(_, pieces) | Piece::Repetition(Repetition { pieces, .. }) => variables(pieces, visit),
        }
    }
}

/// A variable's value in the innermost repetition that has it.
fn find<'a, 'b>(levels: &[&'b Captures<'a>], name: &str) -> Option<&'b Capture<'a>> {
    let mut captures = levels.iter().rev().flat_map(|level| level.iter());
    captures.find(|(piece, _)| piece.binds(name)).map(|(_, capture)| capture)
}

fn transcribe<'a, 'b>(
    template: &[Piece],
    levels: &mut Vec<&'b Captures<'a>>,
    site: TokenId,
    token_budget: &mut usize,
    output: &mut Vec<Token>,
) -> Option<()> {
    let own = |token: &Token| Token { site: Some(site), ..token.clone() };
    for piece in template {
        *token_budget = token_budget.checked_sub(1)?;
        match piece {
            Piece::Token(token) => output.push(own(token)),
            Piece::Group(open, pieces) => {
                let mut inner = Vec::new();
                transcribe(pieces, levels, site, token_budget, &mut inner)?;
                output.push(own(open).with_inner(inner));
            }
            Piece::Binding { .. } => unreachable!("only a matcher has bindings"),
            Piece::Variable { dollar, name } => match find(levels, name.name()) {
                // It belongs to a macro that this one defines.
                None => output.extend([own(dollar), own(name)]),
                Some(Capture::Many(_)) => return None,
                Some(&Capture::One(text, tokens)) => {
                    let mut size = 0;
                    tokens.walk(&mut |sequence| size += sequence.len());
                    *token_budget = token_budget.checked_sub(size)?;
                    match text {
                        "tt" | "ident" | "lifetime" => output.extend_from_slice(tokens),
                        _ => output
                            .push(Token { kind: TokenKind::Fragment, text, ..own(name) }.with_inner(tokens.to_vec())),
                    }
                }
            },
            Piece::Repetition(Repetition { pieces, separator, .. }) => {
                let mut lists: Vec<Vec<&'b Captures<'a>>> = Vec::new();
                variables(pieces, &mut |name| {
                    if let Some(Capture::Many(rounds)) = find(levels, name) {
                        lists.push(rounds.iter().collect());
                    }
                });
                for round in 0..lists.iter().map(Vec::len).min().unwrap_or(0) {
                    output.extend(separator.iter().filter(|_| round > 0).map(own));
                    levels.extend(lists.iter().map(|rounds| rounds[rounds.len() - 1 - round]));
                    transcribe(pieces, levels, site, token_budget, output)?;
                    levels.truncate(levels.len() - lists.len());
                }
            }
        }
    }
    Some(())
}
