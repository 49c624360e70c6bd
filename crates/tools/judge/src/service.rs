//! A long-lived child that answers requests over pipes.

use std::fs::File;
use std::io::{self, PipeReader, PipeWriter};
use std::process::Command;
use std::time::Duration;

use crate::excerpt::Size;
use crate::process::{self, Memory, Process, describe_exit};
use crate::{Excerpt, watch};

/// A child that ends when this is dropped or this process dies, and that Ctrl-C does not reach.
pub struct Service {
    process: Process,
    stderr: File,
}

impl Service {
    /// Starts the child, and returns it with its standard input and output.
    pub fn start(command: Command) -> io::Result<(Self, PipeWriter, PipeReader)> {
        let ((stdin, requests), (replies, stdout), stderr) = (io::pipe()?, io::pipe()?, process::stream()?);
        let streams = [stdin.into(), stdout.into(), stderr.try_clone()?.into()];
        Ok((Self { process: Process::spawn(command, streams, Memory::UpperBound)?, stderr }, requests, replies))
    }

    /// Forgets what the child has written to standard error. It must be idle.
    pub fn clear_stderr(&mut self) -> io::Result<()> {
        if self.stderr.metadata()?.len() > 0 {
            self.stderr.set_len(0)?;
            io::Seek::rewind(&mut self.stderr)?;
        }
        Ok(())
    }

    /// The end of the child's standard error.
    pub fn stderr(&self) -> Excerpt {
        Excerpt::stderr(&watch::tail(&self.stderr, 64 << 10).unwrap_or_default(), Size::lines(8))
    }

    pub fn id(&self) -> u32 {
        self.process.id()
    }

    /// How a child that has closed its output ended.
    pub fn ending(&mut self) -> String {
        let status = self.process.wait(Duration::from_secs(1)).ok().flatten();
        status.map_or("it stopped answering".to_owned(), describe_exit)
    }
}
