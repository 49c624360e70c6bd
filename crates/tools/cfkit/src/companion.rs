//! The JSON that the Competitive Companion extension sends, one body for each problem.

use serde::Deserialize;

use crate::codeforces::Link;
use crate::statement::{Sample, Statement, clean_title, clean_url};

const MAX_TIME_LIMIT_MS: f64 = 3_600_000.0;
const MAX_MEMORY_LIMIT_MB: f64 = 1_048_576.0;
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

        let mut warnings = Vec::new();
        let mut limit = |value: Option<f64>, most: f64, key: &str| {
            let usable = value.filter(|value| (1.0..=most).contains(value));
            if usable.is_none() {
                warnings.push(format!("the page gave no usable `{key}`; set it in Cargo.toml"));
            }
            usable.map(|value| value as u32)
        };
        let time_limit_ms = limit(self.time_limit, MAX_TIME_LIMIT_MS, "time-limit-ms");
        let memory_limit_mb = limit(self.memory_limit, MAX_MEMORY_LIMIT_MB, "memory-limit-mb");

        let interactive = self.interactive.unwrap_or(false);
        let mut file = |stream: Option<Stream>, key: &str| {
            let stream = stream.filter(|stream| !interactive && !matches!(&*stream.r#type, "stdin" | "stdout"))?;
            let name = stream.file_name.map(|name| name.trim().to_owned()).filter(|name| is_plain_file_name(name));
            if name.is_none() {
                warnings.push(format!(
                    "the page gave no plain file name for `{key}`; set it in Cargo.toml if it needs one"
                ));
            }
            name
        };
        let (input_file, output_file) = (file(self.input, "input-file"), file(self.output, "output-file"));

        Statement {
            title: Some(title).filter(|title| !title.is_empty()),
            time_limit_ms,
            memory_limit_mb,
            interactive,
            input_file,
            output_file,
            samples: self.tests,
            warnings,
            ..named
        }
    }
}

fn is_plain_file_name(name: &str) -> bool {
    name.starts_with(char::is_alphanumeric)
        && name.len() <= 100
        && name.chars().all(|c| c.is_alphanumeric() || "._-+ ".contains(c))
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
