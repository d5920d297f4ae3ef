//! Summarises what each loop writes, so that no pass has to walk a loop once for each that holds
//! it.

use std::ops::Range;

use foldhash::HashMap;

use crate::ir::{Label, Reg, Stmt, Usage};

/// Temporaries are left out. One that a loop writes is read only further on in the same pass, so
/// nothing is known of it at the loop's head anyway.
#[derive(Default)]
pub(super) struct LoopWrites {
    /// Each write to a variable, in the order of the code.
    variables: Vec<Reg>,
    /// How many statements so far may write memory.
    memory_writes: usize,
    loops: HashMap<Label, Summary>,
}

struct Summary {
    variables: Range<usize>,
    writes_memory: bool,
}

impl LoopWrites {
    pub fn of(body: &[Stmt], usage: &Usage) -> Self {
        let mut this = Self::default();
        this.collect(body, usage);
        this
    }

    /// The variables that the loop writes, some perhaps more than once.
    pub fn variables(&self, label: Label) -> &[Reg] {
        &self.variables[self.loops[&label].variables.clone()]
    }

    pub fn writes_memory(&self, label: Label) -> bool {
        self.loops[&label].writes_memory
    }

    fn collect(&mut self, body: &[Stmt], usage: &Usage) {
        for stmt in body {
            match stmt {
                Stmt::If(_, then, otherwise) => {
                    self.collect(then, usage);
                    self.collect(otherwise, usage);
                }
                Stmt::Block(_, body) => self.collect(body, usage),
                Stmt::Loop { label, body, .. } => {
                    let (start, memory_writes) = (self.variables.len(), self.memory_writes);
                    self.collect(body, usage);
                    let summary = Summary {
                        variables: start..self.variables.len(),
                        writes_memory: self.memory_writes > memory_writes,
                    };
                    let earlier = self.loops.insert(*label, summary);
                    debug_assert!(earlier.is_none(), "labels are unique");
                }
                _ => {
                    self.memory_writes += usize::from(stmt.may_write_memory());
                    for &reg in stmt.writes() {
                        if !usage.is_temporary(reg) {
                            self.variables.push(reg);
                        }
                    }
                }
            }
        }
    }
}
