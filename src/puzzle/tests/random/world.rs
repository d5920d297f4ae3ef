//! Draws a tiny world of any kind, and cells and areas in it.

use super::sorts::Word;
use crate::puzzle::tests::Dice;

const ENDLESS: [&str; 6] = [
    "endless",
    "endless",
    "endless north",
    "endless north, east, west",
    "endless south, east",
    "wrap east, endless",
];

#[derive(Clone, Copy, PartialEq)]
enum Layout {
    Flat,
    Hex,
    Levels,
    Faces,
}

pub(super) struct World {
    pub declaration: String,
    /// The input, if the world's size is read from one.
    pub input: String,
    /// The `cases` or `parts` of that input, unless the declaration has them.
    pub repetition: &'static str,
    /// The flags of the forms that do not suit this world.
    pub lacks: Vec<Word>,
    layout: Layout,
    /// The number of the first row and column.
    origin: i64,
    /// The rows and the columns, and whether each wraps.
    axes: [(i64, bool); 2],
    /// Whether the rows, and the columns, go on before the first and after the last.
    ends: [[bool; 2]; 2],
    is_y_up: bool,
}

const Y_AXES: [&str; 6] = ["", "", "", "", ", y up", ", y down"];

/// Maps for a world `as read`. The last is no net.
const MAPS: [&[&str]; 5] = [
    &[" .", "....", "  ."],
    &["  .", " ..", "..", " ."],
    &["...", "  ..."],
    &["..", "..", "........", "........", "      ..", "      .."],
    &[". ..", "...", " . ."],
];

impl World {
    pub fn draw(dice: &mut Dice) -> Self {
        use Layout::*;
        if dice.below(12) == 0 {
            return Self::draw_map(dice);
        }
        let layout = dice.pick(&[Flat, Flat, Flat, Flat, Flat, Hex, Levels, Faces]);
        let sizes: &[i64] = if layout == Flat { &[1, 2, 3, 3, 4, 4, 5] } else { &[2, 3, 4] };
        let (mut rows, mut columns) = (dice.pick(sizes), dice.pick(sizes));
        let edge = dice.pick(match layout {
            Flat => {
                &["", "", "wrap", "wrap", "wrap east", "wrap north", "margin 1", "open north"][..]
            }
            Hex => &["", "", "wrap", "wrap east", "margin 1"],
            Levels => &["", "", "wrap", "margin 1"],
            Faces => &[""],
        });
        let endless = match layout {
            Flat | Hex => &ENDLESS[..],
            Levels => &["endless", "endless up", "endless down, west"],
            Faces => &[],
        };
        let edge =
            if !endless.is_empty() && dice.below(5) == 0 { dice.pick(endless) } else { edge };
        match layout {
            Faces => (rows, columns) = (rows.min(3), rows.min(3)),
            Levels => rows = 2,
            Hex if edge == "wrap" => rows += rows % 2,
            _ => {}
        }
        let is_read = dice.below(4) == 0;
        let size = if is_read { "R x C".into() } else { format!("{rows} x {columns}") };
        let can_hold = layout != Faces && !edge.starts_with("wrap") && !is_read;
        let is_holding = can_hold && dice.below(4) == 0;
        let origin = dice.pick(if is_holding { &[-3, -1, 2] } else { &[0, 0, 1] });
        let [bottom, right] = [rows, columns].map(|count| origin + count - 1);
        let held = match layout {
            Levels => format!(
                "holding [cell({origin}, {bottom}, {origin}), point({right}, {origin}, {origin} + 1)]"
            ),
            _ => format!("holding [cell({bottom}, {origin}), point({right}, {origin})]"),
        };
        let size = if is_holding { held } else { size };
        let mut declaration = match layout {
            Flat => format!("world {size}"),
            Hex => {
                let (parity, side) = (dice.pick(&["odd", "even"]), dice.pick(&["east", "west"]));
                format!("world hex {size}, {parity} rows {side}")
            }
            Levels if is_holding => format!("world cubic {size}"),
            Levels => format!("world 2 x {size}"),
            Faces => format!("world {{ one: {size}; two: {size}{} }}", joins(dice)),
        };
        declaration += if origin == 1 { " from 1" } else { "" };
        let y_axis = if layout == Faces { "" } else { dice.pick(&Y_AXES) };
        declaration += y_axis;
        declaration += &if edge.is_empty() { String::new() } else { format!(", {edge}") };
        let mut lacks = match layout {
            Flat => vec!["levels", "faces"],
            Hex => vec!["levels", "faces", "squares"],
            Levels => vec!["faces", "planar", "flat", "rectangle"],
            Faces => vec!["levels", "flat", "rectangle"],
        };
        lacks.extend((!is_read).then_some("input"));
        let (repetition, input) =
            framed(&mut Dice::new(dice.below(1 << 30) as u64), &format!("{rows} {columns}"));
        let is_endless = edge.contains("endless");
        let goes_on = |side: &str| is_endless && (edge.ends_with("endless") || edge.contains(side));
        let ends_of_rows = if y_axis == ", y up" { ["south", "north"] } else { ["north", "south"] };
        let ends = [ends_of_rows, ["west", "east"]].map(|sides| sides.map(goes_on));
        lacks.push(if is_endless { "finite" } else { "endless" });
        lacks.extend((edge != "endless" || layout == Hex).then_some("plane"));
        lacks.extend((!is_endless || goes_on("south")).then_some("floor"));
        let wraps = |axis| edge == "wrap" || edge.starts_with(axis);
        let axes = [(rows, wraps("wrap north")), (columns, wraps("wrap east"))];
        let input = if is_read { input } else { String::new() };
        Self {
            declaration,
            input,
            repetition,
            lacks,
            layout,
            origin,
            axes,
            ends,
            is_y_up: y_axis == ", y up",
        }
    }

