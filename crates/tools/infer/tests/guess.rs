//! What is guessed for each kind of layout. In a sample `/` stands for a line break, and in a spec `;` does.

use cfkit_infer::guess;
use cfkit_spec::{Small, Spec};

fn guess_from(samples: &[&str]) -> Option<String> {
    let samples: Vec<_> = samples.iter().map(|sample| sample.replace('/', "\n") + "\n").collect();
    guess(&samples.iter().map(String::as_bytes).collect::<Vec<_>>())
}

#[track_caller]
fn guesses(samples: &[&str], spec: &str) {
    assert_eq!(guess_from(samples).map(|text| text.trim_end().replace('\n', "; ")).as_deref(), Some(spec));
}

#[test]
fn single_numbers() {
    guesses(&["1", "7"], "n:1..30");
    guesses(&["13", "7919"], "n:3..7919");
    guesses(&["3/5 9/2 1/999999000 1000000000"], "tests:1..10; a:2..999999000 b:1..1e9");
    guesses(&["1 9", "300 4", "8 1"], "a:1..300 b:1..9");
    guesses(&["4/1 5/7 7/20 1000000000/2 3"], "tests:1..10; a:1..20 b:a..1e9");
    guesses(&["5/2/8/14/6/100"], "tests:1..10; n:2..100 if n%2==0");
    guesses(&["1 0.25", "2 1.5"], "a:1..8 b:0.25..1.50");
}

#[test]
fn arrays() {
    guesses(&["4/7 7 30 1", "1/12"], "n:1..8; a[n]:1..30");
    guesses(&["3 2/-4 0 -4", "5 5/1 20 3 3 -2", "1 1/6"], "n:1..8 k:1..n; a[n]:-4..20");
    guesses(&["5/1 0 0 1 1", "2/0 0"], "n:2..8; a[n]:0..1");
    guesses(&["2/15 3 3 90", "3/1 8 20 20 6 5"], "n:2..8; a[2*n]:1..90");
    guesses(&["1/30 1 1 8", "2/5 5 9 1 20 3 3 7"], "n:1..8; a[4*n]:1..30");
    guesses(&["5/2 11 11 40 41", "3/1 5 19"], "n:3..8; a[n]:1..41 sorted");
    guesses(&["5/-1 4 -1 5 4", "2/1 -1"], "n:2..8; a[n]:(-1|1..n)");
    guesses(&["3 2/5 5 19/20 1", "1 4/7/9 9 2 13"], "n:1..8 m:2..8; a[n]:1..19; b[m]:1..20");
}

#[test]
fn permutations() {
    guesses(&["4/2 4 1 3", "1/1"], "n:1..8; p[n]:1..n distinct");
    guesses(&["4/2 0 1 3", "2/1 0"], "n:2..8; p[n]:0..n-1 distinct");
}

#[test]
fn counting_from_one_is_no_permutation() {
    guesses(&["3/1 2 3", "2/1 2"], "n:2..8; a[n]:1..n");
}

#[test]
fn test_counts() {
    guesses(&["3/2/5 5/1/40/4/1 9 9 2"], "tests:1..10; n:1..8; a[n]:1..40");
    guesses(&["1/3/50 1 50", "1/2/7 7"], "tests:1..10; n:2..8; a[n]:1..50");
    guesses(&["3/2/10/1/0/5/01101"], "tests:1..10; n:1..8; s[n]:[01]");
    guesses(&["3/1 0/3 3/2 1/2 3/3 1/2 1/1 2"], "tests:1..10; n:1..8 m:n-1..n*(n-1)/2; graph(n,m) connected");
}

#[test]
fn a_sample_that_is_square_by_chance_is_no_matrix() {
    guesses(&["4/2 7 1 3/9 4 6 6/5 5 8 1/1 2 7 7"], "tests:1..10; a:1..9 b:2..8 c,d:1..8");
    guesses(&["3 3/1 2 8/3 2 6/1 3 9"], "n:3..8 m:n-1..n*(n-1)/2; graph(n,m) connected w:1..9");
    let three_lines_each = guess_from(&["3/2 6/1 4/3 9/7 7/2 5/1 8/4 4/6 9/2 3"]).unwrap();
    assert!(three_lines_each.starts_with("tests:") && three_lines_each.lines().count() == 4, "{three_lines_each}");
}

