//! Codeforces' ids and URLs.

const MAIN_SITE: &str = "https://codeforces.com";
const DOMAINS: [&str; 4] = ["codeforces.com", "codeforces.net", "codeforces.ml", "codeforc.es"];
/// Contests are numbered below this, and gyms from it on.
const FIRST_GYM: u32 = 100_000;

/// One problem, as reached through one part of the site. Every part of it is validated.
#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    /// The scheme and host, which may be a mirror's.
    site: String,
    section: Section,
    contest: u32,
    index: String,
}

#[derive(Clone, Debug, PartialEq)]
enum Section {
    /// A contest, a gym, or a contest in a group or a course: the path before the contest's number.
    Contest(String),
    Problemset,
    Acmsguru,
}

impl Link {
    /// Reads an id such as `1379F2`, `cf1379f2`, `1379/F2` or `sgu123`.
    pub fn from_id(id: &str) -> Option<Self> {
        let id = id.to_ascii_lowercase();
        if let Some(index) = id.strip_prefix("sgu") {
            index.parse::<u32>().ok()?;
            return Self::new(MAIN_SITE, Section::Acmsguru, "99999", index);
        }
        let id = id.strip_prefix("cf").unwrap_or(&id);
        let (contest, index) = id.split_at(id.find(|c: char| !c.is_ascii_digit())?);
        let folder = if contest.parse::<u32>().ok()? < FIRST_GYM { "contest" } else { "gym" };
        let index = index.strip_prefix(['/', '-']).unwrap_or(index);
        Self::new(MAIN_SITE, Section::Contest(folder.to_owned()), contest, index)
    }

    /// Reads a problem's URL. Some pages do not name their problem: a contest's complete problemset, and the
    /// `problem/0` that stands for its first. For those, the index comes from a `title` such as "B. Spreadsheets".
    pub fn from_url(url: &str, title: Option<&str>) -> Option<Self> {
        let (scheme, rest) = url.split_once("://").unwrap_or(("https", url));
        let (host, path) = rest.split(['?', '#']).next()?.split_once('/')?;
        let site = format!("{scheme}://{host}").to_ascii_lowercase();
        if !is_codeforces(&site) {
            return None;
        }
        let segments: Vec<&str> = path.split('/').filter(|segment| !segment.is_empty()).collect();
        let (section, contest, index) = match segments[..] {
            ["problemset", "problem", contest, index] => (Section::Problemset, contest, index),
            ["problemset", "gymProblem", contest, index] => (Section::Contest("gym".to_owned()), contest, index),
            ["problemsets", "acmsguru", "problem", contest, index] => (Section::Acmsguru, contest, index),
            [ref before @ .., contest, "problems"] | [ref before @ .., contest, "problem", "0"] => {
                (contest_section(before)?, contest, title?.split_once('.')?.0.trim())
            }
            [ref before @ .., contest, "problem", index] => (contest_section(before)?, contest, index),
            _ => return None,
        };
        Self::new(&site, section, contest, index)
    }

    /// The problem with this index in the contest whose page is `url`.
    pub fn from_contest_url(url: &str, index: &str) -> Option<Self> {
        let page = url.split(['?', '#']).next()?.trim_end_matches('/');
        Self::from_url(&format!("{}/problem/{index}", page.strip_suffix("/problems").unwrap_or(page)), None)
    }

    fn new(site: &str, section: Section, contest: &str, index: &str) -> Option<Self> {
        let contest = contest.parse().ok().filter(|&contest| contest > 0)?;
        let letters = index.trim_end_matches(|c: char| c.is_ascii_digit());
        let valid =
            (1..=4).contains(&index.len()) && letters.len() <= 2 && letters.chars().all(|c| c.is_ascii_alphabetic());
        valid.then(|| Self { site: site.to_owned(), section, contest, index: index.to_ascii_uppercase() })
    }

    /// Such as `1379F2`. A dash keeps an index that is a number apart from the contest's.
    pub fn id(&self) -> String {
        let Self { contest, index, .. } = self;
        match self.section {
            Section::Acmsguru => format!("SGU{index}"),
            _ if index.starts_with(|c: char| c.is_ascii_digit()) => format!("{contest}-{index}"),
            _ => format!("{contest}{index}"),
        }
    }

    /// Such as `F2`.
    pub fn index(&self) -> &str {
        &self.index
    }

    pub fn has_index(&self, index: &str) -> bool {
        self.index.eq_ignore_ascii_case(index)
    }

    pub fn is_in_contest_of(&self, other: &Self) -> bool {
        self.contest == other.contest
    }

    pub fn package_name(&self) -> String {
        let prefix = if self.section == Section::Acmsguru { "" } else { "cf" };
        format!("{prefix}{}", self.id().to_ascii_lowercase())
    }

    pub fn url(&self) -> String {
        let Self { site, contest, index, .. } = self;
        match &self.section {
            Section::Contest(before) => format!("{site}/{before}/{contest}/problem/{index}"),
            Section::Problemset => format!("{site}/problemset/problem/{contest}/{index}"),
            Section::Acmsguru => format!("{site}/problemsets/acmsguru/problem/{contest}/{index}"),
        }
    }

