//! `cfkit spec` and `cfkit gen`, and what `cfkit test` makes of a spec.

use cfkit_tests::Scratch;

const SPEC: &str = "p/samples/spec.txt";
const MAIN: &str = "p/src/main.rs";
const RIGHT: &str = "*a.iter().max().unwrap()";

#[test]
fn a_guess_is_written_once_and_has_no_limits_until_it_is_edited() {
    let scratch = Scratch::with_brute_force();
    scratch.cfkit(&["gen", "--max"]).exits(2).says("real limits").says("cfkit spec p");
    let guess = scratch.cfkit(&["spec"]).exits(0).says("wrote").says("this is a guess").stdout;
    assert!(guess.starts_with("tests:") && scratch.read(SPEC).ends_with(&guess), "{guess}");
    scratch.cfkit(&["stress", "--max"]).exits(2).says("real limits").says("spec.txt");

    let edited = scratch.read(SPEC) + "sum(n)<=1000\n";
    scratch.write(SPEC, &edited);
    scratch.cfkit(&["spec"]).exits(0).never_says("wrote").never_says("this is a guess");
    assert_eq!(scratch.read(SPEC), edited);
    scratch.cfkit(&["gen", "--max"]).exits(0);
}

#[test]
fn samples_that_settle_nothing_get_an_example() {
    let scratch = Scratch::with_brute_force();
    scratch.write("p/samples/2.in", "what is\nthis ?\n1.5 x\n");
    scratch.cfkit(&["spec"]).exits(2).says("do not settle").says("a[n]:1..1e9");
    assert!(!scratch.path(SPEC).exists());
}

#[test]
fn a_fault_in_the_spec_is_exit_code_2_and_one_in_the_input_is_1() {
    let scratch = Scratch::with_brute_force();
    scratch.write(SPEC, "tests:1..9\nn:1..9\na[m]:1..9\n");
    scratch.cfkit(&["gen"]).exits(2).says("spec.txt, line 3, column 3").says("  a[m]:1..9\n    ^\n");
    scratch.edit(SPEC, "a[m]:1..9", "a[n]:1..8");
    scratch.cfkit(&["gen"]).exits(2).says("sample 1 does not follow").says("line 7: `a[2]` is 9, but must be in 1..8");

    let utf16 = "\u{feff}tests:1..1e4\r\nn:1..2e5\r\na[n]:1..1e9\r\n".encode_utf16().flat_map(u16::to_le_bytes);
    scratch.write(SPEC, Vec::from_iter(utf16));
    scratch.write("hack.txt", "\u{feff}1\r\n2\r\n5 0\r\n");
    scratch.cfkit(&["spec", "--check", "hack.txt"]).exits(1).says("hack.txt, line 3: `a[2]` is 0");
    scratch.cfkit(&["spec", "--check", "absent.txt"]).exits(2).says("absent.txt");
    scratch.cfkit(&["gen", "--max"]).exits(2).says("over 256 MB").says("sum(n)<=");
}

#[test]
fn a_seed_decides_the_input() {
    let scratch = Scratch::with_brute_force();
    scratch.write(SPEC, "tests:1..1e4; n:1..2e5; a[n]:1..1e9; sum(n)<=2e5");
    let input = |arguments: &[&str]| scratch.cfkit(&[&["gen"], arguments].concat()).exits(0).stdout;
    assert_eq!(input(&["--seed", "5"]), input(&["--seed", "5"]));
    assert_ne!(input(&["--seed", "5"]), input(&["--seed", "8"]));
    scratch.write("big.txt", input(&["--max"]));
    assert!(scratch.read("big.txt").starts_with("1\n200000\n"));
    scratch.cfkit(&["spec", "--check", "big.txt"]).exits(0).says("big.txt is valid");
}

#[test]
fn set_narrows_a_field_and_the_samples_need_not_obey_it() {
    let scratch = Scratch::with_brute_force();
    scratch.write(SPEC, "tests:1..1e4; n:1..2e5; a[n]:1..1e9; sum(n)<=2e5");
    let input = scratch.cfkit(&["gen", "--set", "tests=1", "--set", "n=3", "--set", "a=7..7"]).exits(0).stdout;
    assert_eq!(input, "1\n3\n7 7 7\n");
    for wrong in ["n", "m=1", "n=x.."] {
        scratch.cfkit(&["gen", "--set", wrong]).exits(2).says(&format!("--set {wrong}"));
    }
    scratch.edit(MAIN, RIGHT, &format!("if a[0] == 54320 + 1 {{ 0 }} else {{ {RIGHT} }}"));
    scratch.cfkit(&["stress", "--set", "a=54321..54322", "--cases", "200"]).exits(1).says("--set ");
}

#[test]
fn a_failed_sample_shows_the_test_that_fails_alone() {
    let scratch = Scratch::with_brute_force();
    let solution = scratch.read(MAIN);
    let test = |wrong: &str| {
        let with_state = solution.replace("let mut answers", "let mut last = 0;\nlet mut answers");
        scratch.write(MAIN, with_state.replace(RIGHT, wrong));
        scratch.cfkit(&["test"]).exits(1)
    };
    test("a[0]").says("test 3 of 4").says("input:\n  1\n  5\n  2 9 2 3 1\nexpected:\n> 9\noutput:\n> 2\n");
    test("a[1]").says("test 2 of 4: RE").says("input:\n  1\n  1\n  7\n");
    test(&format!("{{ last = last.max({RIGHT}); last }}")).never_says(" of 4").says("each of its 4 tests passes alone");

    // Alone, every test prints the number 1, which is no reason to blame the second.
    scratch.write("p/samples/1.out", "#1 5\n#2 7\n#3 9\n#4 6\n");
    test("{ last += 1; format!(\"#{last} {}\", a[0]) }").never_says(" of 4");
}
