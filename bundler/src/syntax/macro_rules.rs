//! Expands `macro_rules!` macros, to learn what a call defines and uses. The bundle holds the call, not the expansion.

use super::{Id, Kind, Token, Tokens, fragment};
use std::cell::OnceCell;
use std::rc::Rc;

pub struct Macro {
    pub arms: Vec<Arm>,
    pub edition: u16,
}

pub struct Arm {
    pub matcher: Token,
    pub body: Token,
    /// The arm's last token: its `;`, or else its body.
    pub last: Id,
    /// Whether the matcher has both a type and a `>`.
    closes_type: bool,
    pattern: Vec<Piece>,
    template: Vec<Piece>,
}

enum Piece {
    Token(Token),
    Group(Token, Vec<Piece>),
    /// `$`, the name, and in a pattern the specifier.
    Variable(Token, Token, &'static str),
    Repeat {
        pieces: Vec<Piece>,
        separator: Option<Token>,
        operator: &'static str,
    },
}

impl Piece {
    fn has(&self, name: &str) -> bool {
        match self {
            Piece::Token(_) => false,
            Piece::Variable(_, own, _) => own.name() == name,
            Piece::Group(_, pieces) | Piece::Repeat { pieces, .. } => pieces.iter().any(|piece| piece.has(name)),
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

impl Macro {
    pub fn parse(rules: &[Token], edition: u16) -> Macro {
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
        Macro { arms: rules.chunks(4).filter_map(arm).collect(), edition }
    }

    /// The first arm that would take `arguments` in `edition`, and how many captures it would make.
    pub fn choice(&self, arguments: &[Token], edition: u16) -> Option<(usize, usize)> {
        self.select(arguments, &OnceCell::new(), edition).map(|(index, captures)| (index, count(&captures)))
    }

    /// The first arm that takes `arguments`, and its output, whose own tokens get `site`. Each token costs `fuel`.
    pub fn expand(&self, arguments: &[Token], site: Id, fuel: &mut usize) -> Option<(usize, Vec<Token>)> {
        let (spare, mut output) = (OnceCell::new(), Vec::new());
        let (index, captures) = self.select(arguments, &spare, self.edition)?;
        transcribe(&self.arms[index].template, &mut vec![&captures], site, fuel, &mut output)?;
        Some((index, output))
    }

    /// `spare` holds the arguments with each `>>` split, for an arm such as `<$t:ty>` whose type may end in `>`.
    fn select<'a>(
        &'a self,
        arguments: &'a [Token],
        spare: &'a OnceCell<Vec<Token>>,
        edition: u16,
    ) -> Option<(usize, Captures<'a>)> {
        let attempt = |arm: &'a Arm, input: &'a [Token]| match_all(&arm.pattern, (input, List::EMPTY), edition);
        let retry =
            |arm: &'a Arm| arm.closes_type.then(|| attempt(arm, spare.get_or_init(|| split_angles(arguments))))?;
        let mut arms = self.arms.iter().enumerate();
        arms.find_map(|(index, arm)| Some((index, attempt(arm, arguments).or_else(|| retry(arm))?)))
    }
}

fn match_all<'a>(pattern: &'a [Piece], state: State<'a>, edition: u16) -> Option<Captures<'a>> {
    match_start(pattern, state, edition).into_iter().find(|(rest, _)| rest.is_empty()).map(|(_, captures)| captures)
}

/// Every way in which `pattern` can match the start of the input. As in rustc, they advance side by side.
fn match_start<'a>(pattern: &'a [Piece], state: State<'a>, edition: u16) -> Vec<State<'a>> {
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
                Piece::Variable(_, _, specifier) => {
                    if let Some((taken, rest)) = fragment::length(specifier, input, edition).map(|n| input.split_at(n))
                    {
                        states.push((rest, captures.with((piece, Capture::One(specifier, taken)))));
                    }
                }
                Piece::Repeat { pieces, separator, operator } => {
                    let (mut runs, mut is_first) = (vec![(input, List::EMPTY)], true);
                    while !runs.is_empty() {
                        for (rest, rounds) in std::mem::take(&mut runs) {
                            let start = match separator {
                                _ if !is_first && *operator == "?" => None,
                                Some(token) if !is_first => (rest.at(0) == token.text).then(|| &rest[1..]),
                                _ => Some(rest),
                            };
                            let next = start.map(|start| match_start(pieces, (start, List::EMPTY), edition));
                            let longer = next.into_iter().flatten().filter(|(left, _)| left.len() < rest.len());
                            runs.extend(longer.map(|(left, round)| (left, rounds.with(round))));
                            if !is_first || *operator != "+" {
                                states.push((rest, captures.with((piece, Capture::Many(rounds)))));
                            }
                        }
                        is_first = false;
                        keep_distinct(&mut runs);
                    }
                }
            }
        }
        keep_distinct(&mut states);
    }
    states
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
        Kind::Group => vec![token.with_inner(split_angles(token.inner()))],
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
    let (mut found, mut index) = (Vec::new(), 0);
    while let Some(token) = tokens.get(index) {
        let name = tokens.get(index + 1).filter(|name| token.is("$") && name.kind == Kind::Ident);
        let (piece, length) = match (repetition(tokens, index), name) {
            (Some(length), _) => {
                let (pieces, operator) = (pieces(tokens[index + 1].inner(), is_pattern), tokens.at(index + length - 1));
                let separator = (length == 4).then(|| tokens[index + 2].clone());
                (Piece::Repeat { pieces, separator, operator }, length)
            }
            (_, Some(name)) if name.is("crate") => (Piece::Token(Token { kind: Kind::DollarCrate, ..name.clone() }), 2),
            (_, Some(name)) if is_pattern => (Piece::Variable(token.clone(), name.clone(), tokens.at(index + 3)), 4),
            (_, Some(name)) => (Piece::Variable(token.clone(), name.clone(), ""), 2),
            _ if token.kind == Kind::Group => (Piece::Group(token.clone(), pieces(token.inner(), is_pattern)), 1),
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
            Piece::Token(_) => {}
            Piece::Variable(_, name, _) => visit(name.name()),
            Piece::Group(_, pieces) | Piece::Repeat { pieces, .. } => variables(pieces, visit),
        }
    }
}

