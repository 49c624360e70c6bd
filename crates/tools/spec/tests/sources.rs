//! What `cfkit init` writes must keep up with the crate.

use std::fs;
use std::path::{Path, PathBuf};

use cfkit_spec::SOURCES;

const FOLDER: &str = env!("CARGO_MANIFEST_DIR");

fn files_in(path: PathBuf) -> Vec<PathBuf> {
    match fs::read_dir(&path) {
        Ok(entries) => entries.flat_map(|entry| files_in(entry.unwrap().path())).collect(),
        Err(_) => vec![path],
    }
}

#[test]
fn every_source_file_is_listed() {
    let folder = Path::new(FOLDER);
    for file in files_in(folder.join("src")).iter().filter(|file| file.extension().is_some_and(|it| it == "rs")) {
        assert!(SOURCES.iter().any(|(path, _)| folder.join(path) == *file), "add {} to SOURCES", file.display());
    }
}

#[test]
fn the_standalone_manifest_has_the_same_dependencies() {
    let dependencies = |manifest: &str| {
        let section = manifest.lines().skip_while(|line| *line != "[dependencies]");
        section.take_while(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
    };
    let real = fs::read_to_string(Path::new(FOLDER).join("Cargo.toml")).unwrap();
    let (_, standalone) = SOURCES.iter().find(|(path, _)| *path == "Cargo.toml").unwrap();
    assert_eq!(dependencies(&real), dependencies(standalone));
}
