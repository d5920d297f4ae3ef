//! `world`: its faces, its joins and its options.

use crate::builtins::Builtin;
use crate::check::Checker;
use crate::check::messages::{error, keyword};
use crate::check::state::{Entity, Geometry, GlobalSource, Task};
use crate::check::types::item_of;
use crate::diagnostic::Span;
use crate::limits::{MAX_MARGIN, MAX_ORIGIN};
use crate::program::{
    Block, Expr, ExprKind, Extent, Face, GlobalId, Lattice, Setup, Stmt, StmtKind, Type, World,
    YAxis,
};
use crate::syntax::ast;

impl<'a> Checker<'a> {
    pub(in crate::check) fn declare_world(&mut self, source: &'a ast::World) {
        let mut geometry = Geometry { hex: source.hex.is_some(), ..Geometry::default() };
        let mut options = source.options.iter();
        geometry.endless = options.any(|it| matches!(it.kind, ast::WorldOptionKind::Endless(_)));
        match &source.extent {
            ast::Extent::Sized(sizes) => geometry.cubic = sizes.len() > 2,
            ast::Extent::AsRead | ast::Extent::Holding(_) => geometry.cubic = source.cubic,
            ast::Extent::Faces(items) => {
                for item in items {
                    if let ast::WorldItemKind::Face { name, family, .. } = &item.kind {
                        let keys = family.as_ref().map(|(_, keys)| keys);
                        let ty = if keys.is_some() { Type::Unknown } else { Type::Area };
                        self.add_global(name, None, GlobalSource::Face(keys), ty);
                    }
                }
                let mut faces = items.iter().filter_map(|item| match &item.kind {
                    ast::WorldItemKind::Face { family, .. } => Some(family.is_some()),
                    _ => None,
                });
                geometry.several_faces = faces.next() != Some(false) || faces.next().is_some();
            }
        }
        self.sources.world.get_or_insert(geometry);
    }

    /// Checks the keys of a family of faces, whose global is a map from those to areas.
    pub(super) fn define_family(&mut self, id: GlobalId, keys: &'a ast::Expr) {
        let keys = self.infer(keys);
        let keys = self.listed(keys);
        let keys = self.definite(keys, "name a face");
        if !keys.is_unknown() {
            self.program.globals[id.index()].ty =
                Type::Map(item_of(&keys.ty).into(), Type::Area.into());
        }
        self.sources.families.push((id, keys));
    }

    pub(super) fn define_world(&mut self, source: &'a ast::World, span: Span) {
        let mut joins = Vec::new();
        let extent = match &source.extent {
            ast::Extent::Sized(sizes) => {
                if let Some(extra) = sizes.get(3) {
                    self.report(error(
                        "bad-world",
                        extra.span,
                        "a world has two or three dimensions",
                    ));
                }
                Extent::Sized(sizes.iter().map(|size| self.expect(size, &Type::Int)).collect())
            }
            ast::Extent::AsRead => {
                if !self.errors.names_may_be_missing()
                    && !self
                        .inputs
                        .items
                        .iter()
                        .any(|item| matches!(item.form.kind, ast::FormKind::Grid(_)))
                {
                    let message = "this world takes its size from a grid, and the input has none";
                    self.report(error("bad-world", span, message).help("read one, as in `input { board: packed grid }`, or give the size: `world N x M`"));
                }
                Extent::AsRead
            }
            ast::Extent::Holding(cells) => {
                Extent::Holding(self.expect(cells, &Type::list(Type::Cell)))
            }
            ast::Extent::Faces(items) => {
                let faces: Vec<_> = items.iter().filter_map(|item| self.face(item)).collect();
                if !items.iter().any(is_face) {
                    self.report(
                        error("bad-world", keyword(span, "world"), "this world has no face")
                            .help("add one, as in `floor: N x N`"),
                    );
                }
                joins = items
                    .iter()
                    .filter(|item| !is_face(item))
                    .filter_map(|item| self.join(item))
                    .collect();
                Extent::Faces(faces)
            }
        };
        let Geometry { hex, cubic, .. } = self.sources.geometry();
        let lattice = if cubic { Lattice::Cubic } else { Lattice::Square };
        let mut world = World {
            lattice,
            extent,
            origin: 0,
            y_axis: None,
            wraps: [false; 3],
            margin: 0,
            open: [false; 4],
            endless: [false; 6],
            has_joins: !joins.is_empty(),
            net_blank: None,
            span,
        };
        for option in &source.options {
            self.world_option(&mut world, option);
        }
        self.endless_sides(&mut world, &source.options);
        match source.hex.filter(|_| hex) {
            Some(span) if cubic || matches!(world.extent, Extent::Faces(_)) => {
                self.report(error("bad-world", span, "a hex grid is one flat face"));
            }
            Some(span) if world.lattice == Lattice::Square => {
                let message = "a hex grid must say which rows are shifted";
                self.report(
                    error("bad-world", span, message)
                        .help("add `, odd rows east` or `, even rows east`"),
                );
            }
            _ => {}
        }
        self.setup.push(Setup::World);
        self.setup.extend(world.has_joins.then_some(Setup::Joins(joins)));
        self.program.world = Some(world);
    }

