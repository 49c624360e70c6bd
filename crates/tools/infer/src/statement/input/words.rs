//! The lengths and the letters of words.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::draft::Field;
use super::term::{Name, Term};
use super::{Reading, Role};

/// Finds the words among fields that came without a noun, and the names of their lengths.
pub fn find(reading: &mut Reading) {
    let called = pattern!(
        r"\b(string|word|letter|character) ⟦(\w+)⟧|⟦(\w+)⟧ (?:is|—) an? (?:[a-z-]+ ){0,3}(string|word|letter|character)\b"
    );
    for clause in reading.with_role(&[Role::Layout, Role::Remark]) {
        for (_, [first, second]) in called.captures_iter(reading.clauses[clause].text).map(|it| it.extract()) {
            let (noun, name) = if first.len() > second.len() { (first, second) } else { (second, first) };
            let field = Name::parse(name).and_then(|name| reading.draft.find(&name, clause));
            if let Some(field) =
                field.filter(|it| reading.draft.fields[*it].is_number() && reading.choices.prefer(true))
            {
                reading.draft.fields[field].is_word = true;
                reading.draft.fields[field].length = ["letter", "character"].contains(&noun).then(|| Term::number(1));
            }
        }
    }
    for field in reading.draft.fields.iter_mut().filter(|it| it.is_number()) {
        let text = reading.clauses[field.clause].text;
        let sizes = pattern!(r"⟦[1-9]<=\|([A-Za-z]+)").captures_iter(text);
        field.is_word =
            sizes.into_iter().any(|it| it[1] == field.name) && reading.choices.prefer(!text.contains("integer"));
    }
    let length = pattern!(
        r"\blength (?:is )?⟦(\w)⟧|⟦(\w)⟧ (?:is|be|—) (?:the|its) length|⟦(\w)⟧ (?:[a-z]+ ){0,2}(?:characters|letters|digits)|⟦(\w)=\|\w\|"
    );
    let draft = &mut reading.draft;
    let names = reading.clauses.iter().flat_map(|it| length.captures_iter(it.text)).map(|it| it.extract::<1>().1[0]);
    let names = names.unique().filter(|name| draft.fields.iter().all(|it| it.name != *name)).collect_vec();
    let is_free = |it: &Field| it.is_word && it.length.as_ref().is_none_or(|it| names.contains(&it.text.as_str()));
    for (word, name) in draft.fields.iter_mut().filter(|it| is_free(it)).zip(&names) {
        (word.length, word.length_name) = (None, Some((*name).to_owned()));
    }
}

pub fn read(reading: &mut Reading) {
    // A number with no limits, but with digits or letters, is a word.
    for field in 0..reading.draft.fields.len() {
        let Field { clause, ref highs, ref choices, .. } = reading.draft.fields[field];
        let mut nearby = reading.clauses[clause..].iter().take(4).filter(|it| it.role != Role::Story);
        let has_letters = nearby.any(|it| pattern!(r"\b(?:digits|letters|characters|binary)\b|`").is_match(it.text));
        if highs.is_empty() && choices.is_empty() && reading.draft.fields[field].is_number() && has_letters {
            reading.draft.fields[field].is_word =
                reading.draft.fields_near(clause).last() == Some(&field) && reading.choices.prefer(true);
        }
    }
    for clause in reading.binding() {
        read_lengths(reading, clause);
    }
    let words = reading.draft.fields.iter().positions(|field| field.is_word).collect_vec();
    for word in words {
        let start = reading.draft.fields[word].clause;
        let end = reading.draft.fields.iter().map(|it| it.clause).find(|it| *it > start).unwrap_or(usize::MAX);
        let (own, others): (Vec<_>, Vec<_>) = reading.binding().into_iter().partition(|it| (start..end).contains(it));
        guess_length(reading, word);
        if reading.draft.fields[word].letters.is_empty() {
            read_letters(reading, word, [own, others]);
        }
    }
}

fn read_lengths(reading: &mut Reading, clause: usize) {
    let exact = pattern!(
        r"\b(?:length|size)(?: of [^,.⟦]*(?:<F> )?)?(?: ?is| equals?| equal to| exactly| of)* (<N>)",
        r"|(?:exactly |of |contains? |containing |with |has )(<N>) (?:[a-z-]+ ){0,3}(?:characters|letters|symbols|digits)"
    );
    let is_remark = reading.clauses[clause].role != Role::Layout;
    let is_meant = |it: &Field| it.is_word && (it.clause == clause || is_remark && it.clause < clause);
    let words = reading.draft.fields.iter().positions(is_meant).collect_vec();
    reading.take(clause, exact, |Reading { draft, .. }, found| {
        let length = Term::parse(found.extract::<1>().1[0], draft, clause)?;
        for &word in &words {
            if draft.can_see(word, &length) && !length.fields.contains(&word) && draft.fields[word].gaps().1 {
                draft.fields[word].length = Some(length.clone());
            }
        }
        let has_it = |it: &usize| {
            length.fields == [*it] || draft.fields[*it].length.as_ref().is_some_and(|it| it.text == length.text)
        };
        words.iter().any(has_it).then_some(())
    });
    reading.take(
        clause,
        pattern!(r"\b(?:same|equal) lengths?|\blengths [^,.]*are (?:equal|the same)"),
        |Reading { draft, .. }, _| {
            let (first, second) = draft.fields.iter().positions(|it| it.is_word).collect_tuple()?;
            let length =
                Some(Term::call("len", &[Term::field(draft, first)])).filter(|it| draft.can_see(second, it))?;
            draft.fields[second].length.get_or_insert(length);
            Some(())
        },
    );
}

