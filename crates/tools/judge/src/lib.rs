//! Runs a program under limits and gives a verdict.
