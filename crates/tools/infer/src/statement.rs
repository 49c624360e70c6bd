//! Reading the problems on a Codeforces page.
//!
//! [`html`] parses the page within limits, and [`page`] finds each problem's header and samples. [`markup`] turns its
//! text into [`sentence`]s, in which a formula looks the same however the page wrote it. [`judging`] and
//! [`input`] read those by plain rules.

/// A regular expression that is compiled once. See [`sentence::compile`] for its short forms.
macro_rules! pattern {
    ($($part:expr),+ $(,)?) => {{
        static PATTERN: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| $crate::statement::sentence::compile(&[$($part),+].concat()));
        &*PATTERN
    }};
}

mod html;
mod input;
mod judging;
mod markup;
mod math;
mod page;
mod sentence;

use itertools::Itertools;
use scraper::ElementRef;

pub use self::html::MAX_PAGE_BYTES;
pub use self::judging::Judging;
use self::markup::Sections;

/// What a page says about one problem.
#[derive(Debug, Clone, PartialEq)]
pub struct Statement {
    /// Such as `A` or `F2`: up to four ASCII letters and digits.
    pub index: String,
    /// Without the index, and on one line.
    pub title: String,
    /// The problem's own page, if this page leaves no doubt about the contest.
    pub url: Option<String>,
    pub time_limit_ms: Option<u64>,
    pub memory_limit_mb: Option<u64>,
    /// As the header has it: words such as "standard input", or a name that nobody has checked yet.
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    /// Each input and its answer. Every line ends with LF.
    pub samples: Vec<(String, String)>,
    /// The text of `spec.txt`. It accepts every sample, and has a `// check:` line for all that was not understood.
    pub spec: Option<String>,
    pub judging: Judging,
    /// Only an English statement gives a spec, or says in full how answers are judged.
    pub is_english: bool,
}

/// Why no problem could be read.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum PageError {
    #[error("the page is over {} MB", MAX_PAGE_BYTES >> 20)]
    TooLarge,
    #[error("the page's elements are nested over {} deep", html::MAX_DEPTH)]
    TooDeep,
    #[error("the page has over {} elements", html::MAX_NODES)]
    TooManyElements,
    #[error("this is plain text, not a page; plain text loses the formulas")]
    NotHtml,
    #[error("the page has no Codeforces problem")]
    NoProblem,
    #[error("the page has only a part of the samples of problem {index}")]
    CutSamples { index: String },
}

/// The problems on a problem's page or a "Complete problemset" page, as it was served, saved or copied.
pub fn read_page(html: &str) -> Result<Vec<Statement>, PageError> {
    let document = html::parse(html)?;
    if !pattern!("</[a-zA-Z][a-zA-Z0-9]*>|<(?:html|meta|img|!DOCTYPE|!doctype)").is_match(html) {
        return Err(PageError::NotHtml);
    }
    let contest = page::contest_url(&document);
    let problems = page::problems(&document).into_iter().unique_by(|problem| problem.index.clone());
    let statements: Vec<_> = problems.map(|problem| read_problem(problem, contest.as_deref())).try_collect()?;
    if statements.is_empty() { Err(PageError::NoProblem) } else { Ok(statements) }
}

/// A problem's part of the page.
struct Found<'a> {
    element: ElementRef<'a>,
    index: String,
    title: String,
}

fn read_problem(problem: Found, contest: Option<&str>) -> Result<Statement, PageError> {
    let sections = Sections::read(problem.element);
    let samples = page::samples(&problem)?;
    let judging = Judging::read(&sections);
    let has_plain_input = sections.is_english() && !judging.interactive && !judging.run_twice;
    Ok(Statement {
        url: contest.map(|contest| format!("{contest}/problem/{}", problem.index)),
        time_limit_ms: page::time_limit_ms(&problem),
        memory_limit_mb: page::memory_limit_mb(&problem),
        input_file: page::property(&problem, "input-file"),
        output_file: page::property(&problem, "output-file"),
        spec: has_plain_input.then(|| input::spec(&sections, &samples)).flatten(),
        is_english: sections.is_english(),
        index: problem.index,
        title: problem.title,
        samples,
        judging,
    })
}

impl PageError {
    pub fn help(&self) -> &'static str {
        match self {
            Self::TooLarge | Self::TooDeep | Self::TooManyElements => "copy or save the page of one problem",
            Self::NotHtml => {
                "open the problem in a browser and press Ctrl-A, then Ctrl-C; or save the page as HTML and give that file"
            }
            Self::NoProblem | Self::CutSamples { .. } => {
                "open a problem or \"Complete problemset\" on Codeforces and press Ctrl-A, then Ctrl-C"
            }
        }
    }
}
