use cfkit_stress::problem;

#[test]
fn samples() {
    problem!("{{binary}}").samples_if_any();
}
