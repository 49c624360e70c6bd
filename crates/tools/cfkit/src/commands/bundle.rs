//! `cfkit bundle`: write a solution and the parts of its libraries that it uses as one file.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anstream::println;
use cfkit_bundler::{Bundle, Request, SOURCE_LIMIT, Target};

use crate::batch::Batch;
use crate::error::{Error, Result};
use crate::solution::{Choice, Solution};
use crate::workspace::{Workspace, rank};
use crate::{codeforces, compiler, files, ui};

/// Write a solution and its libraries as one file that Codeforces can compile
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A package name or a Codeforces id [default: this folder's problem, or at the root every problem]
    problem: Option<String>,
    #[command(flatten)]
    choice: Choice,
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

/// A bundle that has been written.
pub struct Submission {
    pub path: PathBuf,
    pub bundle: Bundle,
}

pub fn run(args: Args) -> Result<()> {
    let workspace = Workspace::find()?;
    let one = |solution: &Solution| match &args.output {
        Some(path) if path == Path::new("-") => {
            let bundle = make(&workspace, solution, args.max_bytes)?;
            let written = io::stdout().write_all(bundle.source().as_bytes());
            written.or_else(|cause| match cause.kind() {
                io::ErrorKind::BrokenPipe => Ok(()),
                _ => Err(Error::io("write", Path::new("stdout"), cause)),
            })
        }
        Some(path) => write_to(&workspace, solution, path.clone(), args.max_bytes).map(|done| report(&done)),
        None => write(&workspace, solution, args.max_bytes).map(|done| report(&done)),
    };
    if args.output.is_some() {
        return one(&Solution::one(&workspace.problem(args.problem.as_deref())?, &args.choice)?);
    }
    let problem = args.problem.as_deref();
    let packages = workspace.problems(problem).inspect_err(|_| retire(&workspace, problem))?;
    Batch::new(packages, &args.choice).run("bundle", "were not bundled", |solution| one(&solution), || ())
}

fn report(Submission { path, bundle }: &Submission) {
    let (language, _) = codeforces::language(bundle.edition());
    println!("{}  {} bytes, {language}", ui::paint(ui::BOLD, ui::path(path)), bundle.size());
}

/// Bundles a solution into `submissions/`. If that fails, no older submission is left in its place.
pub fn write(workspace: &Workspace, solution: &Solution, max_bytes: usize) -> Result<Submission> {
    let (folder, package, name) = (workspace.root.join("submissions"), &solution.package.name, &solution.name);
    // Packages that each hold a contest all have a binary called `a`.
    let is_own_name = name == package || name.strip_prefix(package).is_some_and(|rest| rest.starts_with(['-', '_']));
    let is_only =
        || Solution::all(&solution.package, &Choice::default()).is_ok_and(|all| all.len() == 1 && all[0].name == *name);
    let stem = match (is_own_name, solution.kind) {
        (true, "bin") => name.clone(),
        (_, "bin") if !solution.package.dir.join("src/bin").exists() && is_only() => package.clone(),
        _ => format!("{package}-{name}"),
    };
    let path = folder.join(format!("{stem}.rs"));
    if path.is_file() && !is_bundle(&path) {
        let aside = (1..).map(|number| path.with_extension(format!("rs.old{number}"))).find(|it| !it.exists());
        fs::rename(&path, aside.unwrap_or_default()).map_err(|cause| Error::io("move", &path, cause))?;
    }
    let is_new = !folder.exists();
    let submission = write_to(workspace, solution, path, max_bytes)?;
    if is_new && !files::read(&workspace.root.join(".gitignore")).is_ok_and(|text| text.contains("submissions")) {
        files::write_atomic(&folder.join(".gitignore"), "*\n")?;
    }
    Ok(submission)
}

/// Removes the submission of a problem that cannot even be found, as when its manifest is broken. Its package's name is
/// then unknown, so this goes by what was typed, or by the folder; at the root, it takes them all.
fn retire(workspace: &Workspace, problem: Option<&str>) {
    let folder = Some(&workspace.nearest).filter(|dir| **dir != workspace.root);
    let name = problem.or_else(|| folder?.file_name()?.to_str());
    for path in fs::read_dir(workspace.root.join("submissions")).into_iter().flatten().flatten().map(|it| it.path()) {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        if name.is_none_or(|name| rank(name, &stem).is_some()) && is_bundle(&path) {
            // The error that led here is the one to report.
            _ = fs::remove_file(path);
        }
    }
}

fn write_to(workspace: &Workspace, solution: &Solution, path: PathBuf, max_bytes: usize) -> Result<Submission> {
    if is_bundle(&path) && !is_in_a_crate(&path) {
        fs::remove_file(&path).map_err(|cause| Error::io("replace", &path, cause))?;
    }
    let bundle = make(workspace, solution, max_bytes)?;
    if path.is_file() && (bundle.is_made_from(&path) || is_in_a_crate(&path) && !is_bundle(&path)) {
        let message = format!("{} is one of your own files, and the bundle would replace it", ui::path(&path));
        return Err(Error::setup(message, "give -o another file, or leave it out"));
    }
    files::write_atomic(&path, bundle.source())?;
    Ok(Submission { path, bundle })
}

fn is_bundle(path: &Path) -> bool {
    let has_header = |text: String| text.lines().next().is_some_and(|line| line.ends_with("Bundled by cfkit."));
    path.is_file() && fs::read_to_string(path).is_ok_and(has_header)
}

/// Whether the path is a package's manifest, or in its code or samples.
fn is_in_a_crate(path: &Path) -> bool {
    const OWN: [&str; 7] = ["Cargo.toml", "Cargo.lock", "build.rs", "src", "examples", "tests", "samples"];
    let is_own =
        |part: &Path| OWN.iter().any(|name| part.ends_with(name)) && part.with_file_name("Cargo.toml").is_file();
    let within_package = |part: &&Path| !part.join("Cargo.toml").is_file();
    path.canonicalize().is_ok_and(|path| path.ancestors().take_while(within_package).any(is_own))
}

fn make(workspace: &Workspace, solution: &Solution, max_bytes: usize) -> Result<Bundle> {
    let mut request = Request::new(&solution.package.name, solution.package.manifest_path());
    let target = if solution.kind == "example" { Target::Example } else { Target::Bin };
    let judges = compiler::of_judge(workspace)?;
    (request.target, request.max_bytes) = (target(solution.name.clone()), max_bytes);
    request.rustc = judges.clone().unwrap_or(request.rustc);
    let progress = ui::Progress::start(format!("bundling {}", solution.name));
    let (bundle, other_version) = std::thread::scope(|threads| {
        let version = threads.spawn(|| judges.is_none().then(|| compiler::other_local_version(workspace)).flatten());
        (cfkit_bundler::bundle(&request), version.join().ok().flatten())
    });
    drop(progress);
    let bundle = bundle.map_err(|error| match error.is_setup() {
        true => Error::setup(&error, error.help()),
        false => Error::failed(&error, error.help()),
    })?;
    other_version.inspect(|version| compiler::recommend(version));
    Ok(bundle)
}
