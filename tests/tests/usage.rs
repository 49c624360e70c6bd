//! Help, and the exit code for wrong usage.

use cfkit_tests::Scratch;

#[test]
fn help_has_examples() {
    Scratch::empty().cfkit(&["--help"]).exits(0).says("Examples:");
}

#[test]
fn an_unknown_command_is_a_usage_error() {
    Scratch::empty().cfkit(&["frobnicate"]).exits(2).says("--help");
}
