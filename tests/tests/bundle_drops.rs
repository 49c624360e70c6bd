//! Older code that a newer edition would drop a value in at another time is refused, and only if the program can tell.

use cfkit_bundler::{Bundle, Error};
use cfkit_tests::Scratch;

const LOUD: &str = "pub struct Loud(pub u8); impl Loud { pub fn get(&self) -> u8 { self.0 } } \
                    impl Drop for Loud { fn drop(&mut self) { println!(\"{}\", self.0) } }";

/// `library` starts on the second line of its file.
fn bundle(edition: u16, library: &str, main: &str) -> Result<Bundle, Error> {
    let fixture = format!(
        "-- crates\nsol 2024; kit\nkit {edition}\n-- kit/src/lib.rs\n{LOUD}\n{library}\n\
         -- sol/src/main.rs\nuse kit::*;\nfn main() {{ {main} }}\n"
    );
    Scratch::for_bundling(&fixture).bundle_with(|_| ())
}

#[test]
fn a_drop_that_would_move_is_refused_with_its_line() {
    for (edition, library, main) in [
        (2021, "pub fn f() -> u8 { let _a = Loud(1); Loud(2).get() }", "f();"),
        (
            2021,
            "pub fn f<T>(new: fn(u8) -> T) -> usize { let _a = new(1); size_of_val(&new(2)) }",
            "f(|n| vec![Loud(n)]);",
        ),
        (
            2021,
            "pub fn f(new: fn() -> Box<dyn Send>) -> usize { let _a = new(); size_of_val(&new()) }",
            "f(|| Box::new(Loud(1)));",
        ),
        (
            2021,
            "use std::io::*; fn out() -> BufWriter<Stdout> { BufWriter::new(stdout()) } \
             pub fn f() -> Result<()> { let mut a = out(); write!(a, \"a\")?; out().write_all(b\"b\") }",
            "f().unwrap();",
        ),
        (
            2021,
            "pub fn f(c: &std::cell::RefCell<u8>) -> (u8, bool) { ({ c.borrow().pow(1) }, c.try_borrow_mut().is_ok()) }",
            "f(&1.into());",
        ),
        (
            2021,
            "use std::rc::Rc; pub fn f(r: &Rc<u8>) -> (u8, usize) { ({ r.clone().pow(1) }, Rc::strong_count(r)) }",
            "f(&1.into());",
        ),
        (
            2021,
            "use std::rc::Rc; pub fn f(mut r: Rc<u8>) -> (u8, bool) { ({ r.clone().pow(1) }, Rc::get_mut(&mut r).is_some()) }",
            "f(1.into());",
        ),
        (2021, "pub fn f() { let _ = ({ let n = 1; Loud(n).get() }, println!()); }", "f();"),
        (
            2021,
            "#[macro_export] macro_rules! m { () => {{ let n = 1; Loud(n).get() }} }",
            "if let Some(n) = Some(1) && n > 0 { println!(\"{}\", m!()) }",
        ),
        (
            2021,
            "#[macro_export] macro_rules! m { ($($t:tt)*) => { if let $($t)* } }",
            "m!(0 = Loud(1).get() {} else { println!() });",
        ),
        (
            2018,
            "#[macro_export] macro_rules! m { ($p:ident) => { drop(move || drop($p.0)) } }",
            "let pair = (Loud(1), Loud(2)); m!(pair); println!();",
        ),
    ] {
        let error = bundle(edition, library, main).map(|_| library).unwrap_err().to_string();
        assert!(error.contains("lib.rs:2") && error.contains("drop"), "{library}: {error}");
    }
}

#[test]
fn code_whose_drops_stay_in_place_is_bundled() {
    let library = "pub fn last() -> u8 { Loud(1).get() }\n\
                   pub fn named() -> u8 { let _a = Loud(1); let result = Loud(2).get(); result }\n\
                   pub fn plain() -> usize { let _a = Loud(1); vec![1].len() }\n\
                   pub fn generic<T: Default + Eq>() -> bool { let a = T::default(); a == T::default() }\n\
                   pub fn looped(mut all: Vec<Loud>) { while let Some(_one) = all.pop() { let _a = Loud(1); } }\n\
                   pub fn unused() -> u8 { let _a = Loud(1); Loud(2).get() }\n\
                   #[macro_export] macro_rules! m { () => {{ let n = 1; n.to_string().len() }} }";
    let main = "generic::<String>(); looped(Vec::new()); \
                if let Some(n) = Some(1) && n > 0 { println!(\"{} {} {} {}\", last(), named(), plain(), m!()) }";
    let bundle = bundle(2021, library, main).unwrap_or_else(|error| panic!("{error}"));
    assert_eq!(bundle.edition(), 2024);
}
