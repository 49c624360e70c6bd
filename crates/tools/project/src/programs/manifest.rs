//! The manifest of a package whose only binary is a file that stands beside a solution.

use std::path::Path;

use cfkit_judge::Result;
use toml_edit::visit_mut::{VisitMut, visit_table_like_mut};
use toml_edit::{Array, DocumentMut, InlineTable, Item, TableLike, value};

use super::Role;
use crate::{Problem, files};

/// The manifests to try in turn. A rival's edition is unknown, so it gets one for each.
pub fn for_program(problem: &Problem, role: Role, name: &str, source: &Path) -> Result<Vec<DocumentMut>> {
    let (own, root) = (&problem.package.manifest, &problem.workspace.manifest);
    let mut manifest = DocumentMut::new();
    manifest["package"]["name"] = value(name);
    let binary = InlineTable::from_iter([("name", name), ("path", &source.to_string_lossy())]);
    manifest["bin"] = value(Array::from_iter([binary]));
    manifest["workspace"]["resolver"] = value("3");
    match root.get(&["profile", "dev"]).filter(|dev| dev.get("opt-level").is_some()) {
        Some(dev) => manifest["profile"]["dev"] = moved(dev, &root.dir),
        None => {
            manifest["profile"]["dev"]["opt-level"] = value(1);
            manifest["profile"]["dev"]["debug"] = value(false);
        }
    }
    let profile = &mut manifest["profile"]["dev"]["package"][name];
    profile["overflow-checks"] = value(role != Role::Rival);
    if role == Role::Rival {
        (profile["opt-level"], profile["debug-assertions"]) = (value(3), value(false));
    }

    let dependencies = dependencies(problem, &code_of(source)?);
    if !dependencies.is_empty() {
        manifest["dependencies"] = moved(&dependencies.into(), &own.dir);
        if let Some(shared) = root.get(&["workspace", "dependencies"]) {
            manifest["workspace"]["dependencies"] = moved(shared, &root.dir);
        }
        if let Some(patches) = root.get(&["patch"]) {
            manifest["patch"] = moved(patches, &root.dir);
        }
    }

    let edition = own.text(&["package", "edition"]).or(root.text(&["workspace", "package", "edition"]));
    let editions = if role == Role::Rival { vec!["2021", "2024"] } else { vec![edition.unwrap_or("2021")] };
    let with_edition = |edition: &str| {
        let mut manifest = manifest.clone();
        manifest["package"]["edition"] = value(edition);
        manifest
    };
    Ok(editions.into_iter().map(with_edition).collect())
}

/// The problem's dependencies, dev-dependencies and own library. One that the code never names is left out, since it may
/// take seconds to compile.
fn dependencies(problem: &Problem, code: &str) -> InlineTable {
    let package = &problem.package;
    let mut all = InlineTable::new();
    for section in ["dev-dependencies", "dependencies"] {
        let declared = package.manifest.get(&[section]).and_then(|table| table.clone().into_value().ok());
        all.extend(declared.as_ref().and_then(|table| table.as_inline_table()).cloned().unwrap_or_default());
    }
    if package.manifest.has_library() {
        all.insert(&package.name, InlineTable::from_iter([("path", ".")]).into());
    }
    let words: Vec<&str> = code.split(|letter: char| !letter.is_alphanumeric() && letter != '_').collect();
    let has_other_files = words.contains(&"include") || words.contains(&"mod");
    all.retain(|name, _| {
        has_other_files || crate::manifest::names_in_code(name).iter().any(|it| words.contains(&&**it))
    });
    all
}

/// The code with each line `mod NAME;` replaced by the text of `NAME.rs`, if that is beside the source.
fn code_of(source: &Path) -> Result<String> {
    let module = |line: &str| {
        let name = line.strip_prefix("mod ")?.strip_suffix(';')?;
        files::read(&source.with_file_name(format!("{name}.rs"))).ok()
    };
    Ok(files::read(source)?.lines().map(|line| module(line).unwrap_or_else(|| line.to_owned()) + "\n").collect())
}

/// A table from the manifest in `base`, for use in another: each `path` is absolute, and nothing is `optional`.
fn moved(table: &Item, base: &Path) -> Item {
    struct Move<'a>(&'a Path);

    impl VisitMut for Move<'_> {
        fn visit_table_like_mut(&mut self, table: &mut dyn TableLike) {
            if let Some(path) = table.get("path").and_then(Item::as_str) {
                table.insert("path", value(&*self.0.join(path).to_string_lossy()));
            }
            if table.get("optional").is_some_and(Item::is_bool) {
                table.remove("optional");
            }
            table.set_dotted(false);
            table.fmt();
            visit_table_like_mut(self, table);
        }
    }

    let mut table: Item = table.clone().into_value().map_or(Item::None, Item::Value);
    Move(base).visit_item_mut(&mut table);
    table
}