#[test]
fn samples_of_one_test_each_have_a_count_of_tests() {
    guesses(&["1/8 2 5", "1/9 4 4"], "tests:1..10; a:3..9 b:2..a-1 c:b..a-1");
}

#[test]
fn a_parameter_may_be_fixed_or_even() {
    guesses(&["3/2 0/5 1/4 0/2 9 4 4/3 0/7 7 1"], "tests:1..10; n:2..8 k:0; a[n]:1..9");
    guesses(&["6/6 4/5 2/9 6/3 2/8 4/7 2"], "tests:1..10; a:3..9 b:2..a-1 if b%2==0");
}

#[test]
fn chance_makes_no_word_no_list_of_values_and_no_negative_index() {
    guesses(&["2/1 2 4/7 4 250"], "tests:1..10; a:1..8 b:2..min(2*a,8) c:max(b+1,a+1)..250");
    guesses(&["300 5/1/3/250/3/1", "4 11/2/2/1/1/3/3/2/1/2/1/3"], "n:4..300 q:3..11; q{x:1..n}");
    guesses(&["5 4/1 2 -7/1 4 3/1 5 -1/2 3"], "n:3..8 q:4..n-1; q{1 x:1..n y:-7..n if i<q | 2 x:1..n}");
}

#[test]
fn words_and_alphabets() {
    guesses(&["abba", "b", "aabab"], "s[1..8]:[ab]");
    guesses(&["8/jackdaws", "3/zoo"], "n:3..8; s[n]:[a-z]");
    guesses(&["3/LRL/RRR/LLLLL/RLRLR/L/R"], "tests:1..10; s[1..8]:[LR]; t[len(s)]:[LR]");
    guesses(&["3/left/right/left", "2/right/right"], "n:2..8; n{s:(\"left\"|\"right\")}");
    guesses(&["4/5021", "1/7", "3/900"], "n:1..8; s[n]:[012579] if s[1]!='0'");
    guesses(&["]-[", "\\\\[]-"], "s[3..8]:[\\[\\\\\\]-]");
}

#[test]
fn grids() {
    guesses(&["2 3/.#./##.", "3 1/./#/."], "n:2..8 m:1..8; n{row[m]:[#.]}");
    guesses(&["2/01/00", "3/110/000/101"], "n:2..8; n{row[n]:[01]}");
    guesses(&["2 3/1 50 1/7 7 2", "1 4/9 9 3 20"], "n:1..8 m:3..8; n{a[m]:1..50}");
    guesses(&["xo.x/..../ooxx/x..o", "..../..../.x../...."], "4{s[4]:[.ox]}");
}

#[test]
fn trees_and_graphs() {
    guesses(&["4/1 2/3 1/3 4", "2/2 1"], "n:2..8; tree(n)");
    guesses(&["3/20 20 1/1 2 30/3 2 1", "2/5 5/1 2 7"], "n:2..8; a[n]:1..20; tree(n) w:1..30");
    guesses(&["4/0 1/2 1/0 3", "2/1 0"], "n:2..8; tree(n) from 0");
    guesses(&["5/1 1 3 2", "3/1 2"], "n:3..8; a[n-1]:1..i");
    guesses(&["4 4/1 2 15/3 2 1/3 4 6/4 1 6", "2 1/2 1 9"], "n:2..8 m:n-1..n*(n-1)/2; graph(n,m) connected w:1..15");
    guesses(&["5 3/1 2/5 4/3 1", "3 1/3 2"], "n:3..8 m:1..n*(n-1)/2; graph(n,m)");
    guesses(&["3 4/1 2/2 1/2 3/3 1", "2 1/1 2"], "n:2..8 m:n-1..n*n; graph(n,m) connected directed");
}

