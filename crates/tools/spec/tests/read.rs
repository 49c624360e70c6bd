//! Which inputs a spec accepts, and what it says of the others.

use cfkit_spec::Spec;

/// A spec, an input that it accepts, one that it does not, and why. `/` stands for a line break in an input.
const CASES: &[[&str; 4]] = &[
    ["n:1..2e5", "200000", "200001", "line 1: `n` is 200001, but must be in 1..2e5"],
    ["n:1..9; a[n]:1..n", "2/2 1", "2/1 3", "line 2: `a[2]` is 3, but must be in 1..n, which is 1..2 here"],
    ["x:0..9", "0", "01", "line 1: `x` is 01, but must be an integer in 0..9"],
    ["x:0..9", " 1\r/\r/", "+1", "line 1: `x` is +1, but must be an integer in 0..9"],
    ["x:0..1e30", "18446744073709551617", "1x", "line 1: `x` is 1x, but must be an integer in 0..1e30"],
    [
        "x:0..1e19",
        "9999999999999999999",
        "18446744073709551617",
        "line 1: `x` is 18446744073709551617, but must be in 0..1e19",
    ],
    ["x:-9..9", "-9", "-0", "line 1: `x` is -0, but must be an integer in -9..9"],
    ["n:0..9; a[n]:1..9", "0", "3/1 2/", "line 2: the input ends before `a[3]`"],
    ["x,y:1..9", "1/2", "1 2//3", "line 3: the spec has ended, but the input goes on with `3`"],
    ["l<=r:1..9", "2 2", "3 2", "line 1: `l` is 3 and `r` is 2, which breaks `l<=r`"],
    ["a!=b!=c:1..9", "1 2 1", "1 2 2", "line 1: `b` is 2 and `c` is 2, which breaks `b!=c`"],
    ["a[3]:1..9 sorted", "1 1 2", "1 3 2", "line 1: `a[2]` is 3 and `a[3]` is 2, but `a` must be sorted"],
    ["a[3]:1..9 distinct", "3 1 2", "1 3 1", "line 1: `a[1]` is 1 and `a[3]` is 1, but `a` must be distinct"],
    ["p[3]:1..i", "1 2 3", "1 3 1", "line 1: `p[2]` is 3, but must be in 1..i, which is 1..2 here"],
    ["s[1..3]:[a-c.-]", "a-.", "abd", "line 1: letter 3 of `s` is `d`, but must be in [a-c.-]"],
    ["s[2]:[\\]\\\\]", "]\\", "]]]", "line 1: the length of `s` is 3, but must be 2"],
    ["n:0..1; s[n]:[a]; c:[LR]", "0//L", "0/LR", "line 2: the length of `c` is 2, but must be 1"],
    ["s[4]:[()] balanced", "(())", "())(", "line 1: the brackets of `s` must be balanced"],
    ["a[2]:(-1|1..9)", "-1 9", "1 0", "line 1: `a[2]` is 0, but must be in (-1|1..9)"],
    ["c:(\"red\"|\"green\")", "green", "Red", "line 1: `c` is Red, but must be in (\"red\"|\"green\")"],
    [
        "x,y,z:0.00..1.00",
        "1 0.5 0.05",
        "0.125",
        "line 1: `x` is 0.125, but must be a decimal with at most 2 places in 0.00..1.00",
    ],
    ["2 \"add\"; \"\"", "2 add", "2 sub", "line 1: expected `\"add\"`, found `sub`"],
    ["2{1 x:1..5 | 2}", "2/1 5", "2/1 6", "line 2: `x` is 6, but must be in 1..5"],
    ["2{1 x:1..5 | 2}", "2/2", "2/3", "line 2: found `3`, which starts no alternative on line 1 of the spec"],
    ["n:5; 1{n:1..3 0 | x:1..n 1}", "5/2 1", "5/6 1", "line 2: `n` is 6, but must be in 1..3"],
    ["3{x,y:1..9} distinct", "1 2/2 1/1 1", "1 2/2 1/1 2", "line 3: it repeats line 1, but must be `distinct`"],
    [
        "2{x,y:1..9} distinct(x) distinct(y)",
        "1 2/2 1",
        "1 2/3 2",
        "line 2: it repeats line 1, but must be `distinct(y)`",
    ],
    ["2{x:0.00..1.00} distinct", "0.5/0.05", "0.5/0.50", "line 2: it repeats line 1, but must be `distinct`"],
    [
        "2{\"add\" x:1..9 | \"del\" x:1..9} distinct",
        "add 1/del 1",
        "del 1/del 1",
        "line 2: it repeats line 1, but must be `distinct`",
    ],
    [
        "2{1 c:(\"a\"|\"b\") | 2 c:(\"c\"|\"b\"|\"d\")} distinct(c)",
        "1 a/2 c",
        "1 b/2 b",
        "line 2: it repeats line 1, but must be `distinct(c)`",
    ],
    [
        "x:1..9; 4{1 x:x..9 | 2 y:1..9} distinct(x)",
        "1/2 3/1 3/2 3/1 4",
        "1/2 3/1 3/2 3/1 3",
        "line 5: it repeats line 3, but must be `distinct(x)`",
    ],
    [
        "3{s[1..2]:[ab] t[1..2]:[ab]} distinct",
        "a ab/aa b/a b",
        "a b/b a/b a",
        "line 3: it repeats line 2, but must be `distinct`",
    ],
    ["2{2{x:1..9} distinct} distinct", "1/2/2/1", "1/2/1/2", "line 4: it repeats line 2, but must be `distinct`"],
    [
        "a[3]:0..1e30 distinct",
        "1 257 4294967297",
        "7 99999999999999999999 7",
        "line 1: `a[1]` is 7 and `a[3]` is 7, but `a` must be distinct",
    ],
    [
        "2{c:[+] x:1..5 | c:[?]}",
        "?/+ 5",
        "?/??",
        "line 2: found `??`, which starts no alternative on line 1 of the spec",
    ],
    ["n:-1..9; graph(n,0)", "0", "-1", "line 1: the count of vertices on line 1 of the spec is -1"],
    [
        "2{a[2]:1..9 x:1..9} distinct(a)",
        "1 2 3/2 1 3",
        "1 2 3/1 2 4",
        "line 2: it repeats line 1, but must be `distinct(a)`",
    ],
    ["tree(3) w:1..9", "1 2 9/3 2 9", "1 2 9/2 1 9", "line 2: the edge 2 1 closes a cycle"],
    ["graph(3,2)", "1 2/1 3", "1 2/3 3", "line 2: the edge 3 3 is a loop"],
    ["graph(3,2) directed", "1 2/2 1", "1 2/1 2", "line 2: the edge 1 2 is there twice"],
    ["graph(4,3) connected", "1 2/3 2/4 3", "1 2/2 3/3 1", "line 3: the graph has 2 parts, but must be connected"],
    ["graph(3,3) directed acyclic", "1 2/2 3/1 3", "1 2/2 3/3 1", "line 3: the graph has a cycle, but must be acyclic"],
    ["2{a[2]:1..9 if a[1]==i}", "1 5/2 5", "1 5/1 5", "line 2: the condition `if a[1]==i` does not hold"],
    ["s[2]:[a-z] if min(s)=='a'", "za", "zb", "line 1: the condition `if min(s)=='a'` does not hold"],
    ["x:0..9 y:0..9/x", "3 3", "0 0", "line 1: the limit `0..9/x` of `y` divides by zero"],
    ["x:1..9; 2{x:x..9}", "1/5/5", "1/5/4", "line 3: `x` is 4, but must be in x..9, which is 5..9 here"],
    [
        "tests:1..9; n,m:1..9; sum(n*m)<=9",
        "2/2 2/5 1",
        "3/2 2/3 2/1 1",
        "line 3: this line goes over `sum(n*m)<=9`; the whole input has 11",
    ],
    ["2{x:-9..9}; sum(x)<=0", "5/-5", "5/-4", "line 1: this line goes over `sum(x)<=0`; the whole input has 1"],
    ["p:1..1e18 prime", "999999999999999989", "3215031751", "line 1: `p` is 3215031751, but must be a prime"],
    ["a[2]:-9..9 prime sorted", "2 7", "1 2", "line 1: `a[1]` is 1, but must be a prime"],
    ["parents(4)", "4 1 3", "4 1 2", "line 1: the parent of 4 is 2, which closes a cycle"],
    ["parents(3) from 0", "2 0", "0 2", "line 1: the parent of 2 is 2, which closes a cycle"],
    ["n:1..9; parents(n)", "1", "2/3", "line 2: `parents[1]` is 3, but must be in 1..n, which is 1..2 here"],
    ["n:3; tree(n) from 0", "3/0 1/2 0", "3/1 2/3 1", "line 3: `u` is 3, but must be in 0..n-1, which is 0..2 here"],
    ["graph(3,2) from 0 connected", "0 1/2 1", "0 1/1 0", "line 2: the edge 1 0 is there twice"],
    ["s[3]:[.#] if count(s,'#')==2", "#.#", "###", "line 1: the condition `if count(s,'#')==2` does not hold"],
    ["a[3]:0..9; count(a,a[1]){0}", "7 1 7/0/0", "7 7 7/0/0", "line 3: the input ends before `0`"],
    [
        "a[3]:1..3 each a[i]!=i",
        "2 3 1",
        "3 2 1",
        "line 1: `a[2]` is 2, and there the condition `each a[i]!=i` does not hold",
    ],
    [
        "s[3]:[a-c] each s[i]!=s[i-1] && s[i]!='c'",
        "aba",
        "cab",
        "line 1: `s[1]` is c, and there the condition `each s[i]!=s[i-1] && s[i]!='c'` does not hold",
    ],
    ["n:0..1e18; n{\"\"}", "3", "1000000000000", "line 1: line 1 of the spec asks for millions of empty lines"],
];

