//! Random libraries of modules, re-exports, globs, shadowed names, traits and macros print the same when bundled.
//!
//! Every definition has its own value, and names come from a small pool, so that a wrong cut or a wrong path finds
//! another definition and changes the output. `CFKIT_SEEDS=100..200` tries other seeds.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use cfkit_tests::Scratch;
use rand::prelude::*;

const FUNCTIONS: [&str; 4] = ["new", "get", "size", "pick"];
const CONSTANTS: [&str; 3] = ["LIMIT", "STEP", "BASE"];
const METHODS: [&str; 3] = ["size", "get", "rank"];

/// A name's definition: the module that holds it.
type Names = BTreeMap<&'static str, usize>;

struct Module {
    /// The crate, then the modules.
    path: Vec<String>,
    code: String,
    /// What it shows to others, without the names that its globs make ambiguous.
    public: Names,
    ambiguous: BTreeSet<&'static str>,
    has_type: bool,
    macros: Vec<String>,
}

struct World {
    rng: SmallRng,
    /// Each module uses only earlier ones, so that every call ends.
    modules: Vec<Module>,
}

impl World {
    fn number(&mut self) -> u64 {
        self.rng.random_range(1..1000)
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
        let (path, module) = (self.path(from, target), &self.modules[target]);
        let (method, number) = (METHODS.choose(&mut self.rng).unwrap(), self.rng.random_range(0..3));
        let name = module.public.keys().choose(&mut self.rng).copied();
        match (self.rng.random_range(0..8), name, module.macros.first()) {
            (0, ..) if module.has_type => format!("{{ use {path}::Measure as _; {path}::Item({number}).{method}() }}"),
            (1, ..) if module.has_type => format!("{path}::measure(&{path}::Item({number}))"),
            (2, ..) if module.has_type => format!("{path}::Item({number}).to_string().len() as u64"),
            (3, _, Some(name)) if module.path[0] != from[0] => format!("{}::{name}!({number})", module.path[0]),
            (4, Some(name), _) => format!("{{ use {path}::{name} as other; {} }}", mention("other", name)),
            (5, Some(name), _) if CONSTANTS.contains(&name) => {
                format!(
                    "{{ use {path}::*; match {number} {{ {name} => 1, _ => format!(\"{{{name}}}\").len() as u64 }} }}"
                )
            }
            (_, Some(name), _) => format!("{path}::{}", mention(name, name)),
            _ => number.to_string(),
        }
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
        let macros = vec![format!("twice{index}")];
        let own = path[1..].join("::");
        writeln!(
            code,
            "#[macro_export] macro_rules! {} {{ ($x:expr) => {{ 2 * $x + $crate::{own}::bare() }} }}",
            macros[0]
        )
        .unwrap();
        self.modules.push(Module { path, code, public, ambiguous, has_type, macros });
    }

    /// A method may be the trait's default, an override, or an inherent one that hides either, publicly or not.
    fn type_and_trait(&mut self, path: &[String]) -> String {
        let mut methods = |visibility: &[&str], chance: f64| {
            let mut code = String::new();
            for name in METHODS {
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
        let (method, number) = (METHODS.choose(&mut self.rng).unwrap(), self.number());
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

fn workspace(seed: u64) -> String {
    let mut world = World { rng: SmallRng::seed_from_u64(seed), modules: Vec::new() };
    let mut edition = || *["2021", "2024"].choose(&mut world.rng).unwrap();
    let mut fixture = format!("-- crates\nlow {}\nhigh {}; low\nsol {}; low; high\n", edition(), edition(), edition());
    for name in ["low", "high"] {
        writeln!(fixture, "-- {name}/src/lib.rs\n#![allow(warnings)]\npub mod a;\npub mod b;\npub mod c;").unwrap();
        for path in [&["a", "x"][..], &["a", "y"], &["b"], &["a"], &["c"]] {
            world.add_module([name].iter().chain(path).map(|&part| part.to_owned()).collect());
            let children = if path == ["a"] { "pub mod x;\npub mod y;\n" } else { "" };
            let code = &world.modules.last().unwrap().code;
            write!(fixture, "-- {name}/src/{}.rs\n{children}{code}", path.join("/")).unwrap();
        }
    }
    fixture += "-- sol/src/main.rs\n#![allow(warnings)]\nfn main() {\n";
    for _ in 0..8 {
        writeln!(fixture, "    println!(\"{{}}\", {});", world.value(&["sol".to_owned()])).unwrap();
    }
    fixture + "}\n"
}

#[test]
fn random_libraries_print_the_same() {
    let seeds = std::env::var("CFKIT_SEEDS").unwrap_or("0..16".to_owned());
    let (first, end) = seeds.split_once("..").unwrap();
    for seed in first.parse().unwrap()..end.parse().unwrap() {
        let scratch = Scratch::for_bundling(&workspace(seed));
        println!("seed {seed}");
        let expected = scratch.cargo(&["run", "--quiet", "--package", "sol"]).exits(0).stdout;
        let bundle = scratch.cfkit(&["bundle", "-o", "-"]).exits(0).never_says("unused_marker").stdout;
        let actual = cfkit_tests::run(&mut scratch.command(scratch.compile(&bundle, None, &[]))).exits(0).stdout;
        assert_eq!(actual, expected, "{bundle}");
    }
}
