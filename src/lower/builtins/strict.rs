//! The *strict* built-ins: those whose arguments are all evaluated first, as those of a call are.
//!
//! One that Rust works out reports a bad argument by returning a `Diagnostic`, as `numbers::power`
//! does. One that is spelt out in IR uses `Builder::trap`.

use super::numbers;
use crate::builtins::{Builtin, FOREVER};
use crate::ir::{CheckedOp, Word, field};
use crate::lower::Lowerer;
use crate::lower::emit::{Val, extra_result};
use crate::program::{Repetition, Type};
use crate::runtime::pieces::record;
use crate::runtime::query::search_record;
use crate::runtime::schema::LayoutId;
use crate::runtime::world::Area;
use crate::runtime::world::geometry::{EAST, NORTH, SOUTH, UP, WEST, full_turn, pitch};
use crate::runtime::{Fallible, Runtime, context};

/// A built-in that the runtime works out from the words of its arguments.
type InRuntime<T> = fn(&mut Runtime, &[i64]) -> Fallible<T>;

impl Lowerer<'_> {
    /// `types` are those of the arguments.
    pub fn apply(
        &mut self,
        builtin: Builtin,
        values: &[Val],
        types: &[&Type],
        result: &Type,
    ) -> Val {
        use Builtin::*;
        let (ir, lattice, name) = (self.ir, self.world.lattice(), builtin.entry().name);
        let word = |index: usize| values[index].word();
        let load = |offset: i64| ir.load(field(word(0), offset));
        // These three call Rust, for a number, for a new collection and for an area.
        let scalar =
            |service: InRuntime<i64>| ir.call_variadic(name, &Val::joined(values).words, service);
        let collection = |service: InRuntime<i64>| {
            ir.call_allocating_variadic(name, &Val::joined(values).words, service)
        };
        let area = |service: InRuntime<Area>| {
            ir.call_variadic(name, &Val::joined(values).words, move |rt, words| {
                service(rt, words).map(|area| rt.return_extra(&area.words()))
            });
            Val::from_words([0, 1, 2].map(|word| extra_result(ir, word)))
        };
        // An arm gives one word. It returns early with a `Val` if that has more words, or a `Hint`.
        let answer: Word = match builtin {
            Add => ir.checked(CheckedOp::Add, word(0), word(1)),
            Subtract => ir.checked(CheckedOp::Sub, word(0), word(1)),
            Multiply => ir.checked(CheckedOp::Mul, word(0), word(1)),
            Divide => ir.checked(CheckedOp::Div, word(0), word(1)),
            Remainder => ir.checked(CheckedOp::Rem, word(0), word(1)),
            Power if word(1) == Word::Const(2) => ir.checked(CheckedOp::Mul, word(0), word(0)),
            Power => scalar(|_, words| numbers::power(words[0], words[1])),
            Negate => ir.checked(CheckedOp::Sub, 0, word(0)),
            Abs => ir.max(word(0), ir.checked(CheckedOp::Sub, 0, word(0))),
            Sign => ir.sign(word(0)),
            Gcd => scalar(|_, words| numbers::gcd(words[0], words[1])),
            Lcm => scalar(|_, words| numbers::lcm(words[0], words[1])),
            BitAnd => ir.and(word(0), word(1)),
            BitOr => ir.or(word(0), word(1)),
            BitXor => ir.xor(word(0), word(1)),
            BoolToInt => word(0),
            Forever => FOREVER.into(),
            Case | Part => self.round_number(builtin),
            Lesser | Greater => return self.values.extreme(builtin == Greater, values, result),

            North => NORTH.into(),
            NorthEast => (NORTH + EAST).into(),
            East => (EAST * pitch(lattice)).into(),
            SouthEast => (SOUTH + EAST).into(),
            South => SOUTH.into(),
            SouthWest => (SOUTH + WEST).into(),
            West => (WEST * pitch(lattice)).into(),
            NorthWest => (NORTH + WEST).into(),
            Up => UP.into(),
            Down => (-UP).into(),
            Here | Straight => 0.into(),
            Right => 1.into(),
            Around => (full_turn(lattice) / 2).into(),
            Left => (full_turn(lattice) - 1).into(),
            Sides | Diagonals | Compass | Touching => {
                self.values.constant(LayoutId::WORDS, self.world.directions(builtin).to_vec())
            }

            MakeDir => self.world.make_dir([0.into(), word(0), word(1)]),
            MakeDir3 => self.world.make_dir([word(0), word(1), word(2)]),
            DirLevel | DirZ | CellLevel | CellZ => self.world.unpack(word(0))[0],
            DirRow | DirY | CellRow | CellY => self.world.row(word(0)),
            DirCol | DirX => self.world.unpack(word(0))[2],
            DirLeft => return self.world.turned(&values[0], (full_turn(lattice) - 1).into()),
            DirRight => return self.world.turned(&values[0], 1.into()),
            DirTurned => return self.world.turned(&values[0], word(1)),
            DirNegate => return self.world.opposite(&values[0]),
            DirAdd => self.world.check_packed(ir.add(word(0), word(1))),
            DirSubtract | CellSubtract => self.world.check_packed(ir.sub(word(0), word(1))),
            DirScale => self.world.scaled(word(0), word(1)),
            Toward => return self.world.toward(word(0), word(1)),

            MakeCell => return self.world.make_cell([0.into(), word(0), word(1)]),
            MakePoint => return self.world.make_cell([0.into(), word(1), word(0)]),
            MakePoint3 => return self.world.make_cell([word(2), word(1), word(0)]),
            MakeCell3 => return self.world.make_cell([word(0), word(1), word(2)]),
            MakeCellOn => {
                return self.world.make_cell([self.world.unpack(word(0))[0], word(1), word(2)]);
            }
            CellAdd => return self.world.moved(&values[0], &values[1]),
            CellRetreat => return self.world.moved(&values[0], &self.world.opposite(&values[1])),
            CellCol | CellX => self.world.column(word(0)),
            Distance | Distance2 => self.world.distance(builtin == Distance2, word(0), word(1)),

            World | Given if *result == Type::World => return Val::default(),
            World | Given => return self.world.whole_area(),
            AreaCorner => return values[0].part(0, 1),
            AreaRows => return values[0].part(1, 1),
            AreaCols => return values[0].part(2, 1),
            Rect | Overlap | AreaRow | AreaCol => {
                let service: InRuntime<Area> = match builtin {
                    Rect => |rt, it| Area::new(rt.schema.lattice, it[0], it[1], it[2]),
                    AreaRow => |rt, it| rt.area_row(Area::from_words(it), it[Area::WORDS]),
                    AreaCol => |rt, it| rt.area_column(Area::from_words(it), it[Area::WORDS]),
                    _ => |rt, it| {
                        let other = Area::from_words(&it[Area::WORDS..]);
                        Area::from_words(it).intersection(rt.schema.lattice, other)
                    },
                };
                let words = Val::joined(values).words;
                let plain = |l: &mut Self, unsure| l.world.plain_area(builtin, &words, unsure);
                return self.choose(result, plain, |_| area(service));
            }
            Bounds => return area(|rt, words| rt.bounds(words[0])),
            Edge => return area(|rt, words| rt.edge(Area::from_words(words), words[Area::WORDS])),
            Beyond => {
                return area(|rt, words| rt.beyond(Area::from_words(words), words[Area::WORDS]));
            }

            Spiral => collection(|rt, words| rt.spiral(words[0], words[1], words[2])),
            Lanes => collection(|rt, words| rt.lane_lists(words[0])),
            AreaLanes => collection(|rt, words| {
                rt.area_lane_lists(Area::from_words(words), words[Area::WORDS])
            }),
            Ring => collection(|rt, words| rt.ring(Area::from_words(words))),
            MakeShape => collection(|rt, words| rt.shape(words[0], false, 0)),
            ShapeRows => scalar(|rt, words| Ok(rt.shape_size(words[0])[0])),
            ShapeCols => scalar(|rt, words| Ok(rt.shape_size(words[0])[1])),
            ShapeTurned => collection(|rt, words| rt.shape(words[0], false, words[1])),
            ShapeMirrored => collection(|rt, words| rt.shape(words[0], true, 0)),
            Rotations => collection(|rt, words| rt.symmetries(words[0], false)),
            Symmetries => collection(|rt, words| rt.symmetries(words[0], true)),
            Stamp => collection(|rt, words| rt.stamp(words[0], words[1])),

            Facing => load(record::FACING),
            Number => load(record::NUMBER),
            Placed => ir.ne(load(record::SLOT), 0),
            Cells => collection(|rt, words| rt.piece_cells(words[0])),
            ReachDepth => load(search_record::DEPTH),

            Concat | TextConcat | Union | Merge | Difference | MapWithout => {
                self.edited_copy(builtin, values, result)
            }
            Repeated | TextRepeated => collection(|rt, words| rt.heap.repeated(words[0], words[1])),
            Reversed => collection(|rt, words| rt.heap.reversed(words[0])),
            Without => collection(|rt, words| rt.heap.without(words[0], words[1])),
            Transposed => collection(|rt, words| rt.heap.transposed(words[0])),

            ToText => self.text_of(&values[0], types[0]),
            Join => self.join_as_text(values, types[0]),
            Split => collection(|rt, words| rt.heap.split(words[0], words[1])),
            Numbers => collection(|rt, words| rt.heap.numbers(words[0])),
            Ord => self.character_code(word(0)),
            Chr => self.values.character(word(0)).word(),

            Next | At | ReachDistance | ReachPath | IndexOf | ToInt => {
                unreachable!("`{name}` may give `none`, so it belongs in `optional.rs`")
            }
            Neighbors | Ray | Squares | Blocks | Placements | Take | Drop | Enumerate | Zip
            | Pairwise | Runs | Chunks | Keys | Values | Combinations | Subsets | Permutations
            | Arrangements | Product => {
                unreachable!("`{name}` makes its items one at a time, in `iteration/lazy.rs`")
            }
            Grow | Shrink | Reverse | Settle | SettleArea | Slide | Shift | ShiftArea | Rotate
            | RotateLayer | Flip | Fence | Unfence => {
                unreachable!("`{name}` changes the board, so it belongs in `actions.rs`")
            }
            Count | Tally | Intersection | MultiplyAll | Pick | Sized | Shuffled | Used | Board
            | BoardOver => {
                unreachable!("`{name}` lowers its own argument, so `builtin` has an arm for it")
            }
        };
        Val::of(answer)
    }

    /// `case` or `part`. A file has cases or parts but not both, and the other is always 1.
    fn round_number(&self, builtin: Builtin) -> Word {
        let has_parts = matches!(self.program.repetition, Repetition::Parts(_));
        if has_parts == (builtin == Builtin::Part) {
            self.ir.frozen(context::CASE_OR_PART)
        } else {
            1.into()
        }
    }
}
