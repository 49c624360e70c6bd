//! Windows: each process runs in a job object, which ends all its processes when our handle to it closes.

use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};
use std::{io, ptr};

pub use tempfile::tempfile as stream;
use windows_sys::Win32::Foundation::HANDLE;
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION,
    JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOBOBJECT_BASIC_ACCOUNTING_INFORMATION, JOBOBJECT_EXTENDED_LIMIT_INFORMATION,
    JobObjectBasicAccountingInformation, JobObjectExtendedLimitInformation, QueryInformationJobObject,
    SetInformationJobObject, TerminateJobObject,
};
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{
    CREATE_NEW_PROCESS_GROUP, CREATE_SUSPENDED, OpenProcess, PROCESS_QUERY_LIMITED_INFORMATION, WaitForSingleObject,
};

use super::{Memory, STACK_BYTES, Usage};

#[link(name = "ntdll")]
unsafe extern "system" {
    /// Stable Rust gives no handle to a child's first thread, which `ResumeThread` would need.
    fn NtResumeProcess(process: HANDLE) -> i32;
}

pub struct Process {
    child: Child,
    job: OwnedHandle,
    started: Instant,
    usage: Usage,
}

impl Process {
    /// A child's peak memory is always its own here.
    pub fn spawn(mut command: Command, [stdin, stdout, stderr]: [Stdio; 3], _: Memory) -> io::Result<Self> {
        let job = new_job()?;
        // Suspended, it starts no child outside the job. In a group of its own, it does not take Ctrl-C for a crash.
        command.creation_flags(CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP);
        let child = command.stdin(stdin).stdout(stdout).stderr(stderr).spawn()?;
        let process = Self { child, job, started: Instant::now(), usage: Usage::default() };
        // SAFETY: both handles are open.
        unsafe {
            if AssignProcessToJobObject(process.job.as_raw_handle(), process.child.as_raw_handle()) == 0 {
                return Err(io::Error::last_os_error());
            }
            if NtResumeProcess(process.child.as_raw_handle()) < 0 {
                return Err(io::Error::other("the new process cannot be resumed"));
            }
        }
        Ok(process)
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    pub fn age(&self) -> Duration {
        self.started.elapsed()
    }

    /// The exit status, if the process ends within `timeout`.
    pub fn wait(&mut self, timeout: Duration) -> io::Result<Option<ExitStatus>> {
        // SAFETY: the handle is open.
        unsafe { WaitForSingleObject(self.child.as_raw_handle(), timeout.as_millis() as u32) };
        self.child.try_wait()
    }

    pub fn kill(&mut self) {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.job.as_raw_handle(), 1) };
        let _ = self.child.kill();
        let _ = self.child.wait();
    }

    pub fn usage(&mut self) -> Usage {
        let mut totals = JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default();
        // SAFETY: the handle is open, and the buffer is of the class and size given. A failure leaves zeros.
        unsafe {
            let (job, class) = (self.job.as_raw_handle(), JobObjectBasicAccountingInformation);
            QueryInformationJobObject(
                job,
                class,
                (&raw mut totals).cast(),
                size_of_val(&totals) as u32,
                ptr::null_mut(),
            );
        }
        let cpu = Duration::from_nanos((totals.TotalUserTime + totals.TotalKernelTime) as u64 * 100);
        self.usage.update(Usage { cpu, starved: Duration::ZERO, memory: peak_memory(self.child.as_raw_handle()) });
        self.usage
    }

    /// Windows does not tell.
    pub fn awaits_input(&self) -> bool {
        false
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}

/// The stack that a child gets, which is in its executable.
pub fn stack_limit() -> u64 {
    STACK_BYTES
}

/// Shells set no such limit here.
pub fn is_memory_limited() -> bool {
    false
}

/// The resident bytes of a process that is not our child.
pub fn memory_of(pid: u32) -> u64 {
    // SAFETY: a plain system call, whose new handle has no other owner.
    match unsafe { OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, 0, pid) } {
        handle if handle.is_null() => 0,
        handle => peak_memory(unsafe { OwnedHandle::from_raw_handle(handle) }.as_raw_handle()),
    }
}

fn peak_memory(process: HANDLE) -> u64 {
    let mut counters = PROCESS_MEMORY_COUNTERS::default();
    // SAFETY: the buffer is of the size given. A failure leaves zeros.
    unsafe { K32GetProcessMemoryInfo(process, &mut counters, size_of_val(&counters) as u32) };
    counters.PeakWorkingSetSize as u64
}

fn new_job() -> io::Result<OwnedHandle> {
    let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
    limits.BasicLimitInformation.LimitFlags =
        JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
    // SAFETY: the new handle has no other owner, and `limits` is of the class and size given.
    unsafe {
        let handle = CreateJobObjectW(ptr::null(), ptr::null());
        if handle.is_null() {
            return Err(io::Error::last_os_error());
        }
        let job = OwnedHandle::from_raw_handle(handle);
        let size = size_of_val(&limits) as u32;
        if SetInformationJobObject(handle, JobObjectExtendedLimitInformation, (&raw const limits).cast(), size) == 0 {
            return Err(io::Error::last_os_error());
        }
        Ok(job)
    }
}

pub fn describe_exit(status: ExitStatus) -> String {
    match status.code().unwrap_or(-1) as u32 {
        0xC000_0005 => "access violation (0xC0000005)".to_owned(),
        0xC000_00FD => "stack overflow (0xC00000FD)".to_owned(),
        0xC000_0409 => "aborted (0xC0000409)".to_owned(),
        code @ 0xC000_0000.. => format!("exit code {code:#X}"),
        code => format!("exit code {code}"),
    }
}
