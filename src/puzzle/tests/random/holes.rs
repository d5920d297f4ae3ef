//! Fills the holes of one form, from left to right.
//!
//! | Besides a sort, `$` may enclose | Which gives |
//! | --- | --- |
//! | `1`, `2`, ... | the text of the form's first hole, its second, ... again |
//! | `new T` | the name of a new local |
//! | `let T`, `mutable T` | the same, in scope only once the next sort has been filled in |
//! | `spare T` | a new global, if the program may have another |
//! | `fresh` | a name that no other form will use |
//! | `keep 0`, `keep 1` | nothing; only so many of the form's locals stay in scope |
//! | `require solid K` | nothing, if there is such a kind |
//! | `ban FLAGS`, `allow FLAGS` | nothing; it holds for the rest of the form |
//! | `pure` | nothing; the rest of the form may change only its own locals |
//! | `front SORT` | nothing; the code goes before the form, as a comprehension's item does |
//! | `type T` | the type as it is written |
//! | `some cell`, `some square`, `some rectangle` | a literal one that is in the world |
//! | `key` | a key for `by`, which uses one of the form's locals |
//! | `shown T`, `shown locals` | all of a value, or of the latest locals, for `print` |
//! | `change` | a statement that changes something which the code before it has just used |
//! | `observe 1` | a statement that makes the form's first local show in the output |
//! | `call SORT TYPES` | a call of what such a form declares, with parameters of these types |
//! | `signature`, `recursion` | its name and its parameters, or arguments, up to the `)` |
//! | `space` | a space, with which a form cannot start |

use super::generator::Generator;
use super::sorts::{self, Bindings, Sort, Word};

/// A form that is being filled in.
struct Frame {
    bindings: Bindings,
    text: String,
    filled: Vec<String>,
    /// Locals that are named, but not yet in scope.
    pending: Vec<(String, Sort)>,
    /// How many names were in scope before the form.
    outer_names: usize,
}

impl Generator {
    pub fn fill(&mut self, form: &'static str, bindings: Bindings) -> Option<String> {
        let (filled, pending, outer_names) = (Vec::new(), Vec::new(), self.names.len());
        let mut frame = Frame { bindings, text: String::new(), filled, pending, outer_names };
        let mut parts = form.split('$');
        while let Some(literal) = parts.next() {
            frame.text += literal;
            let Some(hole) = parts.next() else { break };
            let words: Vec<_> = hole.split(' ').collect();
            if let Ok(number) = hole.parse::<usize>() {
                frame.text += &frame.filled[number - 1];
            } else if !self.adjust_context(&words, &frame) {
                let text = self.hole(&words, &mut frame)?;
                frame.text += &text;
                frame.filled.push(text);
            }
        }
        Some(frame.text)
    }

    /// Says whether the words were one of the directives that give no text.
    fn adjust_context(&mut self, words: &[Word], frame: &Frame) -> bool {
        match words {
            ["keep", count] => {
                self.names.truncate(frame.outer_names + count.parse::<usize>().unwrap())
            }
            ["ban", flags @ ..] => self.context.banned.extend(flags),
            ["allow", flags @ ..] => self.context.banned.retain(|flag| !flags.contains(flag)),
            ["pure"] => self.forbid_effects(),
            _ => return false,
        }
        true
    }

    pub fn forbid_effects(&mut self) {
        self.context.banned.extend(["acts", "jumps", "fails"]);
        self.context.sealed = self.names.len();
    }

    fn hole(&mut self, words: &[Word], frame: &mut Frame) -> Option<String> {
        Some(match words {
            ["space"] => " ".into(),
            ["require", name @ ..] => {
                self.name(name, &mut frame.bindings).map(|_| String::new())?
            }
            ["spare", ty @ ..] => self.adopt_spare(&frame.bindings.applied(ty))?,
            ["fresh"] => self.fresh("v"),
            ["new", ty @ ..] => {
                let (ty, name) = (self.instantiate(ty, &mut frame.bindings)?, self.fresh("v"));
                self.declare(&name, [&["local"], &ty[..]].concat());
                name
            }
            [word @ ("let" | "mutable"), ty @ ..] => {
                let (role, name) = (if *word == "let" { "local" } else { "var" }, self.fresh("v"));
                frame.pending.push((name.clone(), [&[role], ty].concat()));
                name
            }
            ["front", sort @ ..] => {
                let item = self.hole(sort, frame)?;
                frame.text.insert_str(0, &(item + " "));
                String::new()
            }
            ["type", ty @ ..] => {
                let ty = self.instantiate(ty, &mut frame.bindings)?;
                self.spelt(&ty)
            }
            ["some", "cell"] => self.world.cell(&mut self.dice),
            ["some", shape] => self.world.area(&mut self.dice, *shape == "square"),
            ["key"] => self.key(frame.outer_names)?,
            ["shown", "locals"] => self.shown_locals(0)?.join(", "),
            ["change"] => self.change()?,
            ["shown", ty @ ..] => {
                let ty = self.instantiate(ty, &mut frame.bindings)?;
                let value = self.grow(&ty)?;
                self.shown(&value, &ty)
            }
            ["observe", "1"] if self.is_banned("acts") => return None,
            ["observe", "1"] => format!("tally += 10 * ({} ?? 5)", frame.filled[0]),
            ["signature"] => self.signature(),
            ["recursion"] => {
                let call = self.open_call(&self.unfinished.last()?.clone())?;
                // The local that takes the result is not in scope in the arguments.
                self.bind_pending(frame)?;
                call
            }
            ["call", sort @ ..] => self.call(&frame.bindings.applied(sort))?,
            _ => {
                let mut text = self.code(words, &mut frame.bindings)?;
                // Recent names are favoured, which would make much code as idle as `a = a`.
                for _ in 0..2 {
                    if frame.filled.last() == Some(&text) && text.chars().all(char::is_alphanumeric)
                    {
                        text = self.code(words, &mut frame.bindings)?;
                    }
                }
                self.bind_pending(frame)?;
                text
            }
        })
    }

