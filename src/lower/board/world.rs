//! Makes the world during the set-up, once its size is known.

use crate::ir::{Structured, Word};
use crate::lower::Lowerer;
use crate::lower::emit::Val;
use crate::lower::iteration::Pass;
use crate::program::{
    Expr, ExprKind, Extent, Face, Folding, LayerId, Resource, Setup, Type, World,
};
use crate::runtime::Style;
use crate::runtime::places::Edit;
use crate::runtime::world::{Area, NOT_A_NET};

impl Lowerer<'_> {
    pub fn make_world(&mut self, world: &World) {
        match &world.extent {
            Extent::AsRead => {
                let [rows, columns] = self.measure_world();
                self.add_face(rows, columns);
            }
            Extent::Sized(sizes) => match self.values_of(sizes).as_slice() {
                [levels, rows, columns] => {
                    self.ir.call_runtime(
                        "add_face",
                        [levels.word(), rows.word(), columns.word()],
                        |rt, [levels, rows, columns]| {
                            (0..levels).try_for_each(|_| rt.add_face(rows, columns).map(drop))
                        },
                    );
                }
                sizes => drop(self.add_face(sizes[0].word(), sizes[1].word())),
            },
            Extent::Holding(cells) => self.hold(cells),
            Extent::Faces(faces) => faces.iter().for_each(|face| self.declare_face(face)),
        }
        self.ir.call_runtime("finish_world", [], |rt, []| rt.finish_world());
        self.world.is_before_world = false;
        self.make_layers();
    }

    /// A map that is no net is a fault of the input, and is reported as a false assumption is.
    pub fn fold(&mut self, folding: Folding, layer: LayerId, blank: i64) {
        let step = self.program.setup.iter().find(|step| matches!(step, Setup::Joins(_)));
        let step = step.expect("a fold stands among the joins");
        let map = self.program.items_read(step, vec![Resource::Layer(layer)]);
        let span = self.ir.span();
        self.ir.call_runtime("fold", [], move |rt, []| match rt.fold(folding, layer, blank) {
            Err(error) if error.code() == NOT_A_NET => {
                rt.input.report_false_assumption(error.at(span, "declared here"), &map)
            }
            outcome => outcome,
        });
    }

    /// Makes the bounds of some cells the world. An area is not listed for that.
    fn hold(&mut self, cells: &Expr) {
        if let ExprKind::ToList(area) = &cells.kind
            && area.ty == Type::Area
        {
            let area = self.value(area);
            self.ir.call_variadic("hold", &area.words, |rt, area| {
                rt.hold((Area::from_words(area), 1))
            });
            return;
        }
        let cells = self.word(cells);
        self.ir.call_runtime("hold", [cells], |rt, [cells]| rt.hold(rt.bounding_box(cells)?));
    }

    /// Gives the new face as an area.
    fn add_face(&mut self, rows: Word, columns: Word) -> Val {
        let corner = self.ir.call_runtime("add_face", [rows, columns], |rt, [rows, columns]| {
            Ok(rt.add_face(rows, columns)?.corner)
        });
        Val::from_words([corner, rows, columns])
    }

    /// Makes a named face, or a family of them, and sets the global that holds it.
    fn declare_face(&mut self, face: &Face) {
        let global = &self.program[face.global];
        let sized = |l: &mut Self, key: &Val, key_type: Option<Type>| {
            let (rows, columns, name) =
                (l.word(&face.rows), l.word(&face.columns), global.name.clone());
            l.ir.call_variadic("name_face", &key.words, move |rt, key| {
                let key =
                    key_type.as_ref().map(|ty| format!("[{}]", rt.show(ty, key, Style::Source)));
                rt.board.face_names.push(format!("{name}{}", key.unwrap_or_default()));
                Ok(())
            });
            l.at(global.span, |l| l.add_face(rows, columns))
        };
        let value = match &face.family {
            None => sized(self, &Val::default(), None),
            Some((local, keys)) => {
                let layout = self.values.item_layout(&global.ty);
                let map = self.values.new_collection(layout);
                self.each(keys, Pass::HEAVY, &mut |l, key| {
                    l.scoped(|l| {
                        l.bind_fixed(*local, key.clone());
                        let area = sized(l, &key, Some(keys.ty.item_type().clone()));
                        l.values.edit_one(map, layout, Edit::Insert, &Val::joined([&key, &area]));
                    });
                });
                Val::of(map)
            }
        };
        self.set_global(face.global, &value);
    }
}
