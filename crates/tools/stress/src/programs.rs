//! Comparisons whose generator or brute force is a program.

use cfkit_judge::{Error, Judge, Program};

use crate::comparison::{Case, Comparison, Recipe, on_input};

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
        Ok(Case { input, expected: None, tapes: Vec::new() })
    }
}

/// Takes the inputs of another comparison, and their answers from a program.
pub struct BruteProgram<'a> {
    pub inputs: Box<dyn Comparison>,
    pub brute: &'a Program,
    pub judge: &'a Judge,
}

impl Comparison for BruteProgram<'_> {
    fn make(&self, recipe: &Recipe, answered: bool) -> Result<Case, Error> {
        let mut case = self.inputs.make(recipe, false)?;
        if answered {
            let answer = self.judge.answer_by(self.brute, &case.input);
            case.expected = Some(answer.map_err(|error| on_input(error, &case.input))?);
        }
        Ok(case)
    }
}
