//! Which files of a samples folder are inputs and answers, however people spell their names.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// In any letter case, the usual one first. Notepad adds `.txt`, and Explorer hides it.
const INPUT_ENDINGS: [&str; 2] = [".in", ".in.txt"];
const ANSWER_ENDINGS: [&str; 4] = [".out", ".out.txt", ".ans", ".ans.txt"];
/// The files of a problem that are kept beside its samples, and editors' backups.
const OTHER_ENDINGS: [&str; 12] =
    [".rs", ".cpp", ".cc", ".h", ".py", ".md", ".toml", ".png", ".pdf", ".bak", ".swp", "~"];

/// The files of one folder, sorted by their use.
#[derive(Default)]
pub struct Listing {
    /// Each sample's name, with its input and its answer.
    pub samples: Vec<(String, PathBuf, Option<PathBuf>)>,
    /// Files that look like part of a sample, and are not one.
    pub unused: Vec<PathBuf>,
}

/// For each name, its files with the best spelling first.
type Spellings = BTreeMap<String, Vec<((usize, bool), PathBuf)>>;

pub fn sort(paths: Vec<PathBuf>) -> Listing {
    let mut listing = Listing::default();
    let mut inputs = Spellings::new();
    let mut answers = Spellings::new();
    for path in paths {
        let file = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        // Editors and macOS leave hidden files such as `.#1.in` and `._1.in`.
        if file.starts_with('.') {
            continue;
        }
        if let Some((name, rank)) = split(&file, &INPUT_ENDINGS) {
            inputs.entry(name).or_default().push((rank, path));
        } else if let Some((name, rank)) = split(&file, &ANSWER_ENDINGS) {
            answers.entry(name).or_default().push((rank, path));
        } else if looks_like_a_sample(&file, &path) {
            listing.unused.push(path);
        }
    }
    for (name, spellings) in inputs {
        let input = take_best(spellings, &mut listing.unused);
        let answer = answers.remove(&name).map(|spellings| take_best(spellings, &mut listing.unused));
        listing.samples.push((name, input, answer));
    }
    listing.unused.extend(answers.into_values().flatten().map(|(_, path)| path));
    listing.unused.sort();
    listing.samples.sort_by_cached_key(|(name, ..)| {
        (name.trim_end_matches(|letter: char| letter.is_ascii_digit()).to_owned(), name.len(), name.clone())
    });
    listing
}

/// The sample's name, and how unusual the spelling of its ending is.
fn split(file: &str, endings: &[&str]) -> Option<(String, (usize, bool))> {
    let lower = file.to_ascii_lowercase();
    let rank = endings.iter().position(|ending| lower.ends_with(ending))?;
    let (name, ending) = file.split_at(file.len() - endings[rank].len());
    Some((name.to_owned(), (rank, ending != endings[rank])))
}

fn take_best(mut spellings: Vec<((usize, bool), PathBuf)>, unused: &mut Vec<PathBuf>) -> PathBuf {
    spellings.sort();
    let (_, best) = spellings.remove(0);
    unused.extend(spellings.into_iter().map(|(_, path)| path));
    best
}

fn looks_like_a_sample(file: &str, path: &Path) -> bool {
    const WORDS: [&str; 9] = ["in", "inp", "input", "out", "output", "ans", "answer", "expected", "sample"];
    let lower = file.to_ascii_lowercase();
    let has_number = lower.contains(|letter: char| letter.is_ascii_digit());
    let has_word = lower.split(|letter: char| !letter.is_ascii_alphabetic()).any(|word| WORDS.contains(&word));
    (has_number || has_word) && !OTHER_ENDINGS.iter().any(|ending| lower.ends_with(ending)) && !path.is_dir()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sorted(files: &str) -> (Vec<String>, String) {
        let listing = sort(files.split(' ').map(PathBuf::from).collect());
        let show = |(name, input, answer): (String, PathBuf, Option<PathBuf>)| {
            format!("{name}: {} {}", input.display(), answer.unwrap_or("-".into()).display())
        };
        let unused: Vec<_> = listing.unused.iter().map(|path| path.display().to_string()).collect();
        (listing.samples.into_iter().map(show).collect(), unused.join(" "))
    }

    #[test]
    fn other_spellings_are_read() {
        let (samples, unused) = sorted("1.IN 1.OUT 2.in.txt 2.out.txt 3.in 3.ans Ё.In.TXT Ё.ans.txt 10.in");
        assert_eq!(
            samples,
            ["1: 1.IN 1.OUT", "2: 2.in.txt 2.out.txt", "3: 3.in 3.ans", "10: 10.in -", "Ё: Ё.In.TXT Ё.ans.txt"]
        );
        assert_eq!(unused, "");
    }

    #[test]
    fn the_usual_spelling_wins_and_whatever_is_left_is_named() {
        let (samples, unused) =
            sorted("1.IN 1.in 1.ans 1.out 2.inn 2.out input.txt 3.txt spec.txt gen2.py 1.in~ .4.in");
        assert_eq!(samples, ["1: 1.in 1.out"]);
        assert_eq!(unused, "1.IN 1.ans 2.inn 2.out 3.txt input.txt");
    }
}
