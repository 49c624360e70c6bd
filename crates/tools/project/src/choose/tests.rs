use tempfile::TempDir;

use super::*;
use crate::Page;
use crate::files::write;

/// A workspace with this root manifest, and a package for each (folder, name, source file).
fn lay_out(root: &str, packages: &[(&str, &str, &str)]) -> TempDir {
    let folder = tempfile::Builder::new().prefix("a [b] é").tempdir().unwrap();
    for (dir, name, source) in packages {
        write(&folder.path().join(dir).join("Cargo.toml"), format!("[package]\nname = '{name}'")).unwrap();
        write(&folder.path().join(dir).join(source), "").unwrap();
    }
    write(&folder.path().join("Cargo.toml"), root).unwrap();
    folder
}

fn problems(folder: &TempDir, here: &str, problem: Option<&str>) -> Result<Vec<Problem>> {
    let choice = Choice { problem: problem.map(str::to_owned), target: None };
    let chosen = choice.resolve(&normalize(folder.path().join(here)))?;
    chosen.problems.into_iter().map(|(_, problem)| problem).collect()
}

/// The chosen programs' names, or the error and its help.
fn choose(folder: &TempDir, here: &str, problem: Option<&str>) -> String {
    match problems(folder, here, problem) {
        Ok(problems) => problems.iter().map(|problem| problem.target.name.as_str()).collect::<Vec<_>>().join(" "),
        Err(error) => format!("{} / {}", error.message, error.help),
    }
}

