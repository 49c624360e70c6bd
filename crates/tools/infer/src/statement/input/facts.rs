//! Guarantees in words: sums, distinct values, order, permutations, parity and primes.

use itertools::Itertools;

use super::draft::Draft;
use super::term::Term;
use super::{Reading, Role, items};
use crate::statement::sentence::bare;

pub fn read_sums(reading: &mut Reading) {
    let sum = pattern!(
        r"(?:\b(?:total|sums?|summary)\b|⟦∑(?P<term>\w+)⟧)(?P<what>(?:<F>|[^⟦.;])*?)(?:<AT MOST> |(?:is )?⟦<=)(?P<most><N>|[^⟦⟧]*⟧)(?: characters)?"
    );
    for clause in reading.binding() {
        reading.take(clause, sum, |reading, found| {
            let what = &found.name("term").map_or(found["what"].to_owned(), |it| format!("⟦{}⟧", it.as_str()));
            let formulas = pattern!(r"(<F>)( test)?").captures_iter(what).filter(|it| it.get(2).is_none());
            let formulas = formulas.map(|it| bare(&it[1]).to_owned()).collect_vec();
            let named = formulas.iter().flat_map(|it| super::term::split_outside(it, &[','])).collect_vec();
            let terms = if pattern!("length|characters|letters|strings").is_match(what)
                && reading.draft.fields.iter().any(|it| it.is_word)
            {
                let words = reading.draft.fields.iter().filter(|it| it.is_word).map(|it| it.name.as_str());
                let words = words.filter(|word| {
                    named.is_empty() || named.iter().any(|it| it.trim_matches('|').split('_').next() == Some(word))
                });
                vec![words.map(|word| format!("|{word}|")).join("+")]
            } else if named.is_empty() {
                vec![counter(reading, what)?]
            } else {
                named.iter().map(|it| (*it).to_owned()).collect()
            };
            let is_plain = !pattern!(r"square|absolute|product|\bany\b|different|distinct").is_match(what);
            terms.iter().try_for_each(|term| add_sum(reading, term, &found["most"], clause).filter(|()| is_plain))
        });
    }
}

/// The field that "the number of vertices" means, if one alone is described so.
fn counter(reading: &Reading, what: &str) -> Option<String> {
    let phrase = pattern!(r"number of \w+").find(what)?.as_str();
    let fields = reading.draft.fields.iter().filter(|it| reading.clauses[it.clause].text.contains(phrase));
    fields.exactly_one().ok().map(|field| field.name.clone())
}

/// A limit on the sum of a term.
pub fn add_sum(reading: &mut Reading, term: &str, most: &str, clause: usize) -> Option<()> {
    let draft = &mut reading.draft;
    let parse = |text| {
        // A word's name may be one that the statement does not have.
        let word = |name: &str| draft.fields.iter().position(|it| it.is_word && format!("|{}|", it.name) == name);
        let lengths = str::split(text, '+').map(|it| Some(Term::call("len", &[Term::field(draft, word(it)?)])));
        Term::parse(text, draft, clause).or_else(|| lengths.reduce(|sum, it| sum?.join('+', &it?))?)
    };
    let (term, most) = (parse(term)?, parse(most)?);
    let last = *term.fields.iter().max().filter(|last| draft.can_see(**last, &term))?;
    let text = reading.clauses[clause].text;
    let is_whole = !draft.has_tests || pattern!(r"\b(?:all|over|across|among)\b.*\b(?:test|case|quer|set)|overall|in (?:one|a single|the) (?:test|input)(?:[^ ]| [^c]|$)").is_match(text);
    let field = &mut draft.fields[last];
    if field.is_array() && term.text != format!("{}[i]", field.name) {
        return None;
    }
    let sum = format!("sum({})<={}", term.text.replace("[i]", ""), most.text);
    if field.is_word && field.length.is_none() || !field.is_word && field.lows.is_empty() {
        field.most = Some(most.clone());
    }
    if field.is_array() && (!is_whole || most.value.is_none()) {
        draft.lines[field.line].conditions.push(sum);
    } else if (is_whole || draft.repeat_of(last).is_none()) && !draft.within(last).is_empty()
        || draft.fields[last].is_array()
    {
        draft.budgets.push(sum);
    } else if draft.within(last).is_empty() && term.fields.len() > 1 {
        draft.lines[draft.fields[last].line].conditions.push(format!("{}<={}", term.text, most.text));
    } else {
        return None;
    }
    Some(())
}

pub fn read(reading: &mut Reading) {
    let given =
        pattern!(r"^(?:you are given|you're given|given|you have|there (?:is|are)|all|\w+ (?:has|had|got|found))\b");
    for clause in 0..reading.clauses.len() {
        let is_story = reading.clauses[clause].role == Role::Story;
        if !is_story || given.is_match(reading.clauses[clause].text) {
            read_distinct(reading, clause);
            read_permutation(reading, clause);
        }
        if !is_story {
            read_order(reading, clause);
            read_divisibility(reading, clause);
        }
    }
    // No one value is over the limit of a sum.
    for field in reading.draft.fields.iter_mut().filter(|it| it.gaps().1) {
        field.highs.extend(field.most.take());
    }
}

