//! Writes a valid input from start to end. This file has the attempts and the lines.
//!
//! Each value is drawn by a *style*, and then moved to the nearest one that leaves the rest of the input possible, as
//! far as the [`Plan`] can tell. What the plan cannot foresee is met by trying a line, a round or the input again.

mod edges;
mod estimate;
mod list;
mod pick;
mod plan;
mod rounds;
mod shape;
mod style;

use self::estimate::Outlook;
pub use self::plan::{Plan, Role};
pub use self::shape::{Shape, shapes};
use self::style::{Position, Style};
use crate::allowed::Allowed;
use crate::error::Refusal;
use crate::random::Random;
use crate::read::{Keep, read};
use crate::state::State;
use crate::syntax::{Item, Line, Syntax};
use crate::taken::Taken;
use crate::{MAX_BYTES, token};

/// What to ask of a small input.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Small {
    pub seed: u64,
    /// Lengths and counts are at most about this far above their least.
    pub size: u32,
    /// How many tests to pack into it, as far as the spec allows.
    pub tests: u32,
    /// Whether other numbers may be as large as their limits. If not, they stay within about `size` squared.
    pub large_values: bool,
}

impl Small {
    /// One test of a few lines.
    pub fn new(seed: u64) -> Self {
        Self { seed, size: 6, tests: 1, large_values: true }
    }
}

#[derive(Clone, Copy)]
pub enum Goal<'a> {
    Small(Small),
    FullSize(&'a Shape, u64),
}

/// The work that may go into an input, in values drawn or considered: a base, and more for each byte written.
const SMALL_STEPS: usize = 1_000_000;
const FULL_SIZE_STEPS: usize = 30_000_000;
const STEPS_PER_BYTE: usize = 30;
const LINE_ATTEMPTS: u32 = 12;
/// A small input that grows beyond this, as with `a[2^n]`, is tried again at a smaller size.
const SMALL_BYTES: usize = 1 << 20;

/// Why a part of the input could not be written.
#[derive(Debug, Clone, Copy)]
enum Stuck<'a> {
    /// Another try may do better. The line of the spec, and what it demands.
    Unmet(usize, &'a str),
    TooLarge(usize),
}

type Written<'a> = Result<(), Stuck<'a>>;

struct Generator<'a> {
    syntax: &'a Syntax,
    plan: &'a Plan,
    goal: Goal<'a>,
    random: Random,
    style: Style,
    text: Vec<u8>,
    most_bytes: usize,
    state: State,
    /// For each budget, what the later rounds and lines need of it.
    reserved: Vec<i128>,
    /// For each slot under `distinct(x)`, the values that earlier rounds have used.
    taken: Vec<Option<Taken>>,
    /// For each field, the most that it may be. A count that was not reached is lower in the next attempt.
    caps: Vec<i128>,
    /// How often the parts being written have failed. The higher it is, the less a value keeps to its style.
    retries: u32,
    steps: usize,
    /// The longest that `text` has been.
    longest: usize,
    /// Kept only to save allocations.
    allowed: Allowed,
    outlooks: Vec<Outlook>,
}

/// A point of the input to go back to.
#[derive(Default)]
struct Mark {
    state: State,
    bytes: usize,
}

pub fn generate(syntax: &Syntax, plan: &Plan, goal: Goal) -> Result<Vec<u8>, Refusal> {
    let (seed, attempts) = match goal {
        Goal::Small(small) => (small.seed, 400),
        Goal::FullSize(_, seed) => (seed, 40),
    };
    let mut generator = Generator {
        syntax,
        plan,
        goal,
        random: Random::new(seed),
        style: Style::default(),
        text: Vec::new(),
        most_bytes: MAX_BYTES,
        state: State::default(),
        reserved: Vec::new(),
        taken: Vec::new(),
        caps: vec![i128::MAX; syntax.fields.len()],
        retries: 0,
        steps: 0,
        longest: 0,
        allowed: Allowed::default(),
        outlooks: plan.outlooks.clone(),
    };
    let mut attempt = 0;
    loop {
        let written = generator.input(attempt);
        // Its lists would double the memory of the reading below.
        generator.state = State::default();
        let refusal = match written {
            // The reader has the last word, so no input that leaves here is invalid.
            Ok(()) => match read(syntax, &generator.text, Keep::Nothing) {
                Ok(_) => return Ok(generator.text),
                Err(invalid) => {
                    let demand = format!("lines that fit together; in the last try, {}", invalid.message);
                    Refusal::Unsatisfied { line: 1, demand }
                }
            },
            Err(Stuck::Unmet(line, demand)) => Refusal::Unsatisfied { line, demand: demand.to_owned() },
            Err(Stuck::TooLarge(line)) => match &mut generator.goal {
                Goal::Small(small) if small.size > 0 => {
                    small.size /= 2;
                    small.tests = small.tests.div_ceil(2);
                    continue;
                }
                _ => return Err(Refusal::TooLarge { line }),
            },
        };
        attempt += 1;
        if attempt == attempts || generator.is_exhausted() {
            return Err(refusal);
        }
    }
}

