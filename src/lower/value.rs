//! Values as words, and the locals that hold them.

use smallvec::{SmallVec, smallvec};

use super::Lowerer;
use super::cells::Spot;
use super::emit::field;
use super::survey::item_type;
use crate::diagnostic::Diagnostic;
use crate::ir::{Address, Reg, Word};
use crate::program::{LocalId, Pattern, Program, Type};
use crate::runtime::schema::{LayoutId, WordKind};

/// A value, flattened as `runtime::schema` says. No later statement changes its words.
#[derive(Clone, Debug, Default)]
pub(super) struct Val {
    pub words: SmallVec<[Word; 3]>,
    pub hint: Hint,
    /// Whether a collection in it is kept alive only by a place that could be assigned.
    pub borrowed: bool,
}

/// What is known of a value beyond its words.
#[derive(Clone, Copy, Debug, Default)]
pub(super) enum Hint {
    #[default]
    None,
    Cell(Spot),
    /// A direction that leads no further than a neighbour, so many slots on.
    Unit(Word),
    /// A list that has no words yet: an index into the `views`.
    View(usize),
}

impl Val {
    pub fn of(word: impl Into<Word>) -> Self {
        Self { words: smallvec![word.into()], ..Self::default() }
    }

    pub fn from_words(words: impl IntoIterator<Item = impl Into<Word>>) -> Self {
        Self { words: words.into_iter().map(Into::into).collect(), ..Self::default() }
    }

    /// Values side by side, as in a tuple.
    pub fn joined<'a>(parts: impl IntoIterator<Item = &'a Self>) -> Self {
        parts.into_iter().fold(Self::default(), |mut whole, part| {
            whole.words.extend_from_slice(&part.words);
            whole.borrowed |= part.borrowed;
            whole
        })
    }

    pub fn word(&self) -> Word {
        self.words[0]
    }

    pub fn part(&self, start: usize, width: usize) -> Self {
        Self {
            words: self.words[start..start + width].into(),
            hint: Hint::None,
            borrowed: self.borrowed,
        }
    }

    pub fn hinted(self, hint: Hint) -> Self {
        Self { hint, ..self }
    }

    pub fn borrowed(self, borrowed: bool) -> Self {
        Self { borrowed, ..self }
    }
}

/// Registers that each of several branches gives a value.
pub(super) struct Merge(SmallVec<[Reg; 3]>);

impl Merge {
    pub fn val(&self) -> Val {
        Val::from_words(self.0.iter().copied()).borrowed(true)
    }
}

/// Where a local's value is.
#[derive(Clone, Debug)]
pub(super) enum Binding {
    Fixed(Val),
    Registers(SmallVec<[Reg; 3]>),
    /// A `var` that holds collections lives in a temporary, which owns them.
    Boxed {
        object: Word,
        at: Word,
        layout: LayoutId,
        /// How many marks were open when it was declared. Only later ones need its writes logged.
        marks: u32,
    },
}

pub(super) struct Scope {
    bindings: Vec<Option<Binding>>,
    /// Each local in scope, with what it hides: a function can be inlined inside itself, when a
    /// loop over its result calls it again.
    hidden: Vec<(LocalId, Option<Binding>)>,
}

impl Scope {
    pub fn new(program: &Program) -> Self {
        Self { bindings: vec![None; program.locals.len()], hidden: Vec::new() }
    }

    pub fn get(&self, local: LocalId) -> &Binding {
        self.bindings[local.index()]
            .as_ref()
            .expect("the checker lets no local be used out of scope")
    }

    pub fn locals(&self) -> impl Iterator<Item = LocalId> + '_ {
        self.hidden.iter().map(|(local, _)| *local)
    }

    /// How many locals are in scope.
    pub fn depth(&self) -> usize {
        self.hidden.len()
    }

    /// How many there were once this one was, or 0 if it is not.
    pub fn depth_with(&self, local: LocalId) -> usize {
        let is_bound = self.bindings[local.index()].is_some();
        self.hidden
            .iter()
            .rposition(|(own, _)| is_bound && *own == local)
            .map_or(0, |place| place + 1)
    }

    fn insert(&mut self, local: LocalId, binding: Binding) {
        self.hidden.push((local, self.bindings[local.index()].replace(binding)));
    }
}

