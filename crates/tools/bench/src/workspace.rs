//! How the commands and the disk fare as a workspace grows to hundreds of problems.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::fs;
use std::path::Path;
use std::time::Duration;

use cfkit_tests::{Scratch, run};

use crate::measure::{cfkit, medians, time};
use crate::table::{self, megabytes, milliseconds, ratio};

const SOLUTION: &str = r#"use itertools::Itertools;
use proconio::input;

fn main() {
    input! { n: usize, mut a: [i64; n] }
    a.sort_unstable();
    println!("{}", a.iter().join(" "));
}
"#;
/// How many problems have their tests built, to find the size of one.
const BUILT: u64 = 10;

/// Bundling, time to a verdict and disk use, with one problem and with many
#[derive(clap::Args)]
pub struct Args {
    /// How many problems the large workspace has
    #[arg(long, default_value_t = 500, value_parser = clap::value_parser!(u64).range(BUILT + 1..))]
    problems: u64,
    /// How many times to take each timing
    #[arg(long, default_value_t = 11, value_parser = clap::value_parser!(u16).range(1..))]
    rounds: u16,
}

pub fn main(Args { problems, rounds }: Args) {
    eprintln!("building two workspaces");
    let (small, large) = (Workspace::new(1), Workspace::new(problems));
    let row = |measure: String, [time, base]: [Duration; 2], base_name: &str| {
        [measure, milliseconds(time), format!("{} {base_name}", milliseconds(base)), ratio(time, base)]
    };
    let mut rows = Vec::new();

    let bundle = |workspace: &Workspace| workspace.after_an_edit(cfkit(), &["bundle", "1A"]);
    let times = medians(rounds.into(), || [bundle(&large), bundle(&small)]);
    rows.push(row(format!("Bundle one problem of {problems}"), times, "for one of 1"));

    for (workspace, count) in [(&small, 1), (&large, problems)] {
        let build = || workspace.after_an_edit(env!("CARGO"), &["build", "-p", "cf1a"]);
        let times = medians(rounds.into(), || [workspace.after_an_edit(cfkit(), &["test", "1A"]), build()]);
        rows.push(row(format!("Save to verdict, one problem of {count}"), times, "for `cargo build -p`"));
    }

    let size = megabytes(large.bytes_per_test_build());
    rows.push([format!("Test build of a problem, mean of {BUILT}"), size, String::new(), String::new()]);
    table::print(["Measure", "Result", "Beside", "Ratio"], &rows);
}

/// What `cfkit init` and `cfkit new` make, with a target directory of its own.
struct Workspace(Scratch);

impl Workspace {
    fn new(problems: u64) -> Self {
        let workspace = Self(Scratch::empty());
        workspace.run(cfkit(), &["init", "."]);
        let ids: Vec<String> = (1..=problems).map(|contest| format!("{contest}A")).collect();
        workspace.run(cfkit(), &Vec::from_iter(["new"].into_iter().chain(ids.iter().map(String::as_str))));
        for contest in 1..=problems {
            let write = |path, text| workspace.0.write(format!("crates/problems/cf{contest}a/{path}"), text);
            write("src/main.rs", SOLUTION);
            write("samples/1.in", "3\n3 1 2\n");
            write("samples/1.out", "1 2 3\n");
        }
        workspace
    }

    fn run(&self, program: impl AsRef<OsStr>, arguments: &[&str]) {
        run(self.0.command(program).env("CARGO_TARGET_DIR", self.0.path("target")).args(arguments)).exits(0);
    }

    fn after_an_edit(&self, program: impl AsRef<OsStr>, arguments: &[&str]) -> Duration {
        let main = "crates/problems/cf1a/src/main.rs";
        self.0.write(main, self.0.read(main) + "// An edit.\n");
        time(|| self.run(program, arguments))
    }

    /// How much the target directory grows for each problem that is judged and has its tests built.
    fn bytes_per_test_build(&self) -> u64 {
        let build = |contest: u64| {
            self.run(cfkit(), &["test", &format!("{contest}A")]);
            self.run(env!("CARGO"), &["test", "--no-run", "-p", &format!("cf{contest}a")]);
        };
        let size = || bytes_in(&self.0.path("target"), &mut HashSet::new());
        build(1);
        let before = size();
        (2..=BUILT + 1).for_each(build);
        (size() - before) / BUILT
    }
}

/// Hard links to one file, which Cargo makes for every executable, have one length and time and are counted once.
fn bytes_in(path: &Path, seen: &mut HashSet<(u64, std::time::SystemTime)>) -> u64 {
    let metadata = fs::symlink_metadata(path).unwrap();
    if metadata.is_dir() {
        return fs::read_dir(path).unwrap().map(|entry| bytes_in(&entry.unwrap().path(), seen)).sum();
    }
    if seen.insert((metadata.len(), metadata.modified().unwrap())) { metadata.len() } else { 0 }
}
