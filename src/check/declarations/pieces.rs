//! `piece`, and the placing of one.

use super::pictures::Mark;
use crate::builtins::{self, Role};
use crate::check::advice::Expected;
use crate::check::messages::{closest, declared_twice, error, keyword};
use crate::check::state::{Entity, FieldDecl, FieldDecls, GlobalSource, Referent};
use crate::check::{Checker, build};
use crate::diagnostic::Span;
use crate::limits::MAX_TYPE_WIDTH;
use crate::program::{
    Expr, ExprKind, Kind, KindId, Pattern, Placement, Shape, Stmt, StmtKind, Type,
};
use crate::syntax::ast;

impl<'a> Checker<'a> {
    pub(in crate::check) fn declare_piece(&mut self, source: &'a ast::Piece, doc: Option<&'a str>) {
        let (id, name) = (KindId(self.program.kinds.len() as u32), &source.name);
        let has =
            |wanted: ast::MemberKind| source.members.iter().any(|member| member.kind == wanted);
        let (this, _) = self.temporary(Type::Piece(Some(id)), name.span);
        self.program.kinds.push(Kind {
            name: name.text.clone(),
            solid: has(ast::MemberKind::Solid),
            falls_off: has(ast::MemberKind::FallsOff),
            shape: Shape::Single,
            fields: Vec::new(),
            this,
            blocked: None,
            looked_up: false,
            counted_on_cells: false,
            listed_whole: false,
        });
        self.sources.kinds.push(FieldDecls::default());
        self.add_name(name, doc, Entity::Kind(id));
    }

    /// Declares what other code must know of a kind: its fields, its marks and its sort of shape.
    pub(in crate::check) fn declare_members(&mut self, id: KindId, source: &'a ast::Piece) {
        let fields =
            self.field_decls(source.members.iter().filter_map(|member| match &member.kind {
                ast::MemberKind::Field(field) => Some(field),
                _ => None,
            }));
        for (position, decl) in fields.iter().enumerate() {
            self.mentions.add(decl.name.span, Referent::PieceField(id, position));
            self.refuse_builtin_member(decl.name);
        }
        let (mut marks, mut shape) = (Vec::<Mark>::new(), None);
        for member in &source.members {
            match &member.kind {
                ast::MemberKind::Shape { shape: own, .. } => {
                    self.only_one(&mut shape, own, "`shape`", member.span)
                }
                ast::MemberKind::Mark { name, letter } if marks.len() < MAX_TYPE_WIDTH => {
                    let mut names =
                        fields.iter().map(|decl| decl.name).chain(marks.iter().map(|mark| mark.0));
                    if let Some(first) = names.find(|first| first.text == name.text) {
                        self.report(declared_twice(name, first.span));
                    }
                    self.refuse_builtin_member(name);
                    self.mentions.add(name.span, Referent::Mark(id, marks.len()));
                    marks.push((name, self.mark_letter(letter)));
                }
                _ => {}
            }
        }
        let shape = match shape {
            None => Shape::Single,
            Some(ast::PieceShape::Picture(picture)) => {
                Shape::Picture(self.picture(picture, &marks))
            }
            Some(ast::PieceShape::Named(name)) => match self.shape_named(name) {
                Some((picture, _)) => Shape::Picture(self.picture(picture, &marks)),
                None if self.names.entity(&name.text) == Some(Entity::Unreadable) => Shape::Single,
                None => {
                    self.report_unknown(name, Expected::Shape);
                    Shape::Single
                }
            },
            Some(ast::PieceShape::Rect { height, width }) => {
                // The sizes are placeholders, until `define_shape` has checked the real ones.
                Shape::Rect(Expr::int(1, height.span), Expr::int(1, width.span))
            }
            Some(ast::PieceShape::Cells) => Shape::Cells,
            Some(ast::PieceShape::Chain) => Shape::Chain,
        };
        if let Some((name, _)) = marks.first().filter(|_| !matches!(shape, Shape::Picture(_))) {
            self.report(error(
                "misplaced",
                name.span,
                "a mark names a cell of a picture, and this piece has none",
            ));
        }
        let kind = &mut self.program.kinds[id.index()];
        (kind.shape, kind.fields) = (shape, fields.iter().map(FieldDecl::variable).collect());
        self.sources.kinds[id.index()] = fields;
    }

