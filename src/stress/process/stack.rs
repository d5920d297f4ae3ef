//! Gives a ready-made command a large stack, where it would not inherit one.
//!
//! On Unix a program's stack is sized by a limit that it inherits, but Java and Node size their own.
//! On Windows the size is written in the executable.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::Path;

use tempfile::TempDir;

use crate::system::files;

/// The stack of a program that is linked for Windows or macOS. Every thread on Windows reserves as
/// much, and a 32-bit program has only 2 GiB of addresses.
pub(in crate::stress) const LINKED_STACK: u32 = 256 << 20;
pub(in crate::stress) const JAVA_STACK_FLAG: &str = "-Xss256m";
pub(in crate::stress) const NODE_STACK_FLAG: &str = "--stack-size=65536";

/// Changes the command to one with a large stack. If it now runs a copy of the program, the folder
/// that holds the copy is returned.
pub(in crate::stress) fn enlarge_stack(
    program: &mut OsString,
    args: &mut Vec<OsString>,
) -> Option<TempDir> {
    let path = Path::new(program);
    // A flag of the user's comes later, and so wins.
    match path.file_stem()?.to_str() {
        Some("java") => args.insert(0, JAVA_STACK_FLAG.into()),
        Some("node" | "nodejs") => args.insert(0, NODE_STACK_FLAG.into()),
        _ if cfg!(windows) && args.is_empty() && path.is_absolute() => {
            let (copy, folder) = copy_with_large_stack(path)?;
            *program = copy;
            return Some(folder);
        }
        _ => {}
    }
    None
}

/// A program with a DLL beside it, as .NET builds them, may work only where it is, so it is not
/// copied. An interpreter may not either, but that has arguments, and does not come here.
fn copy_with_large_stack(program: &Path) -> Option<(OsString, TempDir)> {
    let is_dll = |extension: &OsStr| extension.eq_ignore_ascii_case("dll");
    if files::list(program.parent()?).ok()?.iter().filter_map(|file| file.extension()).any(is_dll) {
        return None;
    }
    // Windows lets a command leave out the extension.
    let program = if program.is_file() { program } else { &program.with_added_extension("exe") };
    let mut image = fs::read(program).ok()?;
    let size = stack_reserve(&mut image)?;
    if u32::from_le_bytes(*size) >= LINKED_STACK {
        return None;
    }
    *size = LINKED_STACK.to_le_bytes();
    let folder = TempDir::with_prefix("rulesim-").ok()?;
    let copy = folder.path().join(program.file_name()?);
    fs::write(&copy, image).ok()?;
    Some((copy.into(), folder))
}

/// The low word of `SizeOfStackReserve`, which is at the same place in 32-bit and 64-bit images.
fn stack_reserve(image: &mut [u8]) -> Option<&mut [u8; 4]> {
    const HEADER_POINTER: usize = 0x3C;
    const FIELD_IN_HEADER: usize = 96;
    let start = u32::from_le_bytes(*image.get(HEADER_POINTER..)?.first_chunk()?);
    let header = image.get_mut(start as usize..).filter(|header| header.starts_with(b"PE\0\0"))?;
    header.get_mut(FIELD_IN_HEADER..)?.first_chunk_mut()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn image_with_stack(size: u32) -> Vec<u8> {
        let mut image = vec![0; 0x200];
        image[..2].copy_from_slice(b"MZ");
        image[0x3C] = 0x80;
        image[0x80..0x82].copy_from_slice(b"PE");
        image[0xE0..0xE4].copy_from_slice(&size.to_le_bytes());
        image
    }

    /// The copy that is made of `mine.exe`, in a folder that also has the file `neighbour`.
    fn copy_of(image: &[u8], neighbour: &str) -> Option<Vec<u8>> {
        let folder = TempDir::new().unwrap();
        let program = folder.path().join("mine.exe");
        fs::write(&program, image).unwrap();
        fs::write(folder.path().join(neighbour), "").unwrap();
        let copy = copy_with_large_stack(&folder.path().join("mine"));
        assert_eq!(fs::read(program).unwrap(), image);
        copy.map(|(copy, _folder)| fs::read(copy).unwrap())
    }

    #[test]
    fn a_copy_differs_only_in_the_size_of_its_stack() {
        let copy = copy_of(&image_with_stack(1 << 20), "mine.cpp");
        assert_eq!(copy, Some(image_with_stack(256 << 20)));
    }

    #[test]
    fn a_program_is_not_copied_if_that_is_needless_or_may_break_it() {
        assert_eq!(copy_of(&image_with_stack(512 << 20), "mine.cpp"), None);
        assert_eq!(copy_of(&image_with_stack(1 << 20), "mine.DLL"), None);
        assert_eq!(copy_of(&image_with_stack(1 << 20)[..0xE2], "mine.cpp"), None);
        assert_eq!(copy_of(&[b'x'; 0x200], "mine.cpp"), None);
    }
}
