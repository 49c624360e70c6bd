//! Reading a problem's manifest, and deriving from it one for a program that stands beside the solution.

use std::fs;
use std::path::{Path, PathBuf};

use toml::{Table, Value};

use crate::Error;

pub fn read(path: &Path) -> Result<Table, Error> {
    let text = fs::read_to_string(path).map_err(Error::io("read", path))?;
    text.parse().map_err(|cause| Error::new(format!("{}: {cause}", path.display()), "mend the manifest"))
}

/// The manifest of a package whose only binary is `source`, and the root of the problem's workspace.
pub fn for_program(name: &str, source: &Path, problem: &Path) -> Result<(String, PathBuf), Error> {
    let code = fs::read_to_string(source).map_err(Error::io("read", source))?;
    let own = read(&problem.join("Cargo.toml"))?;
    let (root, shared) = workspace_of(problem, &own)?;

    // A dependency that the file never names is left out, since it may take seconds to compile.
    let words: Vec<_> = code.split(|letter: char| !letter.is_alphanumeric() && letter != '_').collect();
    let has_other_files = words.contains(&"include") || words.contains(&"mod");
    let is_used = |name: &str| has_other_files || words.contains(&&*name.replace('-', "_"));
    let mut dependencies = anchored(get(&own, &["dev-dependencies"]), problem);
    dependencies.extend(anchored(get(&own, &["dependencies"]), problem));
    if let Some(name) = get(&own, &["package", "name"]).and_then(Value::as_str)
        && (own.contains_key("lib") || problem.join("src/lib.rs").is_file())
    {
        dependencies.insert(name.to_owned(), table([("path", text(problem))]));
    }
    dependencies.retain(|name, _| is_used(name));
    for (_, dependency) in &mut dependencies {
        dependency.as_table_mut().map(|dependency| dependency.remove("optional"));
    }

    let edition = get(&own, &["package", "edition"]).filter(|edition| edition.is_str());
    let edition = edition.or(get(&shared, &["workspace", "package", "edition"])).cloned().unwrap_or("2021".into());
    let mut profile = get(&shared, &["profile", "dev"]).and_then(Value::as_table).cloned().unwrap_or_default();
    profile.entry("opt-level").or_insert(1.into());
    profile.entry("debug").or_insert(false.into());
    let patches = get(&shared, &["patch"]).and_then(Value::as_table).into_iter().flatten();
    let patches: Table = patches.map(|(from, crates)| (from.clone(), anchored(Some(crates), &root).into())).collect();
    let inherited = anchored(get(&shared, &["workspace", "dependencies"]), &root);

    let mut manifest = Table::new();
    manifest.insert("package".into(), table([("name", name.into()), ("edition", edition)]));
    manifest.insert("bin".into(), vec![table([("name", name.into()), ("path", text(source))])].into());
    manifest.insert("profile".into(), table([("dev", profile.into())]));
    manifest.insert("workspace".into(), table([("dependencies", inherited.into()), ("resolver", "3".into())]));
    if !dependencies.is_empty() {
        manifest.insert("dependencies".into(), dependencies.into());
        manifest.insert("patch".into(), patches.into());
    }
    Ok((manifest.to_string(), root))
}

/// The folder and manifest of the workspace. A lone package is its own.
fn workspace_of(problem: &Path, own: &Table) -> Result<(PathBuf, Table), Error> {
    let named = get(own, &["package", "workspace"]).and_then(Value::as_str).map(|root| problem.join(root));
    for folder in named.as_deref().unwrap_or(problem).ancestors().filter(|it| it.join("Cargo.toml").is_file()) {
        let manifest = read(&folder.join("Cargo.toml"))?;
        if manifest.contains_key("workspace") {
            return Ok((folder.to_owned(), manifest));
        }
    }
    Ok((problem.to_owned(), own.clone()))
}

/// A table of dependencies, with its paths made absolute.
fn anchored(dependencies: Option<&Value>, base: &Path) -> Table {
    let mut dependencies = dependencies.and_then(Value::as_table).cloned().unwrap_or_default();
    for (_, dependency) in &mut dependencies {
        if let Some(Value::String(path)) = dependency.get_mut("path") {
            *path = base.join(&*path).display().to_string();
        }
    }
    dependencies
}

pub fn get<'a>(manifest: &'a Table, keys: &[&str]) -> Option<&'a Value> {
    keys[1..].iter().try_fold(manifest.get(keys[0])?, |value, key| value.get(key))
}

fn table<const N: usize>(entries: [(&str, Value); N]) -> Value {
    Value::Table(entries.into_iter().map(|(key, value)| (key.to_owned(), value)).collect())
}

fn text(path: &Path) -> Value {
    path.display().to_string().into()
}
