//! `cfkit run`.

use cfkit_tests::{Run, Scratch, cfkit, run_with_input};

const ECHO: &str = r#"fn main() {
    for line in std::io::stdin().lines().map(Result::unwrap).take_while(|line| line != "end") {
        eprintln!("heard {line}");
        println!("{}", line.parse::<u8>().unwrap() + u8::from(cfg!(ONLINE_JUDGE)) + 1);
    }
}"#;

fn piped(scratch: &Scratch, arguments: &[&str], input: &str) -> Run {
    run_with_input(scratch.command(cfkit()).arg("run").args(arguments), input)
}

#[test]
fn stdout_is_the_solutions_alone() {
    let scratch = Scratch::with_package("", ECHO);
    let ran = piped(&scratch, &[], "\u{feff}1\n2\n").exits(0).says("heard 2").says(" ms ").says(" MB");
    assert_eq!(ran.stdout, "2\n3\n");
    scratch.write("samples/own.in", "7\r\n");
    assert_eq!(scratch.cfkit(&["run", "--sample", "own"]).exits(0).stdout, "8\n");
}

#[test]
fn utf_16_is_read_as_in_a_sample() {
    let scratch = Scratch::with_package("", ECHO);
    let input = Vec::from_iter("\u{feff}7\r\n".encode_utf16().flat_map(u16::to_le_bytes));
    assert_eq!(run_with_input(scratch.command(cfkit()).arg("run"), input).exits(0).stdout, "8\n");
}

#[cfg(target_os = "linux")] // It needs `script` for a terminal.
#[test]
fn a_line_that_the_terminal_cuts_is_not_saved() {
    let scratch = Scratch::with_package("", ECHO);
    let mut pasted = scratch.on_terminal("", "run --save cut");
    pasted.wait_for("type or paste");
    pasted.type_line(&"1".repeat(5000));
    assert!(pasted.exits(2).contains("the terminal cut a line"));
    assert_eq!(scratch.list("samples"), ["1.in", "1.out"]);
}

#[test]
fn an_interrupted_input_is_not_saved() {
    let scratch = Scratch::with_package("", ECHO);
    let mut interrupted = scratch.start(&["run", "--save", "half"]);
    interrupted.type_line("1");
    interrupted.wait_for("heard 1");
    interrupted.interrupt();
    interrupted.exits(130);
    assert_eq!(scratch.list("samples"), ["1.in", "1.out"]);
}

#[test]
fn one_can_play_the_judge_line_by_line_with_no_time_limit() {
    let scratch = Scratch::with_package("interactive = true\ntime-limit-ms = 1", ECHO);
    let mut running = scratch.start(&["run"]);
    for number in [10, 20] {
        running.type_line(&number.to_string());
        running.wait_for(&format!("heard {number}"));
        running.wait_for(&(number + 1).to_string());
        std::thread::sleep(std::time::Duration::from_millis(100));
    }
    running.type_line("end");
    running.exits(0);
}

#[test]
fn release_has_the_judges_flags_and_otherwise_an_overflow_shows_its_line() {
    let scratch = Scratch::with_package("", ECHO);
    assert_eq!(piped(&scratch, &["--release"], "255\n").exits(0).stdout, "1\n");
    piped(&scratch, &[], "255\n").exits(1).says("calls:").says("main.rs:4").says("overflow");
}

#[test]
fn the_stack_is_the_judges() {
    let main = "fn down(n: u32) { let frame = [n; 256]; if n > 0 { down(n - 1) } std::hint::black_box(&frame); }
                fn main() { down(200_000) }";
    Scratch::with_package("", main).cfkit(&["run"]).exits(0);
}

#[test]
fn an_input_is_saved_whole_and_replaces_nothing() {
    let scratch = Scratch::with_package("", ECHO);
    let input = format!("1\nend\n{}", "never read\n".repeat(50_000));
    piped(&scratch, &["--save", "mine"], &input).exits(0);
    assert_eq!(scratch.read("samples/mine.in"), input);
    piped(&scratch, &["--save", "crash.in"], "x").exits(1);
    for name in ["mine", "1", "../up", ".hidden", ""] {
        piped(&scratch, &["--save", name], "2").exits(2);
    }
    assert_eq!(scratch.list("samples"), ["1.in", "1.out", "crash.in", "mine.in"]);
    assert_eq!(scratch.read("samples/1.in"), "1 2\n");
}

#[test]
fn a_problem_with_files_is_run_on_the_same_streams() {
    let main = r#"fn main() { std::fs::copy("in.txt", "out.txt").unwrap(); }"#;
    let scratch = Scratch::with_package("input-file = 'in.txt'\noutput-file = 'out.txt'", main);
    assert_eq!(piped(&scratch, &[], "text\n").exits(0).stdout, "text\n");
    assert!(!scratch.path("out.txt").exists());
}
