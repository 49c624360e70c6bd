//! Finding the simplest layout that fits every sample.
//!
//! Each step has a cost, which is higher the rarer it is in real problems. Layouts grow a step at a time, cheapest
//! first.

use std::collections::{BTreeMap, BTreeSet};

use super::cost;
use super::formula::{FieldId, Formula};
use super::layout::{self, Frontier, Line, MOST_SINGLES, Row, Step, Walk};
use super::samples::Samples;

/// A layout that costs more describes the samples line by line, and explains nothing.
const MOST_COST: usize = 56;
/// A search ends after this many steps of walking, and some more for each line of the samples.
const BUDGET_IF_USUAL: usize = 400_000;
const BUDGET_IF_RARE: usize = 100_000;
const BUDGET_PER_LINE: usize = 5;
/// What it takes from the budget to list the steps that may follow a layout, for each sample.
const BUDGET_PER_EXTENSION: usize = 40;
/// Of the layouts that reach the same lines outside every repetition, only the cheapest few go on.
const MOST_ARRIVALS: usize = 4;
const MOST_DEPTH: usize = 3;
const LARGEST_BOARD: usize = 64;
const LINE_COST: usize = 3;
/// The cost from which a count is rare, as `2*n` is.
const RARE: usize = 4;

pub struct Layout {
    pub steps: Vec<Step>,
    pub rows: Vec<Row>,
    cost: usize,
}

/// When n is 2, nearly every formula fits by chance. So the usual counts get a search of their own, which goes deeper.
pub fn simplest_layout(samples: &Samples) -> Option<Layout> {
    let usual = search(samples, RARE - 1, MOST_COST);
    search(samples, usize::MAX, usual.as_ref().map_or(MOST_COST, |layout| layout.cost)).or(usual)
}

/// The cheapest layout below `cost_to_beat` whose counts each cost at most `most_count_cost`.
fn search(samples: &Samples, most_count_cost: usize, mut cost_to_beat: usize) -> Option<Layout> {
    let mut budget = if most_count_cost < RARE { BUDGET_IF_USUAL } else { BUDGET_IF_RARE };
    budget += BUDGET_PER_LINE * samples.lines.len();
    let mut best = None;
    // By cost, and then by when they were made. With each is how much of its cost is for its lines.
    let mut queue = BTreeMap::from([((0, 0), (Vec::new(), 0))]);
    let mut made = 0;
    let mut arrivals: BTreeMap<Vec<usize>, usize> = BTreeMap::new();
    while let Some(((cost, age), (steps, counted))) = queue.pop_first()
        && cost < cost_to_beat
        && budget > 0
    {
        let Some(walk) = layout::walk(&steps, samples, &mut budget) else { continue };
        if unclosed(&steps).is_empty() {
            // A layout whose lines add to its cost waits its turn, or it would take the place of a better one.
            let Some(of_lines) = cost::of_lines(&steps, &walk.rows, samples) else { continue };
            if of_lines > counted {
                queue.insert((cost + of_lines - counted, age), (steps, of_lines));
                continue;
            }
            if walk.frontiers.iter().all(|frontier| frontier.lines_left.is_empty()) {
                let cost = cost + cost::of_whole(&steps, &walk.rows, samples);
                if cost < cost_to_beat {
                    cost_to_beat = cost;
                    best = Some(Layout { steps, rows: walk.rows, cost });
                }
                continue;
            }
            let arrived = arrivals.entry(walk.frontiers.iter().map(|at| at.lines_left.start).collect()).or_default();
            *arrived += 1;
            if *arrived > MOST_ARRIVALS {
                continue;
            }
        }
        budget = budget.saturating_sub(BUDGET_PER_EXTENSION * samples.spans.len());
        for (step, step_cost) in next_steps(&steps, &walk, samples, most_count_cost) {
            made += 1;
            queue.insert((cost + step_cost, made), ([&steps[..], &[step]].concat(), counted));
        }
    }
    best
}

/// Where the unfinished repetitions begin.
fn unclosed(steps: &[Step]) -> Vec<usize> {
    let is_unclosed = |&at: &usize| matches!(steps[at], Step::Open(_)) && layout::matching_close(steps, at).is_none();
    (0..steps.len()).filter(is_unclosed).collect()
}

