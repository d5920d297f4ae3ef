//! Explains an action, such as `move`, that is given a list or parentheses in place of its piece.

use super::site::Site;
use crate::diagnostic::Diagnostic;
use crate::syntax::tokens::TokenKind;

/// The grammar takes an action's keyword before a bracket for a name. So it fails at the bracket,
/// or, if the two touch and look like a call, just after the bracket has closed.
pub(super) fn bracketed_subject(site: &Site) -> Option<Diagnostic> {
    let has_bracket = |index: usize| matches!(site.kind(index + 1), TokenKind::Open(_));
    let moves_list = |index: usize| {
        site.word(index) == "move"
            && site.word(index + 1) != "("
            && site.tokens[index].span.end < site.tokens[index + 1].span.start
    };
    let is_action = |&index: &usize| {
        matches!(site.word(index), "move" | "turn" | "push" | "remove" | "place")
            && has_bracket(index)
            && !moves_list(index)
    };
    let has_closed = matches!(site.previous(), ")" | "]")
        && site.kind(site.at) == TokenKind::Word
        && matches!(site.found(), "by" | "to" | "at" | "along" | "left" | "right" | "around");
    let index = [Some(site.at - 1), has_closed.then_some(site.head)]
        .into_iter()
        .flatten()
        .find(is_action)?;
    let action = site.word(index);
    let rest = match action {
        "move" | "push" => " by DIRECTION",
        "turn" => " left",
        _ => "",
    };
    let (message, help) = match (action, site.word(index + 1)) {
        ("place", _) => (
            "`place` takes the name of one kind of piece".to_owned(),
            "write `place KIND at CELL`, in a `for` loop to place several".to_owned(),
        ),
        (_, "(") => (
            format!("the piece of a `{action}` does not stand in parentheses"),
            format!(
                "write `{action} PIECE{rest}`; name a piece that is worked out with `let` first"
            ),
        ),
        ("move", _) => (
            "this reads as an index into `move`".to_owned(),
            "put a space before the list: `move [a, b] by DIRECTION`".to_owned(),
        ),
        _ => (
            format!("`{action}` takes one piece, not a collection"),
            format!(
                "write `for p in pieces {{ {action} p{rest} }}`, in `together` if they act at once\n\
                 cells do not move: assign to the layer, or use `slide`, `shift` or `settle`"
            ),
        ),
    };
    let fault = Diagnostic::error("bracketed-subject", message);
    Some(fault.at(site.tokens[index + 1].span, "").help(help))
}
