//! The `input` declaration, which reads, validates and generates.
//!
//! The same code serves all three: it asks the run's `Source` for one value after another.

mod assumptions;
mod bounds;
mod form_specs;
mod forms;
mod generators;
mod grids;
mod pieces;
mod quotas;
mod roles;

use super::value::Val;
use super::{Lowerer, Mode};
use crate::diagnostic::Span;
use crate::ir::Word;
use crate::program::{Item, LayerId, Named, Program, Setup, Target};
use crate::runtime::Runtime;
use form_specs::Surroundings;

/// What is carried from one step of the input to the next.
#[derive(Default)]
pub(super) struct Progress {
    form_count: usize,
    /// For each layer with a generator, whether that has painted it.
    painted: Vec<(LayerId, Word)>,
}

impl Lowerer<'_> {
    /// Lowers a step of set-up. A source that draws or validates is told of it, and may leave it
    /// out if it reads no input.
    pub(super) fn numbered_step(
        &mut self,
        index: usize,
        step: &Setup,
        lower: impl FnOnce(&mut Self),
    ) {
        if self.mode != Mode::Generate {
            return lower(self);
        }
        let runs = self.act([], move |rt, []| rt.input.begin_step(index));
        if can_be_skipped(step) { self.when(runs, lower) } else { lower(self) }
    }

    pub(super) fn input_step(&mut self, step: &Setup) {
        match step {
            Setup::Read(item) => {
                let onward = self.program.setup.iter().skip_while(|it| !std::ptr::eq(*it, step));
                let line = onward.skip(1).take_while(|it| !matches!(it, Setup::EndLine));
                let next = line.filter_map(item_of).next();
                self.top_level_item(item, Surroundings::default().before(next));
            }
            Setup::EndLine => self.end_line(),
            Setup::Assume { condition, message } => {
                self.assume(step, condition, message.as_deref())
            }
            Setup::Fit => self.hold_pieces_to_blocked(),
            Setup::World | Setup::Joins(_) | Setup::Init(..) => unreachable!("it reads no input"),
        }
    }

    pub(super) fn end_of_input(&mut self) {
        self.host([], |rt, []| rt.input.finish());
    }

    fn top_level_item(&mut self, item: &Item, around: Surroundings) {
        let Item::Value(named) = item else { return self.read_item(item, around) };
        self.act([], |rt, []| rt.input.begin_item());
        self.scoped(|l| l.read_item(item, around));
        self.act([], |rt, []| rt.input.end_item());
        self.at(named.span, |l| l.put_in_order_of_numbers(&named.form));
    }

    /// Leaves a field of a line in scope.
    fn read_item(&mut self, item: &Item, around: Surroundings) {
        match item {
            Item::Literal(text, span) => {
                let spec = self.form_spec(text, *span, &around);
                self.host([], move |rt, []| rt.input.supply().literal(&spec));
            }
            Item::Value(named) => {
                let value = self.at(named.span, |l| l.read_named(named, around));
                match named.target {
                    Target::Global(global) => self.set_global(global, &value),
                    Target::Local(local) => self.fix(local, value),
                    Target::Nothing => {}
                }
            }
        }
    }

    fn read_named(&mut self, named: &Named, around: Surroundings) -> Val {
        let is_kept = !matches!(named.target, Target::Nothing);
        let around =
            Surroundings { role: self.role_of(named), is_kept, is_list_item: false, ..around };
        self.generate(named, &around);
        self.read_form(&named.name, &named.form, around)
    }

    fn end_line(&mut self) {
        self.host([], |rt, []| rt.input.supply().end_line());
    }
}

/// Whether the input can be read to its end without a step, as long as no other needs its result.
pub(crate) fn can_be_skipped(step: &Setup) -> bool {
    matches!(step, Setup::Init(..) | Setup::Assume { .. } | Setup::Fit)
}

/// Where and why an action has just failed, given the number of its cause.
fn failure(rt: &Runtime, cause: i64) -> (Span, String) {
    let cause = &rt.schema.causes[cause as usize - 1];
    (cause.span, if cause.obstructed { rt.obstacle_text() } else { cause.text.to_string() })
}

fn item_of(step: &Setup) -> Option<&Item> {
    if let Setup::Read(item) = step { Some(item) } else { None }
}

fn named_of(item: &Item) -> Option<&Named> {
    if let Item::Value(named) = item { Some(named) } else { None }
}

/// The top-level items that have a name, which a source numbers in this order.
fn named_items(program: &Program) -> impl Iterator<Item = &Named> {
    program.setup.iter().filter_map(item_of).filter_map(named_of)
}
