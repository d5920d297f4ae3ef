//! What code reads and writes, and how it can fail.

use super::cost::is_short;
use super::{
    Body, Clause, Clauses, Expr, ExprKind, GlobalId, KindId, LayerId, LocalId, Node, Pattern,
    Program, Shape, Stmt, StmtKind, Type, Visit,
};
use crate::builtins::Builtin;

/// A part of the state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Resource {
    /// A `var` that is declared outside the code in question.
    Local(LocalId),
    Global(GlobalId),
    Layer(LayerId),
    /// Which pieces of a kind there are, where they stand and how they face.
    Pieces(KindId),
    /// One field of every piece of a kind.
    Field(KindId, usize),
    /// Joins and fences: read by whatever takes a step.
    Topology,
    Output,
}

/// The effects of some code, those of all that it calls included.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Effects {
    /// Ascending, and each once. What an `after` or a `plan` takes back counts as read.
    pub reads: Vec<Resource>,
    /// Ascending, and each once. What an `after` or a `plan` takes back is not here.
    pub writes: Vec<Resource>,
    /// Whether a failure can come out of it.
    pub may_fail: bool,
    /// Whether that failure can follow one of `writes`, which must then be undone. A single
    /// `move`, `turn`, `place`, `push`, `remove` or `grow` fails before it writes.
    pub fails_after_write: bool,
    /// Whether it contains an `after` or a `plan`, which write and then undo their writes.
    pub undoes_writes: bool,
    /// What its `after`s write, its own `var`s included. Ascending, and each once.
    pub supposes: Vec<Resource>,
}

impl Program {
    pub fn effects_of(&self, block: &[Stmt]) -> Effects {
        Analysis::of(self, |analysis| analysis.block(block))
    }

    pub fn effects_of_expr(&self, expr: &Expr) -> Effects {
        Analysis::of(self, |analysis| analysis.expr(expr))
    }

    /// The effects of a call, given the `effects` that the functions it calls have so far.
    pub fn effects_of_body(&self, body: &Body) -> Effects {
        Analysis::of(self, |analysis| analysis.body(body))
    }

    /// If this is a plan whose steps each write only a few cells, in a finite world, gives the
    /// layers that they write.
    pub fn written_by_cell(&self, body: &Body) -> Vec<LayerId> {
        let Body::Plan(plan) = body else { return Vec::new() };
        let mut code = Vec::new();
        body.children(&mut |node| code.push(node));
        for kind in &self.kinds {
            code.extend(kind.blocked.iter().map(|(_, test)| Node::Expr(test)));
            if let Shape::Rect(rows, columns) = &kind.shape {
                code.extend([rows, columns].map(Node::Expr));
            }
        }
        if self.is_endless() || self.writes_much(code, |it| matches!(it, Resource::Layer(_))) {
            return Vec::new();
        }
        let writes = plan.steps.iter().flat_map(|step| self.effects_of(&step.body).writes);
        writes
            .filter_map(|it| if let Resource::Layer(layer) = it { Some(layer) } else { None })
            .collect()
    }

    /// Whether some code may make a number of writes to what `matters` that its length does not
    /// bound, or any write to a layer that is not the assignment of one cell.
    pub fn writes_much<'a>(
        &self,
        code: impl IntoIterator<Item = Node<'a>>,
        matters: impl Fn(&Resource) -> bool,
    ) -> bool {
        let is_long = |clause: &Clause| matches!(clause, Clause::For(_, it) if !is_short(it));
        self.finds_from(code, |node| {
            let effects = match node {
                Node::Stmt(stmt) => match &stmt.kind {
                    StmtKind::For { clauses, .. } if !clauses.list.iter().any(is_long) => {
                        return false;
                    }
                    StmtKind::For { .. } | StmtKind::Spread { .. } | StmtKind::Together(_) => {
                        self.effects_of(std::slice::from_ref(stmt))
                    }
                    _ => return false,
                },
                Node::Expr(expr) => match &expr.kind {
                    ExprKind::Layer(_) | ExprKind::Builtin(Builtin::Rotate, _) => return true,
                    ExprKind::Call(function, _) if !self[*function].recursive => return false,
                    ExprKind::Call(..) | ExprKind::Repeat(_) | ExprKind::Aggregate(..) => {
                        self.effects_of_expr(expr)
                    }
                    _ => return false,
                },
            };
            effects.writes.iter().chain(&effects.supposes).any(&matters)
        })
    }

    /// The kinds that a piece of this type may be of.
    pub fn kinds_of(&self, piece: &Type) -> impl Iterator<Item = KindId> + use<> {
        let range = match piece.plain() {
            Type::Piece(Some(kind)) => kind.0..kind.0 + 1,
            _ => 0..self.kinds.len() as u32,
        };
        range.map(KindId)
    }

    pub fn solid_kinds(&self) -> impl Iterator<Item = KindId> {
        self.kinds_of(&Type::Piece(None)).filter(|&kind| self[kind].solid)
    }

    /// The kinds that a push of a piece of this type may move, ascending.
    pub fn pushed_kinds(&self, subject: &Type) -> impl Iterator<Item = KindId> {
        let may_move =
            |kind: &KindId| self[*kind].solid || self.kinds_of(subject).any(|own| own == *kind);
        self.kinds_of(&Type::Piece(None)).filter(may_move)
    }

    /// Whether `stmt` is a `turn` that cannot fail, because `previous` has just moved the same
    /// piece and turning leaves it on the same cells.
    pub fn turn_must_succeed(&self, previous: &Stmt, stmt: &Stmt) -> bool {
        let (StmtKind::MoveBy(moved, _) | StmtKind::MoveTo(moved, _), StmtKind::Turn(turned, _)) =
            (&previous.kind, &stmt.kind)
        else {
            return false;
        };
        variable(moved).is_some_and(|moved| Some(moved) == variable(turned))
            && self
                .kinds_of(&turned.ty)
                .all(|kind| !self[kind].falls_off && self[kind].shape.turns_in_place())
    }
}

