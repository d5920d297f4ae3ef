//! Decides whether a space parts two tokens of a line.

use super::roles::Roles;
use crate::syntax::tokens::{Token, TokenKind};

/// Whether a space goes between two tokens. `in_tight` says that the innermost open bracket takes
/// no space just inside it.
pub(super) fn is_spaced(
    text: &str,
    roles: &Roles,
    left: Token,
    right: Token,
    in_tight: bool,
) -> bool {
    let symbol = |token: Token| if token.kind == TokenKind::Symbol { token.text(text) } else { "" };
    match (left.kind, right.kind) {
        (TokenKind::Open(_), TokenKind::Close(_)) => false,
        (TokenKind::Open(_), _) | (_, TokenKind::Close(_)) => !in_tight,
        _ if roles.is_attached(right) || roles.is_tight(left) => false,
        _ => {
            !matches!(symbol(left), "." | ".." | "..<")
                && !matches!(symbol(right), "." | ".." | "..<" | "," | ";" | ":" | "?")
        }
    }
}
