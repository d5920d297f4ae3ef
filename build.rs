//! Gathers the golden files and the headers for `src/bundled/`, and tells Cargo to watch the folders
//! that are embedded, which `include_dir!` cannot do.
#![allow(clippy::disallowed_macros, reason = "a build script speaks to Cargo by printing")]
#![allow(clippy::disallowed_methods, reason = "a build script reads and writes files")]

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    for folder in ["rules", "tests/golden", "src/trace/player"] {
        println!("cargo::rerun-if-changed={folder}");
    }
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets it"));
    fs::write(out.join("headers"), headers()?)?;
    fs::write(out.join("golden-files"), golden_files()?)
}

/// `PUZZLE/FILE`, a newline, the content and a NUL, for each file. As one text they cost a run
/// nothing, whereas a table of thousands of files is relocated whenever the program starts.
fn golden_files() -> io::Result<String> {
    let mut text = String::new();
    for (puzzle, folder) in entries(Path::new("tests/golden"), Path::is_dir)? {
        for (file, path) in entries(&folder, is_golden_file)? {
            text += &format!("{puzzle}/{file}\n{}\0", fs::read_to_string(path)?);
        }
    }
    Ok(text)
}

/// `FILE`, a newline, the doc comment that opens it and a NUL, for each rules file.
fn headers() -> io::Result<String> {
    let mut text = String::new();
    for (file, path) in
        entries(Path::new("rules"), |path| path.extension().is_some_and(|it| it == "rules"))?
    {
        let source = fs::read_to_string(path)?;
        let header: String =
            source.split_inclusive('\n').take_while(|line| line.starts_with("##")).collect();
        text += &format!("{file}\n{header}\0");
    }
    Ok(text)
}

/// A file manager may leave files of its own in the folder, which need not be text.
fn is_golden_file(path: &Path) -> bool {
    path.extension().is_some_and(|it| it == "in" || it == "out" || it == "ans")
}

/// The names and paths of a folder's entries of one kind, in order, without the hidden ones.
fn entries(folder: &Path, is_wanted: fn(&Path) -> bool) -> io::Result<Vec<(String, PathBuf)>> {
    let named = |entry: fs::DirEntry| (entry.file_name().display().to_string(), entry.path());
    let mut entries =
        fs::read_dir(folder)?.map(|it| it.map(named)).collect::<io::Result<Vec<_>>>()?;
    entries.retain(|(name, path)| !name.starts_with('.') && is_wanted(path));
    entries.sort();
    Ok(entries)
}
