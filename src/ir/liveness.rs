//! Which registers hold a value that may still be read.

use super::{Function, Label, Reg, Stmt, walk};

/// The registers that some code may read before it writes them, whatever follows it. It has no more
/// than so many.
pub(crate) fn inputs_of(body: &[Stmt], registers: u32) -> Vec<Reg> {
    Liveness::new(registers, false).before(body, RegSet::empty(registers)).registers()
}

impl Function {
    /// The registers whose values must outlast some `Call`.
    pub fn live_across_calls(&self) -> Vec<Reg> {
        if !has_call(&self.body) {
            return Vec::new();
        }
        let mut liveness = Liveness::new(self.registers, true);
        liveness.before(&self.body, RegSet::empty(self.registers));
        liveness.across_calls.registers()
    }
}

const WORD_BITS: usize = u64::BITS as usize;

/// A set of registers, one bit each.
#[derive(Clone)]
struct RegSet(Vec<u64>);

struct Liveness {
    empty: RegSet,
    /// What is live after each enclosing block and loop.
    labels: Vec<(Label, RegSet)>,
    /// Whether `across_calls` is being collected.
    collecting: bool,
    across_calls: RegSet,
}

impl Liveness {
    fn new(registers: u32, collecting: bool) -> Self {
        let empty = RegSet::empty(registers);
        Self { across_calls: empty.clone(), empty, labels: Vec::new(), collecting }
    }

    /// What is live before the body, given what is live after it.
    fn before(&mut self, body: &[Stmt], mut live: RegSet) -> RegSet {
        for stmt in body.iter().rev() {
            stmt.writes().iter().for_each(|&reg| live.remove(reg));
            match stmt {
                Stmt::If(_, then, otherwise) => {
                    let before_then = self.before(then, live.clone());
                    live = self.before(otherwise, live);
                    live.add_all(&before_then);
                }
                Stmt::Block(label, body) => {
                    self.labels.push((*label, live.clone()));
                    live = self.before(body, live);
                    self.labels.pop();
                }
                Stmt::Loop { label, body, .. } => {
                    self.labels.push((*label, live));
                    // The back edge adds nothing to what is live at the head, so one walk finds
                    // that. It does add to what is live inside, which matters only at calls.
                    let collecting = std::mem::take(&mut self.collecting);
                    live = self.before(body, self.empty.clone());
                    self.collecting = collecting;
                    if collecting && has_call(body) {
                        live = self.before(body, live);
                    }
                    self.labels.pop();
                }
                Stmt::Break(label) => {
                    let after = self.labels.iter().rfind(|open| open.0 == *label);
                    live.0.copy_from_slice(&after.map_or(&self.empty, |open| &open.1).0);
                }
                Stmt::Return(_) | Stmt::Trap { .. } => live.0.fill(0),
                Stmt::Call { .. } if self.collecting => self.across_calls.add_all(&live),
                _ => {}
            }
            stmt.each_read(|reg| live.add(reg));
        }
        live
    }
}

impl RegSet {
    fn empty(registers: u32) -> Self {
        Self(vec![0; registers.div_ceil(u64::BITS) as usize])
    }

    fn add(&mut self, reg: Reg) {
        self.0[reg.index() / WORD_BITS] |= 1 << (reg.index() % WORD_BITS);
    }

    fn remove(&mut self, reg: Reg) {
        self.0[reg.index() / WORD_BITS] &= !(1 << (reg.index() % WORD_BITS));
    }

    fn add_all(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(bits, more)| *bits |= more);
    }

    fn registers(&self) -> Vec<Reg> {
        let all = (0..self.0.len() as u32 * u64::BITS).map(Reg);
        all.filter(|reg| self.0[reg.index() / WORD_BITS] >> (reg.index() % WORD_BITS) & 1 == 1)
            .collect()
    }
}

fn has_call(body: &[Stmt]) -> bool {
    let mut found = false;
    walk(body, &mut |stmt| found |= matches!(stmt, Stmt::Call { .. }));
    found
}
