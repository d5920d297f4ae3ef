//! Calls, and the functions that are written on demand for them.

use super::generator::{Function, Generator};
use super::sorts::{self, Bindings, KINDS, Word};

const MAX_FUNCTIONS: usize = 4;
const MAX_CALLS_IN_ARGUMENTS: usize = 1;

/// The flags whose bans reach into whatever is called.
const INHERITED: [Word; 6] = ["sequence", "overwrites", "prints", "stops", "places", "plans"];

impl Generator {
    /// A call of a function of this sort, which is often one that exists already. Any words after
    /// the sort are the types of its first parameters.
    pub fn call(&mut self, sort: &[Word]) -> Option<String> {
        if self.is_banned("calls") || self.context.calls > MAX_CALLS_IN_ARGUMENTS {
            return None;
        }
        let is_usable = |function: &&Function| {
            function.sort == sort && !function.flags.iter().any(|flag| self.is_banned(flag))
        };
        let usable: Vec<_> = self.functions.iter().filter(is_usable).cloned().collect();
        let is_full = self.functions.len() + self.unfinished.len() >= MAX_FUNCTIONS;
        let function = match usable.is_empty() {
            false if is_full || !self.one_in(3) => self.dice.pick(&usable),
            _ if is_full => return None,
            _ => self.write_function(sort)?,
        };
        self.flags.extend(&function.flags);
        let call = self.open_call(&function)?;
        Some(format!("{})", call.trim_end_matches(", ")))
    }

    /// A call up to its closing bracket, with a comma after each argument.
    pub fn open_call(&mut self, function: &Function) -> Option<String> {
        self.context.calls += 1;
        let arguments = function.parameters.iter().map(|(_, ty)| {
            self.grow(&[&["into"], &ty[..]].concat()).map(|argument| argument + ", ")
        });
        let arguments: Option<String> = arguments.collect();
        self.context.calls -= 1;
        Some(format!("{}({}", function.name, arguments?))
    }

    /// The same for the declaration of the function that is being written.
    pub fn signature(&mut self) -> String {
        let function = self.unfinished.last().expect("only a call asks for a declaration").clone();
        let parameters = function.parameters.iter();
        let parameters = parameters.map(|(name, ty)| format!("{name}: {}, ", self.spelt(ty)));
        format!("{}({}", function.name, parameters.collect::<String>())
    }

    fn write_function(&mut self, sort: &[Word]) -> Option<Function> {
        let (declaration, required) = sorts::split(sort);
        let mut parameters: Vec<_> =
            required.iter().map(|ty| (self.fresh("v"), vec![*ty])).collect();
        for _ in parameters.len()..self.dice.below(3) {
            let ty = self.instantiate(&["T"], &mut Bindings::default())?;
            let is_widened = KINDS.contains(&ty[0]) && self.one_in(2);
            parameters.push((self.fresh("v"), if is_widened { vec!["piece"] } else { ty }));
        }
        let is_local = |role| matches!(role, "local" | "var");
        let declarations = self.names.iter().take_while(|name| !is_local(name.sort[0])).count();
        let (locals, outer) = (self.names.split_off(declarations), self.context.clone());
        let first_flag = self.flags.len();
        self.forbid_effects();
        self.context.depth = 0;
        for (name, ty) in &parameters {
            self.declare(name, [&["local"], &ty[..]].concat());
        }
        let (name, flags, text) = (self.fresh("f"), Vec::new(), String::new());
        self.unfinished.push(Function { name, sort: sort.to_vec(), parameters, flags, text });
        let text = self.grow(declaration);
        let mut function = self.unfinished.pop()?;
        self.names.splice(declarations.., locals);
        self.context = outer;
        function.text = text?;
        function.flags = INHERITED.to_vec();
        function.flags.retain(|flag| self.flags[first_flag..].contains(flag));
        self.functions.push(function.clone());
        Some(function)
    }
}
