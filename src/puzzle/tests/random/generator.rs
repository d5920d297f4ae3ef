//! Chooses a form for each hole, and the types that its letters stand for.

use super::forms::{self, FORMS, Form};
use super::sorts::{self, Bindings, KINDS, Sort, Word};
use super::world::World;
use crate::puzzle::tests::Dice;

/// How many forms one statement of `run` may try before it may try only leaves, and none at all.
const SOFT_BUDGET: usize = 100;
const HARD_BUDGET: usize = 600;
/// How deep statements nest, counted through calls.
const NESTING: usize = 3;
/// How many words a type that is chosen freely may have.
const TYPE_SIZE: usize = 4;

/// A variable, a layer, a field or a kind.
pub(super) struct Name {
    pub text: String,
    pub sort: Sort,
    /// When it was last declared or used. Recent names are preferred, so that code tends to write
    /// what the code around it reads.
    pub touched: usize,
}

/// A def, a rule, a priority or a query, which is written when a call first needs it.
#[derive(Clone)]
pub(super) struct Function {
    pub name: String,
    pub sort: Sort,
    pub parameters: Vec<(String, Sort)>,
    /// The flags of the forms that it holds.
    pub flags: Vec<Word>,
    pub text: String,
}

/// What depends on where a hole is.
#[derive(Clone, Default)]
pub(super) struct Context {
    pub banned: Vec<Word>,
    /// The locals before this index of the names may not be assigned.
    pub sealed: usize,
    /// How deep the hole is in expressions, and in statements.
    pub depth: usize,
    pub nesting: usize,
    /// How many calls have this hole among their arguments.
    pub calls: usize,
}

pub(super) struct Generator {
    pub dice: Dice,
    pub world: World,
    pub context: Context,
    /// What is in scope: the declarations, and then the locals.
    pub names: Vec<Name>,
    pub functions: Vec<Function>,
    /// The functions that are being written, the innermost last.
    pub unfinished: Vec<Function>,
    /// The name and the declaration of each record.
    pub records: Vec<(String, String)>,
    /// The flags of every form so far.
    pub flags: Vec<Word>,
    /// Numbers fresh names, and dates the use of a name.
    pub clock: usize,
    /// How many forms have been tried for this statement of `run`.
    pub tried: usize,
    /// How deep expressions nest, not counting leaves.
    pub max_depth: usize,
    /// The name that the statement being written is meant to change.
    pub target: Option<String>,
    /// The weight of each form. Each seed favours a few, so that rare pairs of them meet often.
    weights: Vec<usize>,
    /// The form whose type was chosen for a hole, and which should therefore fill it.
    favourite: Option<usize>,
}

impl Generator {
    pub fn new(mut dice: Dice) -> Self {
        let weight = |form: &Form| {
            let weight = match dice.below(20) {
                0 => 800,
                1..5 => 100,
                _ if form.is("always") => 100,
                _ => 1,
            };
            if form.is("often") && weight > 1 { 4 * weight } else { weight }
        };
        let weights = FORMS.iter().map(weight).collect();
        let world = World::draw(&mut dice);
        Self {
            max_depth: dice.pick(&[1, 1, 2, 2, 3]),
            context: Context { banned: world.lacks.clone(), ..Context::default() },
            dice,
            world,
            weights,
            names: Vec::new(),
            functions: Vec::new(),
            unfinished: Vec::new(),
            records: Vec::new(),
            flags: Vec::new(),
            clock: 0,
            tried: 0,
            favourite: None,
            target: None,
        }
    }

    pub fn one_in(&mut self, odds: usize) -> bool {
        self.dice.below(odds) == 0
    }

    pub fn is_banned(&self, flag: Word) -> bool {
        self.context.banned.contains(&flag)
    }

