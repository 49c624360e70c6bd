//! Many files in one text, each after a line `-- path`.

/// The (path, contents) of each file in a fixture. Text before the first marker is a comment.
///
/// ```
/// let files = cfkit_tests::fixture_files("Why.\n-- a.in\n1 2\n-- empty\n");
/// assert_eq!(files, [("a.in", "1 2\n".to_owned()), ("empty", String::new())]);
/// ```
pub fn fixture_files(fixture: &str) -> Vec<(&str, String)> {
    let mut files: Vec<(&str, String)> = Vec::new();
    for line in fixture.split_inclusive('\n') {
        if let Some(path) = line.strip_prefix("-- ") {
            files.push((path.trim(), String::new()));
        } else if let Some((_, contents)) = files.last_mut() {
            contents.push_str(line);
        }
    }
    files
}