/// A variable's value in the innermost repetition that has it.
fn find<'a, 'b>(levels: &[&'b Captures<'a>], name: &str) -> Option<&'b Capture<'a>> {
    levels.iter().rev().flat_map(|level| level.iter()).find(|(piece, _)| piece.has(name)).map(|(_, capture)| capture)
}

fn transcribe<'a, 'b>(
    template: &[Piece],
    levels: &mut Vec<&'b Captures<'a>>,
    site: Id,
    fuel: &mut usize,
    output: &mut Vec<Token>,
) -> Option<()> {
    let own = |token: &Token| Token { site, ..token.clone() };
    for piece in template {
        *fuel = fuel.checked_sub(1)?;
        match piece {
            Piece::Token(token) => output.push(own(token)),
            Piece::Group(open, pieces) => {
                let mut inner = Vec::new();
                transcribe(pieces, levels, site, fuel, &mut inner)?;
                output.push(own(open).with_inner(inner));
            }
            Piece::Variable(dollar, name, _) => match find(levels, name.name()) {
                // It belongs to a macro that this one defines.
                None => output.extend([own(dollar), own(name)]),
                Some(Capture::Many(_)) => return None,
                Some(&Capture::One(text, tokens)) => {
                    let mut size = 0;
                    tokens.walk(&mut |sequence| size += sequence.len());
                    *fuel = fuel.checked_sub(size)?;
                    match text {
                        "tt" | "ident" | "lifetime" => output.extend_from_slice(tokens),
                        _ => output.push(Token { kind: Kind::Fragment, text, ..own(name) }.with_inner(tokens.to_vec())),
                    }
                }
            },
            Piece::Repeat { pieces, separator, .. } => {
                let mut lists: Vec<Vec<&'b Captures<'a>>> = Vec::new();
                variables(pieces, &mut |name| {
                    if let Some(Capture::Many(rounds)) = find(levels, name) {
                        lists.push(rounds.iter().collect());
                    }
                });
                for round in 0..lists.iter().map(Vec::len).min().unwrap_or(0) {
                    output.extend(separator.iter().filter(|_| round > 0).map(own));
                    levels.extend(lists.iter().map(|rounds| rounds[rounds.len() - 1 - round]));
                    transcribe(pieces, levels, site, fuel, output)?;
                    levels.truncate(levels.len() - lists.len());
                }
            }
        }
    }
    Some(())
}
