//! A temporary folder outside the checkout, in which to run commands.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, SystemTime};

use tempfile::TempDir;

use crate::{Run, Running, Serving, cargo_path, cfkit, checkout, eventually, fixture_files, run, run_with_input};

/// A folder that is deleted when dropped.
///
/// Commands run in it build into a target directory that outlives it, so that proconio and the like are compiled once
/// and not for each test. Cargo takes same-named packages of two workspaces for one another, so only one `Scratch`
/// holds a given target directory at a time; its files are newer than any earlier build, and so are built afresh.
pub struct Scratch {
    folder: TempDir,
    target_dir: PathBuf,
    _lock: File,
}

impl Scratch {
    pub fn empty() -> Self {
        let pool = checkout().join("target/scratch");
        fs::create_dir_all(&pool).unwrap();
        let claim = |slot: u32| {
            let lock = File::create(pool.join(format!("{slot}.lock"))).unwrap();
            match lock.try_lock() {
                Ok(()) => Some((pool.join(slot.to_string()), lock)),
                Err(fs::TryLockError::WouldBlock) => None,
                Err(cause) => panic!("cannot lock a file in {}: {cause}", pool.display()),
            }
        };
        let (target_dir, _lock) = (0..).find_map(claim).unwrap();
        Self { folder: TempDir::with_prefix("cfkit-").unwrap(), target_dir, _lock }
    }

    /// A folder with a fixture's files. It starts from the checkout's `Cargo.lock`, so that crates which the checkout
    /// uses have the same versions and need no network.
    pub fn with(fixture: &str) -> Self {
        let scratch = Self::empty();
        scratch.write("Cargo.lock", fs::read(checkout().join("Cargo.lock")).unwrap());
        scratch.add(fixture);
        scratch
    }

    /// Like [`Self::with`], and its `Cargo.toml` gets the dev profile that `cfkit init` writes. With any other profile,
    /// proconio and the like would be compiled once more.
    pub fn with_usual_profile(fixture: &str) -> Self {
        let template = fs::read_to_string(checkout().join("crates/tools/cfkit/templates/workspace.toml")).unwrap();
        let profile = &template[template.find("[profile.dev]").unwrap()..];
        let scratch = Self::with(fixture);
        scratch.write("Cargo.toml", format!("{}\n{profile}", scratch.read("Cargo.toml")));
        scratch
    }

    /// A copy of this repository's packages.
    pub fn with_copy_of_checkout() -> Self {
        let scratch = Self::empty();
        let mut pending = Vec::from(["Cargo.toml", "Cargo.lock", "bundler", "crates", "tests"].map(PathBuf::from));
        while let Some(relative) = pending.pop() {
            let original = checkout().join(&relative);
            match fs::read_dir(&original) {
                Ok(entries) => pending.extend(entries.map(|entry| relative.join(entry.unwrap().file_name()))),
                Err(_) => scratch.write(relative, fs::read(original).unwrap()),
            }
        }
        scratch
    }

    /// A lone package `p` with no dependencies and one sample, whose input is `1 2` and whose answer is `3`.
    pub fn with_package(settings: &str, main: &str) -> Self {
        let scratch = Self::with("-- samples/1.in\n1 2\n-- samples/1.out\n3\n");
        let manifest = "[package]\nname = 'p'\nedition = '2024'\n[package.metadata.cfkit]";
        scratch.write("Cargo.toml", format!("{manifest}\n{settings}"));
        scratch.write("src/main.rs", main);
        scratch
    }

    /// Writes a fixture's files.
    pub fn add(&self, fixture: &str) {
        for (path, contents) in fixture_files(fixture) {
            self.write(path, contents);
        }
    }

    pub fn root(&self) -> &Path {
        self.folder.path()
    }

    pub fn target_dir(&self) -> &Path {
        &self.target_dir
    }

    pub fn path(&self, relative: impl AsRef<Path>) -> PathBuf {
        self.root().join(relative)
    }

    pub fn write(&self, relative: impl AsRef<Path>, contents: impl AsRef<[u8]>) {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    /// Puts a file with an old time in the place of another, as `mv` or unzip would.
    pub fn replace_with_older(&self, relative: &str, contents: &str) {
        self.write("older", contents);
        let old_time = SystemTime::now() - Duration::from_secs(3600);
        File::options().write(true).open(self.path("older")).unwrap().set_modified(old_time).unwrap();
        // Windows refuses while a watcher looks at the file.
        eventually("the file is free", || fs::rename(self.path("older"), self.path(relative)).is_ok());
    }

    #[track_caller]
    pub fn read(&self, relative: impl AsRef<Path>) -> String {
        let path = self.path(relative);
        fs::read_to_string(&path).unwrap_or_else(|cause| panic!("cannot read {}: {cause}", path.display()))
    }

    /// Any program, set to run at the root with this folder's target directory, no forced colour and no clipboard.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.root()).env("CARGO_TARGET_DIR", &self.target_dir);
        command.env_remove("RUST_BACKTRACE").env_remove("CLICOLOR_FORCE").env_remove("CARGO_TERM_COLOR");
        command.env("CFKIT_CLIPBOARD", "").env("CFKIT", cfkit());
        command
    }

    /// Compiles a stand-in for another program, and returns its path in quotes, as a setting would name it.
    pub fn stand_in(&self, name: &str, main: &str) -> String {
        let program = self.path(name).with_extension(std::env::consts::EXE_EXTENSION);
        run_with_input(self.command("rustc").args(["--edition=2021", "-", "-o"]).arg(&program), main).exits(0);
        format!("'{}'", program.display())
    }

    /// Runs `cfkit` at the root.
    pub fn cfkit(&self, arguments: &[&str]) -> Run {
        self.cfkit_in("", arguments)
    }

    /// Runs `cfkit` in a folder below the root.
    pub fn cfkit_in(&self, folder: &str, arguments: &[&str]) -> Run {
        run(self.command(cfkit()).current_dir(self.path(folder)).args(arguments))
    }

    /// Runs `cfkit` at the root, after a line of shell such as `ulimit -s 1024`.
    pub fn cfkit_after(&self, shell: &str, arguments: &[&str]) -> Run {
        run(self.command("sh").args(["-c", &format!("{shell}; exec \"$0\" \"$@\"")]).arg(cfkit()).args(arguments))
    }

    /// Starts `cfkit` at the root on a terminal, which util-linux's `script` provides. `shell` runs first.
    pub fn on_terminal(&self, shell: &str, arguments: &str) -> Running {
        let mut command = self.command("script");
        command.args(["-qec", &format!("{shell}\nexec \"$CFKIT\" {arguments}"), "/dev/null"]);
        command.env("NO_COLOR", "1").env("SHELL", "sh");
        Running::start(command)
    }

    /// Starts `cfkit` at the root, and leaves it running.
    pub fn start(&self, arguments: &[&str]) -> Running {
        let mut command = self.command(cfkit());
        command.args(arguments);
        Running::start(command)
    }

    /// Starts a `cfkit` command that serves a port, in a folder below the root.
    pub fn serve_in(&self, folder: &str, arguments: &[&str]) -> Serving {
        let mut command = self.command(cfkit());
        command.current_dir(self.path(folder)).args(arguments);
        Serving::start(command)
    }

    /// The names in a folder below the root, sorted.
    pub fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).into_iter().flatten();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// Runs Cargo at the root.
    pub fn cargo(&self, arguments: &[&str]) -> Run {
        run(self.command(cargo_path()).args(arguments))
    }
}

/// A program that prints one line.
pub fn printing(text: &str) -> String {
    format!("fn main() {{ println!({text:?}) }}")
}