impl Shape {
    /// Whether it covers the same cells whichever way it faces.
    pub fn turns_in_place(&self) -> bool {
        match self {
            Self::Single | Self::Rect(..) | Self::Chain => true,
            Self::Cells => false,
            // The cells are in reading order, which is sorted.
            Self::Picture(picture) => (picture.cells.iter())
                .all(|&(row, column)| picture.cells.binary_search(&(column, -row)).is_ok()),
        }
    }
}

fn variable(expr: &Expr) -> Option<Resource> {
    match &expr.kind {
        ExprKind::Local(local) => Some(Resource::Local(*local)),
        ExprKind::Global(global) => Some(Resource::Global(*global)),
        ExprKind::Unwrap(inner) => variable(inner),
        _ => None,
    }
}

fn insert<T: Ord>(set: &mut Vec<T>, item: T) -> bool {
    set.binary_search(&item).map_err(|place| set.insert(place, item)).is_err()
}

/// Whether some code writes and whether it may fail, and in which order.
#[derive(Clone, Copy, Default)]
struct Summary {
    writes: bool,
    writes_pieces: bool,
    may_fail: bool,
    fails_after_write: bool,
}

impl Summary {
    const NONE: Self =
        Self { writes: false, writes_pieces: false, may_fail: false, fails_after_write: false };
    const FAILS: Self = Self { may_fail: true, ..Self::NONE };

    fn or(self, other: Self) -> Self {
        Self {
            writes: self.writes || other.writes,
            writes_pieces: self.writes_pieces || other.writes_pieces,
            may_fail: self.may_fail || other.may_fail,
            fails_after_write: self.fails_after_write || other.fails_after_write,
        }
    }

    fn then(self, next: Self) -> Self {
        self.or(next).or(Self { fails_after_write: self.writes && next.may_fail, ..Self::NONE })
    }

    fn looped(self) -> Self {
        self.then(self)
    }

    fn caught(self) -> Self {
        Self { may_fail: false, fails_after_write: false, ..self }
    }
}

struct Analysis<'p> {
    program: &'p Program,
    effects: Effects,
    /// The `var`s declared in the code in question, ascending.
    own: Vec<LocalId>,
    /// The kinds whose `blocked` has been analysed already, ascending.
    fitted: Vec<KindId>,
    /// Whether this is inside an `after` or a `plan`.
    is_undone: bool,
    /// Whether this is inside the action of an `after`.
    is_supposed: bool,
}

impl<'p> Analysis<'p> {
    fn of(program: &'p Program, code: impl FnOnce(&mut Self) -> Summary) -> Effects {
        let effects = Effects::default();
        let mut analysis = Self {
            program,
            effects,
            own: Vec::new(),
            fitted: Vec::new(),
            is_undone: false,
            is_supposed: false,
        };
        let Summary { may_fail, fails_after_write, .. } = code(&mut analysis);
        Effects { may_fail, fails_after_write, ..analysis.effects }
    }

    fn is_state(&self, resource: Resource) -> bool {
        match resource {
            Resource::Local(id) => self.program[id].mutable && self.own.binary_search(&id).is_err(),
            _ => true,
        }
    }