    fn world_option(&mut self, world: &mut World, option: &'a ast::WorldOption) {
        let Geometry { hex, cubic, .. } = self.sources.geometry();
        let mistake = |message: &str| error("bad-world", option.span, message);
        let is_holding = matches!(world.extent, Extent::Holding(_));
        match &option.kind {
            ast::WorldOptionKind::From(_) if is_holding => self.report(
                mistake("this world is numbered as the cells that it holds are")
                    .help("leave out `from`; to start at a cell, add it to those that are held"),
            ),
            ast::WorldOptionKind::From(origin) => {
                world.origin = self
                    .constant_int(origin, "the number of the first row", -MAX_ORIGIN..=MAX_ORIGIN)
                    .unwrap_or(0);
            }
            ast::WorldOptionKind::ShiftedRows { .. } if !hex => {
                self.report(
                    mistake("only a hex grid has shifted rows").help("write `world hex ...`"),
                );
            }
            ast::WorldOptionKind::ShiftedRows { odd, toward } => {
                let side = self.constant_side(toward);
                if side.is_some_and(|side| side % 2 == 0) {
                    self.report(error(
                        "bad-direction",
                        toward.span,
                        "rows are shifted `east` or `west`",
                    ));
                }
                world.lattice = Lattice::Hex { east_parity: (*odd == (side == Some(1))).into() };
            }
            _ if matches!(world.extent, Extent::Faces(_)) => {
                self.report(
                    mistake("a world of faces can have no option but `from`")
                        .help("`join` can glue a face's edge to its opposite one"),
                );
            }
            ast::WorldOptionKind::YAxis { .. } if world.y_axis.is_some() => {
                self.report(mistake("this world says already which way y runs"))
            }
            ast::WorldOptionKind::YAxis { up } => {
                world.y_axis = Some(if *up { YAxis::Up } else { YAxis::Down })
            }
            // `define_folds` checks it, once the grid has a type.
            ast::WorldOptionKind::Folding { .. } => {}
            ast::WorldOptionKind::Wrap(_) if is_holding => self.report(
                mistake("a world that is sized by its cells cannot wrap")
                    .help("give its size, as in `world R x C, wrap`"),
            ),
            ast::WorldOptionKind::Wrap(None) => world.wraps = [true, true, cubic],
            ast::WorldOptionKind::Wrap(Some(axis)) => match &axis.kind {
                ast::ExprKind::Name(name)
                    if cubic && ["up", "down"].contains(&name.text.as_str()) =>
                {
                    world.wraps[2] = true
                }
                _ => self
                    .constant_side(axis)
                    .into_iter()
                    .for_each(|side| world.wraps[usize::from(side % 2)] = true),
            },
            ast::WorldOptionKind::Margin(width) => {
                world.margin =
                    self.constant_int(width, "a margin", 0..=MAX_MARGIN).unwrap_or(0) as u32;
            }
            // This waits until the wraps are known.
            ast::WorldOptionKind::Endless(_) => {}
            ast::WorldOptionKind::Open(_) if hex || cubic => {
                self.report(mistake("only a flat world of square cells can have an open edge"))
            }
            ast::WorldOptionKind::Open(edge) => self
                .constant_side(edge)
                .into_iter()
                .for_each(|side| world.open[usize::from(side)] = true),
        }
        if (0..4).any(|side| world.open[side] && world.wraps[side % 2]) {
            world.open = [false; 4];
            self.report(mistake("an edge cannot both wrap and be open"));
        }
        if world.margin > 0 && world.wraps.contains(&true) {
            world.margin = 0;
            self.report(mistake("a world that wraps cannot have a margin"));
        }
    }

