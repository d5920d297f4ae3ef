//! The state of a program: its globals, layers and fields, and the def that shows all of it.
//!
//! There is little state, so that code which is drawn independently tends to share it.

use std::mem;

use super::generator::Generator;
use super::sorts::{self, KINDS, Sort, Word};

const SCALARS: [Word; 20] = [
    "int", "int", "int", "int", "int", "cell", "cell", "spot", "bool", "text", "side", "dir",
    "Ground", "Ground", "reach", "reach", "route", "area", "turn", "shape",
];

/// The types that are made of others, and the class of each part.
const COMPOUNDS: [(Word, &[Word]); 8] = [
    ("list", &["T"]),
    ("list", &["T"]),
    ("list", &["T"]),
    ("maybe", &["V"]),
    ("set", &["O"]),
    ("map", &["O", "T"]),
    ("pair", &["T", "T"]),
    ("record", &["T"]),
];

/// How many globals get their types only when some expression wants one.
const SPARES: usize = 2;

pub(super) struct Store {
    pub name: String,
    /// `global`, `constant`, `layer`, or `field` and a kind.
    pub role: Sort,
    pub ty: Sort,
}

impl Generator {
    /// Every program has a `tally`, which counts things that would otherwise leave no trace.
    pub fn declare_stores(&mut self, kinds: &[Word]) {
        self.declare("tally", vec!["global", "int"]);
        if !self.is_banned("ground") {
            self.declare("ground", vec!["layer", "Ground"]);
        }
        // Most sweeps need a layer of numbers.
        if self.one_in(4) {
            let name = self.fresh("l");
            self.declare(&name, vec!["layer", "int"]);
        }
        for _ in 0..1 + self.dice.below(2) {
            let role = match self.dice.below(12) {
                0..3 if !kinds.is_empty() => vec!["field", self.dice.pick(kinds)],
                0..8 => vec!["layer"],
                8 => vec!["constant"],
                _ => vec!["global"],
            };
            let mut ty = self.any_type(kinds, 2);
            // `find_all(Wall)` could not tell two layers of tiles apart.
            if role == ["layer"] && ty.contains(&"Ground") && !self.is_banned("ground") {
                continue;
            }
            if !has_constant(&ty) {
                ty.insert(0, "maybe");
            }
            let name = self.fresh(&role[0][..1]);
            self.declare(&name, [role, ty].concat());
        }
        for _ in 0..SPARES {
            let name = self.fresh("g");
            self.declare(&name, vec!["spare"]);
        }
    }

    /// Makes a spare name a global of this type.
    pub fn adopt_spare(&mut self, ty: &[Word]) -> Option<String> {
        let spare =
            self.names.iter_mut().find(|name| name.sort == ["spare"] && has_constant(ty))?;
        self.clock += 1;
        (spare.sort, spare.touched) = ([&["global"], ty].concat(), self.clock);
        Some(spare.text.clone())
    }

    pub fn stores(&self) -> Vec<Store> {
        let stores = self.names.iter().filter_map(|name| {
            let (role, ty) = name.sort.split_at(match name.sort[0] {
                "global" | "constant" | "layer" => 1,
                "field" => 2,
                _ => return None,
            });
            Some(Store { name: name.text.clone(), role: role.to_vec(), ty: ty.to_vec() })
        });
        stores.collect()
    }

    pub fn store_declaration(&mut self, Store { name, role, ty }: &Store) -> String {
        // Most real layers of numbers start at 0, and those are stored as they are.
        let is_plain = role[0] == "layer" && ty[..] == ["int"] && self.one_in(2);
        let start = if is_plain { "0".into() } else { self.constant(ty) };
        let typed = format!("{name}: {} = {start}", self.spelt(ty));
        match role[0] {
            "global" => format!("var {typed}"),
            "constant" => format!("let {typed}"),
            "layer" if self.is_banned("outside") => format!("layer {typed}"),
            "layer" => format!("layer {typed}, outside {}", self.constant(ty)),
            _ => typed,
        }
    }

    /// A value that can be worked out before there is a board.
    fn constant(&mut self, ty: &[Word]) -> String {
        let (names, outer) = (mem::take(&mut self.names), self.context.clone());
        self.context.banned.extend(["calls", "pieces", "board", "risky"]);
        (self.tried, self.context.depth) = (0, self.max_depth);
        let value = self.grow(ty);
        (self.names, self.context) = (names, outer);
        let empty = match ty[0] {
            "list" => "[]",
            "maybe" => "none",
            _ => "{}",
        };
        value.unwrap_or(empty.into())
    }

    fn any_type(&mut self, kinds: &[Word], depth: usize) -> Sort {
        if depth == 0 || self.dice.below(5) < 2 {
            return vec![match self.dice.pick(&SCALARS) {
                _ if !kinds.is_empty() && self.one_in(4) => {
                    self.dice.pick(&[kinds, &["piece"]].concat())
                }
                "shape" if self.is_banned("squares") => "square",
                scalar => scalar,
            }];
        }
        let (head, classes) = self.dice.pick(&COMPOUNDS);
        let mut ty = vec![head];
        for class in classes {
            let depth = if self.one_in(3) { depth - 1 } else { 0 };
            let part = self.any_type(kinds, depth);
            ty.extend(if sorts::admits(class, &part) { part } else { vec!["int"] });
        }
        ty
    }

    /// A def that gives the whole state as a text.
    pub fn state_def(&mut self, kinds: &[Word]) -> String {
        let mut parts = Vec::new();
        for Store { name, role, ty } in self.stores() {
            parts.push(match role[..] {
                ["layer"] if self.is_banned("finite") => {
                    let values = format!("{name}[used({name})]");
                    format!(
                        "(used({name}), {})",
                        self.shown(&values, &[&["list"], &ty[..]].concat())
                    )
                }
                ["layer"] => self.shown(&format!("{name}[world]"), &[&["list"], &ty[..]].concat()),
                ["field", kind] => {
                    format!("[{} for p in {kind}]", self.shown(&format!("p.{name}"), &ty))
                }
                _ => self.shown(&name, &ty),
            });
        }
        for kind in kinds {
            parts.push(format!("[(p, p.facing, p.cells) for p in {kind}]"));
            // A program that never asks this may be lowered without a table of who stands where.
            if self.one_in(3) {
                parts.push(format!("[(c, p.number) for c in world for p in {kind}.on(c)]"));
                parts.extend(
                    self.one_in(2).then(|| format!("[count({kind}.on(c)) for c in world]")),
                );
            }
        }
        if self.flags.contains(&"fences") {
            parts.push("[count(neighbors(c)) for c in world]".into());
        }
        let parts: Vec<_> = parts.iter().map(|part| format!("text({part})")).collect();
        format!("def state(): text = join([{}], \" / \")", parts.join(", "))
    }
}

/// Whether a type has a value while there are no pieces and nothing to search.
fn has_constant(ty: &[Word]) -> bool {
    let needs_board = |word| KINDS.contains(word) || ["piece", "reach", "route"].contains(word);
    matches!(ty[0], "list" | "set" | "map" | "maybe") || !ty.iter().any(needs_board)
}
