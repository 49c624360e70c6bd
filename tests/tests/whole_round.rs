//! A round of six problems with nothing but cfkit and an editor, on any system.

use std::fs;
use std::process::Command;

use cfkit_tests::{Run, Scratch, cargo_path, cfkit, checkout, run};

const FOLDER: &str = "Мой раунд";

struct Round(Scratch);

impl Round {
    fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = self.0.command(program);
        command.current_dir(self.0.path(FOLDER)).env("CFKIT", cfkit());
        command
    }

    fn cfkit(&self, line: &str) -> Run {
        run(self.command(cfkit()).args(line.split(' ')))
    }

    fn path(problem: char, file: &str) -> String {
        format!("{FOLDER}/crates/problems/cf9000{problem}/{file}")
    }

    fn write(&self, problem: char, file: &str, text: &str) {
        self.0.write(Self::path(problem, file), text);
    }

    #[track_caller]
    fn edit(&self, problem: char, file: &str, old: &str, new: &str) {
        self.0.edit(&Self::path(problem, file), old, new);
    }

    /// Writes the body of a helper's template.
    #[track_caller]
    fn fill_in(&self, problem: char, file: &str, code: &str) {
        self.edit(problem, file, "todo!()", code);
    }

    /// Writes the body of the template's `main`.
    #[track_caller]
    fn solve(&self, problem: char, code: &str) {
        self.edit(problem, "src/main.rs", "input! { n: usize }\n    println!(\"{n}\");", code);
    }

    #[track_caller]
    fn submit(&self, problem: char) -> Run {
        let run = self.cfkit(&format!("submit {problem}")).exits(0).says("codeforces.com/contest/9000/submit");
        assert!(self.0.read(format!("{FOLDER}/submissions/cf9000{problem}.rs")).contains("fn main"));
        run
    }

    #[track_caller]
    fn has_status(&self, problem: char, state: &str, belonging: &str) {
        let status = self.cfkit("status").exits(0).stdout;
        let line = status.lines().find_map(|line| line.strip_prefix(&format!("cf9000{problem}"))).unwrap();
        assert!(line.trim_start().starts_with(state) && line.contains(belonging), "{status}");
    }
}

#[test]
#[ignore = "slow: it builds six problems and their helpers"]
fn six_problems_go_from_the_page_to_their_submissions() {
    let round = Round(Scratch::empty());
    round.0.cfkit(&["init", FOLDER]).exits(0);
    round.0.write(format!("{FOLDER}/задачи.html"), fs::read(checkout().join("tests/pages/round.html")).unwrap());
    round.cfkit("paste задачи.html").exits(0).says("A. Ёж and the Greatest: 2 samples, 15 s, 256 MB");
    round.has_status('a', "not submitted", "2 samples");

    a_bug_that_only_stress_finds(&round);
    a_tolerance(&round);
    a_checker(&round);
    an_interactor(&round);
    two_runs(&round);
    a_problem_with_no_page(&round);

    let belongings = ["brute force", "tolerance", "checker", "interactor", "relay", "1 sample"];
    ('a'..='f').zip(belongings).for_each(|(problem, belonging)| round.has_status(problem, "submitted", belonging));

    let cargo_test = || run(round.command(cargo_path()).args(["test", "--package=cf9000f", "--test=stress"]));
    cargo_test().exits(0).says("test samples ... ok");
    round.edit('f', "src/main.rs", "2 * n", "3 * n");
    cargo_test().exits(101).says("expected `42`, found `63`");
    round.has_status('f', "changed since submit", "1 sample");
}

