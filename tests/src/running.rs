//! A command that goes on running while a test talks to it.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use crate::{eventually, run};

/// Long enough for a cold build on a busy machine. It only turns a hang into a failure.
pub(crate) const PATIENCE: Duration = Duration::from_secs(600);

/// It is killed when dropped.
pub struct Running {
    child: Child,
    lines: Receiver<String>,
    /// What it has printed so far, on either stream.
    log: String,
}

impl Running {
    pub fn start(mut command: Command) -> Self {
        let (reader, writer) = std::io::pipe().unwrap();
        command.stdin(Stdio::piped()).stdout(writer.try_clone().unwrap()).stderr(writer);
        let child = command.spawn().unwrap();
        drop(command);
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || {
            BufReader::new(reader).lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Self { child, lines, log: String::new() }
    }

    /// Writes a line to its stdin, which stays open.
    pub fn type_line(&mut self, line: &str) {
        writeln!(self.child.stdin.as_mut().unwrap(), "{line}").unwrap();
    }

    /// Presses Ctrl-C.
    #[cfg(unix)]
    pub fn interrupt(&self) {
        self.signal("INT");
    }

    /// Presses Ctrl-C. There may be no console, so this does a console's part: it starts `CtrlRoutine` in the process.
    #[cfg(windows)]
    pub fn interrupt(&self) {
        use std::os::windows::io::AsRawHandle;
        use std::{mem, ptr};

        use windows_sys::Win32::System::LibraryLoader::{GetModuleHandleA, GetProcAddress};
        use windows_sys::Win32::System::Threading::{CreateRemoteThread, LPTHREAD_START_ROUTINE};
        use windows_sys::s;

        // SAFETY: a system library has one address in every process. The routine takes an event, and Ctrl-C's is 0.
        let thread = unsafe {
            let routine = GetProcAddress(GetModuleHandleA(s!("kernelbase.dll")), s!("CtrlRoutine"));
            let routine: LPTHREAD_START_ROUTINE = mem::transmute(routine);
            CreateRemoteThread(self.child.as_raw_handle(), ptr::null(), 0, routine, ptr::null(), 0, ptr::null_mut())
        };
        assert!(!thread.is_null(), "{}", std::io::Error::last_os_error());
    }

    /// Sends a Unix signal, such as `TSTP`.
    pub fn signal(&self, name: &str) {
        run(Command::new("sh").args(["-c", &format!("kill -s {name} {}", self.id())])).exits(0);
    }

    /// Reads on to the next line that contains `text`.
    #[track_caller]
    pub fn wait_for(&mut self, text: &str) -> String {
        loop {
            let Some(line) = self.next_line() else { panic!("it ended without saying {text:?}\n{}", self.log) };
            if line.contains(text) {
                return line;
            }
        }
    }

    /// Waits for something that it does. If it ends first, the test fails at once with what it printed.
    #[track_caller]
    pub fn wait_until(&mut self, what: &str, is_true: impl Fn() -> bool) {
        eventually(what, || is_true() || self.child.try_wait().unwrap().is_some());
        if !is_true() {
            while self.next_line().is_some() {}
            panic!("it ended before {what}\n{}", self.log);
        }
    }

    /// Waits for it to end with this exit code, and returns all that it printed.
    #[track_caller]
    pub fn exits(mut self, code: i32) -> String {
        while self.next_line().is_some() {}
        assert_eq!(self.child.wait().unwrap().code(), Some(code), "{}", self.log);
        std::mem::take(&mut self.log)
    }

    fn next_line(&mut self) -> Option<String> {
        match self.lines.recv_timeout(PATIENCE) {
            Ok(line) => {
                self.log += &format!("{line}\n");
                Some(line)
            }
            Err(RecvTimeoutError::Disconnected) => None,
            Err(RecvTimeoutError::Timeout) => panic!("it has gone silent\n{}", self.log),
        }
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
