//! Saying in one line why a run ended badly, and whether the machine is to blame.

use crate::machine::{DISK_IS_FULL, FILE_IS_TOO_LARGE};
use crate::process::{STACK_BYTES, describe_exit, is_memory_limited, stack_limit};
use crate::watch::{Ending, Limits};
use crate::{Error, Verdict, excerpt};

/// Part of what every version of proconio says when `input!` finds nothing more to read.
const END_OF_INPUT: &str = "maybe reader reached an end of input";
const PANIC_START: &str = "thread '";

pub fn fault(ending: &Ending, limits: Limits, interactive: bool) -> String {
    let stderr = String::from_utf8_lossy(&ending.stderr);
    let over_time = format!("over the limit of {} ms", limits.time.as_millis());
    match ending.fault {
        Some(Verdict::MemoryLimit | Verdict::RuntimeError) if overflowed_stack(&stderr) => {
            "stack overflow; look for endless recursion".to_owned()
        }
        Some(Verdict::MemoryLimit) => format!("over the limit of {} MB", limits.memory >> 20),
        Some(Verdict::OutputLimit) => format!("over {} MB of output; look for an endless loop", limits.output >> 20),
        Some(Verdict::TimeLimit) if ending.was_idle() && interactive => {
            format!("{over_time}: both sides were waiting")
        }
        Some(Verdict::TimeLimit) if ending.was_idle() => format!("{over_time}, mostly asleep or blocked"),
        Some(Verdict::TimeLimit) => over_time,
        _ if stderr.contains(END_OF_INPUT) => "the solution reads more than the input has".to_owned(),
        _ => panic(&stderr).or(ending.status.map(describe_exit)).unwrap_or_default(),
    }
}

/// The error for a crash that would not have happened on the judge's machine.
pub fn fault_of_machine(ending: &Ending) -> Option<Error> {
    if ending.fault != Some(Verdict::RuntimeError) {
        return None;
    }
    let stderr = String::from_utf8_lossy(&ending.stderr);
    if stderr.contains("thread 'main'")
        && overflowed_stack(&stderr)
        && let Some(limit) = low_stack_limit()
    {
        let help = "open a new terminal, and do not lower `ulimit -s` in it";
        return Some(Error::setup(format!("the stack overflowed, but {limit}"), help));
    }
    if stderr.contains("memory allocation of") && is_memory_limited() {
        let help = "open a new terminal, and do not set `ulimit -v` or `ulimit -d` in it";
        return Some(Error::setup("the solution could not allocate memory, but this shell limits memory", help));
    }
    let said = format!("{stderr}{}", ending.status.map(describe_exit).unwrap_or_default());
    let cause = DISK_IS_FULL.iter().chain(FILE_IS_TOO_LARGE).find(|&cause| said.contains(cause))?;
    Some(Error::setup(
        format!("the solution cannot write its output: {cause}"),
        "free some disk space, or raise `ulimit -f`",
    ))
}

/// Says so if a solution gets less stack here than from the judge.
pub fn low_stack_limit() -> Option<String> {
    let (here, judges) = (stack_limit() >> 20, STACK_BYTES >> 20);
    (here < judges).then(|| format!("this shell's hard limit is {here} MB of stack, and the judge gives {judges} MB"))
}

/// The place and message of a Rust panic. A thread's panic comes before that of the thread which joins it.
pub fn panic(stderr: &str) -> Option<String> {
    let mut lines = stderr.lines();
    let place = lines.find_map(|line| line.split_once(PANIC_START)?.1.split_once(" panicked at "))?.1;
    let message = excerpt::clip(lines.next().unwrap_or_default().as_bytes(), 0, 200);
    Some(format!("panicked at {} {message}", excerpt::clip(place.as_bytes(), 0, 400)))
}

/// Standard error up to proconio's panic at the end of the input, which [`fault`] puts in fewer words.
pub fn without_end_of_input(stderr: &[u8]) -> &[u8] {
    let last = |bytes: &[u8], text: &str| bytes.windows(text.len()).rposition(|part| part == text.as_bytes());
    let panic = last(stderr, END_OF_INPUT).and_then(|message| last(&stderr[..message], PANIC_START));
    &stderr[..panic.unwrap_or(stderr.len())]
}

fn overflowed_stack(stderr: &str) -> bool {
    stderr.contains("has overflowed its stack")
}
