//! Says what takes the room in a bundle that is too large.

use super::{Section, join, size};
use crate::error::{Cause, Error};
use crate::program::Program;
use crate::resolve::SOLUTION;
use crate::syntax::{Id, Tokens};
use rustc_hash::FxHashMap;
use std::cmp::Reverse;

pub fn too_large(program: &Program<'_>, sections: &[Section], max_bytes: usize) -> Error {
    let mut blames: FxHashMap<Id, Id> = FxHashMap::default();
    for node in &program.nodes {
        if let Some(blame) = node.live.filter(|&blame| blame != 0) {
            node.tokens.walk(&mut |tokens| blames.extend(tokens.iter().map(|token| (token.id, blame))));
        }
    }
    let name = |section: &Section| match section.krate {
        SOLUTION => "the solution",
        krate => program.graph.crates[krate].package.name.as_str(),
    };
    let mut largest: Vec<&Section> = sections.iter().collect();
    largest.sort_by_key(|section| Reverse(section.text.len()));
    let width = sections.iter().map(|section| name(section).len()).max().unwrap_or(0);
    let (total, problem) = (size(&join(sections)), &program.graph.crates[SOLUTION].target.name);
    let mut message = format!("{problem} is {} bytes; the limit is {}", grouped(total), grouped(max_bytes));
    let mut overall: FxHashMap<Id, usize> = FxHashMap::default();
    for section in largest {
        let mut uses: FxHashMap<Id, usize> = FxHashMap::default();
        for pair in section.origins.windows(2).filter(|_| section.krate != SOLUTION) {
            if let Some(&blame) = blames.get(&pair[0].1) {
                *uses.entry(blame).or_default() += pair[1].0 - pair[0].0;
                *overall.entry(blame).or_default() += pair[1].0 - pair[0].0;
            }
        }
        let costs = top(uses, 4, |id, bytes| format!("{} {}", program.word(id), grouped(bytes))).join(", ");
        message += format!("\n  {:width$} {:>9}   {costs}", name(section), grouped(size(&section.text))).trim_end();
    }
    let places = top(overall, 2, |id, _| program.word_and_place(id));
    let help = match places.is_empty() || 2 * sections[0].text.len() > total {
        true => "shorten the solution; compute large tables when it starts".into(),
        false => format!("do without one of the costliest uses: {}", places.join(", ")),
    };
    Error::new(Cause::TooLarge, message, help)
}

fn top(uses: FxHashMap<Id, usize>, count: usize, describe: impl Fn(Id, usize) -> String) -> Vec<String> {
    let mut uses: Vec<(Id, usize)> = uses.into_iter().collect();
    uses.sort_unstable_by_key(|&(blame, bytes)| (Reverse(bytes), blame));
    uses.into_iter().take(count).map(|(blame, bytes)| describe(blame, bytes)).collect()
}

/// `65535` as `65,535`.
fn grouped(number: usize) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", grouped(number / 1000), number % 1000) }
}
