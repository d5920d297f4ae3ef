//! Maps the place at which a run halted back to the source, and to the calls that led there.

use crate::diagnostic::{Diagnostic, Frame, Origin, Span};
use crate::ir::{FrameId, Location, SiteId};
use crate::program::{Body, Function, FunctionId, Program};

/// The calls that lowering has met, inlined or not. A [`FrameId`] is an index into them.
#[derive(Default)]
pub(super) struct Frames(Vec<Call>);

struct Call {
    function: FunctionId,
    /// Where the call is written.
    from: Location,
}

impl Frames {
    /// Records a call, and gives the location of code that runs inside it.
    pub fn enter(&mut self, function: FunctionId, from: Location) -> Location {
        self.0.push(Call { function, from });
        Location { frame: Some(FrameId(self.0.len() as u32 - 1)), ..from }
    }

    /// How many calls have been inlined, one inside another, to reach a location.
    pub fn depth(&self, location: Location) -> usize {
        self.calls_to(location).count()
    }

    /// How many of those are calls of this function.
    pub fn depth_of(&self, function: FunctionId, location: Location) -> usize {
        self.calls_to(location).filter(|call| call.function == function).count()
    }

    /// The innermost comes first.
    fn calls_to(&self, location: Location) -> impl Iterator<Item = &Call> + Clone {
        let call = |location: Location| location.frame.map(|frame| &self.0[frame.0 as usize]);
        std::iter::successors(call(location), move |inner| call(inner.from))
    }
}

/// The location of each [`SiteId`] of a module.
pub(super) struct Sites {
    locations: Vec<Location>,
    frames: Frames,
}

impl Sites {
    pub fn new(locations: Vec<Location>, frames: Frames) -> Self {
        Self { locations, frames }
    }

    pub fn location(&self, site: SiteId) -> Location {
        self.locations[site.0 as usize]
    }

    /// The innermost inlined function that a location is in, and its span. Code of that function that
    /// has no span of its own has that of its name.
    pub fn source_of(&self, program: &Program, location: Location) -> (Option<FunctionId>, Span) {
        let call = self.frames.calls_to(location).next();
        let span = match call {
            Some(call) if call.from.span == location.span => program[call.function].span,
            _ => location.span,
        };
        (call.map(|call| call.function), span)
    }

    /// The innermost plain `def` that has called itself on the way to a halt.
    pub fn recursing_def<'p>(&self, program: &'p Program, sites: &[SiteId]) -> Option<&'p str> {
        let locations = sites.iter().map(|site| self.location(*site));
        let mut is_running = vec![false; program.functions.len()];
        let repeated = locations
            .flat_map(|location| self.frames.calls_to(location))
            .filter(|call| std::mem::replace(&mut is_running[call.function.index()], true));
        let mut functions = repeated.map(|call| &program[call.function]);
        functions.find(|it| matches!(it.body, Body::Def(_)) && !it.is_memo).map(|it| &*it.name)
    }

    /// Gives an error its call stack, and a label in the source unless it has one.
    pub fn locate(&self, program: &Program, mut error: Diagnostic, sites: &[SiteId]) -> Diagnostic {
        let locations = sites.iter().map(|site| self.location(*site));
        let labels = &error.details().labels;
        if let Some(Location { span, .. }) = locations.clone().next()
            && span != Span::default()
            && !labels.iter().any(|label| label.origin == Origin::Rules)
        {
            error = error.at(span, "");
        }
        let calls = locations.flat_map(|location| self.frames.calls_to(location));
        let is_search = |it: &&Function| matches!(it.body, Body::Search(_) | Body::Regions(_));
        if program.is_endless()
            && matches!(error.code(), "time-limit" | "memory-limit" | "too-far")
            && let Some(search) = calls.clone().map(|call| &program[call.function]).find(is_search)
        {
            error = error.help(unending_search_help(search));
        }
        let stack = calls.map(|call| {
            let function = &program[call.function];
            Frame {
                callee: format!("{} {}", function.body.keyword(), function.name),
                span: call.from.span,
            }
        });
        error.details_mut().stack.extend(stack);
        error
    }
}

/// The help for a search that has passed a limit of the run in an endless world.
fn unending_search_help(search: &Function) -> String {
    let ends = match search.body {
        Body::Search(_) => "give it a `within`, a goal that it can reach, or a `when`",
        _ => "give its steps a `when`",
    };
    format!("the world is endless, so `{}` may never end; {ends} that fences it in", search.name)
}
