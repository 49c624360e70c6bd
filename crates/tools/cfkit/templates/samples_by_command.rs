// This workspace does not have the `cfkit-stress` library, so `cargo test` has the command judge the samples.

use std::path::Path;
use std::process::Command;

const BINARY: &str = "{{binary}}";
/// The cfkit that wrote this file. If it is gone, the one on the PATH is used.
const CFKIT: &str = "{{command}}";

#[test]
fn samples() {
    let own = Path::new("samples").join(BINARY);
    let folder = if own.is_dir() { own } else { "samples".into() };
    let mut files = std::fs::read_dir(folder).into_iter().flatten().flatten();
    if files.any(|file| file.file_name().to_string_lossy().to_lowercase().contains(".in")) {
        let cfkit = if Path::new(CFKIT).is_file() { CFKIT } else { "cfkit" };
        let status = Command::new(cfkit).args(["test", "Cargo.toml", "--bin", BINARY]).status();
        assert!(status.expect("cfkit is installed").success(), "`cfkit test` failed");
    }
}
