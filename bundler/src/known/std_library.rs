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

/// Modules with no trait whose methods need an import.
const WITHOUT_TRAITS: [&str; 9] = ["arch", "boxed", "cell", "collections", "marker", "num", "string", "time", "vec"];

/// Code that never names these modules has no use for a registry trait's impls on their types, such as sampling a
/// `Duration`. None of the types has `Deref`, so without the impl a call cannot find another.
const RARE_MODULES: [&str; 3] = ["time", "num", "arch"];

/// Whether `use module::*` brings a module called `name`.
pub fn has_submodule(module: &[&str], name: &str) -> bool {
    let mut lists = SUBMODULES.iter().filter(|(parent, _)| module.last() == Some(parent));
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
