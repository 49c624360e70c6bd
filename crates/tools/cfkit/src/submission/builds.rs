//! The two builds of a bundle: the judge's, and one that shows the overflow and the memory that the judge's hides.

use std::env::consts::EXE_SUFFIX;
use std::path::Path;
use std::{fs, thread};

use cfkit_bundler::{BUNDLE_FILE, Bundle};
use cfkit_judge::{COUNTING_ALLOCATOR, Error, Judge, Judgement, Program, Result};
use cfkit_project::Problem;
use object::{Object, ObjectSegment};
use tempfile::TempDir;

/// A compiled bundle, which lasts as long as this value.
pub struct Compiled {
    pub program: Program,
    _folder: TempDir,
}

pub struct Builds {
    plain: Compiled,
    checked: Result<Compiled>,
    pub counts_allocations: bool,
}

pub struct Judges {
    /// With the judge's flags.
    pub timed: Judge,
    /// With overflow checks, or why there is no such build.
    pub checked: Result<Judge>,
}

impl Compiled {
    pub fn with_judges_flags(problem: &Problem, bundle: &Bundle) -> Result<Self> {
        Self::by(problem, |executable| bundle.compile(executable))
    }

    fn by(
        problem: &Problem,
        compile: impl FnOnce(&Path) -> std::result::Result<(), cfkit_bundler::Error>,
    ) -> Result<Self> {
        let folder = problem.workspace.scratch()?;
        let executable = folder.path().join(format!("submission{EXE_SUFFIX}"));
        // rustc has accepted the file already, so a failure is the machine's.
        compile(&executable).map_err(|error| Error::setup(&error, error.help()))?;
        Ok(Self { program: Program::of_executable(&executable), _folder: folder })
    }
}

impl Builds {
    pub fn of(problem: &Problem, bundle: &Bundle) -> Result<Self> {
        let counts_allocations = problem.is_for_codeforces() && !bundle.source().contains("#[global_allocator]");
        let allocator = if counts_allocations { COUNTING_ALLOCATOR } else { "" };
        thread::scope(|threads| {
            let checked = threads.spawn(|| Compiled::by(problem, |file| bundle.compile_checked(allocator, file)));
            let plain = Compiled::with_judges_flags(problem, bundle)?;
            Ok(Self { plain, checked: checked.join().expect("compiling does not panic"), counts_allocations })
        })
    }

    pub fn judges(&self, problem: &Problem) -> Result<Judges> {
        let timed = problem.judge(self.plain.program.clone())?.without_environment();
        let checked = self.checked.as_ref().map_err(Error::clone).map(|Compiled { program, .. }| {
            let judge = timed.with_solution(program.clone());
            match self.counts_allocations {
                true => judge.counting_allocations(static_bytes(&program.executable).unwrap_or(0)),
                false => judge,
            }
        });
        Ok(Judges { timed, checked })
    }
}

impl Judges {
    /// Codeforces prepares its tests on Windows.
    pub fn with_endings_of_judge(&self, problem: &Problem) -> Self {
        let convert = |judge: &Judge| if problem.is_for_codeforces() { judge.with_crlf() } else { judge.clone() };
        Self { timed: convert(&self.timed), checked: self.checked.as_ref().map(convert).map_err(Error::clone) }
    }

    /// Makes the reason for a panic name the user's own line, and not one of the bundle.
    pub fn name_users_line(bundle: &Bundle, judgement: &mut Judgement) {
        let own_place = |word: &str| {
            let mut position = word.split_once(BUNDLE_FILE)?.1.split(':').filter_map(|number| number.parse().ok());
            Some(bundle.origin(position.next()?, position.next()?)? + ":")
        };
        let words: Vec<String> =
            judgement.reason.split(' ').map(|word| own_place(word).unwrap_or(word.into())).collect();
        judgement.reason = words.join(" ");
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