/// The length may be an earlier number that no sentence ties to the word.
fn guess_length(reading: &mut Reading, word: usize) {
    let draft = &reading.draft;
    if draft.fields[word].gaps().1 {
        let earlier = (usize::from(draft.has_tests)..word).rev().filter(|it| draft.fields[*it].is_number());
        let lengths = earlier.map(|it| Term::field(draft, it)).filter(|it| draft.can_see(word, it)).take(3);
        let length = reading.choices.pick(lengths.map(Some).chain([None])).flatten();
        reading.draft.fields[word].length = length;
    }
}

/// The nearest clauses that name letters have the say. If the samples refuse them all, the letters stay unknown.
fn read_letters(reading: &mut Reading, word: usize, [own, others]: [Vec<usize>; 2]) {
    let texts = |clauses: &[usize]| clauses.iter().map(|it| reading.clauses[*it].text).join(" ");
    let story = texts(&reading.with_role(&[Role::Story]));
    let (own, all) = (texts(&own), texts(&[own, others].concat()));
    let listed = pattern!(r#"`([A-Za-z]+)`|"([A-Za-z]+)""#)
        .captures_iter(&own)
        .map(|it| format!("\"{}\"", it.extract::<1>().1[0]))
        .unique()
        .collect_vec();
    let field = &mut reading.draft.fields[word];
    if listed.len() > 1
        && listed.iter().any(|it| it.len() > 3)
        && field.highs.is_empty()
        && reading.choices.prefer(true)
    {
        (field.choices, field.length, field.lows) = (listed, None, Vec::new());
        return;
    }
    let found = [letters(&own), letters(&all), letters(&story), &letters(&all) | &letters(&story)];
    let options = found.iter().enumerate().filter(|(_, it)| it.len() > 1).unique_by(|(_, it)| *it).map(Some);
    if let Some((source, letters)) = reading.choices.pick(options.chain([None])).flatten() {
        field.letters.clone_from(letters);
        field.has_story_letters = source >= 2;
    }
}

fn letters(text: &str) -> BTreeSet<char> {
    let mut letters = BTreeSet::new();
    let ranges = pattern!(
        r"[`⟦](\w)[`⟧] ?(?:to|through|-|—|\.\.\.?) ?[`⟦](\w)[`⟧]|[`⟦]([aA01])-(\w)[`⟧]|digits from (\d) to (\d)"
    )
    .captures_iter(text);
    for (_, [first, last]) in ranges.map(|it| it.extract()) {
        let (first, last) = (char::from(first.as_bytes()[0]), char::from(last.as_bytes()[0]));
        let is_one_class = (first..=last).all(|it| it.is_ascii_alphanumeric()) && "aA01".contains(first);
        letters.extend((first..=last).filter(|_| is_one_class));
    }
    // In "uppercase letters `A` and `B`", the class adds nothing.
    if letters.is_empty()
        && !pattern!(r"(?:case|capital|small) (?:latin |english )?(?:letters?|characters?):? [`⟦]\w[`⟧]").is_match(text)
    {
        if pattern!(r"\blower[- ]?case|\bsmall (?:and \w+ |latin |english )*letters|\blower and upper").is_match(text) {
            letters.extend('a'..='z');
        }
        if pattern!(r"\bupper[- ]?case|\bcapital (?:and \w+ |latin |english )*letters|\bupper and lower").is_match(text)
        {
            letters.extend('A'..='Z');
        }
    }
    let has_class = !letters.is_empty();
    letters.extend(pattern!(r"`([!-~])`").captures_iter(text).flat_map(|it| it.extract::<1>().1[0].chars()));
    let bits = pattern!(
        r"\bbinary (?:string|sequence|matrix|repr|number|integer)|zeroe?s (?:and|or) ones|ones (?:and|or) zero|\b0⟧?(?:'?s)?,? (?:and|or|and/or) ⟦?1\b"
    );
    if !has_class && bits.is_match(text) {
        letters.extend(['0', '1']);
    }
    if pattern!(r"\bdigits\b").is_match(text) && letters.iter().filter(|it| it.is_ascii_digit()).count() < 2 {
        letters.extend('0'..='9');
    }
    if letters.is_empty() && pattern!(r"bracket|parenthes").is_match(text) {
        letters.extend(['(', ')']);
    }
    letters
}
