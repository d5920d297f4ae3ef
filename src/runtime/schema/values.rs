//! Flattens types into words. Its twin is the checker's `width`, which limits their size.

use super::{Layout, LayoutId, PLAIN_NONE, Schema, WordKind};
use crate::program::Type;
use crate::runtime::heap::header;

impl Schema {
    /// Interns a layout.
    pub fn layout(&mut self, words: Vec<WordKind>, key: usize) -> LayoutId {
        let known = self.layouts.iter().position(|old| *old.words == *words && old.key == key);
        LayoutId(known.unwrap_or_else(|| {
            let is_flat = |kind: &WordKind| matches!(kind, WordKind::Plain | WordKind::Piece);
            let room = (header::SIZE - header::INLINE as usize) / size_of::<i64>();
            self.layouts.push(Layout {
                key,
                has_plain_keys: words[..key].iter().all(|kind| *kind == WordKind::Plain),
                has_flat_keys: words[..key].iter().all(is_flat),
                is_plain: !words.is_empty() && words.iter().all(|kind| *kind == WordKind::Plain),
                inline_items: room.checked_div(words.len()).unwrap_or(room) as i64,
                has_handles: words.contains(&WordKind::Handle),
                words: words.into(),
            });
            self.layouts.len() - 1
        }) as u32)
    }

    /// The layout of one value of this type, which is also that of an item in a list of them.
    pub fn layout_of(&mut self, ty: &Type) -> LayoutId {
        self.layout(self.words(ty), 0)
    }

    /// The layout of the items of this collection.
    pub fn item_layout(&mut self, collection: &Type) -> LayoutId {
        match collection {
            Type::List(item) => self.layout_of(item),
            Type::Set(item) => self.layout(self.words(item), self.width(item)),
            Type::Map(key, value) => {
                self.layout([self.words(key), self.words(value)].concat(), self.width(key))
            }
            _ => LayoutId::WORDS,
        }
    }

    pub fn words(&self, ty: &Type) -> Vec<WordKind> {
        let mut words = Vec::new();
        self.flatten(ty, &mut |kind| words.push(kind));
        words
    }

    /// The value that is 0, false, the first tile, `none` or empty throughout.
    pub fn zero(&self, ty: &Type) -> Vec<i64> {
        match ty {
            Type::Optional(inner) => [vec![PLAIN_NONE], vec![0; self.width(inner)]].concat(),
            Type::Tuple(_) | Type::Record(_) => {
                self.members(ty).iter().flat_map(|member| self.zero(member)).collect()
            }
            _ => vec![0; self.width(ty)],
        }
    }

    pub fn width(&self, ty: &Type) -> usize {
        let mut width = 0;
        self.flatten(ty, &mut |_| width += 1);
        width
    }

    pub fn has_handles(&self, ty: &Type) -> bool {
        let mut found = false;
        self.flatten(ty, &mut |kind| found |= kind == WordKind::Handle);
        found
    }

    /// The members of a tuple, a record, a route or an outcome.
    pub fn members(&self, ty: &Type) -> Vec<Type> {
        match ty {
            Type::Tuple(members) => members.to_vec(),
            Type::Record(id) => self.program[*id].fields.iter().map(|f| f.ty.clone()).collect(),
            Type::Route => {
                let cells = Type::list(Type::Cell);
                vec![Type::Cell, Type::Int, Type::Int, cells.clone(), cells]
            }
            Type::Outcome(best, moves) => {
                vec![Type::Int, Type::Int, (**best).clone(), (**moves).clone()]
            }
            _ => Vec::new(),
        }
    }

    fn flatten(&self, ty: &Type, word: &mut dyn FnMut(WordKind)) {
        match ty {
            Type::Unit | Type::World | Type::Layer | Type::Unknown => {}
            Type::Int | Type::Bool | Type::Cell | Type::Dir | Type::Turn | Type::Tile(_) => {
                word(WordKind::Plain);
            }
            Type::Area => (0..3).for_each(|_| word(WordKind::Plain)),
            Type::Piece(_) => word(WordKind::Piece),
            Type::Text
            | Type::Shape
            | Type::List(_)
            | Type::Set(_)
            | Type::Map(..)
            | Type::Reach => {
                word(WordKind::Handle);
            }
            Type::Optional(inner) => {
                word(WordKind::Tag);
                self.flatten(inner, word);
            }
            Type::Tuple(_) | Type::Record(_) | Type::Route | Type::Outcome(..) => {
                self.members(ty).iter().for_each(|member| self.flatten(member, word));
            }
        }
    }
}
