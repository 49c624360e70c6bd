//! `cfkit upgrade`, and workspaces that the released commits make.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::PathBuf;

use cfkit_tests::{Scratch, cargo, cargo_path, checkout, run};

const FORMAT_1: &str = "9eee691827861ed9b94771ccb5abd6b685bc6c6f";
const FORMAT_2: &str = "323e5e4aa70c4bff524572b554ca9ca34c877a0d";

/// The outline of an older workspace, with files that the user added.
fn older_workspace() -> Scratch {
    let scratch = Scratch::empty();
    scratch.cfkit(&["init", "."]).exits(0);
    scratch.add(
        "-- crates/tools/judge/Cargo.toml\n[package]\nname = 'cfkit-judge'\n-- crates/tools/judge/src/mine.rs\nmine\n\
         -- crates/tools/stress/src/lib.rs\nedited\n-- crates/tools/written-by-cfkit.txt\n\
         -- crates/tools/spec/Cargo.toml\n[package]\nname = 'my-own'\n",
    );
    scratch
}

fn files_below(path: PathBuf) -> Vec<Vec<u8>> {
    let Ok(entries) = fs::read_dir(&path) else { return vec![fs::read(path).unwrap()] };
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths.into_iter().flat_map(files_below).collect()
}

#[test]
fn it_gives_what_init_writes_and_loses_nothing_wherever_an_earlier_run_stopped() {
    let stops: [fn(&Scratch); 3] = [
        |_| (),
        |scratch| scratch.write("old-tools/.new-stress/src/cases.rs", "half"),
        |scratch| {
            fs::create_dir(scratch.path("old-tools")).unwrap();
            fs::rename(scratch.path("crates/tools/stress"), scratch.path("old-tools/stress")).unwrap();
        },
    ];
    for stop in stops {
        let scratch = older_workspace();
        scratch.cfkit(&["init", "fresh"]).exits(0);
        stop(&scratch);
        scratch.cfkit(&["upgrade"]).exits(0).says("upgraded");
        assert!(
            files_below(scratch.path("crates/tools/stress")) == files_below(scratch.path("fresh/crates/tools/stress"))
        );
        assert_eq!(scratch.list("crates/tools"), ["spec", "stress"]);
        let kept = ["judge/src/mine.rs", "stress/src/lib.rs"].map(|file| scratch.read(format!("old-tools/{file}")));
        assert_eq!(kept, ["mine\n", "edited\n"]);

        scratch.edit("crates/tools/stress/src/lib.rs", "\n", "\r\n");
        scratch.cfkit(&["upgrade"]).exits(0).says("up to date");
    }
}

#[test]
fn an_old_crate_that_the_user_depends_on_stays() {
    let scratch = older_workspace();
    scratch.write("crates/tools/mine/Cargo.toml", "[dependencies]\ncfkit-judge.path = '../judge'");
    scratch.cfkit(&["upgrade"]).exits(0).says("stay");
    assert_eq!(scratch.list("crates/tools"), ["judge", "mine", "spec", "stress"]);
}

#[test]
fn a_workspace_that_is_newer_or_not_from_init_is_left_alone() {
    let scratch = older_workspace();
    scratch.edit("crates/tools/stress/Cargo.toml", env!("CARGO_PKG_VERSION"), "99.0.0");
    scratch.cfkit(&["upgrade"]).exits(2).says("99.0.0");
    scratch.write("crates/tools/stress/Cargo.toml", "[package]\nversion.workspace = true");
    scratch.cfkit(&["upgrade"]).exits(2).says("nothing to upgrade");
    assert!(!scratch.path("old-tools").exists());
}

