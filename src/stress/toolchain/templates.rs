//! Guesses the names that a source computes, as `"day" + day + ".txt"` and `"day%02d.txt"` do. Many
//! programs fail on a missing file without naming it, and a wrong guess costs only an unread file.

use std::collections::BTreeSet;
use std::path::Path;

use super::lexer;
use crate::stress::solution::names;

/// Stands for a computed part of a name.
const HOLE: char = '\0';
/// One for the day and one for the year.
const MOST_HOLES: usize = 2;
/// How many tokens may compute one part.
const LONGEST_PART: usize = 10;

/// Gives `None` if the text computes no name. `source` is the path of the solution, which often has
/// the number of its day in it.
pub(super) fn guesses(text: &str, source: &Path) -> Option<Vec<String>> {
    let tokens = lexer::tokens(text);
    let templates = (0..tokens.len()).filter_map(|at| template(&tokens[at..]));
    let templates: Vec<_> = templates
        .filter(|it| {
            (1..=MOST_HOLES).contains(&it.matches(HOLE).count()) && names::has_data_extension(it)
        })
        .collect();
    let values = values(&tokens, source);
    let mut guesses = Vec::new();
    for template in &templates {
        let mut filled = vec![template.trim_start_matches('/').to_owned()];
        for _ in template.matches(HOLE) {
            let fill = |name: String| values.iter().map(move |it| name.replacen(HOLE, it, 1));
            filled = filled.into_iter().flat_map(fill).collect();
        }
        guesses.extend(filled.into_iter().filter(|name| names::depth(name).is_some()));
    }
    (!templates.is_empty()).then_some(guesses)
}

/// The text of the sum of strings that starts here, with a hole for each part that is computed.
fn template(mut tokens: &[&str]) -> Option<String> {
    let mut text = String::new();
    loop {
        text += &with_holes(lexer::string_body(tokens[0])?);
        let ["+", rest @ ..] = &tokens[1..] else { return Some(text) };
        let is_string = |token: &&str| lexer::string_body(token).is_some();
        let next =
            rest.iter().take(LONGEST_PART).take_while(|it| **it != ";").position(is_string)?;
        text.extend((next > 0).then_some(HOLE));
        tokens = &rest[next..];
    }
}

/// Replaces each of `%02d`, `{day:02}`, `${day}` and `$day` with a hole.
fn with_holes(mut format: &str) -> String {
    let mut text = String::new();
    while let Some(start) = format.find(['%', '{', '$']) {
        let (before, field) = format.split_at(start);
        let end = if field.starts_with('%') {
            field.find(|it: char| it.is_ascii_alphabetic()).map(|last| last + 1)
        } else if field.starts_with('{') || field.starts_with("${") {
            field.find('}').map(|last| last + 1)
        } else {
            field[1..].find(|it: char| !it.is_alphanumeric()).map(|length| length + 1)
        };
        text = format!("{text}{before}{HOLE}");
        format = &field[end.unwrap_or(field.len())..];
    }
    text.replace("\\\\", "\\") + format
}

/// The numbers in the end of the source's path, and those that it gives to a day or a year.
fn values(tokens: &[&str], source: &Path) -> BTreeSet<String> {
    let path = source.iter().rev().take(2).filter_map(|part| part.to_str());
    let in_path = path.flat_map(|part| part.split(|it: char| !it.is_ascii_digit()));
    let is_date = |name: &str| ["day", "year"].iter().any(|it| name.to_lowercase().contains(it));
    let after_date = tokens.windows(5).filter(|window| is_date(window[0])).flatten().copied();
    let numbers = in_path.chain(after_date).filter_map(|it| it.parse::<u16>().ok());
    numbers.flat_map(|number| [number.to_string(), format!("{number:02}")]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_computed_name_is_filled_with_the_number_of_the_day() {
        for name in [
            r#""in/day%02d.txt""#,
            r#"format!("in/day{:02}.txt", n)"#,
            r#""/in/day${pad(n)}.txt""#,
            r#""in/day$n.txt""#,
            r#""in/" + "day" + to_string(n) + ".txt""#,
        ] {
            let by_path = guesses(name, Path::new("day6/main.x")).unwrap();
            assert!(by_path.contains(&"in/day06.txt".into()), "{by_path:?}");
            let by_constant = guesses(&format!("const DAY: u8 = 6; {name}"), Path::new("main.x"));
            assert_eq!(by_constant, Some(by_path));
        }
    }

    #[test]
    fn a_message_is_no_name() {
        assert!(
            guesses(r#"printf("%d\n"); print("day " + n + "!"); "$" +"#, Path::new("6.x"))
                .is_none()
        );
    }
}
