//! One problem: a program of a package, with its settings, samples and page. A command resolves it once.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use cfkit_judge::{Error, Judge, Program, Result, shown};
use toml_edit::Item;

use crate::samples::{SAVED_BY_STRESS, is_saved_by_stress};
use crate::settings::PACKAGE_KEYS;
use crate::workspace::own_files;
use crate::{Manifest, Package, Page, Sample, Settings, SpecFile, Target, TargetKind, Workspace};
use crate::{evidence, files, index_in_name, programs};

/// The folder of failing inputs that are too large to be samples, and of hacks.
pub const KEPT: &str = "kept";
/// Where other tools keep a problem's samples.
const OTHER_SAMPLE_FOLDERS: [&str; 5] = ["tests", "test", "testcases", "data", "examples"];

#[derive(Clone)]
pub struct Problem {
    pub workspace: Arc<Workspace>,
    pub package: Package,
    pub target: Target,
    pub samples_dir: PathBuf,
    /// Where its helper programs go: the package's folder, or beside the samples if those are the program's own.
    pub folder: PathBuf,
    pub page: Page,
    /// A mistake in them stops only the commands that need them.
    settings: Result<Settings>,
}

impl Problem {
    pub fn new(workspace: Arc<Workspace>, package: Package, target: Target) -> Self {
        let samples_dir = samples_dir(&package, &target);
        let has_own_folder = samples_dir == package.own_samples_dir(&target) && target.name != package.name;
        Self {
            folder: if has_own_folder { samples_dir.clone() } else { package.dir.clone() },
            page: Page::of(&package, &target),
            settings: Settings::read(&package.manifest, &target.settings_keys()),
            workspace,
            package,
            target,
            samples_dir,
        }
    }

    pub fn settings(&self) -> Result<&Settings> {
        self.settings.as_ref().map_err(Error::clone)
    }

    /// The arguments that name this problem to a command.
    pub fn name(&self) -> String {
        let Target { kind, name, .. } = &self.target;
        match *kind == TargetKind::Bin && *name == self.package.name {
            true => name.clone(),
            false => format!("{} --{kind} {name}", self.package.name),
        }
    }

    pub fn is_for_codeforces(&self) -> bool {
        !matches!(self.page, Page::OtherJudge(_))
    }

    /// Where a setting for this problem alone goes in the manifest.
    pub fn settings_keys(&self) -> Vec<&str> {
        if self.has_package_to_itself() { PACKAGE_KEYS.to_vec() } else { self.target.settings_keys().to_vec() }
    }

    /// Edits the manifest as it is now, while no other cfkit can change it.
    pub fn edit_manifest(&self, edit: impl FnOnce(&mut Manifest) -> Result<()>) -> Result<Manifest> {
        let _lock = self.workspace.lock_for_edits()?;
        let mut manifest = Manifest::read(&self.package.dir)?;
        edit(&mut manifest)?;
        manifest.save()?;
        Ok(manifest)
    }

    /// The statement shows each of two runs as a sample. The second's output is the answer to the first's input.
    pub fn samples(&self) -> Result<Vec<Sample>> {
        let runs_twice = self.settings().is_ok_and(|settings| settings.run_twice);
        let mut samples: Vec<Sample> = Vec::new();
        for sample in Sample::all(&self.samples_dir)? {
            if !(runs_twice && sample.is_second_run()) {
                samples.push(sample);
            } else if let Some(first) = samples.last_mut() {
                (first.expected, first.answer_path) = (sample.expected, sample.answer_path);
            }
        }
        Ok(samples)
    }

    /// Until an interactive problem has its interactor, its samples are the statement's conversations.
    pub fn has_transcripts(&self) -> bool {
        self.settings().is_ok_and(|settings| settings.interactive && settings.rules.interactor.is_none())
    }

    /// The sample that the user named, as `2`, `2.in` or `samples/2.in`.
    pub fn sample(&self, typed: &str, mut samples: Vec<Sample>) -> Result<Sample> {
        let by_name = samples.iter().position(|sample| sample.name == typed);
        let by_file = samples.iter().position(|sample| sample.path.file_name() == Path::new(typed).file_name());
        if let Some(index) = by_name.or(by_file) {
            return Ok(samples.swap_remove(index));
        }
        let names: Vec<_> = samples.iter().map(|sample| sample.name.as_str()).collect();
        let help = if names.is_empty() { self.how_to_add_a_sample() } else { format!("it has {}", names.join(", ")) };
        Err(Error::setup(format!("{} has no sample `{typed}`", self.name()), help))
    }

    pub fn how_to_add_a_sample(&self) -> String {
        let elsewhere = OTHER_SAMPLE_FOLDERS.iter().find(|name| Sample::any_in(&self.package.dir.join(name)));
        let Some(folder) = elsewhere else {
            return format!("run `cfkit paste`, or add {} and 1.out", shown(&self.samples_dir.join("1.in")));
        };
        let manifest = shown(&self.package.manifest.path());
        format!("to use those in {folder}/, set `samples = \"{folder}\"` under [package.metadata.cfkit] in {manifest}")
    }

