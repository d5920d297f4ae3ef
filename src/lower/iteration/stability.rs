//! Tells whether a pass of `repeat until stable` has changed the board.

use std::sync::Arc;

use crate::ir::{Label, Structured, Word};
use crate::lower::Lowerer;
use crate::lower::context::Context;
use crate::program::{Effects, LayerId, Node, Resource, Stmt};
use crate::runtime::query::SnapshotScope;
use crate::runtime::schema::{LayoutId, WordKind};

/// How a change is seen.
pub(super) enum BoardWatch {
    /// By comparing all that a pass may write with a copy, which is kept in this list.
    Snapshot(Arc<SnapshotScope>, Word),
    /// By logging the few writes of a pass, which costs nothing for the rest of these layers.
    Journal(Arc<[LayerId]>),
}

/// Lowers a pass, which jumps to the first label if it fails and to the second at a `break`.
type Pass<'a, 'p> = &'a dyn Fn(&mut Lowerer<'p>, [Label; 2]);

impl<'p> Lowerer<'p> {
    /// Comes before the loop.
    pub(super) fn watch_board(&mut self, body: &[Stmt], effects: &Effects) -> BoardWatch {
        let on_board = |resource: &&Resource| !matches!(resource, Resource::Global(_));
        let scope = self.snapshot_scope(effects.writes.iter().filter(on_board));
        let is_flat = |layer: &LayerId| {
            let kinds = self.values.word_kinds(&self.program[*layer].ty);
            kinds.iter().all(|kind| matches!(kind, WordKind::Plain | WordKind::Piece))
        };
        let are_only_layers = scope.kinds.is_empty() && !scope.fences;
        if are_only_layers
            && scope.layers.iter().all(is_flat)
            && !self.is_tracing()
            && !self
                .program
                .writes_much(body.iter().map(Node::Stmt), |it| effects.writes.contains(it))
        {
            return BoardWatch::Journal(scope.layers.into());
        }
        let (scope, copy) = (Arc::new(scope), self.values.new_collection(LayoutId::WORDS));
        self.renew_snapshot(&scope, copy);
        BoardWatch::Snapshot(scope, copy)
    }

    /// Gives whether the copy was out of date.
    fn renew_snapshot(&self, scope: &Arc<SnapshotScope>, copy: Word) -> Word {
        let scope = Arc::clone(scope);
        self.ir.call_runtime("has_changed", [copy], move |rt, [copy]| rt.has_changed(&scope, copy))
    }

    /// A pass, and a jump to `done` if it has changed nothing.
    pub(super) fn watched_pass(
        &mut self,
        watch: &BoardWatch,
        exits: [Label; 2],
        pass: Pass<'_, 'p>,
    ) {
        match watch {
            BoardWatch::Snapshot(scope, copy) => {
                pass(self, exits);
                self.ir.jump_unless(self.renew_snapshot(scope, *copy), exits[0]);
            }
            BoardWatch::Journal(layers) => self.logged_pass(Arc::clone(layers), exits, pass),
        }
    }

    fn logged_pass(
        &mut self,
        layers: Arc<[LayerId]>,
        [done, broken]: [Label; 2],
        pass: Pass<'_, 'p>,
    ) {
        let mark = self.open_mark();
        let leave_for = |exit: Label| {
            move |l: &mut Self| {
                mark.commit(l.ir);
                l.ir.jump(exit);
            }
        };
        let run = |l: &mut Self, ended: Label, left: Label| {
            let cx = Context { journaled: true, marks: l.cx.marks + 1, ..l.cx };
            l.within(cx, |l| pass(l, [ended, left]));
            let has_changed =
                l.ir.call_runtime("has_changed_since", [mark.position], move |rt, [mark]| {
                    rt.has_changed_since(mark, &layers)
                });
            l.ir.jump_unless(has_changed, ended);
        };
        self.or_else(
            |l, ended| l.or_else(|l, left| run(l, ended, left), leave_for(broken)),
            leave_for(done),
        );
        mark.commit(self.ir);
    }
}
