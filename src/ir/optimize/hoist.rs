//! Moves arithmetic out of each loop in which its operands do not change.

use crate::ir::{Function, Op, Stmt, Usage, walk};

pub(super) fn hoist(function: &mut Function) {
    let changes_in = vec![0; function.registers as usize];
    Hoister { usage: Usage::of(function), changes_in, loops: 0 }.body(&mut function.body);
}

struct Hoister {
    usage: Usage,
    /// For each register, the number of the latest loop that writes it.
    changes_in: Vec<u32>,
    loops: u32,
}

impl Hoister {
    /// Inner loops go first, so that what leaves one can leave the next.
    fn body(&mut self, body: &mut Vec<Stmt>) {
        let mut index = 0;
        while let Some(stmt) = body.get_mut(index) {
            stmt.bodies_mut().into_iter().flatten().for_each(|inner| self.body(inner));
            let mut hoisted = Vec::new();
            if let Stmt::Loop { body: pass, .. } = stmt {
                self.loops += 1;
                walk(pass, &mut |stmt| {
                    stmt.writes().iter().for_each(|reg| self.changes_in[reg.index()] = self.loops);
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
        if let Some(Stmt::Trap { .. }) = body.last() {
            return;
        }
        body.retain_mut(|stmt| match stmt {
            Stmt::Set(to, op) if self.usage.is_temporary(*to) && self.is_steady(op) => {
                self.changes_in[to.index()] = 0;
                hoisted.push(stmt.clone());
                false
            }
            // What is still in an inner loop changes there.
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

    fn is_steady(&self, op: &Op) -> bool {
        let mut steady = !matches!(op, Op::Load(_));
        op.each_read(|reg| steady &= self.changes_in[reg.index()] != self.loops);
        steady
    }
}
