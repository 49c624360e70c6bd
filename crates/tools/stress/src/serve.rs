//! A test binary's side of `cfkit stress`: it names its comparisons, or makes cases for one of them.

use std::cell::Cell;
use std::{env, io, process, thread};

use crate::comparison::Comparison;
use crate::search::with_deep_stack;
use crate::wire;

thread_local! {
    /// How many comparisons this test has come to.
    static REACHED: Cell<usize> = const { Cell::new(0) };
}

/// Whether `cfkit stress` started this test, and not `cargo test`.
pub fn is_driven() -> bool {
    env::var_os(wire::VARIABLE).is_some()
}

/// Tells `cfkit stress` of a comparison that it does not run, since it is about the solution in `file`.
pub fn mention_other_solution(binary: &str, file: &str) {
    if env::var(wire::VARIABLE).is_ok_and(|wanted| wanted == wire::LIST) {
        let _ = wire::send(io::stdout().lock(), &[test_name().into(), Vec::new(), binary.into(), file.into()]);
    }
}

fn test_name() -> String {
    thread::current().name().unwrap_or_default().to_owned()
}

pub fn offer(comparison: &dyn Comparison, binary: &str) {
    let ordinal = REACHED.replace(REACHED.get() + 1).to_string();
    let wanted = env::var(wire::VARIABLE).unwrap_or_default();
    if wanted == wire::LIST {
        let _ = wire::send(io::stdout().lock(), &[test_name().into(), ordinal.into(), binary.into()]);
    } else if wanted == ordinal {
        with_deep_stack(|| {
            let mut requests = io::stdin().lock();
            while let Some((recipe, answered)) = wire::receive(&mut requests).and_then(|it| wire::parse_request(&it)) {
                let reply = wire::reply(comparison.make(&recipe, answered));
                let _ = wire::send(io::stdout().lock(), &reply);
            }
        });
        process::exit(0);
    }
}
