//! A bundle's prints go through one buffer, where the judge cannot tell.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;
use std::sync::mpsc;
use std::time::Duration;

use cfkit_tests::Scratch;

const BUFFER: &str = "mod cfkit_io";

fn workspace(code: &str) -> Scratch {
    Scratch::for_bundling(&format!("-- crates\nsol 2024; proconio = \"0.6\"\n-- sol/src/main.rs\n{code}\n"))
}

fn bundle(scratch: &Scratch) -> String {
    scratch.bundle_with(|_| ()).unwrap_or_else(|error| panic!("{error}")).source
}

#[test]
fn all_is_printed_in_order_however_the_program_ends() {
    let scratch = workspace(
        r#"
use std::process::exit;
struct Loud(u8);
impl Drop for Loud { fn drop(&mut self) { println!("drop {}", self.0) } }
impl std::fmt::Display for Loud {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result { print!("<"); write!(f, "{}", self.0) }
}
fn helper() -> u8 { print!("helper "); 1 }
fn main() {
    proconio::input! { ending: u8 }
    let _last = Loud(0);
    for i in 0..30000 { println!("{i}") }
    println!("a {} {}", helper(), Loud(2));
    std::thread::spawn(|| println!("thread")).join().unwrap();
    println!();
    print!("unended ");
    match ending {
        1 => exit(0),
        2 => std::thread::spawn(|| std::process::exit(3)).join().unwrap(),
        3 => panic!(),
        _ => {}
    }
}"#,
    );
    let bundle = bundle(&scratch);
    assert!(bundle.contains(BUFFER));
    let program = scratch.compile(&bundle, None, &[]);
    let numbers: String = (0..30000).map(|number| format!("{number}\n")).collect();
    for (ending, code, last) in [("0", 0, "drop 0\n"), ("1", 0, ""), ("2", 3, ""), ("3", 101, "drop 0\n")] {
        let printed = cfkit_tests::run_with_input(&mut scratch.command(&program), ending).exits(code).stdout;
        assert_eq!(printed.strip_prefix(&numbers).unwrap(), format!("helper a 1 <2\ndrop 2\nthread\n\nunended {last}"));
    }
}

#[test]
fn a_query_is_sent_before_its_answer_is_awaited() {
    let scratch = workspace("fn main() { for i in 0..3 { println!(\"? {i}\"); proconio::input! { _reply: u8 } } }");
    let bundle = bundle(&scratch);
    assert!(bundle.contains(BUFFER));
    let mut command = scratch.command(scratch.compile(&bundle, None, &[]));
    let mut solution = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (sender, queries) = mpsc::channel();
    let output = BufReader::new(solution.stdout.take().unwrap());
    std::thread::spawn(move || output.lines().try_for_each(|line| sender.send(line.unwrap())));
    for round in 0..3 {
        assert_eq!(queries.recv_timeout(Duration::from_secs(120)).unwrap(), format!("? {round}"));
        writeln!(solution.stdin.as_mut().unwrap(), "1").unwrap();
    }
    assert!(solution.wait().unwrap().success());
}

#[test]
fn there_is_no_buffer_where_something_could_pass_it_or_nothing_is_gained() {
    for code in [
        "fn main() { println!(\"once\") }",
        "use std::io::*; fn main() { for _ in 0..2 { println!(); stdout().flush().unwrap() } }",
        "fn main() { for _ in 0..2 { println!(); std::println!() } }",
        "fn main() { for _ in 0..2 { println!() } std::process::abort() }",
        "unsafe extern \"C\" { safe fn exit(code: i32); } fn main() { for _ in 0..2 { println!() } exit(0) }",
    ] {
        assert!(!bundle(&workspace(code)).contains(BUFFER), "{code}");
    }
    let interactive = workspace("fn main() { for _ in 0..2 { println!() } }").bundle_with(|it| it.interactive = true);
    assert!(!interactive.unwrap().source.contains(BUFFER));
}
