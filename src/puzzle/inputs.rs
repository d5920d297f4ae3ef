//! Makes and judges a puzzle's inputs, by running its set-up, and its play only if that has
//! assumptions of its own.

use std::mem;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::runner::within;
use super::{Puzzle, Runner, Runs, Settings};
use crate::check::reads_of_step;
use crate::diagnostic::Diagnostic;
use crate::input::{Cases, Domain, Sampler, SetUp, Source, WORLD_SIDES};
use crate::lower::Mode;
use crate::platform;
use crate::program::{Assumption, Extent, FormKind, Framing, Item, Repetition, Resource, Setup};

/// The code of the error of a `find` that has no cell, or several.
pub(crate) const NOT_ONE: &str = "not-one";

pub(crate) type Inputs<'a> = Sampler<Runner<'a>>;

impl Puzzle {
    /// What this gives needs a large stack.
    pub(crate) fn inputs(&self, settings: Settings) -> Inputs<'_> {
        let program = &self.program;
        let lowered = self.set_up.get_or_init(|| self.lower(Mode::Generate));
        let has_assumptions =
            program.setup.iter().any(|it| matches!(it, Setup::Assume(it) if !it.is_convention));
        Sampler {
            set_up: Runner::new(self, lowered, settings, Runs::Many),
            cases: Cases::of(program, settings.multi),
            parts: match program.repetition {
                Repetition::Parts(parts) => settings.parts(parts),
                _ => 1..=1,
            },
            may_edit_generated: has_assumptions,
            domain: if settings.unusual { Domain::Valid } else { Domain::Usual },
        }
    }

    pub(crate) fn has_conventions(&self) -> bool {
        self.program.setup.iter().any(Setup::is_convention)
            || self.program.assumes_in_play(|it| it.is_convention)
    }

    /// The numbers that stand once in a case, which a draw can be told to hold to certain values.
    pub(crate) fn parameters(&self) -> impl Iterator<Item = &str> {
        let extent = self.program.world.as_ref().map(|world| &world.extent);
        let is_scaled = self.program.grids().next().is_some_and(|(_, grid)| grid.scale.is_some());
        let has_sides = matches!(extent, Some(Extent::AsRead)) && !is_scaled;
        let items = self.program.setup.iter().filter_map(|step| match step {
            Setup::Read(Item::Value(item)) if matches!(item.form.kind, FormKind::Int(_)) => {
                Some(item.name.as_str())
            }
            _ => None,
        });
        items.chain(WORLD_SIDES.into_iter().filter(move |_| has_sides))
    }
}

impl Inputs<'_> {
    /// Raising this ends a draw, a validation or a shrinking.
    pub fn stop(&self) -> Arc<AtomicBool> {
        Arc::clone(&self.set_up.stop)
    }
}

impl SetUp for Runner<'_> {
    fn run(&mut self, source: &mut Source, case: (i64, i64), part: u32) -> Result<(), Diagnostic> {
        let (round, rounds) = match *self.repetition {
            Repetition::Parts(parts) => (part.into(), parts.into()),
            _ => case,
        };
        mem::swap(source, &mut self.runtime.input);
        let outcome = self.enter(round, rounds);
        mem::swap(source, &mut self.runtime.input);
        self.runtime.output.clear();
        if !source.is_played {
            return outcome;
        }
        let (what, rounds) = match self.repetition {
            Repetition::Parts(_) => ("part", Some(rounds)),
            Repetition::Cases { framing: Framing::Sentinel(_) | Framing::EndOfInput, .. } => {
                ("case", None)
            }
            _ => ("case", Some(rounds)),
        };
        outcome.map_err(|error| within(error, what, round, rounds))
    }

    fn is_stopped(&self) -> bool {
        platform::is_raised(&self.stop)
    }

    fn is_demand(&self, step: usize, error: &Diagnostic) -> bool {
        let program = &self.runtime.schema.program;
        let Some(step) = program.setup.get(step) else { return false };
        match step {
            // A `find` in the input as it was read says that the input has exactly one such cell.
            Setup::Init(_, value)
            | Setup::Assume(Assumption { condition: value, is_convention: false, .. }) => {
                error.code() == NOT_ONE && !program.effects_of_expr(value).undoes_writes
            }
            // A draw at the limits settles for a world that fits in the memory that it is given.
            Setup::World => error.code() == "memory-limit",
            _ => false,
        }
    }

    fn with_dependents(&self, first: usize) -> Option<Vec<usize>> {
        let program = &self.runtime.schema.program;
        // The play comes after the last step, and may need any of them.
        let (mut steps, mut missing) = (vec![program.setup.len()], Vec::new());
        for (index, step) in program.setup.iter().enumerate().skip(first) {
            if index == first || reads_of_step(program, step).iter().any(|it| missing.contains(it))
            {
                steps.push(step.can_be_skipped().then_some(index)?);
                if let Setup::Init(global, _) = step {
                    missing.push(Resource::Global(*global));
                }
            }
        }
        Some(steps)
    }
}
