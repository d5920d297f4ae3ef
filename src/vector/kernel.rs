//! The body of a loop, and what its registers are to the code around it.

use std::ops::Range;

use crate::ir::{self, Reg, Stmt, Usage};

/// A longer body is not kept.
const MOST_STATEMENTS: usize = 2000;

pub(crate) struct Kernel {
    /// Tells it from the other kernels of its module, which are numbered from 0.
    pub(super) number: usize,
    /// Whether any order of the passes has the same effect, unless one of them traps.
    pub(super) is_unordered: bool,
    /// Its registers are numbered anew, densely.
    pub(super) body: Vec<Stmt>,
    pub(super) roles: Vec<Role>,
    /// How many of them have a place among a path's variables.
    pub(super) variables: usize,
    /// The registers of the code around it that it reads, and whether it writes each.
    pub inputs: Vec<(Reg, bool)>,
}

#[derive(Clone, Copy)]
pub(super) enum Role {
    Slot,
    /// The input with this index, which the body only reads.
    Input(usize),
    /// An input that the body writes too, so that one pass hands it to the next. It is kept as a
    /// variable.
    Carried {
        input: usize,
        variable: usize,
    },
    /// It is written once, before all its reads.
    Temporary,
    /// Any other of the body's own, with its index among a path's variables.
    Variable(usize),
    /// One of the code around it that cannot be read or written here.
    Foreign,
}

impl Kernel {
    /// The code around the loop has the registers before `of_loop`. The loop sets those in it for
    /// each pass, `slot` among them.
    pub fn new(
        number: usize,
        body: &[Stmt],
        slot: Reg,
        of_loop: Range<Reg>,
        is_unordered: bool,
    ) -> Option<Self> {
        let (mut statements, mut calls) = (0, false);
        ir::walk(body, &mut |stmt| {
            statements += 1;
            calls |= matches!(stmt, Stmt::Call { .. });
        });
        if calls || statements > MOST_STATEMENTS {
            return None;
        }
        let (mut body, mut names) = (body.to_vec(), foldhash::HashMap::default());
        let mut originals = Vec::new();
        ir::walk_mut(&mut body, &mut |stmt| {
            stmt.rename(|reg| {
                *names.entry(reg).or_insert_with(|| {
                    originals.push(reg);
                    Reg(originals.len() as u32 - 1)
                })
            });
        });
        let count = originals.len() as u32;
        let (usage, live) = (Usage::within(&body, count), ir::inputs_of(&body, count));
        let (mut inputs, mut variables) = (Vec::new(), 0..);
        let mut role_of = |(reg, original): (Reg, Reg)| {
            let mut variable = || variables.next().unwrap_or_default();
            match (live.contains(&reg), usage.writes(reg) > 0) {
                _ if original == slot => Role::Slot,
                _ if (of_loop.start.0..of_loop.end.0).contains(&original.0) => Role::Foreign,
                (true, is_written) => {
                    inputs.push((original, is_written));
                    let input = inputs.len() - 1;
                    match is_written {
                        true => Role::Carried { input, variable: variable() },
                        false => Role::Input(input),
                    }
                }
                _ if original.0 < of_loop.start.0 => Role::Foreign,
                _ if usage.is_temporary(reg) => Role::Temporary,
                _ => Role::Variable(variable()),
            }
        };
        let roles = (0..).map(Reg).zip(originals).map(&mut role_of).collect();
        Some(Self { number, is_unordered, body, roles, variables: variables.start, inputs })
    }
}
