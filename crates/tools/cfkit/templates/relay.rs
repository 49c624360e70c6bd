// Stands between the two runs of the solution. `input` and `output` are those of the first run.
// `println!` writes the input of the second run.

mod tokens;

#[allow(unused_imports)]
use tokens::{Tokens, reject};

#[allow(unused_variables)]
fn relay(input: &mut Tokens, output: &mut Tokens) {
    // let message: String = output.read();
    // if message.len() > 30 {
    //     reject!("the message is too long");
    // }
    // println!("second\n{message}");
    todo!()
}

fn main() {
    tokens::run_relay(relay);
}
