//! Random libraries of modules, re-exports, globs, shadowed names, traits and macros print the same when bundled.
//!
//! Every definition has its own value, and names come from a small pool, so that a wrong cut or a wrong path finds
//! another definition and changes the output. `CFKIT_SEEDS=100..200` tries other seeds.
//!
//! Each crate has its own edition, and some values mean something else in each, in place or from another crate's macro.
//!
//! Many seeds share one workspace, each with a module of its own in every crate. Methods and exported macros are not
//! looked up by module, so their names end in the seed.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::ops::{Range, RangeInclusive};

use cfkit_tests::Scratch;
use rand::prelude::*;

const MAX_SEEDS_IN_A_WORKSPACE: u64 = 25;
const FUNCTIONS: [&str; 4] = ["new", "get", "size", "pick"];
const CONSTANTS: [&str; 3] = ["LIMIT", "STEP", "BASE"];
const METHODS: [&str; 3] = ["size", "get", "rank"];

/// The editions of `low`, `high` and `sol`, in turn. In the first three, each crate is once the newest.
const EDITIONS: [[u16; 3]; 8] = [
    [2018, 2021, 2024],
    [2021, 2024, 2018],
    [2024, 2018, 2021],
    [2018, 2018, 2021],
    [2021, 2018, 2024],
    [2024, 2024, 2024],
    [2018, 2024, 2024],
    [2021, 2021, 2021],
];

/// Code for a `u64` that depends on its edition, with the editions that accept it. `X` stands for a number.
const BY_EDITION: [(RangeInclusive<u16>, &str); 7] = [
    (2018..=2024, "[X as u8, 1].into_iter().map(::iter::bytes).sum::<u64>()"),
    (2018..=2024, "vec![X as u8].into_boxed_slice().into_iter().map(::iter::bytes).sum::<u64>()"),
    (2018..=2024, "(if let 1 = ::iter::Loud(X).get() { ::iter::say(1) } else { ::iter::say(2) })"),
    (2018..=2024, "(if X == 0 { 0 } else if let 2 = ::iter::Loud(X).get() { 1 } else { ::iter::say(3) })"),
    (2018..=2021, "[(1, &(X as u64))].iter().map(|(_, &v)| v).sum::<u64>()"),
    (2018..=2018, "(&(X) as &std::fmt::Display).to_string().len() as u64"),
    (2024..=2024, "(if let 1 = ::iter::Loud(X).get() && X > 0 { 1 } else { ::iter::say(4) })"),
];
/// Before edition 2021, the closure takes the whole pair.
const CLOSURE: &str = "{ let pair = (::iter::Loud(1), ::iter::Loud(2)); drop(|| drop(pair.0)); ::iter::say(5) }";

/// What the crate `iter` has for the others.
const HELPERS: &str = r#"
pub fn once(x: u8) -> std::ops::Range<u8> { x..9 }
pub fn bytes<T>(_: T) -> u64 { size_of::<T>() as u64 }
pub fn say(x: u64) -> u64 { print!("s{x} "); x }
pub struct Loud(pub u64);
impl Loud { pub fn get(&self) -> u64 { self.0 } }
impl Drop for Loud { fn drop(&mut self) { print!("l{} ", self.0) } }
"#;

/// A name's definition: the module that holds it.
type Names = BTreeMap<&'static str, usize>;

struct Module {
    /// The crate, the seed's module, then the modules in that.
    path: Vec<String>,
    code: String,
    /// What it shows to others, without the names that its globs make ambiguous.
    public: Names,
    ambiguous: BTreeSet<&'static str>,
    has_type: bool,
    /// The name that its macro `define` gives to a constant, and the one that it gives to a function.
    defined: (&'static str, &'static str),
}

struct World {
    seed: u64,
    editions: BTreeMap<&'static str, u16>,
    rng: SmallRng,
    /// Each module uses only earlier ones, so that every call ends.
    modules: Vec<Module>,
}