    pub fn submit_page(&self) -> String {
        let Self { site, contest, index, .. } = self;
        match &self.section {
            Section::Contest(before) => format!("{site}/{before}/{contest}/submit"),
            Section::Problemset => format!("{site}/problemset/submit/{contest}/{index}"),
            Section::Acmsguru => format!("{site}/problemsets/acmsguru/submit/{contest}/{index}"),
        }
    }

    /// The same problem, not on a mirror.
    pub fn on_main_site(&self) -> Self {
        Self { site: MAIN_SITE.to_owned(), ..self.clone() }
    }
}

/// Whether a URL is of any page of Codeforces or a mirror.
pub fn is_codeforces_url(url: &str) -> bool {
    let rest = url.split_once("://").map_or(url, |(_, rest)| rest);
    let host = rest.split(['/', '?', '#']).next().unwrap_or_default();
    is_codeforces(&format!("https://{}", host.to_ascii_lowercase()))
}

fn is_codeforces(site: &str) -> bool {
    let Some(host) = site.strip_prefix("https://").or_else(|| site.strip_prefix("http://")) else { return false };
    let is_under = |domain: &&str| host.strip_suffix(domain).is_some_and(|sub| sub.is_empty() || sub.ends_with('.'));
    host.chars().all(|c| c.is_ascii_alphanumeric() || c == '.' || c == '-') && DOMAINS.iter().any(is_under)
}

fn contest_section(before: &[&str]) -> Option<Section> {
    let known = matches!(before, ["contest" | "gym"] | ["group", _, "contest"] | ["edu", .., "practice", "contest"]);
    let plain = before.iter().all(|segment| segment.chars().all(|c| c.is_ascii_alphanumeric()));
    (known && plain).then(|| Section::Contest(before.join("/")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_link_gives_a_name_and_a_submit_page() {
        let course = "edu/course/2/lesson/4/1/practice/contest/273169";
        for (path, name, submit) in [
            ("contest/1379/problem/F2", "cf1379f2", "contest/1379/submit"),
            ("contest/1379/problem/f2/?locale=ru#x", "cf1379f2", "contest/1379/submit"),
            ("contest/921/problem/01", "cf921-01", "contest/921/submit"),
            ("problemset/problem/445/A?locale=en", "cf445a", "problemset/submit/445/A"),
            ("gym/101991/problem/E", "cf101991e", "gym/101991/submit"),
            ("problemset/gymProblem/101991/E", "cf101991e", "gym/101991/submit"),
            ("group/aBc9/contest/219856/problem/AA", "cf219856aa", "group/aBc9/contest/219856/submit"),
            ("problemsets/acmsguru/problem/99999/123", "sgu123", "problemsets/acmsguru/submit/99999/123"),
            (&format!("{course}/problem/A"), "cf273169a", &format!("{course}/submit")),
        ] {
            for site in ["https://codeforces.com", "https://m1.codeforces.com", "http://codeforc.es"] {
                let link = Link::from_url(&format!("{site}/{path}"), None).unwrap();
                assert_eq!((link.package_name(), link.submit_page()), (name.to_owned(), format!("{site}/{submit}")));
                assert_eq!(Link::from_url(&link.url(), None).as_ref(), Some(&link));
                assert_eq!(Link::from_id(name).unwrap().package_name(), name);
            }
        }
    }

    #[test]
    fn an_id_leads_to_its_contest_or_gym() {
        for id in ["1379F2", "cf1379f2", "CF1379F2", "1379/F2", "1379-f2"] {
            assert_eq!(Link::from_id(id).unwrap().url(), "https://codeforces.com/contest/1379/problem/F2");
        }
        assert_eq!(Link::from_id("101991e").unwrap().url(), "https://codeforces.com/gym/101991/problem/E");
    }

    #[test]
    fn the_title_names_the_problem_when_the_url_does_not() {
        for url in ["codeforces.com/contest/7/problems?locale=en", "codeforces.com/contest/7/problem/0"] {
            assert_eq!(Link::from_url(url, Some("A1. Dots. Lots")), Link::from_id("7A1"));
            assert_eq!(Link::from_url(url, None), None);
        }
    }

    #[test]
    fn anything_else_is_refused() {
        for id in ["", "1379", "A", "0A", "1A/..", "1é", "1А", "99999999999A", "2000hello", "sgu", "sgux", "1-"] {
            assert_eq!(Link::from_id(id), None, "{id}");
        }
        for url in [
            "https://codeforces.com/contest/1379",
            "https://codeforces.com/contest/1/problem/..",
            "https://codeforces.com/group/../contest/1/problem/A",
            "https://notcodeforces.com/contest/1/problem/A",
            "https://codeforces.com.example.org/contest/1/problem/A",
            "https://example.org\\.codeforces.com/contest/1/problem/A",
            "file://codeforces.com/contest/1/problem/A",
        ] {
            assert_eq!(Link::from_url(url, None), None, "{url}");
        }
    }
}
