//! The limits of fields, from comparisons and from words such as "positive" and "at most".

use itertools::Itertools;

use super::chain::{self, Chain};
use super::draft::Field;
use super::term::{Name, Term, split_outside};
use super::{Reading, Role, facts};
use crate::statement::sentence::{bare, is_comparison};

pub fn read(reading: &mut Reading) {
    for clause in reading.binding() {
        read_choices(reading, clause);
        read_comparisons(reading, clause);
    }
    for clause in reading.binding() {
        read_prose(reading, clause);
    }
    for field in 0..reading.draft.fields.len() {
        borrow_limits(reading, field);
    }
}

/// `t=1` or `t=2`; `a_i=-1` or `1<=a_i<=n`; "each is either 0 or 1".
fn read_choices(reading: &mut Reading, clause: usize) {
    reading.take(clause, pattern!(r"(?:either )?<F>(?:,? or <F>)+"), |reading, found| {
        let chains = pattern!("<F>").find_iter(&found[0]).flat_map(|it| chain::split(bare(it.as_str())));
        let (values, ranges): (Vec<_>, Vec<_>) = chains.partition(|chain| chain.signs == ["="]);
        let name = values.iter().map(|chain| chain.groups[0][0]).all_equal_value().ok()?;
        let field = reading.draft.find(&Name::parse(name)?, clause).filter(|it| !reading.draft.fields[*it].is_word)?;
        let values: Vec<_> = values.iter().map(|it| it.groups[1][0].parse::<i64>().ok()).collect::<Option<_>>()?;
        if found.get_match().start() > 0 && reading.clauses[clause].text.contains(&format!("if {}", &found[0])) {
            return None;
        }
        ranges.iter().try_for_each(|chain| apply(reading, chain, clause))?;
        reading.draft.fields[field].choices = values.iter().map(i64::to_string).collect();
        Some(())
    });
}

fn read_comparisons(reading: &mut Reading, clause: usize) {
    let rest = reading.clauses[clause].rest.clone();
    let role = reading.clauses[clause].role;
    reading.take(clause, pattern!("<F>"), |reading, found| {
        let formula = Some(bare(&found[0])).filter(|it| is_comparison(it))?;
        let (before, after) = (&rest[..found.get_match().start()], &rest[found.get_match().end()..]);
        let is_bracketed = pattern!(r"\((?:<F>|[ ,;]|and)*$").is_match(before);
        let is_sure = is_bracketed && role == Role::Layout;
        let is_about_pairs = pattern!(r"_i!=\w+_j").is_match(formula) && !pattern!("least one|exist").is_match(before);
        let is_conditional = pattern!(r"\b(?:if|when|otherwise|either|or|unless|least one|exists?|no|with)\b[^.]*$")
            .is_match(before)
            && !is_sure
            || pattern!(r"^,? (?:if|when|or|means|denotes|indicates)\b").is_match(after);
        // Outside a guarantee, "`a_i=0`" starts to explain what 0 means.
        let is_explained = !formula.contains(['<', '>', '!', '∈'])
            && !is_bracketed
            && !pattern!(r"guaranteed,? that (?:<F>,? |and )*$").is_match(before);
        let chains = chain::split(formula);
        let is_index = |term: &&str| {
            Name::parse(term).is_some_and(|it| it.is_index() && reading.draft.find(&it, clause).is_none())
        };
        let is_about_index = |chain: &Chain| match &chain.groups[..] {
            [_, middle, _] if middle.iter().all(is_index) => true,
            groups => groups.iter().flatten().any(is_index) && !groups.iter().flatten().any(|it| it.contains('_')),
        };
        let chains = chains.iter().filter(|chain| !is_about_index(chain)).collect_vec();
        if !chains.is_empty()
            && (is_conditional && !is_about_pairs || is_explained || !is_sure && !reading.choices.prefer(true))
        {
            return None;
        }
        let failures = chains.into_iter().filter(|chain| apply(reading, chain, clause).is_none()).count();
        (failures == 0).then_some(())
    });
}

