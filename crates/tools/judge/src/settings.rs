//! The `[package.metadata.cfkit]` table of a problem's manifest.

use std::path::Path;
use std::time::Duration;

use toml::de::DeValue;

use crate::Error;
use crate::manifest::{self, Manifest};

const PACKAGE_TABLE: [&str; 3] = ["package", "metadata", "cfkit"];
const KEYS: &str = "url, time-limit-ms, memory-limit-mb, checker, interactive, interactor, input-file and output-file";

/// How a problem is judged.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// The problem's page.
    pub url: Option<String>,
    /// `time-limit-ms`; two seconds by default.
    pub time_limit: Duration,
    /// `memory-limit-mb`, in units of 2^20 bytes; 256 by default.
    pub memory_limit_mb: u64,
    /// What decides whether an output is right.
    pub checker: Checker,
    /// Whether the solution talks to an interactor. Naming one implies it; without one, nothing can be judged.
    pub interactive: bool,
    /// The interactor: a file in the problem's folder, or a command.
    pub interactor: Option<String>,
    /// The file that the solution reads in place of standard input.
    pub input_file: Option<String>,
    /// The file that the solution writes in place of standard output.
    pub output_file: Option<String>,
}

/// What decides whether an output is right.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Checker {
    /// The same tokens, whatever the white space.
    Tokens,
    /// The same tokens, with YES and NO in any case.
    YesNo,
    /// The same tokens, with numbers within this absolute or relative error.
    Float(f64),
    /// A program that follows testlib's protocol: a file in the problem's folder, or a command.
    Program(String),
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            url: None,
            time_limit: Duration::from_secs(2),
            memory_limit_mb: 256,
            checker: Checker::Tokens,
            interactive: false,
            interactor: None,
            input_file: None,
            output_file: None,
        }
    }
}

impl Settings {
    /// Reads the settings of the package in the folder `problem`. Every key is optional; an unknown key is an error.
    pub fn load(problem: &Path) -> Result<Self, Error> {
        Self::from_tables(problem, &[&PACKAGE_TABLE])
    }

    /// Whether the problem is interactive and names no interactor, so that it cannot be judged.
    #[doc(hidden)]
    pub fn lacks_interactor(&self) -> bool {
        self.interactive && self.interactor.is_none()
    }

    /// The package's settings, with those of one program over them. `kind` is `bin` or `example`.
    #[doc(hidden)]
    pub fn of_program(package: &Path, kind: &str, name: &str) -> Result<Self, Error> {
        let own_table = [&PACKAGE_TABLE[..], &[kind, name]].concat();
        Self::from_tables(package, &[&PACKAGE_TABLE, &own_table])
    }

    fn from_tables(package: &Path, tables: &[&[&str]]) -> Result<Self, Error> {
        let manifest = Manifest::read(package)?;
        let document = manifest.parse()?;
        let mut settings = Self::default();
        for keys in tables {
            settings.take_in(&document, keys).map_err(|error| manifest.blame(error))?;
        }
        if settings.interactive && (settings.input_file.is_some() || settings.output_file.is_some()) {
            let message = "an interactive problem cannot have `input-file` or `output-file`";
            return Err(manifest.blame(Error::new(message, "remove one or the other")));
        }
        Ok(settings)
    }

    /// Replaces each setting that the table at `keys` has.
    fn take_in(&mut self, document: &DeValue, keys: &[&str]) -> Result<(), Error> {
        let Some(table) = manifest::get(document, keys) else { return Ok(()) };
        let title = keys.join(".");
        if !table.is_table() {
            return Err(Error::new(format!("{title} is not a table"), format!("put the settings under [{title}]")));
        }
        for (key, value) in manifest::entries(Some(table)) {
            let holds_programs = keys == PACKAGE_TABLE && matches!(key, "bin" | "example") && value.is_table();
            if !holds_programs {
                self.set(key, value, &title)?;
            }
        }
        if table.get("interactor").is_some() {
            self.interactive = true;
        }
        if !self.interactive {
            self.interactor = None;
        }
        Ok(())
    }

