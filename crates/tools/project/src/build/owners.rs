//! The packages that have built a program of one name in this target directory, each with a digest of what it built.
//!
//! Cargo can call a program up to date when another package's has taken its place: on Windows, and wherever two
//! workspaces share a target directory.

use std::fs;
use std::path::{Path, PathBuf};

use cfkit_judge::{Error, Result};

use crate::Problem;
use crate::files::{self, digest};

pub struct Owners {
    folder: PathBuf,
    own: PathBuf,
}

impl Owners {
    pub fn of(problem: &Problem) -> Self {
        let target = &problem.target;
        let folder = problem.workspace.cache_dir().join("owners").join(target.kind.word()).join(&target.name);
        Self { own: folder.join(digest(problem.package.dir.as_os_str().as_encoded_bytes())), folder }
    }

    pub fn may_have_replaced(&self, executable: &Path) -> bool {
        files::list(&self.folder).iter().any(|record| *record != self.own)
            && fs::read_to_string(&self.own).ok() != fs::read(executable).ok().map(digest)
    }

    pub fn record(&self, executable: &Path) -> Result<()> {
        let contents = fs::read(executable).map_err(Error::io("read", executable))?;
        files::write(&self.own, digest(contents))
    }
}