/// `None` unless the draft then says all that the chain does.
fn apply(reading: &mut Reading, chain: &Chain, clause: usize) -> Option<()> {
    match (&chain.groups[..], &chain.signs[..]) {
        ([names, set], ["∈"]) => return apply_set(reading, names, set[0], clause),
        ([sum, most], ["<="]) if sum[0].starts_with('∑') => {
            let term = pattern!(r"^∑(?:_(?:\w|\{[^{}]*\}))?(?:\^(?:\w|\{[^{}]*\}))?").replace(sum[0], "");
            if facts::add_sum(reading, &term, most[0], clause).is_some() {
                return Some(());
            }
        }
        (_, []) => return None,
        _ => {}
    }
    let chain = take_order(reading, chain, clause)?;
    let mut is_whole = true;
    for (place, group) in chain.groups.iter().enumerate() {
        for term in group {
            for field in fields_named(reading, term, clause) {
                limit_by_chain(reading, &chain, (place, term), field, clause);
            }
            for next in chain.groups.get(place + 1).into_iter().flatten() {
                is_whole &= relate(reading, [term, next], chain.signs[place], clause).is_some();
            }
        }
    }
    is_whole.then_some(())
}

fn apply_set(reading: &mut Reading, names: &[&str], set: &str, clause: usize) -> Option<()> {
    let values = split_outside(set.get(1..set.len().checked_sub(1)?)?, &[',']);
    if let ([low, high], true) = (&values[..], set.starts_with('[') && set.ends_with(']')) {
        return apply(
            reading,
            &Chain { groups: vec![vec![low], names.to_vec(), vec![high]], signs: vec!["<="; 2] },
            clause,
        );
    }
    for name in names {
        let field = &reading.draft.find(&Name::parse(name)?, clause)?;
        let field = &mut reading.draft.fields[*field];
        if field.is_word {
            field.letters = values
                .iter()
                .map(|it| it.trim_matches(['\'', '"']).parse().ok().filter(char::is_ascii_graphic))
                .collect::<Option<_>>()?;
        } else {
            field.choices = values.iter().map(|it| Some(it.parse::<i64>().ok()?.to_string())).collect::<Option<_>>()?;
        }
    }
    Some(())
}

/// Notes what `a_1<a_2<...<a_n`, `a_i<=a_{i+1}` or `a_i!=a_j` says, and leaves `a_i` in its place.
fn take_order<'a>(reading: &mut Reading, chain: &Chain<'a>, clause: usize) -> Option<Chain<'a>> {
    let base =
        |group: &Vec<&'a str>| group[0].split_once('_').map(|it| it.0).filter(|_| Name::parse(group[0]).is_some());
    let mut chain = Chain { groups: chain.groups.clone(), signs: chain.signs.clone() };
    for group in chain.groups.iter_mut().filter(|group| group.len() > 1 && group.iter().any(|it| it.contains(".."))) {
        *group = vec![base(group)?];
    }
    let is_list = chain.groups.iter().any(|group| group[0].starts_with(".."));
    let is_twice = |name: &&str| chain.groups.iter().filter(|group| base(group) == Some(name)).count() > 1;
    let Some(name) = chain.groups.iter().filter_map(base).find(is_twice) else { return Some(chain) };
    let Some(field) = reading.draft.find(&Name::parse(name)?, clause) else { return Some(chain) };
    let (first, last) = chain.groups.iter().positions(|group| base(group) == Some(name)).minmax().into_option()?;
    let subscripts = [first, last].map(|it| &chain.groups[it][0][name.len() + 1..]);
    if !is_list && !subscripts.iter().all(|it| it.contains(['i', 'j'])) {
        return Some(chain);
    }
    let is_order = is_list || matches!(subscripts, ["i", "{i+1}"] | ["{i-1}", "i"]);
    let stated = match *chain.signs[first..last].iter().all_equal_value().ok()? {
        "!=" if subscripts == ["i", "j"] => facts::make_distinct(&mut reading.draft, &[field]),
        sign @ ("<" | "<=") if is_order => facts::make_sorted(&mut reading.draft, field, sign == "<"),
        _ => None,
    };
    reading.clauses[clause].is_doubtful |= stated.is_none();
    chain.groups.splice(first..=last, [vec![name]]);
    chain.signs.drain(first..last);
    Some(chain)
}

/// The fields that a term such as `n`, `a_i`, `|x|` or `|s|` limits directly.
fn fields_named(reading: &Reading, term: &str, clause: usize) -> Vec<usize> {
    let inside = term.strip_prefix('|').and_then(|it| it.strip_suffix('|'));
    let Some(name) = Name::parse(inside.unwrap_or(term)) else { return Vec::new() };
    let is_meant = |it: &Field| inside.is_some() || !it.is_word || it.has_length_named(&name);
    reading.draft.find_all(&name, clause).into_iter().filter(|it| is_meant(&reading.draft.fields[*it])).collect()
}