impl<'a> Generator<'a> {
    fn input(&mut self, attempt: u32) -> Written<'a> {
        self.text.clear();
        self.state = State::new(self.syntax);
        self.reserved = vec![0; self.syntax.budgets.len()];
        self.taken = vec![None; self.syntax.slots];
        // The first few attempts keep to the style, and rely on luck and on lower caps.
        self.retries = attempt.saturating_sub(8);
        self.most_bytes =
            if matches!(self.goal, Goal::Small(small) if small.size > 0) { SMALL_BYTES } else { MAX_BYTES };
        self.style = match self.goal {
            Goal::Small(small) => Style::small(self.syntax, small, &mut self.random),
            Goal::FullSize(shape, _) => shape.style(self.syntax),
        };
        self.items(&self.syntax.items, Position::ALONE)
    }

    fn items(&mut self, items: &'a [Item], position: Position) -> Written<'a> {
        items.iter().try_for_each(|item| match item {
            Item::Line(line) => self.line(line, position, &[]),
            Item::Repeat(repeat) => self.repeat(repeat, position),
        })
    }

    /// The first fields take the `given` values.
    fn line(&mut self, line: &'a Line, position: Position, given: &[i128]) -> Written<'a> {
        let Some(condition) = &line.condition else { return self.fields(line, position, given) };
        self.retry(&mut Mark::default(), LINE_ATTEMPTS, |this| {
            this.fields(line, position, given)?;
            match condition.expr.value(&this.state, position.place) {
                Ok(0) | Err(_) => Err(Stuck::Unmet(condition.line, &condition.text)),
                Ok(_) => Ok(()),
            }
        })
    }

    fn fields(&mut self, line: &'a Line, position: Position, given: &[i128]) -> Written<'a> {
        for (index, &id) in line.fields.iter().enumerate() {
            let field = &self.syntax[id];
            self.steps += 1;
            match given.get(index) {
                Some(value) => self.state.bind_number(field.slot, *value),
                None if field.is_single() => self.single(id, position)?,
                None => self.list(id, position)?,
            }
            self.state.spend(self.syntax, field, position.place).map_err(|_| self.plan.no_value(id))?;
            token::write_field(&mut self.text, field, self.state.values(field.slot));
            if self.text.len() > self.most_bytes {
                return Err(Stuck::TooLarge(field.line));
            }
        }
        self.text.push(b'\n');
        Ok(())
    }

    /// Tries `write` until it succeeds, each time from the same point. `mark` is only space to work in.
    fn retry(
        &mut self,
        mark: &mut Mark,
        attempts: u32,
        mut write: impl FnMut(&mut Self) -> Written<'a>,
    ) -> Written<'a> {
        mark.state.copy_from(&self.state);
        mark.bytes = self.text.len();
        let retries = self.retries;
        let mut written = write(self);
        while let Err(Stuck::Unmet(..)) = written {
            let is_last = self.retries - retries + 1 >= attempts || self.is_exhausted();
            self.state.copy_from(&mark.state);
            self.text.truncate(mark.bytes);
            if is_last {
                break;
            }
            self.retries += 1;
            written = write(self);
        }
        self.retries = retries;
        written
    }

    /// Whether this many more bytes fit.
    fn check_room(&self, bytes: i128, line: usize) -> Written<'a> {
        if bytes > self.most_bytes as i128 - self.text.len() as i128 { Err(Stuck::TooLarge(line)) } else { Ok(()) }
    }

    fn is_exhausted(&mut self) -> bool {
        self.longest = self.longest.max(self.text.len());
        let base = if matches!(self.goal, Goal::Small(_)) { SMALL_STEPS } else { FULL_SIZE_STEPS };
        self.steps > base.saturating_add(self.longest.saturating_mul(STEPS_PER_BYTE))
    }
}
