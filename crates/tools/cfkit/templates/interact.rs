// Plays the judge. `input` is a sample's .in file, with the hidden data. `println!` talks to the solution.

mod tokens;

#[allow(unused_imports)]
use tokens::{Tokens, reject};

#[allow(unused_variables)]
fn interact(input: &mut Tokens, solution: &mut Tokens) {
    // let secret: i64 = input.read();
    // for _ in 0..25 {
    //     let (kind, x): (String, i64) = (solution.read(), solution.read());
    //     match kind.as_str() {
    //         "?" => println!("{}", if secret < x { "<" } else { ">=" }),
    //         "!" if x == secret => return,
    //         _ => reject!("`{kind} {x}` is wrong; the number is {secret}"),
    //     }
    // }
    // reject!("too many queries");
    todo!()
}

fn main() {
    tokens::run_interactor(interact);
}
