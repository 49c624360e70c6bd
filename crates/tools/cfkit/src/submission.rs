//! A problem's solution as the judge gets it: one file, built with the judge's flags.

mod file;
mod judges;
pub mod record;

use cfkit_bundler::{Bundle, JUDGE_RUST, Request};
use cfkit_judge::{Error, Result};
use cfkit_project::{Problem, TargetKind};

pub use self::file::{Submission, write, write_to};
pub use self::judges::{Judges, compiled};
use crate::compiler;
use crate::ui::{self, StatusLine};

// The bundler and the judge do not depend on each other, so each has the judge's stack size.
const _: () = assert!(cfkit_bundler::STACK_BYTES as u64 == cfkit_judge::STACK_BYTES);

pub fn request(problem: &Problem, max_bytes: usize) -> Result<Request> {
    let mut request = Request::new(&problem.package.name, problem.package.manifest.path(), &problem.target.name);
    request.is_example = problem.target.kind == TargetKind::Example;
    request.max_bytes = max_bytes;
    request.rustc = compiler::for_submissions(&problem.workspace)?;
    request.for_codeforces = problem.is_for_codeforces();
    let settings = problem.settings()?;
    request.default_features = settings.default_features;
    // Until a problem that runs twice has its relay, nothing says whether it asks queries.
    request.interactive = settings.interactive || settings.run_twice && settings.rules.relay.is_none();
    Ok(request)
}

/// Bundles the solution, and says what the user should know of the result.
pub fn make(problem: &Problem, request: &Request) -> Result<Bundle> {
    let status = StatusLine::start(format!("bundling {}", problem.target.name));
    let bundle = cfkit_bundler::bundle(request).map_err(of_bundler)?;
    drop(status);
    bundle.warnings.iter().for_each(ui::warning);
    compiler::tell_of_other_version(&problem.workspace, &bundle);
    Ok(bundle)
}

/// A bundle for running here. Its size does not matter, and nothing is said.
pub fn for_this_machine(problem: &Problem) -> Result<Bundle> {
    let _status = StatusLine::start(format!("bundling {}", problem.target.name));
    let mut request = request(problem, usize::MAX)?;
    request.allow_hazards = true;
    cfkit_bundler::bundle(&request).map_err(of_bundler)
}

/// The name and the id of the bundle's language in the submit form.
pub fn language(bundle: &Bundle) -> (String, u32) {
    let edition = bundle.edition();
    (format!("Rust {JUDGE_RUST} ({edition})"), if edition < 2024 { 75 } else { 98 })
}

fn of_bundler(error: cfkit_bundler::Error) -> Error {
    match error.is_setup() {
        true => Error::setup(&error, &error.help),
        false => Error::failed(&error, &error.help),
    }
}
