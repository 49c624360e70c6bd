//! All that the bundler knows about particular crates: how rand gets its entropy and its ChaCha, and what proconio's
//! two procedural macros expand to.

use crate::edits::Edit;
use crate::program::Program;
use crate::resolve::Crate;
use crate::syntax::item::{outline, skip_attributes, skip_visibility};
use crate::syntax::{Token, split_commas};

fn is_modern_getrandom(krate: &Crate) -> bool {
    is(krate, "getrandom") && !["0.1.", "0.2."].iter().any(|old| krate.package.version.starts_with(old))
}

fn is(krate: &Crate, name: &str) -> bool {
    krate.package.name == name && !krate.is_local()
}

/// A cfg that makes the crate stand on std alone, and gives the same results.
pub fn forced_cfg(krate: &Crate) -> Option<&'static str> {
    let entropy = is_modern_getrandom(krate).then_some(r#"getrandom_backend="custom""#);
    entropy.or(is(krate, "chacha20").then_some(r#"chacha20_backend="soft""#))
}

/// getrandom's build script only looks for sanitizers and old systems, which the custom backend ignores.
pub fn skips_build(krate: &Crate) -> bool {
    is_modern_getrandom(krate)
}

/// Code to append to the crate: getrandom's custom backend. std keys `RandomState` from the operating system.
pub fn addition(krate: &Crate) -> Option<&'static str> {
    is_modern_getrandom(krate).then_some(
        "#[unsafe(no_mangle)] unsafe fn __getrandom_v03_custom(dest: *mut u8, len: usize) -> Result<(), Error> {
            let keys = std::hash::RandomState::new();
            for i in 0..len { unsafe { dest.add(i).write(std::hash::BuildHasher::hash_one(&keys, i) as u8) } }
            Ok(())
        }",
    )
}

/// The reason and the advice, for a crate that is refused as soon as a solution needs any of it.
pub fn refusal(krate: &Crate) -> Option<(&'static str, &'static str)> {
    (is(krate, "rand_chacha") || (is(krate, "getrandom") && !is_modern_getrandom(krate))).then_some((
        "the generators of rand 0.8 and 0.9, other than a seeded SmallRng, stand on over a megabyte of dependencies",
        "use rand 0.10, where `rand::rng()` and `StdRng` bundle, or `SmallRng::seed_from_u64`",
    ))
}

impl Program<'_> {
    /// Expands the attribute macro `name` of `krate` on the item that starts `tokens`, with edits that apply under
    /// the attribute `cfg`. Returns the new code, which needs analysing, or `None` for a macro that is not known.
    pub fn expand_attribute(&mut self, krate: &Crate, name: &str, cfg: &str, tokens: &[Token]) -> Option<Vec<Token>> {
        let item = outline(tokens, 0).filter(|_| krate.package.name == "proconio-derive")?;
        match (name, item.sort) {
            ("fastout", "fn") => self.fastout(&tokens[item.end - 1], cfg),
            ("derive_readable", "struct") if cfg.is_empty() => {
                self.derive_readable(&tokens[item.keyword + 1..item.end])
            }
            _ => None,
        }
    }

    /// Within the function, `print!` and `println!` write to a buffer on the locked stdout.
    fn fastout(&mut self, body: &Token, cfg: &str) -> Option<Vec<Token>> {
        let shadow = |name: &str, write: &str| {
            let body = format!("use ::std::io::Write as _; ::std::{write}!(fastout_buffer, $($t)*).unwrap();");
            format!("{cfg}#[allow(unused)] macro_rules! {name} {{ ($($t:tt)*) => {{{{ {body} }}}} }}")
        };
        let buffer = format!("{cfg}let mut fastout_buffer = ::std::io::BufWriter::new(::std::io::stdout().lock());");
        let (print, println) = (shadow("print", "write"), shadow("println", "writeln"));
        let flush = format!("{cfg}::std::io::Write::flush(&mut fastout_buffer).unwrap();");
        self.edits.replace(body, format!("{{ {buffer} {print} {println} let fastout_result = {{"));
        self.edits.replace(body.close(), format!("}}; {flush} fastout_result }}"));
        body.is("{").then(Vec::new)
    }

    /// Each field's type becomes what reading it gives, and the struct is read field by field.
    fn derive_readable(&mut self, definition: &[Token]) -> Option<Vec<Token>> {
        let (name, fields, last) = (definition.first()?, definition.get(1)?, definition.last()?);
        if !matches!(fields.text, "{" | "(" | ";") {
            return None;
        }
        let mut code = |text: &str| self.sources.snippet(text, name);
        let (mut declared, mut read) = (Vec::new(), Vec::new());
        for field in split_commas(fields.inner()) {
            let start = skip_visibility(field, skip_attributes(field, 0));
            let (head, kind) = field.split_at_checked(start + if fields.is("{") { 2 } else { 0 })?;
            let (before, kind) =
                (kind.first()?.before, [&[Token { before: "", ..kind[0].clone() }], &kind[1..]].concat());
            let reader =
                [vec![Token { before, ..code("<").remove(0) }], kind, code(" as ::proconio::source::Readable>")]
                    .concat();
            declared.extend([head, &reader, &code("::Output,")].concat());
            read.extend([&head[start..], &reader, &code("::read(source),")].concat());
        }
        let name = name.text;
        let mut function = code(&format!(
            "type Output = {name}; fn read<R: ::std::io::BufRead, S: ::proconio::source::Source<R>>(source: &mut S) -> {name} {{}}"
        ));
        let (mut value, mut replacement) = (code(name), Vec::new());
        if fields.group.is_some() {
            value.extend(
                code(if fields.is("{") { "{}" } else { "()" }).iter().map(|group| group.with_inner(read.clone())),
            );
            replacement.push(Token { id: 0, ..fields.with_inner(declared) });
        }
        replacement.extend(code(if last.is(";") { ";" } else { "" }));
        let mut implementation = code(&format!("\nimpl ::proconio::source::Readable for {name} {{}}"));
        let body = function.pop()?.with_inner(value);
        function.push(body);
        let body = implementation.pop()?.with_inner(function);
        implementation.push(body);
        self.edits.record(fields, Edit::TokensThrough(last.id, [replacement, implementation.clone()].concat()));
        // Like a macro's arguments, it must not be cut piecemeal.
        Some(uncuttable(&implementation))
    }
}

fn uncuttable(tokens: &[Token]) -> Vec<Token> {
    let copy = |token: &Token| match token.group {
        Some(_) => Token { in_macro: true, ..token.with_inner(uncuttable(token.inner())) },
        None => Token { in_macro: true, ..token.clone() },
    };
    tokens.iter().map(copy).collect()
}
