//! Generated inputs are valid, varied and as large as asked.

use std::collections::HashSet;

use cfkit_spec::{AnySize, Refusal, Small, Spec};

fn specs(table: &str) -> impl Iterator<Item = (&str, Spec)> {
    table.lines().filter_map(|line| line.split_once('\t')).map(|(_, text)| (text, Spec::parse(text).expect(text)))
}

fn text(input: Result<Vec<u8>, Refusal>) -> String {
    String::from_utf8(input.unwrap()).unwrap()
}

fn lines(input: &str) -> Vec<Vec<i64>> {
    input.lines().map(|line| line.split_whitespace().map(|token| token.parse().unwrap()).collect()).collect()
}

fn smalls(spec: &str) -> Vec<Vec<Vec<i64>>> {
    let spec = Spec::parse(spec).unwrap();
    (0..300).map(|seed| lines(&text(spec.small(Small::new(seed))))).collect()
}

fn full_sizes(spec: &str) -> Vec<Vec<Vec<i64>>> {
    let spec = Spec::parse(spec).unwrap();
    spec.shapes().iter().map(|shape| lines(&text(spec.full_size(shape, 1)))).collect()
}

/// Only the reader can judge so many specs, and it has passed each input already. So this is a test that none is refused.
#[test]
fn every_spec_gives_small_inputs_that_depend_on_the_seed_alone() {
    for (name, spec) in specs(include_str!("data/specs.tsv")).chain(specs(include_str!("data/corners.tsv"))) {
        let mut inputs = HashSet::new();
        for seed in 0..60 {
            let request = Small {
                seed,
                size: seed as u32 % 12,
                tests: [1, 1, 30][seed as usize % 3],
                large_values: seed % 5 > 0,
            };
            let input = spec.small(request).unwrap_or_else(|refusal| panic!("{name}, seed {seed}: {refusal}"));
            assert_eq!(spec.small(request).as_ref(), Ok(&input), "{name}");
            inputs.insert(input);
        }
        assert!(inputs.len() > 2, "{name}");
    }
}

/// The benchmark tries the real limits. Here they are cut to thousands, to keep the test quick.
#[test]
fn every_shape_is_valid_before_it_is_read_back() {
    let real = include_str!("data/specs.tsv").replace("e5", "e3").replace("e4", "e2").replace("1e6", "1e4");
    for (name, spec) in specs(&real.replace("1..1000;", "1..100;")).chain(specs(include_str!("data/corners.tsv"))) {
        for shape in spec.shapes() {
            let input = spec.full_size_unchecked(&shape, 1);
            let input = input.unwrap_or_else(|refusal| panic!("{name}, {}: {refusal}", shape.name()));
            assert_eq!(spec.check(&input), Ok(()), "{name}, {}", shape.name());
        }
    }
}

#[test]
fn every_spec_gives_inputs_of_any_size_and_can_vary_them() {
    for (name, spec) in specs(include_str!("data/specs.tsv")).chain(specs(include_str!("data/corners.tsv"))) {
        let inputs = (0..30).filter_map(|seed| spec.any_size(AnySize { seed, size: 30, constants: &[20] }).ok());
        let inputs: Vec<_> = inputs.collect();
        assert!(inputs.len() >= 24, "{name}: {}", inputs.len());
        let varied = inputs
            .iter()
            .zip(0..)
            .take(12)
            .flat_map(|(it, seed)| [spec.changed(it, seed), spec.with_near_copy(it, seed)]);
        let all: HashSet<_> = varied.flatten().chain(inputs.iter().cloned()).collect();
        assert!(all.len() > 2, "{name}");
    }
}

/// Checked here with no help from the crate's own reader.
#[test]
fn a_connected_graph_is_simple_and_connected() {
    let spec = "n:1..40 m:0..200; graph(n,m) connected w:1..5";
    for input in of_every_size(spec) {
        let (&[n, m], edges) = (&input[0][..], &input[1..]) else { panic!("{input:?}") };
        let pairs: HashSet<_> = edges.iter().map(|edge| (edge[0].min(edge[1]), edge[0].max(edge[1]))).collect();
        assert!(pairs.len() as i64 == m && edges.len() == pairs.len(), "{input:?}");
        assert!(pairs.iter().all(|&(u, v)| 1 <= u && u < v && v <= n), "{input:?}");
        let mut reached = HashSet::from([1]);
        for &(u, v) in (0..n).flat_map(|_| &pairs) {
            if reached.contains(&u) || reached.contains(&v) {
                reached.extend([u, v]);
            }
        }
        assert_eq!(reached.len() as i64, n, "{input:?}");
    }
}

