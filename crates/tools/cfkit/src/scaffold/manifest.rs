//! A problem's `Cargo.toml`. Values go through a TOML writer, so that text from a page stays text.

use std::path::Path;

use toml_edit::{Array, DocumentMut, InlineTable, Item, TableLike, Value};

use super::{NEW_WORKSPACE, libraries};
use cfkit_judge::{Error, Result};
use cfkit_project::{Manifest, Workspace};

use crate::client;
use crate::statement::Statement;

/// The manifest of a new crate in `dir`: the template's own, if it has one, with what it lacks of `[package]`.
pub fn start(workspace: &Workspace, name: &str, dir: &Path, template: Option<&[u8]>) -> Result<Manifest> {
    let invalid = |cause| Error::setup(format!("the template's Cargo.toml: {cause}"), "");
    let document = String::from_utf8_lossy(template.unwrap_or_default()).parse().map_err(invalid)?;
    let mut manifest = Manifest { dir: dir.to_owned(), document };
    let package = manifest.table(&["package"])?;
    package.insert("name", name.into());
    for key in ["edition", "rust-version"] {
        package.entry(key).or_insert(shared(workspace, "package", key));
    }
    // A template that was copied from a problem must not send the new one to that problem's page.
    package.remove("description");
    package.remove("default-run");
    let settings = manifest.table(&["package", "metadata", "cfkit"])?;
    settings.remove("url");
    settings.remove("bin");
    Ok(manifest)
}

/// Adds those of the usual dependencies that the manifest lacks, for a solution that starts as `main`.
pub fn add_dependencies(workspace: &Workspace, manifest: &mut Manifest, main: &[u8]) -> Result<()> {
    let offered = libraries::offered(workspace, &manifest.dir)?;
    let dependencies = manifest.table(&["dependencies"])?;
    for (key, value) in offered {
        dependencies.entry(&key).or_insert(value);
    }
    if String::from_utf8_lossy(main).contains("#[fastout]") {
        let proconio = dependencies.get_mut("proconio").expect("it was added above");
        let in_workspace = workspace.manifest.get(&["workspace", "dependencies", "proconio"]);
        let inherits_feature = proconio.get("workspace").is_some() && in_workspace.is_some_and(has_derive);
        if !inherits_feature && !has_derive(proconio) {
            add_derive(proconio);
        }
    }
    if client::is_declared(workspace) {
        manifest.table(&["dev-dependencies"])?.entry(client::CRATE).or_insert(inherited());
    }
    Ok(())
}

/// The workspace's value if it declares one, and otherwise that of a new workspace.
pub fn shared(workspace: &Workspace, section: &str, key: &str) -> Item {
    if workspace.manifest.get(&["workspace", section, key]).is_some() {
        return inherited();
    }
    let defaults: DocumentMut = NEW_WORKSPACE.parse().expect("the built-in manifest is valid");
    defaults["workspace"][section][key].clone()
}

/// Whether a dependency on proconio has the feature that `#[fastout]` needs.
fn has_derive(proconio: &Item) -> bool {
    let features = proconio.get("features").and_then(Item::as_array);
    features.is_some_and(|features| features.iter().any(|feature| feature.as_str() == Some("derive")))
}

fn add_derive(proconio: &mut Item) {
    if let Some(version) = proconio.as_str() {
        *proconio = InlineTable::from_iter([("version", version)]).into();
    }
    let features = proconio.as_table_like_mut().map(|table| table.entry("features").or_insert(Array::new().into()));
    if let Some(features) = features.and_then(Item::as_array_mut) {
        features.push("derive");
    }
}

/// Adds the settings that the table lacks.
pub fn fill_settings(settings: &mut dyn TableLike, statement: &Statement, notes: &mut Vec<String>) {
    if let Some(url) = &statement.url {
        settings.entry("url").or_insert(url.into());
    }
    let from_page: [(&str, Option<Value>); 6] = [
        ("time-limit-ms", statement.time_limit_ms.map(|ms| i64::from(ms).into())),
        ("memory-limit-mb", statement.memory_limit_mb.map(|mb| i64::from(mb).into())),
        ("interactive", statement.interactive.then(|| true.into())),
        ("run-twice", statement.run_twice.then(|| true.into())),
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
        statement.checker.as_ref().map(|checker| settings.insert("checker", checker.into()));
        notes.extend(statement.notes.iter().cloned());
    }
}

/// The value in `key.workspace = true`.
fn inherited() -> Item {
    let mut table = InlineTable::from_iter([("workspace", true)]);
    table.set_dotted(true);
    table.into()
}
