//! `cfkit bundle`: write a solution and the parts of its libraries that it uses as one file.

use std::path::{Path, PathBuf};

use cfkit_bundler::SOURCE_LIMIT;

use crate::codeforces;
use crate::error::Result;
use crate::problem::{Problem, Selection};
use crate::submission::{self, Submission};
use crate::ui::{self, println};

/// Write a solution and its libraries as one file that Codeforces can compile
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    /// Where to write it, or - for stdout [default: submissions/<problem>.rs]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The most bytes that the file may have, counting each line break as two
    #[arg(long, value_name = "N", default_value_t = SOURCE_LIMIT)]
    max_bytes: usize,
}

const EXAMPLES: &str = "\
Examples:
  cfkit bundle 445A              write submissions/cf445a.rs
  cfkit bundle                   at the root, every problem
  cfkit bundle abc300 --bin c    one of several binaries
  cfkit bundle 445A -o -         print it";

pub fn run(Args { selection, output, max_bytes }: Args) -> Result<()> {
    match output {
        Some(path) if path == Path::new("-") => {
            ui::print_bytes(submission::make(&selection.one()?, max_bytes)?.source().as_bytes());
            Ok(())
        }
        Some(path) => submission::write_to(&selection.one()?, path, max_bytes).map(report),
        None => {
            let write = |problem: &Problem| submission::write(problem, max_bytes).map(report);
            selection.all()?.run("bundle", "were not bundled", write, || ())
        }
    }
}

fn report(Submission { path, bundle }: Submission) {
    let (language, _) = codeforces::language(bundle.edition());
    println!("{}  {} bytes, {language}", ui::paint(ui::BOLD, ui::path(&path)), bundle.size());
}
