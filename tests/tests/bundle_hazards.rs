//! What can make a bundle fail on the judge although it works here, and what must not get into one.

use cfkit_bundler::{Bundle, Error, HazardKind, NewerStd, Request, is_unedited_bundle};
use cfkit_tests::Scratch;

const PROCONIO: &str = "; proconio = { version = \"0.6\", features = [\"derive\"] }";

/// A solution whose code starts on its second line.
fn workspace(dependencies: &str, code: &str) -> Scratch {
    Scratch::for_bundling(&format!("-- crates\nsol 2024{dependencies}\n-- sol/src/main.rs\n\n{code}\n"))
}

fn bundle(dependencies: &str, code: &str, adjust: impl FnOnce(&mut Request)) -> Result<Bundle, Error> {
    workspace(dependencies, code).bundle_with(adjust)
}

/// The kind and the message of each hazard.
fn hazards(dependencies: &str, code: &str, adjust: impl FnOnce(&mut Request)) -> Vec<(HazardKind, String)> {
    let bundle = bundle(dependencies, code, adjust).unwrap_or_else(|error| panic!("{code}: {error}"));
    bundle.hazards.iter().map(|hazard| (hazard.kind, hazard.message.replace('\\', "/"))).collect()
}

#[track_caller]
fn assert_one(found: &[(HazardKind, String)], kind: HazardKind, words: &[&str]) {
    let is_wanted =
        |(its_kind, message): &(_, String)| *its_kind == kind && words.iter().all(|it| message.contains(it));
    assert!(found.len() == 1 && is_wanted(&found[0]), "wanted {words:?} in {found:?}");
}

#[test]
fn a_fastout_that_changes_the_output_is_named_with_the_line_that_suffers() {
    for (second_line, in_main, harm) in [
        ("fn other() { println!(\"b\") }", "other()", "too early"),
        ("fn other() { std::process::exit(0) }", "other()", "lost"),
        ("fn other() { println!(\"b\") }", "std::thread::spawn(other).join().unwrap()", "waits for ever"),
        ("struct S; impl Drop for S { fn drop(&mut self) { println!() } }", "drop(S)", "too early"),
    ] {
        let code = format!("{second_line}\n#[proconio::fastout]\nfn main() {{ println!(\"a\"); {in_main}; }}");
        let words = ["at sol/src/main.rs:3", "sol/src/main.rs:2", harm];
        assert_one(&hazards(PROCONIO, &code, |_| ()), HazardKind::FastoutChangesOutput, &words);
    }
}

#[test]
fn a_fastout_with_all_the_prints_is_harmless_unless_the_problem_is_interactive() {
    let code = "fn unused() { println!() }\nfn log() { eprintln!() }\n#[proconio::fastout]\n\
                fn main() { log(); println!(); if cfg!(debug_assertions) { unused() } }";
    assert_eq!(hazards(PROCONIO, code, |_| ()), []);
    let found = hazards(PROCONIO, code, |request| request.interactive = true);
    assert_one(&found, HazardKind::HoldsBackQueries, &["#[fastout]", "main.rs:4"]);
}

#[test]
fn reading_all_the_input_blocks_an_interactive_problem() {
    let reading_with = |name: &str| {
        let code = format!("fn main() {{ proconio::{name}! {{ n: u8 }} println!(\"{{n}}\") }}");
        hazards(PROCONIO, &code, |request| request.interactive = true)
    };
    assert_one(&reading_with("input_once"), HazardKind::HoldsBackQueries, &["input_once!", "main.rs:2"]);
    assert_eq!(reading_with("input"), []);
}

#[test]
fn a_unix_path_is_a_hazard_if_the_judge_would_open_it() {
    for code in [
        "fn main() { std::fs::read_to_string(\"/dev/stdin\").unwrap(); }",
        "use std::fs::File; const PATH: &str = \"/dev/stdout\"; fn main() { let _ = File::create(PATH); }",
        "fn load(path: &str) { std::fs::read(path).unwrap(); } fn main() { load(\"/dev/urandom\") }",
    ] {
        assert_one(&hazards("", code, |_| ()), HazardKind::FailsOnJudge, &["main.rs:2", "/dev/", "Windows"]);
    }
    let harmless = "fn unused() { std::fs::read(\"/dev/stdin\").unwrap(); }\n\
                    fn main() { println!(\"/dev/stdin\"); let _ = std::fs::read(\"/proc/self/status\");\n\
                    if cfg!(unix) { std::fs::read(\"/dev/stdin\").unwrap(); } }";
    assert_eq!(hazards("", harmless, |_| ()), []);
}

