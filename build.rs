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
    link_for_a_quick_start();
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

/// Relocating the program and loading the unwinder's library each cost a tenth of a short run.
fn link_for_a_quick_start() {
    let has = |variable, part| env::var(variable).is_ok_and(|value| value.contains(part));
    if has("TARGET", "-linux-gnu") && !has("CARGO_CFG_TARGET_FEATURE", "crt-static") {
        println!("cargo::rustc-link-arg-bins=-no-pie");
        println!(
            "cargo::rustc-link-arg-bins=-Wl,--push-state,--whole-archive,-lgcc_eh,--pop-state"
        );
    }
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
