//! What repeated lines are: tests, edges, several kinds of query, or plain rows.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::edges::{self, Edges};
use super::formula::{FieldId, Formula};
use super::layout::{self, Line, Row, Step};
use super::order::{self, Sequel};
use super::table::{Kind, Role, Table};

pub struct Outline<'a> {
    /// The field that counts the tests.
    pub tests: Option<FieldId>,
    pub parts: Vec<Part<'a>>,
}

pub enum Part<'a> {
    Line(Vec<FieldId>),
    /// Each of `distinct` names fields in which no two repetitions agree.
    Repeat {
        count: Formula,
        body: Vec<Part<'a>>,
        distinct: Vec<Vec<FieldId>>,
    },
    /// Lines whose first field depends on the line before.
    Rising {
        count: FieldId,
        fields: Vec<FieldId>,
        sequel: Sequel,
    },
    Queries {
        count: Formula,
        kinds: Vec<Query<'a>>,
    },
    /// With the fields that follow an edge's ends.
    Edges(Edges, Vec<FieldId>),
}

/// One kind of query.
pub struct Query<'a> {
    pub tag: &'a str,
    /// Those that follow the tag.
    pub fields: Vec<FieldId>,
    /// The first query may have to add something, before one can ask about it.
    pub may_be_first: bool,
    /// Statements promise a query that has an answer, and the samples end with one.
    pub may_be_last: bool,
}

/// Also gives the fields their roles. `None` if the lines are something that a spec cannot describe.
pub fn outline<'a>(table: &mut Table<'a>, steps: &[Step], sample_count: usize) -> Option<Outline<'a>> {
    let has_tests = has_tests(table, steps, sample_count);
    let tests = has_tests.then_some(FieldId(0));
    for field in &mut table.fields {
        field.visible.retain(|&other| Some(other) != tests);
    }
    let range = if has_tests { 2..steps.len() - 1 } else { 0..steps.len() };
    let parts = Outliner { table, steps, tests }.parts(range, None)?;
    Some(Outline { tests, parts })
}

fn has_tests(table: &Table, steps: &[Step], sample_count: usize) -> bool {
    let count = FieldId(0);
    let [Step::Line(Line { singles: 1, array: None, .. }), Step::Open(Formula::Near(_, 0)), body @ .., _] = steps
    else {
        return false;
    };
    let word_lengths =
        || table.fields.iter().filter_map(|it| if let Kind::Word(length) = it.kind { length } else { None });
    let is_reused = body.iter().filter_map(|step| step.count()).chain(word_lengths()).any(|length| length.uses(count));
    if is_reused || layout::matching_close(steps, 1) != Some(steps.len() - 1) {
        return false;
    }
    let [Step::Line(line)] = body else {
        // Tests have sizes of their own, or else come in one sample or one at a time.
        let has_sizes = body.iter().any(|step| step.count().is_some()) || word_lengths().next().is_some();
        return body.len() > 1 && (has_sizes || sample_count == 1 || table[count].integers().any(|count| count == 1));
    };
    // One line each could as well be n points or n queries. Problems with tests seldom show more than one sample,
    // unless they show one test in each.
    let fields: Vec<_> = line.fields().collect();
    let is_points = fields.len() % 2 == 0 && fields.iter().all(|&field| table[field].integers().any(|it| it < 0));
    (sample_count == 1 || table[count].integers().all(|count| count == 1))
        && !is_points
        && !has_tags(table, &fields)
        && edges::find(table, Formula::Near(count, 0), &fields).is_none()
}