    /// Prepares to judge a solution by this problem's settings, which may mean compiling its checker.
    pub fn judge(&self, solution: Program) -> Result<Judge> {
        Ok(Judge::new(programs::rules(self)?, solution, self.workspace.scratch()?))
    }

    /// Saves an input as `samples/stress-N.in`.
    pub fn save_as_sample(&self, input: &[u8], expected: Option<&[u8]>) -> Result<PathBuf> {
        Sample::save(&self.samples_dir, SAVED_BY_STRESS, input, expected)
    }

    /// Saves an input as `kept/PREFIX-N.in`, which only `submit` runs. Git ignores that folder, as it holds megabytes.
    pub fn keep(&self, prefix: &str, input: &[u8], expected: Option<&[u8]>) -> Result<PathBuf> {
        let folder = self.package.dir.join(KEPT);
        files::create(&folder.join(".gitignore"), "*\n")?;
        Sample::save(&folder, &(self.kept_prefix() + prefix), input, expected)
    }

    pub fn kept(&self) -> Result<Vec<Sample>> {
        let owner_of = |kept: &Sample| {
            let has_prefix = |target: &&Target| kept.name.starts_with(&format!("{}-", target.name));
            let owner = self.package.targets.iter().filter(has_prefix).max_by_key(|target| target.name.len());
            owner.map_or(String::new(), |target| format!("{}-", target.name))
        };
        let mut kept = Sample::all(&self.package.dir.join(KEPT))?;
        kept.retain(|kept| owner_of(kept) == self.kept_prefix());
        Ok(kept)
    }

    /// The files that are this problem's, without those that tools write and those of the package's other problems.
    pub fn files(&self) -> Vec<PathBuf> {
        let others: Vec<&Target> = self.package.targets.iter().filter(|target| **target != self.target).collect();
        let mut of_others: Vec<PathBuf> = others.iter().map(|other| other.source_or_folder().to_owned()).collect();
        of_others.extend(others.iter().map(|other| self.package.own_samples_dir(other)));
        let mut found = own_files(&self.package.dir, &of_others);
        found.push(self.target.source.clone());
        found.extend(files::list(&self.samples_dir).into_iter().filter(|path| path.is_file()));
        found.sort();
        found.dedup();
        found
    }

    /// When the user last saved any of its files.
    pub fn saved_at(&self) -> Option<SystemTime> {
        let is_shared = |path: &Path| !self.has_package_to_itself() && path == self.package.manifest.path();
        let is_ours = |path: &Path| {
            path.ends_with(evidence::RECORD)
                || is_saved_by_stress(&path.file_stem().unwrap_or_default().to_string_lossy())
        };
        let users = self.files().into_iter().filter(|path| !is_shared(path) && !is_ours(path));
        users.filter_map(|path| path.metadata().ok()?.modified().ok()).max()
    }

    /// A warning for each sample file, spec and table of settings that is there and has no effect.
    pub fn unused(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        for path in Sample::unused_files(&self.samples_dir) {
            warnings.push(format!("{} is not used; a sample is one NAME.in and one NAME.out", shown(&path)));
        }
        if let [used, others @ ..] = &SpecFile::candidates(self)[..] {
            warnings.extend(others.iter().map(|it| format!("{} is not used; the spec is {}", shown(it), shown(used))));
        }
        let shared = self.package.shared_samples_dir();
        let in_use: Vec<_> = self.package.targets.iter().map(|target| samples_dir(&self.package, target)).collect();
        for folder in files::list(&shared).into_iter().chain([shared]).filter(|folder| !in_use.contains(folder)) {
            if folder.is_dir() && Sample::any_in(&folder) {
                let (unused, used) = (shown(&folder), shown(&self.samples_dir));
                warnings.push(format!("the samples in {unused} are not used; those of this problem go in {used}"));
            }
        }
        for kind in [TargetKind::Bin, TargetKind::Example] {
            let tables = self.package.manifest.get(&[&PACKAGE_KEYS[..], &[kind.word()]].concat());
            for (name, _) in tables.and_then(Item::as_table_like).into_iter().flat_map(|tables| tables.iter()) {
                if !self.package.targets.iter().any(|target| target.kind == kind && target.name == name) {
                    let file = shown(&self.package.manifest.path());
                    warnings.push(format!("{file}: there is no {kind} named `{name}`, so its settings are not used"));
                }
            }
        }
        warnings
    }

    fn has_package_to_itself(&self) -> bool {
        self.folder == self.package.dir && self.package.targets.iter().all(|other| !self.package.sets_apart(other))
    }

    /// The problems of one package share its `kept/`.
    fn kept_prefix(&self) -> String {
        if self.folder == self.package.dir { String::new() } else { format!("{}-", self.target.name) }
    }
}

/// The program's own folder if it exists. Otherwise it shares the package's, unless it is one of a contest's programs
/// and there is nothing to share.
fn samples_dir(package: &Package, target: &Target) -> PathBuf {
    let (own, shared) = (package.own_samples_dir(target), package.shared_samples_dir());
    let is_main = package.main() == Some(target) && index_in_name(&target.name).is_none();
    let may_share = is_main || target.name == package.name || Sample::any_in(&shared);
    if may_share && !own.is_dir() { shared } else { own }
}