    fn read(&mut self, resource: Resource) {
        if self.is_state(resource) {
            insert(&mut self.effects.reads, resource);
        }
    }

    fn write(&mut self, resource: Resource) -> Summary {
        if self.is_supposed {
            insert(&mut self.effects.supposes, resource);
        }
        if !self.is_state(resource) {
            return Summary::NONE;
        }
        let Effects { reads, writes, .. } = &mut self.effects;
        insert(if self.is_undone { reads } else { writes }, resource);
        Summary {
            writes: true,
            writes_pieces: matches!(resource, Resource::Pieces(_)),
            ..Summary::NONE
        }
    }

    fn update(&mut self, resource: Resource) -> Summary {
        self.read(resource);
        self.write(resource)
    }

    fn declare(&mut self, pattern: &Pattern) {
        match pattern {
            Pattern::Local(local) if self.program[*local].mutable => {
                insert(&mut self.own, *local);
            }
            Pattern::Tuple(members) | Pattern::List(members, _) => {
                members.iter().for_each(|member| self.declare(member))
            }
            Pattern::Local(_) | Pattern::Ignore => {}
        }
    }

    /// Analyses code whose writes are undone afterwards, and so count only as reads.
    fn undone(&mut self, code: impl FnOnce(&mut Self) -> Summary) {
        self.effects.undoes_writes = true;
        let outer = std::mem::replace(&mut self.is_undone, true);
        code(self);
        self.is_undone = outer;
    }

