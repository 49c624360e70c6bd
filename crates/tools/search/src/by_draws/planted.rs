//! Planted bugs whose inputs have values that depend on a length, with generators as people write them.
//!
//! `cargo test -p cfkit-search --lib planted -- --ignored --nocapture` prints how well they shrink.

use std::collections::BinaryHeap;

use rand::RngExt;
use rand::seq::SliceRandom;

use super::*;
use cfkit_stress::Recorder;
use cfkit_stress::protocol::Cases;

type Lines = Vec<Vec<usize>>;

struct Bug {
    name: &'static str,
    generate: fn(&mut Recorder) -> Lines,
    tests_per_run: Option<usize>,
    /// Whether the wrong solution fails on these tests.
    fails: fn(&[Lines]) -> bool,
    /// The least failing input's tests, tokens, and sum of n.
    least: [usize; 3],
}

const fn bug(
    name: &'static str,
    generate: fn(&mut Recorder) -> Lines,
    fails: fn(&[Lines]) -> bool,
    least: [usize; 3],
) -> Bug {
    Bug { name, generate, tests_per_run: if least[0] > 1 { Some(20) } else { None }, fails, least }
}

const BUGS: [Bug; 14] = [
    bug("Dijkstra closes a vertex when it is queued", multigraph::<10>, closes_early, [1, 8, 2]),
    bug("The same, on a connected graph", connected_graph, closes_early, [1, 8, 2]),
    bug("The same, on a simple graph", simple_graph, closes_early, [1, 11, 3]),
    bug("Dijkstra takes the farthest vertex first", connected_graph, takes_farthest, [1, 14, 4]),
    bug("Bellman-Ford makes two rounds", multigraph::<10>, stops_after_two_rounds, [1, 11, 4]),
    bug("The same, with up to 60 vertices", multigraph::<60>, stops_after_two_rounds, [1, 11, 4]),
    bug("Union links vertices, not their roots", multigraph::<10>, links_vertices, [1, 8, 3]),
    bug("A segment tree's update does not push", range_queries::<12>, forgets_to_push, [1, 16, 2]),
    bug("The same, with up to 200 elements", range_queries::<200>, forgets_to_push, [1, 16, 2]),
    bug("A segment tree's update skips high nodes", swapped_queries, skips_high_nodes, [1, 12, 4]),
    bug("A tree's heaviest path is sought near the root", weighted_tree, stays_near_root, [1, 10, 5]),
    bug("Edges are left from the test before", multigraph::<10>, keeps_edges, [2, 11, 4]),
    bug("An element is left past the array's end", array, reads_past_the_end, [2, 6, 3]),
    bug("A Fenwick tree is cleared one short", range_queries::<12>, clears_one_short, [2, 15, 2]),
];

fn multigraph<const MOST: usize>(rng: &mut Recorder) -> Lines {
    let n = rng.random_range(2..=MOST);
    let m = rng.random_range(1..=2 * n);
    let edges = (0..m).map(|_| vec![rng.random_range(1..=n), rng.random_range(1..=n), rng.random_range(1..=20)]);
    [vec![n, m]].into_iter().chain(edges).collect()
}

fn connected_graph(rng: &mut Recorder) -> Lines {
    let n = rng.random_range(2..=10);
    let mut edges: Lines = (2..=n).map(|v| vec![rng.random_range(1..v), v, rng.random_range(1..=20)]).collect();
    for _ in 0..rng.random_range(0..=n) {
        let u = rng.random_range(1..n);
        edges.push(vec![u, rng.random_range(u + 1..=n), rng.random_range(1..=20)]);
    }
    [vec![n, edges.len()]].into_iter().chain(edges).collect()
}

