//! Stage 5: print the solution, then its local crates, then the registry's.
//!
//! Rendering decides nothing but layout. Every token that it prints can be traced to the source that it came from.

mod credit;
mod draft;
mod room;
mod writer;

#[cfg(test)]
mod tests;

pub use draft::{Draft, Patch, Section};
pub use room::too_large;

use crate::error::Result;
use crate::index::Index;
use crate::judge::JUDGE_RUST;
use crate::known::proconio::FASTOUT_MACRO;
use crate::relocate::Plan;
use crate::resolve::{CrateId, SOLUTION};
use writer::Writer;

/// On the first line of every bundle, from the first release on.
const SIGNATURE: &str = "). Bundled by cfkit";

/// Which code keeps its comments and layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Readable {
    LocalCrates,
    Solution,
    Nothing,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    AsWritten,
    Compact,
}

/// Whether `text` starts with the header of a bundle, from this version or an earlier one.
#[doc(hidden)]
pub fn is_bundle(text: &str) -> bool {
    text.lines().next().is_some_and(|line| line.starts_with("// ") && line.contains(SIGNATURE))
}

pub fn render(index: &Index<'_>, plan: &Plan, readable: Readable) -> Result<Draft> {
    let graph = index.graph();
    let mut libraries: Vec<CrateId> = plan.modules.keys().copied().collect();
    libraries.sort_by_key(|&id| (!graph[id].is_local(), &graph[id].name, &graph[id].package.version));
    let style = |krate: CrateId| match readable {
        Readable::LocalCrates if graph[krate].is_local() => Style::AsWritten,
        Readable::Solution if krate == SOLUTION => Style::AsWritten,
        _ => Style::Compact,
    };
    let crates = std::iter::once(SOLUTION).chain(libraries);
    let (name, edition) = (&graph[SOLUTION].target.name, graph.edition());
    let version = env!("CARGO_PKG_VERSION");
    Ok(Draft {
        header: credit::comment(&format!("{name}: submit as Rust {JUDGE_RUST} ({edition}{SIGNATURE} {version}.")),
        attributes: plan.attributes.clone(),
        sections: crates.map(|krate| section(index, plan, krate, style(krate))).collect::<Result<_>>()?,
        trailer: if plan.uses_fastout { FASTOUT_MACRO } else { "" },
    })
}

pub fn section(index: &Index<'_>, plan: &Plan, krate: CrateId, style: Style) -> Result<Section> {
    let file = &index.crates()[&krate].files[0];
    let mut writer = Writer::new(plan, style);
    let Some(module) = plan.modules.get(&krate) else {
        writer.sequence(file.inner())?;
        writer.text(if style == Style::Compact { "\n" } else { file.close().before });
        return Ok(writer.finish(krate));
    };
    let (line_break, space) = if style == Style::Compact { ("", "") } else { ("\n", " ") };
    let credit = credit::credit(&index.graph()[krate]);
    writer.text(&format!("\n{credit}#[allow(warnings)]{line_break}pub mod {}{space}{{{line_break}", module.name));
    writer.sequence(file.inner())?;
    for export in &module.exports {
        writer.text(&format!("{line_break}{export}"));
    }
    writer.token(file.close());
    writer.text("\n");
    Ok(writer.finish(krate))
}
