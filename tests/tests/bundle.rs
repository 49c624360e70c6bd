//! `cfkit bundle`: what it writes, what it refuses, and what it says.

use std::fs;

use cfkit_tests::{Run, Scratch, cfkit, checkout, run};

const HELLO: &str = "-- crates\nsol 2021; kit\nkit 2021\n-- kit/src/lib.rs\npub fn one() -> u32 { 1 }\n\
                     -- sol/src/main.rs\nfn main() {\n    println!(\"{}\", kit::one()); // Says one.\n}\n";

/// The outcome of bundling `main`, which may use the library `kit`.
fn with_library(library: &str, main: &str) -> Run {
    let scratch = Scratch::for_bundling(HELLO);
    scratch.write("kit/src/lib.rs", library);
    scratch.write("sol/src/main.rs", main);
    scratch.cfkit(&["bundle"]).never_says("panicked")
}

fn with_dependencies(dependencies: &str, main: &str) -> Scratch {
    Scratch::for_bundling(&format!("-- crates\nsol 2024; {dependencies}\n-- sol/src/main.rs\n{main}\n"))
}

#[test]
fn every_problem_bundles_small_and_solves_its_samples_in_both_editions() {
    for problem in fs::read_dir(checkout().join("crates/problems")).unwrap().map(Result::unwrap) {
        let (name, scratch) = (problem.file_name().into_string().unwrap(), Scratch::empty());
        let bundled = run(scratch.command(cfkit()).current_dir(checkout()).args(["bundle", &name, "-o", "-"]));
        let bundle = bundled.exits(0).says("proconio 0.6").says("MIT OR Apache-2.0. Copyright").stdout;
        let source = fs::read_to_string(problem.path().join("src/main.rs")).unwrap();
        assert!(source.lines().all(|line| bundle.contains(line)), "{bundle}");
        assert!(bundle.len() + bundle.lines().count() <= 22_000, "{name} has {} bytes", bundle.len());
        let inputs = fs::read_dir(problem.path().join("samples")).unwrap().map(|entry| entry.unwrap().path());
        let inputs: Vec<_> = inputs.filter(|path| path.extension().is_some_and(|it| it == "in")).collect();
        assert!(!inputs.is_empty());
        for edition in ["2021", "2024"] {
            let program = scratch.compile(&bundle, Some(edition), &["-O"]);
            for input in &inputs {
                let output = cfkit_tests::run_with_input(&mut scratch.command(&program), fs::read(input).unwrap());
                assert_eq!(output.exits(0).stdout, fs::read_to_string(input.with_extension("out")).unwrap());
            }
        }
    }
}

#[test]
fn the_same_input_gives_the_same_bytes_offline_and_leaves_the_sources_alone() {
    let main = "use itertools::Itertools;\nfn main() { println!(\"{:?}\", (0..3).permutations(2).collect_vec()); }";
    let [first, second] = [(); 2].map(|()| {
        let scratch = with_dependencies("itertools = \"0.16\"", main);
        run(scratch.command(cfkit()).arg("bundle").env("CARGO_NET_OFFLINE", "true")).exits(0).says("sol.rs");
        assert_eq!(scratch.read("sol/src/main.rs").trim_end(), main);
        assert_eq!(scratch.read("submissions/.gitignore"), "*\n");
        scratch.read("submissions/sol.rs")
    });
    assert_eq!(first, second);
}

#[test]
fn a_compile_error_names_the_users_line_and_leaves_no_old_submission() {
    let scratch = Scratch::for_bundling(HELLO);
    scratch.cfkit(&["bundle"]).exits(0);
    scratch.write("sol/src/main.rs", "fn main() {\n\n    let text: &str = kit::one();\n}\n");
    scratch.cfkit(&["bundle"]).exits(1).says("main.rs:3:22").says("mismatched types").says("let text: &str");
    assert!(!scratch.path("submissions/sol.rs").exists());

    with_library("\npub fn one() -> u32 { \"1\" }", "fn main() { kit::one(); }").exits(1).says("lib.rs:2");
    with_library("", "fn main() {\n kit::two(); }").exits(1).says("main.rs:2").says("`two`");
    with_library("", "fn main() {\n let x = (1; }").exits(1).says("main.rs:2");
    with_library("", "fn main() {\n let x = [1][2]; }").exits(1).says("main.rs:2").says("will panic");
    let scratch = with_dependencies("proconio = \"0.6\"", "fn main() {\n proconio::input! { n usize }\n}");
    scratch.cfkit(&["bundle"]).exits(1).says("main.rs:2");
}

