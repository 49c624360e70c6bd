#[allow(dead_code, reason = "the checker's `main` is not called here")]
#[path = "../check.rs"]
mod checker;

use cfkit_stress::{Verdict, problem};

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
    problem!().brute_force_if_any();
}

#[test]
fn full_size() {
    let input = format!("100 100\n{}", format!("{}\n{}\n", ".".repeat(100), "..-.".repeat(25)).repeat(50));
    let run = problem!().run(&input);
    assert!(!run.verdict.is_failure(), "{}", run.reason);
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
fn greedy_colouring_passes_the_samples() {
    problem!().with_solution("tests/wrong/greedy.rs").samples();
}

#[test]
#[should_panic(expected = "WA on a generated input")]
fn greedy_colouring_is_caught() {
    problem!().with_solution("tests/wrong/greedy.rs").brute_force_if_any();
}
