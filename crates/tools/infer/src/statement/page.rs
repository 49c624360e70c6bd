//! The parts of a page that have markup of their own: the contest, each problem's header, and its samples.

use itertools::Itertools;
use scraper::{ElementRef, Html, Node};

use super::html::{find, find_all, has_class};
use super::sentence::one_line;
use super::{Found, PageError};

pub fn problems(document: &Html) -> Vec<Found<'_>> {
    let problem = |element| {
        let heading = one_line(&find(find(element, "header")?, "title")?.text().join(""));
        let (_, [index, title]) = pattern!(r"^([A-Za-z0-9]{1,4})\. ?(.*)").captures(&heading)?.extract();
        Some(Found { element, index: index.to_owned(), title: title.to_owned() })
    };
    find_all(document.root_element(), "problem-statement").filter_map(problem).collect()
}

/// The contest's address, if all that names the page's own contest agrees. A statement may link to any contest.
pub fn contest_url(document: &Html) -> Option<String> {
    let addresses = document.tree.root().descendants().filter_map(|node| match node.value() {
        Node::Comment(comment) => Some(comment.trim().strip_prefix("saved from url=")?.split_once(')')?.1),
        _ => own_address(ElementRef::wrap(node)?),
    });
    addresses.filter_map(contest_of).all_equal_value().ok()
}

/// The address in the sidebar's heading, or in a link to this same page in another language.
fn own_address<'a>(link: ElementRef<'a>) -> Option<&'a str> {
    let address = link.attr("href")?;
    let is_inside = |class| link.ancestors().filter_map(ElementRef::wrap).any(|it| has_class(it, class));
    let is_heading = link.parent().and_then(ElementRef::wrap).is_some_and(|it| it.value().name() == "th");
    let is_own = is_heading && is_inside("rtable") || pattern!("[?&]locale=(?:en|ru)$").is_match(address);
    (is_own && !is_inside("problem-statement")).then_some(address)
}

fn contest_of(address: &str) -> Option<String> {
    let contest = pattern!(
        r"^(?:https?://(?:[a-z0-9]+\.)?codeforces\.(?:com|ru|net|ml))?",
        r"/(contest|gym|group/[A-Za-z0-9]{1,20}/contest|problemset/problem|problemset/gymProblem)/(\d{1,9})(?:[/?#]|$)"
    );
    let (_, [kind, number]) = contest.captures(address)?.extract();
    let kind = match kind {
        "problemset/problem" => "contest",
        "problemset/gymProblem" => "gym",
        _ => kind,
    };
    Some(format!("https://codeforces.com/{kind}/{number}"))
}

/// A value in the header, without its label.
pub fn property(problem: &Found, class: &str) -> Option<String> {
    let element = find(find(problem.element, "header")?, class)?;
    let label = find(element, "property-title")?.text().join("");
    Some(one_line(&element.text().join("").replacen(&label, "", 1))).filter(|value| !value.is_empty())
}

/// The number in a property such as `1.5 seconds`, if one of `units` follows it.
fn amount(property: &str, units: &[&str]) -> Option<f64> {
    let (_, [number, unit]) = pattern!(r"^(\d{1,6}(?:[.,]\d+)?) ?(.*)").captures(property)?.extract();
    number.replace(',', ".").parse().ok().filter(|_| units.iter().any(|it| unit.starts_with(it)))
}

pub fn time_limit_ms(problem: &Found) -> Option<u64> {
    let seconds = amount(&property(problem, "time-limit")?, &["s", "с"])?;
    Some((seconds * 1000.0).round() as u64).filter(|it| *it > 0)
}

pub fn memory_limit_mb(problem: &Found) -> Option<u64> {
    let megabytes = amount(&property(problem, "memory-limit")?, &["megabyte", "MB", "мегабайт", "МБ"])?;
    Some(megabytes.ceil() as u64).filter(|it| *it > 0)
}

pub fn samples(problem: &Found) -> Result<Vec<(String, String)>, PageError> {
    let texts = |class| -> Vec<String> {
        let boxes = find_all(problem.element, "sample-test").flat_map(|samples| find_all(samples, class));
        boxes.filter_map(|it| it.descendent_elements().find(|it| it.value().name() == "pre")).map(sample_text).collect()
    };
    let (inputs, answers) = (texts("input"), texts("output"));
    if inputs.len() != answers.len() {
        return Err(PageError::CutSamples { index: problem.index.clone() });
    }
    Ok(inputs.into_iter().zip(answers).collect())
}

fn sample_text(pre: ElementRef) -> String {
    let mut text = String::new();
    push_lines(pre, &mut text);
    let text = text.replace('\u{a0}', " ");
    text.trim_end().lines().map(|line| format!("{}\n", line.trim_end())).collect()
}

/// A line ends with LF, with `<br>`, or with the `<div>` that holds it.
fn push_lines(element: ElementRef, text: &mut String) {
    let start = text.len();
    let has_line_boxes = element.child_elements().any(|it| it.value().name() == "div");
    for child in element.children() {
        match (child.value().as_text(), ElementRef::wrap(child)) {
            (Some(part), _) if !(has_line_boxes && part.trim().is_empty()) => text.push_str(part),
            (_, Some(child)) => push_lines(child, text),
            _ => {}
        }
    }
    let name = element.value().name();
    if name == "br" || name == "div" && !text[start..].ends_with('\n') {
        text.push('\n');
    }
}
