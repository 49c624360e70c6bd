//! What we know of a problem before it has a crate.

use cfkit_project::Link;

const MAX_TIME_LIMIT_MS: f64 = 3_600_000.0;
const MAX_MEMORY_LIMIT_MB: f64 = 1_048_576.0;
/// Pages name the standard streams in many ways, and each way has one of these.
const WORDS_FOR_STREAMS: [&str; 7] = ["standard", "stdin", "stdout", "console", "keyboard", "screen", "стандарт"];

/// Its text comes from a web page. The title and the address are cleaned when it is made, and so are safe to print.
#[derive(Debug, Default, PartialEq)]
pub struct Statement {
    /// A package name, and so a folder name: lower-case ASCII letters, digits and dashes.
    pub name: String,
    /// Whether `name` belongs to this problem alone, as a Codeforces id does.
    pub name_is_unique: bool,
    pub title: Option<String>,
    pub url: Option<String>,
    pub time_limit_ms: Option<u32>,
    pub memory_limit_mb: Option<u32>,
    pub interactive: bool,
    pub run_twice: bool,
    /// The setting of that name.
    pub checker: Option<String>,
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    pub samples: Vec<Sample>,
    /// What the user should know of the settings, if they are new.
    pub notes: Vec<String>,
    /// What the page said that we could not use.
    pub warnings: Vec<String>,
}

#[derive(Debug, PartialEq, serde::Deserialize)]
pub struct Sample {
    pub input: String,
    pub output: String,
}

impl Statement {
    pub fn from_link(link: &Link) -> Self {
        Self { name: link.package_name(), name_is_unique: true, url: Some(link.url()), ..Self::default() }
    }

    pub fn set_limits(&mut self, time_ms: Option<f64>, memory_mb: Option<f64>) {
        let mut limit = |value: Option<f64>, most: f64, key: &str| {
            let usable = value.filter(|value| (1.0..=most).contains(value));
            if usable.is_none() {
                self.warnings.push(format!("the page gave no usable `{key}`; set it in Cargo.toml"));
            }
            usable.map(|value| value as u32)
        };
        self.time_limit_ms = limit(time_ms, MAX_TIME_LIMIT_MS, "time-limit-ms");
        self.memory_limit_mb = limit(memory_mb, MAX_MEMORY_LIMIT_MB, "memory-limit-mb");
    }

    /// Takes what the page says in place of each standard stream.
    pub fn set_files(&mut self, input: Option<&str>, output: Option<&str>) {
        let mut file = |said: Option<&str>, key: &str| {
            let name = said.map(str::trim).filter(|name| !self.interactive && !means_a_stream(name))?;
            if !is_plain_file_name(name) {
                self.warnings.push(format!(
                    "the page gave no plain file name for `{key}`; set it in Cargo.toml if it needs one"
                ));
                return None;
            }
            Some(name.to_owned())
        };
        (self.input_file, self.output_file) = (file(input, "input-file"), file(output, "output-file"));
    }

    /// For a page whose text is unknown.
    pub fn guess_checker(&mut self) {
        if self.is_yes_no() {
            self.checker = Some("yes-no".to_owned());
            self.notes.push(
                "the samples say YES or NO, so `checker = \"yes-no\"` accepts them in any letter case".to_owned(),
            );
        }
        self.hint_at_tolerance();
    }

    pub fn hint_at_tolerance(&mut self) {
        if self.has_decimals() {
            let command = format!("cfkit add checker {} --float 1e-6", self.name);
            self.notes.push(format!("the answers have decimals; if an error is allowed, run `{command}`"));
        }
    }

    /// Whether the samples are those of a first and a second run.
    pub fn shows_two_runs(&self) -> bool {
        let has_run = |word| self.samples.iter().any(|sample| sample.input.lines().next().map(str::trim) == Some(word));
        has_run("first") && has_run("second")
    }

    /// Whether every sample's answer begins with a line that says yes or no.
    fn is_yes_no(&self) -> bool {
        let says_yes_or_no = |sample: &Sample| {
            let first_line = sample.output.trim_start().lines().next().unwrap_or_default().trim();
            first_line.eq_ignore_ascii_case("yes") || first_line.eq_ignore_ascii_case("no")
        };
        !self.interactive && !self.samples.is_empty() && self.samples.iter().all(says_yes_or_no)
    }

    /// Whether some answer has a number such as `0.5`.
    fn has_decimals(&self) -> bool {
        let mut tokens = self.samples.iter().flat_map(|sample| sample.output.split_whitespace());
        !self.interactive && tokens.any(|token| token.trim_matches('.').contains('.') && token.parse::<f64>().is_ok())
    }
}

fn means_a_stream(name: &str) -> bool {
    !name.contains('.') && WORDS_FOR_STREAMS.iter().any(|word| name.to_lowercase().contains(word))
}

/// With a space or no ending, it is more likely words in some language than a file.
fn is_plain_file_name(name: &str) -> bool {
    name.starts_with(char::is_alphanumeric)
        && name.len() <= 100
        && name.contains('.')
        && name.chars().all(|c| c.is_alphanumeric() || "._-+".contains(c))
}

/// A title as one short line, without the characters that steer a terminal or reorder text.
pub fn clean_title(title: &str) -> String {
    let steers = |c: char| {
        c.is_control() || matches!(c, '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    let words: Vec<&str> =
        title.split(|c: char| c.is_whitespace() || steers(c)).filter(|word| !word.is_empty()).collect();
    words.join(" ").chars().take(200).collect()
}

/// An address with everything percent-encoded that could end a comment or a string.
pub fn clean_url(url: &str) -> String {
    let encode = |byte: u8| match byte.is_ascii_alphanumeric() || b"-._~:/?#@!&+,;=%".contains(&byte) {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    url.trim().bytes().take(2000).map(encode).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn answers(outputs: &[&str]) -> Statement {
        let samples =
            outputs.iter().map(|&output| Sample { input: String::new(), output: output.to_owned() }).collect();
        Statement { samples, ..Statement::default() }
    }

    #[test]
    fn yes_no_is_picked_only_when_every_sample_shows_it() {
        assert!(answers(&["YES\nNO\n", "no \r\n"]).is_yes_no());
        assert!(answers(&["Yes\n1 2 3\n", "No\n"]).is_yes_no());
        for outputs in [&[][..], &[""], &["YES\n", "3\n"], &["no way\n"], &["yesterday\n"]] {
            assert!(!answers(outputs).is_yes_no(), "{outputs:?}");
        }
    }

    #[test]
    fn decimals_are_numbers_with_a_fraction() {
        assert!(answers(&["1\n", "2 -0.50\n"]).has_decimals());
        assert!(!answers(&["1 .t.r 1.2.3 nan 5. ...\n"]).has_decimals());
    }

    #[test]
    fn cleaning_leaves_one_harmless_line() {
        assert_eq!(clean_title(" Ёж\r\n\u{1b}[2J\u{202e}b\u{2028}c "), "Ёж [2J b c");
        assert_eq!(clean_url("https://a.example/*/\"\n?b=é"), "https://a.example/%2A/%22%0A?b=%C3%A9");
    }
}
