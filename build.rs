//! Packs the bundled puzzles and their golden files into one archive, which `src/bundled.rs`
//! embeds, and chooses how the program is linked.
#![allow(
    clippy::disallowed_macros,
    clippy::disallowed_methods,
    clippy::disallowed_types,
    reason = "a build script works on files"
)]

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

fn main() -> io::Result<()> {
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
    link_for_a_quick_start(&out)?;
    fs::write(out.join("bundled.bin"), archive)?;
    fs::write(out.join("bundled_index.rs"), index)
}

/// Loading shared libraries and relocating the program would take a quarter of a short run, so on
/// glibc it is linked statically where that can be done. Cargo has no setting for that which leaves
/// procedural macros alone, so each shared library is shadowed by a script that names its archive.
fn link_for_a_quick_start(out: &Path) -> io::Result<()> {
    let setting = |name| env::var(name).unwrap_or_default();
    let is_plain_build = setting("TARGET") == setting("HOST")
        && setting("PROFILE") == "release"
        && ["RUSTC_LINKER", "CARGO_ENCODED_RUSTFLAGS"].map(setting).iter().all(String::is_empty);
    let archives = ["gcc_eh", "gcc", "util", "rt", "pthread", "m", "dl", "c"];
    if !(is_plain_build
        && setting("TARGET").ends_with("-linux-gnu")
        && archives.into_iter().all(has_archive))
    {
        return Ok(());
    }
    let group = archives.map(|name| format!("lib{name}.a")).join(" ");
    for library in ["gcc_s", "util", "rt", "pthread", "m", "dl", "c"] {
        fs::write(out.join(format!("lib{library}.so")), format!("GROUP({group})"))?;
    }
    for argument in [&format!("-L{}", out.display()), "-no-pie", "-static"] {
        println!("cargo::rustc-link-arg-bins={argument}");
    }
    Ok(())
}

fn has_archive(name: &str) -> bool {
    let found = Command::new("cc").arg(format!("-print-file-name=lib{name}.a")).output();
    found.is_ok_and(|found| found.stdout.starts_with(b"/"))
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