/// Whether the first of a line's `fields` seems to tell the kind of a query.
fn has_tags(table: &Table, fields: &[FieldId]) -> bool {
    let [first, second, ..] = fields else { return false };
    let field = &table[*first];
    let tags = field.different_texts();
    let is_single = fields.iter().all(|&field| table[field].array.is_none());
    if !is_single || tags.len() < 2 || !field.tokens().all(|token| token.is_tag()) {
        return false;
    }
    if field.kind != Kind::Integer {
        return tags.len() <= 4 && field.cells.len() > tags.len();
    }
    let is_numbering = [&["0", "1"][..], &["1", "2"], &["1", "2", "3"]].iter().any(|it| tags.iter().eq(it.iter()));
    // It may also be the left end of a range, or one end of an edge.
    let least_cells = match table.excess(&table[*second], Formula::Near(*first, 0)) {
        Some((1.., _)) => 5 * tags.len(),
        _ if field.visible.len() <= 1 => 6 * tags.len(),
        _ if tags.len() > 2 => 4 * tags.len(),
        Some((0, _)) => 2 * tags.len(),
        _ => tags.len() + 1,
    };
    is_numbering && fields.len() >= 3 && field.cells.len() >= least_cells
}

struct Outliner<'a, 'b> {
    table: &'b mut Table<'a>,
    steps: &'b [Step],
    tests: Option<FieldId>,
}