    fn refuse_builtin_member(&mut self, name: &ast::Name) {
        if builtins::lookup(Role::Property, &name.text)
            .any(|entry| entry.receiver() == Some("piece"))
        {
            let message = format!("every piece has `.{}` already", name.text);
            self.report(
                error("duplicate", name.span, message)
                    .help("leave this out, or give it another name"),
            );
        }
    }

    fn mark_letter(&mut self, source: &ast::Expr) -> char {
        if let ast::ExprKind::Text(text) = &source.kind
            && let Ok(letter) = text.parse::<char>()
            && !".#@".contains(letter)
        {
            return letter;
        }
        let message = "a mark is one character in quotes, other than `.`, `#` and `@`";
        self.report(error("bad-picture", source.span, message));
        '#'
    }

    fn shape_named(&self, name: &ast::Name) -> Option<(&'a ast::Picture, Option<&'a ast::Expr>)> {
        match self.names.entity(&name.text)? {
            Entity::Global(id)
                if let GlobalSource::Shape(picture, facing) = self.sources.globals[id.index()] =>
            {
                Some((picture, facing))
            }
            _ => None,
        }
    }

    pub(super) fn define_piece(&mut self, source: &'a ast::Piece) {
        let Some(Entity::Kind(id)) = self.names.declared_at(&source.name) else { return };
        self.require_world("a piece", source.name.span);
        self.scope.piece = Some(id);
        // Several `blocked` lines become one condition, on the cell that the first of them names.
        let (mut cell, mut conditions) = (None, Vec::new());
        for member in &source.members {
            self.scope.sees_number = matches!(member.kind, ast::MemberKind::Blocked { .. });
            match &member.kind {
                ast::MemberKind::Shape { shape, facing } => {
                    self.define_shape(id, shape, facing.as_ref(), member.span)
                }
                ast::MemberKind::Blocked { cell: name, condition } => {
                    conditions.push(self.scoped(member.span, |checker| {
                        let own = checker.bind(name, Type::Cell, false);
                        let (test, first) = (checker.test(condition), *cell.get_or_insert(own));
                        let same = StmtKind::Let(
                            Pattern::Local(own),
                            checker.read_local(first, name.span),
                        );
                        test.preceded_by(
                            (own != first)
                                .then(|| Stmt::new(same, name.span))
                                .into_iter()
                                .collect(),
                        )
                    }))
                }
                _ => {}
            }
        }
        (self.scope.piece, self.scope.sees_number) = (None, false);
        self.program.kinds[id.index()].blocked = cell.zip(build::any_of(conditions));
    }

    fn define_shape(
        &mut self,
        id: KindId,
        shape: &'a ast::PieceShape,
        mut facing: Option<&'a ast::Expr>,
        span: Span,
    ) {
        match shape {
            ast::PieceShape::Chain | ast::PieceShape::Cells => {}
            _ if self.sources.geometry().hex => {
                return self.require_squares("this shape", keyword(span, "shape"));
            }
            ast::PieceShape::Rect { height, width } => {
                self.program.kinds[id.index()].shape =
                    Shape::Rect(self.expect(height, &Type::Int), self.expect(width, &Type::Int));
            }
            ast::PieceShape::Named(name) => {
                self.names
                    .entity(&name.text)
                    .into_iter()
                    .for_each(|entity| self.mentions.add(name.span, Referent::Entity(entity)));
                facing = facing.or(self.shape_named(name).and_then(|(_, facing)| facing));
            }
            ast::PieceShape::Picture(_) => {}
        }
        let Some(facing) = facing else { return };
        let side = self.constant_side(facing).unwrap_or(0);
        match (&mut self.program.kinds[id.index()].shape, shape) {
            (Shape::Picture(picture), _) => picture.facing = side,
            (_, ast::PieceShape::Named(_)) => {}
            _ => self.report(
                error("misplaced", facing.span, "only a picture is drawn facing some way")
                    .help("give `facing` where the piece is placed"),
            ),
        }
    }

    /// Whether a piece of this kind is placed on a list of cells.
    pub(super) fn lies_along(&self, kind: KindId) -> bool {
        matches!(self.program[kind].shape, Shape::Cells | Shape::Chain)
    }

