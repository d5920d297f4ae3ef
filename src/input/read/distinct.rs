//! Finds two values, lines or cells that are the same, where the declaration says `distinct`.

use std::collections::hash_map::Entry;

use foldhash::HashMap;

use super::Reader;
use crate::diagnostic::{Diagnostic, Span};
use crate::input::messages::quoted;
use crate::input::spec::{FormId, FormSpec};
use crate::limits::MAX_DISTINCT_VALUES;

/// The bytes that a table takes for a value of one number, with its spare buckets.
pub(crate) const DISTINCT_VALUE_SIZE: usize = 2 * size_of::<(Box<[i64]>, Span)>();

#[derive(Debug, Default)]
pub(super) struct SeenValues {
    /// The numbers that stand for all that the forms which are being read have given so far.
    words: Vec<i64>,
    /// For each of those forms, where it starts in `words` and in the text.
    open: Vec<(usize, usize)>,
    tables: Vec<Table>,
}

/// What one form has read, and where it first did.
#[derive(Debug)]
struct Table {
    form: FormId,
    /// How many lists the form lies in.
    depth: usize,
    /// The values that are one number each, in their order.
    numbers: Vec<(i64, Span)>,
    /// A bit for each of those, in a word for every 64 consecutive numbers. Most distinct numbers
    /// lie close together, so this stays in the cache where a table of them all would not.
    bits: HashMap<i64, u64>,
    others: HashMap<Box<[i64]>, Span>,
    /// The bytes that it takes.
    size: usize,
}

enum Key {
    /// The usual case, which needs no allocation.
    One(i64),
    Many(Box<[i64]>),
}

impl Table {
    fn len(&self) -> usize {
        self.numbers.len() + self.others.len()
    }

    /// Adds a value, or gives where it first came.
    fn insert(&mut self, key: Key, span: Span) -> Option<Span> {
        match key {
            Key::One(number) => {
                let (word, bit) = (self.bits.entry(number >> 6).or_default(), 1 << (number & 63));
                if *word & bit != 0 {
                    return self.numbers.iter().find(|it| it.0 == number).map(|it| it.1);
                }
                *word |= bit;
                self.numbers.push((number, span));
            }
            Key::Many(words) => match self.others.entry(words) {
                Entry::Occupied(first) => return Some(*first.get()),
                Entry::Vacant(entry) => {
                    self.size += size_of_val(&**entry.key());
                    entry.insert(span);
                }
            },
        }
        self.size += DISTINCT_VALUE_SIZE;
        None
    }
}

impl SeenValues {
    #[inline]
    pub fn note(&mut self, words: impl IntoIterator<Item = i64>) {
        if !self.open.is_empty() {
            self.words.extend(words);
        }
    }

    pub fn note_text(&mut self, text: &str) {
        self.note(text.bytes().map(i64::from).chain([-1]));
    }

    /// Starts a form at this offset of the text.
    pub fn begin(&mut self, offset: usize) {
        self.open.push((self.words.len(), offset));
    }

    /// Forgets the forms of a list that has ended.
    pub fn forget_deeper_than(&mut self, depth: usize) {
        self.tables.retain(|table| table.depth <= depth);
    }

    fn table(&mut self, form: FormId, depth: usize) -> &mut Table {
        let index = self.tables.iter().position(|table| table.form == form).unwrap_or_else(|| {
            let (numbers, bits, others) = Default::default();
            self.tables.push(Table { form, depth, numbers, bits, others, size: 0 });
            self.tables.len() - 1
        });
        &mut self.tables[index]
    }
}

impl Reader {
    /// The bytes that are kept to find repeats.
    pub fn distinct_size(&self) -> usize {
        self.seen.tables.iter().map(|table| table.size).sum()
    }

    /// Ends the form that was begun last, and compares what it has read.
    pub(super) fn compare_form(&mut self, spec: &FormSpec) -> Result<(), Diagnostic> {
        let Some((first_word, start)) = self.seen.open.pop() else { return Ok(()) };
        let key = match self.seen.words[first_word..] {
            [word] => Key::One(word),
            ref words => Key::Many(words.into()),
        };
        if self.seen.open.is_empty() {
            self.seen.words.clear();
        }
        self.refuse_repeat(
            spec,
            key,
            Span::new(start.min(self.scanner.last_end), self.scanner.last_end),
        )
    }

    pub(super) fn compare_cell(
        &mut self,
        spec: &FormSpec,
        symbol: i64,
        span: Span,
    ) -> Result<(), Diagnostic> {
        self.refuse_repeat(spec, Key::One(symbol), span)
    }

    fn refuse_repeat(&mut self, spec: &FormSpec, key: Key, span: Span) -> Result<(), Diagnostic> {
        let table = self.seen.table(spec.id, self.lists.len());
        let Some(first) = table.insert(key, span) else {
            let is_overfull = table.len() > MAX_DISTINCT_VALUES;
            return if is_overfull { Err(too_many(spec, span)) } else { Ok(()) };
        };
        if self.used_stand_in {
            return Ok(());
        }
        let text = quoted(&self.scanner.text()[self.first_line_of(span).range()]);
        let message = format!("the input has {text} twice for `{}`", spec.name);
        let error = Diagnostic::error("repeated-value", message)
            .at_input(self.first_line_of(span), "the second")
            .at_input(self.first_line_of(first), "the first")
            .at(spec.span, "declared as distinct here");
        self.breach(self.blame(error))
    }
}

fn too_many(spec: &FormSpec, span: Span) -> Diagnostic {
    let message = format!("`{}` can have at most {MAX_DISTINCT_VALUES} distinct values", spec.name);
    Diagnostic::error("limit", message)
        .at_input(span, "one too many")
        .at(spec.span, "declared here")
}
