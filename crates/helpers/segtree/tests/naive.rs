//! The tree against a plain array.

use std::ops::Bound;

use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};
use segtree::{Monoid, Segtree};

/// Concatenation shows any element that is lost, repeated or out of order.
#[derive(Clone, Debug, PartialEq)]
struct Concat(Vec<u32>);

impl Monoid for Concat {
    fn identity() -> Self {
        Concat(Vec::new())
    }

    fn combine(&self, right: &Self) -> Self {
        Concat([&self.0[..], &right.0[..]].concat())
    }
}

#[test]
fn agrees_with_an_array_on_every_range() {
    let mut rng = SmallRng::seed_from_u64(1);
    for len in 0..=33 {
        let mut array: Vec<u32> = (0..len).map(|_| rng.random()).collect();
        let mut tree: Segtree<Concat> = array.iter().map(|&value| Concat(vec![value])).collect();
        for _ in 0..=len {
            assert_eq!(tree.fold_all().0, array);
            for start in 0..=len {
                for end in start..=len {
                    assert_eq!(tree.fold(start..end).0, array[start..end]);
                }
            }
            if len > 0 {
                let index = rng.random_range(0..len);
                assert_eq!(tree.get(index).0, [array[index]]);
                array[index] = rng.random();
                tree.set(index, Concat(vec![array[index]]));
            }
        }
    }
}

#[test]
fn takes_every_kind_of_range() {
    let mut tree = Segtree::new(5);
    for index in [0, 1, 3, 4] {
        tree.set(index, Concat(vec![index as u32]));
    }
    assert_eq!(tree.fold(..).0, [0, 1, 3, 4]);
    assert_eq!(tree.fold(1..).0, [1, 3, 4]);
    assert_eq!(tree.fold(..=3).0, [0, 1, 3]);
    assert_eq!(tree.fold((Bound::Excluded(0), Bound::Excluded(4))).0, [1, 3]);
}

#[test]
#[should_panic(expected = "index 5 is out of bounds for length 5")]
fn refuses_an_index_in_the_padding() {
    Segtree::new(5).set(5, Concat::identity());
}

#[test]
#[should_panic(expected = "range 0..6 is out of bounds for length 5")]
fn refuses_a_range_that_ends_in_the_padding() {
    Segtree::<Concat>::new(5).fold(..6);
}
