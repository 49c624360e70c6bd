//! From the sentences of a statement to a spec.
//!
//! [`layout`] finds the lines and their fields. Then [`limits`], [`words`], [`graphs`] and [`facts`] each cross out the
//! phrases that they understand, and put them into the [`draft`]. What is left goes to [`doubts`]. Where a sentence
//! can be read in several ways, the samples decide.

mod chain;
mod doubts;
mod draft;
mod facts;
mod graphs;
mod items;
mod layout;
mod limits;
mod term;
mod words;
mod write;

use std::collections::VecDeque;

use cfkit_spec::Spec;
use itertools::Itertools;
use regex::{Captures, Regex};

use self::draft::Draft;
use super::markup::Sections;
use super::sentence::{MAX_SENTENCES, Sentence};

const MAX_READINGS: usize = 60;
/// With larger samples, or more fields, no spec is looked for.
const MAX_SAMPLE_BYTES: usize = 100_000;
const MAX_FIELDS: usize = 60;
/// Stands for a phrase that a rule has used.
const USED: &str = "✓";

/// A spec that accepts all the samples.
pub fn spec(sections: &Sections, samples: &[(String, String)]) -> Option<String> {
    let inputs = samples.iter().map(|(input, _)| input.as_str()).collect_vec();
    let bytes: usize = inputs.iter().map(|input| input.len()).sum();
    if bytes == 0 || bytes > MAX_SAMPLE_BYTES || sections.all().count() > MAX_SENTENCES {
        return None;
    }
    let accepts = |draft: &Draft| {
        Spec::parse(&write::text(draft)).is_ok_and(|spec| inputs.iter().all(|it| spec.check(it.as_bytes()).is_ok()))
    };
    let clauses = clauses(sections);
    // The readings that depart least from the likeliest one come first.
    let mut plans = VecDeque::from([Vec::new()]);
    for _ in 0..MAX_READINGS {
        let choices = Choices { plan: plans.pop_front()?, offered: Vec::new() };
        let mut reading = Reading { clauses: clauses.clone(), draft: Draft::default(), choices };
        if reading.read().is_some() && accepts(&reading.draft) {
            doubts::fill_gaps(&mut reading, &inputs, accepts);
            return Some(write::text(&reading.draft) + &doubts::check_lines(&reading));
        }
        plans.extend(reading.choices.other_plans());
    }
    None
}

/// One way to read the statement.
struct Reading<'a> {
    /// Those of the Input section come first.
    clauses: Vec<Clause<'a>>,
    draft: Draft,
    choices: Choices,
}

/// A sentence, or the part of it that is about one line of the input.
#[derive(Clone)]
struct Clause<'a> {
    quote: &'a str,
    text: &'a str,
    /// The text, with [`USED`] for each phrase that a rule has used.
    rest: String,
    role: Role,
    /// Whether a rule has read it, but is not sure.
    is_doubtful: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// In the Input section, and brings in lines or fields.
    Layout,
    /// Any other sentence of the Input section.
    Remark,
    /// A guarantee in another section.
    Promise,
    /// Any other sentence of the legend.
    Story,
}

fn clauses(sections: &Sections) -> Vec<Clause<'_>> {
    fn clause<'a>(sentence: &'a Sentence, text: &'a str, role: Role) -> Clause<'a> {
        Clause { quote: &sentence.quote, text, rest: text.to_owned(), role, is_doubtful: false }
    }
    let next_line = pattern!(
        r"(?:[,;]|,? and|,? while) (?:then |in |on )?(?:the |each of the )?(?:second|third|fourth|next|following) (?:<N> )?(?:lines?|one|—|contains)",
        r"|(?:[,;]|,? and)? (?:then|followed by) <F> lines"
    );
    let mut clauses = Vec::new();
    // The format of hacks is not that of the input.
    for sentence in sections.input.iter().take_while(|it| !pattern!(r"^hack(?:s| format)\b.{0,9}$").is_match(&it.text))
    {
        let cuts = next_line.find_iter(&sentence.text).map(|it| it.start()).filter(|at| *at > 20);
        let cuts = [0].into_iter().chain(cuts).chain([sentence.text.len()]).tuple_windows();
        clauses.extend(cuts.map(|(start, end)| clause(sentence, &sentence.text[start..end], Role::Remark)));
    }
    let is_promise =
        |it: &Sentence| pattern!(r"guaranteed|guarantees? that|additional constraint on").is_match(&it.text);
    let role = |it| if is_promise(it) { Role::Promise } else { Role::Story };
    clauses.extend(sections.legend.iter().map(|it| clause(it, &it.text, role(it))));
    let later = sections.output.iter().filter(|it| is_promise(it));
    clauses.extend(later.map(|it| clause(it, &it.text, Role::Promise)));
    clauses
}

impl Reading<'_> {
    fn read(&mut self) -> Option<()> {
        layout::read(self)?;
        words::find(self);
        facts::read_sums(self);
        limits::read(self);
        words::read(self);
        graphs::read(self);
        facts::read(self);
        Some(())
    }

    /// The clauses that have one of these roles.
    fn with_role(&self, roles: &[Role]) -> Vec<usize> {
        self.clauses.iter().positions(|clause| roles.contains(&clause.role)).collect()
    }

    /// The clauses that surely speak of the input.
    fn binding(&self) -> Vec<usize> {
        self.with_role(&[Role::Layout, Role::Remark, Role::Promise])
    }

    /// Offers each match in the rest of a clause to `rule`, and crosses out those that it takes.
    fn take(&mut self, clause: usize, phrase: &Regex, mut rule: impl FnMut(&mut Self, &Captures) -> Option<()>) {
        let rest = self.clauses[clause].rest.clone();
        let rest =
            phrase.replace_all(&rest, |found: &Captures| rule(self, found).map_or(&found[0], |()| USED).to_owned());
        self.clauses[clause].rest = rest.into_owned();
    }
}

/// The choices of one reading. Past the end of the plan, each is the first and likeliest.
struct Choices {
    plan: Vec<usize>,
    /// How many options each choice had.
    offered: Vec<usize>,
}

impl Choices {
    fn pick<T>(&mut self, options: impl IntoIterator<Item = T>) -> Option<T> {
        let options = options.into_iter().collect_vec();
        let place = self.plan.get(self.offered.len()).copied().unwrap_or(0);
        self.offered.push(options.len());
        options.into_iter().nth(place)
    }

    /// `likely`, unless the samples refuse it.
    fn prefer(&mut self, likely: bool) -> bool {
        self.pick([likely, !likely]) == Some(true)
    }

    /// The plans that go on from this one with one more departure.
    fn other_plans(&self) -> impl Iterator<Item = Vec<usize>> {
        (self.plan.len()..self.offered.len()).flat_map(move |choice| {
            let start = self.plan.iter().copied().pad_using(choice, |_| 0);
            (1..self.offered[choice]).map(move |option| start.clone().chain([option]).collect())
        })
    }
}
