//! Handing a submission over: to the clipboard, or to the cph-submit extension.

use std::time::Duration;

use cfkit_judge::{Error, Result, shown};
use cfkit_project::{Link, Page, Problem};

use crate::http::Server;
use crate::submission::{Submission, language, record};
use crate::ui::{self, paint, println};
use crate::{clipboard, cph};

const ANY_PROBLEM_SUBMIT_PAGE: &str = "https://codeforces.com/problemset/submit";

pub enum Destination {
    Clipboard,
    Cph { server: Server, link: Link, timeout: Duration },
}

impl Destination {
    pub fn cph(problem: &Problem, port: u16, timeout: Duration) -> Result<Self> {
        let link = problem.page.link().ok_or_else(|| no_page(problem, "since cph-submit needs it"))?.clone();
        let server = Server::bind(port, "stop what uses it, such as the CPH editor extension, or leave out --cph")?;
        Ok(Self::Cph { server, link, timeout })
    }

    pub fn hand_over(self, problem: &Problem, submission: &Submission) -> Result<()> {
        let bundle = &submission.bundle;
        if bundle.compacts_solution {
            ui::warning("your own code lost its comments and layout to fit the size limit, so it is hard to read");
        }
        match self {
            Self::Clipboard => copy(submission, &problem.page),
            Self::Cph { server, link, timeout } => {
                let (id, (language, language_id)) = (link.id(), language(bundle));
                println!("waiting on localhost:{} for cph-submit to take {id}", server.port);
                cph::serve_once(server, cph::job(&link, language_id, &bundle.source), timeout)?;
                println!(
                    "{} {id} as {language}; look for the verdict in your browser",
                    paint(ui::GOOD, "cph-submit took")
                );
            }
        }
        record::write(problem, submission).unwrap_or_else(|error| ui::warning(error.message));
        Ok(())
    }
}

pub fn no_page(problem: &Problem, end_of_help: &str) -> Error {
    let (name, manifest) = (problem.name(), shown(&problem.package.manifest.path()));
    let (message, keys) = match &problem.page {
        Page::InDoubt(link) => (
            format!("cfkit cannot tell which problem {name} is: its settings say {}, and its name does not", link.id()),
            if problem.package.targets.len() > 1 {
                problem.target.settings_keys().to_vec()
            } else {
                problem.settings_keys()
            },
        ),
        _ => (format!("{name} has no URL of a Codeforces problem"), problem.settings_keys()),
    };
    Error::setup(message, format!("set `url` under [{}] in {manifest}, {end_of_help}", keys.join(".")))
}

fn copy(submission: &Submission, page: &Page) {
    let file = shown(&submission.path);
    match clipboard::copy(&submission.bundle.source) {
        Ok(()) => println!("{} {file} to the clipboard", paint(ui::GOOD, "copied")),
        Err(why) => println!("{} {file} (no clipboard: {why})", paint(ui::WARN, "upload")),
    }
    match page {
        Page::Codeforces(link) => println!("  page:     {}\n  problem:  {}", link.submit_page(), link.id()),
        Page::OtherJudge(Some(url)) | Page::Unknown(Some(url)) => println!("  page:     {url}"),
        Page::Unknown(None) => println!("  page:     {ANY_PROBLEM_SUBMIT_PAGE}"),
        Page::InDoubt(_) | Page::OtherJudge(None) => {}
    }
    println!("  language: {}", language(&submission.bundle).0);
}
