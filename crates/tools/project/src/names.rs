//! Matching what the user typed to packages and programs.

use std::collections::BTreeSet;

use cfkit_judge::Error;

use crate::{Link, Manifest, Package, Page, Target, Workspace, index_in_name, page};

pub const HOW_TO_START: &str = "start one with `cfkit paste`, `cfkit listen` or `cfkit new ID`";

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

/// The id and the index by which a program may be named, in lower case. A second solution of a problem has neither.
pub fn short_names(package: &Package, target: &Target) -> Vec<String> {
    let is_main = package.main() == Some(target);
    let in_name = index_in_name(&target.name).or(index_in_name(&package.name).filter(|_| is_main));
    let is_own_problem = is_main || package.sets_apart(target) || in_name.is_some() || target.name.starts_with("cf");
    let mut names = Vec::from_iter(in_name.map(str::to_owned));
    // A name that disagrees with its `url` still names the problem.
    let by_name = page::by_name(package, target);
    if let Some(link) = by_name.as_ref().or(Page::of(package, target).link()).filter(|_| is_own_problem) {
        names.extend([link.id(), link.index().to_owned()]);
    }
    names.iter().map(|name| name.to_lowercase()).collect()
}

/// What was typed, as [`short_names`] would spell it.
pub fn as_short_name(typed: &str) -> String {
    Link::from_id(typed).map_or(typed.to_owned(), |link| link.id()).to_lowercase()
}

/// The names that a shell may offer for a problem.
pub fn completions(workspace: &Workspace) -> BTreeSet<String> {
    let members = workspace.readable_members().map(Vec::from_iter).unwrap_or_default();
    let mut all = BTreeSet::new();
    for package in workspace.problem_packages(members) {
        all.extend(package.targets.iter().flat_map(|target| short_names(&package, target)));
        all.insert(package.name);
    }
    all
}

/// The error for a name that matches nothing, with the nearest that there are.
pub fn unknown(typed: &str, problems: &[Package]) -> Error {
    let bare = |name: &str| name.to_lowercase().trim_start_matches("cf").to_owned();
    let mut names: Vec<&str> = problems.iter().map(|package| package.name.as_str()).collect();
    names.sort_by_cached_key(|name| strsim::damerau_levenshtein(&bare(typed), &bare(name)));
    names.truncate(3);
    let help = match names.is_empty() {
        true => HOW_TO_START.to_owned(),
        false => format!("similar names: {}; or {HOW_TO_START}", names.join(", ")),
    };
    Error::setup(format!("there is no problem `{typed}` in this workspace"), help)
}
