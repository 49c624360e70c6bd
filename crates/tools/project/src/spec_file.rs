//! A problem's spec, as its file has it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use cfkit_judge::{Error, Result, shown};
use cfkit_spec::{Refusal, Spec};

use crate::{Problem, files};

/// In any letter case, the usual one first. Notepad adds `.txt`, and Explorer hides it.
const NAMES: [&str; 3] = ["spec.txt", "spec.txt.txt", "spec"];
/// Begins a line that names something that the spec may lack.
const CHECK: &str = "// check:";

#[derive(Clone)]
pub struct SpecFile {
    pub spec: Arc<Spec>,
    pub text: String,
    /// What messages call it.
    pub name: String,
    /// Whether it is a guess that nobody has edited, and so has no real limits.
    pub is_guess: bool,
}

impl SpecFile {
    /// Each file beside the samples or the brute force that is named as a spec. The first is the one in use.
    pub(crate) fn candidates(problem: &Problem) -> Vec<PathBuf> {
        let mut folders = vec![&problem.samples_dir, &problem.folder];
        folders.dedup();
        let mut found = Vec::new();
        for paths in folders.into_iter().map(|folder| files::list(folder)) {
            for name in NAMES {
                let is_named = |path: &&PathBuf| files::name_of(path).eq_ignore_ascii_case(name) && !path.is_dir();
                found.extend(paths.iter().filter(is_named).cloned());
            }
        }
        found
    }

    /// Where the problem's spec is, or else where it belongs.
    pub fn path(problem: &Problem) -> PathBuf {
        Self::candidates(problem).into_iter().next().unwrap_or_else(|| problem.samples_dir.join(NAMES[0]))
    }

    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(String::from_utf8_lossy(&files::read_tidy(path)?).into_owned(), shown(path))
    }

    /// The guess with these lines, under the heading that marks it.
    pub fn of_guess(lines: &str) -> Result<Self> {
        Self::parse(format!("{}\n{lines}", heading_of_guess(lines)), "the guessed spec".to_owned())
    }

    pub fn parse(text: String, name: String) -> Result<Self> {
        let spec = Spec::parse(&text).map_err(|error| Error::setup(format!("{name}, {error}"), error.help))?;
        let is_guess = text.split_once('\n').is_some_and(|(heading, lines)| heading == heading_of_guess(lines));
        Ok(Self { spec: Arc::new(spec), text, name, is_guess })
    }

    /// The text, without the heading of a guess.
    pub fn lines(&self) -> impl Iterator<Item = &str> {
        self.text.lines().skip(self.is_guess.into())
    }

    /// Why an input that follows it may still be invalid. With no reason, the spec is trusted.
    pub fn why_unconfirmed(&self) -> Option<String> {
        if self.is_guess {
            return Some("the spec is a guess".to_owned());
        }
        let has_check = self.lines().any(|line| line.trim_start().starts_with(CHECK));
        has_check.then(|| format!("{} has a `{CHECK}` line", self.name))
    }

    /// Its text with one more line, which makes it unconfirmed.
    pub(crate) fn with_check(&self, what: &str) -> String {
        format!("{}{CHECK} {what}\n", self.text)
    }

    pub fn refused(&self, refusal: &Refusal) -> Error {
        Error::setup(format!("{}, {refusal}", self.name), refusal.help())
    }
}

/// The mark stops fitting once the lines are edited, so the user need not remember to delete the heading.
fn heading_of_guess(lines: &str) -> String {
    let mark = files::digest(lines.split_whitespace().collect::<String>());
    format!("// Guessed from the samples (#{}). Put in the limits of the statement.", &mark[..6])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stored_guess_is_a_guess_until_it_is_edited() {
        let stored = "// Guessed from the samples (#1d6229). Put in the limits of the statement.\nn:1..8 k:1..min(2*n,8)\na[n]:k..5\n";
        let is_guess = |text: &str| SpecFile::parse(text.to_owned(), String::new()).unwrap().is_guess;
        assert!(is_guess(stored) && is_guess(&stored.replace(" k", "   k")));
        assert!(!is_guess(&stored.replace("n:1", "n:0")));
    }
}
