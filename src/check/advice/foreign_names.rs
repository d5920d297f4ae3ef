//! Help for the names that other languages use, which says what to write in this one.

/// For a name that stands alone or is called.
pub(super) fn for_name(name: &str) -> Option<&'static str> {
    Some(match name {
        "True" | "TRUE" => "write `true`",
        "False" | "FALSE" => "write `false`",
        "None" | "null" | "NULL" | "nil" | "nullptr" => "write `none`",
        "inf" | "INF" | "Infinity" | "INT_MAX" | "LLONG_MAX" | "maxsize" => {
            "write `forever`, a number larger than any count"
        }
        "len" | "size" | "length" | "strlen" => "write `count(items)`",
        "range" | "xrange" => "write `0..<n`, or `1..n` to include the end",
        "str" | "string" | "to_string" => {
            "write `text(value)`, or put the value in a text: \"{value}\""
        }
        "list" | "vector" | "array" => "a list is written `[1, 2]` or `[x for x in items]`",
        "dict" | "defaultdict" => {
            "a map is written `{key: value}`; an empty one needs its type: `var m: {cell: int} = {}`"
        }
        "Counter" => "write `tally(items)`",
        "deque" | "queue" | "heappush" | "heappop" | "bfs" => {
            "declare a `search`, which keeps the queue for you"
        }
        "map" | "filter" => "write a comprehension: `[f(x) for x in items if test(x)]`",
        "pow" => "write `a ** b`",
        "divmod" => "write `(a / b, a % b)`",
        "float" | "double" | "round" | "floor" | "ceil" | "sqrt" => {
            "every number is whole; `/` rounds down, and `(a + b - 1) / b` rounds up"
        }
        "sort" => "write `sorted(items)`, or `sorted(x for x in items by KEY)`",
        "swap" => "write `(a, b) = (b, a)`",
        "copy" | "deepcopy" => {
            "a list is copied when it is assigned; to try something out, write `VALUE after ACTION`"
        }
        "input" | "scanf" | "cin" | "readline" | "stdin" => {
            "declare what is read in `input { ... }`"
        }
        "printf" | "println" | "cout" | "puts" => "write `print a, b`, or `print \"{a} {b}\"`",
        "exit" | "quit" => "`stop` ends the run",
        "return" => "the last line of a `def` is its value, and `when` ends a rule by failing it",
        "pass" => "leave the block empty: `{}`",
        "assert" => {
            "write `assume CONDITION` for a guarantee, or `ensure CONDITION` to fail a rule"
        }
        "random" | "rand" | "randint" | "choice" => {
            "in a `generate`, `pick(items)` draws one of the items"
        }
        "self" | "this" => {
            "a piece's own fields are named bare in `blocked`; elsewhere, pass the piece as a parameter"
        }
        "dx" | "dy" | "dr" | "dc" | "directions" | "dirs" => {
            "`sides` lists the four directions, and `c + d` is the next cell"
        }
        "neighbours" => "write `neighbors`",
        "_" => "`_` stands for a value that is not needed, so it cannot be read",
        _ => return None,
    })
}

pub(super) fn for_type(name: &str) -> Option<&'static str> {
    Some(match name {
        "str" | "string" | "String" | "char" | "word" => "write `text`",
        "long" | "i32" | "i64" | "usize" | "integer" | "number" | "float" | "double" => {
            "write `int`: every number is whole, and has 64 bits"
        }
        "boolean" => "write `bool`",
        "list" | "List" | "vector" | "Vec" | "array" => "a list of numbers is written `[int]`",
        "set" | "Set" => "a set of numbers is written `{int}`",
        "dict" | "map" | "Map" => "a map is written `{KEY: VALUE}`, as in `{cell: int}`",
        "tuple" | "pair" => "a tuple is written `(int, int)`",
        "direction" => "write `dir`",
        "pos" | "point" | "position" | "Point" => "write `cell`",
        "grid" | "layer" => "a layer is not a value: every rule can use it by its name",
        _ => return None,
    })
}

/// For what follows the dot after a list, a set, a map or a text.
pub(super) fn for_collection(member: &str) -> Option<&'static str> {
    Some(match member {
        "length" | "len" | "size" => "write `count(items)`",
        "append" | "push" | "push_back" => "write `items += [item]`",
        "extend" | "update" | "union" => "write `items += others`",
        "add" | "insert" => "write `items += {item}` for a set, or `items += [item]` for a list",
        "pop" | "pop_back" | "back" => {
            "`last(items)` is the last item, and `take(items, count(items) - 1)` the others"
        }
        "popleft" | "pop_front" | "front" => {
            "`let item = take from items` removes the first item, and `first(items)` only reads it"
        }
        "remove" | "discard" | "erase" => {
            "write `items -= {item}` for a set or a map, or `without(items, index)` for a list"
        }
        "sort" => "write `items = sorted(items)`",
        "reverse" => "write `items = reversed(items)`",
        "contains" | "has" | "includes" => "write `item in items`",
        "empty" | "is_empty" | "isEmpty" => "write `count(items) == 0`",
        "clear" => "assign `[]` or `{}`",
        "get" => "write `map[key] ?? FALLBACK`",
        "items" | "entries" => "go through the map itself: `for (key, value) in map`",
        "copy" | "clone" => "leave it out: a list is copied when it is assigned",
        _ => return None,
    })
}

/// For what follows the dot after a cell or a direction.
pub(super) fn for_position(member: &str) -> Option<&'static str> {
    match member {
        "r" | "c" | "i" | "j" | "column" => Some("write `.row` or `.col`"),
        "dx" | "dy" => Some("write `.x` or `.y`"),
        _ => None,
    }
}

pub(super) fn for_piece(member: &str) -> Option<&'static str> {
    Some(match member {
        "row" | "col" => "write `.at.row` or `.at.col`",
        "x" | "y" => "write `.at.x` or `.at.y`",
        "pos" | "position" | "cell" | "location" => "write `.at`",
        "dir" | "direction" | "heading" => "write `.facing`",
        "id" | "index" => "write `.number`",
        "alive" | "removed" | "dead" => "`.placed` tells whether it is on the board",
        _ => return None,
    })
}
