//! Chains of comparisons, such as `1<=l,r<=n`.

use super::term::{Name, split_outside};

#[derive(Default)]
pub struct Chain<'a> {
    /// The terms between the signs.
    pub groups: Vec<Vec<&'a str>>,
    /// `<`, `<=`, `=`, `!=` or `∈`, unless the chain has `>` as well as `<`.
    pub signs: Vec<&'a str>,
}

/// The chains in a formula. A comma may join two terms or part two chains, as in `1<=u,v<=n,u!=v`.
pub fn split(formula: &str) -> Vec<Chain<'_>> {
    let sign = pattern!(r"_\{[^{}]*\}|([<>!]?=|[<>∈])");
    let mut chains: Vec<Chain> = Vec::new();
    for part in split_outside(formula, &[';']) {
        for (place, piece) in split_outside(part, &[',']).into_iter().enumerate() {
            let (mut next, mut start) = (Chain::default(), 0);
            for found in sign.captures_iter(piece).filter_map(|it| it.get(1)) {
                next.groups.push(vec![&piece[start..found.start()]]);
                next.signs.push(found.as_str());
                start = found.end();
            }
            next.groups.push(vec![&piece[start..]]);
            match chains.last_mut().filter(|last| place > 0 && last.goes_on_with(&next)) {
                Some(last) => {
                    last.groups[last.signs.len()].extend(next.groups.remove(0));
                    last.groups.extend(next.groups);
                    last.signs.extend(next.signs);
                }
                None => chains.push(next),
            }
        }
    }
    for chain in chains.iter_mut().filter(|chain| chain.signs.iter().all(|sign| sign.starts_with('>'))) {
        chain.groups.reverse();
        chain.signs = chain.signs.iter().rev().map(|sign| if *sign == ">" { "<" } else { "<=" }).collect();
    }
    chains
}

impl Chain<'_> {
    fn goes_on_with(&self, next: &Chain) -> bool {
        let is_constant = |term: &str| !term.contains(char::is_alphabetic);
        let (end, start) = (self.groups[self.signs.len()][0], next.groups[0][0]);
        if is_constant(end) || is_constant(start) || self.groups.iter().flatten().any(|term| *term == start) {
            return false;
        }
        let is_order = |sign: &&str| sign.starts_with('<');
        match self.signs.len() {
            0 => true,
            1 => {
                self.signs.iter().chain(&next.signs).all(is_order)
                    && (next.signs.len() < 2 || is_constant(self.groups[0][0]))
            }
            _ => {
                next.signs.len() == 1
                    && is_order(&next.signs[0])
                    && Name::parse(start).is_some()
                    && is_constant(next.groups[1][0])
            }
        }
    }
}
