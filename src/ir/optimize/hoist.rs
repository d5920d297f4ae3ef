//! Loop-invariant code motion, for arithmetic. Loads stay, since the loop may write memory.

use super::loops::LoopWrites;
use crate::ir::{Function, Label, Op, Stmt, Usage};

/// How many loops are around a point.
type Depth = u32;

pub(super) fn hoist(function: &mut Function, usage: &Usage, loop_writes: &LoopWrites) {
    let varies_at = vec![0; function.registers as usize];
    Hoister { usage, loop_writes, varies_at, preheaders: Vec::new() }.body(&mut function.body, 0);
}

struct Hoister<'a> {
    usage: &'a Usage,
    loop_writes: &'a LoopWrites,
    /// For each register, the depth of the innermost enclosing loop that writes it, or 0.
    varies_at: Vec<Depth>,
    /// For each enclosing loop, the outermost first, the statements that will go just before it.
    preheaders: Vec<Vec<Stmt>>,
}

impl Hoister<'_> {
    /// Nothing is hoisted to a depth below `min_depth`.
    fn body(&mut self, body: &mut Vec<Stmt>, mut min_depth: Depth) {
        let depth = self.preheaders.len() as Depth;
        // A path that ends in a trap runs at most once, so hoisting from it would only cost.
        if let Some(Stmt::Trap { .. }) = body.last() {
            min_depth = depth;
        }
        let (mut kept, mut preheaders) = (0, Vec::new());
        body.retain_mut(|stmt| {
            match stmt {
                Stmt::Set(to, op) if self.usage.is_temporary(*to) && !matches!(op, Op::Load(_)) => {
                    let mut needed = min_depth;
                    op.each_read(|reg| needed = needed.max(self.varies_at[reg.index()]));
                    self.varies_at[to.index()] = needed;
                    if let Some(preheader) = self.preheaders.get_mut(needed as usize) {
                        preheader.push(Stmt::Set(*to, *op));
                        return false;
                    }
                }
                Stmt::If(_, then, otherwise) => {
                    self.body(then, min_depth);
                    self.body(otherwise, min_depth);
                }
                Stmt::Block(_, body) => self.body(body, min_depth),
                Stmt::Loop { label, body, .. } => {
                    preheaders.push((kept, self.loop_body(*label, body, min_depth)));
                }
                _ => stmt.writes().iter().for_each(|reg| self.varies_at[reg.index()] = depth),
            }
            kept += 1;
            true
        });
        for (index, preheader) in preheaders.into_iter().rev() {
            if !preheader.is_empty() {
                body.splice(index..index, preheader);
            }
        }
    }

    /// Gives the statements that go just before the loop.
    fn loop_body(&mut self, label: Label, body: &mut Vec<Stmt>, min_depth: Depth) -> Vec<Stmt> {
        let outer_depth = self.preheaders.len() as Depth;
        let variables = self.loop_writes.variables(label);
        variables.iter().for_each(|reg| self.varies_at[reg.index()] = outer_depth + 1);
        self.preheaders.push(Vec::new());
        self.body(body, min_depth);
        variables.iter().for_each(|reg| self.varies_at[reg.index()] = outer_depth);
        self.preheaders.pop().expect("it was pushed above")
    }
}