impl World {
    fn number(&mut self) -> u64 {
        self.rng.random_range(1..1000)
    }

    fn method(&mut self) -> String {
        format!("{}{}", METHODS.choose(&mut self.rng).unwrap(), self.seed)
    }

    /// The path to one of the macros that module `to` exports.
    fn exported(&self, from: &[String], to: usize, name: &str) -> String {
        let krate = &self.modules[to].path[0];
        format!("{}::{name}{}_{to}", if *krate == from[0] { "crate" } else { krate }, self.seed)
    }

    /// One of the ways to write module `to` in the module at `from`.
    fn path(&mut self, from: &[String], to: usize) -> String {
        let to = self.modules[to].path.clone();
        match (from[0] == to[0], self.rng.random()) {
            (true, true) => ["crate".to_owned()].iter().chain(&to[1..]).cloned().collect::<Vec<_>>().join("::"),
            (true, false) => format!("self{}::{}", "::super".repeat(from.len() - 1), to[1..].join("::")),
            (false, true) => to.join("::"),
            (false, false) => format!("::{}", to.join("::")),
        }
    }

    /// A `u64` made from an earlier module.
    fn value(&mut self, from: &[String]) -> String {
        let Some(target) = (0..self.modules.len()).choose(&mut self.rng) else { return self.number().to_string() };
        let (path, method, number) = (self.path(from, target), self.method(), self.rng.random_range(0..3));
        let module = &self.modules[target];
        let (constant, function) = module.defined;
        let name = module.public.keys().choose(&mut self.rng).copied();
        match (self.rng.random_range(0..20), name) {
            (0, _) if module.has_type => {
                format!("{{ use {path}::Measure as _; let v = {path}::Item({number}).{method}(); v }}")
            }
            (1, _) if module.has_type => format!("{path}::measure(&{path}::Item({number}))"),
            (2, _) if module.has_type => format!("{path}::Item({number}).to_string().len() as u64"),
            (3, _) => format!("{}!({number})", self.exported(from, target, "twice")),
            (4, Some(name)) => format!("{{ use {path}::{name} as other; {} }}", mention("other", name)),
            (5, Some(name)) if CONSTANTS.contains(&name) => {
                format!(
                    "{{ use {path}::*; match {number} {{ {name} => 1, _ => format!(\"{{{name}}}\").len() as u64 }} }}"
                )
            }
            // What a call among statements defines hides the names outside its block.
            (6 | 7, _) => {
                let call = format!("{}!({number})", self.exported(from, target, "define"));
                format!("{{ use {path}::*; {{ {call}; {constant} * 7 + {function}() }} }}")
            }
            (8, _) => self.beside_glob_of_std(),
            (9, _) => self.by_edition(from, &number.to_string()),
            (10 | 11, _) => {
                let argument = if self.rng.random() { self.by_edition(from, "1") } else { number.to_string() };
                format!("{}!({argument})", self.exported(from, target, "sensitive"))
            }
            (12, _) => format!("({}!({number}) + ::iter::say(6))", self.exported(from, target, "last")),
            (13, _) => {
                let argument = ["_", "_ | _", "1"].choose(&mut self.rng).unwrap();
                format!("{}!({argument})", self.exported(from, target, "kind"))
            }
            (14, _) => format!("({CLOSURE})"),
            (_, Some(name)) => format!("{path}::{}", mention(name, name)),
            _ => number.to_string(),
        }
    }

    fn by_edition(&mut self, from: &[String], number: &str) -> String {
        let accepted = BY_EDITION.iter().filter(|(editions, _)| editions.contains(&self.editions[&*from[0]]));
        accepted.choose(&mut self.rng).unwrap().1.replace('X', number)
    }

