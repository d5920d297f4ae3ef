//! Draws the map of a world that folds into a cube.
//!
//! The tape holds the index of the net's shape, the length of an edge, and the six faces as the
//! levels of one grid. So every edit of it gives a net again, and a shorter edge crops each face.

use super::CaseGenerator;
use crate::diagnostic::Diagnostic;
use crate::input::messages::undrawable;
use crate::input::nets::{FACES, Net, NetShape};
use crate::input::size_constraints::narrowed;
use crate::input::spec::{FormSpec, GridFace, GridSpec, Limits, Role, placing_of};
use crate::input::transcribe::OPEN_SIZE;
use crate::program::guarantees::SizeConstraint;

/// The longest edge that is drawn where nothing limits the size of the map.
const USUAL_SIDE: i64 = 50;

impl CaseGenerator {
    /// Chooses a net, and gives its rows and columns, which `sides` describe.
    pub(super) fn choose_net(
        &mut self,
        grid: &GridSpec,
        sides: &[FormSpec; 2],
        assumed: &[SizeConstraint],
    ) -> Result<[i64; 2], Diagnostic> {
        let shapes = NetShape::all();
        let indices = Limits::counted(0, shapes.len() as i64);
        let shape = shapes[self.choose(&grid.spec, Role::Value, indices, indices)? as usize];
        let size = shape.size().map(|faces| faces as i64);
        let wanted =
            sides.each_ref().map(|side| self.setting(side).unwrap_or(OPEN_SIZE).overlap(OPEN_SIZE));
        let mut limits = OPEN_SIZE;
        for (cells, faces) in narrowed(assumed, wanted).into_iter().zip(size) {
            let high = if cells.high == i64::MAX { cells.high } else { cells.high / faces };
            limits = limits.overlap(Limits::new((cells.low - 1) / faces + 1, high));
        }
        if limits.is_empty() {
            let message = format!("`{}` cannot be the net of a cube at this size", grid.spec.name);
            return Err(undrawable(&grid.spec, message));
        }
        let usual = if limits.high == i64::MAX { limits.lowest(USUAL_SIDE - 1) } else { limits };
        let side = self.choose(&grid.spec, Role::Extent, limits, usual)?;
        self.net = Some(Net { shape, side: side as usize, corner: [0, 0] });
        Ok(size.map(|faces| faces.saturating_mul(side)))
    }

    /// The symbols of the whole map, in reading order. What a generator has painted is cut to the
    /// net, unless it is a net already.
    pub(super) fn choose_map(
        &mut self,
        grid: &GridSpec,
        map: &GridFace,
        (net, blank): (Net, i64),
    ) -> Result<Vec<i64>, Diagnostic> {
        let ([_, rows, columns], paper) = (map.extent, grid.without(blank));
        let places = || net.cells().map(|[row, column]| row * columns + column);
        if net.shape.size().map(|faces| faces * net.side) != [rows, columns] {
            return self.choose_symbols(grid, map);
        }
        let faces = if self.forced.is_empty() {
            let faces = GridFace { extent: [FACES, net.side, net.side], ..map.clone() };
            self.choose_symbols(&paper, &faces)?
        } else {
            let (mut painted, plain) = (self.choose_symbols(grid, map)?, paper.plain(map.limits));
            if Net::of_map(&painted, columns, blank).is_some() {
                return Ok(painted);
            }
            let cut_out = places().map(|place| std::mem::replace(&mut painted[place], blank));
            let faces = cut_out.map(|it| if it == blank { plain } else { it }).collect();
            if painted.into_iter().any(|symbol| placing_of(symbol).is_some()) {
                let message = "the generator placed a piece beside the net".into();
                return Err(undrawable(&grid.spec, message));
            }
            faces
        };
        let mut symbols = vec![blank; rows * columns];
        places().zip(faces).for_each(|(place, symbol)| symbols[place] = symbol);
        Ok(symbols)
    }
}
