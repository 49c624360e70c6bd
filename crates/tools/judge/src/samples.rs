//! A problem's samples: `NAME.in`, and `NAME.out` where the answer is known.

mod names;

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::{Error, rename_patiently};

/// One sample, as a judge would have it: LF line ends, and no byte-order mark or trailing spaces.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Sample {
    /// The file name without `.in`.
    pub name: String,
    /// The contents of `NAME.in`.
    pub input: Vec<u8>,
    /// The contents of `NAME.out`, if there is one.
    pub expected: Option<Vec<u8>>,
    /// The file of the input.
    #[doc(hidden)]
    pub path: PathBuf,
    /// The file of the answer.
    #[doc(hidden)]
    pub answer_path: Option<PathBuf>,
}

impl Sample {
    /// The folder of a program's samples: `samples/PROGRAM` in the package if there is one, or else `samples`.
    pub fn folder(problem: &Path, program: &str) -> PathBuf {
        let shared = problem.join("samples");
        Some(shared.join(program)).filter(|own| own.is_dir()).unwrap_or(shared)
    }

    /// Every sample in a folder, with `2` before `10`. A missing folder has none.
    ///
    /// The endings may be in any letter case and may be followed by `.txt`, and `.ans` stands for `.out`.
    pub fn all(folder: &Path) -> Result<Vec<Self>, Error> {
        let mut samples = Vec::new();
        for (name, path, answer_path) in list(folder)?.samples {
            let expected = answer_path.as_deref().map(read).transpose()?;
            samples.push(Self { name, input: read(&path)?, expected, path, answer_path });
        }
        Ok(samples)
    }

    /// Whether [`Self::all`] would find a sample. This reads no file.
    #[doc(hidden)]
    pub fn any_in(folder: &Path) -> Result<bool, Error> {
        Ok(!list(folder)?.samples.is_empty())
    }

    /// The files in a folder that look like part of a sample, and that [`Self::all`] does not read.
    #[doc(hidden)]
    pub fn unused_files(folder: &Path) -> Result<Vec<PathBuf>, Error> {
        Ok(list(folder)?.unused)
    }

    /// Saves a sample as `PREFIX-N.in` and `.out` with the first free N, unless the folder has the same sample already.
    /// It never overwrites a file, and returns the path of the input.
    pub fn save(folder: &Path, prefix: &str, input: &[u8], expected: Option<&[u8]>) -> Result<PathBuf, Error> {
        let same = |sample: &Self| sample.input == input && sample.expected.as_deref() == expected;
        if let Some(sample) = Self::all(folder).unwrap_or_default().into_iter().find(same) {
            return Ok(sample.path);
        }
        fs::create_dir_all(folder).map_err(Error::io("create", folder))?;
        let mut number = 0;
        loop {
            number += 1;
            if Self::is_name_taken(folder, &format!("{prefix}-{number}")) {
                continue;
            }
            let [question, answer] = ["in", "out"].map(|ending| folder.join(format!("{prefix}-{number}.{ending}")));
            // The answer goes first, since a sample counts from the moment that its input appears.
            let saved = expected.map_or(Ok(()), |expected| create(&answer, expected));
            match saved.and_then(|()| create(&question, input)) {
                Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => {}
                saved => return saved.map_err(Error::io("write", &question)).map(|()| question),
            }
        }
    }

    /// Whether the folder has a file `NAME.` and any ending, which a new sample of that name could be mixed up with.
    #[doc(hidden)]
    pub fn is_name_taken(folder: &Path, name: &str) -> bool {
        let start = format!("{name}.").to_lowercase();
        let mut entries = fs::read_dir(folder).into_iter().flatten().flatten();
        entries.any(|entry| entry.file_name().to_string_lossy().to_lowercase().starts_with(&start))
    }
}

fn list(folder: &Path) -> Result<names::Listing, Error> {
    let entries = match fs::read_dir(folder) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Vec::new(),
        entries => entries.and_then(Iterator::collect::<io::Result<Vec<_>>>).map_err(Error::io("read", folder))?,
    };
    Ok(names::sort(entries.iter().map(fs::DirEntry::path).collect()))
}

fn read(path: &Path) -> Result<Vec<u8>, Error> {
    if !fs::metadata(path).map_err(Error::io("read", path))?.is_file() {
        return Err(Error::new(format!("{} is not a file", path.display()), "rename or remove it"));
    }
    Ok(tidy(&fs::read(path).map_err(Error::io("read", path))?))
}

/// Writes a new file whole or not at all.
fn create(path: &Path, contents: &[u8]) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    let mut draft = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    draft.write_all(contents)?;
    let mut draft = Some(draft);
    rename_patiently(|| match draft.take().expect("a failure puts it back").persist_noclobber(path) {
        Ok(_) => Ok(()),
        Err(failure) => {
            draft = Some(failure.file);
            Err(failure.error)
        }
    })
}

/// A text as a judge's test would be: without a byte-order mark or trailing spaces, and with every line ending in LF.
/// UTF-16, which PowerShell writes, becomes UTF-8.
pub fn tidy(text: &[u8]) -> Vec<u8> {
    let from_utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let units: Vec<_> = bytes.as_chunks().0.iter().copied().map(unit).collect();
        tidy(String::from_utf16_lossy(&units).as_bytes())
    };
    let mut rest = match text {
        [0xFF, 0xFE, rest @ ..] => return from_utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => return from_utf16(rest, u16::from_be_bytes),
        [0xEF, 0xBB, 0xBF, rest @ ..] | rest => rest,
    };
    let mut tidy = Vec::with_capacity(rest.len() + 1);
    while !rest.is_empty() {
        let (line, ending) = rest.split_at(rest.iter().position(|byte| b"\r\n".contains(byte)).unwrap_or(rest.len()));
        tidy.extend_from_slice(line.trim_ascii_end());
        tidy.push(b'\n');
        // Text that was converted to CRLF twice has CR CR LF.
        let returns = ending.iter().take(2).take_while(|&&byte| byte == b'\r').count();
        rest = &ending[if ending.get(returns) == Some(&b'\n') { returns + 1 } else { returns.min(1) }..];
    }
    tidy
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_way_that_a_text_was_saved_changes_nothing() {
        let utf16 = |unit: fn(u16) -> [u8; 2]| "\u{feff} é 2\r\n\r\n3".encode_utf16().flat_map(unit).collect();
        let saved = [" é 2\n\n3", "\u{feff} é 2 \t\r\n \r\n3\r\n", " é 2\r\r3\r", " é 2\r\r\n\r\r\n3"].map(Vec::from);
        for text in saved.into_iter().chain([utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)]) {
            assert_eq!(tidy(&text), " é 2\n\n3\n".as_bytes(), "{text:?}");
        }
    }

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
