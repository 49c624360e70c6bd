//! Generators and brute forces in a problem's `tests/stress.rs`.
//!
//! The user's functions run in another process, so one that hangs, overflows its stack or takes too much memory can be
//! reported.

use std::io::{BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use cfkit_judge::{Error, Kind, Limits, Result, Service, interrupted, memory_of, tidy};
use cfkit_stress::protocol::{self, Message};

use crate::{Case, Fault, Generator, Recipe};

/// How often the other process's memory is looked at.
const TICK: Duration = Duration::from_millis(10);
/// How many tests are started at once, to find their comparisons.
const TESTS_AT_ONCE: usize = 16;

/// The pipes to a test's process.
pub struct Channel {
    pub pid: u32,
    to_test: Box<dyn Write + Send>,
    from_test: Receiver<Message>,
}

/// Why a test gave no reply.
pub enum Silence {
    Ended,
    /// It took too much time or memory, as this says.
    Stuck(String),
}

/// One `problem!().stress(…)` in a test binary.
pub struct Comparison {
    /// The name of the test function.
    pub test: String,
    pub is_ignored: bool,
    /// Whether its own brute force is asked.
    pub gives_answers: bool,
    ordinal: String,
    executable: PathBuf,
    folder: PathBuf,
    idle: Mutex<Vec<(Service, Channel)>>,
}

/// What a test binary has for one of the package's binaries.
#[derive(Default)]
pub struct Listing {
    pub comparisons: Vec<Comparison>,
    /// Each test that was passed over, and why.
    pub skipped: Vec<(String, String)>,
}

impl Channel {
    pub fn new(pid: u32, to_test: impl Write + Send + 'static, from_test: impl Read + Send + 'static) -> Self {
        let (sender, receiver) = mpsc::channel();
        let mut from_test = BufReader::with_capacity(64 << 10, from_test);
        thread::spawn(move || while protocol::receive(&mut from_test).is_some_and(|it| sender.send(it).is_ok()) {});
        Self { pid, to_test: Box::new(to_test), from_test: receiver }
    }

    /// A failure to send shows as silence afterwards.
    pub fn send(&mut self, message: &[Vec<u8>]) {
        let _ = protocol::send(&mut self.to_test, message);
    }

    /// The next message, however long it takes.
    pub fn wait(&self) -> Option<Message> {
        self.from_test.recv().ok()
    }

    pub fn ask_for_case(&mut self, recipe: &Recipe, answered: bool) -> Result<Result<Case>, Silence> {
        self.send(&protocol::request(recipe, answered));
        parse_reply(&self.receive()?).ok_or(Silence::Ended)
    }

    /// Ticks are counted in place of reading the clock, so that a pause by Ctrl-Z counts as one.
    fn receive(&self) -> Result<Message, Silence> {
        let Limits { time, memory, .. } = Limits::HELPER;
        for _ in 0..time.as_millis() / TICK.as_millis() {
            match self.from_test.recv_timeout(TICK) {
                Ok(message) => return Ok(message),
                Err(RecvTimeoutError::Timeout) if memory_of(self.pid) > memory => {
                    return Err(Silence::Stuck(format!("it took over {} MB of memory", memory >> 20)));
                }
                Err(RecvTimeoutError::Timeout) if !interrupted() => {}
                Err(_) => return Err(Silence::Ended),
            }
        }
        // On a slow machine, code that eats memory runs out of time first.
        let megabytes = memory_of(self.pid) >> 20;
        Err(Silence::Stuck(format!("it took over {} s, and {megabytes} MB of memory", time.as_secs())))
    }
}

pub(crate) fn parse_reply(message: &[Vec<u8>]) -> Option<Result<Case>> {
    let [kind, first, second, tapes @ ..] = message else { return None };
    let text = |part| String::from_utf8_lossy(part);
    Some(match &kind[..] {
        b"error" => Err(Error::setup(text(first), text(second))),
        b"unwritten" => Err(Error::not_written(text(first), text(second))),
        _ if first.len().max(second.len()) as u64 > Limits::HELPER.output => Err(Error::setup(
            format!("the generator or the brute force made over {} MB of text", Limits::HELPER.output >> 20),
            "generate smaller cases in tests/stress.rs",
        )),
        _ => Ok(Case {
            input: tidy(first),
            expected: (kind == b"answered").then(|| tidy(second)),
            tapes: tapes.iter().map(|tape| protocol::numbers(tape)).collect(),
        }),
    })
}

impl Listing {
    /// The comparisons for `binary` in a test binary, by name; the ignored ones if there are no others.
    pub fn of(executable: &Path, folder: &Path, binary: &str) -> Result<Self> {
        let ignored = test_names(executable, &["--ignored"])?;
        let mut usual = test_names(executable, &[])?;
        usual.retain(|name| !ignored.contains(name));
        let mut listing = Self::default();
        for (names, is_ignored) in [(usual, false), (ignored, true)] {
            for names in names.chunks(TESTS_AT_ONCE) {
                let started: Vec<_> =
                    names.iter().map(|name| start(executable, folder, name, protocol::LIST)).collect();
                for (name, started) in names.iter().zip(started) {
                    let template = |ordinal: &str| Comparison {
                        test: name.clone(),
                        is_ignored,
                        gives_answers: true,
                        ordinal: ordinal.to_owned(),
                        executable: executable.to_owned(),
                        folder: folder.to_owned(),
                        idle: Mutex::default(),
                    };
                    let (_service, channel) = started?;
                    listing.take_in(name, &channel, binary, template);
                }
            }
            if !listing.comparisons.is_empty() {
                break;
            }
        }
        Ok(listing)
    }

    /// Reads what one test names, until it ends.
    fn take_in(&mut self, test: &str, channel: &Channel, binary: &str, comparison: impl Fn(&str) -> Comparison) {
        loop {
            let parts: Vec<String> = match channel.receive() {
                Ok(message) => message.iter().map(|part| String::from_utf8_lossy(part).into_owned()).collect(),
                Err(Silence::Ended) => return,
                Err(Silence::Stuck(how)) => return self.skipped.push((test.to_owned(), how)),
            };
            match &parts[..] {
                [_, ordinal, about] if about == binary => self.comparisons.push(comparison(ordinal)),
                [_, _, about, file] if about == binary => {
                    self.skipped.push((test.to_owned(), format!("it tests {file}")))
                }
                _ => {}
            }
        }
    }
}

impl Comparison {
    fn ask(&self, role: &str, recipe: &Recipe, answered: bool) -> Result<Case> {
        let idle = self.idle.lock().unwrap().pop();
        let (mut service, mut channel) =
            idle.map_or_else(|| start(&self.executable, &self.folder, &self.test, &self.ordinal), Ok)?;
        let mut reply = channel.ask_for_case(recipe, answered).map_err(|silence| {
            let how = match silence {
                Silence::Stuck(how) => how,
                Silence::Ended => format!("{}\n{}", service.ending(), service.stderr()),
            };
            Error::setup(format!("the {role} failed: {how}"), "fix it in tests/stress.rs, or generate smaller cases")
        })?;
        if let Err(error @ Error { kind: Kind::Setup, .. }) = &mut reply {
            // A panic's line is known only to standard error.
            error.message += &format!("\n{}", service.stderr());
        }
        if service.clear_stderr().is_ok() {
            self.idle.lock().unwrap().push((service, channel));
        }
        reply
    }
}

impl Generator for Comparison {
    fn make(&self, recipe: &Recipe, answered: bool) -> Result<Case, Fault> {
        if !(answered && self.gives_answers) {
            return Ok(self.ask("generator", recipe, false)?);
        }
        self.ask("brute force", recipe, true).or_else(|error| {
            // If the generator alone gives an input, the fault is the brute force's.
            let case = self.ask("generator", recipe, false)?;
            Err(Fault::on(&case.input)(error))
        })
    }
}

fn test_names(executable: &Path, selection: &[&str]) -> Result<Vec<String>> {
    let mut command = Command::new(executable);
    command.args(["--list", "--format=terse"]).args(selection).stdin(Stdio::null());
    let listed = command.output().map_err(Error::io("run", executable))?.stdout;
    let listed = String::from_utf8_lossy(&listed);
    Ok(listed.lines().filter_map(|line| line.strip_suffix(": test")).map(str::to_owned).collect())
}

/// Starts one test, to list its comparisons or to make cases for the one with that ordinal.
fn start(executable: &Path, folder: &Path, test: &str, role: &str) -> Result<(Service, Channel)> {
    let mut command = Command::new(executable);
    command.args([test, "--exact", "--include-ignored", "--nocapture"]).current_dir(folder);
    command.env(protocol::VARIABLE, role).env("RUST_BACKTRACE", "0");
    let (service, to_test, from_test) = Service::start(command).map_err(Error::io("run", executable))?;
    let channel = Channel::new(service.id(), to_test, from_test);
    Ok((service, channel))
}
