//! Describes what stays the same all through a case: the world, the layers and the kinds of piece.

use std::collections::BTreeMap;

use super::describe::{cell, layer_value};
use super::snapshot::{constants, default_words};
use crate::builtins::Builtin;
use crate::limits::MAX_TRACED_CELLS;
use crate::program::{
    self, Code, Codes, ExprKind, Extent, FormKind, KindId, Lattice, LayerId, Node, Program,
    Repetition, StmtKind, Type,
};
use crate::puzzle::Settings;
use crate::runtime::codes::ValueCodes;
use crate::runtime::heap::Handle;
use crate::runtime::world::Area;
use crate::runtime::world::geometry::dir_name;
use crate::runtime::{Runtime, context};
use crate::trace::event::{
    Cell, Changes, Edge, Face, Kind, Labels, Layer, LayerSort, Start, Tile, World,
};
use crate::trace::looks;

const SIDES: [&str; 4] = ["north", "east", "south", "west"];

pub(super) struct StartBuilder {
    settings: Settings,
    /// How many cases have started.
    cases: i64,
    /// For a layer that is not of tiles, the values that the input has codes for.
    coded: BTreeMap<LayerId, Vec<Tile>>,
    /// How a layer whose grid has `codes` is written on a printed board.
    value_codes: BTreeMap<LayerId, ValueCodes>,
}

impl StartBuilder {
    pub fn new(settings: Settings) -> Self {
        Self { settings, cases: 0, coded: BTreeMap::new(), value_codes: BTreeMap::new() }
    }

    /// Notes the values that a layer's grid has codes for, which are known only once set-up has
    /// run.
    pub fn learn_codes(&mut self, rt: &Runtime, layer: LayerId, list: Handle) {
        let mut grids = rt.schema.program.grids().filter(|(_, grid)| grid.layer == layer);
        let Some(FormKind::Codes { codes, .. }) = grids.next().map(|(_, grid)| &grid.cell.kind)
        else {
            return;
        };
        let tiles = (0..rt.heap.len(list)).map(|index| {
            let at = rt.heap.item_at(list, index);
            let words: Vec<i64> = rt.heap.memory.words(at, rt.heap.width(list)).collect();
            let code = match codes {
                Codes::From(first) => Some((first + index).to_string()),
                Codes::Listed(codes) => codes.get(index as usize).map(Code::to_string),
            };
            Tile { name: layer_value(rt, layer, &words).to_string(), code }
        });
        self.coded.insert(layer, tiles.collect());
        self.value_codes.insert(layer, rt.value_codes(layer, Some(list)));
    }

    /// The start of the next case or part, without its changes; or why it cannot be shown.
    pub fn start(&mut self, rt: &Runtime) -> Result<Start, String> {
        let program = &rt.schema.program;
        let cells: i64 = rt.board.faces.iter().map(|face| face.rows * face.columns).sum();
        if cells > MAX_TRACED_CELLS {
            return Err(format!(
                "the world has {cells} cells, and a trace shows at most {MAX_TRACED_CELLS}"
            ));
        }
        let part = matches!(program.repetition, Repetition::Parts(_))
            .then(|| rt.word(context::CASE_OR_PART));
        let first_part = i64::from(self.settings.part.unwrap_or(1));
        self.cases += i64::from(part.is_none_or(|part| part == first_part));
        let has_cases =
            self.settings.multi || matches!(program.repetition, Repetition::Cases { .. });
        let mut constants = constants(rt);
        if let Some(Extent::Faces(faces)) = program.world.as_ref().map(|world| &world.extent) {
            constants.retain(|it| faces.iter().all(|face| program[face.global].name != it.name));
        }
        Ok(Start {
            case: has_cases.then_some(self.cases),
            part,
            world: program.world.as_ref().map(|declared| world(rt, declared)),
            layers: (0..program.layers.len() as u32)
                .map(|id| self.layer(rt, LayerId(id)))
                .collect(),
            kinds: kinds(program),
            constants,
            changes: Changes::default(),
        })
    }

    fn layer(&self, rt: &Runtime, id: LayerId) -> Layer {
        let program = &rt.schema.program;
        let coded = || self.coded.get(&id).cloned().unwrap_or_default();
        let (sort, tiles): (_, Vec<Tile>) = match program[id].ty {
            Type::Tile(tiles) => {
                let tile = |(place, code): (i64, &Option<Code>)| Tile {
                    name: layer_value(rt, id, &[place]).to_string(),
                    code: code.as_ref().map(Code::to_string),
                };
                (LayerSort::Tiles, (0..).zip(&program[tiles].codes).map(tile).collect())
            }
            Type::Int => (LayerSort::Int, coded()),
            _ => (LayerSort::Other, coded()),
        };
        let empty = layer_value(rt, id, &default_words(rt, id));
        let codes = self.value_codes.get(&id).cloned().unwrap_or_else(|| rt.value_codes(id, None));
        let looks = match program[id].ty {
            Type::Tile(own) => {
                let names: Vec<_> = tiles.iter().map(|tile| tile.name.as_str()).collect();
                looks::of_tiles(program, (id, own), &names, &empty, &codes)
            }
            _ => looks::of_values(program, id, &empty),
        };
        let (name, packed) = (program[id].name.clone(), rt.is_packed(id));
        let ground = looks::ground(&looks, &empty);
        Layer { name, sort, empty, tiles, packed, looks, ground, codes }
    }
}

