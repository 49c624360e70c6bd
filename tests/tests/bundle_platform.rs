//! Code that depends on the platform. The judge runs Windows, and these tests are for computers that do not.
#![cfg(unix)]

use cfkit_tests::{Run, Scratch};

fn workspace(library: &str) -> Scratch {
    let scratch =
        Scratch::for_bundling("-- crates\nsol 2024; kit\nkit 2021\n-- sol/src/main.rs\nfn main() { kit::go() }\n");
    scratch.write("kit/src/lib.rs", format!("\n{library}"));
    scratch
}

/// What a bundle prints with its cfgs as the judge has them.
fn run_as_on_windows(scratch: &Scratch, bundle: &str) -> Run {
    scratch.run_bundle(&bundle.replace("(unix)", "(any())").replace("(windows)", "(all())"), "").exits(0)
}

#[test]
fn unix_only_code_is_refused_unless_a_cfg_keeps_it_from_the_judge() {
    for library in [
        "use std::os::unix::io::AsRawFd; pub fn go() { std::io::stdin().as_raw_fd(); }",
        "use std::os::unix::prelude::*; pub fn go() { let _: RawFd = 0; }",
        "use std::os; pub fn go() { let _: os::fd::RawFd = 0; }",
        "pub fn go() { if cfg!(unix) { let _: std::os::fd::RawFd = 0; } }",
        "pub fn go() { #[cfg(unix)] let _a = 0; let _: std::os::fd::RawFd = 0; }",
        "#[cfg(target_has_atomic = \"64\")] pub fn go() { let _: std::os::fd::RawFd = 0; }",
    ] {
        workspace(library).cfkit(&["bundle"]).exits(1).says("lib.rs:2").says("the judge runs Windows");
    }
}

#[test]
fn a_unix_import_that_only_unused_code_needs_is_left_out() {
    let library =
        "use std::os::unix::io::FromRawFd;\npub fn raw() { unsafe { std::fs::File::from_raw_fd(0) }; }\npub fn go() {}";
    workspace(library).cfkit(&["bundle", "-o", "-"]).exits(0).never_says("FromRawFd").never_says("warning:");
}

#[test]
fn code_for_windows_is_migrated() {
    let scratch = workspace("pub fn go() { #[cfg(windows)] { let gen = 3; println!(\"{}\", gen); } }");
    let bundle = scratch.cfkit(&["bundle", "-o", "-"]).exits(0).stdout;
    assert_eq!(run_as_on_windows(&scratch, &bundle).stdout, "3\n");
}

#[test]
fn a_body_that_only_windows_calls_is_kept() {
    let scratch = workspace(
        "fn by_attribute() -> u8 { 1 }\nfn by_macro() -> u8 { 2 }\n\
         pub fn go() { #[cfg(windows)] print!(\"{}\", by_attribute()); if cfg!(windows) { print!(\"{}\", by_macro()) } }",
    );
    let bundle = scratch.bundle_with_strongest_pruning().unwrap();
    assert_eq!(run_as_on_windows(&scratch, &bundle).stdout, "12");
}

#[test]
fn a_mistake_in_code_for_windows_is_found() {
    let bundled = workspace("pub fn go() { #[cfg(windows)] missing(); }").cfkit(&["bundle"]);
    bundled.exits(1).says("does not compile for Windows").says("lib.rs:2").says("`missing`");
}
