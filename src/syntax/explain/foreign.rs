//! Recognises the spellings of Python, C and their kin, and gives the one that works here.

use super::actions::bracketed_subject;
use super::site::Site;
use crate::diagnostic::Diagnostic;
use crate::syntax::tokens::TokenKind;

const C_TYPES: &[&str] = &["int", "long", "bool", "char", "string", "auto"];

pub(super) fn explain(site: &Site) -> Option<Diagnostic> {
    if site.at == 0 {
        return foreign_word(
            site,
            0,
            foreign_declaration(site.found()).or(foreign_statement(site.found()))?,
        );
    }
    foreign_opening(site)
        .or_else(|| bracketed_subject(site))
        .or_else(|| foreign_operator(site))
        .or_else(|| foreign_block(site))
        .or_else(|| ending_before_body(site))
        .or_else(|| foreign_loop(site))
        .or_else(|| bare_tuple(site))
        .or_else(|| foreign_signature(site))
        .or_else(|| foreign_expression(site))
        .or_else(|| foreign_number(site))
}

fn error_here(site: &Site, code: &'static str, message: &str, help: &str) -> Option<Diagnostic> {
    Some(Diagnostic::error(code, message).at(site.span(), "").help(help))
}

fn foreign_word(site: &Site, index: usize, help: &str) -> Option<Diagnostic> {
    let message = match site.word(index) {
        word if C_TYPES.contains(&word) => "a declaration does not start with a type".to_owned(),
        word => format!("this language has no `{word}`"),
    };
    Some(Diagnostic::error("foreign-keyword", message).at(site.tokens[index].span, "").help(help))
}

fn foreign_declaration(word: &str) -> Option<&'static str> {
    Some(match word {
        "fn" | "func" | "function" | "fun" | "void" => {
            "write `def f(n: int) = VALUE` to work a value out, or `rule f() { ... }` to change things"
        }
        "class" | "struct" => {
            "write `record NAME { ... }` for data, or `piece NAME { ... }` for what moves"
        }
        "enum" => "write `tiles NAME { A, B }`",
        "import" | "include" | "use" | "using" | "from" => "every built-in is there without asking",
        "main" => "the order of play goes in `run { ... }`",
        _ => return None,
    })
}

fn foreign_statement(word: &str) -> Option<&'static str> {
    Some(match word {
        "elif" | "elsif" | "elseif" => "write `else if`",
        "while" => "write `repeat { when CONDITION; ... }`, or `repeat { ... } until CONDITION`",
        "do" | "loop" => {
            "write `repeat { ... }`, with `until CONDITION` after it or a `break` in it"
        }
        "return" => {
            "the last expression of a `def` is its value; a rule has none, and leaves early by failing `when`"
        }
        "switch" | "case" => "write `match VALUE { 1: ...; 2, 3: ...; _: ... }`",
        "foreach" => "write `for item in items { ... }`",
        "const" | "val" | "final" => "write `let NAME = VALUE`",
        _ if word == "mut" || C_TYPES.contains(&word) => {
            "write `var NAME = VALUE`, or `let NAME = VALUE` if it never changes"
        }
        "global" | "nonlocal" => "a rule may change a top-level `var` without asking",
        "del" | "delete" => "write `remove PIECE`, or `m -= [KEY]` for an entry of a map",
        "assert" => {
            "write `assume CONDITION` for a guarantee, or `ensure CONDITION` to fail a rule"
        }
        "raise" | "throw" => "a rule fails at a false `when` or `ensure`",
        "except" | "catch" => "write `try { ... } else { ... }`",
        "lambda" => {
            "order items with `by`, as in `min(c for c in cells by c.row)`, or declare a `def`"
        }
        _ => return None,
    })
}

/// Recognises a statement that opens with a foreign keyword. The grammar takes that for a name, so
/// it fails just after it.
fn foreign_opening(site: &Site) -> Option<Diagnostic> {
    let is_variable = |index: usize| {
        matches!(site.word(index + 1), "=" | "+=" | "-=" | "." | "[" | ":" | "," | ")" | "]")
    };
    let follows_block = site.previous() == "}" || site.found() == "while";
    let candidates = [(site.head, true), (site.at - 1, true), (site.at, follows_block)];
    candidates.into_iter().filter(|&(index, likely)| likely && index <= site.at).find_map(
        |(index, _)| {
            let word = site.word(index);
            let is_type = C_TYPES.contains(&word);
            let declares = index == site.head && site.kind(index + 1) == TokenKind::Word;
            if is_variable(index) && word != "lambda" || is_type && !declares {
                return None;
            }
            foreign_word(site, index, foreign_statement(word)?)
        },
    )
}