fn of_every_size(spec: &str) -> impl Iterator<Item = Vec<Vec<i64>>> {
    smalls(spec).into_iter().chain(full_sizes(spec)).chain(any_sizes(spec, 100, 60))
}

fn any_sizes(spec: &str, size: u32, count: u64) -> Vec<Vec<Vec<i64>>> {
    let spec = Spec::parse(spec).unwrap();
    (0..count).map(|seed| lines(&text(spec.any_size(AnySize { seed, size, constants: &[777] })))).collect()
}

#[test]
fn lines_of_numbers_keep_their_limits_relations_and_condition() {
    let spec = "n:3..60 q:1..200; q{1 l<r:1..n x:i..i+r | 2 u!=v:1..2*n if (u+v)%3==0}";
    for input in of_every_size(spec) {
        let (&[n, q], queries) = (&input[0][..], &input[1..]) else { panic!("{input:?}") };
        assert_eq!(queries.len() as i64, q);
        for (query, i) in queries.iter().zip(1..) {
            let is_valid = match query[..] {
                [1, l, r, x] => 1 <= l && l < r && r <= n && i <= x && x <= i + r,
                [2, u, v] => u != v && u.min(v) >= 1 && u.max(v) <= 2 * n && (u + v) % 3 == 0,
                _ => false,
            };
            assert!(is_valid, "{query:?} in {input:?}");
        }
    }
}

#[test]
fn each_field_gets_a_size_of_its_own() {
    let inputs = any_sizes("n:1..1e18 d:1..1000 k:1..2000; a[k]:0..1e9", 2000, 1000);
    let count =
        |test: &dyn Fn(i64, i64, &[i64]) -> bool| inputs.iter().filter(|it| test(it[0][0], it[0][1], &it[1])).count();
    assert!(count(&|n, d, _| (20..100_000).contains(&n) && d > 200) >= 20);
    assert!(count(&|n, _, a| n > 1 << 50 && a.len() < 10) >= 20);
    assert!(count(&|_, d, _| [289, 361, 529, 841, 961].contains(&d)) >= 3);
    assert!([776, 777, 778].iter().all(|near| count(&|_, d, _| d == *near) >= 5));
    assert!(count(&|_, _, a| a.len() == 777) >= 5);
    // From one value to all different, by way of every power of four.
    for kinds in [1..2, 2..8, 8..32, 32..128, 128..2001] {
        assert!(
            count(&|_, _, a| a.len() > 300 && kinds.contains(&a.iter().collect::<HashSet<_>>().len())) >= 5,
            "{kinds:?}"
        );
    }
}

#[test]
fn graphs_have_every_density() {
    let sizes =
        any_sizes("n:1..1e5 m:0..2e5; graph(n,m)", 300, 600).into_iter().map(|input| (input[0][0], input[0][1]));
    let fifths: HashSet<_> = sizes.filter(|(n, _)| *n >= 8).map(|(n, m)| m * 10 / (n * (n - 1))).collect();
    assert_eq!(fifths, HashSet::from([0, 1, 2, 3, 4, 5]));
}

#[test]
fn full_size_shapes_have_special_numbers_and_one_small_field() {
    assert_eq!(shape("n:1..1e12", "values with many divisors"), "963761198400\n");
    assert_eq!(shape("tests:1..2; n:1..1000", "values with many divisors"), "2\n840\n840\n");
    assert!(shape("n:1..500 m:1..n q:1..900; x[m]:1..n; q{p:1..n}", "the least m").starts_with("500 1 900\n"));
    let least_k = lines(&shape("tests:1..9; n:1..99 k:1..1e9; a[n]:1..9; sum(n)<=99", "one huge test, the least k"));
    assert_eq!(least_k[1], [99, 1]);
}

#[test]
fn a_list_of_earlier_places_gets_the_shapes_of_trees() {
    assert_eq!(shape("n:2..8; p[n-1]:1..i", "two long branches"), "8\n1 1 2 3 4 5 6\n");
    assert_eq!(shape("n:2..5; (n-1){p:0..i-1}", "a binary tree"), "5\n0\n0\n1\n1\n");
    assert_eq!(shape("n:2..6; parents(n)", "two long branches"), "6\n1 1 2 3 4\n");
}

#[test]
fn the_core_shapes_are_the_first_twenty() {
    let shapes = Spec::parse("n,q:1..2e5; a[n]:1..1e9; tree(n); q{1 l<=r:1..n | 2 v:1..n}").unwrap().shapes();
    let core: Vec<_> = shapes.iter().filter(|shape| shape.is_core()).map(|shape| shape.name()).collect();
    assert!(shapes.len() > 30 && core.len() == 20, "{core:?}");
    assert_eq!(core[..2], ["random values", "a path from vertex 1"]);
    for name in ["equal values, the largest", "the widest ranges", "a star around vertex 1", "increasing values"] {
        assert!(core.contains(&name), "{core:?}");
    }
}

