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