#[test]
fn an_invalid_input_names_its_line_its_field_and_the_limit() {
    for [text, valid, invalid, message] in CASES {
        let spec = Spec::parse(text).unwrap();
        let check = |input: &str| spec.check(input.replace('/', "\n").as_bytes()).map_err(|error| error.to_string());
        assert_eq!(check(valid), Ok(()), "{text}");
        assert_eq!(check(invalid), Err(message.to_string()), "{text}");
    }
}

#[test]
fn a_field_may_be_named_like_a_word_of_the_notation() {
    let cases = [
        ("n:1..9 prime:1..9 each : 1..9", "4 6 8"),
        ("a[2]:1..9 prime[2]:1..9 each,from:1..9", "4 4 6 6 1 1"),
        ("a[2]:1..9 each != prime:1..9 if each<prime", "4 4 1 6"),
        ("tree(2) from <= to:5..9", "1 2 5 6"),
        ("parents,count:1..9; parents{x:1..count}; count{0}", "2 1 1 1 0"),
        ("prime,each:1..9; prime{a[each]:1..prime}", "1 2 1 1"),
    ];
    for (text, input) in cases {
        assert_eq!(Spec::parse(text).expect(text).check(input.as_bytes()), Ok(()), "{text}");
    }
}

#[test]
fn a_count_far_beyond_the_input_costs_nothing() {
    for text in ["n:1..1e18; a[n]:1..9", "n:1..1e18; tree(n)", "n:1..1e18; n{x:1..9} distinct"] {
        let invalid = Spec::parse(text).unwrap().check(b"1000000000000000000\n1 2\n").unwrap_err();
        assert!(invalid.message.starts_with("the input ends before"), "{invalid}");
    }
}

