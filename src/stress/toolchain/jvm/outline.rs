//! Reads just enough of a Java source to know what it declares, imports and uses.

use std::collections::BTreeSet;

use crate::stress::toolchain::lexer;

#[derive(Debug, Default)]
pub(super) struct Outline<'a> {
    pub package: String,
    pub imports: Vec<Import<'a>>,
    /// The top-level classes.
    pub classes: Vec<&'a str>,
    pub public: Option<&'a str>,
    /// The classes at any depth.
    pub declared: BTreeSet<&'a str>,
    /// Every name after the imports.
    pub names: BTreeSet<&'a str>,
    /// The top-level classes with a `main` method.
    runnable: Vec<&'a str>,
}

#[derive(Debug)]
pub(super) struct Import<'a> {
    /// From `import` to the semicolon.
    pub tokens: Vec<&'a str>,
    /// The names between the dots, of which the last may be `*`.
    pub path: Vec<&'a str>,
}

impl<'a> Outline<'a> {
    pub fn of(source: &'a str) -> Self {
        let tokens = lexer::tokens(source);
        let mut outline = Self::default();
        let (mut is_public, mut body) = (false, 0);
        for (at, (depth, rest)) in lexer::with_depth(&tokens).enumerate() {
            let statement =
                || &rest[..rest.iter().position(|&it| it == ";").map_or(1, |end| end + 1)];
            match (depth, rest) {
                (0, ["package", ..]) => outline.package = path(statement()).join("."),
                (0, ["import", ..]) => {
                    let tokens = statement().to_vec();
                    body = at + tokens.len();
                    outline.imports.push(Import { path: path(&tokens), tokens });
                }
                (0, ["public", ..]) => is_public = true,
                (_, ["class" | "interface" | "enum" | "record", name, ..])
                    if lexer::is_name(name) =>
                {
                    outline.declared.insert(name);
                    if depth == 0 {
                        outline.classes.push(name);
                        outline.public = outline.public.or(is_public.then_some(name));
                    }
                }
                (1, ["void", "main", "(", ..]) => outline.runnable.extend(outline.classes.last()),
                // Since Java 21 a file may be the body of a class, which is named after the file.
                (0, ["void", "main", "(", ..]) => outline.public = Some("Main"),
                _ => {}
            }
        }
        outline.names = tokens[body..].iter().copied().filter(|it| lexer::is_name(it)).collect();
        outline
    }

    /// The class to start. If several have a `main`, it is the one that a judge would run.
    pub fn entry(&self) -> &'a str {
        let usual = self.public.into_iter().chain(["Main", "Solution"]);
        let class = usual.chain(self.runnable.clone()).find(|name| self.runnable.contains(name));
        class.or(self.public).or(self.classes.first().copied()).unwrap_or("Main")
    }
}

/// The names that a `package` or `import` statement joins with dots.
fn path<'a>(statement: &[&'a str]) -> Vec<&'a str> {
    statement[1..].iter().copied().filter(|it| !matches!(*it, "static" | "." | ";")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_literals_and_inner_classes_are_not_taken_for_the_entry() {
        let outline = Outline::of(
            r#"package week1.day2; // public class Wrong {
               /* class Other { void main( */
               class Point { char c = '{'; String s = "\"{"; public static class Inner {} }
               public final class Solution { public static void main(String[] args) {} }"#,
        );
        assert_eq!(outline.public, Some("Solution"));
        assert_eq!((outline.package.as_str(), outline.entry()), ("week1.day2", "Solution"));
    }

    #[test]
    fn the_entry_need_not_be_public() {
        let outline =
            Outline::of("class Pair {} class Any { static public void main(String... a) {} }");
        assert_eq!((outline.public, outline.entry()), (None, "Any"));
    }
}
