//! Refuses what `together`, `after`, plans, generators and top-level `let`s cannot hold.

use super::call_graph::{ActionSite, RestrictedAction};
use super::{Analyzer, traversal};
use crate::check::messages::{error, keyword};
use crate::diagnostic::Diagnostic;
use crate::program::{
    Body, Expr, ExprKind, GlobalId, Kind, Node, Place, Program, Resource, Root, Setup, Shape, Stmt,
    StmtKind, Variable,
};

impl<'p> Analyzer<'p> {
    pub(super) fn refuse_misplaced(&mut self) {
        let program = self.program;
        traversal::top_level(program, &mut |root| {
            let help = "a run is the same every time; chance is only for drawing inputs";
            self.forbid(RestrictedAction::Pick, root, "outside `generate`", help);
        });
        traversal::layer_code(program, &mut |root| {
            if self.reads(root).iter().any(|resource| !matches!(resource, Resource::Global(_))) {
                let message = "this is needed to make the board, so it cannot look at the board";
                let help =
                    "give the layer a plain value, and write its cells at the start of `run`";
                self.found.push(error("cycle", root.span(), message).help(help));
            }
        });
        let sizes: Vec<_> =
            program.kinds.iter().flat_map(|kind| self.refuse_in_piece(kind)).collect();
        traversal::everything(program, &mut |node| self.refuse_within(node, &sizes));
        for function in &program.functions {
            if function.is_memo {
                function.body.children(&mut |root| {
                    let help = "it would give the same result each time; leave out `memo`";
                    self.forbid(RestrictedAction::Pick, root, "in a `memo def`", help);
                });
            }
            if let Body::Plan(plan) = &function.body {
                let gives_moves = program.wanted_moves(function).is_some();
                let labelled = plan.steps.iter().filter(|_| gives_moves);
                let labels = labelled.filter_map(|step| step.label.as_ref());
                for given in plan.objective.iter().map(|(_, best)| best).chain(labels) {
                    plan.steps.iter().any(|step| self.refuse_undone_pieces(given, &step.body));
                }
                function.body.children(&mut |root| {
                    self.forbid(
                        RestrictedAction::Stop,
                        root,
                        "in a plan",
                        "let the step fail, or end the search with `goal when`",
                    );
                    self.forbid(
                        RestrictedAction::Print,
                        root,
                        "in a plan",
                        "a plan only tries its steps out; `rulesim trace` shows the ones it chose",
                    );
                    if gives_moves || plan.bound.is_some() {
                        self.forbid(
                            RestrictedAction::Pick,
                            root,
                            "in a plan with a `bound` or `.moves`",
                            "its winning moves are made again, and must go the same way; draw first, and pass the result in",
                        );
                    }
                });
            }
        }
        for step in &program.setup {
            traversal::generators(step, &mut |_, generator| {
                traversal::generator_code(generator, &mut |root| {
                    self.forbid(
                        RestrictedAction::Stop,
                        root,
                        "in a generator",
                        "`ensure CONDITION` draws again if the condition is false",
                    );
                    self.forbid(
                        RestrictedAction::Print,
                        root,
                        "in a generator",
                        "the input is written for you, as `input` declares it",
                    );
                });
            });
            if let Setup::Init(id, value) = step {
                self.refuse_stale(*id, value);
            }
        }
    }

    /// The first node within `root` that does the action or calls what does, and the cause of that.
    pub(super) fn find_action(
        &self,
        action: RestrictedAction,
        root: Node<'p>,
    ) -> Option<(Node<'p>, ActionSite)> {
        let mut found = None;
        root.walk(&mut |node| {
            found = found.or_else(|| Some((node, action.site(node, self.actions)?)))
        });
        found
    }

    /// Refuses the action anywhere within `root`. `place` completes "`print` cannot be used ...".
    fn forbid(&mut self, action: RestrictedAction, root: Node<'p>, place: &str, help: &str) {
        let Some((node, ActionSite { span, keyword: word })) = self.find_action(action, root)
        else {
            return;
        };
        let mistake =
            Diagnostic::error("misplaced", format!("`{word}` cannot be used {place}")).help(help);
        let span = if matches!(word, "together" | "repeat until stable") {
            keyword(span, word)
        } else {
            span
        };
        self.found.push(match node {
            Node::Expr(Expr { kind: ExprKind::Call(..), .. }) => {
                mistake.at(node.span(), "this call").at(span, "leads to this")
            }
            _ => mistake.at(span, ""),
        });
    }

