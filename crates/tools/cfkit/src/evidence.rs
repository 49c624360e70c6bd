//! Showing why a run got its verdict.

use anstyle::Style;
use cfkit_judge::{Excerpt, Judgement, Verdict};

use crate::backtrace;
use crate::problem::Problem;
use crate::ui::{self, paint, println};

/// How much of the input, the output and stderr to show.
#[derive(Clone, Copy, PartialEq)]
pub enum Detail<'a> {
    /// About a screen. If that cuts something and the input is a sample with this name, the way to see it all follows.
    Screen {
        sample: Option<&'a str>,
    },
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

/// Prints the input, the outputs around their first difference, and the calls that led to a panic.
pub fn print(problem: &Problem, judgement: &Judgement, input: &[u8], expected: Option<&[u8]>, detail: Detail) {
    let is_cut = print_excerpts(judgement, input, expected, detail);
    if let Detail::Screen { sample: Some(name) } = detail
        && is_cut
    {
        println!("{} {}", paint(ui::INFO, "see all:"), command_that_shows(problem, name));
    }
    if judgement.panicked()
        && let Ok(settings) = problem.settings()
        && let Some(again) = backtrace::run_again(problem, settings.clone(), input, judgement.time)
    {
        backtrace::own_calls(problem, &again.stderr).iter().for_each(|line| println!("{line}"));
    }
}

/// The same for any program, so without the calls. Returns whether something was cut.
pub fn print_excerpts(judgement: &Judgement, input: &[u8], expected: Option<&[u8]>, detail: Detail) -> bool {
    let excerpts = match detail {
        Detail::Screen { .. } => judgement.excerpts(input, expected),
        Detail::Whole => judgement.whole_excerpts(input, expected),
    };
    excerpts.iter().for_each(print_excerpt);
    excerpts.iter().any(|excerpt| excerpt.is_cut)
}

/// The command that shows everything about one sample.
pub fn command_that_shows(problem: &Problem, sample: &str) -> String {
    format!("cfkit test {} --sample {}", problem.arguments(), ui::quoted(sample))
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
