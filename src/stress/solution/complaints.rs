//! Reads what a failed run said, for a file that it missed or another problem of its set-up.

use super::names;
use crate::diagnostic::Diagnostic;
use crate::report;

/// What the runtimes print before and after the name of a file that is not there.
const AROUND_MISSING_FILE: [(&str, &str); 10] = [
    ("No such file or directory: '", "'"),        // Python
    ("FileNotFoundError: ", " not found"),        // NumPy
    ("no such file or directory, open '", "'"),   // Node.js
    ("NoSuchFileException: ", "\n"),              // Java
    ("java.io.FileNotFoundException: ", " ("),    // Java
    ("Could not find file ", "\n"),               // C#
    ("Could not find a part of the path ", "\n"), // C#
    ("open ", ": no such file"),                  // Go
    ("open ", ": The system cannot find"),        // Go on Windows
    ("rb_sysopen - ", " ("),                      // Ruby
];

/// A line with one of these, in a solution's own words, may name a missing file anywhere.
const MISSING_FILE_CUES: [&str; 8] = [
    "no such file",
    "not found",
    "not exist",
    "not open",
    "n't open",
    "to open",
    "error opening",
    "not find",
];

const NOT_INSTALLED: &str = if cfg!(playground) {
    "a browser has only the standard library, so use `rulesim stress` on your own computer"
} else {
    "install it, or put it beside the source or in a folder above that"
};
const WRONG_VERSION: &str = "run it with the version that it was built for";

/// What a runtime prints when it cannot load a program, the problem, and what to do about it.
const LOAD_FAILURES: [(&str, &str, &str); 13] = [
    ("No module named ", "imports a module that is missing", NOT_INSTALLED),
    ("Cannot find module ", "imports a module that is missing", NOT_INSTALLED),
    ("Cannot find package ", "imports a package that is missing", NOT_INSTALLED),
    ("cannot load such file", "requires a library that is missing", NOT_INSTALLED),
    ("ImportError: ", "has an import that fails", "check the name, and the version of Python"),
    ("UnsupportedClassVersionError", "was built for a newer Java", WRONG_VERSION),
    ("You must install or update .NET", "was built for another .NET", WRONG_VERSION),
    (
        "Could not find or load main class",
        "has no class of that name to start",
        "give its source file, or name the folder of its classes: `java -cp . Main`",
    ),
    (
        "Main method not found",
        "has no `main` method",
        "add `public static void main(String[] args)`, which reads the input and prints the answer",
    ),
    ("ClassNotFoundException", "uses a class that is missing", "put it on the class path"),
    (
        "error while loading shared libraries",
        "needs a library that is missing",
        "install it, or link the program statically",
    ),
    (": can't open file ", "is not where the command says", "check the path of the script"),
    (
        "require is not defined in ES module scope",
        "calls `require` in a package of ES modules",
        "give it the extension `.cjs`",
    ),
];

/// The data files that it could not open.
pub(super) fn missing_files(said: &str) -> impl Iterator<Item = String> {
    said.lines().filter_map(missing_file)
}

fn missing_file(line: &str) -> Option<String> {
    let line = format!("{line}\n");
    let by_runtime = AROUND_MISSING_FILE.iter().find_map(|(before, after)| {
        let (name, _) = line.split_once(before)?.1.rsplit_once(after)?;
        Some(name.trim_end_matches('.').trim_matches(['\'', '"']))
    });
    let by_solution = || {
        let lowercase = line.to_lowercase();
        let words = line.split(|it: char| it.is_whitespace() || "'\"`(),".contains(it));
        let mut words = words.map(|word| word.trim_end_matches([':', '.', '!']));
        let has_cue = MISSING_FILE_CUES.iter().any(|cue| lowercase.contains(cue));
        words.find(|word| has_cue && names::has_data_extension(word))
    };
    // Python doubles each backslash.
    let name = by_runtime.or_else(by_solution)?.replace("\\\\", "\\");
    names::may_be_data(&name).then_some(name)
}