fn foreign_operator(site: &Site) -> Option<Diagnostic> {
    let found = site.found();
    let help = match found {
        "&&" => "write `and`",
        "||" => "write `or`",
        "&" | "|" => {
            "write `and` or `or` for conditions; there are no operators on bits, so keep flags in a set"
        }
        "!" => "write `not`",
        "^" => "write `**` for a power, or `!=` for exclusive or",
        "<<" | ">>" => "multiply or divide by `2 ** n`",
        "//" => "`/` divides and rounds down, and a comment starts with `#`",
        "//=" => "write `/=`, which rounds down",
        "**=" => "write `x = x ** n`",
        "++" => "write `x += 1`",
        "===" => "write `==`",
        "!==" | "<>" => "write `!=`",
        "=<" => "write `<=`",
        "=>" if site.expects(":") => "an arm of `match` is `PATTERN: VALUE`",
        "=>" => "write `>=` to compare, and `->` in the step of a search",
        ":=" => "write `let NAME = VALUE`, or `=` to change a `var`",
        "..=" | "..." | "~" => "`1..n` includes `n`, and `0..<n` does not",
        "::" => "a tile goes by its bare name, and a field follows a `.`",
        "\\" => "a line continues inside brackets, and after an operator or a comma",
        _ if site.previous() == "-" && site.at >= 2 && site.word(site.at - 2) == "-" => {
            let span = site.tokens[site.at - 2].span.to(site.tokens[site.at - 1].span);
            let fault = Diagnostic::error("foreign-operator", "this language has no `--`");
            return Some(fault.at(span, "").help("write `x -= 1`"));
        }
        _ => return None,
    };
    error_here(site, "foreign-operator", &format!("this language has no `{found}`"), help)
}

fn foreign_block(site: &Site) -> Option<Diagnostic> {
    let head = site.word(site.head + usize::from(site.word(site.head) == "memo"));
    let wants_block = site.expects("{") && !site.wants_value()
        || matches!(site.previous(), "else" | "try" | "repeat" | "together");
    // After the parameters of a `def`, a colon is taken to lead to the type of its result.
    let ends_def =
        head == "def" && site.previous() == ":" && site.openers.is_empty() && !site.expects("=");
    if !(site.found() == ":" && wants_block || ends_def && site.at_line_end()) {
        return None;
    }
    let help = match head {
        "def" => "write `def f(n: int) = VALUE` or `def f(n: int) { ... }`",
        _ => "put the body between `{` and `}`; indentation means nothing",
    };
    error_here(site, "missing-braces", "a block is written in braces, with no colon", help)
}

/// Recognises `repeat until TEST { ... }`, and the like with `times` and `within`.
fn ending_before_body(site: &Site) -> Option<Diagnostic> {
    let clause = site.previous();
    let operand = match clause {
        _ if site.word(site.at.checked_sub(2)?) != "repeat" => return None,
        "until" if site.found() == "stable" => return None,
        "until" if site.found() == "repeated" => "repeated",
        "until" => "CONDITION",
        "times" | "within" => "N",
        _ => return None,
    };
    let message = format!("the `{clause}` of a `repeat` comes after its body");
    let error = Diagnostic::error("foreign-loop", message);
    let help = format!("write `repeat {{ ... }} {clause} {operand}`");
    Some(error.at(site.tokens[site.at - 1].span, "").help(help))
}

fn foreign_loop(site: &Site) -> Option<Diagnostic> {
    let message = match (site.word(site.head), site.opener()) {
        _ if site.after_value() => return None,
        ("for", "(") if site.expects(",") => "`for` has no parentheses around its clauses",
        ("for", _) if site.found() == "=" => "`for` takes its values from a range or a list",
        _ => return None,
    };
    error_here(
        site,
        "foreign-loop",
        message,
        "write `for i in 0..<n { ... }` or `for item in items { ... }`",
    )
}

fn bare_tuple(site: &Site) -> Option<Diagnostic> {
    let declares = matches!(site.word(site.head), "let" | "var") && site.at == site.head + 2;
    let (message, help) = match site.found() {
        "," if declares || site.expects("in") && !site.after_value() => (
            "several names go in parentheses",
            "write `for (a, b) in pairs`, or in a block, `let (a, b) = pair`",
        ),
        "," if site.opener() == "{" && site.expects("+=") => (
            "several values go in parentheses",
            "write `(a, b) = (b, a)`; statements are parted by `;` or a new line",
        ),
        _ => return None,
    };
    error_here(site, "missing-parentheses", message, help)
}