fn simple_graph(rng: &mut Recorder) -> Lines {
    let n = rng.random_range(2..=9);
    let mut pairs: Vec<_> = (1..=n).flat_map(|v| (1..v).map(move |u| (u, v))).collect();
    pairs.shuffle(rng);
    pairs.truncate(rng.random_range(1..=pairs.len()));
    let edges = pairs.iter().map(|&(u, v)| vec![u, v, rng.random_range(1..=20)]);
    [vec![n, pairs.len()]].into_iter().chain(edges).collect()
}

/// `1 l r x` adds x to a range, and `2 l r 0` asks for its sum.
fn range_queries<const MOST: usize>(rng: &mut Recorder) -> Lines {
    let (n, q) = (rng.random_range(1..=MOST), rng.random_range(1..=12));
    let mut lines = vec![vec![n, q], (0..n).map(|_| rng.random_range(0..=9)).collect()];
    for _ in 0..q {
        let l = rng.random_range(1..=n);
        let r = rng.random_range(l..=n);
        lines.push(if rng.random_bool(0.5) { vec![1, l, r, rng.random_range(1..=9)] } else { vec![2, l, r, 0] });
    }
    lines
}

/// `1 i x` sets an element, and `2 l r` asks for a range's greatest.
fn swapped_queries(rng: &mut Recorder) -> Lines {
    let n = rng.random_range(1..=30);
    let elements = (0..n).map(|_| rng.random_range(1..=100)).collect();
    let q = rng.random_range(1..=15);
    let mut lines = vec![vec![n, q], elements];
    for _ in 0..q {
        let (kind, a) = (rng.random_range(1..=2), rng.random_range(1..=n));
        let b = rng.random_range(1..=if kind == 1 { 100 } else { n });
        lines.push(if kind == 1 { vec![1, a, b] } else { vec![2, a.min(b), a.max(b)] });
    }
    lines
}

/// The weights of the vertices, and then the parents of all but the first.
fn weighted_tree(rng: &mut Recorder) -> Lines {
    let n = rng.random_range(1..=25);
    let weights = (0..n).map(|_| rng.random_range(1..=9)).collect();
    vec![vec![n], weights, (2..=n).map(|v| rng.random_range(1..v)).collect()]
}

fn array(rng: &mut Recorder) -> Lines {
    let n = rng.random_range(1..=15);
    vec![vec![n], (0..n).map(|_| rng.random_range(1..=n)).collect()]
}

/// From vertex 1, after that many rounds of Bellman-Ford over the directed edges.
fn distances(n: usize, edges: &[Vec<usize>], rounds: usize) -> Vec<usize> {
    let mut distances = vec![usize::MAX; n + 1];
    distances[1] = 0;
    for edge in (0..rounds).flat_map(|_| edges) {
        distances[edge[1]] = distances[edge[1]].min(distances[edge[0]].saturating_add(edge[2]));
    }
    distances
}

/// Whether Dijkstra's algorithm is wrong with these two choices.
fn dijkstra_fails(test: &Lines, closes_when_queued: bool, priority: fn(usize) -> usize) -> bool {
    let (n, edges) = (test[0][0], &test[1..]);
    let mut found = vec![usize::MAX; n + 1];
    let mut is_closed = vec![false; n + 1];
    let mut queue = BinaryHeap::from([(0, 1)]);
    found[1] = 0;
    while let Some((_, from)) = queue.pop() {
        if std::mem::replace(&mut is_closed[from], true) {
            continue;
        }
        for edge in edges.iter().filter(|edge| edge[0] == from) {
            let (to, distance) = (edge[1], found[from] + edge[2]);
            if distance < found[to] && !(closes_when_queued && found[to] != usize::MAX) {
                found[to] = distance;
                queue.push((priority(distance), to));
            }
        }
    }
    found != distances(n, edges, n)
}

fn closes_early(tests: &[Lines]) -> bool {
    dijkstra_fails(&tests[0], true, |distance| usize::MAX - distance)
}

fn takes_farthest(tests: &[Lines]) -> bool {
    dijkstra_fails(&tests[0], false, |distance| distance)
}

