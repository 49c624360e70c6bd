//! The README's commands do what it shows.

use std::fs;
use std::path::Path;

use cfkit_tests::{Scratch, cfkit, checkout, run, task};

fn block(language: &str) -> String {
    let readme = fs::read_to_string(checkout().join("README.md")).unwrap();
    readme.split_once(&format!("```{language}\n")).unwrap().1.split_once("```").unwrap().0.to_owned()
}

#[test]
fn the_first_command_writes_every_submission() {
    let block = block("sh");
    let [bundle, "cargo test --workspace"] = Vec::from_iter(block.lines())[..] else { panic!("{block}") };
    // `.ci/run` runs the alias itself, which builds the command again in the release profile.
    let config = fs::read_to_string(checkout().join(".cargo/config.toml")).unwrap();
    assert!(config.contains("cf = \"run --quiet --release --package cfkit --\""), "{config}");
    let clone = Scratch::with_copy_of_checkout();
    let bundled = clone.cfkit(&Vec::from_iter(bundle.strip_prefix("cargo cf ").unwrap().split(' '))).exits(0);
    for problem in ["cf259a", "cf445a", "cf1379f2"] {
        assert!(bundled.stdout.contains(&format!("{problem}.rs")), "{}", bundled.stdout);
        let submission = clone.read(format!("submissions/{problem}.rs"));
        assert!(submission.starts_with(&format!("// {problem}: submit as Rust")));
    }
}

#[test]
fn the_round_prints_what_is_shown() {
    let (scratch, mut folder) = (Scratch::empty(), "");
    let solved = |path: &str| fs::read_to_string(checkout().join("crates/problems/cf259a").join(path)).unwrap();
    let copy = |from: &str, to: &str| scratch.write(Path::new("cf/crates/problems/cf259a").join(to), solved(from));
    let block = block("console");
    for step in block.split("$ cfkit ").skip(1) {
        let (line, shown) = step.split_once('\n').unwrap();
        let line = line.split('#').next().unwrap().trim();
        let (line, next_folder) = line.split_once(" && cd ").unwrap_or((line, folder));
        let arguments = Vec::from_iter(line.split(' '));
        match arguments[0] {
            "test" => copy("tests/wrong/ends_differ.rs", "src/main.rs"),
            "stress" => ["tests/stress.rs", "brute.rs"].into_iter().for_each(|file| copy(file, file)),
            "submit" => copy("src/main.rs", "src/main.rs"),
            _ => {}
        }
        let printed = if arguments[0] == "listen" {
            let listener = scratch.serve_in(folder, &arguments);
            let [a, b, c, d] = ["1.in", "1.out", "2.in", "2.out"].map(|name| solved(&format!("samples/{name}")));
            listener.click(&task("https://codeforces.com/contest/259/problem/A", "A. Chess", &[(&a, &b), (&c, &d)]));
            listener.exits(0)
        } else {
            // `sort` stands in for a clipboard: every system has it, and it reads all its input.
            let mut command = scratch.command(cfkit());
            command.current_dir(scratch.path(folder)).args(&arguments).env("CFKIT_CLIPBOARD", "sort");
            let done = run(&mut command).exits(i32::from(arguments[0] == "stress"));
            done.stdout + &done.stderr
        };
        // The case that fails first depends on the seed.
        let plain = |text: &str| text.replace('\\', "/").split(" on case ").next().unwrap().to_owned();
        for expected in shown.lines().filter(|line| *line != "…") {
            assert!(printed.lines().any(|line| plain(line) == plain(expected)), "{expected:?} is not in:\n{printed}");
        }
        folder = next_folder;
    }
}
