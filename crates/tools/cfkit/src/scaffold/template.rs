//! The files of a new crate: the built-in ones, and over them the user's own.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use cfkit_judge::{Error, Result, shown};
use cfkit_project::Workspace;

use crate::client;
use crate::statement::Statement;

pub const MAIN_FILE: &str = "src/main.rs";
const MAIN: &str = include_str!("../../templates/main.rs");
const STRESS: &str = include_str!("../../templates/stress.rs");
const TEST_OF_BINARY: &str = include_str!("../../templates/test_of_binary.rs");
/// For a workspace that does not have the library.
const SAMPLES_BY_COMMAND: &str = include_str!("../../templates/samples_by_command.rs");
/// What Cargo and Git leave in a template that is itself a crate.
const SKIPPED: [&str; 3] = ["target", "Cargo.lock", ".git"];

type Files = BTreeMap<PathBuf, Vec<u8>>;

/// Each file's path inside the crate, and its contents.
pub fn files(workspace: &Workspace, name: &str, statement: &Statement) -> Result<Files> {
    let mut files = Files::from([(MAIN_FILE.into(), built_in_main(statement).into_bytes())]);
    let (test_file, test) = match client::is_declared(workspace) {
        true => ("tests/stress.rs", STRESS.to_owned()),
        false => ("tests/samples.rs", test_of_binary(workspace, name)),
    };
    files.insert(test_file.into(), test.into_bytes());
    match &workspace.template {
        Some(folder) if folder.is_dir() => read_folder(folder, Path::new(""), &mut files)?,
        Some(file) if file.exists() => _ = files.insert(MAIN_FILE.into(), read(file)?),
        Some(missing) => {
            let help = format!("create it, or remove `template` from {}", shown(&workspace.manifest.path()));
            return Err(Error::setup(format!("the template {} does not exist", shown(missing)), help));
        }
        None => {}
    }
    for contents in files.values_mut() {
        if let Ok(text) = str::from_utf8(contents) {
            *contents = fill_in(text, name, statement).into_bytes();
        }
    }
    Ok(files)
}

/// The test of one binary in a package of several.
pub fn test_of_binary(workspace: &Workspace, binary: &str) -> String {
    let test = if client::is_declared(workspace) { TEST_OF_BINARY } else { SAMPLES_BY_COMMAND };
    test.replace("{{binary}}", binary)
}

fn built_in_main(statement: &Statement) -> String {
    let mut main = MAIN.to_owned();
    if let Some(file) = &statement.input_file {
        let open = format!(
            "let text = std::fs::read_to_string({file:?}).unwrap();\n    \
             let mut source = proconio::source::once::OnceSource::from(text.as_str());\n    \
             input! {{ from &mut source, "
        );
        main = main.replace("input! { ", &open);
    }
    if let Some(file) = &statement.output_file {
        let create = format!(
            "let mut out = std::io::BufWriter::new(std::fs::File::create({file:?}).unwrap());\n    \
             writeln!(out, \"{{n}}\").unwrap();"
        );
        main = main
            .replace("println!(\"{n}\");", &create)
            .replace("use itertools", "use std::io::Write;\n\nuse itertools");
    }
    main
}

/// Replaces the placeholders with text that can end neither a comment nor a double-quoted string.
fn fill_in(template: &str, name: &str, statement: &Statement) -> String {
    let defuse = |c| match c {
        '"' => '\'',
        '{' => '(',
        '}' => ')',
        '\\' | '/' | '*' | '`' | '$' => '_',
        _ => c,
    };
    let title: String = statement.title.as_deref().unwrap_or(name).chars().map(defuse).collect();
    let url = statement.url.as_deref().unwrap_or_default();
    template.replace("{{name}}", name).replace("{{title}}", &title).replace("{{url}}", url)
}

fn read_folder(folder: &Path, inside: &Path, files: &mut Files) -> Result<()> {
    let unreadable = |cause| Error::io("read", folder)(cause);
    for entry in fs::read_dir(folder).map_err(unreadable)? {
        let entry = entry.map_err(unreadable)?;
        let name = entry.file_name();
        if SKIPPED.iter().any(|skipped| name == *skipped) {
            continue;
        }
        if entry.file_type().map_err(unreadable)?.is_dir() {
            read_folder(&entry.path(), &inside.join(name), files)?;
        } else {
            files.insert(inside.join(name), read(&entry.path())?);
        }
    }
    Ok(())
}

fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).map_err(Error::io("read", path))
}
