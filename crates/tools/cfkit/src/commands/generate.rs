//! `cfkit gen`: print one input from a problem's spec.

use cfkit_spec::Small;

use super::stress::random_seed;
use cfkit_judge::Result;
use cfkit_project::Evidence;

use crate::selection::Selection;
use crate::spec::{self, Narrowing};
use crate::ui;

/// Print one random input that follows the problem's spec
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cfkit gen c --seed 7              a small input, the same every time
  cfkit gen c --set n=3             one with three items
  cfkit gen c --max | cfkit run c   run the solution on a full-size one")]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    /// Decides the input [default: random]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// An input at the limits of the spec
    #[arg(long)]
    max: bool,
    #[command(flatten)]
    narrowing: Narrowing,
}

pub fn run(Args { selection, seed, max, narrowing }: Args) -> Result<()> {
    const MOST_TESTS: u64 = 3;
    let problem = selection.one()?;
    let seed = seed.unwrap_or_else(random_seed);
    let find = if max { spec::with_real_limits } else { spec::written_or_guessed };
    let file = narrowing.apply(find(&problem, &Evidence::of(&problem)?)?)?;
    spec::show_if_guessed(&file);
    let input = if max {
        file.spec.full_size(&file.spec.shapes()[0], seed)
    } else {
        file.spec.small(Small { tests: (seed % MOST_TESTS) as u32 + 1, ..Small::new(seed) })
    };
    ui::print_bytes(&input.map_err(|refusal| file.refused(&refusal))?);
    Ok(())
}
