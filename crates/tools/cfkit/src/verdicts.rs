//! Judging an executable on a problem's samples, and showing the verdicts.

use std::path::Path;

use anstream::println;
use cfkit_judge::{Excerpt, Judge, Judgement, Sample, Verdict};

use crate::error::{Error, Kind, Result};
use crate::solution::{Solution, line_of_panic};
use crate::ui::{self, Progress, paint};
use crate::workspace::Workspace;

/// Prints one line per sample, and then the first failure in full. Samples run one at a time, to keep their times true.
///
/// A failed sample gives an error of [`Kind::Failed`]. When nothing could be judged, for want of samples, answers or an
/// interactor, the error is of [`Kind::Setup`].
pub fn judge_samples(workspace: &Workspace, solution: &Solution, executable: &Path) -> Result<()> {
    let judge = prepare_judge(workspace, solution, executable)?;
    let (folder, title) = (solution.samples_dir(), solution.arguments());
    let samples = Sample::all(&folder)?;
    if samples.is_empty() {
        let help = format!("add {} and 1.out, or send the problem to `cfkit listen`", ui::path(&folder.join("1.in")));
        return Err(Error::setup(format!("{title} has no samples"), help));
    }

    println!("{}", paint(ui::BOLD, &title));
    let width = samples.iter().map(|sample| sample.name.chars().count()).max().unwrap_or(0);
    let (mut verdicts, mut shown) = (Vec::new(), Vec::new());
    for sample in &samples {
        let progress = Progress::start(format!("  {}", sample.name));
        let judgement = judge
            .run(&sample.input, sample.expected.as_deref())
            .map_err(|error| Error::setup(format!("on sample {}, {}", sample.name, error.message), error.help))?;
        drop(progress);
        let Judgement { verdict, time, memory, reason, .. } = &judgement;
        let figures = format!("{:5} ms {:6.1} MB  {reason}", time.as_millis(), *memory as f64 / f64::from(1 << 20));
        println!("  {:width$}  {} {}", sample.name, label(*verdict, 3), figures.trim_end());
        let is_first_failure = verdict.is_failure() && !verdicts.iter().any(|it: &Verdict| it.is_failure());
        let is_first_conversation = verdicts.is_empty() && judge.settings().interactive;
        verdicts.push(*verdict);
        if is_first_failure {
            shown.retain(|(_, earlier): &(_, Judgement)| earlier.verdict == Verdict::Unjudged);
        }
        if is_first_failure || is_first_conversation || *verdict == Verdict::Unjudged {
            shown.push((sample, judgement));
        }
    }
    for (sample, judgement) in &shown {
        println!("\n{} {}", paint(ui::BOLD, format!("sample {}:", sample.name)), label(judgement.verdict, 0));
        print_evidence(workspace, solution, judgement, &sample.input, sample.expected.as_deref());
    }
    conclude(&title, &verdicts, &folder)
}

fn conclude(title: &str, verdicts: &[Verdict], folder: &Path) -> Result<()> {
    let count = |wanted| verdicts.iter().filter(|&&verdict| verdict == wanted).count();
    let (accepted, unjudged, all) = (count(Verdict::Accepted), count(Verdict::Unjudged), verdicts.len());
    if let Some(first) = verdicts.iter().find(|verdict| verdict.is_failure()) {
        let help = match first {
            Verdict::TimeLimit => "make it faster; if it is close, `cfkit submit` times it with the judge's own flags",
            Verdict::MemoryLimit => "use less memory; the stack of a deep recursion counts too",
            _ => "mend the failure shown above, and run the command again",
        };
        return Err(Error::failed(format!("{title}: {} of {all} failed", all - accepted - unjudged), help));
    }
    if accepted == 0 {
        let help = format!("put each NAME.in's answer in NAME.out, in {}", ui::path(folder));
        return Err(Error::setup(format!("{title} was not judged: no sample has an answer"), help));
    }
    let rest = if unjudged > 0 { format!(", {unjudged} not judged") } else { String::new() };
    println!("{}{rest}", paint(ui::GOOD, format!("{accepted} of {all} accepted")));
    Ok(())
}

pub fn prepare_judge(workspace: &Workspace, solution: &Solution, executable: &Path) -> Result<Judge> {
    let _progress = Progress::start("preparing the checker");
    Ok(Judge::new(&solution.package.dir, executable, &workspace.target_dir()?)?)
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

/// Prints the input, the outputs around their first difference, and where in the user's code a panic began.
pub fn print_evidence(
    workspace: &Workspace,
    solution: &Solution,
    judgement: &Judgement,
    input: &[u8],
    expected: Option<&[u8]>,
) {
    for Excerpt { title, lines, marked, .. } in judgement.excerpts(input, expected) {
        println!("{}", paint(ui::INFO, format!("{title}:")));
        for (index, line) in lines.iter().enumerate() {
            match marked == Some(index) {
                true => {
                    println!("{}", paint(if title == "expected" { ui::GOOD } else { ui::BAD }, format!("> {line}")))
                }
                false => println!("  {line}"),
            }
        }
    }
    if let Some(line) = line_of_panic(workspace, solution, input, judgement) {
        println!("{} {line}", paint(ui::INFO, "the panic began at"));
    }
}

impl From<cfkit_judge::Error> for Error {
    fn from(error: cfkit_judge::Error) -> Self {
        Self { message: error.message, help: error.help, kind: Kind::Setup }
    }
}
