use tempfile::TempDir;

use super::*;
use crate::files::write_atomic;

/// A workspace with this root manifest, and a package for each (folder, name, source file).
fn lay_out(root: &str, packages: &[(&str, &str, &str)]) -> TempDir {
    let folder = tempfile::Builder::new().prefix("a [b] é").tempdir().unwrap();
    for (dir, name, source) in packages {
        write_atomic(&folder.path().join(dir).join("Cargo.toml"), format!("[package]\nname = '{name}'")).unwrap();
        write_atomic(&folder.path().join(dir).join(source), "").unwrap();
    }
    write_atomic(&folder.path().join("Cargo.toml"), root).unwrap();
    folder
}

/// The chosen problems' names, or the error and its help.
fn choose(folder: &TempDir, here: &str, problem: Option<&str>) -> String {
    match Workspace::around(normalize(&folder.path().join(here))).and_then(|workspace| workspace.problems(problem)) {
        Ok(packages) => packages.iter().map(|package| package.name.as_str()).collect::<Vec<_>>().join(" "),
        Err(error) => format!("{} / {}", error.message, error.help),
    }
}

fn ours() -> TempDir {
    lay_out(
        "[workspace]\nmembers = ['crates/*/*']\nmetadata.cfkit.problems = 'crates/problems'",
        &[
            ("crates/problems/cf445a", "cf445a", "src/main.rs"),
            ("crates/problems/kings", "cf1379f2", "src/main.rs"),
            ("crates/tools/tool", "tool", "src/main.rs"),
        ],
    )
}

#[test]
fn a_problem_is_named_by_package_id_or_folder() {
    let folder = ours();
    for typed in ["cf445a", "CF445A", "445A", "445a", "crates/problems/cf445a/"] {
        assert_eq!(choose(&folder, "", Some(typed)), "cf445a");
    }
    assert_eq!(choose(&folder, "crates/problems/cf445a", Some("1379F2")), "cf1379f2");
    assert!(choose(&folder, "", Some("1379F1")).contains("the nearest: cf1379f2, cf445a"));
    assert!(choose(&folder, "", Some("tool")).starts_with("tool is not a problem"));
}

#[test]
fn the_current_folder_chooses_when_no_problem_is_named() {
    let folder = ours();
    assert_eq!(choose(&folder, "", None), "cf1379f2 cf445a");
    assert_eq!(choose(&folder, "crates/problems", None), "cf1379f2 cf445a");
    assert_eq!(choose(&folder, "crates/problems/kings/src", None), "cf1379f2");
    assert!(choose(&folder, "crates/tools/tool", None).starts_with("tool is not a problem"));
}

#[test]
fn a_command_that_takes_one_problem_suggests_the_one_saved_last() {
    let folder = ours();
    let older = std::fs::File::create(folder.path().join("crates/problems/kings/src/main.rs")).unwrap();
    older.set_modified(std::time::UNIX_EPOCH).unwrap();
    let error = Workspace::around(folder.path().to_owned()).unwrap().problem(None).unwrap_err();
    assert!(error.help.ends_with("the one saved last is `cf445a`"), "{}", error.help);
}

#[test]
fn a_named_problem_is_found_without_reading_its_neighbours() {
    let folder = ours();
    write_atomic(&folder.path().join("crates/problems/kings/Cargo.toml"), "[broken").unwrap();
    assert_eq!(choose(&folder, "", Some("445A")), "cf445a");
    assert!(choose(&folder, "", None).contains("Cargo.toml: TOML parse error at line 1"));
}

#[test]
fn elsewhere_any_package_with_a_program_is_a_problem() {
    let folder = lay_out(
        "\u{feff}[package]\r\nname = 'top'\r\n[dependencies]\r\nd = { path = 'd' }\r\n\
         [workspace]\r\nmembers = ['./x/*']\r\nexclude = ['x/old']\r\n",
        &[
            ("", "top", "src/main.rs"),
            ("x/bins", "bins", "src/bin/a.rs"),
            ("x/lib", "lib", "src/lib.rs"),
            ("x/old", "old", "src/main.rs"),
            ("d", "d", "examples/a/main.rs"),
        ],
    );
    assert_eq!(choose(&folder, "", None), "bins d top");
    assert_eq!(choose(&folder, "src", None), "top");
    assert_eq!(choose(&folder, "x/old", None), "old");
    assert_eq!(choose(&folder, "x/old", Some("OLD")), "old");
    assert!(choose(&folder, "", Some("lib")).contains("no binary or example"));
}

#[test]
fn an_unknown_workspace_setting_is_an_error() {
    let folder = lay_out("[workspace.metadata.cfkit]\nproblem = 'a'", &[]);
    assert!(choose(&folder, "", None).contains("unknown key `problem`"));
}
