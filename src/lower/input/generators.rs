//! Runs a `generate`, and dictates what it made to the source, which then gives it back as input.

use super::form_specs::Surroundings;
use super::{failure, named_of};
use crate::diagnostic::Diagnostic;
use crate::ir::Word;
use crate::lower::emit::field;
use crate::lower::survey::item_type;
use crate::lower::value::Val;
use crate::lower::{Lowerer, Mode};
use crate::program::{
    Build, Codes, Expr, ExprKind, Form, FormKind, Generator, Lattice, Named, Target, Type,
};
use crate::runtime::Runtime;
use crate::runtime::heap::EMPTY;
use crate::runtime::pieces::record;
use crate::runtime::world::{Area, geometry};

impl Lowerer<'_> {
    pub(super) fn generate(&mut self, named: &Named, around: &Surroundings) {
        let Some(generator) = named.generator.as_ref().filter(|_| self.mode == Mode::Generate)
        else {
            return;
        };
        let spec = self.form_spec(&named.name, named.span, around);
        let runs = self.act([], move |rt, []| {
            let extent = rt.first_extent();
            rt.input.case_generator().is_some_and(|it| it.begin_generator(&spec, extent))
        });
        self.labelled(|l, done| {
            l.jump_unless(runs, done);
            let cause = l.catching(false, |l| {
                match generator {
                    Generator::Paint(body) => l.statements(body),
                    Generator::Value(value) => {
                        let made = l.value(value);
                        let made = l.keep(&value.ty, made);
                        l.at(value.span, |l| l.force(&named.form, &made));
                    }
                }
                l.act([], |rt, []| {
                    rt.input.case_generator().into_iter().for_each(|it| it.end_generator())
                });
                l.jump(done);
            });
            let name = named.name.clone();
            l.trap(&[cause.into()], move |rt, words| failed(rt, &name, words[0]));
        });
        if let (Generator::Paint(_), FormKind::Grid(grid)) = (generator, &named.form.kind) {
            self.input.painted.push((grid.layer, runs));
        }
    }

    pub(in crate::lower) fn pick(&mut self, items: &Expr) -> Val {
        // Listing the cells of a large world for each pick would take far longer than the rest.
        if let ExprKind::ToList(area) = &items.kind
            && area.ty == Type::Area
        {
            let area = self.value(area).words;
            let index = self.pick_below(self.mul(area[1], area[2]));
            return Val::of(self.act([area[0], area[1], area[2], index], |rt, words| {
                let (area, index) = (Area::from_words(&words), words[3]);
                let (row, column) = (index / area.columns, index % area.columns);
                rt.board.wrap(area.cell(rt.schema.lattice, row, column))
            }));
        }
        let items = self.sequence(items);
        let index = self.pick_below(items.length);
        self.item_of(&items, index)
    }

    fn pick_below(&mut self, count: Word) -> Word {
        let (site, cause) = (self.cx.span.start, self.cause("there is nothing to pick from"));
        self.unless(count, |l| l.fail(cause));
        self.host([count], move |rt, [count]| {
            let index = rt.input.case_generator().map_or(Ok(0), |it| it.pick(site, count as usize));
            index.map(|index| index as i64)
        })
    }

    /// Picks each place's item from those that are left, so that the plainest picks change nothing.
    pub(in crate::lower) fn shuffled(&mut self, items: &Expr) -> Val {
        let (site, list) = (self.cx.span.start, self.word(items));
        Val::of(self.make([list], move |rt, [list]| {
            if list == EMPTY {
                return Ok(EMPTY);
            }
            let mut order: Vec<i64> = (0..rt.heap.len(list)).collect();
            if let Some(case_generator) = rt.input.case_generator() {
                for place in 0..order.len().saturating_sub(1) {
                    let ahead = case_generator.pick(site, order.len() - place)?;
                    order.swap(place, place + ahead);
                }
            }
            rt.heap.gather(list, order.into_iter())
        }))
    }

    fn force(&mut self, form: &Form, value: &Val) {
        match &form.kind {
            FormKind::Int(_) | FormKind::Tile(_) => self.force_word(value.word()),
            FormKind::PieceNumber => {
                self.force_word(self.load(field(value.word(), record::NUMBER)))
            }
            FormKind::Cell(_) => {
                self.act([value.word()], |rt, [cell]| {
                    let flat = usize::from(rt.schema.lattice != Lattice::Cubic);
                    let numbers = geometry::coordinates(rt.schema.lattice, cell).into_iter();
                    rt.input.force(numbers.skip(flat));
                });
            }
            FormKind::Codes { codes, values } => {
                let first = if let Codes::From(first) = *codes { first } else { 0 };
                let words = [&[self.word(values)], &value.words[..]].concat();
                let index = self.host_all(&words, |rt, words| rt.code_index(words[0], &words[1..]));
                self.force_word(self.add(index, first));
            }
            FormKind::Word | FormKind::Char | FormKind::Text => {
                self.act([value.word()], |rt, [text]| {
                    let text = rt.heap.string(text);
                    if let Some(case_generator) = rt.input.case_generator() {
                        case_generator.force_text(text);
                    }
                });
            }
            FormKind::Record { lines, build: Build::Value(_) } => self.scoped(|l| {
                for (index, named) in lines.iter().flatten().filter_map(named_of).enumerate() {
                    let member = l.member(&form.ty, value, l.member_for(form, named, index)).1;
                    l.force(&named.form, &member);
                    if let Target::Local(local) = named.target {
                        l.fix(local, member);
                    }
                }
            }),
            FormKind::Many { item, .. } => {
                self.force_word(self.length(value.word()));
                let ty = item_type(&form.ty);
                self.each_stored(value.word(), ty, &mut |l, value| l.force(item, &value));
            }
            FormKind::Record { .. } | FormKind::Grid(_) => {
                unreachable!("the checker lets no generator give pieces or a grid as a value")
            }
        }
    }

    /// Which member of a record an item of its lines gives. A declared record has its own order.
    fn member_for(&self, record: &Form, named: &Named, index: usize) -> usize {
        let Type::Record(id) = record.ty else { return index };
        self.program[id].fields.iter().position(|field| field.name == named.name).unwrap_or(index)
    }

    fn force_word(&mut self, word: Word) {
        self.act([word], |rt, [word]| rt.input.force([word]));
    }
}

fn failed(rt: &Runtime, item: &str, cause: i64) -> Diagnostic {
    let (span, reason) = failure(rt, cause);
    Diagnostic::error("cannot-draw", format!("the generator of `{item}` failed")).at(span, reason)
}
