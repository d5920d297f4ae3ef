//! Names after a dot that the value before it does not have.

use super::Advisor;
use super::foreign_names;
use crate::builtins::{self, Role};
use crate::check::messages::{error, suggest};
use crate::check::state::{Entity, Referent, members_of};
use crate::diagnostic::Diagnostic;
use crate::program::{KindId, ROUTE_MEMBERS, Type};
use crate::syntax::ast;

impl Advisor<'_> {
    pub fn no_kind_member(&self, kind: KindId, name: &ast::Name) -> Diagnostic {
        let kind = &self.program[kind].name;
        error("unknown-member", name.span, format!("`{kind}` stands for all its pieces, and has only `.all` and `.on(c)`"))
            .help(format!("take one with `for p in {kind}`, `{kind}[c]` or `first({kind})`, or name it in the input with `as`"))
    }

    pub fn no_member(&self, ty: &Type, name: &ast::Name) -> Diagnostic {
        let text = name.text.as_str();
        let mistake = error(
            "unknown-member",
            name.span,
            format!("{} has no `.{text}`", self.program.describe_type(ty)),
        );
        let members = members_of(ty, self.program, self.sources);
        let names: Vec<_> = members.iter().map(|&(name, _)| name).collect();
        let foreign = match ty {
            Type::List(_) | Type::Set(_) | Type::Map(..) | Type::Text => {
                foreign_names::for_collection(text)
            }
            Type::Cell | Type::Dir => foreign_names::for_position(text),
            Type::Piece(Some(_)) => foreign_names::for_piece(text),
            Type::Piece(None) => Some(
                "it may be of several kinds; test it with `is`, then name it as one: `let one: KIND = p`",
            ),
            Type::Tuple(_) => {
                Some("take it apart with `let (a, b) = ...`, or write `[0]` for its first member")
            }
            Type::Reach if ROUTE_MEMBERS.contains(&text) && text != "path" => Some(
                "only a search with a `goal` gives a route; this one gives the cells that it reaches",
            ),
            Type::Route if text == "distance" => Some("write `.length`"),
            _ => None,
        };
        let is_function = matches!(self.names.entity(text), Some(Entity::Function(_)))
            || builtins::lookup(Role::Function, text).next().is_some();
        match members.iter().find(|(known, _)| *known == text) {
            Some((_, Referent::Builtin(entry))) if entry.role == Role::Method => {
                error("wrong-arguments", name.span, format!("`.{text}` must be called"))
                    .help(format!("it is written `{}`", entry.signature))
            }
            Some(_) => error("not-callable", name.span, format!("`.{text}` is not called"))
                .help("leave out the parentheses"),
            None if let Some(foreign) = foreign => mistake.help(foreign),
            None if is_function => mistake.help(format!(
                "`{text}` is a function: write `{text}(...)`, with the value inside"
            )),
            None => suggest(mistake, text, &names, "it has"),
        }
    }
}
