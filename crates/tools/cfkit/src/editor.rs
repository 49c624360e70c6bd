//! Opening a new file with the workspace's `editor` setting. A failure is only a warning, since the file is there.

use std::io::{self, IsTerminal};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread;

use cfkit_judge::{Error, Result, shown};
use cfkit_project::Workspace;
use cfkit_project::programs::split_command;

use crate::ui;

/// For a command that has nothing more to do. On a terminal the editor gets it, as Vim needs.
pub fn open_and_wait(workspace: &Workspace, file: &Path) {
    if !io::stdin().is_terminal() {
        return open_beside(workspace, file);
    }
    if let Some(mut editor) = start(workspace, file, Stdio::inherit) {
        let _ = editor.wait();
    }
}

/// For a command that goes on using the terminal.
pub fn open_beside(workspace: &Workspace, file: &Path) {
    if let Some(mut editor) = start(workspace, file, Stdio::null) {
        thread::spawn(move || editor.wait());
    }
}

fn start(workspace: &Workspace, file: &Path, stream: fn() -> Stdio) -> Option<Child> {
    let started = command(workspace).and_then(|command| {
        let Some(mut command) = command else { return Ok(None) };
        command.arg(file).stdin(stream()).stdout(stream()).stderr(stream());
        command.spawn().map(Some).map_err(Error::io("run", Path::new(command.get_program())))
    });
    started.unwrap_or_else(|error| {
        ui::warning(format!("the `editor` in {}: {}", shown(&workspace.manifest.path()), error.message));
        None
    })
}

fn command(workspace: &Workspace) -> Result<Option<Command>> {
    let Some(setting) = workspace.manifest.setting("editor")?.filter(|text| !text.trim().is_empty()) else {
        return Ok(None);
    };
    // On Windows this also finds `code.cmd` for `code`.
    let find = |program: &str| which::which_in(program, std::env::var_os("PATH"), &workspace.root);
    if let Ok(program) = find(setting) {
        return Ok(Some(Command::new(program)));
    }
    let words = split_command(setting);
    let Some([program, arguments @ ..]) = words.as_deref() else {
        return Err(Error::setup(format!("`{setting}` has an open quote"), ""));
    };
    let mut command = Command::new(find(program).map_err(|_| Error::setup(format!("cannot find `{program}`"), ""))?);
    command.args(arguments);
    Ok(Some(command))
}
