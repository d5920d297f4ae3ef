//! Why an action could not be done, in the puzzle's words.

use super::Piece;
use crate::runtime::Runtime;
use crate::runtime::world::OPEN_DEPTH;
use crate::runtime::world::geometry::{self, Cell, Dir};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Obstacle {
    #[default]
    None,
    /// The piece is no longer on the board.
    Removed(Piece),
    Outside(Cell),
    /// The step from this cell meets a fence, or an edge that a join has cut.
    Cut(Cell, Dir),
    /// This solid piece stands on the cell.
    Taken(Cell, Piece),
    /// The `blocked` of the moving piece forbids the cell.
    Blocked(Cell),
    /// Two moves at once end on the cell.
    Contested(Cell),
    /// The piece lies only partly inside an area that turns, or the turn would tear it apart.
    Straddles(Piece),
    /// The list of a `take from` has no items.
    EmptyList,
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

    /// A help text for a piece that has passed a margin, an open edge or a guessed one, where the
    /// world is more likely too small than the move wrong.
    pub fn obstacle_help(&self) -> Option<String> {
        let world = self.schema.program.world.as_ref()?;
        let Obstacle::Outside(cell) = self.obstacle() else { return None };
        let face = self.board.faces.first()?;
        let [_, row, column] = geometry::parts(cell - face.corner);
        let beyond = [row < 0, column >= face.columns, row >= face.rows, column < 0];
        let mut edges = beyond.into_iter().zip(world.open).filter(|(is_beyond, _)| *is_beyond);
        let room = match world.margin {
            0 if edges.clone().next().is_some() && edges.all(|(_, is_open)| is_open) => {
                format!(
                    "the {OPEN_DEPTH} cells that an open edge allows; if it may go further, write `endless` in place of `open`"
                )
            }
            0 if self.has_guessed_size() => "the edge; `endless` lets a world go on".into(),
            0 => return None,
            margin => format!(
                "the world's `margin {margin}`; if it may go further, write `endless` in its place"
            ),
        };
        Some(format!(
            "the piece has passed {room}\nonly if it is meant to be stopped there, catch the failure with `try`"
        ))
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
            Obstacle::EmptyList => "the list is empty".to_string(),
        }
    }
}
