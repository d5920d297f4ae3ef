//! Seeded programs that end, stay inside memory, and write each register before they read it.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

use super::{FAIL, INPUT, LOG, MOVE, RAISE_STOP};
use crate::ir::BinaryOp::{
    Add, And, Below, Eq, Le, Lt, Max, Min, Mul, MulHigh, Ne, Or, Shl, Shr, Sub, Xor,
};
use crate::ir::Word::Const;
use crate::ir::{
    Address, BinaryOp, CheckedOp, Function, FunctionId, Label, Op, Reg, ServiceId, SiteId, Stmt,
    Width, Word,
};

pub(super) const BINARY_OPS: [BinaryOp; 16] =
    [Add, Sub, Mul, MulHigh, And, Or, Xor, Shl, Shr, Min, Max, Eq, Ne, Lt, Le, Below];
pub(super) const CHECKED_OPS: [CheckedOp; 5] =
    [CheckedOp::Add, CheckedOp::Sub, CheckedOp::Mul, CheckedOp::Div, CheckedOp::Rem];
pub(super) const EDGES: [i64; 12] =
    [i64::MIN, i64::MIN + 1, -7, -1, 0, 1, 3, 8, 255, 1 << 32, (1 << 62) + 1, i64::MAX];

const FUNCTIONS: u32 = 3;
/// They come first in memory, and nothing else is stored there.
const FROZEN_WORDS: u32 = 3;

/// Function `n` has `n` parameters and `n` results. Its first parameter limits the recursion.
pub(super) fn program(seed: u64) -> Vec<Function> {
    let mut generator = Generator {
        random: Pcg32::new(seed, 0),
        function: Function::default(),
        ids: 0,
        readable: Vec::new(),
        variables: Vec::new(),
        labels: Vec::new(),
        body: Vec::new(),
    };
    (0..FUNCTIONS).map(|id| generator.function(id)).collect()
}

struct Generator {
    random: Pcg32,
    function: Function,
    /// Counts labels and sites.
    ids: u32,
    readable: Vec<Reg>,
    variables: Vec<Reg>,
    labels: Vec<Label>,
    body: Vec<Stmt>,
}

impl Generator {
    fn function(&mut self, params: u32) -> Function {
        self.function =
            Function { params, results: params, registers: params, ..Function::default() };
        let body = self.scope(|this| {
            this.readable.extend((0..params).map(Reg));
            this.variables.extend((1..params).map(Reg));
            if params == 0 {
                this.set_up();
            }
            for _ in 0..2 {
                this.new_variable();
            }
            (0..3).for_each(|_| this.statements(3));
            this.host(LOG, this.variables.iter().copied().map(Word::Reg).collect());
            this.leave();
        });
        Function { body, ..self.function }
    }

    fn set_up(&mut self) {
        let input = self.host(INPUT, Vec::new());
        for index in 0..FROZEN_WORDS {
            let value = self.value(Op::Binary(Shl, input, Const(index.into())));
            let (base, index) = (Const(0), Const(index.into()));
            self.body
                .push(Stmt::Store(Address { base, index, offset: 0, width: Width::I64 }, value));
        }
    }

    fn statements(&mut self, depth: u32) {
        for _ in 0..=self.below(6) {
            match self.below(if depth == 0 { 14 } else { 21 }) {
                0..=3 => {
                    let op = self.op();
                    self.value(op);
                }
                4 | 5 => {
                    let op = self.op();
                    let op = if self.below(2) == 0 { op } else { Op::Copy(self.value(op)) };
                    let to = self.variable();
                    self.body.push(Stmt::Set(to, op));
                }
                6 => self.new_variable(),
                7 => {
                    let store = Stmt::Store(self.address(), self.word());
                    self.body.push(store);
                }
                8 => self.checked(),
                9 | 10 => {
                    let service = match self.below(300) {
                        0 => self.pick(&[RAISE_STOP, FAIL]),
                        1..60 => MOVE,
                        _ => LOG,
                    };
                    let args = self.words(2);
                    self.host(service, args);
                }
                11..=13 => self.guard(),
                14 => self.call(),
                15 | 16 => {
                    let tested = self.condition();
                    let [then, otherwise] =
                        [(); 2].map(|()| self.scope(|this| this.arm(depth - 1)));
                    self.body.push(Stmt::If(tested, then, otherwise));
                }
                17 => self.block(|this| this.arm(depth - 1)),
                18 => self.optional(depth - 1),
                _ => self.repeat(depth - 1),
            }
        }
    }

