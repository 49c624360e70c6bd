//! Ctrl-C while a solution runs: the first ends the runs and lets the command tidy up, and a second ends the command.

use std::process;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use cfkit_judge::{Kind, Result, interrupt, interrupted};

/// What a shell reports for a command that Ctrl-C ended.
const EXIT_CODE: i32 = 130;

/// Runs `work`, and exits if Ctrl-C cut it short before it found a failure of the solution.
pub fn catching(work: impl FnOnce() -> Result<()>) -> Result<()> {
    // Without the handler, Ctrl-C still ends every child. Only the tidying is lost.
    let _ = ctrlc::set_handler(|| if interrupted() { process::exit(EXIT_CODE) } else { interrupt() });
    match work() {
        Err(error) if error.kind == Kind::Failed => Err(error),
        _ if interrupted() => process::exit(EXIT_CODE),
        result => result,
    }
}

/// The next message, unless `timeout` or Ctrl-C comes first.
pub fn wait_for<T>(messages: &Receiver<T>, timeout: Duration) -> Option<T> {
    let start = Instant::now();
    loop {
        match messages.recv_timeout(Duration::from_millis(20)) {
            Err(RecvTimeoutError::Timeout) if start.elapsed() < timeout && !interrupted() => {}
            message => return message.ok(),
        }
    }
}
