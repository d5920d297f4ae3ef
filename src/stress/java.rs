//! Reads just enough of a Java source to name its file and the class to start.

#[derive(Debug, Default)]
pub(super) struct Classes<'a> {
    package: String,
    pub public: Option<&'a str>,
    /// The top-level classes with a `main` method.
    runnable: Vec<&'a str>,
}

impl<'a> Classes<'a> {
    pub fn of(source: &'a str) -> Self {
        let tokens = tokens(source);
        let mut classes = Self::default();
        let (mut depth, mut is_public, mut class) = (0, false, "Main");
        for at in 0..tokens.len() {
            match (depth, &tokens[at..]) {
                (_, ["{", ..]) => depth += 1,
                (_, ["}", ..]) => depth -= 1,
                (0, ["package", rest @ ..]) => {
                    classes.package = rest.iter().copied().take_while(|&it| it != ";").collect();
                }
                (0, ["public", ..]) => is_public = true,
                (0, ["class" | "interface" | "enum" | "record", name, ..]) if is_name(name) => {
                    class = name;
                    if std::mem::take(&mut is_public) {
                        classes.public = Some(name);
                    }
                }
                (1, ["void", "main", "(", ..]) => classes.runnable.push(class),
                _ => {}
            }
        }
        classes
    }

    /// The full name of the class to start. If several have a `main`, it is the one that a judge
    /// would run.
    pub fn entry(&self) -> String {
        let usual = self.public.into_iter().chain(["Main", "Solution"]);
        let class = usual.chain(self.runnable.clone()).find(|name| self.runnable.contains(name));
        let class = class.or(self.public).unwrap_or("Main");
        if self.package.is_empty() { class.into() } else { format!("{}.{class}", self.package) }
    }
}

fn is_name(token: &str) -> bool {
    token.starts_with(in_name)
}

fn in_name(character: char) -> bool {
    character.is_alphanumeric() || character == '_' || character == '$'
}

/// The names and the punctuation characters, without comments and literals.
fn tokens(mut rest: &str) -> Vec<&str> {
    const SKIPPED: [(&str, &str); 5] =
        [("//", "\n"), ("/*", "*/"), ("\"\"\"", "\"\"\""), ("\"", "\""), ("'", "'")];
    let mut tokens = Vec::new();
    while let Some(first) = rest.chars().next() {
        if let Some((open, close)) = SKIPPED.into_iter().find(|(open, _)| rest.starts_with(open)) {
            rest = after(&rest[open.len()..], close, open == close);
            continue;
        }
        let name = rest.find(|character| !in_name(character)).unwrap_or(rest.len());
        let (token, others) = rest.split_at(name.max(first.len_utf8()));
        if !first.is_whitespace() {
            tokens.push(token);
        }
        rest = others;
    }
    tokens
}

/// What follows the first `close`.
fn after<'a>(text: &'a str, close: &str, has_escapes: bool) -> &'a str {
    let mut characters = text.chars();
    loop {
        if let Some(rest) = characters.as_str().strip_prefix(close) {
            return rest;
        }
        match characters.next() {
            Some('\\') if has_escapes => _ = characters.next(),
            Some(_) => {}
            None => return "",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_literals_and_inner_classes_are_not_taken_for_the_entry() {
        let classes = Classes::of(
            r#"package week1.day2; // public class Wrong {
               /* class Other { void main( */
               class Point { char c = '{'; String s = "\"{"; public static class Inner {} }
               public final class Solution { public static void main(String[] args) {} }"#,
        );
        assert_eq!(classes.public, Some("Solution"));
        assert_eq!(classes.entry(), "week1.day2.Solution");
    }

    #[test]
    fn the_entry_need_not_be_public() {
        let classes =
            Classes::of("class Pair {} class Any { static public void main(String... a) {} }");
        assert_eq!((classes.public, classes.entry().as_str()), (None, "Any"));
    }
}
