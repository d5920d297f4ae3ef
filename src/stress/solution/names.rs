//! Tells from a file's name what a solution is likely to want with it. A name may have been
//! written for another system than this one.

use std::path::{Component, Path};

/// How many levels above its working folder a solution may look for a file.
const MOST_DEPTH: usize = 6;
const RELOCATED: &str = "_root_";
const DATA_EXTENSIONS: [&str; 11] =
    ["txt", "in", "inp", "input", "dat", "data", "text", "csv", "out", "test", "example"];
/// Those of code, settings, caches and pictures.
const OTHER_EXTENSIONS: &str = "py pyc js ts c h cpp hpp java kt go rs cs class jar so dll exe json \
    toml yaml yml xml ini cfg conf properties lock pkl pickle npy db png jpg gif ttf html";
const SAMPLE_WORDS: [&str; 7] = ["sample", "test", "example", "demo", "small", "dummy", "예제"];
const INPUT_WORDS: [&str; 5] = ["input", "day", "puzzle", "real", "입력"];

/// What a file is for, in falling order of the likelihood that it holds the input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    #[default]
    Input,
    Unknown,
    Sample,
    Output,
}

pub(super) fn role(name: &str) -> Role {
    let file = file_name(name).to_lowercase();
    let folder = name.rsplit(['/', '\\']).nth(1).unwrap_or_default().to_lowercase();
    let has_word = |wanted: &[&str]| {
        file.split(|it: char| !it.is_alphabetic()).any(|word| wanted.contains(&word))
    };
    let is_sample_folder = SAMPLE_WORDS.contains(&folder.trim_end_matches('s'));
    if file.contains("output") || has_word(&["out", "answer", "ans", "result"]) {
        Role::Output
    } else if SAMPLE_WORDS.iter().any(|it| file.contains(it))
        || has_word(&["ex"])
        || is_sample_folder
    {
        Role::Sample
    } else if INPUT_WORDS.iter().any(|it| file.contains(it)) || has_word(&["in"]) {
        Role::Input
    } else {
        Role::Unknown
    }
}

pub(super) fn file_name(name: &str) -> &str {
    name.rsplit(['/', '\\']).next().unwrap_or(name)
}

/// Whether it ends as the name of a file of plain data does.
pub(in crate::stress) fn has_data_extension(name: &str) -> bool {
    file_name(name).rsplit_once('.').is_some_and(|(stem, extension)| {
        let is_listed = DATA_EXTENSIONS.contains(&extension.to_lowercase().as_str());
        // As in `input.12` and `input.day12`.
        let is_numbered = stem == "input" && extension.ends_with(|it: char| it.is_ascii_digit());
        !stem.is_empty() && is_listed || is_numbered
    })
}

/// Whether a file that is opened by this name may be one of data, and is not a library's.
pub(in crate::stress) fn may_be_data(name: &str) -> bool {
    const SYSTEM: [&str; 5] = ["/dev/", "/proc/", "/sys/", "/etc/", "/usr/share/"];
    const LIBRARIES: [&str; 3] = ["site-packages", "dist-packages", "node_modules"];
    let file = file_name(name);
    let extension = file.rsplit_once('.').unwrap_or_default().1.to_lowercase();
    !file.is_empty()
        && !file.starts_with('.')
        && !OTHER_EXTENSIONS.split(' ').any(|other| other == extension)
        && !name.contains(char::is_control)
        && !SYSTEM.iter().any(|folder| name.starts_with(folder))
        && !LIBRARIES.iter().any(|folder| name.contains(folder))
}

/// How many levels above the working folder a name leads. It is `None` if it leads out of the
/// folder of a run, as an absolute path does.
pub(in crate::stress) fn depth(name: &str) -> Option<usize> {
    let (mut above, mut below) = (0, 0);
    for component in Path::new(name).components() {
        match component {
            Component::Prefix(_) | Component::RootDir => return None,
            Component::CurDir => {}
            Component::ParentDir if below == 0 => above += 1,
            Component::ParentDir => below -= 1,
            Component::Normal(_) => below += 1,
        }
    }
    (above <= MOST_DEPTH).then_some(above)
}

/// The relative path that stands for an absolute one in the copy of a source.
pub(in crate::stress) fn relocated(absolute: &str) -> String {
    let has_drive = !absolute.starts_with('/');
    format!("{RELOCATED}{}", absolute.replacen(':', "", has_drive.into()))
}

/// The path as the user wrote it, if it has been relocated.
pub(in crate::stress) fn original(name: &str) -> String {
    match name.strip_prefix(RELOCATED).and_then(|path| path.split_at_checked(1)) {
        Some(("/", rest)) => format!("/{rest}"),
        Some((drive, rest)) => format!("{drive}:{rest}"),
        None => name.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_shows_its_role() {
        for (name, expected) in [
            ("C:\\test\\week1\\Input.txt", Role::Input),
            ("5.in", Role::Input),
            ("res/route.txt", Role::Unknown),
            ("sample_input.txt", Role::Sample),
            ("examples/day06.txt", Role::Sample),
            ("sample_output.txt", Role::Output),
        ] {
            assert_eq!(role(name), expected, "{name}");
        }
    }

    #[test]
    fn code_and_the_files_of_libraries_are_not_data() {
        assert!(may_be_data("inputs/06.puzzle") && may_be_data("06"));
        for name in ["tools.py", ".env", "/proc/cpuinfo", "/a/site-packages/b/entry_points.txt"] {
            assert!(!may_be_data(name), "{name}");
        }
    }

    #[test]
    fn no_name_leads_out_of_the_folder_of_a_run() {
        assert_eq!(depth("./a/../../b/x.txt"), Some(1));
        assert_eq!(depth("/tmp/x.txt"), None);
        assert_eq!(depth(&"../".repeat(MOST_DEPTH + 1)), None);
    }
}
