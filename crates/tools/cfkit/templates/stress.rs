// To find a small input on which the solution fails:
//   1. `cfkit add brute {{name}}`, and write a slow solution that is surely right in brute.rs.
//   2. `cfkit stress {{name}}`. Its inputs follow samples/spec.txt, or else a guess from the samples.
// `cfkit paste` writes that spec from the problem's page, and `cfkit stress {{name}} --max` tries it at full size.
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
