//! One module per command, each with its `Args` and a `run`.

mod bundle;
mod init;
mod listen;
mod new;
mod stress;
mod submit;
mod test;

use crate::error::Result;

#[derive(clap::Subcommand)]
pub enum Command {
    Init(init::Args),
    New(new::Args),
    Listen(listen::Args),
    Test(test::Args),
    Stress(stress::Args),
    Bundle(bundle::Args),
    Submit(submit::Args),
}

impl Command {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Init(args) => init::run(args),
            Self::New(args) => new::run(args),
            Self::Listen(args) => listen::run(args),
            Self::Test(args) => test::run(args),
            Self::Stress(args) => stress::run(args),
            Self::Bundle(args) => bundle::run(args),
            Self::Submit(args) => submit::run(args),
        }
    }
}
