//! Printing results that several commands share. Nothing here starts a process.

pub mod advice;
pub mod full_size;
pub mod run;
pub mod samples;
