//! Names the folders that `include_dir!` embeds. The macro cannot tell Cargo to watch a folder, so
//! without this a file that was added to one would be missed.
#![allow(clippy::disallowed_macros, reason = "a build script speaks to Cargo by printing")]

fn main() {
    for folder in ["rules", "tests/golden", "src/trace/player"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