    /// Checks one node. `sizes` are the fields that some piece's size depends on.
    fn refuse_within(&mut self, node: Node<'p>, sizes: &[Resource]) {
        match node {
            Node::Stmt(Stmt { kind: StmtKind::Together(body), .. }) => {
                let help =
                    "`together` can assign, `move` and `turn`; do this before it or after it";
                body.iter().for_each(|stmt| {
                    self.forbid(
                        RestrictedAction::OrderDependent,
                        Node::Stmt(stmt),
                        "inside `together`",
                        help,
                    )
                });
                self.refuse_taking_from_outer_locals(node, help);
            }
            Node::Expr(Expr { kind: ExprKind::After(value, action), .. }) => {
                self.refuse_undone_pieces(value, action);
                let help = "`after` only asks what would happen; let the action fail instead";
                action.iter().for_each(|stmt| {
                    self.forbid(RestrictedAction::Stop, Node::Stmt(stmt), "inside `after`", help)
                });
            }
            Node::Stmt(Stmt {
                kind:
                    StmtKind::Assign {
                        place: Place { root: Root::Field(_, kind, field), span, .. },
                        ..
                    },
                ..
            }) if sizes.contains(&Resource::Field(*kind, *field)) => {
                let message = format!(
                    "`{}` gives a piece its size, so it cannot change",
                    self.program[*kind].fields[*field].name
                );
                self.found.push(
                    error("not-assignable", *span, message)
                        .help("remove the piece, and place one of the new size"),
                );
            }
            _ => {}
        }
    }

    /// A `together` puts off its writes to the locals around it, so it could take one item twice.
    fn refuse_taking_from_outer_locals(&mut self, together: Node<'p>, help: &str) {
        together.walk(&mut |node| {
            if let Node::Expr(Expr { kind: ExprKind::TakeFrom(list), span, .. }) = node
                && let Root::Local(local) = list.root
                && self.program[local].span.start < together.span().start
            {
                let message = "`take from` cannot be used inside `together`";
                self.found.push(error("misplaced", *span, message).help(help));
            }
        });
    }

    /// Refuses a value that could hold a piece which `action` places, since that placing is undone.
    /// Says whether it refused.
    fn refuse_undone_pieces(&mut self, value: &Expr, action: &[Stmt]) -> bool {
        let (program, mut placed) = (self.program, None);
        if program.holds_pieces(&value.ty, None) {
            program.finds(action, |node| {
                if let Node::Expr(Expr { kind: ExprKind::Place(it), span, .. }) = node
                    && program.holds_pieces(&value.ty, Some(it.kind))
                {
                    placed = Some(*span);
                }
                false
            });
        }
        let Some(span) = placed else { return false };
        let message = "this could give a piece that was never really placed";
        self.found
            .push(error("misplaced", value.span, message).at(span, "this is taken back").help(
            "give what you need to know of the piece instead, such as its `.at` or its `.number`",
        ));
        true
    }

    /// Checks the `blocked` and the size of a kind, and gives what the size reads.
    fn refuse_in_piece(&mut self, kind: &'p Kind) -> Vec<Resource> {
        let program = self.program;
        if let Some((_, test)) =
            kind.blocked.as_ref().filter(|(_, test)| program.effects_of_expr(test).undoes_writes)
        {
            let message = "`blocked` cannot ask what would happen, with `after` or a plan";
            self.found.push(
                error("misplaced", test.span, message)
                    .help("test this in the rule that moves the piece"),
            );
        }
        let Shape::Rect(rows, columns) = &kind.shape else { return Vec::new() };
        let mut reads = Vec::new();
        for size in [rows, columns] {
            let effects = program.effects_of_expr(size);
            let may_change = |resource: &Resource| match resource {
                Resource::Field(..) => false,
                Resource::Global(id) => program[*id].mutable,
                _ => true,
            };
            if effects.reads.iter().any(may_change) {
                let help = "a size can use the piece's fields, the input and top-level `let`s";
                self.found.push(
                    error(
                        "not-constant",
                        size.span,
                        "the size of a piece cannot depend on what may change",
                    )
                    .help(help),
                );
            }
            reads.extend(effects.reads);
        }
        reads
    }

    /// Something that a value reads and `run` then changes.
    pub(super) fn stale_read(&self, value: &Expr) -> Option<Resource> {
        let mut reads = self.program.effects_of_expr(value).reads.into_iter();
        reads.find(|resource| self.run.writes.binary_search(resource).is_ok())
    }

    fn refuse_stale(&mut self, id: GlobalId, value: &Expr) {
        let Variable { name, mutable: false, span, .. } = &self.program[id] else { return };
        let Some(resource) = self.stale_read(value) else { return };
        let message = format!(
            "`{name}` is worked out once, but `run` changes {}",
            resource_name(self.program, resource)
        );
        let help = format!(
            "write `def {name}() = ...` to work it out each time, or `var {name} = ...` to keep what it was at the start"
        );
        self.found.push(error("stale", *span, message).help(help));
    }
}

pub(super) fn resource_name(program: &Program, resource: Resource) -> String {
    match resource {
        Resource::Local(id) => format!("`{}`", program[id].name),
        Resource::Global(id) => format!("`{}`", program[id].name),
        Resource::Layer(id) => format!("the layer `{}`", program[id].name),
        Resource::Pieces(id) => format!("where each `{}` is", program[id].name),
        Resource::Field(id, field) => {
            format!("the `{}` of a `{}`", program[id].fields[field].name, program[id].name)
        }
        Resource::Topology => "the fences".into(),
        Resource::Output => "the output".into(),
    }
}