    pub(in crate::check) fn place(&mut self, source: &'a ast::Place, span: Span) -> Expr {
        let Some(kind) = self.kind_named(&source.kind) else { return self.unknown(span) };
        let at = if self.lies_along(kind) {
            self.one_or_many(&source.position, Type::Cell)
        } else if source.along {
            let name = &source.kind.text;
            let help = format!(
                "write `place {name} at CELL`, or give the piece `shape chain` or `shape cells`"
            );
            self.refuse(
                error(
                    "misplaced",
                    source.position.span,
                    format!("the shape of `{name}` is fixed, so it cannot be laid along cells"),
                )
                .help(help),
            )
        } else {
            self.expect(&source.position, &Type::Cell)
        };
        let facing = source.facing.as_ref().map(|facing| self.expect(facing, &Type::Dir));
        let given = self.settings(kind, &source.fields);
        let fields = self.field_values(
            Entity::Kind(kind),
            &source.kind,
            given,
            "write `with FIELD = VALUE`",
        );
        Expr::new(
            ExprKind::Place(Placement { kind, at, facing, fields }.into()),
            Type::Piece(Some(kind)),
            span,
        )
    }

    /// Checks the values after a `with`.
    pub(super) fn settings(
        &mut self,
        kind: KindId,
        sources: impl IntoIterator<Item = &'a (ast::Name, ast::Expr)>,
    ) -> Vec<(&'a ast::Name, Expr)> {
        let decls = self.sources.kinds[kind.index()].clone();
        let given = sources.into_iter().map(|(name, value)| {
            let decl = decls.iter().find(|decl| decl.name.text == name.text);
            (name, self.value(value, decl.map_or(&Type::Unknown, |decl| &decl.ty)))
        });
        given.collect()
    }

    /// A value for every field of a piece or a record: the one given, or else its default. `remedy`
    /// is the help for a missing one, with `FIELD` in place of its name.
    pub(super) fn field_values(
        &mut self,
        owner: Entity,
        site: &ast::Name,
        given: Vec<(&ast::Name, Expr)>,
        remedy: &str,
    ) -> Vec<Expr> {
        let (decls, title) = match owner {
            Entity::Kind(id) => {
                (self.sources.kinds[id.index()].clone(), self.program[id].name.clone())
            }
            Entity::Record(id) => {
                (self.sources.records[id.index()].fields.clone(), self.program[id].name.clone())
            }
            _ => return Vec::new(),
        };
        let (mut values, reported) = (vec![None; decls.len()], self.errors.count());
        for (name, value) in given {
            let Some(position) = decls.iter().position(|decl| decl.name.text == name.text) else {
                let names: Vec<_> = decls.iter().map(|decl| decl.name.text.as_str()).collect();
                let mistake = error(
                    "unknown-member",
                    name.span,
                    format!("`{title}` has no field `{}`", name.text),
                );
                let help = match closest(&name.text, names) {
                    Some(close) => format!("did you mean `{close}`?"),
                    None => format!(
                        "declare it in `{title}`, as `{}: {}`",
                        name.text,
                        self.program.type_name(&value.ty)
                    ),
                };
                self.report(mistake.help(help));
                continue;
            };
            if let Entity::Kind(id) = owner {
                self.mentions.add(name.span, Referent::PieceField(id, position));
            }
            let value = self.coerce(value, &decls[position].ty);
            self.only_one(&mut values[position], value, &format!("`{}`", name.text), name.span);
        }
        let sound = self.errors.count() == reported;
        let values =
            values.into_iter().zip(decls.iter()).map(|(value, decl)| match (value, decl.default) {
                (Some(value), _) => value,
                (None, Some(default)) => self.default_value(default, site.span),
                (None, None) if !sound => self.unknown(site.span),
                (None, None) => {
                    let field = &decl.name.text;
                    let help =
                        format!("{}, or give the field a default", remedy.replace("FIELD", field));
                    let mistake = error(
                        "missing-field",
                        site.span,
                        format!("this `{title}` needs a value for `{field}`"),
                    );
                    self.refuse(mistake.at(decl.name.span, "it has no default").help(help))
                }
            });
        values.collect()
    }
}
