//! Building a solution with one call to Cargo: optimised, but with overflow checks and debug assertions.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{BufRead, BufReader, Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, io};

use anstream::eprint;
use serde_json::Value;
use tempfile::TempDir;

use super::Solution;
use crate::error::{Error, Result};
use crate::ui::{self, Progress};
use crate::workspace::Workspace;

const WARNINGS_SHOWN: usize = 3;

/// What to build beside the plain solution.
#[derive(Clone, Copy, PartialEq)]
pub enum Extra {
    Nothing,
    StressTest,
    /// What a backtrace needs to name lines.
    LineTables,
}

pub struct Built {
    /// A copy that lasts as long as this value, and that no later build can replace.
    pub executable: PathBuf,
    /// Where Cargo put it.
    pub original: PathBuf,
    pub stress_test: Option<PathBuf>,
    _folder: TempDir,
}

/// What Cargo reported.
#[derive(Default)]
struct Report {
    executable: Option<PathBuf>,
    /// Whether Cargo took the executable to be up to date.
    fresh: bool,
    stress_test: Option<PathBuf>,
    warnings: Vec<String>,
    /// Each error's text, and whether it is in the solution or what that stands on.
    errors: Vec<(String, bool)>,
}

pub fn build(workspace: &Workspace, solution: &Solution, extra: Extra) -> Result<Built> {
    let ours = workspace.target_dir()?.join("cfkit");
    let scratch = ours.join("scratch");
    let cannot_write = |cause| Error::io("write in", &ours, cause);
    let progress = Progress::start(format!("building {}", solution.name));
    // Programs of one name share one path, so nobody else may build until we have taken our copy.
    let lock = fs::create_dir_all(&scratch).and_then(|()| File::create(ours.join("build.lock")));
    let _lock = lock.and_then(|file| file.lock().map(|()| file)).map_err(cannot_write)?;
    drop(progress);

    let owners = Owners::of(solution, &ours);
    let (mut built, mut report) = compile(workspace, solution, extra)?;
    if report.fresh && owners.may_have_replaced(&built) {
        let cleaned = cargo("clean", workspace, solution).output().map_err(cannot_run_cargo)?;
        if !cleaned.status.success() {
            return Err(cargo_failed(solution, &String::from_utf8_lossy(&cleaned.stderr)));
        }
        (built, report) = compile(workspace, solution, extra)?;
    }
    owners.record(&built).map_err(cannot_write)?;
    if !report.fresh && extra != Extra::LineTables {
        report.warnings.iter().take(WARNINGS_SHOWN).for_each(ui::warning);
    }

    let folder = TempDir::new_in(&scratch).map_err(cannot_write)?;
    let executable = folder.path().join(built.file_name().unwrap_or_default());
    fs::copy(&built, &executable).map_err(|cause| Error::io("copy", &built, cause))?;
    Ok(Built { executable, original: built, stress_test: report.stress_test, _folder: folder })
}

fn compile(workspace: &Workspace, solution: &Solution, extra: Extra) -> Result<(PathBuf, Report)> {
    let mut command = cargo(if extra == Extra::LineTables { "rustc" } else { "build" }, workspace, solution);
    command.args([&format!("--{}", solution.kind), &solution.name, "--message-format=json-diagnostic-rendered-ansi"]);
    command.args(match extra {
        Extra::Nothing => &[][..],
        Extra::StressTest => &["--test", "stress"],
        Extra::LineTables => &["--", "-Cdebuginfo=line-tables-only", "-Cstrip=none"],
    });
    if extra == Extra::LineTables && cfg!(target_os = "macos") {
        // A copy of the executable would not find a .dSYM bundle.
        command.arg("-Csplit-debuginfo=unpacked");
    }
    let mut progress = Progress::start(format!("building {}", solution.name));
    let mut stderr = tempfile::tempfile().map_err(|cause| Error::io("write in", &env::temp_dir(), cause))?;
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(stderr.try_clone().map_err(cannot_run_cargo)?);
    let mut child = command.spawn().map_err(cannot_run_cargo)?;
    let mut report = Report::default();
    for line in BufReader::new(child.stdout.take().expect("stdout is piped")).split(b'\n').map_while(io::Result::ok) {
        let message: Value = serde_json::from_slice(&line).unwrap_or_default();
        if let (Some(false), Some(name)) = (message["fresh"].as_bool(), message["target"]["name"].as_str()) {
            progress.update(format!("building {} ({name} is done)", solution.name));
        }
        report.take_in(&message, solution);
    }
    let status = child.wait().map_err(cannot_run_cargo)?;
    drop(progress);

    if let Some(executable) = report.executable.take().filter(|_| status.success()) {
        return Ok((executable, report));
    }
    report.errors.iter().for_each(|(text, _)| eprint!("{text}"));
    Err(if report.errors.iter().any(|&(_, in_solution)| in_solution) {
        Error::failed(format!("{} does not compile", solution.name), "mend the first error above")
    } else if !report.errors.is_empty() {
        Error::setup("tests/stress.rs does not compile", "mend the first error above")
    } else {
        let mut text = Vec::new();
        let _ = stderr.rewind().and_then(|()| stderr.read_to_end(&mut text));
        cargo_failed(solution, &String::from_utf8_lossy(&text))
    })
}

