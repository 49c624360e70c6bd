//! `cfkit bundle` around the bundler: which program, which compiler, and which file.

use cfkit_tests::{Scratch, cfkit, run};

const HELLO: &str = "-- crates\nsol 2021; kit\nkit 2021\n-- kit/src/lib.rs\npub fn one() -> u32 { 1 }\n\
                     -- sol/src/main.rs\nfn main() {\n    println!(\"{}\", kit::one()); // Says one.\n}\n";

#[test]
fn a_file_of_the_users_is_never_replaced() {
    let scratch = Scratch::for_bundling(HELLO);
    for own in ["sol/src/main.rs", "kit/src/lib.rs", "sol/Cargo.toml"] {
        let before = scratch.read(own);
        scratch.cfkit(&["bundle", "-o", own]).exits(2).says("your own files");
        assert_eq!(scratch.read(own), before);
    }
    scratch.write("submissions/sol.rs", "my notes");
    scratch.cfkit(&["bundle"]).exits(0);
    assert_eq!(scratch.read("submissions/sol.rs.old1"), "my notes");

    scratch.write("sol/Cargo.toml", scratch.read("sol/Cargo.toml") + "[package.metadata.cfkit]\nchecker = 'check.rs'");
    scratch.add("-- sol/check.rs\nmine\n-- notes.rs\nmine\n");
    scratch.cfkit(&["bundle", "-o", "sol/check.rs"]).exits(2).says("your own files");
    for _ in 0..2 {
        scratch.cfkit(&["bundle", "-o", "notes.rs"]).exits(0);
    }
    assert_eq!([scratch.read("sol/check.rs"), scratch.read("notes.rs.old1")], ["mine\n"; 2]);
    assert!(!scratch.path("notes.rs.old2").exists());
}

#[test]
fn a_bundle_that_was_edited_by_hand_is_kept() {
    let scratch = Scratch::for_bundling(HELLO);
    scratch.cfkit(&["bundle"]).exits(0);
    let edited = scratch.read("submissions/sol.rs").replace("{ 1 }", "{ 2 }");
    scratch.write("submissions/sol.rs", &edited);
    scratch.write("sol/src/main.rs", "fn main() { oops }");
    scratch.cfkit(&["bundle"]).exits(1);
    scratch.write("sol/src/main.rs", "fn main() {}");
    scratch.cfkit(&["bundle"]).exits(0);
    assert_eq!(scratch.read("submissions/sol.rs.old1"), edited);
}

#[test]
fn binaries_and_examples_are_chosen_by_name() {
    let scratch = Scratch::for_bundling(
        "-- crates\nsol 2021; [dev-dependencies]; kit\nkit 2021\n-- kit/src/lib.rs\npub const N: u32 = 3;\n\
         -- sol/src/bin/a.rs\nfn main() { println!(\"1\") }\n-- sol/src/bin/b.rs\nfn main() { broken }\n\
         -- sol/examples/c.rs\nfn main() { println!(\"{}\", kit::N) }\n",
    );
    scratch.cfkit(&["bundle", "sol"]).exits(2).says("a, b");
    scratch.cfkit(&["bundle", "slo"]).exits(2).says("sol");
    scratch.cfkit(&["bundle", "sol", "--bin", "a"]).exits(0);
    scratch.cfkit(&["bundle", "sol", "--example", "c"]).exits(0);
    assert_eq!(scratch.run_bundle(&scratch.read("submissions/sol-a.rs"), "").stdout, "1\n");
    assert_eq!(scratch.run_bundle(&scratch.read("submissions/sol-c.rs"), "").stdout, "3\n");
}

#[test]
fn the_judges_compiler_is_used_when_named() {
    let scratch = Scratch::for_bundling(HELLO);
    scratch.add("-- two/Cargo.toml\n[package]\nname = \"two\"\nedition = \"2021\"\n-- two/src/main.rs\nfn main() {}\n");
    scratch.edit("Cargo.toml", "\"sol\"", "\"sol\", \"two\"");
    let bundle = |rustc: &str| run(scratch.command(cfkit()).arg("bundle").env("CFKIT_RUSTC", rustc));
    bundle("rustc").exits(0).never_says("rustup");
    bundle("no-such-rustc").exits(2).says("no-such-rustc");

    scratch
        .write("Cargo.toml", scratch.read("Cargo.toml") + "[workspace.metadata.cfkit]\nrustc = \"tools/old-rustc\"\n");
    bundle("").exits(2).says("old-rustc");
}

#[test]
fn a_set_up_error_deletes_nothing_and_names_the_manifest_at_fault() {
    let scratch = Scratch::for_bundling(HELLO);
    scratch.write("sol/src/main.rs", "fn main() {}");
    scratch.cfkit(&["bundle", "sol"]).exits(0);
    let submission = scratch.read("submissions/sol.rs");
    for broken in ["kit", "sol"] {
        scratch.write(format!("{broken}/Cargo.toml"), "[package");
        for arguments in [&["bundle", "sol"][..], &["bundle"], &["submit", "sol", "--force"]] {
            scratch.cfkit(arguments).exits(2).says(&format!("{broken}{}Cargo.toml", std::path::MAIN_SEPARATOR));
            assert_eq!(scratch.read("submissions/sol.rs"), submission);
        }
    }
}

#[cfg(unix)] // The stand-in for rustc is a shell script.
#[test]
fn one_note_names_the_compiler_that_ran_unless_it_is_the_judges() {
    use std::os::unix::fs::PermissionsExt;

    let scratch = Scratch::for_bundling(HELLO);
    scratch.add("-- two/Cargo.toml\n[package]\nname = \"two\"\nedition = \"2021\"\n-- two/src/main.rs\nfn main() {}\n");
    scratch.edit("Cargo.toml", "\"sol\"", "\"sol\", \"two\"");
    // A stand-in whose version depends on its folder, as that of rustup's `rustc` does.
    let sysroot = run(scratch.command("rustc").args(["--print", "sysroot"])).stdout;
    let real = format!("{}/bin/rustc", sysroot.trim());
    let other_release = format!("'{real}' -vV | sed \"s/^release: .*/release: $(cat version)/\"");
    scratch.write("bin/rustc", format!("#!/bin/sh\n[ \"$1\" = -vV ] || exec '{real}' \"$@\"\n{other_release}\n"));
    std::fs::set_permissions(scratch.path("bin/rustc"), PermissionsExt::from_mode(0o755)).unwrap();
    let toolchain = std::path::Path::new(env!("CARGO")).parent().unwrap();
    let path = format!("{}:{}:{}", scratch.path("bin").display(), toolchain.display(), std::env::var("PATH").unwrap());

    for (version, notes) in [("1.89.0", 0), ("1.89.0-nightly", 1), ("1.99.0", 1)] {
        ["sol", "two"].iter().for_each(|name| scratch.write(format!("{name}/version"), version));
        let mut command = scratch.command(cfkit());
        command.arg("bundle").env("PATH", &path).env("RUSTUP_HOME", scratch.path("none")).env_remove("CFKIT_RUSTC");
        let said = run(&mut command).exits(0).stderr;
        assert_eq!(said.matches("note:").count(), notes, "{said}");
        assert_eq!(said.matches(&format!("Rust {version}; to check with the judge's, run `rustup")).count(), notes);
    }
}
