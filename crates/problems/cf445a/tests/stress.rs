#[allow(dead_code, reason = "the checker's `main` is not called here")]
#[path = "../check.rs"]
mod checker;

use std::fmt;

use cfkit_stress::{Verdict, problem};
use rand::{Rng, RngExt};

struct Grid(Vec<String>);

impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{} {}\n{}", self.0.len(), self.0[0].len(), self.0.join("\n"))
    }
}

fn grid(rng: &mut impl Rng, n: usize, m: usize) -> Grid {
    let bad = rng.random_range(0.0..0.6);
    Grid((0..n).map(|_| (0..m).map(|_| if rng.random_bool(bad) { '-' } else { '.' }).collect()).collect())
}

fn generate(rng: &mut impl Rng) -> Grid {
    let (n, m) = (rng.random_range(1..=6), rng.random_range(1..=6));
    grid(rng, n, m)
}

/// Colours each region by flood fill, starting with white, so that its board is seldom the solution's.
fn flood_fill(grid: &Grid) -> String {
    let mut board: Vec<Vec<char>> = grid.0.iter().map(|row| row.chars().collect()).collect();
    let (n, m) = (board.len(), board[0].len());
    let mut pending: Vec<_> = (0..n * m).map(|cell| (cell / m, cell % m, 'W')).collect();
    while let Some((i, j, colour)) = pending.pop() {
        if i < n && j < m && board[i][j] == '.' {
            board[i][j] = colour;
            let other = if colour == 'W' { 'B' } else { 'W' };
            let neighbours = [(i + 1, j), (i, j + 1), (i.wrapping_sub(1), j), (i, j.wrapping_sub(1))];
            pending.extend(neighbours.map(|(i, j)| (i, j, other)));
        }
    }
    board.iter().map(|row| String::from_iter(row) + "\n").collect()
}

fn lines(text: &str) -> String {
    text.replace('/', "\n") + "\n"
}

#[track_caller]
fn prints(input: &str, board: &str) {
    let run = problem!().run(input);
    assert!(!run.verdict.is_failure(), "{input:?}: {}", run.reason);
    assert_eq!(String::from_utf8_lossy(&run.output), lines(board), "{input:?}");
}

#[test]
fn samples() {
    problem!().samples();
}

#[test]
fn satisfies_the_checker() {
    problem!().stress(generate).against(flood_fill);
}

#[test]
fn full_size() {
    problem!().full_size(|rng| grid(rng, 100, 100)).against(flood_fill);
}

#[test]
fn known_cases() {
    for (input, board) in [
        ("1 1/.", "B"),
        ("1 1/-", "-"),
        ("2 2/../..", "BW/WB"),
        ("3 3/-../.-./..-", "-WB/W-W/BW-"),
        ("1 5/.....", "BWBWB"),
        ("5 1/././././.", "B/W/B/W/B"),
        ("2 3/---/...", "---/WBW"),
        ("3 3/.../.../...", "BWB/WBW/BWB"),
        ("3 3/---/-.-/---", "---/-B-/---"),
    ] {
        prints(&lines(input), board);
    }
}

#[test]
fn line_endings_and_blank_lines_change_nothing() {
    for input in ["2 2\r\n.-\r\n..\r\n", "\n2 2\n\n.-\n\n\n..\n\n", "2 2\n.-\n.."] {
        prints(input, "B-/WB");
    }
}

#[test]
fn input_that_ends_early_is_an_error() {
    let input = "2 3\n.-.\n...";
    for end in 0..input.len() {
        let run = problem!().run(&input[..end]);
        assert!(run.verdict == Verdict::RuntimeError && !run.stderr.is_empty(), "{:?}", &input[..end]);
    }
}

#[test]
fn the_checker_accepts_any_valid_board() {
    for (input, board) in [("3 3/-../.-./..-", "-BW/W-B/BW-"), ("2 3/---/...", "---/BWB"), ("1 3/.-.", "W-B \r/")] {
        assert_eq!(checker::check(&lines(input), &lines(board)), Ok(()));
    }
}

#[test]
fn the_checker_rejects_each_fault() {
    for (board, reason) in [
        ("", "expected 2 rows, found 0"),
        ("BW/W-/BW", "expected 2 rows, found 3"),
        ("BWB/W-", "row 1: expected 2 cells, found 3"),
        ("BW/W", "row 2: expected 2 cells, found 1"),
        ("BW/WB", "row 2, column 2: a bad cell must stay `-`"),
        ("B./W-", "row 1, column 2: a good cell must hold B or W"),
        ("B-/W-", "row 1, column 2: a good cell must hold B or W"),
        ("bW/W-", "row 1, column 1: a good cell must hold B or W"),
        ("BB/W-", "row 1, column 2: the same colour as the cell to the left"),
        ("BW/B-", "row 2, column 1: the same colour as the cell above"),
    ] {
        assert_eq!(checker::check(&lines("2 2/../.-"), &lines(board)), Err(reason.to_owned()));
    }
}

#[test]
fn greedy_colouring_passes_the_samples_and_is_caught() {
    let wrong = problem!().with_solution("tests/wrong/greedy.rs");
    wrong.samples();
    wrong.stress(generate).is_caught_by(flood_fill);
}
