//! The words that open declarations and statements, and how each construct is written.

pub(crate) const DECLARATIONS: &[&str] = &[
    "accept", "assume", "cases", "def", "generate", "input", "layer", "legend", "let", "memo",
    "parts", "piece", "plan", "priority", "record", "regions", "rule", "run", "search", "shape",
    "tests", "tiles", "usually", "var", "world",
];

pub(crate) const STATEMENTS: &[&str] = &[
    "assume", "break", "continue", "ensure", "for", "if", "let", "match", "move", "place", "print",
    "push", "remove", "repeat", "stop", "take", "together", "try", "turn", "usually", "var",
    "when",
];

/// The keywords that open the items of a declaration, if it is made of such items.
pub(crate) fn items_of(declaration: &str) -> Option<&'static [&'static str]> {
    Some(match declaration {
        "piece" => &["blocked", "falls", "mark", "shape", "solid"],
        "search" => &["carry", "count", "distinct", "from", "goal", "longest", "step", "within"],
        "regions" => &["from", "step"],
        "tests" => &["group", "memory", "time"],
        "plan" => &["bound", "each", "goal", "maximize", "minimize", "step", "within"],
        _ => return None,
    })
}

/// Examples of the construct that `keyword` opens, in Markdown.
pub(crate) fn usage(keyword: &str) -> Option<&'static str> {
    Some(match keyword {
        "accept" => "`accept { answer { N: int }; ensure CONDITION, \"what must hold\" }`",
        "adding" => "`repeat S times N adding VARIABLE, VARIABLE`",
        "alike" => "`repeat S times N alike KEY, KEY` or `repeat S until repeated alike KEY, KEY`",
        "assume" => "`assume N % 2 == 1, \"the board has a centre\"`",
        "blocked" => "`blocked c when room[c] == Wall`",
        "bound" => "`bound VALUE` or `bound at t: VALUE`",
        "carry" => "`carry keys = 0` or `carry heading in sides`",
        "cases" => "`cases T: 1..100`, `cases 10`, `cases until \"0 0\"` or `cases until end`",
        "count" => "`count ways` or `count ways modulo 1_000_000_007`",
        "def" => "`def twice(n: int) = 2 * n` or `def twice(n: int): int { ... }`",
        "distinct" => "in a search, `distinct c by letter[c]` or `distinct c at t by c, t`",
        "draw" => "`draw 10`, `draw 5 max seed 7` or `draw 2 mid maximize VALUE`",
        "each" => "`each item in items`",
        "ensure" => "`ensure CONDITION` or `ensure CONDITION, \"what must hold\"`",
        "falls" => "`falls off`",
        "files" => "`files \"maze/example.in\"`, or `files \"maze\"` for a whole folder",
        "for" => "`for c in world if CONDITION { ... }` or `for i in 0..<n { ... }`",
        "from" => "`from CELLS`, or in `regions`, `from s in CELLS if CONDITION`",
        "generate" => "`generate ITEM = VALUE` or `generate ITEM { ... }`",
        "goal" => "`goal c when CONDITION` in a search, or `goal when CONDITION` in a plan",
        "group" => "`group small worth 30 { N: 1..10; draw 10 }`",
        "if" => "`if CONDITION { ... } else if CONDITION { ... } else { ... }`",
        "input" => "`input { N: 1..100, M: int }`",
        "join" => "`join a.edge(east) to b.edge(west)`",
        "layer" => "`layer height: int = 0` or `layer room: Ground, outside Wall`",
        "legend" => "`legend { Lava: red; Crate: brown '$'; Snake.head: 'H' }`",
        "let" => "`let NAME = VALUE` or `let NAME: TYPE = VALUE`",
        "longest" => "`longest way`",
        "mark" => "`mark door = 'D'`",
        "match" => "`match VALUE { 1, 2: ...; 3..9: ...; _: ... }`",
        "maximize" => "`maximize VALUE`",
        "memo" => {
            "`memo def ways(n: int): int = if n < 2 { 1 } else { ways(n - 1) + ways(n - 2) }`"
        }
        "minimize" => "`minimize VALUE`",
        "move" => "`move PIECE by DIRECTION`, `move PIECES by DIRECTION` or `move PIECE to CELL`",
        "parts" => "`parts 2`",
        "piece" => "`piece Crate { solid; weight: int = 1 }`",
        "place" => "`place Kind at CELL facing DIRECTION with FIELD = VALUE`",
        "plan" => "`plan solve() { step for d in sides: play(d); goal when CONDITION }`",
        "print" => "`print a, b` or `print \"{a} and {b}\"`",
        "priority" => "`priority act() { ... }`, with one `NAME: STATEMENTS` a line",
        "push" => "`push PIECE by DIRECTION`",
        "record" => "`record Order { who: int, way: dir }`",
        "regions" => "`regions groups() { from s in world; step a -> b when CONDITION }`",
        "remove" => "`remove PIECE` or `remove every Kind`",
        "repeat" => {
            "`repeat S`, `repeat S times N`, `repeat S until CONDITION within N` or \
             `repeat until stable S`"
        }
        "repeated" => "`repeat S until repeated`",
        "rule" => "`rule advance(d: dir) { ... }`",
        "run" => "`run { ... }`",
        "search" => "`search reach() { from CELL; step a -> b when CONDITION }`",
        "shape" => {
            "`shape Bar { | # # # }`, or in a piece, `shape { | # @ # }` or `shape rect(h, w)`"
        }
        "step" => "`step a -> b when CONDITION` in a search, or `step for d in sides: S` in a plan",
        "take" => "`let item = take from LIST`",
        "tests" => "`tests { time 1500 ms; memory 256 MiB; group all worth 100 { draw 30 } }`",
        "tiles" => "`tiles Ground { Open = '.', Wall = '#' }`",
        "times" => "`repeat S times N`",
        "together" => "`together for c in world { ... }` or `together { ... }`",
        "try" => "`try S` or `try S else S`",
        "turn" => "`turn PIECE left`, `turn PIECE around` or `turn PIECE DIRECTION`",
        "usually" => "`usually N > 1, \"the board has more than one cell\"`",
        "var" => "`var NAME = VALUE` or `var NAME: TYPE = VALUE`",
        "when" => "`when CONDITION` or `when let NAME = OPTIONAL`",
        "within" => "`within 10`",
        "world" => {
            "`world R x C`, `world R x C from 1, wrap`, `world as read, endless north` or `world holding CELLS`"
        }
        _ => return None,
    })
}
