//! `cfkit init`: a workspace of one's own.

use std::fs;
use std::path::{Path, PathBuf};

use anstream::println;

use crate::error::{Error, Result};
use crate::{files, scaffold, ui};

/// Start a workspace of your own
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cfkit init ~/cf
  cfkit init .

The workspace gets its own copy of the stress-testing library, in crates/tools.")]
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
    let tools = [("crates/tools/judge", cfkit_judge::SOURCES), ("crates/tools/stress", cfkit_stress::SOURCES)];
    let mut sources = Vec::new();
    for (folder, files) in tools {
        sources.extend(files.iter().map(|&(path, text)| (dir.join(folder).join(path), text)));
    }
    // A file that is already right was left by a run that stopped half way.
    let differs = |path: &Path, text: &str| path.exists() && fs::read(path).ok().as_deref() != Some(text.as_bytes());
    if let Some((path, _)) = sources.iter().find(|(path, text)| differs(path, text)) {
        return Err(Error::setup(format!("{} is in the way", ui::path(path)), "move it, or name another folder"));
    }

    sources.iter().try_for_each(|(path, text)| files::write_atomic(path, text))?;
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
