//! Memory that is allocated and never touched. It is not resident, so no run here shows it, but Codeforces counts it.
//!
//! A second build of the bundle gets an allocator that counts. Threads' stacks do not come from the allocator, and the
//! judge does not count them either until they are used.

use std::fs;
use std::path::{Path, PathBuf};

use cfkit_bundler::Bundle;
use object::{Object, ObjectSegment};
use tempfile::TempDir;

use crate::error::{Error, Result};
use crate::problem::Problem;
use crate::submission::{self, Compiled};
use crate::ui::{self, Progress};
use crate::verdicts::Judged;

const COUNTING_ALLOCATOR: &str = include_str!("../../../templates/counting_allocator.rs");

pub struct Probe {
    compiled: Compiled,
    /// Where each run writes the most bytes that it had allocated at once.
    report: PathBuf,
    _folder: TempDir,
}

impl Probe {
    pub fn compile(problem: &Problem, bundle: &Bundle) -> Result<Self> {
        if bundle.source().contains("#[global_allocator]") {
            return Err(Error::setup("the solution has an allocator of its own", ""));
        }
        let folder = problem.workspace.scratch()?;
        let report = folder.path().join("peak");
        let allocator = COUNTING_ALLOCATOR.replace("\"{{report}}\"", &format!("{:?}", report.to_string_lossy()));
        Ok(Self { compiled: submission::compile(problem, bundle, &allocator)?, report, _folder: folder })
    }

    pub fn warn_if_over_the_limit(&self, problem: &Problem, samples: &[Judged]) -> Result<()> {
        let judge = problem.judge(&self.compiled.executable)?;
        let in_statics = static_bytes(&self.compiled.executable).unwrap_or(0);
        let limit = judge.settings().memory_limit_mb;
        for Judged { sample, .. } in samples {
            let progress = Progress::start("measuring memory");
            fs::write(&self.report, "").map_err(|cause| Error::io("write", &self.report, cause))?;
            judge.run(&sample.input, sample.expected.as_deref())?;
            let on_heap: u64 = fs::read_to_string(&self.report).unwrap_or_default().parse().unwrap_or(0);
            drop(progress);
            let megabytes = (on_heap + in_statics).div_ceil(1 << 20);
            if megabytes > limit {
                ui::warning(format!(
                    "it allocates {megabytes} MB on sample {}, and the memory limit is {limit} MB; \
                     Codeforces seems to count memory even if it is never used",
                    sample.name
                ));
                break;
            }
        }
        Ok(())
    }
}

/// The size of an executable's code and static arrays once it is loaded.
fn static_bytes(executable: &Path) -> Option<u64> {
    let image = fs::read(executable).ok()?;
    let file = object::File::parse(&image[..]).ok()?;
    // macOS keeps the first 4 GB of addresses free, with a segment that takes no memory.
    let loaded = file.segments().filter(|segment| segment.name() != Ok(Some("__PAGEZERO")));
    Some(loaded.map(|segment| segment.size()).sum())
}
