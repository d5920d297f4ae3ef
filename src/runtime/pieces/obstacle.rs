//! Why a piece could not do something, in the puzzle's words.

use super::Piece;
use crate::runtime::Runtime;
use crate::runtime::world::geometry::{Cell, Dir};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Obstacle {
    #[default]
    None,
    Removed(Piece),
    Outside(Cell),
    /// A fence, or an edge that a join has cut.
    Cut(Cell, Dir),
    Taken(Cell, Piece),
    Blocked(Cell),
    /// Two moves at once end on the cell.
    Contested(Cell),
    /// It lies partly inside an area that turns.
    Straddles(Piece),
}

impl Runtime {
    /// Notes why something failed, and gives `false` for the caller to return.
    #[inline]
    pub fn obstruct(&mut self, obstacle: Obstacle) -> bool {
        self.pieces.obstacle = obstacle;
        false
    }

    pub fn obstacle(&self) -> Obstacle {
        self.pieces.obstacle
    }

    pub fn obstacle_text(&self) -> String {
        let (cell, piece) = (|cell| self.cell_text(cell), |piece| self.piece_text(piece));
        match self.obstacle() {
            Obstacle::None => "it does not fit".to_string(),
            Obstacle::Removed(it) => format!("{} has been removed", piece(it)),
            Obstacle::Outside(at) => format!("{} is outside the world", cell(at)),
            Obstacle::Cut(at, dir) => {
                format!("{} is fenced off to the {}", cell(at), self.dir_text(dir))
            }
            Obstacle::Taken(at, by) => format!("{} is taken by {}", cell(at), piece(by)),
            Obstacle::Blocked(at) => format!("{} is blocked", cell(at)),
            Obstacle::Contested(at) => format!("two solid pieces would both stand on {}", cell(at)),
            Obstacle::Straddles(it) => format!("{} lies only partly in the area", piece(it)),
        }
    }
}
