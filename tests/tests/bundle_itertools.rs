//! Each public method of `Itertools` bundles on its own, and fits beside proconio.

use std::fmt::Write;

use cfkit_tests::Scratch;

/// The methods, from the source of the version that the checkout uses.
fn methods(scratch: &Scratch) -> Vec<String> {
    let source = std::fs::read_to_string(scratch.source_of("itertools").join("lib.rs")).unwrap();
    let body =
        source.lines().skip_while(|line| !line.starts_with("pub trait Itertools")).take_while(|line| *line != "}");
    body.filter_map(|line| Some(line.strip_prefix("    fn ")?.split(['<', '(']).next()?.to_owned())).collect()
}

/// Naming a method needs its type arguments, except under a cfg that is left to the final compiler: the bundler
/// must keep the method, and rustc then checks all that it keeps.
fn solution(method: &str) -> String {
    let mut source =
        "fn main() {\n    proconio::input! { n: usize, a: [(proconio::marker::Usize1, i64); n] }\n".to_owned();
    writeln!(
        source,
        "    #[cfg(debug_assertions)]\n    let _ = itertools::Itertools::{method};\n    println!(\"{{a:?}}\");\n}}"
    )
    .unwrap();
    source
}

fn check(part: usize) {
    let scratch =
        Scratch::for_bundling("-- crates\nsol 2024; itertools = \"0.16\"; proconio = \"0.6\"\n-- sol/src/main.rs\n");
    let methods = methods(&scratch);
    assert!(methods.len() > 100, "{methods:?}");
    for method in methods.iter().skip(part).step_by(2) {
        scratch.write("sol/src/main.rs", solution(method));
        let bundle = scratch.cfkit(&["bundle", "-o", "-"]).exits(0).stdout;
        let mut kept = bundle.split_once("pub trait Itertools").unwrap().1.split("fn ");
        assert!(kept.any(|rest| rest.split(['<', '(']).next() == Some(method)), "{method} is missing");
        println!("{:6} {method}", bundle.len() + bundle.matches('\n').count());
    }
}

#[test]
fn one_half_of_the_methods() {
    check(0);
}

#[test]
fn the_other_half_of_the_methods() {
    check(1);
}
