//! Makes up the values of one case and writes its text.
//!
//! Each value is the one that a `generate` has forced, or else the one on the tape that is being
//! replayed, or else a fresh choice. All but the forced ones go on a new tape. `values` implements
//! `Supply` so, with `cells`, `codes`, `nets`, `sides` and `symbols`. `distributions` and `grid`
//! make the fresh choices, and `distinct` keeps them apart where they must differ. `write` and
//! `lines` lay out the text.

mod cells;
mod codes;
mod distinct;
mod distributions;
mod grid;
mod lines;
mod nets;
mod picks;
mod random;
mod sides;
mod symbols;
mod taken;
mod values;
mod write;

use std::collections::VecDeque;

use self::codes::LongerCode;
use self::distinct::{DistinctForm, Repeat};
use self::distributions::Distributions;
use self::picks::ReplayedPicks;
pub(super) use self::random::Random;
pub(super) use self::write::Writer;
use super::messages::{bad_setting, beyond_limits, undrawable};
use super::nets::Net;
use super::replay::Replay;
use super::room::Shortage;
use super::spec::{Domain, Extent, FormSpec, Limits, Role};
use super::tape::{Cut, Entry, Number, Pick, Picks, Tape};
use crate::diagnostic::Diagnostic;
use crate::limits::{MAX_LINE_REDRAWS, MAX_PICKS, MAX_UNRECORDED_PICKS};
pub(crate) use crate::program::Size;

const DIGITS: Limits = Limits::new(0, 9);

/// After this many redraws of one line, the fields get new distributions.
const REDRAWS_PER_STRATEGY: u32 = 4;

/// Holds an input item to certain values, as `--set N=5` does.
#[derive(Clone, Debug)]
pub(crate) struct Setting {
    pub name: String,
    pub limits: Limits,
}

/// Where fresh choices come from. A draw that has none takes the simplest value each time.
#[derive(Clone, Debug)]
pub(super) struct FreshChoices {
    pub random: Random,
    pub size: Size,
    /// How often this case has been started again from nothing.
    pub restarts: u32,
}

/// Which of the file's advice on drawing is followed.
#[derive(Clone, Copy, Debug)]
pub(super) struct Manner {
    /// Whether the `generate`s run. If not, their items are drawn like any other.
    pub follows_generators: bool,
    pub domain: Domain,
}

/// The `Supply` that makes up one case.
#[derive(Debug)]
pub(crate) struct CaseGenerator {
    pub(super) fresh_choices: Option<FreshChoices>,
    pub(super) tape: Tape,
    pub(super) writer: Writer,
    /// Where each top-level item starts on the tape.
    pub(super) item_starts: Vec<usize>,
    /// The groups of the tape whose pieces `blocked` forbids.
    pub(super) blocked_lines: Vec<usize>,
    pub(super) first_blocked: Option<Diagnostic>,
    pub(super) shortage: Option<Shortage>,
    pub(super) manner: Manner,
    replay: Replay,
    settings: Vec<Setting>,
    distributions: Distributions,
    lists: Vec<OpenList>,
    distinct: Vec<DistinctForm>,
    generator: Option<GeneratorRun>,
    /// The next values, from a generator. A text has a 0 here, and its value in `forced_texts`.
    forced: VecDeque<i64>,
    forced_texts: VecDeque<String>,
    /// The face of the current layer that gets the cells which must be there, such as a named
    /// piece.
    reserved_face: usize,
    /// Whether the next grid gives the world its size, and so must end with a blank line.
    sized_by_grid: bool,
    longer_codes: Vec<LongerCode>,
    /// The net that the next grid is to be, if it folds into a cube.
    net: Option<Net>,
}

#[derive(Debug)]
struct OpenList {
    count: i64,
    /// How many items have been begun.
    begun: i64,
    /// Over how many lines a list of values is spread.
    lines: i64,
    /// Whether only a blank line or the end of a line shows where it ends.
    is_open: bool,
    is_forced: bool,
    /// The length of the text and the writer's state where the current item starts.
    item_start: (usize, write::State),
    /// The form and the number of the label that the current item has taken.
    label: Option<(usize, i64)>,
    redraws: u32,
    repeat: Option<Repeat>,
}

