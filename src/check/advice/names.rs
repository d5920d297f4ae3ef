//! Names that stand for nothing, or for the wrong thing.

use super::Advisor;
use super::foreign_names;
use crate::builtins::{self, Role, TABLE};
use crate::check::messages::{closest, error};
use crate::check::state::Entity;
use crate::check::types::NAMED_TYPES;
use crate::diagnostic::Diagnostic;
use crate::limits::MAX_TYPE_WIDTH;
use crate::program::Type;
use crate::syntax::ast;

/// What a name has to stand for, in the place where it is written.
#[derive(Clone, Copy)]
pub(in crate::check) enum Expected {
    Value,
    /// The left side of an assignment.
    Variable,
    Function,
    Type,
    /// A kind of piece.
    Kind,
    Shape,
    /// A form of input.
    Form,
    /// The layer that a grid of the input fills.
    GridLayer,
}

impl Advisor<'_> {
    /// The error for a name that stands for nothing of the expected sort.
    pub fn unknown_name(&self, name: &ast::Name, expected: Expected) -> Diagnostic {
        let text = name.text.as_str();
        let (message, help) = match expected {
            Expected::Value => (format!("nothing is named `{text}` here"), self.value_help(text)),
            Expected::Variable => {
                (format!("there is no variable `{text}` to assign"), Some(self.variable_help(text)))
            }
            Expected::Function => {
                (format!("there is no function or rule `{text}`"), self.function_help(text))
            }
            Expected::Type => (format!("there is no type `{text}`"), Some(self.type_help(text))),
            Expected::Kind => {
                (format!("there is no kind of piece `{text}`"), Some(self.kind_help(text)))
            }
            Expected::Shape => (format!("there is no shape `{text}`"), Some(self.shape_help(text))),
            Expected::Form => {
                (format!("`{text}` is not a form of input"), Some(self.form_help(text)))
            }
            Expected::GridLayer => (
                format!("a grid fills a layer, and there is no layer `{text}`"),
                Some(self.layer_help(text)),
            ),
        };
        help.into_iter().fold(error("unknown-name", name.span, message), Diagnostic::help)
    }

    /// The error for calling a name that is no function, or `None` if it stands for nothing at all.
    pub fn not_callable(&self, name: &ast::Name) -> Option<Diagnostic> {
        let text = name.text.as_str();
        let help = match self.names.entity(text) {
            Some(Entity::Layer(_)) => format!("read a cell of a layer as `{text}[c]`"),
            Some(Entity::Kind(_)) => format!("make a piece with `place {text} at CELL`"),
            Some(Entity::Tiles(_)) => "name one of its tiles".to_owned(),
            None if self.scope.find(text).is_none()
                && builtins::lookup(Role::Constant, text).next().is_none() =>
            {
                return None;
            }
            _ => "it is a value, so leave out the parentheses".to_owned(),
        };
        Some(error("not-callable", name.span, format!("`{text}` cannot be called")).help(help))
    }

    pub fn not_a_value(&self, name: &ast::Name, entity: Entity) -> Diagnostic {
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

    fn value_help(&self, text: &str) -> Option<String> {
        let earlier =
            self.program.locals.iter().rev().take(MAX_TYPE_WIDTH).find(|local| local.name == text);
        let mut kinds = self.program.kinds.iter();
        let owner = kinds.find(|kind| kind.fields.iter().any(|field| field.name == text));
        match (owner, earlier) {
            _ if self.scope.sees_number && text == "facing" => Some(
                "`blocked` sees a piece's fields and `number`; test its heading with `when`, in the rule that moves it".into(),
            ),
            _ if text == "value" && self.scope.find("code").is_some() => {
                Some("did you mean `code`?".into())
            }
            (Some(kind), _) => {
                Some(format!("it is a field of `{}`: write `PIECE.{text}`", kind.name))
            }
            (_, Some(_)) if text != "_" => Some(format!(
                "the `{text}` that is declared earlier can be used only in its own block"
            )),
            _ if builtins::lookup(Role::Function, text).next().is_some() => {
                Some(format!("the built-in `{text}` is a function: write `{text}(...)`"))
            }
            _ => guess(text, foreign_names::for_name(text), self.value_names()),
        }
    }

    fn variable_help(&self, text: &str) -> String {
        let globals = self.names_where(|entity| matches!(entity, Entity::Global(_)));
        guess(text, None, self.local_names().chain(globals))
            .unwrap_or_else(|| format!("declare it first: `var {text} = ...`"))
    }

    fn function_help(&self, text: &str) -> Option<String> {
        let own =
            self.names_where(|entity| matches!(entity, Entity::Function(_) | Entity::Record(_)));
        let member = TABLE.iter().find(|entry| entry.name == text && entry.receiver().is_some());
        let member =
            member.map(|entry| format!("it is written after a dot: `{}`", entry.signature));
        let known = foreign_names::for_name(text).or(member.as_deref());
        guess(text, known, own.chain(builtin_names(Role::Function)))
    }

    fn type_help(&self, text: &str) -> String {
        let known = match self.names.entity(text) {
            Some(Entity::Tile(tiles, _)) => {
                Some(format!("it is one tile; its type is `{}`", self.program[tiles].name))
            }
            Some(Entity::Global(_))
                if self.inputs.items.iter().any(|item| item.name.text == text) =>
            {
                Some(
                    "to give the lines of the input a type, write `N lines of NAME { ... }`"
                        .to_owned(),
                )
            }
            _ => foreign_names::for_type(text).map(str::to_owned),
        };
        let own = self.names_where(|entity| {
            matches!(entity, Entity::Tiles(_) | Entity::Kind(_) | Entity::Record(_))
        });
        let help =
            guess(text, known.as_deref(), own.chain(NAMED_TYPES.iter().map(|(name, _)| *name)));
        help.unwrap_or_else(|| "a type is built in, as `int` and `cell` are, or declared by `tiles`, `piece` or `record`".into())
    }

    fn kind_help(&self, text: &str) -> String {
        let own = self.names_where(|entity| matches!(entity, Entity::Kind(_)));
        guess(text, None, own).unwrap_or_else(|| match self.names.entity(text) {
            Some(Entity::Tile(..)) => {
                format!("it is a tile: write it on a layer, as in `LAYER[c] = {text}`")
            }
            _ => format!("declare it: `piece {text} {{}}`"),
        })
    }

    fn shape_help(&self, text: &str) -> String {
        let own = self.names_where(
            |entity| matches!(entity, Entity::Global(id) if self.program[id].ty == Type::Shape),
        );
        let help = guess(text, None, own.chain(["cells", "chain"]));
        help.unwrap_or_else(|| "a shape is a picture, `rect(h, w)`, `cells`, `chain` or the name of a top-level `shape`".into())
    }

    fn form_help(&self, text: &str) -> String {
        let known = match (text, self.names.entity(text)) {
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
        let forms = own.chain(["int", "cell", "point", "word", "char", "text", "grid"]);
        guess(text, known.as_deref(), forms).unwrap_or_else(|| {
            "write `int`, a range, `cell`, `point`, `word`, `char`, `text`, `codes ...` or `grid`".into()
        })
    }

    fn layer_help(&self, text: &str) -> String {
        let own = self.names_where(|entity| matches!(entity, Entity::Layer(_)));
        guess(text, None, own).unwrap_or_else(|| format!("declare it: `layer {text}: int`"))
    }

    /// Every name that an expression could use here, the nearest first.
    fn value_names(&self) -> impl Iterator<Item = &str> {
        let fields = self.scope.piece.iter().flat_map(|&kind| &self.program[kind].fields);
        self.local_names()
            .chain(fields.map(|field| field.name.as_str()))
            .chain(self.names_where(|_| true))
            .chain(builtin_names(Role::Constant))
    }

    fn local_names(&self) -> impl Iterator<Item = &str> {
        self.scope.locals().iter().rev().map(|(name, _)| *name)
    }

    fn names_where(&self, wanted: impl Fn(Entity) -> bool) -> impl Iterator<Item = &str> {
        let all = self.names.all(self.program, self.sources).into_iter();
        all.filter(move |&(_, entity)| wanted(entity)).map(|(name, _)| name)
    }
}

/// The help that is `known` for this very name, or else the candidate that it is a slip for.
fn guess<'c>(
    name: &str,
    known: Option<&str>,
    candidates: impl Iterator<Item = &'c str>,
) -> Option<String> {
    known
        .map(str::to_owned)
        .or_else(|| closest(name, candidates).map(|close| format!("did you mean `{close}`?")))
}

fn builtin_names<'n>(role: Role) -> impl Iterator<Item = &'n str> {
    TABLE.iter().filter(move |entry| entry.role == role).map(|entry| entry.name)
}