/// The value of a term that is known before `field` is read.
fn known_before(reading: &Reading, term: &str, field: usize, clause: usize) -> Option<Term> {
    Term::parse(term, &reading.draft, clause)
        .filter(|it| !it.fields.contains(&field) && reading.draft.can_see(field, it))
}

/// Limits a field by the nearest terms on each side that are known before it.
fn limit_by_chain(reading: &mut Reading, chain: &Chain, (place, term): (usize, &str), field: usize, clause: usize) {
    let is_size = term.starts_with('|') && !reading.draft.fields[field].is_word;
    let leftwards = (0..place).rev().map(|other| (other, chain.signs[other])).collect_vec();
    let rightwards = (place + 1..chain.groups.len()).map(|other| (other, chain.signs[other - 1])).collect_vec();
    for (is_high, steps) in [(false, leftwards), (true, rightwards)] {
        let mut gap = 0;
        for (other, sign) in steps.into_iter().take_while(|(_, sign)| ["<", "<=", "="].contains(sign)) {
            gap += i128::from(sign == "<");
            let limits =
                chain.groups[other].iter().filter_map(|it| known_before(reading, it, field, clause)).collect_vec();
            for limit in &limits {
                let limit = count_from_one(reading, limit, field).plus(if is_high { -gap } else { gap });
                let field = &mut reading.draft.fields[field];
                let is_equal = sign == "=" && other.abs_diff(place) == 1;
                match (is_high, is_size) {
                    _ if is_equal && field.is_word => field.length = Some(limit),
                    (true, true) => {
                        field.lows.extend(Term::number(0).join('-', &limit));
                        field.highs.push(limit);
                    }
                    (false, true) => {}
                    _ if is_equal => {
                        field.lows.push(limit.clone());
                        field.highs.push(limit);
                    }
                    (true, false) => field.highs.push(limit),
                    (false, false) => field.lows.push(limit),
                }
            }
            if !limits.is_empty() {
                break;
            }
        }
    }
}

/// In a spec `i` starts at 1, but a statement may start its list at `p_2`.
fn count_from_one(reading: &mut Reading, term: &Term, field: usize) -> Term {
    if !pattern!(r"^i(?:[-+]1)?$").is_match(&term.text) {
        return term.clone();
    }
    let first = reading.draft.fields[field].first_index.or_else(|| reading.choices.pick([1, 2]));
    term.plus(first.unwrap_or(1) - 1)
}

/// Adds a condition for two neighbours in a chain, unless one of them has become a limit of the other.
fn relate(reading: &mut Reading, terms: [&str; 2], sign: &str, clause: usize) -> Option<()> {
    let is_limited = |term: &str, other: &str| {
        fields_named(reading, term, clause).iter().any(|it| known_before(reading, other, *it, clause).is_some())
    };
    let is_size = |term: &str| {
        term.starts_with('|') && fields_named(reading, term, clause).iter().any(|it| !reading.draft.fields[*it].is_word)
    };
    let [left, right] = terms;
    let limits_right = is_limited(right, left) && (!is_size(right) || left == "0" && sign == "<=");
    if ["<", "<=", "="].contains(&sign) && (is_limited(left, right) || limits_right) {
        return Some(());
    }
    let (left, right) = (Term::parse(left, &reading.draft, clause)?, Term::parse(right, &reading.draft, clause)?);
    let Some(&last) = left.fields.iter().chain(&right.fields).max() else { return Some(()) };
    let (left, right) = (count_from_one(reading, &left, last), count_from_one(reading, &right, last));
    if sign.starts_with('<')
        && pattern!(r"^\w+(?:[*+]\w+)+$").is_match(&left.text)
        && right.fields.iter().max() < left.fields.iter().min()
    {
        left.fields.iter().for_each(|it| reading.draft.fields[*it].most = Some(right.clone()));
    }
    let condition = format!("{}{}{}", left.text, if sign == "=" { "==" } else { sign }, right.text);
    reading.draft.add_condition(&Term::call("", &[left, right]), condition)
}

