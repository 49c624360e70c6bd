//! Gets the answer to a case from a program, and judges the solution by it.

use std::sync::Mutex;
use std::time::Duration;

use cfkit_judge::{Answer, Error, Judge, Limits, Program};

use crate::comparison::{Case, on_input};
use crate::shrink::Trial;

/// However quick a brute force has been, it gets this long.
const LEAST_PATIENCE: Duration = Duration::from_millis(300);
/// It gets this long until it has answered once.
const FIRST_PATIENCE: Duration = Duration::from_secs(1);

/// What answers the cases that their generator has not.
#[derive(Clone, Copy)]
pub enum Oracle<'a> {
    None,
    Brute(&'a Program),
    /// The user's own solution, when another is judged.
    Solution(&'a Judge),
}

pub struct Referee<'a> {
    pub(crate) judge: &'a Judge,
    oracle: Oracle<'a>,
    /// The brute force's best time, which is mostly that of starting it.
    fastest: Mutex<Option<Duration>>,
    slowest: Mutex<Duration>,
}

pub(crate) enum Reply {
    /// The case can be judged. The brute force took this long, which is zero if none was asked.
    Ready(Duration),
    Skipped,
    TooSlow(Error),
}

impl<'a> Referee<'a> {
    pub fn new(judge: &'a Judge, oracle: Oracle<'a>) -> Self {
        Self { judge, oracle, fastest: Mutex::default(), slowest: Mutex::default() }
    }

    pub(crate) fn has_brute_force(&self) -> bool {
        matches!(self.oracle, Oracle::Brute(_))
    }

    pub(crate) fn time_limit(&self) -> Duration {
        self.judge.settings().time_limit
    }

    /// How long to wait for the answer to a case that can be done without.
    pub(crate) fn patience(&self) -> Duration {
        let fastest = *self.fastest.lock().unwrap();
        let Some(fastest) = fastest else { return FIRST_PATIENCE };
        // An interpreter that is slow to start must not earn a wait as long as the whole search.
        (30 * fastest).min(3 * fastest + FIRST_PATIENCE).clamp(LEAST_PATIENCE, Limits::HELPER.time)
    }

    /// The longest that the brute force has taken over an answer.
    pub(crate) fn slowest(&self) -> Duration {
        *self.slowest.lock().unwrap()
    }

    /// Puts the answer into a case that has none.
    pub(crate) fn answer(&self, case: &mut Case, patience: Duration) -> Result<Reply, Error> {
        let reply = match self.oracle {
            _ if case.expected.is_some() => Ok(Reply::Ready(Duration::ZERO)),
            Oracle::None => Ok(Reply::Ready(Duration::ZERO)),
            Oracle::Brute(brute) => self.ask_brute_force(brute, case, patience),
            Oracle::Solution(own) => ask_solution(own, case),
        };
        reply.map_err(|error| on_input(error, &case.input))
    }

    pub(crate) fn run(&self, case: Case, time_limit: Duration) -> Result<Trial, Error> {
        match self.judge.screen(&case.input, case.expected.as_deref(), time_limit) {
            Ok(judgement) => Ok(Trial { case, judgement }),
            Err(error) => Err(on_input(error, &case.input)),
        }
    }

    fn ask_brute_force(&self, brute: &Program, case: &mut Case, patience: Duration) -> Result<Reply, Error> {
        Ok(match self.judge.answer_by(brute, &case.input, patience)? {
            Answer::Given { text, time } => {
                case.expected = Some(text);
                let mut fastest = self.fastest.lock().unwrap();
                *fastest = Some(fastest.map_or(time, |fastest| fastest.min(time)));
                let mut slowest = self.slowest.lock().unwrap();
                *slowest = time.max(*slowest);
                Reply::Ready(time)
            }
            Answer::Skipped => Reply::Skipped,
            Answer::TooSlow(error) => Reply::TooSlow(on_input(error, &case.input)),
        })
    }
}

fn ask_solution(own: &Judge, case: &mut Case) -> Result<Reply, Error> {
    let run = own.screen(&case.input, None, own.settings().time_limit)?;
    if run.verdict.is_failure() {
        let message = format!("your own solution, which gives the answers, gets {}: {}", run.verdict, run.reason);
        return Err(Error::new(message, "fix it first, or write a brute force with `cfkit add brute`"));
    }
    case.expected = Some(run.output);
    Ok(Reply::Ready(Duration::ZERO))
}
