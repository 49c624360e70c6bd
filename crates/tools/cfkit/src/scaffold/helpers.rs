//! Helper programs as binaries of the problem's package, so that `cargo check` and rust-analyzer see them.

use std::path::Path;

use cfkit_judge::{Error, Result, shown};
use cfkit_project::{HELPER_FILES, Manifest, Problem, TargetKind};
use toml_edit::{ArrayOfTables, Item, Table, value};

use super::relative;

pub fn declare_helper(problem: &Problem, manifest: &mut Manifest, file: &Path) -> Result<()> {
    let (package, path) = (&problem.package, relative(&problem.package.dir, file));
    let role = file.file_stem().unwrap_or_default().to_string_lossy();
    // Binaries of one name share one file in the target directory.
    let name = match problem.target.name == package.name {
        true => format!("{}-{role}", package.name),
        false => format!("{}-{}-{role}", package.name, problem.target.name),
    };
    let binaries = binaries(manifest)?;
    if binaries.iter().any(|table| path_of(table) == Some(&path)) || package.targets.iter().any(|it| it.name == name) {
        return Ok(());
    }
    binaries.push(Table::from_iter([("name", value(name)), ("path", value(path)), ("test", value(false))]));
    // Without this, `cargo run` would ask which binary.
    if let Some(main) = package.main().filter(|main| main.kind == TargetKind::Bin && main.name == package.name) {
        manifest.table(&["package"])?.entry("default-run").or_insert(value(&main.name));
    }
    Ok(())
}

/// Cargo fails on a declared binary that has no file. Returns whether there was one.
pub fn forget_deleted_helpers(manifest: &mut Manifest) -> bool {
    let dir = manifest.dir.clone();
    let Some(binaries) = manifest.document.get_mut("bin").and_then(Item::as_array_of_tables_mut) else { return false };
    let is_deleted =
        |path: &str| HELPER_FILES.iter().any(|file| Path::new(path).ends_with(file)) && !dir.join(path).exists();
    let count = binaries.len();
    binaries.retain(|table| !(path_of(table).is_some_and(is_deleted) && table.contains_key("test")));
    binaries.len() < count
}

/// The manifest's `[[bin]]` tables, made if need be.
pub fn binaries(manifest: &mut Manifest) -> Result<&mut ArrayOfTables> {
    let file = shown(&manifest.path());
    let binaries = manifest.document.entry("bin").or_insert(Item::ArrayOfTables(ArrayOfTables::new()));
    let not_tables = || Error::setup(format!("{file}: `bin` is not written as [[bin]] tables"), "write it that way");
    binaries.as_array_of_tables_mut().ok_or_else(not_tables)
}

fn path_of(binary: &Table) -> Option<&str> {
    binary.get("path")?.as_str()
}
