//! Running rustc on a text, and reading its diagnostics.

use crate::error::{Error, Result};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

const FILE: &str = "bundle.rs";

#[derive(Deserialize, Serialize)]
pub struct Diagnostic {
    pub message: String,
    pub level: String,
    code: Option<Code>,
    pub spans: Vec<Span>,
    pub children: Vec<Diagnostic>,
}

#[derive(Deserialize, Serialize)]
struct Code {
    code: String,
}

#[derive(Deserialize, Serialize)]
pub struct Span {
    file_name: String,
    pub byte_start: usize,
    pub byte_end: usize,
    is_primary: bool,
    pub label: Option<String>,
    pub suggested_replacement: Option<String>,
    pub suggestion_applicability: Option<String>,
    pub expansion: Option<Box<Expansion>>,
}

#[derive(Deserialize, Serialize)]
pub struct Expansion {
    span: Span,
}

impl Diagnostic {
    pub fn code(&self) -> &str {
        self.code.as_ref().map_or("", |code| &code.code)
    }

    pub fn is_error(&self) -> bool {
        self.level.starts_with("error") && !self.message.starts_with("aborting due to")
    }

    /// The spans in the bundle where this applies: the place itself, then the macro calls that led there.
    pub fn places(&self) -> impl Iterator<Item = &Span> {
        let primary = self.spans.iter().find(|span| span.is_primary);
        let calls = std::iter::successors(primary, |span| span.expansion.as_ref().map(|expansion| &expansion.span));
        calls.filter(|span| span.is_in_bundle())
    }
}

impl Span {
    pub fn is_in_bundle(&self) -> bool {
        self.file_name.ends_with(FILE)
    }
}

#[derive(Clone, Debug)]
pub struct Rustc {
    pub program: PathBuf,
    /// Where it runs, so that rustup picks the package's toolchain.
    pub folder: PathBuf,
}

impl Rustc {
    /// The flag that gives a program the judge's stack, on platforms where the linker sets it.
    pub fn stack_flag(&self) -> Result<Option<String>> {
        let output = Command::new(&self.program).arg("-vV").current_dir(&self.folder).output().map_err(|error| {
            let help = "install Rust, or correct the `rustc` setting or CFKIT_RUSTC";
            Error::setup(format!("cannot run {}: {error}", self.program.display()), help)
        })?;
        let version = String::from_utf8_lossy(&output.stdout);
        let host = version.lines().find_map(|line| line.strip_prefix("host: ")).unwrap_or_default();
        let bytes = crate::STACK_BYTES;
        Ok(if host.ends_with("-msvc") {
            Some(format!("-Clink-arg=/STACK:{bytes}"))
        } else if host.contains("-windows-") {
            Some(format!("-Clink-arg=-Wl,--stack,{bytes}"))
        } else if host.contains("-apple-") {
            Some(format!("-Clink-arg=-Wl,-stack_size,{bytes:#x}"))
        } else {
            None
        })
    }

    /// Compiles `source` as the judge would, but for `flags`. The diagnostics hold an error exactly if it failed.
    pub fn run(&self, source: &str, edition: u16, flags: &[&str], output: Option<&Path>) -> Result<Vec<Diagnostic>> {
        let cannot_write = |error: std::io::Error| {
            Error::setup(format!("cannot write to {}: {error}", std::env::temp_dir().display()), "free some disk space")
        };
        let scratch = tempfile::tempdir().map_err(cannot_write)?;
        let file = scratch.path().join(FILE);
        std::fs::write(&file, source).map_err(cannot_write)?;
        let mut command = Command::new(&self.program);
        command.current_dir(&self.folder).stdin(Stdio::null()).env_remove("RUSTC_BOOTSTRAP");
        command.arg(&file).arg(format!("--edition={edition}"));
        command.args(["--cfg=ONLINE_JUDGE", "--error-format=json", "-Awarnings"]).args(flags);
        command.arg("-o").arg(output.map_or_else(|| scratch.path().join("bundle"), Path::to_path_buf));
        let help = "install Rust, or correct the `rustc` setting or CFKIT_RUSTC";
        let failure = |why: String| Error::setup(format!("cannot run {}: {why}", self.program.display()), help);
        let finished = command.output().map_err(|error| failure(error.to_string()))?;
        let stderr = String::from_utf8_lossy(&finished.stderr);
        let diagnostics: Vec<Diagnostic> = stderr.lines().filter_map(|line| serde_json::from_str(line).ok()).collect();
        match finished.status.success() || diagnostics.iter().any(Diagnostic::is_error) {
            true => Ok(diagnostics),
            false => Err(failure(format!("{}\n{}", finished.status, stderr.trim_end()))),
        }
    }
}
