//! Trees and graphs.

use itertools::Itertools;
use regex::Regex;

use super::draft::Draft;
use super::term::Term;
use super::{Reading, Role};

const TREE: &str = r"\b(?:forms?|is|are|be|describes?|represents?|makes?|constitutes?|defines?|denotes?) (?:indeed )?(?:an? |the )(?:\w+ ){0,2}tree\b|guaranteed,? that [a-z ]* trees?\.$";
const CONNECTED: &str = concat!(
    r"\b(?:is|are|be) connected(?:[,.]| and| \(|$)|\bconnected(?:,? \w+){0,3} graph",
    r"|\b(?:reach|get|travel|go|move|path|way|walk)[^,.;]*\b(?:any|every|each|all)\b[^,.;]*\b(?:from|to) (?:any|every|each|all)\b[^,.;]*",
    r"|\b(?:any|every|each|all) [^,.;]*reach\w* from (?:any|every|each)\b[^,.;]*|\bfrom (?:any|every|each) [^.;]*\b(?:reach|to) (?:any|every|each|all)[^,.;]*",
    r"|\b(?:path|way|travel|route)[^,.;]* between (?:any|every|each|all) [^,.;]*|\b(?:each|any|every) (?:pair|two)\b[^.;]*\b(?:is|exists) (?:a|some|at least one) (?:path|way)[^,.;]*"
);
const NO_LOOPS: &str = concat!(
    r"(?:\bno|\bnot|n't|\bwithout|\bneither)\b[^.;]*?\b(?:self[- ]?)?loops?\b|(?:\bno|\bnot|n't|\bnever)\b[^,.;]*\b(?:itself|himself|themselves)",
    r"|\b(?:connects?|connecting|joins?) (?:exactly )?(?:two|a pair of) (?:different|distinct)|\bsimple(?:,? \w+){0,3} graph|\bgraph is simple"
);
const NO_REPEATS: &str = concat!(
    r"(?:\bno|\bnot|n't|\bwithout|\bneither)\b[^.;]*?\b(?:multiple|parallel|duplicated?|repeated|double|multi)[- ]?(?:edges|roads|arcs)",
    r"|(?:\b(?:between|for) )?\b(?:each|any|every|no|same)\b[^.;]*\b(?:pair|two)\b[^.;]*(?:(?:<AT MOST>|more than) (?:one|once)|exactly once)\b|<AT MOST> one [^.;]*\b(?:between|connect\w*) [^,.;]*",
    r"|\bno two \w+ connect[^,.;]*same[^,.;]*|\b(?:edges|roads) are (?:pairwise )?(?:distinct|different)|\bno \w+ [^,.;]*(?:twice|more than once)",
    r"|\bsimple(?:,? \w+){0,3} graph|\bgraph is simple"
);
/// What a tree has in any case.
const PATHS: &str =
    r"^.*\b(?:reach\w*|paths?|travel|(?:get|go|move) from)\b.*\b(?:any|every|each|all)\b.*\b(?:other|pair|two)\b.*";
const NO_CYCLES: &str = r"\bacyclic\b|(?:\bno|(?:not|n't) (?:contain|have)(?: any)?|\bwithout) (?:directed )?cycles(?:[,.]| and|$)|\bforest\b";

pub fn read(reading: &mut Reading) {
    for line in 0..reading.draft.lines.len() {
        match reading.draft.fields_of(line)[..] {
            [u, v, ..] => read_edges(reading, [u, v]),
            [array] => read_parents(reading, array),
            [] => None,
        };
    }
}

