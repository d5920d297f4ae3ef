//! The built-ins. Those that make their items one at a time are in `sources`, and those that may
//! give `none` in `optionals`.

mod actions;
mod collections;
mod geometry;
mod numbers;

use super::Lowerer;
use super::emit::field;
use super::moves::Motion;
use super::sources::is_lazy;
use super::value::Val;
use crate::builtins::Builtin;
use crate::program::{Expr, Type};
use crate::runtime::pieces::record;
use crate::runtime::query::search_record;

impl Lowerer<'_> {
    pub(super) fn builtin(&mut self, call: &Expr, builtin: Builtin, arguments: &[Expr]) -> Val {
        match builtin {
            _ if is_lazy(builtin) => self.collect(call),
            Builtin::Count => Val::of(self.count(&arguments[0])),
            Builtin::Tally => self.tally(&arguments[0], &call.ty),
            Builtin::Pick => self.pick(&arguments[0]),
            Builtin::Shuffled => self.shuffled(&arguments[0]),
            Builtin::MultiplyAll => self.multiply_all(&arguments[0]),
            Builtin::Grow => {
                self.move_piece(&arguments[0], Motion::Grow, &arguments[1]);
                Val::default()
            }
            _ if call.ty == Type::Unit => {
                self.action(builtin, arguments);
                Val::default()
            }
            _ => {
                let values = self.arguments(arguments, false);
                let types: Vec<&Type> = arguments.iter().map(|argument| &argument.ty).collect();
                self.apply(builtin, &values, &types, &call.ty)
            }
        }
    }

    /// A built-in that needs only the values of its arguments.
    pub(super) fn apply(
        &mut self,
        builtin: Builtin,
        values: &[Val],
        types: &[&Type],
        result: &Type,
    ) -> Val {
        use Builtin::*;
        let subject = |l: &Self, word: i64| Val::of(l.load(field(values[0].word(), word)));
        match builtin {
            Add | Subtract | Multiply | Divide | Remainder | Power | Negate | Forever | Abs
            | Sign | Gcd | Lcm | BitAnd | BitOr | BitXor | Case | Part | BoolToInt => {
                Val::of(self.number(builtin, values))
            }
            Lesser | Greater => self.extreme(builtin == Greater, values, result),

            North | NorthEast | East | SouthEast | South | SouthWest | West | NorthWest | Up
            | Down | Here | Sides | Diagonals | Compass | Left | Right | Around | Straight => {
                self.geometric_constant(builtin)
            }
            MakeDir | MakeDir3 | DirRow | DirCol | DirLevel | DirLeft | DirRight | DirTurned
            | DirNegate | DirAdd | DirSubtract | DirScale | Toward => {
                self.direction(builtin, values)
            }
            MakeCell | MakeCell3 | MakeCellOn | CellRow | CellCol | CellLevel | CellAdd
            | CellRetreat | CellSubtract | Distance | Distance2 => self.cell(builtin, values),
            World | Rect | Bounds | Overlap | AreaCorner | AreaRows | AreaCols | Edge | Beyond => {
                self.area(builtin, values, result)
            }
            Spiral | Lanes | Ring | MakeShape | ShapeRows | ShapeCols | ShapeTurned
            | ShapeMirrored | Rotations | Symmetries | Stamp => {
                Val::of(self.figure(builtin, &Val::joined(values)))
            }

            Facing => subject(self, record::FACING),
            Number => subject(self, record::NUMBER),
            Placed => Val::of(self.ne(subject(self, record::SLOT).word(), 0)),
            Cells => Val::of(self.make([values[0].word()], |rt, [piece]| rt.piece_cells(piece))),
            ReachDepth => subject(self, search_record::DEPTH),

            Concat | Repeated | Reversed | Without | Transposed | TextConcat | TextRepeated
            | Union | Difference | Intersection | Merge | MapWithout => {
                Val::of(self.combine(builtin, values, result))
            }
            ToText | Join | Split | Numbers | Ord | Chr => {
                Val::of(self.text(builtin, values, types[0]))
            }

            Next | At | ReachDistance | ReachPath | IndexOf | ToInt | Neighbors | Ray | Squares
            | Blocks | Placements | Take | Drop | Enumerate | Zip | Pairwise | Runs | Chunks
            | Keys | Values | Combinations | Subsets | Permutations | Arrangements | Product
            | Count | Tally | MultiplyAll | Pick | Shuffled | Grow | Shrink | Reverse | Settle
            | Shift | Rotate | RotateLayer | Flip | Fence | Unfence => {
                unreachable!(
                    "`{}` needs more than the values of its arguments",
                    builtin.entry().name
                )
            }
        }
    }
}
