//! Showing why a run got its verdict.

use std::path::Path;

use anstyle::Style;
use cfkit_judge::{Excerpt, Judgement, Verdict, shown};
use cfkit_project::Problem;
use cfkit_search::Trial;

use crate::backtrace::Call;
use crate::counterexample::Counterexample;
use crate::ui::{self, paint, println};

/// A hack of at most this many bytes is printed whole, to be copied.
const LONGEST_PRINTED: usize = 2000;

/// How much of the input, the output and stderr to show.
#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    Screen,
    Whole,
}

/// The verdict in its colour.
pub fn label(verdict: Verdict, width: usize) -> String {
    let style = match verdict {
        Verdict::Accepted => ui::GOOD,
        Verdict::Unjudged => ui::WARN,
        _ => ui::BAD,
    };
    paint(style, format!("{verdict:width$}"))
}

/// Prints the input, and the outputs around their first difference. Returns whether something was cut.
pub fn excerpts(judgement: &Judgement, input: &[u8], expected: Option<&[u8]>, detail: Detail) -> bool {
    let excerpts = match detail {
        Detail::Screen => judgement.excerpts(input, expected),
        Detail::Whole => judgement.whole_excerpts(input, expected),
    };
    excerpts.iter().for_each(print_excerpt);
    excerpts.iter().any(|excerpt| excerpt.is_cut)
}

/// Returns whether some of the evidence was cut.
pub fn counterexample(problem: &Problem, found: &Counterexample, before_panic: &[Call]) -> bool {
    let (Trial { case, judgement }, title) = (found.trial, found.rival.map_or(problem.name(), str::to_owned));
    println!("{title}: {} on {}: {}", label(judgement.verdict, 0), found.name, judgement.reason);
    let is_short = case.input.len() + judgement.output.len() + judgement.stderr.len() <= LONGEST_PRINTED;
    let detail = if found.rival.is_some() && is_short { Detail::Whole } else { Detail::Screen };
    let is_cut = excerpts(judgement, &case.input, case.expected.as_deref(), detail);
    calls(before_panic).iter().for_each(|line| println!("{line}"));
    is_cut
}

pub fn saved(problem: &Problem, found: &Counterexample, path: &Path, is_cut: bool) {
    let is_sample = path.starts_with(&problem.samples_dir);
    if is_sample && is_cut {
        how_to_see_all(problem, &path.file_stem().unwrap_or_default().to_string_lossy());
    }
    let first = found.first_bytes.map(|bytes| format!("; the first failing input had {bytes}")).unwrap_or_default();
    let label = paint(ui::INFO, if is_sample { "saved:" } else { "kept:" });
    println!("{label} {} ({} bytes{first})", shown(path), found.trial.case.input.len());
}

/// The lines that show the calls before a panic, under a heading.
pub fn calls(calls: &[Call]) -> Vec<String> {
    let line = |Call { place, function, is_recursive }: &Call| {
        let remark = if *is_recursive { " (recursion)" } else { "" };
        format!("  {place}  {}{remark}", paint(ui::DIM, format!("in {function}")))
    };
    let heading = (!calls.is_empty()).then(|| paint(ui::INFO, "calls:"));
    heading.into_iter().chain(calls.iter().map(line)).collect()
}

pub fn how_to_see_all(problem: &Problem, sample: &str) {
    println!("{} {}", paint(ui::INFO, "see all:"), command_that_shows(problem, sample));
}

pub fn command_that_shows(problem: &Problem, sample: &str) -> String {
    format!("cfkit test {} --sample {}", problem.name(), ui::quoted(sample))
}

fn print_excerpt(excerpt: &Excerpt) {
    let mut text = paint(ui::INFO, format!("{}:", excerpt.title));
    for (index, line) in excerpt.lines.iter().enumerate() {
        text += &match excerpt.marked == Some(index) {
            true => marked_line(excerpt, line, if excerpt.title == "expected" { ui::GOOD } else { ui::BAD }),
            false => format!("\n  {line}"),
        };
    }
    println!("{text}");
}

/// The wrong token is in colour. On a line of several it is also underlined with `^`, which needs no colour.
fn marked_line(excerpt: &Excerpt, line: &str, style: Style) -> String {
    const WIDEST_UNDERLINED: usize = 200;
    let (before, token) = (&line[..excerpt.token.start], &line[excerpt.token.clone()]);
    let after = &line[excerpt.token.end..];
    let mut text = format!("\n{} {before}{}{after}", paint(style, ">"), paint(style.invert(), token));
    if !token.is_empty() && token != line && line.len() <= WIDEST_UNDERLINED {
        let indent: String = before.chars().map(|letter| if letter == '\t' { letter } else { ' ' }).collect();
        text += &format!("\n  {indent}{}", paint(style, "^".repeat(token.chars().count())));
    }
    text
}
