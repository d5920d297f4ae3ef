//! Writes types, expressions that show a value in full, and programs a statement to a line.

use super::generator::Generator;
use super::sorts::{self, Word};

impl Generator {
    /// A type as a program writes it. A record is declared when it is first written.
    pub fn spelt(&mut self, ty: &[Word]) -> String {
        match ty {
            ["spot"] => "cell".into(),
            ["side"] => "dir".into(),
            ["square"] => "area".into(),
            ["list", item @ ..] => format!("[{}]", self.spelt(item)),
            ["set", item @ ..] => format!("{{{}}}", self.spelt(item)),
            ["maybe", value @ ..] => format!("{}?", self.spelt(value)),
            [head @ ("map" | "pair"), parts @ ..] => {
                let (first, second) = sorts::split(parts);
                let (first, second) = (self.spelt(first), self.spelt(second));
                match *head {
                    "map" => format!("{{{first}: {second}}}"),
                    _ => format!("({first}, {second})"),
                }
            }
            ["record", part @ ..] => {
                let (name, part) = (format!("Bag_{}", part.join("_")), self.spelt(part));
                if self.records.iter().all(|(known, _)| *known != name) {
                    let declaration = format!("record {name} {{ n: int = 2, part: {part} }}");
                    self.records.push((name.clone(), declaration));
                }
                name
            }
            _ => ty[0].into(),
        }
    }

    /// An expression that `print` takes, and that shows all there is to a value.
    pub fn shown(&mut self, value: &str, ty: &[Word]) -> String {
        let is_opaque = |word: &Word| {
            matches!(*word, "maybe" | "area" | "square" | "shape" | "reach" | "route")
        };
        if !ty.iter().any(is_opaque) {
            return value.into();
        }
        let name = self.fresh("v");
        match ty {
            ["area" | "square"] => format!("[{name} for {name} in {value}]"),
            ["shape"] => format!("stamp({value}, {})", self.world.cell(&mut self.dice)),
            ["reach"] => {
                format!("[({name}, {value}.distance({name}) ?? -1) for {name} in {value}]")
            }
            ["route"] => format!("({value}.path, {value}.cost)"),
            ["maybe", inner @ ..] => {
                let inner = self.shown(&name, inner);
                format!("(if let {name} = {value} {{ text({inner}) }} else {{ \"none\" }})")
            }
            ["list", item @ ..] => format!("[{} for {name} in {value}]", self.shown(&name, item)),
            ["map", entry @ ..] => self.shown(value, &[&["list", "pair"], entry].concat()),
            ["pair", parts @ ..] => {
                let (first, second) = sorts::split(parts);
                let first = self.shown(&format!("{value}[0]"), first);
                format!("({first}, {})", self.shown(&format!("{value}[1]"), second))
            }
            ["record", part @ ..] => {
                format!("({value}.n, {})", self.shown(&format!("{value}.part"), part))
            }
            _ => unreachable!("no other type holds one that cannot be printed"),
        }
    }
}

/// Breaks a declaration into lines at its blocks and semicolons, except within `( )` and `[ ]`.
pub(super) fn laid_out(declaration: &str) -> String {
    let declaration = declaration.replace(", )", ")");
    let (mut text, mut rest) = (String::new(), &declaration[..]);
    let (mut brackets, mut indent) = (0, 0);
    while let Some(character) = rest.chars().next() {
        let is_break = brackets == 0 && ["{ ", "; ", " }"].iter().any(|it| rest.starts_with(it));
        if is_break {
            indent = indent + usize::from(character == '{') - usize::from(character == ' ');
            let (before, after) = match character {
                '{' => ("{", ""),
                ';' => ("", ""),
                _ => ("", "}"),
            };
            text += &format!("{before}\n{}{after}", "  ".repeat(indent));
            rest = &rest[2..];
        } else {
            brackets += i32::from("([".contains(character)) - i32::from(")]".contains(character));
            text.push(character);
            rest = &rest[character.len_utf8()..];
        }
    }
    text + "\n"
}
