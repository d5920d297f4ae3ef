//! `repeat`, in each of its forms.

use super::control::Length;
use super::value::Val;
use super::{Context, LoopExits, Lowerer};
use crate::ir::{Label, Reg};
use crate::program::{Repeat, Resource, Type, Until};
use crate::runtime::query::SnapshotScope;
use crate::runtime::schema::LayoutId;

impl Lowerer<'_> {
    /// Gives the number of passes, as a value of the type `ty`.
    pub(super) fn repeat(&mut self, repeat: &Repeat, ty: &Type) -> Val {
        let passes = self.variable(0);
        if !matches!(ty, Type::Optional(_)) {
            self.labelled(|l, done| l.passes(repeat, passes, done, done));
            return Val::of(passes);
        }
        self.optional(ty, |l, exit| {
            let cause = l.cause("this did not end within its limit");
            l.or_absent(exit, cause, |l, exceeded| {
                l.labelled(|l, done| l.passes(repeat, passes, done, exceeded));
            });
            Val::of(passes)
        })
    }

    fn passes(
        &mut self,
        Repeat { body, until, within }: &Repeat,
        passes: Reg,
        done: Label,
        exceeded: Label,
    ) {
        let effects = self.program.effects_of(body);
        let limit = within.as_ref().map(|limit| self.word(limit));
        let watched = matches!(until, Until::Stable).then(|| {
            let on_board = |resource: &&Resource| !matches!(resource, Resource::Global(_));
            (
                self.snapshot_scope(effects.writes.iter().filter(on_board)),
                self.new_collection(LayoutId::WORDS),
            )
        });
        let has_changed = |l: &mut Self| {
            let (scope, snapshot) = watched.clone()?;
            Some(l.host([snapshot], move |rt, [snapshot]| rt.has_changed(&scope, snapshot)))
        };
        has_changed(self);
        self.repeating(&effects.writes, |l| {
            l.labelled(|l, broken| {
                l.looped(Length::Unbounded, |l, _| {
                    if let Some(limit) = limit {
                        l.jump_unless(l.lt(passes, limit), exceeded);
                    }
                    l.recycle_pieces(body, &effects);
                    l.labelled(|l, next| {
                        let exits = Some(LoopExits { done: broken, next, marks: l.cx.marks });
                        l.within(Context { exits, ..l.cx }, |l| {
                            l.attempt(body, &effects, l.repeat_entry(passes), next)
                        });
                        l.jump(done);
                    });
                    if let Some(changed) = has_changed(l) {
                        l.jump_unless(changed, done);
                    }
                    l.increase(passes, 1);
                    if let Until::Holds(condition) = until {
                        l.scoped(|l| l.branch(condition, true, done));
                    }
                });
            })
        });
        self.increase(passes, 1);
    }

    /// What a snapshot must cover to take in these writes.
    pub(super) fn snapshot_scope<'a>(
        &self,
        writes: impl Iterator<Item = &'a Resource>,
    ) -> SnapshotScope {
        let mut scope = SnapshotScope::default();
        for resource in writes {
            match *resource {
                Resource::Global(global) => scope.globals.push(global),
                Resource::Layer(layer) => scope.layers.push(layer),
                Resource::Pieces(kind) | Resource::Field(kind, _) => scope.kinds.push(kind),
                Resource::Topology => scope.fences = self.program.uses.fences,
                Resource::Local(_) | Resource::Output => {}
            }
        }
        scope.kinds.sort_unstable();
        scope.kinds.dedup();
        scope
    }
}
