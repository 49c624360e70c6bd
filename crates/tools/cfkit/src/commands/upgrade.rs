//! `cfkit upgrade`: bring what `init` wrote up to date.

use toml_edit::Item;

use crate::error::{Error, Result};
use crate::tools::{self, Library};
use crate::ui::{self, paint, println};
use crate::workspace::Workspace;

/// Bring what `init` wrote up to date, after installing a newer cfkit
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cfkit upgrade   anywhere in the workspace

Problems, samples and your own libraries are not touched. If it is interrupted, run it again.")]
pub struct Args {}

pub fn run(Args {}: Args) -> Result<()> {
    let (workspace, _lock) = Workspace::find_and_lock()?;
    let ours = tools::our_version();
    match Library::of(&workspace) {
        Library::Copy(Some(theirs)) if theirs > ours => {
            let message = format!("this workspace is from cfkit {theirs}, and this is cfkit {ours}");
            return Err(Error::setup(message, "install the newer cfkit"));
        }
        Library::Copy(_) => {}
        Library::Missing | Library::Elsewhere => {
            let message =
                format!("`cfkit init` did not make {}, so there is nothing to upgrade", workspace.root.display());
            return Err(Error::setup(message, ""));
        }
    }

    let changes = tools::install(&workspace.root.join(tools::FOLDER))?;
    for (file, copy) in &changes.kept {
        ui::note(format!("you had changed {}; your version is now {}", ui::path(file), ui::path(copy)));
    }
    match changes.files + usize::from(leave_macros_unstripped(&workspace)?) {
        0 => println!("the workspace is up to date with cfkit {ours}"),
        count => println!("{} the workspace to cfkit {ours} ({count} files)", paint(ui::GOOD, "upgraded")),
    }
    Ok(())
}

/// Recent macOS cannot load a stripped procedural macro. Returns whether the manifest needed the setting.
fn leave_macros_unstripped(workspace: &Workspace) -> Result<bool> {
    let mut manifest = workspace.manifest.clone();
    let strips = manifest.get(&["profile", "dev", "strip"]).and_then(Item::as_bool) == Some(true);
    if !strips || manifest.get(&["profile", "dev", "build-override", "strip"]).is_some() {
        return Ok(false);
    }
    manifest.table(&["profile", "dev", "build-override"])?.insert("strip", "none".into());
    manifest.save()?;
    Ok(true)
}
