//! Branches, loops and breaks.

use cranelift_codegen::ir::{Block, InstBuilder};

use super::Generator;
use crate::engine::jit::context::HaltReason;
use crate::ir::{Label, SiteId, Stmt, Word};

impl Generator<'_> {
    pub fn branch(&mut self, tested: Word, then: &[Stmt], otherwise: &[Stmt]) {
        let condition = self.condition(tested);
        let arms = [then, otherwise];
        let direct = arms.map(|arm| self.direct_target(arm));
        let mut join = None;
        let blocks = [0, 1].map(|side| match direct[side] {
            Some(block) => block,
            None if arms[side].is_empty() => {
                *join.get_or_insert_with(|| self.builder.create_block())
            }
            None => self.builder.create_block(),
        });
        self.builder.ins().brif(condition, blocks[0], &[], blocks[1], &[]);
        self.reachable = false;
        for side in [0, 1] {
            if direct[side].is_none() && !arms[side].is_empty() {
                if self.reachable {
                    let join = *join.get_or_insert_with(|| self.builder.create_block());
                    self.jump(join);
                }
                if matches!(arms[side].last(), Some(Stmt::Trap { .. })) {
                    self.builder.set_cold_block(blocks[side]);
                }
                self.start_block(blocks[side]);
                self.body(arms[side]);
            }
        }
        self.join(join);
    }

    /// The block that an arm goes to, if the arm is only a break or a trap.
    pub fn direct_target(&mut self, arm: &[Stmt]) -> Option<Block> {
        match *arm {
            [Stmt::Break(label)] => Some(self.break_target(label)),
            [Stmt::Trap { service, ref args, site }] => {
                let words = args.iter().map(|&word| self.operand(word)).collect();
                Some(
                    self.halt_block(
                        HaltReason::Trap { service, args: args.len() as u32, site },
                        words,
                    ),
                )
            }
            _ => None,
        }
    }

    pub fn generate_loop(&mut self, body: &[Stmt], poll: Option<SiteId>) {
        let head = self.builder.create_block();
        self.builder.ins().jump(head, &[]);
        self.builder.switch_to_block(head);
        self.body(body);
        match poll {
            Some(site) if self.reachable => {
                let (stop, stopped) =
                    (self.stop_flag(), self.halt_block(HaltReason::Stopped(site), vec![]));
                self.builder.ins().brif(stop, stopped, &[], head, &[]);
                self.reachable = false;
            }
            _ => self.jump(head),
        }
        self.builder.seal_block(head);
    }

    pub fn break_target(&mut self, label: Label) -> Block {
        let open = self.labels.iter_mut().rfind(|open| open.0 == label);
        let after = &mut open.expect("a break is inside its label").1;
        *after.get_or_insert_with(|| self.builder.create_block())
    }

    pub fn close_label(&mut self) {
        let after = self.labels.pop().and_then(|open| open.1);
        self.join(after);
    }

    /// Falls through into a block that other paths jump to, if there is one.
    fn join(&mut self, block: Option<Block>) {
        if let Some(block) = block {
            self.jump(block);
            self.start_block(block);
        }
    }

    pub fn jump(&mut self, target: Block) {
        if std::mem::take(&mut self.reachable) {
            self.builder.ins().jump(target, &[]);
        }
    }

    /// Switches to a block, all of whose predecessors must be known.
    pub fn start_block(&mut self, block: Block) {
        self.builder.switch_to_block(block);
        self.builder.seal_block(block);
        self.reachable = true;
    }
}
