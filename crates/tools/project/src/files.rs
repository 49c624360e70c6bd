//! Reading and writing files, with errors that name the file.

use std::hash::Hasher;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, thread};

use cfkit_judge::{Decoder, Error, Result, tidy};
/// Removes `.` and `..` without asking the file system, as Cargo does.
pub use path_clean::clean as normalize;
use siphasher::sip::SipHasher13;
use tempfile::TempPath;

/// Reads a text file, which may be UTF-8 or UTF-16 with a byte-order mark.
pub fn read(path: &Path) -> Result<String> {
    let bytes = fs::read(path).map_err(Error::io("read", path))?;
    io::read_to_string(&Decoder::default().decode(&bytes)[..]).map_err(Error::io("read", path))
}

/// Reads an input or an answer, as a judge would have it.
pub fn read_tidy(path: &Path) -> Result<Vec<u8>> {
    Ok(tidy(&fs::read(path).map_err(Error::io("read", path))?))
}

/// Writes a file whole or not at all, creating its folder if need be.
///
/// A symbolic link is followed, and a file that is replaced keeps its permissions.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    let replace = || {
        let old = fs::metadata(path).ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            // A device or a pipe, such as /dev/null, must be written to and never replaced.
            return fs::write(path, contents);
        }
        let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let draft = draft_of(&path, contents.as_ref())?;
        old.map_or(Ok(()), |old| fs::set_permissions(&draft, old.permissions()))?;
        rename(&draft, &path)
    };
    replace().map_err(Error::io("write", path))
}

/// Like [`write`], but only if there is no such file. Returns whether it wrote.
pub fn create(path: &Path, contents: impl AsRef<[u8]>) -> Result<bool> {
    let attempt = || draft_of(path, contents.as_ref())?.persist_noclobber(path).map_err(io::Error::from);
    match patiently(attempt) {
        Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => Ok(false),
        created => created.map(|()| true).map_err(Error::io("write", path)),
    }
}

/// Writes a new version of a text file, with the line endings and the byte-order mark of the old one.
pub fn rewrite(path: &Path, text: &str) -> Result<()> {
    let old = fs::read_to_string(path).map_err(Error::io("read", path))?;
    let mark = if old.starts_with('\u{feff}') { "\u{feff}" } else { "" };
    let is_mostly_crlf = old.matches("\r\n").count() * 2 > old.matches('\n').count();
    let ending = if is_mostly_crlf { "\r\n" } else { "\n" };
    write(path, format!("{mark}{}", text.replace("\r\n", "\n").replace('\n', ending)))
}

/// Copies a file that is about to be replaced to `NAME.oldN`, and returns that path. An equal copy is used again.
pub fn keep_copy(path: &Path) -> Result<PathBuf> {
    let contents = fs::read(path).map_err(Error::io("read", path))?;
    for number in 1_u32.. {
        let mut copy = path.to_owned();
        copy.as_mut_os_string().push(format!(".old{number}"));
        if create(&copy, &contents)? || fs::read(&copy).is_ok_and(|other| other == contents) {
            return Ok(copy);
        }
    }
    unreachable!("some number is free")
}

pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    patiently(|| fs::rename(from, to))
}

/// Waits until no other cfkit holds the lock file at `path`, and holds it as long as the result lives.
pub fn lock(path: &Path) -> Result<fs::File> {
    let file = fs::create_dir_all(path.parent().unwrap_or(path)).and_then(|()| fs::File::create(path));
    file.and_then(|file| file.lock().map(|()| file)).map_err(Error::io("lock", path))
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

/// The last part of a path.
pub fn name_of(path: &Path) -> std::borrow::Cow<'_, str> {
    path.file_name().unwrap_or_default().to_string_lossy()
}

/// A short name for some bytes. Users store these, so the algorithm never changes.
pub fn digest(bytes: impl AsRef<[u8]>) -> String {
    let mut hasher = SipHasher13::new();
    hasher.write(bytes.as_ref());
    hasher.write(&[0xFF]);
    format!("{:016x}", hasher.finish())
}

/// A hidden file beside `path`. Dropping the result removes it, unless it has been renamed.
fn draft_of(path: &Path, contents: &[u8]) -> io::Result<TempPath> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    let mut draft = tempfile::Builder::new().prefix(".cfkit-").make_in(folder, |path| fs::File::create_new(path))?;
    draft.write_all(contents)?;
    Ok(draft.into_temp_path())
}

/// On Windows a rename fails for a moment while an editor or a virus scanner holds the file. This tries for a second.
fn patiently(mut rename: impl FnMut() -> io::Result<()>) -> io::Result<()> {
    const SHARING_VIOLATION: i32 = 32;
    let may_pass = |cause: &io::Error| {
        cause.kind() == io::ErrorKind::PermissionDenied || cause.raw_os_error() == Some(SHARING_VIOLATION)
    };
    for _ in 0..40 {
        match rename() {
            Err(cause) if cfg!(windows) && may_pass(&cause) => thread::sleep(Duration::from_millis(25)),
            outcome => return outcome,
        }
    }
    rename()
}

#[cfg(test)]
mod tests;
