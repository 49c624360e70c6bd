// To find a small input on which the solution fails:
//   1. `cfkit add brute {{name}}`, and write a slow solution that is surely right in brute.rs.
//   2. `cfkit stress {{name}}`. It guesses the form of the input from the samples.
// For full-size inputs, run `cfkit spec {{name}}`, put in the limits, and run `cfkit stress {{name}} --max`.
// If no spec can describe the input, write a generator here: `problem!().stress(generate).against(brute)`.

use cfkit_stress::problem;

#[test]
fn samples() {
    problem!().samples_if_any();
}

#[test]
fn agrees_with_brute_force() {
    problem!().brute_force_if_any();
}
