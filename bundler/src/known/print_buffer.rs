//! The code that sends a bundle's `print!` and `println!` through one buffer.

/// The buffer's module. With a [`Parts::stdin`] or an [`Parts::exit`], it stands in for `std` in the paths to those.
pub const MODULE: &str = "crate::cfkit_io";

pub const COMMENT: &str = "// Fast output, flushed before each read and at the end.\n";

/// New text for the two braces of `main`. The inner block keeps its attributes, and drops its variables first.
pub const MAIN_BRACES: [&str; 2] = ["{ let _flush = cfkit_io::start(); {", "}}"];

/// What a program uses.
#[derive(Clone, Copy)]
pub struct Parts {
    pub print: bool,
    pub println: bool,
    pub stdin: bool,
    pub exit: bool,
}

/// As std's, each evaluates its arguments before it takes the lock, and drops them before it ends.
const PRINT: &str = r#"macro_rules! print {
    ($($t:tt)*) => {{ crate::cfkit_io::put(::std::format_args!($($t)*), ""); }}
}"#;
const PRINTLN: &str = r#"macro_rules! println {
    () => { println!("") };
    ($($t:tt)*) => {{ crate::cfkit_io::put(::std::format_args!($($t)*), "\n"); }}
}"#;

/// `B` is the buffer, and `N` counts the reasons to write through: `main` is not running, a read is pending, or the
/// process exits. Stdout's lock guards both. It is re-entrant, but no other code runs while `B` is borrowed.
const CORE: &str = r#"
    pub use ::std::*;
    static mut B: String = String::new();
    static mut N: i8 = 1;
    struct W;
    impl fmt::Write for W {
        fn write_str(&mut self, s: &str) -> fmt::Result {
            Ok(unsafe {
                if N > 0 || B.len() + s.len() > 65536 {
                    ::std::print!("{B}{s}");
                    B.clear()
                } else {
                    B += s
                }
            })
        }
    }
    pub fn put(a: fmt::Arguments, end: &str) {
        let _l = io::stdout().lock();
        fmt::write(&mut W, a).unwrap();
        fmt::Write::write_str(&mut W, end);
    }
    fn add(n: i8) {
        let _l = io::stdout().lock();
        unsafe { N += n }
        put(format_args!(""), "")
    }
    pub struct F;
    impl Drop for F {
        fn drop(&mut self) { add(1) }
    }
    pub fn start() -> F { add(-1); F }
"#;

const STDIN: &str = "
    pub mod io {
        pub use ::std::io::*;
        pub struct Stdin;
        pub fn stdin() -> Stdin { Stdin }
        impl Read for Stdin {
            fn read(&mut self, b: &mut [u8]) -> Result<usize> {
                super::add(1);
                let r = ::std::io::stdin().read(b);
                super::add(-1);
                r
            }
        }
    }
";

const EXIT: &str = "
    pub mod process {
        pub use ::std::process::*;
        pub fn exit(c: i32) -> ! { super::add(1); ::std::process::exit(c) }
    }
";

impl Parts {
    /// These go above the solution's first item, so that all the code is in their scope.
    pub fn macros(self) -> String {
        [part(self.print, PRINT), part(self.println, PRINTLN)].concat()
    }

    /// This goes at the end of the file.
    pub fn module(self) -> String {
        let (stdin, exit) = (part(self.stdin, STDIN), part(self.exit, EXIT));
        format!("#[allow(warnings, static_mut_refs)] mod cfkit_io {{ {CORE} {stdin} {exit} }}")
    }
}

fn part(is_used: bool, code: &str) -> &str {
    if is_used { code } else { "" }
}
