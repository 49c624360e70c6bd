//! Showing the one test at fault in a sample of many.

use cfkit_judge::{Judge, Sample};
use cfkit_stress::engine::{Alone, find_lone_test};

use crate::evidence::{self, Detail, label};
use crate::problem::Problem;
use crate::spec;
use crate::ui::{self, Progress, paint, println};
use crate::verdicts::Judged;

/// Prints the evidence of a failed sample: only that of one test, if that test fails alone.
pub fn print_failure(problem: &Problem, judge: &Judge, failed: &Judged) {
    let name = &failed.sample.name;
    match find(problem, judge, failed) {
        Some(Alone::Fails { number, count, input, expected, judgement }) => {
            let title = paint(ui::BOLD, format!("sample {name}, test {number} of {count}:"));
            println!("\n{title} {}, and it fails alone too: {}", label(judgement.verdict, 0), judgement.reason);
            evidence::print(problem, &judgement, &input, expected.as_deref(), Detail::Screen { sample: None });
            println!("{} {}", paint(ui::INFO, "see all:"), evidence::command_that_shows(problem, name));
        }
        Some(Alone::AllPass { count }) => {
            failed.print_screen_of_evidence(problem);
            ui::note(format!(
                "each of its {count} tests passes alone; look for state that one test leaves to the next"
            ));
        }
        None => failed.print_screen_of_evidence(problem),
    }
}

fn find(problem: &Problem, judge: &Judge, Judged { sample, judgement }: &Judged) -> Option<Alone> {
    let file = match spec::read(problem) {
        Ok(Some(file)) => file,
        Ok(None) => spec::guess(problem).ok()?,
        Err(error) => {
            ui::warning(error.message);
            return None;
        }
    };
    let _progress = Progress::start("running each test alone");
    let alone = find_lone_test(judge, &file.spec, &sample.input, sample.expected.as_deref(), judgement)?;
    // A guess may take n points for n tests. Then a crash on one point says nothing, while a matching answer would.
    let is_doubtful = file.is_guess && matches!(alone, Alone::Fails { expected: None, .. }) && !has_a_line_each(sample);
    (!is_doubtful).then_some(alone)
}

/// Whether the answer has at least as many lines as the input's first number.
fn has_a_line_each(sample: &Sample) -> bool {
    let input = String::from_utf8_lossy(&sample.input);
    let count = input.split_whitespace().next().and_then(|count| count.parse::<usize>().ok());
    let lines = sample.expected.as_ref().map(|answer| answer.iter().filter(|byte| **byte == b'\n').count());
    count.zip(lines).is_some_and(|(count, lines)| lines >= count)
}
