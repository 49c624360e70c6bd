//! One run with all the input given in advance.
//!
//! The streams are files and not pipes, so a program never waits for us, nor we for it.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::process::Command;

use crate::Verdict;
use crate::process::{self, Memory};
use crate::watch::{Ending, Limits, TICK, Watch};

/// All that is read of an output that is too long.
const HEAD: u64 = 64 << 10;

pub struct Run {
    pub ending: Ending,
    pub stdout: Vec<u8>,
    /// The contents of the output file, if the program wrote one.
    pub file: Option<Vec<u8>>,
}

pub fn run(command: Command, input: &[u8], file: Option<&Path>, limits: Limits, memory: Memory) -> io::Result<Run> {
    let (mut stdin, stdout) = (process::stream()?, process::stream()?);
    stdin.write_all(input)?;
    stdin.rewind()?;
    let file_size = || file.and_then(|path| fs::metadata(path).ok()).filter(fs::Metadata::is_file).map(|it| it.len());

    let mut watch = Watch::start(command, stdin.into(), stdout.try_clone()?.into(), limits, memory)?;
    loop {
        let exited = watch.exits_within(TICK)?;
        watch.written = stdout.metadata()?.len().max(file_size().unwrap_or(0));
        if exited || watch.is_over_a_limit() {
            break;
        }
    }
    let ending = watch.finish()?;

    let is_wanted_whole = match ending.fault {
        None | Some(Verdict::RuntimeError) => true,
        Some(Verdict::OutputLimit) => false,
        Some(_) => limits.keeps_all,
    };
    let most = if is_wanted_whole { limits.output } else { HEAD };
    let read = |mut file: File| {
        let mut bytes = Vec::new();
        file.rewind()?;
        file.take(most).read_to_end(&mut bytes).map(|_| bytes)
    };
    let file = file.filter(|_| file_size().is_some()).map(|path| File::open(path).and_then(read)).transpose()?;
    Ok(Run { ending, stdout: read(stdout)?, file })
}