fn world(rt: &Runtime, declared: &program::World) -> World {
    let face = |(index, area): (usize, &Area)| Face {
        name: match declared.lattice {
            Lattice::Cubic => format!("level {}", rt.numbers_of(area.corner)[0]),
            _ => rt.board.face_names.get(index).cloned().unwrap_or_default(),
        },
        rows: area.rows,
        columns: area.columns,
    };
    let sides =
        |flags: [bool; 4]| SIDES.into_iter().zip(flags).filter(|it| it.1).map(|it| it.0).collect();
    let [rows_wrap, columns_wrap, levels_wrap] = declared.wraps;
    let mut wraps: Vec<_> = sides([rows_wrap, columns_wrap, rows_wrap, columns_wrap]);
    let (program, [level, row, column]) =
        (&rt.schema.program, rt.numbers_of(rt.board.faces[0].corner));
    let labels =
        Labels { level, row, column, y_up: program.row_sign() < 0, points: program.names_points() };
    let (lattice, east_rows) = match declared.lattice {
        Lattice::Square => ("square", None),
        Lattice::Hex { east_parity } => {
            let east_parity = (east_parity + row - declared.origin) & 1;
            ("hex", Some(if east_parity == 1 { "odd" } else { "even" }))
        }
        Lattice::Cubic => {
            wraps.extend(["up", "down"].into_iter().filter(|_| levels_wrap));
            ("cubic", None)
        }
    };
    World {
        lattice,
        origin: declared.origin,
        faces: rt.board.faces.iter().enumerate().map(face).collect(),
        margin: declared.margin,
        east_rows,
        wraps,
        open: sides(declared.open),
        endless: (SIDES.into_iter().chain(["up", "down"]).zip(declared.endless))
            .filter_map(|(side, is_endless)| is_endless.then_some(side))
            .collect(),
        joins: joins(rt),
        labels: (labels.points || !program.has_fixed_corner()).then_some(labels),
    }
}

/// The runtime keeps joins cell by cell. This puts them together again into edges.
fn joins(rt: &Runtime) -> Vec<[Edge; 2]> {
    let edge = |at, side| {
        let side = dir_name(rt.board.lattice, side).unwrap_or_default();
        Edge { first: cell(rt, at), last: cell(rt, at), side }
    };
    let mut joins: Vec<[Edge; 2]> = Vec::new();
    for (&(slot, side), beyond) in &rt.board.joins {
        let Some((there, heading)) = *beyond else { continue };
        let pair = [edge(rt.cell_of(slot), side), edge(there, -heading)];
        if (pair[0].first, pair[0].side) > (pair[1].first, pair[1].side) {
            continue;
        }
        let continued =
            |join: &&mut [Edge; 2]| join.iter().zip(&pair).all(|(old, new)| continues(old, new));
        match joins.iter_mut().rev().find(continued) {
            Some([near, far]) => (near.last, far.last) = (pair[0].first, pair[1].first),
            None => joins.push(pair),
        }
    }
    joins
}

fn continues(edge: &Edge, next: &Edge) -> bool {
    let (Cell { face, row, column }, to) = (edge.last, next.first);
    let apart = if matches!(edge.side, "north" | "south") { (0, 1) } else { (1, 0) };
    edge.side == next.side
        && face == to.face
        && (row.abs_diff(to.row), column.abs_diff(to.column)) == apart
}

fn kinds(program: &Program) -> Vec<Kind> {
    let mut turning: Vec<KindId> = Vec::new();
    let mut visit = |node: Node| match node {
        Node::Stmt(stmt) => {
            if let StmtKind::Turn(piece, _) = &stmt.kind {
                turning.extend(program.kinds_of(&piece.ty));
            }
        }
        Node::Expr(expr) => {
            if let ExprKind::Builtin(Builtin::Facing, subject) = &expr.kind {
                turning.extend(program.kinds_of(&subject[0].ty));
            }
        }
    };
    program.walk_rules(&mut visit);
    let kind = |(id, kind): (KindId, &program::Kind)| Kind {
        name: kind.name.clone(),
        chain: matches!(kind.shape, program::Shape::Chain),
        turns: turning.contains(&id),
        looks: looks::of_kind(program, id),
    };
    (0..).map(KindId).zip(&program.kinds).map(kind).collect()
}
