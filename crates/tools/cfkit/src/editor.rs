//! Opening a new file with the workspace's `editor` setting. A failure is only a warning, since the file is there.

use std::io::{self, IsTerminal};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread;

use cfkit_judge::shown;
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
    let setting = workspace.manifest.setting("editor").inspect_err(|error| ui::warning(&error.message)).ok()?;
    let setting = setting.filter(|text| !text.trim().is_empty())?;
    // On Windows this also finds `code.cmd` for `code`.
    let find = |program: &str| which::which_in(program, std::env::var_os("PATH"), &workspace.root);
    let words = if find(setting).is_ok() { Some(vec![setting.to_owned()]) } else { split_command(setting) };
    let start = || {
        let Some([program, arguments @ ..]) = words.as_deref() else { return Err("it has an open quote".to_owned()) };
        let mut command = Command::new(find(program).map_err(|_| format!("cannot find `{program}`"))?);
        command.args(arguments).arg(file).stdin(stream()).stdout(stream()).stderr(stream());
        command.spawn().map_err(|cause| format!("cannot run `{program}`: {cause}"))
    };
    start().inspect_err(|why| ui::warning(format!("the `editor` in {}: {why}", shown(&workspace.manifest.path())))).ok()
}