#[test]
fn a_file_that_is_too_large_gets_a_list_of_what_takes_the_room() {
    let main = "use itertools::Itertools;\nfn main() {\n    for _ in &(0..3).chunk_by(|x| *x) {}\n}";
    let scratch = with_dependencies("itertools = \"0.16\"", main);
    let run = scratch.cfkit(&["bundle", "--max-bytes", "1500"]).exits(1);
    run.says("the limit is 1,500").says("itertools").says("`chunk_by` at sol").says("main.rs:3");
    assert!(!scratch.path("submissions/sol.rs").exists());
}

#[test]
fn readable_code_is_compacted_only_as_far_as_needed() {
    let scratch = Scratch::for_bundling(HELLO);
    scratch.write("kit/src/lib.rs", format!("pub fn one() -> u32 {{\n{}1 }}", "    // Padding.\n".repeat(50)));
    let bundle = |limit: &str| scratch.cfkit(&["bundle", "-o", "-", "--max-bytes", limit]).exits(0);
    bundle("2000").says("Padding").says("Says one");
    bundle("400").never_says("Padding").says("Says one");
    let size = bundle("400").stdout.replace('\n', "\r\n").len();
    bundle(&size.to_string()).says("Says one");
    let smallest = bundle(&(size - 1).to_string()).never_says("Says one").stdout;
    assert_eq!(scratch.run_bundle(&smallest, "").stdout, "1\n");
}

#[test]
fn a_git_dependency_is_inlined_and_credited() {
    let library = Scratch::for_bundling("-- crates\nkit 2021\n-- kit/src/lib.rs\npub fn two() -> u32 { 2 }\n");
    let identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
    for arguments in [&["init"][..], &["add", "."], &["commit", "--message", "Start"]] {
        run(library.command("git").current_dir(library.path("kit")).args(identity).args(arguments)).exits(0);
    }
    let url =
        format!("file:///{}", library.path("kit").display().to_string().replace('\\', "/").trim_start_matches('/'));
    let scratch =
        with_dependencies(&format!("kit = {{ git = \"{url}\" }}"), "fn main() { println!(\"{}\", kit::two()) }");
    let bundled = run(scratch.command(cfkit()).args(["bundle", "-o", "-"]).env("CARGO_HOME", scratch.path("home")));
    assert_eq!(scratch.run_bundle(&bundled.exits(0).says("// kit 0.1.0").stdout, "").stdout, "2\n");
}

#[test]
fn unseeded_generators_differ_on_each_run() {
    let main = "fn main() { println!(\"{} {}\", old::random::<u64>(), rand::random::<u64>()) }";
    let scratch = with_dependencies("rand = \"0.10\"; old = { package = \"rand\", version = \"0.8\" }", main);
    let program = scratch.compile(&scratch.cfkit(&["bundle", "-o", "-"]).exits(0).stdout, None, &[]);
    let [first, second] = [(); 2].map(|()| run(&mut scratch.command(&program)).exits(0).stdout);
    for (first, second) in first.split(' ').zip(second.split(' ')) {
        assert_ne!(first, second);
    }
}

#[test]
fn twenty_kilobytes_stay_as_written_beside_proconio_itertools_and_rand() {
    let scratch =
        Scratch::for_bundling(&fs::read_to_string(checkout().join("tests/bundles/size-all-three.txt")).unwrap());
    let steps: String =
        (0..500).map(|step| format!("    sum += {step:3} * 3; // Step {step:3} of the sum.\n")).collect();
    let own = format!("fn sum() -> u64 {{\n    let mut sum = 0;\n{steps}    sum\n}}\n");
    assert!(own.len() > 20_000);
    let main = scratch.read("sol/src/main.rs").replace("fn main() {", "fn main() {\n    sum();") + &own;
    scratch.write("sol/src/main.rs", &main);
    let bundle = scratch.cfkit(&["bundle", "-o", "-"]).exits(0).stdout;
    assert!(bundle.contains(&main), "{bundle}");
    let output = scratch.run_bundle_unoptimised(&bundle, &scratch.read("input.txt")).exits(0).stdout;
    assert_eq!(output, scratch.read("expected.txt"));
}

