//! Reads files up to a limit, and writes them whole or not at all.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::diagnostic::Diagnostic;

/// Reads at most `limit + 1` bytes, so that the caller can tell a file that is too large.
pub(crate) fn read(path: &Path, limit: usize) -> Result<Vec<u8>, Diagnostic> {
    let read = || {
        let file = File::open(path)?;
        let size = file.metadata()?.len();
        read_up_to(file, size.min(limit as u64) as usize, limit)
    };
    read().map_err(|error| cannot_read(path, &error))
}

/// Like [`read`], for a stream that is thought to hold `expected` bytes.
pub(crate) fn read_up_to(from: impl Read, expected: usize, limit: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    bytes.try_reserve(expected + 1)?;
    from.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The paths in a folder, in the order of their names.
pub(crate) fn list(folder: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
    let entries = fs::read_dir(folder)
        .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>());
    let mut paths = entries.map_err(|error| cannot_read(folder, &error))?;
    paths.sort();
    Ok(paths)
}

/// Whether anything has this name, if only a link that leads nowhere.
pub(crate) fn is_taken(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// New files that are of use only together. Unless they are kept, dropping this removes them and
/// the folders that were made for them, so that a command which failed can be given again.
#[derive(Default)]
pub(crate) struct NewFiles {
    files: Vec<PathBuf>,
    /// Each comes after the folder that holds it.
    folders: Vec<PathBuf>,
}

impl NewFiles {
    /// Writes a new file, and its folder if need be. It is an error if the file exists.
    pub fn create(&mut self, path: &Path, content: &[u8]) -> Result<(), Diagnostic> {
        let is_missing = |folder: &&Path| *folder != "" && !is_taken(folder);
        let missing: Vec<_> = path.ancestors().skip(1).take_while(is_missing).collect();
        self.folders.extend(missing.into_iter().rev().map(Path::to_owned));
        let created = staged(path, content).and_then(|file| Ok(file.persist_noclobber(path)?));
        created.map_err(|error| match error.kind() {
            ErrorKind::AlreadyExists if is_taken(path) => already_exists(path),
            _ => cannot_write(path, &error),
        })?;
        self.files.push(path.to_owned());
        Ok(())
    }

    /// As [`Self::create`], for a file that anyone may run.
    pub fn create_program(&mut self, path: &Path, content: &[u8]) -> Result<(), Diagnostic> {
        self.create(path, content)?;
        #[cfg(unix)]
        fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o755))
            .map_err(|error| cannot_write(path, &error))?;
        Ok(())
    }

    pub fn keep(mut self) {
        self.files.clear();
        self.folders.clear();
    }
}

impl Drop for NewFiles {
    fn drop(&mut self) {
        // The failure that led here is the one to report, so a further one is passed over.
        self.files.iter().for_each(|file| _ = fs::remove_file(file));
        self.folders.iter().rev().for_each(|folder| _ = fs::remove_dir(folder));
    }
}

/// Writes a file, in place of any that is there. A link is followed, and permissions are kept.
pub(crate) fn replace(path: &Path, content: &[u8]) -> Result<(), Diagnostic> {
    let replace = || {
        let old = fs::metadata(path).ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            // A device or a pipe is written to, never renamed over.
            return ignore_closed_pipe(fs::write(path, content));
        }
        let target = link_target(path)?;
        let file = staged(&target, content)?;
        if let Some(old) = old {
            file.as_file().set_permissions(old.permissions())?;
        }
        file.persist(target)?;
        Ok(())
    };
    replace().map_err(|error| cannot_write(path, &error))
}

/// Where a path leads through any links, whether or not a file is there yet.
fn link_target(path: &Path) -> io::Result<PathBuf> {
    /// As many as Linux follows.
    const MOST_LINKS: usize = 40;
    let mut path = path.to_owned();
    for _ in 0..=MOST_LINKS {
        let Ok(target) = fs::read_link(&path) else { return Ok(path) };
        path.pop();
        path.push(target);
    }
    Err(io::Error::other("it is a link that leads round in a circle"))
}

/// It is no failure of a write that its reader has seen enough.
pub(crate) fn ignore_closed_pipe(written: io::Result<()>) -> io::Result<()> {
    written.or_else(|error| if error.kind() == ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
}

/// The content in a temporary file beside the path, from where a rename puts it in place.
fn staged(path: &Path, content: &[u8]) -> io::Result<NamedTempFile> {
    let folder = path.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    // Opened as any new file is, it gets the usual permissions rather than private ones.
    let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    file.write_all(content)?;
    Ok(file)
}

pub(crate) fn already_exists(path: &Path) -> Diagnostic {
    Diagnostic::error("file-exists", format!("`{}` already exists", path.display()))
        .help("nothing is overwritten: choose another name, or remove that file")
}

pub(crate) fn cannot_read(path: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::error("cannot-read", format!("cannot read `{}`: {}", path.display(), cause(error)))
}

pub(crate) fn cannot_write(path: &Path, error: &io::Error) -> Diagnostic {
    let message = format!("cannot write `{}`: {}", path.display(), cause(error));
    Diagnostic::error("cannot-write", message)
}

/// The same words on every platform for the common errors.
pub(crate) fn cause(error: &io::Error) -> String {
    match error.kind() {
        ErrorKind::NotFound => "it does not exist".into(),
        ErrorKind::IsADirectory => "it is a folder".into(),
        ErrorKind::PermissionDenied => "permission is denied".into(),
        _ => error.to_string(),
    }
}
