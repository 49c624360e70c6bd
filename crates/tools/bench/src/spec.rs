//! Stress from a spec: valid inputs, planted bugs, slow solutions, and the speed of generating.

mod bugs;
mod inputs;
mod planted;
mod slow;

#[derive(clap::Subcommand)]
pub enum Part {
    /// Small and full-size inputs for the specs of 39 real problems: whether they are valid, and tokens a second
    Inputs,
    /// Time and memory of `gen --max` and `spec --check`, at 5 million tokens and at ten times that
    Scale,
    /// 15 planted bugs: the time to find and shrink each, and how often it ends at its least size
    Bugs {
        #[arg(long, default_value_t = 5)]
        seeds: u64,
    },
    /// Solutions that are slow on one shape of input only, under `stress --max`
    Slow,
}

pub fn main(part: Part) {
    match part {
        Part::Inputs => inputs::of_real_problems(),
        Part::Scale => inputs::at_scale(),
        Part::Bugs { seeds } => bugs::main(seeds),
        Part::Slow => slow::main(),
    }
}
