//! Dead code elimination and code sinking: drops each value that is never read, and moves each
//! other as near to its readers as it can go, though never into a loop.
//!
//! That takes the arguments of a trap off the hot path, and puts a comparison next to its branch.
//! A backward walk decides, and a forward walk rebuilds.

use crate::ir::{Function, Op, Reg, Stmt, Usage};

pub(super) fn sink(function: &mut Function) {
    let usage = Usage::of(function);
    let unread = Register { reads_seen: 0, first_reader: NONE, next_write: 0 };
    let mut pass = Sinker {
        registers: vec![unread; function.registers as usize],
        next_memory_write: 0,
        nodes: Vec::with_capacity(usage.statements),
        backward_order: Vec::with_capacity(usage.statements),
        sunk: Vec::new(),
        output: Vec::new(),
        usage,
    };
    pass.decide(&function.body, NONE, 0);
    pass.rebuild(&mut function.body);
}

/// An index that is past the end of every table here.
const NONE: usize = u32::MAX as usize;

struct Sinker {
    usage: Usage,
    registers: Vec<Register>,
    /// The `distance` of the nearest statement further on that may write memory.
    next_memory_write: u32,
    /// One for each statement. Of two in the same body, the earlier has the greater index.
    nodes: Vec<Node>,
    /// The nodes in the reverse of the order in which their statements start.
    backward_order: Vec<u32>,
    sunk: Vec<Sunk>,
    /// The rebuilt statements of all the bodies that are open, end to end.
    output: Vec<Stmt>,
}

#[derive(Clone, Copy)]
struct Register {
    reads_seen: u32,
    /// The nearest statement that dominates every reader seen so far.
    first_reader: usize,
    /// The `distance` of the nearest write further on.
    next_write: u32,
}

struct Node {
    parent: u32,
    /// Shared by the statements of one body.
    body: u32,
    depth: u32,
    /// How many statements start at this one or after it.
    distance: u32,
    is_loop: bool,
    /// The statement is neither dropped nor sunk.
    stays: bool,
    /// The head of the list of values that are sunk to just before this statement.
    sunk_here: u32,
}

/// A `Set` that has been taken from its place, as an entry of a linked list.
struct Sunk {
    to: Reg,
    op: Op,
    next: u32,
}

impl Sinker {
    /// Returns whether anything is left of the body.
    fn decide(&mut self, statements: &[Stmt], parent: usize, depth: u32) -> bool {
        let body = self.nodes.len() as u32;
        let mut any_stays = false;
        for stmt in statements.iter().rev() {
            let node = self.nodes.len();
            self.nodes.push(Node {
                parent: parent as u32,
                body,
                depth,
                distance: 0,
                is_loop: matches!(stmt, Stmt::Loop { .. }),
                stays: false,
                sunk_here: NONE as u32,
            });
            let needed = match stmt {
                Stmt::Set(to, _) => self.usage.reads(*to) > 0,
                Stmt::If(_, then, otherwise) => {
                    self.decide(otherwise, node, depth + 1) | self.decide(then, node, depth + 1)
                }
                Stmt::Block(_, body) => self.decide(body, node, depth + 1),
                Stmt::Loop { body, .. } => self.decide(body, node, depth + 1) | true,
                _ => true,
            };
            self.backward_order.push(node as u32);
            self.nodes[node].distance = self.backward_order.len() as u32;
            if needed {
                self.place(stmt, node);
                any_stays = true;
            } else {
                stmt.each_read(|reg| self.usage.forget_read(reg));
            }
        }
        any_stays
    }

    fn place(&mut self, stmt: &Stmt, node: usize) {
        let mut place = node;
        if let Stmt::Set(to, op) = stmt
            && let Some(destination) = self.destination(*to, op, node)
        {
            let sunk_here = &mut self.nodes[destination].sunk_here;
            let next = std::mem::replace(sunk_here, self.sunk.len() as u32);
            self.sunk.push(Sunk { to: *to, op: *op, next });
            place = destination;
        }
        self.nodes[node].stays = place == node;
        let distance = self.nodes[node].distance;
        if stmt.may_write_memory() {
            self.next_memory_write = distance;
        }
        for reg in stmt.writes() {
            self.registers[reg.index()].next_write = distance;
        }
        stmt.each_read(|reg| {
            if self.usage.writes(reg) == 1 {
                let first_reader =
                    self.common_dominator(place, self.registers[reg.index()].first_reader);
                let register = &mut self.registers[reg.index()];
                register.reads_seen += 1;
                register.first_reader = first_reader;
            }
        });
    }

    /// The latest statement before which the value can be computed: it must dominate every reader,
    /// and come no later than the next write to an operand.
    fn destination(&self, to: Reg, op: &Op, node: usize) -> Option<usize> {
        let register = self.registers[to.index()];
        if register.reads_seen != self.usage.reads(to) {
            return None;
        }
        let mut barrier = if matches!(op, Op::Load(_)) { self.next_memory_write } else { 0 };
        op.each_read(|reg| barrier = barrier.max(self.registers[reg.index()].next_write));
        let (mut at, mut best) = (register.first_reader, None);
        loop {
            let candidate = self.nodes.get(at)?;
            if candidate.is_loop || best.is_none() {
                best = (candidate.distance >= barrier).then_some(at);
            }
            if candidate.depth <= self.nodes[node].depth {
                return best.filter(|_| candidate.body == self.nodes[node].body);
            }
            at = candidate.parent as usize;
        }
    }

    fn common_dominator(&self, mut a: usize, mut b: usize) -> usize {
        if b == NONE {
            return a;
        }
        while self.nodes[a].body != self.nodes[b].body {
            if self.nodes[a].depth > self.nodes[b].depth {
                a = self.nodes[a].parent as usize;
            } else {
                b = self.nodes[b].parent as usize;
            }
        }
        a.max(b)
    }

    fn rebuild(&mut self, body: &mut Vec<Stmt>) {
        let start = self.output.len();
        for mut stmt in body.drain(..) {
            let node = self.backward_order.pop().expect("each statement was decided");
            let Node { stays, mut sunk_here, .. } = self.nodes[node as usize];
            while let Some(sunk) = self.sunk.get(sunk_here as usize) {
                self.output.push(Stmt::Set(sunk.to, sunk.op));
                sunk_here = sunk.next;
            }
            for nested in stmt.bodies_mut().into_iter().flatten() {
                self.rebuild(nested);
            }
            if stays {
                if self.output[start..].last().is_some_and(|last| is_overwritten(last, &stmt)) {
                    self.output.pop();
                }
                self.output.push(stmt);
            }
        }
        body.extend(self.output.drain(start..));
    }
}

/// Whether a statement only sets a variable that the next one sets again without reading it.
fn is_overwritten(first: &Stmt, next: &Stmt) -> bool {
    let (Stmt::Set(variable, _), Stmt::Set(to, op)) = (first, next) else { return false };
    let mut is_dead = variable == to;
    op.each_read(|reg| is_dead &= reg != *variable);
    is_dead
}
