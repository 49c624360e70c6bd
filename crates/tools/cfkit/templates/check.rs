// Decides whether an output is right. It may differ from the answer, which is only one of the right ones.

mod tokens;

#[allow(unused_imports)]
use tokens::{Tokens, reject};

#[allow(unused_variables)]
fn check(input: &mut Tokens, output: &mut Tokens, answer: &mut Tokens) {
    // let n: usize = input.read();
    // let parts: Vec<i64> = output.read_many(n);
    // let best: i64 = answer.read();
    // if parts.iter().sum::<i64>() != best {
    //     reject!("the sum is not {best}");
    // }
    todo!()
}

fn main() {
    tokens::run_checker(check);
}
