//! Finds the test at fault in a sample of many tests.
//!
//! The spec splits the input, but nothing says where each test's answer ends. So the solution's outputs for the tests
//! alone are laid along the expected output. Where that leaves a doubt, no test is named.

use std::cell::Cell;
use std::time::Duration;

use cfkit_judge::{Judge, Judgement, Verdict, interrupted, tokens};
use cfkit_spec::Spec;

/// No test is started once the runs have taken this long.
const MOST_TIME: Duration = Duration::from_secs(2);

/// What the tests of a failed sample do when each runs alone.
pub enum Alone {
    /// The first that fails. `number` counts from 1.
    Fails {
        number: usize,
        count: usize,
        input: Vec<u8>,
        expected: Option<Vec<u8>>,
        judgement: Box<Judgement>,
    },
    AllPass {
        count: usize,
    },
}

/// `failure` is the judgement of the whole input.
pub fn find_lone_test(
    judge: &Judge,
    spec: &Spec,
    input: &[u8],
    expected: Option<&[u8]>,
    failure: &Judgement,
) -> Option<Alone> {
    let tests = spec.split_tests(input).ok().filter(|tests| tests.len() > 1)?;
    let judge = judge.with_rough_memory();
    let count = tests.len();
    let spent = Cell::new(Duration::ZERO);
    let run = |test: &[u8], expected: Option<&[u8]>| {
        let has_time = spent.get() < MOST_TIME && !interrupted();
        has_time.then(|| judge.run(test, expected).ok())?.inspect(|run| spent.update(|spent| spent + run.time))
    };
    let fails = |index: usize, expected: Option<&[u8]>, judgement: Judgement| {
        let (input, expected) = (tests[index].clone(), expected.map(<[u8]>::to_vec));
        Some(Alone::Fails { number: index + 1, count, input, expected, judgement: Box::new(judgement) })
    };

    let mut outputs = Vec::new();
    for (index, test) in tests.iter().enumerate() {
        let judgement = run(test, None)?;
        if judgement.verdict.is_failure() {
            return (judgement.verdict == failure.verdict).then(|| fails(index, None, judgement))?;
        }
        outputs.push(judgement.output);
    }

    let answers = split_answers(expected?, &outputs)?;
    for (index, answer) in answers.iter().enumerate() {
        if tokens(answer).eq(tokens(&outputs[index])) {
            continue;
        }
        let judgement = run(&tests[index], Some(answer))?;
        if judgement.verdict.is_failure() {
            // A solution that prints `Case #7` in the sample prints `Case #1` alone, which is no fault.
            let alone = outputs[..=index].iter().flat_map(|output| tokens(output));
            let is_same_fault = alone.clone().eq(tokens(&failure.output).take(alone.count()));
            return (is_same_fault && failure.verdict == Verdict::WrongAnswer)
                .then(|| fails(index, Some(answer), judgement))?;
        }
    }
    Some(Alone::AllPass { count })
}

/// The part of `expected` that belongs to each output, in whole lines.
fn split_answers<'a>(expected: &'a [u8], outputs: &[Vec<u8>]) -> Option<Vec<&'a [u8]>> {
    let lines: Vec<&[u8]> = expected.split_inclusive(|byte| *byte == b'\n').collect();
    let wanted: Vec<&[u8]> = tokens(expected).collect();
    let printed: Vec<Vec<&[u8]>> = outputs.iter().map(|output| tokens(output).collect()).collect();
    let mut lengths: Vec<usize> = printed.iter().map(Vec::len).collect();
    let line_lengths: Vec<usize> = lines.iter().map(|line| tokens(line).count()).collect();
    let is_one_line = |output: &Vec<u8>| !output.trim_ascii().contains(&b'\n');
    if lines.len() == outputs.len() && outputs.iter().all(is_one_line) {
        return Some(lines);
    }
    if lengths.iter().sum::<usize>() != wanted.len() {
        let (index, length) = only_odd_one(&wanted, &printed)?;
        lengths[index] = length;
    }

    let mut answers = Vec::new();
    let mut lines = lines.iter().zip(line_lengths);
    let mut rest = expected;
    for length in lengths {
        let (mut taken, mut bytes) = (0, 0);
        while taken < length {
            let (line, line_length) = lines.next()?;
            taken += line_length;
            bytes += line.len();
        }
        if taken > length {
            return None;
        }
        answers.push(rest.split_off(..bytes)?);
    }
    Some(answers)
}

/// The one output whose answer has another length, and that length, if all the others match what is wanted.
fn only_odd_one(wanted: &[&[u8]], printed: &[Vec<&[u8]>]) -> Option<(usize, usize)> {
    let is_same = |wanted: &[&[u8]], printed: &[Vec<&[u8]>]| {
        wanted.iter().zip(printed.iter().flatten()).all(|(wanted, printed)| wanted.eq_ignore_ascii_case(printed))
    };
    let mut candidates = (0..printed.len()).filter_map(|index| {
        let (before, after) = (&printed[..index], &printed[index + 1..]);
        let start: usize = before.iter().map(Vec::len).sum();
        let end = wanted.len().checked_sub(after.iter().map(Vec::len).sum())?;
        let fits = start < end && is_same(wanted, before) && is_same(&wanted[end..], after);
        fits.then(|| (index, end - start))
    });
    candidates.next().filter(|_| candidates.next().is_none())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn split(expected: &str, outputs: &[&str]) -> Option<Vec<String>> {
        let outputs: Vec<_> = outputs.iter().map(|output| output.as_bytes().to_vec()).collect();
        let answers = split_answers(expected.as_bytes(), &outputs)?;
        Some(answers.iter().map(|answer| String::from_utf8_lossy(answer).into_owned()).collect())
    }

    #[test]
    fn answers_are_split_where_the_outputs_end() {
        assert_eq!(split("1 2\n3\n", &["9\n", "3 4\n"]).unwrap(), ["1 2\n", "3\n"]);
        assert_eq!(split("1 2\n3 4\n", &["1\n2\n", "3\n5\n"]).unwrap(), ["1 2\n", "3 4\n"]);
        let expected = "NO\nYES\n1 2\nYES\n3\n";
        assert_eq!(split(expected, &["NO\n", "NO\n", "YES\n3\n"]).unwrap(), ["NO\n", "YES\n1 2\n", "YES\n3\n"]);
    }

    #[test]
    fn a_doubt_gives_no_split() {
        // The line `1` may be missing from either test.
        assert_eq!(split("YES\n1\nNO\n", &["YES\n", "NO\n"]), None);
        assert_eq!(split("YES\n1\nYES\n2\n", &["NO\n", "NO\n"]), None);
        assert_eq!(split("1 2 3\n4\n5\n", &["1 2\n", "3\n4\n5\n"]), None);
    }
}
