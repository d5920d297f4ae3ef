//! What a statement reads, writes and holds, for the passes that treat all statements alike.

use super::{Address, Op, Reg, Stmt, Word};

/// Visits each statement, and then those nested in it.
pub(crate) fn walk<'a>(body: &'a [Stmt], visit: &mut impl FnMut(&'a Stmt)) {
    for stmt in body {
        visit(stmt);
        match stmt {
            Stmt::If(_, then, otherwise) => {
                walk(then, visit);
                walk(otherwise, visit);
            }
            Stmt::Block(_, body) | Stmt::Loop { body, .. } => walk(body, visit),
            _ => {}
        }
    }
}

/// Visits each statement, and then those that are nested in it after the visit.
pub(crate) fn walk_mut(body: &mut [Stmt], visit: &mut impl FnMut(&mut Stmt)) {
    for stmt in body {
        visit(stmt);
        for nested in stmt.bodies_mut().into_iter().flatten() {
            walk_mut(nested, visit);
        }
    }
}

impl Reg {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Address {
    /// The address itself, if it is the same on every run.
    pub fn fixed(&self) -> Option<i64> {
        let (Word::Const(base), Word::Const(index)) = (self.base, self.index) else { return None };
        let scaled = index.wrapping_mul(self.width as i64);
        Some(base.wrapping_add(scaled).wrapping_add(self.offset.into()))
    }
}

/// Calls `$visit` on each operand of an `&Op` or an `&mut Op`.
macro_rules! operands_of_op {
    ($op:expr, $visit:expr) => {
        match $op {
            Op::Copy(word) => $visit(word),
            Op::Binary(_, first, second) | Op::Load(Address { base: first, index: second, .. }) => {
                $visit(first);
                $visit(second);
            }
            Op::Select(first, second, third) => {
                $visit(first);
                $visit(second);
                $visit(third);
            }
            Op::Frozen(_) => {}
        }
    };
}

/// Calls `$visit` on each operand of an `&Stmt` or an `&mut Stmt`, but not of those nested in it.
macro_rules! operands_of_stmt {
    ($stmt:expr, $visit:expr) => {
        match $stmt {
            Stmt::Set(_, op) => operands_of_op!(op, $visit),
            Stmt::Store(Address { base, index, .. }, value) => {
                $visit(base);
                $visit(index);
                $visit(value);
            }
            Stmt::Checked { left, right, .. } => {
                $visit(left);
                $visit(right);
            }
            Stmt::If(condition, ..) => $visit(condition),
            Stmt::Call { args, .. }
            | Stmt::Host { args, .. }
            | Stmt::Trap { args, .. }
            | Stmt::Return(args) => {
                for word in args {
                    $visit(word);
                }
            }
            Stmt::Block(..) | Stmt::Loop { .. } | Stmt::Break(_) => {}
        }
    };
}

fn registers_only(mut visit: impl FnMut(Reg)) -> impl FnMut(&Word) {
    move |word| {
        if let Word::Reg(reg) = word {
            visit(*reg);
        }
    }
}

impl Op {
    #[inline]
    pub fn each_read(&self, visit: impl FnMut(Reg)) {
        let mut visit = registers_only(visit);
        operands_of_op!(self, visit);
    }
}

impl Stmt {
    #[inline]
    pub fn each_read(&self, visit: impl FnMut(Reg)) {
        let mut visit = registers_only(visit);
        operands_of_stmt!(self, visit);
    }

    #[inline]
    pub fn each_operand_mut(&mut self, mut visit: impl FnMut(&mut Word)) {
        operands_of_stmt!(self, visit);
    }

    #[inline]
    pub fn writes(&self) -> &[Reg] {
        match self {
            Self::Set(to, _) | Self::Checked { to, .. } => std::slice::from_ref(to),
            Self::Call { results, .. } => results,
            Self::Host { result, .. } => result.as_slice(),
            _ => &[],
        }
    }

    #[inline]
    pub fn writes_mut(&mut self) -> &mut [Reg] {
        match self {
            Self::Set(to, _) | Self::Checked { to, .. } => std::slice::from_mut(to),
            Self::Call { results, .. } => results,
            Self::Host { result, .. } => result.as_mut_slice(),
            _ => &mut [],
        }
    }

    /// Replaces each register that the statement reads or writes.
    #[inline]
    pub fn rename(&mut self, mut new_name: impl FnMut(Reg) -> Reg) {
        self.each_operand_mut(|word| {
            if let Word::Reg(reg) = word {
                *reg = new_name(*reg);
            }
        });
        for reg in self.writes_mut() {
            *reg = new_name(*reg);
        }
    }

    pub fn may_write_memory(&self) -> bool {
        matches!(self, Self::Store(..) | Self::Call { .. } | Self::Host { .. })
    }

    /// Whether it is an unconditional jump, so that the next statement is never reached from it.
    pub fn is_jump(&self) -> bool {
        matches!(self, Self::Break(_) | Self::Return(_) | Self::Trap { .. })
    }

    #[inline]
    pub fn bodies_mut(&mut self) -> [Option<&mut Vec<Stmt>>; 2] {
        match self {
            Self::If(_, then, otherwise) => [Some(then), Some(otherwise)],
            Self::Block(_, body) | Self::Loop { body, .. } => [Some(body), None],
            _ => [None, None],
        }
    }
}
