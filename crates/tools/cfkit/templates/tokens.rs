// Reading by tokens, and testlib's protocol, for check.rs, interact.rs and relay.rs. There is nothing to fill in here.
#![allow(dead_code)]

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::process::exit;
use std::str::FromStr;

pub const WRONG_ANSWER: i32 = 1;
const BAD_ANSWER_FILE: i32 = 3;
const BAD_INPUT_FILE: i32 = 4;

/// Gives the verdict WA, with a reason that is written as for `println!`.
macro_rules! reject {
    ($($reason:tt)+) => {{
        eprintln!($($reason)+);
        std::process::exit($crate::tokens::WRONG_ANSWER)
    }};
}
#[allow(unused_imports)]
pub(crate) use reject;

pub struct Tokens {
    name: &'static str,
    source: Box<dyn BufRead>,
    exit_code: i32,
}

impl Tokens {
    /// The next token. If the solution's is missing or not a `T`, the verdict is WA.
    pub fn read<T: FromStr>(&mut self) -> T {
        let wanted = std::any::type_name::<T>().rsplit("::").next().unwrap_or_default();
        let Some(token) = self.next_token() else { self.fail(&format!("ends where {wanted} is expected")) };
        let is_malformed = self.exit_code == WRONG_ANSWER && !is_well_formed(&token, wanted);
        match token.parse() {
            Ok(value) if !is_malformed => value,
            _ => self.fail(&format!("has `{token}` where {wanted} is expected")),
        }
    }

    pub fn read_many<T: FromStr>(&mut self, count: usize) -> Vec<T> {
        // The count may be the solution's, so no room is reserved for it.
        let mut values = Vec::new();
        while values.len() < count {
            values.push(self.read());
        }
        values
    }

    fn next_token(&mut self) -> Option<String> {
        let bytes = self.source.by_ref().bytes().map_while(Result::ok).skip_while(u8::is_ascii_whitespace);
        let token: Vec<u8> = bytes.take_while(|byte| !byte.is_ascii_whitespace()).collect();
        (!token.is_empty()).then(|| String::from_utf8_lossy(&token).into_owned())
    }

    fn expect_end(&mut self) {
        if let Some(token) = self.next_token() {
            self.fail(&format!("has the extra token `{token}`"));
        }
    }

    fn fail(&self, what: &str) -> ! {
        eprintln!("the {} {what}", self.name);
        exit(self.exit_code)
    }

    fn of_argument(index: usize, name: &'static str, exit_code: i32) -> Self {
        let path = std::env::args_os().nth(index).expect("the arguments are: input output answer");
        Self { name, source: Box::new(BufReader::new(File::open(path).expect("the file exists"))), exit_code }
    }
}

/// Rust reads more ways to write a number than the judge's testlib does, such as `+5`, `05`, `-0` and `NaN`.
fn is_well_formed(token: &str, type_name: &str) -> bool {
    let unsigned = token.strip_prefix('-').unwrap_or(token);
    match type_name.trim_end_matches(char::is_numeric) {
        "i" | "u" | "isize" | "usize" => token == "0" || !unsigned.starts_with(['0', '+']),
        "f" => token.parse().is_ok_and(f64::is_finite),
        _ => true,
    }
}

/// Accepts if `check` returns, and has read all of the output.
pub fn run_checker(check: fn(&mut Tokens, &mut Tokens, &mut Tokens)) {
    let mut input = Tokens::of_argument(1, "input", BAD_INPUT_FILE);
    let mut output = Tokens::of_argument(2, "output", WRONG_ANSWER);
    let mut answer = Tokens::of_argument(3, "answer", BAD_ANSWER_FILE);
    check(&mut input, &mut output, &mut answer);
    output.expect_end();
}

/// Goes on to the second run if `relay` returns, and has read all of the output.
pub fn run_relay(relay: fn(&mut Tokens, &mut Tokens)) {
    let mut input = Tokens::of_argument(1, "input", BAD_INPUT_FILE);
    let mut output = Tokens::of_argument(2, "output", WRONG_ANSWER);
    relay(&mut input, &mut output);
    output.expect_end();
}

/// Accepts if `interact` returns, and the solution then ends without another word.
pub fn run_interactor(interact: fn(&mut Tokens, &mut Tokens)) {
    let mut input = Tokens::of_argument(1, "input", BAD_INPUT_FILE);
    let mut solution = Tokens { name: "output", source: Box::new(io::stdin().lock()), exit_code: WRONG_ANSWER };
    interact(&mut input, &mut solution);
    solution.expect_end();
}
