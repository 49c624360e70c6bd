//! Linux: exact peak memory, time spent waiting for a core, and waiting with a timeout.

use std::ffi::CString;
use std::fs::{self, File};
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::time::Duration;
use std::{io, ptr, thread};

use libc::pid_t;

use super::unix::{start, wait_for};
use super::{Memory, Usage, suspend};

pub const RSS_UNIT: u64 = 1024;

/// Whether orphans among our descendants become our children, so that we can wait for them.
// SAFETY: a plain system call.
static ADOPTS: LazyLock<bool> = LazyLock::new(|| unsafe { libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1) == 0 });

/// A nameless file to serve as a standard stream.
pub fn stream() -> io::Result<File> {
    // SAFETY: the name is a C string, and the new descriptor has no other owner.
    match unsafe { libc::memfd_create(c"cfkit".as_ptr(), libc::MFD_CLOEXEC) } {
        -1 => tempfile::tempfile(),
        descriptor => Ok(unsafe { File::from_raw_fd(descriptor) }),
    }
}

pub fn spawn(command: Command, streams: [Stdio; 3], group: pid_t, memory: Memory) -> io::Result<Probe> {
    let stopped = *ADOPTS && memory == Memory::Exact;
    let pid = if stopped { start_stopped(&command, streams, group)? } else { start(command, streams, group)? };
    // Nobody watches the size of the output if we are stopped by a signal that cannot be caught.
    let most = libc::rlimit { rlim_cur: 1 << 30, rlim_max: 1 << 30 };
    // SAFETY: `most` is valid for the call.
    unsafe { libc::prlimit(pid, libc::RLIMIT_FSIZE, &most, ptr::null_mut()) };
    // SAFETY: a plain system call, whose new descriptor has no other owner.
    let descriptor = unsafe { libc::syscall(libc::SYS_pidfd_open, pid, 0) };
    let exit = (descriptor >= 0).then(|| unsafe { OwnedFd::from_raw_fd(descriptor as i32) });
    let mut probe = Probe { exit, ..Probe::of(pid) };
    if stopped {
        (probe.starved_before, probe.started) = (probe.starved(), suspend::clock());
        // SAFETY: a plain system call on our own child.
        unsafe { libc::kill(pid, libc::SIGCONT) };
    }
    Ok(probe)
}

/// Linux starts a child's peak memory at its parent's, so the parent must be small. A shell forks the child and exits,
/// and we adopt it. The child stops itself until then, lest the shell collect its exit status.
fn start_stopped(command: &Command, streams: [Stdio; 3], group: pid_t) -> io::Result<pid_t> {
    const SCRIPT: &str = r#"exec 3<&0; /bin/sh -c 'kill -s STOP $$; exec "$@"' sh "$@" <&3 3<&- &"#;
    // The shell's failure to start the program would look like the program's own.
    let program = CString::new(command.get_program().as_bytes())?;
    // SAFETY: `program` is a C string.
    if unsafe { libc::access(program.as_ptr(), libc::X_OK) } != 0 {
        return Err(io::Error::last_os_error());
    }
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
    if wait_for(start(shell, streams, group)?, 0)?.is_some_and(|(_, status, _)| status.success())
        && let Some((pid, status, _)) = wait_for(-group, libc::WUNTRACED)?
        && status.stopped_signal().is_some()
    {
        return Ok(pid);
    }
    Err(io::Error::other("/bin/sh could not start it"))
}

/// A view of a child that has not been waited for.
pub struct Probe {
    pub pid: pid_t,
    /// By [`suspend::clock`].
    pub started: Duration,
    starved_before: Duration,
    /// Readable once the process has ended. Kernels before 5.3 have none.
    exit: Option<OwnedFd>,
}

impl Probe {
    pub fn of(pid: pid_t) -> Self {
        Self { pid, started: suspend::clock(), starved_before: Duration::ZERO, exit: None }
    }

    /// Sleeps for at most `most`, and not long past the end of the process.
    pub fn pause(&self, most: Duration) {
        let Some(exit) = &self.exit else { return thread::sleep(most.min(Duration::from_micros(200))) };
        let mut watched = libc::pollfd { fd: exit.as_raw_fd(), events: libc::POLLIN, revents: 0 };
        // SAFETY: `watched` is one valid entry.
        unsafe { libc::poll(&mut watched, 1, most.as_micros().div_ceil(1000) as i32) };
    }

    pub fn usage(&self) -> Option<Usage> {
        let stat = fs::read(format!("/proc/{}/stat", self.pid)).ok()?;
        let stat = String::from_utf8_lossy(&stat);
        // proc(5) numbers the fields from 1. The second is the name, which may hold spaces.
        let fields: Vec<_> = stat.rsplit_once(") ")?.1.split(' ').collect();
        let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
        // SAFETY: `sysconf` only reads a constant.
        let [tick_rate, page] = [libc::_SC_CLK_TCK, libc::_SC_PAGESIZE].map(|name| unsafe { libc::sysconf(name) });
        let ticks = (14..=17).map(field).sum::<Option<u64>>()?;
        Some(Usage {
            cpu: Duration::from_millis(ticks * 1000 / tick_rate as u64),
            starved: self.starved().saturating_sub(self.starved_before),
            memory: field(24)? * page as u64,
        })
    }

    pub fn awaits_input(&self) -> bool {
        let places: Vec<_> = threads(self.pid, "wchan").collect();
        matches!(&places[..], [place] if place.ends_with("pipe_read"))
    }

    /// Any of these may have left the process group.
    pub fn descendants(&self) -> Vec<pid_t> {
        let (mut all, mut visited) = (vec![self.pid], 0);
        while let Some(&parent) = all.get(visited) {
            for children in threads(parent, "children") {
                all.extend(children.split_whitespace().filter_map(|child| child.parse::<pid_t>().ok()));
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
fn threads(pid: pid_t, file: &str) -> impl Iterator<Item = String> {
    let threads = fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten();
    threads.filter_map(move |thread| fs::read_to_string(thread.path().join(file)).ok())
}
