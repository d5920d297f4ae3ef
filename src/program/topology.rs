//! What the shape of the world lets lowered code leave out.

use super::{Expr, ExprKind, Extent, Lattice, Layer, Program, Shape, Type, World, YAxis};
use crate::diagnostic::Diagnostic;

impl World {
    /// Whether it is endless on any side.
    pub fn is_endless(&self) -> bool {
        self.endless != [false; 6]
    }

    /// For its levels, its rows and its columns: whether they go on below the first number, and
    /// past the last.
    pub fn endless_ends(&self) -> [[bool; 2]; 3] {
        let [north, east, south, west, up, down] = self.endless;
        [[down, up], [north, south], [west, east]]
    }

    /// Its sizes, if the file gives them all as plain numbers.
    pub fn written_sizes(&self) -> Option<Vec<i64>> {
        let Extent::Sized(sizes) = &self.extent else { return None };
        let number = |size: &Expr| if let ExprKind::Int(it) = size.kind { Some(it) } else { None };
        sizes.iter().map(number).collect()
    }
}

/// The error of `find` or `find_all` with a layer's default in an endless world. The checker
/// reports it where the values are literals, and otherwise the run does.
pub(crate) fn finds_the_default(Layer { name, .. }: &Layer) -> Diagnostic {
    let message =
        format!("this looks for the default of `{name}`, which endlessly many cells hold");
    Diagnostic::error("endless-world", message)
        .help(format!("look in an area, as in `[c for c in world.given if {name}[c] == ...]`"))
}

impl Program {
    /// A file with no world has square cells.
    pub fn lattice(&self) -> Lattice {
        self.world.as_ref().map(|world| world.lattice).unwrap_or_default()
    }

    /// Whether there is a world, and it passes the test.
    pub fn world_is(&self, test: impl FnOnce(&World) -> bool) -> bool {
        self.world.as_ref().is_some_and(test)
    }

    pub fn wraps(&self) -> bool {
        self.world_is(|world| world.wraps != [false; 3])
    }

    pub fn is_endless(&self) -> bool {
        self.world_is(World::is_endless)
    }

    pub fn has_joins(&self) -> bool {
        self.world_is(|world| world.has_joins)
    }

    /// Whether any step meets a wrap, a join or a fence, and so is more than an addition.
    pub fn has_seams(&self) -> bool {
        self.wraps() || self.has_joins() || self.uses.fences
    }

    /// Whether the world is one rectangle: not several faces, and not several levels.
    pub fn has_one_face(&self) -> bool {
        self.world_is(|world| match &world.extent {
            Extent::Faces(faces) => faces.len() == 1 && faces[0].family.is_none(),
            _ => world.lattice != Lattice::Cubic,
        })
    }

    /// Whether no cell or direction can have a level other than 0.
    pub fn is_flat(&self) -> bool {
        self.has_one_face() && !self.uses.levels
    }

    /// Whether the world is sized by `holding`, so that cells may be read before it is made.
    pub fn holds_cells(&self) -> bool {
        self.world_is(|world| matches!(world.extent, Extent::Holding(_)))
    }

    /// Whether the world's north-west cell is known before the input is read.
    pub fn has_fixed_corner(&self) -> bool {
        !self.holds_cells() && self.row_sign() > 0
    }

    /// The rows of a packed cell or direction always run south. A row times this is its number in
    /// the file, and the other way round.
    pub fn row_sign(&self) -> i64 {
        if self.world_is(|world| world.y_axis == Some(YAxis::Up)) { -1 } else { 1 }
    }

    /// Whether `print` writes a cell as its x and y.
    pub fn prints_points(&self) -> bool {
        self.world_is(|world| world.y_axis.is_some())
    }

    /// Whether messages and traces name a cell by its x and y.
    pub fn names_points(&self) -> bool {
        self.prints_points() || self.uses.points
    }

    /// Whether every piece of the type is a chain.
    pub fn is_chain(&self, piece: &Type) -> bool {
        self.kinds_of(piece).all(|kind| matches!(self[kind].shape, Shape::Chain))
    }
}
