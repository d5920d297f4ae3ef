//! Turns a typed program into IR: set-up, rules and queries become plain loops over words.
//!
//! A program is lowered once, before its input is read. Whatever has a user's expression in it is
//! spelt out in IR, and whatever has none may be a closure over the [`Runtime`].

mod aggregates;
mod assign;
mod builtins;
mod calls;
mod cells;
mod clauses;
mod conditions;
mod control;
mod emit;
mod expressions;
mod failure;
mod input;
mod invariants;
mod layers;
mod lists;
mod moves;
mod observe;
mod optionals;
mod pass;
mod pieces;
mod queries;
mod repeat;
mod setup;
mod shortcuts;
mod sites;
mod sources;
mod statements;
mod steps;
mod survey;
mod sweeps;
mod together;
mod value;
mod views;

use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{self, Label, Module, Service, SiteId};
use crate::program::Program;
use crate::runtime::Runtime;
use crate::runtime::schema::Schema;
pub(crate) use input::can_be_skipped;
pub(crate) use observe::Probe;

/// What the code is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mode {
    Run,
    /// The set-up alone, with its generators.
    Generate,
    /// A run that notes which rules, alternatives and branches fire.
    Cover,
    Trace,
}

pub(crate) struct Lowered {
    pub module: Module<Runtime>,
    /// Runs one case or part.
    pub entry: ir::FunctionId,
    pub probes: Vec<Probe>,
    schema: Arc<Schema>,
    sites: sites::Sites,
}

impl Lowered {
    pub fn runtime(&self, memory_limit: usize) -> Runtime {
        Runtime::new(Arc::clone(&self.schema), memory_limit)
    }

    /// Says where in the source a run halted, and which calls led there.
    pub fn locate(&self, diagnostic: Diagnostic, sites: &[SiteId]) -> Diagnostic {
        self.sites.locate(&self.schema.program, diagnostic, sites)
    }
}

pub(crate) fn lower(program: &Arc<Program>, mode: Mode) -> Lowered {
    let mut lowerer = Lowerer {
        program,
        mode,
        schema: Schema::new(program, program.uses.paths || mode == Mode::Trace),
        services: Vec::new(),
        sites: sites::Sites::default(),
        code: emit::Code::default(),
        scope: value::Scope::new(program),
        calls: calls::Calls::new(program),
        input: input::Progress::default(),
        togethers: Vec::new(),
        stretches: Vec::new(),
        views: Vec::new(),
        probes: observe::probes(program, mode),
        piece_cursors: 0,
        cx: Context::default(),
    };
    let entry = lowerer.entry();
    let functions = lowerer.functions(entry);
    let Lowerer { mut schema, services, sites, probes, .. } = lowerer;
    schema.probes = probes.len();
    let module = Module { functions, services };
    Lowered { module, entry: ir::FunctionId(0), probes, schema: Arc::new(schema), sites }
}

struct Lowerer<'p> {
    program: &'p Program,
    mode: Mode,
    schema: Schema,
    services: Vec<Service<Runtime>>,
    sites: sites::Sites,
    code: emit::Code,
    scope: value::Scope,
    calls: calls::Calls,
    input: input::Progress,
    togethers: Vec<together::Together>,
    /// Those around this point, the outermost first.
    stretches: Vec<invariants::Stretch>,
    views: Vec<views::View>,
    probes: Vec<Probe>,
    /// How many of the loops around this point go through pieces.
    piece_cursors: u32,
    cx: Context,
}

/// What the code being lowered lies within.
#[derive(Clone, Copy, Default)]
struct Context {
    span: Span,
    /// The innermost call that has been inlined.
    frame: Option<sites::FrameId>,
    on_fail: failure::OnFail,
    /// Whether a write may have to be undone, and so is logged.
    journaled: bool,
    /// How many marks of the journal this function has open.
    marks: u32,
    exits: Option<LoopExits>,
    /// An index into `togethers`.
    together: Option<usize>,
    /// Whether the locals in scope are all that the run has, so that it can be seen what they hold.
    outermost: bool,
    watch: observe::Watch,
}

/// Where `break` and `continue` go.
#[derive(Clone, Copy)]
struct LoopExits {
    done: Label,
    next: Label,
    marks: u32,
}

impl Lowerer<'_> {
    fn within<T>(&mut self, cx: Context, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.cx, cx);
        let result = lower(self);
        self.cx = outer;
        result
    }

    /// Lowers code whose errors point at `span`.
    fn at<T>(&mut self, span: Span, lower: impl FnOnce(&mut Self) -> T) -> T {
        self.within(Context { span, ..self.cx }, lower)
    }
}
