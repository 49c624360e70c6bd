//! `cfkit submit` after a save, beside `rustc -O` on the same bundle.

use cfkit_tests::{Scratch, run};

use crate::measure::{cfkit, medians, time};
use crate::table::{self, milliseconds, ratio};

/// The time of `submit` with all its checks, on one of the checkout's problems
#[derive(clap::Args)]
pub struct Args {
    #[arg(default_value = "cf1379f2")]
    problem: String,
    /// How many times to take each timing
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u16).range(1..))]
    rounds: u16,
}

pub fn main(Args { problem, rounds }: Args) {
    let scratch = Scratch::with_problem(&problem);
    let bundle = format!("submissions/{problem}.rs");
    let mut report = String::new();
    let [submit, rustc] = medians(rounds.into(), || {
        scratch.write("p/src/main.rs", scratch.read("p/src/main.rs") + "// An edit.\n");
        let submit = time(|| report = run(scratch.command(cfkit()).arg("submit")).exits(0).stdout);
        [submit, time(|| run(scratch.command("rustc").args(["--edition=2024", "-O", &bundle])).exits(0))]
    });
    println!("{report}");
    table::print(
        ["Problem", "submit", "`rustc -O`", "Ratio"],
        &[[problem, milliseconds(submit), milliseconds(rustc), ratio(submit, rustc)]],
    );
}
