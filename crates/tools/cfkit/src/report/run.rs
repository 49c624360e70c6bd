//! Showing why a run got its verdict.

use anstyle::Style;
use cfkit_judge::{Excerpt, Judgement, Verdict};
use cfkit_project::Problem;

use crate::backtrace::Call;
use crate::ui::{self, paint, println};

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
