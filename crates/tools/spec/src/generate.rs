//! Writes a valid input from start to end. This file has the attempts and the lines.
//!
//! Each value is drawn by a *style*, and then moved to the nearest one that leaves the rest of the input possible, as
//! far as the [`Plan`] can tell. What the plan cannot foresee is met by trying a line, a round or the input again.

mod edges;
mod estimate;
mod list;
mod pick;
mod plan;
mod quick;
mod rounds;
mod shape;
mod special;
mod style;
mod sum;

use self::estimate::Outlook;
pub use self::plan::{Plan, Role};
pub use self::shape::{AnySize, Shape, shapes};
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

/// Whether an input is read back before it is handed over.
#[derive(Clone, Copy, PartialEq)]
pub enum Proof {
    ByReading,
    None,
}

#[derive(Clone, Copy)]
enum Goal<'a> {
    Small(Small),
    FullSize(&'a Shape, u64),
}

/// The work that may go into an input, in values drawn or considered: a base, and more for each byte written.
const SMALL_STEPS: usize = 1_000_000;
const FULL_SIZE_STEPS: usize = 30_000_000;
const STEPS_PER_BYTE: usize = 30;
const LINE_TRIES: Tries = Tries { most: 12, per_retry: 1 };
/// A small input that grows beyond this, as with `a[2^n]`, is tried again at a smaller size.
const SMALL_BYTES: usize = 1 << 20;
/// A larger input of a random shape would take the time of hundreds of others.
const ANY_SIZE_BYTES: usize = 8 << 20;
/// The most for the small input that is tried before a full-size one.
const TRIAL_BYTES: usize = 1 << 14;

/// Why a part of the input could not be written.
#[derive(Debug, Clone, Copy)]
enum Stuck<'a> {
    /// Another try may do better. The line of the spec, and what it demands.
    Unmet(usize, &'a str),
    TooLarge(usize),
}

type Written<'a> = Result<(), Stuck<'a>>;

/// How often a part of the input is tried.
#[derive(Clone, Copy)]
struct Tries {
    most: u32,
    /// How many failures raise [`Generator::retries`] by one.
    per_retry: u32,
}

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
    /// For each key, what the earlier rounds have used.
    taken: Vec<Taken>,
    /// For each field, the most that it may be. A count that was not reached is lower in the next attempt.
    caps: Vec<i128>,
    /// For each field, where its last search for a possible value ended, if that was far from the wanted one.
    last_found: Vec<Option<i128>>,
    /// How often the parts being written have failed. The higher it is, the less a value keeps to its style.
    retries: u32,
    steps: usize,
    /// The longest that `text` has been.
    longest: usize,
    /// Kept only to save allocations.
    allowed: Allowed,
    outlooks: Vec<Outlook>,
    spare_states: Vec<State>,
}

pub fn small(syntax: &Syntax, plan: &Plan, request: Small) -> Result<Vec<u8>, Refusal> {
    generate(syntax, plan, Goal::Small(request), MAX_BYTES, Proof::ByReading)
}

pub fn full_size(syntax: &Syntax, plan: &Plan, shape: &Shape, seed: u64, proof: Proof) -> Result<Vec<u8>, Refusal> {
    // A spec that nothing satisfies is refused far sooner at a small size, if it has one.
    match generate(syntax, plan, Goal::Small(Small::new(seed)), TRIAL_BYTES, Proof::ByReading) {
        Ok(_) | Err(Refusal::TooLarge { .. }) => generate(syntax, plan, Goal::FullSize(shape, seed), MAX_BYTES, proof),
        Err(refusal) => Err(refusal),
    }
}

pub fn any_size(syntax: &Syntax, plan: &Plan, request: AnySize) -> Result<Vec<u8>, Refusal> {
    let shape = shape::random::shape(syntax, plan, request);
    generate(syntax, plan, Goal::FullSize(&shape, request.seed), ANY_SIZE_BYTES, Proof::ByReading)
}

fn generate(syntax: &Syntax, plan: &Plan, goal: Goal, most_bytes: usize, proof: Proof) -> Result<Vec<u8>, Refusal> {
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
        most_bytes,
        state: State::default(),
        reserved: Vec::new(),
        taken: vec![Taken::default(); syntax.keys],
        caps: vec![i128::MAX; syntax.fields.len()],
        last_found: vec![None; syntax.fields.len()],
        retries: 0,
        steps: 0,
        longest: 0,
        allowed: Allowed::default(),
        outlooks: plan.outlooks.clone(),
        spare_states: Vec::new(),
    };
    let mut attempt = 0;
    loop {
        let can_be_smaller = matches!(generator.goal, Goal::Small(small) if small.size > 0);
        generator.most_bytes = if can_be_smaller { SMALL_BYTES.min(most_bytes) } else { most_bytes };
        let written = generator.input(attempt);
        // These would double the memory of the reading below.
        generator.state = State::default();
        generator.spare_states.clear();
        generator.taken.fill(Taken::default());
        let refusal = match written {
            Ok(()) if proof == Proof::None => return Ok(generator.text),
            // The reader has the last word.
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
        // The first few attempts keep to the style, and rely on luck and on lower caps.
        self.retries = attempt.saturating_sub(8);
        self.style = match self.goal {
            Goal::Small(small) => Style::small(self.syntax, small, &mut self.random),
            Goal::FullSize(shape, _) => shape.style(self.syntax, self.plan),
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
        self.retry(LINE_TRIES, |this| {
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
            token::write_field(&mut self.text, field, &self.state);
            if self.text.len() > self.most_bytes {
                return Err(Stuck::TooLarge(field.line));
            }
        }
        self.text.push(b'\n');
        Ok(())
    }

    /// Tries `write` until it succeeds, each time from the same point.
    fn retry(&mut self, tries: Tries, mut write: impl FnMut(&mut Self) -> Written<'a>) -> Written<'a> {
        let mut before = self.spare_states.pop().unwrap_or_default();
        before.copy_from(&self.state);
        let bytes = self.text.len();
        let retries = self.retries;
        let mut failures = 0;
        let mut written = write(self);
        while let Err(Stuck::Unmet(..)) = written {
            failures += 1;
            let is_last = failures >= tries.most || self.is_exhausted();
            self.state.copy_from(&before);
            self.text.truncate(bytes);
            if is_last {
                break;
            }
            self.retries = retries.saturating_add(failures.div_ceil(tries.per_retry));
            written = write(self);
        }
        self.retries = retries;
        self.spare_states.push(before);
        written
    }

    /// Whether this many more bytes fit.
    fn check_room(&self, bytes: i128, line: usize) -> Written<'a> {
        if bytes > self.most_bytes as i128 - self.text.len() as i128 { Err(Stuck::TooLarge(line)) } else { Ok(()) }
    }

    fn is_full_size(&self) -> bool {
        matches!(self.goal, Goal::FullSize(..))
    }

    fn is_exhausted(&mut self) -> bool {
        self.longest = self.longest.max(self.text.len());
        let base = if self.is_full_size() { FULL_SIZE_STEPS } else { SMALL_STEPS };
        self.steps > base.saturating_add(self.longest.saturating_mul(STEPS_PER_BYTE))
    }
}
