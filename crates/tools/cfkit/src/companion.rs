//! The JSON that the Competitive Companion extension sends, one body for each problem.

use cfkit_project::Link;
use serde::Deserialize;

use crate::statement::{Sample, Statement, clean_title, clean_url};

const MAX_SLUG_BYTES: usize = 32;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Task {
    name: String,
    /// "Judge - contest".
    group: Option<String>,
    url: Option<String>,
    interactive: Option<bool>,
    /// Null when the extension could not read it, as is the memory limit.
    time_limit: Option<f64>,
    memory_limit: Option<f64>,
    tests: Vec<Sample>,
    input: Option<Stream>,
    output: Option<Stream>,
    pub batch: Option<Batch>,
}

/// The problems that one click sends.
#[derive(Clone, Deserialize)]
pub struct Batch {
    pub id: String,
    pub size: usize,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stream {
    r#type: String,
    file_name: Option<String>,
}

impl Task {
    pub fn parse(body: &[u8]) -> serde_json::Result<Self> {
        serde_json::from_slice(body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(body))
    }

    pub fn into_statement(self) -> Statement {
        let title = clean_title(&self.name);
        let url = clean_url(self.url.as_deref().unwrap_or_default());
        let named = match Link::from_url(&url, Some(&title)) {
            Some(link) => Statement::from_link(&link),
            None => Statement {
                name: name_elsewhere(self.group.as_deref().unwrap_or_default(), &title, &url),
                url: Some(url).filter(|url| !url.is_empty()),
                ..Statement::default()
            },
        };

        let mut statement = Statement {
            title: Some(title).filter(|title| !title.is_empty()),
            interactive: self.interactive.unwrap_or(false),
            samples: self.tests,
            ..named
        };
        statement.run_twice = statement.shows_two_runs();
        statement.set_limits(self.time_limit, self.memory_limit);
        statement.set_files(self.input.as_ref().and_then(Stream::file), self.output.as_ref().and_then(Stream::file));
        statement.guess_checker();
        statement
    }
}

impl Stream {
    fn file(&self) -> Option<&str> {
        (!matches!(&*self.r#type, "stdin" | "stdout")).then(|| self.file_name.as_deref().unwrap_or_default())
    }
}

/// Names a problem of another judge after that judge and its title, or after the end of its address when the title has
/// too few Latin letters. The dash keeps the name apart from Rust's keywords, Cargo's folders and Windows' devices.
fn name_elsewhere(group: &str, title: &str, url: &str) -> String {
    let judge = slug(group.split(" - ").next().unwrap_or_default()).replace('-', "");
    let judge = if judge.starts_with(|c: char| c.is_ascii_lowercase()) { judge } else { format!("judge{judge}") };
    let url_end = url.rsplit(['/', '=']).find(|part| !part.is_empty()).unwrap_or_default();
    let (by_title, by_url) = (slug(title), slug(url_end));
    let problem = if by_title.len() >= 3 || by_url.is_empty() { by_title } else { by_url };
    format!("{judge}-{}", if problem.is_empty() { "problem" } else { &problem })
}

fn slug(text: &str) -> String {
    let words: Vec<&str> = text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let mut slug = words.join("-").to_ascii_lowercase();
    slug.truncate(MAX_SLUG_BYTES);
    slug.trim_end_matches('-').to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn another_judge_gives_a_readable_name() {
        for (group, title, url, name) in [
            ("CSES - CSES Problem Set", "Two Sets II", "https://cses.fi/problemset/task/1093", "cses-two-sets-ii"),
            (
                "AtCoder - ABC 1",
                "A - 積雪深差",
                "https://atcoder.jp/contests/abc001/tasks/abc001_1",
                "atcoder-abc001-1",
            ),
            ("Library Checker", "../../A + B", "", "librarychecker-a-b"),
            ("51Nod", "鱼", "https://example.org/p?id=1289", "judge51nod-1289"),
            ("", "", "", "judge-problem"),
            ("X", &"abc ".repeat(99), "", "x-abc-abc-abc-abc-abc-abc-abc-abc"),
        ] {
            assert_eq!(name_elsewhere(group, title, url), name);
        }
    }

    #[test]
    fn what_cannot_be_a_setting_is_left_out_with_a_warning() {
        let body = r#"{"name": "A", "tests": [], "timeLimit": null, "memoryLimit": -1,
            "input": {"type": "regex", "pattern": ".*"}, "output": {"type": "file", "fileName": "../out"}}"#;
        let statement = Task::parse(body.as_bytes()).unwrap().into_statement();
        assert_eq!((statement.time_limit_ms, statement.memory_limit_mb), (None, None));
        assert_eq!((statement.input_file, statement.output_file), (None, None));
        assert_eq!(statement.warnings.len(), 4);
    }
}