    /// Macros that go by the edition of their own crate, wherever they are called.
    fn edition_macros(&mut self, path: &[String]) -> String {
        let suffix = format!("{}_{}", self.seed, self.modules.len());
        let sensitive = self.by_edition(path, "$x");
        format!(
            "#[macro_export] macro_rules! sensitive{suffix} {{ ($x:expr) => {{ {sensitive} }} }}\n\
             #[macro_export] macro_rules! last{suffix} {{ ($x:expr) => {{{{ ::iter::Loud($x).get() }}}} }}\n\
             #[macro_export] macro_rules! kind{suffix} {{\n\
             ($x:expr) => {{ 1u64 }}; ($x:pat) => {{ 2u64 }}; ($($x:tt)*) => {{ 3u64 }} }}\n"
        )
    }

    /// A value whose path means one thing in the crate `iter`, and another if a glob of std brings the name.
    fn beside_glob_of_std(&mut self) -> String {
        let glob = ["std", "core", "std::cmp", "std::iter", "std::collections"].choose(&mut self.rng).unwrap();
        let path = ["iter", "::iter"].choose(&mut self.rng).unwrap();
        format!("{{ use {glob}::*; {path}::once(1u8).count() as u64 }}")
    }

    /// `twice` is an expression. `define` makes two items through other macros, and has one call that nothing uses.
    fn macros(&mut self, path: &[String], (constant, function): (&str, &str)) -> String {
        let index = self.modules.len();
        let suffix = format!("{}_{index}", self.seed);
        let own = path[1..].join("::");
        let earlier = (0..index).filter(|&other| self.modules[other].path[0] == path[0]).choose(&mut self.rng);
        let doubled = earlier.map_or("2 * $x".to_owned(), |other| format!("$crate::twice{}_{other}!($x)", self.seed));
        let (first, second) = (self.number(), self.number());
        let delimited = *["($x);", "{$x}", "[$x];"].choose(&mut self.rng).unwrap();
        format!(
            "#[macro_export] macro_rules! twice{suffix} {{ ($x:expr) => {{ ({doubled} + $crate::{own}::bare()) % 9973 }} }}\n\
             #[macro_export] macro_rules! constant{suffix} {{ ($n:ident = $x:expr) => {{ const $n: u64 = $x + {first}; }} }}\n\
             #[macro_export] macro_rules! function{suffix} {{ ($x:expr) => {{ fn {function}() -> u64 {{ $x + {second} }} }} }}\n\
             #[macro_export] macro_rules! define{suffix} {{ ($x:expr) => {{\n\
             $crate::constant{suffix}!({constant} = $x); $crate::function{suffix}!{delimited} }} }}\n\
             mod spare {{ define{suffix}!(7); }}\n"
        )
    }

