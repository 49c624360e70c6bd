//! Compiling a one-file program that stands beside a solution, and only when something that it reads has changed.

use std::env;
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::{Error, manifest};

/// Builds a Rust file as a package of its own, with the problem's dependencies. Sharing the problem's target directory
/// and lock file saves compiling those again.
pub fn rust(source: &Path, problem: &Path, target_dir: &Path) -> Result<PathBuf, Error> {
    let name = unique_name(source);
    let (manifest, lock) = manifest::for_program(&name, source, problem)?;
    cached(source, target_dir, (&manifest, &lock), |folder| {
        let path = folder.join("Cargo.toml");
        fs::write(&path, &manifest).map_err(Error::io("write", &path))?;
        fs::write(folder.join("Cargo.lock"), &lock).map_err(Error::io("write in", folder))?;
        let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
        cargo.args(["build", "--quiet", "--color=never", "--message-format=json-render-diagnostics"]);
        cargo.arg("--manifest-path").arg(&path).arg("--target-dir").arg(target_dir).current_dir(problem);
        let messages = run(cargo, source)?;
        let executable = executable_in(&messages).ok_or_else(|| {
            Error::new(format!("Cargo built no program from {}", source.display()), "give the file a `main` function")
        })?;
        Ok((executable.with_extension("d"), executable))
    })
}

pub fn cpp(source: &Path, target_dir: &Path) -> Result<PathBuf, Error> {
    let compiler = env::var_os("CXX").unwrap_or("g++".into());
    cached(source, target_dir, &compiler, |folder| {
        let (list, executable) = (folder.join("program.d"), folder.join(format!("program{}", env::consts::EXE_SUFFIX)));
        let mut command = Command::new(&compiler);
        command.args(["-O2", "-std=c++20", "-MMD", "-MF"]).arg(&list).arg("-o").arg(&executable).arg(source);
        run(command, source)?;
        Ok((list, executable))
    })
}

/// Calls `build` unless the recipe and the files that it last read are unchanged. `build` returns a Makefile rule that
/// lists those files, and the executable.
fn cached(
    source: &Path,
    target_dir: &Path,
    recipe: impl Hash,
    build: impl FnOnce(&Path) -> Result<(PathBuf, PathBuf), Error>,
) -> Result<PathBuf, Error> {
    let folder = target_dir.join("cfkit/programs").join(unique_name(source));
    let lock = fs::create_dir_all(&folder).and_then(|()| File::create(folder.join("lock")));
    let _lock = lock.and_then(|file| file.lock().map(|()| file)).map_err(Error::io("write in", &folder))?;
    let fingerprint = |files: &[&str]| {
        let contents: Vec<_> = files.iter().map(|file| fs::read(file).ok()).collect();
        hash((&recipe, fs::read(source).ok(), contents)).to_string()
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
    let (rule, executable) = build(&folder)?;
    let files = prerequisites(&fs::read_to_string(rule).unwrap_or_default());
    let files: Vec<_> = files.iter().map(String::as_str).collect();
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
        let from_first_error = errors.find("\nerror").filter(|_| errors.starts_with("warning")).unwrap_or(0);
        let errors: Vec<_> = errors[from_first_error..].trim().lines().take(40).collect();
        let message = format!("{} does not compile:\n{}", source.display(), errors.join("\n"));
        return Err(Error::new(message, "mend the first error"));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// Finds the executable in Cargo's messages. A JSON string is a TOML string too, which saves a second parser.
fn executable_in(messages: &str) -> Option<PathBuf> {
    let rest = messages.rsplit_once(r#""executable":""#)?.1;
    let quoted = format!("\"{}\"", rest.split_once("\",\"")?.0);
    Some(toml::de::DeValue::parse(&quoted).ok()?.get_ref().as_str()?.into())
}

fn prerequisites(rule: &str) -> Vec<String> {
    let files = rule.split_once(": ").unwrap_or_default().1.replace("\\ ", "\0");
    files.split_ascii_whitespace().filter(|word| *word != "\\").map(|file| file.replace('\0', " ")).collect()
}

/// Programs with the same name would overwrite each other in the target directory.
fn unique_name(source: &Path) -> String {
    format!("program-{:016x}", hash(source))
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
