//! Says what takes the room in a bundle that is too large.

use super::{Draft, Section};
use crate::error::{Cause, Error};
use crate::index::Index;
use crate::judge;
use crate::prune::Reachable;
use crate::resolve::SOLUTION;
use crate::syntax::{TokenId, Tokens};
use rustc_hash::FxHashMap;
use std::cmp::Reverse;

pub fn too_large(index: &Index<'_>, reachable: &Reachable, draft: &Draft, max_bytes: usize) -> Error {
    let (graph, sources) = (index.graph(), index.sources());
    let blames = blames(index, reachable);
    let name =
        |section: &Section| if section.krate == SOLUTION { "the solution" } else { &graph[section.krate].package.name };
    let total = draft.size();
    let mut message =
        format!("{} is {} bytes; the limit is {}", graph[SOLUTION].target.name, grouped(total), grouped(max_bytes));
    let width = draft.sections.iter().map(|section| name(section).len()).max().unwrap_or(0);
    let mut largest_first: Vec<&Section> = draft.sections.iter().collect();
    largest_first.sort_by_key(|section| Reverse(section.text.len()));
    for section in largest_first {
        let describe = |(blame, bytes)| format!("{} {}", sources.word(blame), grouped(bytes));
        let uses: Vec<String> = costs([section], &blames).into_iter().take(4).map(describe).collect();
        let size = grouped(judge::size(&section.text));
        message += format!("\n  {:width$} {size:>9}   {}", name(section), uses.join(", ")).trim_end();
    }
    let costliest = costs(&draft.sections, &blames).into_iter().take(2);
    let places: Vec<String> = costliest.map(|(blame, _)| sources.word_and_place(blame)).collect();
    let help = if places.is_empty() || 2 * draft.sections[0].text.len() > total {
        "shorten the solution; compute large tables when it starts".into()
    } else {
        format!("do without one of the costliest uses: {}", places.join(", "))
    };
    Error::new(Cause::TooLarge, message, help)
}

/// For each live token, the solution's token that led to it.
fn blames(index: &Index<'_>, reachable: &Reachable) -> FxHashMap<TokenId, TokenId> {
    let mut blames = FxHashMap::default();
    for &node in &reachable.nodes {
        if let Some(blame) = reachable.blame(node) {
            index[node].tokens.walk(&mut |tokens| blames.extend(tokens.iter().map(|token| (token.id, blame))));
        }
    }
    blames
}

/// How many bytes of library code each of the solution's tokens costs, the most first.
fn costs<'a>(
    sections: impl IntoIterator<Item = &'a Section>,
    blames: &FxHashMap<TokenId, TokenId>,
) -> Vec<(TokenId, usize)> {
    let mut costs: FxHashMap<TokenId, usize> = FxHashMap::default();
    for section in sections.into_iter().filter(|section| section.krate != SOLUTION) {
        for (&(start, token), &(end, _)) in section.origins.iter().zip(section.origins.iter().skip(1)) {
            if let Some(&blame) = blames.get(&token) {
                *costs.entry(blame).or_default() += end - start;
            }
        }
    }
    let mut costs = Vec::from_iter(costs);
    costs.sort_unstable_by_key(|&(blame, bytes)| (Reverse(bytes), blame));
    costs
}

/// `65535` as `65,535`.
fn grouped(number: usize) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", grouped(number / 1000), number % 1000) }
}
