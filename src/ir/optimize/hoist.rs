//! Loop-invariant code motion, for arithmetic. Loads stay, since the loop may write memory.

use crate::ir::{Function, Op, Stmt, Usage, walk};

pub(super) fn hoist(function: &mut Function) {
    let written_in_loop = vec![0; function.registers as usize];
    Hoister { usage: Usage::of(function), written_in_loop, loops: 0 }.body(&mut function.body);
}

struct Hoister {
    usage: Usage,
    /// For each register, the number of the latest loop that writes it.
    written_in_loop: Vec<u32>,
    /// The number of the loop that is being hoisted from. Loops count from 1.
    loops: u32,
}

impl Hoister {
    /// Inner loops go first, so that what is hoisted from one can be hoisted from the next.
    fn body(&mut self, body: &mut Vec<Stmt>) {
        let mut index = 0;
        while let Some(stmt) = body.get_mut(index) {
            stmt.bodies_mut().into_iter().flatten().for_each(|inner| self.body(inner));
            let mut hoisted = Vec::new();
            if let Stmt::Loop { body: pass, .. } = stmt {
                self.loops += 1;
                walk(pass, &mut |stmt| {
                    stmt.writes()
                        .iter()
                        .for_each(|reg| self.written_in_loop[reg.index()] = self.loops);
                });
                self.extract(pass, &mut hoisted);
            }
            let count = hoisted.len();
            if count > 0 {
                body.splice(index..index, hoisted);
            }
            index += count + 1;
        }
    }

    fn extract(&mut self, body: &mut Vec<Stmt>, hoisted: &mut Vec<Stmt>) {
        // A path that ends in a trap runs at most once, so hoisting from it would only cost.
        if let Some(Stmt::Trap { .. }) = body.last() {
            return;
        }
        body.retain_mut(|stmt| match stmt {
            Stmt::Set(to, op) if self.usage.is_temporary(*to) && self.is_invariant(op) => {
                self.written_in_loop[to.index()] = 0;
                hoisted.push(stmt.clone());
                false
            }
            // Whatever was not hoisted from an inner loop varies in it, and so in this one too.
            Stmt::Loop { .. } => true,
            _ => {
                stmt.bodies_mut()
                    .into_iter()
                    .flatten()
                    .for_each(|inner| self.extract(inner, hoisted));
                true
            }
        });
    }

    fn is_invariant(&self, op: &Op) -> bool {
        let mut invariant = !matches!(op, Op::Load(_));
        op.each_read(|reg| invariant &= self.written_in_loop[reg.index()] != self.loops);
        invariant
    }
}
