//! The notation: what it accepts, and what it says of a mistake.

use cfkit_spec::{Outcome, Small, Spec};

/// A spec, the column of its mistake, and a part of the message or of the help.
const MISTAKES: &[(&str, usize, &str)] = &[
    ("", 1, "a line of input is missing"),
    ("n", 2, "expected `:` and the limits of `n`"),
    ("n m:1..9", 2, "as in `n:1..2e5`"),
    ("1<=n<=100", 2, "as in `n:1..100`"),
    ("n:1..", 6, "expected a number or a name"),
    ("n:1..m", 6, "no field before this is named `m`"),
    ("n:1..2·10^5", 7, "not a letter or sign of ASCII"),
    ("n:1..9 a[2n]:1..9", 11, "`2*n`"),
    ("n:1..9 k:1..n - 1", 15, "no spaces in a bound"),
    ("n:1..1e40", 6, "too long"),
    ("n:1..2^200", 7, "128 bits"),
    ("n:1..9/0", 7, "divides by zero"),
    ("n:1..9; a[n][n]:1..9", 13, "n{row[m]:1..9}"),
    ("a[1..5]:1..9", 1, "only a word"),
    ("a[3]:1..9 x:1..a", 16, "`len(a)`"),
    ("x:1..i", 6, "the place in an array"),
    ("x:1..sqrt(4)", 6, "no function `sqrt`"),
    ("x,y:1..9 distinct", 10, "`a!=b:1..9`"),
    ("x,x:1..9", 3, "twice"),
    ("s[4]:[ab] balanced", 11, "[()]"),
    ("s[4]:[z-a]", 7, "backwards"),
    ("s[4]:[a-z", 10, "expected a letter"),
    ("s[4]:[а-я]", 7, "ASCII"),
    ("c:\"a b\"", 5, "its own quotes"),
    ("x:0.0..1.0 y:0..x", 17, "is a decimal"),
    ("3{x:1..9", 2, "not closed"),
    ("3{}", 3, "a line to repeat"),
    ("x:1..9}", 7, "closes nothing"),
    ("x:1..9 | y:1..9", 8, "outside braces"),
    ("n:1..9 n{x:1..9}", 8, "a line of its own"),
    ("3{x:1..9} distinct(y)", 20, "a field in these braces"),
    ("3{1 x:1..9 | 2 y:1..x}", 21, "named `x`"),
    ("x:1..9 if x=1", 12, "`== !="),
    ("x,y:1..9 if 1<x<y", 16, "`a<b && b<c`"),
    ("n:1..9; tests:1..9", 9, "the first line"),
    ("tests:1..9 k:1..9; x:1..9", 12, "alone on its line"),
    ("n:2..9; tree(n) directed", 17, "cannot follow a tree"),
    ("n:2..9; tree(n) from 2", 22, "must be 0 or 1"),
    ("n:2..9 from 0", 12, "follows `tree(n)`"),
    ("n:2..9 parents(n)", 8, "a line of its own"),
    ("s[3]:[a-z] prime", 12, "only integers"),
    ("p:2..1e30 prime", 11, "below 2^64"),
    ("x:1..9 each x>1", 8, "write `if`"),
    ("a[3]:1..9 each a[i]>1 b:1..9", 23, "ends its line"),
    ("x:1..9 if count(x,1)==1", 17, "`count(a,0)`"),
    ("n:2..9; graph(n)", 16, "graph(n,m)"),
    ("n:1..9; sum(n)==9", 15, "sum(n)<=2e5"),
    ("s[1..9]:[ab]; sum(s)<=9", 15, "sum(len(s))"),
    ("9{1 x:1..9 | 2 x:1..5}; sum(x)<=20", 25, "several alternatives"),
    ("tests:1..9; n:1..9; n{k:1..9}; sum(k)<=n", 40, "the whole input"),
];

#[test]
fn a_mistake_has_its_place_and_its_fix() {
    for &(text, column, part) in MISTAKES {
        let error = Spec::parse(text).expect_err(text);
        assert_eq!((error.line, error.column), (1, column), "{text}: {error:?}");
        assert!(format!("{} {}", error.message, error.help).contains(part), "{text}: {error:?}");
    }
}

#[test]
fn an_error_shows_its_line() {
    let error = Spec::parse("// größe\r\nn:1..9\r\na[m]:1..9\r\n").unwrap_err();
    assert_eq!(error.to_string(), "line 3, column 3: no field before this is named `m`\n  a[m]:1..9\n    ^");
}

