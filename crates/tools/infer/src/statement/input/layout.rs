//! The lines of the input: their fields, and which of them repeat.

use itertools::Itertools;

use super::draft::{Draft, Field, Line, Repeat};
use super::items::{self, Item, Listed, Noun};
use super::term::{Name, Term};
use super::{Choices, MAX_FIELDS, Reading, Role, USED};

struct Layout<'a> {
    draft: &'a mut Draft,
    choices: &'a mut Choices,
    /// The repetitions of several lines that the next line may be in.
    open: Vec<usize>,
    /// A count whose lines are still to be described, as after "then `m` lines follow".
    pending: Option<Term>,
    pending_clause: usize,
    clause: usize,
}

pub fn read(reading: &mut Reading) -> Option<()> {
    let mentions_tests = |text: &str| {
        pattern!(r"\btest[- ]?cases|\b(?:of|multiple|several) (?:tests|cases)|sets of (?:input|test)|data ?sets|input (?:data )?sets").is_match(text)
    };
    let independent = pattern!(r"independent (?:queries|requests|scenarios|games)|queries are independent");
    let are_independent = reading.clauses.iter().any(|it| independent.is_match(it.text));
    let remarks = reading.with_role(&[Role::Remark]);
    let Reading { clauses, draft, choices } = reading;
    let mut layout = Layout { draft, choices, open: Vec::new(), pending: None, pending_clause: 0, clause: 0 };
    for place in remarks {
        let clause = &mut clauses[place];
        layout.clause = place;
        let is_alternative = layout.read_alternatives(&mut clause.rest);
        if is_alternative || layout.read_line(clause.text)? {
            clause.role = Role::Layout;
        }
        if layout.draft.fields.len() > MAX_FIELDS {
            return None;
        }
        if layout.draft.fields.len() == 1
            && layout.draft.repeats.is_empty()
            && (are_independent || mentions_tests(clause.text))
            && layout.choices.prefer(true)
        {
            layout.draft.has_tests = true;
            layout.open = vec![layout.add_repeat(Term::field(layout.draft, 0))];
            layout.pending = None;
        }
    }
    layout.guess_pending_lines()
}

