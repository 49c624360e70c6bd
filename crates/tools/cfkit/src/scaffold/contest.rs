//! A problem as one binary of a package that holds its whole contest: `src/bin/a.rs`, with `samples/a/`.

use std::path::Path;

use toml_edit::{ArrayOfTables, Item, Table};

use super::{Outcome, Received, complete, manifest, template};
use crate::codeforces::Link;
use crate::error::{Error, Result};
use crate::problem::{Page, in_contest, index_in_name};
use crate::statement::Statement;
use crate::workspace::{Manifest, Package, Program, ProgramKind, Workspace};
use crate::{files, tools, ui};

/// The package that says it is this problem's contest, and the program in it, which may exist or not.
pub fn place(workspace: &Workspace, members: &[Manifest], statement: &Statement) -> Option<(Package, Program)> {
    let link = Link::from_url(statement.url.as_deref()?, None)?;
    if members.iter().any(|member| member.is_named(&statement.name)) {
        return None;
    }
    let packages = members.iter().filter_map(|member| Package::new(member.clone()));
    let mut packages = packages.filter(|it| workspace.problems_dir.as_ref().is_none_or(|dir| it.dir.starts_with(dir)));
    packages.find_map(|package| program_for(&package, &link).map(|program| (package, program)))
}

fn program_for(package: &Package, link: &Link) -> Option<Program> {
    let mut holds_contest = in_contest(package, link.index()).is_some_and(|own| own.id() == link.id());
    // The program with the package's name belongs to a crate for one problem.
    for program in package.programs.iter().filter(|program| program.name != package.name) {
        let is_apart = package.sets_apart(program) || index_in_name(&program.name).is_some();
        match Page::of(package, program).link().filter(|_| is_apart) {
            Some(own) if own.id() == link.id() => return Some(program.clone()),
            Some(own) => holds_contest |= own.is_in_contest_of(link),
            None => {}
        }
    }
    if !holds_contest {
        return None;
    }
    let name = link.index().to_lowercase();
    match package.programs.iter().find(|program| program.kind == ProgramKind::Bin && link.has_index(&program.name)) {
        // It has the index for a name, and yet its page is another problem's.
        Some(program) if Page::of(package, program).link().is_some() => None,
        Some(program) => Some(program.clone()),
        None => {
            let source = package.dir.join("src").join("bin").join(format!("{name}.rs"));
            Some(Program { kind: ProgramKind::Bin, name, source })
        }
    }
}

/// The test comes last, since it does not compile without its binary.
pub fn add(
    workspace: &Workspace,
    package: &Package,
    program: &Program,
    statement: &Statement,
    notes: &mut Vec<String>,
) -> Result<Received> {
    let name = format!("{} --{} {}", package.name, program.kind, program.name);
    let is_new = !program.source.exists();
    let contents = template::files(workspace, &package.name, statement)?;
    let main = &contents[Path::new(template::MAIN_FILE)];

    let mut manifest = package.manifest.clone();
    let samples_dir = package.own_samples_dir(program);
    std::fs::create_dir_all(&samples_dir).map_err(|cause| Error::io("create", &samples_dir, cause))?;
    let added_samples = complete(&mut manifest, &program.settings_keys(), &samples_dir, statement, notes)?;
    if is_new {
        manifest::add_dependencies(workspace, &mut manifest, main)?;
        files::write_atomic(&program.source, main)?;
    }
    if !package.programs.contains(program) {
        declare_if_needed(&mut manifest, program)?;
    }
    let is_changed = manifest.document.to_string() != package.manifest.document.to_string();
    if is_changed {
        manifest.save()?;
        notes.extend(tools::advice(workspace).map(|advice| format!("for `cargo test`, {advice}")));
    }
    let test = package.dir.join("tests").join(format!("{}.rs", program.name));
    if is_new && !test.exists() {
        files::write_atomic(&test, template::test_of_binary(workspace, &program.name))?;
    }

    let outcome = match (is_new, is_changed || added_samples) {
        (true, _) => Outcome::Created,
        (false, true) => Outcome::Updated,
        (false, false) => Outcome::Kept,
    };
    Ok(Received { name, source: program.source.clone(), outcome })
}

/// With `autobins = false`, Cargo does not look in `src/bin`.
fn declare_if_needed(manifest: &mut Manifest, program: &Program) -> Result<()> {
    if manifest.get(&["package", "autobins"]).and_then(Item::as_bool) != Some(false) {
        return Ok(());
    }
    let file = ui::path(&manifest.path());
    let bins = manifest.document.entry("bin").or_insert(Item::ArrayOfTables(ArrayOfTables::new()));
    let not_tables = || Error::setup(format!("{file}: `bin` is not written as [[bin]] tables"), "write it that way");
    bins.as_array_of_tables_mut().ok_or_else(not_tables)?.push(Table::from_iter([("name", &program.name)]));
    Ok(())
}