pub(super) fn set_up_problem(said: &str) -> Option<Diagnostic> {
    let problem = |code, what: &str, line: &str, help: &str| {
        let help = format!("it says:\n{}{help}", report::quoted(line.trim()));
        Diagnostic::error(code, format!("the solution {what}")).help(help)
    };
    let load_failure = LOAD_FAILURES.iter().find_map(|(cue, what, help)| {
        let line = said.lines().rfind(|line| line.contains(cue))?;
        Some(problem("missing-dependency", what, line, help))
    });
    let syntax = || {
        let help = "correct it, or run it with the version of the language that it is written in";
        Some(problem("build-failed", "has a syntax error", syntax_error(said)?, help))
    };
    // Python says of a program that it cannot find just what it says of a file.
    let program = || {
        let line = said.lines().rfind(|line| line.starts_with("FileNotFoundError"))?;
        let (what, help) = ("runs a program that is missing", "put that program on the PATH");
        said.contains("in _execute_child").then(|| problem("missing-dependency", what, line, help))
    };
    load_failure.or_else(program).or_else(syntax).or_else(|| {
        missing_files(said).next().map(|name| unservable(&format!("`{}`", names::original(&name))))
    })
}

pub(super) fn unservable(file: &str) -> Diagnostic {
    let message = format!("the solution opens {file}, where the input cannot be put");
    Diagnostic::error("missing-file", message)
        .help("have it read standard input, or `input.txt` in its working folder")
}

/// The message of a syntax error in a source file. One in text that the solution parses, as with
/// `eval`, is a bug like any other.
fn syntax_error(said: &str) -> Option<&str> {
    const KINDS: [&str; 3] = ["SyntaxError: ", "IndentationError: ", "TabError: "];
    const NODE_LOADERS: [&str; 3] = ["at wrapSafe", "at compileSourceTextModule", "moduleStrategy"];
    let start = KINDS.iter().find_map(|kind| said.rfind(kind))?;
    let place = said[..start].rfind("File \"");
    let in_python = place.filter(|&at| !said[at..].starts_with("File \"<"));
    let in_node = NODE_LOADERS.iter().any(|frame| said.contains(frame)).then_some(start);
    let end = said[start..].find('\n').map_or(said.len(), |length| start + length);
    Some(&said[in_python.or(in_node)?..end])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_runtime_names_its_missing_file() {
        for said in [
            "FileNotFoundError: [Errno 2] No such file or directory: 'my data/day6'",
            "Error: ENOENT: no such file or directory, open 'my data/day6'",
            "Exception in thread \"main\" java.io.FileNotFoundException: my data/day6 (없음)",
            "Caused by: java.nio.file.NoSuchFileException: my data/day6\r\n\tat Main.main",
            "System.IO.FileNotFoundException: Could not find file 'my data/day6'.",
            "panic: open my data/day6: no such file or directory",
        ] {
            assert_eq!(missing_files(said).collect::<Vec<_>>(), ["my data/day6"], "{said}");
        }
        assert_eq!(missing_file("Unable to open res/6.txt!").as_deref(), Some("res/6.txt"));
    }

    #[test]
    fn a_bug_is_no_problem_of_set_up() {
        for said in [
            "path not found",
            "sh: 1: pause: not found",
            "  File \"a.py\", line 1, in <module>\n  File \"<string>\", line 1\nSyntaxError: bad",
            "SyntaxError: Cannot convert x to a BigInt\n    at BigInt (<anonymous>)",
            "java.lang.NoClassDefFoundError: Could not initialize class Main",
        ] {
            assert!(set_up_problem(said).is_none(), "{said}");
        }
    }

    #[test]
    fn a_problem_of_set_up_is_named() {
        for (said, what) in [
            ("ModuleNotFoundError: No module named 'aocd'", "a module that is missing"),
            ("  File \"a.py\", line 3\n    match x:\nSyntaxError: invalid syntax", "syntax error"),
            ("in _execute_child\nFileNotFoundError: No such file or directory: 'z3'", "a program"),
            ("cat: /home/me/input.txt: No such file or directory", "opens `/home/me/input.txt`"),
        ] {
            assert!(set_up_problem(said).unwrap().message().contains(what), "{said}");
        }
    }
}
