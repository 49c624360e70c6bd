//! One Cargo package in, one source file out.
