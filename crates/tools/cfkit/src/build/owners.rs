//! The packages that have built a program of one name in this target directory, each with a hash of what it built.
//!
//! Cargo can call a program up to date when another package's has taken its place: on Windows, and wherever two
//! workspaces share a target directory.

use std::fs;
use std::path::{Path, PathBuf};

use cfkit_judge::hash;

use crate::error::{Error, Result};
use crate::files;
use crate::problem::Problem;

pub struct Owners {
    folder: PathBuf,
    own: PathBuf,
}

impl Owners {
    pub fn of(problem: &Problem) -> Self {
        let program = &problem.program;
        let folder = problem.workspace.cache_dir().join("owners").join(program.kind.word()).join(&program.name);
        Self { own: folder.join(hash(&problem.package.dir)), folder }
    }

    pub fn may_have_replaced(&self, executable: &Path) -> bool {
        files::list(&self.folder).iter().any(|record| *record != self.own)
            && fs::read_to_string(&self.own).ok() != Some(hash(fs::read(executable).ok()))
    }

    pub fn record(&self, executable: &Path) -> Result<()> {
        let contents = fs::read(executable).map_err(|cause| Error::io("read", executable, cause))?;
        files::write_atomic(&self.own, hash(Some(contents)))
    }
}
