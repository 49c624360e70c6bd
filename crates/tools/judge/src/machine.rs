//! Telling a fault of the machine from a fault of the code, in what a compiler said.

/// How Unix and Windows say that the disk is full.
pub const DISK_IS_FULL: &[&str] =
    &["No space left on device", "Disk quota exceeded", "not enough space on the disk", "(os error 112)"];

/// How Unix says that a file reached `ulimit -f`: as an error, as a signal, or in a shell's words.
pub const FILE_IS_TOO_LARGE: &[&str] = &["File too large", "SIGXFSZ", "File size limit exceeded"];

const INSTALL_A_LINKER: &str = if cfg!(windows) {
    "install the Visual Studio C++ Build Tools, which have the linker"
} else if cfg!(target_os = "macos") {
    "install the linker with `xcode-select --install`"
} else {
    "install a C compiler such as gcc, which has the linker"
};

/// What to do about the machine, if the compiler's errors point to it.
pub fn remedy(errors: &str) -> Option<&'static str> {
    // Only a message counts, and not a line of the code that it quotes.
    let is_message =
        |line: &&str| !line.trim_start().trim_start_matches(char::is_numeric).trim_start().starts_with('|');
    let says = |words: &[&str]| errors.lines().filter(is_message).any(|line| words.iter().any(|it| line.contains(it)));
    if says(DISK_IS_FULL) {
        Some("free some disk space, as `cargo clean` does")
    } else if says(FILE_IS_TOO_LARGE) {
        Some("raise the limit on the size of a file (`ulimit -f`)")
    } else if says(&["dlltool"]) {
        Some("run `rustup default stable-msvc`, or install MinGW's binutils and put its dlltool on the PATH")
    } else if says(&["error: linker `", "could not exec the linker"]) {
        Some(INSTALL_A_LINKER)
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_machine_is_blamed_by_a_message_and_not_by_quoted_code() {
        assert_eq!(remedy("error: linker `cc` not found\n  |\n  = note: No such file"), Some(INSTALL_A_LINKER));
        assert!(remedy("error: Error calling dlltool 'dlltool.exe': program not found").unwrap().contains("msvc"));
        assert!(remedy("error: linking failed\n  = note: ld: No space left on device").unwrap().contains("disk"));
        assert_eq!(remedy("error[E0308]: mismatched types\n12 |  let a: u8 = \"File too large\";"), None);
    }
}
