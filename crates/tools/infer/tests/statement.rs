//! Reading pages. The statements here are made up.

use cfkit_infer::{Judging, PageError, Statement, read_page};

const HEADER: &str = r#"<div class="header"><div class="title">B2. Two &amp; Three</div>
    <div class="time-limit"><div class="property-title">time limit per test</div>1.5 seconds</div>
    <div class="memory-limit"><div class="property-title">memory limit per test</div>512 megabytes</div>
    <div class="input-file"><div class="property-title">input</div>b.in</div>
    <div class="output-file"><div class="property-title">output</div>standard output</div></div>"#;

/// In `input` and `output`, `$` stands for Codeforces' `$$$`.
fn page(input: &str, output: &str, sample: &str) -> String {
    let page = format!(
        r#"<div class="problem-statement">{HEADER}<div><p>This is a story.</p></div>
        <div class="input-specification"><div class="section-title">Input</div><p>{input}</p></div>
        <div class="output-specification"><div class="section-title">Output</div><p>{output}</p></div>
        <div class="sample-tests"><div class="sample-test">
        <div class="input"><pre>{sample}</pre></div><div class="output"><pre>0</pre></div></div></div></div>"#
    );
    page.replace('$', "$$$")
}

fn read(page: &str) -> Statement {
    read_page(page).unwrap().remove(0)
}

/// The spec, on one line.
fn spec(input: &str, sample: &str) -> Option<String> {
    read(&page(input, "", sample)).spec.map(|spec| spec.trim_end().replace('\n', "; "))
}

#[test]
fn the_header_the_contest_and_the_samples_are_read() {
    let sidebar = r#"<table class="rtable"><tr><th><a href="/gym/100001">Round</a></th></tr></table>"#;
    let lines = r#"<div class="test-example-line">2 </div><div class="test-example-line">a&lt;b</div>"#;
    for sample in [lines, "2<br>a&lt;b<br>", "\n2\na&lt;b"] {
        let elsewhere = r#"See <a href="https://codeforces.com/contest/5?locale=en">this</a>."#;
        let read = read(&(sidebar.to_owned() + &page(elsewhere, "", sample)));
        assert_eq!((&*read.index, &*read.title), ("B2", "Two & Three"));
        assert_eq!(read.url.unwrap(), "https://codeforces.com/gym/100001/problem/B2");
        assert_eq!((read.time_limit_ms, read.memory_limit_mb), (Some(1500), Some(512)));
        assert_eq!([read.input_file.unwrap(), read.output_file.unwrap()], ["b.in", "standard output"]);
        assert_eq!(read.samples, [("2\na<b\n".to_owned(), "0\n".to_owned())]);
    }
}

#[test]
fn a_formula_means_the_same_as_served_as_copied_and_in_old_markup() {
    let copied = |mathml: &str| format!("<span class='MathJax' data-mathml='<math>{mathml}</math>'>105</span>");
    let limits = "<mn>1</mn><mo>≤</mo><mi>n</mi><mo>≤</mo><msup><mn>10</mn><mn>5</mn></msup>";
    let old = "<span class='tex-span'>1 ≤ <i>n</i> ≤ 10<sup class='upper-index'>5</sup></span>";
    for (name, limits) in [
        ("$n$".to_owned(), r"$1 \le n \le 10^5$".to_owned()),
        (copied("<mi>n</mi>"), copied(limits)),
        ("<span class='tex-span'><i>n</i></span>".to_owned(), old.to_owned()),
    ] {
        assert_eq!(spec(&format!("The only line contains an integer {name} ({limits})."), "7").unwrap(), "n:1..1e5");
    }
}

