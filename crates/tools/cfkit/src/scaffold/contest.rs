//! A problem as one binary of a package that holds its whole contest: `src/bin/a.rs`, with `samples/a/`.

use std::path::Path;

use toml_edit::{Item, Table};

use super::{Outcome, Received, complete, helpers, manifest, template};
use cfkit_judge::{Error, Result};
use cfkit_project::{Link, Manifest, Package, Page, Target, TargetKind, Workspace, files, in_contest, index_in_name};

use crate::statement::Statement;

/// The package that says it is this problem's contest, and the program in it, which may exist or not.
pub fn place(workspace: &Workspace, members: &[Manifest], statement: &Statement) -> Option<(Package, Target)> {
    let link = Link::from_url(statement.url.as_deref()?, None)?;
    if members.iter().any(|member| member.is_named(&statement.name)) {
        return None;
    }
    let packages = members.iter().filter_map(|member| Package::new(member.clone()));
    let mut packages = packages.filter(|it| workspace.problems_dir.as_ref().is_none_or(|dir| it.dir.starts_with(dir)));
    packages.find_map(|package| target_for(&package, &link).map(|target| (package, target)))
}

fn target_for(package: &Package, link: &Link) -> Option<Target> {
    let mut holds_contest = in_contest(package, link.index()).is_some_and(|own| own.id() == link.id());
    // The program with the package's name belongs to a crate for one problem.
    for target in package.targets.iter().filter(|target| target.name != package.name) {
        let is_apart = package.sets_apart(target) || index_in_name(&target.name).is_some();
        match Page::of(package, target).link().filter(|_| is_apart) {
            Some(own) if own.id() == link.id() => return Some(target.clone()),
            Some(own) => holds_contest |= own.is_in_contest_of(link),
            None => {}
        }
    }
    if !holds_contest {
        return None;
    }
    let name = link.index().to_lowercase();
    match package.targets.iter().find(|target| target.kind == TargetKind::Bin && link.has_index(&target.name)) {
        // It has the index for a name, and yet its page is another problem's.
        Some(target) if Page::of(package, target).link().is_some() => None,
        Some(target) => Some(target.clone()),
        None => {
            let source = package.dir.join("src").join("bin").join(format!("{name}.rs"));
            Some(Target { kind: TargetKind::Bin, name, source })
        }
    }
}

/// The test comes last, since it does not compile without its binary.
pub fn add(
    workspace: &Workspace,
    package: &Package,
    target: &Target,
    statement: &Statement,
    notes: &mut Vec<String>,
) -> Result<Received> {
    let name = format!("{} --{} {}", package.name, target.kind, target.name);
    let is_new = !target.source.exists();
    let contents = template::files(workspace, &package.name, statement)?;
    let main = &contents[Path::new(template::MAIN_FILE)];

    let mut manifest = package.manifest.clone();
    let samples_dir = package.own_samples_dir(target);
    std::fs::create_dir_all(&samples_dir).map_err(Error::io("create", &samples_dir))?;
    let added_samples = complete(&mut manifest, &target.settings_keys(), &samples_dir, statement, notes)?;
    if is_new {
        manifest::add_dependencies(workspace, &mut manifest, main)?;
        files::write(&target.source, main)?;
    }
    if !package.targets.contains(target) {
        declare_if_needed(&mut manifest, target)?;
    }
    let is_changed = manifest.document.to_string() != package.manifest.document.to_string();
    if is_changed {
        manifest.save()?;
    }
    let test = package.dir.join("tests").join(format!("{}.rs", target.name));
    if is_new && !test.exists() {
        files::write(&test, template::test_of_binary(workspace, &target.name))?;
    }

    let outcome = match (is_new, is_changed || added_samples) {
        (true, _) => Outcome::Created,
        (false, true) => Outcome::Updated,
        (false, false) => Outcome::Kept,
    };
    Ok(Received { name, source: target.source.clone(), outcome })
}

/// With `autobins = false`, Cargo does not look in `src/bin`.
fn declare_if_needed(manifest: &mut Manifest, target: &Target) -> Result<()> {
    if manifest.get(&["package", "autobins"]).and_then(Item::as_bool) != Some(false) {
        return Ok(());
    }
    helpers::binaries(manifest)?.push(Table::from_iter([("name", &target.name)]));
    Ok(())
}
