//! From a statement's HTML to the sentences of each section.

use itertools::Itertools;
use scraper::ElementRef;

use super::html::{self, find, has_class};
use super::math;
use super::sentence::{self, Sentence, UNREADABLE};

#[derive(Default)]
pub struct Sections {
    pub legend: Vec<Sentence>,
    pub input: Vec<Sentence>,
    pub output: Vec<Sentence>,
    /// The note, and sections such as "Interaction".
    pub rest: Vec<Sentence>,
    pub titles: Vec<String>,
}

impl Sections {
    pub fn read(problem: ElementRef) -> Self {
        let mut sections = Self::default();
        for part in problem.child_elements().filter(|it| !has_class(*it, "header") && !has_class(*it, "sample-tests")) {
            let title = find(part, "section-title").map(|title| sentence::one_line(&title.text().join("")));
            let section = match title {
                _ if has_class(part, "input-specification") => &mut sections.input,
                _ if has_class(part, "output-specification") => &mut sections.output,
                None => &mut sections.legend,
                Some(_) => &mut sections.rest,
            };
            section.extend(sentence::split(&text_of(part)));
            sections.titles.extend(title);
        }
        sections
    }

    pub fn all(&self) -> impl Iterator<Item = &Sentence> {
        [&self.legend, &self.input, &self.output, &self.rest].into_iter().flatten()
    }

    pub fn is_english(&self) -> bool {
        let letters = self.all().flat_map(|it| it.quote.chars()).filter(|it| it.is_alphabetic()).collect_vec();
        letters.iter().filter(|it| !it.is_ascii()).count() * 4 <= letters.len()
    }
}

/// One paragraph on each line, with formulas in `⟦⟧` and typewriter text between backticks.
fn text_of(element: ElementRef) -> String {
    let parts = element.children().filter_map(|child| match ElementRef::wrap(child) {
        Some(child) => Some(child_text(child)),
        None => child.value().as_text().map(|text| served_text(text)),
    });
    parts.collect()
}

fn child_text(element: ElementRef) -> String {
    if let Some(formula) = formula(element) {
        return if formula.is_empty() { formula } else { format!("⟦{formula}⟧") };
    }
    match element.value().name() {
        "script" | "style" => String::new(),
        _ if ["section-title", "MathJax_Preview", "epigraph"].iter().any(|it| has_class(element, it)) => String::new(),
        _ if has_class(element, "tex-font-style-tt") => match text_of(element).replace(['`', '\n'], "") {
            text if text.contains('⟦') => format!("\"{}\"", text.trim_matches('"')),
            text => format!("`{text}`"),
        },
        "img" => UNREADABLE.to_owned(),
        "li" => format!("\n• {}\n", text_of(element).trim()),
        "p" | "div" | "br" | "pre" | "center" | "tr" | "ul" | "ol" => format!("\n{}\n", text_of(element)),
        _ => text_of(element),
    }
}

fn formula(element: ElementRef) -> Option<String> {
    let is_rendered = |it: ElementRef| it.descendent_elements().any(|it| it.attr("data-mathml").is_some());
    if let Some(mathml) = element.attr("data-mathml") {
        return Some(html::parse(mathml).map_or(UNREADABLE.to_owned(), |it| math::from_element(it.root_element())));
    }
    match element.value().name() {
        // MathJax keeps the TeX after what it made of it.
        "script" if element.attr("type")?.starts_with("math/tex") => {
            let is_repeated = element.prev_siblings().find_map(ElementRef::wrap).is_some_and(is_rendered);
            (!is_repeated).then(|| math::from_tex(&element.text().join("")))
        }
        name => (name == "math" || has_class(element, "tex-span")).then(|| math::from_element(element)),
    }
}

/// Text as Codeforces serves it, with TeX between `$$$`.
fn served_text(text: &str) -> String {
    let text =
        pattern!(r"\${6}([^$]+)\${6}").replace_all(text, |found: &regex::Captures| format!("$$${}$$$", &found[1]));
    let count = text.matches("$$$").count();
    let parts = text.split("$$$").enumerate().map(|(place, part)| match place % 2 {
        1 if place < count => format!("⟦{}⟧", math::from_tex(part)),
        _ => part.replace(['⟦', '⟧', '`', '✓'], "?").replace(char::is_whitespace, " "),
    });
    parts.collect()
}