/// A Cargo command for the package. A dev profile that is optimised is used as it is, so that `cargo test` and we share
/// our work. Otherwise we add a profile, and leave the user's builds alone.
pub fn cargo(subcommand: &str, workspace: &Workspace, solution: &Solution) -> Command {
    let level = workspace.manifest.get(&["profile", "dev", "opt-level"]).and_then(|level| level.as_integer());
    let (profile, own) = match level {
        Some(1..) => ("dev", &[][..]),
        _ => ("cfkit", &["inherits='dev'", "opt-level=2", "debug=false", "incremental=false"][..]),
    };
    let mut command = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    command.args([subcommand, "--quiet", "--profile", profile, "--package", &solution.package.name]);
    command.arg("--manifest-path").arg(solution.package.manifest_path());
    for setting in own.iter().chain(&["overflow-checks=true", "debug-assertions=true"]) {
        command.args(["--config", &format!("profile.{profile}.{setting}")]);
    }
    command
}

impl Report {
    fn take_in(&mut self, message: &Value, solution: &Solution) {
        let (target, diagnostic) = (&message["target"], &message["message"]);
        let is_test = target["kind"][0] == "test";
        let is_solution = target["kind"][0] == solution.kind && target["name"] == solution.name;
        match (message["executable"].as_str(), diagnostic["level"].as_str(), diagnostic["rendered"].as_str()) {
            (Some(path), ..) if is_solution => {
                (self.executable, self.fresh) = (Some(path.into()), message["fresh"] == true)
            }
            (Some(path), ..) if is_test => self.stress_test = Some(path.into()),
            (_, Some("error"), Some(text)) => self.errors.push((text.to_owned(), !is_test)),
            (_, Some("warning"), _) if is_solution => {
                let span = &diagnostic["spans"][0];
                if let (Some(file), Some(text)) = (span["file_name"].as_str(), diagnostic["message"].as_str()) {
                    self.warnings.push(format!("{file}:{}: {text}", span["line_start"]));
                }
            }
            _ => {}
        }
    }
}

/// The packages that have built a program of one name in this target directory, each with a hash of what it built.
///
/// Cargo can call a program up to date when another package's has taken its place: on Windows, and wherever two
/// workspaces share a target directory.
struct Owners {
    folder: PathBuf,
    own: PathBuf,
}

impl Owners {
    fn of(solution: &Solution, ours: &Path) -> Self {
        let folder = ours.join("owners").join(solution.kind).join(&solution.name);
        Self { own: folder.join(hash(&solution.package.dir)), folder }
    }

    fn may_have_replaced(&self, executable: &Path) -> bool {
        let mut all = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        all.any(|entry| entry.path() != self.own)
            && fs::read_to_string(&self.own).ok() != Some(hash(fs::read(executable).ok()))
    }

    fn record(&self, executable: &Path) -> io::Result<()> {
        fs::create_dir_all(&self.folder)?;
        fs::write(&self.own, hash(Some(fs::read(executable)?)))
    }
}

fn hash(value: impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}

fn cannot_run_cargo(cause: io::Error) -> Error {
    Error::setup(format!("cannot run cargo: {cause}"), "install Rust, and put cargo on the PATH")
}

fn cargo_failed(solution: &Solution, stderr: &str) -> Error {
    let name = &solution.package.name;
    Error::setup(
        format!("Cargo cannot build {name}:\n{stderr}"),
        format!("mend that, until `cargo build -p {name}` works"),
    )
}
