//! The `input` declaration, which reads, validates and generates.
//!
//! The same code serves all three: it asks the run's `Source` for one value after another.
//!
//! The set-up calls `numbered_step`, `input_step`, `measure_world` and `end_of_input`. `pick` and
//! `shuffled` are the built-ins of generators, and `note_failed_action` serves `after`.
//! `read_answer` reads the same forms from an answer. `assume_in_play` and `play_for_assumptions`
//! test the guarantees that stand in rules.

mod assumptions;
mod distinct;
mod form_specs;
mod forms;
mod generators;
mod grids;
mod pieces;
mod placings;

use super::{Lowerer, Mode};
use crate::diagnostic::Span;
use crate::input::Role;
use crate::ir::{Structured, Word};
use crate::lower::emit::Val;
use crate::program::{Item, LayerId, Named, Setup, Target};
use crate::runtime::Runtime;
use form_specs::Surroundings;

/// What is carried from one step of the input to the next.
#[derive(Default)]
pub(super) struct State {
    form_count: usize,
    /// For each layer with a generator, whether that has painted it.
    painted: Vec<(LayerId, Word)>,
}

impl Lowerer<'_> {
    /// Lowers a step of the set-up. A source that draws or validates is told of each, and may skip
    /// one that reads no input.
    pub fn numbered_step(&mut self, index: usize, step: &Setup, lower: impl FnOnce(&mut Self)) {
        if self.mode != Mode::Generate {
            return lower(self);
        }
        let runs =
            self.ir.call_infallible("begin_step", [], move |rt, []| rt.input.begin_step(index));
        if step.can_be_skipped() { self.when(runs, lower) } else { lower(self) }
    }

    pub fn input_step(&mut self, step: &Setup) {
        match step {
            Setup::Read(item) => {
                let onward = self.program.setup.iter().skip_while(|it| !std::ptr::eq(*it, step));
                let line = onward.skip(1).take_while(|it| !matches!(it, Setup::EndLine));
                let next = line.filter_map(Setup::item).next();
                self.top_level_item(item, Surroundings::default().before(next));
            }
            Setup::EndLine => self.end_line(),
            Setup::Assume(assumption) => self.assume_in_set_up(step, assumption),
            Setup::Fit => self.check_input_pieces(),
            Setup::World | Setup::Joins(_) | Setup::Fields(_) | Setup::Init(..) => {
                unreachable!("it reads no input")
            }
        }
    }

    pub fn end_of_input(&mut self) {
        self.ir.call_runtime("finish_input", [], |rt, []| rt.input.finish());
    }

    /// An `answer` statement, whose locals stay in scope.
    pub fn read_answer(&mut self, lines: &[Vec<Item>]) {
        self.read_fields(lines, &Surroundings::default());
        self.end_line();
    }

    fn top_level_item(&mut self, item: &Item, around: Surroundings) {
        let Item::Value(named) = item else { return self.read_item(item, around) };
        self.ir.call_infallible("begin_item", [], |rt, []| rt.input.begin_item());
        self.scoped(|l| l.read_item(item, around));
        self.ir.call_infallible("end_item", [], |rt, []| rt.input.end_item());
        self.at(named.span, |l| l.put_in_order_of_numbers(&named.form));
    }

    /// Reads an item of a line. If it is a field of a record, its local stays in scope.
    fn read_item(&mut self, item: &Item, around: Surroundings) {
        match item {
            Item::Literal(text, span) => {
                let spec = self.form_spec(text, *span, &around);
                self.ir.call_runtime("read_literal", [], move |rt, []| {
                    rt.input.supply().literal(&spec)
                });
            }
            Item::BlankLine(span) => self.blank_line(*span),
            Item::Value(named) => {
                let value = self.at(named.span, |l| l.read_named(named, around));
                match named.target {
                    Target::Global(global) => self.set_global(global, &value),
                    Target::Local(local) => self.bind_fixed(local, value),
                    Target::Nothing => {}
                }
            }
        }
    }

    fn read_named(&mut self, named: &Named, around: Surroundings) -> Val {
        let is_kept = !matches!(named.target, Target::Nothing);
        // Only drawing and shrinking look at the role.
        let role =
            if self.mode == Mode::Generate { self.program.role_of(named) } else { Role::Value };
        let around = Surroundings { role, is_kept, is_list_item: false, ..around };
        self.generate(named, &around);
        self.read_form(&named.name, &named.form, around)
    }

    fn blank_line(&mut self, declared: Span) {
        self.ir
            .call_runtime("blank_line", [], move |rt, []| rt.input.supply().blank_line(declared));
    }

    fn end_line(&mut self) {
        self.ir.call_runtime("end_line", [], |rt, []| rt.input.supply().end_line());
    }
}

/// Where and why an action has just failed, given the number of its cause.
fn failure(rt: &Runtime, cause: i64) -> (Span, String) {
    let cause = rt.schema.cause(cause);
    (cause.span, if cause.obstructed { rt.obstacle_text() } else { cause.text.to_string() })
}
