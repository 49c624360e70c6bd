//! Compiling a one-file program that stands beside a solution, and only when something that it reads has changed.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use cargo_metadata::Message;
use cfkit_judge::{Error, Result, remedy, shown, with_judges_stack};

use super::{Role, manifest, split_command};
use crate::Problem;
use crate::build::cargo;
use crate::build::stale::{sources_in, touch_replaced_sources};
use crate::files::{self, digest};

/// Codeforces offers several, and a source does not say which it is for. The first one's errors are shown.
const CPP_STANDARDS: [&str; 3] = ["-std=c++20", "-std=c++23", "-std=c++14"];

/// What a compiler made, and the files that it read.
struct Compiled {
    executable: PathBuf,
    sources: Vec<PathBuf>,
}

/// Builds a Rust file as a package of its own, with the problem's dependencies. Sharing the problem's target directory
/// and lock file saves compiling those again.
pub fn rust(problem: &Problem, role: Role, source: &Path) -> Result<PathBuf> {
    let manifests = manifest::for_program(problem, role, &unique_name(source), source)?;
    let lock = fs::read(problem.workspace.root.join("Cargo.lock")).unwrap_or_default();
    let has_dependencies = manifests[0].contains_key("dependencies");
    let recipe = format!("{}{}", manifests[0], if has_dependencies { digest(&lock) } else { String::new() });
    cached(problem, source, &recipe, |folder| {
        first_that_works(&manifests, |manifest| {
            files::write(&folder.join("Cargo.toml"), manifest.to_string())?;
            files::write(&folder.join("Cargo.lock"), if has_dependencies { &lock[..] } else { &[] })?;
            let compiled = build_package(problem, role, source, folder)?;
            match touch_replaced_sources(&compiled.executable, &compiled.sources, &problem.workspace)? {
                true => build_package(problem, role, source, folder),
                false => Ok(compiled),
            }
        })
    })
}

pub fn cpp(problem: &Problem, source: &Path) -> Result<PathBuf> {
    let words = |variable: &str| env::var(variable).ok().and_then(|text| split_command(&text)).unwrap_or_default();
    let (mut compiler, mut flags) = (words("CXX"), words("CXXFLAGS"));
    flags.extend(compiler.drain(compiler.len().min(1)..));
    let compiler = compiler.pop().unwrap_or("g++".to_owned());
    cached(problem, source, &format!("{compiler} -DONLINE_JUDGE {flags:?}"), |folder| {
        let (list, executable) = (folder.join("program.d"), folder.join(format!("program{}", env::consts::EXE_SUFFIX)));
        first_that_works(&CPP_STANDARDS, |standard| {
            let mut command = Command::new(&compiler);
            command.args(["-O2", "-DONLINE_JUDGE", standard]).args(&flags).args(["-MMD", "-MF"]).arg(&list);
            run(command.arg("-o").arg(&executable).arg(source), source)
        })?;
        Ok(Compiled { executable, sources: sources_in(&list, Path::new("")) })
    })
}

fn build_package(problem: &Problem, role: Role, source: &Path, folder: &Path) -> Result<Compiled> {
    let mut command = cargo::command("rustc", &problem.workspace, &folder.join("Cargo.toml"));
    command.args(["--color=never", "--message-format=json-render-diagnostics"]);
    if role == Role::Rival {
        command.args(["--", "--cfg=ONLINE_JUDGE"]);
    }
    let messages = run(&mut command, source)?;
    let executables = Message::parse_stream(&messages[..]).flatten().filter_map(|message| match message {
        Message::CompilerArtifact(artifact) => artifact.executable,
        _ => None,
    });
    let no_program = || Error::setup(format!("Cargo built no program from {}", shown(source)), "give it a `main`");
    let executable: PathBuf = executables.last().ok_or_else(no_program)?.into();
    Ok(Compiled { sources: sources_in(&executable.with_extension("d"), &problem.workspace.root), executable })
}

fn first_that_works<V, T>(variants: &[V], attempt: impl Fn(&V) -> Result<T>) -> Result<T> {
    attempt(&variants[0]).or_else(|error| variants[1..].iter().find_map(|other| attempt(other).ok()).ok_or(error))
}

/// Calls `build` unless the recipe and the files that it last read are unchanged. The result has the judge's stack.
fn cached(
    problem: &Problem,
    source: &Path,
    recipe: &str,
    build: impl FnOnce(&Path) -> Result<Compiled>,
) -> Result<PathBuf> {
    let folder = problem.workspace.cache_dir().join("programs").join(unique_name(source));
    let _lock = files::lock(&folder.join("lock"))?;
    let fingerprint = |files: &[&str]| {
        let read =
            files.iter().map(Path::new).chain([source]).map(|file| fs::read(file).map(digest).unwrap_or_default());
        digest(read.collect::<String>() + recipe)
    };

    // The stamp's lines are the fingerprint, the executable, and the files read.
    let stamp = folder.join("stamp");
    let old = fs::read_to_string(&stamp).unwrap_or_default();
    if let [known, executable, files @ ..] = &old.lines().collect::<Vec<_>>()[..]
        && *known == fingerprint(files)
        && Path::new(executable).is_file()
    {
        return Ok(executable.into());
    }
    let Compiled { executable, sources } = build(&folder)?;
    let executable = with_judges_stack(&executable, &folder)?;
    let read: Vec<_> = sources.iter().map(|source| source.to_str().unwrap_or_default()).collect();
    if read.iter().all(|file| Path::new(file).is_file()) {
        files::write(&stamp, format!("{}\n{}\n{}", fingerprint(&read), executable.display(), read.join("\n")))?;
    }
    Ok(executable)
}

/// Returns what the compiler wrote to its standard output.
fn run(compiler: &mut Command, source: &Path) -> Result<Vec<u8>> {
    let output = compiler.output().map_err(|cause| {
        let name = compiler.get_program().display();
        Error::setup(format!("cannot run {name} to compile {}: {cause}", shown(source)), format!("install {name}"))
    })?;
    if !output.status.success() {
        let errors = String::from_utf8_lossy(&output.stderr);
        let help = remedy(&errors).unwrap_or_default();
        let from_first_error = errors.find("\nerror").filter(|_| errors.starts_with("warning")).unwrap_or(0);
        let errors: Vec<_> = errors[from_first_error..].trim().lines().take(40).collect();
        return Err(Error::setup(format!("{} does not compile:\n{}", shown(source), errors.join("\n")), help));
    }
    Ok(output.stdout)
}

/// Programs with the same name would overwrite each other in the target directory.
fn unique_name(source: &Path) -> String {
    format!("program-{}", digest(source.as_os_str().as_encoded_bytes()))
}
