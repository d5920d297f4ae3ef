//! What the tests share: the built program, and folders to run it in.

use std::fs;
use std::path::{Path, PathBuf};

use assert_cmd::Command;
use tempfile::TempDir;

pub const ENGINES: [&str; 3] = ["vm", "templates", "jit"];

/// A path in the project.
pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The program, to be run at the top of the project.
pub fn rulesim() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_rulesim"));
    command.current_dir(project("")).env_remove("CLICOLOR_FORCE");
    command
}

/// Every file with this extension in a folder or below it, in order.
pub fn files_under(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            files.extend(files_under(&path, extension));
        } else if path.extension().is_some_and(|found| found == extension) {
            files.push(path);
        }
    }
    files.sort();
    files
}

/// How a run of the program ended.
#[derive(Debug, PartialEq, Eq)]
pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self {
            code: output.status.code(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }

    /// Standard output, which must be that of a success.
    #[track_caller]
    pub fn success(self) -> String {
        assert_eq!(self.code, Some(0), "{}{}", self.stdout, self.stderr);
        self.stdout
    }

    /// Standard error, which must be that of a failure that printed no result.
    #[track_caller]
    pub fn failure(self) -> String {
        assert_eq!((self.code, self.stdout.as_str()), (Some(1), ""), "{}", self.stderr);
        self.stderr
    }
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in:\n{text}");
}

/// An empty folder, which is removed when this is dropped.
pub struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    pub fn write(&self, file: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), content).unwrap();
        self
    }

    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    /// Runs the program in this folder, with nothing on standard input.
    pub fn run(&self, args: &[&str]) -> Ran {
        self.run_on(args, "")
    }

    pub fn run_on(&self, args: &[&str], input: impl Into<Vec<u8>>) -> Ran {
        Ran::of(rulesim().current_dir(self.0.path()).args(args).write_stdin(input))
    }
}

/// The text that a page holds, packed, in the element with this id.
pub fn stored_in(page: &str, id: &str) -> String {
    use base64::Engine as _;
    let (_, rest) =
        page.split_once(&format!(r#"id="{id}" type="application/octet-stream">"#)).unwrap();
    let packed = base64::engine::general_purpose::STANDARD.decode(rest.split('<').next().unwrap());
    String::from_utf8(miniz_oxide::inflate::decompress_to_vec_zlib(&packed.unwrap()).unwrap())
        .unwrap()
}
