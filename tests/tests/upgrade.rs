//! `cfkit upgrade`, and workspaces that the first release made.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::PathBuf;

use cfkit_tests::{Scratch, cargo, checkout, run};

const FIRST_RELEASE: &str = "9eee691827861ed9b94771ccb5abd6b685bc6c6f";
const TOOLS: &str = "crates/tools";

/// A workspace as an older cfkit might have left it: `lib.rs` differs, `gone.rs` is there, and the spec crate is not.
fn older_workspace() -> Scratch {
    let scratch = Scratch::empty();
    scratch.cfkit(&["init", "."]).exits(0);
    let hash_of_empty = "cbf29ce484222325";
    let record = format!("{TOOLS}/written-by-cfkit.txt");
    let older = ["judge/src/lib.rs", "judge/src/gone.rs"];
    let lines = older.map(|name| format!("{hash_of_empty} {name}\n")).concat();
    scratch.write(&record, scratch.read(&record) + &lines);
    older.iter().for_each(|name| scratch.write(format!("{TOOLS}/{name}"), ""));
    fs::remove_dir_all(scratch.path(TOOLS).join("spec")).unwrap();
    scratch
}

fn files_below(path: PathBuf) -> Vec<Vec<u8>> {
    let Ok(entries) = fs::read_dir(&path) else { return vec![fs::read(path).unwrap()] };
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths.into_iter().flat_map(files_below).collect()
}

#[test]
fn it_gives_what_init_writes_even_after_a_run_that_was_cut_short() {
    let scratch = older_workspace();
    scratch.cfkit(&["init", "fresh"]).exits(0);
    // A folder in the place of a file stops the first run half way.
    let obstacle = scratch.path(TOOLS).join("stress/src/lib.rs");
    fs::remove_file(&obstacle).unwrap();
    fs::create_dir(&obstacle).unwrap();
    scratch.cfkit(&["upgrade"]).exits(2).says("lib.rs");
    fs::remove_dir(&obstacle).unwrap();

    scratch.cfkit(&["upgrade"]).exits(0).says("upgraded").never_says("you had changed");
    assert!(files_below(scratch.path(TOOLS)) == files_below(scratch.path("fresh").join(TOOLS)));
    scratch.cfkit(&["upgrade"]).exits(0).says("up to date");
}

#[test]
fn what_the_user_changed_or_added_is_kept_and_crlf_is_no_change() {
    let scratch = older_workspace();
    let [changed, added, gone, crlf] =
        ["judge/src/lib.rs", "judge/src/mine.rs", "judge/src/gone.rs", "judge/src/judge.rs"]
            .map(|it| format!("{TOOLS}/{it}"));
    [&changed, &added, &gone].iter().for_each(|file| scratch.write(file, "mine"));
    scratch.write(&crlf, scratch.read(&crlf).replace('\n', "\r\n"));
    scratch.cfkit(&["upgrade"]).exits(0).says("lib.rs.old1").never_says("judge.rs");
    assert_eq!([format!("{changed}.old1"), added, gone].map(|file| scratch.read(file)), ["mine"; 3]);
    assert!(scratch.read(changed).contains("pub use"));
}

#[test]
fn a_workspace_that_is_newer_or_not_from_init_is_left_alone() {
    let scratch = older_workspace();
    scratch.edit(&format!("{TOOLS}/stress/Cargo.toml"), env!("CARGO_PKG_VERSION"), "99.0.0");
    scratch.cfkit(&["upgrade"]).exits(2).says("99.0.0");
    scratch.write(format!("{TOOLS}/stress/Cargo.toml"), "[package]\nversion.workspace = true");
    scratch.cfkit(&["upgrade"]).exits(2).says("nothing to upgrade");
    assert_eq!(scratch.read(format!("{TOOLS}/judge/src/lib.rs")), "");
}

/// Builds the command of the first release, from the repository's history.
fn first_release(scratch: &Scratch) -> PathBuf {
    let archive = scratch.path("release.tar");
    run(scratch
        .command("git")
        .current_dir(checkout())
        .args(["archive", "--prefix=release/", FIRST_RELEASE, "-o"])
        .arg(&archive))
    .exits(0);
    run(scratch.command("tar").args(["-xf", "release.tar"])).exits(0);
    let target = checkout().join("target/first-release");
    let mut build = cargo();
    build.current_dir(scratch.path("release")).args(["build", "--package=cfkit", "--config=profile.dev.opt-level=0"]);
    run(build.arg("--target-dir").arg(&target)).exits(0);
    target.join(format!("debug/cfkit{EXE_SUFFIX}"))
}

#[test]
#[ignore = "builds the first release, and needs Git's history and tar"]
fn a_workspace_of_the_first_release_works_before_and_after() {
    let scratch = Scratch::empty();
    let old = first_release(&scratch);
    run(scratch.command(&old).args(["init", "cf"])).exits(0);
    run(scratch.command(&old).current_dir(scratch.path("cf")).args(["new", "1A", "1C"])).exits(0);
    let cfkit = |arguments: &[&str]| scratch.cfkit_in("cf", arguments);
    let cargo_test =
        |name| run(scratch.command(env!("CARGO")).current_dir(scratch.path("cf")).args(["test", "-p", name]));
    let file = |path: &str| format!("cf/crates/problems/{path}");

    // The template prints the first number, which is the length of the list.
    scratch.edit(&file("cf1a/tests/stress.rs"), "todo!()", "case.a.len().min(5).to_string()");
    cfkit(&["new", "1B"]).exits(0).says("cfkit upgrade");
    cargo_test("cf1b").exits(0);
    for problem in ["cf1a", "cf1b", "cf1c"] {
        scratch.write(file(&format!("{problem}/samples/1.in")), "1\n7\n");
        scratch.write(file(&format!("{problem}/samples/1.out")), if problem == "cf1b" { "2\n" } else { "1\n" });
    }
    scratch.write(file("cf1c/samples/spec.txt"), "n:1..9; a[n]:1..9\n");
    scratch.write(file("cf1c/brute.rs"), "fn main() { proconio::input! { n: u8 } println!(\"{}\", n.min(2)) }");
    let works = || {
        cfkit(&["test", "1A"]).exits(0);
        cfkit(&["submit", "1A"]).exits(0);
        cfkit(&["stress", "1A", "--seed", "1"]).exits(1);
        cfkit(&["stress", "1C", "--seed", "1"]).exits(1);
        assert_eq!(scratch.read(file("cf1a/samples/stress-1.in")), "6\n1 1 1 1 1 1\n");
        assert_eq!(scratch.read(file("cf1c/samples/stress-1.in")), "3\n1 1 1\n");
        cfkit(&["test", "1A"]).exits(1).says("stress-1  WA");
        fs::remove_file(scratch.path(file("cf1a/samples/stress-1.in"))).unwrap();
        fs::remove_file(scratch.path(file("cf1a/samples/stress-1.out"))).unwrap();
        cargo_test("cf1a").exits(0);
        cargo_test("cf1b").exits(101).says("WA on sample 1");
    };
    works();
    cfkit(&["upgrade"]).exits(0).says("upgraded").never_says("you had changed");
    assert!(scratch.read("cf/Cargo.toml").contains("[profile.dev.build-override]\nstrip = \"none\""));
    works();
    cfkit(&["new", "1D"]).exits(0).never_says("upgrade");
    cargo_test("cf1d").exits(0);
}
