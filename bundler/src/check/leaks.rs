//! Submissions are public, so no macro or build script may put a path of the user's computer into one.
//!
//! The finished text is searched, which covers every way in. What the user wrote in a source file is left alone.

use crate::error::Result;
use crate::index::Index;
use crate::render::Draft;
use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

const HELP: &str = "submissions are public, and the judge has none of your files; \
                    to put a file's text in the program, use `include_str!`";

pub fn refuse_local_paths(index: &Index<'_>, draft: &Draft) -> Result<()> {
    let text = draft.text();
    let folders = spellings_of_own_folders(index);
    let known =
        folders.iter().flat_map(|folder| text.match_indices(folder)).map(|(at, folder)| (at, at + folder.len()));
    let known = known.filter(|&(_, end)| !text[end..].starts_with(char::is_alphanumeric));
    let others = path_starts(&text).filter(|&at| exists(word(&text, at, at))).map(|at| (at, at));
    for (start, known_end) in known.chain(others) {
        let path = word(&text, start, known_end);
        if let Some(token) = draft.origin(start).filter(|_| !index.sources().has_written(path)) {
            let reason = format!("this would put a path of your computer in the submission: {path}");
            return Err(index.sources().refusal(token, &reason, HELP));
        }
    }
    Ok(())
}

/// The folders of the build and the user's home, as they are and as a string literal would have them.
fn spellings_of_own_folders(index: &Index<'_>) -> BTreeSet<String> {
    let graph = index.graph();
    let mut folders: Vec<PathBuf> = index.crates().keys().map(|&krate| graph[krate].folder().into()).collect();
    folders.extend([graph.workspace_root.clone(), graph.target_dir.clone()]);
    folders.extend(std::env::home_dir());
    let spell = |folder: &PathBuf| {
        let plain = folder.display().to_string();
        let as_string = format!("{plain:?}").trim_matches('"').to_owned();
        [as_string, plain.as_bytes().escape_ascii().to_string(), plain.replace('\\', "/"), plain]
    };
    folders.iter().filter(|folder| folder.is_absolute() && folder.parent().is_some()).flat_map(spell).collect()
}

/// Where a word starts with `/`, or with a drive such as `C:`.
fn path_starts(text: &str) -> impl Iterator<Item = usize> {
    let starts_word = |&at: &usize| text[..at].ends_with(['"', '\'', ' ', '\n', '=']) || text[..at].ends_with("\\n");
    let starts_path = |&at: &usize| match text.as_bytes()[at..] {
        [b'/', next, ..] => next.is_ascii_alphanumeric(),
        [drive, b':', b'\\' | b'/', ..] => drive.is_ascii_alphabetic(),
        _ => false,
    };
    (0..text.len()).filter(starts_path).filter(starts_word)
}

/// The text from `start` up to the first space, quote or escaped line break after `known_end`.
fn word(text: &str, start: usize, known_end: usize) -> &str {
    let length = text[known_end..].find(['"', '\'', ' ', '\n']).unwrap_or(text.len() - known_end);
    text[start..known_end + length].trim_end_matches("\\n").trim_end_matches('\\')
}

/// Whether the first two folders of an absolute path are on this computer. Devices are on every computer.
fn exists(word: &str) -> bool {
    let path = PathBuf::from(word.replace("\\\\", "\\"));
    let depth = |folder: &Path| folder.components().filter(|part| matches!(part, Component::Normal(_))).count();
    let is_device = path.starts_with("/dev") || path.starts_with("/proc");
    path.is_absolute() && !is_device && path.ancestors().any(|folder| depth(folder) == 2 && folder.exists())
}
