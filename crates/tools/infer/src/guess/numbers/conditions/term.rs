//! An expression that a condition may use, and what it comes to in the samples.

use crate::guess::formula::constant_text;

pub struct Term {
    pub text: String,
    /// One for each occurrence of the line that the condition is on. There is at least one.
    pub values: Vec<i128>,
}

impl Term {
    pub fn new(text: &str, values: impl Iterator<Item = i128>) -> Self {
        Self { text: text.to_owned(), values: values.collect() }
    }

    /// There must be at least one of `terms`.
    pub fn sum(terms: impl Iterator<Item = Self>) -> Self {
        let add = |a: Self, b: Self| {
            Self::new(&format!("{}+{}", a.text, b.text), a.values.iter().zip(&b.values).map(|(a, b)| a + b))
        };
        terms.reduce(add).expect("a sum has a term")
    }

    /// The constant that it equals on the first occurrence.
    pub fn as_constant(&self) -> Self {
        Self { text: constant_text(self.values[0]), values: vec![self.values[0]; self.values.len()] }
    }

    /// How near it comes to `limit` from below. That is negative if it ever passes it.
    pub fn least_gap_to(&self, limit: &Self) -> i128 {
        self.values.iter().zip(&limit.values).map(|(value, limit)| limit - value).min().unwrap_or(0)
    }

    /// Its values on the occurrences where it equals `other`.
    pub fn meetings(&self, other: &Self) -> impl Iterator<Item = i128> {
        self.values.iter().zip(&other.values).filter(|(a, b)| a == b).map(|(&value, _)| value)
    }

    /// The condition that the two are equal, if they always are.
    pub fn equals(&self, other: &Self) -> Option<String> {
        (self.values == other.values).then(|| format!("{}=={}", self.text, other.text))
    }

    pub fn at_most(&self, limit: &Self) -> String {
        format!("{}<={}", self.text, limit.text)
    }
}
