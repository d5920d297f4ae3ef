//! What the `input` says of how a board is written: the inverse of its grids and their `placing`.

use super::{
    Attribute, Code, Condition, Expr, ExprKind, GlobalId, Grid, KindId, LayerId, Node, Placing,
    PlacingCodes, Program, StmtKind, Target, TilesId, Type,
};
use crate::builtins::Builtin;
use crate::diagnostic::Span;

#[derive(Debug)]
pub(crate) struct KindCodes {
    /// The shortest start of the kind's name that no other kind's name has.
    pub initials: String,
    /// The constants by which the input names pieces of the kind.
    pub names: Vec<GlobalId>,
    pub codes: Vec<PieceCode>,
    /// Whether the rules move its pieces.
    pub moves: bool,
}

/// One entry of a `placing`.
#[derive(Debug)]
pub(crate) struct PieceCode {
    /// That of the entry, which it is known by.
    pub span: Span,
    pub name: Option<GlobalId>,
    /// The constants that tell it from the kind's other codes.
    pub conditions: Vec<Condition>,
    pub spelling: Spelling,
    /// The name of the tile that has the same code, and so lies under the piece.
    pub tile: Option<String>,
}

#[derive(Debug)]
pub(crate) enum Spelling {
    Fixed(String),
    /// A range, whose code the piece keeps in this attribute.
    Attribute(Attribute),
    /// Any other range, of characters or else of numbers.
    AsRead {
        is_character: bool,
    },
}

impl KindCodes {
    /// Whether a piece's state may leave it open which code it was read from.
    pub fn is_ambiguous(&self) -> bool {
        self.codes.len() > 1
            || self.codes.iter().any(|code| matches!(code.spelling, Spelling::AsRead { .. }))
    }
}

impl std::fmt::Display for Code {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Int(number) => number.fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}

impl Program {
    /// The layer that a printed board has under its pieces, unless another is asked for.
    pub fn board_layer(&self) -> Option<LayerId> {
        let grid = self.grids().map(|(_, grid)| grid).min_by_key(|grid| grid.placing.is_empty());
        grid.map(|grid| grid.layer).or((!self.layers.is_empty()).then_some(LayerId(0)))
    }

    /// The first call works this out for every kind, so the program must be complete by then.
    pub fn codes_of(&self, kind: KindId) -> &KindCodes {
        let all = self.kind_codes.get_or_init(|| {
            let moved = self.moved_kinds();
            let kinds = self.kinds_of(&Type::Piece(None));
            kinds.map(|kind| self.find_codes(kind, moved[kind.index()])).collect()
        });
        &all[kind.index()]
    }

    /// Whether a grid of the layer reads this code as a piece.
    pub fn places_piece(&self, layer: LayerId, code: &Code) -> bool {
        let number = |range_type: &Type| match (code, range_type) {
            (Code::Int(number), Type::Int) => Some(*number),
            (Code::Text(text), Type::Text) => text.parse::<char>().ok().map(|it| it as i64),
            _ => None,
        };
        let grids = self.grids().filter(|(_, grid)| grid.layer == layer);
        grids.flat_map(|(_, grid)| &grid.placing).any(|placing| match &placing.codes {
            PlacingCodes::One(own) => own == code,
            PlacingCodes::Range(range) => {
                match (&range.low.kind, &range.high.kind, number(&self[range.code].ty)) {
                    (ExprKind::Int(low), ExprKind::Int(high), Some(number)) => {
                        (*low..=*high).contains(&number)
                    }
                    _ => false,
                }
            }
        })
    }

    /// What `print` writes for a literal, a direction, a turn or a tile. Other code gives `None`.
    pub fn literal_text(&self, expr: &Expr) -> Option<String> {
        Some(match (&expr.kind, &expr.ty) {
            (_, Type::Tile(tiles)) => {
                let place = self.literal_place(expr)?;
                let code = self[*tiles].codes.get(place as usize)?.as_ref();
                code.map(Code::to_string).or_else(|| self.tile_name(*tiles, place))?
            }
            (ExprKind::Int(truth), Type::Bool) => (*truth != 0).to_string(),
            (ExprKind::Int(number), _) => number.to_string(),
            (ExprKind::Text(text), _) => text.clone(),
            (ExprKind::Builtin(Builtin::Negate, operand), _)
                if let ExprKind::Int(number) = operand[0].kind =>
            {
                number.checked_neg()?.to_string()
            }
            (ExprKind::Builtin(builtin, operands), Type::Dir | Type::Turn)
                if operands.is_empty() =>
            {
                builtin.entry().name.into()
            }
            _ => return None,
        })
    }

    /// The place of a tile that is written out, as `Wall` or `Key(3)` is.
    pub fn literal_place(&self, tile: &Expr) -> Option<u32> {
        let (variant, value) = match &tile.kind {
            ExprKind::Int(place) => return u32::try_from(*place).ok(),
            ExprKind::MakeTile(tiles, variant, value) => {
                (self[*tiles].variants.get(*variant)?, self.literal_text(value)?)
            }
            _ => return None,
        };
        let index = match &variant.values.as_ref()?.kind {
            ExprKind::Range(low, ..) => {
                let low: i64 = self.literal_text(low)?.parse().ok()?;
                usize::try_from(value.parse::<i64>().ok()?.checked_sub(low)?).ok()?
            }
            ExprKind::Collection(items) => {
                items.iter().position(|item| self.literal_text(item).as_ref() == Some(&value))?
            }
            ExprKind::Builtin(list, _) => {
                self.direction_names(*list).iter().position(|name| *name == value)?
            }
            _ => return None,
        };
        variant.places.clone().nth(index)
    }

