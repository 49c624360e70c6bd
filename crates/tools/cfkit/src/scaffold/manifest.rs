//! A problem's `Cargo.toml`. Values go through a TOML writer, so that text from a page stays text.

use std::path::Path;

use toml_edit::{Array, DocumentMut, InlineTable, Item, TableLike, Value};

use super::NEW_WORKSPACE;
use super::members::relative;
use crate::error::{Error, Result};
use crate::files;
use crate::statement::Statement;
use crate::tools::{Library, STRESS_CRATE};
use crate::workspace::{Manifest, Workspace};

const HELPERS_DIR: &str = "crates/helpers";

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
    Ok(manifest)
}

/// Adds those of the usual dependencies that the manifest lacks, for a solution that starts as `main`.
pub fn add_dependencies(workspace: &Workspace, manifest: &mut Manifest, main: &[u8]) -> Result<()> {
    let dir = manifest.dir.clone();
    let declared = workspace.manifest.get(&["workspace", "dependencies"]).and_then(Item::as_table_like);
    let declared = declared.into_iter().flat_map(|table| table.iter()).map(|(key, _)| key);
    let dependencies = manifest.table(&["dependencies"])?;
    for key in ["itertools", "proconio", "rand"].into_iter().chain(declared).filter(|key| !key.starts_with("cfkit")) {
        dependencies.entry(key).or_insert(shared(workspace, "dependencies", key));
    }
    let declared_paths: Vec<_> = workspace.manifest.path_dependencies().collect();
    for helper in helpers(workspace)?.iter().filter(|helper| !declared_paths.contains(&helper.dir)) {
        let by_path = InlineTable::from_iter([("path", relative(&dir, &helper.dir))]);
        dependencies.entry(helper.name().unwrap_or_default()).or_insert(by_path.into());
    }
    if String::from_utf8_lossy(main).contains("#[fastout]") {
        let proconio = dependencies.get_mut("proconio").expect("it was added above");
        let in_workspace = workspace.manifest.get(&["workspace", "dependencies", "proconio"]);
        let inherits_feature = proconio.get("workspace").is_some() && in_workspace.is_some_and(has_derive);
        if !inherits_feature && !has_derive(proconio) {
            add_derive(proconio);
        }
    }
    if Library::of(workspace) != Library::Missing {
        manifest.table(&["dev-dependencies"])?.entry(STRESS_CRATE).or_insert(inherited());
    }
    Ok(())
}

/// The workspace's value if it declares one, and otherwise that of a new workspace.
fn shared(workspace: &Workspace, section: &str, key: &str) -> Item {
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
            notes.push(
                "the samples say YES or NO, so `checker = \"yes-no\"` accepts them in any letter case".to_owned(),
            );
        } else if statement.has_decimals() {
            notes.push("the answers have decimals; if an error is allowed, set `checker = \"float:1e-6\"`".to_owned());
        }
    }
}

/// The libraries in the helpers' folder.
fn helpers(workspace: &Workspace) -> Result<Vec<Manifest>> {
    let mut dirs = files::list(&workspace.root.join(HELPERS_DIR));
    dirs.retain(|dir| dir.join("Cargo.toml").is_file());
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
