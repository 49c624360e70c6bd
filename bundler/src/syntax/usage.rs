//! Whether a use of a member's name can mean a given member.

use super::item::generics;
use super::{Token, Tokens, split_commas};

/// How a member's name is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Usage {
    /// `X::name` can mean any member.
    Path,
    /// `x.name(…)` can only mean a method, with at least and at most so many arguments. rustc picks a method by its
    /// name alone, but had it picked one that takes another number, the crate would not compile.
    Method { least: usize, most: usize },
}

impl Usage {
    const ANY_METHOD: Usage = Usage::Method { least: 0, most: usize::MAX };

    /// The method call whose name `rest` follows, if it is one.
    pub fn of_call(rest: &[Token]) -> Option<Usage> {
        match rest.at(0) {
            "(" => Some(Usage::with_arguments(rest[0].inner())),
            "::" => Some(Usage::ANY_METHOD),
            _ => None,
        }
    }

    /// A comma after `|` or `<` may be a closure's or a type's, and a cfg may remove any argument.
    fn with_arguments(arguments: &[Token]) -> Usage {
        if arguments.iter().any(|token| token.is("#")) {
            return Usage::ANY_METHOD;
        }
        let count = |tokens: &[Token]| tokens.split_inclusive(|token| token.is(",")).count();
        let certain = match arguments.iter().position(|token| token.is("|") || token.angles() > 0) {
            Some(opener) => &arguments[..=opener],
            None => arguments,
        };
        Usage::Method { least: count(certain), most: count(arguments) }
    }

    /// Whether this may mean the item `member`. A signature that cannot be read may be meant.
    pub fn may_mean(self, member: &[Token]) -> bool {
        let Usage::Method { least, most } = self else { return true };
        let Some(keyword) = member.iter().position(|token| token.is("fn")) else { return false };
        let (_, after_generics) = generics(member.get(keyword + 2..).unwrap_or_default());
        let Some(list) = after_generics.first().filter(|list| list.is("(")) else { return true };
        let parameters = list.inner();
        let has_cfg = parameters.iter().any(|token| token.is("#"));
        let is_balanced = parameters.iter().map(Token::angles).sum::<i32>() == 0;
        let count = split_commas(parameters).len().saturating_sub(1);
        let takes_as_many = has_cfg || !is_balanced || (least..=most).contains(&count);
        parameters.iter().any(|token| token.is("self")) && takes_as_many
    }
}