/// The fields that a phrase is about: those that it names, or else those nearby if there is no doubt.
fn subject(reading: &mut Reading, phrase: &str, clause: usize) -> Option<Vec<usize>> {
    let draft = &reading.draft;
    let names =
        pattern!("<F>").find_iter(phrase).filter_map(|it| items::listed(bare(it.as_str()), draft, clause)).flatten();
    let find = |key: String| draft.fields.iter().rposition(|it| it.name == key && it.clause <= clause);
    let is_about_letters = pattern!("letters|characters|bracket").is_match(phrase);
    let is_many = |it: &usize| {
        draft.fields[*it].is_array() || draft.fields[*it].is_word && is_about_letters || draft.repeat_of(*it).is_some()
    };
    let named = names.filter_map(|it| find(it.key)).filter(is_many).unique().collect_vec();
    let lines = (0..draft.fields.len()).filter(is_many).map(|it| draft.fields[it].line).dedup().collect_vec();
    let fields = match reading.clauses[clause].role {
        _ if !named.is_empty() => named,
        Role::Layout => draft.fields_near(clause),
        _ if lines.len() == 1 => draft.fields_of(lines[0]),
        Role::Remark if reading.clauses.get(clause + 1).is_some_and(|it| it.role == Role::Layout) => {
            draft.fields_near(clause)
        }
        Role::Remark => {
            reading.clauses[clause].is_doubtful = true;
            draft.fields_near(clause)
        }
        _ => return None,
    };
    // The phrase may speak of something that is not in the input.
    reading.choices.prefer(true).then_some(fields)
}

fn read_distinct(reading: &mut Reading, clause: usize) {
    let distinct = pattern!(
        r"(?:<F>|[^,;⟦(—])*\b(?:are|be|is) (?:all )?(?:pairwise |mutually )?(?:distinct|different|unique)\b(?: from each other)?",
        r"|<N> (?:[a-z-]+ )?(?:pairwise )?(?:distinct|different|unique) (?:[a-z-]+ ){0,2}(?:integers|numbers|digits|strings|words|points|elements)(?: <F>)?",
        r"|\bno two (?:<F>|[^,;⟦])*(?:coincide|\b(?:same|equal|identical)\b(?: \w+)?|\b(?:on|in|at) one \w+)",
        r"|\b(?:each|every|any|no) (?:<F>|[^,;⟦])*\b(?:appears?|occurs?|listed|given|present)\b[^,;]*(?:at most|more than) once"
    );
    reading.take(clause, distinct, |reading, found| {
        let phrase = Some(&found[0]).filter(|it| !pattern!(r"\b(?:not|may|can|if|that are|which)\b").is_match(it))?;
        let fields = subject(reading, phrase, clause)?;
        let draft = &mut reading.draft;
        let lists = fields.iter().copied().filter(|it| draft.fields[*it].is_array()).collect_vec();
        let initials = draft.fields.iter().map(|it| it.name.to_lowercase().chars().next()).collect_vec();
        let is_point =
            |pair: [usize; 2]| matches!(pair.map(|it| initials[it]), [Some('x'), Some('y')] | [Some('r'), Some('c')]);
        match fields[..] {
            [word] if draft.fields[word].is_word && pattern!("letters|characters").is_match(phrase) => {
                draft.fields[word].properties.extend(["distinct"])
            }
            _ if lists.len() == 1 => make_distinct(draft, &lists)?,
            [first, _, ..]
                if lists.is_empty()
                    && (draft.repeat_of(first).is_none() || pattern!(r"^(?:two|three|⟦?[23])\b").is_match(phrase)) =>
            {
                let count = if phrase.starts_with("two") { 2 } else { fields.len() };
                for [a, b] in fields.iter().take(count).array_combinations() {
                    let (a, b) = (Term::field(draft, *a), Term::field(draft, *b));
                    draft.add_condition(&b, format!("{}!={}", a.text, b.text))?;
                }
            }
            [_] => make_distinct(draft, &fields)?,
            [x, y, ..]
                if is_point([x, y]) || fields.len() == 2 && pattern!(r"⟦\(|pair|segments|cell").is_match(phrase) =>
            {
                make_distinct(draft, &[x, y])?;
                reading.clauses[clause].is_doubtful |=
                    !pattern!(r"⟦\(|pair|segments|point|cell|position|locat|coincide|place").is_match(phrase)
                        && fields.len() > 2;
            }
            // The first field is the likeliest, but the phrase is not crossed out.
            _ => return make_distinct(draft, fields.get(..1).filter(|_| lists.is_empty())?).and(None),
        }
        Some(())
    });
}

