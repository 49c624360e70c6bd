//! The shrinker, against bugs that are planted in functions.

use std::collections::HashSet;

use cfkit_spec::{Candidate, Outcome, Small, Spec};

struct Bug {
    name: &'static str,
    spec: &'static str,
    /// The tokens of the shortest input that shows it.
    least: usize,
    shows: fn(&[i64]) -> bool,
}

const ARRAY: &str = "n:1..2e5; a[n]:1..1e9";
const TESTS: &str = "tests:1..1e4; n:1..2e5; a[n]:1..1e9; sum(n)<=2e5";
const WEIGHTED: &str = "n:2..1e5 m:1..2e5; graph(n,m) connected w:1..1e9";

const BUGS: [Bug; 16] = [
    Bug { name: "a sum overflows", spec: ARRAY, least: 4, shows: |it| it[1..].iter().sum::<i64>() > i32::MAX.into() },
    Bug { name: "the maximum is left from the last test", spec: TESTS, least: 5, shows: maximum_falls },
    Bug { name: "a vertex is settled when it is first seen", spec: WEIGHTED, least: 11, shows: has_detour_from_1 },
    Bug { name: "a tree of depth 3", spec: "n:1..2e5; tree(n)", least: 7, shows: is_deep },
    Bug { name: "a vertex with 3 children", spec: "n:2..2e5; p[n-1]:1..i", least: 4, shows: |it| has_triple(&it[1..]) },
    Bug { name: "3 children in any order", spec: "n:2..2e5; parents(n)", least: 4, shows: |it| has_triple(&it[1..]) },
    Bug { name: "3 edges at a vertex", spec: "n:2..2e5; tree(n) from 0", least: 7, shows: |it| has_triple(&it[1..]) },
    Bug {
        name: "a prime thrice",
        spec: "n:1..2e5; a[n]:2..1e9 prime each a[i]!=a[i-1]",
        least: 6,
        shows: |it| has_triple(&it[1..]),
    },
    Bug { name: "3 children from 0", spec: "n:2..2e5; parents(n) from 0", least: 4, shows: |it| has_triple(&it[1..]) },
    Bug {
        name: "3 edges of a graph at a vertex",
        spec: "n:1..2e5 m:0..2e5; graph(n,m) from 0",
        least: 8,
        shows: |it| has_triple(&it[2..]),
    },
    Bug {
        name: "a triple beside a counted value",
        spec: "n:1..2e5; a[n]:0..5 if count(a,3)==1",
        least: 5,
        shows: |it| has_triple(&it[1..]),
    },
    Bug {
        name: "two lines that an array counts",
        spec: "n:1..2e5; a[n]:0..1; count(a,1){x:1..9}",
        least: 5,
        shows: |it| !it[1 + it[0] as usize..].is_sorted(),
    },
    Bug { name: "three that fall", spec: "n:1..2e5; p[n]:1..n distinct", least: 4, shows: has_falling_triple },
    Bug {
        name: "a query inside an updated range",
        spec: "n,q:1..2e5; a[n]:0..1e9; q{1 l<=r:1..n x:1..1e9 | 2 l<=r:1..n}",
        least: 11,
        shows: queries_inside_update,
    },
    Bug {
        name: "two cells on a diagonal",
        spec: "n,m,q:1..2e5; q{i:1..2*n j:1..2*m if (i+j)%2==0}",
        least: 7,
        shows: |it| {
            it[3..].chunks(2).any(|a| it[3..].chunks(2).any(|b| a[0] % 2 == 1 && a[0] + 2 < b[0] && a[1] < b[1]))
        },
    },
    Bug {
        name: "a sorted array with a gap after a tie",
        spec: "n:1..2e5 k:1..n; a[n]:-1e9..1e9 sorted",
        least: 5,
        shows: |it| it[1] > 1 && it[2..].windows(3).any(|a| a[0] == a[1] && a[2] > a[1] + 1),
    },
];

fn maximum_falls(input: &[i64]) -> bool {
    let mut rest = &input[1..];
    let mut maxima = Vec::new();
    while let [n, after @ ..] = rest {
        maxima.push(after[..*n as usize].iter().max());
        rest = &after[*n as usize..];
    }
    !maxima.is_sorted()
}

