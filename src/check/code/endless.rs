//! `world` where it is endless. It is then no value: it may only follow `in`, or have a member.

use crate::builtins::{self, Builtin};
use crate::check::Checker;
use crate::check::messages::error;
use crate::check::state::{Entity, Referent, members_of};
use crate::diagnostic::Span;
use crate::program::{Expr, ExprKind, KindId, LayerId, Type};
use crate::syntax::ast;

impl<'a> Checker<'a> {
    /// Whether an expression is the name `world`, and nothing of the file's hides the built-in.
    fn names_world(&self, source: &'a ast::Expr) -> bool {
        let is_field = |kind: KindId| self.program[kind].fields.iter().any(|it| it.name == "world");
        matches!(&source.kind, ast::ExprKind::Name(name) if name.text == "world")
            && self.scope.find("world").is_none()
            && !self.scope.piece.is_some_and(is_field)
            && matches!(self.names.entity("world"), None | Some(Entity::Function(_)))
    }

    /// The right side of `in`, if that is an endless `world`.
    pub(super) fn endless_world(&mut self, source: &'a ast::Expr) -> Option<Expr> {
        (self.sources.geometry().endless && self.names_world(source)).then(|| {
            self.mentions.add(source.span, Referent::Builtin(Builtin::World.entry()));
            Expr::builtin(Builtin::World, Vec::new(), Type::World, source.span)
        })
    }

    /// What stands before a dot, if that is an endless `world`. It has the members of its given
    /// area, or in three dimensions those of its first level.
    pub(super) fn endless_subject(&mut self, base: &'a ast::Expr, member: Span) -> Option<Expr> {
        self.endless_world(base)?;
        self.mentions.add_members(member, || {
            let of_area = members_of(&Type::Area, &self.program, &self.sources);
            let own = builtins::members("world").map(Referent::Builtin);
            own.chain(of_area.into_iter().map(|(_, member)| member)).collect()
        });
        Some(Expr::builtin(Builtin::Given, Vec::new(), Type::Area, base.span))
    }

    /// `world.given`, if that is what is written. In a finite world it is `world` itself.
    pub(super) fn given(
        &mut self,
        base: &'a ast::Expr,
        name: &ast::Name,
        span: Span,
    ) -> Option<Expr> {
        if name.text != "given" || !self.names_world(base) {
            return None;
        }
        self.mentions.add(name.span, Referent::Builtin(Builtin::Given.entry()));
        let Some(given) = self.endless_subject(base, name.span) else {
            return Some(self.infer(base));
        };
        let ty = if self.sources.geometry().cubic { Type::World } else { Type::Area };
        Some(Expr::new(given.kind, ty, span))
    }

    pub(super) fn refuse_endless_world(&mut self, span: Span) -> Expr {
        let layer = self.program.layers.first().map_or("LAYER", |layer| &layer.name);
        let help = format!(
            "`used({layer})` is the cells that do not hold the layer's default, and `world.given` \
             is the area that was declared or read"
        );
        let message = "this world is endless, so it is no list or area";
        self.refuse(error("endless-world", span, message).help(help))
    }

    /// The cells that `find` goes through in an endless world. The second argument of `used` lists
    /// what is sought, which must not be the default.
    pub(super) fn cells_in_use(&mut self, layer: LayerId, sought: Vec<Expr>, span: Span) -> Expr {
        let ty = self.program[layer].ty.clone();
        let can_be_held = |value: &Expr| value.ty.fits(&ty) && (ty.is_optional() || value.ty == ty);
        let sought: Vec<Expr> = sought.into_iter().filter(can_be_held).collect();
        let sought = sought.into_iter().map(|value| self.convert(value, &ty)).collect();
        let arguments = vec![
            Expr::new(ExprKind::Layer(layer), Type::Layer, span),
            Expr::new(ExprKind::Collection(sought), Type::list(ty), span),
        ];
        Expr::builtin(Builtin::Used, arguments, Type::list(Type::Cell), span)
    }
}
