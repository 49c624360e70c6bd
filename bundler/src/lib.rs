//! One Cargo package in, one source file out.
//!
//! [`bundle`] inlines the parts of its dependencies that a program can reach, and returns the file once plain rustc has
//! accepted it. It reads the user's sources and never changes them.

mod builtin;
mod check;
mod edits;
mod error;
mod load;
mod lookup;
mod program;
mod prune;
mod relocate;
mod render;
mod resolve;
mod syntax;

pub use error::Error;

use check::Rustc;
use error::{Cause, Result};
use prune::Keep;
use render::Readable;
use std::path::{Path, PathBuf};

/// The largest file that Codeforces is sure to take, with each line break counted as two bytes.
pub const SOURCE_LIMIT: usize = 65_535;

/// The version of the judge's compiler.
#[doc(hidden)]
pub const JUDGE_RUST: &str = "1.89.0";

/// The stack that the judge gives a program.
#[doc(hidden)]
pub const STACK_BYTES: usize = 256 << 20;

/// Enough for the deepest nesting that the limits allow.
const WORKER_STACK_BYTES: usize = 512 << 20;

/// What to bundle.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Request {
    /// The package's name.
    pub package: String,
    /// The package's `Cargo.toml`.
    pub manifest: PathBuf,
    pub target: Target,
    /// The most that [`Bundle::size`] may be.
    pub max_bytes: usize,
    /// The compiler that must accept the file.
    pub rustc: PathBuf,
}

/// One of a package's programs.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Target {
    /// Its only binary, its `default-run`, or the one with the package's name.
    Default,
    Bin(String),
    Example(String),
}

impl Request {
    /// A request for the package's default binary, within [`SOURCE_LIMIT`], checked by the `rustc` on the path.
    pub fn new(package: impl Into<String>, manifest: impl Into<PathBuf>) -> Self {
        let (package, manifest) = (package.into(), manifest.into());
        Request { package, manifest, target: Target::Default, max_bytes: SOURCE_LIMIT, rustc: "rustc".into() }
    }
}

/// A source file that rustc has accepted, and that fits.
#[derive(Clone, Debug)]
pub struct Bundle {
    source: String,
    edition: u16,
    rustc: Rustc,
    inputs: Vec<PathBuf>,
    warnings: Vec<String>,
    compacts_solution: bool,
}

impl Bundle {
    pub fn source(&self) -> &str {
        &self.source
    }

    /// 2021 or 2024.
    pub fn edition(&self) -> u16 {
        self.edition
    }

    /// The bytes that the judge may count: each line break is two.
    pub fn size(&self) -> usize {
        render::size(&self.source)
    }

    /// What the user should know before submitting, such as code that could not be checked.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Whether the solution's own code lost its comments and layout, to make the file fit.
    pub fn compacts_solution(&self) -> bool {
        self.compacts_solution
    }

    /// Whether the bundler read `file` as source code.
    pub fn is_made_from(&self, file: &Path) -> bool {
        file.canonicalize()
            .is_ok_and(|file| self.inputs.iter().any(|input| input.canonicalize().is_ok_and(|it| it == file)))
    }

    /// Builds the file with the judge's flags.
    pub fn compile(&self, executable: &Path) -> std::result::Result<(), Error> {
        self.compile_with("", executable)
    }

    /// As [`Bundle::compile`], with more source code at the end of the file.
    #[doc(hidden)]
    pub fn compile_with(&self, appended_source: &str, executable: &Path) -> std::result::Result<(), Error> {
        let stack = self.rustc.stack_flag()?;
        let flags: Vec<&str> = std::iter::once("-O").chain(stack.as_deref()).collect();
        let source = format!("{}\n{appended_source}", self.source);
        let executable = std::path::absolute(executable).unwrap_or_else(|_| executable.into());
        let diagnostics = self.rustc.run(&source, self.edition, &flags, Some(&executable))?;
        diagnostics.iter().find(|diagnostic| diagnostic.is_error()).map_or(Ok(()), |error| {
            let message = format!("cannot build the bundle as {}: {}", executable.display(), error.message);
            Err(Error::setup(message, "run `rustc -O` on the submission for the full report"))
        })
    }
}

/// Whether `text` starts with the header of a bundle, from this version or an earlier one.
#[doc(hidden)]
pub fn is_bundle(text: &str) -> bool {
    text.lines().next().is_some_and(|line| line.starts_with("// ") && line.contains("). Bundled by cfkit"))
}

/// Bundles a package's program.
pub fn bundle(request: &Request) -> std::result::Result<Bundle, Error> {
    let work = || {
        let graph = resolve::resolve(request)?;
        let attempt = |keep: Keep| attempt(&graph, request, keep);
        attempt(Keep::Solution).or_else(|error| match error.cause {
            Cause::Setup => Err(error),
            // A template's unused functions may be all that stands in the way.
            Cause::TooLarge => attempt(Keep::Nothing),
            Cause::Refused => attempt(Keep::Nothing).or_else(|error| attempt(Keep::LocalCrates).map_err(|_| error)),
            // Inference can lean on an impl of a type that no code names.
            Cause::Rejected if graph.has_local_library() => attempt(Keep::LocalCrates).map_err(|_| error),
            Cause::Rejected => Err(error),
        })
    };
    std::thread::scope(|threads| {
        match std::thread::Builder::new().stack_size(WORKER_STACK_BYTES).spawn_scoped(threads, work) {
            Ok(worker) => worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            Err(error) => Err(Error::setup(format!("cannot start a thread: {error}"), "free some memory")),
        }
    })
}

/// The pipeline. Loading has no line of its own, since the pruner loads each crate when it first gets there.
fn attempt(graph: &resolve::Graph, request: &Request, keep: Keep) -> Result<Bundle> {
    let rustc = Rustc { program: request.rustc.clone(), folder: graph.crates[resolve::SOLUTION].package.dir().into() };
    let mut program = program::Program::new(graph);
    let doubt = prune::prune(&mut program, keep)?;
    let plan = relocate::relocate(&mut program)?;
    let fits = |sections: &[render::Section]| render::size(&render::join(sections)) <= request.max_bytes;
    let mut sections = Vec::new();
    let layouts = [Readable::LocalCrates, Readable::Solution, Readable::Nothing];
    for readable in layouts.into_iter().filter(|&readable| readable != Readable::Nothing || keep == Keep::Nothing) {
        sections = render::render(&mut program, &plan, readable)?;
        if fits(&sections) {
            check::migrate(&mut program, &plan, &mut sections, &rustc)?;
            check::check(&program, &mut sections, &rustc).map_err(|error| match &doubt {
                Some(doubt) if !error.to_string().contains("macro") => {
                    error.with_note(&format!("perhaps because: {doubt}"))
                }
                _ => error,
            })?;
        }
        if fits(&sections) {
            let (source, inputs) = (render::join(&sections), program.sources.paths());
            let compacts_solution = readable == Readable::Nothing;
            let bundle =
                Bundle { source, edition: graph.edition(), rustc, inputs, warnings: Vec::new(), compacts_solution };
            return doubt.map_or(Ok(bundle), Err);
        }
    }
    Err(render::too_large(&program, &sections, request.max_bytes))
}
