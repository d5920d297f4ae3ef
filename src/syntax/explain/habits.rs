//! Recognises the spellings of Python, C and their kin, and gives the one that works here.

use super::site::Site;
use crate::diagnostic::Diagnostic;
use crate::syntax::tokens::TokenKind;

pub(super) fn explain(site: &Site) -> Option<Diagnostic> {
    if site.at == 0 {
        return foreign_word(
            site,
            0,
            foreign_declaration(site.found()).or(foreign_statement(site.found()))?,
        );
    }
    foreign_opening(site)
        .or_else(|| foreign_operator(site))
        .or_else(|| foreign_block(site))
        .or_else(|| foreign_signature(site))
        .or_else(|| foreign_expression(site))
        .or_else(|| foreign_number(site))
}

fn habit(site: &Site, code: &'static str, message: &str, help: &str) -> Option<Diagnostic> {
    Some(Diagnostic::error(code, message).at(site.span(), "").help(help))
}

fn foreign_word(site: &Site, index: usize, help: &str) -> Option<Diagnostic> {
    let message = format!("this language has no `{}`", site.word(index));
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
        "int" | "long" | "bool" | "auto" | "char" | "string" | "mut" => {
            "write `var NAME = VALUE`, or `let NAME = VALUE` if it never changes"
        }
        "global" | "nonlocal" => "a rule may change a top-level `var` without asking",
        "del" | "delete" => "write `remove PIECE`, or `m -= [KEY]` for an entry of a map",
        "assert" => "write `ensure CONDITION` in a rule, or `assume CONDITION` about the input",
        "raise" | "throw" => "a rule fails at a false `when` or `ensure`",
        "except" | "catch" => "write `try { ... } else { ... }`",
        "lambda" => {
            "order items with `by`, as in `min(c for c in cells by c.row)`, or declare a `def`"
        }
        _ => return None,
    })
}

