use crate::render::Readable;
use crate::testing::Workspace;

#[track_caller]
fn assert_holds(main: &str, library: &str, parts: &[&str]) {
    let text = Workspace::new(main, library).draft(Readable::LocalCrates).text();
    for part in parts {
        assert!(text.contains(part), "no `{part}` in\n{text}");
    }
}

#[test]
fn paths_visibilities_and_exported_macros_follow_their_crate() {
    assert_holds(
        "mod a { pub fn f() { kit::m!() } } fn main() { kit::g() }",
        "pub fn g() { crate::b::h() } mod b { pub(crate) fn h() {} } #[macro_export] macro_rules! m { () => { $crate::g() } }",
        &[
            "fn f() { crate::kit::m!() }",
            "fn main() { kit::g() }",
            "{ crate::kit::b::h() }",
            "pub(super) fn h",
            "macro_rules! kit__m { () => { $crate::kit::g() } }",
            "pub use crate::kit__m as m;",
        ],
    );
}

#[test]
fn a_module_gives_way_to_the_solutions_own_name() {
    assert_holds("mod kit {} fn main() { ::kit::f() }", "pub fn f() {}", &["crate::kit_2::f()", "pub mod kit_2 {"]);
}

#[test]
fn a_macro_is_copied_for_callers_that_it_treats_differently() {
    assert_holds(
        "fn main() { kit::on!(); kit::f(); }",
        "#[macro_export] macro_rules! on { () => { cfg!(feature = \"on\") } } pub fn f() -> bool { on!() }",
        &["kit::on!(@caller_1 )", "(@caller_1) => { cfg!(feature = \"on\") }", "(@caller_2) => { cfg!(all()) }"],
    );
}
