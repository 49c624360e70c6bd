//! Making a new crate a member of the workspace.

use std::path::{Component, Path};

use cfkit_judge::{Error, Result, shown};
use cfkit_project::Workspace;
use toml_edit::Array;

/// Lists `dir` in `members`, unless Cargo counts it already.
pub fn enrol(workspace: &Workspace, dir: &Path, notes: &mut Vec<String>) -> Result<()> {
    if workspace.has_member(dir)? {
        return Ok(());
    }
    let mut manifest = workspace.manifest.clone();
    let members = manifest.table(&["workspace"])?.entry("members").or_insert(Array::new().into()).as_array_mut();
    let file = shown(&workspace.manifest.path());
    let members = members.ok_or_else(|| Error::setup(format!("{file}: `members` is not a list"), "make it one"))?;
    members.push(Workspace::member_pattern(&relative(&workspace.root, dir)));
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
