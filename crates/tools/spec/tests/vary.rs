//! Inputs that are made from other inputs.

use std::collections::HashSet;

use cfkit_spec::{AnySize, Spec};

fn words(input: &[u8]) -> Vec<String> {
    str::from_utf8(input).unwrap().split_whitespace().map(str::to_owned).collect()
}

#[test]
fn a_changed_word_mostly_keeps_the_class_of_each_character() {
    let spec = Spec::parse("s[6..9]:[0-9a-z]").unwrap();
    let changed: Vec<_> = (0..300).filter_map(|seed| spec.changed(b"2d13h5m\n", seed)).collect();
    let digits = |word: &[u8]| word.iter().map(u8::is_ascii_digit).collect::<Vec<_>>();
    let alike: HashSet<_> = changed.iter().filter(|word| digits(word) == digits(b"2d13h5m\n")).collect();
    assert!(changed.len() == 300 && alike.len() > 100, "{}", alike.len());
    assert!(alike.iter().all(|word| (1..=6).contains(&word.iter().zip(b"2d13h5m").filter(|(a, b)| a != b).count())));
    assert!(alike.iter().any(|word| word[0] == b'0'));
}

#[test]
fn a_changed_permutation_is_still_one() {
    let spec = Spec::parse("n:5; p[n]:1..n distinct").unwrap();
    let changed: HashSet<_> = (0..100).filter_map(|seed| spec.changed(b"5\n1 2 3 4 5", seed)).collect();
    assert!(changed.len() >= 10);
    for input in changed {
        let mut p = words(&input).split_off(1);
        assert!(!p.is_sorted());
        p.sort();
        assert_eq!(p, ["1", "2", "3", "4", "5"]);
    }
    assert_eq!(Spec::parse("n:5").unwrap().changed(b"5", 1), None);
    assert_eq!(spec.changed(b"not valid", 1), None);
}

#[test]
fn a_word_becomes_a_near_copy_of_another_in_each_test() {
    let spec = Spec::parse("tests:1..9; s[6]:[a-z]; t[3..6]:[a-z]").unwrap();
    let input = b"2\nabcdef\nzzzzzz\nghijkl\nzzz\n";
    let copies: Vec<_> = (0..500).filter_map(|seed| spec.with_near_copy(input, seed)).map(|it| words(&it)).collect();
    let firsts: HashSet<_> = copies.iter().map(|words| &*words[2]).collect();
    assert!(["abcdef", "fedcba"].iter().all(|copy| firsts.contains(copy)), "{firsts:?}");
    assert!(firsts.iter().any(|copy| "bcdefabcde".contains(copy)));
    assert!(firsts.iter().any(|copy| copy.chars().zip("abcdef".chars()).filter(|(a, b)| a != b).count() == 1));
    assert!(copies.iter().any(|words| words[4] == "ijk"));
}

/// Two routes in which only points that are far apart along the route differ in their distance.
#[test]
fn routes_that_nearly_agree_come_up() {
    let spec = Spec::parse("n:3..1e5; n{x,y:0..1e8} distinct; n{x,y:0..1e8} distinct").unwrap();
    let inputs = (0..2000).filter_map(|seed| {
        spec.with_near_copy(&spec.any_size(AnySize { seed, size: 30, constants: &[] }).unwrap(), seed)
    });
    let folds = inputs.filter(|input| {
        let numbers: Vec<i64> = words(input)[1..].iter().map(|word| word.parse().unwrap()).collect();
        let points = numbers.as_chunks::<2>().0;
        let n = points.len() / 2;
        let gap = |from: usize, to: usize| (0..2).map(|it| (points[from][it] - points[to][it]).pow(2)).sum::<i64>();
        let agree = |steps| (0..n).all(|i| (1..=steps).all(|it| gap(i, (i + it) % n) == gap(n + i, n + (i + it) % n)));
        agree(2) && !agree(n)
    });
    assert!(folds.count() >= 3);
}
