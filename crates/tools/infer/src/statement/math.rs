//! Formulas in one plain form, such as `1<=a_i<=2*10^{18}`, from TeX, MathML or the markup of old problems.

use std::iter::Peekable;
use std::str::Chars;

use itertools::Itertools;
use scraper::ElementRef;

/// Braces that are nested deeper than this are left as they are.
const MAX_DEPTH: usize = 30;

/// The plain form of some TeX commands, and of the characters that they stand for.
const SIGNS: [(&str, &str, &str); 19] = [
    ("<=", "le leq leqslant", "≤⩽"),
    (">=", "ge geq geqslant", "≥⩾"),
    ("!=", "ne neq", "≠"),
    ("<", "lt", ""),
    (">", "gt", ""),
    ("*", "cdot times ast", "·⋅×∗"),
    ("...", "dots ldots cdots dotsc dotsb", "…⋯"),
    ("-", "", "−–"),
    ("|", "vert lvert rvert mid", "∣"),
    ("∈", "in", ""),
    ("∑", "sum Sigma", "Σ"),
    ("⌊", "lfloor", ""),
    ("⌋", "rfloor", ""),
    ("⌈", "lceil", ""),
    ("⌉", "rceil", ""),
    ("l", "ell", "ℓ"),
    ("'", "prime", "′"),
    (" ", ", ; : quad qquad enspace space", "\u{a0}\u{2005}\u{2009}"),
    ("", "! left right big Big bigl bigr limits displaystyle tt bf it rm", "\u{200b}\u{2061}\u{2062}"),
];

pub fn from_tex(tex: &str) -> String {
    plain(&tex_group(&mut tex.chars().peekable(), 0))
}

/// Up to the brace that closes the group.
fn tex_group(tex: &mut Peekable<Chars>, depth: usize) -> String {
    let mut text = String::new();
    while tex.peek().is_some() && tex.next_if_eq(&'}').is_none() {
        text += &tex_atom(tex, depth);
    }
    text
}

fn tex_atom(tex: &mut Peekable<Chars>, depth: usize) -> String {
    while tex.next_if(|it| it.is_whitespace()).is_some() {}
    let Some(first) = tex.next_if(|it| *it != '}') else { return String::new() };
    match first {
        _ if depth > MAX_DEPTH => first.to_string(),
        '{' => tex_group(tex, depth + 1),
        '_' | '^' => script(first, &tex_atom(tex, depth + 1)),
        '~' => " ".to_owned(),
        '\\' => tex_command(tex, depth + 1),
        _ => first.to_string(),
    }
}

fn tex_command(tex: &mut Peekable<Chars>, depth: usize) -> String {
    let mut name: String = tex.peeking_take_while(char::is_ascii_alphabetic).collect();
    if name.is_empty() {
        name.extend(tex.next());
    }
    match name.as_str() {
        "frac" | "dfrac" | "tfrac" | "cfrac" => fraction(&tex_atom(tex, depth), &tex_atom(tex, depth)),
        "not" => format!("!{}", tex_atom(tex, depth)),
        "bmod" | "mod" => "mod".to_owned(),
        "operatorname" | "boldsymbol" => tex_atom(tex, depth),
        _ if name.starts_with("math") => tex_atom(tex, depth),
        _ if name.starts_with("text") && tex.next_if_eq(&'{').is_some() => {
            tex.take_while(|it| *it != '}').filter(|it| *it != '\\').collect()
        }
        _ => match SIGNS.iter().find(|(_, commands, _)| commands.split(' ').contains(name.as_str())) {
            Some((sign, ..)) => (*sign).to_owned(),
            None if name.len() == 1 || ["min", "max", "gcd", "log"].contains(&name.as_str()) => name,
            None => format!("\\{name} "),
        },
    }
}

/// From MathML, or from a `tex-span`.
pub fn from_element(element: ElementRef) -> String {
    plain(&element_text(element))
}

fn element_text(element: ElementRef) -> String {
    let name = element.value().name();
    let is_layout = name.starts_with('m') && !["mi", "mn", "mo", "mtext"].contains(&name);
    let parts = element.children().filter_map(|child| match ElementRef::wrap(child) {
        Some(child) => Some(element_text(child)),
        None => child.value().as_text().filter(|_| !is_layout).map(|text| text.to_string()),
    });
    match (name, &parts.collect_vec()[..]) {
        ("msub" | "munder", [base, below]) => format!("{base}{}", script('_', below)),
        ("msup" | "mover", [base, above]) => format!("{base}{}", script('^', above)),
        ("msubsup" | "munderover", [base, below, above]) => {
            [base.clone(), script('_', below), script('^', above)].concat()
        }
        ("mfrac", [above, below]) => fraction(above, below),
        ("msqrt", parts) => format!("\\sqrt {}", parts.concat()),
        ("sub", parts) => script('_', &parts.concat()),
        ("sup", parts) => script('^', &parts.concat()),
        ("mspace", _) if !element.attr("width").is_some_and(|it| it.starts_with("neg")) => " ".to_owned(),
        ("annotation", _) => String::new(),
        (_, parts) => parts.concat(),
    }
}

/// A subscript or a superscript.
pub fn script(sign: char, text: &str) -> String {
    match plain(text).as_str() {
        "'" => "'".to_owned(),
        text if text.chars().count() == 1 => format!("{sign}{text}"),
        text => format!("{sign}{{{text}}}"),
    }
}

fn fraction(above: &str, below: &str) -> String {
    let side =
        |text: &str| if pattern!(r"^(?:\d+|\w)$").is_match(text) { text.to_owned() } else { format!("({text})") };
    format!("({}/{})", side(above), side(below))
}

/// With plain signs, and with spaces only between words and numbers.
pub fn plain(formula: &str) -> String {
    let mut text = String::new();
    for letter in formula.chars() {
        match SIGNS.iter().find(|(.., letters)| !letter.is_ascii() && letters.contains(letter)) {
            Some((sign, ..)) => text.push_str(sign),
            None if "⟦⟧`✓".contains(letter) => text.push('?'),
            None => text.push(letter),
        }
    }
    let text = join_thousands(&text.split_whitespace().join(" ").replace("=\u{338}", "!="));
    pattern!(r" ?([-+*/<>=!,;:()|∈^_]|\.\.\.) ?").replace_all(&text, "$1").into_owned()
}

/// `1 000 000` and `1,000,000` become `1000000`.
pub fn join_thousands(text: &str) -> String {
    let number = pattern!(r"\b[1-9]\d{0,2}(?:(?: \d{3})+|(?:,000)+)\b");
    number.replace_all(text, |found: &regex::Captures| found[0].replace([' ', ','], "")).into_owned()
}