    /// Code of this sort, unless none can be made of what is in scope.
    pub fn grow(&mut self, sort: &[Word]) -> Option<String> {
        let is_spent = self.tried > SOFT_BUDGET;
        let wants_leaf = match sort[0] {
            "statement" => is_spent || self.dice.below(NESTING) < self.context.nesting,
            "lane" | "lanes" => !self.one_in(3),
            head if sorts::is_type(head) => {
                is_spent || self.context.depth >= self.max_depth || self.one_in(3)
            }
            _ => return self.choose(sort, false),
        };
        let is_forced = is_spent || self.context.depth >= self.max_depth && sort[0] != "statement";
        let favourite_is_leaf = self.favourite.map(|index| FORMS[index].is("leaf"));
        let leaf = is_forced || favourite_is_leaf.unwrap_or(wants_leaf);
        self.choose(sort, leaf).or_else(|| (!leaf).then(|| self.choose(sort, true))?)
    }

    fn choose(&mut self, sort: &[Word], leaf: bool) -> Option<String> {
        let unbound = Bindings::default();
        let mut candidates: Vec<_> = (forms::starting_with(sort[0]).iter())
            .map(|&index| (index, &FORMS[index]))
            .filter(|(_, form)| form.is("leaf") == leaf && self.allows(form))
            .filter_map(|(index, form)| Some((index, unbound.unified(&form.sort, sort)?)))
            .collect();
        while !candidates.is_empty() && self.tried < HARD_BUDGET {
            let favourite = candidates.iter().position(|(index, _)| Some(*index) == self.favourite);
            let chosen =
                favourite.unwrap_or_else(|| self.weighted(candidates.iter().map(|it| it.0)));
            self.favourite.take_if(|_| sorts::is_type(sort[0]));
            let (index, bindings) = candidates.swap_remove(chosen);
            if let Some(text) = self.expand(&FORMS[index], sort, bindings) {
                return Some(text);
            }
        }
        None
    }

    fn allows(&self, form: &Form) -> bool {
        form.flags.iter().all(|flag| *flag == "fails" || !self.is_banned(flag))
    }

    /// The position of one of these forms, drawn by their weights.
    fn weighted(&mut self, forms: impl Iterator<Item = usize> + Clone) -> usize {
        let mut weights = forms.map(|index| self.weights[index]);
        let mut lot = self.dice.below(weights.clone().sum());
        let is_drawn = |weight| lot.checked_sub(weight).map(|rest| lot = rest).is_none();
        weights.position(is_drawn).expect("the lot is less than the sum")
    }

    /// Fills the holes of a form. If one cannot be filled, all that the form declared is dropped.
    fn expand(&mut self, form: &Form, sort: &[Word], bindings: Bindings) -> Option<String> {
        let outer = self.context.clone();
        let (names, functions) = (self.names.len(), self.functions.len());
        let flags = self.flags.len();
        self.tried += 1;
        self.flags.extend(&form.flags);
        if sort[0] == "statement" {
            self.context.nesting += 1;
            self.context.depth *= usize::from(self.context.nesting > NESTING);
        } else if sorts::is_type(sort[0]) && !form.is("leaf") {
            self.context.depth += 1;
        }
        let may_end_run = !self.is_banned("risky") && !self.is_banned("acts") && self.one_in(8);
        let needs_try = form.is("fails") && self.is_banned("fails") && !may_end_run;
        self.context.banned.retain(|flag| *flag != "fails" || !needs_try);
        let text = self.fill(form.text, bindings);
        if text.is_none() {
            self.functions.truncate(functions);
            self.flags.truncate(flags);
        }
        if text.is_none() || !form.is("binds") {
            self.names.truncate(names);
        }
        self.context = outer;
        text.map(|text| if needs_try { format!("try {{ {text} }}") } else { text })
    }

    /// Binds the letters of a pattern, mostly to types of which there is something to read.
    pub fn instantiate(&mut self, pattern: &[Word], bindings: &mut Bindings) -> Option<Sort> {
        for _ in 0..12 {
            let mut sort = bindings.applied(pattern);
            let Some(letter) = sort.iter().position(|word| sorts::is_variable(word)) else {
                return Some(sort);
            };
            let is_written = matches!(sort[0], "place" | "store");
            if sort[0] == "items" {
                sort[0] = "list";
            }
            let whole = usize::from(!sorts::is_type(sort[0])).min(letter);
            let start = if is_written || !self.one_in(4) { whole } else { letter };
            let wanted = match sorts::split(&sort[start..]).0 {
                part if part.iter().any(|word| sorts::is_variable(word)) => part,
                _ => &sort[letter..=letter],
            };
            let found = match is_written || self.one_in(2) {
                true => self.type_of_name(wanted, is_written),
                false => self.type_of_form(wanted),
            };
            if let Some(extended) = found.and_then(|found| bindings.unified(wanted, &found)) {
                *bindings = extended;
            }
        }
        None
    }