/// Makes the elements of an array differ, or the repetitions of some fields of one line.
pub fn make_distinct(draft: &mut Draft, fields: &[usize]) -> Option<()> {
    if let [array] = *fields
        && draft.fields[array].is_array()
    {
        draft.fields[array].properties.insert("distinct");
        return Some(());
    }
    let line = fields.iter().map(|it| draft.fields[*it].line).all_equal_value().ok()?;
    let repeat = draft
        .repeat_of(fields[0])
        .filter(|it| draft.repeats[*it].graph.is_none() && draft.lines[line].tag.is_none())?;
    draft.repeats[repeat].keys.push(format!("distinct({})", fields.iter().map(|it| &draft.fields[*it].name).join(",")));
    Some(())
}

pub fn make_sorted(draft: &mut Draft, array: usize, is_strict: bool) -> Option<()> {
    let field = Some(&mut draft.fields[array]).filter(|it| it.is_array())?;
    field.properties.extend(["sorted"].into_iter().chain(is_strict.then_some("distinct")));
    Some(())
}

fn read_permutation(reading: &mut Reading, clause: usize) {
    let permutation = pattern!(
        r"(?:<F> (?:is|forms?|are) (?:an? )?)?\bpermutations?\b(?: <F>)?(?: of (?:length|size) <F>| of (?:the )?(?:integers|numbers) (?:from <N> to <N>|✓))?",
        r"|\b(?:each|every) (?:integer|number|value) (?:from <N> to <N>|between <N> and <N>|✓)[^,;]* exactly once"
    );
    reading.take(clause, permutation, |reading, found| {
        let fields = subject(reading, &found[0], clause)?;
        let array = fields.into_iter().filter(|it| reading.draft.fields[*it].is_array()).exactly_one().ok()?;
        let field = &mut reading.draft.fields[array];
        let length = field.length.clone()?;
        if field.gaps().1 {
            let first = reading.choices.pick([1, 0])?;
            (field.lows, field.highs) = (vec![Term::number(first)], vec![length.plus(first - 1)]);
        }
        field.highs.iter().find(|high| high.text == length.text || high.plus(1).text == length.text)?;
        make_distinct(&mut reading.draft, &[array])
    });
}

fn read_order(reading: &mut Reading, clause: usize) {
    let order = pattern!(
        r"(?:\b(?:sorted|given|listed|ordered) )?(?:\bin (?:the |an? )?(?:order of )?)?(?:strictly )?\b(?:(non-? ?decreasing)|increasing|ascending)(?: order)?"
    );
    let rest = reading.clauses[clause].rest.clone();
    reading.take(clause, order, |reading, found| {
        let array = subject(reading, &rest, clause)?.into_iter().exactly_one().ok()?;
        if pattern!(r"\bnon-? ?incr|\bnot\b").is_match(&rest) {
            return None;
        }
        let is_strict = found.get(1).is_none() && reading.choices.prefer(true);
        make_sorted(&mut reading.draft, array, is_strict)
    });
    reading.take(clause, pattern!(r"\b(?:regular|correct|balanced) bracket sequence"), |reading, _| {
        let word = subject(reading, &rest, clause)?.into_iter().exactly_one().ok()?;
        let field = Some(&mut reading.draft.fields[word]).filter(|it| it.letters.iter().eq(&['(', ')']))?;
        reading.choices.prefer(true).then(|| field.properties.extend(["balanced"]))
    });
}

fn read_divisibility(reading: &mut Reading, clause: usize) {
    let property = pattern!(
        r"(?P<before><F>) (?:is|are) (?:always )?(?:an? )?(?:(?P<is>even|odd|prime)\b|(?P<not>not )?(?:divisible by|multiple of) (?P<divisor><N>))",
        r"|\b(?P<adjective>even|odd|prime) (?:positive )?(?:integer|number)s? (?P<after><F>)"
    );
    let text = reading.clauses[clause].text;
    reading.take(clause, property, |reading, found| {
        let draft = &mut reading.draft;
        let term = Term::parse(found.name("before").or(found.name("after"))?.as_str(), draft, clause)
            .filter(|_| !text.contains("if "))?;
        let (divisor, remainder) = match found.name("is").or(found.name("adjective")).map(|it| it.as_str()) {
            Some("prime") => {
                let field =
                    draft.fields.get_mut(*term.fields.first()?).filter(|it| it.name == term.text.replace("[i]", ""))?;
                field.properties.insert("prime");
                return Some(());
            }
            Some(parity) => (Term::number(2), if parity == "odd" { "!=0" } else { "==0" }),
            None => (
                Term::parse(&found["divisor"], draft, clause)?,
                if found.name("not").is_some() { "!=0" } else { "==0" },
            ),
        };
        let term = term.join('%', &divisor)?;
        draft.add_condition(&term, term.text.clone() + remainder)
    });
}
