//! Compares values of any type. Each result is 0 or 1.

use super::ValueEmitter;
use crate::ir::{Structured, Word, field};
use crate::lower::emit::Val;
use crate::program::Type;
use crate::runtime::pieces::record;
use crate::runtime::schema::WordKind;

impl ValueEmitter<'_> {
    /// Any two `none`s are equal, whatever their tags.
    pub fn equal(&mut self, kinds: &[WordKind], a: &Val, b: &Val) -> Word {
        let mut all = Word::Const(1);
        for (index, (kind, (&a, &b))) in kinds.iter().zip(a.words.iter().zip(&b.words)).enumerate()
        {
            let same = match kind {
                WordKind::Plain | WordKind::Piece => self.ir.eq(a, b),
                WordKind::Tag => self.ir.eq(self.ir.eq(a, 0), self.ir.eq(b, 0)),
                WordKind::Handle => {
                    let same = self.ir.variable(self.ir.eq(a, b));
                    self.when(
                        self.ir.and(self.ir.ne(a, b), self.ir.eq(self.length(a), self.length(b))),
                        |e| {
                            let alike =
                                e.ir.call_infallible("objects_equal", [a, b], |rt, [a, b]| {
                                    rt.heap.objects_equal(a, b)
                                });
                            e.ir.set(same, alike);
                        },
                    );
                    same.into()
                }
            };
            all = if index == 0 { same } else { self.ir.and(all, same) };
        }
        all
    }

    /// Whether `a` comes before `b`, word by word.
    pub fn less(&mut self, kinds: &[WordKind], a: &Val, b: &Val) -> Word {
        if kinds.iter().any(|kind| matches!(kind, WordKind::Tag | WordKind::Handle)) {
            let (layout, width) = (self.schema.layout(kinds.to_vec(), 0), kinds.len());
            return self.ir.call_variadic(
                "compare",
                &Val::joined([a, b]).words,
                move |rt, words| {
                    let (a, b) = words.split_at(width);
                    Ok(rt.heap.compare(layout, a.iter().copied(), b.iter().copied()).is_lt())
                },
            );
        }
        let [a, b] = [a, b].map(|value| self.ranking_words(kinds, value));
        let verdict = a.into_iter().zip(b).rev().fold(None, |later, (a, b)| match later {
            None => Some(self.ir.lt(a, b)),
            Some(later) => Some(self.ir.select(self.ir.eq(a, b), later, self.ir.lt(a, b))),
        });
        verdict.unwrap_or(Word::Const(0))
    }

    /// The plain words that order a value of plain words and pieces. Its twin is `Heap::piece_rank`.
    fn ranking_words(&self, kinds: &[WordKind], value: &Val) -> Vec<Word> {
        let mut words = Vec::new();
        for (kind, &word) in kinds.iter().zip(&value.words) {
            if *kind == WordKind::Piece {
                words
                    .extend([record::KIND, record::NUMBER].map(|at| self.ir.load(field(word, at))));
            }
            words.push(word);
        }
        words
    }

    /// Whether a text is exactly the one character with this code, which needs no call on the runtime.
    pub fn is_character(&self, text: Word, code: Word) -> Word {
        self.ir.and(self.ir.eq(self.length(text), 1), self.ir.eq(self.first_code(text), code))
    }

    /// Most texts that differ do so at once, so the runtime is asked only if they do not.
    pub fn texts_equal(&mut self, a: &Val, b: &Val) -> Word {
        let same = self.ir.variable(0);
        let starts = [a, b].map(|text| self.first_code(text.word()));
        let may_be =
            self.ir.or(self.ir.eq(starts[0], starts[1]), self.ir.eq(self.length(a.word()), 0));
        self.when(may_be, |e| {
            let alike = e.equal(&[WordKind::Handle], a, b);
            e.ir.set(same, alike);
        });
        same.into()
    }

    /// It may be any word if the text is empty.
    fn first_code(&self, text: Word) -> Word {
        self.ir.load(field(self.data(text), 0))
    }

    /// `min` or `max` of two values. A tie goes to the first.
    pub fn extreme(&mut self, greatest: bool, values: &[Val], ty: &Type) -> Val {
        let (a, b) = (&values[0], &values[1]);
        if *ty == Type::Int {
            return Val::of(if greatest {
                self.ir.max(a.word(), b.word())
            } else {
                self.ir.min(a.word(), b.word())
            });
        }
        let kinds = self.schema.words(ty);
        let second = if greatest { self.less(&kinds, a, b) } else { self.less(&kinds, b, a) };
        Val::from_words(a.words.iter().zip(&b.words).map(|(a, b)| self.ir.select(second, *b, *a)))
            .borrowed(true)
    }
}
