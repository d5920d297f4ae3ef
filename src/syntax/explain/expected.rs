//! Says what should have come at the place of a mistake, with an example of the construct.

use super::site::Site;
use crate::diagnostic::Diagnostic;
use crate::syntax::keywords::{DECLARATIONS, STATEMENTS, usage};
use crate::syntax::tokens::TokenKind;

/// A message lists at most this many alternatives, since more teach less than an example does.
const MOST_ALTERNATIVES: usize = 6;

/// Tokens are quoted in a message up to this many characters.
const LONGEST_QUOTE: usize = 24;

pub(super) fn explain(site: &Site) -> Diagnostic {
    misplaced(site).or_else(|| misspelt(site)).unwrap_or_else(|| {
        let wanted = wanted(site);
        let fault = if site.at_line_end() {
            Diagnostic::error(
                "unfinished-line",
                format!("expected {wanted} after {}", quoted(site.previous())),
            )
            .at(site.span(), "the line ends here")
        } else {
            let message = format!("expected {wanted}, found {}", quoted(site.found()));
            Diagnostic::error("unexpected-token", message).at(site.span(), "")
        };
        match advice(site) {
            Some(advice) => fault.help(advice),
            None => fault,
        }
    })
}

fn quoted(token: &str) -> String {
    match token.char_indices().nth(LONGEST_QUOTE) {
        Some((cut, _)) => format!("`{}...`", &token[..cut]),
        None => format!("`{token}`"),
    }
}

/// Recognises something that would be right in another place.
fn misplaced(site: &Site) -> Option<Diagnostic> {
    let head = site.word(site.head);
    let fault = |index: usize, code, message: String, help: &str| {
        Some(Diagnostic::error(code, message).at(site.tokens[index].span, "").help(help))
    };
    let just_after_head = site.at == site.head + 1 && site.kind(site.head) == TokenKind::Word;
    if site.at == site.head
        && matches!(head, "and" | "or" | "+" | "*" | "/" | "." | "??" | "==" | "=")
        || just_after_head && matches!(head, "and" | "or")
    {
        let message = format!("a line cannot start with `{head}`");
        let help = "end the line above with it, or put the whole expression in parentheses";
        return fault(site.head, "leading-operator", message, help);
    }
    if site.at == 0 && head == "answer" && site.word(1) == "{" {
        let message = "`answer` stands inside `accept`".to_owned();
        let help = "write `accept { answer { ... }; ensure CONDITION }`";
        return fault(0, "expected-declaration", message, help);
    }
    if site.at == 0 {
        let acts =
            STATEMENTS.contains(&head) || matches!(site.word(1), "(" | "[" | "." | "+=" | "-=");
        if site.kind(0) == TokenKind::Word && site.word(1) == "=" {
            let help = format!("write `let {head} = ...`, or `var {head} = ...` if it changes");
            return fault(
                0,
                "expected-declaration",
                format!("`{head}` needs `let` or `var` here"),
                &help,
            );
        }
        let message = "a statement cannot stand outside a block".to_owned();
        let help = "put it in `run { ... }`, or look for a `}` too many above it";
        return if acts { fault(0, "expected-declaration", message, help) } else { None };
    }
    if just_after_head && head == "else" {
        let message = "this `else` follows no `if` or `try`".to_owned();
        return fault(site.head, "stray-else", message, "it comes right after the `}` of an `if`");
    }
    let declares = DECLARATIONS.contains(&head) && !STATEMENTS.contains(&head) && site.head > 0;
    if just_after_head && declares && site.after_value() && site.kind(site.at) != TokenKind::Symbol
    {
        let message = format!("`{head}` cannot be declared inside a block");
        return fault(
            site.head,
            "nested-declaration",
            message,
            "move it to the top level of the file",
        );
    }
    let in_braced_count = site.opener() == "{"
        && site.openers.last().is_some_and(|&at| at > 0 && site.word(at - 1) == "times");
    if site.previous() == "repeat" && site.kind(site.at) == TokenKind::Number
        || in_braced_count && site.expects(":")
    {
        let message = "the count of a `repeat` comes after its body".to_owned();
        let index = if in_braced_count { site.openers.last()? - 1 } else { site.at };
        return fault(index, "count-before-body", message, "write `repeat { ... } times N`");
    }
    if matches!(site.previous(), "repeat" | "push" | "place") && site.after_value() {
        let message = format!("`{}` cannot stand inside an expression", site.previous());
        let help = "in a rule or in `run`, give its value a name first: `let n = repeat ...`";
        return fault(site.at - 1, "misplaced-action", message, help);
    }
    if matches!(site.previous(), "cell" | "point") && site.found() == "separated" {
        let message = "`separated by` parts the items of `values of`".to_owned();
        let help = "for what stands between the numbers of one cell, write `split by`";
        return fault(site.at, "input-form", message, help);
    }
    if site.previous() == "take" && site.found() == "from" {
        let message = "`take from` cannot stand inside an expression".to_owned();
        let help = "give the item a name first: `let item = take from LIST`";
        return fault(site.at - 1, "misplaced-action", message, help);
    }
    // The grammar has read a reserved word to its end by the time it refuses it.
    let reserved = site.previous();
    if !matches!(reserved, "if" | "not" | "match") {
        return None;
    }
    let earlier = site.one_back();
    let is_declared = matches!(earlier.previous(), "let" | "var" | "for");
    if !is_declared && (!earlier.wants_name() || earlier.wants_value()) {
        return None;
    }
    let help = "`if`, `match` and `not` are the only reserved words";
    fault(earlier.at, "reserved-word", format!("`{reserved}` cannot be a name"), help)
}