#[test]
fn a_body_that_only_the_librarys_own_edition_calls_is_kept() {
    let scratch =
        Scratch::for_bundling("-- crates\nsol 2021; kit\nkit 2018\n-- sol/src/main.rs\nfn main() { kit::go() }\n");
    // Before edition 2021, an array's `into_iter` gives references.
    let library = format!(
        "trait Say: Sized {{ fn say(self); }}\n\
         impl Say for &u8 {{ fn say(self) {{ print!(\"reference\") }} }}\n\
         impl Say for u8 {{ fn say(self) {{ print!(\"value\") }} }}\n\
         impl Say for u16 {{ fn say(self) {{ print!(\"{}\") }} }}\n\
         pub fn go() {{ [1u8].into_iter().for_each(Say::say) }}",
        "large ".repeat(200)
    );
    scratch.write("kit/src/lib.rs", library);
    let bundle = scratch.cfkit(&["bundle", "-o", "-", "--max-bytes=1000"]).exits(0).stdout;
    assert_eq!(scratch.run_bundle_unoptimised(&bundle, "").exits(0).stdout, "reference");
}

#[test]
fn a_mistake_is_reported_even_if_the_file_needs_bodies_dropped() {
    let scratch = Scratch::for_bundling(HELLO);
    scratch.write("sol/src/main.rs", "fn main() {\n    let text: &str = kit::one();\n}\n");
    scratch.cfkit(&["bundle", "--max-bytes=100"]).exits(1).says("main.rs:2").says("mismatched types");
}

#[test]
fn the_header_names_the_language_and_cfkits_version() {
    let bundle = Scratch::for_bundling(HELLO).cfkit(&["bundle", "-o", "-"]).exits(0).stdout;
    let header = format!("// sol: submit as Rust 1.89.0 (2021). Bundled by cfkit {}.", env!("CARGO_PKG_VERSION"));
    assert!(bundle.starts_with(&header), "{bundle}");
}

#[test]
fn fastout_keeps_the_users_lines() {
    let main = "// The idea.\nuse proconio::{\n    fastout, input,\n};\n\n#[fastout]\nfn main() {\n    input! { n: u8 }\n\n    \
                println!(\"{n}\"); // Said.\n}";
    let scratch = with_dependencies("proconio = { version = \"0.6\", features = [\"derive\"] }", main);
    let bundle = scratch.cfkit(&["bundle", "-o", "-"]).exits(0).stdout;
    let expected = "// The idea.\nuse proconio::{\n    input,\n};\n\n\nfn main() { crate::cfkit_fastout!({\n    \
                    input! { n: u8 }\n\n    println!(\"{n}\"); // Said.\n}, $) }\n";
    assert!(bundle.contains(expected), "{bundle}");
}

#[test]
fn the_shells_variables_never_reach_a_bundle() {
    let scratch = Scratch::for_bundling(HELLO);
    let bundle = |main: &str| {
        scratch.write("sol/src/main.rs", format!("fn main() {{\n    println!(\"{{:?}}\", {main});\n}}"));
        run(scratch.command(cfkit()).args(["bundle", "-o", "-"]).env("LOCAL", "private")).never_says("private")
    };
    assert_eq!(scratch.run_bundle(&bundle("option_env!(\"LOCAL\")").exits(0).stdout, "").stdout, "None\n");
    for needs_it in ["env!(\"LOCAL\")", "concat!(env!(\"LOCAL\"), 1)", "include_str!(env!(\"LOCAL\"))"] {
        bundle(needs_it).exits(1).says("main.rs:2").says("`LOCAL`");
    }
    scratch.write(".cargo/config.toml", "[env]\nLOCAL = \"1\"\n");
    bundle("option_env!(\"LOCAL\")").exits(1).says("main.rs:2").says("config.toml");
}