impl Lowerer<'_> {
    /// Lowers code whose locals end with it.
    pub(super) fn scoped<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let depth = self.scope.hidden.len();
        let result = lower(self);
        for (local, hidden) in self.scope.hidden.drain(depth..).rev() {
            self.scope.bindings[local.index()] = hidden;
        }
        result
    }

    /// Gives a local a value that it keeps, whether or not it is a `var`.
    pub(super) fn fix(&mut self, local: LocalId, value: Val) {
        self.scope.insert(local, Binding::Fixed(value));
    }

    pub(super) fn bind(&mut self, local: LocalId, value: Val) {
        let variable = &self.program[local];
        let binding = match variable.mutable {
            true => self.mutable(&self.schema.words(&variable.ty), &value),
            false => Binding::Fixed(value),
        };
        self.scope.insert(local, binding);
    }

    pub(super) fn bind_pattern(&mut self, pattern: &Pattern, ty: &Type, value: Val) {
        match pattern {
            Pattern::Ignore => {}
            Pattern::Local(local) => self.bind(*local, value),
            Pattern::Tuple(patterns) => {
                for (index, pattern) in patterns.iter().enumerate() {
                    let (member, part) = self.member(ty, &value, index);
                    self.bind_pattern(pattern, &member, part);
                }
            }
            Pattern::List(patterns, span) => {
                let (list, ty) = (self.stored(value), item_type(ty));
                let items = self.stored_sequence(&list, ty);
                self.at(*span, |l| l.demand_length(items.length, patterns.len() as i64));
                for (index, pattern) in (0_i64..).zip(patterns) {
                    let item = self.item_of(&items, index.into());
                    self.bind_pattern(pattern, ty, item);
                }
            }
        }
    }

    fn demand_length(&mut self, length: Word, wanted: i64) {
        self.when(self.ne(length, wanted), |l| {
            l.trap(&[length], move |_, length| {
                let message =
                    format!("this takes a list of {wanted}, and was given one of {}", length[0]);
                Diagnostic::error("wrong-length", message)
                    .help("test `count(xs)` first, or name only the first items with `take(xs, n)`")
            });
        });
    }

    /// The type of a member, and how many words come before it.
    pub(super) fn member_place(&self, ty: &Type, index: usize) -> (Type, usize) {
        let mut members = self.schema.members(ty);
        let start = members[..index].iter().map(|member| self.schema.width(member)).sum();
        (members.swap_remove(index), start)
    }

    pub(super) fn member(&self, ty: &Type, value: &Val, index: usize) -> (Type, Val) {
        let (member, start) = self.member_place(ty, index);
        let part = value.part(start, self.schema.width(&member));
        (member, part)
    }

    /// A place for a value that changes, which outlasts the passes of any loop that follows.
    pub(super) fn mutable(&mut self, kinds: &[WordKind], value: &Val) -> Binding {
        if !kinds.contains(&WordKind::Handle) {
            return Binding::Registers(
                value.words.iter().map(|word| self.variable(*word)).collect(),
            );
        }
        let layout = self.schema.layout(kinds.to_vec(), 0);
        let object = self.make_all(&value.words, move |rt, words| rt.heap.list_of(layout, words));
        Binding::Boxed { object, at: self.data(object), layout, marks: self.cx.marks }
    }

    pub(super) fn read(&self, binding: &Binding) -> Val {
        match binding {
            Binding::Fixed(value) => value.clone(),
            Binding::Registers(registers) => {
                Val::from_words(registers.iter().map(|it| self.variable(*it)))
            }
            Binding::Boxed { at, layout, .. } => {
                self.load_value(field(*at, 0), self.schema.layouts[layout.0 as usize].words.len())
            }
        }
    }

    pub(super) fn local(&mut self, local: LocalId) -> Val {
        self.stored(self.read(self.scope.get(local)))
    }

    /// Changes what `mutable` made, past the journal.
    pub(super) fn replace(&mut self, binding: &Binding, value: &Val) {
        match binding {
            Binding::Fixed(_) => unreachable!("only a variable is assigned"),
            Binding::Registers(registers) => self.set_all(registers, value),
            Binding::Boxed { at, layout, .. } => self.store_value(field(*at, 0), *layout, value),
        }
    }

    pub(super) fn set_all(&self, registers: &[Reg], value: &Val) {
        registers.iter().zip(&value.words).for_each(|(register, word)| self.set(*register, *word));
    }

    pub(super) fn merge(&self, ty: &Type) -> Merge {
        Merge((0..self.schema.width(ty)).map(|_| self.register()).collect())
    }

    pub(super) fn give(&self, merge: &Merge, value: &Val) {
        self.set_all(&merge.0, value);
    }

    pub(super) fn zero(&self, ty: &Type) -> Val {
        Val::from_words(self.schema.zero(ty))
    }

    pub(super) fn load_value(&self, at: Address, width: usize) -> Val {
        let words =
            (0..width as i32).map(|word| self.load(Address { offset: at.offset + word * 8, ..at }));
        Val::from_words(words).borrowed(true)
    }

    /// Writes a value over another, past the journal.
    pub(super) fn store_value(&mut self, at: Address, layout: LayoutId, value: &Val) {
        if self.schema.layouts[layout.0 as usize].has_handles {
            let args = [&[self.address_word(at)], &value.words[..]].concat();
            self.host_all(&args, move |rt, words| {
                rt.heap.overwrite(words[0], layout, &words[1..]);
                Ok(())
            });
            return;
        }
        for (index, word) in (0..).zip(&value.words) {
            self.store(Address { offset: at.offset + index * 8, ..at }, *word);
        }
    }

    /// The value, safe from whatever is assigned while it is in use.
    pub(super) fn keep(&mut self, ty: &Type, value: Val) -> Val {
        if value.borrowed && self.schema.has_handles(ty) {
            for (kind, word) in self.schema.words(ty).into_iter().zip(&value.words) {
                if kind == WordKind::Handle {
                    self.make([*word], |rt, [object]| rt.heap.add_temporary(object));
                }
            }
        }
        value.borrowed(false)
    }
}
