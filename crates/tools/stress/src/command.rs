//! Calling the `cfkit` command. Each test thread keeps one running, since a test may make many checks.

use std::cell::RefCell;
use std::io::{self, BufReader, Write};
use std::path::Path;
use std::process::{self, Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::mpsc;
use std::{env, thread};

use crate::cases::deep_thread;
use crate::protocol::{self, Message, Recipe};

const HOW_TO_INSTALL: &str = "help: install it with `cargo install --path crates/tools/cfkit` in a clone of cfkit, \
                              or set the variable CFKIT to its path";
/// What `cargo test` gets from a test that fails.
const FAILURE: i32 = 101;

thread_local! {
    static RUNNING: RefCell<Option<Cfkit>> = const { RefCell::new(None) };
}

/// Replies to cfkit's request for a case.
pub type Maker<'a> = dyn Fn(&Recipe, bool) -> Message + Sync + 'a;

struct Cfkit {
    // cfkit ends when this closes, so it is dropped first.
    requests: ChildStdin,
    replies: BufReader<ChildStdout>,
    _child: Awaited,
}

struct Awaited(Child);

impl Drop for Awaited {
    fn drop(&mut self) {
        let _ = self.0.wait();
    }
}

/// Has cfkit make one check, and returns what follows the word `passed` in its reply. The error is its report.
pub fn ask(folder: &str, check: &[&str], make: &Maker) -> Result<Message, String> {
    let mut cfkit = RUNNING.take().map_or_else(|| Cfkit::start(folder), Ok)?;
    let id = process::id().to_string();
    let request: Message = [protocol::VERSION, &id, folder].iter().chain(check).map(|&part| part.into()).collect();
    // A failure to send shows as a closed pipe below.
    let _ = protocol::send(&cfkit.requests, &request);
    let mut reply = cfkit.wait_for_outcome(make).ok_or(format!("cfkit ended, or is too old\n{HOW_TO_INSTALL}"))?;
    RUNNING.set(Some(cfkit));
    match &reply.remove(0)[..] {
        b"passed" => Ok(reply),
        _ => Err(String::from_utf8_lossy(&reply.concat()).into_owned()),
    }
}

impl Cfkit {
    /// `CFKIT` is a path, or a command with spaces between its words.
    fn start(folder: &str) -> Result<Self, String> {
        let text = env::var("CFKIT").ok().filter(|text| !text.trim().is_empty()).unwrap_or("cfkit".to_owned());
        let words: Vec<&str> = if Path::new(&text).is_file() { vec![&text] } else { text.split_whitespace().collect() };
        let mut command = Command::new(words[0]);
        command.args(&words[1..]).arg("serve-test").current_dir(folder).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.spawn().map_err(|cause| format!("cannot run `{text}`: {cause}\n{HOW_TO_INSTALL}"))?;
        let (requests, replies) = child.stdin.take().zip(child.stdout.take()).expect("both are piped");
        Ok(Self { requests, replies: BufReader::new(replies), _child: Awaited(child) })
    }

    /// Makes the cases that cfkit asks for meanwhile. Another thread does that, so that this one hears if it is stuck.
    fn wait_for_outcome(&mut self, make: &Maker) -> Option<Message> {
        let (to_worker, wanted) = mpsc::channel::<(Recipe, bool)>();
        let requests = &self.requests;
        thread::scope(|scope| {
            let to_worker = to_worker;
            let work = move || {
                wanted.iter().try_for_each(|(recipe, answered)| protocol::send(requests, &make(&recipe, answered)))
            };
            deep_thread().spawn_scoped(scope, work).expect("a thread can start");
            loop {
                let message = protocol::receive(&mut self.replies)?;
                match protocol::parse_request(&message) {
                    Some(request) => to_worker.send(request).ok()?,
                    None if message.first()? == b"stuck" => {
                        // The test harness would swallow what `eprintln!` says.
                        let _ = io::stderr().write_all(&message[1..].concat());
                        process::exit(FAILURE);
                    }
                    None => return Some(message),
                }
            }
        })
    }
}
