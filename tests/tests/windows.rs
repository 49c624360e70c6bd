//! What only Windows has: its own clipboard, and files that another program holds.
#![cfg(windows)]

use std::fs::File;
use std::os::windows::fs::OpenOptionsExt;

use arboard::Clipboard;
use cfkit_tests::{Scratch, cfkit, printing, run, statement};

#[test]
#[ignore = "it overwrites the clipboard"]
fn a_page_comes_from_the_clipboard_and_the_submission_goes_to_it() {
    let scratch = Scratch::with("-- Cargo.toml\n[workspace]\nresolver = '3'\nmembers = ['p/*']\n");
    let with_clipboard = |words: &[&str]| run(scratch.command(cfkit()).env_remove("CFKIT_CLIPBOARD").args(words));
    let mut clipboard = Clipboard::new().unwrap();
    clipboard.set_text("A. Ёж").unwrap();
    with_clipboard(&["paste", "--contest", "7"]).exits(2).says("Ctrl-C");

    let page = statement("A. Ёж", "<p>The only line has an integer $$$n$$$.</p>", "Print it.", &[("3\n", "3\n")]);
    clipboard.set_html(page.as_str(), Some("A. Ёж")).unwrap();
    with_clipboard(&["paste", "--contest", "7"]).exits(0).says("A. Ёж: 1 sample");

    scratch.write("p/cf7a/src/main.rs", r#"fn main() { println!("{}", "Ёж!".chars().count()) }"#);
    with_clipboard(&["submit", "a"]).exits(0).says("copied");
    assert_eq!(clipboard.get_text().unwrap(), scratch.read("submissions/cf7a.rs"));
}

#[test]
fn a_submission_that_another_program_holds_is_named_and_left_whole() {
    const SHARE_READ: u32 = 1;
    let scratch = Scratch::with_package("", &printing("3"));
    scratch.cfkit(&["submit"]).exits(0);
    let first = scratch.read("submissions/p.rs");

    let held = File::options().read(true).share_mode(SHARE_READ).open(scratch.path("submissions/p.rs")).unwrap();
    scratch.write("src/main.rs", printing("3 "));
    scratch.cfkit(&["submit"]).exits(2).says("p.rs").says("close any program").never_says("language:");
    assert_eq!(scratch.read("submissions/p.rs"), first);

    drop(held);
    scratch.cfkit(&["submit"]).exits(0);
    assert_ne!(scratch.read("submissions/p.rs"), first);
}
