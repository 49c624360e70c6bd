//! `cfkit new`, in workspaces of many shapes.

use cfkit_tests::Scratch;

const EMPTY: &str = "-- Cargo.toml\n[workspace]\nresolver = '3'\nmembers = ['problems/*']\n";

#[test]
fn ids_and_urls_give_crates_that_build_with_every_helper_at_hand() {
    let scratch = Scratch::with_usual_profile(
        r#"
-- Cargo.toml
[workspace]
resolver = "3"
members = ["crates/*/*"]
metadata.cfkit.problems = "crates/problems"
dependencies.declared = { path = "crates/helpers/declared" }
-- crates/helpers/declared/Cargo.toml
package = { name = "declared", edition = "2021" }
-- crates/helpers/declared/src/lib.rs
pub const A: u8 = 1;
-- crates/helpers/other/Cargo.toml
package = { name = "not-declared", edition = "2021" }
-- crates/helpers/other/src/lib.rs
pub const B: u8 = 2;
"#,
    );
    let gym = "https://m1.codeforces.com/gym/101991/problem/E?locale=ru";
    scratch.cfkit(&["new", "1379F2", gym]).exits(0).says("created cf1379f2").says("created cf101991e");
    assert_eq!(scratch.list("crates/problems"), ["cf101991e", "cf1379f2"]);
    assert_eq!(scratch.list("crates/problems/cf1379f2"), ["Cargo.toml", "samples", "src", "tests"]);
    assert!(scratch.read("crates/problems/cf101991e/Cargo.toml").contains("/gym/101991/problem/E\"\n"));

    let main =
        "use {itertools as _, proconio as _, rand as _};\nfn main() { print!(\"{}\", declared::A + not_declared::B) }";
    scratch.write("crates/problems/cf1379f2/src/main.rs", main);
    scratch.cargo(&["build"]).exits(0).never_says("warning");
    assert_eq!(scratch.cargo(&["run", "-p", "cf1379f2"]).exits(0).stdout, "3");

    scratch.cfkit(&["new", "cf1379f2"]).exits(0).says("kept cf1379f2");
    assert_eq!(scratch.read("crates/problems/cf1379f2/src/main.rs"), main);
}

#[test]
fn one_bad_id_creates_nothing() {
    let scratch = Scratch::with(EMPTY);
    for bad in ["../1A", "1379", "https://codeforces.com/contest/1379", "https://example.org/contest/1/problem/A"] {
        scratch.cfkit(&["new", "1A", bad]).exits(2).says(bad).says("help: give the contest and the index");
    }
    assert!(!scratch.path("problems").exists());
}

#[test]
fn a_crate_joins_a_workspace_whose_members_do_not_cover_it() {
    let lone = "# mine\r\n[package]\r\nname = 'old'\r\nedition = '2021'\r\n";
    for root in
        [lone, "# mine\n[workspace]\nmembers = []\n", "# mine\n[workspace]\nmembers = ['x/*']\nexclude = ['x/cf4a']"]
    {
        let scratch = Scratch::with("-- src/main.rs\nfn main() {}");
        scratch.write("Cargo.toml", root);
        scratch.cfkit(&["new", "4A"]).exits(0).says("added to the workspace's members");
        scratch.cfkit(&["new", "4A"]).exits(0).never_says("added");
        assert!(scratch.read("Cargo.toml").starts_with("# mine"));
        scratch.cargo(&["metadata", "--no-deps", "--format-version=1"]).exits(0).says("\"name\":\"cf4a\"");
    }
}

#[test]
fn a_pattern_of_members_is_read_as_cargo_reads_it() {
    for pattern in ["problems/*/", "./problems/*"] {
        let scratch = Scratch::with(&EMPTY.replace("problems/*", pattern));
        scratch.cfkit(&["new", "4A"]).exits(0).never_says("added");
        assert_eq!(scratch.list("problems"), ["cf4a"]);
    }
}

#[test]
fn a_template_is_a_file_or_a_folder() {
    let scratch = Scratch::with(
        r#"
-- start.rs
// {{name}} {{url}}
-- start/Cargo.toml
[package]
name = "start"
edition = "2021"
[dependencies]
rand = "0.8"
-- start/notes/{{title}}.md
# {{title}}
-- start/target/junk
"#,
    );
    let with_template = |path: &str| scratch.add(&format!("{EMPTY}metadata.cfkit.template = '{path}'"));

    with_template("start.rs");
    scratch.cfkit(&["new", "1A"]).exits(0);
    assert_eq!(scratch.read("problems/cf1a/src/main.rs"), "// cf1a https://codeforces.com/contest/1/problem/A\n");

    with_template("start");
    scratch.cfkit(&["new", "1B"]).exits(0);
    assert_eq!(scratch.list("problems/cf1b"), ["Cargo.toml", "notes", "samples", "src", "tests"]);
    assert_eq!(scratch.read("problems/cf1b/notes/{{title}}.md"), "# cf1b\n");
    let manifest = scratch.read("problems/cf1b/Cargo.toml");
    for line in ["name = \"cf1b\"", "edition = \"2021\"", "rand = \"0.8\"", "itertools = "] {
        assert!(manifest.contains(line), "{manifest}");
    }

    with_template("gone");
    scratch.cfkit(&["new", "1C"]).exits(2).says("the template gone does not exist");
    assert_eq!(scratch.list("problems"), ["cf1a", "cf1b"]);
}

