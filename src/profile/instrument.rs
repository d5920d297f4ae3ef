//! Has lowered code note its place as it runs.
//!
//! Each region, loop, function and call of a service has the place of its source. A *note* is a call
//! of a service that stores a place. It costs a few nanoseconds, so there is one only where the place
//! changes, and none inside a loop that is sure to be quick. A service notes its place by itself.

use std::collections::BTreeMap;
use std::mem;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use foldhash::HashMap;

use super::{Place, Task};
use crate::diagnostic::Span;
use crate::ir::{self, Label, Location, Service, ServiceId, SiteId, Stmt};
use crate::lower::{Lowered, Region};

/// Makes the code keep in `current` an index into the places that this gives. The run starts by
/// reading its input, which is place 0.
pub(super) fn instrument(
    lowered: &mut Lowered,
    source: &str,
    current: &Arc<AtomicUsize>,
) -> Vec<Place> {
    let mut functions = mem::take(&mut lowered.module.functions);
    let mut pass = Instrumenter {
        lowered,
        line_ends: source.match_indices('\n').map(|(at, _)| at).collect(),
        current,
        places: Vec::new(),
        indices: BTreeMap::new(),
        targets: HashMap::default(),
    };
    pass.index_of(Task::Input.into());
    for (id, function) in (0..).map(ir::FunctionId).zip(&mut functions) {
        let place = match pass.lowered.function_of(id) {
            Some(id) => pass.place(Task::Function(id), pass.lowered.schema.program[id].span),
            None => Task::SetUp.into(),
        };
        let mut body = Body { statements: Vec::new(), noted: None };
        pass.statements(mem::take(&mut function.body), Scope::of(place), &mut body);
        function.body = body.statements;
    }
    let places = pass.places;
    lowered.module.functions = functions;
    places
}

struct Instrumenter<'a> {
    lowered: &'a mut Lowered,
    line_ends: Vec<usize>,
    current: &'a Arc<AtomicUsize>,
    places: Vec<Place>,
    indices: BTreeMap<Place, usize>,
    /// Where a jump to each of the enclosing labels leads.
    targets: HashMap<Label, Target>,
}

/// What some code lies within.
#[derive(Clone, Copy)]
struct Scope {
    place: Place,
    /// The task of the code here that is in no inlined call.
    task: Task,
    /// Whether all the code here has the one place.
    is_whole: bool,
}

struct Target {
    place: Place,
    /// Whether some jump arrives without having noted the place.
    is_reached_unnoted: bool,
}

/// A list of statements that is being rebuilt.
struct Body {
    statements: Vec<Stmt>,
    /// The place that has been noted when its end is reached, if that is known.
    noted: Option<Place>,
}

impl Scope {
    fn of(place: Place) -> Self {
        Self { place, task: place.task, is_whole: false }
    }
}

