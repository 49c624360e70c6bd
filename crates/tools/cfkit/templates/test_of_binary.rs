use cfkit_stress::problem;

#[test]
fn samples() {
    problem!("{{binary}}").samples_if_any();
}

#[test]
fn agrees_with_brute_force() {
    problem!("{{binary}}").brute_force_if_any();
}
