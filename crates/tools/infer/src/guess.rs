//! Guessing a spec from a problem's samples.
//!
//! First comes the layout: which lines repeat, and which numbers count them. Then each field gets the limits that its
//! values suggest. A guess errs on the narrow side, since an invalid input costs the user a false alarm. But it drops a
//! regularity that chance explains well, since each one that it keeps hides some bugs.

mod bounds;
mod conditions;
mod cost;
mod edges;
mod empty_lines;
mod formula;
mod layout;
mod names;
mod numbers;
mod order;
mod outline;
mod samples;
mod search;
mod table;
mod text;
mod words;

use self::samples::Samples;
use self::search::Layout;
use self::table::Table;
use cfkit_spec::{Small, Spec};

/// How many inputs a guess must be able to give.
const TRIAL_INPUTS: u64 = 6;

/// The text of a spec that accepts all of `samples`, or `None` if they do not settle one.
///
/// ```
/// let guess = cfkit_infer::guess(&[b"3\n1 2\n3 1\n", b"5\n1 2\n2 3\n5 2\n1 4\n"]);
/// assert_eq!(guess.as_deref(), Some("n:3..8\ntree(n)\n"));
/// ```
pub fn guess(samples: &[&[u8]]) -> Option<String> {
    let split = Samples::split(samples)?;
    let Layout { steps, rows, .. } = search::simplest_layout(&split)?;
    let mut table = Table::new(&split, &steps, &rows);
    let outline = outline::of(&mut table, &steps, &empty_lines::before_steps(&steps, &rows, &split))?;
    names::give(&mut table, &outline.parts, &mut Vec::new());
    Some(text::write(&table, &outline)).filter(|text| is_usable(text, samples))
}

/// Whether the spec accepts the samples, and gives something other than them.
fn is_usable(text: &str, samples: &[&[u8]]) -> bool {
    let Ok(spec) = Spec::parse(text) else { return false };
    let tokens = |input: &[u8]| String::from_utf8_lossy(input).split_whitespace().collect::<Vec<_>>().join(" ");
    let known: Vec<_> = samples.iter().map(|sample| tokens(sample)).collect();
    let inputs: Result<Vec<_>, _> = (0..TRIAL_INPUTS).map(|seed| spec.small(Small::new(seed))).collect();
    samples.iter().all(|sample| spec.check(sample).is_ok())
        && inputs.is_ok_and(|inputs| inputs.iter().any(|input| !known.contains(&tokens(input))))
}
