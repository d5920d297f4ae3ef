//! Sorts the steps of set-up topologically, so that each runs as early as its dependencies allow.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::call_graph::RestrictedAction;
use super::{Analyzer, traversal};
use crate::check::messages::{error, keyword};
use crate::diagnostic::Span;
use crate::program::{
    Assumption, Extent, FormKind, Item, Named, Node, Program, Resource, Setup, Target, Type,
};

/// How many links of a cycle a message points at.
const MAX_LINKS_SHOWN: usize = 3;

/// For each part of the state, the index of the step after which it is complete.
struct Providers {
    globals: Vec<Option<usize>>,
    layers: Vec<Option<usize>>,
    kinds: Vec<Option<usize>>,
    /// What the input gives pieces only after it has placed them, in the order of the input.
    later_fields: Vec<(Resource, usize)>,
    joins: Option<usize>,
    world: Option<usize>,
    /// The grid that gives a world `as read` its size.
    sizing_grid: Option<usize>,
}

impl Providers {
    fn of(program: &Program) -> Self {
        let mut this = Self {
            globals: vec![None; program.globals.len()],
            layers: vec![None; program.layers.len()],
            kinds: vec![None; program.kinds.len()],
            later_fields: Vec::new(),
            joins: None,
            world: None,
            sizing_grid: None,
        };
        for (position, step) in program.setup.iter().enumerate() {
            match step {
                Setup::Read(Item::Value(item)) => this.add_item(item, position),
                Setup::Fields(block) => (this.later_fields)
                    .extend(program.effects_of(block).writes.into_iter().map(|it| (it, position))),
                Setup::Init(id, _) => this.globals[id.index()] = Some(position),
                Setup::Joins(_) => this.joins = Some(position),
                Setup::World => this.world = Some(position),
                _ => {}
            }
        }
        match program.world.as_ref().map(|world| &world.extent) {
            Some(Extent::AsRead) => return this,
            Some(Extent::Faces(faces)) => {
                faces.iter().for_each(|face| this.globals[face.global.index()] = this.world)
            }
            _ => {}
        }
        Self { sizing_grid: None, ..this }
    }

    fn add_item(&mut self, item: &Named, position: usize) {
        if let Target::Global(id) = item.target {
            self.globals[id.index()] = Some(position);
        }
        item.form.walk(&mut |form| {
            form.placements().iter().for_each(|it| self.kinds[it.kind.index()] = Some(position))
        });
        if let FormKind::Grid(grid) = &item.form.kind {
            self.layers[grid.layer.index()] = Some(position);
            self.sizing_grid.get_or_insert(position);
            grid.placing
                .iter()
                .filter_map(|placing| placing.name)
                .for_each(|id| self.globals[id.index()] = Some(position));
        }
    }

    /// The step after which there are cells.
    fn cells(&self) -> Option<usize> {
        self.sizing_grid.or(self.world)
    }

    fn of_resource(&self, resource: Resource) -> Option<usize> {
        match resource {
            Resource::Global(id) => self.globals[id.index()],
            Resource::Layer(id) => self.layers[id.index()].or(self.cells()),
            Resource::Pieces(id) | Resource::Field(id, _) => {
                let later = self.later_fields.iter().rfind(|it| it.0 == resource).map(|it| it.1);
                self.kinds[id.index()].max(later).or(self.cells())
            }
            Resource::Topology => self.joins.or(self.world),
            Resource::Local(_) | Resource::Output => None,
        }
    }
}

impl<'p> Analyzer<'p> {
    /// The indices of the steps, in the order in which they are to run. The first `inputs` steps
    /// read the input, and keep their order.
    pub(super) fn order(&mut self, inputs: usize) -> Vec<usize> {
        let (steps, providers) = (&self.program.setup, Providers::of(self.program));
        let mut needs: Vec<_> = steps.iter().map(|step| self.needs(step, &providers)).collect();
        let direct = needs.clone();
        (1..inputs).for_each(|position| needs[position].push(position - 1));
        // A world `as read` is made just before its grid is read, so it takes over what the grid
        // needs.
        if let (Some(world), Some(grid)) = (providers.world, providers.sizing_grid) {
            let of_grid = std::mem::replace(&mut needs[grid], vec![world]);
            needs[world].extend(of_grid.into_iter().filter(|&need| need != grid));
        }
        let mut waiting: Vec<_> = needs.iter().map(Vec::len).collect();
        let mut dependents = vec![Vec::new(); steps.len()];
        needs.iter().enumerate().for_each(|(position, own)| {
            own.iter().for_each(|&need| dependents[need].push(position))
        });
        // Of the steps that are ready, the lowest rank runs first. An `assume` comes early, since
        // it may guard a `usually` or a `let`.
        let rank = |position: usize| {
            let urgency = match steps[position] {
                Setup::EndLine | Setup::Fields(_) => 0,
                Setup::Assume(Assumption { is_convention: false, .. }) => 1,
                Setup::Assume(Assumption { is_convention: true, .. }) => 2,
                Setup::World if providers.sizing_grid.is_none() => 3,
                Setup::Init(..) | Setup::Joins(_) => 4,
                _ => 5,
            };
            Reverse((urgency, position))
        };
        let mut ready: BinaryHeap<_> =
            (0..steps.len()).filter(|&position| waiting[position] == 0).map(rank).collect();
        let mut order = Vec::with_capacity(steps.len());
        while let Some(Reverse((_, position))) = ready.pop() {
            order.push(position);
            for &next in &dependents[position] {
                waiting[next] -= 1;
                ready.extend((waiting[next] == 0).then(|| rank(next)));
            }
        }
        match waiting.iter().position(|&count| count > 0) {
            Some(stuck) => {
                self.refuse_cycle(&cycle(stuck, &needs, &waiting), &direct, inputs, &providers)
            }
            None => self.refuse_early_generators(&order, &providers),
        }
        order
    }

