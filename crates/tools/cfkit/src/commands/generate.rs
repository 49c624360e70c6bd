//! `cfkit gen`: print one input from a problem's spec.

use cfkit_spec::Small;

use super::stress::random_seed;
use crate::error::Result;
use crate::problem::Selection;
use crate::{spec, ui};

/// Print one random input that follows the problem's spec
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cfkit gen c --seed 7              a small input, the same every time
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
}

pub fn run(Args { selection, seed, max }: Args) -> Result<()> {
    const MOST_TESTS: u64 = 3;
    let problem = selection.one()?;
    let seed = seed.unwrap_or_else(random_seed);
    let file = if max { spec::with_real_limits(&problem)? } else { spec::written_or_guessed(&problem)? };
    let input = if max {
        file.spec.full_size(&file.spec.shapes()[0], seed)
    } else {
        file.spec.small(Small { tests: (seed % MOST_TESTS) as u32 + 1, ..Small::new(seed) })
    };
    ui::print_bytes(&input.map_err(|refusal| file.refused(&refusal))?);
    Ok(())
}
