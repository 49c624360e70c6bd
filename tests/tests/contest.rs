//! One package for a whole contest, with `src/bin/a.rs` and so on.

use cfkit_tests::{Scratch, printing, task};

/// A package `round` whose programs `a` and `b` print their own name, each with a sample.
fn round(settings: &str) -> Scratch {
    let package = "[package]\nname = 'round'\nedition = '2024'\n[package.metadata.cfkit]";
    let scratch = Scratch::with(&format!("-- Cargo.toml\n{package}\n{settings}\n"));
    for name in ["a", "b"] {
        scratch.write(format!("src/bin/{name}.rs"), printing(name));
        scratch.add(&format!("-- samples/{name}/1.in\n-- samples/{name}/1.out\n{name}\n"));
    }
    scratch
}

#[test]
fn a_program_is_never_sent_to_anothers_page() {
    let scratch = round("url = 'https://codeforces.com/contest/5/problem/A'");
    scratch.cfkit(&["submit", "a"]).exits(0).says("problem:  5A");
    scratch.cfkit(&["submit", "--bin", "b"]).exits(2).says("[package.metadata.cfkit.bin.b]");
    scratch.cfkit(&["submit", "b", "--force", "--cph", "--port", "0"]).exits(2).never_says("waiting");
    scratch.cfkit(&["submit", "b", "--force"]).exits(0).never_says("5A").never_says("page:");

    scratch.write("Cargo.toml", scratch.read("Cargo.toml") + "bin.b.url = 'codeforces.com/contest/6/problem/A'");
    scratch.cfkit(&["submit", "b"]).exits(0).says("problem:  6A").says("round-b.rs");
}

#[test]
fn a_name_and_a_url_that_disagree_are_refused_and_a_template_passes_on_no_page() {
    let scratch = Scratch::with_package("url = 'https://codeforces.com/contest/5/problem/A'", &printing("3"));
    scratch.edit("Cargo.toml", "'p'", "'cf5b'");
    scratch.cfkit(&["submit"]).exits(2).says("cannot tell which problem").says("5A");

    let scratch = Scratch::with("-- Cargo.toml\n[workspace]\nmembers = ['p/*']\nmetadata.cfkit.template = 'old'\n");
    scratch.write("old/Cargo.toml", "[package.metadata.cfkit]\nurl = 'https://codeforces.com/contest/5/problem/A'");
    scratch.cfkit(&["new", "6B"]).exits(0);
    let manifest = scratch.read("p/cf6b/Cargo.toml");
    assert!(manifest.contains("contest/6/problem/B") && !manifest.contains("contest/5"), "{manifest}");
}

#[test]
fn a_program_that_the_user_names_is_never_replaced_by_another() {
    let scratch = Scratch::with_package("", &printing("3"));
    scratch.add("-- v2.rs\nfn main() {}\n-- a.cpp\n");
    for arguments in [["submit", "v2.rs"], ["bundle", "v2.rs"], ["submit", "a.cpp"]] {
        scratch.cfkit(&arguments).exits(2).says("is not the problem's solution");
    }
    scratch.cfkit(&["test", "v2.rs"]).exits(0).says("warning: v2.rs is not");
    scratch.cfkit(&["bundle", "samples/1.in"]).exits(0);
}

#[test]
fn status_lists_the_newest_first_and_knows_what_was_submitted() {
    let scratch = round("url = 'https://codeforces.com/contest/5'\n[dependencies]\nkit.path = 'kit'");
    scratch.add("-- kit/Cargo.toml\n[package]\nname = 'kit'\n-- kit/src/lib.rs\npub const A: char = 'a';");
    scratch.write("src/bin/a.rs", "fn main() { println!(\"{}\", kit::A) }");
    let status = || {
        let lines = scratch.cfkit(&["status"]).exits(0).stdout;
        Vec::from_iter(lines.lines().map(|line| Vec::from_iter(line.split_whitespace()).join(" ")))
    };
    scratch.cfkit(&["submit", "a"]).exits(0);
    scratch.write("samples/b/spec.txt", "n:1..9");
    assert_eq!(status(), ["round --bin b not submitted 1 sample, broken spec", "round --bin a submitted 1 sample"]);
    scratch.edit("kit/src/lib.rs", "'a'", "'b'");
    assert!(status().contains(&"round --bin a changed since submit 1 sample".to_owned()));
}

#[test]
fn each_program_is_judged_by_its_own_settings() {
    let scratch = round("bin.B.checker = 'yes-no'");
    scratch.write("src/bin/b.rs", printing("yes"));
    scratch.write("samples/b/1.out", "YES");
    scratch.cfkit(&["test", "b"]).exits(1).says("there is no bin named `B`");
    scratch.edit("Cargo.toml", "bin.B", "bin.b");
    let tested = scratch.cfkit(&["test", "B"]).exits(0).never_says("warning");
    assert!(tested.stderr.starts_with("B is round --bin b"), "{tested}");

    scratch.cfkit(&["add", "checker", "src/bin/a.rs"]).exits(0);
    scratch.cfkit(&["test", "a"]).exits(2).says("`samples/a/check.rs` is not written yet");
    scratch.cfkit(&["test", "b"]).exits(0);
}

#[test]
fn problems_of_the_packages_contest_are_added_to_it() {
    let scratch = round("url = 'https://codeforces.com/contest/5'");
    let listener = scratch.serve_in("", &["listen", "--once"]);
    listener.click(&task("https://codeforces.com/contest/5/problem/B", "B. Old", &[("1\n", "b\n")]));
    assert!(listener.exits(0).contains("updated round --bin b"));
    assert_eq!(scratch.list("samples/b"), ["1.in", "1.out", "2.in", "2.out"]);
    assert_eq!(scratch.read("src/bin/b.rs"), printing("b"));
    assert!(scratch.read("Cargo.toml").contains("[package.metadata.cfkit.bin.b]\nurl = "));

    scratch.cfkit(&["new", "5C1", "6A"]).exits(0).says("created round --bin c1").says("created cf6a");
    assert_eq!(scratch.list("src/bin"), ["a.rs", "b.rs", "c1.rs"]);
    assert_eq!(scratch.list("tests"), ["c1.rs"]);
    scratch.cfkit(&["new", "5C1"]).exits(0).says("kept round --bin c1");
    scratch.cfkit(&["submit", "5C1"]).exits(2).says("round --bin c1 has no samples");
}
