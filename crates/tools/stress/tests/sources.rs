//! What `cfkit init` writes must keep up with the three crates.

use std::fs;
use std::path::{Path, PathBuf};

fn crates() -> [(PathBuf, &'static [(&'static str, &'static str)]); 3] {
    let all = [("judge", cfkit_judge::SOURCES), ("spec", cfkit_spec::SOURCES), ("stress", cfkit_stress::SOURCES)];
    all.map(|(name, sources)| (Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name(name), sources))
}

fn files_in(path: PathBuf) -> Vec<PathBuf> {
    match fs::read_dir(&path) {
        Ok(entries) => entries.flat_map(|entry| files_in(entry.unwrap().path())).collect(),
        Err(_) => vec![path],
    }
}

#[test]
fn every_source_file_is_listed() {
    for (folder, sources) in crates() {
        for file in files_in(folder.join("src")).iter().filter(|file| file.extension().is_some_and(|it| it == "rs")) {
            let is_listed = sources.iter().any(|(path, _)| folder.join(path) == *file);
            assert!(is_listed, "add {} to SOURCES", file.display());
        }
    }
}

#[test]
fn the_standalone_manifest_has_the_same_dependencies() {
    for (folder, sources) in crates() {
        let real = fs::read_to_string(folder.join("Cargo.toml")).unwrap();
        let (_, standalone) = sources.iter().find(|(path, _)| *path == "Cargo.toml").unwrap();
        let real = real[real.find("[dependencies]").unwrap()..real.find("[lints]").unwrap()].trim();
        let standalone = standalone[standalone.find("[dependencies]").unwrap()..].trim();
        assert_eq!(real.lines().count(), standalone.lines().count(), "{standalone}");
        for (real, standalone) in real.lines().zip(standalone.lines()) {
            match real.strip_suffix(".workspace = true") {
                Some(name) => assert!(standalone.starts_with(&format!("{name} = ")), "{standalone}"),
                None => assert_eq!(real, standalone),
            }
        }
    }
}
