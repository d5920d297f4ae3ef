//! Marks out the code that a profile times.
//!
//! A *region* is a block of IR that stands for some part of the source. Nothing jumps to its label, so
//! the profile dissolves it again. The code is otherwise that of a plain run.

use foldhash::HashMap;

use crate::ir::{Label, Location, Stmt, Structured};
use crate::lower::{Lowerer, Mode};

/// Code of fewer IR statements than this is left to the region around it, since noting where the
/// run is would take longer than running it.
const SMALLEST_REGION: usize = if cfg!(test) { 1 } else { 60 };

#[derive(Clone, Copy)]
pub(crate) enum Region {
    /// An item of the input.
    Input,
    /// The body of `run`.
    Run,
    /// A statement, an expression, a line of a query, or an inlined call.
    Code(Location),
}

#[derive(Default)]
pub(in crate::lower) struct Regions {
    pub by_label: HashMap<Label, Region>,
    /// How many IR statements lie in them.
    statements: usize,
}

impl Lowerer<'_> {
    /// Lowers code, which for a profile is a region if it is large enough without those inside it.
    pub fn in_region<T>(&mut self, region: Region, lower: impl FnOnce(&mut Self) -> T) -> T {
        if self.mode != Mode::Profile {
            return lower(self);
        }
        let before = self.statements_in_no_region();
        let (body, result) = self.capture(lower);
        self.emit_region(region, body, self.statements_in_no_region() - before);
        result
    }

    fn statements_in_no_region(&self) -> usize {
        self.ir.totals().statements - self.regions.statements
    }

    fn emit_region(&mut self, region: Region, body: Vec<Stmt>, size: usize) {
        if body.is_empty() || matches!(region, Region::Code(_)) && size < SMALLEST_REGION {
            return self.ir.append(body);
        }
        let label = self.ir.label();
        self.regions.by_label.insert(label, region);
        self.regions.statements += size;
        self.ir.append(vec![Stmt::Block(label, body)]);
    }
}
