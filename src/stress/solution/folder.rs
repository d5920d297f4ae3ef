//! The folder of a run: what is put there before it, and what that shows afterwards.

use std::cmp::Reverse;
use std::ffi::OsString;
use std::fs::{self, File, FileTimes};
use std::io::{self, Write};
use std::iter;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use tempfile::TempDir;

use super::names::{self, Role};
use super::served::ServedFiles;
use super::temporary_folder;
use crate::diagnostic::Diagnostic;
use crate::limits::MAX_INPUT_BYTES;
use crate::system::files;
use crate::trace::history::Detail;

/// The input is always here, and this file is also standard input.
pub(in crate::stress) const INPUT_FILE: &str = "input.txt";
/// Where a launcher lists the names that were opened and are not served, one on each line.
const OPENED_FILE: &str = ".opened";
/// Where the launcher of a Python solution reports its variables.
const WATCHED_FILE: &str = ".watched";
/// A longer report is cut, and so not used.
const LONGEST_REPORT: usize = 32 << 20;

/// A temporary folder that holds one run of the solution after another.
pub(in crate::stress) struct RunFolder {
    /// Its path as the solution will see it, which on macOS is not the one that it was made by.
    root: PathBuf,
    /// Whether the file system records when a file is read.
    records_reads: bool,
    _folder: TempDir,
}

/// Where things are for one run.
pub(super) struct Layout<'a> {
    folder: &'a RunFolder,
    pub working: PathBuf,
    pub input: PathBuf,
    files: Vec<PlacedFile<'a>>,
}

struct PlacedFile<'a> {
    name: &'a str,
    path: PathBuf,
    is_input: bool,
}

impl RunFolder {
    pub fn new() -> Result<Self, Diagnostic> {
        let folder = temporary_folder()?;
        let resolved = folder.path().canonicalize().ok().filter(|_| cfg!(unix));
        let root = resolved.unwrap_or_else(|| folder.path().into());
        let probe = root.join(INPUT_FILE);
        let tried = place(&probe, b"\n").and_then(|()| fs::read(&probe));
        tried.map_err(|error| files::cannot_write(&root, &error))?;
        Ok(Self { root, records_reads: was_read(&probe), _folder: folder })
    }

    /// Leaves nothing in the folder but the input and the files that are served.
    pub(super) fn prepare<'a>(
        &'a self,
        input: &str,
        served: &'a ServedFiles,
    ) -> Result<Layout<'a>, Diagnostic> {
        let depth = served.files.iter().filter_map(|file| names::depth(&file.name)).max();
        let mut working = self.root.clone();
        working.extend(iter::repeat_n("rulesim", depth.unwrap_or(0)));
        let input_path = working.join(INPUT_FILE);
        let prepared = empty(&self.root).and_then(|()| place(&input_path, input.as_bytes()));
        prepared.map_err(|error| files::cannot_write(&self.root, &error))?;

        let mut files: Vec<_> = served.files.iter().enumerate().collect();
        // If one name is the folder of another, the folder wins.
        files.sort_by_key(|(_, file)| Reverse(file.name.len()));
        let files = files.into_iter().map(|(index, file)| {
            let path = match names::depth(&file.name) {
                Some(_) => working.join(&file.name),
                // Only a launcher can lead the solution here.
                None => self.root.join(format!(".served-{index}")),
            };
            // Without a record of reads, a solution that reads only its sample would go unnoticed.
            let kept = served.kept(file).filter(|_| self.records_reads);
            let kept = kept.and_then(|path| files::read(path, MAX_INPUT_BYTES).ok());
            let is_input = kept.is_none() && file.role != Role::Output;
            // A name that no file can have is reported if the solution misses it.
            _ = place(
                &path,
                if is_input { input.as_bytes() } else { kept.as_deref().unwrap_or(b"") },
            );
            PlacedFile { name: &file.name, path, is_input }
        });
        Ok(Layout { folder: self, files: files.collect(), input: input_path, working })
    }
}

impl Layout<'_> {
    /// Tells a launcher each name that is served with its path, and where to list any others.
    pub fn launcher_env(&self) -> [(&'static str, OsString); 2] {
        let lines = self.files.iter().map(|it| format!("{}\t{}\n", it.name, it.path.display()));
        let opened = self.folder.root.join(OPENED_FILE);
        [("RULESIM_SERVED", lines.collect::<String>().into()), ("RULESIM_OPENED", opened.into())]
    }

    pub fn watcher_env(&self, detail: Detail) -> [(&'static str, OsString); 2] {
        let detail = if detail == Detail::Full { "full" } else { "brief" };
        let report = self.folder.root.join(WATCHED_FILE);
        [("RULESIM_WATCH", detail.into()), ("RULESIM_WATCHED", report.into())]
    }

    /// It is empty if there is none.
    pub fn watcher_report(&self) -> Vec<u8> {
        files::read(&self.folder.root.join(WATCHED_FILE), LONGEST_REPORT).unwrap_or_default()
    }

    /// The names that a launcher has listed.
    pub fn opened(&self) -> Vec<String> {
        let list = fs::read_to_string(self.folder.root.join(OPENED_FILE)).unwrap_or_default();
        list.lines().map(String::from).collect()
    }

    /// Whether any file with the input was read. Where that cannot be told, it is taken to be so.
    pub fn input_was_read(&self) -> bool {
        !self.folder.records_reads || was_read(&self.input) || self.inputs_read().next().is_some()
    }

    /// The names, other than the usual one, by which the input is known to have been read.
    pub fn inputs_read(&self) -> impl Iterator<Item = &str> {
        let others = self.files.iter().filter(|file| file.is_input && file.path != self.input);
        others.filter(|file| was_read(&file.path)).map(|file| file.name)
    }

    /// The name and the start of the file of output that the run has written, if there is one.
    pub fn written_output(&self, limit: usize) -> Option<(String, Vec<u8>)> {
        let listed = files::list(&self.working).unwrap_or_default();
        let paths = self.files.iter().map(|file| &file.path).chain(&listed);
        let mut written = paths.filter(|path| was_written(path));
        written.find_map(|path| {
            let name = path.strip_prefix(&self.working).ok()?.to_str()?;
            let output = (names::role(name) == Role::Output).then(|| files::read(path, limit));
            Some((names::original(name), output?.ok()?))
        })
    }
}

fn empty(folder: &Path) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_type()?.is_dir() {
            fs::remove_dir_all(entry.path())?;
        } else {
            fs::remove_file(entry.path())?;
        }
    }
    Ok(())
}

/// The times that a placed file starts with. They are so old that even a file system that seldom
/// records a read will record the first.
fn long_ago() -> SystemTime {
    UNIX_EPOCH + Duration::from_secs(1_000_000_000)
}

fn place(path: &Path, content: &[u8]) -> io::Result<()> {
    if let Some(folder) = path.parent().filter(|folder| !folder.is_dir()) {
        fs::create_dir_all(folder)?;
    }
    let mut file = File::create_new(path)?;
    file.write_all(content)?;
    file.set_times(FileTimes::new().set_accessed(long_ago()).set_modified(long_ago()))
}

fn was_read(path: &Path) -> bool {
    path.metadata().is_ok_and(|it| it.is_file() && it.accessed().is_ok_and(|at| at > long_ago()))
}

fn was_written(path: &Path) -> bool {
    path.metadata().is_ok_and(|it| it.is_file() && it.modified().is_ok_and(|at| at > long_ago()))
}
