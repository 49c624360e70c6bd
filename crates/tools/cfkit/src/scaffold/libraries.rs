//! The libraries that a workspace offers to its problems, and which of them a problem's code names.

use std::path::Path;

use cfkit_judge::Result;
use cfkit_project::programs::ending_of;
use cfkit_project::{Manifest, Problem, Workspace, files, names_in_code};
use toml_edit::{InlineTable, Item};

use super::manifest::shared;
use super::relative;

const HELPERS_DIR: &str = "crates/helpers";
const USUAL: [&str; 4] = ["ac-library-rs", "itertools", "proconio", "rand"];

/// Each one's key and value in the `[dependencies]` of a package in `dir`: the usual crates, those that the workspace
/// declares, and the libraries in the helpers' folder.
pub fn offered(workspace: &Workspace, dir: &Path) -> Result<Vec<(String, Item)>> {
    let declared = workspace.manifest.get(&["workspace", "dependencies"]).and_then(Item::as_table_like);
    let declared = declared.into_iter().flat_map(|table| table.iter()).map(|(key, _)| key);
    let keys = USUAL.into_iter().chain(declared.filter(|key| !USUAL.contains(key) && !key.starts_with("cfkit")));
    let mut all: Vec<_> = keys.map(|key| (key.to_owned(), shared(workspace, "dependencies", key))).collect();

    let declared_dirs: Vec<_> = workspace.manifest.path_dependencies().collect();
    let mut dirs = files::list(&workspace.root.join(HELPERS_DIR));
    dirs.retain(|helper| helper.join("Cargo.toml").is_file() && !declared_dirs.contains(helper));
    for helper in dirs.iter().map(|helper| Manifest::read(helper)) {
        let helper = helper?;
        if let Some(name) = helper.name().filter(|_| helper.has_library()) {
            all.push((name.to_owned(), InlineTable::from_iter([("path", relative(dir, &helper.dir))]).into()));
        }
    }
    Ok(all)
}

/// Those that the problem's code names and its manifest lacks.
pub fn missing(problem: &Problem) -> Vec<(String, Item)> {
    let package = &problem.package;
    let is_declared = |key: &str| {
        let has =
            |table: &Item| table.as_table_like().is_some_and(|table| table.iter().any(|(own, _)| is_alike(own, key)));
        let targets = package.manifest.get(&["target"]).and_then(Item::as_table_like);
        let by_target = targets.into_iter().flat_map(|table| table.iter()).filter_map(|(_, it)| it.get("dependencies"));
        is_alike(&package.name, key) || package.manifest.get(&["dependencies"]).into_iter().chain(by_target).any(has)
    };
    let mut libraries = offered(&problem.workspace, &package.dir).unwrap_or_default();
    libraries.retain(|(key, _)| !is_declared(key));
    if !libraries.is_empty() {
        let folder = problem.target.source.parent().unwrap_or(&package.dir);
        let sources = problem.files().into_iter().filter(|file| ending_of(file) == "rs" && file.starts_with(folder));
        let code: String = sources.filter_map(|file| files::read(&file).ok()).collect();
        libraries.retain(|(key, _)| names_in_code(key).iter().any(|name| names_crate(&code, name)));
    }
    libraries
}

fn is_alike(one: &str, other: &str) -> bool {
    names_in_code(one)[1] == names_in_code(other)[1]
}

/// Whether some path begins with `name`, which the code does not define or import itself.
fn names_crate(code: &str, name: &str) -> bool {
    let is_in_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let (mut begins_a_path, mut is_own) = (false, false);
    for line in code.lines().filter_map(|line| line.split("//").next()) {
        for (start, _) in line.match_indices(name) {
            let (before, after) = (&line[..start], &line[start + name.len()..]);
            if !before.ends_with(is_in_word) && !after.starts_with(is_in_word) {
                let is_imported = before.ends_with("::") && after.starts_with(';');
                is_own |= is_imported || before.ends_with("mod ") || before.ends_with(" as ");
                begins_a_path |= !before.ends_with([':', '"']) && after.starts_with("::");
            }
        }
    }
    begins_a_path && !is_own
}

#[cfg(test)]
mod tests {
    use super::names_crate;

    #[test]
    fn a_crate_is_named_only_by_the_start_of_a_path() {
        for code in ["use dsu::Dsu;", "let dsu = dsu::Dsu::new(3);", "f(dsu::new())"] {
            assert!(names_crate(code, "dsu"), "{code}");
        }
        for code in [
            "let dsu = 1;",
            "// use dsu::Dsu;",
            "my_dsu::f()",
            "ac::dsu::f()",
            "mod dsu;\ndsu::f()",
            "use a::dsu;\ndsu::f()",
        ] {
            assert!(!names_crate(code, "dsu"), "{code}");
        }
    }
}
