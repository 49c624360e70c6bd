//! A whole round from an empty folder, with the built command and with each way of installing it.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::Path;

use cfkit_tests::{Scratch, Serving, cargo, cargo_path, cfkit, checkout, run, run_with_input, task};

const HOME: &str = "мой раунд (1)";

/// The greatest sum of a part of the array that is not empty. It is wrong when every number is negative.
const SOLUTION: &str = r#"use proconio::input;

fn main() {
    input! { n: usize, a: [i64; n] }
    let (mut best, mut sum) = (0, 0);
    for x in a {
        sum = x.max(sum + x);
        best = best.max(sum);
    }
    println!("{best}");
}
"#;
const BRUTE: &str = r#"input! { n: usize, a: [i64; n] }
    println!("{}", (1..=n).flat_map(|k| a.windows(k)).map(|part| part.iter().sum::<i64>()).max().unwrap());"#;

fn play(scratch: &Scratch, cfkit: &Path) {
    run(scratch.command(cfkit).args(["init", HOME])).exits(0);
    let command = |arguments: &[&str]| {
        let mut command = scratch.command(cfkit);
        command.current_dir(scratch.path(HOME)).args(arguments);
        command
    };
    let file = |path: &str| format!("{HOME}/crates/problems/cf9a/{path}");
    let edit = |path: &str, from: &str, to: &str| scratch.edit(&file(path), from, to);

    run(&mut command(&["new", "9A", "9B"])).exits(0);
    let listener = Serving::start(command(&["listen", "--once"]));
    listener.click(&task("https://codeforces.com/contest/9/problem/A", "A. Best Part", &[("4\n2 -3 4 1\n", "5\n")]));
    listener.exits(0);
    run(&mut command(&["test", "9A"])).exits(1).says("WA");
    run(&mut command(&["stress", "9A"])).exits(2).says("not written");
    let unwritten = run(scratch.command(cargo_path()).current_dir(scratch.path(HOME)).args(["test", "-p", "cf9b"]));
    unwritten.exits(0).says("samples ... ok").never_says("warning");

    scratch.write(file("src/main.rs"), SOLUTION.replace("; n]", "; n + 1]"));
    run(&mut command(&["test", "9A"])).exits(1).says("RE").says("main.rs:4");
    scratch.write(file("src/main.rs"), SOLUTION);
    run(&mut command(&["test", "9A"])).exits(0).says("1 of 1 accepted");
    run(&mut command(&["add", "brute", "9A"])).exits(0);
    edit("brute.rs", "todo!()", BRUTE);
    run(&mut command(&["stress", "9A", "--seed", "1", "--cases", "2000"])).exits(1).says("guessed");
    assert!(scratch.read(file("samples/stress-1.in")).contains("\n-1"));
    run(&mut command(&["test", "9A"])).exits(1).says("1 of 2 failed");

    edit("src/main.rs", "(0, 0)", "(i64::MIN, 0)");
    scratch.write(file("samples/spec.txt"), "n:1..2e5\na[n]:-1e9..1e9\n");
    let tested = run(scratch.command(cargo_path()).current_dir(scratch.path(HOME)).args(["test", "-p", "cf9a"]));
    tested.exits(0).says("agrees_with_brute_force ... ok");
    let submitted = run(&mut command(&["submit", "9A"])).exits(0).says("2 of 2 accepted");
    submitted.says("https://codeforces.com/contest/9/submit").says("Rust 1.89.0 (2024)");

    let program = scratch.path(format!("judged{EXE_SUFFIX}"));
    let source = scratch.path(HOME).join("submissions/cf9a.rs");
    run(scratch.command("rustc").args(["--edition=2024", "-O", "-o"]).arg(&program).arg(source)).exits(0);
    assert_eq!(run_with_input(&mut scratch.command(program), "2\n-5 -4\n").stdout, "-4\n");
}

#[test]
#[ignore = "slow: it builds a new workspace's libraries"]
fn with_the_built_command() {
    play(&Scratch::empty(), cfkit());
}

/// Installs into the scratch folder, removes what it was installed from, and plays.
fn install_and_play(scratch: &Scratch, source: &Path, arguments: &[&str]) {
    let mut install = scratch.command(cargo_path());
    run(install
        .args(["install", "--debug", "--config=profile.dev.opt-level=0", "--root", "installed"])
        .args(arguments))
    .exits(0);
    fs::remove_dir_all(source).unwrap();
    play(scratch, &scratch.path(format!("installed/bin/cfkit{EXE_SUFFIX}")));
}

#[test]
#[ignore = "builds cfkit again, and needs Git"]
fn installed_from_git() {
    let scratch = Scratch::empty();
    let files = run(std::process::Command::new("git").current_dir(checkout()).args([
        "ls-files",
        "-z",
        "-co",
        "--exclude-standard",
    ]));
    for path in files.exits(0).stdout.split_terminator('\0').filter(|path| checkout().join(path).is_file()) {
        scratch.write(Path::new("repository").join(path), fs::read(checkout().join(path)).unwrap());
    }
    let repository = scratch.path("repository");
    let identity = ["-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"];
    for arguments in [&["init"][..], &["add", "."], &["commit", "-m", "Snapshot"]] {
        run(scratch.command("git").current_dir(&repository).args(identity).args(arguments)).exits(0);
    }
    let url = format!("file://{}", repository.display());
    install_and_play(&scratch, &repository, &["--git", &url, "cfkit"]);
}

#[test]
#[ignore = "builds cfkit again, and needs tar"]
fn installed_from_packages() {
    const LIBRARIES: [&str; 7] =
        ["cfkit-bundler", "cfkit-infer", "cfkit-judge", "cfkit-project", "cfkit-search", "cfkit-spec", "cfkit-stress"];
    let scratch = Scratch::empty();
    let packages = || LIBRARIES.into_iter().chain(["cfkit"]);
    let mut package = cargo();
    package
        .current_dir(checkout())
        .args(["package", "--allow-dirty", "--no-verify", "--target-dir"])
        .arg(scratch.path("made"));
    run(package.args(packages().flat_map(|name| ["--package", name]))).exits(0);

    let unpacked = |name: &str| format!("made/package/{name}-{}", env!("CARGO_PKG_VERSION"));
    for name in packages() {
        run(scratch.command("tar").args(["-C", "made/package", "-xzf", &(unpacked(name) + ".crate")])).exits(0);
    }
    // The patches stand in for a registry that has the libraries.
    let patches = LIBRARIES
        .map(|name| format!("--config=patch.crates-io.{name}.path='{}'", scratch.path(unpacked(name)).display()));
    let path = unpacked("cfkit");
    let arguments: Vec<&str> = ["--path", &path].into_iter().chain(patches.iter().map(String::as_str)).collect();
    install_and_play(&scratch, &scratch.path("made"), &arguments);
}
