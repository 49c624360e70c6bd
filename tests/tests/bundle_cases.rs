//! Each `.txt` file in `tests/bundles` is a workspace whose package `sol` must bundle into a file that prints the same,
//! both as usual and with the strongest pruning.
//!
//! Beside its crates, a case has `expected.txt`, and may have `input.txt`, `max-bytes.txt`, `warnings.txt` with a
//! line for each warning, or `refused.txt`, whose lines the refusal must contain. Nothing called `unused_marker` may survive.

use std::fs;

use cfkit_tests::{Scratch, checkout};

fn workspace(name: &str) -> Scratch {
    let file = checkout().join(format!("tests/bundles/{}.txt", name.replace('_', "-")));
    Scratch::for_bundling(&fs::read_to_string(file).unwrap())
}

fn optional(scratch: &Scratch, file: &str) -> Option<String> {
    fs::read_to_string(scratch.path(file)).ok()
}

fn check(name: &str) {
    let scratch = workspace(name);
    let bundled = scratch.bundle_with(|_| ());
    if let Some(reasons) = optional(&scratch, "refused.txt") {
        let error = bundled.unwrap_err();
        let message = error.to_string().replace('\\', "/");
        assert!(!error.is_setup() && reasons.lines().all(|reason| message.contains(reason)), "{message}");
        return;
    }
    let bundled = bundled.unwrap_or_else(|error| panic!("{error}"));
    // One of the warnings is for a retry with whole libraries, which would hide a fault in pruning.
    let is_about_compiler = |warning: &&String| warning.contains("rustup");
    let warnings: Vec<&String> = bundled.warnings.iter().filter(|warning| !is_about_compiler(warning)).collect();
    let expected_warnings = optional(&scratch, "warnings.txt").unwrap_or_default();
    assert_eq!(warnings.len(), expected_warnings.lines().count(), "{warnings:?}");
    assert!(warnings.iter().zip(expected_warnings.lines()).all(|(it, words)| it.contains(words)), "{warnings:?}");

    let (bundle, input) = (&bundled.source, optional(&scratch, "input.txt").unwrap_or_default());
    assert!(!bundle.contains("unused_marker"), "{bundle}");
    let printed = scratch.run_bundle_unoptimised(bundle, &input).exits(0).stdout;
    assert_eq!(printed, scratch.read("expected.txt"), "{bundle}");
    let size = bundle.len() + bundle.matches('\n').count();
    let limit = optional(&scratch, "max-bytes.txt").map_or(65_535, |limit| limit.trim().parse().unwrap());
    assert!(size <= limit, "{size} bytes");
}

#[test]
#[ignore = "slow: it bundles and builds every case a second time"]
fn each_case_prints_the_same_under_the_strongest_pruning() {
    for name in CASES {
        let scratch = workspace(name);
        if optional(&scratch, "refused.txt").is_none() {
            let input = optional(&scratch, "input.txt").unwrap_or_default();
            let smallest = scratch.bundle_with_strongest_pruning().unwrap_or_else(|error| panic!("{name}: {error}"));
            let printed = scratch.run_bundle_unoptimised(&smallest, &input).exits(0).stdout;
            assert_eq!(printed, scratch.read("expected.txt"), "{name}: {smallest}");
        }
    }
}

#[test]
#[ignore = "slow: it builds every crate that a case uses"]
fn each_expected_output_is_what_cargos_build_prints() {
    for name in CASES {
        let scratch = workspace(name);
        let input = optional(&scratch, "input.txt").unwrap_or_default();
        assert_eq!(scratch.run_under_cargo(&input).exits(0).stdout, scratch.read("expected.txt"), "{name}");
    }
}

#[test]
fn every_case_is_listed() {
    for entry in fs::read_dir(checkout().join("tests/bundles")).unwrap() {
        if let Some(name) = entry.unwrap().file_name().to_string_lossy().strip_suffix(".txt") {
            assert!(CASES.contains(&name.replace('-', "_").as_str()), "{name} is not listed");
        }
    }
}

macro_rules! cases {
    ($($name:ident)*; slow: $($slow:ident)*) => {
        const CASES: &[&str] = &[$(stringify!($name),)* $(stringify!($slow),)*];
        $(#[test] fn $name() { check(stringify!($name)) })*
        $(#[test] #[ignore = "slow: it has a large crate"] fn $slow() { check(stringify!($slow)) })*
    };
}

cases! {
    build_script cfg_forms crate_attributes crates_ac_library crates_itertools crates_proconio crates_rand
    crlf_bom_unicode debug_only diamond_workspace_deps doc_comment_matched_by_macro edition_2015
    edition_2024_lib_iterator edition_2024_lib_memo edition_2024_mix edition_if_let edition_impl_trait_argument
    edition_macro_bare_trait_object edition_macro_bodies edition_macro_boxed_into_iter edition_migrated
    edition_old_libs edition_older_solution edition_pattern_in_exported_macro edition_tail_temporary_in_macro
    edition_text_io_old facade_macros facade_self_and_glob fastout fastout_0_3_macro_order features_stay_off
    include_and_env literals_and_tokens macro_callers macro_dollar_crate macro_inner_call macro_made_export_in_module
    macro_made_impls macro_made_items macro_made_modules macro_same_name macro_textual_scope macro_use_list
    names_collide negative_const_param nested_modules no_std_alloc path_attribute paths_and_visibility platform_code
    prelude_of_many_globs prune_bodies prune_const_pattern prune_drop prune_enum_layout prune_format_only
    prune_hidden_names prune_inference prune_inherent_shadow prune_iterator_overrides prune_macro_only size_adaptors
    size_all_three size_join size_proconio size_small_rng size_unused_crates snippet_attribute std_globs
    unreached_crates;
    slow: crates_ahash crates_num crates_older crates_previous crates_rand_08 crates_rand_09 rand_0_9_0_old_zerocopy
    rand_two_versions size_indexmap size_rational64
}