impl<'a> Outliner<'a, '_> {
    fn parts(&mut self, mut range: Range<usize>, repeats: Option<Formula>) -> Option<Vec<Part<'a>>> {
        let mut parts = Vec::new();
        while let Some(at) = range.next() {
            match self.steps[at] {
                Step::Line(line) => {
                    let fields: Vec<_> = line.fields().collect();
                    self.settle(&fields, repeats);
                    parts.push(Part::Line(fields));
                }
                Step::Open(count) => {
                    let close = layout::matching_close(self.steps, at)?;
                    let part = self.repetition(count, at + 1..close, &parts)?;
                    parts.push(part);
                    range.start = close + 1;
                }
                Step::Tagged | Step::Close => return None,
            }
        }
        Some(parts)
    }

    fn repetition(&mut self, count: Formula, body: Range<usize>, before: &[Part]) -> Option<Part<'a>> {
        let fields: Vec<_> = match self.steps[body.clone()] {
            [Step::Tagged] => return Some(self.queries(count, body.start)),
            [Step::Line(line)] => line.fields().collect(),
            _ => Vec::new(),
        };
        if edges::is_tree_from_zero(self.table, count, &fields) {
            return None;
        }
        // Pairs of vertices that follow a graph are questions about it.
        let follows_edges = before.iter().any(|part| matches!(part, Part::Edges(..)));
        let edges = edges::find(self.table, count, &fields).filter(|it| !follows_edges || matches!(it, Edges::Tree(_)));
        if let Some(edges) = edges {
            edges.cast(self.table);
            self.settle(&fields, Some(count));
            for &field in &fields[2..] {
                self.table.fields[field.0].visible.retain(|other| !fields[..2].contains(other));
            }
            return Some(Part::Edges(edges, fields[2..].to_vec()));
        }
        if has_tags(self.table, &fields) {
            return Some(self.queries(count, body.start));
        }
        self.table.cast(count, Role::Count);
        self.pin_if_square(count, &fields);
        if let Formula::Near(n, 0) = count
            && self.table[n].integers().all(|count| count >= 1)
            && let Some(sequel) = order::sequel(self.table, &fields)
        {
            self.settle(&fields, Some(count));
            return Some(Part::Rising { count: n, fields, sequel });
        }
        // Lines that follow data are questions about it, but a second list of points is like the first.
        let is_data = |part: &Part| match part {
            Part::Line(line) => !line.iter().all(|&field| self.is_number(field)),
            // Places on a grid are special cells more often than questions.
            Part::Repeat { body, .. } if fields.len() == 2 && self.is_grid_row(body) => false,
            Part::Repeat { count: other, distinct, .. } => *other != count || distinct.is_empty(),
            _ => true,
        };
        let is_board = matches!(count, Formula::Constant(_)) && fields.len() != 2;
        let distinct = if is_board { Vec::new() } else { self.distinct(&fields, before.iter().any(is_data)) };
        Some(Part::Repeat { count, body: self.parts(body, Some(count))?, distinct })
    }

    /// Lines that are always as many as the numbers on each may be records or a matrix. Only that count suits both.
    fn pin_if_square(&mut self, count: Formula, fields: &[FieldId]) {
        let Formula::Near(n, 0) = count else { return };
        let n = &mut self.table.fields[n.0];
        n.is_pinned |= fields.len() >= 3 && n.cells.len() >= 2 && n.integers().all(|n| n == fields.len() as i128);
    }

    fn queries(&mut self, count: Formula, step: usize) -> Part<'a> {
        self.table.cast(count, Role::Count);
        let rows = self.table.rows_of(step);
        let (firsts, lasts) = self.tags_at_ends(&rows);
        let mut by_tag: BTreeMap<&str, Vec<Row>> = BTreeMap::new();
        for &row in &rows {
            by_tag.entry(self.table.tokens(row)[0].text).or_default().push(row);
        }
        // With data to ask about, any query may come first.
        let counts_before = self.steps[..step - 1].iter().filter(|step| step.count().is_some()).count();
        let has_data = counts_before > usize::from(self.tests.is_some());
        let is_shown_again = rows.iter().any(|row| row.group != rows[0].group);
        let has_start = !has_data && is_shown_again && firsts.len() == 1 && firsts.is_disjoint(&lasts);
        let mut visible = layout::visible_after(&self.steps[..step]);
        visible.retain(|&other| Some(other) != self.tests);
        let mut kinds = Vec::new();
        for (tag, rows) in by_tag {
            let width = self.table.tokens(rows[0]).len();
            let fields = self.table.add_line(&rows, 1..width, None, visible.clone());
            self.settle(&fields, Some(count));
            let may_be_first = !has_start || firsts.contains(tag);
            kinds.push(Query { tag, fields, may_be_first, may_be_last: lasts.contains(tag) });
        }
        Part::Queries { count, kinds }
    }

    /// The tags that the queries of a test ever begin with, and those that they ever end with.
    fn tags_at_ends(&self, rows: &[Row]) -> (BTreeSet<&'a str>, BTreeSet<&'a str>) {
        let tag = |row: Row| self.table.tokens(row)[0].text;
        rows.chunk_by(|a, b| a.group == b.group).map(|run| (tag(run[0]), tag(run[run.len() - 1]))).unzip()
    }

    /// The sets of a line's `fields` that never repeat. The same question may well be asked twice, though.
    fn distinct(&self, fields: &[FieldId], are_questions: bool) -> Vec<Vec<FieldId>> {
        if fields.iter().any(|&field| self.table[field].array.is_some()) {
            return Vec::new();
        }
        let columns = fields.iter().filter(|&&field| order::is_distinct_column(&self.table[field], are_questions));
        let mut distinct: Vec<_> = columns.map(|&field| vec![field]).collect();
        // Points, or else whole lines.
        let numbers = fields.iter().take_while(|&&field| self.is_number(field)).count();
        let is_settled = are_questions || distinct.iter().any(|column| fields[..numbers.min(2)].contains(&column[0]));
        if numbers >= 2 && !is_settled {
            let keys = [&fields[..2], &fields[..numbers]].into_iter();
            distinct.extend(keys.map(<[_]>::to_vec).find(|key| self.never_repeats(key)));
        }
        distinct
    }

    fn never_repeats(&self, fields: &[FieldId]) -> bool {
        let rows = &self.table[fields[0]].cells;
        let key =
            |row: usize| fields.iter().map(|&field| self.table[field].cells[row].tokens[0].text).collect::<Vec<_>>();
        let keys: BTreeSet<_> = rows.iter().enumerate().map(|(row, cell)| (cell.row.group, key(row))).collect();
        keys.len() == rows.len()
    }

    fn is_grid_row(&self, body: &[Part]) -> bool {
        matches!(body, [Part::Line(line)] if line.len() == 1 && !self.is_number(line[0]))
    }

    fn is_number(&self, field: FieldId) -> bool {
        self.table[field].kind == Kind::Integer && self.table[field].array.is_none()
    }

    fn settle(&mut self, fields: &[FieldId], repeats: Option<Formula>) {
        for &id in fields {
            let field = &mut self.table.fields[id.0];
            field.repeats = repeats;
            let word_length = if let Kind::Word(length) = field.kind { length } else { None };
            if let Some(length) = field.array.or(word_length) {
                self.table.cast(length, Role::Length);
            }
        }
    }
}
