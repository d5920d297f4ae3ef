//! Decides which loops and functions are worth pasting as templates, and which worth compiling.
//!
//! Nobody knows how long a program has left to run, so the rule is that of renting skis: code moves
//! up once that would have saved about as long as it takes. Time is counted in VM instructions, so
//! the same run always compiles the same code.

use std::ops::Range;

use super::vm::{Code, Instruction, Pc, Role};
use super::{Engine, Tier};
use crate::ir::{FunctionId, Host, Label};

/// The cost of a call, of a return, or of a trip into compiled code and back.
const TRANSFER_COST: i64 = 20;

const MEASURED_COSTS: Costs = Costs {
    sample_interval: 2_000,
    start: 200_000,
    region: 120_000,
    instruction: 1_600,
    sheet: 5_000,
    pasting: 35,
    hurried: 11,
};

/// All are in VM instructions.
#[derive(Default)]
#[cfg_attr(
    not(target_arch = "x86_64"),
    expect(dead_code, reason = "only templates need all of it")
)]
struct Costs {
    /// The time between two looks at where the VM is.
    sample_interval: i64,
    /// Starting the compiler, until that has been done.
    start: i64,
    /// Compiling anything at all.
    region: i64,
    /// Compiling what took one instruction of bytecode.
    instruction: i64,
    /// Pasting anything at all.
    sheet: i64,
    /// Pasting the template of one instruction.
    pasting: i64,
    /// Not a cost: two to this power of pasted instructions count as one. They are quick already,
    /// and so compiling saves little.
    hurried: u32,
}

/// A loop or a function: something that can be compiled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct RegionId(pub u32);

pub(super) struct Region {
    pub function: FunctionId,
    /// `None` for the function as a whole.
    pub as_loop: Option<Loop>,
    pub state: State,
    pub span: Range<Pc>,
    /// The region that is pasted when this one is: its function, or in the entry function, which
    /// runs straight through, its outermost loop.
    sheet: Option<RegionId>,
    /// The time that the VM has spent in it without templates, or `None` once they are refused.
    unhurried: Option<i64>,
    /// The time in it that compiling it would have saved.
    heat: i64,
}

#[derive(Clone, Copy)]
pub(super) struct Loop {
    pub label: Label,
    pub head: Pc,
    parent: RegionId,
}

#[derive(Clone, Copy)]
pub(super) enum State {
    Warming,
    /// It runs as machine code from its next entry on. A loop's first instruction has made way.
    Chosen {
        displaced: Option<Instruction>,
    },
    /// It stays on the VM for good.
    Refused,
}

pub(super) struct Tiering {
    tier: Tier,
    regions: Vec<Region>,
    costs: Costs,
    /// The instructions left until the next sample.
    pub fuel: i64,
}

impl Tiering {
    pub fn new(tier: Tier) -> Self {
        let costs = match tier {
            Tier::Auto => MEASURED_COSTS,
            Tier::Vm | Tier::Jit => Costs { sample_interval: i64::MAX, ..MEASURED_COSTS },
            Tier::Templates => {
                Costs { sample_interval: 1, region: i64::MAX / 2, hurried: 24, ..Costs::default() }
            }
            #[cfg(test)]
            Tier::Hasty { compiles } => Costs {
                sample_interval: 10,
                region: if compiles { 10 } else { i64::MAX / 2 },
                instruction: 1,
                ..Costs::default()
            },
        };
        Self { tier, regions: Vec::new(), fuel: costs.sample_interval, costs }
    }

    pub fn add_function(&mut self, function: FunctionId, role: Role) -> RegionId {
        let id = self.add(function, None);
        if role == Role::Entry {
            // It writes the frozen words, so only its loops may fold them.
            let region = &mut self.regions[id.0 as usize];
            (region.state, region.sheet) = (State::Refused, None);
        }
        id
    }

    pub fn add_loop(&mut self, parent: RegionId, label: Label, head: Pc) -> RegionId {
        self.add(self.region(parent).function, Some(Loop { label, head, parent }))
    }

    pub fn set_span(&mut self, id: RegionId, span: Range<Pc>) {
        self.regions[id.0 as usize].span = span;
    }

    /// Is told of a function whose loops, the regions after its own, have all been added.
    pub fn translated(&mut self, function: RegionId, code: &mut Code) {
        if self.tier == Tier::Jit {
            for id in (function.0..self.regions.len() as u32).map(RegionId) {
                if matches!(self.region(id).state, State::Warming) {
                    self.choose(id, code);
                }
            }
        }
    }

