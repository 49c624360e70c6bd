//! Matching what the user typed to package names.

use super::{Manifest, Package};
use crate::error::Error;

pub const HOW_TO_START: &str = "start one with `cfkit new ID` or `cfkit listen`";

/// How well `typed` names a package, lowest best: exactly, in another case, or as a Codeforces id.
pub fn rank(typed: &str, name: &str) -> Option<usize> {
    let (lower_typed, lower_name) = (typed.to_lowercase(), name.to_lowercase());
    [typed == name, lower_typed == lower_name, lower_name.strip_prefix("cf") == Some(&lower_typed)]
        .iter()
        .position(|&it| it)
}

pub fn best<'a>(typed: &str, members: &'a [Manifest]) -> Option<&'a Manifest> {
    let ranked = members.iter().filter_map(|member| Some((rank(typed, member.name()?)?, member)));
    ranked.min_by_key(|&(rank, _)| rank).map(|(_, member)| member)
}

/// The error for a name that matches nothing, with the nearest that there are.
pub fn unknown(typed: &str, problems: &[Package]) -> Error {
    let bare = |name: &str| name.to_lowercase().trim_start_matches("cf").to_owned();
    let mut names: Vec<&str> = problems.iter().map(|package| package.name.as_str()).collect();
    names.sort_by_cached_key(|name| strsim::damerau_levenshtein(&bare(typed), &bare(name)));
    names.truncate(3);
    let help = match names.is_empty() {
        true => HOW_TO_START.to_owned(),
        false => format!("the nearest: {}; or {HOW_TO_START}", names.join(", ")),
    };
    Error::setup(format!("there is no problem `{typed}` in this workspace"), help)
}
