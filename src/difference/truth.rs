//! The history of the rules on one case, as tables and points.

use std::collections::{BTreeMap, BTreeSet};

use super::attribute::{
    Attribute, COLUMN, COUNT, COUNTDOWN, DISTANCE, Domain, FACING, Numbering, ROW,
};
use super::columns::WHOLE;
use super::table::{EMPTY, END, Key, ONLY, Shape, Table, Visits};
use super::tabulate::{Domains, tabulate};
use crate::runtime::observer::Role;
use crate::trace::history::{History, Time};

pub(crate) struct Truth {
    pub(super) history: History,
    pub(super) domains: Domains,
    pub(super) points: BTreeMap<String, Visits>,
    keys: BTreeMap<Domain, Vec<Key>>,
}

impl Truth {
    /// One for each case. A point's count is that of all the cases together, as in a solution.
    pub fn of_cases(histories: Vec<History>) -> Vec<Self> {
        let is_whole = histories.iter().all(|history| history.is_complete);
        let mut cases: Vec<_> = histories.into_iter().map(Self::new).collect();
        let mut counts: BTreeMap<String, usize> = BTreeMap::new();
        for (point, visits) in cases.iter().flat_map(|case| &case.points) {
            *counts.entry(point.clone()).or_default() += visits.times.len();
        }
        let has_one_end = cases.len() == 1;
        for case in &mut cases {
            case.points.retain(|point, _| point != END || has_one_end);
            for (point, visits) in &mut case.points {
                visits.count = is_whole.then_some(counts[point]);
            }
        }
        cases
    }

    fn new(history: History) -> Self {
        let (domains, points) = (tabulate(&history), points(&history));
        let mut truth = Self { history, domains, points, keys: BTreeMap::new() };
        truth.keys = truth.domains.keys().map(|it| (it.clone(), truth.list_keys(it))).collect();
        truth
    }

    pub(super) fn table(&self, domain: &Domain, attribute: &Attribute) -> &Table {
        self.domains.get(domain).and_then(|tables| tables.get(attribute)).unwrap_or(&EMPTY)
    }

    pub(super) fn tables(&self, domain: &Domain) -> impl Iterator<Item = &Table> {
        self.domains.get(domain).into_iter().flat_map(BTreeMap::values)
    }

    pub(super) fn visits(&self, point: &str) -> &[Time] {
        self.points.get(point).map_or(&[], |visits| &visits.times)
    }

    /// The points at which a round starts.
    pub(super) fn round_points(&self) -> impl Iterator<Item = &String> {
        let starts: BTreeSet<_> = self.history.rounds().map(|(_, it)| it.start).collect();
        let is_start = move |visits: &Visits| visits.times.iter().any(|it| starts.contains(it));
        self.points.iter().filter(move |it| is_start(it.1)).map(|it| it.0)
    }

    /// The rows and the columns of a face.
    pub(super) fn size(&self, domain: &Domain) -> Key {
        let (Domain::Cells(face), Some(world)) = (domain, &self.history.start.world) else {
            return [0, 0];
        };
        let face = world.faces.get(*face as usize);
        face.map_or([0, 0], |face| [face.rows as i32, face.columns as i32])
    }

    pub(super) fn keys(&self, domain: &Domain) -> &[Key] {
        self.keys.get(domain).map_or(&[], Vec::as_slice)
    }

    /// The keys that are compared. A margin is not, since each solution has its own; nor is the far
    /// part of a large world that the rules never use.
    fn list_keys(&self, domain: &Domain) -> Vec<Key> {
        const ALWAYS_COMPARED: i32 = 12;
        let mut keys: BTreeSet<Key> = self.tables(domain).flat_map(Table::keys).collect();
        let size = self.size(domain);
        let [rows, columns] = [0, 1].map(|axis| {
            let used = keys.iter().map(|key| key[axis] + 2).max().unwrap_or(0);
            size[axis].min(used.max(ALWAYS_COMPARED))
        });
        let world = self.history.start.world.as_ref();
        if domain.shape() == Shape::Grid && world.is_some_and(|it| it.endless.is_empty()) {
            keys.clear();
        }
        keys.extend((0..rows).flat_map(|row| (0..columns).map(move |column| [row, column])));
        keys.extend((domain.shape() == Shape::Single).then_some(ONLY));
        keys.into_iter().collect()
    }

    /// Each layer, variable, field, search and kind's cells that changes, in one of its forms.
    pub(super) fn changing(&self) -> impl Iterator<Item = (&Domain, &Attribute)> {
        let tables = self
            .domains
            .iter()
            .flat_map(|(domain, tables)| tables.iter().map(move |it| (domain, it)));
        let changing = tables.filter(|(_, (_, table))| table.times().any(|time| time > 0));
        changing.map(|(domain, (attribute, _))| (domain, attribute)).filter(
            |(domain, attribute)| {
                let aspect = attribute.aspect.as_str();
                let is_field = aspect.chars().all(|it| it.is_alphanumeric() || it == '_')
                    && ![ROW, COLUMN].contains(&aspect);
                let mut kinds = self.history.start.kinds.iter();
                match domain {
                    Domain::Pieces(_, Numbering::Compact) => false,
                    Domain::Pieces(kind, _) if aspect == FACING => {
                        kinds.any(|it| it.name == *kind && it.turns && !it.chain)
                    }
                    Domain::Pieces(..) => is_field,
                    Domain::Cells(_) if [COUNT, DISTANCE].contains(&aspect) => true,
                    _ => aspect.contains(WHOLE) && !aspect.ends_with(COUNTDOWN),
                }
            },
        )
    }

    /// When anything changes, in no order.
    pub(super) fn change_times(&self) -> impl Iterator<Item = Time> {
        self.domains.values().flat_map(BTreeMap::values).flat_map(Table::times)
    }

    pub(super) fn is_only_case(&self) -> bool {
        self.points.contains_key(END)
    }

    /// Whether anything happens that a solution could be seen to follow.
    pub fn has_changes(&self) -> bool {
        self.change_times().any(|time| time > 0) || self.history.rounds().next().is_some()
    }
}

/// The start and the end of each activity that a later failure has not undone.
fn points(history: &History) -> BTreeMap<String, Visits> {
    let mut points: BTreeMap<_, Vec<Time>> = BTreeMap::new();
    let mut is_undone = Vec::new();
    for activation in &history.activations {
        let parent = activation.parent.map(|it| (is_undone[it], &history.activations[it]));
        is_undone.push(parent.is_some_and(|(is_undone, it)| is_undone || it.has_failed));
        if is_undone.last() == Some(&true) {
            continue;
        }
        let (span, role) = (activation.activity.span, activation.activity.role);
        let mut visit = |edge, time| {
            points.entry((span.start, span.end, role as u8, edge)).or_default().extend(time);
        };
        visit("start", Some(activation.start));
        visit("end", activation.end);
        if role == Role::Pass {
            visit("success", activation.end.filter(|_| !activation.has_failed));
        }
    }
    let named = points.into_iter().map(|(point, mut times)| {
        // The calls of a recursive rule end in another order than they start.
        times.sort_unstable();
        (format!("{point:?}"), Visits { times, count: None })
    });
    let end =
        history.is_complete.then(|| (END.into(), Visits { times: vec![Time::MAX], count: None }));
    named.chain(end).collect()
}
