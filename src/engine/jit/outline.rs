//! Cuts a hot loop out of its function, as a function of its own that the JIT can compile.

use crate::engine::vm::frozen_word;
use crate::ir::{self, Function, Label, Op, Reg, Stmt, Usage, Word, walk, walk_mut};

pub(super) struct Outlined {
    /// Its first result says how the loop ended. If that is an index into `labels`, the loop broke
    /// to that label, and the outputs follow. If it is `labels.len()`, the function around the loop
    /// returned, and the results of that follow.
    pub function: Function,
    /// The registers of the original function that are passed as arguments.
    pub inputs: Vec<Reg>,
    /// Those that the loop writes and that may be read after it.
    pub outputs: Vec<Reg>,
    /// The loop's own label, and each outside it that it breaks to.
    pub labels: Vec<Label>,
}

/// If `memory` is given, inputs that depend only on its frozen words become constants.
pub(super) fn outline(whole: &Function, label: Label, memory: Option<&mut [u8]>) -> Outlined {
    let mut body = Vec::new();
    walk(&whole.body, &mut |stmt| {
        if matches!(stmt, Stmt::Loop { label: own, .. } if *own == label) {
            body.push(stmt.clone());
        }
    });
    let (everywhere, inside) = (Usage::of(whole), Usage::within(&body, whole.registers));
    let mut inputs = ir::inputs_of(&body, whole.registers);
    let is_output = |&reg: &Reg| {
        let read_later = everywhere.reads(reg) > inside.reads(reg) || inputs.contains(&reg);
        inside.writes(reg) > 0 && read_later
    };
    let outputs: Vec<_> = (0..whole.registers).map(Reg).filter(is_output).collect();
    // An output keeps its old value on a path that does not write it.
    inputs.extend(&outputs);
    inputs.sort_unstable_by_key(|reg| reg.0);
    inputs.dedup();

    let known = constants(whole, &everywhere, memory);
    let constant = |reg: Reg| Some(Stmt::Set(reg, Op::Copy(Word::Const(known[reg.index()]?))));
    body.splice(..0, inputs.iter().filter_map(|&reg| constant(reg)));
    inputs.retain(|reg| known[reg.index()].is_none());

    let results = 1 + whole.results.max(outputs.len() as u32);
    let labels = return_from_exits(&mut body, label, &outputs, results);
    let params = inputs.len() as u32;
    let mut names: Vec<_> = (0..whole.registers).map(|reg| Reg(params + reg)).collect();
    for (param, input) in inputs.iter().enumerate() {
        names[input.index()] = Reg(param as u32);
    }
    walk_mut(&mut body, &mut |stmt| stmt.rename(|reg| names[reg.index()]));
    let function =
        Function { params, results, registers: params + whole.registers, body, ..*whole };
    Outlined { function, inputs, outputs, labels }
}

/// Replaces each frozen word with its value.
pub(super) fn fold_frozen(function: &mut Function, memory: &mut [u8]) {
    walk_mut(&mut function.body, &mut |stmt| {
        if let Stmt::Set(_, op) = stmt
            && let Op::Frozen(address) = *op
            && let Some(value) = frozen_word(memory, address)
        {
            *op = Op::Copy(Word::Const(value));
        }
    });
}

/// Makes every way out of the loop a `Return`, and gives the labels that were broken to.
fn return_from_exits(
    body: &mut Vec<Stmt>,
    own: Label,
    outputs: &[Reg],
    results: u32,
) -> Vec<Label> {
    let (mut inner, mut labels) = (Vec::new(), vec![own]);
    walk(body, &mut |stmt| match stmt {
        Stmt::Block(label, _) | Stmt::Loop { label, .. } => inner.push(*label),
        Stmt::Break(label) if !inner.contains(label) && !labels.contains(label) => {
            labels.push(*label);
        }
        _ => {}
    });
    let result = |exit: usize, mut words: Vec<Word>| {
        words.insert(0, Word::Const(exit as i64));
        words.resize(results as usize, Word::Const(0));
        Stmt::Return(words)
    };
    walk_mut(body, &mut |stmt| {
        if let Stmt::Return(words) = stmt {
            *stmt = result(labels.len(), std::mem::take(words));
        }
    });
    for (exit, &label) in labels.iter().enumerate() {
        if label != own {
            *body = vec![Stmt::Block(label, std::mem::take(body))];
        }
        body.push(result(exit, outputs.iter().copied().map(Word::Reg).collect()));
    }
    labels
}

/// The value of each register that can only ever have one.
fn constants(whole: &Function, usage: &Usage, mut memory: Option<&mut [u8]>) -> Vec<Option<i64>> {
    let mut known = vec![None; whole.registers as usize];
    walk(&whole.body, &mut |stmt| {
        let &[to] = stmt.writes() else { return };
        let word = |word| match word {
            Word::Const(value) => Some(value),
            Word::Reg(reg) => known[reg.index()],
        };
        let mut evaluate = || match *stmt {
            Stmt::Set(_, Op::Copy(a)) => word(a),
            Stmt::Set(_, Op::Binary(op, a, b)) => Some(op.apply(word(a)?, word(b)?)),
            Stmt::Set(_, Op::Select(test, a, b)) => word(if word(test)? != 0 { a } else { b }),
            Stmt::Set(_, Op::Frozen(address)) => frozen_word(memory.as_mut()?, address),
            Stmt::Checked { op, left, right, .. } => op.apply(word(left)?, word(right)?),
            _ => None,
        };
        if usage.writes(to) == 1 {
            known[to.index()] = evaluate();
        }
    });
    known
}