impl Instrumenter<'_> {
    fn statements(&mut self, statements: Vec<Stmt>, scope: Scope, out: &mut Body) {
        for stmt in statements {
            match stmt {
                Stmt::Block(label, body) if let Some(region) = self.lowered.region(label) => {
                    self.statements(body, self.enter(scope, region), out)
                }
                Stmt::Block(label, _) => self.labelled(stmt, label, scope, out),
                Stmt::Loop { label, site, polls, .. } => {
                    let inside = self.enter(scope, Region::Code(self.lowered.location(site)));
                    let is_whole = inside.is_whole || !polls;
                    self.labelled(stmt, label, Scope { is_whole, ..inside }, out);
                }
                Stmt::Break(label) => {
                    self.before_jump(label, scope, out);
                    out.statements.push(stmt);
                }
                // The caller notes its own place again. What follows the entry is more set-up.
                Stmt::Return(_) if scope.task != Task::SetUp => out.statements.push(stmt),
                Stmt::Call { .. } => {
                    self.statement(stmt, scope, out);
                    out.noted = None;
                }
                Stmt::Host { service, args, result, site } => {
                    let inside = self.enter(scope, Region::Code(self.lowered.location(site)));
                    if inside.place != scope.place {
                        self.note_during(service, inside.place);
                    }
                    self.statement(Stmt::Host { service, args, result, site }, scope, out);
                }
                _ => self.statement(stmt, scope, out),
            }
        }
    }

    /// Adds a statement that runs at the place of the scope. Each of its bodies ends there too.
    fn statement(&mut self, mut stmt: Stmt, scope: Scope, out: &mut Body) {
        self.note(scope.place, out);
        for statements in stmt.bodies_mut().into_iter().flatten() {
            let mut body = Body { statements: Vec::new(), noted: Some(scope.place) };
            self.statements(mem::take(statements), scope, &mut body);
            self.note(scope.place, &mut body);
            *statements = body.statements;
        }
        out.statements.push(stmt);
    }

    /// Adds a block or a loop.
    fn labelled(&mut self, stmt: Stmt, label: Label, scope: Scope, out: &mut Body) {
        self.targets.insert(label, Target { place: scope.place, is_reached_unnoted: false });
        self.statement(stmt, scope, out);
        if self.targets.remove(&label).is_some_and(|target| target.is_reached_unnoted) {
            out.noted = None;
        }
    }

    /// Notes the place of a jump's target, unless that would put a note in code that has none.
    fn before_jump(&mut self, label: Label, scope: Scope, out: &mut Body) {
        let target = self.targets.get_mut(&label).expect("a jump lies within its label");
        let place = target.place;
        if scope.is_whole {
            target.is_reached_unnoted |= out.noted != Some(place);
        } else {
            self.note(place, out);
        }
    }

    fn enter(&self, outer: Scope, region: Region) -> Scope {
        match region {
            _ if outer.is_whole => outer,
            Region::Input => Scope { is_whole: true, ..Scope::of(Task::Input.into()) },
            Region::Run => Scope::of(Task::Run.into()),
            Region::Code(location) => Scope { place: self.place_of(location, outer), ..outer },
        }
    }

    fn place_of(&self, location: Location, scope: Scope) -> Place {
        let (inlined, span) = self.lowered.source_of(location);
        self.place(inlined.map_or(scope.task, Task::Function), span)
    }

    fn place(&self, task: Task, span: Span) -> Place {
        let line = self.line_ends.partition_point(|end| *end < span.range().start);
        Place { task, line: (span != Span::default()).then_some(line) }
    }

    fn index_of(&mut self, place: Place) -> usize {
        *self.indices.entry(place).or_insert_with(|| {
            self.places.push(place);
            self.places.len() - 1
        })
    }

    /// Adds a note, unless the place has been noted already or the note could not be reached.
    fn note(&mut self, place: Place, out: &mut Body) {
        if out.noted.replace(place) == Some(place)
            || out.statements.last().is_some_and(Stmt::is_jump)
        {
            return;
        }
        let (index, current) = (self.index_of(place), Arc::clone(self.current));
        let services = &mut self.lowered.module.services;
        let service = ServiceId(services.len() as u32);
        services.push(Service::new("note_place", move |_, _| {
            current.store(index, Ordering::Relaxed);
            Ok(0)
        }));
        // A note never halts, so its site is never looked up.
        out.statements.push(Stmt::Host {
            service,
            args: Vec::new(),
            result: None,
            site: SiteId(0),
        });
    }

    /// Has a service note a place for as long as it runs.
    fn note_during(&mut self, service: ServiceId, place: Place) {
        let (index, current) = (self.index_of(place), Arc::clone(self.current));
        let service = &mut self.lowered.module.services[service.0 as usize];
        let inner = mem::replace(service, Service::new("", |_, _| Ok(0)));
        *service = Service::new(inner.name, move |rt, args| {
            let outer = current.load(Ordering::Relaxed);
            current.store(index, Ordering::Relaxed);
            let result = inner.call(rt, args);
            current.store(outer, Ordering::Relaxed);
            result
        });
    }
}
