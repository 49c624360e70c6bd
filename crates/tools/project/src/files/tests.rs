use super::*;

#[test]
fn a_write_replaces_the_file_and_leaves_nothing_beside_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new/a.txt");
    write(&path, "one").unwrap();
    write(&path, "\u{feff}two").unwrap();
    assert!(!create(&path, "three").unwrap());
    assert_eq!(read(&path).unwrap(), "two");
    assert_eq!(list(&folder.path().join("new")), [path]);
}

#[test]
fn a_new_version_keeps_the_line_endings_and_the_mark() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.toml");
    for (old, new) in [("a\n", "a\nb\n"), ("\u{feff}a\r\n", "\u{feff}a\r\nb\r\n"), ("a", "a\nb\n")] {
        fs::write(&path, old).unwrap();
        rewrite(&path, "a\r\nb\n").unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), new);
    }
}

#[test]
#[cfg(unix)] // Windows lets only an administrator make a link.
fn a_write_follows_a_link() {
    let folder = tempfile::tempdir().unwrap();
    let (real, link) = (folder.path().join("real"), folder.path().join("link"));
    fs::write(&real, "old").unwrap();
    std::os::unix::fs::symlink(&real, &link).unwrap();
    write(&link, "new").unwrap();
    assert_eq!(read(&real).unwrap(), "new");
}

#[test]
#[cfg(windows)] // Elsewhere an open file can be replaced.
fn a_file_that_another_program_holds_is_left_whole_and_written_once_it_is_free() {
    use std::os::windows::fs::OpenOptionsExt;

    const SHARE_READ: u32 = 1;
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("held.txt");
    fs::write(&path, "old").unwrap();
    let mut held = Some(fs::File::options().read(true).share_mode(SHARE_READ).open(&path).unwrap());
    assert!(write(&path, "new").unwrap_err().help.contains("close any program"));
    assert_eq!((read(&path).unwrap(), list(folder.path()).len()), ("old".to_owned(), 1));

    let draft = draft_of(&path, b"new").unwrap();
    let release_after_one_try = || fs::rename(&draft, &path).inspect_err(|_| held = None);
    patiently(release_after_one_try).unwrap();
    assert_eq!((read(&path).unwrap(), held.is_none()), ("new".to_owned(), true));
}
