//! The programs around a solution: finding the one that a setting or a flag names, and compiling it.

mod compile;
mod manifest;

use std::path::{Path, PathBuf};

use cfkit_judge::{Checker, Error, Program, Result, Rules, shown};

use crate::{Problem, files};

/// On Windows, `python` may only open the Microsoft Store.
const PYTHONS: [&str; 2] = if cfg!(windows) { ["py", "python"] } else { ["python3", "python"] };
const BRUTE_FORCES: [&str; 3] = ["brute.rs", "brute.cpp", "brute.py"];
/// The endings of the files that cfkit compiles, or gives to an interpreter.
pub const SOURCE_ENDINGS: [&str; 4] = ["rs", "cpp", "cc", "py"];

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// What messages call it, such as "checker".
    Helper(&'static str),
    /// Someone else's solution, which is built as Codeforces builds it.
    Rival,
}

/// The problem's rules, with its helper programs ready to run.
pub fn rules(problem: &Problem) -> Result<Rules> {
    let (settings, name) = (problem.settings()?, problem.name());
    if let Some((helper, lack)) = settings.missing_helper() {
        return Err(Error::setup(
            format!("{name} {lack}, so it cannot be judged"),
            format!("write one with `cfkit add {helper} {name}`, or try it by hand with `cfkit run {name}`"),
        ));
    }
    let written = settings.rules.clone();
    let ready = |role: &'static str, text: String| find(problem, Role::Helper(role), &text, &[&problem.package.dir]);
    Ok(Rules {
        time_limit: written.time_limit,
        memory_limit_mb: written.memory_limit_mb,
        checker: match written.checker {
            Checker::Tokens => Checker::Tokens,
            Checker::YesNo => Checker::YesNo,
            Checker::Float(error) => Checker::Float(error),
            Checker::Program(text) => Checker::Program(ready("checker", text)?),
        },
        interactor: written.interactor.map(|text| ready("interactor", text)).transpose()?,
        relay: written.relay.map(|text| ready("relay", text)).transpose()?,
        input_file: written.input_file,
        output_file: written.output_file,
    })
}

/// The name of the brute force in the problem's folder, if it has one.
pub fn brute_force_name(problem: &Problem) -> Option<&'static str> {
    BRUTE_FORCES.into_iter().find(|name| problem.folder.join(name).is_file())
}

pub fn brute_force(problem: &Problem) -> Result<Option<Program>> {
    brute_force_name(problem)
        .map(|name| find(problem, Role::Helper("brute force"), name, &[&problem.folder]))
        .transpose()
}

/// Splits a command into words, as a shell would. On Windows a backslash is part of a path.
pub fn split_command(text: &str) -> Option<Vec<String>> {
    shlex::split(&if cfg!(windows) { text.replace('\\', "/") } else { text.to_owned() })
}

/// Makes sense of a file name or a command, which no shell sees. Files that it names are looked for in `folders`.
///
/// A Rust or C++ source is compiled, the former with the problem's dependencies, and Python gets its interpreter.
pub fn find(problem: &Problem, role: Role, text: &str, folders: &[&Path]) -> Result<Program> {
    let title = match role {
        Role::Helper(name) => format!("the {name} `{text}`"),
        Role::Rival => format!("the solution `{text}`"),
    };
    let locate = |word: &str| {
        let names = [word.to_owned(), format!("{word}{}", std::env::consts::EXE_SUFFIX)];
        let mut places = folders.iter().flat_map(|folder| names.iter().map(|name| (*folder, folder.join(name))));
        places.find(|(_, path)| path.is_file()).map(|(folder, path)| (folder, files::normalize(&path)))
    };
    let words = if locate(text).is_some() { Some(vec![text.to_owned()]) } else { split_command(text) };
    let Some([first, arguments @ ..]) = words.as_deref() else {
        return Err(Error::setup(format!("{title} is not a command"), "give a file or a command, and close any quote"));
    };
    let missing = |word: &str| {
        let places: Vec<_> = folders.iter().map(|folder| shown(folder)).collect();
        let others =
            if role == Role::Helper("checker") { r#", or use "tokens", "yes-no" or "float:1e-6""# } else { "" };
        let message = format!("{title}: there is no {word} in {}", places.join(" or "));
        Error::setup(message, format!("fix the name, or write that program{others}"))
    };

    let mut program = match locate(first) {
        Some((folder, path)) => Program { folder: folder.to_owned(), ..runnable(problem, role, path)? },
        None => {
            let installed = which::which(first).map_err(|_| missing(first))?;
            Program { folder: folders[0].to_owned(), ..Program::of_executable(&installed) }
        }
    };
    for (index, word) in arguments.iter().enumerate() {
        if let Some((folder, path)) = locate(word).filter(|_| word.contains(['.', '/'])) {
            program.folder = folder.to_owned();
            program.arguments.push(path.into());
            continue;
        }
        // An interpreter that cannot find its script exits with 1 or 2, which would pass for a rejection.
        let ending = ending_of(Path::new(word));
        if SOURCE_ENDINGS.contains(&ending) && !word.contains(char::is_whitespace) || index == 0 && ending == "sh" {
            return Err(missing(word));
        }
        if !word.starts_with('-') && ending.starts_with(char::is_alphabetic) {
            program.missing_files.push(word.clone());
        }
        program.arguments.push(word.into());
    }
    Ok(Program { title, ..program })
}

pub fn ending_of(path: &Path) -> &str {
    path.extension().and_then(|ending| ending.to_str()).unwrap_or_default()
}

fn runnable(problem: &Problem, role: Role, file: PathBuf) -> Result<Program> {
    Ok(match ending_of(&file) {
        "rs" => Program::of_executable(&compile::rust(problem, role, &file)?),
        "cpp" | "cc" => Program::of_executable(&compile::cpp(problem, &file)?),
        "py" => {
            let python = PYTHONS.into_iter().find_map(|name| which::which(name).ok());
            let python = python.ok_or_else(|| Error::setup(format!("{} needs Python", shown(&file)), "install it"))?;
            Program { arguments: vec![file.into()], ..Program::of_executable(&python) }
        }
        _ => Program::of_executable(&file),
    })
}
