//! The line that credits an inlined crate.

use crate::resolve::Crate;
use std::path::PathBuf;

/// A comment with the crate's name, version, licence and copyright. The user's own crates get only their name.
pub fn credit(krate: &Crate) -> String {
    let package = &krate.package;
    let licence = package.license.as_deref().unwrap_or("no licence named");
    comment(&match &package.source {
        None => format!("Library: {}", package.name),
        Some(_) => format!("{} {}, {licence}. {}", package.name, package.version, copyright(krate)),
    })
}

/// One line of comment, whatever the text holds.
pub fn comment(text: &str) -> String {
    let is_plain = |c: &char| !c.is_control() && !matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    format!("// {}\n", text.chars().filter(is_plain).collect::<String>())
}

/// From the licence files or the source, else the manifest's authors.
fn copyright(krate: &Crate) -> String {
    let entries = std::fs::read_dir(krate.folder()).into_iter().flatten().flatten();
    let is_licence = |entry: &std::fs::DirEntry| {
        let name = entry.file_name().to_string_lossy().to_uppercase();
        name.starts_with("LICEN") || name.starts_with("COPY")
    };
    let mut files: Vec<PathBuf> = entries.filter(is_licence).map(|entry| entry.path()).collect();
    files.sort_by(|a, b| b.cmp(a));
    files.push(krate.target.src_path.clone().into());
    let notices = |text: String| {
        let lines = text.lines().map(|line| line.trim_start_matches(['/', ' ', '\t']).trim_end());
        // Licence texts speak of copyright too, but without a year; and a bare year credits nobody.
        let has_year_and_name = |rest: &str| {
            rest.contains(|c: char| c.is_ascii_digit()) && rest.chars().filter(|c| c.is_alphabetic()).count() > 2
        };
        let notices = lines.filter(|line| line.strip_prefix("Copyright ").is_some_and(has_year_and_name));
        Some(notices.take(3).collect::<Vec<_>>().join("; ")).filter(|found| !found.is_empty())
    };
    files.iter().filter_map(|file| std::fs::read_to_string(file).ok()).find_map(notices).unwrap_or_else(|| {
        let authors: Vec<&str> = krate.package.authors.iter().filter_map(|author| author.split(" <").next()).collect();
        if authors.is_empty() {
            format!("Copyright the {} authors", krate.package.name)
        } else {
            format!("Copyright {}", authors.join(", "))
        }
    })
}