/// Builds a released command from the repository's history, and has it make a workspace `cf` with two problems.
fn released_workspace(scratch: &Scratch, commit: &str) -> PathBuf {
    let mut archive = scratch.command("git");
    archive.current_dir(checkout()).args(["archive", "--prefix=release/", commit, "-o"]);
    run(archive.arg(scratch.path("release.tar"))).exits(0);
    run(scratch.command("tar").args(["-xf", "release.tar"])).exits(0);
    let target = checkout().join("target/releases").join(&commit[..7]);
    let mut build = cargo();
    build.current_dir(scratch.path("release")).args(["build", "--package=cfkit", "--config=profile.dev.opt-level=0"]);
    run(build.arg("--target-dir").arg(&target)).exits(0);

    let old = target.join(format!("debug/cfkit{EXE_SUFFIX}"));
    run(scratch.command(&old).args(["init", "cf"])).exits(0);
    run(scratch.command(&old).current_dir(scratch.path("cf")).args(["new", "1A", "1C"])).exits(0);
    for problem in ["cf1a", "cf1c"] {
        scratch.add(&format!("-- {0}/1.in\n1\n7\n-- {0}/1.out\n1\n", file(&format!("{problem}/samples"))));
    }
    scratch.write(file("cf1a/tests/stress.rs"), COMPARISON);
    scratch.write(file("cf1c/samples/spec.txt"), "n:1..9; a[n]:1..9\n");
    scratch.write(file("cf1c/brute.rs"), "fn main() { proconio::input! { n: u8 } println!(\"{}\", n.min(2)) }");
    old
}

/// The template prints the first number of its input.
const COMPARISON: &str = r#"use rand::RngExt;
#[test]
fn samples() { cfkit_stress::problem!().samples() }
#[test]
fn agrees() { cfkit_stress::problem!().stress(|rng| rng.random_range(1..=9u32)).against(|&n| n.min(5)) }
"#;

fn file(path: &str) -> String {
    format!("cf/crates/problems/{path}")
}

fn cargo_test(scratch: &Scratch, arguments: &[&str]) -> cfkit_tests::Run {
    run(scratch.command(cargo_path()).current_dir(scratch.path("cf")).args(["test", "-p"]).args(arguments))
}

fn everything_works(scratch: &Scratch) {
    let cfkit = |arguments: &[&str]| scratch.cfkit_in("cf", arguments);
    cfkit(&["test", "1A"]).exits(0);
    cfkit(&["submit", "1A"]).exits(0);
    cargo_test(scratch, &["cf1a"]).exits(101).says("samples ... ok").says("input:\n  6\n");
    for (problem, least) in [("cf1a", "6\n"), ("cf1c", "3\n1 1 1\n")] {
        cfkit(&["stress", problem, "--seed", "1"]).exits(1);
        cfkit(&["test", problem]).exits(1).says("stress-1  WA");
        let saved = file(&format!("{problem}/samples/stress-1"));
        assert_eq!(scratch.read(format!("{saved}.in")), least);
        ["in", "out"].iter().for_each(|ending| fs::remove_file(scratch.path(format!("{saved}.{ending}"))).unwrap());
    }
}

fn works_before_and_after(scratch: &Scratch) {
    everything_works(scratch);
    scratch.cfkit_in("cf", &["upgrade"]).exits(0).says("upgraded");
    assert_eq!(scratch.list("cf/crates/tools"), ["stress"]);
    assert!(scratch.read("cf/Cargo.toml").contains("[profile.dev.build-override]\nstrip = \"none\""));
    everything_works(scratch);
    scratch.cfkit_in("cf", &["new", "1D"]).exits(0);
    cargo_test(scratch, &["cf1d"]).exits(0);
}

#[test]
#[ignore = "builds a release, and needs Git's history and tar"]
fn a_workspace_of_format_1_works_before_and_after() {
    let scratch = Scratch::empty();
    released_workspace(&scratch, FORMAT_1);
    works_before_and_after(&scratch);
}

#[test]
#[ignore = "builds a release, and needs Git's history and tar"]
fn a_workspace_of_format_2_works_before_and_after_and_its_guess_stays_a_guess() {
    let scratch = Scratch::empty();
    let old = released_workspace(&scratch, FORMAT_2);
    let old = |arguments: &[&str]| run(scratch.command(&old).current_dir(scratch.path("cf")).args(arguments)).exits(0);
    old(&["new", "1B"]);
    scratch.write(file("cf1b/samples/1.in"), "3\n1 5 2\n");
    old(&["spec", "1B"]);
    old(&["add", "checker", "1B"]);
    scratch.cfkit_in("cf", &["spec", "1B"]).exits(0).says("this is a guess");

    works_before_and_after(&scratch);
    let current = fs::read_to_string(checkout().join("crates/tools/cfkit/templates/tokens.rs")).unwrap();
    assert_eq!(scratch.read(file("cf1b/tokens.rs")), current);
}
