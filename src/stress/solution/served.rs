//! The names that a solution opens, and whether it finds the input or the user's own file there.

use std::path::{Path, PathBuf};

use super::names::{self, Role};

/// Each costs a file in every run. The limit also ends the learning from a solution that makes up
/// a new name each time.
pub(super) const MOST_FILES: usize = 32;

#[derive(Clone, Default, PartialEq)]
pub(super) struct ServedFiles {
    pub files: Vec<ServedFile>,
    pub as_argument: bool,
    /// The input replaces the user's files of this role and of those before it. The others keep
    /// their content, since a solution may check itself on a sample before it reads its input.
    replaced: Role,
}

#[derive(Clone, PartialEq)]
pub(super) struct ServedFile {
    pub name: String,
    pub role: Role,
    /// The user's own file of that name.
    original: Option<PathBuf>,
}

impl ServedFiles {
    /// Returns whether the name is new, and is served from now on.
    pub fn add(&mut self, name: &str, user_folders: &[PathBuf]) -> bool {
        let path = Path::new(name);
        let is_users = || user_folders.iter().any(|folder| path.starts_with(folder));
        // A library's settings may be in a file without an extension.
        let is_foreign = path.is_absolute() && !names::has_data_extension(name) && !is_users();
        if self.files.len() == MOST_FILES
            || self.files.iter().any(|file| file.name == name)
            || !names::may_be_data(name)
            || is_foreign && names::role(name) != Role::Input
        {
            return false;
        }
        let portable = names::original(name).replace('\\', "/");
        let places = user_folders.iter().map(|folder| folder.join(&portable));
        let beside = user_folders.first().map(|folder| folder.join(names::file_name(name)));
        let original = places.chain(beside).find(|path| path.is_file());
        self.files.push(ServedFile { name: name.into(), role: names::role(name), original });
        // This may be where it looks for its input, which the other files were taken to be.
        self.replaced = Role::Input;
        true
    }

    pub fn pass_as_argument(&mut self, on: bool) {
        self.as_argument = on;
        self.replaced = Role::Input;
    }

    /// Has the input replace the likeliest of the user's files that it does not replace yet, for a
    /// solution that has read no input. Returns whether there was one.
    pub fn replace_more(&mut self) -> bool {
        let kept = self.files.iter().filter(|file| self.kept(file).is_some());
        let next = kept.map(|file| file.role).filter(|&role| role != Role::Output).min();
        self.replaced = next.unwrap_or(self.replaced);
        next.is_some()
    }

    /// The user's file, if a copy of that is served in place of the input.
    pub fn kept<'a>(&self, file: &'a ServedFile) -> Option<&'a Path> {
        file.original.as_deref().filter(|_| file.role > self.replaced)
    }
}
