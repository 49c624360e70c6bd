//! A package and its programs, found as Cargo finds them.

use std::fmt;
use std::path::{Path, PathBuf};

use toml_edit::Item;

use crate::Manifest;
use crate::files::{self, normalize};

/// What `cfkit add` writes. It declares each as a binary, for `cargo check` to see, but none is a solution.
pub const HELPER_FILES: [&str; 4] = ["brute.rs", "check.rs", "interact.rs", "relay.rs"];

#[derive(Clone)]
pub struct Package {
    pub name: String,
    /// The folder of its manifest, absolute.
    pub dir: PathBuf,
    pub manifest: Manifest,
    /// Its binaries by name, and then its examples.
    pub targets: Vec<Target>,
}

/// A binary or an example.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Target {
    pub kind: TargetKind,
    pub name: String,
    /// The file of its `main`, absolute.
    pub source: PathBuf,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TargetKind {
    Bin,
    Example,
}

impl Package {
    /// `None` for a manifest that has only a workspace.
    pub fn new(manifest: Manifest) -> Option<Self> {
        let name = manifest.name()?.to_owned();
        let targets = [TargetKind::Bin, TargetKind::Example].map(|kind| targets(&manifest, &name, kind)).concat();
        Some(Self { name, dir: manifest.dir.clone(), manifest, targets })
    }

    /// Its binaries, or its examples if it has no binary.
    pub fn solutions(&self) -> Vec<&Target> {
        self.targets.iter().filter(|target| target.kind == self.targets[0].kind).collect()
    }

    /// The program that stands for the package: its `default-run`, the one with its name, or the only one.
    pub fn main(&self) -> Option<&Target> {
        let wanted = self.manifest.text(&["package", "default-run"]).unwrap_or(&self.name);
        match &self.solutions()[..] {
            [only] => Some(only),
            several => several.iter().copied().find(|target| target.name == wanted),
        }
    }

    /// Where a program's samples are if it does not share the package's.
    pub fn own_samples_dir(&self, target: &Target) -> PathBuf {
        match self.manifest.text(&[&target.settings_keys()[..], &["samples"]].concat()) {
            Some(folder) => normalize(self.dir.join(folder)),
            None => self.shared_samples_dir().join(&target.name),
        }
    }

    pub fn shared_samples_dir(&self) -> PathBuf {
        normalize(self.dir.join(self.manifest.text(&["package", "metadata", "cfkit", "samples"]).unwrap_or("samples")))
    }

    /// Whether a program has samples or settings of its own, and so is a problem apart from the others.
    pub fn sets_apart(&self, target: &Target) -> bool {
        self.own_samples_dir(target).is_dir() || self.manifest.get(&target.settings_keys()).is_some()
    }
}

impl Target {
    /// Where its own settings are in the manifest.
    pub fn settings_keys(&self) -> [&str; 5] {
        ["package", "metadata", "cfkit", self.kind.word(), &self.name]
    }

    /// Its folder if it has one, such as `src/bin/a/`, or else its file.
    pub fn source_or_folder(&self) -> &Path {
        let is_own = |folder: &&Path| folder.ends_with(&self.name) && !folder.join("Cargo.toml").is_file();
        self.source.parent().filter(is_own).unwrap_or(&self.source)
    }
}

impl TargetKind {
    /// As in Cargo's flags and tables.
    pub fn word(self) -> &'static str {
        match self {
            Self::Bin => "bin",
            Self::Example => "example",
        }
    }

    fn folder(self) -> &'static Path {
        Path::new(match self {
            Self::Bin => "src/bin",
            Self::Example => "examples",
        })
    }
}

impl fmt::Display for TargetKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.word())
    }
}

/// The programs that the manifest declares, and those in the usual places that it does not.
///
/// The `cargo_toml` crate differs from Cargo on hidden files, on a path with `./`, and with `autobins = false`.
fn targets(manifest: &Manifest, package: &str, kind: TargetKind) -> Vec<Target> {
    let found = in_usual_places(&manifest.dir, package, kind);
    let tables = manifest.get(&[kind.word()]).cloned().and_then(|item| item.into_array_of_tables().ok());
    let mut targets = Vec::new();
    for table in tables.unwrap_or_default() {
        let Some(name) = table.get("name").and_then(Item::as_str) else { continue };
        let declared = table.get("path").and_then(Item::as_str).map(|path| normalize(manifest.dir.join(path)));
        let usual = found.iter().find(|target| target.name == name).map(|target| target.source.clone());
        let is_helper = |path: &PathBuf| {
            HELPER_FILES.iter().any(|file| path.ends_with(file)) && found.iter().all(|usual| usual.source != *path)
        };
        if declared.as_ref().is_some_and(is_helper) {
            continue;
        }
        let source = declared.or(usual).unwrap_or_else(|| manifest.dir.join("src").join("main.rs"));
        targets.push(Target { kind, name: name.to_owned(), source });
    }
    if manifest.get(&["package", &format!("auto{kind}s")]).and_then(Item::as_bool) != Some(false) {
        for target in found {
            if targets.iter().all(|known| known.name != target.name && known.source != target.source) {
                targets.push(target);
            }
        }
    }
    targets.sort();
    targets
}

fn in_usual_places(dir: &Path, package: &str, kind: TargetKind) -> Vec<Target> {
    let mut candidates = Vec::new();
    if kind == TargetKind::Bin {
        candidates.push((package.to_owned(), dir.join("src").join("main.rs")));
    }
    for path in files::list(&normalize(dir.join(kind.folder()))) {
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let is_rust = path.extension().is_some_and(|extension| extension == "rs");
        candidates.push((name, if is_rust { path } else { path.join("main.rs") }));
    }
    candidates.retain(|(name, source)| !name.starts_with('.') && source.is_file());
    candidates.into_iter().map(|(name, source)| Target { kind, name, source }).collect()
}

#[cfg(test)]
mod tests {
    use cargo_metadata::MetadataCommand;

    use super::*;

    #[test]
    fn the_programs_are_those_that_cargo_finds() {
        let sources = "src/main.rs src/bin/a.rs src/bin/b/main.rs src/bin/.c.rs src/bin/d/lib.rs examples/a.rs x/e.rs";
        for rest in [
            "",
            "autobins = false\n[[bin]]\nname = 'b'",
            "autoexamples = false",
            "[[bin]]\nname = 'round-a'\npath = './src/bin/a.rs'\n[[example]]\nname = 'e'\npath = 'x/e.rs'",
            "[[bin]]\nname = 'a'\npath = 'x/e.rs'",
        ] {
            let folder = tempfile::tempdir().unwrap();
            let dir = folder.path();
            sources.split(' ').for_each(|file| files::write(&dir.join(file), "").unwrap());
            let manifest = format!("[workspace]\n[package]\nname = 'p'\nedition = '2021'\n{rest}");
            files::write(&dir.join("Cargo.toml"), manifest).unwrap();

            let metadata = MetadataCommand::new().manifest_path(dir.join("Cargo.toml")).no_deps().exec().unwrap();
            let target = |target: &cargo_metadata::Target| Target {
                kind: if target.is_example() { TargetKind::Example } else { TargetKind::Bin },
                name: target.name.clone(),
                source: normalize(target.src_path.as_std_path()),
            };
            let mut cargos: Vec<_> = metadata.packages[0].targets.iter().map(target).collect();
            cargos.sort();
            assert_eq!(Package::new(Manifest::read(dir).unwrap()).unwrap().targets, cargos, "{rest}");
        }
    }
}