    fn face(&mut self, item: &'a ast::WorldItem) -> Option<Face> {
        let ast::WorldItemKind::Face { name, family, sizes } = &item.kind else { return None };
        let Some(Entity::Global(global)) = self.names.declared_at(name) else { return None };
        let [rows, columns] = sizes.as_slice() else {
            self.report(error(
                "bad-world",
                item.span,
                "a face has two sizes, its rows and its columns",
            ));
            return None;
        };
        self.demand(Task::Global(global), name.span);
        let keys = self
            .sources
            .families
            .iter()
            .position(|(id, _)| *id == global)
            .map(|position| self.sources.families.swap_remove(position).1);
        self.scoped(item.span, |checker| {
            let family = family
                .as_ref()
                .zip(keys)
                .map(|((key, _), keys)| (checker.bind(key, item_of(&keys.ty), false), keys));
            Some(Face {
                global,
                family,
                rows: checker.expect(rows, &Type::Int),
                columns: checker.expect(columns, &Type::Int),
            })
        })
    }

    fn joins(&mut self, items: &'a [ast::WorldItem]) -> Block {
        items.iter().filter_map(|item| self.join(item)).collect()
    }

    fn join(&mut self, item: &'a ast::WorldItem) -> Option<Stmt> {
        let kind = match &item.kind {
            ast::WorldItemKind::Face { .. } => {
                let help = "declare it directly in `world`; `side[d in sides]: M x M` makes a face for each item";
                self.report(
                    error("misplaced", item.span, "a face cannot be inside `for` or `if`")
                        .help(help),
                );
                return None;
            }
            ast::WorldItemKind::Join { from, to } => {
                let (from, to) = (self.edge(from), self.edge(to));
                StmtKind::Join([from?, to?])
            }
            ast::WorldItemKind::For { clauses, items } => {
                self.scoped(item.span, |checker| StmtKind::For {
                    clauses: checker.clauses(clauses),
                    body: checker.joins(items),
                    all: false,
                })
            }
            ast::WorldItemKind::If { condition, then, otherwise } => {
                let (condition, then) = self.scoped(item.span, |checker| {
                    (checker.condition(condition), checker.joins(then))
                });
                StmtKind::If(condition, then, self.joins(otherwise))
            }
        };
        Some(Stmt::new(kind, item.span))
    }

    /// Checks `AREA.edge(DIRECTION)`, and gives the area and the direction.
    fn edge(&mut self, source: &'a ast::Expr) -> Option<(Expr, Expr)> {
        let edge = self.infer(source);
        match edge.kind {
            ExprKind::Builtin(Builtin::Edge, arguments) => {
                <[Expr; 2]>::try_from(arguments).ok().map(Into::into)
            }
            _ if edge.is_unknown() => None,
            _ => {
                let help =
                    "write it out as `AREA.edge(DIRECTION)`, which also tells which way it faces";
                self.report(
                    error("bad-join", source.span, "`join` takes the edge of an area").help(help),
                );
                None
            }
        }
    }
}

fn is_face(item: &ast::WorldItem) -> bool {
    matches!(item.kind, ast::WorldItemKind::Face { .. })
}