#[test]
fn a_failure_while_writing_leaves_no_crate() {
    // The template's file `src` stands where the folder for main.rs must go.
    let scratch = Scratch::with(&format!("{EMPTY}metadata.cfkit.template = 'start'\n-- start/src\n"));
    scratch.cfkit(&["new", "1A"]).exits(2).says("cannot write");
    assert_eq!(scratch.list(""), ["Cargo.lock", "Cargo.toml", "start"]);
}

#[test]
fn a_folder_in_the_way_is_left_alone() {
    let scratch = Scratch::with(&format!("{EMPTY}-- problems/cf1a/idea.txt\nmine\n"));
    scratch.cfkit(&["new", "1A"]).exits(2).says("is not the package cf1a");
    assert_eq!(scratch.list("problems/cf1a"), ["idea.txt"]);
}

#[test]
fn outside_a_workspace_it_points_to_init() {
    Scratch::empty().cfkit(&["new", "1A"]).exits(2).says("cfkit init");
}

#[test]
fn many_at_once_lose_no_member_and_keep_the_line_endings() {
    let scratch = Scratch::empty();
    scratch.write("Cargo.toml", "# mine\r\n[workspace]\r\nmembers = []\r\n");
    let ids = ["7a", "7b", "7c", "7d", "7e", "7a"];
    ids.map(|id| scratch.start(&["new", id])).into_iter().for_each(|new| drop(new.exits(0)));
    let manifest = scratch.read("Cargo.toml");
    assert!(ids.iter().all(|id| manifest.matches(id).count() == 1), "{manifest}");
    assert_eq!([manifest.matches('\n').count(), manifest.matches("\r\n").count()], [3, 3]);
}

#[test]
fn without_the_library_cargo_test_still_judges_the_samples() {
    let workspace = "[workspace]\nresolver = '3'\nmembers = ['p/*']\ndependencies.proconio = '0.6'";
    let scratch = Scratch::with_usual_profile(&format!("-- Cargo.toml\n{workspace}\n"));
    scratch.cfkit(&["new", "1A"]).exits(0);
    scratch.cargo(&["test", "-p", "cf1a"]).exits(0).never_says("warning");
    scratch.add("-- p/cf1a/samples/1.in\n5\n-- p/cf1a/samples/1.out\n5\n");
    scratch.cargo(&["test", "-p", "cf1a"]).exits(0).says("1 of 1 accepted");

    scratch.write("p/cf1a/samples/1.in", "");
    let failed = scratch.cargo(&["test", "-p", "cf1a"]).exits(101);
    failed.says("the solution reads more than the input has").says("main.rs:9").never_says("failed to get");
}

#[test]
fn the_editor_opens_the_first_new_problem() {
    let scratch = Scratch::with(EMPTY);
    let main = r#"fn main() {
        let [flag, file] = [1, 2].map(|index| std::env::args().nth(index).unwrap());
        let file = std::path::Path::new(&file).canonicalize().unwrap();
        let here = std::env::current_dir().unwrap().canonicalize().unwrap();
        let line = format!("{flag} {}\n", file.strip_prefix(here).unwrap().display()).replace('\\', "/");
        std::fs::write("opened", std::fs::read_to_string("opened").unwrap_or_default() + &line).unwrap();
    }"#;
    let editor = scratch.stand_in("my editor", main);
    scratch
        .write("Cargo.toml", format!("{}metadata.cfkit.editor = {:?}\n", scratch.read("Cargo.toml"), editor + " -r"));
    let opened = |count: usize| {
        let lines = || std::fs::read_to_string(scratch.path("opened")).unwrap_or_default();
        cfkit_tests::eventually("the editor runs", || lines().lines().count() >= count);
        lines()
    };
    scratch.cfkit(&["new", "1A", "1B"]).exits(0);
    opened(1);
    let listener = scratch.serve_in("", &["listen", "--once"]);
    for index in ["A", "C", "D"] {
        let mut task = cfkit_tests::task(&format!("https://codeforces.com/contest/1/problem/{index}"), index, &[]);
        task["batch"] = serde_json::json!({ "id": "one click", "size": 3 });
        listener.click(&task);
    }
    listener.exits(0);
    assert_eq!(opened(2), "-r problems/cf1a/src/main.rs\n-r problems/cf1c/src/main.rs\n");

    scratch.edit("Cargo.toml", "my editor", "no-such-editor");
    scratch.cfkit(&["new", "1E"]).exits(0).says("warning: the `editor`").says("no-such-editor");
}
