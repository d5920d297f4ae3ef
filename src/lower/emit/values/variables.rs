//! Values that change, or that depend on which branch ran.

use smallvec::SmallVec;

use super::ValueEmitter;
use crate::ir::{Reg, Structured, Word, field};
use crate::lower::emit::Val;
use crate::program::Type;
use crate::runtime::schema::{LayoutId, WordKind};

/// Where the value of a local, or of a variable that lowering needs for itself, is kept.
#[derive(Clone, Debug)]
pub(in crate::lower) enum Binding {
    Fixed(Val),
    /// A variable that holds no collections has a register for each word.
    Registers(SmallVec<[Reg; 3]>),
    /// A variable that holds collections lives in a temporary, which owns them.
    Boxed {
        object: Word,
        /// The address of its words.
        at: Word,
        layout: LayoutId,
    },
}

/// Registers to which each of several branches gives a value.
pub(in crate::lower) struct Phi(SmallVec<[Reg; 3]>);

impl Phi {
    /// The value, once the branches have met.
    pub fn val(&self) -> Val {
        Val::from_words(self.0.iter().copied()).borrowed(true)
    }
}

impl ValueEmitter<'_> {
    /// A variable whose words are of these kinds. It outlasts the passes of any loop that follows.
    pub fn new_variable(&mut self, kinds: &[WordKind], value: &Val) -> Binding {
        if !kinds.contains(&WordKind::Handle) {
            return Binding::Registers(
                value.words.iter().map(|word| self.ir.variable(*word)).collect(),
            );
        }
        let layout = self.schema.layout(kinds.to_vec(), 0);
        let object = self.ir.call_allocating_variadic("list_of", &value.words, move |rt, words| {
            rt.heap.list_of(layout, words)
        });
        Binding::Boxed { object, at: self.data(object), layout }
    }

    /// A variable of the type that starts as its zero.
    pub fn zeroed_variable(&mut self, ty: &Type) -> Binding {
        self.new_variable(&self.schema.words(ty), &self.zero(ty))
    }

    /// The value as it is now, which a later write does not change.
    pub fn read_variable(&self, binding: &Binding) -> Val {
        match binding {
            Binding::Fixed(value) => value.clone(),
            Binding::Registers(registers) => {
                Val::from_words(registers.iter().map(|it| self.ir.variable(*it)))
            }
            Binding::Boxed { at, layout, .. } => {
                self.load_value(field(*at, 0), self.layout_width(*layout))
            }
        }
    }

    /// The journal is not told.
    pub fn write_variable(&mut self, binding: &Binding, value: &Val) {
        match binding {
            Binding::Fixed(_) => unreachable!("only a variable is assigned"),
            Binding::Registers(registers) => self.set_registers(registers, value),
            Binding::Boxed { at, layout, .. } => self.store_value(field(*at, 0), *layout, value),
        }
    }

    /// The same, with no call on the runtime if the variable has those very words already.
    pub fn write_if_changed(&mut self, binding: &Binding, value: &Val) {
        let pairs = self.read_variable(binding).words.into_iter().zip(&value.words);
        let differs =
            pairs.fold(0.into(), |any: Word, (old, new)| self.ir.or(any, self.ir.ne(old, *new)));
        self.when(differs, |e| e.write_variable(binding, value));
    }

    pub fn set_registers(&self, registers: &[Reg], value: &Val) {
        registers
            .iter()
            .zip(&value.words)
            .for_each(|(register, word)| self.ir.set(*register, *word));
    }

    pub fn phi(&self, ty: &Type) -> Phi {
        Phi((0..self.schema.width(ty)).map(|_| self.ir.register()).collect())
    }

    pub fn set_phi(&self, merge: &Phi, value: &Val) {
        self.set_registers(&merge.0, value);
    }
}
