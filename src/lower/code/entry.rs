//! The functions of a module. The first is the entry, which does the set-up and then `run`.

use crate::ir::{self, Structured, field};
use crate::lower::emit::{Loops, Val};
use crate::lower::{Lowerer, Mode, Region};
use crate::program::{GlobalId, Setup};

pub(in crate::lower) const ENTRY: ir::FunctionId = ir::FunctionId(0);

impl Lowerer<'_> {
    /// The entry, and every function that it leads to.
    pub fn all_functions(&mut self) -> Vec<ir::Function> {
        let mut functions = vec![self.entry()];
        self.iteration.is_in_callee = true;
        self.iteration.is_past_entry = true;
        // Lowering one instance may ask for more.
        while let Some(function) = self.lower_instance(ir::FunctionId(functions.len() as u32)) {
            functions.push(function);
        }
        functions
    }

    fn entry(&mut self) -> ir::Function {
        self.function(0, |l| {
            l.world.is_before_world = l.program.world.is_some();
            l.list_tile_values();
            for (index, step) in l.program.setup.iter().enumerate() {
                l.cx.reads_input = matches!(step, Setup::Read(_));
                l.covering(step, |l| {
                    l.numbered_step(index, step, |l| l.with_temporaries(|l| l.set_up(step)))
                });
                l.outdate_all_memos();
            }
            l.cx.reads_input = false;
            l.loans.is_setting_up = false;
            l.end_of_input();
            l.cx.outermost = true;
            match l.mode {
                Mode::Generate => l.play_for_assumptions(),
                Mode::Accept => l.statements(l.program.accept.as_deref().unwrap_or_default()),
                _ => l.in_region(Region::Run, |l| l.observe_run(&l.program.run)),
            }
            l.note_score();
            Vec::new()
        })
    }

    /// Comes wherever a run ends without an error.
    pub(super) fn note_score(&mut self) {
        if let Mode::Score(index) = self.mode {
            let score = &self.program.tests.scores[index];
            let score = self.at(score.span, |l| l.word(score));
            self.ir.call_infallible("note_score", [score], |rt, [score]| {
                rt.score += i128::from(score)
            });
        }
    }

    fn set_up(&mut self, step: &Setup) {
        match step {
            Setup::World => {
                if let Some(world) = &self.program.world {
                    self.at(world.span, |l| l.make_world(world));
                }
            }
            Setup::Joins(block) | Setup::Fields(block) => self.statements(block),
            Setup::Init(global, value) => {
                let value = self.value(value);
                self.set_global(*global, &value);
            }
            Setup::Read(_) | Setup::EndLine => {
                self.in_region(Region::Input, |l| l.input_step(step))
            }
            Setup::Assume(_) | Setup::Fit => self.input_step(step),
        }
    }

    /// Gives a global its first value.
    pub fn set_global(&mut self, global: GlobalId, value: &Val) {
        let place = self.schema().globals[global.index()];
        self.values.store_value(field(place.at, 0), place.layout, value);
    }
}