#[test]
fn spacing_comments_and_line_ends_do_not_matter() {
    let input = |text| Spec::parse(text).unwrap().small(Small { tests: 5, ..Small::new(3) }).unwrap();
    let clean = input("tests:1..9;n,q:1..9;a[n]:0..n;q{1 l<=r:1..n|2 x:(-1|1..n) if x!=2};sum(n)<=20");
    let saved = "tests: 1..=9 // the count\r\n\r\n n, q : 1 .. 9\t\r\na[ n ]:0..n//values\r\nq {\r\n  \
                 1 l <= r:1..n\r\n| 2 x:( -1 | 1..n ) if x != 2 // not 2\r\n}\r\nsum( n ) <= 2e1;";
    assert_eq!(input(saved), clean);
}

#[test]
fn arithmetic_is_exact() {
    let values = [
        ("2.5e5", "250000"),
        ("2^3^2", "512"),
        ("-2^2", "-4"),
        ("10-3-2", "5"),
        ("-7/2", "-3"),
        ("-7%2", "-1"),
        ("(1 + 2)*3", "9"),
        ("min(4,2,3)+max(1, 5)+abs(-1)", "8"),
        ("'a'+'\\''", "136"),
        ("1e18*1e18+1", "1000000000000000000000000000000000001"),
    ];
    for (expr, value) in values {
        let input = Spec::parse(&format!("x:{expr}")).unwrap().small(Small::new(1)).unwrap();
        assert_eq!(String::from_utf8(input).unwrap(), format!("{value}\n"), "{expr}");
    }
}

#[test]
fn a_huge_spec_is_an_error_and_no_stack_overflow() {
    let texts = ["(", "1{", "-", "2^", "1+", "abs("].map(|part| format!("x:1..9; {}1{{x:1}}", part.repeat(100_000)));
    for text in texts.iter().chain(&["x:1 ".repeat(100_000), format!("x:({}1)", "1|".repeat(100_000))]) {
        assert!(Spec::parse(text).is_err());
    }
}

/// Real specs with a few parts changed. Those that still parse must also generate, read and shrink with no panic.
#[test]
fn no_text_makes_anything_panic() {
    const PARTS: &[&str] = &[
        "",
        "",
        "0",
        "-1",
        "2",
        "1e9",
        "1e38",
        "-1e38",
        "n",
        "i",
        "a",
        "..",
        "{",
        "}",
        "(",
        ")",
        "[",
        "]",
        "|",
        ";",
        ":",
        ",",
        " ",
        "\"",
        "'",
        "^",
        "*",
        "/",
        "%",
        "-",
        "<",
        "!=",
        " if ",
        " distinct",
        " sorted",
        "0.5",
        "é",
        "\\",
        "\r\n",
    ];
    let specs = include_str!("data/specs.tsv").lines().chain(include_str!("data/corners.tsv").lines());
    let specs: Vec<&str> = specs.filter_map(|line| Some(line.split_once('\t')?.1)).collect();
    let mut state = 1_u64;
    let mut below = |count: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) as usize % count
    };
    let mut parsed = 0;
    for seed in 0..2500 {
        let mut letters: Vec<char> = specs[below(specs.len())].chars().collect();
        for _ in 0..=below(2) {
            let start = below(letters.len());
            letters.splice(start..(start + below(3)).min(letters.len()), PARTS[below(PARTS.len())].chars());
        }
        let text = String::from_iter(letters);
        let spec = match Spec::parse(&text) {
            Ok(spec) => spec,
            Err(error) => {
                assert!(error.to_string().starts_with("line ") && !error.help.is_empty(), "{text}");
                continue;
            }
        };
        parsed += 1;
        assert!(!spec.shapes().is_empty(), "{text}");
        let Ok(mut input) = spec.small(Small { tests: 2, ..Small::new(seed) }) else { continue };
        if input.len() < 500 {
            let mut outcomes = [Outcome::Passes, Outcome::Passes, Outcome::Fails].into_iter().cycle().take(20);
            let least = spec.shrink(&input, seed, |_| outcomes.next().unwrap_or(Outcome::Stop)).expect(&text);
            assert_eq!(spec.check(&least), Ok(()), "{text}");
        }
        let start = below(input.len() + 1);
        input.splice(start..start, PARTS[below(PARTS.len())].bytes());
        if let Err(invalid) = spec.check(&input) {
            assert!(invalid.line <= input.split(|byte| *byte == b'\n').count(), "{text}");
        }
    }
    assert!(parsed > 150, "only {parsed} specs parsed");
}