#[test]
fn a_narrowed_field_keeps_to_both_ranges() {
    let narrowed = |text: &str, name, range| Spec::parse(text).unwrap().narrowed(name, range);
    let seen = |spec: Spec| (0..200).map(|seed| text(spec.small(Small::new(seed)))).collect::<HashSet<_>>();
    let cases: [(&str, &str, &str, &[&str]); 8] = [
        ("n:1..9", "n", "7..20", &["7", "8", "9"]),
        ("n:1..3 k:1..n", "k", "2", &["2 2", "3 2"]),
        ("n,k:1..2", "k", " n ", &["1 1", "2 2"]),
        ("a[2]:(-1|1..9)", "a", "(-5..0|99)", &["-1 -1"]),
        ("s[2]:[a-z]", "s", "[Az]", &["zz"]),
        ("s[1..99]:[a]", "s", "2..3", &["aa", "aaa"]),
        ("x:0.00..9.00", "x", "2", &["2.00"]),
        ("tests:1..9; c:(\"on\"|\"off\")", "c", "\"off\"", &["1\noff"]),
    ];
    for (spec, name, range, inputs) in cases {
        let inputs = inputs.iter().map(|input| format!("{input}\n")).collect();
        assert_eq!(seen(narrowed(spec, name, range).unwrap()), inputs, "{spec}");
    }
    let twice = narrowed("tests:1..9; n:1..9", "tests", "2").unwrap().narrowed("n", "5").unwrap();
    assert_eq!(seen(twice), HashSet::from(["2\n5\n5\n".to_owned()]));

    let errors = [
        ("u", "1", "the spec has no field `u`"),
        ("n", "10..12", "the spec allows nothing in `10..12`"),
        ("n", "[ab]", "`[ab]` is another kind of value"),
        ("n", "1.5", "`1.5` is another kind of value"),
        ("n", "1; m:5", "expected the end of the range, found `;`"),
    ];
    for (name, range, message) in errors {
        assert_eq!(narrowed("n:1..9; tree(n)", name, range).unwrap_err().message, message);
    }
}

#[test]
fn primes_have_no_divisor() {
    let is_prime = |p: i64| p > 1 && (2..=p.isqrt()).all(|divisor| p % divisor != 0);
    for input in of_every_size("n:1..168 p:0..1e9 prime; a[n]:1..1000 prime distinct") {
        assert!(is_prime(input[0][1]) && input[1].iter().all(|p| is_prime(*p)), "{input:?}");
        assert_eq!(input[1].iter().collect::<HashSet<_>>().len() as i64, input[0][0]);
    }
    assert_eq!(full_sizes("n:1..168 p:0..1e9 prime; a[n]:1..1000 prime distinct")[0][0], [168, 999_999_937]);
}

#[test]
fn parents_lead_to_the_root_in_many_shapes() {
    let mut heights = HashSet::new();
    let mut has_later_parent = false;
    for input in of_every_size("n:1..50; parents(n) from 0") {
        let (n, parents) = (input[0][0] as usize, &input[1]);
        let ancestors = |from| std::iter::successors(Some(from), |&v| (v > 0).then(|| parents[v - 1] as usize));
        let height = (0..n).map(|vertex| ancestors(vertex).take(99).count()).max().unwrap();
        assert!(height <= n && parents.len() == n - 1, "{input:?}");
        heights.insert((n, height));
        has_later_parent |= parents.iter().zip(1..).any(|(parent, child)| *parent > child);
    }
    assert!(has_later_parent && heights.contains(&(50, 2)) && heights.contains(&(50, 50)), "{heights:?}");
}

#[test]
fn counts_and_conditions_on_elements_hold() {
    for input in of_every_size("n:1..500 k:0..n; a[n]:0..3 if count(a,2)==k; p[n]:1..n distinct each p[i]!=i") {
        assert_eq!(input[1].iter().filter(|value| **value == 2).count() as i64, input[0][1], "{input:?}");
        assert!(input[2].iter().zip(1..).all(|(value, place)| *value != place), "{input:?}");
    }
    let inputs = smalls("a[9]:0..1 if count(a,1)==1");
    assert!((0..9).all(|place| inputs.iter().filter(|input| input[0][place] == 1).count() > 10));
}

