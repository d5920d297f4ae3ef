//! Judges a typed program as a whole, and fills in the facts that need all of it.

mod calls;
mod compared;
mod cycles;
mod failures;
mod forms;
mod keys;
mod lints;
mod order;
mod refusals;

use self::calls::Deeds;
use crate::diagnostic::{Diagnostic, Span};
use crate::program::{Effects, Node, Program, Resource, Setup, Visit};

/// What the checker knows that is not in the program.
pub(super) struct Parts {
    pub input: Vec<Setup>,
    /// The other steps of set-up, in no order yet.
    pub setup: Vec<Setup>,
    /// The statements that say `when` rather than `ensure`.
    pub guards: foldhash::HashSet<Span>,
    /// How many of the functions the file declares. The others hold defaults.
    pub declared: usize,
}

pub(super) fn analyze(program: &mut Program, parts: Parts) -> Vec<Diagnostic> {
    let inputs = parts.input.len();
    program.setup = parts.input;
    program.setup.extend(parts.setup);
    let deeds = match calls::summarize(program) {
        Ok(deeds) => deeds,
        Err(mistake) => return vec![mistake],
    };
    compared::note_compared_searches(program);
    let run = program.effects_of(&program.run);
    let mut judge = Judge { program, deeds: &deeds, guards: &parts.guards, run, found: Vec::new() };
    judge.refuse_misplaced();
    judge.refuse_doomed();
    judge.refuse_idle_keys();
    let order = judge.order(inputs);
    if judge.found.is_empty() {
        judge.lint(parts.declared);
    }
    let found = judge.found;
    let mut steps: Vec<_> = std::mem::take(&mut program.setup).into_iter().map(Some).collect();
    program.setup = order.into_iter().filter_map(|place| steps[place].take()).collect();
    program.setup.extend((!program.kinds.is_empty()).then_some(Setup::Fit));
    found
}

/// All that a step of set-up may read while an input is drawn, its generators included.
pub(crate) fn reads_of_step(program: &Program, step: &Setup) -> Vec<Resource> {
    let mut reads = Vec::new();
    let visit: Visit = &mut |root| reads.extend(reads_of(program, root));
    forms::step_code(program, step, visit);
    forms::generators(step, &mut |_, generator| forms::generator_code(generator, visit));
    match step {
        Setup::World => forms::layer_code(program, visit),
        Setup::Fit => program.kinds.iter().for_each(|kind| forms::kind_code(kind, visit)),
        _ => {}
    }
    if let Some(item) = forms::item_read(step) {
        item.form.walk(&mut |form| {
            form.placements().iter().for_each(|it| forms::size_code(&program[it.kind], visit))
        });
    }
    reads
}

fn reads_of(program: &Program, root: Node) -> Vec<Resource> {
    match root {
        Node::Expr(expr) => program.effects_of_expr(expr).reads,
        Node::Stmt(stmt) => program.effects_of(std::slice::from_ref(stmt)).reads,
    }
}

struct Judge<'p> {
    program: &'p Program,
    /// What a call of each function may come to do.
    deeds: &'p [Deeds],
    guards: &'p foldhash::HashSet<Span>,
    /// The effects of `run`.
    run: Effects,
    found: Vec<Diagnostic>,
}

/// Visits the outermost nodes of the code that is in neither a function nor a generator.
fn top_level<'p>(program: &'p Program, visit: Visit<'_, 'p>) {
    program.run.iter().for_each(|stmt| visit(Node::Stmt(stmt)));
    program.setup.iter().for_each(|step| forms::step_code(program, step, visit));
    forms::layer_code(program, visit);
    program.kinds.iter().for_each(|kind| forms::kind_code(kind, visit));
}

/// Visits the outermost nodes of the code that is in no function.
fn outside_functions<'p>(program: &'p Program, visit: Visit<'_, 'p>) {
    top_level(program, visit);
    for step in &program.setup {
        forms::generators(step, &mut |_, generator| forms::generator_code(generator, visit));
    }
}

/// Visits every node of the program.
fn everything<'p>(program: &'p Program, visit: Visit<'_, 'p>) {
    outside_functions(program, &mut |node| node.walk(visit));
    program
        .functions
        .iter()
        .for_each(|function| function.body.children(&mut |node| node.walk(visit)));
}
