//! What the bundler knows about std, whose source it does not read. A path here is a list of names from the crate down.

/// The stable modules that a glob of each module brings into scope.
const SUBMODULES: [(&str, &str); 15] = [
    (
        "std",
        "alloc any arch array ascii backtrace borrow boxed cell char clone cmp collections convert default env error \
         f32 f64 ffi fmt fs future hash hint i8 i16 i32 i64 i128 io isize iter marker mem net num ops option os panic \
         path pin prelude primitive process ptr rc result slice str string sync task thread time u8 u16 u32 u64 u128 \
         usize vec",
    ),
    (
        "core",
        "alloc any arch array ascii borrow cell char clone cmp convert default error f32 f64 ffi fmt future hash hint \
         i8 i16 i32 i64 i128 isize iter marker mem net num ops option panic pin prelude primitive ptr result slice \
         str sync task time u8 u16 u32 u64 u128 usize",
    ),
    ("alloc", "alloc borrow boxed collections ffi fmt rc slice str string sync task vec"),
    ("arch", "aarch64 x86_64"),
    ("collections", "binary_heap btree_map btree_set hash_map hash_set linked_list vec_deque"),
    ("env", "consts"),
    ("f32", "consts"),
    ("f64", "consts"),
    ("ffi", "c_str os_str"),
    ("io", "prelude"),
    ("os", "fd linux macos raw unix windows"),
    ("prelude", "rust_2015 rust_2018 rust_2021 rust_2024 v1"),
    ("sync", "atomic mpsc"),
    ("unix", "ffi fs io net prelude process raw thread"),
    ("windows", "ffi fs io prelude process raw thread"),
];

/// The functions and types with an [`Effect`] that a glob of each module brings into scope.
const WITH_EFFECTS: [(&str, &str); 5] = [
    ("io", "stdin stdout Stdin StdinLock Stdout StdoutLock"),
    ("process", "abort exit Command"),
    ("thread", "scope spawn Builder"),
    ("fs", "copy read read_dir read_to_string write File OpenOptions"),
    ("net", "TcpListener TcpStream UdpSocket"),
];

/// The stable macros of the judge's std.
const JUDGES_MACROS: &str = "\
    addr_of addr_of_mut asm assert assert_eq assert_ne cfg column compile_error concat dbg debug_assert \
    debug_assert_eq debug_assert_ne env eprint eprintln file format format_args global_asm include include_bytes \
    include_str is_aarch64_feature_detected is_x86_feature_detected line matches module_path naked_asm offset_of \
    option_env panic pin print println ready stringify thread_local todo try unimplemented unreachable vec write writeln";

/// What a part of std does that the judge can see.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    Stdin,
    Stdout,
    Exit,
    Abort,
    Thread,
    Files,
    /// Other processes, sockets and raw handles.
    System,
}

pub fn effect(path: &[&str]) -> Option<Effect> {
    Some(match path {
        ["std", "io", "stdin" | "Stdin" | "StdinLock", ..] => Effect::Stdin,
        ["std", "io", "stdout" | "Stdout" | "StdoutLock", ..] => Effect::Stdout,
        ["std", "process", "exit"] => Effect::Exit,
        ["std", "process", "abort"] => Effect::Abort,
        ["std", "thread", "scope" | "spawn" | "Builder", ..] => Effect::Thread,
        ["std", "fs", ..] => Effect::Files,
        ["std", "os", "raw", ..] => return None,
        ["std", "process", "Command", ..] | ["std", "os", ..] => Effect::System,
        ["std", "net", "TcpListener" | "TcpStream" | "UdpSocket", ..] => Effect::System,
        _ => return None,
    })
}

pub fn judge_has_macro(name: &str) -> bool {
    JUDGES_MACROS.split(' ').any(|known| known == name)
}

/// Modules with no trait whose methods need an import.
const WITHOUT_TRAITS: [&str; 9] = ["arch", "boxed", "cell", "collections", "marker", "num", "string", "time", "vec"];

/// Code that never names these modules has no use for a registry trait's impls on their types, such as sampling a
/// `Duration`. None of the types has `Deref`, so without the impl a call cannot find another.
const RARE_MODULES: [&str; 3] = ["time", "num", "arch"];

/// Whether `use module::*` is known to bring a module or a type called `name`.
pub fn glob_brings_type(module: &[&str], name: &str) -> bool {
    is_listed(if name.starts_with(char::is_uppercase) { &WITH_EFFECTS } else { &SUBMODULES }, module, name)
}

/// Whether `use module::*` is known to bring a function called `name`.
pub fn glob_brings_value(module: &[&str], name: &str) -> bool {
    name.starts_with(char::is_lowercase) && is_listed(&WITH_EFFECTS, module, name)
}

fn is_listed(lists: &[(&str, &str)], module: &[&str], name: &str) -> bool {
    let mut lists = lists.iter().filter(|(parent, _)| module.last() == Some(parent));
    lists.any(|(_, children)| children.split(' ').any(|child| child == name))
}

/// Whether what follows `name::` is surely no member, so that `cmp::max` does not keep every method called `max`.
pub fn is_common_module(name: &str) -> bool {
    matches!(name, "std" | "core" | "alloc" | "cmp" | "iter" | "mem" | "io" | "fmt" | "ops" | "ptr")
}

/// Whether importing `path` may bring methods into scope. No trait of std has a lower-case name.
pub fn may_be_trait(path: &[&str]) -> bool {
    match path {
        ["std" | "core" | "alloc", module, .., _] if WITHOUT_TRAITS.contains(module) => false,
        _ => !path.last().is_some_and(|name| name.starts_with(char::is_lowercase)),
    }
}

/// The rare module that `path` goes through, if any.
pub fn rare_module(path: &[&'static str]) -> Option<&'static str> {
    path.iter().copied().find(|name| RARE_MODULES.contains(name))
}

pub fn is_missing_on_windows(path: &[&str]) -> bool {
    matches!(path, ["std", "os", "unix" | "linux" | "fd" | "macos" | "darwin", ..])
}

/// Whether the macro's arguments only ever become a message on stderr.
pub fn writes_to_stderr(name: &str) -> bool {
    name.contains("assert")
        || matches!(name, "eprint" | "eprintln" | "dbg" | "panic" | "unreachable" | "todo" | "unimplemented")
}
