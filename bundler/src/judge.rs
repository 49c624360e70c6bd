//! Facts about Codeforces' judge.

/// The largest file that Codeforces is sure to take, with each line break counted as two bytes.
pub const SOURCE_LIMIT: usize = 65_535;

/// The version of the judge's compiler.
pub const JUDGE_RUST: &str = "1.89.0";

/// The stack that the judge gives a program.
pub const STACK_BYTES: usize = 256 << 20;

/// The platform's cfgs that are on, spelled as `rustc --print cfg` does.
pub const PLATFORM_CFGS: [&str; 21] = [
    "windows",
    r#"panic="unwind""#,
    r#"target_abi="""#,
    r#"target_arch="x86_64""#,
    r#"target_endian="little""#,
    r#"target_env="msvc""#,
    r#"target_family="windows""#,
    r#"target_feature="cmpxchg16b""#,
    r#"target_feature="fxsr""#,
    r#"target_feature="sse""#,
    r#"target_feature="sse2""#,
    r#"target_feature="sse3""#,
    r#"target_has_atomic="8""#,
    r#"target_has_atomic="16""#,
    r#"target_has_atomic="32""#,
    r#"target_has_atomic="64""#,
    r#"target_has_atomic="128""#,
    r#"target_has_atomic="ptr""#,
    r#"target_os="windows""#,
    r#"target_pointer_width="64""#,
    r#"target_vendor="pc""#,
];

/// Where a bundle must compile.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Portability {
    /// On this computer, and on the judge's platform.
    ToJudge,
    HereOnly,
}

/// A file's size as the judge may count it: a browser sends each line break as two bytes.
pub fn size(text: &str) -> usize {
    text.len() + text.matches('\n').count()
}
