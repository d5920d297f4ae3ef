//! What the shape of the world lets lowered code leave out.

use super::{Extent, Lattice, Program, Shape, Type, World};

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

    /// Whether every piece of the type is a chain.
    pub fn is_chain(&self, piece: &Type) -> bool {
        self.kinds_of(piece).all(|kind| matches!(self[kind].shape, Shape::Chain))
    }
}