/// Recognises a misspelt keyword. Where a name would fit too, the grammar fails only at the token
/// after it, so that one is tried as well.
fn misspelt(site: &Site) -> Option<Diagnostic> {
    let suggest = |site: &Site| {
        let written = site.found();
        if site.kind(site.at) != TokenKind::Word || site.expects(written) || written.len() < 2 {
            return None;
        }
        let lower = written.to_lowercase();
        let words = site.expected.iter().filter(|word| is_word(word) && word.len() > 1);
        let (distance, keyword) =
            words.map(|word| (strsim::damerau_levenshtein(&lower, word), word)).min()?;
        (distance <= keyword.len().min(written.len() + 1) / 3).then(|| {
            Diagnostic::error("unknown-keyword", format!("{} is not a keyword", quoted(written)))
                .at(site.span(), "")
                .help(format!("did you mean `{keyword}`?"))
        })
    };
    let opens_phrase = site.at == site.head + 1 || site.at >= 2 && site.word(site.at - 2) == ":";
    suggest(site).or_else(|| suggest(&opens_phrase.then(|| site.one_back())?))
}

fn is_word(literal: &str) -> bool {
    literal.bytes().all(|byte| byte.is_ascii_lowercase())
}

/// What should have come, as the words that follow "expected".
fn wanted(site: &Site) -> String {
    if site.at == 0 {
        return "a declaration, such as `input`, `world`, `rule` or `run`".to_owned();
    }
    if site.at == site.head
        && let Some(items) = items_of_declaration(site)
    {
        return items.to_owned();
    }
    if site.word(0) == "legend" && site.previous() == ":" {
        return "a colour or a symbol".to_owned();
    }
    // Unless a name follows them, the grammar takes these keywords for names themselves.
    match site.previous() {
        _ if site.at != site.head + 1 || !site.after_value() => {}
        "let" | "var" | "for" => return "a name".to_owned(),
        "move" | "turn" | "push" | "remove" | "place" => return "a piece".to_owned(),
        _ => {}
    }
    // Each of these literals is expected exactly where any construct of its class is.
    let general = [("print", "a statement"), ("grid", "what to read"), ("match", "a value")];
    if let Some((_, kind)) = general.iter().find(|(literal, _)| site.expects(literal)) {
        return (*kind).to_owned();
    }
    if site.wants_name() && site.expects("[") {
        return "a type".to_owned();
    }
    let after_value = site.after_value();
    let ends = site.expects(";")
        || site.openers.is_empty() && after_value && !site.expects("{") && !site.expects("x");
    let mut choices: Vec<String> = ["{", ")", "]", ",", ":", "=", "->", "|", "(", "}"]
        .into_iter()
        .filter(|&symbol| site.expects(symbol))
        .filter(|&symbol| !(after_value && symbol == "(" || ends && matches!(symbol, "}" | "=")))
        .map(quoted)
        .collect();
    let is_operator =
        |word: &str| after_value && matches!(word, "and" | "or" | "in" | "not" | "is" | "after");
    let words: Vec<_> =
        site.expected.iter().filter(|word| is_word(word) && !is_operator(word)).collect();
    let continues_loop = site.expects("while") || site.expects("for") && after_value;
    if choices.len() + words.len() <= MOST_ALTERNATIVES && !continues_loop
        || choices.is_empty() && !ends
    {
        choices.extend(words.into_iter().map(|word| quoted(word)));
    }
    if site.wants_name() {
        choices.insert(0, "a name".to_owned());
    }
    if ends && !site.at_line_end() || choices.is_empty() {
        choices.push("the end of the line".to_owned());
    }
    let last = choices.pop().unwrap_or_default();
    if choices.is_empty() { last } else { format!("{} or {last}", choices.join(", ")) }
}