impl Layout<'_> {
    /// Whether the clause says anything about the layout. `None` if it leads nowhere.
    fn read_line(&mut self, text: &str) -> Option<bool> {
        if pattern!(r"^(?:it(?: is|'s) (?:also )?guarant|note|all |the (?:sum|total)|please|in hacks)").is_match(text) {
            return Some(false);
        }
        let mut items = items::read(text, self.draft, self.clause);
        let head = &text[..items.first().map_or(text.len(), |item| item.start)];
        let count =
            self.count_of_lines(if pattern!(r"\bon (?:each of )?the (?:next|following) <N> lines").is_match(text) {
                text
            } else {
                head
            });
        let has_count = count.is_some();
        if self.pending.is_some()
            && (has_count && count != self.pending || pattern!(r"\b(?:next|last) line\b").is_match(head))
        {
            self.guess_pending_lines()?;
        }
        if has_count {
            (self.pending, self.pending_clause) = (count, self.clause);
        }
        let is_new_line = has_count
            || pattern!(r"\b(?:first|second|third|fourth|fifth|sixth|seventh|next|following|last|final|only|single|one|another)(?: \w+)? (?:line|row)\b|\b(?:first|second|third|next|last) (?:one |of \w+ (?:lines )?)?(?:contains|—)").is_match(head);
        let is_fresh = self.draft.fields.len() == usize::from(self.draft.has_tests) || self.pending.is_some();
        let has_new_name = items
            .iter()
            .flat_map(|it| &it.names)
            .any(|name| self.draft.fields.iter().all(|it| it.is_unnamed || it.name != name.key));
        let has_verb = pattern!(
            r"\b(?:contain|consist|follow|given|then\b|has\b|holds|there (?:is|are|will)|described|represented|written)"
        )
        .is_match(text);
        if items.is_empty()
            && is_new_line
            && pattern!(r"\b(?:contains?|consists? of)\b").is_match(text)
            && !text.contains("descri")
            && self.choices.prefer(!has_count)
        {
            items.push(self.guess_item(text)?);
        }
        if items.is_empty()
            || !(has_new_name || is_new_line || has_verb && (is_fresh || pattern!(r"\bfollow|^then").is_match(text)))
        {
            return Some(has_count);
        }
        if !is_new_line && !is_fresh && self.name_last_line(&items) {
            return Some(true);
        }
        if !is_new_line && !is_fresh && !self.choices.prefer(true) {
            return Some(false);
        }
        let is_each = pattern!(r"\b(?:each|every|ith|lines)\b").is_match(head);
        if is_new_line || is_fresh || is_each && self.choices.prefer(true) {
            self.start_line(head, is_each && !is_new_line || head.contains("lines"))?;
        } else if self
            .draft
            .fields
            .last()
            .is_some_and(|it| it.is_array() && self.draft.lines[it.line].within == self.open)
        {
            self.draft.lines.push(Line { within: self.open.clone(), ..Line::default() });
        }
        // "Two lines, with strings `s` and `t`".
        let are_apart = pattern!(r"\b(?:two|three|and (?:the )?\w+) lines").is_match(head);
        items.into_iter().try_for_each(|item| self.add_item(item, are_apart))?;
        Some(true)
    }

    /// For lines that the statement counts, but describes only as "the names" or "the maze".
    fn guess_pending_lines(&mut self) -> Option<()> {
        if self.pending.is_some() && self.choices.prefer(true) {
            let clause = std::mem::replace(&mut self.clause, self.pending_clause);
            self.start_line("", true)?;
            let item = self.guess_item("")?;
            self.add_item(item, false)?;
            self.clause = clause;
        }
        Some(())
    }

    /// A word fits any token, so it comes last unless the text speaks of one.
    fn guess_item(&mut self, text: &str) -> Option<Item> {
        let word = pattern!("string|word|letter|character").is_match(text).then_some(Noun::Word);
        let noun =
            self.choices.pick(word.into_iter().chain([Noun::Integer, Noun::Word, Noun::Pair, Noun::Sequence]))?;
        Some(Item { noun, ..Item::default() })
    }

    /// As in "each of the next `n` lines" or "then `q` queries follow".
    fn count_of_lines(&mut self, text: &str) -> Option<Term> {
        let counted = pattern!(
            r"(<N>) (?:(?:next|following|subsequent|more|input|other|additional) )?lines\b|\b(?:next|following) (<N>) (?:rows|line|strings)\b",
            r"|(<F>) (?:\w+ ){1,3}follow|\b(?:follows?|followed by|descriptions? of(?: the)?|next|following) (<F>) \w+s\b"
        );
        let two = pattern!(r"\b(?:first|second|third) and (?:the )?(?:second|third|fourth) lines")
            .is_match(text)
            .then_some("2");
        let count =
            Term::parse(two.or_else(|| Some(counted.captures(text)?.extract::<1>().1[0]))?, self.draft, self.clause)?;
        let is_open = |repeat: &usize| self.draft.repeats[*repeat].count == count;
        let is_tests = self.draft.has_tests && count.fields == [0];
        // "Each query takes two lines" does not repeat a line.
        let is_outline = count.value.is_some()
            && (self.pending.is_some() || !pattern!("next|following|each of|first|last|third").is_match(text));
        let is_outline = count.value.is_some() && self.choices.prefer(is_outline);
        (!is_tests && !is_outline && !self.open.iter().any(is_open)).then_some(count)
    }

    fn start_line(&mut self, head: &str, is_repeated: bool) -> Option<()> {
        let depth = usize::from(self.draft.has_tests);
        let part_of = pattern!(r"\b(?:line|first|second|third) (?:of|in|for) (?:each|every|the|a|ith)\b")
            .is_match(head)
            && !pattern!(r"test|case|input|\bset").is_match(head);
        if self.open.len() > depth
            && !self.choices.prefer(part_of || pattern!("second|third").is_match(head) || self.pending.is_some())
        {
            self.open.pop();
        }
        let starts_group = pattern!(r"\bfirst (?:line|of|one)").is_match(head)
            && !head.contains("lines")
            && self.draft.fields.len() > depth;
        let mut count = self.pending.take();
        if count.is_none() && self.draft.fields.len() > depth && (is_repeated || starts_group) {
            count = self.choices.pick(self.unused_counts().into_iter().map(Some).chain([None]))?;
        }
        // "The next `2n` lines" may be `n` pairs of lines.
        if starts_group
            && let Some(field) = count.as_ref().filter(|it| it.text.contains('*')).and_then(|it| it.fields.first())
        {
            count = Some(Term::field(self.draft, *field));
        }
        let mut within = self.open.clone();
        if let Some(count) = count {
            within.push(self.add_repeat(count));
            if self.choices.prefer(starts_group) {
                self.open.clone_from(&within);
            }
        }
        self.draft.lines.push(Line { within, ..Line::default() });
        Some(())
    }

    /// What may count lines that the statement does not count, the likeliest first.
    fn unused_counts(&self) -> Vec<Term> {
        let is_used = |field: &usize| {
            let lengths = self.draft.fields.iter().filter_map(|it| it.length.as_ref());
            lengths.chain(self.draft.repeats.iter().map(|it| &it.count)).any(|count| count.fields.contains(field))
        };
        let fields = (usize::from(self.draft.has_tests)..self.draft.fields.len()).rev();
        let fields =
            fields.filter(|it| self.draft.fields[*it].is_number() && self.open.starts_with(self.draft.within(*it)));
        let counts = fields.sorted_by_key(is_used).take(3).map(|field| Term::field(self.draft, field)).collect_vec();
        counts.iter().cloned().chain(counts.iter().map(|count| count.plus(-1))).collect()
    }

    fn add_repeat(&mut self, count: Term) -> usize {
        self.draft.repeats.push(Repeat { count, keys: Vec::new(), graph: None });
        self.draft.repeats.len() - 1
    }

    /// For "the `i`-th of them is `a_i`", after fields that had no names.
    fn name_last_line(&mut self, items: &[Item]) -> bool {
        let names = items.iter().flat_map(|item| &item.names).collect_vec();
        let unnamed = self
            .draft
            .fields_near(self.clause)
            .into_iter()
            .filter(|it| self.draft.fields[*it].is_unnamed)
            .collect_vec();
        if unnamed.is_empty() || names.is_empty() {
            return false;
        }
        if names.len() > unnamed.len()
            && let [array] = unnamed[..]
            && array + 1 == self.draft.fields.len()
        {
            let field = Field { length: None, is_word: false, ..self.draft.fields[array].clone() };
            self.draft.fields.splice(
                array..,
                names.iter().map(|it| Field { name: it.key.clone(), is_unnamed: false, ..field.clone() }),
            );
            return true;
        }
        for (field, name) in unnamed.into_iter().zip(names) {
            self.draft.fields[field].name.clone_from(&name.key);
            self.draft.fields[field].is_unnamed = false;
        }
        true
    }

    fn add_item(&mut self, Item { noun, count, is_plural, names, .. }: Item, are_apart: bool) -> Option<()> {
        let is_word = matches!(noun, Noun::Word | Noun::Letter);
        let fixed = count.as_ref().and_then(|count| count.value);
        let line = self.draft.lines.len().checked_sub(1)?;
        let repeat = self.draft.lines[line].within.last().map(|it| self.draft.repeats[*it].count.text.clone());
        // In "the next `n` lines contain `n` integers", there may be one on each line.
        let spread = count.as_ref().or(names.iter().find_map(|it| Some(&it.span.as_ref()?.1)));
        let is_spread = spread.is_some_and(|it| Some(&it.text) == repeat.as_ref())
            && self.choices.prefer(matches!(noun, Noun::Word | Noun::Pair));
        let mut count = count.filter(|count| !is_spread && count.value != Some(1));
        if matches!(noun, Noun::Word | Noun::Pair)
            && fixed != Some(names.len().max(2) as i128)
            && let Some(count) = count.take()
        {
            let mut within = self.draft.lines[line].within.clone();
            within.push(self.add_repeat(count));
            self.draft.lines.push(Line { within, ..Line::default() });
        }
        let are_single = noun == Noun::Pair
            || fixed.is_some_and(|fixed| {
                fixed == names.len() as i128 || fixed <= 3 && names.is_empty() && noun != Noun::Letter
            });
        let is_unnamed = names.is_empty();
        let blanks = if noun == Noun::Pair { 2 } else { fixed.filter(|_| are_single).unwrap_or(1) };
        let names =
            if is_unnamed { (0..blanks).map(|_| Listed { key: String::new(), span: None }).collect() } else { names };
        let is_list = !is_spread && (noun == Noun::Sequence || noun == Noun::Integer && is_plural && names.len() == 1);
        for (place, Listed { key, span }) in names.into_iter().enumerate() {
            if are_apart && place > 0 && (is_word || is_list) {
                self.draft.lines.push(Line { within: self.draft.lines[line].within.clone(), ..Line::default() });
            }
            let (first_index, span) = span.filter(|_| !is_spread).unzip();
            let mut length = count.clone().filter(|_| !are_single).or(span);
            if length.is_none() && is_list {
                length = self.choices.pick(self.unused_counts().into_iter().map(Some).chain([None]))?;
            } else if length.is_none() && noun == Noun::Letter && (are_single || !is_plural) {
                length = Some(Term::number(1));
            }
            // A sequence may be of brackets, and digits may have spaces between them.
            let is_word =
                if noun == Noun::Sequence || noun == Noun::Letter { self.choices.prefer(is_word) } else { is_word };
            self.add_field(Field { name: key, is_unnamed, is_word, length, first_index, ..Field::default() });
        }
        Some(())
    }

    fn add_field(&mut self, mut field: Field) {
        if field.is_unnamed {
            let names = if field.is_word {
                ["s", "w", "word"]
            } else if field.is_array() {
                ["a", "b", "c"]
            } else {
                ["x", "y", "z"]
            };
            let free = names.into_iter().find(|name| self.draft.fields.iter().all(|it| it.name != *name));
            field.name = free.map_or(format!("v{}", self.draft.fields.len()), str::to_owned);
        }
        // A statement may have both `a` and `a_i`.
        let mut earlier = self.draft.fields.iter().skip(usize::from(self.draft.has_tests));
        if field.is_array() && earlier.any(|it| it.name == field.name && it.is_number()) {
            field.name.push('i');
        }
        self.draft.fields.push(Field { line: self.draft.lines.len() - 1, clause: self.clause, ..field });
    }

    /// Forms of a line such as "`1 l r`", or "if `t=1`, then two integers `l` and `r` follow".
    fn read_alternatives(&mut self, text: &mut String) -> bool {
        let last_single =
            self.draft.lines.iter().rposition(|line| line.tag.is_none()).map(|line| self.draft.fields_of(line));
        let type_field = last_single.and_then(|fields| fields.into_iter().exactly_one().ok());
        let type_field = type_field.filter(|it| {
            self.pending.is_none() && self.draft.repeat_of(*it).is_some() && !self.draft.fields[*it].is_array()
        });
        let mut forms = Vec::new();
        let form = pattern!(r"(?:`[^`]+`|<F>|\b\d\b)(?: ?(?:`[^`]+`|<F>))*");
        for found in form.find_iter(text) {
            let words = found.as_str().replace(['`', '⟦', '⟧'], " ");
            let mut words = words.split_whitespace();
            let tag = words.next().filter(|tag| {
                pattern!(r"^\d$").is_match(tag)
                    || found.as_str().starts_with('`') && pattern!(r"^(?:[A-Za-z_]+|[-+?!*<>=^&|])$").is_match(tag)
            });
            let names: Option<Vec<_>> = words.map(|word| Some(Name::parse(word.trim_matches(','))?.key())).collect();
            let is_bullet = pattern!(r#"^• "?$"#).is_match(&text[..found.start()]);
            if let (Some(tag), Some(names)) = (tag, names)
                && (is_bullet || !names.is_empty())
            {
                forms.push((tag.to_owned(), names));
            }
        }
        let condition = pattern!(r"\b(?:if|for|when) ⟦([^=⟧]+)(?:=|⟧ (?:is|equals) (?:equal to |to )?⟦?)(\d)\b⟧?");
        if let (Some(found), Some(field)) = (condition.captures(text), type_field)
            && Name::parse(&found[1]).is_some_and(|name| name.key() == self.draft.fields[field].name)
        {
            let names =
                items::read(text, self.draft, self.clause).into_iter().flat_map(|item| item.names).map(|it| it.key);
            forms = vec![(found[2].to_owned(), names.filter(|it| *it != self.draft.fields[field].name).collect())];
            *text = text.replacen(&found[0], USED, 1);
        }
        let continues = self.draft.lines.last().is_some_and(|line| line.tag.is_some());
        let has_fields = forms.iter().any(|(_, names)| !names.is_empty());
        if forms.is_empty()
            || self.draft.fields.is_empty()
            || !self.choices.prefer(continues || has_fields || self.pending.is_some())
        {
            return false;
        }
        let within = match type_field {
            _ if continues => self.draft.lines[self.draft.lines.len() - 1].within.clone(),
            Some(field) if self.choices.prefer(true) => {
                self.draft.lines[self.draft.fields[field].line].is_replaced = true;
                self.draft.within(field).to_vec()
            }
            _ => {
                let Some(count) = self
                    .count_of_lines(text)
                    .or(self.pending.take())
                    .or_else(|| self.choices.pick(self.unused_counts()))
                else {
                    return false;
                };
                [self.open.clone(), vec![self.add_repeat(count)]].concat()
            }
        };
        for (tag, names) in forms {
            if self.draft.lines.iter().all(|line| line.within != within || line.tag.as_ref() != Some(&tag)) {
                self.draft.lines.push(Line { within: within.clone(), tag: Some(tag), ..Line::default() });
                names.into_iter().for_each(|name| self.add_field(Field { name, ..Field::default() }));
            }
        }
        true
    }
}