    fn code(&mut self, pattern: &[Word], bindings: &mut Bindings) -> Option<String> {
        match pattern[0] {
            "variable" | "local" | "var" | "global" | "layer" | "field" | "kind" => {
                self.name(pattern, bindings)
            }
            _ => {
                let sort = self.instantiate(pattern, bindings)?;
                self.grow(&sort)
            }
        }
    }

    fn bind_pending(&mut self, frame: &mut Frame) -> Option<()> {
        for (name, pattern) in frame.pending.drain(..) {
            let sort = self.instantiate(&pattern, &mut frame.bindings)?;
            self.declare(&name, sort);
        }
        Some(())
    }

    /// A name in scope that fits the pattern.
    fn name(&mut self, pattern: &[Word], bindings: &mut Bindings) -> Option<String> {
        let has_role = |index: usize, role: Word| match pattern[0] {
            "variable" => matches!(role, "local" | "var" | "global" | "constant"),
            "var" => role == "var" && index >= self.context.sealed,
            wanted => role == wanted,
        };
        let fitting = (self.names.iter().enumerate())
            .filter(|(index, name)| has_role(*index, name.sort[0]))
            .filter_map(|(index, name)| {
                Some((name.touched, (index, bindings.unified(&pattern[1..], &name.sort[1..])?)))
            });
        let mut fitting: Vec<_> = fitting.collect();
        let is_target = |index: usize| Some(&self.names[index].text) == self.target.as_ref();
        if let Some(target) = fitting.iter().position(|(_, (index, _))| is_target(*index)) {
            fitting = vec![fitting.swap_remove(target)];
            self.target = None;
        }
        let (index, extended) = self.recent(fitting)?;
        *bindings = extended;
        self.clock += 1;
        // Much code reads the tally for want of any other number, which is no reason to favour it.
        if self.names[index].text != "tally" {
            self.names[index].touched = self.clock;
        }
        Some(self.names[index].text.clone())
    }

    /// The checker refuses a key that uses none of the names from this index on.
    fn key(&mut self, first_local: usize) -> Option<String> {
        for _ in 0..3 {
            let key = self.code(&["O"], &mut Bindings::default())?;
            let locals = &self.names[first_local..];
            let mut words = key.split(|character: char| !character.is_alphanumeric());
            if words.any(|word| locals.iter().any(|local| local.text == word)) {
                return Some(key);
            }
        }
        let shown = self.shown_locals(first_local)?;
        Some(format!("text({})", self.dice.pick(&shown)))
    }

    /// The last few of the locals from this index on, if there are any.
    fn shown_locals(&mut self, first: usize) -> Option<Vec<String>> {
        let locals = (self.names[first..].iter())
            .filter(|name| matches!(name.sort[0], "local" | "var"))
            .map(|name| (name.text.clone(), name.sort[1..].to_vec()));
        let latest: Vec<_> = locals.rev().take(2).collect();
        latest.first()?;
        Some(latest.iter().map(|(name, ty)| self.shown(name, ty)).collect())
    }

    fn change(&mut self) -> Option<String> {
        let changeable = self.names.iter().filter_map(|name| {
            let sort = match name.sort[..] {
                ["var" | "global" | "layer" | "field", ..] => "change-store",
                ["local", ty] if sorts::admits("P", &[ty]) => "change-piece",
                ["kind", _] => "change-kind",
                _ => return None,
            };
            Some((name.touched, (name.text.clone(), sort)))
        });
        let mut changeable: Vec<_> = changeable.collect();
        changeable.sort();
        let latest = changeable.split_off(changeable.len().saturating_sub(2));
        let (name, sort) = self.recent(latest)?;
        self.target = Some(name);
        let text = self.grow(&[sort]);
        self.target = None;
        text
    }
}
