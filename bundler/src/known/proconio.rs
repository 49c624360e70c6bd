//! What proconio's two procedural macros expand to, and how it reads.

use crate::resolve::Crate;
use crate::syntax::item::{skip_attributes, skip_visibility};
use crate::syntax::{Token, TokenId, TokenKind, split_commas};

/// If `krate`'s item `name` reads all the input at once in a release build: what to do in an interactive problem.
pub fn instead_of_whole_read(krate: &Crate, name: &str) -> Option<&'static str> {
    let version = &krate.package.version;
    let is_old = (version.major, version.minor) < (0, 6);
    match (krate.package.name.as_str(), name) {
        ("proconio", "input_once") => Some("use `input!`"),
        ("proconio", "read_value_once") => Some("use `read_value!`"),
        ("proconio", "OnceSource") => Some("use `LineSource`"),
        ("proconio", "input" | "read_value" | "is_stdin_empty") if is_old => {
            Some("set `proconio = \"0.6\"` in Cargo.toml, since that version reads line by line")
        }
        _ => None,
    }
}

/// Goes once at the end of a bundle that uses `#[fastout]`: within `$body`, `print!` and `println!` write to a buffer
/// on the locked stdout. The caller passes a `$`, since a macro's body has no other way to define a repetition.
pub const FASTOUT_MACRO: &str = "
// What proconio's #[fastout] does.
#[macro_export]macro_rules!cfkit_fastout{($body:tt $(#[$cfg:meta])?,$d:tt)=>{{\
$(#[$cfg])?let mut out=::std::io::BufWriter::new(::std::io::stdout().lock());\
$(#[$cfg])?#[allow(unused)]macro_rules!print{($d($d t:tt)*)=>{{use::std::io::Write as _;::std::write!(out,$d($d t)*).unwrap();}}}\
$(#[$cfg])?#[allow(unused)]macro_rules!println{($d($d t:tt)*)=>{{use::std::io::Write as _;::std::writeln!(out,$d($d t)*).unwrap();}}}\
let result={$body};$(#[$cfg])?::std::io::Write::flush(&mut out).unwrap();result}}}
";

/// New text for the two braces of a `#[fastout]` function. `cfg` is the predicate of a `cfg_attr` around it.
pub fn fastout_braces(cfg: Option<&str>) -> [String; 2] {
    let condition = cfg.map(|predicate| format!(" #[cfg({predicate})]")).unwrap_or_default();
    ["{ crate::cfkit_fastout!({".into(), format!("}}{condition}, $) }}")]
}

/// What `#[derive_readable]` makes of a struct.
pub struct Readable {
    /// Stands for all that follows the struct's name: each field's type becomes what reading it gives.
    pub fields: Vec<Token>,
    /// Reads the struct field by field.
    pub implementation: Vec<Token>,
}

/// `definition` is what follows the keyword `struct`, and `code` turns text into tokens.
pub fn derive_readable(definition: &[Token], mut code: impl FnMut(&str) -> Vec<Token>) -> Option<Readable> {
    let [name, list, ..] = definition else { return None };
    if !matches!(list.text, "{" | "(" | ";") {
        return None;
    }
    let mut declarations = Vec::new();
    let mut initialisers = Vec::new();
    for field in split_commas(list.inner()) {
        let name_start = skip_visibility(field, skip_attributes(field, 0));
        let type_start = if list.is("{") { name_start + 2 } else { name_start };
        let (head, written_type) = field.split_at_checked(type_start)?;
        let (first, rest) = written_type.split_first()?;
        let open = Token { before: first.before, ..code("<").remove(0) };
        let first = Token { before: "", ..first.clone() };
        let reader = [&[open, first], rest, &code(" as ::proconio::source::Readable>")].concat();
        declarations.extend([head, &reader, &code("::Output,")].concat());
        initialisers.extend([&head[name_start..], &reader, &code("::read(source),")].concat());
    }

    let name = name.text;
    let mut fields = Vec::new();
    let mut value = code(name);
    if list.kind == TokenKind::Group {
        fields.push(Token { id: TokenId::NOWHERE, ..list.with_inner(declarations) });
        value.extend(filled(code(if list.is("{") { "{}" } else { "()" }), initialisers));
    }
    if !list.is("{") {
        fields.extend(code(";"));
    }
    let members = code(&format!(
        "type Output = {name}; \
         fn read<R: ::std::io::BufRead, S: ::proconio::source::Source<R>>(source: &mut S) -> {name} {{}}"
    ));
    let header = code(&format!("\nimpl ::proconio::source::Readable for {name} {{}}"));
    Some(Readable { fields, implementation: filled(header, filled(members, value)) })
}

/// Puts `contents` into the group that ends `tokens`.
fn filled(mut tokens: Vec<Token>, contents: Vec<Token>) -> Vec<Token> {
    if let Some(group) = tokens.last_mut() {
        *group = group.with_inner(contents);
    }
    tokens
}
