//! cfkit's side of a comparison in a test binary.
//!
//! The user's functions run in other processes, so one that hangs or overflows its stack can be reported.

use std::io::{BufReader, PipeWriter};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use cfkit_judge::{Error, Service, interrupted};

use crate::comparison::{Case, Comparison, Recipe, on_input, with_evidence};
use crate::wire::{self, Message};

/// How long a generator and a brute force may take over one case.
const PATIENCE: Duration = Duration::from_secs(10);
/// How long to wait for tests that are no comparisons, once a comparison has been found.
const LISTING_PATIENCE: Duration = Duration::from_secs(2);

pub struct Remote {
    /// The name of the test function.
    pub test: String,
    /// The binary that the comparison is about.
    pub binary: String,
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

impl Remote {
    /// The comparisons in a test binary, by name; the ignored ones if there are no others.
    pub fn all(executable: &Path, problem: &Path) -> Result<Vec<Self>, Error> {
        let mut all = Vec::new();
        for selection in [&[][..], &["--ignored"]] {
            // With more than one thread, each test's thread bears its name.
            let arguments = [selection, &["--test-threads=64"]].concat();
            let server = Server::start(executable, problem, wire::LIST, &arguments)?;
            while let Ok(message) = server.receive(if all.is_empty() { PATIENCE } else { LISTING_PATIENCE }) {
                let texts: Vec<_> = message.iter().map(|part| String::from_utf8_lossy(part).into_owned()).collect();
                if let Ok([test, ordinal, binary]) = <[String; 3]>::try_from(texts) {
                    let (executable, problem) = (executable.to_owned(), problem.to_owned());
                    all.push(Self { test, binary, ordinal, executable, problem, idle: Mutex::default() });
                }
            }
            if !all.is_empty() {
                break;
            }
        }
        all.sort_by_key(|remote| (remote.test.clone(), remote.ordinal.clone()));
        Ok(all)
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
        let reply = match server.receive(PATIENCE).map(wire::parse_reply) {
            Ok(Some(reply)) => reply,
            Err(RecvTimeoutError::Timeout) => return Err(format!("it took over {} s", PATIENCE.as_secs())),
            _ => return Err(format!("{}\n{}", server.service.ending(), server.service.stderr())),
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
        self.ask(recipe, answered).unwrap_or_else(|how| {
            let help = "mend it in tests/stress.rs, or generate smaller cases; the solution is not at fault";
            Err(match answered.then(|| self.ask(recipe, false)) {
                Some(Ok(Ok(case))) => on_input(Error::new(format!("the brute force failed: {how}"), help), &case.input),
                _ => Error::new(format!("the generator failed: {how}"), help),
            })
        })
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

    fn receive(&self, patience: Duration) -> Result<Message, RecvTimeoutError> {
        let since = Instant::now();
        loop {
            match self.replies.recv_timeout(Duration::from_millis(50)) {
                Err(RecvTimeoutError::Timeout) if since.elapsed() < patience && !interrupted() => {}
                result => return result,
            }
        }
    }
}
