//! `cfkit init`: a workspace of one's own.

use std::path::PathBuf;

use cfkit_judge::{Error, Result, shown};
use cfkit_project::files;

use crate::ui::{self, println};
use crate::{client, compiler, scaffold};

/// Start a workspace of your own
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cfkit init ~/cf
  cfkit init .

The workspace gets a small library for `cargo test`, in crates/tools. `cfkit upgrade` renews it.")]
pub struct Args {
    /// A folder that is new, or has no Cargo.toml yet
    dir: PathBuf,
}

pub fn run(Args { dir }: Args) -> Result<()> {
    let manifest = dir.join("Cargo.toml");
    if manifest.exists() {
        return Err(Error::setup(
            format!("{} already exists", shown(&manifest)),
            "cfkit works there as it is, so go on with `cfkit paste`, `cfkit listen` or `cfkit new ID`; or name another folder",
        ));
    }
    let absolute = std::path::absolute(&dir).map_err(Error::io("find", &dir))?;
    if absolute.to_string_lossy().contains('[') {
        let message = format!("Cargo would take the `[` in {} for the start of a pattern", absolute.display());
        return Err(Error::setup(message, "choose a path without square brackets"));
    }
    // A file that is already right was left by a run that stopped half way.
    let folder = dir.join(client::FOLDER);
    for (name, text) in client::sources() {
        let path = folder.join(name);
        if path.exists() && !client::has_text(&path, &text) {
            return Err(Error::setup(format!("{} is in the way", shown(&path)), "move it, or name another folder"));
        }
    }

    client::write(&folder)?;
    let ignore = dir.join(".gitignore");
    if ignore.exists() {
        ui::note(format!("{} was kept; it should list /target/ and /submissions/", shown(&ignore)));
    } else {
        files::write(&ignore, "/target/\n/submissions/\n")?;
    }
    // This comes last, since it is what makes the folder a workspace.
    files::write(&manifest, scaffold::NEW_WORKSPACE)?;

    println!("{} a workspace in {}", ui::paint(ui::GOOD, "created"), shown(&dir));
    compiler::offer_to_install();
    ui::help("copy a problem's page in your browser, and run `cfkit paste` in that folder");
    Ok(())
}
