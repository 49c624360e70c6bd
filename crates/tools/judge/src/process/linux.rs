//! Linux: exact peak memory, time spent waiting for a core, and waiting with a timeout.

use std::fs::{self, File};
use std::os::fd::OwnedFd;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::time::Duration;
use std::{io, thread};

use rustix::event::{PollFd, PollFlags, poll};
use rustix::fs::{Access, MemfdFlags, access, memfd_create};
use rustix::param::{clock_ticks_per_second, page_size};
use rustix::process::{self, Pid, PidfdFlags, Resource, Rlimit, Signal};

use super::unix::{start, wait_for};
use super::{Memory, Usage, suspend};

pub const RSS_UNIT: u64 = 1024;

/// Whether orphans among our descendants become our children, so that we can wait for them.
static ADOPTS: LazyLock<bool> = LazyLock::new(|| process::set_child_subreaper(Some(process::getpid())).is_ok());

/// A nameless file to serve as a standard stream.
pub fn stream() -> io::Result<File> {
    memfd_create("cfkit", MemfdFlags::CLOEXEC).map(File::from).or_else(|_| tempfile::tempfile())
}

pub fn spawn(command: Command, streams: [Stdio; 3], group: Pid, memory: Memory) -> io::Result<Probe> {
    let stopped = *ADOPTS && memory == Memory::Exact;
    let pid = if stopped { start_stopped(&command, streams, group)? } else { start(command, streams, group)? };
    // Nobody watches the size of the output if we are stopped by a signal that cannot be caught.
    let _ = process::prlimit(Some(pid), Resource::Fsize, Rlimit { current: Some(1 << 30), maximum: Some(1 << 30) });
    let mut probe = Probe { exit: process::pidfd_open(pid, PidfdFlags::empty()).ok(), ..Probe::of(pid) };
    if stopped {
        (probe.starved_before, probe.started) = (probe.starved(), suspend::clock());
        process::kill_process(pid, Signal::CONT)?;
    }
    Ok(probe)
}

/// Linux starts a child's peak memory at its parent's, so the parent must be small. A shell forks the child and exits,
/// and we adopt it. The child stops itself until then, lest the shell collect its exit status.
fn start_stopped(command: &Command, streams: [Stdio; 3], group: Pid) -> io::Result<Pid> {
    const SCRIPT: &str = r#"exec 3<&0; /bin/sh -c 'kill -s STOP $$; exec "$@"' sh "$@" <&3 3<&- &"#;
    // The shell's failure to start the program would look like the program's own.
    access(command.get_program(), Access::EXEC_OK)?;
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", SCRIPT, "sh"]).arg(command.get_program()).args(command.get_args());
    for (name, value) in command.get_envs() {
        match value {
            Some(value) => shell.env(name, value),
            None => shell.env_remove(name),
        };
    }
    if let Some(folder) = command.get_current_dir() {
        shell.current_dir(folder);
    }
    if wait_for(start(shell, streams, group)?.as_raw_pid(), 0)?.is_some_and(|(_, status, _)| status.success())
        && let Some((pid, status, _)) = wait_for(-group.as_raw_pid(), libc::WUNTRACED)?
        && let Some(pid) = Pid::from_raw(pid).filter(|_| status.stopped_signal().is_some())
    {
        return Ok(pid);
    }
    Err(io::Error::other("/bin/sh could not start it"))
}

/// A view of a child that has not been waited for.
pub struct Probe {
    pub pid: Pid,
    /// By [`suspend::clock`].
    pub started: Duration,
    starved_before: Duration,
    /// Readable once the process has ended. Kernels before 5.3 have none.
    exit: Option<OwnedFd>,
}

impl Probe {
    pub fn of(pid: Pid) -> Self {
        Self { pid, started: suspend::clock(), starved_before: Duration::ZERO, exit: None }
    }

    /// Sleeps for at most `most`, and not long past the end of the process.
    pub fn pause(&self, most: Duration) {
        let Some(exit) = &self.exit else { return thread::sleep(most.min(Duration::from_micros(200))) };
        let _ = poll(&mut [PollFd::new(exit, PollFlags::IN)], most.try_into().ok().as_ref());
    }

    pub fn usage(&self) -> Option<Usage> {
        let stat = fs::read(format!("/proc/{}/stat", self.pid)).ok()?;
        let stat = String::from_utf8_lossy(&stat);
        // proc(5) numbers the fields from 1. The second is the name, which may hold spaces.
        let fields: Vec<_> = stat.rsplit_once(") ")?.1.split(' ').collect();
        let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
        let ticks = (14..=17).map(field).sum::<Option<u64>>()?;
        Some(Usage {
            cpu: Duration::from_millis(ticks * 1000 / clock_ticks_per_second()),
            starved: self.starved().saturating_sub(self.starved_before),
            memory: field(24)? * page_size() as u64,
        })
    }

    pub fn awaits_input(&self) -> bool {
        let places: Vec<_> = threads(self.pid, "wchan").collect();
        matches!(&places[..], [place] if place.ends_with("pipe_read"))
    }

    /// Any of these may have left the process group.
    pub fn descendants(&self) -> Vec<Pid> {
        let (mut all, mut visited) = (vec![self.pid], 0);
        while let Some(&parent) = all.get(visited) {
            for children in threads(parent, "children") {
                all.extend(children.split_whitespace().filter_map(|child| Pid::from_raw(child.parse().ok()?)));
            }
            visited += 1;
        }
        all.split_off(1)
    }

    fn starved(&self) -> Duration {
        let nanos = |text: String| text.split(' ').nth(1)?.parse::<u64>().ok();
        Duration::from_nanos(threads(self.pid, "schedstat").filter_map(nanos).sum())
    }
}

/// The text of one `/proc` file for each thread of a process.
fn threads(pid: Pid, file: &str) -> impl Iterator<Item = String> {
    let threads = fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten();
    threads.filter_map(move |thread| fs::read_to_string(thread.path().join(file)).ok())
}