    pub fn region(&self, id: RegionId) -> &Region {
        &self.regions[id.0 as usize]
    }

    /// The fuel, counted in pasted instructions.
    #[cfg(target_arch = "x86_64")]
    pub fn hurried_fuel(&self) -> i64 {
        self.fuel << self.costs.hurried
    }

    #[cfg(target_arch = "x86_64")]
    pub fn set_hurried_fuel(&mut self, fuel: i64) {
        self.fuel = fuel >> self.costs.hurried;
    }

    /// The instruction that has made way for a chosen loop.
    #[cfg(target_arch = "x86_64")]
    pub fn displaced(&self, id: RegionId) -> Instruction {
        match self.region(id).state {
            State::Chosen { displaced: Some(first) } => first,
            _ => unreachable!("only a chosen loop is entered"),
        }
    }

    /// Puts the time since the last sample down to the region and to those around it. Gives the
    /// region that has now run long enough without templates, if one has.
    fn sample(&mut self, innermost: RegionId, code: &mut Code) -> Option<RegionId> {
        let costs = &self.costs;
        let spent = costs.sample_interval - self.fuel;
        self.fuel = costs.sample_interval;
        let mut choice = None;
        let mut next = Some(innermost);
        while let Some(id) = next {
            let region = &mut self.regions[id.0 as usize];
            region.heat += spent;
            let size = region.span.len() as i64;
            let cost = costs.start + costs.region + size * costs.instruction;
            // Taking in a region that is nearly due saves compiling its inside twice.
            let due = if choice.is_some() { cost / 2 } else { cost };
            if matches!(region.state, State::Warming) && region.heat >= due {
                choice = Some(id);
            }
            next = region.as_loop.map(|it| it.parent);
        }
        if let Some(id) = choice {
            self.choose(id, code);
        }
        let id = self.region(innermost).sheet?;
        let sheet = &mut self.regions[id.0 as usize];
        let cost = self.costs.sheet + self.costs.pasting * sheet.span.len() as i64;
        let unhurried =
            sheet.unhurried.as_mut().filter(|_| !code.templates.cover(sheet.span.start))?;
        *unhurried += spent;
        (*unhurried >= cost).then_some(id)
    }

    /// Notes that the time spent in a region will not be spent again in those around it.
    pub fn compiled(&mut self, id: RegionId) {
        self.costs.start = 0;
        let Region { heat, mut as_loop, .. } = *self.region(id);
        while let Some(Loop { parent, .. }) = as_loop {
            let parent = &mut self.regions[parent.0 as usize];
            parent.heat = (parent.heat - heat).max(0);
            as_loop = parent.as_loop;
        }
    }

    /// Leaves on the VM a region that could not be compiled.
    pub fn refuse(&mut self, id: RegionId, code: &mut Code) {
        let region = &mut self.regions[id.0 as usize];
        if let (Some(it), State::Chosen { displaced: Some(first) }) = (region.as_loop, region.state)
        {
            code.replace(it.head, first);
        }
        region.state = State::Refused;
    }

    fn add(&mut self, function: FunctionId, as_loop: Option<Loop>) -> RegionId {
        let id = RegionId(self.regions.len() as u32);
        let sheet = as_loop.and_then(|it| self.region(it.parent).sheet).or(Some(id));
        let (state, unhurried) = (State::Warming, Some(0));
        self.regions.push(Region {
            function,
            as_loop,
            state,
            span: 0..0,
            sheet,
            unhurried,
            heat: 0,
        });
        id
    }

    fn choose(&mut self, id: RegionId, code: &mut Code) {
        let region = &mut self.regions[id.0 as usize];
        let head = region.as_loop.map(|it| it.head);
        region.state = match head.map(|head| code.instructions[head as usize]) {
            // It starts where a chosen loop around it does, and so will run as part of that.
            Some(Instruction::EnterNative(other)) if other.0 < id.0 => State::Refused,
            _ => State::Chosen {
                displaced: head.map(|head| code.replace(head, Instruction::EnterNative(id))),
            },
        };
    }
}

impl<H: Host> Engine<'_, H> {
    #[inline]
    pub(super) fn charge_transfer(&mut self, id: RegionId) {
        self.tiering.fuel -= TRANSFER_COST;
        if self.tiering.fuel < 0 {
            self.sample(id);
        }
    }

    #[cold]
    pub(super) fn sample(&mut self, innermost: RegionId) {
        if let Some(id) = self.tiering.sample(innermost, &mut self.code) {
            self.tiering.regions[id.0 as usize].unhurried = self.paste(id).map(|()| 0);
        }
    }
}
