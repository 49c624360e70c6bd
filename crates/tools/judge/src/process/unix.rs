//! What Linux and macOS share.

use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::Once;
use std::time::{Duration, Instant};
use std::{io, mem};

use libc::{c_int, pid_t};
use rustix::process::{Pid, Resource, Rlimit, Signal, getrlimit, kill_process, setrlimit};

pub use self::system::stream;
use super::group::Group;
#[cfg(target_os = "linux")]
use super::linux as system;
#[cfg(target_os = "macos")]
use super::macos as system;
use super::{Memory, STACK_BYTES, Usage, suspend};

pub struct Process {
    group: Option<Group>,
    /// Whether the group is to serve another run.
    reuse: bool,
    probe: system::Probe,
    usage: Usage,
    status: Option<ExitStatus>,
}

impl Process {
    pub fn spawn(command: Command, streams: [Stdio; 3], memory: Memory) -> io::Result<Self> {
        static PREPARE: Once = Once::new();
        PREPARE.call_once(|| {
            suspend::install();
            // Children inherit these. Setting them between fork and exec would rule out the much faster posix_spawn.
            for (resource, wanted) in [(Resource::Stack, STACK_BYTES), (Resource::Core, 0)] {
                let maximum = getrlimit(resource).maximum;
                let _ = setrlimit(resource, Rlimit { current: Some(wanted.min(maximum.unwrap_or(wanted))), maximum });
            }
        });
        let reuse = memory == Memory::UpperBound;
        let group = if reuse { Group::reused()? } else { Group::new()? };
        let probe = system::spawn(command, streams, group.id, memory)?;
        Ok(Self { group: Some(group), reuse, probe, usage: Usage::default(), status: None })
    }

    pub fn id(&self) -> u32 {
        self.probe.pid.as_raw_pid() as u32
    }

    pub fn age(&self) -> Duration {
        suspend::clock().saturating_sub(self.probe.started)
    }

    /// The exit status, if the process ends within `timeout`.
    pub fn wait(&mut self, timeout: Duration) -> io::Result<Option<ExitStatus>> {
        let deadline = Instant::now() + timeout;
        while self.status.is_none() {
            self.probe.pause(deadline.saturating_duration_since(Instant::now()));
            self.reap(libc::WNOHANG)?;
            if Instant::now() >= deadline {
                break;
            }
        }
        Ok(self.status)
    }

    pub fn kill(&mut self) {
        if self.status.is_none() {
            self.reuse = false;
            for pid in [vec![self.probe.pid], self.probe.descendants()].concat() {
                let _ = kill_process(pid, Signal::KILL);
            }
            let _ = self.reap(0);
        }
    }

    pub fn usage(&mut self) -> Usage {
        if self.status.is_none() {
            self.usage.update(self.probe.usage().unwrap_or_default());
        }
        self.usage
    }

    /// Whether the process is known to be waiting for input that has not come.
    pub fn awaits_input(&self) -> bool {
        self.status.is_none() && self.probe.awaits_input()
    }

    fn reap(&mut self, options: c_int) -> io::Result<()> {
        if let Some((_, status, used)) = wait_for(self.probe.pid.as_raw_pid(), options)? {
            let time = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
            let cpu = time(used.ru_utime) + time(used.ru_stime);
            self.usage.update(Usage { cpu, memory: used.ru_maxrss as u64 * system::RSS_UNIT, ..Usage::default() });
            self.status = Some(status);
        }
        Ok(())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
        if let Some(group) = self.group.take().filter(|_| self.reuse) {
            group.release();
        }
    }
}

/// The stack that a child gets. On macOS it is in the executable; on Linux the shell's hard limit may be lower.
pub fn stack_limit() -> u64 {
    let hard_limit = getrlimit(Resource::Stack).maximum.filter(|_| cfg!(target_os = "linux"));
    hard_limit.unwrap_or(STACK_BYTES).min(STACK_BYTES)
}

/// Whether the shell has set a limit that can make a child's allocation fail.
pub fn is_memory_limited() -> bool {
    [Resource::As, Resource::Data].into_iter().any(|resource| getrlimit(resource).current.is_some())
}

/// The resident bytes of a process that is not our child.
pub fn memory_of(pid: u32) -> u64 {
    Pid::from_raw(pid as pid_t).and_then(|pid| system::Probe::of(pid).usage()).map_or(0, |usage| usage.memory)
}

/// Starts a child in a group. The caller waits for it by its id.
pub fn start(mut command: Command, [stdin, stdout, stderr]: [Stdio; 3], group: Pid) -> io::Result<Pid> {
    Ok(Pid::from_child(&command.stdin(stdin).stdout(stdout).stderr(stderr).process_group(group.as_raw_pid()).spawn()?))
}

/// `wait4`, which rustix lacks. A negative `pid` stands for a group.
pub fn wait_for(pid: pid_t, options: c_int) -> io::Result<Option<(pid_t, ExitStatus, libc::rusage)>> {
    loop {
        // SAFETY: `rusage` is plain data, and both pointers are valid for the call.
        let (mut status, mut used) = (0, unsafe { mem::zeroed() });
        match unsafe { libc::wait4(pid, &mut status, options, &mut used) } {
            0 => return Ok(None),
            -1 if io::Error::last_os_error().kind() == io::ErrorKind::Interrupted => {}
            -1 => return Err(io::Error::last_os_error()),
            pid => return Ok(Some((pid, ExitStatus::from_raw(status), used))),
        }
    }
}

pub fn describe_exit(status: ExitStatus) -> String {
    match (status.code(), status.signal().unwrap_or(0)) {
        (Some(code), _) => format!("exit code {code}"),
        (_, libc::SIGABRT) => "aborted (SIGABRT)".to_owned(),
        (_, libc::SIGSEGV) => "segmentation fault (SIGSEGV)".to_owned(),
        _ => format!("ended by {status}"),
    }
}
