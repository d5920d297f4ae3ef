//! Writes the IR's blocks, branches and loops.

use super::Lowerer;
use super::emit::field;
use crate::ir::{Label, Stmt, Word};
use crate::runtime::context;
use crate::runtime::schema::WordKind;

const FEW_TEMPORARIES: i64 = 8;

/// Whether a loop is sure to end soon if its passes are quick.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Length {
    Bounded,
    Unbounded,
}

impl Lowerer<'_> {
    /// Code that can jump to its own end.
    pub(super) fn labelled<T>(&mut self, lower: impl FnOnce(&mut Self, Label) -> T) -> T {
        let label = self.label();
        let (mut body, result) = self.capture(|l| lower(l, label));
        thread_last_jump(&mut body, label);
        self.emit(Stmt::Block(label, body));
        result
    }

    /// Code that can jump to a handler, and otherwise skips it.
    pub(super) fn or_else<T>(
        &mut self,
        lower: impl FnOnce(&mut Self, Label) -> T,
        handler: impl FnOnce(&mut Self),
    ) -> T {
        let (otherwise, done) = (self.label(), self.label());
        let (mut body, result) = self.capture(|l| lower(l, otherwise));
        let (handler, ()) = self.capture(handler);
        match handler[..] {
            [] => self.emit(Stmt::Block(otherwise, body)),
            // Without blocks round it, what the code has worked out stays known after it.
            [Stmt::Break(_) | Stmt::Trap { .. }] | [Stmt::Set(..), Stmt::Break(_)] => {
                spread_handler(&mut body, otherwise, &handler);
                self.append(body);
            }
            _ => {
                body.push(Stmt::Break(done));
                thread_last_jump(&mut body, otherwise);
                let mut outer = vec![Stmt::Block(otherwise, body)];
                outer.extend(handler);
                self.emit(Stmt::Block(done, outer));
            }
        }
        result
    }

    pub(super) fn when(&mut self, test: impl Into<Word>, then: impl FnOnce(&mut Self)) {
        self.either(test, then, |_| {});
    }

    pub(super) fn unless(&mut self, test: impl Into<Word>, otherwise: impl FnOnce(&mut Self)) {
        self.either(test, |_| {}, otherwise);
    }

    pub(super) fn either(
        &mut self,
        test: impl Into<Word>,
        then: impl FnOnce(&mut Self),
        otherwise: impl FnOnce(&mut Self),
    ) {
        let (then, otherwise) = (self.capture(then).0, self.capture(otherwise).0);
        self.emit(Stmt::If(test.into(), then, otherwise));
    }

    /// A loop, which jumps to its label to end. Each pass lets go of the last one's temporaries.
    pub(super) fn looped(&mut self, length: Length, pass: impl FnOnce(&mut Self, Label)) {
        let (label, site) = (self.label(), self.site());
        let before = (self.code.allocations, self.code.delays);
        let (mut body, ()) = self.capture(|l| pass(l, label));
        let polls = length == Length::Unbounded || self.code.delays != before.1;
        if self.code.allocations != before.0 {
            let mark = self.load(field(context::POOL_TOP, 0));
            body.splice(0..0, self.capture(|l| l.release_to(mark)).0);
        }
        self.code.delays += 1;
        self.emit(Stmt::Loop { label, body, site, polls });
    }

    /// A pass for each number from `start` up to, but not including, `end`.
    pub(super) fn count_up(
        &mut self,
        start: impl Into<Word>,
        end: Word,
        pass: impl FnOnce(&mut Self, Word),
    ) {
        self.stride_up(start.into(), end, 1.into(), Length::Bounded, pass);
    }

    pub(super) fn stride_up(
        &mut self,
        start: Word,
        end: Word,
        step: Word,
        length: Length,
        pass: impl FnOnce(&mut Self, Word),
    ) {
        let index = self.variable(start);
        self.looped(length, |l, done| {
            l.jump_unless(l.lt(index, end), done);
            pass(l, index.into());
            l.increase(index, step);
        });
    }

    /// Code whose temporaries are let go of at its end.
    pub(super) fn tidily<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let allocations = self.code.allocations;
        let (body, result) = self.capture(lower);
        let mark =
            (self.code.allocations != allocations).then(|| self.load(field(context::POOL_TOP, 0)));
        self.append(body);
        if let Some(mark) = mark {
            self.release_to(mark);
        }
        result
    }

    /// The same, but the collections in the value that it gives, whose words are of these kinds, stay.
    pub(super) fn tidily_but_for(
        &mut self,
        kinds: &[WordKind],
        lower: impl FnOnce(&mut Self) -> Vec<Word>,
    ) -> Vec<Word> {
        if !kinds.contains(&WordKind::Handle) {
            return self.tidily(lower);
        }
        let mark = self.load(field(context::POOL_TOP, 0));
        let words = lower(self);
        let handles = kinds.iter().zip(&words).filter(|(kind, _)| **kind == WordKind::Handle);
        let args: Vec<Word> = [mark].into_iter().chain(handles.map(|(_, word)| *word)).collect();
        // A few temporaries cost less to leave to the caller than to let go of.
        self.when(
            self.lt(self.add(mark, FEW_TEMPORARIES), self.load(field(context::POOL_TOP, 0))),
            |l| {
                l.host_all(&args, |rt, words| rt.heap.release_all_but(words[0], &words[1..]));
            },
        );
        words
    }

    fn release_to(&mut self, mark: Word) {
        self.when(self.ne(self.load(field(context::POOL_TOP, 0)), mark), |l| {
            l.act([mark], |rt, [mark]| rt.heap.release_to(mark));
        });
    }
}

/// Puts a handler in the place of each jump to its label.
fn spread_handler(body: &mut Vec<Stmt>, label: Label, handler: &[Stmt]) {
    for stmt in body.iter_mut() {
        stmt.bodies_mut()
            .into_iter()
            .flatten()
            .for_each(|inner| spread_handler(inner, label, handler));
    }
    if let Some(place) =
        body.iter().position(|stmt| matches!(stmt, Stmt::Break(to) if *to == label))
    {
        body.splice(place.., handler.iter().cloned());
    }
}

/// Turns a last test that jumps to the block's end over a jump into the opposite test.
fn thread_last_jump(body: &mut Vec<Stmt>, label: Label) {
    let [.., Stmt::If(_, then, otherwise), jump @ Stmt::Break(_)] = &mut body[..] else { return };
    if let ([Stmt::Break(to)], []) | ([], [Stmt::Break(to)]) = (&then[..], &otherwise[..])
        && *to == label
    {
        std::mem::swap(then, otherwise);
        then.iter_mut().chain(otherwise).for_each(|own| *own = jump.clone());
        body.pop();
    }
}
