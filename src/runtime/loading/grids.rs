//! Fills a layer from a grid of the input.

use std::mem;

use smallvec::{SmallVec, smallvec};

use super::ranges::RangeSchema;
use crate::diagnostic::Diagnostic;
use crate::input::{
    DISTINCT_VALUE_SIZE, Extent, GridFace, GridSpec, Limits, PendingPlacement, PerDomain, Placed,
    Quota,
};
use crate::program::{Lattice, LayerId};
use crate::runtime::heap::Handle;
use crate::runtime::world::geometry::{self, Cell};
use crate::runtime::world::{Area, Slot};
use crate::runtime::{Fallible, Runtime, WORD_SIZE};

/// The symbol for the layer's default, in a grid whose symbols are not the values themselves.
const BLANK: i64 = i64::MIN;

/// The bytes that a code of `placing` takes up until its piece is placed.
const PENDING_SIZE: usize = size_of::<Placed>() + size_of::<PendingPlacement>();

/// What is known of a grid before any input is read.
#[derive(Clone)]
pub(crate) struct GridSchema {
    pub grid: GridSpec,
    pub layer: LayerId,
    pub meaning: SymbolMeaning,
    pub quotas: PerDomain<Vec<Quota>>,
    /// The ranges of `placing`, whose codes `grid` lacks until their ends are known.
    pub ranges: Vec<RangeSchema>,
}

/// How a symbol stands for a value of the layer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum SymbolMeaning {
    /// The symbol is the value.
    Itself,
    /// The symbol is a code point, and the value is the text of that character.
    Character,
    /// The symbol less this number is an index into `GridArguments::values`.
    Index(i64),
}

/// What is known of a grid once set-up reaches it.
#[derive(Clone, Copy)]
pub(crate) struct GridArguments<'a> {
    pub limits: Limits,
    /// The list of the values that have codes.
    pub values: Handle,
    /// The rows and columns that one symbol covers.
    pub scale: [i64; 2],
    /// The two ends of each range of `placing`.
    pub range_ends: &'a [i64],
    /// Whether a generator has painted the layer.
    pub is_painted: bool,
}

/// One face of a grid, or all the levels of a world in three dimensions.
#[derive(Clone, Copy)]
pub(super) struct GridRegion {
    lattice: Lattice,
    area: Area,
    levels: i64,
    scale: [i64; 2],
}

impl GridRegion {
    /// The levels, rows and columns of its symbols.
    pub fn extent(self) -> Extent {
        let [rows, columns] = self.scale;
        [self.levels, self.area.rows / rows, self.area.columns / columns].map(|it| it as usize)
    }

    /// The cell that is `down` rows below the north-west corner of the block which a symbol covers.
    /// `row` counts through all the levels.
    pub fn cell(self, row: usize, column: usize, down: i64) -> Cell {
        let rows = self.extent()[1];
        let area = self.area.shifted(geometry::UP * (row / rows) as i64);
        let row = (row % rows) as i64 * self.scale[0] + down;
        area.cell(self.lattice, row, column as i64 * self.scale[1])
    }
}

impl Runtime {
    /// Reads a grid that covers the whole world.
    pub fn read_world(&mut self, schema: &GridSchema, arguments: GridArguments) -> Fallible<()> {
        let faces = self.board.faces.clone();
        if self.board.lattice == Lattice::Cubic {
            return self.read_region(schema, arguments, (faces[0], faces.len() as i64), (0, 1));
        }
        let read = |(index, face)| {
            if schema.grid.is_separated && index > 0 {
                self.input.supply().blank_line(schema.grid.spec.span)?;
            }
            self.read_face(schema, arguments, face, (index, faces.len()))
        };
        faces.iter().copied().enumerate().try_for_each(read)
    }

    /// Reads one area of a layer that the input gives in several. `index_and_count` says which.
    pub fn read_face(
        &mut self,
        schema: &GridSchema,
        arguments: GridArguments,
        area: Area,
        index_and_count: (usize, usize),
    ) -> Fallible<()> {
        if area.rows == 0 {
            return Ok(());
        }
        self.claim_inside(area.corner)?;
        self.claim_inside(area.cell(self.board.lattice, area.rows - 1, area.columns - 1))?;
        self.read_region(schema, arguments, (area, 1), index_and_count)
    }

