//! Running rustc on a text, and telling a fault of the text from one of the machine.

use crate::edition::Edition;
use crate::error::{Error, Result};
use crate::judge::{JUDGE_RUST, STACK_BYTES};
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel, DiagnosticSpan};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use tempfile::TempDir;

/// What a compiled bundle calls its source file, as in the position of a panic.
pub const BUNDLE_FILE: &str = "bundle.rs";
/// The judge's platform first.
const WINDOWS_TARGETS: [&str; 2] = ["x86_64-pc-windows-msvc", "x86_64-pc-windows-gnu"];
/// These would change what rustc or Clippy accepts, or which version it claims to be.
pub const COMPILER_VARIABLES: [&str; 7] = [
    "RUSTC_BOOTSTRAP",
    "RUSTC_OVERRIDE_VERSION_STRING",
    "RUSTC_FORCE_RUSTC_VERSION",
    "RUST_MIN_STACK",
    "CLIPPY_ARGS",
    "CARGO_PKG_RUST_VERSION",
    "SYSROOT",
];
/// For [`Rustc::llvm_input`].
pub const LLVM_FLAGS: [&str; 4] =
    ["--emit=llvm-ir", "-Cno-prepopulate-passes", "-Ccodegen-units=1", "--cap-lints=allow"];
const SETTING_HELP: &str = "install Rust, or correct the `rustc` setting or CFKIT_RUSTC";
const MACHINE_HELP: &str = "the solution is not at fault; check the free disk space and memory, and the linker";

#[derive(Clone, Debug)]
pub struct Rustc {
    program: PathBuf,
    /// Where it runs, so that rustup picks the package's toolchain.
    folder: PathBuf,
    /// What `rustc -vV` prints.
    pub version: String,
    sysroot: PathBuf,
    /// The cfgs of its host.
    pub cfgs: BTreeSet<String>,
    /// A Windows target whose std is installed, unless the host is Windows itself.
    pub windows_target: Option<&'static str>,
}

/// One run of rustc, with the judge's cfgs.
#[derive(Clone, Debug, Hash)]
pub struct Job {
    pub source: String,
    pub edition: Edition,
    pub flags: Vec<String>,
}

impl Job {
    pub fn new(source: String, edition: Edition, flags: &[&str]) -> Job {
        Job { source, edition, flags: flags.iter().map(|&flag| flag.into()).collect() }
    }
}

impl Rustc {
    pub fn find(program: &Path, folder: &Path) -> Result<Rustc> {
        let ask = |args: &[&str]| {
            let output = run(command(program, folder).args(args))?;
            if !output.status.success() {
                return Err(Error::setup(stopped(program, &output), SETTING_HELP));
            }
            Ok(String::from_utf8_lossy(&output.stdout).into_owned())
        };
        let version = ask(&["-vV"])?;
        let printed = ask(&["--print=sysroot", "--print=cfg"])?;
        let (sysroot, cfgs) = printed.split_once('\n').unwrap_or_default();
        let cfgs: BTreeSet<String> = cfgs.lines().map(String::from).collect();
        let sysroot = PathBuf::from(sysroot.trim_end());
        let has_std = |target: &&str| sysroot.join("lib/rustlib").join(target).join("lib").is_dir();
        let windows_target = WINDOWS_TARGETS.into_iter().find(has_std).filter(|_| !cfgs.contains("windows"));
        Ok(Rustc { program: program.into(), folder: folder.into(), version, sysroot, cfgs, windows_target })
    }

    /// Such as `1.89.0`.
    pub fn release(&self) -> &str {
        self.version_field("release: ")
    }

    /// The name by which rustup knows it.
    pub fn toolchain(&self) -> impl std::fmt::Display {
        self.sysroot.file_name().unwrap_or_default().display()
    }

    /// A suffix such as `-nightly` makes it another compiler.
    pub fn is_judges_version(&self) -> bool {
        self.release().split('.').take(2).eq(JUDGE_RUST.split('.').take(2)) && !self.release().contains('-')
    }

    pub fn is_newer_than_judges(&self) -> bool {
        let minor = |version: &str| version.split('.').nth(1).and_then(|minor| minor.parse::<u32>().ok());
        minor(self.release()) > minor(JUDGE_RUST)
    }

    /// The same compiler with Clippy's lints, if those are installed.
    pub fn clippy(&self) -> Option<Rustc> {
        let program = self.sysroot.join("bin").join("clippy-driver").with_extension(std::env::consts::EXE_EXTENSION);
        program.is_file().then(|| Rustc { program, folder: self.sysroot.clone(), ..self.clone() })
    }

    fn version_field(&self, label: &str) -> &str {
        self.version.lines().find_map(|line| line.strip_prefix(label)).unwrap_or_default()
    }

    /// The flag that gives a program the judge's stack, on platforms where the linker sets it.
    pub fn stack_flag(&self) -> Option<String> {
        let host = self.version_field("host: ");
        if host.ends_with("-msvc") {
            Some(format!("-Clink-arg=/STACK:{STACK_BYTES}"))
        } else if host.contains("-windows-") {
            Some(format!("-Clink-arg=-Wl,--stack,{STACK_BYTES}"))
        } else if host.contains("-apple-") {
            Some(format!("-Clink-arg=-Wl,-stack_size,{STACK_BYTES:#x}"))
        } else {
            None
        }
    }

    /// As [`Rustc::compile`], for the diagnostics alone.
    pub fn check(&self, job: &Job) -> Result<Vec<Diagnostic>> {
        self.compile(job, &scratch_folder()?.path().join("bundle"))
    }

