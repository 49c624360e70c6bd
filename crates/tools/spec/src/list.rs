//! The values of an array or a word, in about as much memory as their text.

use crate::random::Random;

/// It has the narrowest type that holds every value so far, so a letter takes one byte.
#[derive(Debug, Clone)]
pub enum List {
    I8(Vec<i8>),
    I32(Vec<i32>),
    I64(Vec<i64>),
    I128(Vec<i128>),
}

/// Runs the same code on the vector, whichever type it has.
macro_rules! with_vec {
    ($list:expr, $vec:ident => $code:expr) => {
        match $list {
            List::I8($vec) => $code,
            List::I32($vec) => $code,
            List::I64($vec) => $code,
            List::I128($vec) => $code,
        }
    };
}

impl List {
    /// The letters must be ASCII.
    pub fn of_letters(word: &[u8]) -> Self {
        Self::I8(word.iter().map(|letter| *letter as i8).collect())
    }

    pub fn len(&self) -> usize {
        with_vec!(self, vec => vec.len())
    }

    /// `index` counts from 0, and must be below the length.
    #[inline]
    pub fn at(&self, index: usize) -> i128 {
        match self {
            Self::I8(vec) => vec[index].into(),
            Self::I32(vec) => vec[index].into(),
            Self::I64(vec) => vec[index].into(),
            Self::I128(vec) => vec[index],
        }
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = i128> {
        (0..self.len()).map(|index| self.at(index))
    }

    /// `None` if it overflows.
    pub fn sum(&self) -> Option<i128> {
        self.iter().try_fold(0, i128::checked_add)
    }

    pub fn has_repeats(&self) -> bool {
        with_vec!(self.sorted(), vec => vec.windows(2).any(|pair| pair[0] == pair[1]))
    }

    pub fn sorted(&self) -> Self {
        let mut sorted = self.clone();
        sorted.sort();
        sorted
    }

    /// How many elements of a sorted list have this value.
    pub fn count_in_sorted(&self, value: i128) -> usize {
        with_vec!(self, vec => count_in_sorted(vec, value))
    }

    #[inline]
    pub fn push(&mut self, value: i128) {
        while !with_vec!(self, vec => push_if_it_fits(vec, value)) {
            self.widen();
        }
    }

    pub fn sort(&mut self) {
        with_vec!(self, vec => vec.sort_unstable());
    }

    pub fn reverse(&mut self) {
        with_vec!(self, vec => vec.reverse());
    }

    pub fn shuffle(&mut self, random: &mut Random) {
        with_vec!(self, vec => random.shuffle(vec));
    }

    /// Gives the element at `to` the value of the one at `from`.
    pub fn copy(&mut self, from: usize, to: usize) {
        with_vec!(self, vec => vec[to] = vec[from]);
    }

    fn widen(&mut self) {
        *self = match self {
            Self::I8(vec) => Self::I32(vec.iter().map(|value| i32::from(*value)).collect()),
            Self::I32(vec) => Self::I64(vec.iter().map(|value| i64::from(*value)).collect()),
            Self::I64(_) | Self::I128(_) => Self::I128(self.iter().collect()),
        };
    }
}

fn push_if_it_fits<T: TryFrom<i128>>(vec: &mut Vec<T>, value: i128) -> bool {
    T::try_from(value).map(|value| vec.push(value)).is_ok()
}

fn count_in_sorted<T: Copy + Into<i128>>(sorted: &[T], value: i128) -> usize {
    sorted.partition_point(|it| (*it).into() <= value) - sorted.partition_point(|it| (*it).into() < value)
}

impl Default for List {
    fn default() -> Self {
        Self::I8(Vec::new())
    }
}

impl FromIterator<i128> for List {
    fn from_iter<I: IntoIterator<Item = i128>>(values: I) -> Self {
        let mut list = Self::default();
        for value in values {
            list.push(value);
        }
        list
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_widens_only_as_needed_and_keeps_its_values() {
        let values = [127, -128, 128, -(1 << 31), 1 << 31, -(1 << 63), 1 << 63, i128::MIN, 0];
        let bytes_each = [1, 1, 4, 4, 8, 8, 16, 16, 16];
        let mut list = List::default();
        for (value, bytes) in values.into_iter().zip(bytes_each) {
            list.push(value);
            assert_eq!(with_vec!(&list, vec => size_of_val(&vec[0])), bytes);
            assert_eq!(list.iter().collect::<Vec<_>>(), values[..list.len()]);
        }
    }
}
