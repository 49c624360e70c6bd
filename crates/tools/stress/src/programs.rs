//! Generators and brute forces that are programs.

use std::path::Path;

use cfkit_judge::{Error, Program};

use crate::comparison::{Case, Comparison, Recipe};

/// Run `k` of a search passes the program its seed plus `k`.
pub struct GeneratorProgram(pub Program);

impl Comparison for GeneratorProgram {
    fn make(&self, recipe: &Recipe, _: bool) -> Result<Case, Error> {
        let Recipe::Fresh { seed, run } = *recipe else { unreachable!("a program leaves no tapes to replay") };
        let seed = seed.wrapping_add(run);
        let input = self.0.generate(seed)?;
        if input.trim_ascii().is_empty() {
            let message = format!("the generator failed: it printed nothing for the seed {seed}");
            return Err(Error::new(message, "make it print the input on its standard output"));
        }
        Ok(Case::of(input))
    }
}

/// The inputs of another comparison, without its answers.
pub struct Unanswered(pub Box<dyn Comparison>);

impl Comparison for Unanswered {
    fn make(&self, recipe: &Recipe, _: bool) -> Result<Case, Error> {
        self.0.make(recipe, false)
    }
}

/// The name of the brute force in a problem's folder, if it has one.
pub fn brute_force_in(folder: &Path) -> Option<&'static str> {
    ["brute.rs", "brute.cpp", "brute.py"].into_iter().find(|name| folder.join(name).is_file())
}
