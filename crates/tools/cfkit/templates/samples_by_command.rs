// This workspace does not have the `cfkit-stress` library, so `cargo test` has the command judge the samples.

#[test]
fn samples() {
    let cfkit = std::env::var("CFKIT").unwrap_or("cfkit".to_owned());
    let arguments = ["test", "Cargo.toml", "--bin", "{{binary}}", "--if-any"];
    let status = std::process::Command::new(cfkit).args(arguments).status();
    let install = "install cfkit with `cargo install --path crates/tools/cfkit` in its clone, or set CFKIT to its path";
    assert!(status.expect(install).success(), "`cfkit test` failed");
}