#[test]
fn small_inputs_have_ties_limits_and_zero() {
    let arrays: Vec<Vec<i64>> = smalls("n:1..2e5; a[n]:-1e9..1e9").into_iter().map(|lines| lines[1].clone()).collect();
    let share = |test: fn(&Vec<i64>) -> bool| arrays.iter().filter(|array| test(array)).count() * 100 / arrays.len();
    assert_eq!(share(|a| a.len() <= 7), 100);
    assert!(share(|a| a.len() == 1) >= 3);
    assert!(share(|a| a.windows(2).any(|pair| pair[0] == pair[1])) >= 25);
    assert!(share(|a| a.contains(&1_000_000_000)) >= 10);
    assert!(share(|a| a.contains(&-1_000_000_000)) >= 5);
    assert!(share(|a| a.contains(&0)) >= 15);
}

#[test]
fn large_values_can_be_left_out() {
    let spec = Spec::parse("tests:1..1e4; n:1..1e9 k:1..n; a[3]:0..1e18").unwrap();
    for seed in 0..100 {
        let input = lines(&text(spec.small(Small { seed, size: 6, tests: 20, large_values: false })));
        assert_eq!(input[0], [20]);
        assert!(input.iter().flatten().all(|value| *value <= 200), "{input:?}");
    }
}

#[test]
fn both_sides_of_a_rare_condition_are_reached() {
    let ranges: Vec<_> = smalls("l<r:0..1e6 if l==0||r==1e6").into_iter().map(|lines| lines[0].clone()).collect();
    assert!(ranges.iter().filter(|range| range[0] > 0).count() > 30);
    assert!(ranges.iter().filter(|range| range[1] < 1_000_000).count() > 30);
}

#[test]
fn full_size_inputs_reach_the_limits_in_many_shapes() {
    let inputs = full_sizes("tests:1..100; n:1..2000; a[n]:1..1e9; sum(n)<=2000");
    assert!(inputs.iter().all(|input| input[1..].iter().step_by(2).map(|n| n[0]).sum::<i64>() == 2000));
    assert_eq!(inputs[0][..2], [[1], [2000]]);
    assert!(inputs.iter().any(|input| input[0] == [100] && input[1] == [20]));
    assert!(inputs.iter().any(|input| input[0] == [100] && input[1] == [1901]));
    assert!(inputs.iter().any(|input| input[2] == [1_000_000_000; 2000]));
    assert!(inputs.iter().any(|input| input[2].len() == 2000 && input[2].is_sorted_by(|a, b| a > b)));

    let degrees =
        |tree: &Vec<Vec<i64>>| (1..=50).map(|v| tree[1..].iter().filter(|edge| edge.contains(&v)).count()).max();
    let degrees: Vec<_> = full_sizes("n:1..50; tree(n)").iter().filter_map(degrees).collect();
    assert!(degrees.contains(&2) && degrees.contains(&49), "{degrees:?}");

    let sides: Vec<_> =
        full_sizes("n,m:1..400 if n*m<=400; n{a[m]:0..9}").into_iter().map(|it| it[0].clone()).collect();
    let sums = full_sizes("n,m:1..400 if n+m<=400; a[n]:0..9; b[m]:0..9");
    assert!(sums.iter().any(|input| input[0] == [200, 200]));
    assert!([[400, 1], [20, 20], [1, 400]].iter().all(|side| sides.contains(&side.to_vec())), "{sides:?}");
}

fn shape(spec: &str, name: &str) -> String {
    let spec = Spec::parse(spec).unwrap();
    text(spec.full_size(spec.shapes().iter().find(|shape| shape.name() == name).expect(name), 1))
}

#[test]
fn a_limit_on_a_sum_is_reached_in_each_shape_of_values() {
    let array = |name| lines(&shape("n:1..1000; a[n]:1..1e9 if sum(a)<=1e6", name)).remove(1);
    let [random, rising, in_turn] = ["random values", "increasing values", "the two extreme values in turn"].map(array);
    for a in [&random, &rising, &in_turn] {
        assert_eq!((a.len(), a.iter().sum()), (1000, 1_000_000));
        assert!(a.iter().all(|value| *value < 2200), "{a:?}");
    }
    assert!(random.iter().collect::<HashSet<_>>().len() > 700);
    assert!(rising.is_sorted_by(|a, b| a < b));
    assert_eq!(in_turn[..4], [1, 1999, 1, 1999]);
    assert_eq!(array("equal values, the largest"), [1000; 1000]);
    assert_eq!(array("a whole sum in the first values")[..2], [999_001, 1]);
    assert_eq!(array("the least n, equal values"), [1_000_000]);
}

