//! Which page a program is the solution to.
//!
//! A package's `url` or name can speak for only one of its programs, and a wrong guess costs a submission.

use crate::link::{Link, is_codeforces_url};
use crate::{Package, Target};

#[derive(Clone, Debug, PartialEq)]
pub enum Page {
    Codeforces(Link),
    /// The settings or the package lead to this problem, but the program's name suggests another.
    InDoubt(Link),
    /// With its URL, unless that may be another program's.
    OtherJudge(Option<String>),
    /// With the `url` setting, if that is some other page of Codeforces.
    Unknown(Option<String>),
}

impl Page {
    pub fn of(package: &Package, target: &Target) -> Self {
        match (Self::by_settings(package, target), by_name(package, target)) {
            (Self::Codeforces(set), Some(named)) if set.id() != named.id() => Self::InDoubt(set),
            (page, _) => page,
        }
    }

    fn by_settings(package: &Package, target: &Target) -> Self {
        if let Some(url) = package.manifest.text(&[&target.settings_keys()[..], &["url"]].concat()) {
            return Self::at(url);
        }
        let index = index_in_name(&target.name);
        if let Some(link) = by_own_name(package, target) {
            return Self::Codeforces(link);
        }

        // A second solution of the package's problem has no samples or settings of its own.
        let is_second_solution = package.main().is_some() && !package.sets_apart(target) && index.is_none();
        let stands_for_package = package.main() == Some(target) || is_second_solution;
        let of_package = match package_url(package) {
            Some(url) => Self::at(url),
            None => Link::from_id(&package.name).map_or(Self::Unknown(None), Self::Codeforces),
        };
        let is_about = |link: &Link| match index {
            Some(index) if target.name != package.name => link.has_index(index),
            _ => stands_for_package,
        };
        match of_package {
            Self::Codeforces(link) if is_about(&link) => Self::Codeforces(link),
            Self::Codeforces(link) => Self::InDoubt(link),
            Self::OtherJudge(url) => Self::OtherJudge(url.filter(|_| stands_for_package)),
            unknown => unknown,
        }
    }

    pub fn link(&self) -> Option<&Link> {
        match self {
            Self::Codeforces(link) => Some(link),
            _ => None,
        }
    }

    fn at(url: &str) -> Self {
        let url = url.trim();
        match Link::from_url(url, None) {
            Some(link) => Self::Codeforces(link),
            None if is_codeforces_url(url) => Self::Unknown(Some(url.to_owned())),
            None => Self::OtherJudge(Some(url.to_owned())),
        }
    }
}

/// The problem that the program is named after, or else its package if it is the main program.
pub fn by_name(package: &Package, target: &Target) -> Option<Link> {
    let first_word = package.name.split(['-', '_']).next().unwrap_or_default();
    let of_package = Link::from_id(&package.name).or_else(|| Link::from_id(first_word));
    by_own_name(package, target).or(of_package.filter(|_| package.main() == Some(target)))
}

/// For a name such as `cf1900b`, or `b` in a contest's package.
fn by_own_name(package: &Package, target: &Target) -> Option<Link> {
    let is_named_by_id = target.name != package.name && target.name.starts_with("cf");
    let by_id = Link::from_id(&target.name).filter(|_| is_named_by_id);
    by_id.or_else(|| in_contest(package, index_in_name(&target.name)?))
}

/// The problem with this index, if the package's `url` is a whole contest's page, or its name is such as `cf1900`.
pub fn in_contest(package: &Package, index: &str) -> Option<Link> {
    match package_url(package) {
        Some(url) => Link::from_contest_url(url.trim(), index),
        None => Link::from_id(&format!("{}-{index}", package.name.strip_prefix("cf")?.parse::<u32>().ok()?)),
    }
}

/// The index that a name such as `c2`, `problem_c2` or `abc300-c2` ends with.
pub fn index_in_name(name: &str) -> Option<&str> {
    let last_word = name.rsplit(['-', '_']).next()?;
    let digits = last_word.strip_prefix(|letter: char| letter.is_ascii_alphabetic())?;
    (digits.len() <= 2 && digits.bytes().all(|byte| byte.is_ascii_digit())).then_some(last_word)
}

fn package_url(package: &Package) -> Option<&str> {
    package.manifest.text(&["package", "metadata", "cfkit", "url"])
}
