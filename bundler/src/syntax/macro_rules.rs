//! Expands `macro_rules!` macros, to learn what a call defines and uses. The bundle holds the call, not the expansion.

use super::{Id, Kind, Token, Tokens, fragment};
use std::cell::OnceCell;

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

enum Capture<'a> {
    One(&'static str, &'a [Token]),
    Many(Vec<Captures<'a>>),
}

/// A repetition is listed once under each variable in it, by its index in `values`.
#[derive(Default)]
struct Captures<'a> {
    names: Vec<(&'static str, usize)>,
    values: Vec<Capture<'a>>,
}

impl Captures<'_> {
    fn count(&self) -> usize {
        let count = |value: &Capture<'_>| match value {
            Capture::One(..) => 1,
            Capture::Many(rounds) => rounds.iter().map(Captures::count).sum(),
        };
        self.values.iter().map(count).sum()
    }
}

impl Macro {
    pub fn parse(rules: &[Token], edition: u16) -> Macro {
        let has = |group: &Token, texts: &[&str]| {
            let mut found = false;
            group.inner().walk(&mut |tokens| found |= tokens.iter().any(|token| texts.contains(&token.text)));
            found
        };
        let arm = |tokens: &[Token]| match tokens {
            [matcher, arrow, body, ..] if arrow.is("=>") => Some(Arm {
                closes_type: has(matcher, &["ty", "path"]) && has(matcher, &[">"]),
                pattern: pieces(matcher.inner(), true),
                template: pieces(body.inner(), false),
                matcher: matcher.clone(),
                body: body.clone(),
                last: tokens.last()?.id,
            }),
            _ => None,
        };
        Macro { arms: rules.chunks(4).filter_map(arm).collect(), edition }
    }

    /// The first arm that would take `arguments` in `edition`, and how many captures it would make.
    pub fn choice(&self, arguments: &[Token], edition: u16) -> Option<(usize, usize)> {
        self.select(arguments, &OnceCell::new(), edition).map(|(index, captures)| (index, captures.count()))
    }

    /// `spare` holds the arguments with each `>>` split, for an arm such as `<$t:ty>` whose type may end in `>`.
    fn select<'a>(
        &self,
        arguments: &'a [Token],
        spare: &'a OnceCell<Vec<Token>>,
        edition: u16,
    ) -> Option<(usize, Captures<'a>)> {
        let attempt = |arm: &Arm, input: &'a [Token]| {
            let mut captures = Captures::default();
            Matcher { edition }.sequence(&arm.pattern, input, true, &mut captures).map(|_| captures)
        };
        let retry = |arm: &Arm| arm.closes_type.then(|| attempt(arm, spare.get_or_init(|| split_angles(arguments))))?;
        self.arms
            .iter()
            .enumerate()
            .find_map(|(index, arm)| Some((index, attempt(arm, arguments).or_else(|| retry(arm))?)))
    }

    /// The first arm that takes `arguments`, and its output, whose own tokens get `site`. Each token costs `fuel`.
    pub fn expand(&self, arguments: &[Token], site: Id, fuel: &mut usize) -> Option<(usize, Vec<Token>)> {
        let spare = OnceCell::new();
        let (index, captures) = self.select(arguments, &spare, self.edition)?;
        let mut output = Vec::new();
        transcribe(&self.arms[index].template, &mut vec![&captures], site, fuel, &mut output)?;
        Some((index, output))
    }
}

struct Matcher {
    edition: u16,
}

impl Matcher {
    /// Matches `pattern` against the start of `input`, or all of it if `whole`, and returns what is left.
    fn sequence<'a>(
        &self,
        pattern: &[Piece],
        mut input: &'a [Token],
        whole: bool,
        captures: &mut Captures<'a>,
    ) -> Option<&'a [Token]> {
        for (index, piece) in pattern.iter().enumerate() {
            let length = match piece {
                Piece::Token(token) => input.first().filter(|first| first.is(token.text)).map(|_| 1)?,
                Piece::Group(open, inner) => {
                    let group = input.first().filter(|first| first.is(open.text))?;
                    self.sequence(inner, group.inner(), true, captures).map(|_| 1)?
                }
                Piece::Variable(_, name, specifier) => {
                    let length = fragment::length(specifier, input, self.edition)?;
                    captures.names.push((name.name(), captures.values.len()));
                    captures.values.push(Capture::One(specifier, &input[..length]));
                    length
                }
                Piece::Repeat { pieces, separator, operator } => {
                    let (mut rounds, mut rests) = (Vec::new(), vec![input]);
                    while rounds.is_empty() || *operator != "?" {
                        let start = match separator {
                            Some(token) if !rounds.is_empty() && input.at(0) != token.text => break,
                            Some(_) if !rounds.is_empty() => &input[1..],
                            _ => input,
                        };
                        let mut round = Captures::default();
                        match self.sequence(pieces, start, false, &mut round) {
                            Some(rest) if rest.len() < input.len() => input = rest,
                            _ => break,
                        }
                        rounds.push(round);
                        rests.push(input);
                    }
                    // The longest run after which the rest of the pattern matches.
                    let (names, values) = (captures.names.len(), captures.values.len());
                    let (count, rest) =
                        (usize::from(*operator == "+")..rests.len()).rev().take(4).find_map(|count| {
                            captures.names.truncate(names);
                            captures.values.truncate(values);
                            Some((count, self.sequence(&pattern[index + 1..], rests[count], whole, captures)?))
                        })?;
                    rounds.truncate(count);
                    variables(pieces, &mut |name| captures.names.push((name, captures.values.len())));
                    captures.values.push(Capture::Many(rounds));
                    return Some(rest);
                }
            };
            input = &input[length..];
        }
        (!whole || input.is_empty()).then_some(input)
    }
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
                (
                    Piece::Repeat { pieces, separator: (length == 4).then(|| tokens[index + 2].clone()), operator },
                    length,
                )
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
    levels.iter().rev().find_map(|level| Some(&level.values[level.names.iter().find(|(own, _)| *own == name)?.1]))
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
                Some(Capture::One(specifier, tokens)) => {
                    let mut size = 0;
                    tokens.walk(&mut |sequence| size += sequence.len());
                    *fuel = fuel.checked_sub(size)?;
                    match *specifier {
                        "tt" | "ident" | "lifetime" => output.extend_from_slice(tokens),
                        text => {
                            output.push(Token { kind: Kind::Fragment, text, ..own(name) }.with_inner(tokens.to_vec()))
                        }
                    }
                }
            },
            Piece::Repeat { pieces, separator, .. } => {
                let mut lists: Vec<&'b Vec<Captures<'a>>> = Vec::new();
                variables(pieces, &mut |name| {
                    if let Some(Capture::Many(rounds)) = find(levels, name) {
                        lists.push(rounds);
                    }
                });
                for round in 0..lists.iter().map(|rounds| rounds.len()).min().unwrap_or(0) {
                    output.extend(separator.iter().filter(|_| round > 0).map(own));
                    levels.extend(lists.iter().map(|rounds| &rounds[round]));
                    transcribe(pieces, levels, site, fuel, output)?;
                    levels.truncate(levels.len() - lists.len());
                }
            }
        }
    }
    Some(())
}
