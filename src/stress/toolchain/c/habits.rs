//! Rewrites what C and C++ solutions do that works only where they were written.

use crate::stress::toolchain::lexer::{self, Edits};

/// Names that solutions give to global variables, and that some system's headers or some standard's
/// `namespace std` have taken.
const CLASHING: &str = "y0 y1 yn j0 j1 jn time clock index link read write pipe select signal sleep \
    remove div exp log round floor array map list set queue stack size data empty begin end next \
    prev count rank left right move visit byte distance hash sample search find fill copy min max";

/// Makes `void main()` an ordinary function, which a `main` that returns 0 calls.
pub(super) fn with_int_main(text: &str) -> String {
    let tokens = lexer::tokens(text);
    let mut edits = Edits::new(text);
    let main = lexer::with_depth(&tokens).find_map(|(_, rest)| match rest {
        ["void", name @ "main", "(", ")", ..] | ["void", name @ "main", "(", "void", ..] => {
            Some((*name, ""))
        }
        ["void", name @ "main", "(", ..] => Some((*name, "argc, argv")),
        _ => None,
    });
    let Some((name, args)) = main else { return text.into() };
    edits.replace(&[name], "void_main");
    format!(
        "{}\nint main(int argc, char **argv) {{ void_main({args}); return 0; }}\n",
        edits.apply()
    )
}

/// Makes a path that is built from `__FILE__` lead into the folder of the run.
pub(super) fn with_relative_file_macro(text: &str) -> String {
    let mut edits = Edits::new(text);
    for token in lexer::tokens(text).into_iter().filter(|&token| token == "__FILE__") {
        edits.replace(&[token], "\"./solution.cpp\"");
    }
    edits.apply()
}

/// Renames each global variable whose name may be taken.
pub(super) fn without_clashes(text: &str) -> String {
    let tokens = lexer::tokens(text);
    let globals = lexer::with_depth(&tokens).filter_map(|(depth, rest)| match (depth, rest) {
        (0, [before, name, "[" | "=" | "," | ";", ..]) if *before != ":" => Some(*name),
        _ => None,
    });
    let clashing: Vec<_> =
        globals.filter(|name| CLASHING.split(' ').any(|it| it == *name)).collect();
    let mut edits = Edits::new(text);
    for (at, name) in tokens.iter().enumerate().filter(|(_, name)| clashing.contains(name)) {
        let before = &tokens[..at];
        let is_librarys = tokens.get(at + 1) == Some(&"(")
            || before.ends_with(&["std", ":", ":"])
            || before.ends_with(&["include", "<"]);
        if !is_librarys {
            edits.replace(&[name], format!("{name}_"));
        }
    }
    edits.apply()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_variable_is_renamed_and_the_librarys_name_is_not() {
        assert_eq!(
            without_clashes(
                "#include <time.h>\nint time, size[9]; int f() { size[time] = v.size(); }"
            ),
            "#include <time.h>\nint time_, size_[9]; int f() { size_[time_] = v.size(); }"
        );
    }
}
