//! Process groups that do not outlive this process.
//!
//! A group's leader is a shell that waits on a pipe from us, and kills the group when the pipe closes. So Ctrl-C, a
//! panic and even SIGKILL leave nothing running, and that needs no signal handler. The leader stays awake during Ctrl-Z.

use std::io::{self, Read};
use std::os::unix::process::CommandExt;
use std::process::{ChildStdin, Command, Stdio};
use std::sync::Mutex;

use rustix::process::{Pid, Signal, WaitOptions, kill_process_group, waitpgid};

use super::suspend;

/// Starting a leader costs as much as a whole run, so groups are used again.
static IDLE: Mutex<Vec<Group>> = Mutex::new(Vec::new());

pub struct Group {
    pub id: Pid,
    _lifeline: Option<ChildStdin>,
}

impl Group {
    #[allow(clippy::zombie_processes, reason = "`drop` waits for the whole group")]
    pub fn new() -> io::Result<Self> {
        let mut leader = Command::new("/bin/sh")
            .args(["-c", "trap '' USR1 TSTP HUP; echo; read line; kill -s KILL 0"])
            .current_dir("/")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()
            .map_err(|cause| io::Error::other(format!("/bin/sh: {cause}")))?;
        let group = Self { id: Pid::from_child(&leader), _lifeline: leader.stdin.take() };
        leader.stdout.take().expect("stdout is piped").read_exact(&mut [0])?;
        suspend::remember(group.id);
        Ok(group)
    }

    pub fn reused() -> io::Result<Self> {
        let idle = IDLE.lock().unwrap().pop();
        idle.map_or_else(Self::new, Ok)
    }

    /// Ends what a finished run left behind, with a signal that only the leader expects, and keeps the group.
    pub fn release(self) {
        let is_signalled = kill_process_group(self.id, Signal::USR1).is_ok();
        if is_signalled && matches!(waitpgid(self.id, WaitOptions::NOHANG), Ok(None)) {
            IDLE.lock().unwrap().push(self);
        }
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        suspend::forget(self.id);
        let _ = kill_process_group(self.id, Signal::KILL);
        while waitpgid(self.id, WaitOptions::empty()).is_ok() {}
    }
}