/// To the grammar a foreign keyword is a name, so it stops just after one.
fn foreign_opening(site: &Site) -> Option<Diagnostic> {
    let is_variable = |index: usize| {
        matches!(site.word(index + 1), "=" | "+=" | "-=" | "." | "[" | ":" | "," | ")" | "]")
    };
    let follows_block = site.previous() == "}" || site.found() == "while";
    let candidates = [(site.head, true), (site.at - 1, true), (site.at, follows_block)];
    candidates.into_iter().filter(|&(index, likely)| likely && index <= site.at).find_map(
        |(index, _)| {
            let word = site.word(index);
            let is_type = matches!(word, "int" | "bool" | "char");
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
        "=>" => "write `>=` to compare; an arm of `match` is `PATTERN: VALUE`",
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
    habit(site, "foreign-operator", &format!("this language has no `{found}`"), help)
}

fn foreign_block(site: &Site) -> Option<Diagnostic> {
    let head = site.word(site.head);
    let wants_block = site.expects("{") && !site.expects("match")
        || matches!(head, "else" | "try" | "repeat" | "together");
    if site.found() == ":" && wants_block {
        let help = match head {
            "def" => "write `def f(n: int) = VALUE` or `def f(n: int) { ... }`",
            _ => "put the body between `{` and `}`; indentation means nothing",
        };
        return habit(site, "missing-braces", "a block is written in braces, with no colon", help);
    }
    if head == "def" && site.previous() == ":" && site.openers.is_empty() && site.at_line_end() {
        let help = "write `def f(n: int) = VALUE` or `def f(n: int) { ... }`";
        return habit(site, "missing-braces", "a block is written in braces, with no colon", help);
    }
    let statement = (site.head..=site.at).map(|index| site.word(index));
    if head == "for" && site.expects("in") && statement.take(5).any(|word| word == "=") {
        let help = "write `for i in 0..<n { ... }`";
        return habit(site, "foreign-loop", "`for` takes its values from a range or a list", help);
    }
    if head == "for"
        && site.word(site.head + 1) == "("
        && site.opener() == "("
        && site.expects(",")
        && !site.expects("**")
    {
        let help = "write `for i in 0..<n { ... }` or `for item in items { ... }`";
        return habit(site, "foreign-loop", "`for` has no parentheses around its clauses", help);
    }
    if site.found() == "," && site.expects("in") && !site.expects("**")
        || site.found() == "," && matches!(head, "let" | "var") && site.at == site.head + 2
    {
        let help = "write `for (a, b) in pairs`, or in a block, `let (a, b) = pair`";
        return habit(site, "missing-parentheses", "several names go in parentheses", help);
    }
    if site.found() == "," && site.opener() == "{" && site.expects("+=") && site.word(0) != "input"
    {
        let help = "write `(a, b) = (b, a)`; statements are parted by `;` or a new line";
        return habit(site, "missing-parentheses", "several values go in parentheses", help);
    }
    None
}

fn foreign_signature(site: &Site) -> Option<Diagnostic> {
    if site.in_signature()
        && site.expects(":")
        && site.kind(site.at - 1) == TokenKind::Word
        && site.openers.len() == 1
    {
        let (name, ty) = match site.kind(site.at) {
            TokenKind::Word => (site.found(), site.previous()),
            _ => (site.previous(), "int"),
        };
        let fault = Diagnostic::error(
            "missing-type",
            format!("the parameter `{name}` needs a type after it"),
        );
        return Some(
            fault
                .at(site.tokens[site.at - 1].span, "")
                .help(format!("write it as in `{name}: {ty}`")),
        );
    }
    if site.found() == "->" && site.word(0) == "def" && site.openers.is_empty() {
        let help = "write `def f(n: int): int = ...`; only a recursive `def` needs one";
        return habit(site, "foreign-operator", "the type of a result follows a colon", help);
    }
    let in_type = site.expects("?") && !site.expects("**");
    if in_type && matches!(site.found(), "[" | "<") {
        let help =
            "write `[T]` for a list, `{T}` for a set, `{K: V}` for a map and `T?` for an optional";
        return habit(site, "foreign-type", "a type is not written this way", help);
    }
    None
}

fn foreign_expression(site: &Site) -> Option<Diagnostic> {
    let after_value = site.expects("**");
    let opener = site.openers.last().map_or(0, |&opener| opener);
    let in_call = site.opener() == "("
        && site.kind(opener.saturating_sub(1)) == TokenKind::Word
        && site.tokens[opener - 1].span.end == site.tokens[opener].span.start;
    let (code, message, help) = match site.found() {
        _ if !after_value => return None,
        "=" if in_call && matches!(site.word(site.at - 2), "(" | ",") => (
            "foreign-argument",
            "a named argument takes a colon",
            "write `f(name: value)`; to order items, write `min(c for c in cells by KEY)`",
        ),
        "=" if site.expects("{") || site.opener() != "{" || site.word(site.head + 1) != "=" => {
            ("assignment-in-expression", "`=` assigns, and has no value", "write `==` to compare")
        }
        "?" => (
            "foreign-conditional",
            "this language has no `? :`",
            "write `if CONDITION { a } else { b }`, or `optional ?? fallback`",
        ),
        "if" if (site.at..site.tokens.len())
            .take_while(|&index| site.kind(index) != TokenKind::Newline)
            .take_while(|&index| site.word(index) != "{")
            .any(|index| site.word(index) == "else") =>
        {
            (
                "foreign-conditional",
                "`if` comes before the values that it picks from",
                "write `if CONDITION { a } else { b }`",
            )
        }
        ":" if site.opener() == "[" => return slice(site),
        "(" | "["
            if !site.touches()
                && site.kind(site.at - 1) == TokenKind::Word
                && !site.expects("{")
                && site.at > site.head + 1 =>
        {
            (
                "spaced-call",
                "a call's `(` and an index's `[` touch what they follow",
                "remove the space, or add the operator or comma that is missing",
            )
        }
        "for" if site.opener() == "(" => (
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
    habit(site, code, message, help)
}

fn slice(site: &Site) -> Option<Diagnostic> {
    habit(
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
            return habit(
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
    habit(site, "bad-number", &format!("`{found}` is not a number"), help)
}