/// A `generate` that is running.
#[derive(Debug)]
struct GeneratorRun {
    role: Role,
    replayed: ReplayedPicks,
    picks: Picks,
    /// How many picks a replay has had to answer with 0, for lack of a recorded one.
    unrecorded: usize,
}

impl CaseGenerator {
    pub(super) fn new(
        fresh_choices: Option<FreshChoices>,
        (old, cut): (Tape, Cut),
        settings: &[Setting],
        manner: Manner,
    ) -> Self {
        Self {
            fresh_choices,
            tape: Tape::default(),
            writer: Writer::default(),
            item_starts: Vec::new(),
            blocked_lines: Vec::new(),
            first_blocked: None,
            shortage: None,
            replay: Replay::new(old, cut),
            settings: settings.to_vec(),
            manner,
            distributions: Distributions::default(),
            lists: Vec::new(),
            distinct: Vec::new(),
            generator: None,
            forced: VecDeque::new(),
            forced_texts: VecDeque::new(),
            reserved_face: 0,
            sized_by_grid: false,
            longer_codes: Vec::new(),
            net: None,
        }
    }

    /// Starts a form's `generate`, and says whether it is to run. It is not if something else
    /// decides the value.
    pub fn begin_generator(&mut self, spec: &FormSpec, extent: Extent) -> bool {
        let is_decided = !self.forced.is_empty() || self.setting(spec).is_some();
        if is_decided || !self.manner.follows_generators {
            return false;
        }
        let cut = self.replay.cut;
        let replayed = match self.replay.next() {
            Some(Entry::Picks(old)) => ReplayedPicks::new(old, extent, cut),
            _ => ReplayedPicks::default(),
        };
        let picks = Picks { extent, picks: Vec::new(), is_size: spec.role.is_size() };
        self.generator = Some(GeneratorRun { role: spec.role, replayed, picks, unrecorded: 0 });
        true
    }

    pub fn end_generator(&mut self) {
        if let Some(generator) = self.generator.take() {
            self.tape.entries.push(Entry::Picks(Box::new(generator.picks)));
        }
    }

    /// Answers the `pick` at `site` of the rules file with an index below `of`, which is not 0.
    /// It follows the size of the draw if its `role` is a size, or that of the generator's item.
    pub fn pick(&mut self, site: u32, of: usize, role: Role) -> Result<usize, Diagnostic> {
        let of_item = self.generator.as_ref().map(|it| it.role).filter(|it| it.is_size());
        self.pick_as(site, of, of_item.unwrap_or(role))
    }

    /// As [`Self::pick`], but with even chances whatever the generator is for.
    pub fn pick_evenly(&mut self, site: u32, of: usize) -> Result<usize, Diagnostic> {
        self.pick_as(site, of, Role::Value)
    }

    fn pick_as(&mut self, site: u32, of: usize, role: Role) -> Result<usize, Diagnostic> {
        let Some(generator) = &mut self.generator else { return Ok(0) };
        let index = match (generator.replayed.next(site), &mut self.fresh_choices) {
            (Some(index), _) => index.min(of - 1),
            (None, Some(FreshChoices { random, size, restarts })) if role.is_size() => {
                let indices = Limits::counted(0, of as i64);
                random.scaled(role, indices, *size, *restarts) as usize
            }
            (None, Some(fresh_choices)) => fresh_choices.random.below(of),
            (None, None) => {
                generator.unrecorded += 1;
                0
            }
        };
        // A loop that picks until it is lucky never ends when every answer is the first.
        if generator.unrecorded > MAX_UNRECORDED_PICKS {
            return Err(Diagnostic::error("cannot-draw", "the replay has run out of picks"));
        }
        if generator.picks.picks.len() == MAX_PICKS {
            let message = format!("a generator may pick at most {MAX_PICKS} times");
            return Err(Diagnostic::error("too-many-picks", message));
        }
        generator.picks.picks.push(Pick { site, index, of });
        Ok(index)
    }

