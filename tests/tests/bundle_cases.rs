//! Each file in `tests/bundles` is a workspace whose package `sol` must bundle into a file that prints the same.
//!
//! Beside its crates, a case may have `input.txt`; `expected.txt`, which otherwise is what Cargo's build prints;
//! `max-bytes.txt`; or `refused.txt`, whose lines the refusal must contain. Nothing called `unused_marker` may survive.

use std::fs;

use cfkit_tests::{Scratch, checkout, run_with_input};

fn check(name: &str) {
    let fixture = fs::read_to_string(checkout().join(format!("tests/bundles/{}.txt", name.replace('_', "-")))).unwrap();
    let scratch = Scratch::for_bundling(&fixture);
    let optional = |file| fs::read_to_string(scratch.path(file)).ok();
    let bundled = scratch.cfkit(&["bundle", "sol", "-o", "-"]);
    if let Some(reasons) = optional("refused.txt") {
        reasons.lines().fold(bundled.exits(1), |run, reason| run.says(reason));
        return;
    }
    let bundle = bundled.exits(0).never_says("unused_marker").stdout;
    let input = optional("input.txt").unwrap_or_default();
    let expected = optional("expected.txt").unwrap_or_else(|| {
        run_with_input(scratch.command(env!("CARGO")).args(["run", "--quiet", "--package", "sol"]), &input)
            .exits(0)
            .stdout
    });
    assert_eq!(scratch.run_bundle(&bundle, &input).exits(0).stdout, expected, "{bundle}");
    let size = bundle.len() + bundle.matches('\n').count();
    assert!(size <= optional("max-bytes.txt").map_or(65_535, |limit| limit.trim().parse().unwrap()), "{size} bytes");
}

macro_rules! cases {
    ($($name:ident)*) => {
        $(#[test] fn $name() { check(stringify!($name)) })*

        #[test]
        fn every_case_is_listed() {
            for entry in fs::read_dir(checkout().join("tests/bundles")).unwrap() {
                let name = entry.unwrap().path().file_stem().unwrap().to_string_lossy().replace('-', "_");
                assert!([$(stringify!($name)),*].contains(&name.as_str()), "{name} is not listed");
            }
        }
    };
}

cases! {
    build_script cfg_forms crates_ac_library crates_itertools crates_num crates_older crates_previous
    crates_proconio crates_rand crlf_bom_unicode diamond_workspace_deps edition_2024_mix edition_migrated
    edition_old_libs features_stay_off include_and_env literals_and_tokens macro_callers macro_dollar_crate
    macro_made_impls macro_made_items macro_same_name macro_textual_scope names_collide nested_modules no_std_alloc
    path_attribute paths_and_visibility prelude_of_many_globs prune_const_pattern prune_drop prune_enum_layout
    prune_format_only prune_hidden_names prune_inference prune_inherent_shadow prune_iterator_overrides
    prune_macro_only size_adaptors size_all_three size_join size_proconio size_small_rng size_unused_crates
    unreached_crates
}
