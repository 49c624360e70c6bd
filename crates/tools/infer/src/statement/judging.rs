//! What a statement says about how answers are judged.

use regex::Regex;

use super::markup::Sections;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Judging {
    /// `yes` is as good as `YES`.
    pub any_case: bool,
    /// The absolute or relative error that a number may have.
    pub tolerance: Option<f64>,
    /// More than one answer may be right, so the problem needs a checker.
    pub several_answers: bool,
    pub interactive: bool,
    pub run_twice: bool,
}

impl Judging {
    pub(super) fn read(sections: &Sections) -> Self {
        let anywhere = |pattern: &Regex| sections.all().any(|it| pattern.is_match(&it.text));
        let in_output = |pattern: &Regex| sections.output.iter().any(|it| pattern.is_match(&it.text));
        let has_title = |pattern: &Regex| sections.titles.iter().any(|it| pattern.is_match(it));
        let any_case = pattern!(
            r"\b(?:any|arbitrary|either) (?:letter )?(?:case|register)\b(?: ?[(.,]| you| \w+ (?:upper|lower)|$)",
            r"|case[- ]insensitive|not case[- ]sensitive|(?:upper|lower) ?(?:case)? or (?:in )?(?:upper|lower)",
            r"|case (?:of .{0,30})?(?:does not|doesn't) matter|в любом регистре"
        );
        let print_any = pattern!(
            r"\b(?:print|output|find|choose|return)(?: out)? any(?: one)?(?: of (?:them|those|these)| (?:such|valid|possible)|\.|$)",
            r"|\b(?:multiple|several|many|more than one) (?:\w+ ){0,2}(?:answers?|solutions?)\b.*\b(?:any|one of)\b",
            r"|выведите любо[ей]|вывести любо[ей]"
        );
        let any_in_output = pattern!(
            r"\b(?:multiple|several|many|more than one)\b.*\b(?:any|arbitrary)\b|\bin (?:any|(?:an )?arbitrary) order",
            r"|\b(?:print|output) any\b|\bany\b.*\b(?:is|be) (?:accepted|considered correct)",
            r"|(?:not|n't) (?:have|need|required) to minimi[sz]e|\border\b.*(?:not|n't) matter"
        );
        let is_about_values = |text: &str| !any_case.is_match(text) && !text.contains("error");
        Self {
            any_case: sections.all().any(|it| any_case.is_match(&it.text) && !it.text.contains("in any case,"))
                && (in_output(any_case) || anywhere(pattern!(r"(?:print|output).*(?:any|arbitrary) case"))),
            tolerance: sections.output.iter().chain(sections.all()).find_map(|it| tolerance(&it.text)),
            several_answers: anywhere(print_any)
                || sections.output.iter().any(|it| any_in_output.is_match(&it.text) && is_about_values(&it.text)),
            interactive: has_title(pattern!("^(?:Interaction|Протокол взаимодействия)"))
                || anywhere(pattern!(
                    r"(?:this|it) is an interactive|(?:problem|task) is interactive|это интерактивная"
                )),
            run_twice: has_title(pattern!("^(?:Second [Rr]un|Второй запуск)"))
                || anywhere(pattern!(
                    r"\brun[- ]twice\b.*\bproblem|this is a communication problem|с двойным запуском",
                    r"|your (?:program|solution|code) (?:will be|is) (?:run|executed) (?:exactly )?(?:twice|two times)"
                )),
        }
    }
}

fn tolerance(text: &str) -> Option<f64> {
    if !pattern!(r"\b(?:error|precision|accura|absolute|relative|differ)|погрешност|ошибк|decimal (?:point|places)")
        .is_match(text)
    {
        return None;
    }
    let power = pattern!(
        r"10⟧?\^\{-(\d\d?)\}|\b1[eE]-(\d\d?)\b",
        r"|(?:at least|(?:no|not) less than) ⟦?(\d\d?)⟧? (?:\w+ )?(?:digits after|decimal places)"
    );
    if let Some(found) = power.captures(text) {
        return format!("1e-{}", found.extract::<1>().1[0]).parse().ok();
    }
    pattern!(r"\b0\.0+1\b").find(text)?.as_str().parse().ok()
}
