//! `cfkit submit`: bundle a solution, judge that very file, and copy it or serve it to the browser.

mod gate;
mod probe;

use std::time::Duration;

use cfkit_bundler::{Bundle, SOURCE_LIMIT};
use cfkit_judge::interrupted;

use crate::codeforces::{ANY_PROBLEM_SUBMIT_PAGE, Link, language};
use crate::error::{Error, Result};
use crate::http::Server;
use crate::problem::{Page, Problem, Selection};
use crate::submission::{self, Submission};
use crate::ui::{self, paint, println};
use crate::{clipboard, cph, interrupt};

/// Bundle a solution, judge that very file on the samples, and copy it
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cfkit submit 1379F2           copy the file, and print the page to paste it into
  cfkit submit 1379F2 --force   even if a sample fails, as when several answers are allowed
  cfkit submit 1379F2 --cph     let the cph-submit browser extension submit it")]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    /// Go on even if a sample fails, or there is nothing to judge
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
    let problem = args.selection.one()?;
    if problem.settings()?.interactive {
        problem.warn_of_fastout();
    }
    // What can be refused without a bundle is refused at once.
    let extension = args.cph.then(|| connect(&problem, args.port)).transpose()?;
    if !args.force {
        if matches!(problem.page, Page::InDoubt(_)) {
            return Err(no_page(&problem, "or pass --force to copy the file with no page"));
        }
        require_something_to_judge(&problem)?;
    }

    let submission = submission::write(&problem, SOURCE_LIMIT)?;
    interrupt::catching(|| {
        let builds = gate::compile(&problem, &submission.bundle)?;
        match gate::judge(&problem, &builds) {
            _ if interrupted() => return Ok(()),
            Ok(()) => {}
            Err(error) if args.force => ui::warning(format!("{}; going on because of --force", error.message)),
            Err(error) if error.help.is_empty() => {
                return Err(Error { help: "to submit it anyway, pass --force".to_owned(), ..error });
            }
            Err(error) => {
                return Err(Error { help: format!("{}; to submit it anyway, pass --force", error.help), ..error });
            }
        }
        if submission.bundle.compacts_solution() {
            ui::warning("your own code lost its comments and layout to fit the size limit, so it is hard to read");
        }
        match extension {
            Some((server, link)) => serve(&submission.bundle, server, link, Duration::from_secs(args.timeout.into()))?,
            None => copy(&submission, &problem.page),
        }
        Ok(())
    })
}

fn require_something_to_judge(problem: &Problem) -> Result<()> {
    let (settings, name) = (problem.settings()?, problem.arguments());
    let (lack, remedy) = if settings.lacks_interactor() {
        ("is interactive and has no interactor", format!("`cfkit add interactor {name}`"))
    } else if problem.samples()?.is_empty() {
        problem.warn_of_what_is_unused()?;
        ("has no samples", format!("add {} and 1.out", ui::path(&problem.samples_dir.join("1.in"))))
    } else {
        return Ok(());
    };
    Err(Error::setup(
        format!("{name} {lack}, so it cannot be judged"),
        format!("run `cfkit submit {name} --force`, or {remedy}"),
    ))
}

fn connect(problem: &Problem, port: u16) -> Result<(Server, &Link)> {
    let link = problem.page.link().ok_or_else(|| no_page(problem, "since cph-submit needs it"))?;
    Ok((Server::bind(port, "stop what uses it, such as the CPH editor extension, or leave out --cph")?, link))
}

fn no_page(problem: &Problem, end_of_help: &str) -> Error {
    let (name, manifest) = (problem.arguments(), ui::path(&problem.package.manifest.path()));
    let (message, keys) = match &problem.page {
        Page::InDoubt(link) => (
            format!("the package is set up for problem {}, and {name} may be another problem", link.id()),
            problem.program.settings_keys().to_vec(),
        ),
        _ => (format!("{name} has no URL of a Codeforces problem"), problem.settings_keys()),
    };
    Error::setup(message, format!("set `url` under [{}] in {manifest}, {end_of_help}", keys.join(".")))
}

fn copy(submission: &Submission, page: &Page) {
    let file = ui::path(&submission.path);
    match clipboard::copy(submission.bundle.source()) {
        Ok(()) => println!("{} {file} to the clipboard", paint(ui::GOOD, "copied")),
        Err(why) => println!("{} {file} (no clipboard: {why})", paint(ui::WARN, "upload")),
    }
    match page {
        Page::Codeforces(link) => println!("  page:     {}\n  problem:  {}", link.submit_page(), link.id()),
        Page::OtherJudge(Some(url)) | Page::Unknown(Some(url)) => println!("  page:     {url}"),
        Page::Unknown(None) => println!("  page:     {ANY_PROBLEM_SUBMIT_PAGE}"),
        Page::InDoubt(_) | Page::OtherJudge(None) => {}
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
