//! Inputs in a folder: `NAME.in`, and `NAME.out` where the answer is known.

mod names;

use std::path::{Path, PathBuf};
use std::{fs, io};

use cfkit_judge::{Error, Result, shown};

use crate::files;

/// What `cfkit stress` calls the samples that it saves, before a dash and a number.
pub const SAVED_BY_STRESS: &str = "stress";

/// One input, as a judge would have it: LF line ends, and no byte-order mark or trailing spaces.
#[derive(Debug, Clone)]
pub struct Sample {
    /// The file name without `.in`.
    pub name: String,
    pub input: Vec<u8>,
    pub expected: Option<Vec<u8>>,
    pub path: PathBuf,
    pub answer_path: Option<PathBuf>,
}

impl Sample {
    /// Every sample in a folder, with `2` before `10`. A missing folder has none.
    pub fn all(folder: &Path) -> Result<Vec<Self>> {
        let mut samples = Vec::new();
        for (name, path, answer_path) in list(folder)?.samples {
            let expected = answer_path.as_deref().map(read).transpose()?;
            samples.push(Self { name, input: read(&path)?, expected, path, answer_path });
        }
        Ok(samples)
    }

    /// Any file as an input, with the answer that lies beside it if there is one.
    pub fn of_file(path: &Path) -> Result<Self> {
        let input = files::read_tidy(path)?;
        let path = std::path::absolute(path).map_err(Error::io("find", path))?;
        let neighbours = list(path.parent().unwrap_or(&path)).unwrap_or_default().samples;
        let answer_path = neighbours.into_iter().find(|(_, input, _)| *input == path).and_then(|(.., answer)| answer);
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Self { name, input, expected: answer_path.as_deref().map(read).transpose()?, path, answer_path })
    }

    /// The files that [`Self::all`] would read.
    pub fn files_in(folder: &Path) -> Vec<PathBuf> {
        let samples = list(folder).unwrap_or_default().samples.into_iter();
        samples.flat_map(|(_, input, answer)| [input].into_iter().chain(answer)).collect()
    }

    /// A folder that cannot be read counts, so that the user gets to hear of it.
    pub fn any_in(folder: &Path) -> bool {
        !list(folder).is_ok_and(|listing| listing.samples.is_empty())
    }

    /// The files in a folder that look like part of a sample, and that [`Self::all`] does not read.
    pub fn unused_files(folder: &Path) -> Vec<PathBuf> {
        list(folder).unwrap_or_default().unused
    }

    /// Saves a sample as `PREFIX-N.in` and `.out` with the first free N, unless the folder has the same sample already.
    /// It never overwrites a file, and returns the path of the input.
    pub fn save(folder: &Path, prefix: &str, input: &[u8], expected: Option<&[u8]>) -> Result<PathBuf> {
        let same = |sample: &Self| sample.input == input && sample.expected.as_deref() == expected;
        let has_prefix = |sample: &Self| sample.name.starts_with(prefix);
        if let Some(sample) = Self::all(folder).unwrap_or_default().into_iter().filter(has_prefix).find(same) {
            return Ok(sample.path);
        }
        let names = (1_u32..).map(|number| format!("{prefix}-{number}"));
        for name in names.filter(|name| !Self::is_name_taken(folder, name)) {
            let [question, answer] = ["in", "out"].map(|ending| folder.join(format!("{name}.{ending}")));
            // The answer goes first, since a sample counts from the moment that its input appears.
            if expected.map_or(Ok(true), |expected| files::create(&answer, expected))?
                && files::create(&question, input)?
            {
                return Ok(question);
            }
        }
        unreachable!("some number is free")
    }

    /// Whether the folder has a file `NAME.` and any ending, which a new sample of that name could be mixed up with.
    pub fn is_name_taken(folder: &Path, name: &str) -> bool {
        let start = format!("{name}.").to_lowercase();
        files::list(folder).iter().any(|path| files::name_of(path).to_lowercase().starts_with(&start))
    }

    /// Whether cfkit made it, so that it is not from the statement or the user.
    pub fn is_generated(&self) -> bool {
        let is_kept = self.path.parent().is_some_and(|folder| folder.ends_with(crate::problem::KEPT));
        is_kept || is_saved_by_stress(&self.name)
    }

    /// Whether its first word is that of a statement's sample for the second of two runs.
    pub(crate) fn is_second_run(&self) -> bool {
        cfkit_judge::tokens(&self.input).next().is_some_and(|word| word.eq_ignore_ascii_case(b"second"))
    }
}

pub fn is_saved_by_stress(name: &str) -> bool {
    let number = name.strip_prefix(SAVED_BY_STRESS).and_then(|rest| rest.strip_prefix('-'));
    number.is_some_and(|number| number.parse::<u32>().is_ok())
}

fn list(folder: &Path) -> Result<names::Listing> {
    let entries = match fs::read_dir(folder) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Vec::new(),
        entries => entries.and_then(Iterator::collect::<io::Result<Vec<_>>>).map_err(Error::io("read", folder))?,
    };
    Ok(names::sort(entries.iter().map(fs::DirEntry::path).collect()))
}

fn read(path: &Path) -> Result<Vec<u8>> {
    if !fs::metadata(path).map_err(Error::io("read", path))?.is_file() {
        return Err(Error::setup(format!("{} is not a file", shown(path)), "rename or remove it"));
    }
    files::read_tidy(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn samples_come_in_natural_order() {
        let folder = tempfile::tempdir().unwrap();
        for name in ["10.in", "2.in", "2.out", "stress-1.in", "._2.in", "a.b.in", "a.b.out", "notes.txt"] {
            fs::write(folder.path().join(name), name).unwrap();
        }
        let samples = Sample::all(folder.path()).unwrap();
        let found: Vec<_> = samples.iter().map(|sample| (&sample.name[..], sample.expected.is_some())).collect();
        assert_eq!(found, [("2", true), ("10", false), ("a.b", true), ("stress-1", false)]);
    }

    #[test]
    fn saving_overwrites_nothing_and_repeats_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path();
        fs::write(folder.join("s-1.in"), "mine").unwrap();
        fs::write(folder.join("s-2.out"), "mine").unwrap();
        for _ in 0..2 {
            assert_eq!(Sample::save(folder, "s", b"1\n", Some(b"2\n")).unwrap(), folder.join("s-3.in"));
        }
        let contents = ["s-1.in", "s-2.out", "s-3.in", "s-3.out"].map(|name| fs::read(folder.join(name)).unwrap());
        assert_eq!(contents, ["mine", "mine", "1\n", "2\n"].map(Vec::from));
        assert_eq!(fs::read_dir(folder).unwrap().count(), 4);
    }
}
