//! Saying in one line why a run ended badly.

use crate::process::describe_exit;
use crate::watch::{Ending, Limits};
use crate::{Verdict, excerpt};

pub fn fault(ending: &Ending, limits: Limits, interactive: bool) -> String {
    let stderr = String::from_utf8_lossy(&ending.stderr);
    let overflowed = stderr.contains("has overflowed its stack");
    let over_time = format!("over the limit of {} ms", limits.time.as_millis());
    let idle = ending.usage.cpu < ending.time / 2;
    match ending.fault {
        Some(Verdict::MemoryLimit | Verdict::RuntimeError) if overflowed => {
            "stack overflow; look for endless recursion".to_owned()
        }
        Some(Verdict::MemoryLimit) => format!("over the limit of {} MB", limits.memory >> 20),
        Some(Verdict::OutputLimit) => format!("over {} MB of output; look for an endless loop", limits.output >> 20),
        Some(Verdict::TimeLimit) if idle && interactive => {
            format!("{over_time}, mostly waiting; flush after each line, and read no further than the reply")
        }
        Some(Verdict::TimeLimit) if idle => format!("{over_time}, mostly asleep or blocked"),
        Some(Verdict::TimeLimit) => over_time,
        _ => panic(&stderr).or(ending.status.map(describe_exit)).unwrap_or_default(),
    }
}

/// The place and message of a Rust panic. A thread's panic comes before that of the thread which joins it.
fn panic(stderr: &str) -> Option<String> {
    let mut lines = stderr.lines();
    let place = lines.find_map(|line| line.split_once("thread '")?.1.split_once(" panicked at "))?.1;
    let message = excerpt::clip(lines.next().unwrap_or_default().as_bytes(), 0, 200);
    Some(format!("panicked at {} {message}", excerpt::clip(place.as_bytes(), 0, 400)))
}
