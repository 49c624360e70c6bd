//! The two builds of a bundle: the judge's, and one that shows the overflow and the memory that the judge's hides.

use std::env::consts::EXE_SUFFIX;
use std::path::Path;
use std::sync::Arc;
use std::{fs, thread};

use cfkit_bundler::{BUNDLE_FILE, Bundle};
use cfkit_judge::{COUNTING_ALLOCATOR, Endings, Error, Judge, Program, Result};
use cfkit_project::Problem;
use object::{Object, ObjectSegment};

pub struct Judges {
    /// With the judge's flags.
    pub timed: Judge,
    /// With overflow checks, or why there is no such build.
    pub checked: Result<Judge>,
}

impl Judges {
    pub fn of(problem: &Problem, bundle: Arc<Bundle>) -> Result<Self> {
        let counts_allocations = problem.is_for_codeforces() && !bundle.source.contains("#[global_allocator]");
        let allocator = if counts_allocations { COUNTING_ALLOCATOR } else { "" };
        let (plain, checked) = thread::scope(|threads| {
            let checked = threads.spawn(|| compiled(problem, |file| bundle.compile_checked(allocator, file)));
            (compiled(problem, |file| bundle.compile(file)), checked.join().expect("compiling does not panic"))
        });
        let timed = Judge {
            hides_environment: true,
            rewrite_crash: Some(Arc::new(move |stderr| with_users_lines(&bundle, stderr))),
            ..problem.judge(plain?)?
        };
        let checked = checked.map(|solution| {
            let static_bytes = counts_allocations.then(|| static_bytes(&solution.executable).unwrap_or(0));
            Judge { solution, static_bytes, ..timed.clone() }
        });
        Ok(Self { timed, checked })
    }

    pub fn with_endings(&self, endings: Endings) -> Self {
        let convert = |judge: Judge| Judge { endings, ..judge };
        Self { timed: convert(self.timed.clone()), checked: self.checked.clone().map(convert) }
    }
}

/// The program that `compile` writes to the file that it is given.
pub fn compiled(problem: &Problem, compile: impl FnOnce(&Path) -> Result<(), cfkit_bundler::Error>) -> Result<Program> {
    let folder = problem.workspace.scratch()?;
    let executable = folder.path().join(format!("submission{EXE_SUFFIX}"));
    // rustc has accepted the file already, so a failure is the machine's.
    compile(&executable).map_err(|error| Error::setup(&error, &error.help))?;
    Ok(Program { home: Some(folder.into()), ..Program::of_executable(&executable) })
}

/// Makes each panic name the user's own line, and not one of the bundle.
fn with_users_lines(bundle: &Bundle, stderr: &str) -> String {
    let own_line = |line: &str| {
        let (thread, place) = line.split_once(" panicked at ")?;
        let mut position = place.split_once(BUNDLE_FILE)?.1.split(':').filter_map(|number| number.parse().ok());
        Some(format!("{thread} panicked at {}:\n", bundle.origin(position.next()?, position.next()?)?))
    };
    stderr.split_inclusive('\n').map(|line| own_line(line).unwrap_or(line.to_owned())).collect()
}

/// The size of an executable's code and static arrays once it is loaded.
fn static_bytes(executable: &Path) -> Option<u64> {
    let image = fs::read(executable).ok()?;
    let file = object::File::parse(&image[..]).ok()?;
    // macOS keeps the first 4 GB of addresses free, with a segment that takes no memory.
    let loaded = file.segments().filter(|segment| segment.name() != Ok(Some("__PAGEZERO")));
    Some(loaded.map(|segment| segment.size()).sum())
}
