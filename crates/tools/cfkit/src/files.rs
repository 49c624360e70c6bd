//! Reading and writing files, with errors that name the file.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use cfkit_judge::rename_patiently;

use crate::error::{Error, Result};

/// Reads a text file, without its byte-order mark.
pub fn read(path: &Path) -> Result<String> {
    let text = fs::read_to_string(path).map_err(|cause| Error::io("read", path, cause))?;
    Ok(text.strip_prefix('\u{feff}').map(str::to_owned).unwrap_or(text))
}

/// Writes a file whole or not at all, creating its folder if need be.
///
/// A symbolic link is followed, and a file that is replaced keeps its permissions.
pub fn write_atomic(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    replace(path, contents.as_ref()).map_err(|cause| Error::io("write", path, cause))
}

/// Writes a new version of a text file, with the line endings and the byte-order mark of the old one.
pub fn rewrite(path: &Path, text: &str) -> Result<()> {
    let old = fs::read_to_string(path).map_err(|cause| Error::io("read", path, cause))?;
    let mark = if old.starts_with('\u{feff}') { "\u{feff}" } else { "" };
    let is_mostly_crlf = old.matches("\r\n").count() * 2 > old.matches('\n').count();
    let ending = if is_mostly_crlf { "\r\n" } else { "\n" };
    write_atomic(path, format!("{mark}{}", text.replace("\r\n", "\n").replace('\n', ending)))
}

/// Copies a file that is about to be replaced to `NAME.oldN`, and returns that path. An equal copy is used again.
pub fn keep_copy(path: &Path) -> Result<PathBuf> {
    let contents = fs::read(path).map_err(|cause| Error::io("read", path, cause))?;
    let mut copies = (1..).map(|number: u32| with_ending(path, &format!(".old{number}")));
    let is_usable = |copy: &PathBuf| copy.symlink_metadata().is_err() || fs::read(copy).is_ok_and(|it| it == contents);
    let copy = copies.find(is_usable).expect("some number is free");
    write_atomic(&copy, &contents)?;
    Ok(copy)
}

fn with_ending(path: &Path, ending: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(ending);
    name.into()
}

/// Waits until no other cfkit holds the lock file at `path`, and holds it as long as the result lives.
pub fn lock(path: &Path) -> Result<fs::File> {
    let file = fs::create_dir_all(path.parent().unwrap_or(path)).and_then(|()| fs::File::create(path));
    file.and_then(|file| file.lock().map(|()| file)).map_err(|cause| Error::io("lock", path, cause))
}

/// Whether two paths lead to one file that exists.
pub fn is_same(one: &Path, other: &Path) -> bool {
    one.canonicalize().is_ok_and(|one| other.canonicalize().is_ok_and(|other| one == other))
}

/// The paths in a folder, sorted. A folder that cannot be read has none.
pub fn list(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        // A device or a pipe, such as /dev/null, must be written to and never replaced.
        return fs::write(path, contents);
    }
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder)?;
    let mut draft = tempfile::Builder::new().prefix(".cfkit-").make_in(folder, |path| fs::File::create_new(path))?;
    draft.write_all(contents)?;
    if let Some(old) = old {
        draft.as_file().set_permissions(old.permissions())?;
    }
    // Dropping this removes the draft, unless it has been renamed.
    let draft = draft.into_temp_path();
    rename_patiently(|| fs::rename(&draft, &path))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_write_replaces_the_file_and_leaves_nothing_beside_it() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new/a.txt");
        write_atomic(&path, "one").unwrap();
        write_atomic(&path, "\u{feff}two").unwrap();
        assert_eq!(read(&path).unwrap(), "two");
        assert_eq!(fs::read_dir(folder.path().join("new")).unwrap().count(), 1);
    }

    #[test]
    fn a_new_version_keeps_the_line_endings_and_the_mark() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.toml");
        for (old, new) in [("a\n", "a\nb\n"), ("\u{feff}a\r\n", "\u{feff}a\r\nb\r\n"), ("a", "a\nb\n")] {
            fs::write(&path, old).unwrap();
            rewrite(&path, "a\r\nb\n").unwrap();
            assert_eq!(fs::read_to_string(&path).unwrap(), new);
        }
    }

    #[cfg(unix)]
    #[test]
    fn a_write_follows_a_link() {
        let folder = tempfile::tempdir().unwrap();
        let (real, link) = (folder.path().join("real"), folder.path().join("link"));
        fs::write(&real, "old").unwrap();
        std::os::unix::fs::symlink(&real, &link).unwrap();
        write_atomic(&link, "new").unwrap();
        assert_eq!(read(&real).unwrap(), "new");
    }
}