fn distances_from_1(vertices: i64, edges: &[[i64; 3]]) -> Vec<i64> {
    let mut distances = vec![i64::MAX / 2; vertices as usize + 1];
    distances[1] = 0;
    for &[u, v, weight] in (0..vertices).flat_map(|_| edges) {
        let [u, v] = [u as usize, v as usize];
        distances[u] = distances[u].min(distances[v] + weight);
        distances[v] = distances[v].min(distances[u] + weight);
    }
    distances
}

fn has_detour_from_1(input: &[i64]) -> bool {
    let (edges, _) = input[2..].as_chunks();
    let distances = distances_from_1(input[0], edges);
    edges.iter().any(|&[u, v, weight]| u.min(v) == 1 && distances[u.max(v) as usize] < weight)
}

fn is_deep(input: &[i64]) -> bool {
    let edges: Vec<_> = input[1..].chunks(2).map(|edge| [edge[0], edge[1], 1]).collect();
    distances_from_1(input[0], &edges)[1..].iter().any(|depth| *depth >= 3)
}

fn has_triple(values: &[i64]) -> bool {
    values.iter().any(|value| values.iter().filter(|other| *other == value).count() >= 3)
}

fn has_falling_triple(input: &[i64]) -> bool {
    let p = &input[1..];
    (0..p.len()).any(|at| p[..at].iter().any(|it| *it > p[at]) && p[at..].iter().any(|it| *it < p[at]))
}

fn queries_inside_update(input: &[i64]) -> bool {
    let mut rest = &input[2 + input[0] as usize..];
    let mut updates = Vec::new();
    while let [kind, l, r, after @ ..] = rest {
        if *kind == 1 {
            updates.push((l, r));
        } else if updates.iter().any(|update| update.0 <= l && r <= update.1 && *update != (l, r)) {
            return true;
        }
        rest = &after[usize::from(*kind == 1)..];
    }
    false
}

fn numbers(input: &[u8]) -> Vec<i64> {
    str::from_utf8(input).unwrap().split_whitespace().map(|token| token.parse().unwrap()).collect()
}

fn shrunk(spec: &Spec, input: &[u8], fails: impl Fn(&[u8]) -> bool) -> String {
    assert!(fails(input));
    let least = spec.shrink(input, 1, |it| if fails(it.input) { Outcome::Fails } else { Outcome::Passes }).unwrap();
    String::from_utf8(least).unwrap()
}

#[test]
fn planted_bugs_shrink_to_their_least_size() {
    for bug in BUGS {
        let spec = Spec::parse(bug.spec).unwrap();
        let shows = |input: &[u8]| (bug.shows)(&numbers(input));
        let inputs = (0..).map(|seed| spec.small(Small { size: 20, tests: 10, ..Small::new(seed) }).unwrap());
        for input in inputs.filter(|input| shows(input)).take(10) {
            let least = shrunk(&spec, &input, shows);
            assert!(shows(least.as_bytes()));
            assert_eq!(least.split_whitespace().count(), bug.least, "{}:\n{least}", bug.name);
        }
    }
}

#[test]
fn values_end_at_their_least() {
    let spec = Spec::parse(ARRAY).unwrap();
    let has_large_pair = |input: &[u8]| numbers(input)[1..].windows(2).any(|it| it[0] == it[1] && it[0] >= 1234);
    assert_eq!(shrunk(&spec, b"5\r\n7 99999 99999 123456 8", has_large_pair), "2\n1234 1234\n");

    let differ_by_7 = |input: &[u8]| numbers(input)[1..].windows(2).any(|it| it[0] == it[1] + 7);
    assert_eq!(shrunk(&spec, b"3\n5 900000007 900000000\n", differ_by_7), "2\n8 1\n");
}

#[test]
fn a_prime_is_lowered_to_the_least_that_fails() {
    let spec = Spec::parse("p:2..1e18 prime").unwrap();
    assert_eq!(shrunk(&spec, b"999999999999999989\n", |input| numbers(input)[0] > 1000), "1009\n");
}