    fn add_module(&mut self, path: Vec<String>) {
        let (index, mut code) = (self.modules.len(), String::new());
        let (mut seen, mut ambiguous) = (Names::new(), BTreeSet::new());
        for target in (0..index).sample(&mut self.rng, 2) {
            writeln!(code, "pub use {}::*;", self.path(&path, target)).unwrap();
            ambiguous.extend(&self.modules[target].ambiguous);
            for (&name, &owner) in &self.modules[target].public {
                if seen.insert(name, owner).is_some_and(|other| other != owner) {
                    ambiguous.insert(name);
                }
            }
        }
        seen.retain(|name, _| !ambiguous.contains(name));
        let mut public = seen.clone();
        for name in FUNCTIONS.into_iter().chain(CONSTANTS).sample(&mut self.rng, 4) {
            let (number, is_constant) = (self.number(), CONSTANTS.contains(&name));
            let source =
                (0..index).filter(|&other| self.modules[other].public.contains_key(name)).choose(&mut self.rng);
            let visibility = *["pub", "pub", "pub", ""].choose(&mut self.rng).unwrap();
            let mut owner = index;
            let item = match (self.rng.random_range(0..4), source) {
                (0, Some(source)) => {
                    owner = self.modules[source].public[name];
                    format!("{visibility} use {}::{{{name}}};", self.path(&path, source))
                }
                _ if is_constant => format!("{visibility} const {name}: u64 = {};", number % 3 + number / 500 * number),
                // rustc finds it ambiguous when what a macro makes hides a glob.
                (1, _) if !seen.contains_key(name) && !ambiguous.contains(name) => format!(
                    "macro_rules! make {{ ($v:vis $n:ident = $e:expr) => {{ $v fn $n() -> u64 {{ $e }} }} }} make!({visibility} {name} = {number} + {});",
                    self.value(&path)
                ),
                _ => format!("{visibility} fn {name}() -> u64 {{ ({} * 3 + {number}) % 9973 }}", self.value(&path)),
            };
            writeln!(code, "{item}").unwrap();
            ambiguous.remove(name);
            seen.insert(name, owner);
            _ = if visibility.is_empty() { public.remove(name) } else { public.insert(name, owner) };
        }
        let bare: Vec<_> = seen.keys().map(|name| mention(name, name)).collect();
        writeln!(code, "pub fn bare() -> u64 {{ {} }}", bare.join(" + ")).unwrap();
        writeln!(code, "pub fn unused_marker() -> u64 {{ {} }}", self.value(&path)).unwrap();
        let has_type = self.rng.random_bool(0.7);
        if has_type {
            code += &self.type_and_trait(&path);
        }
        let defined = (*CONSTANTS.choose(&mut self.rng).unwrap(), *FUNCTIONS.choose(&mut self.rng).unwrap());
        code += &self.macros(&path, defined);
        code += &self.edition_macros(&path);
        self.modules.push(Module { path, code, public, ambiguous, has_type, defined });
    }

    /// A method may be the trait's default, an override, or an inherent one that hides either, publicly or not.
    fn type_and_trait(&mut self, path: &[String]) -> String {
        let mut methods = |visibility: &[&str], chance: f64| {
            let mut code = String::new();
            for name in METHODS.map(|name| format!("{name}{}", self.seed)) {
                if self.rng.random_bool(chance) {
                    let (visibility, number) = (visibility.choose(&mut self.rng).unwrap(), self.number());
                    writeln!(code, "{visibility} fn {name}(&self) -> u64 {{ {number} + {} }}", self.value(path))
                        .unwrap();
                }
            }
            code
        };
        let (defaults, overrides) = (methods(&[""], 1.0), methods(&[""], 0.5));
        let inherent = methods(&["pub", "pub(crate)", "pub(super)", ""], 0.5);
        let (method, number) = (self.method(), self.number());
        let dropped = if self.rng.random() {
            format!("impl Drop for Item {{ fn drop(&mut self) {{ print!(\"d{number} \") }} }}")
        } else {
            String::new()
        };
        format!(
            "pub struct Item(pub u64);\npub trait Measure {{\n{defaults}}}\nimpl Item {{\n{inherent}}}\n\
             macro_rules! implement {{ ($($t:ty),*) => {{ $(impl Measure for $t {{\n{overrides}}})* }} }}\n\
             implement!(Item, u8);\n\
             pub fn measure(item: &dyn Measure) -> u64 {{ item.{method}() }}\n\
             impl std::fmt::Display for Item {{\n\
             fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {{ write!(f, \"{{}}\", self.0 * {number}) }} }}\n\
             {dropped}\n"
        )
    }
}

fn mention(written: &str, name: &str) -> String {
    if CONSTANTS.contains(&name) { written.to_owned() } else { format!("{written}()") }
}

/// The text of one workspace's files, as it grows seed by seed.
#[derive(Default)]
struct Workspace {
    /// The roots of `low` and `high`.
    roots: [String; 2],
    /// The macros that the solution's `#[macro_use]` lists for each of them.
    macro_uses: [String; 2],
    modules: String,
    solution: String,
}

