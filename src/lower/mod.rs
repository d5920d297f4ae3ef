//! Turns a typed program into IR: set-up, rules and queries become plain loops over words.
//!
//! A program is lowered once, before its input is read. Work that must call back into the user's
//! code, such as a search with its `when`, is spelt out in IR. Work that needs only values may be a
//! service: a closure over the [`Runtime`].
//!
//! There are three levels, and each uses only those before it:
//!
//! 1. [`ir::Builder`] emits statements on words.
//! 2. The emitters in [`emit`] know how values and the board lie in memory.
//! 3. [`Lowerer`] walks the typed program, and passes a [`Context`] down as it goes.
//!
//! The methods of `Lowerer` are grouped by what they lower. The constructs of the language nest, so
//! any group may call a method of another that is marked plain `pub`. All else in a group, its
//! state included, is private to it. Start reading at `code/entry.rs`.
//!
//! | Group | Lowers |
//! | --- | --- |
//! | [`iteration`] | loops, comprehensions, and every source of items |
//! | [`board`] | the world, layers, pieces and their moves |
//! | [`input`] | the `input` declaration, with its assumptions and generators |
//! | [`observe`] | the code that only watches a run, for a trace, a profile or coverage |
//! | [`queries`] | searches, regions and plans |
//! | [`builtins`] | the built-ins |
//! | [`code`] | expressions, statements, calls and failure |

// A module imports types and functions only from those above it.
mod context;
mod emit;
mod sites;

mod iteration;

mod board;
mod input;
mod observe;
mod queries;

mod builtins;
mod code;

use std::sync::Arc;

pub(crate) use context::UNMET;
pub(crate) use observe::Region;

use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{self, Label, Location, Module, SiteId, Structured};
use crate::program::{CostModel, FunctionId, Probe, Probes, Program};
use crate::runtime::Runtime;
use crate::runtime::schema::Schema;
use context::Context;
use emit::{Builder, ValueEmitter, WorldEmitter};
use sites::{Frames, Sites};

/// What the code is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mode {
    Run,
    /// The set-up with its generators, to make a random input or to validate one. The game is played
    /// only if it has assumptions of its own.
    Generate,
    /// A run that notes which probes fire.
    Cover,
    /// A run that reports each step to an observer.
    Trace,
    /// The code of a plain run, with the regions that a profile times marked out.
    Profile,
    /// The set-up, and then `accept` in the place of `run`.
    Accept,
    /// A run that ends by working out one of the values that draws are steered by.
    Score(usize),
}

impl Mode {
    /// Whether the passes of loops are counted, to measure what draws and their runs cost.
    fn counts_passes(self) -> bool {
        matches!(self, Self::Generate | Self::Cover | Self::Score(_))
    }
}

pub(crate) struct Lowered {
    pub module: Module<Runtime>,
    /// Runs one case or part.
    pub entry: ir::FunctionId,
    pub probes: Vec<Probe>,
    pub schema: Arc<Schema>,
    sites: Sites,
    regions: observe::Regions,
    /// The source of each function of the module after the entry.
    instances: Vec<FunctionId>,
}

impl Lowered {
    pub fn runtime(&self, memory_limit: usize) -> Runtime {
        Runtime::new(Arc::clone(&self.schema), memory_limit)
    }

    /// The name of a `def` that was calling itself when a run halted, and might be a `memo def`.
    pub fn recursing_def(&self, sites: &[SiteId]) -> Option<&str> {
        self.sites.recursing_def(&self.schema.program, sites)
    }

    /// Says where in the source a run halted, and which calls led there.
    pub fn locate(&self, diagnostic: Diagnostic, sites: &[SiteId]) -> Diagnostic {
        self.sites.locate(&self.schema.program, diagnostic, sites)
    }

    /// The region that a block of the module is, if it is one.
    pub fn region(&self, block: Label) -> Option<Region> {
        self.regions.by_label.get(&block).copied()
    }

