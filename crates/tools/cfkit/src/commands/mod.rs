//! One module per command, each with its `Args` and a `run`.

mod add;
mod bundle;
pub mod completions;
mod generate;
mod init;
mod listen;
mod new;
mod paste;
mod run;
mod serve_test;
mod spec;
mod status;
mod stress;
mod submit;
mod test;
mod upgrade;

use cfkit_judge::Result;

#[derive(clap::Subcommand)]
pub enum Command {
    Init(init::Args),
    Paste(paste::Args),
    New(new::Args),
    Listen(listen::Args),
    Run(run::Args),
    Test(test::Args),
    Add(add::Args),
    Spec(spec::Args),
    Gen(generate::Args),
    Stress(stress::Args),
    Bundle(bundle::Args),
    Submit(submit::Args),
    Status(status::Args),
    Upgrade(upgrade::Args),
    Completions(completions::Args),
    #[command(hide = true)]
    ServeTest,
}

impl Command {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Init(args) => init::run(args),
            Self::Paste(args) => paste::run(args),
            Self::New(args) => new::run(args),
            Self::Listen(args) => listen::run(args),
            Self::Run(args) => run::run(args),
            Self::Test(args) => test::run(args),
            Self::Add(args) => add::run(args),
            Self::Spec(args) => spec::run(args),
            Self::Gen(args) => generate::run(args),
            Self::Stress(args) => stress::run(args),
            Self::Bundle(args) => bundle::run(args),
            Self::Submit(args) => submit::run(args),
            Self::Status(args) => status::run(args),
            Self::Upgrade(args) => upgrade::run(args),
            Self::Completions(args) => completions::run(args),
            Self::ServeTest => serve_test::run(),
        }
    }
}