fn stops_after_two_rounds(tests: &[Lines]) -> bool {
    let (n, edges) = (tests[0][0][0], &tests[0][1..]);
    distances(n, edges, 2) != distances(n, edges, n)
}

fn links_vertices(tests: &[Lines]) -> bool {
    let components = |links_roots: bool| {
        let mut parents: Vec<_> = (0..=tests[0][0][0]).collect();
        for edge in &tests[0][1..] {
            let root = |vertex| (0..parents.len()).fold(vertex, |vertex: usize, _| parents[vertex]);
            let (u, v) = (root(edge[0]), root(edge[1]));
            if u != v {
                parents[if links_roots { u } else { edge[0] }] = v;
            }
        }
        parents.iter().enumerate().filter(|&(vertex, &parent)| vertex == parent).count()
    };
    components(true) != components(false)
}

/// Each node has a sum, and an addition that its children have yet to get.
struct LazyTree(Vec<(usize, usize)>);

impl LazyTree {
    /// Adds `x` to `range` and gives its sum. Only a question, whose `x` is 0, pushes.
    fn visit(&mut self, node: usize, (low, high): (usize, usize), range: (usize, usize), x: usize) -> usize {
        if range.1 < low || high < range.0 {
            return 0;
        }
        if range.0 <= low && high <= range.1 {
            self.0[node].0 += x * (high - low + 1);
            self.0[node].1 += x;
            return self.0[node].0;
        }
        let halves = [(2 * node, (low, (low + high) / 2)), (2 * node + 1, ((low + high) / 2 + 1, high))];
        let pending = if x == 0 { std::mem::take(&mut self.0[node].1) } else { 0 };
        let mut sum = 0;
        for (child, half) in halves {
            self.visit(child, half, half, pending);
            sum += self.visit(child, half, range, x);
        }
        self.0[node].0 = self.0[2 * node].0 + self.0[2 * node + 1].0;
        sum
    }
}

fn forgets_to_push(tests: &[Lines]) -> bool {
    let n = tests[0][0][0];
    let (mut tree, mut added) = (LazyTree(vec![(0, 0); 4 * n]), vec![0; n + 1]);
    tests[0][2..].iter().any(|query| {
        let (l, r, x) = (query[1], query[2], query[3]);
        added[l..=r].iter_mut().for_each(|element| *element += x);
        tree.visit(1, (1, n), (l, r), x) != added[l..=r].iter().sum() && query[0] == 2
    })
}

/// The nodes over four elements and more keep their first greatest.
fn skips_high_nodes(tests: &[Lines]) -> bool {
    let first = &tests[0][1];
    let mut elements = first.clone();
    tests[0][2..].iter().any(|query| {
        if query[0] == 1 {
            elements[query[1] - 1] = query[2];
            return false;
        }
        let range = query[1] - 1..query[2];
        let is_stale = |at: usize| range.contains(&(at & !3)) && range.contains(&(at | 3));
        let found = range.clone().map(|at| if is_stale(at) { first[at] } else { elements[at] }).max();
        found.as_ref() != elements[range].iter().max()
    })
}

/// Only paths that turn at the root or at one of its children are tried.
fn stays_near_root(tests: &[Lines]) -> bool {
    let (weights, parents) = (&tests[0][1], &tests[0][2]);
    let mut branches = vec![vec![0, 0]; weights.len()];
    let mut turning = vec![0; weights.len()];
    for vertex in (0..weights.len()).rev() {
        branches[vertex].sort_by(|a, b| b.cmp(a));
        let (longest, second) = (branches[vertex][0], branches[vertex][1]);
        turning[vertex] = weights[vertex] + longest + second;
        if vertex > 0 {
            branches[parents[vertex - 1] - 1].push(weights[vertex] + longest);
        }
    }
    let near = (0..weights.len()).filter(|&vertex| vertex == 0 || parents[vertex - 1] == 1);
    near.map(|vertex| &turning[vertex]).max() != turning.iter().max()
}

