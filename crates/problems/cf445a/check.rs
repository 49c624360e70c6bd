//! Accepts any valid board. Run as `check INPUT OUTPUT ANSWER`, it exits with 0 to accept and 1 to reject.

use std::process::ExitCode;
use std::{env, fs};

pub fn check(input: &str, output: &str) -> Result<(), String> {
    let grid: Vec<_> = input.split_ascii_whitespace().skip(2).map(str::as_bytes).collect();
    let board: Vec<_> = output.split_ascii_whitespace().map(str::as_bytes).collect();
    if board.len() != grid.len() {
        return Err(format!("expected {} rows, found {}", grid.len(), board.len()));
    }
    for (i, (cells, row)) in grid.iter().zip(&board).enumerate() {
        if row.len() != cells.len() {
            return Err(format!("row {}: expected {} cells, found {}", i + 1, cells.len(), row.len()));
        }
        for (j, (&cell, &piece)) in cells.iter().zip(*row).enumerate() {
            let fault = match (cell, piece) {
                (b'-', b'-') => continue,
                (b'-', _) => "a bad cell must stay `-`",
                (_, b'B' | b'W') if i > 0 && board[i - 1][j] == piece => "the same colour as the cell above",
                (_, b'B' | b'W') if j > 0 && row[j - 1] == piece => "the same colour as the cell to the left",
                (_, b'B' | b'W') => continue,
                _ => "a good cell must hold B or W",
            };
            return Err(format!("row {}, column {}: {fault}", i + 1, j + 1));
        }
    }
    Ok(())
}

fn main() -> ExitCode {
    let read = |argument| {
        let path = env::args_os().nth(argument).expect("usage: check INPUT OUTPUT ANSWER");
        String::from_utf8_lossy(&fs::read(path).expect("the file can be read")).into_owned()
    };
    match check(&read(1), &read(2)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(reason) => {
            eprintln!("{reason}");
            ExitCode::FAILURE
        }
    }
}
