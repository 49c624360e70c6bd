//! The `[package.metadata.cfkit]` table of a problem's manifest.

use std::time::Duration;

use cfkit_judge::{Checker, Error, Result, Rules, shown};
use serde::Deserialize;
use serde::de::IntoDeserializer;
use toml_edit::{InlineTable, Value};

use crate::Manifest;

/// Where a package's settings are. A program's own are two keys further.
pub const PACKAGE_KEYS: [&str; 3] = ["package", "metadata", "cfkit"];

#[derive(Debug, Clone, PartialEq)]
pub struct Settings {
    /// Each helper is a file in the package's folder, or a command.
    pub rules: Rules<String>,
    pub interactive: bool,
    pub run_twice: bool,
    pub default_features: bool,
}

/// The settings as they are written.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Table {
    /// This and `samples` say which problem it is, so they are read even if another key is wrong.
    #[serde(rename = "url")]
    _url: Option<String>,
    #[serde(rename = "samples")]
    _samples: Option<String>,
    time_limit_ms: Option<u64>,
    memory_limit_mb: Option<u64>,
    checker: Option<String>,
    interactive: Option<bool>,
    interactor: Option<String>,
    run_twice: Option<bool>,
    relay: Option<String>,
    input_file: Option<String>,
    output_file: Option<String>,
    default_features: Option<bool>,
}

impl Settings {
    /// The package's settings, with those at a program's `own_keys` over them.
    pub(crate) fn read(manifest: &Manifest, own_keys: &[&str]) -> Result<Self> {
        let in_file =
            |error: Error| Error::setup(format!("{}: {}", shown(&manifest.path()), error.message), error.help);
        let merged = Value::from(merge(manifest, [&PACKAGE_KEYS, own_keys]).map_err(in_file)?);
        let table = Table::deserialize(merged.into_deserializer()).map_err(|cause| {
            let cause = cause.to_string().trim().replace('\n', " ");
            in_file(Error::setup(cause, "fix that setting under [package.metadata.cfkit]"))
        })?;
        table.validate().map_err(in_file)
    }

    /// What `cfkit add` must write before the problem can be judged, and why.
    pub fn missing_helper(&self) -> Option<(&'static str, &'static str)> {
        if self.run_twice && self.rules.relay.is_none() {
            return Some(("relay", "runs twice and has no relay"));
        }
        (self.interactive && self.rules.interactor.is_none())
            .then_some(("interactor", "is interactive and has no interactor"))
    }
}

fn merge(manifest: &Manifest, tables: [&[&str]; 2]) -> Result<InlineTable> {
    let mut merged = InlineTable::new();
    for keys in tables {
        let Some(item) = manifest.get(keys) else { continue };
        let Ok(Value::InlineTable(mut table)) = item.clone().into_value() else {
            let title = keys.join(".");
            return Err(Error::setup(format!("{title} is not a table"), format!("put the settings under [{title}]")));
        };
        table.retain(|key, value| !(matches!(key, "bin" | "example") && value.is_inline_table()));
        for (helper, implied) in [("interactor", "interactive"), ("relay", "run-twice")] {
            if table.contains_key(helper) {
                table.insert(implied, true.into());
            }
        }
        merged.extend(table);
    }
    Ok(merged)
}

impl Table {
    fn validate(self) -> Result<Settings> {
        let (interactive, run_twice) = (self.interactive.unwrap_or(false), self.run_twice.unwrap_or(false));
        let usual: Rules<String> = Rules::default();
        let time_limit_ms = within("time-limit-ms", self.time_limit_ms, 3_600_000)?;
        let rules = Rules {
            time_limit: time_limit_ms.map_or(usual.time_limit, Duration::from_millis),
            memory_limit_mb: within("memory-limit-mb", self.memory_limit_mb, 1 << 20)?.unwrap_or(usual.memory_limit_mb),
            checker: self.checker.map_or(Ok(usual.checker), |text| checker(text.trim()))?,
            interactor: self.interactor.filter(|_| interactive).map(|text| text.trim().to_owned()),
            relay: self.relay.filter(|_| run_twice).map(|text| text.trim().to_owned()),
            input_file: file_name("input-file", self.input_file)?,
            output_file: file_name("output-file", self.output_file)?,
        };
        if interactive && (rules.input_file.is_some() || rules.output_file.is_some()) {
            let message = "an interactive problem cannot have `input-file` or `output-file`";
            return Err(Error::setup(message, "remove one or the other"));
        }
        Ok(Settings { rules, interactive, run_twice, default_features: self.default_features.unwrap_or(true) })
    }
}

fn within(key: &str, number: Option<u64>, most: u64) -> Result<Option<u64>> {
    match number.filter(|number| !(1..=most).contains(number)) {
        Some(number) => Err(invalid(key, number, &format!("a number from 1 to {most}"))),
        None => Ok(number),
    }
}

fn file_name(key: &str, name: Option<String>) -> Result<Option<String>> {
    match name.as_deref().map(str::trim) {
        Some(name) if name.contains(['/', '\\', ':', '\0']) || ["", ".", ".."].contains(&name) => {
            Err(invalid(key, name, "a file name with no folder, such as \"input.txt\""))
        }
        name => Ok(name.map(str::to_owned)),
    }
}

fn checker(text: &str) -> Result<Checker<String>> {
    match (text, text.strip_prefix("float:")) {
        ("", _) => Err(invalid("checker", text, r#""tokens", "yes-no", "float:1e-6", or a program"#)),
        ("tokens", _) => Ok(Checker::Tokens),
        ("yes-no", _) => Ok(Checker::YesNo),
        // A relative error of 1 or more would accept nearly anything.
        (_, Some(error)) => match error.trim().parse() {
            Ok(error @ 0.0..1.0) => Ok(Checker::Float(error)),
            _ => Err(invalid("checker", text, r#"an error of less than 1, as in "float:1e-6" (with the minus)"#)),
        },
        _ => Ok(Checker::Program(text.to_owned())),
    }
}

fn invalid(key: &str, value: impl std::fmt::Debug, wanted: &str) -> Error {
    Error::setup(format!("`{key} = {value:?}` is not valid"), format!("give {wanted}"))
}

#[cfg(test)]
mod tests;
