//! The README's commands do what it shows.

use std::fs;

use cfkit_tests::{Scratch, cfkit, checkout, run, statement};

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

/// 327A: flip one part of a list of bits, to get the most ones. This forgets that the part may not be empty.
const SOLUTION: &str = r#"fn main() {
    proconio::input! { bits: [i32] }
    let (mut best, mut gain) = (0, 0);
    for bit in &bits {
        gain = gain.max(0) + 1 - 2 * bit;
        best = gain.max(best);
    }
    println!("{}", bits.iter().sum::<i32>() + best);
}"#;
const INPUT: &str = r"<p>The first line has an integer $$$n$$$ ($$$1 \le n \le 100$$$).</p>
    <p>The second line has $$$n$$$ integers $$$a_1, \ldots, a_n$$$ ($$$0 \le a_i \le 1$$$).</p>";
const BRUTE_FORCE: &str = r#"
    input! { bits: [i32] }
    let parts = (1..=bits.len()).flat_map(|length| bits.windows(length));
    let best: i32 = parts.map(|part| part.iter().map(|bit| 1 - 2 * bit).sum()).max().unwrap();
    println!("{}", bits.iter().sum::<i32>() + best);
"#;

#[test]
fn the_round_prints_what_is_shown() {
    let (scratch, mut folder) = (Scratch::empty(), "");
    let (main, brute) = ("cf/crates/problems/cf327a/src/main.rs", "cf/crates/problems/cf327a/brute.rs");
    let clipboard = scratch.stand_in("clipboard", "fn main() {}");
    let block = block("console");
    for step in block.split("$ cfkit ").skip(1) {
        let (line, shown) = step.split_once('\n').unwrap();
        let line = line.split('#').next().unwrap().trim();
        let (line, next_folder) = line.split_once(" && cd ").unwrap_or((line, folder));
        let mut arguments = Vec::from_iter(line.split(' '));
        match arguments[0] {
            "paste" => {
                let samples = [("5\n1 0 0 1 0\n", "4\n"), ("4\n1 0 0 1\n", "4\n")];
                scratch.write("page.html", statement("A. Flipping Game", INPUT, "Print one integer.", &samples));
                arguments.extend(["../page.html", "--contest", "327"]);
            }
            "test" => scratch.write(main, SOLUTION),
            "stress" => scratch.edit(brute, "todo!()", BRUTE_FORCE),
            "submit" => scratch.edit(main, "(0, 0)", "(-1, 0)"),
            _ => {}
        }
        let mut command = scratch.command(cfkit());
        command.current_dir(scratch.path(folder)).args(&arguments).env("CFKIT_CLIPBOARD", &clipboard);
        let done = run(&mut command).exits(i32::from(arguments[0] == "stress"));
        let printed = (done.stdout + &done.stderr).replace('\\', "/");
        for part in shown.split("…\n") {
            assert!(printed.contains(part), "{part:?} is not in:\n{printed}");
        }
        folder = next_folder;
    }
}
