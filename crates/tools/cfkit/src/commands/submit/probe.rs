//! A second build of the bundle, which shows what the judge's build hides.
//!
//! It has overflow checks, and an allocator that counts. Memory that is allocated and never touched is not resident, so
//! no run here shows it, but Codeforces counts it. Threads' stacks do not come from the allocator, and the judge does
//! not count them either until they are used.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use cfkit_bundler::Bundle;
use cfkit_judge::{Judge, Judgement, Sample};
use object::{Object, ObjectSegment};
use tempfile::TempDir;

use crate::error::{Error, Result};
use crate::problem::Problem;
use crate::submission::{self, Compiled};

const COUNTING_ALLOCATOR: &str = include_str!("../../../templates/counting_allocator.rs");

pub struct ProbeBuild {
    compiled: Compiled,
    counter: Option<Counter>,
}

/// The build, ready to run.
pub struct Probe<'a> {
    build: &'a ProbeBuild,
    judge: Judge,
    static_bytes: u64,
}

/// What a run of the probe shows.
pub enum Risk {
    Overflow,
    Memory { megabytes: u64, limit: u64 },
}

struct Counter {
    /// Where each run writes the most bytes that it had allocated at once.
    report: PathBuf,
    _folder: TempDir,
}

impl ProbeBuild {
    pub fn compile(problem: &Problem, bundle: &Bundle, counts_memory: bool) -> Result<Self> {
        let counter = counts_memory.then(|| Counter::new(problem)).transpose()?;
        let allocator = counter.as_ref().map(Counter::source).unwrap_or_default();
        Ok(Self { compiled: submission::compile_checked(problem, bundle, &allocator)?, counter })
    }

    pub fn prepare(&self, problem: &Problem) -> Result<Probe<'_>> {
        let executable = &self.compiled.executable;
        Ok(Probe {
            build: self,
            judge: problem.judge(executable)?,
            static_bytes: static_bytes(executable).unwrap_or(0),
        })
    }
}

impl Probe<'_> {
    pub fn risk_on_sample(&self, sample: &Sample) -> Result<Option<Risk>> {
        self.risk(|| Ok(self.judge.run(&sample.input, sample.expected.as_deref())?))
    }

    /// It is stopped after `time`, and what it has shown by then counts.
    pub fn risk_on_input(&self, input: &[u8], time: Duration) -> Result<Option<Risk>> {
        self.risk(|| Ok(self.judge.measure(input, time)?))
    }

    fn risk(&self, run: impl FnOnce() -> Result<Judgement>) -> Result<Option<Risk>> {
        let counter = self.build.counter.as_ref();
        counter.map(Counter::reset).transpose()?;
        let run = run()?;
        let megabytes = counter.map_or(0, |counter| (counter.peak() + self.static_bytes).div_ceil(1 << 20));
        let limit = self.judge.settings().memory_limit_mb;
        if megabytes > limit {
            return Ok(Some(Risk::Memory { megabytes, limit }));
        }
        Ok((run.panicked() && run.reason.ends_with("with overflow")).then_some(Risk::Overflow))
    }
}

impl Risk {
    /// `input` names what it ran on, such as `sample 2`.
    pub fn describe(&self, input: &str) -> String {
        match self {
            Self::Overflow => format!("an integer overflows on {input}; the judge will go on with a wrong value"),
            Self::Memory { megabytes, limit } => format!(
                "it allocates {megabytes} MB on {input}, and the memory limit is {limit} MB; \
                 Codeforces seems to count memory even if it is never used"
            ),
        }
    }
}

impl Counter {
    fn new(problem: &Problem) -> Result<Self> {
        let folder = problem.workspace.scratch()?;
        Ok(Self { report: folder.path().join("peak"), _folder: folder })
    }

    fn source(&self) -> String {
        COUNTING_ALLOCATOR.replace("\"{{report}}\"", &format!("{:?}", self.report.to_string_lossy()))
    }

    fn reset(&self) -> Result<()> {
        fs::write(&self.report, "").map_err(|cause| Error::io("write", &self.report, cause))
    }

    /// A run that allocates little writes nothing.
    fn peak(&self) -> u64 {
        fs::read_to_string(&self.report).unwrap_or_default().parse().unwrap_or(0)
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
