//! Records the host's target triple, so that Cargo is never asked for other platforms' crates.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-env=HOST_TRIPLE={}", std::env::var("TARGET").expect("Cargo sets TARGET"));
}
