//! Each public method of `Itertools` bundles, and gives what it does under Cargo.

use cfkit_tests::Scratch;

const HELPERS: &str = "
use itertools::Itertools;
fn n() -> std::vec::IntoIter<i32> { vec![3, 1, 4, 1, 5].into_iter() }
fn r() -> impl Iterator<Item = Result<i32, ()>> { n().map(Ok) }
fn o() -> impl Iterator<Item = Option<i32>> { n().map(Some) }
fn p() -> impl Iterator<Item = (i32, i32)> { n().zip(0..) }
fn l() -> impl Iterator<Item = Vec<i32>> { [vec![1, 5], vec![2, 3]].into_iter() }
fn h() -> std::hash::RandomState { Default::default() }
fn v<T>(items: impl Iterator<Item = T>) -> Vec<T> { items.collect() }
";

fn calls() -> Vec<&'static str> {
    include_str!("../bundles/itertools.calls").lines().filter(|line| !line.starts_with("//")).collect()
}

/// Writes a solution that runs `prologue`, and then prints one line for each call.
fn write_solution(scratch: &Scratch, prologue: &str, calls: &[&str]) {
    let prints: String = calls.iter().map(|call| format!("    println!(\"{{:?}}\", {call});\n")).collect();
    scratch.write("sol/src/main.rs", format!("{HELPERS}\nfn main() {{\n{prologue}{prints}}}\n"));
}

/// The methods, from the source of the version that the checkout uses.
fn methods(scratch: &Scratch) -> Vec<String> {
    let source = std::fs::read_to_string(scratch.source_of("itertools").join("lib.rs")).unwrap();
    let from_trait = source.lines().skip_while(|line| !line.starts_with("pub trait Itertools"));
    let signatures = from_trait.take_while(|line| *line != "}").filter_map(|line| line.strip_prefix("    fn "));
    signatures.map(|signature| signature.split(['<', '(']).next().unwrap().to_owned()).collect()
}

#[test]
#[ignore = "slow: it builds a call of every method twice"]
fn every_method_gives_what_it_does_under_cargo() {
    let scratch = Scratch::for_bundling("-- crates\nsol 2024; itertools = \"0.16\"\n-- sol/src/main.rs\n");
    let calls = calls();
    let methods = methods(&scratch);
    assert_eq!(methods.len(), calls.len());
    for (method, call) in methods.iter().zip(&calls) {
        assert!(call.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == method), "{method}: {call}");
    }

    write_solution(&scratch, "", &calls);
    let expected = scratch.run_under_cargo("").exits(0).stdout;
    let mut actual = String::new();
    for some in calls.chunks(50) {
        write_solution(&scratch, "", some);
        let bundle = scratch.cfkit(&["bundle", "-o", "-", "--max-bytes=1000000"]).exits(0).stdout;
        actual += &scratch.run_bundle_unoptimised(&bundle, "").exits(0).stdout;
    }
    assert_eq!(actual, expected);
}

/// Beside other calls, a method may lean on code that is only kept for them.
#[test]
#[ignore = "slow: it has rustc check one bundle for each method"]
fn each_method_bundles_alone_and_fits_beside_proconio() {
    let scratch = Scratch::for_bundling("-- crates\nsol 2024; itertools = \"0.16\"; proconio = \"0.6\"\n");
    for call in calls() {
        write_solution(&scratch, "proconio::input! { k: usize, _a: [(proconio::marker::Usize1, i64); k] }\n", &[call]);
        let bundle = scratch.cfkit(&["bundle", "-o", "-"]).exits(0).stdout;
        println!("{:6} {call}", bundle.len() + bundle.matches('\n').count());
    }
}