fn a_bug_that_only_stress_finds(round: &Round) {
    round.solve('a', r#"input! { n: usize, a: [u32; n] } println!("{}", a[..1.max(n - 1)].iter().max().unwrap());"#);
    round.cfkit("test a").exits(0).says("2 of 2 accepted");

    round.cfkit("add brute a").exits(0);
    round.fill_in('a', "brute.rs", r#"input! { a: [u32] } println!("{}", a.iter().max().unwrap());"#);
    round.write('a', "samples/spec.txt", "n:1..100; a[n]:1..100\n");
    round.cfkit("stress a").exits(1).says("input:\n  2\n  1 2\n");
    round.cfkit("submit a").exits(1).says("expected `2`, found `1`");

    round.edit('a', "src/main.rs", "[..1.max(n - 1)]", "");
    round.submit('a').says("3 of 3 accepted");
}

fn a_tolerance(round: &Round) {
    round.solve('b', r#"input! { n: f64 } println!("{}", n / 3.0);"#);
    round.cfkit("test b").exits(1).says("--float");
    round.cfkit("add checker b --float 1e-6").exits(0);
    round.submit('b').says("1 of 1 accepted");
}

fn a_checker(round: &Round) {
    round.solve('c', r#"input! { n: u32 } println!("1 {}", n + 1);"#);
    round.cfkit("add checker c").exits(0);
    let check = r#"let (n, a, b): (u32, u32, u32) = (input.read(), output.read(), output.read());
        if a * b == 0 || a + b != n { reject!("the parts are {a} and {b}") }"#;
    round.fill_in('c', "check.rs", check);
    round.cfkit("test c").exits(1).says("the parts are 1 and 7");
    round.edit('c', "src/main.rs", "n + 1", "n - 1");
    round.submit('c').says("1 of 1 accepted");
}

fn an_interactor(round: &Round) {
    let search = r#"let (mut low, mut high) = (1, 100);
        while low < high {
            let middle = low;
            println!("? {middle}");
            proconio::input_interactive! { at_most: u8 }
            if at_most == 1 { high = middle } else { low = middle + 1 }
        }
        println!("! {low}");"#;
    round.solve('d', search);
    round.cfkit("test d").exits(2).says("cfkit add interactor");

    round.cfkit("add interactor d").exits(0).says("is a transcript");
    let interact = r#"let hidden: u32 = input.read();
        for _ in 0..=7 {
            let (kind, x): (char, u32) = (solution.read(), solution.read());
            match kind {
                '?' => println!("{}", u8::from(hidden <= x)),
                _ if x == hidden => return,
                _ => reject!("it is not {x}"),
            }
        }
        reject!("too many queries")"#;
    round.fill_in('d', "interact.rs", interact);
    round.write('d', "samples/1.in", "42\n");
    round.cfkit("test d").exits(1).says("too many queries").says("solution:   ? 8");
    round.edit('d', "src/main.rs", "middle = low", "middle = (low + high) / 2");
    round.submit('d').says("1 of 1 accepted");
}

fn two_runs(round: &Round) {
    let code = r#"input! { run: String, word: String }
        if run == "first" {
            println!("{}", format!("{:08b}", word.parse::<u8>().unwrap()).replace('0', "a").replace('1', "b"));
        } else {
            println!("{}", word.bytes().fold(0, |number, letter| 2 * number + (letter - b'a')));
        }"#;
    round.solve('e', code);
    round.cfkit("add relay e").exits(0);
    let relay = r#"let message: String = output.read();
        if message.len() > 7 { reject!("the message is too long") }
        println!("second\n{message}");"#;
    round.fill_in('e', "relay.rs", relay);
    round.cfkit("test e").exits(1).says("the message is too long (in the first run)");
    round.edit('e', "src/main.rs", "{:08b}", "{:07b}");
    round.submit('e').says("1 of 1 accepted");
}

fn a_problem_with_no_page(round: &Round) {
    round.cfkit("new 9000F").exits(0);
    round.solve('f', r#"input! { n: u32 } println!("{}", 2 * n);"#);
    round.write('f', "samples/1.in", "21\r\n");
    round.write('f', "samples/1.out", "42\r\n");
    round.submit('f').says("1 of 1 accepted");
}