#[test]
fn a_nightly_feature_is_refused_with_its_place() {
    let scratch = Scratch::for_bundling(HELLO);
    let bundle = || run(scratch.command(cfkit()).arg("bundle").env("RUSTC_BOOTSTRAP", "1")).exits(1);
    scratch.write("kit/src/lib.rs", "\n#![feature(never_type)]\npub fn one() -> u32 { let _: Option<!> = None; 1 }");
    bundle().says("lib.rs:2").says("nightly");
    for attribute in ["feature(never_type)", "cfg_attr(windows, feature(never_type))"] {
        scratch.write("sol/src/main.rs", format!("\n#![{attribute}]\nfn main() {{}}"));
        bundle().says("main.rs:2").says("nightly");
    }
}

#[test]
fn other_procedural_macros_are_refused_by_name() {
    let scratch = Scratch::for_bundling(
        "-- crates\nsol 2021; magic\nmagic 2021; [lib]; proc-macro = true\n-- magic/src/lib.rs\n\
         use proc_macro::TokenStream as T;\n\
         #[proc_macro] pub fn call(t: T) -> T { t }\n\
         #[proc_macro_attribute] pub fn fastout(_: T, t: T) -> T { t }\n\
         #[proc_macro_derive(Derived)] pub fn derived(_: T) -> T { T::new() }\n",
    );
    for (name, main) in [
        ("`call`", "fn main() {\n magic::call!(1); }"),
        ("`fastout`", "use magic::*;\n#[fastout] fn main() {}"),
        ("`Derived`", "\n#[derive(Clone, magic::Derived)] struct A; fn main() { let _ = A; }"),
    ] {
        scratch.write("sol/src/main.rs", main);
        scratch.cfkit(&["bundle"]).exits(1).says(name).says("procedural macro, from magic").says("main.rs:2");
    }
}

#[test]
fn what_would_behave_differently_is_refused_with_its_place() {
    for (library, reason) in [
        ("#[link(name = \"z\")] extern \"C\" { fn adler32(); } pub fn go() { unsafe { adler32() } }", "native code"),
        ("pub fn go() { print!(\"{}\", env!(\"SURELY_NOT_SET\")) }", "SURELY_NOT_SET"),
        (
            "macro_rules! m { ($a:ident :: $b:ident) => { $a::$b }; ($e:expr) => { 0 } } const N: u8 = 1; pub fn go() { m!(crate::N); }",
            "takes apart a path",
        ),
    ] {
        let refused = with_library(&format!("\n{library}"), "fn main() { kit::go() }").exits(1);
        refused.says("kit 0.1.0").says("lib.rs:2").says(reason);
    }
}

#[test]
fn a_newer_library_makes_the_file_newer_and_the_user_is_told() {
    let scratch =
        Scratch::for_bundling("-- crates\nsol 2021; kit\nkit 2024\n-- sol/src/main.rs\nfn main() { kit::go() }\n");
    scratch.write("kit/src/lib.rs", "pub fn go() { if let Some(a) = Some(1) && a > 0 { print!(\"{a}\") } }");
    let bundle = scratch.cfkit(&["bundle", "-o", "-"]).exits(0).says("warning: submit this file as Rust 2024").stdout;
    assert_eq!(scratch.run_bundle(&bundle, "").stdout, "1");
}

#[test]
fn absurd_sources_are_refused_at_a_stated_limit() {
    let main = "fn main() { kit::go() }";
    with_library("#[path = \"lib.rs\"] mod again; pub fn go() {}", main).exits(1).says("lib.rs:1").says("cycle");
    with_library("include!(\"lib.rs\"); pub fn go() {}", main).exits(1).says("cycle");
    with_library("mod missing; pub fn go() {}", main).exits(1).says("missing.rs");
    let nested = format!("pub fn go() {{ {}{} }}", "(".repeat(100_000), ")".repeat(100_000));
    with_library(&nested, main).exits(1).says("limit of 256");
    with_library(&" ".repeat(9 << 20), main).exits(1).says("limit of 8 MB");
    with_library("macro_rules! m { () => { m!(); m!(); } } pub fn go() { m!(); }", main).exits(1).says("lib.rs:1");
    with_library("pub use self::a as go; use self::go as a; type A = A; impl Clone for A {}", main).exits(1);

    let scratch = Scratch::for_bundling(HELLO);
    scratch.write("sol/src/main.rs", b"fn main() {}\n// caf\xe9\n");
    scratch.cfkit(&["bundle"]).exits(1).says("main.rs:2").says("UTF-8");
}
