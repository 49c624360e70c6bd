//! `.into_iter()` gives references on an array before edition 2021, and on a boxed slice before 2024.
//!
//! Where the lints cannot tell what it is called on, a copy of the file calls [`PROBE`] instead, whose deprecation
//! warnings say so for each expansion of a macro.

use super::Migration;
use crate::error::Result;
use crate::render::Draft;
use crate::rustc;
use crate::syntax::TokenId;
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;

const METHOD: &str = "into_iter";
const IMPORT: &str = " use crate::cfkit_probe::*;";
const BY_REFERENCE: &str = "cfkit: by reference";
const UNCHANGED: &str = "cfkit: unchanged";

/// An inherent method wins over a trait's. `E` is the edition of the call.
const PROBE: &str = r#"
mod cfkit_probe {
    use ::std::slice::Iter;
    pub struct CfkitProbe<T, const E: u16>(T);
    pub trait CfkitWrap: IntoIterator + Sized { fn cfkit_wrap<const E: u16>(self) -> CfkitProbe<Self, E> { loop {} } }
    impl<T: IntoIterator> CfkitWrap for T {}
    impl<'a, T: 'a, const E: u16> CfkitProbe<Box<[T]>, E> {
        #[deprecated = "cfkit: by reference"] pub fn cfkit_iter(self) -> Iter<'a, T> { loop {} }
    }
    impl<'a, T: 'a, const N: usize> CfkitProbe<[T; N], 2018> {
        #[deprecated = "cfkit: by reference"] pub fn cfkit_iter(self) -> Iter<'a, T> { loop {} }
    }
    pub trait CfkitOther<I>: Sized { #[deprecated = "cfkit: unchanged"] fn cfkit_iter(self) -> I { loop {} } }
    impl<T: IntoIterator, const E: u16> CfkitOther<T::IntoIter> for CfkitProbe<T, E> {}
}"#;

impl Migration<'_, '_> {
    /// Makes each of `calls` that gave references into `.iter()`, and says whether there was one.
    pub(super) fn settle_into_iters(&self, draft: &mut Draft, calls: &FxHashSet<TokenId>) -> Result<bool> {
        if calls.is_empty() {
            return Ok(false);
        }
        let probed = self.with_probes(draft, calls);
        let diagnostics = self.diagnostics(&probed, &["deprecated"])?;
        let calls_that_say = |note: &str| -> BTreeSet<TokenId> {
            let warnings = diagnostics.iter().filter(|it| rustc::code(it) == Some("deprecated"));
            warnings.filter(|it| it.message.ends_with(note)).filter_map(|it| probed.subject(it)).collect()
        };
        let by_reference = calls_that_say(BY_REFERENCE);
        if let Some(&mixed) = by_reference.intersection(&calls_that_say(UNCHANGED)).next() {
            let reason = "this `into_iter` gives references for some calls of its macro, and a newer edition does not";
            return Err(self.index.sources().refusal(mixed, reason, "write `IntoIterator::into_iter(…)` or `.iter()`"));
        }
        draft.respell(METHOD, |token| by_reference.contains(&token).then(|| "iter".into()));
        Ok(!by_reference.is_empty())
    }

    fn with_probes(&self, draft: &Draft, calls: &FxHashSet<TokenId>) -> Draft {
        let mut probed = draft.clone();
        probed.respell(METHOD, |token| {
            let edition = || self.edition_of(self.index.sources().krate(token));
            calls.contains(&token).then(|| format!("cfkit_wrap::<{}>().cfkit_iter", edition()))
        });
        let module_ends: FxHashSet<TokenId> = self.index.scopes().filter_map(|scope| scope.close).collect();
        probed.respell("}", |token| module_ends.contains(&token).then(|| format!("{IMPORT}}}")));
        probed.trailer += &format!("{IMPORT}{PROBE}");
        probed
    }
}