fn next_steps(steps: &[Step], walk: &Walk, samples: &Samples, most_count_cost: usize) -> Vec<(Step, usize)> {
    let unclosed = unclosed(steps);
    let mut counts = Formula::counts(&layout::visible_after(steps));
    counts.retain(|&(_, cost)| cost <= most_count_cost);
    for (count, cost) in &mut counts {
        *cost += usize::from(steps.iter().any(|step| step.count() == Some(*count)));
    }
    counts.sort_by_key(|&(_, cost)| cost);
    // Outside every repetition, counts that agree in each sample are the same count.
    let mut seen = BTreeSet::new();
    let values = |count| walk.frontiers.iter().map(|at| at.count(count)).collect::<Vec<_>>();
    counts.retain(|&(count, _)| !unclosed.is_empty() || seen.insert(values(count)));
    let mut next = next_lines(FieldId(layout::field_count(steps)), &counts, &walk.frontiers, samples);
    let Some(&open) = unclosed.last() else {
        next.extend(next_repetitions(&counts, &walk.frontiers));
        next.extend(next_boards(&walk.frontiers, samples));
        return next;
    };
    let body = &steps[open + 1..];
    let is_plain = matches!(steps[open], Step::Open(Formula::Near(_, 0)));
    let may_be_tests = is_plain && open == 1 && matches!(steps[0], Step::Line(Line { singles: 1, array: None, .. }));
    if may_be_tests && (body.is_empty() || most_count_cost >= RARE) {
        next.extend(next_boards(&walk.frontiers, samples));
    }
    if body.is_empty() {
        next.extend(is_plain.then_some((Step::Tagged, LINE_COST + 6)));
        return next;
    }
    if unclosed.len() < MOST_DEPTH {
        next.extend(next_repetitions(&counts, &walk.frontiers));
    }
    // Only tests commonly take several lines each.
    if !may_be_tests {
        next.retain(|&(_, cost)| is_plain && body.len() < 3 && cost <= LINE_COST + RARE);
        next.iter_mut().for_each(|(_, cost)| *cost += 3);
    }
    if body[0] == Step::Tagged {
        next.clear();
    }
    next.push((Step::Close, 0));
    next
}

fn next_lines(
    first: FieldId,
    counts: &[(Formula, usize)],
    frontiers: &[Frontier],
    samples: &Samples,
) -> Vec<(Step, usize)> {
    let line = |singles, array| Step::Line(Line { first, singles, array });
    let width = |frontier: &Frontier| frontier.lines_left.clone().next().map(|line| samples.lines[line].len());
    let mut next = Vec::new();
    let Some(frontier) = frontiers.first() else {
        // Every sample skips these lines at first, so only its later tests can tell.
        return (1..=4).map(|singles| (line(singles, None), LINE_COST + singles)).collect();
    };
    for &(count, cost) in counts {
        let fits = |frontier: &Frontier| frontier.count(count).is_some_and(|it| it == 0 || Some(it) == width(frontier));
        if frontiers.iter().all(fits) {
            next.push((line(0, Some(count)), LINE_COST + cost));
        }
    }
    let Some(first_width) = width(frontier) else { return next };
    if frontiers.iter().all(|frontier| width(frontier) == Some(first_width)) {
        if first_width <= MOST_SINGLES {
            next.push((line(first_width, None), LINE_COST + first_width));
        }
        if first_width >= 5 {
            next.push((line(0, Some(Formula::Constant(first_width as i128))), LINE_COST + 6));
        }
    }
    // A list that follows its length on one line.
    let tokens = &samples.lines[frontier.lines_left.start];
    for singles in 1..=first_width.min(3) {
        for (column, token) in tokens[..singles].iter().enumerate() {
            let field = FieldId(first.0 + column);
            for (count, cost) in [(Formula::Near(field, 0), 0), (Formula::Times(field, 2), RARE)] {
                if count.value(|_| token.integer) == Some((first_width - singles) as i128) {
                    next.push((line(singles, Some(count)), LINE_COST + 2 * singles + cost));
                }
            }
        }
    }
    next
}

fn next_repetitions(counts: &[(Formula, usize)], frontiers: &[Frontier]) -> Vec<(Step, usize)> {
    let fits = |count| frontiers.iter().all(|at| at.count(count).is_some_and(|count| count <= at.lines_left.len()));
    let fitting = counts.iter().filter(|&&(count, _)| fits(count));
    fitting.map(|&(count, cost)| (Step::Open(count), if cost < RARE { cost + 1 } else { cost + 3 })).collect()
}

/// Repetitions with a fixed count: all the lines that are left, a few of them, or a square of letters.
fn next_boards(frontiers: &[Frontier], samples: &Samples) -> Vec<(Step, usize)> {
    let left = frontiers.iter().map(|frontier| frontier.lines_left.len()).min().unwrap_or(0);
    let board = |count: usize| {
        let is_square = frontiers.iter().all(|at| {
            let rows = &samples.lines[at.lines_left.clone()][..count];
            rows.iter().all(|row| row.len() == 1 && row[0].text.len() == count)
        });
        let cost = if is_square { 6 } else { 12 } + usize::from(count < left);
        (is_square || count == left || count <= 4).then_some((Step::Open(Formula::Constant(count as i128)), cost))
    };
    (3..=left.min(LARGEST_BOARD)).filter_map(board).collect()
}
