//! `fold cube` and `wrap over blanks`, which join the edges of a map that has blanks.

use crate::check::Checker;
use crate::check::messages::error;
use crate::diagnostic::{Diagnostic, Span};
use crate::program::{
    Code, ExprKind, Extent, Folding, FormKind, Lattice, LayerId, Setup, Stmt, StmtKind, World,
};
use crate::syntax::ast;

impl<'a> Checker<'a> {
    /// Spells out the world's foldings as a step of set-up. The input and the layers must have been
    /// checked.
    pub(super) fn define_folds(&mut self, options: &'a [ast::WorldOption]) {
        let (mut folds, mut net_blank) = (Vec::new(), None);
        for ast::WorldOption { kind, span } in options {
            let ast::WorldOptionKind::Folding { cube, condition } = kind else { continue };
            let Some((layer, blank)) = self.folded_map(*span) else { return };
            let folding = if *cube { Folding::Cube } else { Folding::Wrap };
            net_blank = net_blank.or(cube.then_some(blank));
            let fold = Stmt::new(StmtKind::Fold { folding, layer, blank }, *span);
            folds.push(match condition {
                Some(test) => Stmt::new(StmtKind::If(self.test(test), vec![fold], vec![]), *span),
                None => fold,
            });
        }
        if let Some(world) = self.program.world.as_mut().filter(|_| !folds.is_empty()) {
            (world.has_joins, world.net_blank) = (true, net_blank);
            self.setup.push(Setup::Joins(folds));
        }
    }

    /// The layer of the first grid, and its tile for a space. `None` means that an error has been
    /// reported.
    fn folded_map(&mut self, option: Span) -> Option<(LayerId, i64)> {
        let world = self.program.world.as_ref()?;
        if matches!(world.extent, Extent::Faces(_)) {
            return None;
        }
        let found = match unfit_for_folding(world, option) {
            Some(mistake) => Err(mistake),
            None => self.blank_of_first_grid(option)?,
        };
        found.map_err(|mistake| self.report(mistake)).ok()
    }

    fn blank_of_first_grid(&self, option: Span) -> Option<Result<(LayerId, i64), Diagnostic>> {
        let mut items = self.inputs.items.iter();
        let item = items.find(|item| matches!(item.form.kind, ast::FormKind::Grid(_)))?;
        let FormKind::Grid(grid) = &item.typed.as_ref()?.form.kind else { return None };
        let mistake = |message: &str, help: String| {
            Some(Err(error("bad-world", option, message).at(item.span, "the map").help(help)))
        };
        let tiles = match grid.cell.kind {
            FormKind::Tile(tiles) if grid.cell.packed => &self.program[tiles],
            _ => {
                let help =
                    "read it as a `packed grid`, into a layer of `tiles` that has `Blank = ' '`";
                return mistake("only a packed grid of tiles can have blanks", help.into());
            }
        };
        let space = Some(Code::Text(" ".into()));
        let Some(blank) = tiles.codes.iter().position(|code| *code == space) else {
            let help = format!("add `Blank = ' '` to `tiles {}`", tiles.name);
            return mistake("no tile stands for the blanks of this map", help);
        };
        let layer = &self.program[grid.layer];
        let starts_blank = match &layer.default {
            Some(default) => matches!(default.kind, ExprKind::Int(tile) if tile == blank as i64),
            None => blank == 0,
        };
        if starts_blank && !grid.placing.is_empty() {
            let help = format!(
                "under a piece lies the layer's default: write `layer {}: {} = TILE`",
                layer.name, tiles.name
            );
            return mistake("the pieces of this map would stand on blanks", help);
        }
        Some(Ok((grid.layer, blank as i64)))
    }
}

/// Why a world cannot have its edges joined by its blanks, if it cannot.
fn unfit_for_folding(world: &World, option: Span) -> Option<Diagnostic> {
    let mistake = |message: &str| error("bad-world", option, message);
    Some(if !matches!(world.extent, Extent::AsRead) {
        mistake("this needs a world that is read from a map")
            .help("write `world as read`, or declare faces and `join` them")
    } else if world.lattice != Lattice::Square {
        mistake("only a flat map of square cells can be joined by its blanks")
    } else if world.wraps.contains(&true) {
        mistake("this joins every edge of the map, so the world cannot also `wrap`")
            .help("to come round where the map ends, write `wrap over blanks`")
    } else if world.margin > 0 || world.open.contains(&true) || world.is_endless() {
        mistake("this joins every edge of the map, so there is nothing beyond one")
            .help("leave out `margin`, `open` and `endless`")
    } else {
        return None;
    })
}
