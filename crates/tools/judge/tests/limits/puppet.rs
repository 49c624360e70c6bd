//! A program that does what the first line of its input says: `SOLUTION'S STEPS | HELPER'S STEPS`, with `;` between steps.
//!
//! With the argument `check` or `interact` it is the helper. An interactor first passes on the solution's steps.

use std::fs::{self, File};
use std::hint::black_box;
use std::io::{self, BufRead, Read, Write};
use std::process::{self, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

const MB: usize = 1 << 20;

fn main() {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let role = arguments.first().map_or("solve", String::as_str);
    let script = match role {
        "child" => format!("|{}", arguments[1]),
        "solve" => fs::read_to_string("input.txt").unwrap_or_else(|_| read_line().unwrap()),
        _ => fs::read_to_string(&arguments[1]).unwrap(),
    };
    let (solution, helper) = script.split_once('|').unwrap_or((&script, ""));
    if role == "interact" {
        println!("{solution}");
    }
    for step in if role == "solve" { solution } else { helper }.split(';') {
        let (verb, text) = step.trim().split_once(' ').unwrap_or((step.trim(), ""));
        act(verb, text, &arguments);
    }
}

fn act(verb: &str, text: &str, arguments: &[String]) {
    let number = || text.parse::<usize>().unwrap();
    let milliseconds = || Duration::from_millis(number() as u64);
    match verb {
        "" => {}
        "say" => println!("{text}"),
        "mumble" => print!("{text}"),
        "complain" => eprintln!("{text}"),
        "garble" => io::stdout().write_all(b"\xff\xfe\x80\n").unwrap(),
        "read" => drop(read_line().expect("there is a line")),
        "expect" if read_line().is_some_and(|line| line.trim() == text) => {}
        "expect" => process::exit(1),
        "expect-crlf" => assert!(io::stdin().lock().split(b'\n').next().unwrap().unwrap().ends_with(b"\r")),
        "echo" => drop(io::copy(&mut io::stdin(), &mut io::stdout()).unwrap()),
        "ask" | "answer" => (0..number()).for_each(|_| {
            if verb == "ask" {
                println!("?");
            }
            read_line().unwrap();
            if verb == "answer" {
                println!("!");
            }
        }),
        "flood" => (0..number()).for_each(|_| io::stdout().write_all(&[b'x'; MB]).unwrap()),
        "flood-stderr" => (0..number()).for_each(|_| io::stderr().write_all(&[b'\n'; MB]).unwrap()),
        "write" | "report" => {
            fs::write(if verb == "write" { "output.txt" } else { &arguments[2] }, text).unwrap();
        }
        "flood-file" => {
            let mut file = File::create("output.txt").unwrap();
            (0..number()).for_each(|_| file.write_all(&[b'x'; MB]).unwrap());
        }
        "show-files" => eprintln!("{:?}", Vec::from_iter(arguments[2..].iter().flat_map(fs::read_to_string))),
        "sleep" => thread::sleep(milliseconds()),
        "spin" => {
            let start = Instant::now();
            while start.elapsed() < milliseconds() {}
        }
        "burn" => while processor_time() < milliseconds() {},
        "touch" => {
            drop(black_box(vec![1u8; number() * MB]));
            // Unlike Windows, Wine forgets the peak when the process ends, so the judge must see it before.
            if cfg!(windows) && env::var_os("WINEPREFIX").is_some() {
                thread::sleep(Duration::from_secs(1));
            }
        }
        "reserve" => drop(black_box(Vec::<u8>::with_capacity(number() * MB))),
        "leak" => (0..number()).for_each(|_| std::mem::forget(black_box(vec![1u8; MB]))),
        "recurse" => recurse(number() * MB / 4096),
        "exit" => process::exit(number() as i32),
        "abort" => process::abort(),
        "panic" => panic!("{text}"),
        // The lock on a file is free again only when its holder has gone.
        "hold" => {
            let file = File::create(text).unwrap();
            file.lock().unwrap();
            std::mem::forget(file);
        }
        "child" | "runaway" => {
            let mut command = Command::new(env::current_exe().unwrap());
            #[cfg(unix)]
            if verb == "runaway" {
                std::os::unix::process::CommandExt::process_group(&mut command, 0);
            }
            let child = command.args(["child", &format!("hold {text}; say held; sleep 600000")]).stdout(Stdio::piped());
            child.spawn().unwrap().stdout.unwrap().read_exact(&mut [0]).unwrap();
        }
        _ => unreachable!("unknown step {verb}"),
    }
}

fn read_line() -> Option<String> {
    io::stdin().lines().next().map(Result::unwrap)
}

#[cfg(unix)]
fn processor_time() -> Duration {
    unsafe extern "C" {
        safe fn clock() -> i64;
    }
    Duration::from_micros(clock() as u64)
}

#[cfg(windows)]
fn processor_time() -> Duration {
    unsafe extern "system" {
        safe fn GetProcessTimes(process: isize, start: &mut u64, end: &mut u64, kernel: &mut u64, user: &mut u64) -> i32;
    }
    const THIS_PROCESS: isize = -1;
    let [mut start, mut end, mut kernel, mut user] = [0; 4];
    GetProcessTimes(THIS_PROCESS, &mut start, &mut end, &mut kernel, &mut user);
    Duration::from_nanos((kernel + user) * 100)
}

fn recurse(depth: usize) {
    let mut frame = [1u8; 4096];
    black_box(&mut frame);
    if depth > 0 {
        recurse(depth - 1);
    }
    black_box(&mut frame);
}