    pub fn force(&mut self, words: impl IntoIterator<Item = i64>) {
        self.forced.extend(words);
    }

    pub fn force_text(&mut self, text: String) {
        self.forced.push_back(0);
        self.forced_texts.push_back(text);
    }

    /// Takes back the current item of a list so that it can be drawn again, if that may help.
    pub fn redraw_line(&mut self) -> bool {
        let Some(list) = self.lists.last_mut() else { return false };
        if self.fresh_choices.is_none() || list.is_forced || list.redraws == MAX_LINE_REDRAWS {
            return false;
        }
        list.redraws += 1;
        if let Some(label) = list.label.take() {
            self.distributions.release_label(label);
        }
        // A distribution of large values, or of one cluster, may be what keeps the line from
        // fitting.
        if list.redraws % REDRAWS_PER_STRATEGY == 0 {
            self.distributions.forget_strategies();
        }
        self.writer.go_back(list.item_start.0, list.item_start.1);
        self.longer_codes.clear();
        self.tape.restart_group();
        self.replay.exhaust();
        true
    }

    pub(super) fn note_blocked(&mut self, line: Option<usize>, error: Diagnostic) {
        self.blocked_lines.extend(line);
        self.first_blocked.get_or_insert(error);
    }

    fn setting(&self, spec: &FormSpec) -> Option<Limits> {
        let stands_once = self.lists.is_empty() && spec.role != Role::Value;
        let setting = self.settings.iter().rfind(|it| stands_once && it.name == spec.name)?;
        Some(setting.limits)
    }

    /// Chooses a number within the `declared` limits, and records it. A fresh choice is made within
    /// `usual`, which is narrower where the declaration has no limits.
    fn choose(
        &mut self,
        spec: &FormSpec,
        role: Role,
        declared: Limits,
        usual: Limits,
    ) -> Result<i64, Diagnostic> {
        if let Some(value) = self.forced.pop_front() {
            self.note_forced(value);
            return match declared.holds(value) {
                true => Ok(value),
                false => Err(undrawable(spec, beyond_limits(spec, value, declared))),
            };
        }
        let setting = self.setting(spec).filter(|_| role == spec.role);
        let limits = declared.overlap(setting.unwrap_or(Limits::ANY));
        if limits.is_empty() {
            return Err(match setting {
                Some(setting) => bad_setting(spec, setting, declared),
                None => undrawable(spec, format!("`{}` has the empty limits {limits}", spec.name)),
            });
        }
        if let Some(list) = self.lists.last().filter(|list| spec.is_distinct && list.begun == 1) {
            self.replay.squeeze_field(list.count as usize, limits);
        }
        let (cut, usual) = (self.replay.cut, if setting.is_some() { limits } else { usual });
        let mut value = match (self.replay.next(), &mut self.fresh_choices) {
            (Some(Entry::Number(old)), _) => old.refitted(limits, cut),
            (_, None) => limits.nearest(0),
            (_, Some(fresh_choices)) if setting.is_some() => fresh_choices.random.within(limits),
            (_, Some(FreshChoices { random, .. })) if matches!(role, Role::Value | Role::Label) => {
                let remaining = self.lists.last().map_or(1, |list| list.count - list.begun + 1);
                self.distributions.number(random, spec, usual, remaining)
            }
            (_, Some(FreshChoices { random, size, restarts })) => {
                // Sizes multiply where one list holds another.
                let size = if self.lists.is_empty() { *size } else { Size::Small };
                random.scaled(role, usual, size, *restarts)
            }
        };
        if let (Role::Label, Some(list)) = (role, self.lists.last_mut()) {
            value = self.distributions.take_label(
                spec,
                limits.overlap(Limits::new(1, list.count)),
                value,
            );
            list.label = Some((spec.id.0, value));
        }
        let value = self.choose_free(spec, value, limits, usual);
        self.tape.entries.push(Entry::Number(Number { value, limits, is_size: role.is_size() }));
        Ok(value)
    }
}
