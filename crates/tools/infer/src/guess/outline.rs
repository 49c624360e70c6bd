//! What repeated lines are: tests, edges, several kinds of query, or plain rows.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::edges::{self, Edges};
use super::formula::{FieldId, Formula};
use super::layout::{self, Line, Row, Step};
use super::order;
use super::table::{Kind, Role, Table};

pub struct Outline<'a> {
    /// The field that counts the tests.
    pub tests: Option<FieldId>,
    pub parts: Vec<Part<'a>>,
}

pub enum Part<'a> {
    EmptyLine,
    Line(Vec<FieldId>),
    /// No two repetitions agree in all the fields of `distinct`, if it has any.
    Repeat {
        count: Formula,
        body: Vec<Part<'a>>,
        distinct: Vec<FieldId>,
    },
    /// Lines whose first field is greater each time, and the field that counts them.
    Rising(FieldId, Vec<FieldId>),
    Queries(Formula, Vec<Query<'a>>),
    /// With the fields that follow an edge's ends.
    Edges(Edges, Vec<FieldId>),
}

/// One kind of query.
pub struct Query<'a> {
    pub tag: &'a str,
    /// Those that follow the tag.
    pub fields: Vec<FieldId>,
    /// Statements promise a query that has an answer, and the samples end with one.
    pub may_be_last: bool,
}

/// Also gives the fields their roles. `None` if the lines are something that a spec cannot describe.
pub fn of<'a>(table: &mut Table<'a>, steps: &[Step], empty_before: &[usize]) -> Option<Outline<'a>> {
    // All that follows `tests:` is a test, so no empty line can come just once there.
    let tests = (has_tests(table, steps) && empty_before[1] == 0).then_some(FieldId(0));
    for field in &mut table.fields {
        field.visible.retain(|&other| Some(other) != tests);
    }
    let range = if tests.is_some() { 2..steps.len() } else { 0..steps.len() };
    let parts = Outliner { table, steps, empty_before, tests }.parts(range, None)?;
    Some(Outline { tests, parts })
}

fn has_tests(table: &Table, steps: &[Step]) -> bool {
    let [Step::Line(Line { singles: 1, array: None, .. }), Step::Open(Formula::Near(n, 0)), body @ .., _] = steps
    else {
        return false;
    };
    let word_lengths = table.fields.iter().filter_map(|field| field.word_length());
    let sizes: Vec<_> = body.iter().filter_map(|step| step.count()).chain(word_lengths).collect();
    if sizes.iter().any(|size| size.uses(*n)) || layout::matching_close(steps, 1) != Some(steps.len() - 1) {
        return false;
    }
    // Problems with tests seldom show more than one sample, unless they show one test in each.
    let is_shown_as_tests = table.samples.spans.len() == 1 || table[*n].integers().all(|count| count == 1);
    let [Step::Line(line)] = body else { return body.len() > 1 && (is_shown_as_tests || !sizes.is_empty()) };
    // One line each could as well be n points, queries or edges.
    let fields: Vec<_> = line.fields().collect();
    let is_points = fields.len() % 2 == 0 && fields.iter().all(|&field| table[field].integers().any(|it| it < 0));
    let is_graph = edges::find(table, Formula::Near(*n, 0), &fields).is_some();
    is_shown_as_tests && !is_points && !is_graph && !has_tags(table, &fields)
}

/// Whether the first of a line's `fields` seems to tell the kind of a query.
fn has_tags(table: &Table, fields: &[FieldId]) -> bool {
    let [first, _, ..] = fields else { return false };
    let (field, tags) = (&table[*first], table[*first].different_texts());
    let has_array = fields.iter().any(|&field| table[field].array.is_some());
    if has_array || tags.len() < 2 || field.cells.len() <= tags.len() || !field.tokens().all(|token| token.is_tag()) {
        return false;
    }
    if field.kind != Kind::Integer {
        return tags.len() <= 4;
    }
    // A number that is always below the next may be the left end of a range, or one end of an edge.
    let rises = table.excess(&table[fields[1]], Formula::Near(*first, 0)).is_some_and(|(least, _)| least > 0);
    let is_numbering = tags.iter().eq(&["0", "1"]) || tags.iter().eq(&["1", "2"]);
    is_numbering && fields.len() == 3 && field.visible.len() > 1 && !rises
}

struct Outliner<'a, 'b> {
    table: &'b mut Table<'a>,
    steps: &'b [Step],
    empty_before: &'b [usize],
    tests: Option<FieldId>,
}