    fn arm(&mut self, depth: u32) {
        if self.below(5) > 0 {
            self.statements(depth);
        }
        if self.below(5) == 0 {
            self.jump();
        }
    }

    fn guard(&mut self) {
        let (tested, jump) = (self.condition(), self.scope(Self::jump));
        let (then, otherwise) = if self.below(2) == 0 { (jump, vec![]) } else { (vec![], jump) };
        self.body.push(Stmt::If(tested, then, otherwise));
    }

    fn jump(&mut self) {
        let jump = match self.below(80) {
            0 => Stmt::Trap { service: FAIL, args: self.words(2), site: self.site() },
            1..5 => return self.leave(),
            _ if self.labels.is_empty() => return,
            _ => Stmt::Break(self.pick(&self.labels.clone())),
        };
        self.body.push(jump);
    }

    fn leave(&mut self) {
        let results = self.words(self.function.results);
        self.body.push(Stmt::Return(results));
    }

    fn block(&mut self, fill: impl FnOnce(&mut Self)) {
        let label = Label(self.site().0);
        self.labels.push(label);
        let body = self.scope(fill);
        self.labels.pop();
        self.body.push(Stmt::Block(label, body));
    }

    /// A tag that is set on each path and tested after they join, and a payload that only one sets.
    fn optional(&mut self, depth: u32) {
        let (tag, payload, label) = (self.register(), self.register(), Label(self.site().0));
        let set = |to, value| Stmt::Set(to, Op::Copy(value));
        let tested = self.condition();
        let some = self.scope(|this| {
            this.statements(depth);
            let value = this.word();
            this.body.extend([set(payload, value), set(tag, Const(0))]);
        });
        let none = set(tag, if self.below(4) == 0 { tested } else { Const(5) });
        let produce = match self.below(3) {
            0 => vec![Stmt::If(tested, vec![none], some)],
            1 => {
                let guard = Stmt::If(tested, vec![none, Stmt::Break(label)], vec![]);
                vec![Stmt::Block(label, [vec![guard], some].concat())]
            }
            _ => {
                let guard = Stmt::If(tested, vec![Stmt::Break(label)], vec![]);
                vec![none, Stmt::Block(label, [vec![guard], some].concat())]
            }
        };
        self.body.extend(produce);
        let (tag, op) = (self.value(Op::Copy(Word::Reg(tag))), self.pick(&[Eq, Ne]));
        let tested = self.value(Op::Binary(op, tag, Const(0)));
        let present = self.scope(|this| {
            this.readable.push(payload);
            this.arm(depth);
        });
        let absent = self.scope(|this| this.arm(0));
        let (then, otherwise) = if op == Eq { (present, absent) } else { (absent, present) };
        self.body.push(Stmt::If(tested, then, otherwise));
    }

    fn repeat(&mut self, depth: u32) {
        let (counter, site, passes) = (self.register(), self.site(), self.below(6));
        let label = Label(site.0);
        self.body.push(Stmt::Set(counter, Op::Copy(Const(0))));
        self.readable.push(counter);
        self.labels.push(label);
        let body = self.scope(|this| {
            let more = this.value(Op::Binary(Lt, Word::Reg(counter), Const(passes.into())));
            this.body.push(Stmt::If(more, vec![], vec![Stmt::Break(label)]));
            let step = Stmt::Set(counter, Op::Binary(Add, Word::Reg(counter), Const(1)));
            if this.below(2) == 0 {
                this.block(|this| this.statements(depth));
                this.body.push(step);
            } else {
                this.body.push(step);
                this.arm(depth);
            }
        });
        self.labels.pop();
        let polls = self.below(2) == 0;
        self.body.push(Stmt::Loop { label, body, site, polls });
    }

    fn call(&mut self) {
        let callee = 1 + self.below(FUNCTIONS - 1);
        let allowance = if self.function.params == 0 { Const(2) } else { Word::Reg(Reg(0)) };
        let mut args = self.words(callee);
        args[0] = self.value(Op::Binary(Sub, allowance, Const(1)));
        let results = (0..callee).map(|_| self.variable()).collect();
        let call = Stmt::Call { function: FunctionId(callee), args, results, site: self.site() };
        self.body.push(Stmt::If(allowance, vec![call], vec![]));
    }

