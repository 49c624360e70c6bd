//! `cfkit init`. A whole round in the workspace that it makes is in `round.rs`.

use cfkit_tests::Scratch;

#[test]
fn a_folder_with_other_files_keeps_them() {
    let scratch = Scratch::empty();
    scratch.add("-- .gitignore\nmine\n-- notes.txt\nmine\n");
    scratch.cfkit(&["init", "."]).exits(0).says(".gitignore was kept");
    assert_eq!(scratch.list(""), [".gitignore", "Cargo.toml", "crates", "notes.txt"]);
    assert_eq!(scratch.read(".gitignore"), "mine\n");
    scratch.cfkit(&["test"]).exits(2).says("no problems yet");
}

#[test]
fn all_that_it_writes_is_under_a_thousand_lines() {
    fn lines_in(path: &std::path::Path) -> usize {
        let Ok(entries) = std::fs::read_dir(path) else {
            return std::fs::read_to_string(path).unwrap().lines().count();
        };
        entries.map(|entry| lines_in(&entry.unwrap().path())).sum()
    }
    let scratch = Scratch::empty();
    scratch.cfkit(&["init", "."]).exits(0);
    assert!((100..=1000).contains(&lines_in(scratch.root())));
}

#[cfg(target_os = "linux")] // It needs `script` for a terminal.
#[test]
fn the_judges_compiler_is_installed_only_after_a_yes_on_a_terminal() {
    const STAND_IN: &str = "chmod +x bin/rustup; export PATH=$PWD/bin:$PATH RUSTUP_HOME=$PWD/home";
    let scratch = Scratch::empty();
    scratch.write("bin/rustup", "#!/bin/sh\necho \"$@\" >> calls\n");
    let init_and_type = |folder: &str, answer: &str| {
        let mut init = scratch.on_terminal(STAND_IN, &format!("init {folder}"));
        init.type_line(answer);
        init.exits(0)
    };
    scratch.cfkit_after(STAND_IN, &["init", "piped"]).exits(0).never_says("Install it");
    assert!(init_and_type("no", "n").contains("Install it"));
    init_and_type("enter", "");
    assert!(!scratch.path("calls").exists());

    init_and_type("yes", "y");
    scratch.write("home/toolchains/1.89-any/bin/rustc", "");
    assert!(!init_and_type("again", "y").contains("Install it"));
    let calls = scratch.read("calls");
    assert!(calls.starts_with("toolchain install 1.89 ") && calls.lines().count() == 1, "{calls}");
}

#[test]
fn nothing_is_overwritten() {
    for path in ["Cargo.toml", "crates/tools/stress/src/lib.rs"] {
        let scratch = Scratch::empty();
        scratch.write(path, "mine");
        scratch.cfkit(&["init", "."]).exits(2).says("another folder");
        assert_eq!((scratch.read(path), scratch.list("").len()), ("mine".to_owned(), 1));
    }
}

#[test]
fn a_run_that_stopped_half_way_can_be_repeated() {
    let scratch = Scratch::empty();
    scratch.cfkit(&["init", "a/b"]).exits(0);
    std::fs::remove_file(scratch.path("a/b/Cargo.toml")).unwrap();
    scratch.cfkit(&["init", "a/b"]).exits(0);
    scratch.cfkit_in("a/b", &["new", "1A"]).exits(0);
}

#[test]
fn a_path_in_which_cargo_cannot_find_members_is_refused() {
    let scratch = Scratch::empty();
    scratch.cfkit(&["init", "round [1]"]).exits(2).says("without square brackets");
    assert!(scratch.list("").is_empty());
}