    /// The steps that must come before one, not counting that the input is read in order.
    fn needs(&self, step: &'p Setup, providers: &Providers) -> Vec<usize> {
        let (program, mut needs) = (self.program, Vec::new());
        // A world `as read` has its size just before its grid is read.
        let size = if let Setup::Read(_) = step { providers.cells() } else { providers.world };
        let mut add = |root: Node<'p>| {
            needs.extend(size.filter(|_| self.waits_for_world(root)));
            needs.extend(self.reads(root).into_iter().filter_map(|resource| {
                match (step, resource) {
                    // An item of the input sees the board as far as it has been read.
                    (Setup::Read(_) | Setup::Fields(_), Resource::Global(_)) => {
                        providers.of_resource(resource)
                    }
                    (Setup::Read(_) | Setup::Fields(_), _)
                    | (Setup::Joins(_), Resource::Topology) => None,
                    _ => providers.of_resource(resource),
                }
            }));
        };
        traversal::step_code(program, step, &mut add);
        let mut is_in_world = matches!(step, Setup::Joins(_));
        if let Some(item) = traversal::item_read(step) {
            item.form.walk(&mut |form| {
                is_in_world |= match form.kind {
                    FormKind::Cell(..) => !program.holds_cells(),
                    FormKind::Grid(_) | FormKind::PieceNumber => true,
                    _ => !form.placements().is_empty(),
                };
                form.placements()
                    .iter()
                    .for_each(|it| traversal::size_code(&program[it.kind], &mut add));
            });
        }
        needs.extend(providers.cells().filter(|_| is_in_world));
        if let Setup::World = step {
            // The faces have their sizes by the time that a layer is filled.
            traversal::layer_code(program, &mut |root| {
                let globals = self.global_reads(root).filter_map(|it| providers.of_resource(it));
                needs.extend(globals.filter(|&need| Some(need) != providers.world));
            });
        }
        needs
    }

    fn waits_for_world(&self, root: Node<'p>) -> bool {
        self.find_action(RestrictedAction::UseWorld, root).is_some()
            || self.program.wraps() && self.find_action(RestrictedAction::UseCell, root).is_some()
    }

    fn global_reads(&self, root: Node<'p>) -> impl Iterator<Item = Resource> + use<> {
        self.reads(root).into_iter().filter(|resource| matches!(resource, Resource::Global(_)))
    }

    pub(super) fn reads(&self, root: Node<'p>) -> Vec<Resource> {
        traversal::reads_of(self.program, root)
    }

    /// Reports a cycle, in which each step needs the next. `direct` has what each step's own code
    /// needs. Any other link is there only because the input is read in order, and is left out of
    /// the message.
    fn refuse_cycle(
        &mut self,
        cycle: &[usize],
        direct: &[Vec<usize>],
        inputs: usize,
        providers: &Providers,
    ) {
        let needs_next = |at: usize| direct[cycle[at]].contains(&cycle[(at + 1) % cycle.len()]);
        let matters =
            |&at: &usize| needs_next(at) || needs_next((at + cycle.len() - 1) % cycle.len());
        let mut steps: Vec<_> = (0..cycle.len()).filter(matters).map(|at| cycle[at]).collect();
        if steps.is_empty() {
            steps = cycle.to_vec();
        }
        if let Some(grid) = providers.sizing_grid.filter(|grid| !steps.contains(grid)) {
            steps.iter_mut().filter(|it| Some(**it) == providers.world).for_each(|it| *it = grid);
        }
        let earliest = (0..steps.len()).min_by_key(|&at| steps[at]).unwrap_or(0);
        steps.rotate_left(earliest);
        let (name, span) = self.step_name(steps[0]);
        let later = steps.iter().skip(1).find(|&&step| step < inputs);
        let mut mistake = match later.filter(|_| steps[0] < inputs) {
            Some(&later) => {
                let message = format!(
                    "{name} needs {}, which comes later in the input",
                    self.step_name(later).0
                );
                let form =
                    traversal::item_read(&self.program.setup[steps[0]]).map(|it| &it.form.kind);
                let way = match form {
                    Some(FormKind::Int(_)) => {
                        "give this a fixed range, and state the rest as in `assume M <= N * H`"
                    }
                    _ if steps.iter().any(|&step| self.makes_cells(step)) => {
                        "a cell can be read early as two numbers, and made with `cell(row, col)`; if the cells give the world its size, write `world holding CELLS`"
                    }
                    _ => {
                        "a list needs no count, as in `values of int`, and an `assume` can hold it to what comes later"
                    }
                };
                let help = format!("the input is read from the top; {way}");
                error("input-order", span, message).help(help)
            }
            None if steps.iter().any(|&step| Some(step) == providers.world) => {
                error("cycle", span, format!("{name} depends on itself")).help(self.sizing_help())
            }
            None => error("cycle", span, format!("{name} depends on itself")),
        };
        for pair in steps.windows(2).take(MAX_LINKS_SHOWN) {
            let ((needer, _), (name, span)) = (self.step_name(pair[0]), self.step_name(pair[1]));
            mistake = mistake.at(span, format!("{needer} needs {name}"));
        }
        self.found.push(mistake);
    }

    /// How to size a world without what it has yet to provide.
    fn sizing_help(&self) -> &'static str {
        if self.program.holds_cells() {
            "pieces, layers and steps need the world: read its cells as a list, as in `spots: lines of cell`, and use them in `run`"
        } else if self.program.wraps() {
            "where the world wraps, a cell needs its size: work that out from numbers"
        } else {
            "pieces, layers, steps and the input's cells need the world; to size it by its cells, write `world holding CELLS`"
        }
    }

    /// Whether a step makes the world, or reads a grid that may give it its size.
    fn makes_cells(&self, step: usize) -> bool {
        let step = &self.program.setup[step];
        matches!(step, Setup::World)
            || traversal::item_read(step).is_some_and(|item| item.form.ty == Type::Unit)
    }

    fn step_name(&self, step: usize) -> (String, Span) {
        let world = self
            .program
            .world
            .as_ref()
            .map_or(Span::default(), |world| keyword(world.span, "world"));
        match &self.program.setup[step] {
            Setup::Read(Item::Value(item)) => (format!("`{}`", item.name), item.span),
            Setup::Init(id, _) => (format!("`{}`", self.program[*id].name), self.program[*id].span),
            Setup::Joins(_) => ("the joining of the edges".into(), world),
            _ => ("the world".into(), world),
        }
    }

    /// Refuses a generator that reads what is not yet known when its item is drawn.
    fn refuse_early_generators(&mut self, order: &[usize], providers: &Providers) {
        let (program, mut done) = (self.program, vec![false; order.len()]);
        for &position in order {
            traversal::generators(&program.setup[position], &mut |item, generator| {
                traversal::generator_code(generator, &mut |root| {
                    let is_late = |need: Option<usize>| need.is_some_and(|need| !done[need]);
                    let mut globals = self.global_reads(root);
                    let (name, span) = match globals.find(|&it| is_late(providers.of_resource(it)))
                    {
                        Some(Resource::Global(id)) => {
                            (format!("`{}`", program[id].name), program[id].span)
                        }
                        _ => match providers.world {
                            Some(world) if !done[world] && self.waits_for_world(root) => {
                                self.step_name(world)
                            }
                            _ => return,
                        },
                    };
                    let message = format!(
                        "the generator of `{}` needs {name}, which is not known until later",
                        item.name
                    );
                    let help = "a generator sees only the input above its item, and what follows from that";
                    self.found.push(
                        error("input-order", root.span(), message)
                            .at(span, "this comes later")
                            .help(help),
                    );
                });
            });
            done[position] = true;
        }
    }
}

/// Follows unmet needs from a step until one repeats, and gives the steps of that cycle.
fn cycle(mut step: usize, needs: &[Vec<usize>], waiting: &[usize]) -> Vec<usize> {
    let (mut path, mut seen) = (Vec::new(), vec![None; needs.len()]);
    loop {
        if let Some(start) = seen[step].replace(path.len()) {
            return path.split_off(start);
        }
        path.push(step);
        // A chain through other steps tells more than a step's need of itself.
        let is_unmet = |&need: &usize| waiting[need] > 0 && need != step;
        step = needs[step].iter().copied().find(is_unmet).unwrap_or(step);
    }
}