impl Workspace {
    fn add(&mut self, seed: u64, editions: [u16; 3]) {
        let editions = ["low", "high", "sol"].into_iter().zip(editions).collect();
        let mut world = World { seed, editions, rng: SmallRng::seed_from_u64(seed), modules: Vec::new() };
        let top = format!("s{seed}");
        // Both crates export `shared`, and the solution imports one or both of them.
        let listed = *[[true, false], [false, true], [true, true]].choose(&mut world.rng).unwrap();
        for (number, name) in ["low", "high"].into_iter().enumerate() {
            let shared = format!("#[macro_export] macro_rules! shared{seed} {{ () => {{ {} }} }}", world.number());
            writeln!(self.roots[number], "pub mod {top} {{ pub mod a; pub mod b; pub mod c; }}\n{shared}").unwrap();
            if listed[number] {
                write!(self.macro_uses[number], "shared{seed}, ").unwrap();
            }
            for path in [&["a", "x"][..], &["a", "y"], &["b"], &["a"], &["c"]] {
                world.add_module([name, &top].iter().chain(path).map(|&part| part.to_owned()).collect());
                let children = if path == ["a"] { "pub mod x;\npub mod y;\n" } else { "" };
                let code = &world.modules.last().unwrap().code;
                write!(self.modules, "-- {name}/src/{top}/{}.rs\n{children}{code}", path.join("/")).unwrap();
            }
        }
        let values = (0..8).map(|_| world.value(&["sol".to_owned()]));
        for value in values.chain([format!("shared{seed}!()")]) {
            writeln!(self.solution, "    println!(\"seed {seed}: {{}}\", {value});").unwrap();
        }
    }

    fn fixture(seeds: Range<u64>, editions: [u16; 3]) -> String {
        let [low, high, sol] = editions;
        let mut workspace = Workspace::default();
        seeds.for_each(|seed| workspace.add(seed, editions));
        let Workspace { roots: [low_root, high_root], macro_uses: [from_low, from_high], modules, solution } =
            workspace;
        format!(
            "-- crates\niter 2021\nlow {low}; iter\nhigh {high}; low; iter\nsol {sol}; low; high; iter\n\
             -- iter/src/lib.rs{HELPERS}\
             -- low/src/lib.rs\n{low_root}-- high/src/lib.rs\n{high_root}{modules}\
             -- sol/src/main.rs\n#[macro_use({from_low})] extern crate low;\n#[macro_use({from_high})] extern crate high;\n\
             fn main() {{\n{solution}}}\n"
        )
    }
}

#[track_caller]
fn assert_same_lines(actual: &str, expected: &str) {
    for (actual, expected) in actual.lines().zip(expected.lines()) {
        assert_eq!(actual, expected);
    }
    assert_eq!(actual.len(), expected.len());
}

#[test]
fn random_libraries_print_the_same() {
    let seeds = std::env::var("CFKIT_SEEDS").unwrap_or("0..18".to_owned());
    let (first, end) = seeds.split_once("..").unwrap();
    let (first, end): (u64, u64) = (first.parse().unwrap(), end.parse().unwrap());
    // At least three workspaces, since each has its own editions.
    let size = (end - first).div_ceil(3).min(MAX_SEEDS_IN_A_WORKSPACE);
    for (start, editions) in (first..end).step_by(size as usize).zip(EDITIONS.into_iter().cycle()) {
        let seeds = start..end.min(start + size);
        println!("seeds {seeds:?}, editions {editions:?}");
        let scratch = Scratch::for_bundling(&Workspace::fixture(seeds, editions));
        let expected = scratch.run_under_cargo("").exits(0).stdout;
        let readable = scratch.bundle_with(|it| it.max_bytes = usize::MAX).unwrap_or_else(|error| panic!("{error}"));
        assert!(!readable.source.contains("unused_marker"));
        let smallest = scratch.bundle_with_strongest_pruning().unwrap_or_else(|error| panic!("{error}"));
        for bundle in [&readable.source, &smallest] {
            assert_same_lines(&scratch.run_bundle_unoptimised(bundle, "").exits(0).stdout, &expected);
        }
    }
}
