//! Names that stand for nothing, or for the wrong thing.

use super::{closest, habits, suggest};
use crate::builtins::{self, Role, TABLE};
use crate::check::declare::Entity;
use crate::check::index::Referent;
use crate::check::types::NAMED_TYPES;
use crate::check::{Checker, error};
use crate::diagnostic::Diagnostic;
use crate::limits::{MAX_CHECK_ERRORS, MAX_TYPE_WIDTH};
use crate::program::{Expr, KindId, ROUTE_MEMBERS, Type};
use crate::syntax::ast;

impl<'a> Checker<'a> {
    /// Whether an unknown name is worth a message: once, and not if a syntax error may explain it.
    fn is_news(&mut self, name: &'a ast::Name) -> bool {
        !self.names_missing
            && self.diagnostics.len() < MAX_CHECK_ERRORS
            && self.unknown.insert(&name.text)
    }

    fn names_where(&self, wanted: impl Fn(Entity) -> bool) -> Vec<&str> {
        self.entities()
            .into_iter()
            .filter(|&(_, entity)| wanted(entity))
            .map(|(name, _)| name)
            .collect()
    }

    fn guess<'c>(
        name: &ast::Name,
        habit: Option<&str>,
        candidates: impl IntoIterator<Item = &'c str>,
    ) -> Option<String> {
        habit.map(str::to_owned).or_else(|| {
            closest(&name.text, candidates).map(|close| format!("did you mean `{close}`?"))
        })
    }

    fn report_unknown(&mut self, name: &ast::Name, message: String, help: Option<String>) {
        let mistake = error("unknown-name", name.span, message);
        self.report(help.into_iter().fold(mistake, Diagnostic::help));
    }

    pub(in crate::check) fn unknown_name(&mut self, name: &'a ast::Name) -> Expr {
        if !self.is_news(name) {
            return self.unknown(name.span);
        }
        let text = name.text.as_str();
        let locals = self.scope.locals.iter().rev().map(|(name, _)| *name);
        let fields =
            self.scope.piece.iter().flat_map(|&kind| {
                self.program[kind].fields.iter().map(|field| field.name.as_str())
            });
        let candidates = locals
            .chain(fields)
            .chain(self.names_where(|_| true))
            .chain(builtin_names(Role::Constant))
            .collect::<Vec<_>>();
        let earlier =
            self.program.locals.iter().rev().take(MAX_TYPE_WIDTH).find(|local| local.name == text);
        let owner = self
            .program
            .kinds
            .iter()
            .find(|kind| kind.fields.iter().any(|field| field.name == text));
        let help = match (owner, earlier) {
            _ if self.scope.sees_number && text == "facing" => Some(
                "`blocked` sees a piece's fields and `number`; test its heading with `when`, in the rule that moves it".into(),
            ),
            (Some(kind), _) => {
                Some(format!("it is a field of `{}`: write `PIECE.{text}`", kind.name))
            }
            (_, Some(_)) if text != "_" => Some(format!(
                "the `{text}` that is declared earlier can be used only in its own block"
            )),
            _ if builtins::lookup(Role::Function, text).next().is_some() => {
                Some(format!("the built-in `{text}` is a function: write `{text}(...)`"))
            }
            _ => Self::guess(name, habits::for_name(text), candidates),
        };
        self.report_unknown(name, format!("nothing is named `{text}` here"), help);
        self.unknown(name.span)
    }

    pub(in crate::check) fn undeclared_target(&mut self, name: &'a ast::Name) -> Expr {
        if self.is_news(name) {
            let locals = self.scope.locals.iter().rev().map(|(name, _)| *name);
            let guess = Self::guess(
                name,
                None,
                locals.chain(self.names_where(|entity| matches!(entity, Entity::Global(_)))),
            );
            let help =
                guess.unwrap_or_else(|| format!("declare it first: `var {} = ...`", name.text));
            self.report_unknown(
                name,
                format!("there is no variable `{}` to assign", name.text),
                Some(help),
            );
        }
        self.unknown(name.span)
    }

    pub(in crate::check) fn unknown_function(&mut self, name: &'a ast::Name) -> Expr {
        let text = name.text.as_str();
        let help = match self.entity(text) {
            Some(Entity::Layer(_)) => format!("read a cell of a layer as `{text}[c]`"),
            Some(Entity::Kind(_)) => format!("make a piece with `place {text} at CELL`"),
            Some(Entity::Tiles(_)) => "name one of its tiles".to_owned(),
            None if self.find_local(text).is_none()
                && builtins::lookup(Role::Constant, text).next().is_none() =>
            {
                if self.is_news(name) {
                    let own = self.names_where(|entity| {
                        matches!(entity, Entity::Function(_) | Entity::Record(_))
                    });
                    let member =
                        TABLE.iter().find(|entry| entry.name == text && entry.receiver().is_some());
                    let member = member
                        .map(|entry| format!("it is written after a dot: `{}`", entry.signature));
                    let help = Self::guess(
                        name,
                        habits::for_name(text).or(member.as_deref()),
                        own.into_iter().chain(builtin_names(Role::Function)),
                    );
                    self.report_unknown(
                        name,
                        format!("there is no function or rule `{text}`"),
                        help,
                    );
                }
                return self.unknown(name.span);
            }
            _ => "it is a value, so leave out the parentheses".to_owned(),
        };
        self.refuse(
            error("not-callable", name.span, format!("`{text}` cannot be called")).help(help),
        )
    }

    pub(in crate::check) fn unknown_type(&mut self, name: &'a ast::Name) {
        if self.is_news(name) {
            let own = self.names_where(|entity| {
                matches!(entity, Entity::Tiles(_) | Entity::Kind(_) | Entity::Record(_))
            });
            let habit = match self.entity(&name.text) {
                Some(Entity::Tile(tiles, _)) => {
                    Some(format!("it is one tile; its type is `{}`", self.program[tiles].name))
                }
                Some(Entity::Global(_))
                    if self.inputs.items.iter().any(|item| item.name.text == name.text) =>
                {
                    Some(
                        "to give the lines of the input a type, write `N lines of NAME { ... }`"
                            .to_owned(),
                    )
                }
                _ => habits::for_type(&name.text).map(str::to_owned),
            };
            let help = Self::guess(
                name,
                habit.as_deref(),
                own.into_iter().chain(NAMED_TYPES.iter().map(|(name, _)| *name)),
            );
            let help = help.unwrap_or_else(|| "a type is built in, as `int` and `cell` are, or declared by `tiles`, `piece` or `record`".into());
            self.report_unknown(name, format!("there is no type `{}`", name.text), Some(help));
        }
    }

    pub(in crate::check) fn unknown_kind(&mut self, name: &'a ast::Name) {
        if self.is_news(name) {
            let guess = Self::guess(
                name,
                None,
                self.names_where(|entity| matches!(entity, Entity::Kind(_))),
            );
            let help = guess.unwrap_or_else(|| match self.entity(&name.text) {
                Some(Entity::Tile(..)) => {
                    format!("it is a tile: write it on a layer, as in `LAYER[c] = {}`", name.text)
                }
                _ => format!("declare it: `piece {} {{}}`", name.text),
            });
            self.report_unknown(
                name,
                format!("there is no kind of piece `{}`", name.text),
                Some(help),
            );
        }
    }

    pub(in crate::check) fn unknown_shape(&mut self, name: &'a ast::Name) {
        if self.entity(&name.text) != Some(Entity::Unreadable) && self.is_news(name) {
            let own = self.names_where(
                |entity| matches!(entity, Entity::Global(id) if self.program[id].ty == Type::Shape),
            );
            let guess = Self::guess(name, None, own.into_iter().chain(["cells", "chain"]));
            let help = guess.unwrap_or_else(|| "a shape is a picture, `rect(h, w)`, `cells`, `chain` or the name of a top-level `shape`".into());
            self.report_unknown(name, format!("there is no shape `{}`", name.text), Some(help));
        }
    }

    pub(in crate::check) fn unknown_form(&mut self, name: &'a ast::Name) {
        if !self.is_news(name) {
            return;
        }
        let text = name.text.as_str();
        let habit = match (text, self.entity(text)) {
            (_, Some(Entity::Record(_))) => {
                Some(format!("say how its fields are written: `{text} {{ FIELD: int, ... }}`"))
            }
            (_, Some(Entity::Global(_))) => {
                Some(format!("write a range such as `1..{text}`, or `{text} values of int`"))
            }
            ("dir" | "turn", _) => Some(
                "say what the codes mean, as in `codes [north, east, south, west] from 1`".into(),
            ),
            ("bool", _) => Some("write `codes [false, true]`".into()),
            ("str" | "string" | "String" | "line", _) => {
                Some("write `word`, or `text` for the rest of the line".into())
            }
            _ => None,
        };
        let own = self.names_where(|entity| matches!(entity, Entity::Tiles(_) | Entity::Kind(_)));
        let guess = Self::guess(
            name,
            habit.as_deref(),
            own.into_iter().chain(["int", "cell", "word", "char", "text", "grid"]),
        );
        let help = guess.unwrap_or_else(|| {
            "write `int`, a range, `cell`, `word`, `char`, `text`, `codes ...` or `grid`".into()
        });
        self.report_unknown(name, format!("`{text}` is not a form of input"), Some(help));
    }

    pub(in crate::check) fn missing_layer(&mut self, name: &'a ast::Name) {
        if self.is_news(name) {
            let guess = Self::guess(
                name,
                None,
                self.names_where(|entity| matches!(entity, Entity::Layer(_))),
            );
            let help = guess.unwrap_or_else(|| format!("declare it: `layer {}: int`", name.text));
            self.report_unknown(
                name,
                format!("a grid fills a layer, and there is no layer `{}`", name.text),
                Some(help),
            );
        }
    }

    pub(in crate::check) fn not_a_value(&self, name: &ast::Name, entity: Entity) -> Diagnostic {
        let text = &name.text;
        let (what, help) = match entity {
            Entity::Function(id) => {
                let dots = if self.sources.functions[id.index()].1.is_empty() { "" } else { "..." };
                ("must be called", format!("write `{text}({dots})`"))
            }
            Entity::Record(_) => ("is a type, not a value", format!("make one with `{text}(...)`")),
            _ => ("is a type, not a value", "name one of its tiles".to_owned()),
        };
        error("no-value", name.span, format!("`{text}` {what}")).help(help)
    }

    pub(in crate::check) fn no_kind_member(&self, kind: KindId, name: &ast::Name) -> Diagnostic {
        let kind = &self.program[kind].name;
        error("unknown-member", name.span, format!("`{kind}` stands for all its pieces, and has only `.all` and `.on(c)`"))
            .help(format!("take one with `for p in {kind}`, `{kind}[c]` or `first({kind})`, or name it in the input with `as`"))
    }

    pub(in crate::check) fn no_member(&self, ty: &Type, name: &ast::Name) -> Diagnostic {
        let text = name.text.as_str();
        let mistake =
            error("unknown-member", name.span, format!("{} has no `.{text}`", self.describe(ty)));
        let members = self.members(ty);
        let names: Vec<_> = members.iter().map(|&(name, _)| name).collect();
        let habit = match ty {
            Type::List(_) | Type::Set(_) | Type::Map(..) | Type::Text => {
                habits::for_collection(text)
            }
            Type::Cell | Type::Dir => habits::for_position(text),
            Type::Piece(Some(_)) => habits::for_piece(text),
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
        let is_function = matches!(self.entity(text), Some(Entity::Function(_)))
            || builtins::lookup(Role::Function, text).next().is_some();
        match members.iter().find(|(known, _)| *known == text) {
            Some((_, Referent::Builtin(entry))) if entry.role == Role::Method => {
                error("wrong-arguments", name.span, format!("`.{text}` must be called"))
                    .help(format!("it is written `{}`", entry.signature))
            }
            Some(_) => error("not-callable", name.span, format!("`.{text}` is not called"))
                .help("leave out the parentheses"),
            None if let Some(habit) = habit => mistake.help(habit),
            None if is_function => mistake.help(format!(
                "`{text}` is a function: write `{text}(...)`, with the value inside"
            )),
            None => suggest(mistake, text, &names, "it has"),
        }
    }
}

fn builtin_names<'n>(role: Role) -> impl Iterator<Item = &'n str> {
    TABLE.iter().filter(move |entry| entry.role == role).map(|entry| entry.name)
}
