use super::item::{ItemKind, attributed_end, outline};
use super::macro_rules::MacroRules;
use super::{TokenId, Tokens, Usage, edition_2015};
use crate::edition::Edition;
use crate::testing::tokens;

#[test]
fn tokens_keep_their_layout_and_glue_as_rustcs_do() {
    let lexed = tokens("a /* b */ <<= 'c\n// d\n<-1");
    let parts: Vec<_> = lexed.iter().map(|token| (token.before, token.text)).collect();
    assert_eq!(parts, [("", "a"), (" /* b */ ", "<<="), (" ", "'c"), ("\n// d\n", "<-"), ("", "1")]);
}

#[test]
fn an_item_ends_at_its_body_or_semicolon() {
    for (item, kind) in [
        ("#[a] pub(crate) const unsafe fn f<const N: usize>() -> A<{ N }> {}", ItemKind::Function),
        ("impl A<-1> for B<-1, { 2 }> {}", ItemKind::Impl),
        ("const A: B = B {};", ItemKind::Const),
        ("a::b!(c);", ItemKind::MacroCall),
        ("unsafe extern \"C\" {}", ItemKind::ExternBlock),
    ] {
        let found = outline(&tokens(&format!("{item} struct Next;")), 0).unwrap();
        assert_eq!((found.kind, found.end), (kind, tokens(item).len()), "{item}");
    }
    for expression in ["a! {}.b()", "const { 1 }", "union.b()"] {
        assert!(outline(&tokens(expression), 0).is_none(), "{expression}");
    }
}

#[test]
fn what_an_attribute_is_on_is_left_open_when_in_doubt() {
    assert_eq!(attributed_end(&tokens("a: u8, b: u8"), 0), Some(4));
    assert_eq!(attributed_end(&tokens("if let A { b } = c {} else {} *d = 1;"), 0), Some(9));
    assert_eq!(attributed_end(&tokens("a: A<-1, 1>, b: u8"), 0), None);
}

#[test]
fn a_call_may_mean_only_a_method_with_as_many_parameters() {
    let may_mean =
        |arguments: &str, member: &str| Usage::of_call(&tokens(arguments)).unwrap().may_mean(&tokens(member));
    assert!(may_mean("(a)", "fn f(&self, a: A<-1, 1>) {}"));
    assert!(may_mean("(A::<-1, 1>)", "fn f(&self, a: A) {}"));
    assert!(may_mean("(|a, b| a)", "fn f(self, f: impl Fn(u8, u8) -> u8) {}"));
    assert!(!may_mean("(a, b)", "fn f(&self, a: Map<K, V>) {}"));
    assert!(!may_mean("()", "fn f() {}"));
}

#[test]
fn a_macro_expands_by_its_first_matching_arm_within_a_budget() {
    let rules = "(one) => { 1 }; ($($name:ident = $($value:expr),+);*) => { $(let $name = [$($value),*];)* }";
    let rules = MacroRules::parse(&tokens(rules), Edition::E2021);
    let expand = |arguments: &str, mut budget: usize| {
        rules.expand(&tokens(arguments), TokenId::NOWHERE, &mut budget).map(|(arm, output)| (arm, output.spelled()))
    };
    assert_eq!(expand("one", 9), Some((0, "1".into())));
    assert_eq!(expand("a = 1 + 2, 3; b = 4", 99), Some((1, "let a = [1 + 2 , 3] ; let b = [4] ;".into())));
    assert_eq!(expand("a = 1 + 2, 3; b = 4", 9), None);
    assert_eq!(expand("a =", 99), None);
}

#[test]
fn edition_2015_gets_parameter_names_and_raw_keywords() {
    let modern =
        edition_2015::modernise(&tokens("trait T { fn try(&self, A<B, C>, d: D); } fn f(_: &dyn T, dyn: u8) {}"));
    let expected = tokens("trait T { fn r#try(&self, _: A<B, C>, d: D); } fn f(_: &dyn T, r#dyn: u8) {}");
    assert_eq!(modern.spelled(), expected.spelled());
}
