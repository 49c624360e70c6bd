//! A problem's submission on its full-size input, beside other programs.

use std::fs;
use std::path::{Path, PathBuf};

use cfkit_judge::{Judge, Program};
use cfkit_project::{Choice, Sample};
use cfkit_tests::{Scratch, cargo, checkout, run};

use crate::measure::{cfkit, median};
use crate::table::{self, megabytes, milliseconds, ratio};

/// Time and peak memory of a problem's submission on its full-size input, beside other programs
#[derive(clap::Args)]
pub struct Args {
    /// A folder in crates/problems, such as cf1379f2
    problem: String,
    /// Executables to compare with; a .rs file is compiled with `rustc -O`
    others: Vec<PathBuf>,
    /// The input [default: that of the problem's `full_size` test, or else its largest sample]
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// How many times to run each program
    #[arg(long, default_value_t = 21, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
}

pub fn main(args: Args) {
    let scratch = Scratch::empty();
    let folder = checkout().join("crates/problems").join(&args.problem);
    assert!(folder.is_dir(), "there is no {}", folder.display());
    let source = scratch.path("submission.rs");
    run(std::process::Command::new(cfkit()).current_dir(&folder).args(["bundle", "-o"]).arg(&source)).exits(0);
    let input = match &args.input {
        Some(file) => fs::read(file).unwrap_or_else(|cause| panic!("cannot read {}: {cause}", file.display())),
        None => full_size_input(&folder, &scratch),
    };

    let programs: Vec<&PathBuf> = std::iter::once(&source).chain(&args.others).collect();
    let problem = Choice::default().resolve(&folder).unwrap().problems.remove(0).1.unwrap();
    let judge = |(index, program): (usize, &&PathBuf)| {
        let executable = executable(program, scratch.path(format!("{index}{}", std::env::consts::EXE_SUFFIX)));
        problem
            .judge(Program::of_executable(&std::path::absolute(executable).unwrap()))
            .unwrap_or_else(|error| panic!("{error}"))
    };
    let judges: Vec<Judge> = programs.iter().enumerate().map(judge).collect();
    let answer = judges[0].run(&input, None).unwrap().output;
    let mut runs = vec![Vec::new(); judges.len()];
    for _ in 0..args.rounds {
        for ((judge, program), runs) in judges.iter().zip(&programs).zip(&mut runs) {
            let judgement = judge.run(&input, Some(&answer)).unwrap_or_else(|error| panic!("{error}"));
            assert!(
                !judgement.verdict.is_failure(),
                "{}: {} {}",
                program.display(),
                judgement.verdict,
                judgement.reason
            );
            runs.push((judgement.time, judgement.memory));
        }
    }

    let time = |index: usize| median(runs[index].iter().map(|&(time, _)| time));
    let row = |index: usize| {
        let name = programs[index].file_name().unwrap_or_default().display().to_string();
        let memory = runs[index].iter().map(|&(_, memory)| memory).max().unwrap_or(0);
        [name, milliseconds(time(index)), megabytes(memory), ratio(time(0), time(index))]
    };
    let bytes = fs::metadata(&source).unwrap().len();
    println!("{}: {bytes} bytes of source, {} bytes of input, median of {}\n", args.problem, input.len(), args.rounds);
    table::print(
        ["Program", "Processor time", "Peak memory", "The submission takes"],
        &Vec::from_iter((0..runs.len()).map(row)),
    );
}

fn full_size_input(folder: &Path, scratch: &Scratch) -> Vec<u8> {
    let copy = scratch.path("full-size.in");
    run(cargo().current_dir(folder).args(["test", "full_size"]).env("CFKIT_SAVE_FULL_SIZE", &copy)).exits(0);
    fs::read(copy).unwrap_or_else(|_| {
        let inputs = Sample::all(&folder.join("samples")).unwrap().into_iter().map(|sample| sample.input);
        inputs.max_by_key(Vec::len).expect("the problem has no input of its own; give one with --input")
    })
}

fn executable(program: &Path, output: PathBuf) -> PathBuf {
    if program.extension().is_none_or(|extension| extension != "rs") {
        return program.to_owned();
    }
    let flags = ["--edition=2024", "-O", "--cfg", "ONLINE_JUDGE", "-o"];
    run(std::process::Command::new("rustc").args(flags).arg(&output).arg(program)).exits(0);
    output
}
