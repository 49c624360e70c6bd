//! A package and its programs, found as Cargo finds them.

use std::fmt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use toml_edit::Item;

use super::{Manifest, normalize};
use crate::files;

#[derive(Clone)]
pub struct Package {
    pub name: String,
    /// The folder of its manifest, absolute.
    pub dir: PathBuf,
    pub manifest: Manifest,
    /// Its binaries by name, and then its examples.
    pub programs: Vec<Program>,
}

/// A binary or an example.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Program {
    pub kind: ProgramKind,
    pub name: String,
    /// The file of its `main`, absolute.
    pub source: PathBuf,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ProgramKind {
    Bin,
    Example,
}

impl Package {
    /// `None` for a manifest that has only a workspace.
    pub fn new(manifest: Manifest) -> Option<Self> {
        let name = manifest.name()?.to_owned();
        let programs = [ProgramKind::Bin, ProgramKind::Example].map(|kind| programs(&manifest, &name, kind)).concat();
        Some(Self { name, dir: manifest.dir.clone(), manifest, programs })
    }

    /// Its binaries, or its examples if it has no binary.
    pub fn solutions(&self) -> Vec<&Program> {
        self.programs.iter().filter(|program| program.kind == self.programs[0].kind).collect()
    }

    /// The program that stands for the package: its `default-run`, the one with its name, or the only one.
    pub fn main(&self) -> Option<&Program> {
        let wanted = self.manifest.text(&["package", "default-run"]).unwrap_or(&self.name);
        match &self.solutions()[..] {
            [only] => Some(only),
            several => several.iter().copied().find(|program| program.name == wanted),
        }
    }

    /// Where a program's samples are if it does not share the package's.
    pub fn own_samples_dir(&self, program: &Program) -> PathBuf {
        self.dir.join("samples").join(&program.name)
    }

    /// Whether a program has samples or settings of its own, and so is a problem apart from the others.
    pub fn sets_apart(&self, program: &Program) -> bool {
        self.own_samples_dir(program).is_dir() || self.manifest.get(&program.settings_keys()).is_some()
    }
}

impl Program {
    /// Where its own settings are in the manifest.
    pub fn settings_keys(&self) -> [&str; 5] {
        ["package", "metadata", "cfkit", self.kind.word(), &self.name]
    }

    pub fn saved_at(&self) -> Option<SystemTime> {
        self.source.metadata().and_then(|metadata| metadata.modified()).ok()
    }
}

impl ProgramKind {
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

impl fmt::Display for ProgramKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.word())
    }
}

/// The programs that the manifest declares, and those in the usual places that it does not.
fn programs(manifest: &Manifest, package: &str, kind: ProgramKind) -> Vec<Program> {
    let found = in_usual_places(&manifest.dir, package, kind);
    let tables = manifest.get(&[kind.word()]).cloned().and_then(|item| item.into_array_of_tables().ok());
    let mut programs = Vec::new();
    for table in tables.unwrap_or_default() {
        let Some(name) = table.get("name").and_then(Item::as_str) else { continue };
        let declared = table.get("path").and_then(Item::as_str).map(|path| normalize(&manifest.dir.join(path)));
        let usual = found.iter().find(|program| program.name == name).map(|program| program.source.clone());
        let source = declared.or(usual).unwrap_or_else(|| manifest.dir.join("src").join("main.rs"));
        programs.push(Program { kind, name: name.to_owned(), source });
    }
    if manifest.get(&["package", &format!("auto{kind}s")]).and_then(Item::as_bool) != Some(false) {
        for program in found {
            if programs.iter().all(|known| known.name != program.name && known.source != program.source) {
                programs.push(program);
            }
        }
    }
    programs.sort();
    programs
}

fn in_usual_places(dir: &Path, package: &str, kind: ProgramKind) -> Vec<Program> {
    let mut candidates = Vec::new();
    if kind == ProgramKind::Bin {
        candidates.push((package.to_owned(), dir.join("src").join("main.rs")));
    }
    for path in files::list(&normalize(&dir.join(kind.folder()))) {
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let is_rust = path.extension().is_some_and(|extension| extension == "rs");
        candidates.push((name, if is_rust { path } else { path.join("main.rs") }));
    }
    candidates.retain(|(name, source)| !name.starts_with('.') && source.is_file());
    candidates.into_iter().map(|(name, source)| Program { kind, name, source }).collect()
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
            sources.split(' ').for_each(|file| files::write_atomic(&dir.join(file), "").unwrap());
            let manifest = format!("[workspace]\n[package]\nname = 'p'\nedition = '2021'\n{rest}");
            files::write_atomic(&dir.join("Cargo.toml"), manifest).unwrap();

            let metadata = MetadataCommand::new().manifest_path(dir.join("Cargo.toml")).no_deps().exec().unwrap();
            let program = |target: &cargo_metadata::Target| Program {
                kind: if target.is_example() { ProgramKind::Example } else { ProgramKind::Bin },
                name: target.name.clone(),
                source: normalize(target.src_path.as_std_path()),
            };
            let mut cargos: Vec<_> = metadata.packages[0].targets.iter().map(program).collect();
            cargos.sort();
            assert_eq!(Package::new(Manifest::read(dir).unwrap()).unwrap().programs, cargos, "{rest}");
        }
    }
}