fn read_edges(reading: &mut Reading, ends: [usize; 2]) -> Option<()> {
    let draft = &reading.draft;
    let (line, repeat) = (draft.fields[ends[0]].line, draft.repeat_of(ends[0])?);
    let is_alone = draft.lines.iter().filter(|line| line.within.contains(&repeat)).count() == 1;
    let count = draft.repeats[repeat].count.clone();
    let (vertices, from) = vertices(draft, ends, &count).filter(|_| is_alone && draft.lines[line].tag.is_none())?;
    let [u, v] = ends.map(|end| draft.fields[end].name.clone());
    let is_no_loop = |condition: &String| [format!("{u}!={v}"), format!("{v}!={u}")].contains(condition);
    let is_first_graph = draft.repeats.iter().all(|it| it.graph.is_none());
    let says = |phrase: &Regex| saying(reading, phrase).next().is_some();
    let is_tree = count.text == vertices.plus(-1).text
        && (says(pattern!(r"\btrees?\b")) || says(pattern!(CONNECTED)) || says(pattern!(NO_CYCLES)));
    let has_no_loops =
        draft.lines[line].conditions.iter().any(is_no_loop) || is_first_graph && says(pattern!(NO_LOOPS));
    let mut said = vec![pattern!(NO_LOOPS), pattern!(NO_REPEATS)];
    let graph = if is_tree {
        said.extend([pattern!(TREE), pattern!(PATHS), pattern!(CONNECTED), pattern!(NO_CYCLES)]);
        format!("tree({})", vertices.text)
    } else if is_first_graph && has_no_loops && says(pattern!(NO_REPEATS)) {
        let is_directed = says(pattern!(r"\b(?:directed|one-way|unidirectional|one-directional|oriented)\b"))
            && !says(pattern!(r"\b(?:undirected|bi-?directional|two-way|non-directed|both directions)"));
        let has_enough_edges =
            count.fields.iter().any(|it| draft.fields[*it].lows.iter().any(|low| low.fields == vertices.fields));
        let mut graph =
            format!("graph({},{}){}", vertices.text, count.text, if is_directed { " directed" } else { "" });
        for (word, phrase) in [(" connected", pattern!(CONNECTED)), (" acyclic", pattern!(NO_CYCLES))] {
            let first = saying(reading, phrase).next().filter(|_| !(is_directed && word == " connected"));
            if let Some(clause) = first.filter(|_| reading.choices.prefer(true)) {
                graph += word;
                said.push(phrase);
                // The legend may name it as the goal.
                let clause = &mut reading.clauses[clause];
                clause.is_doubtful |=
                    clause.role == Role::Story && !has_enough_edges && !pattern!("given|known").is_match(clause.text);
            }
        }
        graph
    } else {
        if is_first_graph && has_no_loops && reading.choices.prefer(true) {
            reading.draft.lines[line].conditions.push(format!("{u}!={v}"));
            cross_out(reading, &[pattern!(r"\b(?:no|without) (?:self[- ]?)?loops(?:\.|$| in)|\bno [^,.;]*\bitself")]);
        }
        return None;
    };
    reading.draft.lines[line].conditions.retain(|it| !is_no_loop(it));
    reading.draft.repeats[repeat].graph = Some(graph + from);
    cross_out(reading, &said);
    Some(())
}

/// How many vertices the two fields choose from, and what a spec says of the first one.
fn vertices(draft: &Draft, ends: [usize; 2], count: &Term) -> Option<(Term, &'static str)> {
    let limits = ends.iter().map(|end| &draft.fields[*end]).map(|it| (it.is_number(), &it.lows[..], &it.highs[..]));
    match limits.into_iter().all_equal_value().ok()? {
        (true, [low], [high]) if low.value == Some(1) && high.value.is_none() => Some((high.clone(), "")),
        (true, [low], [high]) if low.value == Some(0) && high.text.ends_with("-1") => Some((high.plus(1), " from 0")),
        (true, _, []) if count.text.ends_with("-1") => Some((count.plus(1), "")),
        (true, _, []) => {
            Some((Term::field(draft, draft.fields.iter().position(|it| it.name.eq_ignore_ascii_case("n"))?), ""))
        }
        _ => None,
    }
}

fn read_parents(reading: &mut Reading, array: usize) -> Option<()> {
    let draft = &mut reading.draft;
    let count = draft.fields[array].length.clone().or(draft.repeat_of(array).map(|it| draft.repeats[it].count.clone()));
    let vertices = count.filter(|it| it.text.ends_with("-1"))?.plus(1);
    let field = &mut draft.fields[array];
    let is_parents = pattern!("parent|ancestor").is_match(reading.clauses[field.clause].text);
    if is_parents
        && field.is_array()
        && field.highs.iter().all(|it| it.text == vertices.text)
        && field.lows.iter().all(|it| it.value == Some(1))
    {
        field.parents = Some(format!("parents({})", vertices.text));
    } else if !field.highs.iter().any(|it| it.text == "i") {
        return None;
    }
    cross_out(reading, &[pattern!(TREE), pattern!(CONNECTED)]);
    Some(())
}

/// The clauses that state a phrase, rather than allow or deny it.
fn saying<'a>(reading: &'a Reading, phrase: &'a Regex) -> impl Iterator<Item = usize> + 'a {
    let denial = pattern!(
        r"not (?:necessar|guarant)|(?:not|n't) (?:have|need) to|(?:may|might|can) (?:not )?(?:be|contain|have) (?:self|loops|multiple|several|more|not|disconn)|\b(?:if|called|whether)\b"
    );
    reading.clauses.iter().positions(move |it| phrase.is_match(it.text) && !denial.is_match(it.text))
}

/// The phrases overlap, as in "no loops or multiple edges", so all are found before any is crossed out.
fn cross_out(reading: &mut Reading, phrases: &[&Regex]) {
    for clause in &mut reading.clauses {
        let found = phrases.iter().flat_map(|phrase| phrase.find_iter(&clause.rest)).map(|it| it.range());
        let spans = found
            .sorted_by_key(|it| it.start)
            .coalesce(|a, b| if b.start <= a.end { Ok(a.start..a.end.max(b.end)) } else { Err((a, b)) });
        for span in spans.collect_vec().into_iter().rev() {
            clause.rest.replace_range(span, &format!("{} ", super::USED));
        }
    }
}