fn keeps_edges(tests: &[Lines]) -> bool {
    let mut kept = Lines::new();
    tests.iter().any(|test| {
        let n = test[0][0];
        kept.extend_from_slice(&test[1..]);
        distances(10, &kept, 10)[n] != distances(n, &test[1..], n)[n]
    })
}

/// Counts the runs of equal elements by comparing each with the next.
fn reads_past_the_end(tests: &[Lines]) -> bool {
    let mut kept = [0; 16];
    tests.iter().any(|test| {
        let n = test[0][0];
        kept[..n].copy_from_slice(&test[1]);
        kept[n - 1] == kept[n]
    })
}

/// What was added to the last element stays for the next test.
fn clears_one_short(tests: &[Lines]) -> bool {
    let mut is_dirty = [false; 13];
    tests.iter().any(|test| {
        let n = test[0][0];
        is_dirty[..n].fill(false);
        let fails = is_dirty[n] && test[2..].iter().any(|query| query[0] == 2 && query[2] == n);
        for query in test[2..].iter().filter(|query| query[0] == 1) {
            is_dirty[query[1]..=query[2]].fill(true);
        }
        fails
    })
}

struct Outcome {
    /// As in [`Bug::least`].
    size: [usize; 3],
    solution_runs: usize,
    generator_runs: usize,
}

fn shrink_first_failure(bug: &Bug, seed: u64) -> Outcome {
    let line = |line: &Vec<usize>| line.iter().map(|number| format!("{number} ")).collect::<String>() + "\n";
    let generate = |rng: &mut Recorder| (bug.generate)(rng).iter().map(line).collect::<String>();
    let typed = Cases { generate: &generate, brute: None, tests_per_run: bug.tests_per_run };
    let tests = |case: &Case| -> Vec<Lines> {
        case.tapes.iter().map(|tape| (bug.generate)(&mut Recorder::replaying(tape.clone()))).collect()
    };
    let mut cases = (0..100_000).map(|run| typed.make(&Recipe::Fresh { seed, run }, true).unwrap());
    let first = cases.find(|case| (bug.fails)(&tests(case))).unwrap();

    let mut solution_runs = 0;
    let mut fails = |case: &Case| {
        solution_runs += 1;
        (bug.fails)(&tests(case))
    };
    let mut shrinker = Shrinker::new(&typed, first, &mut fails, &|| false);
    shrinker.shrink();
    let generator_runs = shrinker.generated.get();
    let best = shrinker.best;
    let size = [best.tests(), best.size().1, tests(&best).iter().map(|test| test[0][0]).sum()];
    Outcome { size, solution_runs, generator_runs }
}

#[test]
fn planted_bugs_shrink_to_the_least_input_on_most_seeds() {
    for bug in &BUGS {
        let sizes = [0, 1, 2].map(|seed| shrink_first_failure(bug, seed).size);
        assert!(sizes.iter().filter(|&&size| size == bug.least).count() >= 2, "{}: {sizes:?}", bug.name);
    }
}

#[test]
#[ignore = "a measurement"]
fn measure() {
    let seeds = 100..150;
    println!("| Bug | Least, of {} seeds | Median runs of the solution | Of the generator |", seeds.clone().count());
    for bug in &BUGS {
        let outcomes: Vec<_> = seeds.clone().map(|seed| shrink_first_failure(bug, seed)).collect();
        let least = outcomes.iter().filter(|outcome| outcome.size == bug.least).count();
        let median = |runs: fn(&Outcome) -> usize| {
            let mut runs: Vec<_> = outcomes.iter().map(runs).collect();
            runs.sort_unstable();
            runs[runs.len() / 2]
        };
        println!("| {} | {least} | {} | {} |", bug.name, median(|it| it.solution_runs), median(|it| it.generator_runs));
        assert!(outcomes.iter().all(|outcome| outcome.size >= bug.least), "{} has a smaller input", bug.name);
    }
}
