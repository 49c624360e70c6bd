//! `cfkit new`: problem crates from ids and URLs.

use cfkit_judge::{Error, Result};
use cfkit_project::{Link, Workspace};

use crate::editor;
use crate::scaffold::{self, Outcome};
use crate::statement::Statement;

/// Start problems from their ids or URLs
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cfkit new 1379F2
  cfkit new 2050A 2050B 2050C
  cfkit new https://codeforces.com/gym/101991/problem/E

Nothing is downloaded. Put samples in the crate's samples/ folder as 1.in and 1.out, or use `cfkit paste`.")]
pub struct Args {
    /// A Codeforces id, or the URL of a problem's page
    #[arg(value_name = "ID|URL", required = true)]
    problems: Vec<String>,
}

pub fn run(args: Args) -> Result<()> {
    let links = args.problems.iter().map(|problem| parse(problem.trim())).collect::<Result<Vec<_>>>()?;
    let all = links.iter().map(|link| scaffold::receive(&Statement::from_link(link))).collect::<Result<Vec<_>>>()?;
    let workspace = Workspace::find()?;
    if let Some(first) = all.iter().find(|received| received.outcome == Outcome::Created) {
        editor::open_and_wait(&workspace, &first.source);
    }
    Ok(())
}

fn parse(problem: &str) -> Result<Link> {
    Link::from_id(problem).or_else(|| Link::from_url(problem, None)).ok_or_else(|| {
        Error::setup(
            format!("{problem:?} is neither the id nor the URL of a Codeforces problem"),
            "give the contest and the index, as in `1379F2`; `cfkit listen` takes whole contests and other judges",
        )
    })
}
