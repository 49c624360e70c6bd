//! Ctrl-Z. The terminal stops only our own process group, so we pass the signal on, and leave the pause off the clock.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicI32, AtomicU64};
use std::time::Duration;
use std::{mem, ptr};

use libc::c_int;
use rustix::process::{Pid, Signal, kill_process_group};
use rustix::time::{ClockId, clock_gettime};

/// The process groups that we made, and zeros. A signal handler may take no lock, so this is no `Vec`.
static GROUPS: [AtomicI32; 2048] = [const { AtomicI32::new(0) }; 2048];
/// The nanoseconds of all pauses that have ended.
static PAUSED: AtomicU64 = AtomicU64::new(0);
/// What [`clock`] showed when the present pause began, or 0.
static FROZEN_AT: AtomicU64 = AtomicU64::new(0);

/// Takes over Ctrl-Z, unless the program has a use of its own for it.
pub fn install() {
    // SAFETY: `sigaction` is plain data, and the handler makes only calls that are safe in a signal handler.
    unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        if libc::sigaction(libc::SIGTSTP, ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_DFL {
            libc::signal(libc::SIGTSTP, pause_all as extern "C" fn(c_int) as libc::sighandler_t);
        }
    }
}

pub fn remember(group: Pid) {
    replace(0, group.as_raw_pid());
}

pub fn forget(group: Pid) {
    replace(group.as_raw_pid(), 0);
}

/// A clock that stands still while we are suspended.
pub fn clock() -> Duration {
    let running = nanoseconds() - PAUSED.load(SeqCst);
    let frozen = FROZEN_AT.load(SeqCst);
    Duration::from_nanos(if frozen > 0 { frozen } else { running })
}

fn replace(old: i32, new: i32) {
    for slot in &GROUPS {
        if slot.compare_exchange(old, new, SeqCst, SeqCst).is_ok() {
            return;
        }
    }
}

extern "C" fn pause_all(_: c_int) {
    let began = nanoseconds();
    FROZEN_AT.store(began - PAUSED.load(SeqCst), SeqCst);
    signal_all(Signal::TSTP);
    // SAFETY: a plain system call, which returns when the shell lets us go on.
    unsafe { libc::raise(libc::SIGSTOP) };
    PAUSED.fetch_add(nanoseconds() - began, SeqCst);
    FROZEN_AT.store(0, SeqCst);
    signal_all(Signal::CONT);
}

fn signal_all(signal: Signal) {
    for group in GROUPS.iter().filter_map(|slot| Pid::from_raw(slot.load(SeqCst))) {
        let _ = kill_process_group(group, signal);
    }
}

fn nanoseconds() -> u64 {
    let now = clock_gettime(ClockId::Monotonic);
    now.tv_sec as u64 * 1_000_000_000 + now.tv_nsec as u64
}
