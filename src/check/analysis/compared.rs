//! Finds out whether reaches or routes are ever compared. No `==` takes them, but `until stable`,
//! `until repeated`, `times`, a plan and a `together` compare whatever state they write, and a
//! `memo def` compares its arguments.
//!
//! A search leaves out of its result what the program never asks for, so a comparison must count as
//! asking for all of it.

use super::traversal;
use crate::program::{Body, Expr, ExprKind, Node, Program, Resource, Stmt, StmtKind, Type, Until};

pub(super) fn note_compared_searches(program: &mut Program) {
    let mut blocks: Vec<&[Stmt]> = Vec::new();
    traversal::everything(program, &mut |node| match node {
        Node::Stmt(Stmt { kind: StmtKind::Together(body), .. }) => blocks.push(body),
        Node::Expr(Expr { kind: ExprKind::Repeat(repeat), .. })
            if !matches!(repeat.until, Until::Failure | Until::Holds(_)) =>
        {
            blocks.push(&repeat.body)
        }
        _ => {}
    });
    for function in &program.functions {
        if let Body::Plan(plan) = &function.body {
            blocks.extend(plan.steps.iter().map(|step| &step.body[..]));
        }
    }
    let memos = program.functions.iter().filter(|function| function.is_memo);
    let arguments = memos.flat_map(|memo| &memo.params);
    let mut compared: Vec<&Type> = arguments.map(|param| &program[*param].ty).collect();
    for resource in blocks.into_iter().flat_map(|block| program.effects_of(block).writes) {
        match resource {
            Resource::Local(local) => compared.push(&program[local].ty),
            Resource::Global(global) => compared.push(&program[global].ty),
            Resource::Layer(layer) => compared.push(&program[layer].ty),
            // A snapshot takes in a whole piece if any part of it is written.
            Resource::Pieces(kind) | Resource::Field(kind, _) => {
                compared.extend(program[kind].fields.iter().map(|field| &field.ty));
            }
            Resource::Topology | Resource::Output => {}
        }
    }
    let [reaches, routes] = [Type::Reach, Type::Route]
        .map(|held| compared.iter().any(|ty| program.can_hold(ty, &|part| *part == held)));
    program.uses.compared_reaches = reaches;
    program.uses.paths |= reaches || routes;
    program.uses.route_cells |= routes;
}