    fn set(&mut self, key: &str, value: &DeValue, table: &str) -> Result<(), Error> {
        let wrong = |wanted: &str| {
            let value = manifest::inline(value, Path::new(""));
            Error::new(format!("`{key} = {value}` is not valid"), format!("give {wanted}"))
        };
        let text = value.as_str().map(str::trim).filter(|text| !text.is_empty());
        let owned = |wanted| text.map(str::to_owned).ok_or_else(|| wrong(wanted));
        let file = || {
            let name = text.filter(|name| is_file_name(name)).map(str::to_owned);
            name.ok_or_else(|| wrong("a file name with no folder, such as \"input.txt\""))
        };
        match key {
            "url" => self.url = Some(owned("the problem's URL, in quotes")?),
            "time-limit-ms" => {
                let ms = count(value, 3_600_000).ok_or_else(|| wrong("milliseconds from 1 to 3600000, as in 2000"));
                self.time_limit = Duration::from_millis(ms?);
            }
            "memory-limit-mb" => {
                let mb = count(value, 1 << 20).ok_or_else(|| wrong("megabytes from 1 to 1048576, as in 256"));
                self.memory_limit_mb = mb?;
            }
            "checker" => {
                let wanted = match text.is_some_and(|text| text.starts_with("float:")) {
                    true => r#"an error of less than 1, as in "float:1e-6" (with the minus)"#,
                    false => r#""tokens", "yes-no", "float:1e-6", or a program such as "check.rs" or "./check""#,
                };
                self.checker = text.and_then(checker).ok_or_else(|| wrong(wanted))?;
            }
            "interactive" => self.interactive = value.as_bool().ok_or_else(|| wrong("true or false"))?,
            "interactor" => self.interactor = Some(owned("a program, such as \"interact.rs\"")?),
            "input-file" => self.input_file = Some(file()?),
            "output-file" => self.output_file = Some(file()?),
            _ => return Err(Error::new(format!("unknown key `{key}` in [{table}]"), format!("the keys are {KEYS}"))),
        }
        Ok(())
    }
}

fn count(value: &DeValue, most: u64) -> Option<u64> {
    let number = value.as_integer()?;
    u64::from_str_radix(number.as_str(), number.radix()).ok().filter(|number| (1..=most).contains(number))
}

fn is_file_name(name: &str) -> bool {
    !name.contains(['/', '\\', ':', '\0']) && name != "." && name != ".."
}

fn checker(text: &str) -> Option<Checker> {
    match (text, text.strip_prefix("float:")) {
        ("tokens", _) => Some(Checker::Tokens),
        ("yes-no", _) => Some(Checker::YesNo),
        // A relative error of 1 or more would accept nearly anything.
        (_, Some(error)) => error.trim().parse().ok().filter(|error| (0.0..1.0).contains(error)).map(Checker::Float),
        _ => Some(Checker::Program(text.to_owned())),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn load(manifest: &str) -> Result<Settings, Error> {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("Cargo.toml"), manifest).unwrap();
        Settings::load(folder.path())
    }

    fn load_keys(keys: &str) -> Result<Settings, Error> {
        load(&format!("[package.metadata.cfkit]\n{keys}"))
    }

    #[test]
    fn every_key_is_optional() {
        assert_eq!(load("[package]\nname = 'a'").unwrap(), Settings::default());
    }

    #[test]
    fn a_bom_crlf_and_stray_spaces_change_nothing() {
        let manifest = "\u{feff}[package.metadata.cfkit] \r\ntime-limit-ms = +5_00  \r\nchecker = \"float: 1e-4 \"";
        let settings = load(manifest).unwrap();
        assert_eq!((settings.time_limit.as_millis(), settings.checker), (500, Checker::Float(1e-4)));
    }

    #[test]
    fn an_interactor_makes_a_problem_interactive() {
        assert!(load_keys("interactor = 'interact.rs'").unwrap().interactive);
    }

    #[test]
    fn a_program_has_the_settings_of_its_package_and_its_own_over_them() {
        let folder = tempfile::tempdir().unwrap();
        let manifest = "[package.metadata.cfkit]\nmemory-limit-mb = 64\ninteractor = 'talk.rs'\n\
                        bin.b = { time-limit-ms = 500, interactive = false }\n\
                        bin.c.time = 1\nexample.b.memory-limit-mb = 8";
        std::fs::write(folder.path().join("Cargo.toml"), manifest).unwrap();
        let of = |kind, name| Settings::of_program(folder.path(), kind, name);
        let facts = |it: Settings| (it.time_limit.as_millis(), it.memory_limit_mb, it.interactor.is_some());
        assert_eq!(facts(of("bin", "a").unwrap()), (2000, 64, true));
        assert_eq!(facts(of("bin", "b").unwrap()), (500, 64, false));
        assert_eq!(facts(of("example", "b").unwrap()), (2000, 8, true));
        assert!(of("bin", "c").unwrap_err().message.contains("`time` in [package.metadata.cfkit.bin.c]"));
    }

    #[test]
    fn a_bad_setting_is_named_with_its_file() {
        for line in [
            "time-limit = 2",
            "time-limit-ms = 0",
            "time-limit-ms = -5",
            "time-limit-ms = 1.5",
            "time-limit-ms = '2000'",
            "memory-limit-mb = 9223372036854775807",
            "checker = ''",
            "checker = 'float:'",
            "checker = 'float:nan'",
            "checker = 'float:inf'",
            "checker = 'float:-1'",
            "checker = 'float:1e6'",
            "checker = 'float:6'",
            "bin = 'a'",
            "input-file = '../input.txt'",
            "output-file = 'C:out'",
            "output-file = 'out'\ninteractive = true",
        ] {
            let message = load_keys(line).unwrap_err().message;
            assert!(message.contains("Cargo.toml") && message.contains(line.split(' ').next().unwrap()), "{message}");
        }
    }
}
