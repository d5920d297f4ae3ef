//! Values of the wrong type, and things that cannot be assigned.

use super::Advisor;
use crate::builtins::Builtin;
use crate::check::messages::error;
use crate::check::state::{GlobalSource, UNNAMED_RECORD};
use crate::diagnostic::{Diagnostic, Span};
use crate::program::{Expr, ExprKind, Type, Variable};
use crate::syntax::ast;

fn mismatch(span: Span, message: String, help: Option<&str>) -> Diagnostic {
    help.into_iter().fold(error("type-mismatch", span, message), Diagnostic::help)
}

/// Advice on how to get a value of one type from a value of another.
fn conversion_help(from: &Type, to: &Type) -> Option<&'static str> {
    Some(match (from.plain(), to.plain()) {
        (Type::Unknown, _) => "only an optional type, written with `?`, can hold `none`",
        (Type::Piece(_), Type::Cell) => "a piece stands on its `.at`",
        (Type::Piece(_), Type::Dir) => "a piece looks toward its `.facing`",
        (Type::Route, Type::Cell) => "a route leads to its `.end`",
        (Type::Route | Type::Outcome(..), Type::Int) => "ask for its `.length` or its `.cost`",
        (Type::Route, Type::List(_)) => "ask for its `.path`",
        (Type::Tuple(_), Type::Cell) => "write `cell(row, col)`",
        (Type::Tuple(_), Type::Dir) => "write `dir(rows, cols)`, or a name such as `north`",
        (Type::Turn, Type::Dir) => {
            "`left` and `right` are turns; the directions are `north`, `east`, `south` and `west`, and `d.left` turns one"
        }
        (Type::Int, Type::Dir) => {
            "directions have names; the input can give them as `codes [north, east, south, west]`"
        }
        (Type::Cell, Type::Dir) => {
            "`b - a` is the offset between two cells, and `move p to c` goes to a cell"
        }
        (Type::Dir, Type::Cell) => {
            "`c + d` is the cell in that direction, and `move p by d` takes a step"
        }
        (Type::Int | Type::Text, Type::Tile(_)) => {
            "write the tile's name: its code is only for the input"
        }
        (Type::Tile(_), Type::Int) => {
            "a tile is not its code; one declared with a range of codes has a `.value`"
        }
        (Type::Cell, Type::Tile(_) | Type::Int) => "what a layer holds on a cell is `LAYER[c]`",
        (Type::Bool, Type::Int) => "`int(test)` is 1 or 0",
        (Type::Int, Type::Bool) => "write `true` or `false`, or compare: `n != 0`",
        (Type::Text, Type::Int) => {
            "`int(digits)` reads a number, and `ord(character)` gives a character's"
        }
        (Type::Int, Type::Text) => "write `text(n)`, or put it in a text: \"{n}\"",
        (Type::List(_), Type::Set(_)) => "write `set(items)`",
        (Type::List(_), Type::Text) => "write `join(items)`",
        (Type::List(_), Type::Area) => "`bounds(cells)` is the rectangle round some cells",
        (Type::World, Type::Area) => "name one of its faces",
        (Type::Layer, _) => "`LAYER[c]` is one cell of a layer, and `LAYER[world]` lists them all",
        (one, Type::List(item)) if one == &**item => "put it in brackets to make a list of one",
        (one, Type::Set(item)) if one == &**item => "put it in braces to make a set of one",
        (Type::List(item), one @ Type::List(_)) if one == &**item => {
            "make one list of them, as in `[x for xs in LISTS for x in xs]`, or take one with `[0]`"
        }
        (Type::List(item), one) if one == &**item => {
            "take one item with `first(...)` or `[0]`, or go through them with `for`"
        }
        _ => return None,
    })
}

