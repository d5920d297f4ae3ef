//! What follows a dot: `.name` and `.name(...)`.

use crate::builtins::{self, Entry, Meaning, Role, Sugar};
use crate::check::Checker;
use crate::check::messages::{error, suggest};
use crate::check::state::{Entity, Referent, Task, members_of};
use crate::check::types::{item_of, receiver};
use crate::diagnostic::Span;
use crate::program::{Expr, ExprKind, Kind, KindId, ROUTE_MEMBERS, Shape, Tiles, TilesId, Type};
use crate::syntax::ast;

impl<'a> Checker<'a> {
    pub(super) fn member_access(
        &mut self,
        base: &'a ast::Expr,
        name: &'a ast::Name,
        span: Span,
    ) -> Expr {
        if let Some(given) = self.given(base, name, span) {
            return given;
        }
        match self.subject(base, name) {
            Subject::Kind(kind) if name.text == "all" => {
                self.note_member(name, Role::Property, "Kind");
                self.program.kinds[kind.index()].listed_whole = true;
                Expr::new(ExprKind::AllPieces(kind), Type::list(Type::Piece(Some(kind))), span)
            }
            Subject::Kind(kind) => self.refuse(self.advisor().no_kind_member(kind, name)),
            Subject::Tiles(tiles) => match self.tile_named(name, &Type::Tile(tiles)) {
                Some((tiles, variant)) => self.tile(tiles, variant, span),
                None => self.unknown(span),
            },
            Subject::Value(subject) if subject.ty.is_optional() && !subject.ty.has_hole() => {
                let (local, present) = self.temporary(subject.ty.plain().clone(), subject.span);
                let body = self.property(present, name, span).wrapped();
                let ty = body.ty.clone();
                Expr::new(
                    ExprKind::Chain { subject: subject.into(), local, body: body.into() },
                    ty,
                    span,
                )
            }
            Subject::Value(subject) => self.property(subject, name, span),
        }
    }

    /// Checks what stands before the dot of `member`.
    fn subject(&mut self, base: &'a ast::Expr, member: &ast::Name) -> Subject {
        if let Some(given) = self.endless_subject(base, member.span) {
            return Subject::Value(given);
        }
        let subject = match self.named_entity(base) {
            Some((name, entity @ Entity::Kind(kind))) => {
                self.mentions.add(name.span, Referent::Entity(entity));
                Subject::Kind(kind)
            }
            Some((name, entity @ Entity::Tiles(tiles))) => {
                self.mentions.add(name.span, Referent::Entity(entity));
                Subject::Tiles(tiles)
            }
            _ => Subject::Value(self.infer(base)),
        };
        self.mentions.add_members(member.span, || match &subject {
            Subject::Kind(_) => builtins::members("Kind").map(Referent::Builtin).collect(),
            Subject::Tiles(id) => (0..self.sources.tiles[id.index()].tiles.len())
                .map(|position| Referent::Entity(Entity::Tile(*id, position)))
                .collect(),
            Subject::Value(value) => {
                let members = members_of(value.ty.plain(), &self.program, &self.sources);
                members.into_iter().map(|(_, member)| member).collect()
            }
        });
        if let Subject::Tiles(tiles) = subject {
            let names: Vec<_> = self.sources.tiles[tiles.index()]
                .tiles
                .iter()
                .map(|tile| tile.name.text.as_str())
                .collect();
            if !names.contains(&member.text.as_str()) {
                let message =
                    format!("`{}` has no tile `{}`", self.program[tiles].name, member.text);
                let mistake = suggest(
                    error("unknown-member", member.span, message),
                    &member.text,
                    &names,
                    "it has",
                );
                return Subject::Value(self.refuse(mistake));
            }
        }
        subject
    }

