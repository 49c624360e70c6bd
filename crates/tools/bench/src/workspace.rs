//! How the commands and the disk fare as a workspace grows to hundreds of problems.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use cfkit_tests::{Running, Scratch, run};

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
        let test = |name| workspace.after_an_edit(cfkit(), &["test", name]);
        let [by_id, by_index, watched, base] =
            medians(rounds.into(), || [test("1A"), test("a"), workspace.save_while_watching(), build()]);
        for (how, time) in [("test 1A", by_id), ("test a", by_index), ("test 1A --watch", watched)] {
            rows.push(row(
                format!("Save to verdict by `{how}`, one problem of {count}"),
                [time, base],
                "for `cargo build -p`",
            ));
        }
    }

    let size = megabytes(large.bytes_per_test_build());
    rows.push([
        format!("Test build of a problem and a backtrace, mean of {BUILT}"),
        size,
        String::new(),
        String::new(),
    ]);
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

    fn command(&self, program: impl AsRef<OsStr>, arguments: &[&str]) -> Command {
        let mut command = self.0.command(program);
        command.env("CARGO_TARGET_DIR", self.0.path("target")).args(arguments);
        command
    }

    fn run(&self, program: impl AsRef<OsStr>, arguments: &[&str]) {
        run(&mut self.command(program, arguments)).exits(0);
    }

    fn edit(&self) {
        let main = "crates/problems/cf1a/src/main.rs";
        self.0.write(main, self.0.read(main) + "// An edit.\n");
    }

    fn save_while_watching(&self) -> Duration {
        let mut watch = Running::start(self.command(cfkit(), &["test", "1A", "--watch"]));
        watch.wait_for("watching");
        time(|| {
            self.edit();
            watch.wait_for("1 of 1 accepted")
        })
    }

    fn after_an_edit(&self, program: impl AsRef<OsStr>, arguments: &[&str]) -> Duration {
        self.edit();
        time(|| self.run(program, arguments))
    }

    /// How much the target directory grows for each problem that is judged, shows a backtrace, and has its tests built.
    fn bytes_per_test_build(&self) -> u64 {
        let build = |contest: u64| {
            self.0.write(format!("crates/problems/cf{contest}a/samples/2.in"), "1\n");
            run(&mut self.command(cfkit(), &["test", &format!("{contest}A")])).exits(1).says("calls:");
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
