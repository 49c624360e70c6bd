use cfkit_tests::Scratch;

use super::planted;
use crate::stress::stress;
use crate::table::{self, milliseconds};

pub fn main() {
    let scratch = Scratch::with_brute_force();
    let rows = planted::all(include_str!("slow.txt")).into_iter().map(|program| {
        eprintln!("planting: {}", program.name);
        let line = |report: &str, start: &str| {
            let rest = report.lines().find_map(|line| line.strip_prefix(start));
            rest.unwrap_or("nothing").to_owned()
        };
        program.install(&scratch, false);
        let fixed = stress(&scratch, &["--max", "--seed", "1"]).0.exits(0).stdout;
        program.install(&scratch, true);
        let (report, time) = stress(&scratch, &["--max", "--seed", "1"]);
        let found = line(&report.stdout, "p: ");
        assert!(found == "nothing" || found.contains(&program.expectation), "it was found by another shape: {found}");
        [program.name, found, milliseconds(time), line(&fixed, "worst time: ")]
    });
    table::print(["Fault", "Found", "With the builds", "Once fixed"], &rows.collect::<Vec<_>>());
}
