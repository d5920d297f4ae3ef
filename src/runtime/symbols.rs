//! Names the words at fixed addresses, for listings of the IR.

use super::schema::Schema;
use super::world::endless;
use super::{Addr, context};
use crate::ir::WORD_SIZE;
use crate::ir::print::Symbols;

/// Each constant of a module, beside its name in lower case.
macro_rules! named {
    ($module:ident: $($name:ident)*) => {
        [$(($module::$name, stringify!($name).to_lowercase())),*]
    };
}

impl Schema {
    pub fn symbols(&self) -> Symbols {
        let mut symbols = Symbols::default();
        let mut define = |start: Addr, words: usize, name: String| {
            for word in 1..words as Addr {
                symbols.define(start + word * WORD_SIZE, format!("{name}.{word}"));
            }
            symbols.define(start, name);
        };
        for (address, name) in named!(context:
            POOL_TOP CLOCK CASE_OR_PART STRIDE RECIPROCAL LEVEL_STRIDE ROWS COLUMNS FACES FIRST_SLOT
            FIRST_CELL
            CORNER FACE_TABLE ROW_TABLE FLAGS FENCES SOLIDS PENDING_WRITES PENDING_MOVES WRAPS
            PASSES JOURNAL JOURNAL_TOP JOURNAL_END JOURNAL_MARK JOURNAL_OWNS
        ) {
            define(address, 1, format!("runtime.{name}"));
        }
        let extra_results = (context::PENDING_WRITES - context::EXTRA_RESULTS) / WORD_SIZE;
        define(context::EXTRA_RESULTS, extra_results as usize, "runtime.extra_results".into());

        let program = &self.program;
        if program.is_endless() {
            define(endless::header::LIMITS, 6, "runtime.limits".into());
            define(endless::header::CACHE, 1, "runtime.chunk_cache".into());
            define(endless::header::LISTED, program.layers.len() + 1, "runtime.listed".into());
        }
        for (global, info) in program.globals.iter().zip(&self.globals) {
            if !global.name.is_empty() && self.width(&global.ty) > 0 {
                define(info.at, self.width(&global.ty), global.name.clone());
            }
        }
        for (layer, info) in program.layers.iter().zip(&self.layers) {
            let (name, width) = (&layer.name, self.width(&layer.ty));
            define(info.base_at, 1, format!("{name}.base"));
            define(info.default_at, width, format!("{name}.default"));
            define(info.outside_at, width, format!("{name}.outside"));
            define(info.shadow_at, 2, format!("{name}.shadow"));
            if let Some(at) = info.trackers_at {
                define(at, 1, format!("{name}.trackers"));
            }
        }
        for (kind, info) in program.kinds.iter().zip(&self.kinds) {
            let words = super::pieces::kind_header::WORDS;
            define(info.header_at, words, format!("{}.header", kind.name));
        }
        symbols
    }
}