/// Limits in words. They only fill gaps, since it is less clear what they are about.
fn read_prose(reading: &mut Reading, clause: usize) {
    let named = pattern!(
        r"(\b(?:of|in) )?(?:\ball (?:the )?(?:values of |numbers )?)?(<F>) (?:is |are )?<AT MOST> (<N>)(?:[.,;)]|$)"
    );
    reading.take(clause, named, |reading, found| {
        let is_plain =
            found.get(1).is_none() && !pattern!("absolute|length|sum|total|if ").is_match(reading.clauses[clause].text);
        let chain = Chain { groups: vec![vec![bare(&found[2])], vec![bare(&found[3])]], signs: vec!["<="] };
        is_plain.then(|| apply(reading, &chain, clause))?
    });
    let range = pattern!(
        r"(?:(?P<other><N>),? or (?:an? )?(?:\w+ )?)?(?:\b(?:between|from|at least|(?:no|not) less than) (?P<low><N>)(?: \w+)? (?:and|to|up to)(?: <AT MOST>)?|<AT MOST>) (?P<high><N>)",
        r"|\b(?:either |equals? |is )(?P<first><N>)(?: \([^()]*\))? or (?P<second><N>)"
    );
    let rest = reading.clauses[clause].rest.clone();
    reading.take(clause, range, |reading, found| {
        let term = |names: [&str; 2]| {
            Term::parse(found.name(names[0]).or(found.name(names[1]))?.as_str(), &reading.draft, clause)
        };
        let (mut low, high) = (term(["low", "first"]), term(["high", "second"])?);
        let other = term(["other", "other"]).filter(|it| it.value.is_some()).map(|it| it.text);
        let (before, after) = (&rest[..found.get_match().start()], &rest[found.get_match().end()..]);
        if found.name("first").is_some() && low.as_ref()?.plus(1) != high
            || pattern!(r"\b(?:sum|total|if)\b").is_match(before)
        {
            return None;
        }
        if rest.contains("absolute") {
            low = Term::number(0).join('-', &high);
        }
        let is_length = pattern!(r"length|long|size").is_match(&rest)
            || pattern!(r"^(?: [a-z-]+){0,3} (?:characters|letters|symbols|digits)").is_match(after);
        let draft = &mut reading.draft;
        let is_open = |it: &usize| {
            draft.fields[*it].is_word == is_length
                && draft.fields[*it].gaps().1
                && draft.can_see(*it, &high)
                && !high.fields.contains(it)
        };
        let is_about_all = pattern!(r"\b(?:all|both|each|every|strings|lengths)\b").is_match(before);
        let fields = if is_about_all {
            draft.fields.iter().positions(|it| it.clause <= clause).collect()
        } else {
            draft.fields_near(clause)
        };
        let (open, closed): (Vec<_>, Vec<_>) = fields.into_iter().partition(is_open);
        let is_known = closed.iter().any(|it| draft.fields[*it].highs.contains(&high)) && low.is_some();
        for field in &open {
            draft.fields[*field].lows.extend(low.clone());
            draft.fields[*field].highs.push(high.clone());
            draft.fields[*field].choices.extend(other.clone());
        }
        (is_known || !open.is_empty()).then_some(())
    });
}

/// For a field that still lacks a limit: its namesake's, an adjective's, or the legend's.
fn borrow_limits(reading: &mut Reading, field: usize) {
    let draft = &mut reading.draft;
    let Some(own) = draft.fields.get(field).filter(|it| it.gaps() != (false, false)).cloned() else { return };
    let is_alternative = draft.lines[own.line].tag.is_some();
    if let Some(other) = draft.fields.iter().find(|it| is_alternative && it.name == own.name && !it.gaps().1).cloned() {
        (draft.fields[field].lows, draft.fields[field].highs) = (other.lows, other.highs);
    }
    for clause in reading.with_role(&[Role::Story]) {
        let formulas = pattern!(r"\(⟦([^⟧]*)⟧\)").captures_iter(reading.clauses[clause].text);
        for chain in formulas.flat_map(|it| chain::split(it.extract::<1>().1[0])) {
            let place = chain
                .groups
                .iter()
                .position(|group| group.iter().any(|it| fields_named(reading, it, clause) == [field]));
            if let Some(place) = place.filter(|_| reading.draft.fields[field].gaps().1) {
                limit_by_chain(reading, &chain, (place, chain.groups[place][0]), field, clause);
            }
        }
    }
    let text = reading.clauses[own.clause].text;
    let field = &mut reading.draft.fields[field];
    let least = match () {
        () if field.is_word || pattern!(r"positive|natural").is_match(text) => Some(1),
        () => pattern!(r"non-? ?negative").is_match(text).then_some(0),
    };
    if field.gaps().0 {
        field.lows.extend(least.map(Term::number));
    }
}