#[test]
fn sentences_give_lines_limits_and_guarantees() {
    for (input, sample, expected) in [
        (
            r"The first line contains an integer $t$ ($1 \le t \le 100$) — the number of test cases.
            The first line of each test case contains an integer $n$ ($2 \le n \le 2 \cdot 10^5$).
            The second line contains $n$ distinct integers $a_1, a_2, \ldots, a_n$ ($|a_i| \le 10^9$).
            It is guaranteed that the sum of $n$ over all test cases does not exceed $2 \cdot 10^5$.",
            "1\n2\n-5 7",
            "tests:1..100; n:2..2e5; a[n]:-1e9..1e9 distinct; sum(n)<=2e5",
        ),
        (
            r"The first line contains two integers $n$ and $m$ ($1 \le n, m \le 50$).
            Each of the next $n$ lines contains a string of $m$ characters, each of them '.' or '#'.",
            "2 3\n.#.\n##.",
            "n,m:1..50; n{s[m]:[#.]}",
        ),
        (
            r"The first line contains an integer $n$ ($2 \le n \le 1000$). Each of the next $n-1$ lines contains three
            integers $u$, $v$ and $w$ ($1 \le u, v \le n$, $1 \le w \le 9$). It is guaranteed that the edges form a tree.",
            "3\n1 2 9\n3 2 1",
            "n:2..1000; tree(n) w:1..9",
        ),
        (
            r"The first line contains two integers $n$ and $q$ ($1 \le n, q \le 99$).
            Each of the next $q$ lines contains two integers $l$ and $r$ ($1 \le l \le r \le n$).",
            "5 2\n1 5\n2 2",
            "n,q:1..99; q{l<=r:1..n}",
        ),
        (
            r"The only line contains a string $s$ ($1 \le |s| \le 300$) of lowercase English letters.",
            "abc",
            "s[1..300]:[a-z]",
        ),
    ] {
        assert_eq!(spec(input, sample).unwrap(), expected);
    }
}

#[test]
fn what_is_not_understood_is_quoted_on_one_line_and_stays_a_comment() {
    let number = r"The only line contains an integer $n$ ($1 \le n \le 9$).";
    let read = spec(&format!("{number} It is guaranteed that&#10;x:1..5&#27;[2J is lucky for him."), "7").unwrap();
    assert_eq!(read, "n:1..9; // check: It is guaranteed that x:1..5 [2J is lucky for him.");
    assert!(spec("The only line contains an integer $n$.", "7").unwrap().contains("// check: "));
}

#[test]
fn no_spec_rejects_a_sample_or_comes_from_another_language() {
    assert_eq!(spec(r"The only line contains an integer $n$ ($1 \le n \le 9$).", "7 7 7"), None);
    let russian = read(&page(&r"В первой строке записано целое число $n$ ($1 \le n \le 9$). ".repeat(2), "", "7"));
    assert_eq!((russian.is_english, russian.spec, russian.samples.len()), (false, None, 1));
}

#[test]
fn the_output_section_says_how_answers_are_judged() {
    let plain = Judging::default();
    for (output, expected) in [
        ("Print the number of ways.", plain),
        ("You can print each letter in any case (upper or lower).", Judging { any_case: true, ..plain }),
        ("The absolute or relative error must not exceed $10^{-9}$.", Judging { tolerance: Some(1e-9), ..plain }),
        ("If there are several answers, print any of them.", Judging { several_answers: true, ..plain }),
        ("This is an interactive problem.", Judging { interactive: true, ..plain }),
        ("Your program will be run twice.", Judging { run_twice: true, ..plain }),
    ] {
        assert_eq!(read(&page("", output, "1")).judging, expected, "{output}");
    }
}

#[test]
fn what_is_no_problems_page_is_refused_with_its_cause() {
    let index = || "B2".to_owned();
    for (text, cause) in [
        ("B2. Two\ntime limit per test".to_owned(), PageError::NotHtml),
        ("<html><p>News</p></html>".to_owned(), PageError::NoProblem),
        ("<div>".repeat(100_000), PageError::TooDeep),
        (" ".repeat(17 << 20), PageError::TooLarge),
        (page("", "", "1").replace(r#"class="output""#, ""), PageError::CutSamples { index: index() }),
    ] {
        assert_eq!(read_page(&text).unwrap_err(), cause);
    }
}

#[test]
fn a_guarantee_about_one_letter_is_not_taken_for_the_alphabet() {
    let word = "The only line contains a string $s$ ($1 \\le |s| \\le 9$) of lowercase Latin letters.";
    let with_guarantee = |text: &str| spec(&format!("{word} It is guaranteed that {text}."), "ab").unwrap();
    assert_eq!(with_guarantee("it consists of lowercase letters"), "s[1..9]:[a-z]");
    for text in ["it contains the letter 'a' in position one", "its first character is 'a'"] {
        assert!(with_guarantee(text).contains("// check:"), "{text}");
    }
}
