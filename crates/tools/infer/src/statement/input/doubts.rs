//! What the rules did not understand, as `// check:` lines.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::draft::{Draft, Field};
use super::term::Term;
use super::write::HUGE;
use super::{Clause, Reading, Role, USED};

/// Words that narrow the input wherever they stand.
const DEMAND: &str = concat!(
    r"\b(?:distinct|different|unique|pairwise|sorted|increasing|decreasing|ascending|descending|permutation|prime|coprime|even|odd",
    r"|divisible|multiple of|powers? of (?:two|⟦?2)|at least|at most|exceed\w*|more than|less than|greater than|no two|leading zero\w*|real|decimal point",
    r"|valid|correct|regular|balanced|convex|(?:counter-?)?clockwise|chronological|symmetric|non-?zero|palindrome|once|twice|first <N> \w* ?\w* ?letters)\b",
    r"|(?:\(|, |that |^)\[picture\]|⟦[^⟧]*(?:[<>∈]|!=)|\(⟦[^⟧]*="
);
/// Words that narrow the input in a sentence that describes no line.
const WEAK_DEMAND: &str = r"\b(?:no|not|never|none|always|must|exists?|exactly|connected|tree|same|equal number|such that|constraints?|satisf\w*)\b|n't";
/// Phrases that have such words, and narrow nothing.
const HARMLESS: &str = concat!(
    r"\bnot necessar[^,.;)]*|\b(?:not|no) guarantee.*|\b(?:may|might|can|could) (?:also |possibly )?(?:not )?(?:be|contain|have|coincide|appear|occur|repeat)\b[^;]*",
    r"|\bit(?: is|'s) (?:possible|allowed) (?:that|for).*|\b(?:number|amount|count|length|size) of (?:the )?(?:distinct|different|unique|prime|permutation)|(?:any|arbitrary) order|are integers|\b(?:it )?can be (?:shown|prove[nd]).*",
    r"|\bwithout (?:the |any )?(?:quot|spaces)\w*|\bexactly (?:<N>|✓) (?:[a-z-]+ ){0,3}(?:integers|numbers|characters|lines|letters|space)|\(?(?:i\. ?e\.|that is|in other words).*",
    r"|additional constraints? on the input|for (?:all|each|every) (?:integers? )?⟦[ij]⟧(?: from <N> to <N>)?|the following condition holds",
    r"|.*\b(?:under|with|for|within) (?:the |these |such )?(?:given |problem's |above )?constraints.*\b(?:exists?|always).*|.*\bexists? (?:under|with|for) .*constraints"
);

pub fn check_lines(reading: &Reading) -> String {
    let doubtful = reading.clauses.iter().filter(|clause| clause.is_doubtful || is_unread(clause, &reading.draft));
    doubtful.map(|clause| clause.quote).unique().map(|quote| format!("// check: {quote}\n")).collect()
}

fn is_unread(clause: &Clause, draft: &Draft) -> bool {
    let is_aside = pattern!(
        r"%lld|%I64d|\bcin\b|\bhacks?\b|64-bit|independent|^please|(?:empty|blank) line|^in other words|^that is|^formally"
    );
    let rest = pattern!(HARMLESS).replace_all(&clause.rest, USED);
    let rest = without_stated(rest.into_owned(), draft);
    let is_used = rest.contains(USED);
    let is_promise = pattern!("guarant").is_match(&rest);
    let demands = pattern!(DEMAND).is_match(&rest);
    match clause.role {
        Role::Story => is_hidden_demand(&rest, draft),
        _ if is_aside.is_match(clause.text) && !is_promise => false,
        Role::Layout => demands || is_promise && !is_used,
        _ if demands => true,
        _ if is_promise || is_used => {
            let rest = pattern!(r"guaranteed,? (?:that)?").replace_all(&rest, "");
            let is_left = |part: &str| !part.contains(USED) && part.split_whitespace().count() > 3;
            let is_narrowing = pattern!(WEAK_DEMAND).is_match(&rest) && (is_promise || !is_explanation(&rest));
            is_narrowing || is_promise && pattern!(r"[,;] | and ").split(&rest).any(is_left)
        }
        _ => !is_explanation(&rest),
    }
}

/// Crosses out what the draft says in any case.
fn without_stated(text: String, draft: &Draft) -> String {
    let has = |test: fn(&Field) -> bool| draft.fields.iter().any(test);
    let letters = pattern!(
        r"\b(?:consists?|contains?|composed|is|are|be)\b[^.;]*(?:letters?|alphabet|digits|characters|`[^`]+`|zeroe?s|ones)"
    );
    let names_letters = |it: regex::Match| !pattern!(DEMAND, "|", WEAK_DEMAND).is_match(it.as_str());
    let is_about_a_place = pattern!(
        r"guarant.*\b(?:cells?|positions?|corners?|borders?|(?:first|last) (?:character|letter|digit|symbol|row|column)s?)\b"
    );
    let states_letters = letters.find(&text).is_some_and(names_letters) && !is_about_a_place.is_match(&text);
    let stated = [
        (has(|it| it.is_word) && states_letters, letters),
        (
            has(|it| it.is_word),
            pattern!(
                r"\b(?:is |are )?(?:non-?|not )empty|\bno other (?:char|symb)\w*|any other characters|not separated"
            ),
        ),
        (!has(|it| it.is_word), pattern!(r"(?:\b(?:no|not|without)|n't)\b[^,.;]*leading zero\w*")),
        (
            has(|it| it.properties.contains("distinct")),
            pattern!(r"\b(?:the|a|given|initial|'s) (?:correct |valid )?permutation"),
        ),
        (draft.lines.iter().any(|it| it.tag.is_some()), pattern!("chronological")),
    ];
    stated.into_iter().filter(|it| it.0).fold(text, |text, (_, phrase)| phrase.replace_all(&text, USED).into_owned())
}

