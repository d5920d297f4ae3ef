//! Rules, priorities and `def`s, and the defaults of parameters and fields.

use super::ways::result_of_search;
use crate::check::Checker;
use crate::check::build::MAX_COPIED_TEXT;
use crate::check::messages::{declared_twice, error};
use crate::check::state::{DefaultValue, Entity, FieldDecls, PureKind};
use crate::diagnostic::Span;
use crate::program::{
    Alternative, Body, Effects, Expr, ExprKind, Function, FunctionId, Node, Type,
};
use crate::syntax::ast;

/// The most nodes of a default that is copied to each use. A larger one becomes a function.
const MAX_COPIED_NODES: usize = 16;

impl<'a> Checker<'a> {
    pub(in crate::check) fn declare_function(&mut self, declaration: &'a ast::Declaration) {
        let Some(ast::Signature { name, .. }) = declaration.kind.signature() else { return };
        let id = self.add_function(name, Type::Unknown, Body::Rule(Vec::new()));
        self.program.functions[id.index()].is_memo =
            matches!(&declaration.kind, ast::DeclarationKind::Def(def) if def.is_memo);
        self.sources.functions.push((declaration, FieldDecls::default()));
        self.add_name(name, declaration.doc.as_deref(), Entity::Function(id));
    }

    fn add_function(&mut self, name: &ast::Name, result: Type, body: Body) -> FunctionId {
        self.program.functions.push(Function {
            name: name.text.clone(),
            params: Vec::new(),
            result,
            body,
            effects: Effects::default(),
            is_memo: false,
            recursive: false,
            callers: 0,
            span: name.span,
        });
        FunctionId(self.program.functions.len() as u32 - 1)
    }

    /// Resolves the parameters and the result of each function. A result stays `Unknown` if it must
    /// be inferred from the body.
    pub(in crate::check) fn declare_signatures(&mut self) {
        for position in 0..self.sources.functions.len() {
            let declaration = &self.sources.functions[position].0.kind;
            self.sources.functions[position].1 =
                self.field_decls(declaration.signature().into_iter().flat_map(|it| &it.parameters));
            self.program.functions[position].result = match declaration {
                ast::DeclarationKind::Def(def) => {
                    def.result.as_ref().map_or(Type::Unknown, |ty| self.annotation(ty))
                }
                ast::DeclarationKind::Search(search) => result_of_search(search),
                ast::DeclarationKind::Regions(_) => Type::list(Type::list(Type::Cell)),
                ast::DeclarationKind::Plan(_) => Type::Unknown,
                _ => Type::Unit,
            };
        }
    }

    pub(in crate::check) fn define_function(&mut self, id: FunctionId) {
        let (declaration, decls) = self.sources.functions[id.index()].clone();
        self.scoped(declaration.span, |checker| {
            let params =
                decls.iter().map(|decl| checker.bind(decl.name, decl.ty.clone(), false)).collect();
            let body = match &declaration.kind {
                ast::DeclarationKind::Def(def) => Some(Body::Def(checker.def(id, def))),
                ast::DeclarationKind::Rule(rule) => Some(Body::Rule(checker.block(&rule.body))),
                ast::DeclarationKind::Priority(priority) => Some(checker.priority(priority)),
                ast::DeclarationKind::Search(search) => checker.search(search),
                ast::DeclarationKind::Regions(regions) => checker.regions(regions),
                ast::DeclarationKind::Plan(plan) => Some(checker.plan(id, plan)),
                _ => None,
            };
            let function = &mut checker.program.functions[id.index()];
            function.params = params;
            body.into_iter().for_each(|body| function.body = body);
        });
    }

    fn def(&mut self, id: FunctionId, def: &'a ast::Function) -> Expr {
        let result = self.program[id].result.clone();
        let value = self.value_block(&def.body, &result, PureKind::Def);
        if def.result.is_some() {
            return self.coerce(value, &result);
        }
        let value = self.close_type(value, &def.signature.name, "def");
        self.program.functions[id.index()].result = value.ty.clone();
        value
    }

    fn priority(&mut self, priority: &'a ast::Priority) -> Body {
        if priority.alternatives.is_empty() {
            let help = "give it some, one a line: `NAME: STATEMENTS`";
            self.report(
                error(
                    "incomplete",
                    priority.signature.name.span,
                    "this priority has no alternatives",
                )
                .help(help),
            );
        }
        let mut names = foldhash::HashMap::default();
        let alternatives =
            priority.alternatives.iter().map(|ast::Alternative { name, clauses, body, span }| {
                if let Some(first) = names.insert(&name.text, name.span) {
                    self.report(declared_twice(name, first));
                }
                self.scoped(*span, |checker| Alternative {
                    name: name.text.clone(),
                    clauses: clauses
                        .as_ref()
                        .map(|clauses| checker.clauses(clauses))
                        .unwrap_or_default(),
                    body: checker.block(body),
                    span: *span,
                })
            });
        Body::Priority(alternatives.collect())
    }

    pub(in crate::check) fn define_default(&mut self, position: usize) {
        let DefaultValue { name, source, ref ty, .. } = self.sources.defaults[position];
        let (ty, first_local) = (ty.clone(), self.next_local());
        let mut value = self.expect(source, &ty);
        let mut nodes = 0;
        Node::Expr(&value).walk(&mut |node| {
            nodes += match node {
                Node::Expr(Expr { kind: ExprKind::Text(text), .. }) => {
                    1 + text.len() / MAX_COPIED_TEXT
                }
                _ => 1,
            };
        });
        if nodes > MAX_COPIED_NODES || self.next_local() != first_local {
            let id = self.add_function(name, ty.clone(), Body::Def(value));
            value = Expr::new(ExprKind::Call(id, Vec::new()), ty, source.span);
        }
        self.sources.defaults[position].value = Some(value);
    }

    /// Stores an item that a declaration may have only once, and refuses a second. `what` names it.
    pub(super) fn only_one<T>(&mut self, only: &mut Option<T>, item: T, what: &str, span: Span) {
        if only.replace(item).is_some() {
            self.report(error("duplicate", span, format!("there can be only one {what} here")));
        }
    }
}
