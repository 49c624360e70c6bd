//! Solutions and brute forces, by the name in the first argument. Each should print the sum of the input's numbers.

use std::process::exit;

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<i128> = text.split_whitespace().map(|word| word.parse().unwrap_or(0)).collect();
    let largest = *numbers.iter().max().unwrap();
    let mut sum: i128 = numbers.iter().sum();
    for name in std::env::args().nth(1).unwrap().split(", ") {
        match name {
            "right" => {}
            "wrong at 5" => sum += i128::from(numbers[1..].contains(&5)),
            "wrong from 300 numbers" => sum += i128::from(numbers.len() >= 300),
            "wrong at 54321" => sum += i128::from(numbers.contains(&54321)),
            "wrong after 0:" => sum += i128::from(text.starts_with("0:")),
            "crashes over 1000" => assert!(largest <= 1000),
            "crashes if the first is over 1000" => assert!(numbers[0] <= 1000),
            "declines 4" if numbers[1..].contains(&4) => exit(77),
            "declines over 1000" if largest > 1000 => exit(77),
            "declines all but 1" if largest > 1 => exit(77),
            "declines all but times" if !is_time(text.trim()) => exit(77),
            _ => assert!(name.starts_with("declines")),
        }
    }
    println!("{sum}");
}

/// As in `7:45:10`.
fn is_time(word: &str) -> bool {
    word.bytes().map(|letter| if letter.is_ascii_digit() { b'0' } else { letter }).eq(*b"0:00:00")
}
