//! Renaming on Windows, where it fails for a moment while an editor or a virus scanner holds the file.

use std::time::Duration;
use std::{io, thread};

const SHARING_VIOLATION: i32 = 32;
const TRIES: u32 = if cfg!(windows) { 40 } else { 1 };

/// Calls `rename` until it succeeds, fails for a lasting reason, or has been refused for a second.
pub fn rename_patiently(rename: impl FnMut() -> io::Result<()>) -> io::Result<()> {
    retry(TRIES, rename)
}

fn retry(tries: u32, mut rename: impl FnMut() -> io::Result<()>) -> io::Result<()> {
    let may_pass = |cause: &io::Error| {
        cause.kind() == io::ErrorKind::PermissionDenied || cause.raw_os_error() == Some(SHARING_VIOLATION)
    };
    for _ in 1..tries {
        match rename() {
            Err(cause) if may_pass(&cause) => thread::sleep(Duration::from_millis(25)),
            outcome => return outcome,
        }
    }
    rename()
}

#[cfg(test)]
mod tests {
    use io::ErrorKind::{NotFound, PermissionDenied};

    use super::*;

    #[test]
    fn only_a_refusal_is_tried_again_and_not_for_ever() {
        for (kind, failures, succeeds, calls) in
            [(PermissionDenied, 2, true, 3), (PermissionDenied, 9, false, 4), (NotFound, 1, false, 1)]
        {
            let mut made = 0;
            let outcome = retry(4, || {
                made += 1;
                if made > failures { Ok(()) } else { Err(kind.into()) }
            });
            assert_eq!((outcome.is_ok(), made), (succeeds, calls));
        }
    }
}
