//! Evaluates `cfg` predicates, as far as they can be known before the final compile.

use super::Index;
use crate::edit::Edit;
use crate::resolve::CrateId;
use crate::syntax::{Token, TokenKind, Tokens, are_written_together, split_commas};
use crate::{judge, known};
use std::env::consts;

/// The platforms for which a predicate is evaluated.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Platforms {
    /// This one, where the bundle is tried, and 64-bit Windows, Linux and macOS.
    All,
    Judge,
}

/// Whether `predicate` holds in `krate`, or `None` if the platforms differ on it.
pub fn holds(index: &mut Index<'_>, krate: CrateId, predicate: &[Token], platforms: Platforms) -> Option<bool> {
    match split_commas(predicate).first().copied()? {
        [operator, list] if list.is("(") => {
            let operands = split_commas(list.inner()).into_iter();
            let values: Vec<_> = operands.map(|operand| holds(index, krate, operand, platforms)).collect();
            match operator.text {
                "not" => values.first()?.map(|value| !value),
                "any" if values.contains(&Some(true)) => Some(true),
                "all" if values.contains(&Some(false)) => Some(false),
                _ if values.contains(&None) => None,
                "any" => Some(false),
                "all" => Some(true),
                _ => None,
            }
        }
        option => option_holds(index, krate, option, platforms),
    }
}

/// Whether an attribute keeps the judge from compiling what it is on.
pub fn excludes_judge(index: &mut Index<'_>, krate: CrateId, attribute: &[Token]) -> bool {
    match attribute {
        [name, list] if name.is("cfg") => holds(index, krate, list.inner(), Platforms::Judge) == Some(false),
        _ => false,
    }
}

/// `option` is `name` or `name = "value"`.
fn option_holds(index: &mut Index<'_>, krate: CrateId, option: &[Token], platforms: Platforms) -> Option<bool> {
    let (name, value) = match option {
        [name] if name.kind == TokenKind::Ident => (name, None),
        [name, equals, value] if equals.is("=") => (name, Some(value.string()?)),
        _ => return None,
    };
    let spelled = match &value {
        Some(value) => format!("{}={value:?}", name.name()),
        None => name.name().to_owned(),
    };
    let described = &index.graph[krate];
    let forced = known::rand::forced_cfg(described, &spelled);
    match set_by(name.text, value.as_deref()) {
        SetBy::Compiler(is_on) => Some(is_on),
        SetBy::Platform if forced.is_none() => {
            let is_on_judge = judge::PLATFORM_CFGS.contains(&spelled.as_str());
            index.platform_cfgs.entry(name.id).or_default().insert(spelled);
            (platforms == Platforms::Judge).then_some(is_on_judge)
        }
        SetBy::Platform => forced,
        SetBy::Cargo => {
            let is_feature = name.is("feature") && value.is_some_and(|value| described.features.contains(&value));
            let is_on = forced.unwrap_or(is_feature || index.crates[&krate].build.cfgs.contains(&spelled));
            record(index, option, is_on);
            Some(is_on)
        }
    }
}

/// Features and build scripts' cfgs are all off in the final compile, so those that are on get an edit.
fn record(index: &mut Index<'_>, option: &[Token], is_on: bool) {
    let (name, last) = (&option[0], &option[option.len() - 1]);
    let edit = if is_on && are_written_together(option) {
        Edit::TextThrough(last.id, "all()".into())
    } else if is_on {
        let reason = format!("a macro assembles `{}` from its arguments", option.spelled());
        Edit::Impossible(index.sources.refusal(name.id, &reason, "pass the whole predicate to the macro"))
    } else if name.site.is_some() {
        Edit::Unchanged
    } else {
        return;
    };
    index.rewrites.push((name.clone(), edit));
}

enum SetBy {
    /// rustc with the judge's flags, to this value on every platform.
    Compiler(bool),
    Platform,
    Cargo,
}

fn set_by(name: &str, value: Option<&str>) -> SetBy {
    let value = value.unwrap_or_default();
    let one_of = |possible: &[&str]| if possible.contains(&value) { SetBy::Platform } else { SetBy::Compiler(false) };
    match name {
        "true" | "ONLINE_JUDGE" => SetBy::Compiler(true),
        "false" | "debug_assertions" => SetBy::Compiler(false),
        "target_os" => one_of(&["windows", "linux", "macos", consts::OS]),
        "target_family" => one_of(&["windows", "unix"]),
        "target_arch" => one_of(&["x86_64", "aarch64", consts::ARCH]),
        "target_env" => one_of(&["", "gnu", "msvc", "musl"]),
        "target_vendor" => one_of(&["unknown", "pc", "apple"]),
        "target_pointer_width" if usize::BITS == 64 => SetBy::Compiler(value == "64"),
        "target_endian" if cfg!(target_endian = "little") => SetBy::Compiler(value == "little"),
        "target_pointer_width" | "target_endian" | "target_feature" | "target_has_atomic" | "target_abi" => {
            SetBy::Platform
        }
        "unix" | "windows" | "panic" => SetBy::Platform,
        _ => SetBy::Cargo,
    }
}
