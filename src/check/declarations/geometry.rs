//! Refuses what makes no sense in the file's world.

use crate::builtins::Builtin;
use crate::check::Checker;
use crate::check::messages::error;
use crate::check::state::Geometry;
use crate::diagnostic::Span;
use crate::program::{Expr, Extent, Type, World};
use crate::syntax::ast;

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
            let help = "declare one, as in `world N x M`, or `world as read` to take its size from the first grid; a plane without edges is `world 1 x 1, endless`";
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

    /// Applies the `endless` options. One that names no side means all that do not wrap.
    pub(super) fn endless_sides(&mut self, world: &mut World, options: &[ast::WorldOption]) {
        const SIDES: [&str; 6] = ["north", "east", "south", "west", "up", "down"];
        let side_count = if self.sources.geometry().cubic { 6 } else { 4 };
        let wraps = [0, 1, 0, 1, 2, 2].map(|axis| world.wraps[axis]);
        // A world of faces has had its options refused.
        for option in options.iter().filter(|_| !matches!(world.extent, Extent::Faces(_))) {
            let ast::WorldOptionKind::Endless(names) = &option.kind else { continue };
            let mistake = |message: &str| error("bad-world", option.span, message);
            let is_meant = |side: &usize| match &names[..] {
                [] => *side < side_count && !wraps[*side],
                names => names.iter().any(|name| name.text == SIDES[*side]),
            };
            let sides: Vec<usize> = (0..SIDES.len()).filter(is_meant).collect();
            if sides.iter().any(|side| *side >= side_count) {
                let help = "a world of three dimensions is written `world H x N x M`, or `world cubic as read`";
                self.report(mistake("this world has no levels").help(help));
            } else if sides.is_empty() || sides.iter().any(|side| wraps[*side]) {
                let help = "one axis may wrap while the other goes on: `wrap east, endless north`";
                self.report(mistake("an edge cannot both wrap and be endless").help(help));
            } else if world.margin > 0 || world.open != [false; 4] {
                let help = "take it out, and name after `endless` each side that should go on";
                self.report(mistake("an endless world has no margin and no open edge").help(help));
            }
            sides.into_iter().for_each(|side| world.endless[side] = true);
        }
    }

    /// Refuses a built-in that has no meaning on this world's lattice, and notes the use of points
    /// and levels.
    pub(in crate::check) fn require_geometry(&mut self, builtin: Builtin, span: Span) {
        use Builtin::*;
        let (Geometry { hex, cubic, .. }, name) = (self.sources.geometry(), builtin.entry().name);
        let mistake = |message: String| error("wrong-world", span, message);
        self.program.uses.points |= matches!(builtin, MakePoint | MakePoint3);
        self.program.uses.levels |= matches!(builtin, Up | Down);
        let mistake = match builtin {
            _ if self.errors.names_may_be_missing() && self.sources.world.is_none() => return,
            North | South | Diagonals | Compass | MakeDir | Toward if hex => {
                mistake(format!("a hex grid has no `{name}`"))
                    .help("its six `sides` are `north_east`, `east`, `south_east`, `south_west`, `west` and `north_west`")
            }
            Distance2 | Spiral | Rotate | RotateLayer | Flip => return self.require_squares(&format!("`{name}`"), span),
            ShiftArea => return self.require_squares("`shift` of an area", span),
            MakeCell3 | MakePoint3 | MakeDir3 | CellLevel | CellZ | DirLevel | DirZ if !cubic => {
                mistake("this world has no levels".into()).help("a world of three dimensions is written `world H x N x M`")
            }
            MakeCell | MakeCellOn if cubic => mistake("a cell of this world has three coordinates".into()).help("write `cell(level, row, col)`"),
            MakePoint if cubic => mistake("a cell of this world has three coordinates".into()).help("write `point(x, y, z)`"),
            Squares | Blocks | Placements if cubic => mistake(format!("`{name}` needs a flat world, and this one has levels")),
            _ => return,
        };
        self.report(mistake);
    }
}
