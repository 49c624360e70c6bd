//! Where a new crate goes, and making it a member of the workspace.

use std::path::{Component, Path, PathBuf};

use toml_edit::Array;

use crate::error::{Error, Result};
use crate::ui;
use crate::workspace::Workspace;

/// The folder for new problems: the `problems` setting, or else the first `FOLDER/*` in `members`, or else the root.
pub fn home(workspace: &Workspace) -> PathBuf {
    let mut globbed = workspace.manifest.workspace_list("members").filter_map(|member| member.strip_suffix("/*"));
    let folder = globbed.find(|folder| !folder.contains(['*', '?', '[']) && !folder.contains(".."));
    workspace
        .problems_dir
        .clone()
        .unwrap_or_else(|| workspace.root.join(folder.unwrap_or_default()).components().collect())
}

/// Lists `dir` in `members`, unless Cargo counts it already.
pub fn enrol(workspace: &Workspace, dir: &Path, notes: &mut Vec<String>) -> Result<()> {
    if workspace.has_member(dir)? {
        return Ok(());
    }
    let mut manifest = workspace.manifest.clone();
    let members = manifest.table(&["workspace"])?.entry("members").or_insert(Array::new().into()).as_array_mut();
    let file = ui::path(&workspace.manifest.path());
    let members = members.ok_or_else(|| Error::setup(format!("{file}: `members` is not a list"), "make it one"))?;
    members.push(glob::Pattern::escape(&relative(&workspace.root, dir)));
    notes.push(format!("added to the workspace's members in {file}"));
    manifest.save()
}

/// The way from one folder to another, as a manifest spells it.
pub fn relative(from: &Path, to: &Path) -> String {
    let shared = from.components().zip(to.components()).take_while(|(a, b)| a == b).count();
    let up = from.components().skip(shared).map(|_| Component::ParentDir);
    let steps: Vec<_> = up.chain(to.components().skip(shared)).map(|step| step.as_os_str().to_string_lossy()).collect();
    steps.join("/")
}
