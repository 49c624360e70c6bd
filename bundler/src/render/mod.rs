//! Stage 5: print the solution, then its local crates, then the registry's.

mod credit;
mod room;
mod writer;

pub use room::too_large;

use crate::error::Result;
use crate::program::Program;
use crate::relocate::Plan;
use crate::resolve::{CrateId, SOLUTION};
use crate::syntax::Id;
use writer::Writer;

/// Which code keeps its comments and layout.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Readable {
    LocalCrates,
    Solution,
    Nothing,
}

/// One crate's text.
#[derive(Clone)]
pub struct Section {
    pub krate: CrateId,
    pub text: String,
    /// Where each token starts in the text.
    pub origins: Vec<(usize, Id)>,
}

pub fn render(program: &mut Program<'_>, plan: &Plan, readable: Readable) -> Result<Vec<Section>> {
    let crates = &program.graph.crates;
    let live = program.crates.iter().filter(|(_, loaded)| program.nodes[loaded.root].live.is_some());
    let mut order: Vec<CrateId> = live.map(|(&krate, _)| krate).collect();
    order.sort_by_key(|&id| (id != SOLUTION, !crates[id].is_local(), &crates[id].name, &crates[id].package.version));
    let is_compact = |krate: CrateId| match readable {
        Readable::LocalCrates => !crates[krate].is_local(),
        Readable::Solution => krate != SOLUTION,
        Readable::Nothing => true,
    };
    order.into_iter().map(|krate| section(program, plan, krate, is_compact(krate))).collect()
}

pub fn section(program: &mut Program<'_>, plan: &Plan, krate: CrateId, is_compact: bool) -> Result<Section> {
    let module = (krate != SOLUTION).then(|| program.module_name(krate));
    let (described, loaded) = (&program.graph.crates[krate], &program.crates[&krate]);
    let file = &loaded.files[0];
    let mut writer = Writer::new(plan, &program.edits, is_compact);
    writer.text = match &module {
        None => {
            let language = format!("Rust {} ({})", crate::JUDGE_RUST, program.graph.edition());
            credit::comment(&format!("{}: submit as {language}. Bundled by cfkit.", described.target.name))
        }
        Some(name) if is_compact => format!("\n{}#[allow(warnings)]pub mod {name}{{", credit::credit(described)),
        Some(name) => format!("\n{}#[allow(warnings)]\npub mod {name} {{\n", credit::credit(described)),
    };
    writer.sequence(file.inner())?;
    if module.is_some() {
        let separator = if is_compact { "" } else { "\n" };
        loaded.exports.iter().for_each(|export| writer.text += &format!("{separator}{export}"));
        writer.token(file.close());
        writer.text.push('\n');
    } else {
        writer.text += if is_compact { "\n" } else { file.close().before };
    }
    Ok(Section { krate, text: writer.text, origins: writer.origins })
}

pub fn join(sections: &[Section]) -> String {
    sections.iter().map(|section| section.text.as_str()).collect()
}

/// The size as the judge may count it: a browser sends each line break as two bytes.
pub fn size(text: &str) -> usize {
    text.len() + text.matches('\n').count()
}

/// The section that holds a byte of the joined text, and the offset within it.
pub fn find(sections: &[Section], mut offset: usize) -> Option<(&Section, usize)> {
    for section in sections {
        if offset < section.text.len() {
            return Some((section, offset));
        }
        offset -= section.text.len();
    }
    None
}

impl Section {
    /// The token at or before `offset`.
    pub fn origin(&self, offset: usize) -> Option<Id> {
        let after = self.origins.partition_point(|&(start, _)| start <= offset);
        self.origins[..after].iter().rev().chain(&self.origins).map(|&(_, id)| id).find(|&id| id != 0)
    }

    /// Replaces byte ranges, which must be in order and apart.
    pub fn patch(&mut self, patches: &[(usize, usize, String)]) {
        let (mut text, mut done, mut moved) = (String::new(), 0, 0);
        for (start, end, new) in patches.iter().chain([&(self.text.len(), self.text.len(), String::new())]) {
            while let Some((offset, _)) = self.origins.get_mut(moved).filter(|(offset, _)| *offset < *end) {
                *offset = text.len() + (*offset).min(*start) - done;
                moved += 1;
            }
            text += &self.text[done..*start];
            text += new;
            done = *end;
        }
        self.text = text;
    }
}
