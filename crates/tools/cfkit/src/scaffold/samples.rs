//! Adding a statement's samples to those that a problem has.

use std::fs;
use std::path::{Path, PathBuf};

use cfkit_judge::tidy;

use crate::error::Result;
use crate::files;
use crate::statement::Sample;

/// Saves each sample whose input is not there yet under the first free number, and returns whether it wrote anything.
pub fn add(folder: &Path, samples: &[Sample], notes: &mut Vec<String>) -> Result<bool> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut present: Vec<(PathBuf, Vec<u8>)> = paths
        .filter(|path| path.extension().is_some_and(|extension| extension == "in"))
        .filter_map(|path| Some((path.with_extension("out"), fs::read(&path).ok()?)))
        .collect();
    present.sort();

    let (mut wrote, mut number) = (false, 0);
    for Sample { input, output } in samples {
        let twins: Vec<&Path> =
            present.iter().filter(|(_, text)| same(text, input)).map(|(answer, _)| &**answer).collect();
        if twins.iter().any(|answer| fs::read(answer).is_ok_and(|text| same(&text, output))) {
            continue;
        }
        match twins.first() {
            Some(answer) if answer.exists() => {
                let name = answer.file_name().unwrap_or_default().display();
                notes.push(format!("samples/{name} differs from the page and was kept; delete it to take the page's"));
                continue;
            }
            Some(answer) => files::write_atomic(answer, output)?,
            None => {
                let path = |number: u32, extension: &str| folder.join(format!("{number}.{extension}"));
                number += 1;
                while path(number, "in").exists() || path(number, "out").exists() {
                    number += 1;
                }
                // The input comes first: if we stop in between, sending the problem again supplies the answer.
                files::write_atomic(&path(number, "in"), input)?;
                files::write_atomic(&path(number, "out"), output)?;
            }
        }
        wrote = true;
    }
    Ok(wrote)
}

/// Whether two texts differ only in how they were saved.
fn same(saved: &[u8], sent: &str) -> bool {
    tidy(saved).trim_ascii_end() == tidy(sent.as_bytes()).trim_ascii_end()
}