impl<'a> Outliner<'a, '_> {
    fn parts(&mut self, mut range: Range<usize>, repeats: Option<Formula>) -> Option<Vec<Part<'a>>> {
        let mut parts = Vec::new();
        while let Some(at) = range.next() {
            parts.extend((0..self.empty_before[at]).map(|_| Part::EmptyLine));
            match self.steps[at] {
                Step::Line(line) => parts.push(Part::Line(self.settle(line.fields().collect(), repeats))),
                Step::Open(count) => {
                    range.start = layout::matching_close(self.steps, at)? + 1;
                    parts.push(self.repetition(count, at + 1..range.start, &parts)?);
                }
                Step::Close => {}
                Step::Tagged => return None,
            }
        }
        Some(parts)
    }

    /// `body` ends with the `Close`.
    fn repetition(&mut self, count: Formula, body: Range<usize>, before: &[Part]) -> Option<Part<'a>> {
        self.table.cast(count, Role::Count);
        let fields: Vec<_> = match (&self.steps[body.clone()], &self.empty_before[body.clone()]) {
            ([Step::Tagged, _], [0, 0]) => return Some(self.queries(count, body.start)),
            ([Step::Line(line), _], [0, 0]) => line.fields().collect(),
            _ => return Some(Part::Repeat { count, body: self.parts(body, Some(count))?, distinct: Vec::new() }),
        };
        // Pairs of vertices that follow a graph are questions about it.
        let follows_edges = before.iter().any(|part| matches!(part, Part::Edges(..)));
        let edges = edges::find(self.table, count, &fields);
        if let Some(edges) = edges.filter(|edges| !follows_edges || matches!(edges, Edges::Tree { .. })) {
            return Some(self.edges(edges, count, &fields));
        }
        if has_tags(self.table, &fields) {
            return Some(self.queries(count, body.start));
        }
        let fields = self.settle(fields, Some(count));
        let first = &self.table[fields[0]];
        // A few small values may rise by chance, and would leave no room for more lines.
        let rises = first.is_single_integer() && order::are_rising(&first.lists()) && first.integers().max() >= Some(8);
        if rises
            && let Formula::Near(n, 0) = count
            && self.table[n].integers().all(|n| n >= 1)
        {
            return Some(Part::Rising(n, fields));
        }
        // Lines that follow an array are questions about it, and the same question may well be asked twice.
        let is_data = |part: &Part| match part {
            Part::Line(line) => !line.iter().all(|&field| self.table[field].is_single_integer()),
            Part::Repeat { distinct, .. } => distinct.is_empty(),
            _ => true,
        };
        let is_board = count.is_constant() && fields.len() != 2;
        let distinct = if is_board || before.iter().any(is_data) { Vec::new() } else { self.distinct(&fields) };
        Some(Part::Repeat { count, body: vec![Part::Line(fields)], distinct })
    }

    fn edges(&mut self, edges: Edges, count: Formula, fields: &[FieldId]) -> Part<'a> {
        let (Edges::Tree { vertices, .. } | Edges::Graph { vertices, .. }) = edges;
        self.table.fields[vertices.0].role = Role::Length;
        if let Edges::Graph { count: Formula::Near(count, _), connected, directed, .. } = edges
            && vertices < count
        {
            self.table.fields[count.0].role = Role::Edges { vertices, connected, directed };
        }
        let (ends, weights) = fields.split_at(2);
        for &field in weights {
            self.table.fields[field.0].visible.retain(|other| !ends.contains(other));
        }
        Part::Edges(edges, self.settle(weights.to_vec(), Some(count)))
    }

    fn queries(&mut self, count: Formula, step: usize) -> Part<'a> {
        let rows = self.table.rows_of(step);
        let tag = |row: Row| self.table.tokens(row)[0].text;
        let lasts: BTreeSet<_> = rows.chunk_by(|a, b| a.group == b.group).map(|run| tag(run[run.len() - 1])).collect();
        let mut by_tag: BTreeMap<&str, Vec<Row>> = BTreeMap::new();
        for &row in &rows {
            by_tag.entry(tag(row)).or_default().push(row);
        }
        let mut visible = layout::visible_after(&self.steps[..step]);
        visible.retain(|&other| Some(other) != self.tests);
        let kind = |(tag, rows): (&'a str, Vec<Row>)| {
            let fields = self.table.add_line(&rows, 1..self.table.tokens(rows[0]).len(), None, visible.clone());
            Query { tag, fields: self.settle(fields, Some(count)), may_be_last: lasts.contains(tag) }
        };
        Part::Queries(count, by_tag.into_iter().map(kind).collect())
    }

    /// The first of a line's `fields` that together never repeat: a place, a point, or all its numbers.
    fn distinct(&self, fields: &[FieldId]) -> Vec<FieldId> {
        let numbers = fields.iter().take_while(|&&field| self.table[field].is_single_integer()).count();
        let cells = &self.table[fields[0]].cells;
        let never_repeats = |&width: &usize| {
            let texts = |row| self.table.tokens(row)[..width].iter().map(|token| token.text).collect::<Vec<_>>();
            cells.iter().map(|cell| (cell.row.group, texts(cell.row))).collect::<BTreeSet<_>>().len() == cells.len()
        };
        let width = match numbers {
            1.. if order::are_distinct(&self.table[fields[0]].lists()) => Some(1),
            2.. => [2, numbers].into_iter().find(never_repeats),
            _ => None,
        };
        fields[..width.unwrap_or(0)].to_vec()
    }

    /// Records what `fields` are inside, and makes lengths of the fields that give their sizes.
    fn settle(&mut self, fields: Vec<FieldId>, repeats: Option<Formula>) -> Vec<FieldId> {
        for &id in &fields {
            self.table.fields[id.0].repeats = repeats;
            if let Some(length) = self.table[id].array.or(self.table[id].word_length()) {
                self.table.cast(length, Role::Length);
            }
        }
        fields
    }
}
