//! How often each register is read and written, and which are temporaries: those in SSA form.

use super::{Function, Reg, Stmt};

pub(crate) struct Usage {
    registers: Vec<Register>,
    /// Bodies are numbered as they are met. For each, whether the walk is still inside it.
    open: Vec<bool>,
    /// How many statements there are, nested ones included.
    pub statements: usize,
}

#[derive(Clone, Copy, Default)]
struct Register {
    reads: u32,
    writes: u32,
    /// The body that holds the latest write.
    body: u32,
    /// Some read comes before the write or outside its body, so the write may not dominate it.
    escapes: bool,
}

impl Usage {
    /// Passing an argument counts as a write.
    pub fn of(function: &Function) -> Self {
        Self::new(&function.body, function.params, function.registers)
    }

    /// Counts only the uses inside one part of a function.
    pub fn within(body: &[Stmt], registers: u32) -> Self {
        Self::new(body, 0, registers)
    }

    pub fn reads(&self, reg: Reg) -> u32 {
        self.registers[reg.index()].reads
    }

    pub fn writes(&self, reg: Reg) -> u32 {
        self.registers[reg.index()].writes
    }

    /// Whether it has just one write, which dominates all its reads.
    pub fn is_temporary(&self, reg: Reg) -> bool {
        self.writes(reg) == 1 && !self.registers[reg.index()].escapes
    }

    pub fn forget_read(&mut self, reg: Reg) {
        self.registers[reg.index()].reads -= 1;
    }

    fn new(body: &[Stmt], params: u32, registers: u32) -> Self {
        let registers = vec![Register::default(); registers as usize];
        // Body 0 is never open, and stands for "not yet written". Body 1 is the outermost.
        let mut usage = Self { registers, open: vec![false], statements: 0 };
        usage.registers[..params as usize].fill(Register {
            writes: 1,
            body: 1,
            ..Register::default()
        });
        usage.count(body);
        usage
    }

    fn count(&mut self, statements: &[Stmt]) {
        let body = self.open.len();
        self.open.push(true);
        self.statements += statements.len();
        for stmt in statements {
            stmt.each_read(|reg| {
                let register = &mut self.registers[reg.index()];
                register.reads += 1;
                register.escapes |= !self.open[register.body as usize];
            });
            for reg in stmt.writes() {
                let register = &mut self.registers[reg.index()];
                register.writes += 1;
                register.body = body as u32;
            }
            match stmt {
                Stmt::If(_, then, otherwise) => {
                    self.count(then);
                    self.count(otherwise);
                }
                Stmt::Block(_, nested) | Stmt::Loop { body: nested, .. } => self.count(nested),
                _ => {}
            }
        }
        self.open[body] = false;
    }
}