/// Makes a file newer than all the others, by this many hours.
fn save(folder: &TempDir, file: &str, hours: u64) {
    let path = folder.path().join(file);
    crate::files::create(&path, "").unwrap();
    let time = std::time::SystemTime::now() + std::time::Duration::from_secs(3600 * hours);
    std::fs::File::options().write(true).open(path).unwrap().set_modified(time).unwrap();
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
    assert!(choose(&folder, "", Some("1379F1")).contains("similar names: cf1379f2, cf445a"));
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
fn a_named_problem_is_found_without_reading_its_neighbours() {
    let folder = ours();
    write(&folder.path().join("crates/problems/kings/Cargo.toml"), "[broken").unwrap();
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
    assert_eq!(choose(&folder, "", None), "a a top");
    assert_eq!(choose(&folder, "src", None), "top");
    assert_eq!(choose(&folder, "x/old", None), "old");
    assert_eq!(choose(&folder, "x/old", Some("OLD")), "old");
    assert!(choose(&folder, "", Some("lib")).contains("no binary or example"));
}

#[test]
fn an_unknown_workspace_setting_is_an_error() {
    let folder = lay_out("[workspace.metadata.cfkit]\nproblem = 'a'", &[]);
    assert!(choose(&folder, "", None).contains("unknown field `problem`"));
}

/// Two rounds: one with a crate for each problem, and one in a single package.
fn two_rounds() -> TempDir {
    let folder = lay_out(
        "[workspace]\nmembers = ['p/*']",
        &[
            ("p/cf7a", "cf7a", "src/main.rs"),
            ("p/cf7a", "cf7a", "src/bin/slow.rs"),
            ("p/cf7c2", "cf7c2", "src/main.rs"),
            ("p/cf8", "cf8", "src/bin/a.rs"),
            ("p/cf8", "cf8", "src/bin/b/main.rs"),
            ("p/tools", "b", "src/main.rs"),
        ],
    );
    for file in ["p/cf8/samples/a/1.in", "p/cf8/src/bin/b/tree.rs", "p/cf7a/samples/1.in", "notes.txt"] {
        write(&folder.path().join(file), "").unwrap();
    }
    folder
}

#[test]
fn an_index_means_the_one_saved_last_unless_it_is_a_package() {
    let folder = two_rounds();
    assert_eq!(choose(&folder, "", Some("C2")), "cf7c2");
    assert_eq!(problems(&folder, "", Some("b")).unwrap()[0].package.name, "b");
    assert_eq!(problems(&folder, "", Some("8B")).unwrap()[0].name(), "cf8 --bin b");
    for (hours, (file, chosen)) in (1..).zip([
        ("p/cf8/src/bin/a.rs", "a"),
        ("p/cf7a/src/solve.rs", "cf7a"),
        ("p/cf8/src/bin/b/tree.rs", "cf7a"),
        ("p/cf8/Cargo.toml", "cf7a"),
        ("p/cf8/samples/a/brute.rs", "a"),
        ("p/cf7a/src/bin/slow.rs", "a"),
        ("p/cf7a/samples/stress-1.in", "a"),
        ("p/cf7a/kept/max-1.in", "a"),
        ("p/cf7a/samples/spec.txt", "cf7a"),
    ]) {
        save(&folder, file, hours);
        assert_eq!(choose(&folder, "", Some("a")), chosen, "after saving {file}");
    }
    assert!(choose(&folder, "", Some("c")).contains("no problem `c`"));
}

#[test]
fn any_path_in_a_package_names_its_problem_from_anywhere() {
    let folder = two_rounds();
    for (here, path, target) in [
        ("p/cf7a", ".", "cf7a"),
        ("p/cf7a/src", "main.rs", "cf7a"),
        ("", "p/cf7a/samples/1.in", "cf7a"),
        ("", "p/cf7a/src/bin/slow.rs", "slow"),
        ("p/cf7a", "../cf8/samples/a/1.in", "a"),
        ("", "p/cf8/src/bin/b/tree.rs", "b"),
        ("..", folder.path().join("p/cf8/src/bin/a.rs").to_str().unwrap(), "a"),
    ] {
        assert_eq!(choose(&folder, here, Some(path)), target, "{path}");
    }
    assert!(choose(&folder, "", Some("notes.txt")).contains("is not a file of a problem"));
}

#[test]
fn a_page_is_given_only_to_the_program_that_it_is_about() {
    const A: &str = "url = 'https://codeforces.com/contest/5/problem/A'";
    const CONTEST: &str = "url = 'https://codeforces.com/gym/100001/problems?locale=en'";
    for (package, settings, source, page) in [
        ("round", A, "src/main.rs", "5A"),
        ("round", A, "src/bin/a.rs", "5A"),
        ("div2-c", A, "src/main.rs", "5A"),
        ("round", A, "src/bin/b.rs", "in doubt"),
        ("round", A, "src/bin/problem_c1.rs", "in doubt"),
        ("round", A, "src/bin/apart.rs", "in doubt"),
        ("round", A, "src/bin/faster.rs", "5A"),
        ("round", A, "src/bin/cf6d.rs", "6D"),
        ("round", &format!("{A}\nbin.b.url = 'codeforces.com/contest/6/problem/A'"), "src/bin/b.rs", "6A"),
        ("round", CONTEST, "src/bin/b.rs", "100001B"),
        ("round", CONTEST, "src/main.rs", "unknown"),
        ("round", "", "src/bin/b.rs", "unknown"),
        ("round", "url = 'https://example.org/a'", "src/bin/b.rs", "elsewhere"),
        ("cf5a", "", "src/bin/b.rs", "in doubt"),
        ("cf5", "", "src/bin/b.rs", "5B"),
        ("cf5b", A, "src/main.rs", "in doubt"),
        ("cf6a-fast", A, "src/main.rs", "in doubt"),
        ("cf5a-fast", A, "src/main.rs", "5A"),
        ("cf5", &format!("bin.b.{A}"), "src/bin/b.rs", "in doubt"),
        ("round", &format!("bin.cf6d.{A}"), "src/bin/cf6d.rs", "in doubt"),
    ] {
        let root = format!("[package]\nname = '{package}'\n[package.metadata.cfkit]\n{settings}");
        let folder = lay_out(&root, &[("", "", "src/main.rs"), ("", "", source), ("", "", "samples/apart/1.in")]);
        let found = match &problems(&folder, "", Some(source)).unwrap()[0].page {
            Page::Codeforces(link) => link.id(),
            Page::InDoubt(_) => "in doubt".to_owned(),
            Page::OtherJudge(url) => url.clone().unwrap_or("elsewhere".to_owned()),
            Page::Unknown(_) => "unknown".to_owned(),
        };
        assert_eq!(found, page, "{source} of {package} with {settings}");
    }
}

#[test]
fn a_flag_chooses_the_package_that_has_that_binary() {
    let packages = [("round", "round", "src/bin/b.rs"), ("xtask", "xtask", "src/main.rs")];
    let folder = lay_out("[workspace]\nmembers = ['round', 'xtask']", &packages);
    let choice = Choice { problem: None, target: Some((TargetKind::Bin, "b".into())) };
    let chosen = choice.resolve(folder.path()).unwrap().problems;
    assert_eq!(Vec::from_iter(chosen.into_iter().map(|(name, _)| name)), ["round --bin b"]);
}
