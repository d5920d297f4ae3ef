//! Packs the bundled puzzles and their golden files into one archive, which `src/bundled.rs` embeds.
#![allow(
    clippy::disallowed_macros,
    clippy::disallowed_methods,
    reason = "a build script works on files"
)]

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    // Relocating the program costs a sixth of a short run.
    if env::var("TARGET").is_ok_and(|target| target.ends_with("-linux-gnu")) {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
    let mut archive = Vec::new();
    let mut index = String::from("[\n");
    for folder in ["rules", "tests/golden"] {
        println!("cargo::rerun-if-changed={folder}");
        pack(folder, &mut archive, &mut index)?;
    }
    index.push(']');
    // `include_dir!` embeds the player, but cannot tell Cargo so.
    println!("cargo::rerun-if-changed=src/trace/player");
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(out.join("bundled.bin"), archive)?;
    fs::write(out.join("bundled_index.rs"), index)
}

/// Appends the path and then the content of each file at or under `path`, in the order of their names.
fn pack(path: &str, archive: &mut Vec<u8>, index: &mut String) -> io::Result<()> {
    if Path::new(path).is_dir() {
        let entries = fs::read_dir(path)?.map(|entry| Ok(entry?.file_name()));
        let mut names = entries.collect::<io::Result<Vec<_>>>()?;
        names.sort();
        for name in names {
            pack(&format!("{path}/{}", name.display()), archive, index)?;
        }
    } else if [".rules", ".in", ".out", ".ans"].iter().any(|suffix| path.ends_with(suffix)) {
        let start = archive.len();
        archive.extend(path.as_bytes());
        let middle = archive.len();
        archive.extend(fs::read(path)?);
        writeln!(index, "[{start}, {middle}, {}],", archive.len()).map_err(io::Error::other)?;
    }
    Ok(())
}
