//! `cfkit bundle`: write a solution and the parts of its libraries that it uses as one file.

use std::path::{Path, PathBuf};

use cfkit_bundler::{Bundle, SOURCE_LIMIT};
use cfkit_judge::{Result, shown};
use cfkit_project::Problem;

use crate::scaffold;
use crate::selection::Selection;
use crate::submission::{self, Submission};
use crate::ui::{self, println};

/// Write a solution and its libraries as one file that Codeforces can compile
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cfkit bundle 445A              write submissions/cf445a.rs
  cfkit bundle                   at the root, every problem
  cfkit bundle abc300 --bin c    one of several binaries
  cfkit bundle 445A -o -         print it")]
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

pub fn run(Args { selection, output, max_bytes }: Args) -> Result<()> {
    let bundle = |problem: Problem| {
        let problem = scaffold::update_manifest(problem)?;
        let request = submission::request(&problem, max_bytes)?;
        match &output {
            Some(path) if path == Path::new("-") => submission::make(&problem, &request).map(print),
            Some(path) => submission::write_to(&problem, path.clone(), &request).map(report),
            None => submission::write(&problem, &request).map(report),
        }
    };
    let batch = selection.all_to_send()?;
    match output {
        Some(_) => bundle(batch.only()?),
        None => batch.run("bundle", "were not bundled", bundle, || ()),
    }
}

fn print(bundle: Bundle) {
    warn_of_hazards(&bundle);
    ui::print_bytes(bundle.source.as_bytes());
}

fn report(Submission { path, bundle }: Submission) {
    warn_of_hazards(&bundle);
    let (language, _) = submission::language(&bundle);
    println!("{}  {} bytes, {language}", ui::paint(ui::BOLD, shown(&path)), bundle.size());
}

fn warn_of_hazards(bundle: &Bundle) {
    for hazard in &bundle.hazards {
        ui::warning(&hazard.message);
        ui::help(&hazard.help);
    }
}
