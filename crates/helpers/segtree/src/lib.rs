//! A segment tree: change one element, or combine a range of them, in O(log n).
//!
//! ```
//! use segtree::{Monoid, Segtree};
//!
//! #[derive(Clone, PartialEq)]
//! struct Sum(i64);
//!
//! impl Monoid for Sum {
//!     fn identity() -> Self {
//!         Sum(0)
//!     }
//!
//!     fn combine(&self, right: &Self) -> Self {
//!         Sum(self.0 + right.0)
//!     }
//! }
//!
//! let mut tree: Segtree<Sum> = [3, 1, 4, 1, 5].into_iter().map(Sum).collect();
//! assert_eq!(tree.fold(1..4).0, 6);
//! tree.set(2, Sum(10));
//! assert_eq!(tree.get(2).0, 10);
//! assert_eq!(tree.fold(..=2).0, 14);
//! assert_eq!(tree.fold_all().0, 20);
//! ```

use std::ops::{Bound, RangeBounds};

/// A summary of a run of elements.
///
/// `combine` must be associative, and `identity()` must change nothing on either side. It need not be commutative.
/// Summaries that are equal must be interchangeable.
pub trait Monoid: Clone + PartialEq {
    /// The summary of no elements.
    fn identity() -> Self;

    /// The summary of this run followed by `right`.
    fn combine(&self, right: &Self) -> Self;
}

/// An array of fixed length. Collect one from an iterator in O(n), or start from [`Segtree::new`].
///
/// Every method panics on an index or a range that is out of bounds.
#[derive(Clone, Debug)]
pub struct Segtree<M> {
    len: usize,
    /// Node 1 is the root, node `i` has children `2i` and `2i + 1`, and the second half holds the leaves.
    nodes: Vec<M>,
}

impl<M: Monoid> Segtree<M> {
    /// `len` identities. O(n).
    pub fn new(len: usize) -> Self {
        Self { len, nodes: vec![M::identity(); 2 * len.next_power_of_two()] }
    }

    /// The element at `index`. O(1).
    pub fn get(&self, index: usize) -> &M {
        &self.nodes[self.leaf(index)]
    }

    /// Replaces the element at `index`. O(log n), and it stops at the first summary that stays the same.
    pub fn set(&mut self, index: usize, mut value: M) {
        let mut node = self.leaf(index);
        while self.nodes[node] != value {
            self.nodes[node] = value.clone();
            if node == 1 {
                break;
            }
            let sibling = &self.nodes[node ^ 1];
            value = if node & 1 == 0 { value.combine(sibling) } else { sibling.combine(&value) };
            node /= 2;
        }
    }

    /// All the elements, combined from left to right. O(1).
    pub fn fold_all(&self) -> &M {
        &self.nodes[1]
    }

    /// The elements in `range`, combined from left to right. O(log n).
    pub fn fold(&self, range: impl RangeBounds<usize>) -> M {
        let start = match range.start_bound() {
            Bound::Included(&start) => start,
            Bound::Excluded(&start) => start.saturating_add(1),
            Bound::Unbounded => 0,
        };
        let end = match range.end_bound() {
            Bound::Included(&end) => end.saturating_add(1),
            Bound::Excluded(&end) => end,
            Bound::Unbounded => self.len,
        };
        assert!(start <= end && end <= self.len, "range {start}..{end} is out of bounds for length {}", self.len);

        let (mut low, mut high) = (self.nodes.len() / 2 + start, self.nodes.len() / 2 + end);
        let (mut left, mut right) = (M::identity(), M::identity());
        while low < high {
            if low % 2 == 1 {
                left = left.combine(&self.nodes[low]);
            }
            if high % 2 == 1 {
                right = self.nodes[high - 1].combine(&right);
            }
            (low, high) = (low.div_ceil(2), high / 2);
        }
        left.combine(&right)
    }

    fn leaf(&self, index: usize) -> usize {
        assert!(index < self.len, "index {index} is out of bounds for length {}", self.len);
        self.nodes.len() / 2 + index
    }
}

impl<M: Monoid> FromIterator<M> for Segtree<M> {
    fn from_iter<I: IntoIterator<Item = M>>(elements: I) -> Self {
        let elements = Vec::from_iter(elements);
        let mut tree = Self::new(elements.len());
        let leaves = tree.nodes.len() / 2;
        tree.nodes.splice(leaves..leaves + tree.len, elements);
        for node in (1..leaves).rev() {
            tree.nodes[node] = tree.nodes[2 * node].combine(&tree.nodes[2 * node + 1]);
        }
        tree
    }
}