    fn read_region(
        &mut self,
        schema: &GridSchema,
        arguments: GridArguments,
        (area, levels): (Area, i64),
        (index, face_count): (usize, usize),
    ) -> Fallible<()> {
        let schema = &*schema.with_ranges(arguments.range_ends)?;
        let [rows, columns] = arguments.scale;
        if rows < 1 || columns < 1 || area.rows % rows != 0 || area.columns % columns != 0 {
            let (height, width) = (area.rows, area.columns);
            let message =
                format!("blocks of {rows} x {columns} do not fill an area of {height} x {width}");
            return Err(Diagnostic::error("bad-scale", message));
        }
        let region =
            GridRegion { lattice: self.board.lattice, area, levels, scale: arguments.scale };
        let default = self.word(self.schema.layers[schema.layer.index()].default_at);
        let face = GridFace {
            extent: region.extent(),
            limits: arguments.limits,
            blank: if schema.meaning == SymbolMeaning::Itself { default } else { BLANK },
            index,
            face_count,
            quotas: schema.quotas.get(self.input.domain()).clone(),
            most_pieces: self.heap.memory.room() / PENDING_SIZE,
        };
        if schema.grid.spec.is_distinct {
            let size = face.extent.into_iter().fold(DISTINCT_VALUE_SIZE, usize::saturating_mul);
            self.heap.memory.afford(size.saturating_add(self.input.distinct_size()))?;
        }
        let painted = if arguments.is_painted {
            self.force_painted_grid(schema, arguments, region)?
        } else {
            Vec::new()
        };

        let (mut input, mut stored) = (mem::take(&mut self.input), Ok(()));
        let placed = input.supply().grid(&schema.grid, &face, &mut |row, symbols| {
            if stored.is_ok() {
                stored = self.store_row(schema, arguments, region, row, symbols);
            }
        });
        self.input = input;
        stored?;
        let mut painted = painted.into_iter();
        let placed = placed?;
        self.heap.memory.afford(placed.len() * PENDING_SIZE)?;
        self.heap.memory.charge(placed.len() * size_of::<PendingPlacement>())?;
        for placed in placed {
            let cell = region.cell(placed.row, placed.column, 0);
            let (choice, piece) = (schema.grid.placings[placed.placing].choice, painted.next());
            let pending = PendingPlacement { placed, choice, cell, piece: piece.unwrap_or(0) };
            self.input.queue_placed(&schema.grid, pending)?;
        }
        Ok(())
    }

    fn store_row(
        &mut self,
        schema: &GridSchema,
        arguments: GridArguments,
        region: GridRegion,
        row: usize,
        symbols: &[i64],
    ) -> Fallible<()> {
        let info = self.schema.layers[schema.layer.index()];
        let (pitch, width) = (geometry::pitch(region.lattice), region.scale[1]);
        for down in 0..region.scale[0] {
            let (first_cell, is_endless) = (region.cell(row, 0, down), self.board.is_endless);
            let first = self.claim_inside(first_cell)?;
            if info.xor_encoded && pitch * width == 1 && !is_endless {
                self.store_words(schema, arguments, first, symbols);
                continue;
            }
            let mark = self.heap.pool_top();
            for (column, &symbol) in (0..).zip(symbols) {
                let value = self.value_of(schema, arguments, symbol)?;
                for across in column * width..(column + 1) * width {
                    let slot = match is_endless {
                        true => self.claim_inside(first_cell + across * pitch)?,
                        false => first + across * pitch,
                    };
                    self.set_layer_value(schema.layer, slot, &value)?;
                }
            }
            self.heap.release_to(mark);
        }
        Ok(())
    }

    /// Stores a row on consecutive slots of an xor-encoded layer.
    fn store_words(
        &mut self,
        schema: &GridSchema,
        arguments: GridArguments,
        first: Slot,
        symbols: &[i64],
    ) {
        let info = self.schema.layers[schema.layer.index()];
        let (at, default) = (self.word(info.base_at), self.word(info.default_at));
        let decoded: Vec<i64>;
        let values = match schema.meaning {
            SymbolMeaning::Index(least) => {
                let listed = self.heap.data(arguments.values);
                let value = |symbol: &i64| match *symbol {
                    BLANK => default,
                    symbol => self.word(listed + (symbol - least) * WORD_SIZE),
                };
                decoded = symbols.iter().map(value).collect();
                &decoded
            }
            _ => symbols,
        };
        let size = values.len() * info.size as usize;
        let bytes = self.heap.memory.bytes_mut(at + first * info.size, size);
        match info.size {
            1 => store::<1>(bytes, values, default),
            _ => store::<8>(bytes, values, default),
        }
    }

    fn value_of(
        &mut self,
        schema: &GridSchema,
        arguments: GridArguments,
        symbol: i64,
    ) -> Fallible<SmallVec<[i64; 4]>> {
        let info = self.schema.layers[schema.layer.index()];
        let at = match schema.meaning {
            SymbolMeaning::Itself => return Ok(smallvec![symbol]),
            _ if symbol == BLANK => info.default_at,
            SymbolMeaning::Character => return Ok(smallvec![self.heap.character(symbol)?]),
            SymbolMeaning::Index(first) => self.heap.item_at(arguments.values, symbol - first),
        };
        Ok(self.heap.memory.words(at, self.heap.layout(info.layout).words.len()).collect())
    }
}

/// Stores a row in an xor-encoded layer, whose values have `N` bytes and whose default is `bias`.
fn store<const N: usize>(bytes: &mut [u8], symbols: &[i64], bias: i64) {
    for (slot, symbol) in bytes.as_chunks_mut::<N>().0.iter_mut().zip(symbols) {
        *slot = *(symbol ^ bias).to_le_bytes().first_chunk().expect("a word is the widest");
    }
}