#[test]
fn queries() {
    guesses(&["4 5/9 9 30 1/1 4/2 2/1 4/3 4/1 1", "1 1/5/1 1"], "n,q:1..8; a[n]:1..30; q{l<=r:1..n}");
    guesses(
        &["3 5/20 1 20/1 2 50/2 1 3/1 3 1/2 2 2/2 1 2", "1 1/4/2 1 1"],
        "n,q:1..8; a[n]:1..20; q{1 x:1..n y:1..50 if i<q | 2 l<=r:1..n}",
    );
    guesses(&["5/add 30/pop/add 1/add 30/pop", "1/add 2"], "n:1..8; n{\"add\" x:1..30 | \"pop\"}");
    guesses(&["abca/2/1 4/3 3", "bb/3/1 2/1 2/1 1"], "s[2..8]:[abc]; q:2..8; q{l<=r:1..len(s)}");
}

#[test]
fn rows() {
    guesses(&["3/0 0/-3 4/0 20", "2/1 1/5 -2"], "n:2..8; n{x:-3..5 y:-2..20} distinct");
    guesses(&["3/3 20 1 20/1 7/4 5 5 2 9", "1/2 1 1"], "n:1..8; n{k:1..2*n a[k]:1..20}");
    guesses(&["4/1 3/5 5/8 12/14 20", "2/2 4/9 20"], "n:2..8; l<=r:1..20; (n-1){l:l+1..14 r:l..20}");
}

#[test]
fn regularities_that_chance_does_not_explain() {
    guesses(&["9 3/2 9 5", "4 1/3"], "n:4..9 m:1..n; a[m]:1..n distinct");
    guesses(&["3/0 20/7 0/4 4"], "tests:1..10; a:0..8 b:0..20 if a+b>0");
}

#[test]
fn tests_of_many_lines_whose_first_is_ambiguous() {
    guesses(&["2/2/1 6/3 8/1 2/3/4 6/1 3/7 9/3 2/1 2"], "tests:1..10; n:2..8; n{l<r:1..9} distinct; tree(n)");
    guesses(
        &["2/3 3/1 1 1/1 2/3 1 1/3 1 2/3 2 1/5 2/1 2 1 1 5/1 1 2 2/3 1 1/2 5 4"],
        "tests:1..10; n:3..8 q:2..n; a[n]:1..n; b[n-1]:1..i; q{x,y,z:1..n if x!=y}",
    );
}

#[test]
fn even_sizes() {
    guesses(&["4/abba", "6/abbaba", "2/bb"], "n:2..8 if n%2==0; s[n]:[ab]");
}

#[test]
fn two_even_sizes_and_round_numbers_are_chance() {
    guesses(&["4/abba", "6/abbaba"], "n:4..8; s[n]:[ab]");
    guesses(&["5/10/200/30/4000/50"], "tests:1..10; n:3..4000");
}

#[test]
fn ends_that_differ() {
    guesses(&["3/7 2/1 9/4 5", "2/9 8/3 20"], "n:2..8; n{x:1..9 y:2..20 if x!=y} distinct");
}

#[test]
fn fixed_elements_of_an_array() {
    guesses(&["4 25/0 7 11 25", "3 9/0 2 9"], "n:3..8 k:2..25; a[n]:0..k sorted distinct if a[1]==0");
    guesses(&["4/1 4 2 3", "5/1 3 5 2 4"], "n:4..8; p[n]:1..n distinct if p[1]==1");
}

#[test]
fn limits_by_earlier_fields() {
    guesses(&["1 2", "3 5", "7 1"], "a:1..8 b:1..min(2*a,8)");
    guesses(&["5 2/9 9 1 3 20/4 1", "4 3/7 7 2 1/3 1 2"], "n:4..8 m:2..n; a[n]:1..20; b[m]:1..n-1 distinct");
    guesses(&["2 4/9 9 1 30"], "n:2..8 m:n..min(2*n,8); a[m]:1..30");
}