fn foreign_signature(site: &Site) -> Option<Diagnostic> {
    if site.in_signature() && site.openers.len() == 1 && site.expects(":") {
        let (name, ty) = match site.kind(site.at) {
            TokenKind::Word => (site.found(), site.previous()),
            _ => (site.previous(), "int"),
        };
        let message = format!("the parameter `{name}` needs a type after it");
        let fault =
            Diagnostic::error("missing-type", message).at(site.tokens[site.at - 1].span, "");
        return Some(fault.help(format!("for example, `{name}: {ty}`")));
    }
    let (code, message, help) = match site.found() {
        "->" if matches!(site.word(0), "def" | "memo") && site.openers.is_empty() => (
            "foreign-operator",
            "the type of a result follows a colon",
            "write `def f(n: int): int = ...`; only a recursive `def` needs one",
        ),
        "[" | "<" if site.expects("?") => (
            "foreign-type",
            "a type is not written this way",
            "write `[T]` for a list, `{T}` for a set, `{K: V}` for a map and `T?` for an optional",
        ),
        _ => return None,
    };
    error_here(site, code, message, help)
}

fn foreign_expression(site: &Site) -> Option<Diagnostic> {
    let follows_name = site.kind(site.at - 1) == TokenKind::Word;
    let is_argument = site.opener() == "(" && site.expects(":");
    let has_else =
        || site.rest_of_line().take_while(|&word| word != "{").any(|word| word == "else");
    let (code, message, help) = match site.found() {
        _ if !site.after_value() => return None,
        "=" if is_argument => (
            "foreign-argument",
            "a named argument takes a colon",
            "write `f(name: value)`; to order items, write `min(c for c in cells by KEY)`",
        ),
        "=" if site.expects(":") => return None,
        "=" => {
            ("assignment-in-expression", "`=` assigns, and has no value", "write `==` to compare")
        }
        "?" => (
            "foreign-conditional",
            "this language has no `? :`",
            "write `if CONDITION { a } else { b }`, or `optional ?? fallback`",
        ),
        "if" if has_else() => (
            "foreign-conditional",
            "`if` comes before the values that it picks from",
            "write `if CONDITION { a } else { b }`",
        ),
        ":" if site.opener() == "[" => return slice(site),
        "," if site.in_index() => (
            "foreign-index",
            "an index is one value",
            "write `layer[cell(row, col)]`, `rows[r][c]` for a list of lists, or `map[(a, b)]`",
        ),
        "(" | "[" if follows_name && !site.touches() => (
            "spaced-call",
            "a call's `(` and an index's `[` touch what they follow",
            "remove the space, or add the operator or comma that is missing",
        ),
        "for" | "," if site.opener() == "(" => (
            "misplaced-comprehension",
            "a comprehension is the only argument of its call, or stands in brackets",
            "write `[ITEM for ...]`; an item of several values needs parentheses of its own",
        ),
        _ if site.kind(site.at) == TokenKind::Text && site.previous() == "f" && site.touches() => (
            "foreign-text",
            "text takes no `f` in front",
            "all text in double quotes may hold values: \"{a} and {b}\"",
        ),
        _ => return None,
    };
    error_here(site, code, message, help)
}

fn slice(site: &Site) -> Option<Diagnostic> {
    error_here(
        site,
        "foreign-slice",
        "this language has no slices",
        "write `take(xs, n)`, `drop(xs, n)` or `reversed(xs)`",
    )
}

fn foreign_number(site: &Site) -> Option<Diagnostic> {
    let found = site.found();
    if found == ":" && site.previous() == "[" {
        return slice(site);
    }
    if site.kind(site.at) != TokenKind::Number {
        return None;
    }
    if site.previous() == "." && site.at >= 2 {
        if site.kind(site.at - 2) != TokenKind::Number {
            let help = format!("write `[{found}]`");
            return error_here(
                site,
                "foreign-index",
                "a part of a tuple is picked with brackets",
                &help,
            );
        }
        let span = site.tokens[site.at - 2].span.to(site.span());
        let fault = Diagnostic::error("bad-number", "numbers are whole").at(span, "");
        return Some(fault.help("scale the values up; `/` rounds down, and a range is `1..5`"));
    }
    let letter = found.find(|character: char| !character.is_ascii_digit() && character != '_')?;
    let help = match &found[letter..] {
        rest if rest.starts_with('x') && &found[..letter] != "0" => {
            "a size has spaces around its `x`: `5 x 5`"
        }
        rest if rest.starts_with(['e', 'E']) => {
            "write a power of ten as `10 ** 9` or `1_000_000_000`"
        }
        _ => "a number has decimal digits only, and a name does not start with a digit",
    };
    error_here(site, "bad-number", &format!("`{found}` is not a number"), help)
}
