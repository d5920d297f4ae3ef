//! Makes up the values of one case and writes its text.
//!
//! A value is the first of: what a generator dictated, what is on the tape that is being replayed,
//! and a fresh choice. All but the dictated ones go on a new tape.

mod chance;
mod habits;
mod picks;
mod picture;
mod values;
mod write;

use std::collections::VecDeque;

pub(super) use self::chance::Chance;
pub(crate) use self::chance::Size;
use self::habits::Habits;
use self::picks::Answers;
pub(super) use self::write::Writer;
use super::mistakes::{bad_setting, beyond_limits, undrawable};
use super::spec::{Extent, FormSpec, Limits, Role};
use super::tape::{Cut, Entry, Number, Pick, Picks, Replay, Tape};
use crate::diagnostic::Diagnostic;
use crate::limits::{MAX_LINE_REDRAWS, MAX_PICKS, MAX_UNRECORDED_PICKS};

/// Holds an input item to certain values, as `--set N=5` does.
#[derive(Clone, Debug)]
pub(crate) struct Setting {
    pub name: String,
    pub limits: Limits,
}

/// Where fresh choices come from. Without one, each is the simplest.
#[derive(Clone, Debug)]
pub(super) struct Wish {
    pub chance: Chance,
    pub size: Size,
    pub restarts: u32,
}

#[derive(Debug)]
pub(crate) struct CaseGenerator {
    pub(super) wish: Option<Wish>,
    pub(super) tape: Tape,
    pub(super) writer: Writer,
    /// Where each top-level item starts on the tape.
    pub(super) item_starts: Vec<usize>,
    /// The lines whose pieces turned out not to fit.
    pub(super) misfits: Vec<usize>,
    pub(super) first_misfit: Option<Diagnostic>,
    replay: Replay,
    settings: Vec<Setting>,
    follows_generators: bool,
    habits: Habits,
    lists: Vec<OpenList>,
    generator: Option<Generator>,
    forced: VecDeque<i64>,
    forced_texts: VecDeque<String>,
    lucky_face: usize,
    sized_by_grid: bool,
}

#[derive(Debug)]
struct OpenList {
    count: i64,
    begun: i64,
    is_open: bool,
    is_forced: bool,
    /// The length of the text and the writer's state where the current item starts.
    item_start: (usize, write::State),
    /// The label that the current item has taken.
    label: Option<(usize, i64)>,
    redraws: u32,
}

#[derive(Debug)]
struct Generator {
    role: Role,
    answers: Answers,
    picks: Picks,
    unrecorded: usize,
}

impl CaseGenerator {
    pub(super) fn new(
        wish: Option<Wish>,
        (old, cut): (Tape, Cut),
        settings: &[Setting],
        follows_generators: bool,
    ) -> Self {
        Self {
            wish,
            tape: Tape::default(),
            writer: Writer::default(),
            item_starts: Vec::new(),
            misfits: Vec::new(),
            first_misfit: None,
            replay: Replay::new(old, cut),
            settings: settings.to_vec(),
            follows_generators,
            habits: Habits::default(),
            lists: Vec::new(),
            generator: None,
            forced: VecDeque::new(),
            forced_texts: VecDeque::new(),
            lucky_face: 0,
            sized_by_grid: false,
        }
    }

    /// Starts the slot's generator, unless something else decides its value.
    pub fn begin_generator(&mut self, spec: &FormSpec, extent: Extent) -> bool {
        if !self.follows_generators || !self.forced.is_empty() || self.setting(spec).is_some() {
            return false;
        }
        let cut = self.replay.cut;
        let answers = match self.replay.next() {
            Some(Entry::Picks(old)) => Answers::new(old, extent, cut),
            _ => Answers::default(),
        };
        let picks = Picks { extent, picks: Vec::new(), is_size: spec.role.is_size() };
        self.generator = Some(Generator { role: spec.role, answers, picks, unrecorded: 0 });
        true
    }

    pub fn end_generator(&mut self) {
        if let Some(generator) = self.generator.take() {
            self.tape.entries.push(Entry::Picks(Box::new(generator.picks)));
        }
    }

    /// An index below `of`, which is not 0.
    pub fn pick(&mut self, site: u32, of: usize) -> Result<usize, Diagnostic> {
        let Some(generator) = &mut self.generator else { return Ok(0) };
        let index = match (generator.answers.next(site), &mut self.wish) {
            (Some(index), _) => index.min(of - 1),
            (None, Some(Wish { chance, size, restarts })) if generator.role.is_size() => {
                let indices = Limits::counted(0, of as i64);
                chance.scaled(generator.role, indices, *size, *restarts) as usize
            }
            (None, Some(wish)) => wish.chance.below(of),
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
        if self.wish.is_none() || list.is_forced || list.redraws == MAX_LINE_REDRAWS {
            return false;
        }
        list.redraws += 1;
        if let Some(label) = list.label.take() {
            self.habits.release_label(label);
        }
        // A habit of large values or of one cluster may be what keeps the line from fitting.
        if list.redraws % 4 == 0 {
            self.habits.forget_manners();
        }
        self.writer.text.truncate(list.item_start.0);
        self.writer.state = list.item_start.1;
        self.tape.restart_group();
        self.replay.exhaust();
        true
    }

    pub(super) fn note_misfit(&mut self, line: Option<usize>, error: Diagnostic) {
        self.misfits.extend(line);
        self.first_misfit.get_or_insert(error);
    }

    fn setting(&self, spec: &FormSpec) -> Option<Limits> {
        let stands_once = self.lists.is_empty() && spec.role != Role::Value;
        let setting = self.settings.iter().rfind(|it| stands_once && it.name == spec.name)?;
        Some(setting.limits)
    }

    /// Chooses a number and records it. `usual` is what to draw from where there are no limits.
    fn choose(
        &mut self,
        spec: &FormSpec,
        role: Role,
        declared: Limits,
        usual: Limits,
    ) -> Result<i64, Diagnostic> {
        if let Some(value) = self.forced.pop_front() {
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
        let (cut, usual) = (self.replay.cut, if setting.is_some() { limits } else { usual });
        let mut value = match (self.replay.next(), &mut self.wish) {
            (Some(Entry::Number(old)), _) => old.refitted(limits, cut),
            (_, None) => limits.nearest(0),
            (_, Some(wish)) if setting.is_some() => wish.chance.within(limits),
            (_, Some(Wish { chance, .. })) if matches!(role, Role::Value | Role::Label) => {
                let remaining = self.lists.last().map_or(1, |list| list.count - list.begun + 1);
                self.habits.number(chance, spec, usual, remaining)
            }
            (_, Some(Wish { chance, size, restarts })) => {
                // Sizes multiply where one list holds another.
                let size = if self.lists.is_empty() { *size } else { Size::Small };
                chance.scaled(role, usual, size, *restarts)
            }
        };
        if let (Role::Label, Some(list)) = (role, self.lists.last_mut()) {
            value = self.habits.take_label(spec, limits.overlap(Limits::new(1, list.count)), value);
            list.label = Some((spec.id.0, value));
        }
        self.tape.entries.push(Entry::Number(Number { value, limits, is_size: role.is_size() }));
        Ok(value)
    }
}