#[test]
fn constant_limits() {
    guesses(&["3/170 4/185 4/160 1", "3/201 9/170 2/170 2"], "n:3..8; n{x:100..201 y:1..9}");
    guesses(&["0 0", "0 2", "1 1", "2 1"], "a,b:0..8");
}

#[test]
fn a_count_of_queries_has_a_limit_of_its_own() {
    guesses(&["5 2/9 9 1 1 30/1 2/4 5"], "n:3..8 q:2..8; a[n]:1..30; q{l<r:1..n}");
}

#[test]
fn a_few_small_values_rise_by_chance() {
    guesses(&["3/1 9/2 1/4 3", "1/2 2"], "n:1..8; n{x:1..2*n y:1..9} distinct");
}

#[test]
fn the_last_query_is_of_a_kind_that_ends_a_sample() {
    guesses(&["4/add 30/top/add 1/top", "3/add 2/add 2/top"], "n:3..8; n{\"add\" x:1..30 if i<n | \"top\"}");
}

#[test]
fn regularities_of_words() {
    guesses(&["101", "110", "11"], "s[2..8]:[01] if s[1]!='0'");
    guesses(&["hello", "wet"], "s[3..8]:[a-z]");
    guesses(&["3 0101010101/4", "7 1100110000/1"], "a:3..8 s[10]:[01]; b:1..len(s)-1");
}

#[test]
fn the_likelier_of_two_layouts() {
    guesses(&["3 4/1 1 9/2 3 1/3 1 14/1 3 2"], "n:3..8 q:4..8; q{x,y:1..n z:1..14} distinct(x,y)");
    guesses(
        &["6 4/3 5 8 13 20 21/1 3 40 0/2 6 7 7/5 6 13 1/1 2 9 9"],
        "n:3..8 q:4..8; a[n]:1..21 sorted distinct; q{l<r:1..n x:r+1..40 y:0..x}",
    );
    guesses(&["3/4/9/1/1/20/2", "2/7/7/5/1"], "n:2..8; n{x:1..20; y:1..9}");
    guesses(&["3 5 10000/1 1 8 3 3", "2 5 10000/4 4 1 1 9"], "n:2..8 m:n..8 k:n+1..1e4; a[m]:1..min(k,9)");
}

#[test]
fn two_layouts_that_are_as_likely_must_both_fit() {
    guesses(&["4 9 4/1 2/8 8/3 1/1 2"], "n:4..8 k:2..9 x:n; n{y,z:1..k}");
}

#[test]
fn words_with_a_form_are_listed() {
    guesses(&["2/e4/a8", "1/h1"], "n:1..8; n{s:(\"a8\"|\"e4\"|\"h1\")}");
    guesses(&["May/3", "June/20"], "s:(\"June\"|\"May\"); a:3..20");
}

#[test]
fn the_first_number_counts_boards() {
    guesses(&["2/x..o/..../.xx./o..o/..../xxxx/o.o./...."], "tests:1..10; 4{s[4]:[.ox]}");
    guesses(&["2/#..../.#.../..#../...#./....#/#####/...../#.#.#/...../##..#"], "tests:1..10; 5{s[5]:[#.]}");
    // With one board in each sample, no reading lets it count.
    guesses(&["2/x..o/..../.xx./o..o", "5/..../xxxx/o.o./...."], "a:2..8; 4{s[4]:[.ox]}");
}

