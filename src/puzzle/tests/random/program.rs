//! Draws a whole program: its declarations, and a `run` that fills the state and then changes it.

use super::generator::Generator;
use super::sorts::{Bindings, KINDS, Word};
use super::spelling::laid_out;
use super::stores::Store;
use crate::puzzle::tests::Dice;

/// A longer program is drawn again, since it would cost more than the several that it could be.
const MAX_LENGTH: usize = 3_000;
/// How many statements of `run` are drawn freely, after those that fill the state.
const EPISODES: usize = 2;
/// The last covers the same cells whichever way it faces.
const PICTURES: [&str; 5] =
    ["| @ T", "| T . | # @", "| . T . | # @ #", "| @ . T", "| . T . | # @ # | . # ."];

/// A rules file, and its input.
pub(super) struct Case {
    pub source: String,
    pub input: String,
}

pub(super) fn draw(seed: u64) -> Case {
    let mut dice = Dice::new(seed);
    loop {
        let mut generator = Generator::new(dice);
        let declarations = generator.declarations();
        let source: String =
            declarations.iter().map(|it| laid_out(&generator.world.respelt(it))).collect();
        if source.len() <= MAX_LENGTH {
            return Case { source, input: generator.world.input };
        }
        dice = generator.dice;
    }
}

impl Generator {
    fn declarations(&mut self) -> Vec<String> {
        let mut kinds = KINDS.to_vec();
        kinds.retain(|kind| self.world.is_roomy() || !matches!(*kind, "Slab" | "Glyph"));
        self.dice.shuffle(&mut kinds);
        kinds.truncate(self.dice.pick(&[0, 0, 0, 1, 1, 2, 2]));
        let switches = [
            ("pieces", !kinds.is_empty()),
            ("risky", self.one_in(10)),
            ("outside", self.one_in(2)),
            ("ground", self.one_in(5)),
            ("fails", false),
            ("jumps", false),
        ];
        self.context.banned.extend(switches.iter().filter(|it| !it.1).map(|it| it.0));
        for kind in &kinds {
            self.declare(kind, vec!["kind", kind]);
            if self.one_in(2) {
                self.declare(kind, vec!["solid", kind]);
            }
        }
        self.declare_stores(&kinds);

        // The episodes come first, since they may add to the state that the rest fills and shows.
        let episodes: Vec<_> = (0..EPISODES).filter_map(|_| self.episode()).collect();
        let pieces: Vec<_> = kinds.iter().map(|kind| self.kind(kind)).collect();
        self.context.banned.push("spares");
        let statements = [self.set_up(&kinds), episodes].concat();
        let mut declarations = self.prelude(&kinds);
        let stores = self.stores().into_iter().filter(|store| store.role[0] != "field");
        declarations.extend(stores.map(|store| self.store_declaration(&store)));
        declarations.extend(pieces);
        declarations.push(self.state_def(&kinds));
        if self.flags.contains(&"named") {
            declarations.push("shape Ell { | # . | # # }".into());
        }
        declarations.extend(self.records.iter().map(|(_, text)| text.clone()));
        declarations.extend(self.functions.iter().map(|function| function.text.clone()));
        declarations.push(format!("run {{ {} }}", statements.join("; ")));
        declarations
    }

    fn prelude(&mut self, kinds: &[Word]) -> Vec<String> {
        let mut prelude = vec![
            self.world.declaration.clone(),
            "tiles Ground {Open = '.', Wall = '#', Key = 1..3}".into(),
        ];
        if !self.is_banned("input") {
            prelude.push(self.world.repetition.into());
            prelude.push(super::world::INPUT.into());
        }
        if !kinds.is_empty() {
            prelude.push("def upcast(any: piece) = any".into());
            prelude.push(format!("def everyone(): [piece] = {}", kinds.join(" + ")));
        }
        prelude
    }

    fn kind(&mut self, kind: Word) -> String {
        let mut members = Vec::new();
        let is_solid = self.names.iter().any(|name| name.sort == ["solid", kind]);
        members.extend(is_solid.then(|| "solid".to_string()));
        members.extend(self.one_in(3).then(|| "falls off".to_string()));
        match kind {
            "Slab" => {
                let (rows, columns) = self.dice.pick(&[(1, 2), (2, 1), (2, 2), (1, 3)]);
                members.push(format!("shape rect({rows}, {columns})"));
            }
            "Glyph" => {
                let facing = self.dice.pick(&["", "facing east "]);
                let picture = self.dice.pick(&PICTURES);
                members.push(format!("shape {facing}{{ {picture} }}; mark tip = 'T'"));
            }
            "Blob" => members.push("shape cells".into()),
            "Worm" => members.push("shape chain".into()),
            _ => {}
        }
        let fields = self.stores().into_iter().filter(|store| store.role == ["field", kind]);
        members.extend(fields.map(|field| self.store_declaration(&field)));
        if self.one_in(4) {
            let test = "$pure$$ban sequence$blocked $new spot$ when $1$ == $some cell$ or \
                ($1$.row + $1$.col) % 2 == 0 and $bool$";
            members.extend(self.top_level(test, Bindings::default()));
        }
        match members.is_empty() {
            true => format!("piece {kind} {{}}"),
            false => format!("piece {kind} {{ {} }}", members.join("; ")),
        }
    }

    fn episode(&mut self) -> Option<String> {
        let form = match self.is_banned("pieces") || self.one_in(2) {
            true => "$compound$; print state()",
            false => "if let $let P$ = $maybe P$ { $compound$ }; print state()",
        };
        self.context.nesting = 1;
        self.top_level(form, Bindings::default())
    }

    /// Statements that place pieces, and give most stores values that are not constants.
    fn set_up(&mut self, kinds: &[Word]) -> Vec<String> {
        let bound = |letters: &[Word], types: &[Word]| Bindings::default().unified(letters, types);
        let mut statements = Vec::new();
        self.context.depth = self.max_depth;
        for kind in kinds.repeat(3) {
            statements.extend(
                bound(&["K"], &[kind]).and_then(|it| self.top_level("try $placement K$", it)),
            );
        }
        self.context.depth -= 1;
        for Store { name, role, ty } in self.stores().into_iter().skip(1) {
            let form = match role[0] {
                _ if self.one_in(5) => continue,
                "layer" => {
                    "for $new cell$ in world if ($1$.row * 2 + $1$.col + $small$) % 3 != 0 \
                    { STORE[$1$] = $into T$ }"
                }
                "field" => "for $let K$ in $kind K$ { $1$.STORE = $into T$ }",
                "global" if matches!(ty[0], "list" | "set" | "map") => "STORE += $T$",
                "global" => "STORE = $into T$",
                _ => continue,
            };
            // The store is hidden meanwhile, or it would mostly be filled from itself.
            let index = self.names.iter().position(|it| it.text == name).expect("it is declared");
            let hidden = self.names.remove(index);
            let letters = &["K", "T"][usize::from(role[0] != "field")..];
            let bindings = bound(letters, &[&role[1..], &ty].concat());
            let statement = bindings.and_then(|it| self.top_level(form, it));
            statements.extend(statement.map(|it| it.replace("STORE", &name)));
            self.names.insert(index, hidden);
        }
        statements
    }

    /// Fills in a form with a budget of its own, and puts the scope back as it was.
    fn top_level(&mut self, form: &'static str, bindings: Bindings) -> Option<String> {
        let (outer, names) = (self.context.clone(), self.names.len());
        self.tried = 0;
        let text = self.fill(form, bindings);
        self.names.truncate(names);
        self.context = outer;
        text
    }
}
