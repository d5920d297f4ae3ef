//! The entry function: the set-up, and then `run`.

use super::emit::field;
use super::pass::Pass;
use super::survey::item_type;
use super::value::Val;
use super::{Lowerer, Mode};
use crate::ir::{self, Word};
use crate::program::{Extent, Face, GlobalId, Setup, Type, World};
use crate::runtime::Style;
use crate::runtime::places::Edit;

impl Lowerer<'_> {
    pub(super) fn entry(&mut self) -> ir::Function {
        self.function(0, |l| {
            l.list_tile_values();
            for (index, step) in l.program.setup.iter().enumerate() {
                l.numbered_step(index, step, |l| l.tidily(|l| l.set_up(step)));
            }
            l.end_of_input();
            if l.mode != Mode::Generate {
                l.cx.outermost = true;
                l.observe_run(&l.program.run);
            }
            Vec::new()
        })
    }

    fn set_up(&mut self, step: &Setup) {
        match step {
            Setup::World => {
                if let Some(world) = &self.program.world {
                    self.at(world.span, |l| l.make_world(world));
                }
            }
            Setup::Joins(joins) => self.statements(joins),
            Setup::Init(global, value) => {
                let value = self.value(value);
                self.set_global(*global, &value);
            }
            Setup::Read(_) | Setup::EndLine | Setup::Assume { .. } | Setup::Fit => {
                self.input_step(step)
            }
        }
    }

    /// Gives a global its first value.
    pub(super) fn set_global(&mut self, global: GlobalId, value: &Val) {
        let place = self.schema.globals[global.index()];
        self.store_value(field(place.at, 0), place.layout, value);
    }

    fn list_tile_values(&mut self) {
        for (id, tiles) in self.program.tiles.iter().enumerate() {
            for (index, variant) in (0..).zip(&tiles.variants) {
                if let Some(values) = &variant.values {
                    let list = self.value(values);
                    self.store(field(self.schema.tile_values[id], index * 8), list.word());
                }
            }
        }
    }

    fn make_world(&mut self, world: &World) {
        match &world.extent {
            Extent::AsRead => {
                let [rows, columns] = self.measure_world();
                self.add_face(rows, columns);
            }
            Extent::Sized(sizes) => match self.arguments(sizes, false).as_slice() {
                [levels, rows, columns] => {
                    self.host(
                        [levels.word(), rows.word(), columns.word()],
                        |rt, [levels, rows, columns]| {
                            (0..levels).try_for_each(|_| rt.add_face(rows, columns).map(drop))
                        },
                    );
                }
                sizes => drop(self.add_face(sizes[0].word(), sizes[1].word())),
            },
            Extent::Faces(faces) => faces.iter().for_each(|face| self.declare_face(face)),
        }
        self.host([], |rt, []| rt.finish_world());
        self.make_layers();
    }

    fn add_face(&mut self, rows: Word, columns: Word) -> Val {
        let corner = self
            .host([rows, columns], |rt, [rows, columns]| Ok(rt.add_face(rows, columns)?.corner));
        Val::from_words([corner, rows, columns])
    }

    fn declare_face(&mut self, face: &Face) {
        let global = &self.program[face.global];
        let sized = |l: &mut Self, key: &Val, key_type: Option<Type>| {
            let (rows, columns, name) =
                (l.word(&face.rows), l.word(&face.columns), global.name.clone());
            l.host_all(&key.words, move |rt, key| {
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
                let layout = self.schema.item_layout(&global.ty);
                let map = self.new_collection(layout);
                self.each(keys, Pass::HEAVY, &mut |l, key| {
                    l.scoped(|l| {
                        l.fix(*local, key.clone());
                        let area = sized(l, &key, Some(item_type(&keys.ty).clone()));
                        l.edit_one(map, layout, Edit::Insert, &Val::joined([&key, &area]));
                    });
                });
                Val::of(map)
            }
        };
        self.set_global(face.global, &value);
    }
}
