//! The last phase: checks a typed program as a whole, and fills in the facts that need all of it.
//!
//! [`analyze`] gives the order. `call_graph` works out what each function may do, and `compared`
//! which results of searches are compared. Then `refusals`, `failures`, `keys`, `repeats` and
//! `endless` look for errors, `order` sorts the steps of set-up, and `lints` warns. `traversal`
//! finds the code for all of them.

mod call_graph;
mod compared;
mod endless;
mod failures;
mod keys;
mod lints;
mod order;
mod refusals;
mod repeats;
mod traversal;

use self::call_graph::ActionSites;
use crate::diagnostic::{Diagnostic, Span};
use crate::program::{Effects, Program, Resource, Setup, Visit};

/// What the checker knows that is not in the program.
pub(super) struct Parts {
    /// The steps of set-up that read the input, in order.
    pub input: Vec<Setup>,
    /// The other steps of set-up, in no order yet.
    pub setup: Vec<Setup>,
    /// The statements that say `when` rather than `ensure`.
    pub guards: foldhash::HashSet<Span>,
    /// How many of the functions the file declares. The checker made the others, to hold large
    /// defaults.
    pub declared: usize,
}

/// Completes the program, and gives the errors and warnings that it finds.
pub(super) fn analyze(program: &mut Program, parts: Parts) -> Vec<Diagnostic> {
    let inputs = parts.input.len();
    program.setup = parts.input;
    program.setup.extend(parts.setup);
    let actions = match call_graph::summarize(program) {
        Ok(actions) => actions,
        Err(mistake) => return vec![mistake],
    };
    compared::note_compared_searches(program);
    let run = program.effects_of(&program.run);
    let mut analyzer =
        Analyzer { program, actions: &actions, guards: &parts.guards, run, found: Vec::new() };
    analyzer.refuse_misplaced();
    analyzer.check_failures();
    analyzer.refuse_constant_keys();
    analyzer.refuse_idle_likeness();
    analyzer.refuse_endless_lists();
    let order = analyzer.order(inputs);
    if analyzer.found.is_empty() {
        analyzer.lint(parts.declared);
    }
    let found = analyzer.found;
    let mut steps: Vec<_> = std::mem::take(&mut program.setup).into_iter().map(Some).collect();
    program.setup = order.into_iter().filter_map(|position| steps[position].take()).collect();
    program.setup.extend((!program.kinds.is_empty()).then_some(Setup::Fit));
    found
}

/// All that a step of set-up may read while an input is drawn, its generators included.
pub(crate) fn reads_of_step(program: &Program, step: &Setup) -> Vec<Resource> {
    let mut reads = Vec::new();
    let visit: Visit = &mut |root| reads.extend(traversal::reads_of(program, root));
    traversal::step_code(program, step, visit);
    traversal::generators(step, &mut |_, generator| traversal::generator_code(generator, visit));
    match step {
        Setup::World => traversal::layer_code(program, visit),
        Setup::Fit => program.kinds.iter().for_each(|kind| traversal::kind_code(kind, visit)),
        _ => {}
    }
    if let Some(item) = traversal::item_read(step) {
        item.form.walk(&mut |form| {
            form.placements().iter().for_each(|it| traversal::size_code(&program[it.kind], visit))
        });
    }
    reads
}

struct Analyzer<'p> {
    program: &'p Program,
    /// For each function, the restricted actions that a call of it may lead to.
    actions: &'p [ActionSites],
    guards: &'p foldhash::HashSet<Span>,
    /// The effects of `run`.
    run: Effects,
    found: Vec<Diagnostic>,
}