impl Advisor<'_> {
    pub fn mismatch(&self, value: &Expr, wanted: &Type) -> Diagnostic {
        let message = format!(
            "expected {}, but this is {}",
            self.program.describe_type(wanted),
            self.program.describe_type(&value.ty)
        );
        let is_unnamed = |ty: &Type| matches!(ty, Type::Record(id) if self.program[*id].name.starts_with(UNNAMED_RECORD));
        let naming = (wanted.holds(&is_unnamed) && !value.ty.holds(&is_unnamed)).then_some(
            "name the record in `input`, as `Name { ... }`, and build one with `Name(...)`",
        );
        mismatch(value.span, message, conversion_help(&value.ty, wanted).or(naming))
    }

    pub fn incomparable(&self, left: &Expr, right: &Expr) -> Diagnostic {
        let (one, other) =
            (self.program.describe_type(&left.ty), self.program.describe_type(&right.ty));
        let help = conversion_help(&right.ty, &left.ty).or(conversion_help(&left.ty, &right.ty));
        let help = match (left.ty.plain(), right.ty.plain()) {
            (Type::Cell, Type::Piece(_) | Type::Tile(_)) | (Type::Int, Type::Tile(_)) => {
                conversion_help(&left.ty, &right.ty).or(help)
            }
            _ => help,
        };
        mismatch(left.span.to(right.span), format!("{one} cannot be compared with {other}"), help)
    }

    pub fn no_operator(&self, sign: &str, left: &Expr, right: &Expr, span: Span) -> Diagnostic {
        let help = match (&left.ty, sign, &right.ty) {
            (Type::List(_), "-", _) => {
                Some("write `[x for x in items if x != item]`, or use a set")
            }
            (Type::List(_), "+", _) if !matches!(right.ty, Type::List(_)) => {
                Some("to add one item, put it in brackets: `items + [item]`")
            }
            (Type::Set(_) | Type::Map(..), "+" | "-", item)
                if *item == Type::Text || item.item().is_none() =>
            {
                Some("to add or drop one item, put it in braces: `items + {item}`")
            }
            (Type::Text, "+" | "%", _) | (_, "+", Type::Text) => {
                Some("put values in a text with braces: \"total {n}\"")
            }
            (Type::Cell, "+" | "-", Type::Int | Type::Tuple(_) | Type::Cell) => {
                Some("add a direction, as in `c + east * 2` or `c + dir(rows, cols)`")
            }
            (Type::Dir, "+", Type::Cell) => Some("write the cell first: `c + d`"),
            (Type::Dir, "+" | "-", Type::Int | Type::Turn) => {
                Some("turn a direction with `d.left`, `d.right`, `-d` or `turned(d, TURN)`")
            }
            (Type::Piece(_), ..) => conversion_help(&left.ty, &Type::Cell),
            (other, _, Type::Int) | (Type::Int, _, other) => conversion_help(other, &Type::Int),
            _ => None,
        };
        let message = format!(
            "`{sign}` does not take {} and {}",
            self.program.describe_type(&left.ty),
            self.program.describe_type(&right.ty)
        );
        mismatch(span, message, help)
    }

    pub fn not_a_condition(&self, value: &Expr) -> Diagnostic {
        let help = match &value.ty {
            Type::Optional(_) => Some("test it with `!= none`, or name its value with `if let`"),
            Type::Int => Some("compare it, as in `n != 0`"),
            Type::List(_) | Type::Set(_) | Type::Map(..) | Type::Text | Type::Reach => {
                Some("write `count(...) > 0`")
            }
            Type::Piece(_) => Some("`.placed` tells whether a piece is on the board"),
            Type::Cell => Some("`c in world` tells whether a cell exists"),
            Type::Tile(_) => Some("compare it with the name of a tile"),
            _ => None,
        };
        mismatch(
            value.span,
            format!("expected a condition, but this is {}", self.program.describe_type(&value.ty)),
            help,
        )
    }

    pub fn not_a_list(&self, value: &Expr) -> Diagnostic {
        let help = match value.ty {
            Type::Int => Some("write a range: `1..n`, or `0..<n`"),
            Type::Tuple(_) => Some("a list is written in square brackets"),
            Type::Piece(_) => Some("a piece covers its `.cells`"),
            Type::Route => Some("ask for its `.path`"),
            Type::Shape => Some("`stamp(shape, corner)` lists its cells"),
            _ => None,
        };
        mismatch(
            value.span,
            format!("expected a list, but this is {}", self.program.describe_type(&value.ty)),
            help,
        )
    }

    pub fn not_indexable(&self, value: &Expr) -> Diagnostic {
        let help = match (&value.kind, &value.ty) {
            (_, Type::Cell | Type::Dir) => Some("write `.row` or `.col`"),
            (_, Type::Set(_)) => Some("test it with `in`, or list it with `sorted(items)`"),
            (_, Type::Record(_)) => Some("name a field after a dot"),
            (ExprKind::LayerAt(..), _) => Some("a layer takes one index, which is a cell"),
            _ => None,
        };
        mismatch(
            value.span,
            format!("{} has no items to index", self.program.describe_type(&value.ty)),
            help,
        )
    }

    pub fn unused_value(&self, source: &ast::Expr, value: &Expr) -> Diagnostic {
        let help = match (&source.kind, &value.kind) {
            (ast::ExprKind::Compare { links, .. }, _)
                if matches!(links[..], [(ast::Comparison::Equal, _)]) =>
            {
                "to assign, write `=`; to require it, write `when` before it"
            }
            _ if value.ty == Type::Bool => "to require it, write `when` before it",
            (ast::ExprKind::Call { .. }, _) => {
                "this call changes nothing and only gives a value: name it with `let`, assign it or `print` it"
            }
            _ => "name it with `let`, or `print` it",
        };
        error(
            "unused-value",
            value.span,
            format!("this gives {}, which is not used", self.program.describe_type(&value.ty)),
        )
        .help(help)
    }

    pub fn not_assignable(&self, target: &Expr) -> Diagnostic {
        let refusal = |message: String| error("not-assignable", target.span, message);
        let fixed = |variable: &Variable| {
            refusal(format!("`{}` cannot be changed", variable.name))
                .at(variable.span, "declared here")
        };
        match &target.kind {
            ExprKind::Global(id) => fixed(&self.program[*id]).help(match self.sources.globals[id.index()] {
                GlobalSource::Value(_) => "declare it with `var`".to_owned(),
                _ => format!("start a variable from it: `var NAME = {}`", self.program[*id].name),
            }),
            ExprKind::Local(id) => fixed(&self.program[*id]).help(format!("only a `var` can; a parameter or a loop's item can be copied into one: `var {0} = {0}`", self.program[*id].name)),
            ExprKind::Layer(id) => refusal("a layer is assigned cell by cell".into()).help(format!("`{}[world] = VALUE` writes all its cells", self.program[*id].name)),
            ExprKind::Builtin(Builtin::At, _) => refusal("a piece's `.at` cannot be assigned".into()).help("write `move PIECE to CELL`"),
            ExprKind::Builtin(Builtin::Facing, _) => refusal("a piece's `.facing` cannot be assigned".into()).help("write `turn PIECE DIRECTION`"),
            ExprKind::Builtin(Builtin::Placed, _) | ExprKind::PieceAt(..) => refusal("this cannot be assigned".into()).help("pieces come and go by `place`, `move` and `remove`"),
            ExprKind::Builtin(Builtin::CellRow | Builtin::CellCol | Builtin::CellX | Builtin::CellY, _) => refusal("a part of a cell cannot be assigned".into()).help("assign the whole cell, as in `c += south`"),
            ExprKind::Index(..) => refusal("a character of a text cannot be assigned".into()).help("keep a list of characters: `var letters = [c for c in TEXT]`"),
            _ => refusal("this cannot be assigned".into()).help("a `var`, a cell of a layer, a field of a piece, and their items and fields can"),
        }
    }
}
