//! Refuses what makes no sense in the file's world.

use crate::builtins::Builtin;
use crate::check::Checker;
use crate::check::messages::error;
use crate::check::state::Geometry;
use crate::diagnostic::Span;
use crate::program::{Expr, Type};

impl Checker<'_> {
    pub(in crate::check) fn whole_world(&mut self, span: Span) -> Expr {
        let Geometry { cubic, several_faces, .. } = self.sources.geometry();
        Expr::builtin(
            Builtin::World,
            Vec::new(),
            if cubic || several_faces { Type::World } else { Type::Area },
            span,
        )
    }

    pub(in crate::check) fn require_world(&mut self, what: &str, span: Span) {
        if self.sources.world.is_none() && self.errors.should_report_missing_world() {
            let help = "declare one, as in `world N x M`, or `world as read` to take its size from the first grid; for bare cells on an endless plane, `world 1 x 1` will do";
            self.report(
                error("no-world", span, format!("{what} needs a world, and this file has none"))
                    .help(help),
            );
        }
    }

    pub(in crate::check) fn require_squares(&mut self, what: &str, span: Span) {
        if self.sources.geometry().hex {
            self.report(error(
                "wrong-world",
                span,
                format!("{what} needs square cells, and this world is a hex grid"),
            ));
        }
    }

    /// Refuses a built-in that has no meaning on this world's lattice.
    pub(in crate::check) fn require_geometry(&mut self, builtin: Builtin, span: Span) {
        use Builtin::*;
        let (Geometry { hex, cubic, .. }, name) = (self.sources.geometry(), builtin.entry().name);
        let mistake = |message: String| error("wrong-world", span, message);
        let mistake = match builtin {
            _ if self.errors.names_may_be_missing() && self.sources.world.is_none() => return,
            North | South | Diagonals | Compass | MakeDir | Toward if hex => {
                mistake(format!("a hex grid has no `{name}`"))
                    .help("its six `sides` are `north_east`, `east`, `south_east`, `south_west`, `west` and `north_west`")
            }
            Distance2 | Spiral | Rotate | RotateLayer | Flip => return self.require_squares(&format!("`{name}`"), span),
            MakeCell3 | MakeDir3 | CellLevel | DirLevel if !cubic => {
                mistake("this world has no levels".into()).help("a world of three dimensions is written `world H x N x M`")
            }
            MakeCell | MakeCellOn if cubic => mistake("a cell of this world has three coordinates".into()).help("write `cell(level, row, col)`"),
            Squares | Blocks | Placements if cubic => mistake(format!("`{name}` needs a flat world, and this one has levels")),
            _ => return,
        };
        self.report(mistake);
    }
}
