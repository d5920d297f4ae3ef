//! Grows a program from the forms, in its plain spelling and in its disguise at once.

use super::forms::{DECLARATIONS, FORMS, OPAQUE, SQUARE_DECLARATIONS, WORLDS};
use crate::puzzle::tests::Dice;

/// The plain program and its disguise.
pub(super) fn spellings(seed: u64) -> [String; 2] {
    let mut dice = Dice::new(seed);
    let (world, square) = dice.pick(WORLDS);
    let mut generator =
        Generator { dice, square, locals: Vec::new(), names: 0, barred: "", together: false };
    let mut text = format!("# seed {seed}\nworld {world}\n");
    for (name, ty) in OPAQUE {
        text += &format!("«def same_{name}(v: {ty}): {ty} = ");
        text += &format!("if never {{ same_{name}(v) }} else {{ v }}\n»");
    }
    for declaration in DECLARATIONS.iter().chain(SQUARE_DECLARATIONS.iter().filter(|_| square)) {
        let (barred, form) = declaration.split_once('|').unwrap_or_default();
        generator.barred = barred;
        text += &(generator.fill(form.trim(), 5) + "\n");
    }
    [spelt(&text, ['«', '»']), spelt(&text, ['‹', '›'])]
}

/// The text without what lies between these brackets, and without the other two.
fn spelt(text: &str, [open, close]: [char; 2]) -> String {
    let mut depth = 0;
    let is_kept = |character: &char| {
        depth += i32::from(*character == open) - i32::from(*character == close);
        depth == 0 && !"«»‹›".contains(*character)
    };
    text.chars().filter(is_kept).collect()
}

struct Generator {
    dice: Dice,
    square: bool,
    /// The sort and the name of each local in scope.
    locals: Vec<(&'static str, String)>,
    names: u32,
    /// The flags of the forms that the declaration being written may not use.
    barred: &'static str,
    together: bool,
}

impl Generator {
    fn fill(&mut self, form: &'static str, depth: usize) -> String {
        self.names += 1;
        let (name, mut text) = (format!("v{}", self.names), String::new());
        let was_together = self.together;
        self.together |= form.starts_with("together");
        let mut parts = form.split('$');
        while let Some(literal) = parts.next() {
            text += &literal.replace('@', &name).replace('&', "@");
            let Some(hole) = parts.next() else { break };
            let (sort, bound) = hole.split_once(':').unwrap_or((hole, ""));
            let outer = self.locals.len();
            self.locals.extend(bound.split_terminator(',').map(|sort| (sort, name.clone())));
            text += &self.grow(sort, depth.saturating_sub(1));
            self.locals.truncate(outer);
        }
        self.together = was_together;
        text
    }

    fn grow(&mut self, sort: &'static str, depth: usize) -> String {
        let locals: Vec<_> = self.locals.iter().filter(|local| local.0 == sort).cloned().collect();
        let is_leaf = depth == 0 || self.dice.below(6) == 0;
        let forms = self.forms(sort);
        let odds = if is_leaf { 2 } else { 4 };
        let text = if forms.is_empty() || (!locals.is_empty() && self.dice.below(odds) == 0) {
            self.dice.pick(&locals).1
        } else {
            let fitting = forms.iter().filter(|form| form.contains('$') != is_leaf);
            let fitting: Vec<_> = fitting.copied().collect();
            let form = self.dice.pick(if fitting.is_empty() { &forms } else { &fitting });
            self.fill(form, depth)
        };
        let opaque = OPAQUE.iter().any(|(name, _)| *name == sort) && self.dice.below(3) == 0;
        if opaque { format!("«same_{sort}(»{text}«)»") } else { text }
    }

    fn forms(&self, sort: &str) -> Vec<&'static str> {
        let lines = FORMS.iter().find(|(name, _)| *name == sort).map_or("", |(_, lines)| lines);
        let allowed = lines.lines().filter_map(|line| {
            let (flags, form) = line.split_once('|').unwrap_or(("", line));
            let is_barred = |flag| match flag {
                'Q' => !self.square,
                'A' if self.together => true,
                _ => self.barred.contains(flag),
            };
            (!flags.trim().chars().any(is_barred)).then_some(form.trim())
        });
        allowed.filter(|form| !form.is_empty()).collect()
    }
}
