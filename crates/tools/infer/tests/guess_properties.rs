//! What holds of a guess whatever the samples are.

use cfkit_infer::guess;
use cfkit_spec::{Small, Spec};

/// Xorshift, seeded.
struct Random(u64);

impl Random {
    fn below(&mut self, count: usize) -> usize {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        (self.0 >> 11) as usize % count
    }
}

const USUAL_SPECS: [&str; 12] = [
    "n:1..100 k:1..n; a[n]:-1e9..1e9",
    "tests:1..50; n:1..100; a[n]:1..n; b[n-1]:0..1",
    "tests:1..50; a,b:1..1e18",
    "n,m:1..50; n{row[m]:[.#]}",
    "n,m:1..50; n{a[m]:0..1000}",
    "n:2..100; tree(n) w:1..1e9",
    "n:2..100 m:n-1..200; graph(n,m) connected",
    "tests:1..50; n:2..100; tree(n); s[n]:[RB]",
    "n,q:1..100; a[n]:1..1e9; q{1 i:1..n x:1..1e9 | 2 l<=r:1..n | 3}",
    "s[1..50]:[a-z]; q:1..50; q{l<=r:1..len(s) c:[a-z]}",
    "n:1..100; n{x,y:-100..100} distinct",
    "n:1..9; n{k:1..9 a[k]:1..99}",
];

fn samples_of(spec: &str, seed: u64) -> Vec<Vec<u8>> {
    let spec = Spec::parse(spec).unwrap();
    (0..3).map(|sample| spec.small(Small { tests: 3, ..Small::new(3 * seed + sample) }).unwrap()).collect()
}

/// Whether there is a guess. If so, it must accept the samples.
#[track_caller]
fn is_guessed(samples: &[Vec<u8>]) -> bool {
    let Some(text) = guess(&samples.iter().map(Vec::as_slice).collect::<Vec<_>>()) else { return false };
    let spec = Spec::parse(&text).unwrap();
    for sample in samples {
        assert!(spec.check(sample).is_ok(), "{text}refuses\n{}", String::from_utf8_lossy(sample));
    }
    true
}

#[test]
fn samples_of_usual_specs_get_a_guess_that_accepts_them() {
    for spec in USUAL_SPECS {
        for seed in 0..20 {
            assert!(is_guessed(&samples_of(spec, seed)), "{spec}, seed {seed}");
        }
    }
}

const ODD_TOKENS: &str = "0 1 2 3 -1 -0 007 +1 0.5 -0.0 1. 1e9 127 9999999999999999999 -9999999999999999999 \
    170141183460469231731687303715884105728 a if i \" // ] [ \\ - ^ ; { } | ' ( ) () é \0";

#[test]
fn damaged_samples_cause_no_panic() {
    let odd: Vec<_> = ODD_TOKENS.split(' ').chain(["", "\n"]).collect();
    let mut random = Random(1);
    for seed in 0..300 {
        let mut samples = samples_of(USUAL_SPECS[random.below(USUAL_SPECS.len())], seed);
        samples.truncate(1 + random.below(3));
        let text = String::from_utf8(samples[0].clone()).unwrap().replace('\n', " \n ");
        let mut tokens: Vec<_> = text.split(' ').collect();
        for _ in 0..1 + random.below(3) {
            let at = random.below(tokens.len());
            tokens[at] = odd[random.below(odd.len())];
        }
        samples[0] = tokens.join(" ").into_bytes();
        is_guessed(&samples);
    }
}

#[test]
fn no_text_causes_a_panic() {
    let odd: Vec<_> = ODD_TOKENS.split(' ').collect();
    let mut random = Random(2);
    for _ in 0..1000 {
        let words: Vec<_> = (0..1 + random.below(4)).map(|_| odd[random.below(odd.len())]).collect();
        let sample = |random: &mut Random| -> Vec<u8> {
            let token = |_| words[random.below(words.len())].to_owned() + [" ", "\n"][random.below(2)];
            (0..words.len() * 2).map(token).collect::<String>().into_bytes()
        };
        let samples: Vec<_> = (0..1 + random.below(2)).map(|_| sample(&mut random)).collect();
        is_guessed(&samples);
    }
    assert!(!is_guessed(&[vec![0xff, 0xfe, b'1', 0]]));
}

#[test]
fn large_samples_end() {
    let path: String = (1..20_000).map(|vertex| format!("{vertex} {}\n", vertex + 1)).collect();
    assert!(is_guessed(&[format!("20000\n{path}").into_bytes()]));
    assert!(is_guessed(&[format!("100000\n{}\n", "7 1 ".repeat(50_000)).into_bytes()]));
    assert!(is_guessed(&[format!("20000\n{}", "2\n9 1\n1\n30\n".repeat(10_000)).into_bytes()]));
    for line in ["1\n", "0\n", "2 2\n", "a"] {
        is_guessed(&[line.repeat(60_000).into_bytes()]);
    }
    is_guessed(&vec![b"1 1\n1\n".to_vec(); 200]);
    assert!(!is_guessed(&["1 ".repeat(10_000_000).into_bytes()]));
}
