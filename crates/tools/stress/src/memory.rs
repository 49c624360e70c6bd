//! Under `cargo test`, generators and brute forces run in this process. This keeps them from taking the whole machine.

use std::io::{self, Write};
use std::sync::Once;
use std::time::Duration;
use std::{process, thread};

use cfkit_judge::{Limits, own_peak_memory};

/// What `cargo test` gets from a test that fails.
const FAILURE: i32 = 101;

/// From now on, ends this process if it passes the memory limit of helper programs.
pub fn cap() {
    static STARTED: Once = Once::new();
    STARTED.call_once(|| {
        thread::spawn(|| {
            while own_peak_memory() <= Limits::HELPER.memory {
                thread::sleep(Duration::from_millis(10));
            }
            // The test harness would swallow what `eprintln!` says.
            let _ = writeln!(io::stderr(), "\nerror: a generator or a brute force failed: {}", excess());
            process::exit(FAILURE);
        });
    });
}

pub fn excess() -> String {
    format!("it took over {} MB of memory", Limits::HELPER.memory >> 20)
}
