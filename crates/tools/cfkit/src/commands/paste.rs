//! `cfkit paste`: problems with their specs, from a page that was copied or saved.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use cfkit_infer::{Judging, MAX_PAGE_BYTES};
use cfkit_judge::{Decoder, Error, Result, shown};
use cfkit_project::{Evidence, Link, Problem, SpecFile, Workspace, files};

use crate::scaffold::{self, Outcome};
use crate::selection::Selection;
use crate::statement::{Sample, Statement, clean_title};
use crate::ui::{self, paint, println};
use crate::{clipboard, editor};

/// Take a problem or a contest from the page that you have copied, with the limits of its input
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cfkit paste                  after Ctrl-A and Ctrl-C on a problem's page, or on \"Complete problemset\"
  cfkit paste page.html        a page that you have saved
  cfkit paste --contest 1379   if the page does not name its contest

For a problem that exists, it adds what is missing, and changes nothing that you wrote.")]
pub struct Args {
    /// A saved page [default: the clipboard]
    file: Option<PathBuf>,
    /// The contest's number, as in its address
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    contest: Option<u32>,
}

pub fn run(Args { file, contest }: Args) -> Result<()> {
    let workspace = Workspace::find()?;
    let (name, bytes) = match &file {
        Some(path) => (shown(path), read_saved_page(path)?),
        None => ("the clipboard".to_owned(), read_clipboard()?),
    };
    let html = String::from_utf8_lossy(&Decoder::default().decode(&bytes)).into_owned();
    let pages = cfkit_infer::read_page(&html).map_err(|why| Error::setup(format!("{name}: {why}"), why.help()))?;
    let links = pages.iter().map(|page| link_of(page, contest)).collect::<Result<Vec<_>>>()?;

    let mut first_created = None;
    for (page, link) in pages.iter().zip(&links) {
        let received = scaffold::receive(&statement_of(page, link))?;
        let problem = Selection::of_path(&received.source).one()?;
        add_spec(&problem, page)?;
        if page.judging.several_answers
            && !page.judging.interactive
            && problem.settings()?.rules.checker_program().is_none()
        {
            ui::note(format!("several answers are allowed; to test, run `cfkit add checker {}`", problem.name()));
        }
        if received.outcome == Outcome::Created {
            first_created.get_or_insert(received.source);
        }
    }
    first_created.inspect(|source| editor::open_and_wait(&workspace, source));
    Ok(())
}

/// It stops past the limit, which is enough for the page to be refused.
fn read_saved_page(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(2 * MAX_PAGE_BYTES as u64 + 4).read_to_end(&mut bytes));
    read.map(|_| bytes).map_err(Error::io("read", path))
}

fn read_clipboard() -> Result<Vec<u8>> {
    let help = "press Ctrl-A and Ctrl-C on the problem's page; or save the page, and run `cfkit paste FILE`";
    clipboard::html().map_err(|why| Error::setup(format!("cannot take a web page from the clipboard: {why}"), help))
}

fn link_of(page: &cfkit_infer::Statement, contest: Option<u32>) -> Result<Link> {
    let on_page = page.url.as_deref().and_then(|url| Link::from_url(url, None));
    let by_flag = contest.and_then(|contest| Link::from_id(&format!("{contest}-{}", page.index)));
    match (on_page, by_flag) {
        (Some(on_page), Some(by_flag)) if on_page.id() != by_flag.id() => Err(Error::setup(
            format!("the page is of problem {}, and not {}", on_page.id(), by_flag.id()),
            "leave out --contest",
        )),
        (Some(link), _) | (None, Some(link)) => Ok(link),
        (None, None) if contest.is_some() => Err(Error::setup(
            format!("the page does not give the letter of the problem \"{}\"", clean_title(&page.title)),
            "copy the whole page, with Ctrl-A",
        )),
        (None, None) => Err(Error::setup(
            "the page does not name its contest",
            "give the number from its address, as in `cfkit paste --contest 1379`",
        )),
    }
}

fn statement_of(page: &cfkit_infer::Statement, link: &Link) -> Statement {
    let Judging { any_case, tolerance, interactive, run_twice, .. } = page.judging;
    let sample = |(input, output): &(String, String)| Sample { input: input.clone(), output: output.clone() };
    let mut statement = Statement {
        title: Some(clean_title(&format!("{}. {}", link.index(), page.title))),
        interactive,
        run_twice,
        samples: page.samples.iter().map(sample).collect(),
        ..Statement::from_link(link)
    };
    statement.set_limits(page.time_limit_ms.map(|ms| ms as f64), page.memory_limit_mb.map(|mb| mb as f64));
    statement.set_files(page.input_file.as_deref(), page.output_file.as_deref());
    match tolerance {
        _ if interactive => {}
        Some(error) => statement.checker = Some(format!("float:{error:e}")),
        None if any_case => statement.checker = Some("yes-no".to_owned()),
        None if !page.is_english => statement.guess_checker(),
        None => statement.hint_at_tolerance(),
    }
    statement
}

/// Only a guess that nobody has edited is replaced.
fn add_spec(problem: &Problem, page: &cfkit_infer::Statement) -> Result<()> {
    let (evidence, path, name) = (Evidence::of(problem)?, SpecFile::path(problem), problem.name());
    if path.exists() && !SpecFile::read(&path).is_ok_and(|file| file.is_guess) || page.judging.interactive {
        return Ok(());
    }
    let file = page.spec.clone().and_then(|text| SpecFile::parse(text, shown(&path)).ok());
    let rejected =
        file.as_ref().and_then(|file| evidence.given().find(|sample| file.spec.check(&sample.input).is_err()));
    let why_none = match (&file, rejected) {
        (Some(file), None) => return write_spec(&path, file),
        (_, Some(sample)) => format!("{} is outside the statement's limits", shown(&sample.path)),
        _ if !page.is_english => "the statement is not in English".to_owned(),
        _ => "cfkit did not understand the statement".to_owned(),
    };
    ui::note(format!("{name} has no spec, as {why_none}; `cfkit spec {name}` guesses one for you to edit"));
    Ok(())
}

fn write_spec(path: &Path, file: &SpecFile) -> Result<()> {
    files::write(path, &file.text)?;
    println!("  {} {}", paint(ui::GOOD, "wrote"), file.name);
    file.lines().for_each(|line| println!("    {line}"));
    if file.why_unconfirmed().is_some() {
        ui::help("put what each `// check:` line says into the spec if you can, and then delete that line");
    }
    Ok(())
}
