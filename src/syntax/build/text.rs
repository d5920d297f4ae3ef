//! Builds quoted text: its escapes and its interpolations.

use super::{Builder, Built, Pair, Parts, Rule};
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::ast::{ExprKind, Literal, TextPart};

impl Builder<'_> {
    pub(super) fn text(&mut self, pair: Pair) -> Built<ExprKind> {
        let mut parts = self.each(Parts::of(pair), |builder, part| match part.as_rule() {
            Rule::expression => builder.expression(part).map(TextPart::Value),
            _ => builder.unescaped(part).map(TextPart::Text),
        })?;
        Ok(match parts.as_mut_slice() {
            [] => ExprKind::Text(String::new()),
            [TextPart::Text(text)] => ExprKind::Text(std::mem::take(text)),
            _ => ExprKind::Interpolation(parts),
        })
    }

    pub(super) fn literal(&mut self, pair: Pair) -> Built<Literal> {
        let span = self.span(&pair);
        match self.text(pair)? {
            ExprKind::Text(text) => Ok(Literal { text, span }),
            _ => Err(Diagnostic::error(
                "interpolated-literal",
                "text in `input` cannot hold a value",
            )
            .at(span, "braces in double quotes stand for a value")
            .help("for the braces themselves, use single quotes")),
        }
    }

    fn unescaped(&self, pair: Pair) -> Built<String> {
        let mut text = String::with_capacity(pair.as_str().len());
        let mut characters = pair.as_str().char_indices();
        while let Some((index, character)) = characters.next() {
            if character != '\\' {
                text.push(character);
                continue;
            }
            text.push(match characters.next().map_or('\\', |(_, escaped)| escaped) {
                'n' => '\n',
                't' => '\t',
                plain @ ('\\' | '"' | '\'' | '{' | '}') => plain,
                other => {
                    let start = self.offset + pair.as_span().start() + index;
                    return Err(unknown_escape(Span::new(start, start + 1 + other.len_utf8())));
                }
            });
        }
        Ok(text)
    }
}

fn unknown_escape(span: Span) -> Diagnostic {
    Diagnostic::error("unknown-escape", "this escape has no meaning")
        .at(span, "")
        .help(r#"write `\\` for a backslash; the other escapes are \n \t \" \' \{ and \}"#)
}
