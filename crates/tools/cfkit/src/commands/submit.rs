//! `cfkit submit`: bundle a solution, test that very file, and copy it or serve it to the browser.

mod checks;
mod destination;
mod generated;

use std::time::Duration;

use cfkit_bundler::{HazardKind, SOURCE_LIMIT};
use cfkit_judge::{Error, Result, interrupted};
use cfkit_project::{Evidence, Page, Problem};

use self::checks::{Checks, Mode};
use self::destination::{Destination, no_page};
use crate::selection::Selection;
use crate::{cph, interrupt, samples, scaffold, submission, ui};

/// Bundle a solution, test that very file as the judge will, and copy it
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cfkit submit 1379F2           copy the file, and print the page to paste it into
  cfkit submit 1379F2 --force   copy it at once, and test it afterwards
  cfkit submit 1379F2 --cph     let the cph-submit browser extension submit it")]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    /// Hand the file over as soon as it compiles and fits. A check that fails is then only a warning
    #[arg(short, long)]
    force: bool,
    /// Give the file to the cph-submit extension, which submits it without asking
    #[arg(long)]
    cph: bool,
    /// The port on localhost that cph-submit polls
    #[arg(long, value_name = "P", default_value_t = cph::PORT, requires = "cph")]
    port: u16,
    /// How long to wait for cph-submit
    #[arg(long, value_name = "SECONDS", default_value_t = 15, requires = "cph")]
    timeout: u16,
}

pub fn run(args: Args) -> Result<()> {
    let problem = scaffold::update_manifest(args.selection.all_to_send()?.only()?)?;
    let evidence = Evidence::of(&problem)?;
    let destination = match args.cph {
        true => Destination::cph(&problem, args.port, Duration::from_secs(args.timeout.into()))?,
        false => Destination::Clipboard,
    };
    problem.unused().iter().for_each(ui::warning);
    if !args.force {
        refuse_at_once(&problem, &evidence)?;
    }
    let large_inputs = generated::start_large_inputs(&problem, &evidence);

    let mut request = submission::request(&problem, SOURCE_LIMIT)?;
    request.allow_hazards = args.force;
    let submission = submission::write(&problem, &request)?;
    // This would fail on the first test, whatever the user hopes.
    if let Some(hazard) = submission.bundle.hazards.iter().find(|it| it.kind == HazardKind::HoldsBackQueries) {
        return Err(Error::failed(&hazard.message, &hazard.help));
    }

    interrupt::catching(|| {
        let check = |mode| Checks::run(&problem, evidence, &submission.bundle, large_inputs, mode);
        if args.force {
            destination.hand_over(&problem, &submission)?;
            return check(Mode::Report);
        }
        check(if args.cph { Mode::StopUnlessRuledOut } else { Mode::Stop }).map_err(with_way_out)?;
        if interrupted() { Ok(()) } else { destination.hand_over(&problem, &submission) }
    })
}

/// What can be refused without a bundle.
fn refuse_at_once(problem: &Problem, evidence: &Evidence) -> Result<()> {
    if matches!(problem.page, Page::InDoubt(_)) {
        return Err(no_page(problem, "or pass --force to copy the file with no page"));
    }
    let name = problem.name();
    if let Some((helper, lack)) = problem.settings()?.missing_helper() {
        let help = format!("run `cfkit submit {name} --force`, or `cfkit add {helper} {name}`");
        return Err(Error::setup(format!("{name} {lack}, so it cannot be judged"), help));
    }
    samples::require_some(problem, evidence).map_err(with_way_out)
}

fn with_way_out(error: Error) -> Error {
    Error { help: ui::lines_of_help([error.help, "to submit it anyway, pass --force".to_owned()]), ..error }
}