#[test]
fn many_tests_split_into_inputs_of_one() {
    let spec = Spec::parse("tests:1..9; n:0..9; a[n]:1..9").unwrap();
    let tests = spec.split_tests(b"3\n\n2\n4 5\n\n0\n\n1\n7").unwrap();
    assert_eq!(tests, [&b"1\n2\n4 5\n"[..], b"1\n0\n", b"1\n1\n7\n"]);
}

#[test]
fn a_spec_must_break_its_lines_where_the_sample_does() {
    let cases = [
        ("tests:1..9; \"\"; n:0..9; a[n]:0.0..9.0", "2\r\n\r\n0\n\n\n2\n1  2.5 \n\n\n", None),
        ("tests:1..9; n:1..9", "2\n\n1\n\n2\n", Some("line 2: this line is empty, but the spec has no `\"\"` for it")),
        ("n:1..9; \"\"; m:1..9", "1\n2\n", Some("line 2: the spec puts an empty line here")),
        ("n,m:1..9", "1\n2\n", Some("line 1: this line has 1 word, but the spec puts 2 on it")),
        ("n:1..9; n{x:1..9}", "2\n1 2\n", Some("line 2: this line has 2 words, but the spec puts 1 on it")),
        ("n,m:1..9", "1\n99\n", None),
    ];
    for (spec, sample, message) in cases {
        let invalid = Spec::parse(spec).unwrap().check_layout(sample.as_bytes()).err();
        assert_eq!(invalid.map(|invalid| invalid.to_string()).as_deref(), message, "{spec}");
    }
}

#[test]
fn an_extent_is_the_longest_word_or_the_largest_number() {
    let spec = Spec::parse("tests:1..9; n:1..9; a[n]:(-99..99|\"no\"); s[1..9]:[a-z]; tree(n)").unwrap();
    let extents = spec.extents(b"2\n2\n7 -40\nab\n1 2\n1\nno\nzzz\n");
    assert_eq!(extents.unwrap(), [("tests", 2), ("n", 2), ("a", 40), ("s", 3)]);
}
