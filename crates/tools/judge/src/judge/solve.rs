//! One run of the solution, alone or with an interactor, before any checker sees its output.

use std::process::Command;
use std::{env, fs};

use tempfile::TempDir;

use super::Judge;
use crate::process::Memory;
use crate::program::Ruling;
use crate::watch::{Ending, Limits};
use crate::{Error, Judgement, Program, Result, Verdict, allocations, batch, explain, interact};

/// A solution may write this much, or twice the expected output if that is more.
const OUTPUT_LIMIT: u64 = 64 << 20;

impl Judge {
    pub(super) fn solve(&self, input: &[u8], expected: Option<&[u8]>) -> Result<Judgement> {
        let limits = Limits {
            time: self.rules.time_limit,
            memory: self.rules.memory_limit_mb << 20,
            output: OUTPUT_LIMIT.max(2 * expected.map_or(0, <[u8]>::len) as u64),
            keeps_all: self.keeps_all,
        };
        let judgement = match &self.rules.interactor {
            Some(interactor) => self.converse(interactor, input, expected, limits)?,
            None => self.solve_alone(input, limits)?,
        };
        if judgement.verdict == Verdict::MemoryLimit && self.memory == Memory::UpperBound {
            return Self { memory: Memory::Exact, ..self.clone() }.solve(input, expected);
        }
        Ok(judgement)
    }

    fn solve_alone(&self, input: &[u8], limits: Limits) -> Result<Judgement> {
        let input = self.endings.apply(input);
        let mut run = self.run_batch(&input, limits)?;
        // Only Linux tells the time that others took. A busy machine or a virus scanner must not cause a TLE elsewhere.
        if !cfg!(target_os = "linux") && run.ending.fault == Some(Verdict::TimeLimit) && run.ending.was_idle() {
            run = self.run_batch(&input, limits)?;
        }
        let mut judgement = self.by_limits(run.ending, limits)?;
        let missing = self.rules.output_file.as_ref().filter(|_| run.file.is_none());
        judgement.output = run.file.unwrap_or(run.stdout);
        if let Some(name) = missing.filter(|_| !judgement.is_failure()) {
            judgement.set(Verdict::WrongAnswer, format!("wrote no {name}"));
        }
        Ok(judgement)
    }

    fn run_batch(&self, input: &[u8], limits: Limits) -> Result<batch::Run> {
        let folder = self.folder_for_files(input)?;
        let command = self.solution_in(folder.as_ref().unwrap_or(&self.scratch));
        let stdin = if self.rules.input_file.is_some() { &[] } else { input };
        batch::run(command, stdin, self.output_file(&folder).as_deref(), limits, self.memory)
            .map_err(|cause| self.solution.cannot_run(&cause))
    }

    /// If the interactor accepts, the output is what it wrote to its output file.
    fn converse(&self, interactor: &Program, input: &[u8], answer: Option<&[u8]>, limits: Limits) -> Result<Judgement> {
        let (folder, command) = self.testlib_command(interactor, input, &[], answer)?;
        let talk = interact::run(self.solution_in(&self.scratch), command, limits, self.memory, self.endings)
            .map_err(|cause| interactor.cannot_run(&cause))?;
        let mut judgement = self.by_limits(talk.solution, limits)?;
        judgement.transcript = Some(talk.transcript);
        if talk.interactor.status.is_none() && judgement.is_failure() {
            return Ok(judgement);
        }
        match interactor.ruling(&talk.interactor, &[])? {
            Ruling::Rejects(reason) => judgement.set(Verdict::WrongAnswer, reason),
            _ if judgement.is_failure() => {}
            Ruling::GivesPoints(reason) => judgement.reason = reason,
            Ruling::Accepts => {
                let report = folder.path().join("output");
                judgement.output = fs::read(&report).map_err(Error::io("read", &report))?;
                judgement.set(Verdict::Accepted, "");
            }
        }
        Ok(judgement)
    }

    /// What the limits and the exit code alone say of a run.
    fn by_limits(&self, mut ending: Ending, limits: Limits) -> Result<Judgement> {
        let allocated = self.static_bytes.map_or(0, |bytes| bytes + allocations::take_peak(&mut ending.stderr));
        let allocated_too_much = allocated > limits.memory;
        if let Some(rewrite) = self.rewrite_crash.as_ref().filter(|_| ending.fault == Some(Verdict::RuntimeError)) {
            ending.stderr = rewrite(&String::from_utf8_lossy(&ending.stderr)).into_bytes();
        }
        let (verdict, reason) = if allocated_too_much {
            let (megabytes, limit) = (allocated.div_ceil(1 << 20), self.rules.memory_limit_mb);
            (Verdict::MemoryLimit, format!("it allocates {megabytes} MB, and the limit is {limit} MB"))
        } else if let Some(error) = explain::fault_of_machine(&ending) {
            return Err(error);
        } else if let Some(fault) = ending.fault {
            (fault, explain::fault(&ending, limits, self.rules.interactor.is_some()))
        } else {
            (Verdict::Unjudged, "there is no answer to compare with".to_owned())
        };
        Ok(Judgement {
            verdict,
            reason,
            time: ending.time,
            memory: ending.usage.memory,
            output: Vec::new(),
            was_idle: ending.was_idle(),
            allocated_too_much,
            stderr: ending.stderr,
            difference: None,
            transcript: None,
            second_input: None,
        })
    }

    fn solution_in(&self, folder: &TempDir) -> Command {
        let mut command = self.solution.command();
        command.current_dir(folder);
        if self.hides_environment {
            // Windows needs this one to load its own libraries.
            for (name, _) in env::vars_os().filter(|(name, _)| !name.eq_ignore_ascii_case("SystemRoot")) {
                command.env_remove(name);
            }
        }
        if let Some(symbols) = &self.symbols {
            command.env("RUST_BACKTRACE", "1").env("_NT_SYMBOL_PATH", symbols);
        }
        command
    }
}
