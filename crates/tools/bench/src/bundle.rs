//! The bundler: its time beside rustc's, how fast its files print, and how its time and memory grow with a library's size.

use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::time::Duration;

use cfkit_tests::{Scratch, checkout, run};

use crate::measure::{cfkit, median, medians, time};
use crate::table::{self, megabytes, milliseconds, ratio};

/// Bundling after an edit beside `rustc -O`, printing, and with libraries of up to twenty times the size of itertools (needs GNU time)
#[derive(clap::Args)]
pub struct Args {
    /// How many times to take each timing
    #[arg(long, default_value_t = 11, value_parser = clap::value_parser!(u16).range(1..))]
    rounds: u16,
}

pub fn main(Args { rounds }: Args) {
    let scratch = workspace("size-adaptors");
    let [again, first, rustc] = timings(&scratch, rounds);
    let row = |name: &str, time| [name.to_owned(), milliseconds(time), ratio(time, rustc)];
    let rows = [row("Bundle after an edit", again), row("Bundle with nothing cached", first), row("`rustc -O`", rustc)];
    table::print(["proconio and five itertools methods", "Time", "Beside `rustc -O`"], &rows);

    let rows = ["size-rational64", "size-indexmap"].map(|case| dropping_bodies(case, rounds));
    println!();
    table::print(["Needs bodies dropped", "Bundle after an edit", "With nothing cached", "`rustc -O`"], &rows);

    let [bundled, buffered, plain] = printing(rounds);
    let row = |name: &str, time| [name.to_owned(), milliseconds(time), ratio(time, buffered)];
    let rows =
        [row("`println!`, bundled", bundled), row("`BufWriter`", buffered), row("`println!`, as written", plain)];
    println!();
    table::print(["200,000 lines", "Time", "Beside `BufWriter`"], &rows);

    let itertools = scratch.source_of("itertools");
    let rows = [1, 2, 5, 10, 20].map(|copies| growth(&itertools, copies, rounds));
    println!();
    table::print(["Copies of itertools", "Source", "Time", "Peak memory"], &rows);
}

fn workspace(case: &str) -> Scratch {
    Scratch::for_bundling(&fs::read_to_string(checkout().join(format!("tests/bundles/{case}.txt"))).unwrap())
}

/// Bundling after an edit, bundling with no edition fixes cached, and `rustc -O` on the result.
fn timings(scratch: &Scratch, rounds: u16) -> [Duration; 3] {
    let source = scratch.read("sol/src/main.rs");
    let mut edits = 0;
    let mut bundle = || {
        edits += 1;
        scratch.write("sol/src/main.rs", format!("{source}const EDITS: u32 = {edits};\n"));
        time(|| run(scratch.command(cfkit()).args(["bundle", "-o", "bundle.rs"])).exits(0))
    };
    medians(rounds.into(), || {
        let again = bundle();
        fs::remove_dir_all(scratch.target_dir().join("cfkit/migrations")).unwrap();
        let first = bundle();
        let rustc = time(|| run(scratch.command("rustc").args(["--edition=2024", "-O", "bundle.rs"])).exits(0));
        [again, first, rustc]
    })
}

fn dropping_bodies(case: &str, rounds: u16) -> [String; 4] {
    let [again, first, rustc] = timings(&workspace(case), rounds);
    let beside_rustc = |time| format!("{} ({})", milliseconds(time), ratio(time, rustc));
    [case.to_owned(), beside_rustc(again), beside_rustc(first), milliseconds(rustc)]
}

/// Printing to a file with `println!` in a bundle, with a `BufWriter`, and with std's own `println!`.
fn printing(rounds: u16) -> [Duration; 3] {
    let plain = "fn main() { for i in 0..200_000u64 { println!(\"{}\", i * i) } }";
    let buffered = "use std::io::*; fn main() { let mut out = BufWriter::new(stdout().lock()); \
                    for i in 0..200_000u64 { writeln!(out, \"{}\", i * i).unwrap() } }";
    let scratch = Scratch::for_bundling(&format!("-- crates\nsol 2024\n-- sol/src/main.rs\n{plain}\n"));
    let bundled = run(scratch.command(cfkit()).args(["bundle", "-o", "-"])).exits(0).stdout;
    let programs = [("bundled", bundled.as_str()), ("buffered", buffered), ("plain", plain)].map(|(name, source)| {
        let compiled = scratch.compile(source, Some("2024"), &["-O"]);
        let program = compiled.with_file_name(name).with_extension(std::env::consts::EXE_EXTENSION);
        fs::rename(compiled, &program).unwrap();
        program
    });
    medians(rounds.into(), || {
        programs.each_ref().map(|program| {
            let output = fs::File::create(scratch.path("output")).unwrap();
            time(|| assert!(scratch.command(program).stdout(output).status().unwrap().success()))
        })
    })
}

/// One library holds every copy, and the solution uses each. `true` stands in for rustc, to leave only our own work.
fn growth(itertools: &Path, copies: usize, rounds: u16) -> [String; 4] {
    let scratch = Scratch::for_bundling(
        "-- crates\nsol 2021; big\nbig 2021; either = \"1\"; [features]; default = [\"use_std\", \"use_alloc\"]; \
         use_std = []; use_alloc = []\n",
    );
    let (mut library, mut main, mut bytes) = ("extern crate alloc;\n".to_owned(), "fn main() {\n".to_owned(), 0);
    for copy in (0..copies).map(|number| format!("copy{number}")) {
        bytes += copy_as_module(&scratch, itertools, &Path::new("big/src").join(&copy), &copy);
        writeln!(library, "#[path = \"{copy}/lib.rs\"] pub mod {copy};").unwrap();
        let calls = "(0..3).sorted().tuple_windows::<(u8, u8)>().permutations(2).collect_vec()";
        writeln!(main, "{{ use big::{copy}::Itertools; println!(\"{{:?}}\", {calls}); }}").unwrap();
    }
    scratch.write("big/src/lib.rs", library);
    scratch.write("sol/src/main.rs", main + "}\n");
    let bundle = || {
        let mut command = scratch.command("time");
        command.args(["--format=%M", "--output=memory"]).arg(cfkit()).args(["bundle", "--max-bytes=9999999"]);
        time(|| run(command.env("CFKIT_RUSTC", "true")).exits(0))
    };
    let elapsed = median((0..rounds).map(|_| bundle()));
    let kilobytes: u64 = scratch.read("memory").trim().parse().unwrap();
    [copies.to_string(), megabytes(bytes), milliseconds(elapsed), megabytes(kilobytes << 10)]
}

fn copy_as_module(scratch: &Scratch, from: &Path, to: &Path, name: &str) -> u64 {
    if from.is_dir() {
        let names = fs::read_dir(from).unwrap().map(|entry| entry.unwrap().file_name());
        return names.map(|entry| copy_as_module(scratch, &from.join(&entry), &to.join(&entry), name)).sum();
    }
    let text = fs::read_to_string(from).unwrap().replace("crate::", &format!("crate::{name}::"));
    scratch.write(to, text.replace("#[macro_export]", ""));
    text.len() as u64
}
