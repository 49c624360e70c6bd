//! cfkit's side of a comparison in a test binary.
//!
//! The user's functions run in other processes, so one that hangs, overflows its stack or takes too much
//! memory can be reported.

use std::io::{BufReader, PipeWriter};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use cfkit_judge::{Error, Limits, Service, interrupted};

use crate::comparison::{Case, Comparison, Recipe, on_input, with_evidence};
use crate::memory;
use crate::typed::keep_to_size;
use crate::wire::{self, Message};

/// How often a server's memory is looked at.
const TICK: Duration = Duration::from_millis(10);
/// How long to wait for tests that are no comparisons, once a comparison has been found.
const LISTING_PATIENCE: Duration = Duration::from_secs(2);

pub struct Remote {
    /// The name of the test function.
    pub test: String,
    ordinal: String,
    executable: PathBuf,
    problem: PathBuf,
    idle: Mutex<Vec<Server>>,
}

struct Server {
    service: Service,
    requests: PipeWriter,
    replies: Receiver<Message>,
}

/// What a test binary has for one of the package's binaries.
#[derive(Default)]
pub struct Listing {
    pub comparisons: Vec<Remote>,
    /// The tests that compare another solution, each with its file. Only `cargo test` runs them.
    pub about_other_solutions: Vec<(String, String)>,
}

/// Why a server gave no reply.
enum Silence {
    Ended,
    TooSlow,
    TooMuchMemory,
}

impl Remote {
    /// The comparisons for `binary` in a test binary, by name; the ignored ones if there are no others.
    pub fn list(executable: &Path, problem: &Path, binary: &str) -> Result<Listing, Error> {
        let mut listing = Listing::default();
        for selection in [&[][..], &["--ignored"]] {
            // With more than one thread, each test's thread bears its name.
            let arguments = [selection, &["--test-threads=64"]].concat();
            let mut server = Server::start(executable, problem, wire::LIST, &arguments)?;
            let mut patience = Limits::HELPER.time;
            while let Ok(message) = server.receive(patience) {
                let texts: Vec<_> = message.iter().map(|part| String::from_utf8_lossy(part).into_owned()).collect();
                match &texts[..] {
                    [test, ordinal, about] if about == binary => {
                        listing.comparisons.push(Self {
                            test: test.clone(),
                            ordinal: ordinal.clone(),
                            executable: executable.to_owned(),
                            problem: problem.to_owned(),
                            idle: Mutex::default(),
                        });
                        patience = LISTING_PATIENCE;
                    }
                    [test, _, about, file] if about == binary => {
                        listing.about_other_solutions.push((test.clone(), file.clone()));
                    }
                    _ => {}
                }
            }
            if !listing.comparisons.is_empty() {
                break;
            }
        }
        listing.comparisons.sort_by_key(|remote| (remote.test.clone(), remote.ordinal.clone()));
        listing.about_other_solutions.sort();
        Ok(listing)
    }

    /// The outer error is how the server was lost.
    fn ask(&self, recipe: &Recipe, answered: bool) -> Result<Result<Case, Error>, String> {
        let idle = self.idle.lock().unwrap().pop();
        let arguments = [&self.test, "--exact", "--include-ignored", "--nocapture"];
        let mut server = match idle {
            Some(server) => server,
            None => {
                Server::start(&self.executable, &self.problem, &self.ordinal, &arguments).map_err(|it| it.message)?
            }
        };
        // A failure to send shows as a closed pipe below.
        let _ = wire::send(&server.requests, &wire::request(recipe, answered));
        let reply = match server.receive(Limits::HELPER.time).map(wire::parse_reply) {
            Ok(Some(reply)) => reply,
            Err(Silence::TooSlow) => {
                // On a slow machine, code that eats memory runs out of time first.
                let (seconds, megabytes) = (Limits::HELPER.time.as_secs(), server.service.memory() >> 20);
                return Err(format!("it took over {seconds} s, and {megabytes} MB of memory"));
            }
            Err(Silence::TooMuchMemory) => return Err(memory::excess()),
            Ok(None) | Err(Silence::Ended) => {
                return Err(format!("{}\n{}", server.service.ending(), server.service.stderr()));
            }
        };
        // A panic's line is known only to standard error.
        let reply = reply.map_err(|error| with_evidence(error, &server.service.stderr()));
        if server.service.clear_stderr().is_ok() {
            self.idle.lock().unwrap().push(server);
        }
        Ok(reply)
    }
}

impl Comparison for Remote {
    fn make(&self, recipe: &Recipe, answered: bool) -> Result<Case, Error> {
        // If the generator alone gives an input, the fault is the brute force's.
        let input = || match answered.then(|| self.ask(recipe, false)) {
            Some(Ok(Ok(case))) => Some(case.input),
            _ => None,
        };
        match self.ask(recipe, answered) {
            // A workspace's copy of this crate may be too old to have the limit itself.
            Ok(Ok(case)) => keep_to_size("generator", &case.input).map(|()| case),
            Ok(Err(mut error)) => {
                error.input = input();
                Err(error)
            }
            Err(how) => {
                let help = "fix it in tests/stress.rs, or generate smaller cases; the solution is not at fault";
                Err(match input() {
                    Some(input) => on_input(Error::new(format!("the brute force failed: {how}"), help), &input),
                    None => Error::new(format!("the generator failed: {how}"), help),
                })
            }
        }
    }
}

impl Server {
    fn start(executable: &Path, problem: &Path, role: &str, arguments: &[&str]) -> Result<Self, Error> {
        let mut command = Command::new(executable);
        command.args(arguments).env(wire::VARIABLE, role).env("RUST_BACKTRACE", "0").current_dir(problem);
        let (sender, replies) = mpsc::channel();
        let started = Service::start(command).and_then(|(service, requests, output)| {
            let mut output = BufReader::with_capacity(64 << 10, output);
            let forward = move || while wire::receive(&mut output).is_some_and(|it| sender.send(it).is_ok()) {};
            thread::Builder::new().spawn(forward).map(|_| Self { service, requests, replies })
        });
        started.map_err(|cause| Error::new(format!("cannot run {}: {cause}", executable.display()), "try fewer --jobs"))
    }

    /// Ticks are counted in place of reading the clock, so that a pause by Ctrl-Z counts as one.
    fn receive(&mut self, patience: Duration) -> Result<Message, Silence> {
        for _ in 0..patience.as_millis() / TICK.as_millis() {
            match self.replies.recv_timeout(TICK) {
                Ok(message) => return Ok(message),
                Err(RecvTimeoutError::Disconnected) => return Err(Silence::Ended),
                Err(RecvTimeoutError::Timeout) if interrupted() => break,
                Err(RecvTimeoutError::Timeout) if self.service.memory() > Limits::HELPER.memory => {
                    return Err(Silence::TooMuchMemory);
                }
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
        Err(Silence::TooSlow)
    }
}
