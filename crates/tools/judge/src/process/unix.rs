//! What Linux and macOS share.

use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::Once;
use std::time::{Duration, Instant};
use std::{io, mem};

use libc::{c_int, pid_t};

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
            for (resource, wanted) in [(libc::RLIMIT_STACK, STACK_BYTES), (libc::RLIMIT_CORE, 0)] {
                let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
                // SAFETY: `limit` is valid for both calls.
                unsafe {
                    if libc::getrlimit(resource, &mut limit) == 0 {
                        limit.rlim_cur = limit.rlim_max.min(wanted as libc::rlim_t);
                        libc::setrlimit(resource, &limit);
                    }
                }
            }
        });
        let reuse = memory == Memory::UpperBound;
        let group = if reuse { Group::reused()? } else { Group::new()? };
        let probe = system::spawn(command, streams, group.id, memory)?;
        Ok(Self { group: Some(group), reuse, probe, usage: Usage::default(), status: None })
    }

    pub fn id(&self) -> u32 {
        self.probe.pid as u32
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
                // SAFETY: a plain system call on our child, which has not been waited for, or on one of its own.
                unsafe { libc::kill(pid, libc::SIGKILL) };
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
        if let Some((_, status, used)) = wait_for(self.probe.pid, options)? {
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
    let mut limit = libc::rlimit { rlim_cur: STACK_BYTES, rlim_max: STACK_BYTES };
    if cfg!(target_os = "linux") {
        // SAFETY: `limit` is valid for the call.
        unsafe { libc::getrlimit(libc::RLIMIT_STACK, &mut limit) };
    }
    limit.rlim_max.min(STACK_BYTES)
}

/// Whether the shell has set a limit that can make a child's allocation fail.
pub fn is_memory_limited() -> bool {
    [libc::RLIMIT_AS, libc::RLIMIT_DATA].into_iter().any(|resource| {
        let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
        // SAFETY: `limit` is valid for the call.
        unsafe { libc::getrlimit(resource, &mut limit) == 0 && limit.rlim_cur != libc::RLIM_INFINITY }
    })
}

/// The resident bytes of a process that is not our child.
pub fn memory_of(pid: u32) -> u64 {
    system::Probe::of(pid as pid_t).usage().map_or(0, |usage| usage.memory)
}

/// Starts a child in a group. The caller waits for it by its id.
pub fn start(mut command: Command, [stdin, stdout, stderr]: [Stdio; 3], group: pid_t) -> io::Result<pid_t> {
    Ok(command.stdin(stdin).stdout(stdout).stderr(stderr).process_group(group).spawn()?.id() as pid_t)
}

/// `wait4`.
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
