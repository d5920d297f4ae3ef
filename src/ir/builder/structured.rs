//! Builds the statements that contain others: blocks, branches, loops and whole functions.

use super::{Builder, Location};
use crate::diagnostic::Span;
use crate::ir::{Function, Label, Stmt, Word, field};

/// Structured control flow, for any type that has a [`Builder`].
///
/// The inner statements are emitted by a closure, which is handed the same `self` back. That is why
/// this is a trait: the closure needs all of its caller's state, and not only the builder.
pub(crate) trait Structured: Sized {
    type Host;

    fn ir(&self) -> &Builder<Self::Host>;

    /// Gives the statements that `build` emits, and leaves them out of the function.
    fn capture<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> (Vec<Stmt>, T) {
        let start = self.ir().body.borrow().len();
        let result = build(self);
        (self.ir().body.borrow_mut().split_off(start), result)
    }

    /// Builds code whose errors point at `span`.
    fn at<T>(&mut self, span: Span, build: impl FnOnce(&mut Self) -> T) -> T {
        self.at_location(Location { span, ..self.ir().location() }, build)
    }

    fn at_location<T>(&mut self, location: Location, build: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.ir().location.replace(location);
        let result = build(self);
        self.ir().location.set(outer);
        result
    }

    /// A block. A jump to the label goes on after it.
    fn block<T>(&mut self, build: impl FnOnce(&mut Self, Label) -> T) -> T {
        let label = self.ir().label();
        let (mut body, result) = self.capture(|this| build(this, label));
        thread_last_jump(&mut body, label);
        self.ir().emit(Stmt::Block(label, body));
        result
    }

    /// Code with a handler, which runs only if the code jumps to the label.
    fn or_else<T>(
        &mut self,
        build: impl FnOnce(&mut Self, Label) -> T,
        handler: impl FnOnce(&mut Self),
    ) -> T {
        let (otherwise, done) = (self.ir().label(), self.ir().label());
        let (body, result) = self.capture(|this| build(this, otherwise));
        let (handler, ()) = self.capture(handler);
        self.ir().emit_with_handler(body, handler, otherwise, done);
        result
    }

    fn when(&mut self, test: impl Into<Word>, then: impl FnOnce(&mut Self)) {
        let (then, ()) = self.capture(then);
        self.ir().emit(Stmt::If(test.into(), then, Vec::new()));
    }

    fn unless(&mut self, test: impl Into<Word>, otherwise: impl FnOnce(&mut Self)) {
        let (otherwise, ()) = self.capture(otherwise);
        self.ir().emit(Stmt::If(test.into(), Vec::new(), otherwise));
    }

    fn if_else(
        &mut self,
        test: impl Into<Word>,
        then: impl FnOnce(&mut Self),
        otherwise: impl FnOnce(&mut Self),
    ) {
        let (then, otherwise) = (self.capture(then).0, self.capture(otherwise).0);
        self.ir().emit(Stmt::If(test.into(), then, otherwise));
    }

    /// Builds a whole function, which returns the words that `build` gives. Its parameters are the
    /// first registers. Functions are built one after another, and never one inside another.
    fn function(&mut self, params: usize, build: impl FnOnce(&mut Self) -> Vec<Word>) -> Function {
        self.ir().registers.set(params as u32);
        let (mut body, returned) = self.capture(build);
        let results = returned.len() as u32;
        body.push(Stmt::Return(returned));
        let registers = self.ir().registers.get();
        Function { params: params as u32, results, registers, nests_on_heap: false, body }
    }
}

impl<H> Structured for &Builder<H> {
    type Host = H;

    fn ir(&self) -> &Builder<H> {
        self
    }
}

impl<H> Builder<H> {
    pub fn label(&self) -> Label {
        self.labels.set(self.labels.get() + 1);
        Label(self.labels.get())
    }

    /// Emits captured statements as a loop, which they leave by jumping to the label.
    pub fn emit_loop_statement(&self, label: Label, mut body: Vec<Stmt>, polls: bool) {
        if let Some(counter) = self.pass_counter.map(|at| field(at, 0)) {
            let mut ir = self;
            body.splice(0..0, ir.capture(|ir| ir.store(counter, ir.add(ir.load(counter), 1))).0);
        }
        self.emit(Stmt::Loop { label, body, site: self.site(), polls });
    }

    fn emit_with_handler(
        &self,
        mut body: Vec<Stmt>,
        handler: Vec<Stmt>,
        otherwise: Label,
        done: Label,
    ) {
        match handler[..] {
            [] => self.emit(Stmt::Block(otherwise, body)),
            // A short handler that never comes back is copied to each jump. The code then needs no
            // block around it, at whose end the optimiser would forget what it knew.
            [Stmt::Break(_) | Stmt::Trap { .. }] | [Stmt::Set(..), Stmt::Break(_)] => {
                inline_handler(&mut body, otherwise, &handler);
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
    }
}

/// Puts a handler in the place of each jump to its label.
fn inline_handler(body: &mut Vec<Stmt>, label: Label, handler: &[Stmt]) {
    for stmt in body.iter_mut() {
        stmt.bodies_mut()
            .into_iter()
            .flatten()
            .for_each(|inner| inline_handler(inner, label, handler));
    }
    if let Some(place) =
        body.iter().position(|stmt| matches!(stmt, Stmt::Break(to) if *to == label))
    {
        body.splice(place.., handler.iter().cloned());
    }
}

/// Where the block of `label` ends in `if x { break label }; break other`, makes that the single
/// jump `if !x { break other }`.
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
