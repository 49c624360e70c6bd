//! Code that this computer compiles in one way and the judge, which runs Windows, in another.

use crate::edition::Edition;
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

/// A job that compiles the draft for this platform, then one for the judge's if that would be other code. In both, each
/// token is at the offset that it has in the draft.
pub fn jobs(index: &Index<'_>, draft: &Draft, edition: Edition, flags: &[&str], rustc: &Rustc) -> Vec<Job> {
    let here = Job::new(draft.text(), edition, flags);
    if draft.sections.iter().all(|section| differing_cfgs(index, section, rustc).is_empty()) {
        return vec![here];
    }
    let on_judge = match rustc.windows_target {
        Some(target) => Job::new(draft.text(), edition, &[flags, &["--target", target]].concat()),
        None => pretend_windows(index, draft, edition, flags, rustc),
    };
    vec![here, on_judge]
}

/// rustc lets no flag turn `unix` off, so the cfgs get other names: `Unix` is then off, and `Windows` can be turned on.
/// This compiles what the judge does, unless that needs `std::os::windows`.
fn pretend_windows(index: &Index<'_>, draft: &Draft, edition: Edition, flags: &[&str], rustc: &Rustc) -> Job {
    let mut renamed = draft.clone();
    for section in &mut renamed.sections {
        let initials = differing_cfgs(index, section, rustc).into_iter().filter_map(|(start, _)| {
            let initial = section.text.get(start..=start)?;
            Some(Patch { start, end: start + 1, text: initial.to_uppercase() })
        });
        section.patch(Vec::from_iter(initials));
    }
    let mut job = Job::new(renamed.text(), edition, flags);
    job.flags.extend(PLATFORM_CFGS.map(|cfg| format!("--cfg={}{}", cfg[..1].to_uppercase(), &cfg[1..])));
    job
}

/// A warning, if the user's own code differs on Windows and no check has seen that side of it.
pub fn unchecked_code(index: &Index<'_>, draft: &Draft, rustc: &Rustc) -> Option<String> {
    if rustc.windows_target.is_some() || rustc.cfgs.contains("windows") {
        return None;
    }
    let local = draft.sections.iter().filter(|section| index.graph()[section.krate].is_local());
    let (_, cfg) = local.flat_map(|section| differing_cfgs(index, section, rustc)).next()?;
    Some(format!(
        "{} depends on the platform, and was not checked for Windows, which the judge runs; to have it checked, run \
         `rustup target add x86_64-pc-windows-msvc --toolchain {}`",
        index.sources().file_and_line(cfg),
        rustc.toolchain(),
    ))
}
