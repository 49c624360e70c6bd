//! `cfkit init`: a workspace of one's own.

use std::fs;
use std::path::PathBuf;

use crate::error::{Error, Result};
use crate::ui::{self, println};
use crate::{files, scaffold, tools};

/// Start a workspace of your own
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cfkit init ~/cf
  cfkit init .

The workspace gets its own copy of the testing libraries, in crates/tools. `cfkit upgrade` renews it.")]
pub struct Args {
    /// A folder that is new, or has no Cargo.toml yet
    dir: PathBuf,
}

pub fn run(Args { dir }: Args) -> Result<()> {
    let manifest = dir.join("Cargo.toml");
    if manifest.exists() {
        return Err(Error::setup(
            format!("{} already exists", ui::path(&manifest)),
            "cfkit works there as it is, so go on with `cfkit listen` or `cfkit new ID`; or name another folder",
        ));
    }
    let absolute = std::path::absolute(&dir).map_err(|cause| Error::io("find", &dir, cause))?;
    if absolute.to_string_lossy().contains('[') {
        let message = format!("Cargo would take the `[` in {} for the start of a pattern", absolute.display());
        return Err(Error::setup(message, "choose a path without square brackets"));
    }
    // A file that is already right was left by a run that stopped half way.
    let tools = dir.join(tools::FOLDER);
    for (name, text) in tools::sources() {
        let path = tools.join(name);
        if path.exists() && fs::read(&path).ok().as_deref() != Some(text.as_bytes()) {
            return Err(Error::setup(format!("{} is in the way", ui::path(&path)), "move it, or name another folder"));
        }
    }

    tools::install(&tools)?;
    let ignore = dir.join(".gitignore");
    if ignore.exists() {
        ui::note(format!("{} was kept; it should list /target/ and /submissions/", ui::path(&ignore)));
    } else {
        files::write_atomic(&ignore, "/target/\n/submissions/\n")?;
    }
    // This comes last, since it is what makes the folder a workspace.
    files::write_atomic(&manifest, scaffold::NEW_WORKSPACE)?;

    println!("{} a workspace in {}", ui::paint(ui::GOOD, "created"), ui::path(&dir));
    ui::help("in that folder, run `cfkit listen` or `cfkit new 4A`");
    Ok(())
}
