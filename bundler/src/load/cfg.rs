//! Evaluates `cfg` predicates, as far as they can be known before the final compile.

use crate::edits::{Edit, are_written_together};
use crate::program::Program;
use crate::resolve::CrateId;
use crate::syntax::{Kind, Token, Tokens, split_commas};
use std::env::consts;
use std::rc::Rc;

impl Program<'_> {
    /// Whether `predicate` holds in `krate`, or `None` if that is for the final compiler to say.
    ///
    /// Features and build scripts' cfgs are all off in the final compile, so those that are on get an edit.
    pub fn holds(&mut self, krate: CrateId, predicate: &[Token]) -> Option<bool> {
        let predicate = split_commas(predicate).first().copied()?;
        if let [operator, list] = predicate
            && list.is("(")
        {
            let values: Vec<_> = split_commas(list.inner()).into_iter().map(|part| self.holds(krate, part)).collect();
            let decisive = match operator.text {
                "not" => return values.first().copied().flatten().map(|value| !value),
                "any" => true,
                "all" => false,
                _ => return None,
            };
            return match values.contains(&Some(decisive)) {
                true => Some(decisive),
                false => (!values.contains(&None)).then_some(!decisive),
            };
        }
        let (name, value) = match predicate {
            [name] if name.kind == Kind::Ident => (name, None),
            [name, equals, value] if equals.is("=") => (name, Some(value.string()?)),
            _ => return None,
        };
        if let Some(known) = on_every_platform(name.text, value.as_deref()) {
            return known;
        }
        let spelled =
            value.as_ref().map_or_else(|| name.name().to_owned(), |value| format!("{}={value:?}", name.name()));
        let described = &self.graph.crates[krate];
        let is_on = (name.is("feature") && value.is_some_and(|value| described.features.contains(&value)))
            || crate::builtin::forced_cfg(described) == Some(&spelled)
            || self
                .graph
                .build(krate)
                .is_ok_and(|build| build.cfgs.iter().any(|cfg| cfg.replace(" = ", "=") == spelled));
        let edit = match (is_on, are_written_together(predicate)) {
            (false, _) => Edit::Same,
            (true, true) => Edit::TextThrough(predicate[predicate.len() - 1].id, "all()".into()),
            (true, false) => {
                let reason = format!("a macro assembles `{}` from its arguments", predicate.spelled());
                Edit::Impossible(Rc::new(self.refusal(name.id, &reason, "pass the whole predicate to the macro")))
            }
        };
        if is_on || name.site != 0 {
            self.edits.record(name, edit);
        }
        Some(is_on)
    }
}

/// For a cfg that rustc or the judge sets: its value if it is the same here and on 64-bit Windows, Linux and macOS.
fn on_every_platform(name: &str, value: Option<&str>) -> Option<Option<bool>> {
    let one_of = |possible: &[&str]| (!possible.contains(&value.unwrap_or_default())).then_some(false);
    let always = |usual: &str, here: &str| if usual == here { Some(value == Some(usual)) } else { None };
    Some(match name {
        "true" | "false" => Some(name == "true"),
        "target_os" => one_of(&["windows", "linux", "macos", consts::OS]),
        "target_family" => one_of(&["windows", "unix"]),
        "target_arch" => one_of(&["x86_64", "aarch64", consts::ARCH]),
        "target_env" => one_of(&["", "gnu", "msvc", "musl"]),
        "target_vendor" => one_of(&["unknown", "pc", "apple"]),
        "target_pointer_width" => always("64", &usize::BITS.to_string()),
        "target_endian" => always("little", if cfg!(target_endian = "little") { "little" } else { "big" }),
        "debug_assertions" | "ONLINE_JUDGE" | "unix" | "windows" | "panic" => None,
        "target_feature" | "target_has_atomic" | "target_abi" => None,
        _ => return None,
    })
}
