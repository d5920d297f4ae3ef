//! Decides which loops and functions are worth compiling, and with which compiler.
//!
//! Nobody knows how long a program has left to run, so this is the ski-rental problem: code is
//! compiled once having done so would have saved about as long as compiling takes. The profile is
//! sampled whenever a budget of fuel runs out. Fuel counts VM instructions and not time, so the
//! same run always compiles the same code.
//!
//! Baseline code burns no fuel, since Cranelift's loops are no faster. It leaves calls to the VM,
//! so where there is a baseline compiler, Cranelift takes only code that makes many calls.

use std::ops::Range;

use super::vm::{Code, Instruction, Pc, Role};
use super::{Run, Tier, jit};
use crate::ir::{FunctionId, Host, Label};

/// The fuel for a call, for a return, or for a trip into Cranelift's code and back.
const TRANSFER_COST: i64 = 20;

/// A cost that no run reaches, and to which others can be added without overflow.
const PROHIBITIVE: i64 = i64::MAX / 2;

const MEASURED_COSTS: Costs = Costs {
    sample_interval: 2_000,
    jit_start_up: 200_000,
    jit_per_region: 120_000,
    jit_per_instruction: 1_600,
    baseline_per_region: 5_000,
    baseline_per_instruction: 35,
};

/// The cost model. Its unit is the time that the VM takes for one instruction.
#[derive(Default)]
struct Costs {
    /// The fuel between two samples.
    sample_interval: i64,
    /// Starting Cranelift. It is zero once that has been paid.
    jit_start_up: i64,
    /// Cranelift's fixed cost for each region that it compiles.
    jit_per_region: i64,
    /// Cranelift's further cost for each bytecode instruction of the region.
    jit_per_instruction: i64,
    /// The baseline compiler's fixed cost for each region that it compiles.
    baseline_per_region: i64,
    /// The baseline compiler's further cost for each bytecode instruction of the region.
    baseline_per_instruction: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct RegionId(pub u32);

/// A unit of compilation: a loop, or a whole function.
pub(super) struct Region {
    pub function: FunctionId,
    /// `None` for the function as a whole.
    pub as_loop: Option<Loop>,
    /// Its bytecode, without the out-of-line paths that end in a trap.
    pub span: Range<Pc>,
    pub jit_state: JitState,
    /// The fuel burnt in it, less that burnt in inner loops which Cranelift has compiled since.
    jit_hotness: i64,
    /// The region that the baseline compiler takes when this one is warm. That is the function, or
    /// the outermost loop in the entry function, whose other code runs only once.
    baseline_root: Option<RegionId>,
    /// The fuel burnt in it while it had no baseline code, or `None` if it cannot have any.
    baseline_hotness: Option<i64>,
}

#[derive(Clone, Copy)]
pub(super) struct Loop {
    pub label: Label,
    pub head: Pc,
    parent: RegionId,
}

/// Whether a region goes to Cranelift.
#[derive(Clone, Copy)]
pub(super) enum JitState {
    /// It has not yet run long enough.
    Profiling,
    /// It runs as Cranelift's code from its next entry on. A loop's first instruction has been
    /// patched to [`Instruction::EnterJit`], and is kept here.
    Chosen { original: Option<Instruction> },
    /// It stays on the lower tiers for good.
    Excluded,
}

pub(super) struct Tiering {
    tier: Tier,
    regions: Vec<Region>,
    costs: Costs,
    /// The VM instructions left until the next sample.
    pub fuel: i64,
}

impl Tiering {
    pub fn new(tier: Tier) -> Self {
        let costs = match tier {
            Tier::Auto => MEASURED_COSTS,
            Tier::Vm | Tier::Jit => Costs { sample_interval: i64::MAX, ..MEASURED_COSTS },
            Tier::Templates => {
                Costs { sample_interval: 1, jit_per_region: PROHIBITIVE, ..Costs::default() }
            }
            #[cfg(test)]
            Tier::Eager { uses_jit } => Costs {
                sample_interval: 10,
                jit_per_region: if uses_jit { 10 } else { PROHIBITIVE },
                jit_per_instruction: 1,
                ..Costs::default()
            },
        };
        Self { tier, regions: Vec::new(), fuel: costs.sample_interval, costs }
    }

    pub fn add_function(&mut self, function: FunctionId, role: Role) -> RegionId {
        let id = self.add(function, None);
        if role == Role::Entry {
            // Compilers fold the frozen words, which it writes, so only its loops are compiled.
            let region = &mut self.regions[id.0 as usize];
            (region.jit_state, region.baseline_root) = (JitState::Excluded, None);
        }
        id
    }

    pub fn add_loop(&mut self, parent: RegionId, label: Label, head: Pc) -> RegionId {
        self.add(self.region(parent).function, Some(Loop { label, head, parent }))
    }

    pub fn set_span(&mut self, id: RegionId, span: Range<Pc>) {
        self.regions[id.0 as usize].span = span;
    }

    /// Must be called when a function has been translated. The regions after its own are its loops.
    pub fn on_translated(&mut self, function: RegionId, code: &mut Code) {
        if self.tier == Tier::Jit {
            for id in (function.0..self.regions.len() as u32).map(RegionId) {
                if matches!(self.region(id).jit_state, JitState::Profiling) {
                    self.choose_for_jit(id, code);
                }
            }
        }
    }

