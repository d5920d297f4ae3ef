//! Decides which loops and functions are worth compiling.
//!
//! Nobody knows how long a program has left to run, so the rule is that of renting skis: code is
//! compiled once the VM has spent about as long in it as compiling it would take. Time is counted
//! in VM instructions, so the same run always compiles the same code.

use super::Tier;
use super::vm::{Code, Instruction, Pc, Registers, Role, Templates};
use crate::ir::{FunctionId, Label};

/// The cost of a call, of a return, or of a trip into compiled code and back.
const TRANSFER_COST: i64 = 20;

const MEASURED_COSTS: Costs = Costs {
    sample_interval: 2_000,
    start: 200_000,
    region: 120_000,
    instruction: 1_600,
    pasting: 25,
    hurried: 12,
};

/// All are in VM instructions.
struct Costs {
    /// The time between two looks at where the VM is.
    sample_interval: i64,
    /// Starting the compiler, until that has been done.
    start: i64,
    /// Compiling anything at all.
    region: i64,
    /// Compiling what took one instruction of bytecode.
    instruction: i64,
    /// Pasting the template of one instruction.
    pasting: i64,
    /// Not a cost: how many pasted instructions count as one. They are quicker, and so compiling
    /// saves less.
    hurried: i64,
}

/// A loop or a function: something that can be compiled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct RegionId(pub u32);

pub(super) struct Region {
    pub function: FunctionId,
    /// `None` for the function as a whole.
    pub as_loop: Option<Loop>,
    pub state: State,
    size: i64,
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
    /// How much fuel there was after the last sample.
    tank: i64,
    /// The time that the VM has spent without all its templates, or `None` once they are refused.
    unhurried: Option<i64>,
}

impl Tiering {
    pub fn new(tier: Tier) -> Self {
        let fuel = if tier == Tier::Auto { MEASURED_COSTS.sample_interval } else { i64::MAX };
        Self {
            tier,
            regions: Vec::new(),
            costs: MEASURED_COSTS,
            fuel,
            tank: fuel,
            unhurried: Some(0),
        }
    }

    /// Makes templates, and if asked compiling too, so cheap that even tiny programs change engines
    /// as they run.
    #[cfg(test)]
    pub fn hasten(&mut self, compiles: bool) {
        let region = if compiles { 10 } else { i64::MAX / 2 };
        self.costs =
            Costs { sample_interval: 10, start: 0, region, instruction: 1, pasting: 0, hurried: 1 };
        (self.fuel, self.tank) = (0, 10);
    }

    /// Has the templates pasted, if the VM has run long enough without them.
    fn consider_templates(&mut self, code: &mut Code, registers: &Registers) {
        let size = code.instructions.len();
        let Some(unhurried) = &mut self.unhurried else { return };
        if code.templates.as_ref().is_some_and(|templates| templates.covers() == size) {
            return;
        }
        *unhurried += self.costs.sample_interval;
        if *unhurried >= self.costs.pasting * size as i64 {
            code.templates = Templates::paste(&code.instructions, registers);
            self.unhurried = code.templates.is_some().then_some(0);
        }
    }

    pub fn add_function(&mut self, function: FunctionId, role: Role) -> RegionId {
        // The entry function writes the frozen words, so only its loops may fold them.
        self.add(function, None, if role == Role::Entry { State::Refused } else { State::Warming })
    }

    pub fn add_loop(&mut self, parent: RegionId, label: Label, head: Pc) -> RegionId {
        self.add(self.region(parent).function, Some(Loop { label, head, parent }), State::Warming)
    }

    pub fn set_size(&mut self, id: RegionId, instructions: usize) {
        self.regions[id.0 as usize].size = instructions as i64;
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

    #[inline]
    pub fn charge_transfer(&mut self, id: RegionId, code: &mut Code, registers: &Registers) {
        self.fuel -= TRANSFER_COST;
        if self.fuel < 0 {
            self.sample(id, code, registers);
        }
    }

    /// Puts the time since the last sample down to the region and to those around it.
    #[cold]
    pub fn sample(&mut self, innermost: RegionId, code: &mut Code, registers: &Registers) {
        let costs = &self.costs;
        let pace = if code.templates.is_some() { costs.hurried } else { 1 };
        let spent = (self.tank - self.fuel) / pace;
        self.tank = costs.sample_interval * pace;
        self.fuel = self.tank;
        let mut choice = None;
        let mut next = Some(innermost);
        while let Some(id) = next {
            let region = &mut self.regions[id.0 as usize];
            region.heat += spent;
            // Large regions gain least on their templates, as their variables stay in memory anyway.
            let size = if pace > 1 { 3 * region.size } else { region.size };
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
        self.consider_templates(code, registers);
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

    fn add(&mut self, function: FunctionId, as_loop: Option<Loop>, state: State) -> RegionId {
        self.regions.push(Region { function, as_loop, state, size: 0, heat: 0 });
        RegionId(self.regions.len() as u32 - 1)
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