/// The shrinker's own reader is no judge of this.
#[test]
fn each_candidate_is_a_tree_with_a_permutation_that_has_no_fixed_point() {
    let spec = Spec::parse("n:2..99; p[n]:1..n distinct each p[i]!=i; tree(n)").unwrap();
    let least = shrunk(&spec, &spec.full_size(&spec.shapes()[0], 1).unwrap(), |input| {
        let numbers = numbers(input);
        let (p, ends) = numbers[1..].split_at(numbers[0] as usize);
        assert!((1..=numbers[0]).all(|value| p.contains(&value) && p[value as usize - 1] != value), "{numbers:?}");
        let edges: Vec<_> = ends.chunks(2).map(|edge| [edge[0], edge[1], 1]).collect();
        let depths = distances_from_1(numbers[0], &edges);
        assert!(edges.len() == p.len() - 1 && depths[1..].iter().all(|depth| *depth < 99), "{numbers:?}");
        depths.contains(&3)
    });
    assert!(least.starts_with("4\n"), "{least}");
}

#[test]
fn words_and_grids_lose_letters() {
    let has = |part: &'static str| move |input: &[u8]| str::from_utf8(input).unwrap().contains(part);
    let words = Spec::parse("tests:1..100; s[1..1e5]:[a-z]").unwrap();
    assert_eq!(shrunk(&words, b"3\nhello\nabracadabra\nworld\n", has("cad")), "1\ncad\n");
    let grid = Spec::parse("n,m:1..50; n{row[m]:[.#]}").unwrap();
    assert_eq!(shrunk(&grid, b"3 5\n.....\n#.#..\n..##.\n", has("#.#")), "1 3\n#.#\n");
    let brackets = Spec::parse("n:2..1e5; s[n]:[()] balanced").unwrap();
    assert_eq!(shrunk(&brackets, b"14\n()((()(())))()\n", has("(((")), "6\n((()))\n");
}

#[test]
fn a_full_size_input_shrinks_in_few_runs() {
    let spec = Spec::parse("n:1..2e4; a[n]:1..1e9; tree(n)").unwrap();
    let input = spec.full_size(&spec.shapes()[0], 1).unwrap();
    let wanted = [numbers(&input)[777], numbers(&input)[15_000]];
    let mut runs = 0;
    let least = spec.shrink(&input, 1, |candidate| {
        runs += 1;
        let numbers = numbers(candidate.input);
        match wanted.iter().all(|value| numbers.contains(value)) {
            _ if runs > 150 => Outcome::Stop,
            true => Outcome::Fails,
            false => Outcome::Passes,
        }
    });
    assert_eq!(numbers(&least.unwrap())[..3], [2, wanted[0], wanted[1]]);
}

#[test]
fn nothing_runs_after_a_stop() {
    let spec = Spec::parse(ARRAY).unwrap();
    let mut runs = 0;
    let least = spec.shrink(b"3\n4 5 6\n", 1, |_| {
        runs += 1;
        Outcome::Stop
    });
    assert_eq!((least.unwrap(), runs), (b"3\n4 5 6\n".to_vec(), 1));
}

#[test]
fn no_input_is_run_twice_and_the_last_smaller_one_is_the_result() {
    let specs = include_str!("data/specs.tsv").lines().chain(include_str!("data/corners.tsv").lines());
    for (_, text) in specs.filter_map(|line| line.split_once('\t')) {
        let spec = Spec::parse(text).unwrap();
        let input = spec.small(Small { tests: 3, ..Small::new(7) }).unwrap();
        let mut seen = HashSet::new();
        let mut best = input.clone();
        let least = spec.shrink(&input, 1, |Candidate { input: candidate, is_smaller }| {
            assert!(seen.insert(candidate.to_vec()), "{text}");
            match candidate.iter().map(|byte| usize::from(*byte)).sum::<usize>() % 7 {
                _ if seen.len() > 200 => Outcome::Stop,
                0 if is_smaller => {
                    best = candidate.to_vec();
                    Outcome::Fails
                }
                0 => Outcome::Fails,
                _ => Outcome::Passes,
            }
        });
        assert_eq!(least, Ok(best), "{text}");
    }
}
