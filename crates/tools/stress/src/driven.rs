//! A test that `cfkit stress` has started: it names its comparisons, or makes cases for one of them.

use std::cell::Cell;
use std::fmt::Display;
use std::{env, io, process, thread};

use crate::cases::{Cases, deep_thread};
use crate::protocol::{self, LIST, VARIABLE};

thread_local! {
    /// How many comparisons this test has come to.
    static REACHED: Cell<usize> = const { Cell::new(0) };
}

/// Whether `cfkit stress` started this test, and not `cargo test`.
pub fn is_driven() -> bool {
    env::var_os(VARIABLE).is_some()
}

/// `cfkit stress` only mentions a comparison that is about another solution.
pub fn offer<T: Display>(cases: &Cases<T>, binary: &str, other_solution: Option<&str>) {
    let ordinal = REACHED.replace(REACHED.get() + 1).to_string();
    let wanted = env::var(VARIABLE).unwrap_or_default();
    if wanted == LIST {
        let test = thread::current().name().unwrap_or_default().to_owned();
        let entry = [&test, &ordinal, binary].into_iter().chain(other_solution).map(Vec::from);
        let _ = protocol::send(io::stdout().lock(), &Vec::from_iter(entry));
    } else if wanted == ordinal {
        let serve = || {
            let mut requests = io::stdin().lock();
            while let Some((recipe, answered)) =
                protocol::receive(&mut requests).and_then(|it| protocol::parse_request(&it))
            {
                let reply = cases.reply(&recipe, answered);
                let _ = protocol::send(io::stdout().lock(), &reply);
            }
        };
        thread::scope(|scope| drop(deep_thread().spawn_scoped(scope, serve).expect("a thread can start")));
        process::exit(0);
    }
}
