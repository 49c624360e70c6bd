//! Making Cargo see a source file that was replaced by one with an older time.
//!
//! Cargo builds again only when a source is newer than its last build. `mv`, `cp -p`, unzip and Explorer all keep a
//! file's old time, so we compare contents too, and give such a file the present time.

use std::fs::{self, File, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use cfkit_judge::{Error, Result};

use crate::Workspace;
use crate::files::{self, digest};

/// Call it after a build, for something that Cargo built or left alone. If it returns true, build again.
///
/// `sources` are the files that `artifact` is made from.
pub fn touch_replaced_sources(artifact: &Path, sources: &[PathBuf], workspace: &Workspace) -> Result<bool> {
    let built = fs::metadata(artifact).and_then(|it| it.modified()).map_err(Error::io("read", artifact))?;
    let line = |source: &PathBuf| format!("{} {source:?}", fs::read(source).map(digest).unwrap_or_default());
    let lines: Vec<String> = sources.iter().map(line).collect();
    // A record's first line says which build it is of, and each of the others stands for one source as it was then.
    let heading = format!("{built:?}");
    let record_path = workspace.cache_dir().join("sources").join(digest(artifact.as_os_str().as_encoded_bytes()));
    let record = fs::read_to_string(&record_path).unwrap_or_default();
    let is_known_build = record.lines().next() == Some(&heading);

    let mut touched = false;
    for (source, line) in sources.iter().zip(&lines) {
        let was_replaced = match is_known_build {
            true => !record.contains(line),
            false => fs::metadata(source).ok().and_then(|it| arrival(&it)).is_some_and(|arrived| arrived > built),
        };
        if was_replaced {
            touch(source).map_err(Error::io("update the time of", source))?;
            touched = true;
        }
    }
    if !touched && !is_known_build {
        files::write(&record_path, [heading, lines.join("\n")].join("\n"))?;
    }
    Ok(touched)
}

/// The files that the first rule of a compiler's `.d` file lists, as paths from `base`.
pub fn sources_in(rule_file: &Path, base: &Path) -> Vec<PathBuf> {
    let rules = fs::read_to_string(rule_file).unwrap_or_default().replace("\r\n", "\n").replace("\\\n", " ");
    let (_, files) = rules.lines().next().unwrap_or_default().split_once(": ").unwrap_or_default();
    // A space in a name has a backslash before it.
    let files = files.replace("\\ ", "\0");
    files.split_ascii_whitespace().map(|file| base.join(file.replace('\0', " "))).collect()
}

/// When a file came to be at its path with its contents.
#[cfg(unix)]
fn arrival(metadata: &Metadata) -> Option<SystemTime> {
    use std::os::unix::fs::MetadataExt;
    let since_epoch = std::time::Duration::new(metadata.ctime().try_into().ok()?, metadata.ctime_nsec() as u32);
    Some(SystemTime::UNIX_EPOCH + since_epoch)
}

#[cfg(windows)]
fn arrival(metadata: &Metadata) -> Option<SystemTime> {
    metadata.created().ok()
}

fn touch(file: &Path) -> io::Result<()> {
    // Unix lets the owner set the time of a file that is read-only.
    File::options().read(true).write(cfg!(windows)).open(file)?.set_modified(SystemTime::now())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rule_may_have_spaces_in_names_and_run_over_lines() {
        let folder = tempfile::tempdir().unwrap();
        let rule = folder.path().join("a.d");
        fs::write(&rule, "out\\ put: my\\ check.rs \\\r\n b.h\n\nother: c.rs\n").unwrap();
        assert_eq!(sources_in(&rule, Path::new("base")), [Path::new("base/my check.rs"), Path::new("base/b.h")]);
    }
}
