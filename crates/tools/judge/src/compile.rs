//! Compiling a one-file program that stands beside a solution, and only when something that it reads has changed.

use std::env;
use std::fs::{self, File};
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::stale::{hash, sources_in, touch_replaced_sources};
use crate::{Error, manifest, stack, toolchain};

/// What a compiler made, and the files that it read.
struct Compiled {
    executable: PathBuf,
    sources: Vec<PathBuf>,
}

/// Builds a Rust file as a package of its own, with the problem's dependencies. Sharing the problem's target directory
/// and lock file saves compiling those again.
pub fn rust(source: &Path, problem: &Path, target_dir: &Path) -> Result<PathBuf, Error> {
    let name = unique_name(source);
    let (manifest, lock) = manifest::for_program(&name, source, problem)?;
    cached(source, target_dir, (&manifest, &lock), |folder| {
        let path = folder.join("Cargo.toml");
        fs::write(&path, &manifest).map_err(Error::io("write", &path))?;
        fs::write(folder.join("Cargo.lock"), &lock).map_err(Error::io("write in", folder))?;
        let build = || {
            let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
            cargo.args(["build", "--quiet", "--color=never", "--message-format=json-render-diagnostics"]);
            cargo.arg("--manifest-path").arg(&path).arg("--target-dir").arg(target_dir).current_dir(problem);
            let executable = executable_in(&run(cargo, source)?).ok_or_else(|| {
                Error::new(format!("Cargo built no program from {}", source.display()), "give it a `main` function")
            })?;
            let sources = sources_in(&executable.with_extension("d"), folder);
            let is_stale = touch_replaced_sources(&executable, &sources, target_dir)?;
            Ok((Compiled { executable, sources }, is_stale))
        };
        match build()? {
            (compiled, false) => Ok(compiled),
            (_, true) => Ok(build()?.0),
        }
    })
}

pub fn cpp(source: &Path, target_dir: &Path) -> Result<PathBuf, Error> {
    let compiler = env::var_os("CXX").unwrap_or("g++".into());
    cached(source, target_dir, &compiler, |folder| {
        let (list, executable) = (folder.join("program.d"), folder.join(format!("program{}", env::consts::EXE_SUFFIX)));
        let mut command = Command::new(&compiler);
        command.args(["-O2", "-std=c++20", "-MMD", "-MF"]).arg(&list).arg("-o").arg(&executable).arg(source);
        run(command, source)?;
        Ok(Compiled { executable, sources: sources_in(&list, Path::new("")) })
    })
}

/// Calls `build` unless the recipe and the files that it last read are unchanged. The result has the judge's stack.
fn cached(
    source: &Path,
    target_dir: &Path,
    recipe: impl Hash,
    build: impl FnOnce(&Path) -> Result<Compiled, Error>,
) -> Result<PathBuf, Error> {
    let folder = target_dir.join("cfkit/programs").join(unique_name(source));
    let lock = fs::create_dir_all(&folder).and_then(|()| File::create(folder.join("lock")));
    let _lock = lock.and_then(|file| file.lock().map(|()| file)).map_err(Error::io("write in", &folder))?;
    let fingerprint = |files: &[&str]| {
        let contents: Vec<_> = files.iter().map(|file| fs::read(file).ok()).collect();
        hash((&recipe, fs::read(source).ok(), contents))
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
    let executable = stack::enlarge(&executable, &folder)?;
    let files: Vec<_> = sources.iter().map(|source| source.to_str().unwrap_or_default()).collect();
    if files.iter().all(|file| Path::new(file).is_file()) {
        let new = format!("{}\n{}\n{}", fingerprint(&files), executable.display(), files.join("\n"));
        fs::write(&stamp, new).map_err(Error::io("write", &stamp))?;
    }
    Ok(executable)
}

fn run(mut compiler: Command, source: &Path) -> Result<String, Error> {
    let output = compiler.output().map_err(|cause| {
        let name = compiler.get_program().display();
        Error::new(format!("cannot run {name} to compile {}: {cause}", source.display()), format!("install {name}"))
    })?;
    if !output.status.success() {
        let errors = String::from_utf8_lossy(&output.stderr);
        let help = toolchain::remedy(&errors).unwrap_or_default();
        let from_first_error = errors.find("\nerror").filter(|_| errors.starts_with("warning")).unwrap_or(0);
        let errors: Vec<_> = errors[from_first_error..].trim().lines().take(40).collect();
        return Err(Error::new(format!("{} does not compile:\n{}", source.display(), errors.join("\n")), help));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// Finds the executable in Cargo's messages. A JSON string is a TOML string too, which saves a second parser.
fn executable_in(messages: &str) -> Option<PathBuf> {
    let rest = messages.rsplit_once(r#""executable":""#)?.1;
    let quoted = format!("\"{}\"", rest.split_once("\",\"")?.0);
    Some(toml::de::DeValue::parse(&quoted).ok()?.get_ref().as_str()?.into())
}

/// Programs with the same name would overwrite each other in the target directory.
fn unique_name(source: &Path) -> String {
    format!("program-{}", hash(source))
}
