mod oracles;

use cfkit_stress::{Verdict, problem};
use oracles::{Case, Cell, kings, offline};
use rand::rngs::SmallRng;
use rand::{Rng, RngExt, SeedableRng};

/// A white cell of the 2×2 block in this row and column of blocks.
fn cell(row: usize, column: usize, upper_left: bool) -> Cell {
    (2 * row - usize::from(upper_left), 2 * column - usize::from(upper_left))
}

fn generate(rng: &mut impl Rng) -> Case {
    let (n, m, q) = (rng.random_range(1..=4), rng.random_range(1..=4), rng.random_range(1..=12));
    let toggles = (0..q).map(|_| cell(rng.random_range(1..=n), rng.random_range(1..=m), rng.random())).collect();
    Case { n, m, toggles }
}

/// Uniform queries give NO for good after a handful. Here odd cells keep below the antidiagonal and even cells above
/// it, where they never clash, but for a stray on the wrong side that is soon freed again.
fn generate_full_size(rng: &mut impl Rng) -> Case {
    const SIZE: usize = 200_000;
    let (mut toggles, mut stray) = (Vec::new(), None);
    while toggles.len() < SIZE {
        let row = rng.random_range(2..SIZE);
        let (above, below) = (rng.random_range(1..=SIZE - row), rng.random_range(SIZE - row + 1..=SIZE));
        let odd = rng.random();
        let safe = cell(row, if odd { below } else { above }, odd);
        toggles.push(match rng.random_range(0..10) {
            0 => stray.take().unwrap_or_else(|| *stray.insert(cell(row, if odd { above } else { below }, odd))),
            1 | 2 => {
                let earlier = toggles.get(rng.random_range(0..=toggles.len()));
                let is_safe = |&(i, j): &Cell| (i.div_ceil(2) + j.div_ceil(2) > SIZE) == (i % 2 == 1);
                earlier.copied().filter(is_safe).unwrap_or(safe)
            }
            _ => safe,
        });
    }
    Case { n: SIZE, m: SIZE, toggles }
}

#[track_caller]
fn assert_both_are_common(answers: &str) {
    let (yes, all) = (answers.matches("YES").count(), answers.lines().count());
    assert!((all / 4..all * 3 / 4).contains(&yes), "{yes} of {all} answers are YES");
}

#[test]
fn samples() {
    problem!().samples();
}

#[test]
fn agrees_with_brute_force() {
    problem!().stress(generate).against(kings::answers);
}

#[test]
fn agrees_on_inputs_from_the_spec() {
    problem!().brute_force_if_any();
}

#[test]
fn full_size() {
    problem!().full_size(generate_full_size).against(|case| {
        let answers = offline::answers(case);
        assert_both_are_common(&answers);
        assert!(answers.matches("YES\nNO").count() > 5000, "the answer must keep changing");
        answers
    });
}

#[test]
fn the_oracles_agree() {
    let (mut rng, mut all) = (SmallRng::seed_from_u64(1), String::new());
    for case in (0..100).map(|_| generate(&mut rng)) {
        let answers = kings::answers(&case);
        assert_eq!(offline::answers(&case), answers, "{case}");
        all += &answers;
    }
    assert_both_are_common(&all);
}

#[test]
fn known_cases() {
    for (input, answers) in [
        ("1 1 1/1 1", "YES"),
        ("1 1 2/1 1/2 2", "YES NO"),
        ("1 1 4/1 1/1 1/1 1/1 1", "YES YES YES YES"),
        ("2 2 4/1 1/1 3/3 1/3 3", "YES YES YES YES"),
        ("200000 200000 4/400000 400000/1 1/1 1/399999 399999", "YES NO YES NO"),
    ] {
        problem!().case(&(input.replace('/', "\n") + "\n"), answers);
    }
}

#[test]
fn line_endings_and_blank_lines_change_nothing() {
    for input in ["1 1 2\r\n1 1\r\n2 2\r\n", "\n1 1 2\n\n1 1\n\n\n2 2\n\n", "1 1 2\n1 1\n2 2"] {
        problem!().case(input, "YES NO");
    }
}

#[test]
fn input_that_ends_early_is_an_error() {
    let input = "1 1 2\n1 1\n2 2";
    for end in 0..input.len() {
        let run = problem!().run(&input[..end]);
        assert!(run.verdict == Verdict::RuntimeError && !run.stderr.is_empty(), "{:?}", &input[..end]);
    }
}

#[test]
fn always_yes_is_caught() {
    problem!().with_solution("tests/wrong/always_yes.rs").stress(generate).is_caught_by(kings::answers);
}

#[test]
fn one_cell_a_row_passes_the_samples_and_is_caught() {
    let wrong = problem!().with_solution("tests/wrong/one_cell_a_row.rs");
    wrong.samples();
    wrong.stress(generate).is_caught_by(kings::answers);
}
