use rand::distr::Uniform;
use rand::seq::SliceRandom;
use rand::{Rng, RngExt};

use super::*;
use cfkit_stress::Recorder;
use cfkit_stress::protocol::Cases;

/// The test's side and ours, with no pipe between them.
impl<T: std::fmt::Display> Generator for Cases<'_, T> {
    fn make(&self, recipe: &Recipe, answered: bool) -> Result<Case, crate::Fault> {
        Ok(crate::remote::parse_reply(&self.reply(recipe, answered)).unwrap()?)
    }
}

/// Asserts that, for several seeds, the first input of which `fails` holds shrinks to `smallest`.
#[track_caller]
fn shrinks_to(
    smallest: &[u64],
    tests_per_run: Option<usize>,
    generate: impl Fn(&mut Recorder) -> Vec<u64> + Sync,
    fails: impl Fn(&[u64]) -> bool,
) {
    let generate = |rng: &mut Recorder| generate(rng).iter().map(|number| format!("{number} ")).collect::<String>();
    let generator = Cases { generate: &generate, brute: None, tests_per_run };
    let numbers = |case: &Case| -> Vec<u64> {
        str::from_utf8(&case.input).unwrap().split_whitespace().map(|token| token.parse().unwrap()).collect()
    };
    for seed in 0..10 {
        let mut cases = (0..100_000).map(|run| generator.make(&Recipe::Fresh { seed, run }, true).unwrap());
        let first = cases.find(|case| fails(&numbers(case))).unwrap();
        let mut fails = |case: &Case| fails(&numbers(case));
        let mut shrinker = Shrinker::new(&generator, first, &mut fails, &|| false);
        shrinker.shrink();
        assert_eq!(numbers(&shrinker.best), smallest, "seed {seed}");
    }
}

fn list(rng: &mut impl Rng, longest: usize, most: u64) -> Vec<u64> {
    (0..rng.random_range(1..=longest)).map(|_| rng.random_range(1..=most)).collect()
}

#[test]
fn a_long_list_keeps_only_the_element_that_matters_at_its_least() {
    let limit = 999_000_000_000_000_123;
    shrinks_to(&[limit], None, |rng| list(rng, 1000, 10u64.pow(18)), |list| list.iter().any(|&it| it >= limit));
}

#[test]
fn elements_go_from_between_those_that_matter() {
    let in_order = |list: &[u64]| {
        let mut rest = list.iter();
        [7, 3, 9].iter().all(|wanted| rest.any(|it| it == wanted))
    };
    shrinks_to(&[7, 3, 9], None, |rng| list(rng, 60, 20), in_order);
}

#[test]
fn two_lists_of_one_length_lose_their_elements_in_step() {
    let generate = |rng: &mut Recorder| (0..2 * rng.random_range(1..=12)).map(|_| rng.random_range(1..=9)).collect();
    let fails = |both: &[u64]| both.iter().zip(&both[both.len() / 2..]).any(|pair| pair == (&8, &5));
    shrinks_to(&[8, 5], None, generate, fails);
}

#[test]
fn elements_that_must_go_in_pairs_go() {
    shrinks_to(&[9], None, |rng| list(rng, 15, 9), |list| list.len() % 2 == 1 && list.contains(&9));
}

#[test]
fn rejection_sampling_ends_and_keeps_the_input_valid() {
    let distinct = |rng: &mut Recorder| {
        let (length, mut list) = (rng.sample(Uniform::new(3, 10).unwrap()), Vec::new());
        while list.len() < length {
            let number = rng.sample(Uniform::new(1, 50).unwrap());
            list.extend((!list.contains(&number)).then_some(number));
        }
        list.sort();
        list
    };
    shrinks_to(&[1, 2, 40], None, distinct, |list| list.iter().any(|&it| it >= 40));
}

#[test]
fn a_list_with_no_drawn_length_shrinks() {
    let generate = |rng: &mut Recorder| {
        std::iter::from_fn(|| rng.random_bool(0.9).then(|| rng.random_range(1..=30))).collect::<Vec<_>>()
    };
    shrinks_to(&[17], None, generate, |list| list.contains(&17));
}

#[test]
fn a_permutation_stays_one() {
    let generate = |rng: &mut Recorder| {
        let mut list: Vec<_> = (1..=rng.random_range(1..=12)).collect();
        list.shuffle(rng);
        list
    };
    shrinks_to(&[3, 2, 1], None, generate, |list| list.windows(3).any(|it| it[0] > it[1] && it[1] > it[2]));
}

#[test]
fn many_tests_shrink_to_the_two_that_interfere() {
    let fails = |input: &[u64]| input[1..].iter().skip_while(|&&it| it < 990).any(|&it| it == 5);
    shrinks_to(&[2, 990, 5], Some(200), |rng| vec![rng.random_range(1..=1000)], fails);
}

#[test]
fn nothing_runs_once_the_budget_is_spent() {
    let generate = |rng: &mut Recorder| rng.random_range(1000..2000);
    let generator = Cases { generate: &generate, brute: None, tests_per_run: None };
    let first = generator.make(&Recipe::Fresh { seed: 0, run: 0 }, true).unwrap();
    let mut fails = |_: &Case| panic!("the solution ran");
    let mut shrinker = Shrinker::new(&generator, first.clone(), &mut fails, &|| true);
    shrinker.shrink();
    shrinker.search_further(0, 0);
    assert_eq!(shrinker.best, first);
}