#[test]
fn empty_lines_that_always_come_are_kept() {
    guesses(&["3//2/30 4//4/1 5 5 3//1/7"], r#"tests:1..10; ""; n:1..8; a[n]:1..30"#);
    guesses(&["3/2/30 4//4/1 5 5 3//1/7"], r#"tests:1..10; n:1..8; a[n]:1..30; """#);
    guesses(&["2//x.o/.../.xx//.../xxx/o.o"], r#"tests:1..10; ""; 3{s[3]:[.ox]}"#);
    guesses(&["3/#../.#./###///.../#.#/..#", "1/#///."], r#"n:1..8; n{row[n]:[#.]}; ""; ""; n{s[n]:[#.]}"#);
    guesses(&["3//2/30 4/4/1 5 5 3/1/7"], r#"n:3..8; ""; n{k:1..4; a[k]:1..30}"#);
    guesses(&["3//30 4 4", "1/7"], "n:1..8; a[n]:1..30");
}

#[test]
fn an_empty_array_is_no_empty_line_of_the_layout() {
    guesses(&["3/0//3/30 4 4/4/1 5 5 3"], "tests:1..10; n:0..8; a[n]:1..30");
}

#[test]
fn inputs_have_the_empty_lines_of_the_samples() {
    let spec = Spec::parse(&guess_from(&["3//2/30 4//4/1 5 5 3//1/7"]).unwrap()).unwrap();
    let input = String::from_utf8(spec.small(Small { tests: 2, ..Small::new(1) }).unwrap()).unwrap();
    let empty: Vec<_> = input.lines().map(str::is_empty).collect();
    assert_eq!(empty, [false, true, false, false, true, false, false], "{input}");
}

#[test]
fn what_a_spec_cannot_say_gets_no_guess() {
    assert_eq!(guess_from(&["some words of text", "more", "and two"]), None);
    assert_eq!(guess_from(&["07:45", "23:10"]), None);
    assert_eq!(guess_from(&["привет"]), None);
    assert_eq!(guess_from(&["3", ""]), None);
    assert_eq!(guess(&[]), None);
}

#[test]
fn samples_may_be_saved_in_any_way() {
    let clean = guess(&[b"3\n5 5 20\n", b"1\n4\n"]);
    assert!(clean.is_some());
    assert_eq!(guess(&[b"3 \r\n\r\n5  5\t20", b"1\r\n4\r\n\r\n"]), clean);
}

#[test]
fn a_guess_splits_a_sample_into_its_tests() {
    let sample = b"3\n2\n5 5\n1\n40\n3\n1 9 9\n";
    let spec = Spec::parse(&guess(&[sample]).unwrap()).unwrap();
    assert_eq!(spec.split_tests(sample).unwrap(), [&b"1\n2\n5 5\n"[..], b"1\n1\n40\n", b"1\n3\n1 9 9\n"]);
}

/// Asserts that the guess gives an input whose numbers have a property that no sample has.
#[track_caller]
fn reaches(samples: &[&str], is_wanted: impl Fn(&[i64]) -> bool) {
    let numbers = |text: &str| -> Vec<i64> { text.split([' ', '/', '\n']).filter_map(|it| it.parse().ok()).collect() };
    assert!(!samples.iter().any(|sample| is_wanted(&numbers(sample))));
    let spec = Spec::parse(&guess_from(samples).unwrap()).unwrap();
    let mut inputs = (0..300).map(|seed| String::from_utf8(spec.small(Small::new(seed)).unwrap()).unwrap());
    assert!(inputs.any(|input| is_wanted(&numbers(&input))));
}

#[test]
fn a_guess_reaches_ordinary_bugs() {
    let array = ["4/3 17 8 25", "3/40 2 11"];
    reaches(&array, |input| input[1..].iter().all(|&value| value == input[1]));
    reaches(&array, |input| input[0] > 4 && input[1..].is_sorted());
    reaches(&["3/5 1000000000 7"], |input| input[1..].iter().sum::<i64>() > i32::MAX.into());
    reaches(&["3/5 -2 7", "2/4 4"], |input| input[1..].iter().all(|&value| value < 0));
    reaches(&["6 2/1 9 9 4 4 7", "5 5/8 8 1 2 2"], |input| input[1] == input[0] - 1);
    reaches(&["3 2/9 9 1/1 2/3 3", "2 1/4 7/2 2"], |input| input.ends_with(&[1, input[0]]));
    reaches(&["4/1 2/2 3/3 4"], |input| input[0] > 4 && input[1..].chunks(2).all(|edge| edge.contains(&1)));
}