    /// The items of a built-in list of directions, as far as they have names.
    fn direction_names(&self, list: Builtin) -> Vec<&'static str> {
        const COMPASS: [&str; 8] = [
            "north",
            "north_east",
            "east",
            "south_east",
            "south",
            "south_west",
            "west",
            "north_west",
        ];
        let compass = COMPASS.into_iter();
        match (list, self.lattice()) {
            (_, super::Lattice::Hex { .. }) => {
                compass.filter(|name| !["north", "south"].contains(name)).collect()
            }
            (Builtin::Sides, _) => compass.step_by(2).chain(["up", "down"]).collect(),
            (Builtin::Diagonals, _) => compass.skip(1).step_by(2).collect(),
            _ => compass.chain(["up"]).collect(),
        }
    }

    fn tile_name(&self, tiles: TilesId, place: u32) -> Option<String> {
        let mut variants = self[tiles].variants.iter();
        variants.find(|variant| variant.places.contains(&place)).map(|it| it.name.clone())
    }

    fn find_codes(&self, kind: KindId, moves: bool) -> KindCodes {
        let placings = self.grids().flat_map(|(_, grid)| {
            let own = grid.placing.iter().filter(|placing| placing.placement.kind == kind);
            own.map(|placing| self.piece_code(grid, placing))
        });
        let codes: Vec<_> = placings.collect();
        let items = self.named_items().filter(|item| item.form.ty == Type::Piece(Some(kind)));
        let mut names: Vec<_> = items
            .filter_map(|item| if let Target::Global(id) = item.target { Some(id) } else { None })
            .chain(codes.iter().filter_map(|code| code.name))
            .collect();
        names.sort_unstable();
        names.dedup();
        let kinds = self.kinds.iter().map(|other| other.name.as_str());
        KindCodes { initials: initials(&self[kind].name, kinds).into(), names, codes, moves }
    }

    fn piece_code(&self, grid: &Grid, placing: &Placing) -> PieceCode {
        let range = placing.range();
        let (mut conditions, mut holder) = (Vec::new(), None);
        Node::Expr(&placing.stands_for.1).walk(&mut |node| {
            let Node::Expr(Expr { kind: ExprKind::Compare(_, own, wanted), .. }) = node else {
                return;
            };
            let attribute = match own.kind {
                ExprKind::Builtin(Builtin::Number, _) => Attribute::Number,
                ExprKind::Builtin(Builtin::Facing, _) => Attribute::Facing,
                ExprKind::Field(_, _, index) => Attribute::Field(index),
                _ => return,
            };
            match wanted.kind {
                ExprKind::Local(local) if range.is_some_and(|range| range.code == local) => {
                    holder.get_or_insert(attribute);
                }
                _ => conditions.extend(self.literal_text(wanted).map(|text| (attribute, text))),
            }
        });
        conditions.sort();
        let spelling = match (&placing.codes, holder) {
            (PlacingCodes::One(code), _) => Spelling::Fixed(code.to_string()),
            (_, Some(attribute)) => Spelling::Attribute(attribute),
            (PlacingCodes::Range(range), None) => {
                Spelling::AsRead { is_character: self[range.code].ty == Type::Text }
            }
        };
        let tile = placing.code().and_then(|code| {
            let Type::Tile(tiles) = grid.cell.ty else { return None };
            let place = self[tiles].codes.iter().position(|own| own.as_ref() == Some(code))?;
            self.tile_name(tiles, place as u32)
        });
        PieceCode { span: placing.span, name: placing.name, conditions, spelling, tile }
    }

    /// For each kind, whether `run` or some function moves its pieces.
    fn moved_kinds(&self) -> Vec<bool> {
        let mut moved = vec![false; self.kinds.len()];
        self.walk_rules(&mut |node| {
            let subject = match node {
                Node::Stmt(stmt) => match &stmt.kind {
                    StmtKind::MoveBy(piece, _) | StmtKind::MoveTo(piece, _) => &piece.ty,
                    StmtKind::MoveAll(pieces, _) => pieces.ty.item_type(),
                    _ => return,
                },
                Node::Expr(expr) => match &expr.kind {
                    ExprKind::Push(piece, _) => &piece.ty,
                    ExprKind::Builtin(Builtin::Grow, operands) => &operands[0].ty,
                    _ => return,
                },
            };
            self.kinds_of(subject).for_each(|kind| moved[kind.index()] = true);
        });
        moved
    }

    /// Visits every node of `run` and of the functions.
    pub fn walk_rules<'p>(&'p self, visit: super::Visit<'_, 'p>) {
        self.run.iter().for_each(|stmt| Node::Stmt(stmt).walk(visit));
        for function in &self.functions {
            function.body.children(&mut |node| node.walk(visit));
        }
    }
}

/// The shortest start of a name that none of the other names has.
pub(crate) fn initials<'a, 'b>(
    name: &'a str,
    names: impl Iterator<Item = &'b str> + Clone,
) -> &'a str {
    let mut starts = name.char_indices().map(|(at, letter)| &name[..at + letter.len_utf8()]);
    let is_shared = |start: &str| names.clone().any(|it| it != name && it.starts_with(start));
    starts.find(|start| !is_shared(start)).unwrap_or(name)
}
