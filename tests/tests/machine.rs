//! What the machine or the shell does to a run is never the solution's verdict.

use cfkit_tests::{Scratch, cfkit, printing, run};

#[test]
fn cfkits_files_go_where_cargo_is_configured_to_build() {
    for (config, folder) in [(None, "target"), (Some("build.target-dir = 'built'"), "built")] {
        let scratch = Scratch::with_package("", &printing("3"));
        if let Some(config) = config {
            scratch.write(".cargo/config.toml", config);
        }
        run(scratch.command(cfkit()).env_remove("CARGO_TARGET_DIR").arg("test")).exits(0);
        assert!(scratch.path(folder).join("cfkit").is_dir(), "{folder}");
    }
}

#[test]
fn a_missing_linker_is_a_set_up_error() {
    let scratch = Scratch::with_package("", &printing("3"));
    scratch.write(".cargo/config.toml", "[target.'cfg(all())']\nlinker = 'no-such-linker'");
    scratch.cfkit(&["test"]).exits(2).says("no-such-linker").says("help: install");
}

#[test]
fn a_symbol_that_the_solution_lacks_is_its_own_fault() {
    let main = "unsafe extern \"C\" { safe fn nowhere(); }\nfn main() { nowhere() }";
    Scratch::with_package("", main).cfkit(&["test"]).exits(1).says("does not compile");
}

#[cfg(target_os = "linux")] // It needs `ulimit` and `/dev/full`.
#[test]
fn a_full_disk_is_a_set_up_error() {
    let scratch = Scratch::with_package("", "fn main() { println!(\"3{}\", \" \".repeat(30 << 20)) }");
    for command in ["test", "submit"] {
        scratch.cfkit_after("trap '' XFSZ; ulimit -f 100", &[command]).exits(2);
    }
    scratch.cfkit(&["test"]).exits(0);
    // Now there is room for the executable, but not for its output.
    for signal in ["trap '' XFSZ", "true"] {
        let limited = scratch.cfkit_after(&format!("{signal}; ulimit -f 20000"), &["test"]);
        limited.exits(2).says("cannot write its output");
    }
    scratch.cfkit_after("exec >/dev/full", &["test"]).exits(2).says("cannot write stdout");
}

#[cfg(target_os = "linux")] // Only there does the shell limit the stack.
#[test]
fn a_low_stack_limit_is_named() {
    let main = "fn down(n: u32) { let frame = [n; 256]; if n > 0 { down(n - 1) } std::hint::black_box(&frame); }
                fn main() { down(40_000); println!(\"3\") }";
    let scratch = Scratch::with_package("time-limit-ms = 60000", main);
    scratch.cfkit(&["test"]).exits(0);
    scratch.cfkit_after("ulimit -s 16384", &["test"]).exits(2).says("hard limit is 16 MB");
    scratch.cfkit_after("ulimit -s 16384", &["run"]).says("hard limit is 16 MB");
}

#[cfg(target_os = "linux")] // Only there does the shell limit memory.
#[test]
fn a_low_memory_limit_is_named() {
    let main = "fn main() { std::hint::black_box(vec![0u8; 4 << 30]); println!(\"3\") }";
    let scratch = Scratch::with_package("", main);
    scratch.cfkit(&["test"]).exits(0);
    scratch.cfkit_after("ulimit -d 3000000", &["test"]).exits(2).says("ulimit -d");
}

#[cfg(target_os = "linux")] // Windows has no Ctrl-Z, and macOS no `/proc`.
#[test]
fn ctrl_z_stops_the_solution_and_the_pause_is_not_charged() {
    use std::fs;

    use cfkit_tests::{Running, cfkit, eventually};

    let main = r#"fn main() {
        let folder = std::path::PathBuf::from(std::env::var("FOLDER").unwrap());
        std::fs::write(folder.join("draft"), std::process::id().to_string()).unwrap();
        std::fs::rename(folder.join("draft"), folder.join("pid")).unwrap();
        while !folder.join("go").exists() {}
        println!("3");
    }"#;
    let scratch = Scratch::with_package("time-limit-ms = 600000", main);
    let mut command = scratch.command(cfkit());
    command.arg("test").env("FOLDER", scratch.root());
    let mut test = Running::start(command);
    test.wait_for("p");
    let started = std::time::Instant::now();
    test.wait_until("the solution starts", || scratch.path("pid").exists());

    test.signal("TSTP");
    let is_stopped = |pid: &str| fs::read_to_string(format!("/proc/{pid}/status")).unwrap().contains("T (stopped)");
    eventually("both stop", || is_stopped(&scratch.read("pid")) && is_stopped(&test.id().to_string()));
    let pause = (started.elapsed() * 4).max(std::time::Duration::from_secs(1));
    std::thread::sleep(pause);
    scratch.write("go", "");
    test.signal("CONT");
    let row = test.wait_for(" AC ");
    let charged: u128 = row.split_whitespace().nth(2).unwrap().parse().unwrap();
    assert!(charged + pause.as_millis() / 2 < started.elapsed().as_millis(), "{row}");
}
