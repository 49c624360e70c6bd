//! Code that this computer compiles in one way and the judge, which runs Windows, in another.

use crate::index::Index;
use crate::judge::PLATFORM_CFGS;
use crate::render::{Draft, Patch, Section};
use crate::rustc::{Job, Rustc};
use crate::syntax::TokenId;

/// Where a section names a cfg that has another value on the judge than here.
fn differing_cfgs(index: &Index<'_>, section: &Section, rustc: &Rustc) -> Vec<(usize, TokenId)> {
    let differs = |cfg: &String| rustc.cfgs.contains(cfg) != PLATFORM_CFGS.contains(&cfg.as_str());
    let is_differing =
        |(_, token): &(usize, TokenId)| index.platform_cfgs().get(token).is_some_and(|it| it.iter().any(differs));
    section.origins.iter().copied().filter(is_differing).collect()
}

/// A job that compiles the draft for this platform, then one for the judge's if that would be other code.
pub fn jobs(index: &Index<'_>, draft: &Draft, flags: &[&str], rustc: &Rustc) -> Vec<Job> {
    let here = Job::new(draft.text(), draft.edition, flags);
    std::iter::once(here).chain(job_on_judge(index, draft, flags, rustc)).collect()
}

/// A job that compiles the judge's code, if that is not this platform's. Each token keeps its offset in the draft.
pub fn job_on_judge(index: &Index<'_>, draft: &Draft, flags: &[&str], rustc: &Rustc) -> Option<Job> {
    if draft.sections.iter().all(|section| differing_cfgs(index, section, rustc).is_empty()) {
        return None;
    }
    Some(match rustc.windows_target {
        Some(target) => Job::new(draft.text(), draft.edition, &[flags, &["--target", target]].concat()),
        None => pretend_windows(index, draft, flags, rustc),
    })
}

/// rustc lets no flag turn `unix` off, so the cfgs get other names: `Unix` is then off, and `Windows` can be turned on.
/// This compiles what the judge does, unless that needs `std::os::windows`.
fn pretend_windows(index: &Index<'_>, draft: &Draft, flags: &[&str], rustc: &Rustc) -> Job {
    let mut renamed = draft.clone();
    for section in &mut renamed.sections {
        let initials = differing_cfgs(index, section, rustc).into_iter().filter_map(|(start, _)| {
            let initial = section.text.get(start..=start)?;
            Some(Patch { start, end: start + 1, text: initial.to_uppercase() })
        });
        let mut initials = Vec::from_iter(initials);
        initials.dedup();
        section.patch(initials);
    }
    let mut job = Job::new(renamed.text(), draft.edition, flags);
    job.flags.extend(PLATFORM_CFGS.map(|cfg| format!("--cfg={}{}", cfg[..1].to_uppercase(), &cfg[1..])));
    job
}

/// Where the draft needs more of Windows than its cfgs, if there is no std for Windows to check that with.
pub fn beyond_pretending(index: &Index<'_>, draft: &Draft, rustc: &Rustc) -> Option<TokenId> {
    if rustc.windows_target.is_some() {
        return None;
    }
    let mut cfgs = draft.sections.iter().flat_map(|section| differing_cfgs(index, section, rustc)).map(|(_, cfg)| cfg);
    let is_architecture = |cfg: &TokenId| matches!(&*index.sources().word(*cfg), "target_arch" | "target_feature");
    let first = cfgs.clone().next()?;
    let needs_std = |section: &Section| {
        let starts = |&&(at, _): &&(usize, TokenId)| {
            let (before, rest) = section.text.split_at(at);
            let is_module = rest.starts_with("windows") && (rest[7..].starts_with("::") || before.ends_with("::"));
            is_module || rest.starts_with("c_long") || rest.starts_with("c_ulong")
        };
        section.origins.iter().find(starts).map(|&(_, token)| token)
    };
    let other_processor = cfgs.find(is_architecture).filter(|_| !rustc.cfgs.contains(r#"target_arch="x86_64""#));
    draft.sections.iter().find_map(needs_std).or(other_processor.map(|_| first))
}