#[test]
#[cfg(unix)] // On Windows, the crate itself does not compile.
fn a_name_that_windows_lacks_is_an_error_or_a_hazard_and_only_for_codeforces() {
    let code = "#[cfg(unix)] fn answer() {}\nfn main() { answer() }";
    let error = bundle("", code, |_| ()).unwrap_err().to_string();
    assert!(error.contains("Windows") && error.contains("main.rs:3"), "{error}");
    assert_one(&hazards("", code, |it| it.allow_hazards = true), HazardKind::FailsOnJudge, &["`answer`", "main.rs:3"]);
    assert_eq!(hazards("", code, |request| request.for_codeforces = false), []);
}

#[test]
fn a_part_of_std_that_is_newer_than_the_judges_is_found() {
    let old = bundle("", "fn main() { println!(\"{}\", 4u64.isqrt()) }", |_| ()).unwrap();
    assert!(!matches!(old.newer_std().unwrap(), NewerStd::Found(_)));
    // `strict_add` came with Rust 1.91, so an older compiler rejects it by itself.
    let message = match bundle("", "fn main() { println!(\"{}\", 1u64.strict_add(2)) }", |_| ()) {
        Err(error) => error.to_string(),
        Ok(bundle) => match bundle.newer_std().unwrap() {
            NewerStd::Found(hazard) => hazard.message,
            NewerStd::NotChecked(why) => return assert!(why.contains("Clippy is missing"), "{why}"),
            NewerStd::None => panic!("it was not found"),
        },
    };
    assert!(message.contains("strict_add") && message.contains("main.rs:2"), "{message}");
}

#[test]
fn no_macro_puts_a_path_of_this_computer_in_a_bundle() {
    let build_script = "fn main() { let out = std::env::var(\"OUT_DIR\").unwrap();\n\
                        std::fs::write(format!(\"{out}/made.rs\"), format!(\"{out:?}\")).unwrap(); }";
    for (value, needs_script) in [
        ("concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/table.txt\")", false),
        ("option_env!(\"CARGO_MANIFEST_PATH\")", false),
        ("include!(concat!(env!(\"OUT_DIR\"), \"/made.rs\"))", true),
    ] {
        let scratch = workspace("", &format!("fn main() {{ println!(\"{{:?}}\", {value}) }}"));
        if needs_script {
            scratch.write("sol/build.rs", build_script);
        }
        let error = scratch.bundle_with(|_| ()).unwrap_err().to_string();
        assert!(error.contains("a path of your computer"), "{error}");
    }
}

#[test]
fn a_path_that_only_finds_a_file_to_include_is_no_leak() {
    let scratch =
        workspace("", "fn main() { print!(include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/table.txt\"))) }");
    scratch.write("sol/table.txt", "a table");
    let bundle = scratch.bundle_with(|_| ()).unwrap();
    let folder = scratch.root().file_name().unwrap().to_str().unwrap();
    assert!(bundle.source.contains("a table") && !bundle.source.contains(folder), "{}", &bundle.source);
}

#[test]
fn the_checksum_tells_an_edited_bundle() {
    let bundle = bundle("", "fn main() { println!(\"1\") }", |_| ()).unwrap();
    let text = &bundle.source;
    assert!(is_unedited_bundle(text) && is_unedited_bundle(&format!("\u{feff}{}", text.replace('\n', "\r\n"))));
    for edited in [text.replace("\"1\"", "\"2\""), format!("{text} "), text.replace("Checksum ", "")] {
        assert!(!is_unedited_bundle(&edited), "{edited}");
    }
}

#[test]
fn a_position_in_the_bundle_leads_to_the_users_line() {
    let scratch = Scratch::for_bundling(
        "-- crates\nsol 2024; kit\nkit 2021\n-- kit/src/lib.rs\npub fn unused() {}\n\npub fn f() { panic!(\"kit\") }\n\
         -- sol/src/main.rs\n#[cfg(test)]\nmod tests {}\nfn main() { for _ in 0..2 { println!(\"sol\"); kit::f() } }\n",
    );
    let bundle = scratch.bundle_with(|_| ()).unwrap();
    let origin = |text: &str| {
        let (line, column) = bundle.source.lines().zip(1..).find_map(|(it, line)| Some((line, it.find(text)? + 1)))?;
        Some(bundle.origin(line, column)?.replace('\\', "/"))
    };
    assert_eq!(origin("println!(\"sol\")").as_deref(), Some("sol/src/main.rs:3"));
    assert_eq!(origin("panic!(\"kit\")").as_deref(), Some("kit/src/lib.rs:3"));
    assert_eq!([bundle.origin(0, 1), bundle.origin(1, 1), bundle.origin(9999, 1)], [None, None, None]);
}

#[test]
fn default_features_can_be_left_out() {
    let features = "; [features]; default = [\"local\"]; local = []";
    let code = "#[cfg(feature = \"local\")] fn main() { local() }\nfn local() {}\n\
                #[cfg(not(feature = \"local\"))] fn main() {}";
    let calls_local = |default_features| {
        bundle(features, code, |it| it.default_features = default_features).unwrap().source.contains("{ local() }")
    };
    assert_eq!([calls_local(true), calls_local(false)], [true, false]);
}
