//! One problem: a program of a package, with its settings, samples and page. A command resolves it once.

mod choose;
mod names;
mod page;
mod selection;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use cfkit_judge::{Judge, Sample, Settings};
use toml_edit::Item;

pub use self::page::{Page, in_contest, index_in_name};
pub use self::selection::Selection;
use crate::error::{Error, Result};
use crate::files;
use crate::ui::{self, Progress};
use crate::workspace::{Package, Program, ProgramKind, Workspace};

#[derive(Clone)]
pub struct Problem {
    pub workspace: Arc<Workspace>,
    pub package: Package,
    pub program: Program,
    pub samples_dir: PathBuf,
    /// Where its checker, interactor and brute force go: the package's folder, or beside the samples if those are the
    /// program's own.
    pub folder: PathBuf,
    pub page: Page,
    /// A mistake in them stops only the commands that judge.
    settings: Result<Settings>,
}

impl Problem {
    pub fn new(workspace: Arc<Workspace>, package: Package, program: Program) -> Self {
        let samples_dir = samples_dir(&package, &program);
        let has_own_folder = samples_dir == package.own_samples_dir(&program) && program.name != package.name;
        Self {
            folder: if has_own_folder { samples_dir.clone() } else { package.dir.clone() },
            page: Page::of(&package, &program),
            settings: Settings::of_program(&package.dir, program.kind.word(), &program.name).map_err(Error::from),
            workspace,
            package,
            program,
            samples_dir,
        }
    }

    pub fn settings(&self) -> Result<&Settings> {
        self.settings.as_ref().map_err(Error::clone)
    }

    /// The arguments that name this problem to a command.
    pub fn arguments(&self) -> String {
        let Program { kind, name, .. } = &self.program;
        match *kind == ProgramKind::Bin && *name == self.package.name {
            true => name.clone(),
            false => format!("{} --{kind} {name}", self.package.name),
        }
    }

    /// Where a setting for this problem alone goes in the manifest.
    pub fn settings_keys(&self) -> Vec<&str> {
        let own = self.program.settings_keys();
        let is_alone = self.package.programs.iter().all(|other| !self.package.sets_apart(other));
        match is_alone && self.folder == self.package.dir {
            true => own[..3].to_vec(),
            false => own.to_vec(),
        }
    }

    pub fn samples(&self) -> Result<Vec<Sample>> {
        Ok(Sample::all(&self.samples_dir)?)
    }

    /// The sample that the user named, as `2`, `2.in` or `samples/2.in`.
    pub fn sample(&self, typed: &str) -> Result<Sample> {
        let mut samples = self.samples()?;
        let by_name = samples.iter().position(|sample| sample.name == typed);
        let by_file = samples.iter().position(|sample| sample.path.file_name() == Path::new(typed).file_name());
        if let Some(index) = by_name.or(by_file) {
            return Ok(samples.swap_remove(index));
        }
        let names: Vec<_> = samples.iter().map(|sample| sample.name.as_str()).collect();
        let help = if names.is_empty() { self.how_to_add_a_sample() } else { format!("it has {}", names.join(", ")) };
        Err(Error::setup(format!("{} has no sample `{typed}`", self.arguments()), help))
    }

    pub fn how_to_add_a_sample(&self) -> String {
        format!("add {} and 1.out, or send the problem to `cfkit listen`", ui::path(&self.samples_dir.join("1.in")))
    }

    /// Prepares to judge an executable by this problem's settings, which may mean compiling its checker.
    pub fn judge(&self, executable: &Path) -> Result<Judge> {
        let settings = self.settings()?.clone();
        if settings.lacks_interactor() {
            let name = self.arguments();
            return Err(Error::setup(
                format!("{name} is interactive and has no interactor, so it cannot be judged"),
                format!("play the judge with `cfkit run {name}`, or write one with `cfkit add interactor {name}`"),
            ));
        }
        let _progress = Progress::start("preparing the checker");
        Ok(Judge::with_settings(settings, &self.package.dir, executable, &self.workspace.target_dir)?)
    }

    /// Saves an input as `kept/PREFIX-N.in`. It is no sample, so it stands in the way of nothing.
    pub fn keep_input(&self, prefix: &str, input: &[u8]) -> Result<PathBuf> {
        let prefix = match self.folder == self.package.dir {
            true => prefix.to_owned(),
            false => format!("{}-{prefix}", self.program.name),
        };
        Ok(Sample::save(&self.package.dir.join("kept"), &prefix, input, None)?)
    }

    /// For a solution that talks to a judge, to which `#[fastout]` is fatal.
    pub fn warn_of_fastout(&self) {
        let source = files::read(&self.program.source).unwrap_or_default();
        let is_fastout =
            |line: &str| ["#[fastout]", "#[proconio::fastout]"].iter().any(|it| line.trim().starts_with(it));
        if let Some(index) = source.lines().position(is_fastout) {
            let place = format!("{}:{}", ui::path(&self.program.source), index + 1);
            ui::warning(format!("{place}: delete `#[fastout]`; in an interactive problem it holds back your output"));
        }
    }

    /// Names the sample files and the settings that are there and have no effect.
    pub fn warn_of_what_is_unused(&self) -> Result<()> {
        for path in Sample::unused_files(&self.samples_dir)? {
            ui::warning(format!("{} is not used; a sample is one NAME.in and one NAME.out", ui::path(&path)));
        }
        let shared = self.package.dir.join("samples");
        let in_use: Vec<_> = self.package.programs.iter().map(|program| samples_dir(&self.package, program)).collect();
        for folder in files::list(&shared).into_iter().chain([shared]).filter(|folder| !in_use.contains(folder)) {
            if folder.is_dir() && has_samples(&folder) {
                let (unused, used) = (ui::path(&folder), ui::path(&self.samples_dir));
                ui::warning(format!("the samples in {unused} are not used; those of this problem go in {used}"));
            }
        }
        for kind in [ProgramKind::Bin, ProgramKind::Example] {
            let tables = self.package.manifest.get(&["package", "metadata", "cfkit", kind.word()]);
            for (name, _) in tables.and_then(Item::as_table_like).into_iter().flat_map(|tables| tables.iter()) {
                if !self.package.programs.iter().any(|program| program.kind == kind && program.name == name) {
                    let file = ui::path(&self.package.manifest.path());
                    ui::warning(format!("{file}: there is no {kind} named `{name}`, so its settings are not used"));
                }
            }
        }
        Ok(())
    }
}

/// The program's own folder if it exists. Otherwise it shares the package's, unless it is one of a contest's programs
/// and there is nothing to share.
fn samples_dir(package: &Package, program: &Program) -> PathBuf {
    let shared = Sample::folder(&package.dir, &program.name);
    let is_main = package.main() == Some(program) && index_in_name(&program.name).is_none();
    match is_main || program.name == package.name || has_samples(&shared) {
        true => shared,
        false => package.own_samples_dir(program),
    }
}

/// One that cannot be read counts, so that the user gets to hear of it.
fn has_samples(folder: &Path) -> bool {
    Sample::any_in(folder).unwrap_or(true)
}
