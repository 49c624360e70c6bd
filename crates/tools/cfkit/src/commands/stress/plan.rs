//! Settling where inputs and answers come from.
//!
//! Inputs: `--from`, `--gen`, the comparisons of `tests/stress.rs`, the spec, or a guess. Answers: `--brute`, the
//! comparisons' own, the problem's brute force, or for a hack the user's solution.

use std::path::Path;
use std::thread;
use std::time::Duration;

use cfkit_judge::{Error, Result, shown};
use cfkit_project::build::Extra;
use cfkit_project::{Origin, Sample};
use cfkit_search::{Budget, Case, Generator, Inputs, Plan};

use super::Context;
use super::comparisons::{self, Usable};
use crate::{brute, build, spec};

const DEFAULT_BUDGET: Budget = Budget::Time { small: Duration::from_secs(5), larger: Duration::from_secs(5) };

pub struct Planned {
    pub plan: Plan<'static>,
    /// The names of the tests whose comparisons are run.
    pub tests: Vec<String>,
}

impl Planned {
    pub(super) fn new(context: &Context) -> Result<Self> {
        let Context { args, problem, evidence, seed } = context;
        let may_compare = args.generator.is_none() && args.from.is_none() && args.narrowing.set.is_empty();
        let extra = if may_compare && comparisons::may_exist(problem) { Extra::StressTest } else { Extra::Nothing };
        // A hack that has a brute force does not need the user's solution, which may not even compile.
        let needs_own = args.solution.is_none() || !context.has_brute_force() || extra == Extra::StressTest;
        let built = needs_own.then(|| build::solution(problem, extra)).transpose()?;
        let own = built.as_ref().map(|built| built.solution.clone());

        let Usable { generators, tests, have_answers } = match built.as_ref().and_then(|it| it.stress_test.as_ref()) {
            Some(test) => comparisons::usable(context, test)?,
            None => Usable::default(),
        };
        let inputs = inputs(context, generators)?;
        let judge = match context.rival()? {
            Some(judge) => judge,
            None => problem.judge(own.clone().expect("the solution is built unless another is tested"))?,
        };
        let brute = match own.filter(|_| args.solution.is_some() && judge.rules.interactor.is_none()) {
            _ if have_answers => None,
            Some(own) if !context.has_brute_force() => Some(brute::believed(problem, evidence, &judge, own)?),
            _ => context.brute_force(&judge)?,
        };
        let plan = Plan {
            judge,
            inputs,
            brute,
            seed: *seed,
            budget: args.cases.map_or(DEFAULT_BUDGET, Budget::Cases),
            jobs: args.jobs.map_or_else(|| thread::available_parallelism().map_or(1, usize::from), usize::from),
        };
        Ok(Self { plan, tests })
    }

    /// An input that a spec has made or shrunk is only as good as that spec.
    pub(super) fn origin(&self, context: &Context, input: &[u8]) -> Origin {
        match &self.plan.inputs {
            Inputs::Given { case, .. } if case.input == input => context.evidence.origin_of(input),
            Inputs::Generators { spec, .. } if spec.is_none() || !self.tests.is_empty() => Origin::User,
            _ => Origin::Spec,
        }
    }
}

fn inputs(context: &Context, mut generators: Vec<Box<dyn Generator>>) -> Result<Inputs<'static>> {
    let Context { args, problem, evidence, .. } = context;
    if let Some(path) = &args.from {
        return of_file(context, path);
    }
    evidence.spec.clone().transpose()?;
    generators.extend(context.generator()?.map(|program| Box::new(program) as Box<dyn Generator>));
    if !generators.is_empty() {
        // Shrinking by any other spec could break a guarantee that the generator keeps.
        return Ok(Inputs::Generators { generators, spec: evidence.trusted_spec().map(|file| file.spec.clone()) });
    }
    let has_own_judge = problem.settings()?.rules.helpers().next().is_some();
    if !context.has_brute_force() && args.solution.is_none() && evidence.spec.is_none() && !has_own_judge {
        let name = problem.name();
        return Err(Error::not_written(
            format!("the stress test is not written: {name} has no brute force"),
            format!("run `cfkit add brute {name}` and fill it in, or give programs: `--gen gen.py --brute slow.py`"),
        ));
    }
    let file = spec::written_or_guessed(problem, evidence)?;
    spec::show_if_guessed(&file);
    spec::warn_of_another_layout(problem, evidence, &file);
    Ok(spec::inputs(problem, evidence, &args.narrowing.apply(file)?))
}

fn of_file(Context { problem, evidence, .. }: &Context, path: &Path) -> Result<Inputs<'static>> {
    let Sample { input, expected, .. } = Sample::of_file(path)?;
    let file = spec::written_or_guessed(problem, evidence)?;
    spec::show_if_guessed(&file);
    if let Err(invalid) = file.spec.check(&input) {
        let help = match file.is_guess {
            true => format!("run `cfkit spec {}`, and put in the statement's limits", problem.name()),
            false => "fix the input or the spec".to_owned(),
        };
        return Err(Error::setup(format!("{} does not follow {}: {invalid}", shown(path), file.name), help));
    }
    Ok(Inputs::Given { case: Case::new(input, expected), spec: file.spec })
}
