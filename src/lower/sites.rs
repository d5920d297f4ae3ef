//! Where in the source each piece of IR comes from, and through which inlined calls.

use super::Lowerer;
use crate::diagnostic::{Diagnostic, Frame, Origin, Span};
use crate::ir::SiteId;
use crate::program::{FunctionId, Program};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct FrameId(u32);

#[derive(Default)]
pub(super) struct Sites {
    sites: Vec<(Span, Option<FrameId>)>,
    calls: Vec<Call>,
}

struct Call {
    function: FunctionId,
    span: Span,
    caller: Option<FrameId>,
}

impl Sites {
    fn calls(&self, innermost: Option<FrameId>) -> impl Iterator<Item = &Call> {
        let call = |frame: Option<FrameId>| frame.map(|frame| &self.calls[frame.0 as usize]);
        std::iter::successors(call(innermost), move |inner| call(inner.caller))
    }

    /// How many calls have been inlined one inside another.
    pub fn depth(&self, frame: Option<FrameId>) -> usize {
        self.calls(frame).count()
    }

    pub fn locate(&self, program: &Program, mut error: Diagnostic, sites: &[SiteId]) -> Diagnostic {
        let sites = sites.iter().map(|site| self.sites[site.0 as usize]);
        let labels = &error.details().labels;
        if let Some((span, _)) = sites.clone().next()
            && span != Span::default()
            && !labels.iter().any(|label| label.origin == Origin::Rules)
        {
            error = error.at(span, "");
        }
        let frames = sites.flat_map(|(_, frame)| self.calls(frame)).map(|call| {
            let function = &program[call.function];
            Frame {
                callee: format!("{} {}", function.body.keyword(), function.name),
                span: call.span,
            }
        });
        error.details_mut().stack.extend(frames);
        error
    }
}

impl Lowerer<'_> {
    pub(super) fn site(&mut self) -> SiteId {
        let (site, sites) = ((self.cx.span, self.cx.frame), &mut self.sites.sites);
        if sites.last() != Some(&site) {
            sites.push(site);
        }
        SiteId(sites.len() as u32 - 1)
    }

    /// The frame of a call made here.
    pub(super) fn frame_of_call(&mut self, function: FunctionId) -> FrameId {
        self.sites.calls.push(Call { function, span: self.cx.span, caller: self.cx.frame });
        FrameId(self.sites.calls.len() as u32 - 1)
    }
}
