//! Reading a problem's manifest, and deriving from it one for a program that stands beside the solution.
//!
//! Every problem's test binary holds this code, so it uses only the parser of the `toml` crate, without serde.

use std::fs;
use std::path::{Path, PathBuf};

use toml::de::{DeTable, DeValue};

use crate::Error;

pub struct Manifest {
    folder: PathBuf,
    text: String,
}

impl Manifest {
    pub fn read(folder: &Path) -> Result<Self, Error> {
        let path = folder.join("Cargo.toml");
        Ok(Self { folder: folder.to_owned(), text: fs::read_to_string(&path).map_err(Error::io("read", &path))? })
    }

    pub fn parse(&self) -> Result<DeValue<'_>, Error> {
        let table = DeTable::parse(&self.text);
        Ok(DeValue::Table(
            table.map_err(|cause| self.blame(Error::new(cause.to_string(), "fix that line")))?.into_inner(),
        ))
    }

    /// Puts the file's name before an error.
    pub fn blame(&self, error: Error) -> Error {
        Error::new(format!("{}: {}", self.folder.join("Cargo.toml").display(), error.message), error.help)
    }

    /// The manifest of the workspace. A lone package is its own.
    fn workspace(&self) -> Result<Self, Error> {
        let own = self.parse()?;
        let named = get(&own, &["package", "workspace"]).and_then(DeValue::as_str).map(|root| self.folder.join(root));
        for folder in named.as_ref().unwrap_or(&self.folder).ancestors().filter(|it| it.join("Cargo.toml").is_file()) {
            let manifest = Self::read(folder)?;
            if manifest.parse()?.get("workspace").is_some() {
                return Ok(manifest);
            }
        }
        Self::read(&self.folder)
    }
}

/// The manifest of a package whose only binary is `source`, and the lock file to start it from if it needs one.
pub fn for_program(name: &str, source: &Path, problem: &Path) -> Result<(String, Vec<u8>), Error> {
    let code = fs::read_to_string(source).map_err(Error::io("read", source))?;
    let code = with_modules_beside(&code, source);
    let package = Manifest::read(problem)?;
    let workspace = package.workspace()?;
    let (own, shared, root) = (package.parse()?, workspace.parse()?, &workspace.folder);

    // A dependency that the file never names is left out, since it may take seconds to compile.
    let words: Vec<_> = code.split(|letter: char| !letter.is_alphanumeric() && letter != '_').collect();
    let has_other_files = words.contains(&"include") || words.contains(&"mod");
    let is_used = |name: &str| has_other_files || words.contains(&&*name.replace('-', "_"));
    let only_for_tests = |name: &str| get(&own, &["dependencies", name]).is_none();
    let declared = entries(get(&own, &["dev-dependencies"])).filter(|(name, _)| only_for_tests(name));
    let declared = declared.chain(entries(get(&own, &["dependencies"]))).filter(|(name, _)| is_used(name));
    let mut dependencies: String = declared.map(|(name, it)| pair(name, it, problem) + "\n").collect();
    if let Some(library) = get(&own, &["package", "name"]).and_then(DeValue::as_str).filter(|name| is_used(name))
        && (own.get("lib").is_some() || problem.join("src/lib.rs").is_file())
    {
        dependencies += &format!("{}.path = {}\n", quote(library), quote(&problem.to_string_lossy()));
    }

    let edition = get(&own, &["package", "edition"]).and_then(DeValue::as_str);
    let edition = edition.or_else(|| get(&shared, &["workspace", "package", "edition"])?.as_str()).unwrap_or("2021");
    let copy = |keys: &[&str]| get(&shared, keys).map(|table| inline(table, root));
    let dev = get(&shared, &["profile", "dev", "opt-level"]).and_then(|_| copy(&["profile", "dev"]));
    let mut manifest = format!(
        "package = {{ name = {name:?}, edition = {} }}\n\
         bin = [{{ name = {name:?}, path = {} }}]\n\
         profile.dev = {}\n\
         workspace.resolver = \"3\"\n",
        quote(edition),
        quote(&source.to_string_lossy()),
        dev.as_deref().unwrap_or("{ opt-level = 1, debug = false }"),
    );
    if dependencies.is_empty() {
        return Ok((manifest, Vec::new()));
    }
    for keys in [&["workspace", "dependencies"][..], &["patch"]] {
        manifest.extend(copy(keys).map(|table| format!("{} = {table}\n", keys.join("."))));
    }
    Ok((manifest + "[dependencies]\n" + &dependencies, fs::read(root.join("Cargo.lock")).unwrap_or_default()))
}

/// The code with each line `mod NAME;` replaced by the text of `NAME.rs`, if that is beside the source.
fn with_modules_beside(code: &str, source: &Path) -> String {
    let module = |line: &str| {
        let name = line.strip_prefix("mod ")?.strip_suffix(';')?;
        fs::read_to_string(source.with_file_name(format!("{name}.rs"))).ok()
    };
    code.lines().map(|line| module(line).unwrap_or_else(|| line.to_owned()) + "\n").collect()
}

pub fn get<'a>(value: &'a DeValue<'a>, keys: &[&str]) -> Option<&'a DeValue<'a>> {
    keys.iter().try_fold(value, |value, key| Some(value.get(*key)?.get_ref()))
}

pub fn entries<'a>(table: Option<&'a DeValue<'a>>) -> impl Iterator<Item = (&'a str, &'a DeValue<'a>)> {
    table.and_then(DeValue::as_table).into_iter().flatten().map(|(key, value)| (&**key.get_ref(), value.get_ref()))
}

/// A value as TOML on one line. Any `path` in it is joined to `base`, and nothing in it stays `optional`.
pub fn inline(value: &DeValue, base: &Path) -> String {
    match value {
        DeValue::String(text) => quote(text),
        DeValue::Integer(number) => number.to_string(),
        DeValue::Float(number) => number.to_string(),
        DeValue::Boolean(truth) => truth.to_string(),
        DeValue::Datetime(moment) => moment.to_string(),
        DeValue::Array(items) => {
            format!("[{}]", Vec::from_iter(items.iter().map(|item| inline(item.get_ref(), base))).join(", "))
        }
        DeValue::Table(_) => {
            let kept = entries(Some(value)).filter(|(key, value)| *key != "optional" || !value.is_bool());
            format!("{{ {} }}", Vec::from_iter(kept.map(|(key, value)| pair(key, value, base))).join(", "))
        }
    }
}

fn pair(key: &str, value: &DeValue, base: &Path) -> String {
    match (key, value) {
        ("path", DeValue::String(path)) => format!("path = {}", quote(&base.join(&**path).to_string_lossy())),
        _ => format!("{} = {}", quote(key), inline(value, base)),
    }
}

fn quote(text: &str) -> String {
    let escape = |letter: char| match letter {
        '"' | '\\' => format!("\\{letter}"),
        _ if letter.is_control() => format!("\\u{:04X}", u32::from(letter)),
        _ => letter.to_string(),
    };
    format!("\"{}\"", String::from_iter(text.chars().map(escape)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_text_stays_text() {
        let text = "C:\\users\\é \"x\"\n[package]\0\u{7f}";
        assert_eq!(DeValue::parse(&quote(text)).unwrap().get_ref().as_str(), Some(text));
    }
}
