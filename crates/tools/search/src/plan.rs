//! Where inputs and answers come from, and how long to look. It is settled once, before any work.

use std::sync::Arc;
use std::time::Duration;

use cfkit_judge::{Judge, Program};
use cfkit_spec::Spec;

use crate::{Case, Generator};

pub struct Plan<'a> {
    pub judge: Judge,
    pub inputs: Inputs<'a>,
    /// Answers the cases that come with no answer.
    pub brute: Option<Program>,
    pub seed: u64,
    pub budget: Budget,
    pub jobs: usize,
}

pub enum Inputs<'a> {
    Spec {
        spec: Arc<Spec>,
        /// What messages call the spec.
        name: String,
        /// Some cases are small changes of these.
        samples: Vec<Vec<u8>>,
        /// Numbers in the solution's source, which are often where its bugs begin.
        constants: Vec<i128>,
    },
    /// They take turns. A failing input must follow the spec, if there is one.
    Generators { generators: Vec<Box<dyn Generator + 'a>>, spec: Option<Arc<Spec>> },
    /// One input that follows the spec.
    Given { case: Case, spec: Arc<Spec> },
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Budget {
    /// So many cases, however long they take. Of a spec's cases after the first hundred, a tenth are larger ones.
    Cases(u64),
    /// Small cases for the first of these, and then larger ones for the second.
    Time { small: Duration, larger: Duration },
}

impl Budget {
    /// The most cases and the most time, for the small cases and for the larger ones.
    pub(crate) fn shares(self) -> [(u64, Duration); 2] {
        match self {
            Self::Cases(cases) => {
                let larger = cases.saturating_sub(100) / 10;
                [(cases - larger, Duration::MAX), (larger, Duration::MAX)]
            }
            Self::Time { small, larger } => [(u64::MAX, small), (u64::MAX, larger)],
        }
    }
}

impl Inputs<'_> {
    pub(crate) fn spec(&self) -> Option<&Spec> {
        match self {
            Self::Spec { spec, .. } | Self::Given { spec, .. } => Some(spec),
            Self::Generators { spec, .. } => spec.as_deref(),
        }
    }
}
