//! Workspaces for the bundler, and running what it writes.

use std::path::PathBuf;

use cfkit_bundler::{Bundle, Error, Request};

use crate::{Run, Scratch, cargo_path, fixture_files, run, run_with_input};

impl Scratch {
    /// Like [`Scratch::with`], with two additions.
    ///
    /// A path may be followed by `+crlf`, `+bom` or `+unended` (no last line break). And the file `crates` stands for
    /// the manifests: each line is `name edition`, then after each `;` a sibling's name or a line of dependencies.
    pub fn for_bundling(fixture: &str) -> Self {
        let scratch = Self::with("");
        for (marker, mut text) in fixture_files(fixture) {
            let mut words = marker.split(" +");
            let path = words.next().unwrap();
            for option in words.collect::<Vec<_>>().into_iter().rev() {
                text = match option {
                    "crlf" => text.replace('\n', "\r\n"),
                    "bom" => format!("\u{feff}{text}"),
                    "unended" => text.strip_suffix('\n').unwrap().to_owned(),
                    _ => panic!("unknown option in {marker}"),
                };
            }
            if path == "crates" { scratch.write_manifests(&text) } else { scratch.write(path, text) }
        }
        scratch
    }

    fn write_manifests(&self, crates: &str) {
        self.write("Cargo.toml", "[workspace]\nresolver = \"3\"\nmembers = [\"sol\"]\n");
        for line in crates.lines() {
            let mut parts = line.split(';').map(str::trim);
            let (name, edition) = parts.next().unwrap().split_once(' ').unwrap();
            let dependency = |part: &str| match part.contains(['=', '[']) {
                true => format!("{part}\n"),
                false => format!("{part} = {{ path = \"../{part}\" }}\n"),
            };
            let head = format!("[package]\nname = \"{name}\"\nversion = \"0.1.0\"\nedition = \"{edition}\"\n");
            let manifest = format!("{head}[dependencies]\n{}", parts.map(dependency).collect::<String>());
            self.write(format!("{name}/Cargo.toml"), manifest);
        }
    }

    /// The `src` folder of a crate that this workspace depends on.
    pub fn source_of(&self, name: &str) -> PathBuf {
        let metadata = self.cargo(&["metadata", "--format-version=1"]).exits(0).stdout;
        let metadata: serde_json::Value = serde_json::from_str(&metadata).unwrap();
        let package = metadata["packages"].as_array().unwrap().iter().find(|package| package["name"] == name);
        PathBuf::from(package.unwrap()["manifest_path"].as_str().unwrap()).with_file_name("src")
    }

    /// Bundles the package `sol` through the library, which takes requests that the command cannot make.
    pub fn bundle_with(&self, adjust: impl FnOnce(&mut Request)) -> Result<Bundle, Error> {
        self.write(".cargo/config.toml", format!("build.target-dir = {:?}\n", self.target_dir()));
        let mut request = Request::new("sol", self.path("sol/Cargo.toml"), "sol");
        adjust(&mut request);
        cfkit_bundler::bundle(&request)
    }

    /// The same with every cut that the bundler knows, and no retry.
    pub fn bundle_with_strongest_pruning(&self) -> Result<String, Error> {
        let bundle = self.bundle_with(|request| (request.strongest_pruning, request.max_bytes) = (true, usize::MAX));
        bundle.map(|bundle| bundle.source)
    }

    /// Has Cargo build `sol` with the judge's cfgs, and runs it. The optimiser is left out, since it only takes time.
    #[track_caller]
    pub fn run_under_cargo(&self, input: &str) -> Run {
        let mut cargo = self.command(cargo_path());
        cargo.args(["run", "--quiet", "--package=sol", "--release", "--config=profile.release.opt-level=0"]);
        run_with_input(cargo.env("RUSTFLAGS", "--cfg=ONLINE_JUDGE --cap-lints=allow"), input)
    }

    /// Compiles a bundle with plain rustc and `flags`, in `edition` or else the one that its header names.
    #[track_caller]
    pub fn compile(&self, bundle: &str, edition: Option<&str>, flags: &[&str]) -> PathBuf {
        let language = format!("Rust {} (", cfkit_bundler::JUDGE_RUST);
        let header = bundle.lines().next().unwrap();
        let edition = edition.unwrap_or_else(|| &header.split_once(&language).expect("a language is named").1[..4]);
        let program = self.path("alone/program").with_extension(std::env::consts::EXE_EXTENSION);
        self.write("alone/program.rs", bundle);
        let mut rustc = self.command("rustc");
        rustc.args(["alone/program.rs", "--cfg", "ONLINE_JUDGE", "--edition", edition]).args(flags);
        run(rustc.arg("-o").arg(&program)).exits(0);
        program
    }

    /// Compiles a bundle as the judge does, and runs it.
    #[track_caller]
    pub fn run_bundle(&self, bundle: &str, input: &str) -> Run {
        run_with_input(&mut self.command(self.compile(bundle, None, &["-O"])), input)
    }

    /// The same without the optimiser.
    #[track_caller]
    pub fn run_bundle_unoptimised(&self, bundle: &str, input: &str) -> Run {
        run_with_input(&mut self.command(self.compile(bundle, None, &["-Cdebug-assertions=off"])), input)
    }
}
