//! Stage 5: print the solution, then its local crates, then the registry's.
//!
//! Rendering decides nothing but layout. Every token that it prints can be traced to the source that it came from.

mod credit;
mod draft;
mod header;
mod room;
mod writer;

#[cfg(test)]
mod tests;

pub use draft::{Draft, Patch, Section};
pub use header::{header, is_unedited_bundle, with_checksum};
pub use room::too_large;

use crate::edition::Edition;
use crate::error::Result;
use crate::index::Index;
use crate::known::print_buffer;
use crate::known::proconio::FASTOUT_MACRO;
use crate::relocate::Plan;
use crate::resolve::{CrateId, SOLUTION};
use crate::syntax::item::inner_attributes;
use crate::syntax::{DocComments, TokenId, intern, lex};
use writer::Writer;

/// In edition 2021 such a file might compile, and do something else.
const NEEDS_2024: &str = "
// A library above needs edition 2024, and this line compiles in no other.
const _: bool = if let 0 = 0 && true { true } else { false };
";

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

/// The draft has no header yet.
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
    let mut sections: Vec<Section> =
        crates.map(|krate| section(index, plan, krate, style(krate))).collect::<Result<_>>()?;
    let mut trailer = if plan.uses_fastout { FASTOUT_MACRO.into() } else { String::new() };
    if let Some(parts) = plan.print_buffer {
        let start = first_item(index, &sections[0]);
        let text = format!("{}{}", print_buffer::COMMENT, compact(&parts.macros()));
        sections[0].patch([Patch { start, end: start, text }]);
        trailer += &compact(&parts.module());
    }
    let guard = if plan.edition > graph[SOLUTION].edition.max(Edition::E2021) { NEEDS_2024 } else { "" };
    let (edition, attributes) = (plan.edition, plan.attributes.clone());
    Ok(Draft { edition, header: String::new(), attributes, sections, trailer, guard })
}

/// Where the solution's inner attributes and the comments after them end. No item may stand before that.
fn first_item(index: &Index<'_>, solution: &Section) -> usize {
    let last_attribute = inner_attributes(index.crates()[&SOLUTION].files[0].inner()).last();
    let closes = |&(_, id): &(usize, TokenId)| last_attribute.is_some_and(|it| it[2].close().id == id);
    solution.origins[solution.origins.iter().position(closes).map_or(0, |at| at + 1)].0
}

/// The bundler's own code, with as few spaces as keep its tokens apart.
fn compact(code: &str) -> String {
    let tokens = lex(intern(code), TokenId::NOWHERE, DocComments::Layout).expect("the bundler's code is Rust");
    let plan = Plan::default();
    let mut writer = Writer::new(&plan, Style::Compact);
    writer.sequence(tokens.inner()).expect("only an edit can fail");
    writer.finish(SOLUTION).text + "\n"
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