/// Whether a sentence only outlines the input, or says what it means.
fn is_explanation(text: &str) -> bool {
    let meaning = pattern!(
        r"\b(?:if|means?|meaning|denot\w*|represent\w*|correspond\w*|stands? for|indicat\w*|otherwise|numbered|indexed|enumerated)\b"
    );
    let outline = pattern!(
        r"\b(?:test|cases?|descri\w*|follows?|following|separated|format|lines?|ith|types?|queries|query|bidirectional|two-way|undirected)\b"
    );
    meaning.is_match(text) && !pattern!(r"\b(?:always|must|never)\b").is_match(text)
        || outline.is_match(text) && !pattern!(WEAK_DEMAND).is_match(text)
}

/// Whether a sentence of the legend seems to narrow the input in a way that the draft does not.
fn is_hidden_demand(text: &str, draft: &Draft) -> bool {
    let has_distinct = draft.fields.iter().any(|it| it.properties.contains("distinct"))
        || draft.repeats.iter().any(|it| !it.keys.is_empty() || it.graph.is_some());
    let has_lists = draft.fields.iter().any(|it| it.is_array()) || draft.repeats.len() > usize::from(draft.has_tests);
    let has_pairs = (0..draft.lines.len()).map(|it| draft.fields_of(it)).any(|it| {
        it.len() > 1 && draft.repeat_of(it[0]).is_some() && draft.fields[it[0]].highs == draft.fields[it[1]].highs
    });
    let is_tree = draft
        .repeats
        .iter()
        .any(|it| it.graph.as_ref().is_some_and(|it| it.starts_with("tree") || it.contains("connected")));
    let distinct = pattern!(
        r"\b(?:all|every|each)\b.*\b(?:are|have|has|is) (?:pairwise |an? )?(?:distinct|different|unique)\b|\bno two\b|(?:given|has|have|there are) .*\b(?:distinct|permutation)\b"
    );
    let shape = pattern!(
        r"(?:given|has|have|is|forms?) an? (?:\w+,? ){0,3}(?:tree|connected|acyclic|cactus|convex)\b|\bis connected\b|\bany other\b|\bevery other\b"
    );
    let is_task = pattern!(
        r"^•|\b(?:if|suppose|such|so that|find|determine|choose|wants?|called|call|must|should|needs?|task|example|number of)\b"
    );
    !is_task.is_match(text)
        && (has_lists && !has_distinct && distinct.is_match(text) || has_pairs && !is_tree && shape.is_match(text))
}

/// Gives each field that lacks a limit or its letters the narrowest that the samples allow, and doubts its clause.
pub fn fill_gaps(reading: &mut Reading, inputs: &[&str], accepts: impl Fn(&Draft) -> bool) {
    let draft = &mut reading.draft;
    let seen: BTreeSet<char> = inputs.iter().flat_map(|it| it.chars()).filter(char::is_ascii_graphic).collect();
    for place in 0..draft.fields.len() {
        let field = draft.fields[place].clone();
        let is_end = draft.repeat_of(place).is_some_and(|it| draft.repeats[it].graph.is_some())
            && draft.fields_of(field.line)[..2].contains(&place);
        if is_end || draft.lines[field.line].is_replaced {
            continue;
        }
        let (lacks_low, lacks_high) = field.gaps();
        let lacks_letters = field.is_word && field.letters.is_empty() && field.choices.is_empty();
        let has_unseen_letters = field.has_story_letters && field.letters.len() < 10 && !field.letters.is_subset(&seen);
        reading.clauses[field.clause].is_doubtful |= lacks_low || lacks_high || lacks_letters || has_unseen_letters;
        let sizes = [10, 100, 1000, 100_000, 1_000_000_000, HUGE];
        let count = draft.fields.iter().position(|it| it.name == "n").map(|it| Term::field(draft, it));
        let count = count.filter(|it| {
            draft.can_see(place, it) && !field.is_word && (field.is_array() || draft.repeat_of(place).is_some())
        });
        for high in count.into_iter().chain(sizes.map(Term::number)).filter(|_| lacks_high) {
            draft.fields[place].highs = vec![high];
            if accepts(draft) {
                break;
            }
        }
        for low in [1, 0].into_iter().chain(sizes.map(|it| -it)).filter(|_| lacks_low) {
            draft.fields[place].lows = vec![Term::number(low)];
            if accepts(draft) {
                break;
            }
        }
        if lacks_letters {
            draft.fields[place].letters.clone_from(&seen);
            for letter in &seen {
                draft.fields[place].letters.remove(letter);
                if draft.fields[place].letters.is_empty() || !accepts(draft) {
                    draft.fields[place].letters.insert(*letter);
                }
            }
        }
    }
}