    /// Spells a declaration for this world. If it is endless, `world` stands for `world.given`, and
    /// `WORLD` for the whole.
    pub fn respelt(&self, declaration: &str) -> String {
        if self.lacks.contains(&"endless") || declaration == self.declaration {
            return declaration.into();
        }
        let given = declaration.replace("world.given", "world").replace("world", "world.given");
        given.replace("WORLD", "world")
    }

    /// A world whose edges are joined by the blanks of its map. Its declaration brings its own
    /// input.
    fn draw_map(dice: &mut Dice) -> Self {
        let (map, y_axis) = (dice.pick(&MAPS), dice.pick(&Y_AXES));
        let folding = match map == MAPS[MAPS.len() - 1] {
            true => "wrap over blanks",
            false => dice.pick(&["fold cube", "wrap over blanks, fold cube if part == 2"]),
        };
        let declaration = format!(
            "world as read, {folding}{y_axis}\nparts 2\ninput {{map: packed grid}}\n\
             tiles Paper {{Blank = ' ', Sheet = '.'}}\nlayer map: Paper"
        );
        let columns = map.iter().map(|row| row.len()).max().unwrap_or(0);
        Self {
            declaration,
            input: map.join("\n"),
            repetition: "",
            lacks: vec!["levels", "faces", "input", "endless", "plane", "floor"],
            layout: Layout::Flat,
            origin: 0,
            ends: [[false; 2]; 2],
            axes: [map.len(), columns].map(|count| (count as i64, false)),
            is_y_up: y_axis == ", y up",
        }
    }

    /// Whether pictures and rectangles are likely to fit.
    pub fn is_roomy(&self) -> bool {
        let [(rows, _), (columns, _)] = self.axes;
        self.layout != Layout::Hex && rows.min(columns) > 1 && rows * columns > 4
    }

    pub fn cell(&self, dice: &mut Dice) -> String {
        self.corner(dice, [1, 1])
    }

    /// An area whose cells are all in the world, though it may lie across a wrap.
    pub fn area(&self, dice: &mut Dice, is_square: bool) -> String {
        let [rows, columns] = self.axes.map(|(size, _)| dice.between(size.min(2), size));
        let size = if is_square { [rows.min(columns); 2] } else { [rows, columns] };
        format!("rect({}, {}, {})", self.corner(dice, size), size[0], size[1])
    }

    fn corner(&self, dice: &mut Dice, extents: [i64; 2]) -> String {
        let [row, column] = [0, 1].map(|axis| {
            let (size, wraps) = self.axes[axis];
            // This is far enough to come to another chunk of the runtime's.
            let [before, after] = self.ends[axis].map(|goes_on| match goes_on {
                true => dice.pick(&[0, 0, 1, 9]),
                false => 0,
            });
            self.origin
                + dice.between(-before, after + size - if wraps { 1 } else { extents[axis] })
        });
        let row = if self.is_y_up { row + extents[0] - 1 } else { row };
        match self.layout {
            Layout::Levels => {
                format!("cell({}, {row}, {column})", self.origin + dice.between(0, 1))
            }
            Layout::Faces => format!("cell({}, {row}, {column})", dice.pick(&["one", "two"])),
            _ => format!("cell({row}, {column})"),
        }
    }
}

/// The declaration of the input, for a world whose size is read.
pub(super) const INPUT: &str = "input {R: 1..9, C: 1..9, given: int, \
    _: distinct values of packed codes {'n': 1, 'e': 2, 'ne': 3}}";

/// A declaration of cases or parts, and an input for it whose cases start with this size.
fn framed(dice: &mut Dice, size: &str) -> (&'static str, String) {
    let (repetition, cases, last_line) = dice.pick(&[
        ("parts 1", 1, ""),
        ("parts 2", 1, ""),
        ("parts 2", 1, ""),
        ("cases 2", 2, ""),
        ("cases until end", 2, ""),
        ("cases until \"0 0\"", 2, "0 0\n"),
    ]);
    let mut case =
        || format!("{size} {} {}\n", dice.between(-2, 9), dice.pick(&["enne", "neen", "n"]));
    (repetition, (0..cases).map(|_| case()).collect::<String>() + last_line)
}

/// Glues some of the eight edges of two faces in pairs.
fn joins(dice: &mut Dice) -> String {
    let sides = ["north", "east", "south", "west"];
    let edges = ["one", "two"].map(|face| sides.map(|side| format!("{face}.edge({side})")));
    let mut edges = edges.concat();
    dice.shuffle(&mut edges);
    let pairs = edges.chunks(2).take(1 + dice.below(4));
    pairs.map(|pair| format!("; join {} to {}", pair[0], pair[1])).collect()
}
