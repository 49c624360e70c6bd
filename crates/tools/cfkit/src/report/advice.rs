//! What to do about a failure, if there is anything to say that the user does not know.

use std::path::Path;

use cfkit_judge::{Checker, Judgement, Verdict, shown};
use cfkit_project::{Problem, files};

use crate::counterexample::how_to_reject;
use crate::ui;

pub fn on_failure(problem: &Problem, failure: &Judgement) -> String {
    let Ok(settings) = problem.settings() else { return String::new() };
    let has_judge_of_its_own = settings.interactive || matches!(settings.rules.checker, Checker::Program(_));
    let source = files::read(&problem.target.source).unwrap_or_default();
    if let Some(file) = settings.rules.input_file.as_ref().filter(|file| !source.contains(*file)) {
        return format!("the input is in the file {file}, and standard input is empty; read that file");
    }
    let has_local_feature =
        problem.package.manifest.get(&["features", "default"]).is_some_and(|it| it.to_string().contains("local"));
    if has_local_feature && settings.default_features {
        let manifest = shown(&problem.package.manifest.path());
        return format!(
            "the feature `local` is on; set `default-features = false` under [package.metadata.cfkit] in {manifest}"
        );
    }
    match failure.verdict {
        Verdict::TimeLimit if failure.was_idle && settings.interactive => on_interaction(problem)
            .unwrap_or("flush after each line, as `println!` does, and read only what was sent".to_owned()),
        Verdict::TimeLimit if failure.was_idle => "look for a sleep or a deadlock".to_owned(),
        Verdict::TimeLimit => "make it faster".to_owned(),
        Verdict::MemoryLimit if failure.allocated_too_much => {
            "allocate less; Codeforces counts memory even if it is never used".to_owned()
        }
        Verdict::MemoryLimit => "use less memory; the stack of a deep recursion counts too".to_owned(),
        Verdict::WrongAnswer if !has_judge_of_its_own => {
            format!("if several answers are allowed, run `cfkit add checker {}`", problem.name())
        }
        _ if failure.overflowed() => "use a wider type; the judge would go on with a wrong value".to_owned(),
        _ => String::new(),
    }
}

/// For a failure on the generated input in the file `kept`.
pub fn on_large_input(problem: &Problem, failure: &Judgement, kept: &Path) -> String {
    let shrink = match failure.verdict {
        Verdict::TimeLimit | Verdict::MemoryLimit => String::new(),
        _ => format!(
            "to get a small input that fails too: `cfkit stress {} --from {}`",
            problem.name(),
            ui::quoted(&shown(kept))
        ),
    };
    ui::lines_of_help([on_failure(problem, failure), shrink, how_to_reject(problem, kept)])
}

/// Names a line of the solution that stops a conversation with an interactor.
pub fn on_interaction(problem: &Problem) -> Option<String> {
    let source = files::read(&problem.target.source).ok()?;
    (1..).zip(source.lines()).find_map(|(number, line)| {
        let code = line.split("//").next()?;
        let advice = if code.contains("fastout]") {
            "delete `#[fastout]`; in an interactive problem it holds back your output"
        } else if code.contains("input_once!") {
            "use `input!`; `input_once!` waits for the end of the input"
        } else {
            return None;
        };
        Some(format!("{}:{number}: {advice}", shown(&problem.target.source)))
    })
}