#[test]
fn a_sum_is_at_its_limit_however_it_is_stated() {
    let cases = [
        ("n:1..1000 s:n..1e6; a[n]:1..1e9 if sum(a)==s", 1000, 1_000_000),
        ("n:1..1000; a[n]:1..1e9; sum(a)<=1e6", 1000, 1_000_000),
        ("n:1..1000; a[n]:0..1000 if sum(a)>=900*n", 1000, 900_000),
        ("n:1..1000; a[n]:1..i if sum(a)<=1e4", 1000, 10_000),
        ("n:1..1000; a[n]:(0|2..1e9) sorted if sum(a)==1e6", 1000, 1_000_000),
        ("n:1..1000; a[n]:1..1e9 distinct if sum(a)<=5060", 100, 5060),
        ("n:1..1000; a[n]:-1e18..1e18 if sum(a)==7", 1000, 7),
    ];
    for (spec, length, sum) in cases {
        let a: Vec<i128> = lines(&shape(spec, "random values"))[1].iter().map(|value| i128::from(*value)).collect();
        assert_eq!((a.len(), a.iter().sum()), (length, sum), "{spec}");
        assert!(a.iter().collect::<HashSet<_>>().len() > 15, "{spec}: {a:?}");
    }
}

#[test]
fn distinct_lines_fill_what_room_there_is() {
    for input in full_sizes("n:1..1e4; n{x,y:1..70} distinct") {
        assert_eq!(input[1..].iter().collect::<HashSet<_>>().len(), 4900);
    }
    for input in full_sizes("n:1..3000; n{x:1..1e4 if x%2==0} distinct(x)") {
        assert_eq!(input[1..].iter().collect::<HashSet<_>>().len(), 3000);
    }
    let spec = Spec::parse("n:1..500; n{s[10]:[01]} distinct").unwrap();
    for shape in spec.shapes() {
        assert_eq!(text(spec.full_size(&shape, 1)).lines().skip(1).collect::<HashSet<_>>().len(), 500);
    }
    // Words of three letters fit 10,000 times into the budget, and there are 17,576 of them.
    let words = shape("n:1..2e4; n{s[1..3e4]:[a-z]} distinct; sum(len(s))<=3e4", "random values");
    assert!(words.lines().skip(1).collect::<HashSet<_>>().len() >= 10_000);
}

#[test]
fn a_spec_that_nothing_satisfies_is_refused() {
    let refusals = [
        ("n:5..1", "line 1: found no input with a value for `n` in 5..1"),
        ("n:5..9\na[n]:1..4 distinct", "line 2: found no input with that many distinct values for `a` in 1..4"),
        ("n:1..3 m:4..9\ngraph(n,m)", "line 2: found no input with such a graph of that many vertices and edges"),
        ("x,y:1..1e18 if x*x==2*y*y", "line 1: found no input with `if x*x==2*y*y`"),
        ("tests:3..9\nn:2..9\nsum(n)<=5", "line 3: found no input with `sum(n)<=5`"),
        ("4{x<y:1..3} distinct", "line 1: found no input with that many distinct lines"),
        ("n:1..1e5; n{n{n{x:1..9 if x*x==2}}}", "line 1: found no input with `if x*x==2`"),
    ];
    for (text, message) in refusals {
        let spec = Spec::parse(text).unwrap();
        assert_eq!(spec.small(Small::new(1)).unwrap_err().to_string(), message);
        assert_eq!(spec.full_size(&spec.shapes()[0], 1).unwrap_err().to_string(), message);
    }
}

#[test]
fn one_long_line_does_not_make_an_input_huge() {
    // The first word cannot keep to its even share, and so takes nearly the whole budget.
    let input = shape("1000{s[1..2e6]:[a] if i>1||len(s)>1e4}; sum(len(s))<=2e6", "random values");
    assert_eq!(input.len(), 2_001_000);
}

#[test]
fn a_huge_input_is_refused() {
    for text in ["a[1e9]:0..1", "s[1e30]:[a]", "1e18{\"\"}", "tree(1e8)", "1e5{1e5{x:1..9}}"] {
        assert_eq!(Spec::parse(text).unwrap().small(Small::new(1)), Err(Refusal::TooLarge { line: 1 }), "{text}");
    }
    for text in ["tests:1..1e4; n:1..2e5; a[n]:1..1e9", "n:1..1e8; a[n]:1..1e9", "n:1..1e5; n{s[n]:[.#]}"] {
        let spec = Spec::parse(text).unwrap();
        assert!(spec.small(Small::new(1)).is_ok());
        assert_eq!(spec.full_size(&spec.shapes()[0], 1), Err(Refusal::TooLarge { line: 1 }), "{text}");
    }
}
