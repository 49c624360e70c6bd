//! `cfkit paste`. How a statement is read is tested in cfkit-infer.

use cfkit_tests::{Scratch, statement};

const WORKSPACE: &str = "-- Cargo.toml\n[workspace]\nresolver = '3'\nmembers = ['p/*']\n";
const LIST: &str = "<p>The first line contains an integer $$$n$$$ ($$$1 \\le n \\le 10^5$$$).</p><p>The second line \
                    contains $$$n$$$ integers $$$a_1, a_2, \\ldots, a_n$$$ ($$$1 \\le a_i \\le 10^9$$$).</p>";

fn problem(title: &str, input: &str, output: &str) -> String {
    statement(title, input, output, &[("2\n1 2\n", "3\n")])
}

fn paste(scratch: &Scratch, page: impl AsRef<[u8]>) -> cfkit_tests::Run {
    scratch.write("page.html", page);
    scratch.cfkit(&["paste", "page.html", "--contest", "7"])
}

#[test]
fn a_contest_arrives_with_specs_and_with_how_its_answers_are_judged() {
    let scratch = Scratch::with(WORKSPACE);
    let promise = format!("{LIST}<p>It is guaranteed that the moon is full.</p>");
    let page = [
        problem("A. Sum", LIST, "Print the sum."),
        problem(
            "B. Mean",
            &promise,
            "Your answer is right if its absolute or relative error does not exceed $$$10^{-6}$$$.",
        ),
        problem("C. Split", LIST, "If there are multiple answers, print any of them."),
    ];
    paste(&scratch, page.concat()).exits(0).says("// check: ").says("cfkit add checker cf7c");
    assert_eq!([scratch.read("p/cf7a/samples/1.in"), scratch.read("p/cf7a/samples/1.out")], ["2\n1 2\n", "3\n"]);
    let manifest = scratch.read("p/cf7b/Cargo.toml");
    for line in ["time-limit-ms = 3000", "memory-limit-mb = 64", "checker = \"float:1e-6\"", "contest/7/problem/B"] {
        assert!(manifest.contains(line), "{manifest}");
    }
    assert!(scratch.cfkit(&["gen", "7A", "--max"]).exits(0).stdout.starts_with("100000\n"));
    assert!(scratch.read("p/cf7b/samples/spec.txt").contains("the moon is full"));
}

#[test]
fn it_replaces_a_guess_and_nothing_that_the_user_wrote() {
    let scratch = Scratch::with(WORKSPACE);
    let page = problem("A. Sum", LIST, "Print the sum.");
    scratch.cfkit(&["new", "7A"]).exits(0);
    scratch.add("-- p/cf7a/src/main.rs\nmine\n-- p/cf7a/samples/mine.in\n3\n4 0 2\n");
    scratch.cfkit(&["spec", "7A"]).exits(0);
    paste(&scratch, &page).exits(0).says("mine.in is outside the statement's limits");
    scratch.write("p/cf7a/samples/mine.in", "3\n4 1 2\n");
    paste(&scratch, &page).exits(0).says("wrote");

    scratch.write("p/cf7a/samples/spec.txt", "my own");
    paste(&scratch, &page).exits(0).says("kept cf7a");
    assert_eq!([scratch.read("p/cf7a/src/main.rs"), scratch.read("p/cf7a/samples/spec.txt")], ["mine\n", "my own"]);
}

#[test]
fn only_a_plain_name_becomes_the_input_file() {
    for (said, setting, warns) in [("a.in", true, false), ("../a.in", false, true), ("", false, false)] {
        let scratch = Scratch::with(WORKSPACE);
        let pasted = paste(&scratch, problem("A. Sum", LIST, "").replace("standard input", said));
        assert_eq!(pasted.exits(0).stderr.contains("no plain file name"), warns, "{said}");
        assert_eq!(scratch.read("p/cf7a/Cargo.toml").contains("input-file"), setting, "{said}");
    }
}

#[test]
fn what_is_no_problems_page_creates_nothing_and_names_the_cause() {
    let scratch = Scratch::with(WORKSPACE);
    for page in ["A. Sum\ntime limit per test".into(), "<html><p>News</p></html>".into(), vec![b' '; 70 << 20]] {
        paste(&scratch, page).exits(2).says("page.html").says("help:");
    }
    scratch.cfkit(&["paste"]).exits(2).says("clipboard");
    scratch.write("page.html", problem("A. Sum", LIST, ""));
    scratch.cfkit(&["paste", "page.html"]).exits(2).says("--contest");
    assert!(!scratch.path("p").exists());

    let wide = format!("\u{feff}{}", scratch.read("page.html"));
    paste(&scratch, Vec::from_iter(wide.encode_utf16().flat_map(u16::to_le_bytes))).exits(0).says("created cf7a");
}
