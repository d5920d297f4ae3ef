//! Every built-in's signature and meaning.

use super::{Entry, Meaning};

macro_rules! builtins {
    (
        $($section:literal { $($name:ident $signature:literal $doc:literal)* })*
        sugar:
        $($heading:literal { $($sugar:ident $outline:literal $text:literal)* })*
    ) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Builtin { $($($name,)*)* }

        /// A built-in that `check` spells out in other nodes, so that `lower` never meets it.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Sugar { $($($sugar,)*)* }

        pub(super) const SIGNATURES: &[&str] = &[$($($signature,)*)* $($($outline,)*)*];

        /// In the order of [`Builtin`], then of [`Sugar`]. Of several overloads, the one that fits
        /// with the fewest conversions is taken, and of those the first.
        pub(crate) static TABLE: [Entry; SIGNATURES.len()] = [
            $($(Entry::new(Meaning::Builtin(Builtin::$name), $section, $signature, $doc),)*)*
            $($(Entry::new(Meaning::Sugar(Sugar::$sugar), $heading, $outline, $text),)*)*
        ];
    };
}

builtins! {
    "Numbers" {
        Add "int + int: int" "The sum. Overflow is an error."
        Subtract "int - int: int" "The difference."
        Multiply "int * int: int" "The product."
        Divide "int / int: int" "The quotient, rounded down: `-7 / 2` is -4."
        Remainder "int % int: int" "The remainder, which is never negative: `-7 % 2` is 1."
        Power "int ** int: int" "The power. A negative exponent is an error."
        Negate "-int: int" "The opposite."
        Forever "forever: int" "A number larger than any count, 10 ** 18, with room to add to it."
        Abs "abs(n: int): int" "The number without its sign."
        Sign "sign(n: int): int" "-1, 0 or 1."
        Lesser "min(a: T, b: T): T" "The lesser; more than two may be given."
        Greater "max(a: T, b: T): T" "The greater; more than two may be given."
        Gcd "gcd(a: int, b: int): int" "The greatest common divisor, which is never negative."
        Lcm "lcm(a: int, b: int): int" "The least common multiple, which is never negative."
        MultiplyAll "product(numbers: [int]): int" "All of them multiplied, or 1 of nothing. It takes a comprehension too."
        BitAnd "bit_and(a: int, b: int): int" "The bits that both have."
        BitOr "bit_or(a: int, b: int): int" "The bits that either has."
        BitXor "bit_xor(a: int, b: int): int" "The bits that just one has."
        Case "case: int" "The number of the case that is running, from 1."
        Part "part: int" "The number of the part that is running, from 1."
    }
    "Directions" {
        North "north: dir" "Toward the first row of a grid. A hex grid has none."
        NorthEast "north_east: dir" "Between north and east."
        East "east: dir" "Toward the last column."
        SouthEast "south_east: dir" "Between south and east."
        South "south: dir" "Toward the last row of a grid. A hex grid has none."
        SouthWest "south_west: dir" "Between south and west."
        West "west: dir" "Toward the first column."
        NorthWest "north_west: dir" "Between north and west."
        Up "up: dir" "Toward the last level, or the next face. In a world of one face it leads off the board."
        Down "down: dir" "Toward the first level."
        Here "here: dir" "No offset at all."
        Sides "sides: [dir]" "North, east, south, west; then up and down in three dimensions. On a hex grid, the six from north-east clockwise."
        Diagonals "diagonals: [dir]" "North-east, south-east, south-west, north-west."
        Compass "compass: [dir]" "All eight, clockwise from north."
        Touching "touching: [dir]" "The way to each cell that touches, if only at a corner: `compass`, or on a hex grid `sides`. In three dimensions there are 26: `compass`, then `up` and the eight round it, then `down` and its eight."
        Left "left: turn" "A quarter turn anticlockwise, or a sixth on a hex grid."
        Right "right: turn" "A quarter turn clockwise, or a sixth on a hex grid."
        Around "around: turn" "Half a turn."
        Straight "straight: turn" "No turn."
        MakeDir "dir(rows: int, cols: int): dir" "The offset of so many rows south (with `y up`, north) and columns east. Not on a hex grid."
        MakeDir3 "dir(levels: int, rows: int, cols: int): dir" "An offset in three dimensions."
        DirRow "dir.row: int" "How many rows south it leads; with `y up`, north."
        DirCol "dir.col: int" "How many columns east it leads; on a hex grid, half columns."
        DirLevel "dir.level: int" "How many levels up it leads."
        DirX "dir.x: int" "The same as `.col`."
        DirY "dir.y: int" "The same as `.row`."
        DirZ "dir.z: int" "The same as `.level`."
        DirLeft "dir.left: dir" "Turned left."
        DirRight "dir.right: dir" "Turned right."
        DirTurned "turned(d: dir, by: turn): dir" "Turned by any turn."
        DirNegate "-dir: dir" "The opposite way."
        DirAdd "dir + dir: dir" "One offset after the other."
        DirSubtract "dir - dir: dir" "One offset, then the opposite of the other."
        DirScale "dir * int: dir" "So many times as far."
        Toward "toward(from: cell, to: cell): dir" "The one of the eight directions that brings both row and column nearer, or `here`. Not on a hex grid."
    }
    "Cells" {
        MakeCell "cell(row: int, col: int): cell" "The cell in that row and column of the first face. It may lie outside the world; on a torus it wraps."
        MakeCell3 "cell(level: int, row: int, col: int): cell" "A cell in three dimensions."
        MakeCellOn "cell(face: area, row: int, col: int): cell" "The cell in that row and column of the face that the area lies on."
        CellRow "cell.row: int" "Its row."
        CellCol "cell.col: int" "Its column."
        CellLevel "cell.level: int" "Its level, in three dimensions."
        MakePoint "point(x: int, y: int): cell" "The same as `cell(y, x)`."
        MakePoint3 "point(x: int, y: int, z: int): cell" "The same as `cell(z, y, x)`, in three dimensions."
        CellX "cell.x: int" "Its column."
        CellY "cell.y: int" "Its row."
        CellZ "cell.z: int" "Its level, in three dimensions."
        CellAdd "cell + dir: cell" "The cell at that offset. It wraps on a torus, and may otherwise lie outside the world."
        CellRetreat "cell - dir: cell" "The cell at the opposite offset."
        CellSubtract "cell - cell: dir" "The offset from the second to the first."
        Next "cell.next(d: dir): cell?" "One step on, across wraps and joins; `none` at an edge or a fence."
        Distance "distance(a: cell, b: cell): int" "The fewest steps between them on an empty board with no wraps: the Manhattan distance on a square grid."
        Distance2 "distance2(a: cell, b: cell): int" "The square of the straight-line distance. Not on a hex grid."
        Neighbors "neighbors(c: cell, dirs: [dir] = sides): [cell]" "The cells one step away that exist, in the order of the directions."
        Ray "ray(c: cell, d: dir): [cell]" "The cells ahead of `c`, without it, up to an edge or a fence, or until the ray comes round to where it began."
        Spiral "spiral(c: cell, heading: dir, turn: turn): [cell]" "The cells of the face in a spiral out from `c`, without it, with legs of 1, 1, 2, 2, 3, ... Those off the face are left out."
        Lanes "lanes(d: dir): [[cell]]" "Each line of the world that heads `d`, one of the `sides` or `diagonals`. The one on the traveller's left comes first."
    }
    "Areas" {
        World "world: area" "Every cell, in reading order, without the margin. With several faces or levels it can be listed and tested with `in`, but is no rectangle. If it is endless it cannot be listed: see `world.given`."
        Given "world.given: area" "The cells that were declared or read, which in an endless world are not all. With several levels it is no rectangle."
        Rect "rect(corner: cell, rows: int, cols: int): area" "The rectangle with that north-west corner. It may reach outside the world; on a torus its cells wrap."
        Bounds "bounds(cells: [cell]): area" "The smallest rectangle that holds the cells, which are on one face."
        Overlap "intersection(a: area, b: area): area" "The cells that lie in both: `intersection(a, world)` clips an area. It takes no account of wraps."
        AreaCorner "area.corner: cell" "Its north-west cell."
        AreaRows "area.rows: int" "Its height."
        AreaCols "area.cols: int" "Its width."
        Edge "area.edge(d: dir): area" "Its outermost row or column on that side."
        Beyond "area.beyond(d: dir): area" "The strip just outside it on that side."
        AreaRow "area.row(r: int): area" "Its part of that row, which is numbered as the world is. A row that it does not cover is an error."
        AreaCol "area.col(c: int): area" "The same for a column."
        AreaLanes "lanes(a: area, d: dir): [[cell]]" "Its lines that head `d`, in the order of `lanes(d)`."
        Ring "ring(a: area): [cell]" "Its border, clockwise from the north-west corner."
        Squares "squares(size: int): [area]" "Every square of that size in the world, in reading order."
        Blocks "blocks(size: int): [area]" "The squares of that size that tile the world, in reading order."
    }
    "Shapes" {
        MakeShape "shape(cells: [cell]): shape" "The shape that the cells make, wherever they lie."
        ShapeRows "shape.rows: int" "Its height."
        ShapeCols "shape.cols: int" "Its width."
        ShapeTurned "turned(s: shape, by: turn): shape" "The shape, turned."
        ShapeMirrored "mirrored(s: shape): shape" "The shape with east and west swapped."
        Rotations "rotations(s: shape): [shape]" "Its distinct turns, clockwise from itself."
        Symmetries "symmetries(s: shape): [shape]" "Its distinct turns, then those of its mirror image."
        Stamp "stamp(s: shape, corner: cell): [cell]" "Its cells in reading order, with the north-west corner of its bounds on `corner`. They cross wraps and joins as those of a piece do."
        Placements "placements(s: shape): [[cell]]" "Its cells in each place where it lies wholly in the world, in reading order."
    }
    "Pieces" {
        At "piece.at: cell?" "Its anchor, or a chain's head; `none` once it is removed."
        Facing "piece.facing: dir" "The way that it faces."
        Cells "piece.cells: [cell]" "The cells that it covers: a chain's from head to tail. Empty once it is removed."
        Number "piece.number: int" "Its place among the pieces of its kind, from 1."
        Placed "piece.placed: bool" "Whether it is on the board."
        Grow "grow(chain: piece, d: dir)" "Gives a chain a new head one step on, and faces it that way. Fails if the head does not fit."
        Shrink "shrink(chain: piece)" "Drops a chain's tail. A chain of one cell is removed."
        Reverse "reverse(chain: piece)" "Swaps a chain's head and tail, and faces it away from its second cell."
    }
    "Layers" {
        Used "used(layer: layer<T>): [cell]" "The cells that do not hold the layer's default, in reading order."
        Board "board(): text" "The board with its pieces, in the input's codes: see [Printing the board](boards.md)."
        BoardOver "board(layer: layer<T>): text" "The same with this layer under the pieces."
        Settle "settle(layer: layer<T>, d: dir, fixed: [T] = [])" "Gravity: values slide toward `d` over cells that hold the default, keeping their order. Those in `fixed` stay, and hold up what is behind them."
        SettleArea "settle(layer: layer<T>, a: area, d: dir, fixed: [T] = [])" "The same within an area, whose edge holds the values up."
        Slide "slide(layer: layer<T>, cells: [cell], d: dir, limit: int = forever)" "Moves the values on the cells toward `d` as one body, until one would leave the world or meet another value, and by at most `limit` steps."
        Shift "shift(layer: layer<T>, cells: [cell], by: int = 1)" "Moves each value `by` places onward along the cells; the last come round to the first."
        ShiftArea "shift(layer: layer<T>, a: area, d: dir, by: int = 1)" "Moves all the values of an area `by` times toward `d`; lines that leave it come round on the other side."
        Rotate "rotate(a: area, by: turn)" "Turns every layer and the pieces within the area. A quarter turn needs a square. Fails if a piece lies partly inside."
        RotateLayer "rotate(layer: layer<T>, a: area, by: turn)" "Turns one layer alone."
        Flip "flip(layer: layer<T>, a: area, d: dir)" "Mirrors one layer within the area, so that its side `d` and the opposite one change places."
        Fence "fence(c: cell, d: dir)" "Cuts a cell off from its neighbour on one side, both ways."
        Unfence "unfence(c: cell, d: dir)" "Takes such a fence away."
    }
    "Searches" {
        ReachDistance "reach.distance(c: cell): int?" "The fewest steps to the cell, or in a search with costs the least cost; `none` if it was not reached."
        ReachPath "reach.path(c: cell): [cell]?" "The preferred way to the cell, both ends included."
        ReachDepth "reach.depth: int" "The greatest distance, or 0 if nothing was reached."
    }
    "Lists" {
        Count "count(items: [T]): int" "How many items, cells, characters or entries there are."
        Concat "[T] + [T]: [T]" "One list after the other."
        Repeated "[T] * int: [T]" "The list so many times over."
        Take "take(items: [T], n: int): [T]" "The first `n`, or all if there are fewer."
        Drop "drop(items: [T], n: int): [T]" "All but the first `n`."
        Reversed "reversed(items: [T]): [T]" "The last first."
        Without "without(items: [T], index: int): [T]" "All but the item at that index."
        Enumerate "enumerate(items: [T], from: int = 0): [(int, T)]" "Each item after its index."
        Zip "zip(a: [T], b: [U]): [(T, U)]" "The items side by side, as far as the shorter list goes."
        Pairwise "pairwise(items: [T]): [(T, T)]" "Each item with the next."
        Runs "runs(items: [T]): [[T]]" "The stretches of equal items."
        Chunks "chunks(items: [T], size: int): [[T]]" "Stretches of that size; the last may be shorter."
        Transposed "transposed(rows: [[T]]): [[T]]" "The columns of rows that are all as long."
        IndexOf "index(items: [T], item: T): int?" "Where the item first stands, from 0."
        Tally "tally(items: [T]): {T: int}" "How often each item occurs."
        Combinations "combinations(items: [T], k: int): [[T]]" "Every choice of `k` items, each in the list's order, the earliest first."
        Subsets "subsets(items: [T]): [[T]]" "Every choice of items: the combinations of none, then of one, and so on."
        Permutations "permutations(items: [T]): [[T]]" "Every order of the items, starting with their own."
        Arrangements "permutations(items: [T], k: int): [[T]]" "Every ordered choice of `k` items."
        Product "product(choices: [[T]]): [[T]]" "Every way to take one item from each list; the last changes fastest."
    }
    "Sets and maps" {
        Union "{T} + [T]: {T}" "The set with those items too."
        Difference "{T} - [T]: {T}" "The set without those items."
        Intersection "intersection(a: {T}, b: [T]): {T}" "The items that are in both."
        Merge "{T: U} + {T: U}: {T: U}" "The entries of both; the second wins a key that they share."
        MapWithout "{T: U} - [T]: {T: U}" "The map without those keys."
        Keys "keys(map: {T: U}): [T]" "Its keys, ascending."
        Values "values(map: {T: U}): [U]" "Its values, in the order of their keys."
    }
    "Text" {
        TextConcat "text + text: text" "One text after the other."
        TextRepeated "text * int: text" "The text so many times over."
        ToText "text(value: T): text" "The value as `print` writes it."
        ToInt "int(digits: text): int?" "The number that the text spells, or `none`."
        BoolToInt "int(truth: bool): int" "1 or 0."
        Join "join(items: [T], between: text = \"\"): text" "The items as `print` writes each, with that text between them."
        Split "split(whole: text, at: text = \" \"): [text]" "The parts between the separators, without empty ones."
        Numbers "numbers(whole: text): [int]" "Every whole number in the text, with its minus sign."
        Ord "ord(character: text): int" "The Unicode number of a text of one character."
        Chr "chr(number: int): text" "The character with that Unicode number."
    }
    "Generating input" {
        Pick "pick(items: [T]): T" "One of the items, by chance; shrinking leans to the first. Fails if there are none. Only in `generate`."
        Sized "sized(items: [T]): T" "As `pick`, but only as far into the items as the size of the draw lets a list grow: `sized(1..500)`. Only in `generate`."
        Shuffled "shuffled(items: [T]): [T]" "The items in an order that chance picks; shrinking leans to their own. Only in `generate`."
    }

    sugar:
    "Aggregates" {
        Count "count(items: [T]): int" "How many items a comprehension gives: `count(c for c in world if heat[c] > 0)`."
        Sum "sum(items: [int]): int" "The total, or 0 of nothing. It adds directions too, and then gives a `dir`."
        Min "min(items: [T]): T?" "The least item, or with `by` the item with the least keys. A tie goes to the first."
        Max "max(items: [T]): T?" "The greatest item, or with `by` the item with the greatest keys. A tie goes to the first."
        First "first(items: [T]): T?" "The first item."
        Last "last(items: [T]): T?" "The last item."
        Any "any(tests: [bool]): bool" "Whether some test holds. It stops at the first that does."
        All "all(tests: [bool]): bool" "Whether every test holds. It stops at the first that does not."
        Sorted "sorted(items: [T]): [T]" "The items ascending, or in the order of their `by` keys. Ties keep their order."
        Set "set(items: [T]): {T}" "The distinct items."
    }
    "Layers" {
        FindAll "find_all(tile: T): [cell]" "The cells of the world that hold the tile, in reading order. The bare name of a tile with a value finds all its values."
        FindAllIn "find_all(layer: layer<T>, value: T): [cell]" "The same in a given layer, of any type."
        Find "find(tile: T): cell" "The one cell that holds the tile. None, or several, is an error."
        FindIn "find(layer: layer<T>, value: T): cell" "The same in a given layer, of any type."
        TileValue "tile.value: T" "The value of a tile that has one, such as `Key = 1..5`."
    }
    "Pieces" {
        KindOn "Kind.on(c: cell): [Kind]" "The pieces of the kind that cover the cell, in order of arrival. `Kind[c]` is the first of them, or `none`."
        KindAll "Kind.all: [Kind]" "The pieces of the kind by number, the removed ones too. `Kind` alone lists those on the board."
    }
    "Searches" {
        RouteEnd "route.end: cell" "The goal that it reaches."
        RouteLength "route.length: int" "How many steps it takes."
        RouteCost "route.cost: int" "What its steps cost in all."
        RoutePath "route.path: [cell]" "The preferred way, both ends included."
        RouteCells "route.cells: [cell]" "The distinct cells that lie on any best way."
        PlanLength "plan.length: int" "How many steps the plan takes."
        PlanCost "plan.cost: int" "What its steps cost in all."
        PlanMoves "plan.moves: [T]" "The labels of its steps, in order."
        PlanBest "plan.best: T" "The best value of what it maximizes or minimizes."
    }
    "Constants" {
        True "true: bool" "What a test that holds gives."
        False "false: bool" "What a test that does not hold gives."
        None "none: T?" "The absence of a value."
    }
}