    /// The code that a job with [`LLVM_FLAGS`] gives to LLVM, or else its errors.
    pub fn llvm_input(&self, job: &Job) -> Result<std::result::Result<String, Vec<Diagnostic>>> {
        let scratch = scratch_folder()?;
        let output = scratch.path().join("bundle.ll");
        let diagnostics = self.compile(job, &output)?;
        if diagnostics.iter().any(is_error) {
            return Ok(Err(diagnostics));
        }
        std::fs::read_to_string(&output).map(Ok).map_err(|error| {
            let message = format!("cannot read what rustc wrote to {}: {error}", output.display());
            Error::setup(message, "free some disk space")
        })
    }

    /// The diagnostics hold an error exactly if the source is at fault; a fault of the machine is an `Err`.
    pub fn compile(&self, job: &Job, output: &Path) -> Result<Vec<Diagnostic>> {
        let diagnostics = self.diagnostics(job, output)?;
        // An error with a place or a code is about the source. Failing to link or to write a file has neither.
        let mut errors = diagnostics.iter().filter(|diagnostic| is_error(diagnostic));
        let Some(error) = errors.clone().next() else { return Ok(diagnostics) };
        if errors.any(|error| error.level != DiagnosticLevel::Ice && (error.code.is_some() || !error.spans.is_empty()))
        {
            return Ok(diagnostics);
        }
        let report = error.rendered.as_deref().unwrap_or(&error.message).trim_end();
        let names_system_fault = ["(os error", "No space left", "signal"].iter().any(|words| report.contains(words));
        let empty_program = Job { source: "fn main() {}".into(), edition: job.edition, flags: job.flags.clone() };
        let fails_for_any_source = || {
            let diagnostics = self.diagnostics(&empty_program, &scratch_folder()?.path().join("empty"))?;
            Ok::<bool, Error>(diagnostics.iter().any(is_error))
        };
        if error.level == DiagnosticLevel::Ice || names_system_fault || fails_for_any_source()? {
            let message = format!("{} cannot build a program here:\n{report}", self.program.display());
            return Err(Error::setup(message, MACHINE_HELP));
        }
        Ok(diagnostics)
    }

    fn diagnostics(&self, job: &Job, output: &Path) -> Result<Vec<Diagnostic>> {
        let scratch = scratch_folder()?;
        let file = scratch.path().join(BUNDLE_FILE);
        std::fs::write(&file, &job.source).map_err(cannot_write)?;
        // Clippy takes the judge's version from here, and none of the user's settings. rustc ignores it.
        std::fs::write(scratch.path().join("clippy.toml"), format!("msrv = {JUDGE_RUST:?}")).map_err(cannot_write)?;
        let mut command = command(&self.program, &self.folder);
        command.env("CLIPPY_CONF_DIR", scratch.path());
        command.arg(format!("--remap-path-prefix={}=", scratch.path().display()));
        command.arg(&file).arg(format!("--edition={}", job.edition));
        command.args(["--cfg=ONLINE_JUDGE", "-Cdebug-assertions=off", "--error-format=json", "-Awarnings"]);
        let finished = run(command.args(&job.flags).arg("-o").arg(output))?;
        let stderr = String::from_utf8_lossy(&finished.stderr);
        let diagnostics: Vec<Diagnostic> = stderr.lines().filter_map(|line| serde_json::from_str(line).ok()).collect();
        if finished.status.success() || diagnostics.iter().any(is_error) {
            Ok(diagnostics)
        } else {
            Err(Error::setup(stopped(&self.program, &finished), MACHINE_HELP))
        }
    }
}

fn command(program: &Path, folder: &Path) -> Command {
    let mut command = Command::new(program);
    for variable in COMPILER_VARIABLES {
        command.env_remove(variable);
    }
    command.current_dir(folder);
    command
}

fn run(command: &mut Command) -> Result<Output> {
    command
        .stdin(Stdio::null())
        .output()
        .map_err(|error| Error::setup(format!("cannot run {}: {error}", command.get_program().display()), SETTING_HELP))
}

fn stopped(program: &Path, output: &Output) -> String {
    let stderr = String::from_utf8_lossy(&output.stderr);
    format!("{} stopped with {}\n{stderr}", program.display(), output.status).trim_end().into()
}

fn scratch_folder() -> Result<TempDir> {
    tempfile::tempdir().map_err(cannot_write)
}

fn cannot_write(error: std::io::Error) -> Error {
    Error::setup(format!("cannot write to {}: {error}", std::env::temp_dir().display()), "free some disk space")
}

pub fn is_error(diagnostic: &Diagnostic) -> bool {
    matches!(diagnostic.level, DiagnosticLevel::Error | DiagnosticLevel::Ice)
        && !diagnostic.message.starts_with("aborting due to")
}

/// An error's code, or a lint's name.
pub fn code(diagnostic: &Diagnostic) -> Option<&str> {
    diagnostic.code.as_ref().map(|code| code.code.as_str())
}

/// The spans in the bundle where a diagnostic applies: the place itself, then the macro calls that led there.
pub fn places(diagnostic: &Diagnostic) -> impl Iterator<Item = &DiagnosticSpan> {
    let primary = diagnostic.spans.iter().find(|span| span.is_primary);
    let calls = std::iter::successors(primary, |span| span.expansion.as_ref().map(|expansion| &expansion.span));
    calls.filter(|span| is_in_bundle(span))
}

pub fn is_in_bundle(span: &DiagnosticSpan) -> bool {
    span.file_name.ends_with(BUNDLE_FILE)
}
