use std::fs;

use cfkit_tests::{PLANTED_BUGS, Scratch};

use super::stress;
use crate::measure::median;
use crate::table::{self, milliseconds};

pub fn main() {
    let rows = PLANTED_BUGS.map(|[name, right, wrong]| {
        eprintln!("planting: {name}");
        let scratch = Scratch::with_problem("cf1379f2");
        scratch.edit("p/src/main.rs", right, wrong);
        // The first run builds, and is not timed.
        stress(&scratch, &["--seed", "0"]).0.exits(1);
        let (times, queries): (Vec<_>, Vec<_>) = (1..=10)
            .map(|seed| {
                fs::remove_dir_all(scratch.path("p/samples")).unwrap();
                let (report, time) = stress(&scratch, &["--seed", &seed.to_string()]);
                report.exits(1).says("WA");
                (time, scratch.read("p/samples/stress-1.in").lines().count() - 1)
            })
            .unzip();
        let (slowest, most) = (*times.iter().max().unwrap(), queries.iter().max().unwrap().to_string());
        [name.to_owned(), milliseconds(median(times)), milliseconds(slowest), most]
    });
    table::print(["Bug, with ten seeds", "Found and shrunk: median", "Slowest", "Most queries left"], &rows);
}
