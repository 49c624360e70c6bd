use super::{Patch, Readable, is_unedited_bundle, with_checksum};
use crate::testing::Workspace;

#[test]
fn compact_code_keeps_only_the_spaces_that_part_tokens() {
    let draft = Workspace::new("fn main() {\n    // Why.\n    let _ = (1 < -2, 3. .max(4.), & &5);\n}\n", "")
        .draft(Readable::Nothing);
    assert_eq!(draft.sections[0].text, "fn main(){let _=(1< -2,3. .max(4.),& &5);}\n");
}

#[test]
fn a_cut_takes_its_own_comments_and_leaves_the_lines_around_it() {
    let main = "// The idea.\nuse kit::{\n    a, b,\n};\nfn main() { b() }\n";
    let library = "// A remark.\n\n// About a.\npub fn a() {}\n// About b.\npub fn b() {}\n";
    let draft = Workspace::new(main, library).draft(Readable::LocalCrates);
    assert_eq!(draft.sections[0].text, "// The idea.\nuse kit::{\n    b,\n};\nfn main() { b() }\n");
    assert!(draft.sections[1].text.ends_with("{\n// A remark.\n// About b.\npub fn b() {}\n}\n"), "{}", draft.text());
}

#[test]
fn a_token_keeps_its_origin_when_the_text_is_patched() {
    let mut draft = Workspace::new("fn main() {}", "").draft(Readable::Solution);
    let main = draft.origin(draft.text().find("main").unwrap());
    let patch = |start, end, text: &str| Patch { start, end, text: text.into() };
    draft.sections[0].patch([patch(0, 2, "pub fn")]);
    assert_eq!(draft.sections[0].text, "pub fn main() {}\n");
    assert_eq!(draft.origin(draft.text().find("main").unwrap()), main);
    assert_ne!(draft.origin(draft.text().find("fn").unwrap()), main);
}

#[test]
fn the_checksum_has_a_fixed_algorithm() {
    let text = "// a\n// Generated file: do not edit. Checksum 00000000.\nfn main() {}\n";
    let sealed = with_checksum(text).unwrap();
    assert_eq!(sealed, text.replace("00000000", "f3793ec4"));
    assert!(is_unedited_bundle(&sealed) && !is_unedited_bundle(text));
}