/// What may open a line directly inside the braces of a declaration.
fn items_of_declaration(site: &Site) -> Option<&'static str> {
    Some(match (site.word(0), site.openers.len()) {
        ("search", 1) => {
            "`from`, `carry`, `step`, `goal`, `within`, `count ways`, `longest way` or `distinct`"
        }
        ("regions", 1) => "`from` or `step`",
        ("plan", 1) => "`step`, `each`, `goal`, `maximize`, `minimize`, `bound` or `within`",
        ("piece", 1) => "a field, `solid`, `shape`, `mark`, `blocked` or `falls off`",
        ("legend", 1) => "a tile, a kind of piece, a named piece or a layer",
        ("tests", 1) => "`group`, `time` or `memory`",
        ("tests", 2) => "`draw`, `files`, `assume` or a limit such as `N: 1..10`",
        ("priority", 1) => "the name of an alternative",
        ("world", _) => "a face or `join`",
        _ if site.expects("|") => "a row of the picture, which starts with `|`",
        _ => return None,
    })
}

fn advice(site: &Site) -> Option<String> {
    if site.word(0) == "priority" && site.openers.len() == 1 && site.at <= site.head + 1 {
        return Some(
            "an alternative is one line, `NAME: STATEMENTS`, or `NAME: { ... }`".to_owned(),
        );
    }
    if site.expects(";") && site.after_value() && STATEMENTS.contains(&site.found()) {
        return Some("two statements are parted by `;` or a new line".to_owned());
    }
    let in_expression = site.wants_value() && site.kind(site.at.checked_sub(1)?) != TokenKind::Word;
    let example = example(site).filter(|_| !in_expression || site.expects("grid"))?;
    Some(format!("for example, {example}"))
}

/// An example of the construct that the mistake is most directly in, unless that is a plain
/// expression.
fn example(site: &Site) -> Option<&'static str> {
    if matches!(site.opener(), "(" | "[") && !site.in_signature() {
        return None;
    }
    let opens_phrase = |&index: &usize| {
        let word = site.word(index);
        index == site.head
            || STATEMENTS.contains(&word)
                && matches!(
                    site.word(index - 1),
                    ":" | "=" | "try" | "else" | "repeat" | "together"
                )
    };
    // Elsewhere these words are far more likely to be names.
    let is_keyword =
        |word: &&str| site.word(0) == "tests" || !matches!(*word, "draw" | "files" | "group");
    let openers = (site.head..site.at).rev().filter(opens_phrase).map(|index| site.word(index));
    let innermost = openers.filter(is_keyword).find_map(usage);
    let lists_items = !matches!(
        site.word(0),
        "run" | "accept" | "rule" | "def" | "memo" | "generate" | "let" | "var"
    );
    innermost.or_else(|| usage(site.word(0)).filter(|_| lists_items && site.openers.len() == 1))
}
