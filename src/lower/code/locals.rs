//! The locals that are in scope, and the patterns that bind them.

use crate::diagnostic::Diagnostic;
use crate::ir::{Structured, Word};
use crate::lower::Lowerer;
use crate::lower::emit::{Binding, Val};
use crate::program::{LocalId, Pattern, Program, Type};

/// Where each local in scope is kept.
pub(in crate::lower) struct Locals {
    by_id: Vec<Option<Local>>,
    /// The locals in the order in which they were bound, each with the binding that it shadows. A
    /// local shadows itself when a function is inlined inside itself, as when a loop over its
    /// result calls it again.
    stack: Vec<(LocalId, Option<Local>)>,
}

#[derive(Clone)]
struct Local {
    binding: Binding,
    /// How many marks of the journal were open when it was bound.
    marks: u32,
}

/// How many of the latest locals are searched for one with the same value. Searching them all would
/// take quadratic time in a long block.
const ALIASES_SEARCHED: usize = 32;

impl Locals {
    pub fn new(program: &Program) -> Self {
        Self { by_id: vec![None; program.locals.len()], stack: Vec::new() }
    }

    pub fn get(&self, local: LocalId) -> &Binding {
        &self.local(local).binding
    }

    /// How many marks were open when it was bound. Only a later mark can undo a write to it.
    pub(super) fn marks_at(&self, local: LocalId) -> u32 {
        self.local(local).marks
    }

    pub fn in_scope(&self) -> impl Iterator<Item = LocalId> + '_ {
        self.stack.iter().map(|(local, _)| *local)
    }

    /// How many locals are in scope.
    pub fn depth(&self) -> usize {
        self.stack.len()
    }

    /// What the depth was just after this local was bound, or 0 if it is not in scope.
    pub fn depth_with(&self, local: LocalId) -> usize {
        let is_bound = self.by_id[local.index()].is_some();
        self.stack
            .iter()
            .rposition(|(own, _)| is_bound && *own == local)
            .map_or(0, |place| place + 1)
    }

    /// The words of a local that is in scope and cannot change, unless it has none.
    pub fn fixed_words(&self, local: LocalId) -> Option<&[Word]> {
        match &self.by_id[local.index()].as_ref()?.binding {
            Binding::Fixed(value) if !value.words.is_empty() => Some(&value.words),
            _ => None,
        }
    }

    /// Like [`depth_with`](Self::depth_with), but of the first local with this one's value. The
    /// parameter of an inlined call is thus as old as its argument.
    pub fn depth_of_value(&self, local: LocalId) -> usize {
        let depth = self.depth_with(local);
        let Some(words) = self.fixed_words(local) else { return depth };
        let earlier = self.stack[depth.saturating_sub(ALIASES_SEARCHED)..depth].iter();
        let aliases = earlier.filter(|(other, _)| self.fixed_words(*other) == Some(words));
        aliases.map(|(alias, _)| self.depth_with(*alias)).min().unwrap_or(depth)
    }

    fn local(&self, local: LocalId) -> &Local {
        self.by_id[local.index()].as_ref().expect("the checker lets no local be used out of scope")
    }

    fn push(&mut self, local: LocalId, binding: Binding, marks: u32) {
        self.stack.push((local, self.by_id[local.index()].replace(Local { binding, marks })));
    }

    fn truncate(&mut self, depth: usize) {
        for (local, shadowed) in self.stack.drain(depth..).rev() {
            self.by_id[local.index()] = shadowed;
        }
    }
}

impl Lowerer<'_> {
    /// Lowers code whose locals go out of scope at its end.
    pub fn scoped<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let depth = self.locals.depth();
        let result = lower(self);
        self.locals.truncate(depth);
        result
    }

    /// Binds a local to a value that it keeps, even if it is declared as one that can change.
    pub fn bind_fixed(&mut self, local: LocalId, value: Val) {
        self.locals.push(local, Binding::Fixed(value), self.cx.marks);
    }

    /// Binds a local to a value, in a new variable if it can change.
    pub fn bind(&mut self, local: LocalId, value: Val) {
        let variable = &self.program[local];
        let binding = match variable.mutable {
            true => self.values.new_variable(&self.values.word_kinds(&variable.ty), &value),
            false => Binding::Fixed(value),
        };
        self.locals.push(local, binding, self.cx.marks);
    }

    /// Binds a local to a variable that has been made already.
    pub fn bind_variable(&mut self, local: LocalId, variable: Binding) {
        self.locals.push(local, variable, self.cx.marks);
    }

    pub fn bind_pattern(&mut self, pattern: &Pattern, ty: &Type, value: Val) {
        match pattern {
            Pattern::Ignore => {}
            Pattern::Local(local) => self.bind(*local, value),
            Pattern::Tuple(patterns) => {
                for (index, pattern) in patterns.iter().enumerate() {
                    let (member, part) = self.values.member(ty, &value, index);
                    self.bind_pattern(pattern, &member, part);
                }
            }
            Pattern::List(patterns, span) => {
                let ty = ty.item_type();
                let items = self.items_of_list(&value, ty);
                self.at(*span, |l| l.check_length(items.length, patterns.len() as i64));
                for (index, pattern) in (0_i64..).zip(patterns) {
                    let item = self.item_of(&items, index.into());
                    self.bind_pattern(pattern, ty, item);
                }
            }
        }
    }

    fn check_length(&mut self, length: Word, wanted: i64) {
        self.when(self.ir.ne(length, wanted), |l| {
            l.ir.trap("wrong_length", &[length], move |_, length| {
                let message =
                    format!("this takes a list of {wanted}, and was given one of {}", length[0]);
                Diagnostic::error("wrong-length", message)
                    .help("test `count(xs)` first, or name only the first items with `take(xs, n)`")
            });
        });
    }

    /// The value that a local has now.
    pub fn local(&mut self, local: LocalId) -> Val {
        self.materialize(self.values.read_variable(self.locals.get(local)))
    }
}