    /// Takes a compiled region's hotness from the regions around it, since compiling those would no
    /// longer save that time.
    pub fn on_jit_compiled(&mut self, id: RegionId) {
        self.costs.jit_start_up = 0;
        let Region { jit_hotness, mut as_loop, .. } = *self.region(id);
        while let Some(Loop { parent, .. }) = as_loop {
            let parent = &mut self.regions[parent.0 as usize];
            parent.jit_hotness = (parent.jit_hotness - jit_hotness).max(0);
            as_loop = parent.as_loop;
        }
    }

    /// Gives a region that Cranelift could not compile back to the lower tiers.
    pub fn on_jit_failed(&mut self, id: RegionId, code: &mut Code) {
        let region = &mut self.regions[id.0 as usize];
        if let (Some(Loop { head, .. }), JitState::Chosen { original: Some(original) }) =
            (region.as_loop, region.jit_state)
        {
            code.patch(head, original);
        }
        region.jit_state = JitState::Excluded;
    }

    pub fn region(&self, id: RegionId) -> &Region {
        &self.regions[id.0 as usize]
    }

    /// The instruction as it was translated. Loops that share a head may each have patched it.
    pub fn unpatched(&self, mut instruction: Instruction) -> Instruction {
        while let Instruction::EnterJit(id) = instruction {
            let JitState::Chosen { original: Some(original) } = self.region(id).jit_state else {
                unreachable!("only a chosen loop is patched")
            };
            instruction = original;
        }
        instruction
    }

    fn add(&mut self, function: FunctionId, as_loop: Option<Loop>) -> RegionId {
        let id = RegionId(self.regions.len() as u32);
        let outer_root = as_loop.and_then(|it| self.region(it.parent).baseline_root);
        self.regions.push(Region {
            function,
            as_loop,
            span: 0..0,
            jit_state: if jit::IS_BUILT_IN { JitState::Profiling } else { JitState::Excluded },
            jit_hotness: 0,
            baseline_root: outer_root.or(Some(id)),
            baseline_hotness: Some(0),
        });
        id
    }

    /// Starts a new interval, and gives the fuel that the last one burnt.
    fn refuel(&mut self) -> i64 {
        let interval = self.costs.sample_interval;
        interval - std::mem::replace(&mut self.fuel, interval)
    }

    /// Charges a region and those around it, and gives the outermost that is now worth Cranelift.
    fn profile_for_jit(&mut self, innermost: RegionId, burnt: i64) -> Option<RegionId> {
        let Costs { jit_start_up, jit_per_region, jit_per_instruction, .. } = self.costs;
        let (mut choice, mut next) = (None, Some(innermost));
        while let Some(id) = next {
            let region = &mut self.regions[id.0 as usize];
            region.jit_hotness += burnt;
            let cost = jit_start_up + jit_per_region + jit_per_instruction * region.size();
            // An outer region that is halfway there is taken too, so that the inner one is not
            // compiled twice.
            let threshold = if choice.is_some() { cost / 2 } else { cost };
            if matches!(region.jit_state, JitState::Profiling) && region.jit_hotness >= threshold {
                choice = Some(id);
            }
            next = region.as_loop.map(|it| it.parent);
        }
        choice
    }

    /// Charges a region's baseline root, and gives that if it is now worth the baseline compiler.
    fn profile_for_baseline(&mut self, id: RegionId, burnt: i64, code: &Code) -> Option<RegionId> {
        let Costs { baseline_per_region, baseline_per_instruction, .. } = self.costs;
        let root_id = self.region(id).baseline_root?;
        let root = &mut self.regions[root_id.0 as usize];
        if code.baseline.covers(root.span.start) {
            return None;
        }
        let cost = baseline_per_region + baseline_per_instruction * root.size();
        let hotness = root.baseline_hotness.as_mut()?;
        *hotness += burnt;
        (*hotness >= cost).then_some(root_id)
    }

    fn choose_for_jit(&mut self, id: RegionId, code: &mut Code) {
        let region = &mut self.regions[id.0 as usize];
        let head = region.as_loop.map(|it| it.head);
        region.jit_state = match head.map(|head| code.instructions[head as usize]) {
            // It shares its head with a chosen loop around it, and so will run as part of that.
            Some(Instruction::EnterJit(other)) if other.0 < id.0 => JitState::Excluded,
            _ => JitState::Chosen {
                original: head.map(|head| code.patch(head, Instruction::EnterJit(id))),
            },
        };
    }
}

impl Region {
    fn size(&self) -> i64 {
        self.span.len() as i64
    }
}

impl<H: Host> Run<'_, '_, H> {
    #[inline]
    pub(super) fn charge_transfer(&mut self, id: RegionId) {
        self.engine.tiering.fuel -= TRANSFER_COST;
        if self.engine.tiering.fuel < 0 {
            self.sample(id);
        }
    }

    /// Puts the fuel burnt since the last sample down to the region that is running, and moves up
    /// whatever has now earned it.
    #[cold]
    pub(super) fn sample(&mut self, innermost: RegionId) {
        let (tiering, code) = (&mut self.engine.tiering, &mut self.engine.code);
        let burnt = tiering.refuel();
        if let Some(id) = tiering.profile_for_jit(innermost, burnt) {
            tiering.choose_for_jit(id, code);
        }
        if let Some(id) = tiering.profile_for_baseline(innermost, burnt, code) {
            let hotness = self.compile_baseline(id).map(|()| 0);
            self.engine.tiering.regions[id.0 as usize].baseline_hotness = hotness;
        }
    }
}