    /// A type that fits the pattern, and is that of a name in scope or of a part of one.
    fn type_of_name(&mut self, pattern: &[Word], is_written: bool) -> Option<Sort> {
        let unbound = Bindings::default();
        let mut found = Vec::new();
        for name in self.names.iter().filter(|name| name.sort != ["spare"]) {
            let is_fixed = matches!(name.sort[0], "local" | "constant" | "kind" | "solid");
            if is_written && (is_fixed || self.target.as_ref().is_some_and(|it| *it != name.text)) {
                continue;
            }
            let ty = &name.sort[1 + usize::from(name.sort[0] == "field")..];
            let is_listed = !is_written && matches!(name.sort[0], "layer" | "kind");
            let mut types = vec![ty.to_vec()];
            types.extend(is_listed.then(|| [&["list"], ty].concat()));
            if !is_written || matches!(ty[0], "record" | "pair") {
                types.extend((1..ty.len()).map(|start| sorts::split(&ty[start..]).0.to_vec()));
            }
            types.retain(|ty| ty.len() <= TYPE_SIZE && unbound.unified(pattern, ty).is_some());
            found.extend(types.into_iter().map(|ty| (name.touched, ty)));
        }
        self.recent(found)
    }

    /// The type of a form that may fit the pattern, which becomes the favourite.
    fn type_of_form(&mut self, pattern: &[Word]) -> Option<Sort> {
        let may_fit = |form: &Form| {
            let mut words = pattern.iter().zip(&form.sort);
            let differing = words.find(|(wanted, given)| wanted != given);
            !sorts::is_variable(form.sort[0])
                && differing.is_none_or(|(a, b)| sorts::is_variable(a) || sorts::is_variable(b))
        };
        let is_candidate = |index: &usize| may_fit(&FORMS[*index]) && self.allows(&FORMS[*index]);
        let forms: Vec<_> =
            forms::starting_with(pattern[0]).iter().copied().filter(is_candidate).collect();
        forms.first()?;
        let index = forms[self.weighted(forms.iter().copied())];
        let mut bindings = Bindings::default();
        for &letter in FORMS[index].sort.iter().filter(|word| sorts::is_variable(word)) {
            // A form with a letter mostly takes a list of that type, so it is best if one exists.
            let item = self.type_of_name(&["list", letter], false).filter(|_| !self.one_in(4));
            let ty = item.map(|list| list[1..].to_vec());
            let ty = ty.or_else(|| self.type_of_name(&[letter], false))?;
            bindings = bindings.unified(&[letter], &ty).unwrap_or(bindings);
        }
        let ty = bindings.applied(&FORMS[index].sort);
        let is_declared = |word: &Word| self.names.iter().any(|name| name.text == *word);
        let exists = ty.iter().all(|word| !KINDS.contains(word) || is_declared(word));
        self.favourite = Some(index);
        (exists && ty.len() <= TYPE_SIZE).then_some(ty)
    }

    /// One of these dated things: the later of two that are drawn.
    pub fn recent<T: Clone>(&mut self, dated: Vec<(usize, T)>) -> Option<T> {
        dated.first()?;
        let drawn = [self.dice.pick(&dated), self.dice.pick(&dated)];
        drawn.into_iter().max_by_key(|(date, _)| *date).map(|(_, it)| it)
    }

    pub fn fresh(&mut self, prefix: &str) -> String {
        self.clock += 1;
        format!("{prefix}{}", self.clock)
    }

    pub fn declare(&mut self, text: &str, sort: Sort) {
        self.clock += 1;
        self.names.push(Name { text: text.into(), sort, touched: self.clock });
    }
}
