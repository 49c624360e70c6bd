//! A fault of the computer or its tools exits with 2, names its cause, and never blames the solution.
#![cfg(unix)] // The faults are made by a shell script, with signals and `ulimit`.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use cfkit_tests::{Run, Scratch, cfkit, run};

const HELLO: &str = "-- crates\nsol 2024; kit\nkit 2021\n-- kit/src/lib.rs\npub fn one() -> u32 { 1 }\n\
                     -- sol/src/main.rs\nfn main() { println!(\"{}\", kit::one()); }\n";

/// Bundles with a compiler that is rustc, but for the branches `cases` of a shell's `case` on its arguments.
fn bundle_with(scratch: &Scratch, cases: &str) -> Run {
    scratch.write("wrapper", format!("#!/bin/sh\ncase \"$*\" in {cases};; esac\nexec rustc \"$@\"\n"));
    fs::set_permissions(scratch.path("wrapper"), fs::Permissions::from_mode(0o755)).unwrap();
    run(scratch.command(cfkit()).arg("bundle").env("CFKIT_RUSTC", scratch.path("wrapper")))
}

#[test]
fn a_compiler_that_cannot_do_its_work_is_named() {
    let scratch = Scratch::for_bundling(HELLO);
    for (fault, cause) in [
        ("kill -KILL $$", "SIGKILL"),
        ("set -- \"$@\" -Clinker=no-such-linker", "no-such-linker"),
        ("trap '' XFSZ; ulimit -f 100", "too large"),
    ] {
        bundle_with(&scratch, &format!("*--edition*) {fault}")).exits(2).says(cause).never_says("does not compile");
    }
}

#[test]
fn a_symbol_that_no_library_has_is_the_solutions_fault() {
    let scratch = Scratch::for_bundling(HELLO);
    scratch
        .write("sol/src/main.rs", "unsafe extern \"C\" { safe fn no_such_symbol(); }\nfn main() { no_such_symbol() }");
    scratch.cfkit(&["bundle"]).exits(1).says("does not compile");
}

#[test]
fn the_manifest_that_cargo_fails_on_is_named() {
    let scratch = Scratch::for_bundling(HELLO);
    scratch.write("kit/build.rs", "fn main() { panic!(\"no tables\") }");
    scratch.cfkit(&["bundle", "sol"]).exits(2).says("kit/Cargo.toml").says("no tables");
    scratch.write("kit/Cargo.toml", "[package");
    let error = scratch.bundle_with_strongest_pruning().unwrap_err();
    assert!(error.is_setup() && error.to_string().contains("kit/Cargo.toml"), "{error}");
}

#[test]
fn edition_fixes_are_cached_for_each_version_of_the_compiler() {
    let scratch = Scratch::for_bundling(HELLO);
    // The cache outlives this folder, so the library must be new to it.
    scratch.write("kit/src/lib.rs", format!("pub fn one() -> u32 {{ {:?}.len() as u32 }}", scratch.root()));
    let migrations = |version_note: &str| {
        let cases = format!("-vV) echo {version_note};; *--crate-type=lib*) echo run >> {:?}", scratch.path("log"));
        bundle_with(&scratch, &cases).exits(0);
        scratch.read("log").lines().count()
    };
    assert_eq!([migrations("old"), migrations("old"), migrations("updated")], [1, 1, 2]);
}