    fn checked(&mut self) {
        let (op, [mut left, mut right]) = (self.pick(&CHECKED_OPS), [self.word(), self.word()]);
        if self.below(30) > 0 {
            let shift = Const(self.pick(&[0, 2, 33]));
            left = self.value(Op::Binary(Shr, left, shift));
            right = self.value(Op::Binary(Or, right, Const(1)));
        }
        let to = if self.below(3) == 0 { self.variable() } else { self.register() };
        let site = self.site();
        self.body.push(Stmt::Checked { op, to, left, right, trap: FAIL, site });
        self.readable.push(to);
    }

    fn host(&mut self, service: ServiceId, args: Vec<Word>) -> Word {
        let (result, site) = (self.register(), self.site());
        self.body.push(Stmt::Host { service, args, result: Some(result), site });
        self.readable.push(result);
        Word::Reg(result)
    }

    fn op(&mut self) -> Op {
        match self.below(10) {
            0 | 1 => Op::Copy(self.word()),
            2 => Op::Select(self.condition(), self.word(), self.word()),
            3 | 4 => Op::Load(self.address()),
            5 => Op::Frozen(8 * self.below(FROZEN_WORDS)),
            _ => Op::Binary(self.pick(&BINARY_OPS), self.word(), self.word()),
        }
    }

    fn condition(&mut self) -> Word {
        let op = match self.below(6) {
            0 => return self.word(),
            1 => Op::Binary(self.pick(&[And, Or]), self.condition(), self.condition()),
            _ => Op::Binary(self.pick(&[Eq, Ne, Lt, Le, Below]), self.word(), self.word()),
        };
        self.value(op)
    }

    fn address(&mut self) -> Address {
        let [base, index] = [(); 2].map(|()| {
            let any = self.word();
            match self.below(4) {
                0 => self.value(Op::Binary(And, any, Const(3))),
                1 => {
                    let small = self.value(Op::Binary(And, any, Const(1)));
                    self.value(Op::Binary(Add, small, Const(2)))
                }
                _ => Const(self.below(2).into()),
            }
        });
        let width = self.pick(&[Width::U8, Width::U32, Width::I64, Width::I64]);
        Address { base, index, offset: self.pick(&[64, 64, 64, 221]), width }
    }

    fn scope(&mut self, fill: impl FnOnce(&mut Self)) -> Vec<Stmt> {
        let (readable, variables) = (self.readable.len(), self.variables.len());
        let outer = std::mem::take(&mut self.body);
        fill(self);
        self.readable.truncate(readable);
        self.variables.truncate(variables);
        std::mem::replace(&mut self.body, outer)
    }

    fn new_variable(&mut self) {
        let first = Op::Copy(self.word());
        self.value(first);
        self.variables.extend(self.readable.last());
    }

    fn variable(&mut self) -> Reg {
        self.pick(&self.variables.clone())
    }

    fn value(&mut self, op: Op) -> Word {
        let to = self.register();
        self.body.push(Stmt::Set(to, op));
        self.readable.push(to);
        Word::Reg(to)
    }

    fn words(&mut self, count: u32) -> Vec<Word> {
        (0..count).map(|_| self.word()).collect()
    }

    fn word(&mut self) -> Word {
        let recent = self.readable.len().saturating_sub(4);
        let from = match self.below(20) {
            0 => return Const(self.pick(&EDGES)),
            1..5 => return Const(i64::from(self.below(5)) - 1),
            5..9 if !self.variables.is_empty() => return Word::Reg(self.variable()),
            9..15 => recent,
            _ => 0,
        };
        Word::Reg(self.pick(&self.readable.clone()[from..]))
    }

    fn register(&mut self) -> Reg {
        self.function.registers += 1;
        Reg(self.function.registers - 1)
    }

    fn site(&mut self) -> SiteId {
        self.ids += 1;
        SiteId(self.ids)
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len() as u32) as usize]
    }

    fn below(&mut self, bound: u32) -> u32 {
        self.random.next_u32() % bound
    }
}
