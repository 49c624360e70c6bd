//! Adding a statement's samples to those that a problem has.

use cfkit_judge::{Result, shown, tidy};
use cfkit_project::{Sample, files};
use std::path::Path;

use crate::statement;

/// Saves each sample whose input is not there yet under the first free number, and returns whether it wrote anything.
pub fn add(folder: &Path, samples: &[statement::Sample], notes: &mut Vec<String>) -> Result<bool> {
    let present = Sample::all(folder)?;
    let mut wrote = false;
    for statement::Sample { input, output } in samples {
        let twins: Vec<&Sample> = present.iter().filter(|sample| same(&sample.input, input)).collect();
        if twins.iter().any(|twin| twin.expected.as_ref().is_some_and(|answer| same(answer, output))) {
            continue;
        }
        match twins.first() {
            Some(Sample { answer_path: Some(answer), .. }) => {
                notes.push(format!(
                    "{} differs from the page and was kept; delete it to take the page's",
                    shown(answer)
                ));
                continue;
            }
            Some(twin) => files::write(&folder.join(format!("{}.out", twin.name)), output)?,
            None => {
                let is_free = |number: &u32| !Sample::is_name_taken(folder, &number.to_string());
                let number = (1..).find(is_free).expect("some number is free");
                // The input comes first: if we stop in between, sending the problem again supplies the answer.
                files::write(&folder.join(format!("{number}.in")), input)?;
                files::write(&folder.join(format!("{number}.out")), output)?;
            }
        }
        wrote = true;
    }
    let is_off_page =
        |own: &&Sample| own.name.parse::<u32>().is_ok() && samples.iter().all(|it| !same(&own.input, &it.input));
    for own in present.iter().filter(is_off_page).filter(|_| !samples.is_empty()) {
        notes.push(format!("{} is not on the page and was kept; delete it if it is not yours", shown(&own.path)));
    }
    Ok(wrote)
}

/// Whether two texts differ only in how they were saved.
fn same(saved: &[u8], sent: &str) -> bool {
    saved.trim_ascii_end() == tidy(sent.as_bytes()).trim_ascii_end()
}