    fn sequence<'a>(&mut self, nodes: impl FnOnce(Visit<'_, 'a>)) -> Summary {
        let mut summary = Summary::NONE;
        nodes(&mut |node| {
            summary = summary.then(match node {
                Node::Expr(expr) => self.expr(expr),
                Node::Stmt(stmt) => self.stmt(stmt),
            });
        });
        summary
    }

    fn clauses(&mut self, clauses: &Clauses) -> Summary {
        self.sequence(|visit| clauses.children(visit))
    }

    fn body(&mut self, body: &Body) -> Summary {
        match body {
            Body::Def(value) => self.expr(value),
            Body::Rule(block) => self.block(block),
            Body::Priority(alternatives) => {
                let (mut summary, mut all_may_fail) = (Summary::NONE, true);
                for alternative in alternatives {
                    let own =
                        self.clauses(&alternative.clauses).then(self.block(&alternative.body));
                    all_may_fail &= own.may_fail || !alternative.clauses.list.is_empty();
                    summary = summary.or(own.caught());
                }
                Summary { may_fail: all_may_fail, ..summary }
            }
            Body::Search(_) | Body::Regions(_) => {
                if let Body::Search(search) = body {
                    search.carry.iter().for_each(|(id, _)| self.declare(&Pattern::Local(*id)));
                }
                self.read(Resource::Topology);
                self.sequence(|visit| body.children(visit)).caught()
            }
            Body::Plan(_) => {
                self.undone(|analysis| analysis.sequence(|visit| body.children(visit)));
                Summary::NONE
            }
        }
    }

    fn block(&mut self, block: &[Stmt]) -> Summary {
        let mut summary = Summary::NONE;
        for (place, stmt) in block.iter().enumerate() {
            let safe = place > 0 && self.program.turn_must_succeed(&block[place - 1], stmt);
            summary = summary.then(match &stmt.kind {
                StmtKind::Turn(_, to) if safe => self.expr(to),
                _ => self.stmt(stmt),
            });
        }
        summary
    }

    fn stmt(&mut self, stmt: &Stmt) -> Summary {
        match &stmt.kind {
            StmtKind::If(condition, then, otherwise) => {
                self.expr(condition).then(self.block(then).or(self.block(otherwise)))
            }
            StmtKind::For { clauses, body, all } => {
                let (clauses, body) = (self.clauses(clauses), self.block(body));
                clauses.then(if *all { body } else { body.caught() }).looped()
            }
            StmtKind::Try(body, otherwise) => self.block(body).caught().or(self.block(otherwise)),
            StmtKind::Together(body) => {
                let summary = self.block(body);
                if summary.writes_pieces { summary.then(Summary::FAILS) } else { summary }
            }
            _ => {
                self.sequence(|visit| Node::Stmt(stmt).children(visit)).then(self.simple_stmt(stmt))
            }
        }
    }

    /// What a statement without blocks does once its operands are known.
    fn simple_stmt(&mut self, stmt: &Stmt) -> Summary {
        match &stmt.kind {
            StmtKind::Let(pattern, _) => {
                self.declare(pattern);
                Summary::NONE
            }
            StmtKind::Assign { place, operator, .. } => {
                let resource = place.root.resource();
                if operator.is_some() || !place.path.is_empty() {
                    self.read(resource);
                }
                self.write(resource)
            }
            StmtKind::Spread { layer, .. } => self.write(Resource::Layer(*layer)),
            StmtKind::Require(..) => Summary::FAILS,
            // Like printing, reading must be done where it is written, and as often.
            StmtKind::Print(_) | StmtKind::Read(_) => self.write(Resource::Output),
            StmtKind::MoveBy(piece, _) | StmtKind::MoveTo(piece, _) | StmtKind::Turn(piece, _) => {
                self.relocate(self.program.kinds_of(&piece.ty))
            }
            // In a `together`, one piece may fail after the move of another has been deferred.
            StmtKind::MoveAll(pieces, _) => {
                self.relocate(self.program.kinds_of(pieces.ty.item_type())).looped()
            }
            StmtKind::Remove(piece) => (self.program.kinds_of(&piece.ty))
                .fold(Summary::FAILS, |summary, kind| {
                    summary.or(self.update(Resource::Pieces(kind)))
                }),
            StmtKind::RemoveEvery(kind) => self.update(Resource::Pieces(*kind)),
            StmtKind::Join(_) => self.write(Resource::Topology),
            StmtKind::Fold { layer, .. } => {
                self.read(Resource::Layer(*layer));
                self.write(Resource::Topology)
            }
            // There is no wildcard, since a write that is left out here gives wrong answers.
            StmtKind::Do(..)
            | StmtKind::Assume(..)
            | StmtKind::If(..)
            | StmtKind::For { .. }
            | StmtKind::Try(..)
            | StmtKind::Together(..)
            | StmtKind::Break
            | StmtKind::Continue
            | StmtKind::Stop => Summary::NONE,
        }
    }

    /// Changes where pieces of these kinds stand, unless they would not fit.
    fn relocate(&mut self, kinds: impl Iterator<Item = KindId>) -> Summary {
        self.read(Resource::Topology);
        kinds.fold(Summary::FAILS, |summary, kind| {
            self.read_fit(kind);
            summary.or(self.update(Resource::Pieces(kind)))
        })
    }

    fn read_fit(&mut self, kind: KindId) {
        if !insert(&mut self.fitted, kind) {
            return;
        }
        let program = self.program;
        if let Some((_, blocked)) = &program[kind].blocked {
            self.expr(blocked);
        }
        if let Shape::Rect(rows, columns) = &program[kind].shape {
            self.expr(rows);
            self.expr(columns);
        }
        if program[kind].solid {
            program.solid_kinds().for_each(|solid| self.read(Resource::Pieces(solid)));
        }
    }

    fn expr(&mut self, expr: &Expr) -> Summary {
        match &expr.kind {
            ExprKind::After(value, action) => {
                let outer = std::mem::replace(&mut self.is_supposed, true);
                self.undone(|analysis| analysis.block(action));
                self.is_supposed = outer;
                self.expr(value)
            }
            ExprKind::Repeat(repeat) => {
                let mut pass =
                    repeat.within.as_ref().map_or(Summary::NONE, |limit| self.expr(limit));
                pass = pass.then(self.block(&repeat.body).caught());
                repeat.until.operands().fold(pass, |pass, operand| pass.then(self.expr(operand)))
            }
            _ => self.sequence(|visit| Node::Expr(expr).children(visit)).then(self.operation(expr)),
        }
    }

    /// What an expression does once its operands are known.
    fn operation(&mut self, expr: &Expr) -> Summary {
        let program = self.program;
        match &expr.kind {
            ExprKind::Local(local) => self.read(Resource::Local(*local)),
            ExprKind::Global(global) => self.read(Resource::Global(*global)),
            ExprKind::Layer(layer) | ExprKind::LayerAt(layer, _) => {
                self.read(Resource::Layer(*layer));
            }
            ExprKind::Pieces(kind)
            | ExprKind::AllPieces(kind)
            | ExprKind::PiecesOn(kind, _)
            | ExprKind::PieceAt(kind, _)
            | ExprKind::Mark(_, kind, _) => self.read(Resource::Pieces(*kind)),
            ExprKind::Field(_, kind, field) => self.read(Resource::Field(*kind, *field)),
            ExprKind::Call(function, _) => return self.call(&program[*function].effects),
            ExprKind::Builtin(builtin, arguments) => return self.builtin(*builtin, arguments),
            ExprKind::TakeFrom(list) => {
                return Summary::FAILS.or(self.update(list.root.resource()));
            }
            ExprKind::Push(subject, _) => return self.relocate(program.pushed_kinds(&subject.ty)),
            ExprKind::Place(placement) => {
                let kind = placement.kind;
                for field in 0..program[kind].fields.len() {
                    self.write(Resource::Field(kind, field));
                }
                return self.relocate([kind].into_iter());
            }
            // These touch no state beyond what their operands do.
            ExprKind::Int(..)
            | ExprKind::Text(..)
            | ExprKind::Format(..)
            | ExprKind::Shape(..)
            | ExprKind::None
            | ExprKind::Wrap(..)
            | ExprKind::Unwrap(..)
            | ExprKind::Present(..)
            | ExprKind::Chain { .. }
            | ExprKind::Fallback(..)
            | ExprKind::ToList(..)
            | ExprKind::Not(..)
            | ExprKind::And(..)
            | ExprKind::Or(..)
            | ExprKind::Compare(..)
            | ExprKind::In(..)
            | ExprKind::Range(..)
            | ExprKind::If(..)
            | ExprKind::Block(..)
            | ExprKind::NoMatch(..)
            | ExprKind::Compound(..)
            | ExprKind::Member(..)
            | ExprKind::Collection(..)
            | ExprKind::Index(..)
            | ExprKind::Aggregate(..)
            | ExprKind::IsVariant(..)
            | ExprKind::TileValue(..)
            | ExprKind::MakeTile(..)
            | ExprKind::IsKind(..)
            | ExprKind::After(..)
            | ExprKind::Repeat(..) => {}
        }
        Summary::NONE
    }

    fn call(&mut self, callee: &Effects) -> Summary {
        let Effects { may_fail, fails_after_write, .. } = *callee;
        self.effects.undoes_writes |= callee.undoes_writes;
        callee.supposes.iter().for_each(|it| _ = insert(&mut self.effects.supposes, *it));
        callee.reads.iter().for_each(|&resource| self.read(resource));
        let failures = Summary { may_fail, fails_after_write, ..Summary::NONE };
        callee.writes.iter().fold(failures, |summary, &resource| summary.or(self.write(resource)))
    }

    fn builtin(&mut self, builtin: Builtin, arguments: &[Expr]) -> Summary {
        let program = self.program;
        match builtin {
            Builtin::Next | Builtin::Neighbors | Builtin::Ray => self.read(Resource::Topology),
            Builtin::At | Builtin::Facing | Builtin::Cells | Builtin::Placed => {
                program
                    .kinds_of(&arguments[0].ty)
                    .for_each(|kind| self.read(Resource::Pieces(kind)));
            }
            Builtin::Grow | Builtin::Shrink | Builtin::Reverse => {
                return self.relocate(program.kinds_of(&arguments[0].ty));
            }
            Builtin::Settle
            | Builtin::SettleArea
            | Builtin::Slide
            | Builtin::Shift
            | Builtin::ShiftArea
            | Builtin::RotateLayer
            | Builtin::Flip => {
                if let ExprKind::Layer(layer) = arguments[0].kind {
                    return self.write(Resource::Layer(layer));
                }
            }
            Builtin::Rotate => {
                let pieces = self.relocate(program.kinds_of(&Type::Piece(None)));
                let may_fail =
                    program.kinds.iter().any(|kind| !matches!(kind.shape, Shape::Single));
                return (0..program.layers.len() as u32)
                    .map(|layer| Resource::Layer(LayerId(layer)))
                    .fold(Summary { may_fail, ..pieces }, |summary, layer| {
                        summary.or(self.update(layer))
                    });
            }
            Builtin::Board | Builtin::BoardOver => {
                let layers = (0..program.layers.len() as u32).filter(|_| arguments.is_empty());
                layers.for_each(|layer| self.read(Resource::Layer(LayerId(layer))));
                for kind in program.kinds_of(&Type::Piece(None)) {
                    self.read(Resource::Pieces(kind));
                    (0..program[kind].fields.len())
                        .for_each(|it| self.read(Resource::Field(kind, it)));
                }
            }
            Builtin::Fence | Builtin::Unfence => return self.update(Resource::Topology),
            Builtin::Pick | Builtin::Sized => return Summary::FAILS,
            _ => debug_assert!(
                builtin.entry().parsed().result.is_some(),
                "say here what the action `{}` writes",
                builtin.entry().name
            ),
        }
        Summary::NONE
    }
}