    /// Looks up a built-in property or method, and records the mention of it.
    fn note_member(
        &mut self,
        name: &ast::Name,
        role: Role,
        receiver: &str,
    ) -> Option<&'static Entry> {
        let entry =
            builtins::lookup(role, &name.text).find(|entry| entry.receiver() == Some(receiver))?;
        self.mentions.add(name.span, Referent::Builtin(entry));
        Some(entry)
    }

    /// A property of a value that is not optional.
    pub(in crate::check) fn property(
        &mut self,
        subject: Expr,
        name: &ast::Name,
        span: Span,
    ) -> Expr {
        let subject = match subject.ty {
            Type::Unknown => return subject,
            Type::Record(id) => {
                let fields = self.record_fields(id, name.span);
                let Some(position) = fields.iter().position(|decl| decl.name.text == name.text)
                else {
                    return self.refuse(self.advisor().no_member(&subject.ty, name));
                };
                self.mentions.add(name.span, Referent::RecordField(id, position));
                return Expr::new(
                    ExprKind::Member(subject.into(), position),
                    fields[position].ty.clone(),
                    span,
                );
            }
            Type::Piece(kind) => match kind.or_else(|| self.only_kind_with(&name.text)) {
                Some(kind) => {
                    let subject = self.convert(subject, &Type::Piece(Some(kind)));
                    match self.own_member(subject, kind, name, span) {
                        Ok(member) => return member,
                        Err(subject) => subject,
                    }
                }
                None => subject,
            },
            _ => subject,
        };
        let Some(entry) = self.note_member(name, Role::Property, receiver(&subject.ty)) else {
            return self.refuse(self.advisor().no_member(&subject.ty, name));
        };
        let ty = super::overloads::plain_result(entry);
        // A route and the result of a plan are laid out as tuples, so their properties are members.
        let (position, ty) = match (entry.meaning, &subject.ty) {
            (Meaning::Builtin(builtin), _) => {
                self.require_geometry(builtin, name.span);
                return Expr::builtin(builtin, vec![subject], ty, span);
            }
            (_, &Type::Tile(tiles)) => return self.tile_value(subject, tiles, span),
            (Meaning::Sugar(Sugar::PlanLength), _) => (0, ty),
            (Meaning::Sugar(Sugar::PlanCost), _) => (1, ty),
            (Meaning::Sugar(Sugar::PlanMoves), Type::Outcome(_, moves)) => {
                match self.moves_type(moves, name.span) {
                    Some(list) => (3, list),
                    None => return self.unknown(span),
                }
            }
            (_, Type::Outcome(best, _)) if **best == Type::Unit => {
                let message =
                    "this plan has no best value, since it has no `maximize` or `minimize`";
                return self.refuse(
                    error("unknown-member", name.span, message)
                        .help("`.length` is the number of its steps"),
                );
            }
            (_, Type::Outcome(best, _)) => (2, Type::clone(best)),
            _ => (ROUTE_MEMBERS.iter().position(|member| *member == name.text).unwrap_or(0), ty),
        };
        self.program.uses.paths |= entry.meaning == Meaning::Sugar(Sugar::RoutePath);
        self.program.uses.route_cells |= entry.meaning == Meaning::Sugar(Sugar::RouteCells);
        Expr::new(ExprKind::Member(subject.into(), position), ty, span)
    }

    /// The kind of piece that has this field, if exactly one does.
    fn only_kind_with(&self, field: &str) -> Option<KindId> {
        let mut kinds = self.program.kinds_of(&Type::Piece(None));
        let has_field =
            |kind: &KindId| self.program[*kind].fields.iter().any(|known| known.name == field);
        kinds.find(has_field).filter(|_| kinds.find(has_field).is_none())
    }

    /// Reads a field or a mark that the piece's kind declares. If there is none, gives the piece
    /// back.
    pub(super) fn own_member(
        &mut self,
        piece: Expr,
        kind: KindId,
        name: &ast::Name,
        span: Span,
    ) -> Result<Expr, Expr> {
        let Kind { fields, shape, .. } = &self.program[kind];
        if let Some(position) = fields.iter().position(|field| field.name == name.text) {
            let ty = fields[position].ty.clone();
            self.mentions.add(name.span, Referent::PieceField(kind, position));
            return Ok(Expr::new(ExprKind::Field(piece.into(), kind, position), ty, span));
        }
        if let Shape::Picture(picture) = shape
            && let Some(position) = picture.marks.iter().position(|(mark, _)| *mark == name.text)
        {
            self.mentions.add(name.span, Referent::Mark(kind, position));
            return Ok(Expr::new(
                ExprKind::Mark(piece.into(), kind, position),
                Type::Cell.optional(),
                span,
            ));
        }
        Err(piece)
    }

    fn tile_value(&mut self, tile: Expr, tiles: TilesId, span: Span) -> Expr {
        if !self.demand(Task::Tiles(tiles), span) {
            return self.unknown(span);
        }
        let Tiles { name, variants, .. } = &self.program[tiles];
        let mut valued = variants.iter().filter_map(|variant| variant.values.as_ref());
        match valued.next() {
            // The declaration has been refused for that.
            Some(first) if valued.any(|other| other.ty != first.ty) => self.unknown(span),
            Some(values) => {
                Expr::new(ExprKind::TileValue(tile.into(), tiles), item_of(&values.ty), span)
            }
            None => {
                let help = "a tile has a value if its code is a range, as in `Key = 1..5`";
                self.refuse(
                    error("unknown-member", span, format!("no tile of `{name}` has a value"))
                        .help(help),
                )
            }
        }
    }

    pub(super) fn method(
        &mut self,
        base: &'a ast::Expr,
        name: &'a ast::Name,
        arguments: &'a [ast::Argument],
        span: Span,
    ) -> Expr {
        let subject = match (self.subject(base, name), arguments) {
            (Subject::Kind(kind), [cell]) if name.text == "on" => {
                self.note_member(name, Role::Method, "Kind");
                self.program.kinds[kind.index()].looked_up = true;
                let cell = self.expect(&cell.value, &Type::Cell);
                return Expr::new(
                    ExprKind::PiecesOn(kind, cell.into()),
                    Type::list(Type::Piece(Some(kind))),
                    span,
                );
            }
            (Subject::Kind(kind), _) => {
                return self.refuse(self.advisor().no_kind_member(kind, name));
            }
            (Subject::Tiles(tiles), _) => {
                return self.make_tile(name, arguments, &Type::Tile(tiles), span);
            }
            (Subject::Value(subject), _) => subject.unwrapped(),
        };
        let receiver = receiver(&subject.ty);
        let entries = builtins::lookup(Role::Method, &name.text)
            .filter(|entry| entry.receiver() == Some(receiver));
        if entries.clone().next().is_none() {
            self.check_arguments_only(arguments);
            return if subject.is_unknown() {
                subject
            } else {
                self.refuse(self.advisor().no_member(&subject.ty, name))
            };
        }
        let mut values = vec![subject];
        values.extend(arguments.iter().map(|argument| self.infer(&argument.value)));
        self.call_overloaded(name, entries, values, arguments, span)
    }
}

/// What stands before a dot.
enum Subject {
    Kind(KindId),
    Tiles(TilesId),
    Value(Expr),
}
