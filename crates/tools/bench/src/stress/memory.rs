use std::process::{Command, Stdio};
use std::thread;
use std::time::Duration;

use cfkit_tests::{Scratch, run};

use super::stress;
use crate::measure::cfkit;
use crate::table::{self, megabytes};

pub fn main(cases: u64) {
    let scratch = Scratch::with_problem("cf259a");
    stress(&scratch, &["--cases", "1"]).0.exits(0);
    eprintln!("running {cases} cases");
    let mut command = scratch.command(cfkit());
    let mut child = command.args(["stress", "--cases", &cases.to_string()]).stdout(Stdio::null()).spawn().unwrap();
    let mut readings = Vec::new();
    while child.try_wait().unwrap().is_none() {
        readings.extend(resident(child.id().into()));
        thread::sleep(Duration::from_millis(500));
    }
    assert!(child.wait().unwrap().success(), "cfkit stress failed");
    assert!(readings.len() >= 5, "the run was too short to measure; give more --cases");

    let row = |percent: usize| {
        let [own, tests] = readings[(readings.len() - 1) * percent / 100].map(megabytes);
        [format!("{percent}%"), own, tests]
    };
    table::print([&format!("Through {cases} cases"), "cfkit", "Its test binaries"], &[1, 25, 50, 75, 100].map(row));
}

/// The resident bytes of cfkit and of the test binaries that it runs, once those have started.
fn resident(cfkit: u64) -> Option<[u64; 2]> {
    let mut bytes = [0, 0];
    for line in run(Command::new("ps").args(["-A", "-o", "pid=,ppid=,rss=,comm="])).exits(0).stdout.lines() {
        let numbers: Vec<u64> = line.split_whitespace().map_while(|field| field.parse().ok()).collect();
        match numbers[..] {
            [pid, _, kilobytes] if pid == cfkit => bytes[0] = kilobytes << 10,
            [_, parent, kilobytes] if parent == cfkit && line.contains("stress-") => bytes[1] += kilobytes << 10,
            _ => {}
        }
    }
    (bytes[1] > 0).then_some(bytes)
}
