//! One module per command, each with its `Args` and a `run`.

mod listen;
mod new;

use crate::error::Result;

#[derive(clap::Subcommand)]
pub enum Command {
    New(new::Args),
    Listen(listen::Args),
}

impl Command {
    pub fn run(self) -> Result<()> {
        match self {
            Self::New(args) => new::run(args),
            Self::Listen(args) => listen::run(args),
        }
    }
}
