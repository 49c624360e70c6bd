//! Where the inputs come from: `--from`, `--gen`, the comparisons of `tests/stress.rs`, the spec, or a guess.

use std::path::Path;

use cfkit_judge::Checker;
use cfkit_stress::engine::{Comparison, GeneratorProgram, NOT_WRITTEN, Remote, SpecFile, Unanswered};

use super::comparisons::{self, Written};
use super::{Args, find_program};
use crate::error::{Error, Result};
use crate::problem::Problem;
use crate::{spec, ui};

pub enum Source {
    File {
        input: Vec<u8>,
        spec: SpecFile,
    },
    /// A spec that is no guess shrinks what it generates.
    Program {
        generator: GeneratorProgram,
        spec: Option<SpecFile>,
    },
    Comparisons {
        comparisons: Vec<Box<dyn Comparison>>,
        tests: Vec<String>,
        lack_answers: bool,
    },
    Spec(SpecFile),
}

impl Source {
    /// `has_oracle` says whether some program can answer the inputs.
    pub fn choose(problem: &Problem, args: &Args, stress_test: Option<&Path>, has_oracle: bool) -> Result<Self> {
        if let Some(path) = &args.from {
            return Self::of_file(problem, path);
        }
        if let Some(text) = &args.generator {
            let spec = spec::read(problem)?.filter(|file| !file.is_guess);
            spec.as_ref().map(|file| spec::check_samples(problem, file)).transpose()?;
            return Ok(Self::Program { generator: GeneratorProgram(find_program(problem, "generator", text)?), spec });
        }
        let has_spec = spec::path(problem).exists();
        let remotes = stress_test.map_or(Ok(Vec::new()), |test| comparisons::list(test, problem))?;
        if let Some(source) = Self::of_comparisons(remotes, args, has_oracle, has_spec) {
            return Ok(source);
        }
        let settings = problem.settings()?;
        let has_own_judge = settings.interactor.is_some() || matches!(settings.checker, Checker::Program(_));
        if !has_oracle && !has_spec && !has_own_judge {
            let name = problem.arguments();
            return Err(Error::setup(
                format!("{NOT_WRITTEN}: {name} has no brute force"),
                format!(
                    "run `cfkit add brute {name}` and fill it in, or give programs: `--gen gen.py --brute slow.py`"
                ),
            ));
        }
        Ok(Self::Spec(spec::written_or_guessed(problem)?))
    }

    fn of_file(problem: &Problem, path: &Path) -> Result<Self> {
        let input = spec::read_input(path)?;
        let spec = spec::written_or_guessed(problem)?;
        let Err(invalid) = spec.spec.check(&input) else { return Ok(Self::File { input, spec }) };
        let help = match spec.is_guess {
            true => format!("run `cfkit spec {}`, and put in the statement's limits", problem.arguments()),
            false => "fix the input or the spec".to_owned(),
        };
        Err(Error::setup(format!("{} does not follow {}: {invalid}", ui::path(path), spec.name), help))
    }

    /// `None` if none is written. With nothing else to turn to, all count, and the search says what each lacks.
    fn of_comparisons(remotes: Vec<Remote>, args: &Args, has_oracle: bool, has_spec: bool) -> Option<Self> {
        // --brute replaces their answers, so a generator is enough for it, unless there is a spec to use instead.
        let needs_answers = args.brute.is_none() || has_spec;
        let mut comparisons: Vec<Box<dyn Comparison>> = Vec::new();
        let mut tests = Vec::new();
        let mut lack_answers = args.brute.is_some();
        for remote in remotes {
            if has_oracle || has_spec {
                match comparisons::how_much_is_written(&remote, needs_answers) {
                    Written::Nothing | Written::OnlyGenerator => continue,
                    Written::WithoutAnswers => lack_answers = true,
                    Written::WithAnswers => {}
                }
            }
            tests.push(remote.test.clone());
            comparisons.push(if args.brute.is_some() {
                Box::new(Unanswered(Box::new(remote)))
            } else {
                Box::new(remote)
            });
        }
        (!comparisons.is_empty()).then_some(Self::Comparisons { comparisons, tests, lack_answers })
    }

    pub fn lacks_answers(&self) -> bool {
        !matches!(self, Self::Comparisons { lack_answers: false, .. })
    }

    pub fn spec(&self) -> Option<&SpecFile> {
        match self {
            Self::File { spec, .. } | Self::Spec(spec) => Some(spec),
            Self::Program { spec, .. } => spec.as_ref(),
            Self::Comparisons { .. } => None,
        }
    }
}
