//! How long to wait for the brute force.

use std::sync::Mutex;
use std::time::Duration;

use cfkit_judge::{Answer, Judge, Limits, Program, Result};

/// However quick a brute force has been, it gets this long.
pub const LEAST_TIMEOUT: Duration = Duration::from_millis(300);
const QUICK: Duration = Duration::from_millis(10);
/// It gets this long until it has answered once.
const FIRST_TIMEOUT: Duration = Duration::from_secs(1);
/// It declines an input as soon as it has read it.
pub const TIME_TO_DECLINE: Duration = Duration::from_secs(1);

/// A brute force in the course of one search.
pub struct Brute<'a> {
    judge: &'a Judge,
    program: &'a Program,
    /// The least and the most time that it has taken over an answer. The least is mostly that of starting it.
    times: Mutex<Option<(Duration, Duration)>>,
}

impl<'a> Brute<'a> {
    pub fn new(judge: &'a Judge, program: &'a Program) -> Self {
        Self { judge, program, times: Mutex::default() }
    }

    pub fn ask(&self, input: &[u8], timeout: Duration) -> Result<Answer> {
        let answer = self.judge.answer_by(self.program, input, timeout)?;
        if let Answer::Given { time, .. } = answer {
            let mut times = self.times.lock().unwrap();
            *times = Some(times.map_or((time, time), |(least, most)| (least.min(time), most.max(time))));
        }
        Ok(answer)
    }

    /// How long to wait for the answer to a case that can be done without.
    pub fn timeout(&self) -> Duration {
        let Some((least, _)) = *self.times.lock().unwrap() else { return FIRST_TIMEOUT };
        // An interpreter that is slow to start must not earn a wait as long as the whole search.
        (30 * least).min(3 * least + FIRST_TIMEOUT).clamp(LEAST_TIMEOUT, Limits::HELPER.time)
    }

    /// Whether an answer took little more than starting the program does.
    pub fn is_quick(&self, time: Duration) -> bool {
        self.times.lock().unwrap().is_none_or(|(least, _)| time <= 2 * least + QUICK)
    }

    /// How long to wait while shrinking, where an input is about as hard as one that it has answered.
    pub fn timeout_for_shrinking(&self) -> Duration {
        let most = self.times.lock().unwrap().map_or(Duration::ZERO, |(_, most)| most);
        self.timeout().max(2 * most)
    }
}
