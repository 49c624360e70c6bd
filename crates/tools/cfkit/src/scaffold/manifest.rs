//! A problem's `Cargo.toml`. Values go through a TOML writer, so that text from a page stays text.

use std::fs;
use std::path::Path;

use toml_edit::{DocumentMut, InlineTable, Item, Table, TableLike, Value};

use super::NEW_WORKSPACE;
use super::members::relative;
use crate::error::{Error, Result};
use crate::statement::Statement;
use crate::workspace::{Manifest, Workspace};

const STRESS_CRATE: &str = "cfkit-stress";
const HELPERS_DIR: &str = "crates/helpers";
const SETTINGS: [&str; 3] = ["package", "metadata", "cfkit"];

/// The manifest of a new crate in `dir`: the template's own, if it has one, with everything added that it lacks.
pub fn start(workspace: &Workspace, name: &str, dir: &Path, template: Option<&[u8]>) -> Result<DocumentMut> {
    let invalid = |cause| Error::setup(format!("the template's Cargo.toml: {cause}"), "correct that line");
    let mut document: DocumentMut = String::from_utf8_lossy(template.unwrap_or_default()).parse().map_err(invalid)?;
    let defaults: DocumentMut = NEW_WORKSPACE.parse().expect("the built-in manifest is valid");
    let shared = |section: &str, key: &str| {
        let declared = workspace.manifest.get(&["workspace", section, key]).is_some();
        if declared { inherited() } else { defaults["workspace"][section][key].clone() }
    };

    let package = table(&mut document, &["package"])?;
    package.insert("name", name.into());
    for key in ["edition", "rust-version"] {
        package.entry(key).or_insert(shared("package", key));
    }
    table(&mut document, &SETTINGS)?;

    let declared = workspace.manifest.get(&["workspace", "dependencies"]).and_then(Item::as_table_like);
    let declared = declared.into_iter().flat_map(|table| table.iter()).map(|(key, _)| key);
    let dependencies = table(&mut document, &["dependencies"])?;
    for key in ["itertools", "proconio", "rand"].into_iter().chain(declared).filter(|key| !key.starts_with("cfkit")) {
        dependencies.entry(key).or_insert(shared("dependencies", key));
    }
    let declared_paths: Vec<_> = workspace.manifest.path_dependencies().collect();
    for helper in helpers(workspace)?.iter().filter(|helper| !declared_paths.contains(&helper.dir)) {
        let by_path = InlineTable::from_iter([("path", relative(dir, &helper.dir))]);
        dependencies.entry(helper.name().unwrap_or_default()).or_insert(by_path.into());
    }
    if can_stress(workspace) {
        table(&mut document, &["dev-dependencies"])?.entry(STRESS_CRATE).or_insert(inherited());
    }
    Ok(document)
}

pub fn can_stress(workspace: &Workspace) -> bool {
    workspace.manifest.get(&["workspace", "dependencies", STRESS_CRATE]).is_some()
}

/// Adds the title and the settings that the manifest lacks, and returns whether there were any.
pub fn fill(document: &mut DocumentMut, statement: &Statement, notes: &mut Vec<String>) -> Result<bool> {
    let before = document.to_string();
    if let Some(title) = &statement.title {
        table(document, &["package"])?.entry("description").or_insert(title.into());
    }
    let settings = table(document, &SETTINGS)?;
    if let Some(url) = &statement.url {
        settings.entry("url").or_insert(url.into());
    }
    let from_page: [(&str, Option<Value>); 5] = [
        ("time-limit-ms", statement.time_limit_ms.map(|ms| i64::from(ms).into())),
        ("memory-limit-mb", statement.memory_limit_mb.map(|mb| i64::from(mb).into())),
        ("interactive", statement.interactive.then(|| true.into())),
        ("input-file", statement.input_file.as_ref().map(Value::from)),
        ("output-file", statement.output_file.as_ref().map(Value::from)),
    ];
    for (key, value) in from_page.into_iter().filter_map(|(key, value)| Some((key, value?))) {
        let kept = settings.entry(key).or_insert(value.clone().into());
        let meaning = |item: &Item| (item.as_integer(), item.as_bool(), item.as_str().map(str::to_owned));
        if meaning(kept) != meaning(&value.clone().into()) {
            notes.push(format!("the page says `{key} = {value}`; your own value in Cargo.toml was kept"));
        }
    }
    if !settings.contains_key("checker") {
        if statement.is_yes_no() {
            settings.insert("checker", "yes-no".into());
            notes.push("the samples say YES or NO, so `checker = \"yes-no\"` accepts them in any case".to_owned());
        } else if statement.has_decimals() {
            notes.push("the answers have decimals; if an error is allowed, set `checker = \"float:1e-6\"`".to_owned());
        }
    }
    Ok(document.to_string() != before)
}

/// Whether a crate was made from this statement.
pub fn describes(manifest: &Manifest, statement: &Statement) -> bool {
    manifest.text(&["package", "metadata", "cfkit", "url"]) == statement.url.as_deref()
        && manifest.text(&["package", "description"]) == statement.title.as_deref()
}

/// The libraries in the helpers' folder.
fn helpers(workspace: &Workspace) -> Result<Vec<Manifest>> {
    let entries = fs::read_dir(workspace.root.join(HELPERS_DIR)).into_iter().flatten().flatten();
    let mut dirs: Vec<_> = entries.map(|entry| entry.path()).filter(|dir| dir.join("Cargo.toml").is_file()).collect();
    dirs.sort();
    let mut helpers = dirs.iter().map(|dir| Manifest::read(dir)).collect::<Result<Vec<_>>>()?;
    helpers.retain(|it| it.name().is_some() && (it.get(&["lib"]).is_some() || it.dir.join("src/lib.rs").is_file()));
    Ok(helpers)
}

/// The value in `key.workspace = true`.
fn inherited() -> Item {
    let mut table = InlineTable::from_iter([("workspace", true)]);
    table.set_dotted(true);
    table.into()
}

/// The table at `keys`, made if need be.
fn table<'a>(document: &'a mut DocumentMut, keys: &[&str]) -> Result<&'a mut dyn TableLike> {
    let mut table: &mut dyn TableLike = document.as_table_mut();
    for key in keys {
        let mut empty = Table::new();
        empty.set_implicit(true);
        let not_table = || Error::setup(format!("`{key}` in the problem's Cargo.toml is not a table"), "make it one");
        table = table.entry(key).or_insert(Item::Table(empty)).as_table_like_mut().ok_or_else(not_table)?;
    }
    Ok(table)
}
