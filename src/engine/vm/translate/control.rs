//! Translates structured control flow into jumps.

use super::Translator;
use crate::engine::vm::bytecode::{Instruction, Pc};
use crate::ir::{BinaryOp, Label, SiteId, Stmt, Word};

/// An index into [`Translator::targets`]. A forward jump holds one in place of its [`Pc`] until
/// [`Translator::finish`] resolves it.
pub(super) type Target = u32;

/// A comparison to branch on.
type Condition = (BinaryOp, Word, Word);

impl<'a> Translator<'a> {
    pub fn branch(&mut self, test: Condition, then: &'a [Stmt], otherwise: &'a [Stmt]) {
        // An arm that only breaks, or that ends in a trap, is jumped to, and the other falls
        // through.
        for (truth, arm, other) in [(true, then, otherwise), (false, otherwise, then)] {
            let target = match arm {
                [Stmt::Break(label)] => self.break_target(*label),
                [before @ .., Stmt::Trap { .. }] if before.iter().all(is_straight_line) => {
                    let target = self.new_target();
                    self.cold_arms.push((target, self.here(), arm));
                    target
                }
                _ => continue,
            };
            self.jump_if(test, truth, target);
            return self.body(other);
        }
        let (truth, first, second) =
            if then.is_empty() { (false, otherwise, then) } else { (true, then, otherwise) };
        let (skip, end) = (self.new_target(), self.new_target());
        self.jump_if(test, !truth, skip);
        self.body(first);
        if !second.is_empty() && !first.last().is_some_and(Stmt::is_jump) {
            self.emit(Instruction::Jump(end));
        }
        self.bind(skip);
        self.body(second);
        self.bind(end);
    }

    /// Jumps if the comparison gives `truth`.
    fn jump_if(&mut self, (op, a, b): Condition, truth: bool, target: Target) {
        let (a, b) = (self.word(a), self.word(b));
        self.emit(match (op, truth) {
            (BinaryOp::Eq, true) | (BinaryOp::Ne, false) => Instruction::JumpIfEq(a, b, target),
            (BinaryOp::Ne, true) | (BinaryOp::Eq, false) => Instruction::JumpIfNe(a, b, target),
            (BinaryOp::Lt, true) => Instruction::JumpIfLt(a, b, target),
            (BinaryOp::Lt, false) => Instruction::JumpIfLe(b, a, target),
            (BinaryOp::Le, true) => Instruction::JumpIfLe(a, b, target),
            (BinaryOp::Le, false) => Instruction::JumpIfLt(b, a, target),
            (_, true) => Instruction::JumpIfBelow(a, b, target),
            (_, false) => Instruction::JumpUnlessBelow(a, b, target),
        });
    }

    /// Translates a block or a loop, which a `Break` to the label leaves.
    pub fn labelled(&mut self, label: Label, emit_body: impl FnOnce(&mut Self)) {
        let end = self.new_target();
        self.open_labels.push((label, end));
        emit_body(self);
        self.open_labels.pop();
        self.bind(end);
        self.break_targets.push((label, self.here()));
    }

    pub fn translate_loop(&mut self, label: Label, body: &'a [Stmt], poll: Option<SiteId>) {
        let (outer_region, outer_group) = (self.region, self.frozen_group);
        if outer_group.is_none() {
            self.begin_frozen_group();
        }
        let head = self.here();
        self.region = self.tiering.add_loop(outer_region, label, head);
        self.body(body);
        self.emit(match poll {
            Some(site) => Instruction::PollAndJumpBack(head, self.region, site),
            None => Instruction::JumpBack(head, self.region),
        });
        self.tiering.set_span(self.region, head..self.here());
        (self.region, self.frozen_group) = (outer_region, outer_group);
    }

    /// Emits the cold arms, resolves the targets, and threads each jump that lands on another.
    pub fn finish(&mut self, start: Pc) {
        self.tiering.set_span(self.region, start..self.here());
        self.frozen_group = None;
        for (target, branch, arm) in std::mem::take(&mut self.cold_arms) {
            self.bind(target);
            self.cold_branch = Some(branch);
            self.body(arm);
        }
        // Going backward, whatever a jump lands on has been resolved already.
        let code = &mut self.code.instructions;
        for pc in (start as usize..code.len()).rev() {
            let mut instruction = code[pc];
            let always_jumps = matches!(instruction, Instruction::Jump(_));
            let Some(target) = instruction.forward_target_mut() else { continue };
            *target = self.targets[*target as usize];
            match code.get(*target as usize) {
                Some(&Instruction::Jump(onward)) => *target = onward,
                Some(
                    &landing @ (Instruction::JumpBack(..)
                    | Instruction::PollAndJumpBack(..)
                    | Instruction::Return(_)),
                ) if always_jumps => instruction = landing,
                _ => {}
            }
            code[pc] = instruction;
        }
    }

    pub fn break_target(&self, label: Label) -> Target {
        self.open_labels
            .iter()
            .rfind(|open| open.0 == label)
            .expect("a break is inside its label")
            .1
    }

    fn new_target(&mut self) -> Target {
        self.targets.push(0);
        self.targets.len() as Target - 1
    }

    fn bind(&mut self, target: Target) {
        self.targets[target as usize] = self.here();
    }
}

fn is_straight_line(stmt: &Stmt) -> bool {
    matches!(stmt, Stmt::Set(..) | Stmt::Store(..) | Stmt::Host { .. })
}