    /// The source of a function of the module. The entry has none.
    pub fn function_of(&self, function: ir::FunctionId) -> Option<FunctionId> {
        function.0.checked_sub(1).map(|index| self.instances[index as usize])
    }

    pub fn location(&self, site: SiteId) -> Location {
        self.sites.location(site)
    }

    /// The innermost inlined function that a location is in, and its span.
    pub fn source_of(&self, location: Location) -> (Option<FunctionId>, Span) {
        self.sites.source_of(&self.schema.program, location)
    }
}

pub(crate) fn lower(program: &Arc<Program>, mode: Mode) -> Lowered {
    let ir = emit::new_builder(mode.counts_passes());
    let is_tracing = mode == Mode::Trace;
    let probes = if mode == Mode::Cover { program.probes() } else { Probes::default() };
    let schema = Schema::new(program, program.uses.paths || is_tracing);
    let loans = code::Loans::of(program, &|ty| schema.has_handles(ty));
    let mut lowerer = Lowerer {
        program,
        mode,
        probes: &probes,
        costs: CostModel::new(program, is_tracing),
        ir: &ir,
        values: ValueEmitter::new(&ir, schema),
        world: WorldEmitter::new(&ir, program),
        cx: Context::default(),
        frames: Frames::default(),
        locals: code::Locals::new(program),
        instances: code::Instances::default(),
        togethers: code::Togethers::default(),
        loans,
        marks: Vec::new(),
        iteration: iteration::State::default(),
        input: input::State::default(),
        regions: observe::Regions::default(),
    };
    let functions = lowerer.all_functions();
    let (regions, instances) = (lowerer.regions, lowerer.instances.functions());
    let (mut schema, frames) = (lowerer.values.into_schema(), lowerer.frames);
    schema.probes = probes.list.len();
    let (services, locations) = ir.finish();
    Lowered {
        module: Module { functions, services },
        entry: code::ENTRY,
        probes: probes.list,
        schema: Arc::new(schema),
        sites: Sites::new(locations, frames),
        regions,
        instances,
    }
}

/// The walk over a typed program. Closures name it `l`.
struct Lowerer<'p> {
    program: &'p Program,
    mode: Mode,
    /// There are none unless coverage is wanted.
    probes: &'p Probes,
    costs: CostModel<'p>,

    ir: &'p Builder,
    values: ValueEmitter<'p>,
    world: WorldEmitter<'p>,
    /// What encloses the code that is being lowered.
    cx: Context,
    /// The calls so far, for the stack that an error shows.
    frames: Frames,

    // The private state of the groups.
    locals: code::Locals,
    /// The functions that calls have asked for, each specialised to its callers.
    instances: code::Instances,
    togethers: code::Togethers,
    loans: code::Loans,
    /// The first `cx.marks` of these are open.
    marks: Vec<emit::journal::Mark>,
    iteration: iteration::State,
    input: input::State,
    regions: observe::Regions,
}

impl Structured for Lowerer<'_> {
    type Host = Runtime;

    fn ir(&self) -> &Builder {
        self.ir
    }

    fn at_location<T>(&mut self, location: Location, build: impl FnOnce(&mut Self) -> T) -> T {
        let mut ir = self.ir;
        ir.at_location(location, |_| self.in_region(Region::Code(location), build))
    }
}

impl Lowerer<'_> {
    fn schema(&self) -> &Schema {
        self.values.schema()
    }

    fn is_tracing(&self) -> bool {
        self.mode == Mode::Trace
    }

    /// Whether the passes of loops are shown or counted, so that they must run as they are written.
    fn are_passes_watched(&self) -> bool {
        self.is_tracing() || self.mode.counts_passes()
    }

    /// Lowers code in another context.
    fn within<T>(&mut self, cx: Context, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.cx, cx);
        let result = lower(self);
        self.cx = outer;
        result
    }
}
