//! Giving an executable the judge's stack, however it was linked.
//!
//! On Linux a resource limit does it. Windows and macOS read the size from the executable, so a copy is patched.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::process::STACK_BYTES;
use crate::{Error, Result};

/// The executable to run in place of `executable`: itself, or a copy in `folder`.
pub fn with_judges_stack(executable: &Path, folder: &Path) -> Result<PathBuf> {
    if cfg!(target_os = "linux") {
        return Ok(executable.to_owned());
    }
    let mut image = fs::read(executable).map_err(Error::io("read", executable))?;
    if patch(&mut image).is_none() {
        return Ok(executable.to_owned());
    }
    let copy = folder.join(executable.file_name().unwrap_or_default());
    fs::write(&copy, image)
        .and_then(|()| fs::set_permissions(&copy, fs::metadata(executable)?.permissions()))
        .map_err(Error::io("write", &copy))?;
    if cfg!(target_os = "macos") {
        // The patch breaks the linker's signature, without which Apple silicon runs nothing.
        let signed = Command::new("/usr/bin/codesign").args(["--force", "--sign", "-"]).arg(&copy).output();
        let signed = signed.map_err(Error::io("sign", &copy))?;
        if !signed.status.success() {
            let message = format!("cannot sign {}: {}", copy.display(), String::from_utf8_lossy(&signed.stderr));
            return Err(Error::setup(message, "install Apple's tools with `xcode-select --install`"));
        }
    }
    Ok(copy)
}

/// Sets the stack size in a 64-bit PE or Mach-O image. `None` means that there was nothing to change.
fn patch(image: &mut [u8]) -> Option<()> {
    let at = pe_stack_field(image).or_else(|| mach_o_stack_field(image))?;
    let field = image.get_mut(at..at + 8).filter(|field| **field != STACK_BYTES.to_le_bytes())?;
    field.copy_from_slice(&STACK_BYTES.to_le_bytes());
    Some(())
}

/// `SizeOfStackReserve` in the optional header.
fn pe_stack_field(image: &[u8]) -> Option<usize> {
    const PE32_PLUS: usize = 0x20B;
    let header = word(image, 0x3C).filter(|_| image.starts_with(b"MZ"))?;
    let optional = header + 24;
    (image.get(header..)?.starts_with(b"PE\0\0") && word(image, optional)? & 0xFFFF == PE32_PLUS)
        .then_some(optional + 72)
}

/// `stacksize` in the `LC_MAIN` load command.
fn mach_o_stack_field(image: &[u8]) -> Option<usize> {
    const MAGIC_64: usize = 0xFEED_FACF;
    const LC_MAIN: usize = 0x8000_0028;
    let commands = word(image, 16).filter(|_| word(image, 0) == Some(MAGIC_64))?;
    let starts = std::iter::successors(Some(32), |&at| Some(at + word(image, at + 4)?));
    starts.take(commands).find(|&at| word(image, at) == Some(LC_MAIN)).map(|at| at + 16)
}

fn word(image: &[u8], at: usize) -> Option<usize> {
    Some(u32::from_le_bytes(*image.get(at..)?.first_chunk()?) as usize)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn image(words: &[(usize, u32)]) -> Vec<u8> {
        let mut image = vec![0; 512];
        for &(at, word) in words {
            image[at..at + 4].copy_from_slice(&word.to_le_bytes());
        }
        image
    }

    #[test]
    fn only_the_stack_size_changes_and_a_cut_image_is_left_alone() {
        let pe = [(0, 0x5A4D), (0x3C, 0x80), (0x80, 0x4550), (0x98, 0x20B), (0xE0, 1 << 20)];
        let mach_o = [(0, 0xFEED_FACF), (16, 2), (32, 0x19), (36, 72), (104, 0x8000_0028), (108, 24)];
        for (words, field) in [(&pe[..], 0xE0), (&mach_o[..], 120)] {
            let mut patched = image(words);
            assert!((0..field + 8).all(|length| patch(&mut patched[..length]).is_none()));
            assert!(patch(&mut patched).is_some());
            assert_eq!(patched, image(&[words, &[(field, 256 << 20)]].concat()));
            assert!(patch(&mut patched).is_none());
        }
    }
}
