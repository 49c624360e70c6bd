//! `cfkit submit`: bundle a solution, judge that very file, and hand it over.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anstream::println;
use cfkit_bundler::{Bundle, SOURCE_LIMIT};
use cfkit_judge::{Sample, Settings, interrupted};
use tempfile::TempDir;

use super::bundle::{self, Submission};
use crate::codeforces::{ANY_PROBLEM_SUBMIT_PAGE, Link, language};
use crate::error::{Error, Kind, Result};
use crate::http::Server;
use crate::solution::{Choice, Extra, Solution, build};
use crate::ui::{self, Progress, paint};
use crate::verdicts::{judge_samples, prepare_judge};
use crate::workspace::Workspace;
use crate::{clipboard, cph, interrupt};

/// Bundle a solution, judge that very file on the samples, and copy it
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cfkit submit 1379F2           copy the file, and print the page to paste it into
  cfkit submit 1379F2 --force   even if a sample fails, as when any valid answer is accepted
  cfkit submit 1379F2 --cph     let the cph-submit browser extension submit it")]
pub struct Args {
    /// A package name or a Codeforces id [default: this folder's problem]
    problem: Option<String>,
    #[command(flatten)]
    choice: Choice,
    /// Hand the file over even if it fails a sample or cannot be judged
    #[arg(short, long)]
    force: bool,
    /// Serve the file once to the cph-submit extension, which submits it without asking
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
    let workspace = Workspace::find()?;
    let solution = Solution::one(&workspace.problem(args.problem.as_deref())?, &args.choice)?;
    let settings = Settings::load(&solution.package.dir)?;
    let link = match &settings.url {
        Some(url) => Link::from_url(url, None),
        None => Link::from_id(&solution.package.name),
    };
    // What can be refused without a bundle is refused at once.
    if !args.force {
        require_something_to_judge(&solution, &settings)?;
    }
    let extension = args.cph.then(|| connect(&solution, link.as_ref(), args.port)).transpose()?;

    let submission = bundle::write(&workspace, &solution, SOURCE_LIMIT)?;
    interrupt::catching(|| {
        let (_folder, executable) = compile(&workspace, &submission.bundle)?;
        match judge(&workspace, &solution, &executable) {
            _ if interrupted() => return Ok(()),
            Ok(()) => {}
            Err(error) if args.force => ui::warning(format!("{}; going on, as forced", error.message)),
            Err(error) => {
                let help = format!("{}, or pass --force to hand it over anyway", error.help);
                return Err(Error { help, ..error });
            }
        }
        match extension {
            Some((server, link)) => serve(&submission.bundle, server, link, Duration::from_secs(args.timeout.into()))?,
            None => copy(&submission, link.as_ref(), settings.url.as_deref()),
        }
        Ok(())
    })
}

fn require_something_to_judge(solution: &Solution, settings: &Settings) -> Result<()> {
    let (lack, remedy) = if settings.interactive && settings.interactor.is_none() {
        ("is interactive and has no interactor", "set `interactor` in its Cargo.toml".to_owned())
    } else if Sample::all(&solution.samples_dir())?.is_empty() {
        ("has no samples", format!("add {} and 1.out", ui::path(&solution.samples_dir().join("1.in"))))
    } else {
        return Ok(());
    };
    let name = solution.arguments();
    Err(Error::setup(
        format!("{name} {lack}, so it cannot be judged"),
        format!("run `cfkit submit {name} --force`, or {remedy}"),
    ))
}

fn connect<'a>(solution: &Solution, link: Option<&'a Link>, port: u16) -> Result<(Server, &'a Link)> {
    let link = link.ok_or_else(|| {
        Error::setup(
            format!("{} has no Codeforces problem's address, and cph-submit needs one", solution.package.name),
            "set `url` under [package.metadata.cfkit] in its Cargo.toml, or leave out --cph",
        )
    })?;
    Ok((Server::bind(port, "stop what has it, such as the CPH editor extension, or leave out --cph")?, link))
}

/// Builds the file as Codeforces does, in a folder that lasts as long as the first value.
fn compile(workspace: &Workspace, bundle: &Bundle) -> Result<(TempDir, PathBuf)> {
    let _progress = Progress::start("compiling the bundle with the judge's flags");
    let scratch = workspace.target_dir()?.join("cfkit").join("scratch");
    let folder = fs::create_dir_all(&scratch).and_then(|()| TempDir::new_in(&scratch));
    let folder = folder.map_err(|cause| Error::io("write in", &scratch, cause))?;
    let executable = folder.path().join(format!("submission{EXE_SUFFIX}"));
    bundle.compile(&executable).map_err(|error| Error::setup(&error, error.help()))?;
    Ok((folder, executable))
}

fn judge(workspace: &Workspace, solution: &Solution, executable: &Path) -> Result<()> {
    judge_samples(workspace, solution, executable).map_err(|error| match error.kind {
        Kind::Setup => error,
        Kind::Failed if crate_passes(workspace, solution).unwrap_or(false) => Error::failed(
            format!("{}: the crate passes its samples, and only the bundle fails", solution.arguments()),
            "look for code that depends on `debug_assert!`, `cfg(debug_assertions)` or `cfg(ONLINE_JUDGE)`",
        ),
        Kind::Failed => Error::failed(error.message, "mend the failure shown above"),
    })
}

/// What `cfkit test` would say, without its report.
fn crate_passes(workspace: &Workspace, solution: &Solution) -> Result<bool> {
    let built = build(workspace, solution, Extra::Nothing)?;
    let judge = prepare_judge(workspace, solution, &built.executable)?;
    let _progress = Progress::start("trying the crate itself");
    for sample in Sample::all(&solution.samples_dir())? {
        if judge.run(&sample.input, sample.expected.as_deref())?.verdict.is_failure() {
            return Ok(false);
        }
    }
    Ok(true)
}

fn copy(submission: &Submission, link: Option<&Link>, url: Option<&str>) {
    let file = ui::path(&submission.path);
    match clipboard::copy(submission.bundle.source()) {
        Ok(()) => println!("{} {file} to the clipboard", paint(ui::GOOD, "copied")),
        Err(why) => println!("{} {file} (no clipboard: {why})", paint(ui::WARN, "upload")),
    }
    match link {
        Some(link) => println!("  page:     {}\n  problem:  {}", link.submit_page(), link.id()),
        None => println!("  page:     {}", url.unwrap_or(ANY_PROBLEM_SUBMIT_PAGE)),
    }
    println!("  language: {}", language(submission.bundle.edition()).0);
}

fn serve(bundle: &Bundle, server: Server, link: &Link, timeout: Duration) -> Result<()> {
    let (id, (language, language_id)) = (link.id(), language(bundle.edition()));
    println!("waiting on localhost:{} for cph-submit to take {id}", server.port);
    cph::serve_once(server, cph::job(link, language_id, bundle.source()), timeout)?;
    println!("{} {id} as {language}; look for the verdict in your browser", paint(ui::GOOD, "cph-submit took"));
    Ok(())
}
