#[allow(dead_code, reason = "the brute force's `main` is not called here")]
#[path = "../brute.rs"]
mod shifts;

use std::fmt;

use cfkit_stress::{Verdict, problem};
use rand::rngs::SmallRng;
use rand::{Rng, RngExt, SeedableRng};
use shifts::ROWS;

struct Board([[u8; 8]; 8]);

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|row| writeln!(f, "{}", row.escape_ascii()))
    }
}

/// A board from the spec is almost never fixable, so this starts from one that is and makes up to two slips.
fn generate(rng: &mut impl Rng) -> Board {
    let mut rows = [(); 8].map(|()| ROWS[rng.random_range(0..2)]);
    for _ in 0..rng.random_range(0..=2) {
        let [i, j, k] = [(); 3].map(|()| rng.random_range(0..8));
        if rng.random() {
            rows[i].swap(j, k);
        } else {
            rows[i][j] = b"WB"[k % 2];
        }
    }
    Board(rows)
}

fn brute(board: &Board) -> &'static str {
    shifts::answer(&board.0)
}

/// One letter a row: `w` and `b` alternate from that colour, and `x` is all black.
fn board(letters: &str) -> String {
    letters.replace('w', "WBWBWBWB\n").replace('b', "BWBWBWBW\n").replace('x', "BBBBBBBB\n")
}

#[test]
fn samples() {
    problem!().samples();
}

/// Every input is of full size.
#[test]
fn agrees_with_brute_force() {
    problem!().stress(generate).against(brute);
}

#[test]
fn agrees_on_boards_from_the_spec() {
    problem!().brute_force_if_any();
}

#[test]
fn both_answers_are_common() {
    let mut rng = SmallRng::seed_from_u64(1);
    let yes = (0..1000).filter(|_| brute(&generate(&mut rng)) == "YES").count();
    assert!((300..700).contains(&yes), "{yes} of 1000");
}

#[test]
fn known_cases() {
    for rows in ["wbbbwwbw", "wwwwwwww", "bwbwbwbw", "wbwbwbwb", "wbbbwwbb"] {
        problem!().case(&board(rows), "YES");
    }
    for rows in ["xxxxxxxx", "xbwbwbwb", "wbwbwbwx"] {
        problem!().case(&board(rows), "NO");
    }
}

#[test]
fn line_endings_and_blank_lines_change_nothing() {
    for (input, answer) in [(board("wbwbwbwb"), "YES"), (board("wbwbwbwx"), "NO")] {
        for saved in [&input.replace('\n', "\r\n"), &format!("\n{}", input.replace('\n', "\n\n")), input.trim_end()] {
            problem!().case(saved, answer);
        }
    }
}

#[test]
fn input_that_ends_early_is_an_error() {
    let input = board("xbwbwbwb");
    for end in 0..input.trim_end().len() {
        let run = problem!().run(&input[..end]);
        assert!(run.verdict == Verdict::RuntimeError && !run.stderr.is_empty(), "{:?}", &input[..end]);
    }
}

#[test]
fn counting_colours_passes_the_samples_and_is_caught() {
    let wrong = problem!().with_solution("tests/wrong/ends_differ.rs");
    wrong.samples();
    wrong.stress(generate).is_caught_by(brute);
}
